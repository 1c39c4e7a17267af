//! Suites: from `xqa.toml`, scripts and `RUN.custom` files to a list of tests.

mod csh;
mod dropped;
mod entry;
mod find;
mod instructions;
mod matrix;
mod matrix_entries;
mod root;
mod run_custom;
mod secrets;
mod served;
mod table;
mod test;

pub use entry::Flags;
pub use instructions::Instructions;
pub use matrix_entries::matrix_entries;
pub use root::Root;
pub use secrets::Secrets;
pub use served::is_served_baseline_used;
pub use test::Test;

use crate::base::error::{Error, Result};
use crate::script::Script;
use crate::settings::Settings;
use std::path::{Path, PathBuf};

/// What every command that looks for tests can be told.
#[derive(Debug, Clone, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[group(id = "suite")]
pub struct Options {
    /// Keep the baselines in this folder
    #[arg(long, value_name = "DIR")]
    pub visuals: Option<PathBuf>,
    /// Override a setting, also where a script sets it
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub settings: Vec<String>,
    /// Take the tests from FILE, read as the current folder's RUN.custom
    #[arg(long, value_name = "FILE")]
    pub run_custom: Option<PathBuf>,
    /// Whether the tests are only to be named, so that their scripts' steps need no reading.
    #[arg(skip)]
    pub skips_steps: bool,
}

impl Options {
    fn apply(&self, settings: &mut Settings) -> Result<()> {
        self.settings.iter().try_for_each(|argument| settings.set_argument(argument))
    }
}

#[derive(Debug)]
pub struct Suite {
    pub root: Root,
    pub tests: Vec<Test>,
    /// Scripts that have a baseline and are no longer tests. A run fails on each.
    pub dropped: Vec<Test>,
    /// Why some files or entries gave no test.
    pub problems: Vec<Error>,
    /// Every script under the paths, be it a test or not.
    pub scripts: Vec<PathBuf>,
}

impl Suite {
    /// The one test of `xqa exec WORDS`. Its mode and other flags are in `Test::flags`.
    pub fn exec(words: &[String], options: &Options) -> Result<Self> {
        let here = fs_err::canonicalize(".")?;
        let root = Root::of(&here, options)?;
        let entry = entry::Entry::split(words).map_err(Error::Input)?;
        let path = entry.script_in(&here);
        let script = Script::load(&path, &Default::default())?;
        let mut test = root.entry_test(&here, entry, Some(&script), &[])?;
        test.guard_inputs(&test.inputs.iter().cloned().collect());
        Ok(Self {
            root,
            tests: vec![test],
            dropped: Vec::new(),
            problems: Vec::new(),
            scripts: vec![path],
        })
    }

    /// Fails if any file was faulty, or if there is no test.
    pub fn require_sound(&self) -> Result<()> {
        let messages: Vec<_> = self.problems.iter().map(Error::to_string).collect();
        match (messages.is_empty(), self.tests.is_empty()) {
            (false, _) => Err(Error::Input(messages.join("\n\n"))),
            (_, true) => Err(Error::Input(
                "no test found; a test is a .scr file with a `Launch` line, or an entry of a \
                 RUN.custom"
                    .into(),
            )),
            _ => Ok(()),
        }
    }
}

/// An entry whose script is missing is still listed; it fails when it is played.
fn entry_script(path: &Path) -> Result<Option<Script>> {
    path.is_file().then(|| Script::load(path, &Default::default())).transpose()
}

/// The `RUN.custom` of `folder` with its loop spelled out.
pub fn expand_run_custom(folder: &Path) -> Result<String> {
    let source = crate::base::source::Source::read(&folder.join("RUN.custom"))?;
    let root = Root::of(&fs_err::canonicalize(folder)?, &Options::default())?;
    run_custom::expanded(&source, root.settings.dpi)
}
