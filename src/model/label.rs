//! A label as a person reads it.

use std::borrow::Cow;

/// Marks that take no room: a soft hyphen, joiners, and those that set the direction of writing.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// With one space for any run of blanks, none at the ends, no invisible marks, and `...` for `…`.
pub fn readable(label: &str) -> Cow<'_, str> {
    let is_plain = |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_graphic());
    if label.split(' ').all(is_plain) {
        return label.into();
    }
    let visible = label.replace(is_invisible, "").replace('…', "...");
    visible.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// An entry of a menu may have its shortcut after a tab, or after a gap.
pub fn without_shortcut(label: &str) -> &str {
    let label = label.trim();
    label.split('\t').next().and_then(|it| it.split("  ").next()).unwrap_or(label)
}

impl super::Widget {
    /// Its label as a person would say it.
    pub fn spoken_label(&self) -> Cow<'_, str> {
        let is_entry = self.role == super::Role::MenuItem;
        readable(if is_entry { without_shortcut(&self.label) } else { &self.label })
    }

    /// Whether a person would say that `wanted` is its label.
    pub fn reads_as(&self, wanted: &str) -> bool {
        let wanted = readable(wanted);
        self.spoken_label() == wanted || readable(&self.label) == wanted
    }
}

#[cfg(test)]
mod tests {
    use crate::model::{Role, Widget};

    #[test]
    fn only_what_cannot_be_seen_is_overlooked() {
        let widget = |role, label: &str| Widget { role, label: label.into(), ..Widget::default() };
        assert!(widget(Role::Button, " Prix\u{a0}:\nnet\u{200e}… ").reads_as("Prix : net..."));
        assert!(widget(Role::MenuItem, "Select All\tCtrl+A").reads_as("Select All"));
        assert!(!widget(Role::Cell, "Total  12").reads_as("Total"));
        for near in ["R13", "r12", "R 12", "R12."] {
            assert!(!widget(Role::Label, "R12").reads_as(near), "{near}");
        }
    }
}
