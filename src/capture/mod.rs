//! Writes a script from what a person does with a program.
//!
//! The program runs on a test's desktop, which a window on the person's display shows. Their input
//! is passed on through XTEST, as a replay's will be, and the clock follows real time.

mod spot;
mod transcript;

use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::base::interrupt::is_interrupted;
use crate::desktop::BEAT;
use crate::model::{Chord, Modifiers, Role, Selector, Widget};
use crate::script::Stroke;
use crate::session::Session;
use crate::toolkits::drawn::{Phrase, Words};
use crate::ui::{Input, Viewer};
pub use spot::Spot;
use std::time::{Duration, Instant};
use transcript::Transcript;
use xkeysym::Keysym;

/// Shift, Control, Alt and Super. Locks and AltGr only choose the keysym.
const NAMED_MODIFIERS: u16 = 1 | 4 | 8 | 64;
const SHIFT: u16 = 1;
const PICTURE_KEY: Keysym = Keysym::F12;
const DOUBLE_CLICK_MILLISECONDS: u32 = 250;
const FRAME: Duration = Duration::from_millis(16);
/// How much time a replay lets pass after an input.
const REPLAY_PAUSE: Duration = Duration::from_millis(600);

struct Press {
    spot: Spot,
    button: u8,
    modifiers: u16,
    is_quick: bool,
    is_written: bool,
    /// Whether the script keeps the button down too.
    is_written_down: bool,
}

struct Recorder<'s> {
    session: &'s mut Session,
    transcript: Transcript,
    pointer: Point,
    press: Option<Press>,
    last_press_milliseconds: u32,
    /// The desktop's time at the last input, and what a replay will find showing after it.
    last_input: Duration,
    replay_finds: Option<Widget>,
    windows_seen: u64,
}

/// Goes on until the program ends, the window is closed or xqa is interrupted. `save` gets the
/// commands so far whenever they may have changed.
pub fn capture(
    session: &mut Session,
    viewer: &mut Viewer,
    mut save: impl FnMut(String) -> Result<()>,
) -> Result<()> {
    let (began, start) = (Instant::now(), session.now());
    let mut recorder = Recorder {
        transcript: Transcript::default(),
        pointer: session.pointer()?,
        press: None,
        last_press_milliseconds: 0,
        last_input: start,
        replay_finds: None,
        windows_seen: session.windows_mapped(),
        session,
    };
    let mut is_open = true;
    let mut turn = |recorder: &mut Recorder| -> Result<bool> {
        let session = &mut *recorder.session;
        session.renew_deadline();
        session.settle()?;
        session.wait((start + began.elapsed()).saturating_sub(session.now()).min(REPLAY_PAUSE))?;
        recorder.watch()?;
        let inputs = viewer.update(recorder.session, None, FRAME)?;
        inputs.iter().try_for_each(|&input| recorder.pass_on(input))?;
        let ended = recorder.session.ended_with();
        if let Some(status) = ended {
            recorder.transcript.add(format!("ExpectExit {status}"));
        }
        if ended.is_some() || inputs.iter().any(|input| !matches!(input, Input::Motion(_))) {
            save(recorder.transcript.to_string())?;
        }
        Ok(ended.is_none() && !inputs.contains(&Input::Close))
    };
    while is_open {
        is_open = turn(&mut recorder)
            .or_else(|error| if is_interrupted() { Ok(false) } else { Err(error) })?;
    }
    Ok(())
}

impl Recorder<'_> {
    /// What is under the pointer, and whether a menu is open.
    fn look(&mut self, with_words: bool) -> Result<(Spot, bool)> {
        let (mut tree, top_levels) =
            (self.session.widgets()?, self.session.display().top_levels()?);
        let mut spot = Spot::at(self.pointer, &tree, &top_levels);
        if with_words && spot.is_mute && self.add_words_at_pointer(&mut tree)? {
            spot = Spot::at(self.pointer, &tree, &top_levels);
        }
        let is_late = |earlier: &Widget| {
            !spot.is_on_words
                && spot.selector.parse().is_ok_and(|it: Selector| it.find_all(earlier).is_empty())
        };
        if self.replay_finds.take().is_some_and(|earlier| is_late(&earlier))
            && spot.menu_entry.is_none()
        {
            self.transcript.add(format!("WaitFor {}", spot.selector));
        }
        Ok((spot, tree.walk().any(|widget| widget.role == Role::Menu)))
    }

    /// Adds the phrase under the pointer, and each that reads the same. False if there is none.
    fn add_words_at_pointer(&mut self, tree: &mut Widget) -> Result<bool> {
        const REACH: i32 = 40;
        let band = Rect::new(0, self.pointer.y - REACH, tree.rect.width, 2 * REACH);
        let phrases = self.session.phrases_in(band)?;
        let is_usable = |it: &Words| {
            it.rect.contains(self.pointer) && !it.text.contains(char::REPLACEMENT_CHARACTER)
        };
        let Some(words) = phrases.iter().map(Phrase::whole).find(is_usable) else {
            return Ok(false);
        };
        self.session.add_drawn(tree, &Selector::labelled(Some(Role::Words), &words.text))?;
        drop_parts_of_phrases(tree);
        Ok(true)
    }

    /// Notices what happens without a click: a submenu that opens under the resting pointer, and
    /// the end of the time that a replay would wait.
    fn watch(&mut self) -> Result<()> {
        let session = &*self.session;
        let is_due = session.now() >= self.last_input + REPLAY_PAUSE;
        if std::mem::replace(&mut self.windows_seen, session.windows_mapped()) != self.windows_seen
        {
            let tree = self.session.widgets()?;
            let spot = Spot::at(self.pointer, &tree, &self.session.display().top_levels()?);
            let menus = tree.walk().filter(|widget| widget.role == Role::Menu).count();
            if let Some(entry) =
                spot.menu_entry.filter(|(window, _)| menus > usize::from(is_menu(&tree, *window)))
            {
                self.write_press(spot.needs_button_down);
                self.transcript.pick(entry, true);
            }
        }
        if is_due && self.replay_finds.is_none() {
            self.replay_finds = Some(self.session.widgets()?);
        }
        Ok(())
    }

    fn write_press(&mut self, stays_down: bool) {
        let Some(press) = self.press.as_mut().filter(|press| !press.is_written) else { return };
        (press.is_written, press.is_written_down) = (true, stays_down);
        let Press { modifiers, button, is_quick, .. } = *press;
        match stays_down {
            true => self.transcript.hold(&press.spot, modifiers, button),
            false => self.transcript.click(press.spot.clone(), modifiers, button, is_quick),
        }
    }

    fn pass_on(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Motion(point) => {
                self.pointer = point;
                self.session.move_pointer(point)?;
                return self.watch();
            }
            Input::Press { button, modifiers, milliseconds } if self.press.is_none() => {
                self.press(button, modifiers & NAMED_MODIFIERS, milliseconds)?;
            }
            Input::Release { button }
                if self.press.as_ref().is_some_and(|it| it.button == button) =>
            {
                self.release()?
            }
            Input::Key { keysym: PICTURE_KEY, modifiers } => {
                self.add_picture(modifiers & SHIFT != 0)?
            }
            Input::Key { keysym, modifiers } if !keysym.is_modifier_key() => {
                self.key(keysym, modifiers & NAMED_MODIFIERS)?
            }
            _ => return Ok(()),
        }
        (self.last_input, self.replay_finds) = (self.session.now(), None);
        Ok(())
    }

    fn press(&mut self, button: u8, modifiers: u16, milliseconds: u32) -> Result<()> {
        let (spot, is_menu_open) = self.look(true)?;
        let since_last = milliseconds
            .wrapping_sub(std::mem::replace(&mut self.last_press_milliseconds, milliseconds));
        let is_quick = since_last <= DOUBLE_CLICK_MILLISECONDS;
        let entry = spot.menu_entry.clone().filter(|_| button <= 3);
        let is_written = entry.map(|entry| self.transcript.pick(entry, is_menu_open)).is_some();
        // The program must take two clicks as the script does, however late they reach it.
        if !is_quick && button <= 3 {
            let session = &mut *self.session;
            session.wait((self.last_input + REPLAY_PAUSE).saturating_sub(session.now()))?;
        }
        self.session.stroke_button(Stroke::Press, Modifiers(modifiers), button, 1)?;
        self.press =
            Some(Press { spot, button, modifiers, is_quick, is_written, is_written_down: false });
        Ok(())
    }

    fn release(&mut self) -> Result<()> {
        let has_moved = self.press.as_ref().is_some_and(|press| !press.spot.is_near(self.pointer));
        let end = has_moved.then(|| self.look(true)).transpose()?.map(|(spot, _)| spot);
        if end.as_ref().is_none_or(|end| end.menu_entry.is_some()) {
            self.write_press(end.as_ref().is_some_and(|end| end.needs_button_down));
        }
        let Some(press) = self.press.take() else { return Ok(()) };
        match end {
            Some(Spot { menu_entry: Some(entry), .. }) => self.transcript.pick(entry, true),
            Some(_) if press.is_written_down => {}
            Some(_) if press.is_written => self.transcript.key(Keysym::Escape.raw(), 0),
            Some(end) => self.transcript.drag(&press.spot, &end, press.modifiers, press.button),
            None => {}
        }
        self.session.wait(BEAT)?;
        self.session.stroke_button(Stroke::Release, Modifiers::NONE, press.button, 1)
    }

    fn key(&mut self, keysym: Keysym, modifiers: u16) -> Result<()> {
        let character = match keysym {
            Keysym::Return if modifiers == 0 => Some('\n'),
            _ => keysym.key_char().filter(|it| !it.is_control()),
        };
        match character {
            Some(character) if modifiers & !SHIFT == 0 => {
                self.transcript.typed(character);
                self.session.tap_character(character)
            }
            _ => {
                // Shift is part of the keysym already, but a script spells Ctrl+Shift+S with it.
                let (keysym, modifiers) = match character {
                    Some(letter) if letter.is_ascii_alphabetic() => {
                        (letter.to_ascii_lowercase().into(), modifiers)
                    }
                    Some(sign) if sign != ' ' => (keysym.raw(), modifiers & !SHIFT),
                    _ => (keysym.raw(), modifiers),
                };
                self.transcript.key(keysym, modifiers);
                self.session.tap(Chord { keysym, modifiers: Modifiers(modifiers) }, BEAT)
            }
        }
    }

    fn add_picture(&mut self, is_whole_screen: bool) -> Result<()> {
        let (spot, _) = self.look(false)?;
        self.transcript.add(match is_whole_screen || spot.selector.is_empty() {
            true => "CompareScreen".into(),
            false => format!("CompareVisual {}", spot.selector),
        });
        Ok(())
    }
}

/// A selector that finds a whole phrase does not count them.
fn drop_parts_of_phrases(widget: &mut Widget) {
    widget.children.retain(|it| !it.quirks.is_part_of_phrase);
    widget.children.iter_mut().for_each(drop_parts_of_phrases);
}

/// Whether a window is an open menu, as opposed to one with a menu bar.
fn is_menu(tree: &Widget, window: u32) -> bool {
    let mut windows = tree.children.iter().flat_map(|app| &app.children);
    windows.any(|it| it.window == window && it.walk().any(|inner| inner.role == Role::Menu))
}
