//! Keyboard commands.

use super::Player;
use crate::desktop::BEAT;
use crate::error::{Error, Result};
use crate::script::{Chord, Stroke};

impl Player<'_> {
    pub fn keys(&mut self, stroke: Stroke, chords: &[Chord]) -> Result<()> {
        for &chord in chords {
            self.give_focus(false)?;
            let earlier = self.held_keys.iter().position(|(held, _)| held.keysym == chord.keysym);
            match (stroke, earlier) {
                (Stroke::Release, Some(index)) => {
                    self.desktop.release(self.held_keys.remove(index).1)?
                }
                (Stroke::Release, None) => {
                    return Err(Error::Failed("that key is not down".into()));
                }
                (_, Some(_)) => return Err(Error::Failed("that key is already down".into())),
                (Stroke::Press, None) => {
                    self.held_keys.push((chord, self.desktop.press_key(chord)?))
                }
                (Stroke::Click, None) => {
                    let held = self.desktop.press_key(chord)?;
                    self.desktop.let_go(held)?;
                }
            }
            self.desktop.pause()?;
        }
        Ok(())
    }

    pub fn type_text(&mut self, text: &str) -> Result<()> {
        self.give_focus(false)?;
        for character in text.chars() {
            let held = self.desktop.press_character(character)?;
            self.desktop.let_go(held)?;
            // These move the focus or open dialogs, which the next character must find done.
            if matches!(character, '\n' | '\t') {
                self.desktop.pause()?;
                self.give_focus(false)?;
            } else {
                self.desktop.supervisor.nudge(BEAT)?;
            }
        }
        self.desktop.pause()
    }
}
