//! Real input: the pointer, its buttons and the keys.

use super::Session;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::desktop::{BEAT, Held};
use crate::model::{Chord, Modifiers};
use crate::script::Stroke;
use crate::toolkits::deepest_window;

/// How far the pointer goes at a time in a drag.
const STRIDE: i32 = 10;

/// What is being held down.
#[derive(Default)]
pub struct Hands {
    buttons: Vec<(u8, Held)>,
    keys: Vec<(Chord, Held)>,
    /// While the pointer is grabbed, the process that the next press must reach.
    addressee: Option<i32>,
}

impl Session {
    pub fn pointer(&self) -> Result<Point> {
        self.desktop.pointer()
    }

    /// Jumps, whatever is held.
    pub fn move_pointer(&mut self, to: Point) -> Result<()> {
        self.begin_input()?;
        self.desktop.move_pointer(to)
    }

    fn begin_input(&mut self) -> Result<()> {
        self.catch_up()?;
        self.attention.last_input = self.now();
        Ok(())
    }

    /// Whether the pointer is grabbed, other than by a button that is down. If so, the next press fails
    /// unless it reaches process `pid`: the server does not say whose the grab is.
    pub fn is_pointer_grabbed(&mut self, pid: i32) -> Result<bool> {
        let is_grabbed =
            self.hands.buttons.is_empty() && self.desktop.display.is_pointer_grabbed()?;
        self.hands.addressee = is_grabbed.then_some(pid);
        self.settle()?;
        Ok(is_grabbed)
    }

    /// Whether the pointer's grab sends what happens at `point` to another window than the one there.
    pub fn is_grab_in_the_way(&self, point: Point) -> Result<bool> {
        let (display, window) = (self.display(), self.desktop.supervisor.sole_pointer_window());
        let Some(window) = window else { return Ok(false) };
        // A grab ends when its window is unmapped.
        Ok(display.are_viewable(&[window])?[0] && deepest_window(display, point)?.0 != window)
    }

    fn press_button(&mut self, button: u8, modifiers: Modifiers) -> Result<()> {
        let addressee = self.hands.addressee.take();
        let wake_ups =
            |session: &Self| Some(session.desktop.supervisor.process(addressee?)?.wake_ups());
        let before = wake_ups(self);
        self.hands.buttons.push((button, self.desktop.press_button(button, modifiers)?));
        match before.is_some() && wake_ups(self) == before {
            true => Err(Error::Failed(
                "another program has grabbed the pointer, and took the click".into(),
            )),
            false => Ok(()),
        }
    }

    /// Releases after `hold`.
    fn let_go(&mut self, held: Held, hold: std::time::Duration) -> Result<()> {
        self.wait(hold)?;
        self.attention.last_input = self.now();
        self.desktop.release(held)
    }

    /// The button that went down last, and is still down.
    pub fn held_button(&self) -> Option<u8> {
        self.hands.buttons.last().map(|&(button, _)| button)
    }

    pub fn turn_wheel(&mut self, button: u8, notches: u32) -> Result<()> {
        self.begin_input()?;
        self.desktop.turn_wheel(button, notches)
    }

    /// Presses a key, and releases it after `hold`.
    pub fn tap(&mut self, chord: Chord, hold: std::time::Duration) -> Result<()> {
        self.begin_input()?;
        let held = self.desktop.press_key(chord)?;
        self.let_go(held, hold)
    }

    /// Types exactly this character, whatever is locked.
    pub fn tap_character(&mut self, character: char) -> Result<()> {
        self.begin_input()?;
        let held = self.desktop.press_character(character)?;
        self.let_go(held, BEAT)
    }

    pub fn move_to(&mut self, point: Point) -> Result<()> {
        self.require_on_screen(point)?;
        self.travel(point)?;
        self.pause()
    }

    pub fn require_on_screen(&self, point: Point) -> Result<()> {
        let screen = self.desktop.display.bounds();
        screen.contains(point).then_some(()).ok_or_else(|| {
            Error::Failed(format!(
                "{},{} is off the screen of {}x{}",
                point.x, point.y, screen.width, screen.height
            ))
        })
    }

    /// Jumps, or while a button is held, goes in a straight line as a hand would.
    pub fn travel(&mut self, to: Point) -> Result<()> {
        if self.hands.buttons.is_empty() {
            return self.move_pointer(to);
        }
        let from = self.desktop.pointer()?;
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        // Toolkits start a drag on one motion and find its target on a later one.
        let steps = (dx.abs().max(dy.abs()) / STRIDE).max(4);
        for step in 1..=steps {
            self.wait(BEAT)?;
            self.move_pointer(from.moved(dx * step / steps, dy * step / steps))?;
        }
        Ok(())
    }

    pub fn button(
        &mut self,
        stroke: Stroke,
        modifiers: Modifiers,
        button: u8,
        count: u32,
    ) -> Result<()> {
        self.stroke_button(stroke, modifiers, button, count)?;
        self.pause()
    }

    pub fn is_down(&self, button: u8) -> bool {
        self.hands.buttons.iter().any(|(held, _)| *held == button)
    }

    /// [`Self::button`] without the pause.
    pub fn stroke_button(
        &mut self,
        stroke: Stroke,
        modifiers: Modifiers,
        button: u8,
        count: u32,
    ) -> Result<()> {
        self.begin_input()?;
        match (stroke, self.hands.buttons.iter().position(|(held, _)| *held == button)) {
            (Stroke::Release, Some(index)) => {
                self.desktop.release(self.hands.buttons.remove(index).1)
            }
            (Stroke::Release, None) => Err(Error::Failed(format!("button {button} is not down"))),
            (_, Some(_)) => Err(Error::Failed(format!("button {button} is already down"))),
            (Stroke::Press, None) => {
                self.give_focus(true)?;
                self.press_button(button, modifiers)
            }
            (Stroke::Click, None) => {
                self.give_focus(true)?;
                for _ in 0..count {
                    self.wait(BEAT)?;
                    self.press_button(button, modifiers)?;
                    self.wait(BEAT)?;
                    self.stroke_button(Stroke::Release, modifiers, button, 1)?;
                }
                Ok(())
            }
        }
    }

    /// Leaves no key or button down, which matters on a server that outlives the test.
    pub fn release_all(&mut self) -> Result<()> {
        let buttons = std::mem::take(&mut self.hands.buttons).into_iter().map(|(_, held)| held);
        let keys = std::mem::take(&mut self.hands.keys).into_iter().map(|(_, held)| held);
        buttons.chain(keys).try_for_each(|held| self.desktop.release(held))
    }

    pub fn keys(&mut self, stroke: Stroke, chords: &[Chord]) -> Result<()> {
        for &chord in chords {
            self.begin_input()?;
            if stroke != Stroke::Release {
                self.require_window()?;
            }
            self.give_focus(false)?;
            let earlier = self.hands.keys.iter().position(|(held, _)| held.keysym == chord.keysym);
            match (stroke, earlier) {
                (Stroke::Release, Some(index)) => {
                    self.desktop.release(self.hands.keys.remove(index).1)?
                }
                (Stroke::Release, None) => {
                    return Err(Error::Failed("that key is not down".into()));
                }
                (_, Some(_)) => return Err(Error::Failed("that key is already down".into())),
                (Stroke::Press, None) => {
                    self.hands.keys.push((chord, self.desktop.press_key(chord)?))
                }
                (Stroke::Click, None) => self.tap(chord, BEAT)?,
            }
            self.pause()?;
        }
        Ok(())
    }

    pub fn type_text(&mut self, text: &str) -> Result<()> {
        self.catch_up()?;
        self.give_focus(false)?;
        for character in self.as_seen(text).chars() {
            // These move the focus or open and close dialogs, which the next character must find done.
            let ends_entry = matches!(character, '\n' | '\t');
            if ends_entry {
                // A pop-up of GTK 4 that closes with a frame still due swallows the next click.
                self.wait(super::FRAMES)?;
            }
            self.require_window()?;
            self.tap_character(character)?;
            if ends_entry {
                self.pause()?;
                self.give_focus(false)?;
            } else {
                self.wait(BEAT)?;
            }
        }
        self.pause()
    }
}
