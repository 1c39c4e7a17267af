//! The grammar of QATS's commands, which both dialects have.

use super::arguments::{Arguments, DIRECTIONS};
use super::{
    Anchor, Command, Component, Decoration, DragEnd, MenuEntry, SliderValue, Stroke, Target,
    Tolerance, WindowAction,
};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::model::Chord;
use std::time::Duration;

#[rustfmt::skip]
pub(super) const COMMANDS: &[&str] = &[
    "CompareVisual", "Continue", "Exit", "LocatePointer", "LocatePointerXYRel",
    "LocatePointerXYAbs", "ClickMB", "PressMB", "ReleaseMB", "ClickKey", "PressKey", "ReleaseKey",
    "InputString", "DragComponent", "DragXYRelative", "DragXYAbs", "DragSliderValue", "Wait",
    "System", "AutoPerformMonitor", "Manual", "StoreVisual", "CompareStoredVisual", "WindowRaise",
    "WindowFocus", "WindowClick", "WindowIconify", "WindowDeiconify", "WindowMaximize",
    "WindowNormalize", "WindowMove", "WindowResize", "WindowMenuPost", "WindowMenuUnpost",
    "WindowMenuSelect", "IconMenuPost", "IconMenuSelect", "IconMenuUnpost", "IconMove",
    "WindowItemCheck",
];

const HANDLES: [(&str, Point); 8] = [
    ("North", Point::new(0, -1)),
    ("South", Point::new(0, 1)),
    ("East", Point::new(1, 0)),
    ("West", Point::new(-1, 0)),
    ("NorthEast", Point::new(1, -1)),
    ("NorthWest", Point::new(-1, -1)),
    ("SouthEast", Point::new(1, 1)),
    ("SouthWest", Point::new(-1, 1)),
];

const DECORATIONS: [(&str, Decoration); 6] = [
    ("RTitle", Decoration::Title),
    ("RSystemMenu", Decoration::SystemMenu),
    ("RMinimize", Decoration::Minimize),
    ("RMaximize", Decoration::Maximize),
    ("RResizeHandles", Decoration::ResizeHandles),
    ("RBorder", Decoration::Border),
];

/// Ten years.
const MAX_WAIT: f64 = 315_360_000.0;

/// `W [component]`.
pub(super) fn part(args: &mut Arguments) -> Result<Target> {
    let widget = args.selector()?;
    Ok(Target { widget, component: args.optional(Component::from_word), place: Anchor::Centre })
}

/// `W [component] [number | Min | Max]`.
pub(super) fn target(args: &mut Arguments) -> Result<Target> {
    let part = part(args)?;
    let place = args.optional_number().map(Anchor::Instance);
    let place = place.or_else(|| args.choice(&[("Min", Anchor::Min), ("Max", Anchor::Max)]));
    Ok(Target { place: place.unwrap_or(Anchor::Centre), ..part })
}

pub(super) fn chord(args: &mut Arguments) -> Result<Chord> {
    let held = args.modifiers()?;
    let chord: Chord = args.text("a key")?.parse().map_err(|message| args.reject(message))?;
    Ok(Chord { modifiers: held | chord.modifiers, ..chord })
}

/// Reads the arguments of `name`, which is one of [`COMMANDS`].
pub(super) fn command(name: &str, args: &mut Arguments) -> Result<Command> {
    let stroke = match name {
        "PressMB" | "PressKey" => Stroke::Press,
        "ReleaseMB" | "ReleaseKey" => Stroke::Release,
        _ => Stroke::Click,
    };
    Ok(match name {
        "Continue" => Command::Continue,
        "Exit" => Command::Exit,
        "Manual" => Command::Manual,
        "CompareVisual" => {
            let target = Some(part(args)?);
            Command::Compare {
                target,
                name: String::new(),
                tolerance: Tolerance::default(),
                allows_hidden: false,
            }
        }
        "StoreVisual" => Command::StoreVisual { target: part(args)?, id: args.text("a name")? },
        "CompareStoredVisual" => {
            Command::CompareStoredVisual { target: part(args)?, id: args.text("a name")? }
        }
        "LocatePointer" => locate_pointer(args)?,
        "LocatePointerXYRel" => {
            let part = part(args)?;
            Command::Hover(Target { place: Anchor::Offset(args.point()?), ..part })
        }
        "LocatePointerXYAbs" => {
            let point = args.point()?;
            // QATS read these, and ignored them.
            args.modifiers()?;
            args.button_or(1);
            Command::MovePointer(point)
        }
        "ClickMB" | "PressMB" | "ReleaseMB" => {
            let (modifiers, button, count) = (args.modifiers()?, args.button()?, args.count()?);
            let count = if stroke == Stroke::Click { count } else { 1 };
            Command::Button { stroke, modifiers, button, count }
        }
        "ClickKey" | "PressKey" | "ReleaseKey" => {
            Command::Key { stroke, chords: vec![chord(args)?] }
        }
        "InputString" => Command::InputString(args.text("a string")?),
        "Wait" => match args.optional_number().unwrap_or(0.0) {
            seconds @ 0.0..=MAX_WAIT => Command::Wait(Duration::from_secs_f64(seconds)),
            _ => return Err(args.reject(format!("a wait is from 0 to {MAX_WAIT} seconds"))),
        },
        "System" => Command::System(args.texts("a program")?),
        "AutoPerformMonitor" => {
            Command::AutoPerformMonitor(args.one_of(&[("On", true), ("Off", false)])?)
        }
        _ if name.starts_with("Drag") => {
            let (to, modifiers) = (drag_end(name, args)?, args.modifiers()?);
            Command::Drag { from: None, to, modifiers, button: args.button_or(1) }
        }
        _ => Command::Window { widget: args.selector()?, action: window_action(name, args)? },
    })
}

fn locate_pointer(args: &mut Arguments) -> Result<Command> {
    let target = target(args)?;
    if target.place != Anchor::Centre {
        return Ok(Command::Hover(target));
    }
    Ok(match args.choice(&DIRECTIONS) {
        None if !args.keyword("Off") && !args.keyword("Any") => Command::Hover(target),
        direction => Command::Leave { target, direction },
    })
}

fn drag_end(name: &str, args: &mut Arguments) -> Result<DragEnd> {
    Ok(match name {
        "DragComponent" => DragEnd::Target(target(args)?),
        "DragXYAbs" => DragEnd::Root(args.point()?),
        "DragXYRelative" => {
            let direction =
                if args.keyword("Any") { None } else { Some(args.one_of(&DIRECTIONS)?) };
            let (first, second) = (args.pixels()?, args.optional_number::<i16>());
            let free = Point::new(first, second.unwrap_or(-1).into());
            DragEnd::By(direction.map_or(free, |direction| direction.offset(first)))
        }
        _ => {
            let direction = args.one_of(&DIRECTIONS)?;
            let value = match args.choice(&[("Min", SliderValue::Min), ("Max", SliderValue::Max)]) {
                Some(end) => end,
                None => SliderValue::Number(args.number("a number, Min or Max")?),
            };
            DragEnd::Slider { direction, value }
        }
    })
}

fn window_action(name: &str, args: &mut Arguments) -> Result<WindowAction> {
    let icon = name.starts_with("Icon");
    Ok(match name {
        "WindowRaise" => WindowAction::Raise,
        "WindowFocus" => WindowAction::Focus,
        "WindowClick" => WindowAction::Click,
        "WindowIconify" => WindowAction::Iconify,
        "WindowDeiconify" => WindowAction::Deiconify,
        "WindowMaximize" => WindowAction::Maximize,
        "WindowNormalize" => WindowAction::Normalize,
        "WindowMove" => WindowAction::Move(args.point()?),
        "IconMove" => WindowAction::MoveIcon(args.point()?),
        "WindowResize" => {
            let handle = args.choice(&HANDLES).unwrap_or(Point::new(1, 1));
            let (first, second) = (Some(args.pixels()?), args.optional_number::<i16>());
            let (width, height) = match handle {
                Point { x: 0, .. } => (None, first),
                Point { y: 0, .. } => (first, None),
                _ => (first, second.map(i32::from)),
            };
            WindowAction::Resize { handle, width, height }
        }
        "WindowMenuPost" | "IconMenuPost" => {
            WindowAction::MenuPost { icon, keyboard: args.keyword("Keyboard") }
        }
        "WindowMenuUnpost" | "IconMenuUnpost" => WindowAction::MenuUnpost { icon },
        "WindowMenuSelect" | "IconMenuSelect" => {
            let entry = match args.optional_number() {
                Some(position) => MenuEntry::Position(position),
                None => MenuEntry::Label(args.text("an entry's label or position")?),
            };
            WindowAction::MenuSelect { icon, entry, keyboard: args.keyword("Keyboard") }
        }
        _ => {
            let groups = [
                ("RWindowMenu", Some(false)),
                ("RIconMenu", Some(true)),
                ("RWindowDecoration", None),
            ];
            match args.one_of(&groups)? {
                Some(icon) => WindowAction::CheckMenu { icon, label: args.text("a label")? },
                None => WindowAction::CheckDecoration(args.one_of(&DECORATIONS)?),
            }
        }
    })
}
