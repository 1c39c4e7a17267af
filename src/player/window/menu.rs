//! The window menu. mwm is a Motif program, so its menu is read like any other. Another window
//! manager's cannot be read, and has the standard entries that EWMH says a window allows.

use super::frame::Frame;
use super::{Outcome, Refusal, refuse};
use crate::desktop::Owner;
use crate::error::Result;
use crate::player::Player;
use crate::script::{Chord, Decoration, MenuEntry, Modifiers, Stroke, WindowAction};
use crate::widgets::sources::xt::{self, Node};
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, StackMode};
use xkeysym::key;

const STANDARD: [(&str, &str); 7] = [
    ("Restore", "_NET_WM_ACTION_MAXIMIZE_VERT"),
    ("Move", "_NET_WM_ACTION_MOVE"),
    ("Size", "_NET_WM_ACTION_RESIZE"),
    ("Minimize", "_NET_WM_ACTION_MINIMIZE"),
    ("Maximize", "_NET_WM_ACTION_MAXIMIZE_VERT"),
    ("Lower", "_NET_WM_ACTION_MOVE"),
    ("Close", "_NET_WM_ACTION_CLOSE"),
];

fn label(entry: &Node) -> &str {
    entry.resource("labelString").unwrap_or_default()
}

/// The entry's place among `labels`, unless it is missing or would start a drag.
fn pick(labels: &[&str], wanted: &MenuEntry) -> Result<usize, Refusal> {
    let (found, name) = match wanted {
        MenuEntry::Label(label) => (labels.iter().position(|own| own == label), label.clone()),
        MenuEntry::Position(number) => {
            (number.checked_sub(1).filter(|&it| it < labels.len()), number.to_string())
        }
    };
    let (why, line) = match found {
        Some(index) if !["Move", "Size"].contains(&labels[index]) => return Ok(index),
        Some(_) => (
            "use `WindowMove` or `WindowResize` for that".into(),
            format!("Menu item {name} is not supported."),
        ),
        None => (
            format!("its menu has no entry {name}, only: {}", labels.join(", ")),
            format!("Menu item {name} NOT present in the WindowMenu."),
        ),
    };
    Err(Refusal { why, classic_line: Some(line), fails_classic: true })
}

impl Player<'_> {
    pub(super) fn use_menu(&mut self, frame: &Frame, action: &WindowAction) -> Outcome {
        if !frame.is_mwm {
            return self.use_standard_menu(frame, action);
        }
        match action {
            WindowAction::MenuPost { keyboard, .. } => {
                if self.post(frame, *keyboard)?.is_empty() {
                    return refuse("its menu did not open");
                }
            }
            WindowAction::MenuSelect { entry, keyboard, .. } => {
                return self.select_entry(entry, *keyboard);
            }
            WindowAction::CheckMenu { label: wanted, .. } => {
                let (mut entries, pointer) = (self.posted_entries()?, self.desktop.pointer()?);
                if entries.is_empty() {
                    entries =
                        self.post(frame, !frame.decorations.contains(&Decoration::SystemMenu))?;
                    self.unpost()?;
                    self.desktop.move_pointer(pointer)?;
                }
                self.print_entry_presence(
                    frame,
                    wanted,
                    entries.iter().any(|it| label(it) == wanted),
                );
            }
            _ => self.unpost()?,
        }
        Ok(Ok(()))
    }

    fn print_entry_presence(&mut self, frame: &Frame, label: &str, is_present: bool) {
        self.print_presence(
            label,
            is_present,
            if frame.is_iconic { "IconMenu" } else { "WindowSystemMenu" },
        );
    }

    fn tap(&mut self, keysym: u32, modifiers: Modifiers) -> Result<()> {
        let held = self.desktop.press_key(Chord { keysym, modifiers })?;
        self.desktop.let_go(held)
    }

    /// The entries of the menu that mwm is showing, without its separators.
    fn posted_entries(&mut self) -> Result<Vec<Node>> {
        let manager =
            self.desktop.supervisor.processes().find(|it| it.owner == Owner::WindowManager);
        let Some(pid) = manager.map(|it| it.pid) else { return Ok(Vec::new()) };
        let wanted = [["XmLabelGadget", "labelString", "XmString"]];
        let mut nodes = xt::nodes(&mut self.desktop, pid, false, &wanted)?.unwrap_or_default();
        nodes.retain(|node| node.is_showing && node.is_a("XmLabelGadget"));
        Ok(nodes)
    }

    fn post(&mut self, frame: &Frame, by_key: bool) -> Result<Vec<Node>> {
        self.unpost()?;
        match frame.icon {
            Some(icon) => {
                self.reach(icon.centre())?;
                self.desktop.pause()?;
                self.stroke_button(Stroke::Click, Modifiers::NONE, 1, 1)?;
            }
            None if by_key => {
                self.click_frame(frame, Decoration::Title)?;
                self.tap(key::space, Modifiers::ALT)?;
            }
            None => self.click_frame(frame, Decoration::SystemMenu)?,
        }
        // mwm waits to see whether the click is a double one.
        self.desktop.pause()?;
        self.posted_entries()
    }

    fn unpost(&mut self) -> Result<()> {
        if self.posted_entries()?.is_empty() {
            Ok(())
        } else {
            self.tap(key::Escape, Modifiers::NONE)
        }
    }

    fn select_entry(&mut self, wanted: &MenuEntry, by_key: bool) -> Outcome {
        let entries = self.posted_entries()?;
        if entries.is_empty() {
            return refuse("its menu is not open");
        }
        let picked =
            pick(&entries.iter().map(label).collect::<Vec<_>>(), wanted).and_then(|index| {
                let name = label(&entries[index]);
                entries[index].is_sensitive.then_some(index).ok_or_else(|| Refusal {
                    why: format!("the entry {name} of its menu is insensitive"),
                    classic_line: Some(format!("Menu item {} ({name}) insensitive.", index + 1)),
                    fails_classic: false,
                })
            });
        match picked {
            Err(_) => self.unpost()?,
            Ok(index) if by_key => {
                for _ in entries[..index].iter().filter(|entry| entry.is_sensitive) {
                    self.tap(key::Down, Modifiers::NONE)?;
                }
                self.tap(key::Return, Modifiers::NONE)?;
            }
            Ok(index) => {
                self.desktop.move_pointer(entries[index].rect.centre())?;
                self.stroke_button(Stroke::Click, Modifiers::NONE, 1, 1)?;
            }
        }
        self.desktop.pause()?;
        Ok(picked.map(drop))
    }

    fn use_standard_menu(&mut self, frame: &Frame, action: &WindowAction) -> Outcome {
        let display = &self.desktop.display;
        let allowed = display.numbers(frame.client, "_NET_WM_ALLOWED_ACTIONS")?;
        let mut labels = Vec::new();
        for (label, action) in STANDARD {
            labels.extend(allowed.contains(&display.atom(action)?).then_some(label));
        }
        match action {
            _ if labels.is_empty() => return refuse("it has no window menu"),
            WindowAction::CheckMenu { label, .. } => {
                self.print_entry_presence(frame, label, labels.contains(&label.as_str()))
            }
            WindowAction::MenuSelect { entry, .. } => match pick(&labels, entry)
                .map(|index| labels[index])
            {
                Err(refusal) => return Ok(Err(refusal)),
                Ok("Restore") if frame.is_iconic => {
                    return self.act_on_window(frame.client, &WindowAction::Deiconify);
                }
                Ok("Minimize") => return self.act_on_window(frame.client, &WindowAction::Iconify),
                Ok("Close") => {
                    display.ask_manager(frame.client, "_NET_CLOSE_WINDOW", [0, 2, 0, 0, 0])?
                }
                Ok("Lower") => {
                    _ = display.x.configure_window(
                        frame.client,
                        &ConfigureWindowAux::new().stack_mode(StackMode::BELOW),
                    )?
                }
                Ok(label) => self.maximize(frame, label == "Maximize")?,
            },
            _ => {}
        }
        self.desktop.settle().map(Ok)
    }
}
