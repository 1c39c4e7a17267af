//! Knows which key gives a keysym, and binds a spare key to one that the layout lacks.

use super::display::Display;
use crate::base::error::{Error, Result};
use std::collections::{HashMap, VecDeque};
use x11rb::connection::Connection;
use x11rb::protocol::xkb::{ConnectionExt as _, ID, KeyType, MapPart};
use x11rb::protocol::xproto::{ConnectionExt as _, Keycode, Keysym, ModMask};

/// A way to get a keysym.
#[derive(Debug, Clone, Copy)]
pub struct Key {
    pub code: Keycode,
    /// None where the key is the same in every group.
    pub group: Option<u8>,
    pub modifiers: u16,
}

pub struct Layout {
    keys: HashMap<Keysym, Key>,
    /// Least recently bound first, each with the keysym that it now has.
    spare: VecDeque<(Keycode, Option<Keysym>)>,
}

/// The simplest mix of Shift, Num Lock and AltGr that selects a level.
fn modifiers_for(kind: &KeyType, level: usize) -> Option<u16> {
    let usable = u16::from(ModMask::SHIFT | ModMask::M2 | ModMask::M5);
    let entries = kind.map.iter().filter(|entry| entry.active && usize::from(entry.level) == level);
    let masks = entries.map(|entry| u16::from(entry.mods_mask)).filter(|mask| mask & !usable == 0);
    if level == 0 { Some(0) } else { masks.min() }
}

impl Layout {
    pub fn read(display: &Display) -> Result<Self> {
        let (wanted, none) = (MapPart::KEY_TYPES | MapPart::KEY_SYMS, MapPart::from(0u16));
        let request = display.x.xkb_get_map(
            ID::USE_CORE_KBD.into(),
            wanted,
            none,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            0u16.into(),
            0,
            0,
            0,
            0,
            0,
            0,
        );
        let map = request?.reply()?.map;
        let kinds = map.types_rtrn.unwrap_or_default();
        let mut layout = Self { keys: HashMap::new(), spare: VecDeque::new() };
        for (code, key) in
            (display.x.setup().min_keycode..=u8::MAX).zip(map.syms_rtrn.unwrap_or_default())
        {
            // Toolkits take the lowest keycode to mean no key.
            if code > 8 && key.syms.iter().all(|&keysym| keysym == 0) {
                layout.spare.push_back((code, None));
            }
            for (group, levels) in key.syms.chunks(usize::from(key.width).max(1)).enumerate() {
                let kind = &kinds[usize::from(key.kt_index[group])];
                let group = (key.syms.len() > levels.len()).then_some(group as u8);
                for (level, &keysym) in levels.iter().enumerate() {
                    if let Some(modifiers) = modifiers_for(kind, level) {
                        layout.offer(keysym, Key { code, group, modifiers });
                    }
                }
            }
        }
        Ok(layout)
    }

    fn offer(&mut self, keysym: Keysym, key: Key) {
        let effort = |key: &Key| (key.group.unwrap_or(0), key.modifiers);
        let known = self.keys.entry(keysym).or_insert(key);
        if effort(&key) < effort(known) {
            *known = key;
        }
    }

    pub fn key(&self, keysym: Keysym) -> Option<Key> {
        self.keys.get(&keysym).copied()
    }

    /// Programs must have handled the previous use of a spare key, so the desktop must be idle.
    pub fn bind(&mut self, display: &Display, keysym: Keysym) -> Result<Key> {
        let (code, old) =
            self.spare.pop_front().ok_or(Error::Machine("the keyboard has no spare key".into()))?;
        old.map(|old| self.keys.remove(&old));
        display.x.change_keyboard_mapping(1, code, 2, &[keysym; 2])?;
        self.spare.push_back((code, Some(keysym)));
        let key = Key { code, group: None, modifiers: 0 };
        self.keys.insert(keysym, key);
        Ok(key)
    }

    /// Gives back the spare keys of a server that outlives the test.
    pub fn unbind_all(&self, display: &Display) -> Result<()> {
        for (code, _) in self.spare.iter().filter(|(_, keysym)| keysym.is_some()) {
            display.x.change_keyboard_mapping(1, *code, 2, &[0; 2])?;
        }
        Ok(())
    }
}
