//! The order of the modules, and what each may name. ARCHITECTURE.md gives the reasons.

use regex::Regex;
use std::path::Path;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

fn modules() -> Vec<String> {
    let root = std::fs::read_to_string(format!("{SOURCE}/lib.rs")).unwrap();
    let declared = Regex::new(r"(?m)^(?:pub )?mod (\w+);").unwrap();
    declared.captures_iter(&root).map(|found| found[1].into()).collect()
}

/// Each line of a module's code that is no comment, after its file's name.
fn lines_of(module: &str) -> Vec<(String, String)> {
    let files = walkdir::WalkDir::new(Path::new(SOURCE).join(module)).into_iter();
    let files = files.map(|entry| entry.unwrap().into_path());
    let mut lines = Vec::new();
    for path in files.filter(|path| path.extension().is_some_and(|ending| ending == "rs")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines.extend(code.map(|line| (path.display().to_string(), line.to_owned())));
    }
    lines
}

/// The modules after `module` that a line of it names. `use crate::{…}` would hide them.
fn upward<'a>(line: &'a str, module: &str, order: &[String]) -> Vec<&'a str> {
    let below: Vec<_> = order.iter().skip_while(|it| *it != module).skip(1).collect();
    let paths = line.split("crate::").skip(1).chain(line.split("super::super::").skip(1));
    let firsts = paths.filter_map(|path| path.split([':', ';', ' ', ',']).next());
    firsts.filter(|first| first.starts_with('{') || below.iter().any(|it| it == first)).collect()
}

#[test]
fn an_upward_import_is_recognised() {
    let order = ["base", "model", "cli"].map(String::from);
    assert_eq!(upward("use crate::cli::run;", "model", &order), ["cli"]);
    assert_eq!(upward("use crate::{base, cli};", "model", &order), ["{base"]);
    assert!(upward("use crate::base::error::Error;", "model", &order).is_empty());
}

#[test]
fn a_module_uses_only_those_above_it() {
    let order = modules();
    assert_eq!(order.len(), std::fs::read_dir(SOURCE).unwrap().count() - 2, "{order:?}");
    // The probe is a crate of its own, in which `crate` means another root.
    for module in order.iter().filter(|it| *it != "probe") {
        for (file, line) in lines_of(module) {
            assert!(upward(&line, module, &order).is_empty(), "{file}: {line}");
        }
    }
}

fn forbid(pattern: &str, modules: impl IntoIterator<Item = String>) {
    let (pattern, mut lines) = (Regex::new(pattern).unwrap(), 0);
    for (file, line) in modules.into_iter().flat_map(|module| lines_of(&module)) {
        assert!(!pattern.is_match(&line), "{file}: {line}");
        lines += 1;
    }
    assert!(lines > 1000);
}

#[test]
fn nothing_reaches_past_the_session_into_the_supervisor() {
    let after_desktop = modules().into_iter().skip_while(|it| it != "toolkits");
    forbid(r"\b[sS]upervisor\b|Desktop::start", after_desktop.filter(|it| it != "session"));
}

#[test]
fn only_classic_names_a_toolkit() {
    let after_toolkits = modules().into_iter().skip_while(|it| it != "session");
    let pattern = r#"toolkits::(xt|gtk|qt|tk|atspi)|ToolkitBit|\.class\b.*"\w+"|\.toolkit =="#;
    forbid(pattern, after_toolkits.filter(|it| it != "classic"));
}
