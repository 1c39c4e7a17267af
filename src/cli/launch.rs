//! Turns a program on the command line into the start of a script.

use crate::base::error::{Blame, Error, Result};
use crate::base::source::Source;
use crate::desktop::executable;
use crate::model::quote_word;
pub use crate::runner::sources::relative;
use crate::script::Script;
use crate::suite::{self, Root, Suite, Test};
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

/// A script in the current folder, named after the program.
pub fn script_for(program: &[String]) -> PathBuf {
    Path::new(Path::new(&program[0]).file_name().unwrap_or("test".as_ref()))
        .with_added_extension("scr")
}

/// Parts `X.scr:LINE`.
pub fn split_line(given: &str) -> (&str, Option<usize>) {
    let parts = given.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
    parts.map_or((given, None), |(path, line)| (path, Some(line)))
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

/// A program as the caller names it: from the current folder, or else in PATH.
pub fn require_program(name: &str) -> Result<PathBuf> {
    executable::find(name, Some(".".as_ref()), std::env::var_os("PATH").as_deref()).ok_or_else(
        || {
            Error::Input(match Path::new(name).is_file() {
                true => format!("the program {name} is not executable; `chmod +x` it"),
                false => format!("the program `{name}` is not here, and not in PATH"),
            })
        },
    )
}

/// Parts `--file=notes.txt` after the `=`. Any other word is all value.
pub fn split_option(word: &str) -> (&str, &str) {
    word.split_at(word.find('=').filter(|_| word.starts_with('-')).map_or(0, |sign| sign + 1))
}

/// A bare word may name a folder by chance, so a folder counts only if it is written with a slash.
fn is_local(word: &str) -> bool {
    let path = Path::new(word);
    let is_folder = || word.contains('/') && path.file_name().is_some() && path.is_dir();
    path.is_relative() && (path.is_file() || is_folder())
}

pub fn folder_of(script: &Path) -> Result<PathBuf> {
    let folder = Path::new(".").join(script).with_file_name("");
    fs_err::canonicalize(folder).blame(Error::Input, format!("the folder of {}", script.display()))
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
/// are relative paths become fixtures, and name the copies.
pub fn preamble(
    script: &Path,
    program: &[String],
    fixtures: &[String],
    options: &suite::Options,
) -> Result<String> {
    let folder = folder_of(script)?;
    let way = relative(&folder, &fs_err::canonicalize(".")?);
    let from_script = |path: &str| way.join(path).display().to_string();
    let mut fixtures: Vec<_> = fixtures.iter().map(|path| from_script(path)).collect();
    let (mut arguments, mut copies) = (program[1..].to_vec(), HashMap::new());
    for word in arguments.iter_mut().filter(|word| is_local(split_option(word).1)) {
        let (option, path) = split_option(word);
        let source = relative(&folder, &std::path::absolute(path)?);
        let is_below = source.components().all(|part| matches!(part, Component::Normal(_)));
        let copy = source.file_name().filter(|_| !is_below).map_or(source.clone(), PathBuf::from);
        match copies.insert(copy.clone(), source.clone()) {
            None => fixtures.push(source.display().to_string()),
            Some(other) if other == source => {}
            Some(_) => {
                let why = format!("two arguments would both be copied to {}", copy.display());
                return Err(Error::Input(why));
            }
        }
        if Path::new(".").join(path) != Path::new(".").join(&copy) {
            *word = format!("{option}{}", copy.display());
        }
    }
    let mut text = String::new();
    for (key, value) in options.settings.iter().filter_map(|setting| setting.split_once('=')) {
        text += &format!("Set {key} {}\n", quote_word(value));
    }
    for fixture in &fixtures {
        text += &format!("Fixture {}\n", quote_word(fixture));
    }
    let is_here = program[0].contains('/') || executable::is_executable(program[0].as_ref());
    let name = if is_here { from_script(&program[0]) } else { program[0].clone() };
    let words: Vec<_> =
        [&name].into_iter().chain(&arguments).map(|word| quote_word(word)).collect();
    Ok(text + &format!("Launch {}\n", words.join(" ")))
}

/// The test that `text` would be if it were saved as `script`.
pub fn launch_only(script: &Path, text: &str, options: &suite::Options) -> Result<(Test, Script)> {
    let folder = folder_of(script)?;
    let path = folder.join(script.file_name().unwrap_or_default());
    let script = Script::parse(&Source::new(&path, text.as_bytes())?, &Default::default())?;
    Ok((Root::of(&folder, options)?.script_test(&path, &script)?, script))
}
