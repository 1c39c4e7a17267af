//! The rules of classic scripts: the quirks of QATS that shaped its recordings, over the same
//! commands and player as any other script.

mod caption;
mod input;
mod logs;
mod osf;
mod panel;
mod pictures;
mod pointer;
mod regions;

pub use caption::add_captions;
pub use logs::{set_logs_aside, write_logs};
pub use pointer::travel;

use crate::desktop::{Desktop, install_library};
use crate::error::{Error, Result};
use crate::motif::Tree;
use crate::player::Player;
use crate::probe::motif::{EARLY_VARIABLE, FORCED_VARIABLE, LIBRARY};
use crate::script::{Command, Step, WindowAction};
use crate::settings::Colors;
use crate::suite::Test;
use crate::visual::osf::Recording;
use crate::widgets::Selector;
use crate::widgets::sources::xt::Wanted;
use std::time::Duration;

/// What every classic script counts on.
const PLACEMENT: &str =
    "Mwm*keyboardFocusPolicy: pointer\nMwm*focusAutoRaise: False\nMwm*clientAutoPlace: False\n";

/// What QATS's own account had besides. A click on a scroll bar's arrow is one step.
const ACCOUNT: &str = "*XmScrollBar*initialDelay: 32767\n*XmScrollBar*repeatDelay: 32767\n\
                       *XmPanedWindow*allowResize: True\n";

/// The X resources to add to those of the test's home.
pub fn resources(test: &Test) -> String {
    let has_own = test.settings.home.as_ref().is_some_and(|home| home.join(".Xdefaults").exists());
    match test.classic {
        true => [PLACEMENT, if has_own { "" } else { ACCOUNT }].concat(),
        false => String::new(),
    }
}

/// Has the test's programs do what QATS's automation library made them do.
pub fn equip(desktop: &mut Desktop, test: &Test) -> Result<()> {
    let is_forced = test.settings.colors == Colors::Forced;
    if test.classic || is_forced {
        desktop.variables.preload(install_library(
            &desktop.folder,
            "motif.so",
            LIBRARY,
            &test.settings,
        )?);
    }
    // These programs read their flags with getopt, which would otherwise reorder Xt's.
    let asked = [
        (test.classic, EARLY_VARIABLE),
        (test.classic, c"POSIXLY_CORRECT"),
        (is_forced, FORCED_VARIABLE),
    ];
    for (_, name) in asked.into_iter().filter(|(is_asked, _)| *is_asked) {
        desktop.variables.set(&*name.to_string_lossy(), "1");
    }
    Ok(())
}

/// What lasts from one command of a classic script to the next.
#[derive(Default)]
pub struct State {
    /// The commands after the first `Exit` never play.
    pub has_exited: bool,
    /// No panel has come. The next `Continue` or `Exit` makes `XtAppMainLoop` return.
    is_in_main_loop: bool,
    pid: i32,
    last_press: Duration,
    /// How often `LocatePointer` has needed a direction of its own.
    exits_taken: usize,
    recording: Option<Recording>,
}

/// A player under the classic rules.
pub struct Classic<'p, 'a> {
    pub player: &'p mut Player<'a>,
    pub state: &'p mut State,
}

impl Classic<'_, '_> {
    pub fn launch(&mut self) -> Result<()> {
        self.open_recording()?;
        self.player.launch(&self.player.test.program)?;
        self.await_panel()
    }

    pub fn perform(&mut self, step: &Step) -> Result<()> {
        self.dispatch(step)?;
        self.player.desktop.wait(input::AFTER_COMMAND)?;
        if !self.state.has_exited && self.player.ended_with().is_some() {
            return Err(self.ended_early());
        }
        Ok(())
    }

    fn dispatch(&mut self, step: &Step) -> Result<()> {
        match &step.command {
            Command::Continue => self.pass_panel(false),
            Command::Exit => self.pass_panel(true),
            Command::Hover(target) => self.locate(target).map(drop),
            Command::Leave { target, direction } => self.leave(&target.widget, *direction),
            Command::MovePointer(point) => travel(self.player, *point),
            Command::Button { stroke, modifiers, button, count } => {
                self.button(*stroke, *modifiers, *button, *count)
            }
            Command::Drag { to, modifiers, button, .. } => self.drag(to, *modifiers, *button),
            Command::Key { stroke, chords } => {
                chords.iter().try_for_each(|&it| self.key(*stroke, it))
            }
            Command::InputString(text) => self.type_text(text),
            Command::Compare { target: Some(target), name, .. } => {
                self.compare(step, &target.widget, name)
            }
            Command::StoreVisual { target, id } => {
                let rect = self.pictured_rect(&target.widget)?;
                self.player.store_picture(rect, id)
            }
            Command::CompareStoredVisual { target, id } => {
                let rect = self.pictured_rect(&target.widget)?;
                self.player.compare_stored_picture(rect, id)
            }
            Command::Window { widget, action } => self.window(step, widget, action),
            _ => self.player.dispatch(step),
        }
    }

    /// QATS printed a warning and went on, where another script fails.
    fn warn(&mut self, text: impl std::fmt::Display) {
        self.player.print(format!("     SCRWARNING** : {text}"));
    }

    fn warn_of_itself(&mut self, text: impl std::fmt::Display) {
        self.player.print(format!("     AUTOWARNING** : {text}"));
    }

    /// The widgets of the program, if it has an application shell and can answer just now.
    fn try_tree(&mut self, also: &[Wanted]) -> Result<Option<(Tree, usize)>> {
        let desktop = &mut self.player.desktop;
        let mut pids = desktop.supervisor.askable(crate::probe::Toolkit::Xt);
        pids.retain(|&pid| desktop.supervisor.is_tested(pid));
        pids.sort_by_key(|&pid| pid != self.state.pid);
        for pid in pids {
            let Some(mut tree) = Tree::read(desktop, pid, also)? else { continue };
            tree.ignores_scrolling = true;
            // Motif makes shells of its own.
            let is_application = |&index: &usize| {
                let node = &tree.nodes[index];
                node.parent.is_none() && !node.is_a("XmDisplay") && !tree.children[index].is_empty()
            };
            if let Some(shell) = (0..tree.nodes.len()).find(is_application) {
                self.state.pid = pid;
                return Ok(Some((tree, shell)));
            }
        }
        Ok(None)
    }

    /// `Shell1` is the application shell; any other name is the shallowest widget that has it.
    fn find(&mut self, selector: &Selector, also: &[Wanted]) -> Result<(Tree, usize)> {
        let (tree, shell) = self
            .try_tree(also)?
            .ok_or_else(|| Error::Failed("the program has no Xt widgets to ask for".into()))?;
        let name = selector.keyword();
        match if name == "Shell1" { Some(shell) } else { tree.named(shell, name) } {
            Some(node) => Ok((tree, node)),
            None => {
                self.warn(format!("GetWidgetID: XtNameToWidget() Failed on *{name}"));
                self.player.print("AUTOERROR** : Exiting Test ...");
                let hint =
                    crate::source::suggestion(name, tree.nodes.iter().map(|node| &node.name));
                Err(Error::Failed(format!("no widget is named `{name}`{hint}")))
            }
        }
    }

    fn window(&mut self, step: &Step, widget: &Selector, action: &WindowAction) -> Result<()> {
        let (tree, node) = self.find(widget, &[])?;
        let Err(refusal) = self.player.act_on_window(tree.shell(node).window, action)? else {
            return Ok(());
        };
        if let Some(line) = refusal.classic_line {
            self.warn(line);
        }
        if refusal.fails_classic {
            let command = step.position.text().split_whitespace().next().unwrap_or_default();
            let is_capital = ["WindowFocus", "WindowClick", "WindowMenuPost"].contains(&command);
            self.warn(format!("{command} : Command {}ailure", if is_capital { 'F' } else { 'f' }));
        }
        Ok(())
    }
}
