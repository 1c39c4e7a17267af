//! The lines of a model or of a file of rows, however an editor saved them.

use super::problem::{Fault, Result};
use crate::base::source::read_bytes;
use std::path::Path;

const MAX_QUOTED_CHARS: usize = 200;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub file: &'a str,
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    /// The message with this line's place and text.
    pub fn say(&self, message: impl std::fmt::Display) -> String {
        let quoted: String = self.text.trim().chars().take(MAX_QUOTED_CHARS).collect();
        let (file, number) = (self.file, self.number);
        format!("{file}:{number}: {}\n    {}", printable(&message.to_string()), printable(&quoted))
    }
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}

pub fn read(file: &Path, fault: Fault) -> Result<Vec<u8>> {
    read_bytes(file).map_err(|cause| fault.because(cause.to_string()))
}

/// The lines that are not blank. Those that `is_comment` picks may be in any encoding.
pub fn lines<'a>(
    file: &'a str,
    bytes: &'a [u8],
    fault: Fault,
    is_comment: fn(&[u8]) -> bool,
) -> Result<Vec<Line<'a>>> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut lines = Vec::new();
    for (whole, number) in bytes.split(|&byte| byte == b'\n').zip(1..) {
        for raw in whole.split(|&byte| byte == b'\r').filter(|raw| !is_comment(raw)) {
            let Some(text) = str::from_utf8(raw).ok().filter(|text| !text.contains('\0')) else {
                let line = Line { file, number, text: &String::from_utf8_lossy(raw) };
                return Err(
                    fault.because(line.say("this line is not UTF-8; save the file as UTF-8"))
                );
            };
            if !text.trim().is_empty() {
                lines.push(Line { file, number, text });
            }
        }
    }
    Ok(lines)
}
