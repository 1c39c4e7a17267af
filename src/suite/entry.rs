//! A test typed as a command line, in `RUN.custom` or after `xqa exec`.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// QATS's flags for how to play.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Flags {
    /// `-r`
    pub record: bool,
    /// `-b`
    pub batch: bool,
    /// `-c`. Of the four modes, an entry of a `RUN.custom` can have only this one.
    pub no_pictures: bool,
    /// `-m`
    pub ask: bool,
    /// `-T`
    pub trace: bool,
    /// `-D n`
    pub delay: Option<Duration>,
    /// `-a`
    pub all_pixels: bool,
    /// `-W`
    pub dump_windows: bool,
    /// `-C colour`
    pub colour: Option<String>,
}

/// A command line, split into what is xqa's and what is the program's.
#[derive(Debug, Clone, Default)]
pub(super) struct Entry {
    pub program: Vec<String>,
    pub script: Option<String>,
    pub instructions: Option<String>,
    pub vis: Option<String>,
    pub prt: Option<String>,
    pub flags: Flags,
}

impl Entry {
    pub fn split(words: &[String]) -> Result<Self, String> {
        let mut words = words.iter().cloned();
        let program = words.next().ok_or("no program is named")?;
        let mut entry = Self { program: vec![program], ..Self::default() };
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or_else(|| format!("`{word}` needs a value"));
            match word.as_str() {
                "--" => break,
                "-S" => entry.script = Some(value()?),
                "-V" => entry.vis = Some(value()?),
                "-O" => entry.prt = Some(value()?),
                "-r" => entry.flags.record = true,
                "-b" => entry.flags.batch = true,
                "-c" => entry.flags.no_pictures = true,
                "-m" => entry.flags.ask = true,
                "-T" => entry.flags.trace = true,
                "-a" => entry.flags.all_pixels = true,
                "-W" => entry.flags.dump_windows = true,
                "-C" => entry.flags.colour = Some(value()?),
                "-D" => {
                    let delay =
                        value()?.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
                    entry.flags.delay = Some(delay.ok_or("`-D` needs a number of seconds")?);
                }
                // The program's, and so is its value, whatever that looks like.
                "-I" | "-u" => {
                    let value = words.next();
                    if word == "-I" {
                        entry.instructions.clone_from(&value);
                    }
                    entry.program.extend([word].into_iter().chain(value));
                }
                _ => entry.program.push(word),
            }
        }
        entry.program.extend(words);
        Ok(entry)
    }

    /// The program's name, from which the default file names are made.
    pub fn base_name(&self) -> &str {
        self.program[0].rsplit('/').next().unwrap_or_default()
    }

    /// What to call the test: its baselines' name.
    pub fn name(&self) -> &str {
        let file = self.prt.as_ref().or(self.vis.as_ref());
        file.and_then(|file| Path::new(file).file_stem()?.to_str()).unwrap_or(self.base_name())
    }

    pub fn script_in(&self, folder: &Path) -> PathBuf {
        let named = self.script.clone().unwrap_or_else(|| format!("{}.Scr", self.base_name()));
        let path = folder.join(named);
        either_case(&path).unwrap_or(if self.script.is_some() {
            path
        } else {
            path.with_extension("scr")
        })
    }
}

/// `path` if it is a file, or else its twin whose extension starts in the other case.
pub(super) fn either_case(path: &Path) -> Option<PathBuf> {
    let twins = [("Scr", "scr"), ("scr", "Scr"), ("Dat", "dat"), ("dat", "Dat")];
    let twin = twins.iter().find(|twin| path.extension().is_some_and(|own| own == twin.0));
    let twin = twin.map(|twin| path.with_extension(twin.1));
    [path.to_owned()].into_iter().chain(twin).find(|path| path.is_file())
}
