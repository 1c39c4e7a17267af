//! The widget model. Selectors, `tree`, the recorder, the ripper and the reports see only this.

use super::{Quirks, Role};
use crate::base::geometry::Rect;
use serde::{Deserialize, Serialize};

impl Serialize for Role {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.word())
    }
}

impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let word = String::deserialize(input)?;
        Self::from_word(&word).ok_or_else(|| serde::de::Error::custom(format!("no role `{word}`")))
    }
}

/// How a widget's toolkit finds it again. It lasts for one play and is never stored. A part that is
/// only drawn, such as a row, has the default one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Handle {
    /// The toolkit's name.
    pub toolkit: &'static str,
    pub pid: i32,
    /// The toolkit gives these two their meaning.
    pub number: u64,
    pub path: String,
}

impl Handle {
    pub fn new(toolkit: &'static str, pid: i32, number: u64) -> Self {
        Self { toolkit, pid, number, path: String::new() }
    }

    pub fn is_none(&self) -> bool {
        self.toolkit.is_empty()
    }
}

/// A showing widget and those inside it. A live tree is desktop → programs → windows → ….
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Widget {
    /// The toolkit's name for it, or empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub role: Role,
    /// The toolkit's class, or empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// Its label, title or accessible name, or empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// What a field holds, a slider's number, or the choice of a combo box or list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Whether it is ticked or, for an item, row or tab, selected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    /// For a row of a tree that has rows below it, or the like: whether those show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    #[serde(skip_serializing_if = "Clone::clone")]
    pub enabled: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub focused: bool,
    /// On the root window. It may be covered, or scrolled out of its ancestors' rectangles.
    pub rect: Rect,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Widget>,
    #[serde(skip)]
    pub handle: Handle,
    #[serde(skip)]
    pub quirks: Quirks,
    /// For a child of a program: its X window.
    #[serde(skip)]
    pub window: u32,
}

impl Default for Widget {
    fn default() -> Self {
        Self {
            name: String::new(),
            role: Role::default(),
            class: String::new(),
            label: String::new(),
            value: None,
            checked: None,
            expanded: None,
            enabled: true,
            focused: false,
            rect: Rect::default(),
            children: Vec::new(),
            handle: Handle::default(),
            quirks: Quirks::default(),
            window: 0,
        }
    }
}

impl Widget {
    /// What a person reads in it: the contents of a field, else the label.
    pub fn text(&self) -> &str {
        match (self.role, &self.value) {
            (Role::Entry | Role::Text | Role::SpinBox | Role::ComboBox, Some(value)) => value,
            _ => &self.label,
        }
    }

    /// Its role, name, label and state, on one line.
    pub fn summary(&self) -> String {
        let quote = crate::model::quote;
        let parts = [
            Some(self.role.to_string()),
            (!self.name.is_empty()).then(|| self.name.clone()),
            (!self.label.is_empty()).then(|| quote(&self.label)),
            self.value.as_ref().map(|value| format!("value={}", quote(value))),
            self.checked.map(|is_set| if is_set { "checked" } else { "unchecked" }.into()),
            (!self.enabled).then(|| "disabled".into()),
            self.focused.then(|| "focused".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Whether only its pixels tell what is written on it.
    pub fn is_mute(&self) -> bool {
        let is_blank = self.children.is_empty() && self.label.is_empty() && self.value.is_none();
        match self.role {
            Role::Panel | Role::Text | Role::List | Role::ScrollPane if is_blank => true,
            _ => self.quirks.is_bare_window,
        }
    }

    /// Whether it only keeps the place of a row that is out of view and was not fetched.
    pub fn is_stand_in(&self) -> bool {
        matches!(self.role, Role::Row | Role::Item) && self.rect == Rect::default()
    }

    /// The items, rows or tabs of a list, table or tab list, but not those of another inside it.
    pub fn choices(&self) -> Vec<&Widget> {
        fn within(child: &Widget) -> Vec<&Widget> {
            match child.role {
                Role::Item | Role::Row | Role::Tab => vec![child],
                Role::Panel => child.choices(),
                _ => Vec::new(),
            }
        }
        self.children.iter().flat_map(within).collect()
    }

    /// This widget and all below it, each parent before its children.
    pub fn walk(&self) -> impl Iterator<Item = &Widget> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let widget = pending.pop()?;
            pending.extend(widget.children.iter().rev());
            Some(widget)
        })
    }

    /// The widgets from this one down to `target`, which is a reference into this tree.
    pub fn path_to<'a>(&'a self, target: &Widget) -> Option<Vec<&'a Widget>> {
        if std::ptr::eq(self, target) {
            return Some(vec![self]);
        }
        let mut path = self.children.iter().find_map(|child| child.path_to(target))?;
        path.insert(0, self);
        Some(path)
    }
}
