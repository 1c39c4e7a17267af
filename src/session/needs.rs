//! Works out what of the machine's `/tmp` a test must still see, and whether its paths can be sealed.

use crate::desktop::{Needs, executable, top_entry};
use crate::script::{Command, Script};
use crate::settings::Paths;
use crate::suite::Test;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

/// None if programs are to see the real paths.
pub fn of(test: &Test, script: &Script, wrap: &[String]) -> Option<Needs> {
    let settings = &test.settings;
    let is_sealed = match settings.paths {
        Paths::Auto => bypasser(test, script).is_none(),
        chosen => chosen == Paths::Sealed,
    };
    is_sealed.then_some(())?;

    let header = &script.header;
    let hooks = [&header.setup, &header.assess, &header.cleanup].into_iter().flatten();
    let steps = script.commands().filter_map(|command| match command {
        Command::Launch(words) | Command::Run(words) | Command::System(words) => Some(words),
        _ => None,
    });
    let of_suite = [&settings.setup, &settings.assess, &settings.cleanup].into_iter().flatten();
    let lines = hooks.map(|hook| &hook.words).chain(steps).chain(of_suite);
    let words = lines.chain([&test.program, &settings.wm]).flatten();
    // Any other file that a script names may be a leftover of the same name.
    let is_outside_help = |path: &PathBuf| {
        executable::is_executable(path)
            || path.metadata().is_ok_and(|it| it.file_type().is_socket())
    };
    let named = words.flat_map(|word| paths_in(word)).filter(is_outside_help);

    let passed = ["PATH", "LD_LIBRARY_PATH", "LD_PRELOAD"].into_iter();
    let passed = passed.chain(settings.pass_env.iter().map(String::as_str)).flat_map(std::env::var);
    let is_folder_or_help = |path: &PathBuf| path.is_dir() || is_outside_help(path);
    let of_script =
        test.env.iter().flat_map(|(_, value)| paths_in(value)).filter(is_folder_or_help);
    let of_caller = passed.chain(wrap.iter().cloned()).flat_map(|value| paths_in(&value));
    let of_caller = of_caller.filter(|path| path.parent().is_some_and(Path::exists));

    let is_inner = |entry: &&Path| entry.parent().and_then(top_entry).is_some();
    let wanted: Vec<_> = named.chain(of_script).chain(of_caller).collect();
    let wanted = wanted.iter().filter_map(|path| top_entry(path).filter(is_inner));
    let own = [&test.root, &test.folder, &test.vis].into_iter().chain(&script.includes);
    let own = own.chain(&settings.fonts).filter_map(|path| top_entry(path));
    let shared = wanted.chain(own).map(PathBuf::from).chain(links_into(&test.root));
    let shared = shared.chain(settings.share.iter().cloned());
    let checkout = test.root.ancestors().find(|folder| folder.join(".git").exists());
    let has_own_theme = test
        .env
        .iter()
        .map(|(name, _)| name)
        .chain(&settings.pass_env)
        .any(|name| name == "QT_QPA_PLATFORMTHEME");
    Some(Needs {
        hidden: if has_own_theme { Vec::new() } else { theme_modules() },
        source: test.folder.clone(),
        checkout: checkout.unwrap_or(&test.root).into(),
        shared: shared.collect(),
    })
}

/// Qt would take KDE's module, once that is installed, in place of its built-in theme of that name.
fn theme_modules() -> Vec<PathBuf> {
    let of_debian = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = [&*of_debian, "/usr/lib64"].into_iter().flat_map(|libraries| {
        ["qt5", "qt6"].map(|qt| Path::new(libraries).join(qt).join("plugins/platformthemes"))
    });
    folders.filter(|folder| folder.exists()).collect()
}

/// Such a link in `/tmp` is one more name of the suite. QATS's programs expect one.
fn links_into(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = std::fs::read_dir("/tmp").into_iter().flatten().flatten();
    let links = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_symlink()));
    links
        .map(|link| link.path())
        .filter(move |link| link.canonicalize().is_ok_and(|it| it.starts_with(root)))
}

/// The absolute paths in a word: all of it, the value of an option, the entries of a list.
fn paths_in(word: &str) -> Vec<PathBuf> {
    let parts = word.split(|letter: char| letter.is_whitespace() || "=:,;'\"<>".contains(letter));
    parts.chain([word]).filter(|part| part.starts_with('/')).map(PathBuf::from).collect()
}

/// A launched program that names files to the kernel by itself, and would find none of the seen ones.
fn bypasser(test: &Test, script: &Script) -> Option<PathBuf> {
    let launched = script.commands().filter_map(|command| match command {
        Command::Launch(words) => Some(words),
        _ => None,
    });
    let search_path = std::env::var_os("PATH");
    let find = |word: &String| executable::find(word, Some(&test.folder), search_path.as_deref());
    let mut programs = launched.chain([&test.program]).flatten().filter_map(find);
    programs.find(|path| executable::makes_own_file_calls(path))
}
