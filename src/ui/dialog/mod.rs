//! The dialog that shows a difference on the user's own display.
//!
//! It is drawn with core X requests alone. That works on any server, also over `ssh -X`, and adds
//! no library to the start of every test. Each button is a window that bears its label as its
//! name, so that xqa's own scripts can press it.

mod layout;
mod panes;

use super::canvas::{Canvas, Fallible};
use crate::base::error::{Blame, Error, Result};
use crate::base::geometry::Point;
use crate::judge::{Answer, Person, Question};
use crate::visual::parse_colour;
use layout::{Action, Sheet};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::KeyButMask;
use xkeysym::Keysym;

/// Fails as [`Dialog::open`] would, so that it can be said before any test runs.
pub fn check_display(colour: &str) -> Result<()> {
    Dialog::open(colour).map(drop)
}

pub struct Dialog {
    canvas: Canvas,
    colour: u32,
}

impl Dialog {
    /// Connects to `$DISPLAY`. Nothing shows until the first question.
    pub fn open(colour: &str) -> Result<Self> {
        let colour = parse_colour(colour).ok_or_else(|| {
            Error::Input(format!("{colour:?} is no colour; use a name such as blue, or #0000ff"))
        })?;
        let advice =
            "the dialog needs a display: set DISPLAY, or read the report and use `xqa accept`";
        Ok(Self { canvas: Canvas::connect().blame(Error::Input, advice)?.with_fonts(), colour })
    }

    /// Waits for an answer. Closing the window, or Ctrl-C, is [`Answer::Quit`].
    pub fn ask(&mut self, question: &Question) -> Result<Answer> {
        let sheet =
            Sheet::new(question, self.colour).blame(Error::Input, "cannot show the difference")?;
        converse(&mut self.canvas, sheet).blame(Error::Machine, "the dialog lost its display")
    }
}

/// The person at the user's display, who gets a dialog for each question.
pub struct AtDisplay {
    /// The colour of differences.
    pub colour: String,
}

impl Person for AtDisplay {
    fn decide(&self, question: &Question) -> Result<Answer> {
        Dialog::open(&self.colour)?.ask(question)
    }
}

fn converse(canvas: &mut Canvas, mut sheet: Sheet) -> Fallible<Answer> {
    sheet.show(canvas)?;
    let (mut stale, mut stale_status) = (true, false);
    let (mut grip, mut pressed) = (None, None);
    loop {
        // Drawing waits until the events are used up, which keeps a slow link responsive.
        let event = match canvas.x.poll_for_event()? {
            Some(event) => event,
            None => {
                if std::mem::take(&mut stale) {
                    sheet.draw(canvas)?;
                } else if std::mem::take(&mut stale_status) {
                    sheet.draw_status(canvas)?;
                }
                let Some(event) = canvas.next_event()? else { return Ok(Answer::Quit) };
                event
            }
        };
        let action = match event {
            Event::Expose(_) => Action::Redraw,
            Event::ConfigureNotify(to) if to.window == canvas.window => {
                canvas.size = (to.width.into(), to.height.into());
                Action::Redraw
            }
            Event::ClientMessage(message) if canvas.is_close(&message) => {
                Action::Answer(Answer::Quit)
            }
            Event::KeyPress(key) => {
                let keysym = canvas.keysym(key.detail, key.state.contains(KeyButMask::SHIFT))?;
                let is_chord = key.state.intersects(KeyButMask::CONTROL | KeyButMask::MOD1);
                let Some(action) = key_action(&sheet, keysym).filter(|_| !is_chord) else {
                    continue;
                };
                action
            }
            Event::ButtonPress(press) => {
                let zooms = press.state.contains(KeyButMask::CONTROL);
                match press.detail {
                    4 | 5 if zooms => Action::Zoom(if press.detail == 4 { 1 } else { -1 }),
                    4 | 5 => Action::Scroll(0, if press.detail == 4 { -1 } else { 1 }),
                    6 | 7 => Action::Scroll(if press.detail == 6 { -1 } else { 1 }, 0),
                    _ => {
                        pressed = (press.detail == 1).then_some(press.child);
                        let at = Point::new(press.event_x.into(), press.event_y.into());
                        grip = (press.child == x11rb::NONE).then_some(at);
                        continue;
                    }
                }
            }
            Event::ButtonRelease(release) => {
                grip = None;
                let clicked = pressed.take().filter(|&button| button == release.child);
                let Some(action) = clicked.and_then(|button| sheet.action_of(button)) else {
                    continue;
                };
                action
            }
            Event::MotionNotify(motion) => {
                let at = Point::new(motion.event_x.into(), motion.event_y.into());
                sheet.pointer = at;
                stale_status = true;
                let Some(from) = grip.as_mut().map(|from| std::mem::replace(from, at)) else {
                    continue;
                };
                Action::Pan(from.x - at.x, from.y - at.y)
            }
            _ => continue,
        };
        if let Action::Answer(answer) = action {
            sheet.remove_buttons(canvas)?;
            return Ok(answer);
        }
        sheet.apply(action);
        stale = true;
    }
}

fn key_action(sheet: &Sheet, keysym: Keysym) -> Option<Action> {
    Some(match keysym {
        Keysym::Escape => Action::Answer(Answer::Reject),
        Keysym::Left => Action::Scroll(-1, 0),
        Keysym::Right => Action::Scroll(1, 0),
        Keysym::Up => Action::Scroll(0, -1),
        Keysym::Down => Action::Scroll(0, 1),
        Keysym::Prior => Action::Scroll(0, -6),
        Keysym::Next => Action::Scroll(0, 6),
        Keysym::equal => Action::Zoom(1),
        Keysym::p => Action::Jump(-1),
        _ => sheet.action_for(keysym.key_char()?.to_ascii_lowercase())?,
    })
}
