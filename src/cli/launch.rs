//! Turns a program on the command line into the start of a script.

use crate::error::{Blame, Error, Result};
use crate::script::{Script, quote_word};
use crate::source::Source;
use crate::suite::{self, Root, Suite, Test};
use std::path::{Component, Path, PathBuf};

/// A script in the current folder, named after the program.
pub fn script_for(program: &[String]) -> PathBuf {
    Path::new(Path::new(&program[0]).file_name().unwrap_or("test".as_ref()))
        .with_added_extension("scr")
}

pub fn require_new(script: &Path) -> Result<()> {
    match script.extension().is_some_and(|ending| ending == "scr") {
        false => {
            Err(Error::Input(format!("a script's name ends in .scr, unlike {}", script.display())))
        }
        _ if script.exists() => {
            Err(Error::Input(format!("{} exists already; choose another name", script.display())))
        }
        _ => Ok(()),
    }
}

pub fn folder_of(script: &Path) -> Result<PathBuf> {
    let folder = Path::new(".").join(script).with_file_name("");
    fs_err::canonicalize(folder).blame(Error::Input, format!("the folder of {}", script.display()))
}

/// The way from `folder` to `target`, both of which are real paths.
pub fn relative(folder: &Path, target: &Path) -> PathBuf {
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let ups = folder.components().skip(shared).map(|_| Component::ParentDir);
    ups.chain(target.components().skip(shared)).collect()
}

/// The test of a script that is one, and only one.
pub fn only_test(script: &Path, options: &suite::Options) -> Result<Test> {
    let mut suite = Suite::find(&[script.into()], options)?;
    suite.require_sound()?;
    match suite.tests.pop() {
        Some(test) if suite.tests.is_empty() && !test.classic && test.row.is_empty() => Ok(test),
        _ => Err(Error::Input(format!(
            "{} must be one script with a `Launch` line and no `Matrix`",
            script.display()
        ))),
    }
}

/// The `Set`, `Fixture` and `Launch` lines. A test starts in an empty folder, so arguments that
/// name files below the current one become fixtures.
pub fn preamble(
    script: &Path,
    program: &[String],
    fixtures: &[String],
    options: &suite::Options,
) -> Result<String> {
    let way = relative(&folder_of(script)?, &fs_err::canonicalize(".")?);
    let from_script = |path: &str| way.join(path).display().to_string();
    let is_local = |word: &&String| !word.starts_with(['/', '.']) && Path::new(word).is_file();
    let named = program[1..].iter().filter(is_local);
    let mut text = String::new();
    for (key, value) in options.settings.iter().filter_map(|setting| setting.split_once('=')) {
        text += &format!("Set {key} {}\n", quote_word(value));
    }
    for fixture in fixtures.iter().chain(named) {
        text += &format!("Fixture {}\n", quote_word(&from_script(fixture)));
    }
    let is_here =
        program[0].contains('/') || crate::desktop::executable::is_executable(program[0].as_ref());
    let name = if is_here { from_script(&program[0]) } else { program[0].clone() };
    let words: Vec<_> =
        [&name].into_iter().chain(&program[1..]).map(|word| quote_word(word)).collect();
    Ok(text + &format!("Launch {}\n", words.join(" ")))
}

/// The test that `text` would be if it were saved as `script`.
pub fn launch_only(script: &Path, text: &str, options: &suite::Options) -> Result<(Test, Script)> {
    let folder = folder_of(script)?;
    let path = folder.join(script.file_name().unwrap_or_default());
    let script = Script::parse(&Source::new(&path, text.as_bytes())?, &Default::default())?;
    Ok((Root::of(&folder, options)?.script_test(&path, &script)?, script))
}
