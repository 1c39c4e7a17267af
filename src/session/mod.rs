//! A living desktop: its input, its programs, their exits and health, and the test's deadline.
//!
//! Only a session knows whether the programs are alive, and nothing below it reaches the supervisor.

mod attention;
mod commands;
mod drawn;
mod focus;
mod health;
mod input;
mod needs;
mod port;
mod programs;
mod sight;
mod time;
mod windows;
mod workplace;

pub use commands::last_lines;
pub use port::Port;
pub use time::{FRAMES, Owed};

use crate::base::error::Result;
use crate::desktop::{Desktop, Request, executable, install_library};
use crate::script::{Command, Script, Step};
use crate::settings::{Auto, Settings};
use crate::suite::Test;
use crate::toolkits;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What a session needs besides its test.
#[derive(Default)]
pub struct Outfit {
    /// A command to put in front of each launched program.
    pub wrap: Vec<String>,
    /// A running X server to use in place of a private one.
    pub display: Option<String>,
    /// X resources to add to those of the home.
    pub resources: String,
    /// Libraries to preload into the test's programs: each one's file name and contents.
    pub libraries: Vec<(&'static str, &'static [u8])>,
    /// Variables for the test's programs, over its own.
    pub variables: Vec<(String, String)>,
    /// Whether keys come from a person, who may have dead keys.
    pub takes_any_key: bool,
}

/// A process has at most one in its life, on its main thread, and no other child processes.
pub struct Session {
    desktop: Desktop,
    reader: crate::toolkits::drawn::Reader,
    settings: Settings,
    wrap: Vec<String>,
    /// Where programs and commands start.
    work: PathBuf,
    /// Where programs are looked for before PATH: the script's folder, then the included scripts'.
    folders: Vec<PathBuf>,
    programs: programs::Programs,
    hands: input::Hands,
    focus: focus::Focus,
    attention: attention::Attention,
    windows: windows::Windows,
    haste: time::Haste,
    owed: Owed,
    /// How many of the supervisor's crashes have been judged.
    crashes_judged: usize,
}

impl Session {
    /// Brings up the desktop with the test's files, and starts nothing on it yet.
    pub fn start(test: &Test, script: &Script, outfit: Outfit) -> Result<Self> {
        let variables = toolkits::ALL.iter().flat_map(|toolkit| toolkit.variables());
        let mut desktop = Desktop::start(&Request {
            name: &test.name,
            settings: &test.settings,
            needs: needs::of(test, script, &outfit.wrap),
            with_gl: match test.settings.gl {
                Auto::Auto => !runs_only_plain_programs(test, script),
                chosen => chosen == Auto::On,
            },
            display: outfit.display.as_deref(),
            variables: &Vec::from_iter(variables.copied()),
            resources: &outfit.resources,
            exit_on_terminate: !outfit.wrap.is_empty(),
        })?;
        let work = workplace::prepare(&mut desktop, test, script, outfit.takes_any_key)?;
        for (name, bytes) in outfit.libraries {
            let library = install_library(&desktop.folder, name, bytes, &test.settings)?;
            desktop.variables.preload(library);
        }
        outfit.variables.iter().for_each(|(name, value)| desktop.variables.set(name, value));
        let included: BTreeSet<_> = script.includes.iter().filter_map(|it| it.parent()).collect();
        let expected = |step: Step| {
            if let Command::ExpectExit(status) = step.command { Some(status) } else { None }
        };
        Ok(Self {
            desktop,
            reader: Default::default(),
            settings: test.settings.clone(),
            wrap: outfit.wrap,
            work,
            folders: [&*test.folder].into_iter().chain(included).map(PathBuf::from).collect(),
            programs: programs::Programs::expecting(script.steps().filter_map(expected).collect()),
            hands: input::Hands::default(),
            focus: focus::Focus::default(),
            attention: attention::Attention::default(),
            windows: windows::Windows::default(),
            haste: time::Haste::None,
            owed: Owed::Nothing,
            crashes_judged: 0,
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// For the programs that start from now on.
    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.desktop.variables.set(name, value);
    }

    pub fn folder(&self) -> &crate::desktop::Folder {
        &self.desktop.folder
    }

    /// Where a path of the script lies: in the working folder, or after `~` in the home.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        path.strip_prefix("~").map_or(self.work.join(self.desktop.view.to_real(path)), |rest| {
            self.folder().home().join(rest)
        })
    }

    /// A text of the script, with each path in it as programs see it.
    pub fn as_seen(&self, text: &str) -> String {
        self.desktop.view.text_as_seen(text)
    }

    /// What was kept from programs, which may explain a failure.
    pub fn withheld(&self) -> Vec<String> {
        self.desktop.withheld()
    }

    /// Adds xqa's own lines to the test's output.
    pub fn print(&mut self, lines: impl AsRef<[u8]>) {
        self.desktop.supervisor.output.print(lines);
    }

    /// All that the test has printed.
    pub fn output(&self) -> &[u8] {
        self.desktop.supervisor.output.bytes()
    }

    /// Every process and thread that was started or seen, living or not.
    pub fn pids(&self) -> Vec<i32> {
        self.desktop.supervisor.pids()
    }

    /// Adds a sentence to the test's result.
    pub fn note(&mut self, note: String) {
        self.desktop.supervisor.note(note);
    }

    pub fn notes(&self) -> Vec<String> {
        self.desktop.supervisor.notes()
    }
}

/// Loading GLX takes longer than all the rest of the X server's start.
fn runs_only_plain_programs(test: &Test, script: &Script) -> bool {
    let launched = script.commands().filter_map(|command| match command {
        Command::Launch(words) => words.first(),
        _ => None,
    });
    let names: BTreeSet<_> = launched.chain(test.program.first()).collect();
    let search_path =
        test.env.iter().rfind(|(name, _)| name == "PATH").map(|(_, value)| value.into());
    let search_path = search_path.or_else(|| std::env::var_os("PATH"));
    let find = |name: &String| executable::find(name, Some(&test.folder), search_path.as_deref());
    names
        .into_iter()
        .all(|name| find(name).is_some_and(|path| executable::is_plain_x_program(&path)))
}
