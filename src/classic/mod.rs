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
use pointer::travel;

use crate::base::error::{Error, Result};
use crate::model::Selector;
use crate::play::{Dialect, Manner, Player};
use crate::probe::classic::{EARLY_VARIABLE, FORCED_VARIABLE, LIBRARY};
use crate::script::{Command, Step, WindowAction};
use crate::session::Outfit;
use crate::settings::Colors;
use crate::suite::Test;
use crate::toolkits::xt::Wanted;
use crate::toolkits::xt::motif::Tree;
use crate::visual::osf::Recording;
use std::time::Duration;

/// What every classic script counts on.
const PLACEMENT: &str =
    "Mwm*keyboardFocusPolicy: pointer\nMwm*focusAutoRaise: False\nMwm*clientAutoPlace: False\n";

/// What QATS's own account had besides. A click on a scroll bar's arrow is one step.
const ACCOUNT: &str = "*XmScrollBar*initialDelay: 32767\n*XmScrollBar*repeatDelay: 32767\n\
                       *XmPanedWindow*allowResize: True\n";

const MANNER: Manner = Manner { travel, is_by_hand: true };

/// Has a test's programs do what QATS's automation library made them do, as far as it asks for that.
pub fn outfit(test: &Test) -> Outfit {
    let (mut outfit, is_forced) = (Outfit::default(), test.settings.colors == Colors::Forced);
    if test.classic {
        let home = test.settings.home.as_ref();
        let has_own = home.is_some_and(|home| home.join(".Xdefaults").exists());
        outfit.resources = [PLACEMENT, if has_own { "" } else { ACCOUNT }].concat();
    }
    outfit.libraries.extend((test.classic || is_forced).then_some(("motif.so", LIBRARY)));
    // These programs read their flags with getopt, which would otherwise reorder Xt's.
    let asked = [
        (test.classic, EARLY_VARIABLE),
        (test.classic, c"POSIXLY_CORRECT"),
        (is_forced, FORCED_VARIABLE),
    ];
    let names = asked.into_iter().filter(|(is_asked, _)| *is_asked);
    outfit.variables = names.map(|(_, name)| (name.to_string_lossy().into(), "1".into())).collect();
    outfit
}

/// What lasts from one command of a classic script to the next.
#[derive(Default)]
pub struct ClassicDialect {
    /// The commands after the first `Exit` never play.
    has_exited: bool,
    /// No panel has come. The next `Continue` or `Exit` makes `XtAppMainLoop` return.
    is_in_main_loop: bool,
    pid: i32,
    last_press: Duration,
    /// How often `LocatePointer` has needed a direction of its own.
    exits_taken: usize,
    recording: Option<Recording>,
}

impl Dialect for ClassicDialect {
    fn launch(&mut self, player: &mut Player) -> Result<()> {
        Classic { player, state: self }.launch()
    }

    fn perform(&mut self, player: &mut Player, step: &Step) -> Result<()> {
        Classic { player, state: self }.perform(step)
    }

    fn is_over(&self) -> bool {
        self.has_exited
    }
}

/// A player under the classic rules.
struct Classic<'p, 'a> {
    player: &'p mut Player<'a>,
    state: &'p mut ClassicDialect,
}

impl Classic<'_, '_> {
    fn launch(&mut self) -> Result<()> {
        self.open_recording()?;
        self.player.session.launch(&self.player.test.program)?;
        self.await_panel()
    }

    fn perform(&mut self, step: &Step) -> Result<()> {
        self.dispatch(step)?;
        self.player.session.wait(input::AFTER_COMMAND)?;
        if !self.state.has_exited && self.player.session.ended_with().is_some() {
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
            Command::MovePointer(point) => travel(&mut self.player.session, *point),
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
        self.player.session.print(format!("     SCRWARNING** : {text}"));
    }

    fn warn_of_itself(&mut self, text: impl std::fmt::Display) {
        self.player.session.print(format!("     AUTOWARNING** : {text}"));
    }

    /// The widgets of the program, if it has an application shell and can answer just now.
    fn try_tree(&mut self, also: &[Wanted]) -> Result<Option<(Tree, usize)>> {
        let session = &mut self.player.session;
        let mut pids = session.for_toolkit().askable(crate::probe::ToolkitBit::Xt);
        pids.sort_by_key(|&pid| pid != self.state.pid);
        for pid in pids {
            let Some(mut tree) = Tree::read(session.for_toolkit(), pid, also)? else { continue };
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
                self.player.session.print("AUTOERROR** : Exiting Test ...");
                let hint =
                    crate::base::source::suggestion(name, tree.nodes.iter().map(|node| &node.name));
                Err(Error::Failed(format!("no widget is named `{name}`{hint}")))
            }
        }
    }

    fn window(&mut self, step: &Step, widget: &Selector, action: &WindowAction) -> Result<()> {
        let (tree, node) = self.find(widget, &[])?;
        let Err(refusal) =
            self.player.windows(MANNER).act_on_window(tree.shell(node).window, action)?
        else {
            return Ok(());
        };
        if let Some(line) = refusal.qats_warning {
            self.warn(line);
        }
        if refusal.is_qats_failure {
            let command = step.position.text().split_whitespace().next().unwrap_or_default();
            let is_capital = ["WindowFocus", "WindowClick", "WindowMenuPost"].contains(&command);
            self.warn(format!("{command} : Command {}ailure", if is_capital { 'F' } else { 'f' }));
        }
        Ok(())
    }
}
