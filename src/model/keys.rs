//! Keys and modifiers: QATS's virtual keys, and keysyms by name.

use crate::base::source::suggestion;
use std::collections::HashMap;
use std::ops::BitOr;
use std::sync::LazyLock;
use xkeysym::{Keysym, key};

/// X's modifier mask.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(pub u16);

impl Modifiers {
    pub const NONE: Self = Self(0);
    pub const SHIFT: Self = Self(1);
    pub const LOCK: Self = Self(2);
    pub const CTRL: Self = Self(4);
    pub const ALT: Self = Self(8);

    pub(crate) const WORDS: [(&str, u16); 13] = [
        ("Shift", 1),
        ("Lock", 2),
        ("Ctrl", 4),
        ("Control", 4),
        ("Alt", 8),
        ("Meta", 8),
        ("Super", 64),
        ("AltGr", 128),
        ("Mod1", 8),
        ("Mod2", 16),
        ("Mod3", 32),
        ("Mod4", 64),
        ("Mod5", 128),
    ];

    pub fn from_word(word: &str) -> Result<Self, String> {
        let known = Self::WORDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        known.map(|&(_, mask)| Self(mask)).ok_or_else(|| {
            format!("unknown modifier `{word}`{}", suggestion(word, Self::WORDS.map(|it| it.0)))
        })
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A key, and the modifiers held with it. `KNone` has keysym 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chord {
    pub keysym: u32,
    pub modifiers: Modifiers,
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::CTRL;
const ALT: Modifiers = Modifiers::ALT;
const CTRL_SHIFT: Modifiers = Modifiers(CTRL.0 | SHIFT.0);

/// QATS's keys without their `K`, but for letters, digits and those named after an `osf` keysym.
const VIRTUAL_KEYS: &[(&str, u32, Modifiers)] = &[
    ("Enter", key::KP_Enter, NONE),
    ("Escape", key::Escape, NONE),
    ("Return", key::Return, NONE),
    ("Space", key::space, NONE),
    ("Tab", key::Tab, NONE),
    ("NextField", key::Tab, NONE),
    ("BackTab", key::Tab, SHIFT),
    ("PrevField", key::Tab, SHIFT),
    ("BeginData", key::OSF_BeginLine, CTRL),
    ("EndData", key::OSF_EndLine, CTRL),
    ("PageLeft", key::OSF_PageUp, CTRL),
    ("PageRight", key::OSF_PageDown, CTRL),
    ("PrevMenu", key::OSF_Up, CTRL),
    ("NextMenu", key::OSF_Down, CTRL),
    ("Extend", key::OSF_Select, SHIFT),
    ("Reselect", key::OSF_Select, CTRL_SHIFT),
    ("Restore", key::OSF_Insert, CTRL_SHIFT),
    ("PrimaryCopy", key::OSF_PrimaryPaste, CTRL),
    ("PrimaryCut", key::OSF_PrimaryPaste, ALT),
    ("QuickCopy", key::OSF_QuickPaste, CTRL),
    ("QuickCut", key::OSF_QuickPaste, ALT),
    ("QuickExtend", key::OSF_QuickPaste, SHIFT),
    ("SelectAll", key::slash, CTRL),
    ("DeselectAll", key::backslash, CTRL),
    ("Slash", key::slash, NONE),
    ("BackSlash", key::backslash, NONE),
    ("BracketLeft", key::bracketleft, NONE),
    ("BracketRight", key::bracketright, NONE),
    ("BraceLeft", key::braceleft, NONE),
    ("BraceRight", key::braceright, NONE),
    ("Exclamation", key::exclam, NONE),
    ("Excalmation", key::exclam, NONE),
    ("At", key::at, NONE),
    ("NumberSign", key::numbersign, NONE),
    ("Dollar", key::dollar, NONE),
    ("Percent", key::percent, NONE),
    ("Caret", key::asciicircum, NONE),
    ("Ampersand", key::ampersand, NONE),
    ("Asterisk", key::asterisk, NONE),
    ("ParenLeft", key::parenleft, NONE),
    ("ParenRight", key::parenright, NONE),
    ("None", 0, NONE),
];

/// Motif's virtual keysyms, each with the real key that `qauser/.motifbind` gives it.
const OSF_KEYS: &[(&str, u32, u32)] = &[
    ("Activate", key::OSF_Activate, key::KP_Enter),
    ("AddMode", key::OSF_AddMode, key::F8),
    ("BackSpace", key::OSF_BackSpace, key::BackSpace),
    ("BeginLine", key::OSF_BeginLine, key::Home),
    ("Cancel", key::OSF_Cancel, key::Escape),
    ("Clear", key::OSF_Clear, key::Clear),
    ("Copy", key::OSF_Copy, key::F16),
    ("Cut", key::OSF_Cut, key::F20),
    ("Delete", key::OSF_Delete, key::Delete),
    ("Down", key::OSF_Down, key::Down),
    ("EndLine", key::OSF_EndLine, key::End),
    ("Help", key::OSF_Help, key::F1),
    ("Insert", key::OSF_Insert, key::Insert),
    ("Left", key::OSF_Left, key::Left),
    ("Menu", key::OSF_Menu, key::Menu),
    ("MenuBar", key::OSF_MenuBar, key::F10),
    ("PageDown", key::OSF_PageDown, key::Next),
    ("PageUp", key::OSF_PageUp, key::Prior),
    ("Paste", key::OSF_Paste, key::F18),
    ("PrimaryPaste", key::OSF_PrimaryPaste, key::F17),
    ("QuickPaste", key::OSF_QuickPaste, key::F19),
    ("Right", key::OSF_Right, key::Right),
    ("Select", key::OSF_Select, key::Select),
    ("Undo", key::OSF_Undo, key::Undo),
    ("Up", key::OSF_Up, key::Up),
];

/// What people write, and X's other names for a keysym.
const ALIASES: &[(&str, u32)] = &[
    ("enter", key::Return),
    ("esc", key::Escape),
    ("del", key::Delete),
    ("ins", key::Insert),
    ("pageup", key::Prior),
    ("page_up", key::Prior),
    ("pagedown", key::Next),
    ("page_down", key::Next),
    ("kp_page_up", key::KP_Prior),
    ("kp_page_down", key::KP_Next),
    ("shift", key::Shift_L),
    ("ctrl", key::Control_L),
    ("alt", key::Alt_L),
    ("super", key::Super_L),
];

/// A keysym's name as X spells it.
pub fn keysym_name(keysym: u32) -> Option<String> {
    Keysym::new(keysym).name().map(|name| name.replacen("XK_", "", 1))
}

/// xkeysym has names for numbers only, so this asks it about every block that holds some.
static KEYSYMS: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
    [0x20..0x2100, 0xfd00..0x1_0000, 0x100_0000..0x100_2900]
        .into_iter()
        .chain([0x1004_ff00..0x1005_ff80, 0x1008_1000..0x1008_1300, 0x1008_fe00..0x1009_0000])
        .flatten()
        .filter_map(|keysym| Some((keysym_name(keysym)?, keysym)))
        .collect()
});

/// A keysym by its character, its name, `U+20AC` or `0xff0d`. Case matters only where it must.
pub fn keysym_from_name(name: &str) -> Option<u32> {
    let mut characters = name.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return Some(Keysym::from_char(only).raw()).filter(|&keysym| keysym != 0);
    }
    // The keys that are no characters are the usual ones, and need no table.
    let function_key = || {
        let named = |own: &str| own.get(3..).is_some_and(|own| own.eq_ignore_ascii_case(name));
        (0xff00..=0xffff).chain([key::space]).find(|&it| Keysym::new(it).name().is_some_and(named))
    };
    let hex = |prefix| u32::from_str_radix(name.strip_prefix(prefix)?, 16).ok();
    (ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map(|alias| alias.1))
        .or_else(function_key)
        .or_else(|| KEYSYMS.get(name).copied())
        .or_else(|| hex("0x"))
        .or_else(|| Some(Keysym::from_char(char::from_u32(hex("U")?)?).raw()))
}

impl Chord {
    /// One of QATS's keys, such as `KSelectAll`.
    pub fn virtual_key(word: &str) -> Option<Self> {
        let name = if word == "RMenuBar" { "MenuBar" } else { word.strip_prefix('K')? };
        let (keysym, modifiers) = match name.as_bytes() {
            &[only @ (b'a'..=b'z' | b'0'..=b'9')] => (only.into(), NONE),
            _ => (OSF_KEYS.iter().find(|it| it.0 == name).map(|it| (it.1, NONE)))
                .or_else(|| VIRTUAL_KEYS.iter().find(|it| it.0 == name).map(|it| (it.1, it.2)))?,
        };
        Some(Self { keysym, modifiers })
    }

    pub(crate) fn virtual_key_words() -> impl Iterator<Item = String> {
        let names = OSF_KEYS.iter().map(|it| it.0).chain(VIRTUAL_KEYS.iter().map(|it| it.0));
        names.map(|name| format!("K{name}"))
    }

    /// The same chord on the first key that a `.motifbind` gives its `osf` keysym, if it gives one.
    pub fn bound_by(self, motifbind: &str) -> Option<Self> {
        let name = OSF_KEYS.iter().find(|it| it.1 == self.keysym)?.0;
        let mut bindings = motifbind.lines().filter_map(|line| line.split_once(':'));
        let (_, keys) = bindings.find(|(own, _)| own.trim().strip_prefix("osf") == Some(name))?;
        let (held, key) = keys.split(',').next()?.split_once("<Key>")?;
        let held = held.split_whitespace().filter_map(|word| Modifiers::from_word(word).ok());
        Some(Self {
            keysym: keysym_from_name(key.trim())?,
            modifiers: held.fold(self.modifiers, BitOr::bitor),
        })
    }

    /// The same chord on a real key: an `osf` keysym becomes its binding in the default home.
    pub fn physical(self) -> Self {
        match OSF_KEYS.iter().find(|it| it.1 == self.keysym) {
            Some(&(_, key::OSF_AddMode, keysym)) => {
                Self { keysym, modifiers: self.modifiers | SHIFT }
            }
            Some(&(_, _, keysym)) => Self { keysym, ..self },
            None => self,
        }
    }
}

/// `ctrl+shift+s`, `Return`, `ctrl++`, or one of QATS's keys.
impl std::str::FromStr for Chord {
    type Err = String;

    fn from_str(mut word: &str) -> Result<Self, String> {
        let mut modifiers = NONE;
        while let Some((held, rest)) = word.split_once('+')
            && !["", "U"].contains(&held)
        {
            modifiers = modifiers | Modifiers::from_word(held)?;
            word = rest;
        }
        if let Some(chord) = Self::virtual_key(word) {
            return Ok(Self { modifiers: modifiers | chord.modifiers, ..chord });
        }
        let keysym = keysym_from_name(word).ok_or_else(|| {
            let mut known: Vec<_> = KEYSYMS.keys().cloned().collect();
            known.sort();
            let hint = suggestion(word, known.into_iter().chain(Self::virtual_key_words()));
            format!("unknown key `{word}`{hint}")
        })?;
        // Menus print Ctrl+S for the chord that has no Shift in it.
        let is_capital = (key::A..=key::Z).contains(&keysym);
        let keysym = if is_capital && modifiers != NONE { keysym | 0x20 } else { keysym };
        Ok(Self { keysym, modifiers })
    }
}
