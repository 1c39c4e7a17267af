//! A QATS program's instruction file, whose panels tell a person what to do.

use crate::base::error::Result;
use crate::script::Preprocessor;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instructions {
    /// The file that exists: `X.Dat` or `X.dat`.
    pub source: PathBuf,
    /// The path that the program opens, from its working folder.
    pub opened_as: PathBuf,
}

impl Instructions {
    /// What the program is to read, in the file's own encoding.
    pub fn preprocessed(&self) -> Result<Vec<u8>> {
        let bytes = crate::base::source::read_bytes(&self.source)?;
        let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
        let (mut preprocessor, mut kept) = (Preprocessor::default(), Vec::new());
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if preprocessor.keeps(&String::from_utf8_lossy(line)) {
                kept.extend(line.iter().filter(|&&byte| byte != b'\r'));
            }
        }
        Ok(kept)
    }

    /// The text of each panel, with a line for each of its steps.
    pub fn panels(&self) -> Result<Vec<String>> {
        Ok(panels(&String::from_utf8_lossy(&self.preprocessed()?)))
    }
}

fn panels(text: &str) -> Vec<String> {
    let (mut panels, mut panel, mut step) = (Vec::new(), String::new(), 0);
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let is_marker = "#@!CE".contains(character) && characters.next_if_eq(&')').is_some();
        match character {
            '#' if is_marker => {
                step += 1;
                panel += &format!("\n{step}) ");
            }
            '@' | '!' if is_marker => panel.push('\n'),
            _ if is_marker => {
                let lines =
                    panel.lines().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
                panels.push(lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"));
                (panel, step) = (String::new(), 0);
            }
            '\\' => {
                panel.extend(characters.next().map(|next| if next == 'n' { ' ' } else { next }))
            }
            _ => panel.push(if character.is_control() { ' ' } else { character }),
        }
    }
    panels
}

#[cfg(test)]
mod tests {
    #[test]
    fn panels_end_at_their_markers_and_number_their_steps() {
        let text = "#) Press\n\tthe  button.\n@) It sinks (A\\C).\n#) Let go.\nC)\n#) Done.\nE)\n";
        assert_eq!(
            super::panels(text),
            ["1) Press the button.\nIt sinks (AC).\n2) Let go.", "1) Done."]
        );
    }
}
