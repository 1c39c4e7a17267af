//! The grammar of the steps that QATS did not have.

use super::arguments::{Arguments, DIRECTIONS};
use super::{
    Anchor, Command, Condition, DragEnd, Expected, Stroke, Target, Tolerance, pictures, qats,
};
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::model::Mask;

#[rustfmt::skip]
pub(super) const COMMANDS: &[&str] = &[
    "Launch", "Run", "Click", "DoubleClick", "RightClick", "Hover", "Scroll", "Drag", "Menu",
    "Select", "Key", "Expect", "WaitFor", "WaitGone", "ExpectExit", "CompareVisual",
    "CompareScreen", "Mask", "Unmask", "CompareFile", "Dump", "WaitStill", "NoWait", "Expand",
    "Collapse",
];

/// Reads the arguments of `name`, which is one of [`COMMANDS`].
pub(super) fn command(name: &str, args: &mut Arguments) -> Result<Command> {
    Ok(match name {
        "Launch" => Command::Launch(args.texts("a program")?),
        "Run" => Command::Run(args.texts("a program")?),
        "Click" | "DoubleClick" | "RightClick" => click(name, args)?,
        "Hover" => Command::Hover(target(args)?),
        "Scroll" => {
            let (modifiers, target) = (args.modifiers()?, target(args)?);
            let direction = args.one_of(&DIRECTIONS)?;
            Command::Scroll { target, modifiers, direction, notches: args.count()? }
        }
        "Drag" => {
            let (before, from) = (args.modifiers()?, Some(target(args)?));
            let to = match args.one_of(&[("to", true), ("by", false)])? {
                true => DragEnd::Target(target(args)?),
                false => DragEnd::By(args.point()?),
            };
            let modifiers = before | args.modifiers()?;
            Command::Drag { from, to, modifiers, button: args.button_or(1) }
        }
        "Menu" => Command::Menu(args.texts("the labels to pick")?),
        "Select" => Command::Select { widget: args.selector()?, value: args.text("a value")? },
        "Expand" | "Collapse" => {
            Command::Fold { widget: args.selector()?, is_open: name == "Expand" }
        }
        "Key" => {
            let mut chords = vec![qats::chord(args)?];
            while args.remaining() > 0 {
                chords.push(qats::chord(args)?);
            }
            Command::Key { stroke: Stroke::Click, chords }
        }
        "Expect" => Command::Expect { widget: args.selector()?, condition: condition(args)? },
        "WaitFor" => {
            let widget = args.selector()?;
            let condition = (args.remaining() > 0).then(|| condition(args)).transpose()?;
            Command::WaitFor { widget, condition }
        }
        "WaitGone" => Command::WaitGone(args.selector()?),
        "WaitStill" => match args.optional_number().unwrap_or(1.0) {
            seconds @ 0.001..=3600.0 => {
                Command::WaitStill(std::time::Duration::from_secs_f64(seconds))
            }
            _ => return Err(args.reject("a rest is from 0.001 to 3600 seconds")),
        },
        "NoWait" => no_wait(args)?,
        "ExpectExit" if args.remaining() == 0 => Command::ExpectExit(0),
        "ExpectExit" => Command::ExpectExit(args.number::<u8>("a status from 0 to 255")?.into()),
        "CompareVisual" => {
            let target = qats::target(args)?;
            compare(Some(target), args)?
        }
        "CompareScreen" => compare(None, args)?,
        "Mask" => Command::Mask(mask(args)?),
        "Unmask" => Command::Unmask,
        "CompareFile" => Command::CompareFile(args.text("a file")?.into()),
        _ => Command::Dump(args.selector()?),
    })
}

fn click(name: &str, args: &mut Arguments) -> Result<Command> {
    let before = args.modifiers()?;
    let count = if name == "DoubleClick" { 2 } else { 1 };
    let rest = |args: &mut Arguments| -> Result<_> {
        let modifiers = before | args.modifiers()?;
        Ok((modifiers, if name == "RightClick" { 3 } else { args.button_or(1) }))
    };
    // A widget may be named `at`.
    let is_number = |word: &str| word.starts_with('$') || word.parse::<f64>().is_ok();
    if [1, 2].iter().all(|&ahead| args.written(ahead).is_some_and(is_number)) && args.keyword("at")
    {
        let (point, (modifiers, button)) = (args.point()?, rest(args)?);
        return Ok(Command::ClickAt { point, modifiers, button, count });
    }
    let (target, (modifiers, button)) = (target(args)?, rest(args)?);
    Ok(Command::Click { target, modifiers, button, count })
}

fn no_wait(args: &mut Arguments) -> Result<Command> {
    let name = args.text("a command that gives input")?;
    let inner = match &*name {
        "NoWait" => None,
        name if COMMANDS.contains(&name) => Some(command(name, args)?),
        name if qats::COMMANDS.contains(&name) => Some(qats::command(name, args)?),
        _ => None,
    };
    let why = format!(
        "`NoWait` goes before a command that gives input, such as `Click`, and `{name}` is none"
    );
    inner
        .filter(Command::gives_input)
        .map(|it| Command::NoWait(it.into()))
        .ok_or_else(|| args.position().error(why))
}

/// `W [component [instance]] [at x y]`.
fn target(args: &mut Arguments) -> Result<Target> {
    let mut target = qats::target(args)?;
    if target.place == Anchor::Centre && args.keyword("at") {
        target.place = Anchor::Offset(args.point()?);
    }
    Ok(target)
}

pub(super) fn condition(args: &mut Arguments) -> Result<Condition> {
    let property = args.text("a property, such as `text`")?;
    let is_flag =
        ["checked", "selected", "enabled", "focused", "expanded"].contains(&property.as_str());
    let expected = if is_flag && args.remaining() == 0 {
        Expected::Equal("true".into())
    } else if is_flag && args.remaining() == 1 {
        Expected::Equal(args.one_of(&[("true", true), ("false", false)])?.to_string())
    } else {
        super::grammar::expected(args)?
    };
    Ok(Condition { property, expected })
}

fn mask(args: &mut Arguments) -> Result<Mask> {
    if args.remaining() < 2 {
        return Ok(Mask::Widget(args.selector()?));
    }
    let rect = Rect::new(args.pixels()?, args.pixels()?, args.pixels()?, args.pixels()?);
    if rect.is_empty() {
        return Err(args.position().error("a mask's width and height are above 0"));
    }
    Ok(Mask::Rect(rect))
}

fn compare(target: Option<Target>, args: &mut Arguments) -> Result<Command> {
    let (mut name, mut tolerance, mut allows_hidden) = (String::new(), Tolerance::default(), false);
    loop {
        if name.is_empty() && args.keyword("as") {
            name = args.text("the picture's name")?;
            pictures::check_name(&name).map_err(|message| args.reject(message))?;
        } else if args.keyword("shown") {
            allows_hidden = true;
        } else if args.keyword("pixels") {
            tolerance.pixels = Some(args.number("a number of pixels")?);
        } else if args.keyword("distance") {
            tolerance.distance = Some(args.number("a colour distance from 0 to 255")?);
        } else if args.keyword("similarity") {
            let similarity = crate::settings::fraction(&args.text("a number from 0 to 1")?);
            tolerance.similarity = Some(similarity.map_err(|message| args.reject(message))?);
        } else {
            return Ok(Command::Compare { target, name, tolerance, allows_hidden });
        }
    }
}
