//! Plays a script on a desktop: commands become input and checks.

mod aim;
mod commands;
mod components;
mod expect;
mod focus;
mod health;
mod keys;
mod manual;
mod menu;
mod pictures;
mod play;
mod pointer;
mod port;
mod programs;
mod scroll;
mod select;
mod slide;
mod stored;
mod trail;
mod window;
mod workplace;

pub use commands::last_lines;
pub use pictures::View;
pub use play::{Job, Played, place_of, play};
pub use port::Port;

use crate::classic::{self, Classic};
use crate::desktop::{Desktop, Held, Plan, executable};
use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::script::{Chord, Command, Mask, Script, Step};
use crate::settings::Auto;
use crate::suite::Test;
use crate::viewer::Viewer;
use crate::visual::Picture;
use crate::widgets::sources::{self, Reach};
use crate::widgets::{Role, Selector, Widget};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// How to play, whatever the test.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Options {
    pub trace: bool,
    /// Real time to stand still after each command, for a person who watches.
    pub delay: Option<Duration>,
    /// A command to put in front of each launched program.
    pub wrap: Vec<String>,
    /// A running X server to use in place of a private one.
    pub display: Option<String>,
    /// Whether a window on the user's display shows the test.
    pub show: bool,
}

/// A process has at most one in its life, on its main thread, and no other child processes.
pub struct Player<'a> {
    pub desktop: Desktop,
    pub test: &'a Test,
    pub options: &'a Options,
    /// Without one, pictures are not taken.
    pub judge: Option<Judge>,
    /// Where programs and commands start.
    pub work: PathBuf,
    /// The folders of the included scripts, where programs are looked for too.
    included: BTreeSet<PathBuf>,
    programs: programs::Programs,
    masks: Vec<Mask>,
    held_buttons: Vec<(u8, Held)>,
    held_keys: Vec<(Chord, Held)>,
    focus: focus::Focus,
    viewer: Option<Viewer>,
    windows: window::Windows,
    stored: HashMap<String, Picture>,
    /// Whether `AutoPerformMonitor` is on.
    is_timed: bool,
    /// Only in a classic test.
    classic: Option<classic::State>,
}

impl<'a> Player<'a> {
    /// Brings up the desktop with the test's files, and starts nothing on it yet.
    pub fn start(test: &'a Test, script: &Script, options: &'a Options) -> Result<Self> {
        let mut desktop = Desktop::start(&Plan {
            name: &test.name,
            settings: &test.settings,
            with_gl: match test.settings.gl {
                Auto::Auto => !runs_only_plain_programs(test, script),
                chosen => chosen == Auto::On,
            },
            display: options.display.as_deref(),
            resources: &classic::resources(test),
            exit_on_terminate: !options.wrap.is_empty(),
        })?;
        let work = workplace::prepare(&mut desktop, test, script)?;
        classic::equip(&mut desktop, test)?;
        let mut viewer = options.show.then(Viewer::connect).transpose()?;
        if let Some(viewer) = &mut viewer {
            viewer.open(&format!("xqa: {}", test.name), desktop.display.bounds())?;
        }
        let is_expectation = |step: &Step| matches!(step.command, Command::ExpectExit(_));
        Ok(Self {
            desktop,
            test,
            options,
            judge: None,
            work,
            included: script.includes.iter().filter_map(|it| Some(it.parent()?.into())).collect(),
            programs: programs::Programs::expecting(script.steps().filter(is_expectation).count()),
            masks: test.settings.masks.clone(),
            held_buttons: Vec::new(),
            held_keys: Vec::new(),
            focus: focus::Focus::default(),
            viewer,
            windows: window::Windows::default(),
            stored: HashMap::new(),
            is_timed: false,
            classic: script.classic.then(classic::State::default),
        })
    }

    /// Carries out one command, and returns when the desktop is idle again.
    pub fn perform(&mut self, step: &Step) -> Result<()> {
        let started = self.is_timed.then(Instant::now);
        let outcome = self.if_classic(|it| it.perform(step)).unwrap_or_else(|| self.dispatch(step));
        if let Some(started) = started.filter(|_| self.is_timed) {
            let seconds = started.elapsed().as_secs_f64();
            self.print(format!(
                "PERFORMANCE_MESSAGE** : Automation command duration is {seconds:.3} seconds"
            ));
        }
        self.account_for_exits(outcome)
    }

    fn if_classic<T>(&mut self, act: impl FnOnce(&mut Classic) -> T) -> Option<T> {
        let mut state = self.classic.take()?;
        let outcome = act(&mut Classic { player: self, state: &mut state });
        self.classic = Some(state);
        Some(outcome)
    }

    pub(crate) fn dispatch(&mut self, step: &Step) -> Result<()> {
        match &step.command {
            Command::Launch(words) => self.launch(words),
            Command::Run(words) => self.run(words, None),
            Command::System(words) => self.run_to_end(words, None).map(drop),
            Command::Click { target, modifiers, button, count } => {
                self.click(target, *modifiers, *button, *count)
            }
            Command::Hover(target) => self.hover(target),
            Command::MovePointer(point) => self.move_to(*point),
            Command::Button { stroke, modifiers, button, count } => {
                self.button(*stroke, *modifiers, *button, *count)
            }
            Command::Scroll { target, modifiers, direction, notches } => {
                self.scroll(target, *modifiers, *direction, *notches)
            }
            Command::Drag { from, to, modifiers, button } => {
                self.drag(from.as_ref(), to, *modifiers, *button)
            }
            Command::Key { stroke, chords } => self.keys(*stroke, chords),
            Command::InputString(text) => self.type_text(text),
            Command::Wait(span) => self.desktop.wait(*span),
            Command::Expect { widget, condition } => self.expect(widget, condition),
            Command::WaitFor { widget, condition } => self.wait_for(widget, condition.as_ref()),
            Command::WaitGone(widget) => self.wait_gone(widget),
            Command::ExpectExit(status) => self.expect_exit(*status),
            Command::Compare { target, name, tolerance } => {
                self.compare(step, target.as_ref(), name, *tolerance)
            }
            Command::Mask(mask) => self.mask(mask),
            Command::Unmask => {
                self.masks.clear();
                Ok(())
            }
            Command::CompareFile(path) => self.print_file(path),
            Command::Dump(widget) => self.dump(widget),
            Command::Leave { target, direction } => self.leave(target, *direction),
            Command::StoreVisual { target, id } => {
                let rect = self.view(Some(target))?.rect;
                self.store_picture(rect, id)
            }
            Command::CompareStoredVisual { target, id } => {
                let rect = self.view(Some(target))?.rect;
                self.compare_stored_picture(rect, id)
            }
            Command::Window { widget, action } => self.window_command(widget, action),
            Command::AutoPerformMonitor(is_on) => {
                self.is_timed = *is_on;
                Ok(())
            }
            Command::Manual => self.manual(),
            Command::Menu(labels) => self.menu(labels),
            Command::Select { widget, value } => self.select(widget, value),
            Command::Continue | Command::Exit => {
                Err(Error::Input("only a classic script has a panel".into()))
            }
        }
    }

    /// All that is showing.
    pub fn widgets(&mut self) -> Result<Widget> {
        self.widgets_within(Reach::VIEW)
    }

    pub fn widgets_within(&mut self, reach: Reach) -> Result<Widget> {
        sources::snapshot(&mut self.desktop, &self.programs.names(), reach)
    }

    /// All that is showing, with as many rows out of view as it takes for `is_enough`.
    fn widgets_until(&mut self, is_enough: impl Fn(&Widget) -> bool) -> Result<Widget> {
        let (mut tree, mut rows) = (Widget::default(), 0);
        for reach in Reach::SEARCH {
            tree = self.widgets_within(reach)?;
            let is_row =
                |it: &&Widget| matches!(it.role, Role::Row | Role::Item) && !it.is_stand_in();
            let before = std::mem::replace(&mut rows, tree.walk().filter(is_row).count());
            // A view may hold the first hundred rows already.
            if is_enough(&tree) || rows == 0 || (rows == before && rows < 100) {
                break;
            }
        }
        Ok(tree)
    }

    fn widgets_reaching(&mut self, selector: &Selector) -> Result<Widget> {
        match selector.row_number() {
            Some(number) => self.widgets_within(Reach::row(number)),
            None => self
                .widgets_until(|tree| selector.find_all(tree).iter().any(|it| !it.is_stand_in())),
        }
    }

    /// All that is showing, for finding `selector` in. Where time is not xqa's, nothing says when
    /// a widget is due, so it is waited for.
    pub fn widgets_for(&mut self, selector: &Selector) -> Result<Widget> {
        let tree = self.widgets_reaching(selector)?;
        if !selector.find_all(&tree).is_empty() || !self.desktop.supervisor.is_paced() {
            return Ok(tree);
        }
        self.wait_for_widgets(|_, tree| Ok(!selector.find_all(tree).is_empty()))?;
        self.widgets_reaching(selector)
    }

    /// Adds xqa's own lines to the test's output.
    pub fn print(&mut self, lines: impl AsRef<[u8]>) {
        self.desktop.supervisor.output.print(lines);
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
