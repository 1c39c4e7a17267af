//! Real input, through XTEST. Each call returns when the desktop is idle again; none moves the clock.

use super::Desktop;
use super::layout::{Key, Layout};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::model::{Chord, Modifiers};
use x11rb::protocol::xkb::{ConnectionExt as _, ID};
use x11rb::protocol::xproto::{self, ConnectionExt as _, Keycode};
use x11rb::protocol::xtest::ConnectionExt as _;
use xkeysym::key;

/// The modifiers that a key holds. The others, such as Caps Lock, are locked.
const MODIFIER_KEYS: [(u16, u32); 5] = [
    (4, key::Control_L),
    (8, key::Alt_L),
    (64, key::Super_L),
    (1, key::Shift_L),
    (128, key::ISO_Level3_Shift),
];
const CAPS_LOCK: u16 = 2;
const LOCKS: u16 = CAPS_LOCK | 16 | 32;

/// What is down, and what its release must put back.
#[derive(Debug, Default)]
#[must_use = "what was pressed must be released"]
pub struct Held {
    keys: Vec<Keycode>,
    button: Option<u8>,
    locks: Option<Locks>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Locks {
    modifiers: u16,
    group: u8,
}

impl Desktop {
    pub(super) fn fake(&self, event: u8, detail: u8, at: Point) -> Result<()> {
        let coordinate = |value: i32| value.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        self.display.x.xtest_fake_input(
            event,
            detail,
            0,
            self.display.root,
            coordinate(at.x),
            coordinate(at.y),
            0,
        )?;
        Ok(())
    }

    pub fn pointer(&self) -> Result<Point> {
        let reply = self.display.x.query_pointer(self.display.root)?.reply()?;
        Ok(Point::new(reply.root_x.into(), reply.root_y.into()))
    }

    pub fn move_pointer(&mut self, to: Point) -> Result<()> {
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, to)?;
        self.settle()
    }

    fn take_layout(&mut self) -> Result<Layout> {
        self.layout.take().map_or_else(|| Layout::read(&self.display), Ok)
    }

    fn layout(&mut self) -> Result<&mut Layout> {
        let layout = self.take_layout()?;
        Ok(self.layout.insert(layout))
    }

    fn key_for(&mut self, keysym: u32) -> Result<Key> {
        let mut layout = self.take_layout()?;
        let known = layout.key(keysym);
        let key = known.map_or_else(|| layout.bind(&self.display, keysym), Ok)?;
        if known.is_none() {
            // While there is no layout, the server's report of this change cannot discard it.
            self.settle()?;
        }
        self.layout = Some(layout);
        Ok(key)
    }

    fn set_locks(&self, locks: Locks) -> Result<()> {
        let (keyboard, none) = (ID::USE_CORE_KBD.into(), 0u16.into());
        self.display.x.xkb_latch_lock_state(
            keyboard,
            LOCKS.into(),
            locks.modifiers.into(),
            true,
            locks.group.into(),
            none,
            false,
            0,
        )?;
        Ok(())
    }

    /// Queues the presses of `modifiers`, after switching to `group` and unlocking `unlocked`.
    fn hold(&mut self, modifiers: u16, group: Option<u8>, unlocked: u16) -> Result<Held> {
        let mut held = Held::default();
        if (modifiers | unlocked) & LOCKS != 0 || group.is_some() {
            let state = self.display.x.xkb_get_state(ID::USE_CORE_KBD.into())?.reply()?;
            let old = Locks {
                modifiers: u16::from(state.locked_mods) & LOCKS,
                group: state.locked_group.into(),
            };
            let new = Locks {
                modifiers: (old.modifiers & !unlocked) | (modifiers & LOCKS),
                group: group.unwrap_or(old.group),
            };
            if new != old {
                self.set_locks(new)?;
                held.locks = Some(old);
            }
        }
        for (_, keysym) in MODIFIER_KEYS.into_iter().filter(|(mask, _)| modifiers & mask != 0) {
            held.keys.extend(self.layout()?.key(keysym).map(|key| key.code));
        }
        held.keys
            .iter()
            .try_for_each(|&code| self.fake(xproto::KEY_PRESS_EVENT, code, Point::default()))?;
        Ok(held)
    }

    fn press(&mut self, keysym: u32, modifiers: u16, unlocked: u16) -> Result<Held> {
        let key = (keysym != 0).then(|| self.key_for(keysym)).transpose()?;
        let modifiers = modifiers | key.map_or(0, |key| key.modifiers);
        let mut held = self.hold(modifiers, key.and_then(|key| key.group), unlocked)?;
        if let Some(key) = key {
            self.fake(xproto::KEY_PRESS_EVENT, key.code, Point::default())?;
            held.keys.push(key.code);
        }
        self.settle()?;
        Ok(held)
    }

    /// Keysym 0 presses only the modifiers.
    pub fn press_key(&mut self, chord: Chord) -> Result<Held> {
        let chord = match chord.physical() {
            usual if usual == chord => chord,
            // A suite's own home may bind Motif's virtual keys in another way.
            usual => {
                let bindings =
                    std::fs::read(self.folder.home().join(".motifbind")).unwrap_or_default();
                chord.bound_by(&String::from_utf8_lossy(&bindings)).unwrap_or(usual)
            }
        };
        self.press(chord.keysym, chord.modifiers.0, 0)
    }

    /// Presses what gives exactly this character, whatever is locked.
    pub fn press_character(&mut self, character: char) -> Result<Held> {
        let keysym = match character {
            '\n' | '\r' => key::Return,
            '\t' => key::Tab,
            _ => xkeysym::Keysym::from_char(character).raw(),
        };
        self.press(keysym, 0, CAPS_LOCK)
    }

    pub fn press_button(&mut self, button: u8, modifiers: Modifiers) -> Result<Held> {
        let held = self.hold(modifiers.0, None, 0)?;
        self.fake(xproto::BUTTON_PRESS_EVENT, button, Point::default())?;
        self.settle()?;
        Ok(Held { button: Some(button), ..held })
    }

    /// Many notches at a time, since a long list takes thousands.
    pub fn turn_wheel(&mut self, button: u8, notches: u32) -> Result<()> {
        const BATCH: u32 = 50;
        for notch in 1..=notches {
            self.fake(xproto::BUTTON_PRESS_EVENT, button, Point::default())?;
            self.fake(xproto::BUTTON_RELEASE_EVENT, button, Point::default())?;
            if notch % BATCH == 0 || notch == notches {
                self.settle()?;
            }
        }
        Ok(())
    }

    pub fn release(&mut self, held: Held) -> Result<()> {
        let button = held.button.map(|button| (xproto::BUTTON_RELEASE_EVENT, button));
        let keys = held.keys.iter().rev().map(|&code| (xproto::KEY_RELEASE_EVENT, code));
        button
            .into_iter()
            .chain(keys)
            .try_for_each(|(event, detail)| self.fake(event, detail, Point::default()))?;
        held.locks.map(|locks| self.set_locks(locks)).transpose()?;
        self.settle()
    }
}
