//! One form, drawn by each toolkit and driven by the same scripts.

mod asking;
mod bus;
mod drawn;
mod java;
mod menus;
mod motion;
mod newest;
mod pixels;
mod pointer;
mod quick;
mod reaching;
mod selecting;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod typing;
mod widgets;
mod windows;

use std::process::Command;
use std::sync::LazyLock;
use support::{Outcome, Suite};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Toolkit {
    Gtk2,
    Gtk3,
    Gtk4,
    Qt5,
    Qt6,
    Tk,
    Motif,
    Swing,
}

use Toolkit::*;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
const ALL: [Toolkit; 6] = [Gtk3, Gtk4, Qt5, Qt6, Tk, Motif];

impl Toolkit {
    /// A suite whose one test launches the form with `arguments`, and then plays `steps`.
    fn suite_with(self, arguments: &str, steps: &str) -> Suite {
        eprintln!("{self:?}");
        let program = match self {
            Gtk3 => format!("'{PROGRAMS}/form_gtk.py' 3"),
            Gtk4 => format!("'{PROGRAMS}/form_gtk.py' 4"),
            Qt5 => format!("'{PROGRAMS}/form_qt.py' 5"),
            Qt6 => format!("'{PROGRAMS}/form_qt.py' 6"),
            Tk => format!("'{PROGRAMS}/form.tcl'"),
            Motif => "form_motif".into(),
            Gtk2 => "form_gtk2".into(),
            Swing => format!("java -cp '{}' Form", java_classes()),
        };
        let steps = steps.replace("Launch again", &format!("Launch {program}"));
        let suite = Suite::with_script(&format!("Launch {program} {arguments}\n{steps}"));
        if self == Motif {
            suite.compile("form_motif", &["-lXm", "-lXt", "-lX11"]);
        }
        if self == Gtk2 {
            let flags =
                Command::new("pkg-config").args(["--cflags", "--libs", "gtk+-2.0"]).output();
            let flags = Outcome::from(flags.unwrap()).exits(0).stdout.replace("-I", "-isystem");
            suite.compile("form_gtk2", &Vec::from_iter(flags.split_whitespace()));
        }
        suite
    }

    /// The same for a scene of the program that holds more than fits.
    fn crowd(self, scene: &str, steps: &str) -> Suite {
        eprintln!("{self:?} {scene}");
        let program = match self {
            Gtk3 => "gtk.py' 3",
            Gtk4 => "gtk.py' 4",
            Qt5 => "qt.py' PyQt5",
            Qt6 => "qt.py' PyQt6",
            _ => panic!("{self:?} has no such program"),
        };
        Suite::with_script(&format!("Launch '{PROGRAMS}/form_crowd_{program} {scene}\n{steps}"))
    }

    fn suite(self, steps: &str) -> Suite {
        self.suite_with("", steps)
    }

    fn play(self, steps: &str) -> Outcome {
        self.suite(steps).play()
    }

    /// Plays `steps`, during which the form must print `lines` and nothing else.
    #[track_caller]
    fn prints(self, steps: &str, lines: &[&str]) {
        assert_eq!(output_of(&self.suite(steps)).lines().collect::<Vec<_>>(), lines);
    }
}

/// The folder of the compiled form, which all tests share.
fn java_classes() -> &'static str {
    static FOLDER: LazyLock<String> = LazyLock::new(|| {
        let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/form");
        let mut compiler = Command::new("javac");
        compiler.args(["--release", "11", "-d", folder]).arg(format!("{PROGRAMS}/Form.java"));
        Outcome::from(compiler.output().expect("javac is installed")).exits(0);
        folder.into()
    });
    &FOLDER
}

/// What the suite's one test prints in a play that passes.
#[track_caller]
fn output_of(suite: &Suite) -> String {
    suite.play().exits(0).never_says("real time");
    let mut files = walkdir::WalkDir::new(suite.path("xqa-results")).into_iter().flatten();
    let output = files.find(|file| file.file_name() == "output.prt").unwrap();
    std::fs::read_to_string(output.path()).unwrap()
}
