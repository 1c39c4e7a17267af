//! The window menu. mwm's is read like any program's. Another window
//! manager's cannot be read, and has the standard entries that EWMH says a window allows.

use super::frame::Frame;
use super::{Handler, Outcome, Refusal, refuse};
use crate::base::error::Result;
use crate::desktop::BEAT;
use crate::model::{Chord, Modifiers, Widget};
use crate::script::{Decoration, MenuEntry, Stroke, WindowAction};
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
    Err(Refusal { why, qats_warning: Some(line), is_qats_failure: true })
}

impl Handler<'_> {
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
                let (mut entries, pointer) = (self.session.window_menu()?, self.session.pointer()?);
                if entries.is_empty() {
                    entries =
                        self.post(frame, !frame.decorations.contains(&Decoration::SystemMenu))?;
                    self.unpost()?;
                    self.session.move_pointer(pointer)?;
                }
                self.print_entry_presence(
                    frame,
                    wanted,
                    entries.iter().any(|it| it.label == *wanted),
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
        self.session.tap(Chord { keysym, modifiers }, BEAT)
    }

    fn post(&mut self, frame: &Frame, by_key: bool) -> Result<Vec<Widget>> {
        self.unpost()?;
        match frame.icon {
            Some(icon) => {
                self.reach(icon.centre())?;
                self.session.pause()?;
                self.session.stroke_button(Stroke::Click, Modifiers::NONE, 1, 1)?;
            }
            None if by_key => {
                self.click_frame(frame, Decoration::Title)?;
                self.tap(key::space, Modifiers::ALT)?;
            }
            None => self.click_frame(frame, Decoration::SystemMenu)?,
        }
        // mwm waits to see whether the click is a double one.
        self.session.pause()?;
        self.session.window_menu()
    }

    fn unpost(&mut self) -> Result<()> {
        if self.session.window_menu()?.is_empty() {
            Ok(())
        } else {
            self.tap(key::Escape, Modifiers::NONE)
        }
    }

    fn select_entry(&mut self, wanted: &MenuEntry, by_key: bool) -> Outcome {
        let entries = self.session.window_menu()?;
        if entries.is_empty() {
            return refuse("its menu is not open");
        }
        let picked = pick(&entries.iter().map(|it| &*it.label).collect::<Vec<_>>(), wanted)
            .and_then(|index| {
                let name = &entries[index].label;
                entries[index].enabled.then_some(index).ok_or_else(|| Refusal {
                    why: format!("the entry {name} of its menu is insensitive"),
                    qats_warning: Some(format!("Menu item {} ({name}) insensitive.", index + 1)),
                    is_qats_failure: false,
                })
            });
        match picked {
            Err(_) => self.unpost()?,
            Ok(index) if by_key => {
                for _ in entries[..index].iter().filter(|entry| entry.enabled) {
                    self.tap(key::Down, Modifiers::NONE)?;
                }
                self.tap(key::Return, Modifiers::NONE)?;
            }
            Ok(index) => {
                self.session.move_pointer(entries[index].rect.centre())?;
                self.session.stroke_button(Stroke::Click, Modifiers::NONE, 1, 1)?;
            }
        }
        self.session.pause()?;
        Ok(picked.map(drop))
    }

    fn use_standard_menu(&mut self, frame: &Frame, action: &WindowAction) -> Outcome {
        let display = self.session.display();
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
        self.session.settle().map(Ok)
    }
}
