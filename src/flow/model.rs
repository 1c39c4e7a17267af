//! The model as it is stored. Windows, events and graphs refer to each other by name.

use crate::base::error::{Error, Result};
use crate::base::source::{Source, shown};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const VERSION: u32 = 1;
pub const MOST_EVENTS: usize = 20_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    pub version: u32,
    /// The start script, from the model's folder.
    pub start: PathBuf,
    /// `key=value`, as the ripper had them and the tests get them.
    pub settings: Vec<String>,
    pub graphs: Vec<Graph>,
    pub windows: Vec<Window>,
    pub events: Vec<Event>,
    pub faults: Vec<Fault>,
}

/// A modal window, or those of the start, with the modeless ones that they open.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Graph {
    pub name: String,
    pub windows: Vec<String>,
    /// Its parent in the tree of graphs.
    pub opened_from: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Window {
    pub name: String,
    pub title: String,
    pub selector: String,
    pub modal: bool,
    /// The event on the shortest way to it; none if it is there at the start.
    pub opened_by: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    MenuOpen,
    Termination,
    RestrictedFocus,
    UnrestrictedFocus,
    #[default]
    SystemInteraction,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    #[default]
    Click,
    /// Choose from a menu bar or from the open menu.
    Pick,
    /// Keep the button down, as Athena's menus need.
    Hold,
    /// Replace a field's line.
    Edit,
}

/// What became of the ripper's attempt at an event.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    #[default]
    Played,
    /// The budget ran out first.
    Untried,
    Disabled,
    /// It was covered, or out of reach.
    Unplayable,
    /// The program crashed, hung or had an X error.
    Failed,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Event {
    pub name: String,
    pub window: String,
    /// The menu, tab or the like that shows it.
    #[serde(skip_serializing_if = "is_default")]
    pub under: Option<String>,
    pub kind: Kind,
    pub action: Action,
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// Inside its window's; none for an entry of a pop-up menu.
    #[serde(skip_serializing_if = "is_default")]
    pub selector: Option<String>,
    /// What the ripper typed.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub state: State,
    #[serde(skip_serializing_if = "is_default")]
    pub enabled_by: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub opens: Vec<String>,
    /// Whether its window goes.
    #[serde(skip_serializing_if = "is_default")]
    pub closes: bool,
    /// Whether the program ends.
    #[serde(skip_serializing_if = "is_default")]
    pub exits: bool,
    /// How many presses of Escape close the menus that it leaves open.
    #[serde(skip_serializing_if = "is_default")]
    pub escapes: u8,
    /// Its edges, in groups: a window stands for its events that are under no other, and an event
    /// for those under it.
    pub next: Vec<String>,
    /// Whether it has an edge to itself besides.
    #[serde(skip_serializing_if = "is_default")]
    pub repeats: bool,
}

/// A crash, a hang or an X error that the ripper met.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fault {
    pub message: String,
    pub events: Vec<String>,
}

impl Event {
    /// The name of the group that it is in.
    pub fn group(&self) -> &str {
        self.under.as_ref().unwrap_or(&self.window)
    }

    pub fn opens_pop_up(&self) -> bool {
        self.kind == Kind::MenuOpen && self.escapes > 0
    }
}

impl Model {
    pub fn load(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let source = Source::read(path)?;
        source
            .at(0..source.text.len())
            .require_utf8()
            .map_err(|_| Error::Input(format!("{} is not UTF-8; save it as UTF-8", shown(path))))?;
        let reject = |cause| Error::Input(format!("{} is no model: {cause}", shown(path)));
        match serde_json::from_str::<Versioned>(&source.text).map_err(reject)?.version {
            VERSION => serde_json::from_str(&source.text).map_err(reject),
            other => Err(Error::Input(format!(
                "{} is a model of version {other}, and this xqa reads version {VERSION}",
                shown(path)
            ))),
        }
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self).map_err(std::io::Error::from)? + "\n")
    }
}

/// `text` as a part of a name: lower-case words joined by dashes.
pub fn slug(text: &str) -> String {
    const LONGEST: usize = 32;
    let words = text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-").to_lowercase();
    joined.chars().take(LONGEST).collect::<String>().trim_end_matches('-').into()
}
