//! The files that a side has loaded, which show whether two versions were compared at all.

use crate::desktop::executable;
use crate::script::{Command, Script};
use crate::suite::Test;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const SCRIPT_ENDINGS: [&str; 13] =
    ["py", "pyw", "tcl", "jar", "class", "pl", "rb", "sh", "qml", "js", "lua", "el", "html"];

pub type Files = BTreeSet<PathBuf>;

/// The programs, fixtures and other files that a test names, as this process finds them.
pub fn named_files(test: &Test, script: &Script) -> Vec<String> {
    let commands = script.commands().filter_map(|command| match command {
        Command::Launch(words) | Command::Run(words) | Command::System(words) => Some(words),
        _ => None,
    });
    let hooks = script.header.setup.iter().chain(&script.header.assess).map(|hook| &hook.words);
    let own_path = test.env.iter().rfind(|(name, _)| name == "PATH").map(|it| it.1.clone().into());
    let search_path = own_path.or_else(|| std::env::var_os("PATH"));
    let mut paths = Vec::from_iter(script.header.fixtures.iter().map(|it| it.source.clone()));
    paths.extend(test.settings.home.clone());
    for words in commands.chain(hooks).chain([&test.program]) {
        let find =
            |name: &String| executable::find(name, Some(&test.folder), search_path.as_deref());
        paths.extend(words.first().and_then(find));
        let arguments = words.iter().flat_map(|word| word.split([' ', '=']).chain([word.as_str()]));
        let is_entry = *words == test.program;
        let arguments = arguments.filter(|it| is_entry || it.starts_with('/'));
        paths.extend(arguments.map(|it| test.folder.join(it)).filter(|it| it.is_file()));
    }
    let files = paths.into_iter().flat_map(walkdir::WalkDir::new).flatten();
    files.filter_map(|file| Some(file.path().canonicalize().ok()?.to_str()?.into())).collect()
}

/// What is left of a play's files once its desktop is gone, but for xqa itself.
pub fn lasting(loaded: &BTreeSet<String>) -> Files {
    let own = std::env::current_exe().unwrap_or_default();
    let is_passing = |path: &Path| ["/proc", "/sys", "/dev"].iter().any(|it| path.starts_with(it));
    loaded
        .iter()
        .map(PathBuf::from)
        .filter(|it| it.is_file() && *it != own && !is_passing(it))
        .collect()
}

pub fn is_code(path: &Path) -> bool {
    executable::is_executable(path)
        || path.file_name().is_some_and(|name| name.to_string_lossy().contains(".so"))
        || path.extension().is_some_and(|ending| SCRIPT_ENDINGS.iter().any(|it| ending == *it))
}

/// A library keeps it from one version to the next.
fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split(".so").next().unwrap_or_default().into()
}

/// Whether no file of the old side is one that the new side has with another content, and the two
/// do not each have code that the other lacks.
pub fn are_same(old: &Files, new: &Files) -> bool {
    let mut unshared = BTreeMap::<String, [Vec<&PathBuf>; 2]>::new();
    for (side, files) in [old.difference(new), new.difference(old)].into_iter().enumerate() {
        files.for_each(|file| unshared.entry(stem(file)).or_default()[side].push(file));
    }
    let has_own_code = |side: usize| {
        unshared.values().any(|it| it[1 - side].is_empty() && it[side].iter().any(|it| is_code(it)))
    };
    let is_equal = |a: &Path, b: &Path| {
        let size = |path: &Path| path.metadata().ok().map(|it| it.len());
        size(a) == size(b) && std::fs::read(a).ok() == std::fs::read(b).ok()
    };
    let have_twins = |[old, new]: &[Vec<&PathBuf>; 2]| {
        new.is_empty() || old.iter().all(|old| new.iter().any(|new| is_equal(old, new)))
    };
    !(has_own_code(0) && has_own_code(1)) && unshared.values().all(have_twins)
}
