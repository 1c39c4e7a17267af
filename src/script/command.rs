//! What a script can say. Both dialects give these same commands.

use super::Component;
use crate::base::geometry::Point;
use crate::base::numbers::{is_within, only_number};
use crate::model::{Chord, Mask, Modifiers, Selector};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    /// A program and its arguments; never empty.
    Launch(Vec<String>),
    Run(Vec<String>),
    /// Like `Run`, but the status is ignored.
    System(Vec<String>),

    /// `Click`, `DoubleClick` and `RightClick`. Buttons count from 1.
    Click {
        target: Target,
        modifiers: Modifiers,
        button: u8,
        count: u32,
    },
    /// `Click at x y`, and its like.
    ClickAt {
        point: Point,
        modifiers: Modifiers,
        button: u8,
        count: u32,
    },
    /// `Hover` and `LocatePointer`.
    Hover(Target),
    /// `LocatePointer W Off`, or with a direction: leave the widget.
    Leave {
        target: Target,
        direction: Option<Direction>,
    },
    /// `LocatePointerXYAbs`.
    MovePointer(Point),
    /// `ClickMB`, `PressMB` and `ReleaseMB`, where the pointer is. `count` is at least 1.
    Button {
        stroke: Stroke,
        modifiers: Modifiers,
        button: u8,
        count: u32,
    },
    /// Turn the wheel over a widget.
    Scroll {
        target: Target,
        modifiers: Modifiers,
        direction: Direction,
        notches: u32,
    },
    /// `Drag` and the other `Drag…` commands. With no `from`, press where the pointer is.
    Drag {
        from: Option<Target>,
        to: DragEnd,
        modifiers: Modifiers,
        button: u8,
    },
    /// The labels to pick, from the menu bar or the open menu down.
    Menu(Vec<String>),
    Select {
        widget: Selector,
        value: String,
    },
    /// `Expand` and `Collapse`.
    Fold {
        widget: Selector,
        is_open: bool,
    },

    /// `Key`, `ClickKey`, `PressKey` and `ReleaseKey`.
    Key {
        stroke: Stroke,
        chords: Vec<Chord>,
    },
    InputString(String),
    Fill {
        widget: Selector,
        text: String,
    },
    SetClipboard(String),

    /// Variables, each with its new value: that of `Let`, or the arguments of a `Call`.
    Let(Vec<(String, String)>),
    Read {
        widget: Selector,
        property: String,
        variable: String,
    },
    ReadClipboard {
        variable: String,
    },
    ExpectClipboard(Expected),
    /// Decides for the steps whose guards have its `number`.
    If {
        number: usize,
        question: Question,
        is_optional: bool,
    },

    Wait(Duration),
    Expect {
        widget: Selector,
        condition: Condition,
    },
    WaitFor {
        widget: Selector,
        condition: Option<Condition>,
    },
    WaitGone(Selector),
    /// Until the screen has rested for so long.
    WaitStill(Duration),
    /// Gives the input of a command, and goes on while the program is busy with it.
    NoWait(Box<Command>),
    ExpectExit(i32),

    /// `CompareVisual`, or `CompareScreen` with no target. The name is unique in a play.
    Compare {
        target: Option<Target>,
        name: String,
        tolerance: Tolerance,
        /// The option `shown`: a picture of only the part that shows is good enough.
        allows_hidden: bool,
    },
    StoreVisual {
        target: Target,
        id: String,
    },
    CompareStoredVisual {
        target: Target,
        id: String,
    },
    Mask(Mask),
    Unmask,
    /// A path in the test's working folder.
    CompareFile(PathBuf),
    Dump(Selector),

    /// The `Window…` and `Icon…` commands, on the window that holds the widget.
    Window {
        widget: Selector,
        action: WindowAction,
    },
    AutoPerformMonitor(bool),
    Manual,
    /// Only in classic scripts.
    Continue,
    /// Only in classic scripts.
    Exit,
}

/// What must be up to date before a command plays.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Needs {
    /// It reads only widgets, or waits for them.
    Widgets,
    /// It gives input or runs something, which comes after the frames that are due.
    Time,
    /// It reads the screen or a file, so the programs must have finished their work.
    Pixels,
}

impl Command {
    pub fn needs(&self) -> Needs {
        use Command::*;
        match self {
            Expect { .. } | WaitFor { .. } | WaitGone(_) | Dump(_) | Mask(_) | Unmask | Wait(_) => {
                Needs::Widgets
            }
            Let(_) | Read { .. } | If { .. } => Needs::Widgets,
            Compare { .. }
            | StoreVisual { .. }
            | CompareStoredVisual { .. }
            | CompareFile(_)
            | WaitStill(_) => Needs::Pixels,
            _ => Needs::Time,
        }
    }

    pub fn gives_input(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Click { .. }
                | ClickAt { .. }
                | Hover(_)
                | Leave { .. }
                | MovePointer(_)
                | Button { .. }
                | Scroll { .. }
                | Drag { .. }
                | Menu(_)
                | Select { .. }
                | Key { .. }
                | InputString(_)
        )
    }
}

/// A widget, a Motif component of it, and a place in that.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub widget: Selector,
    pub component: Option<Component>,
    pub place: Anchor,
}

impl From<Selector> for Target {
    fn from(widget: Selector) -> Self {
        Self { widget, component: None, place: Anchor::Centre }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Centre,
    /// The centre of that instance of the component, from 0.
    Instance(i32),
    /// The first row of a list, or the top left corner of a text.
    Min,
    Max,
    /// From the top left corner: `at x y`, and `LocatePointerXYRel`.
    Offset(Point),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    Click,
    Press,
    Release,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    /// The offset of a move of `distance` pixels this way.
    pub fn offset(self, distance: i32) -> Point {
        match self {
            Self::Left => Point::new(distance.saturating_neg(), 0),
            Self::Right => Point::new(distance, 0),
            Self::Up => Point::new(0, distance.saturating_neg()),
            Self::Down => Point::new(0, distance),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum DragEnd {
    Target(Target),
    By(Point),
    Root(Point),
    /// Move the slider that is under the pointer.
    Slider {
        direction: Direction,
        value: SliderValue,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SliderValue {
    /// A scale's value, or a percentage of a scroll bar.
    Number(f64),
    Min,
    Max,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Question {
    Shows {
        widget: Selector,
        condition: Option<Condition>,
    },
    /// A comparison of two values.
    Answered(bool),
}

/// A branch of an `If` that is decided while the test plays.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Guard {
    pub number: usize,
    /// False after `Else`.
    pub holds: bool,
    /// Whether its pictures need not be reached.
    pub is_optional: bool,
}

/// `property [matches] value`.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    pub property: String,
    pub expected: Expected,
}

#[derive(Debug, Clone)]
pub enum Expected {
    Equal(String),
    Matches(regex::Regex),
    Near { value: f64, within: f64 },
}

impl Expected {
    /// A pattern may match anywhere in `actual`.
    pub fn accepts(&self, actual: &str) -> bool {
        match self {
            Self::Equal(expected) => expected == actual,
            Self::Matches(pattern) => pattern.is_match(actual),
            Self::Near { value, within } => {
                only_number(actual).is_some_and(|it| is_within(it, *value, *within))
            }
        }
    }
}

impl PartialEq for Expected {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl std::fmt::Display for Expected {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Equal(text) => out.write_str(&crate::model::quote(text)),
            Self::Near { value, within } => write!(out, "one number within {within} of {value}"),
            Self::Matches(pattern) => {
                write!(out, "a match of {}", crate::model::quote(pattern.as_str()))
            }
        }
    }
}

/// One picture's overrides of the settings of the same names.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tolerance {
    pub pixels: Option<u64>,
    pub distance: Option<u8>,
    pub similarity: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum WindowAction {
    Close,
    Raise,
    Focus,
    Click,
    Iconify,
    Deiconify,
    Maximize,
    Normalize,
    /// Put the frame's top left corner here.
    Move(Point),
    MoveIcon(Point),
    /// Drag a handle, whose side is -1, 0 or 1 on each axis, until the client area has this size.
    Resize {
        handle: Point,
        width: Option<i32>,
        height: Option<i32>,
    },
    MenuPost {
        icon: bool,
        keyboard: bool,
    },
    MenuUnpost {
        icon: bool,
    },
    MenuSelect {
        icon: bool,
        keyboard: bool,
        entry: MenuEntry,
    },
    /// Print whether the window menu, or the icon's, has this entry.
    CheckMenu {
        icon: bool,
        label: String,
    },
    CheckDecoration(Decoration),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MenuEntry {
    Label(String),
    /// From 1.
    Position(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decoration {
    Title,
    SystemMenu,
    Minimize,
    Maximize,
    ResizeHandles,
    Border,
}
