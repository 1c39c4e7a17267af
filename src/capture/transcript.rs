//! Writes down what a person does, joining what belongs together into one command.

use super::spot::Spot;
use crate::model::{keysym_name, quote};
use std::fmt;

/// X's masks for the modifiers that a script names, in the spelling of a button and of a key.
const MODIFIERS: [(u16, &str, &str); 4] = [
    (4, "<Ctrl> ", "ctrl+"),
    (8, "<Alt> ", "alt+"),
    (64, "<Super> ", "super+"),
    (1, "<Shift> ", "shift+"),
];

fn held(mask: u16) -> impl Iterator<Item = (u16, &'static str, &'static str)> {
    MODIFIERS.into_iter().filter(move |(bit, ..)| mask & bit != 0)
}

fn with_button(mask: u16) -> String {
    held(mask).map(|(_, word, _)| word).collect()
}

#[derive(Debug, Clone, PartialEq)]
enum Line {
    Typed(String),
    Click {
        spot: Spot,
        modifiers: u16,
        button: u8,
        count: u32,
    },
    /// Each entry with the window of its menu.
    Menu(Vec<(u32, String)>),
    Plain(String),
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (spot, modifiers, button, count) = match self {
            Self::Typed(text) => return write!(out, "InputString {}", quote(text)),
            Self::Menu(entries) => {
                let labels: Vec<_> = entries.iter().map(|(_, label)| quote(label)).collect();
                return write!(out, "Menu {}", labels.join(" "));
            }
            Self::Plain(line) => return out.write_str(line),
            Self::Click { spot, modifiers, button, count } => (spot, modifiers, button, count),
        };
        let (modifiers, target) = (with_button(*modifiers), spot.target());
        match (button, count) {
            _ if spot.selector.is_empty() => {
                write!(
                    out,
                    "LocatePointerXYAbs {} {}\nClickMB {modifiers}Btn{button} {count}",
                    spot.point.x, spot.point.y
                )
            }
            (4.., _) => {
                let direction = ["Up", "Down", "Left", "Right"][usize::from(button - 4) % 4];
                write!(out, "Scroll {modifiers}{target} {direction} {count}")
            }
            (1, 1) => write!(out, "Click {modifiers}{target}"),
            (1, 2) => write!(out, "DoubleClick {modifiers}{target}"),
            (3, 1) => write!(out, "RightClick {modifiers}{target}"),
            (_, 1) => write!(out, "Click {modifiers}{target} Btn{button}"),
            _ => write!(out, "Hover {target}\nClickMB {modifiers}Btn{button} {count}"),
        }
    }
}

#[derive(Default)]
pub struct Transcript {
    lines: Vec<Line>,
}

impl Transcript {
    pub fn add(&mut self, line: String) {
        self.lines.push(Line::Plain(line));
    }

    pub fn typed(&mut self, character: char) {
        match self.lines.last_mut() {
            Some(Line::Typed(text)) if !text.ends_with('\n') => text.push(character),
            _ => self.lines.push(Line::Typed(character.into())),
        }
    }

    pub fn key(&mut self, keysym: u32, modifiers: u16) {
        let name = keysym_name(keysym).unwrap_or_else(|| format!("{keysym:#x}"));
        self.add(format!(
            "Key {}{name}",
            held(modifiers).map(|(.., word)| word).collect::<String>()
        ));
    }

    /// `is_quick` says that the previous press was within the double-click interval.
    pub fn click(&mut self, at: Spot, with: u16, pressed: u8, is_quick: bool) {
        match self.lines.last_mut() {
            Some(Line::Click { spot, modifiers, button, count })
                if (*modifiers, *button) == (with, pressed)
                    && (is_quick || pressed >= 4)
                    && spot.is_near(at.point) =>
            {
                *count += 1;
            }
            _ => self.lines.push(Line::Click {
                spot: at,
                modifiers: with,
                button: pressed,
                count: 1,
            }),
        }
    }

    /// A press whose button the `Menu` that follows will release.
    pub fn hold(&mut self, at: &Spot, modifiers: u16, button: u8) {
        let hover = match at.selector.is_empty() {
            true => format!("LocatePointerXYAbs {} {}", at.point.x, at.point.y),
            false => format!("Hover {}", at.target()),
        };
        self.add(format!("{hover}\nPressMB {}Btn{button}", with_button(modifiers)));
    }

    /// A pick from a menu that is already on the way replaces the earlier one, and what it opened.
    pub fn pick(&mut self, entry: (u32, String), is_menu_open: bool) {
        match self.lines.last_mut() {
            Some(Line::Menu(entries)) if is_menu_open => {
                entries.truncate(
                    entries.iter().position(|(window, _)| *window == entry.0).unwrap_or(usize::MAX),
                );
                entries.push(entry);
            }
            _ => self.lines.push(Line::Menu(vec![entry])),
        }
    }

    pub fn drag(&mut self, from: &Spot, to: &Spot, modifiers: u16, button: u8) {
        let (modifiers, (start, end)) = (with_button(modifiers), (from.point, to.point));
        let button = if button == 1 { String::new() } else { format!(" Btn{button}") };
        let (dx, dy) = (end.x - start.x, end.y - start.y);
        self.add(if from.selector.is_empty() {
            format!(
                "LocatePointerXYAbs {} {}\nDragXYAbs {} {} {modifiers}{button}",
                start.x, start.y, end.x, end.y
            )
        } else if to.selector.is_empty() || to.selector == from.selector {
            format!("Drag {modifiers}{} by {dx} {dy}{button}", from.exact_target())
        } else {
            format!("Drag {modifiers}{} to {}{button}", from.exact_target(), to.target())
        });
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(out, "{}", line.to_string().trim_end()))
    }
}
