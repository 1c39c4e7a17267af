//! Gives a line's command: that of `added`, of `qats`, or one that works with values.

use super::arguments::Arguments;
use super::{Command, Expected, Question, WindowAction, added, qats};
use crate::base::error::Result;
use crate::base::source::suggestion;

/// Lines that hold for the whole test, wherever they stand.
#[rustfmt::skip]
pub const HEADERS: &[&str] = &[
    "Fixture", "Env", "Tags", "Requires", "Lock", "Set", "Setup", "Assess", "Cleanup", "Matrix",
    "Table",
];

const STRUCTURE: &[&str] = &["Include", "Repeat", "End", "If", "Else", "Define", "Call"];

#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "Let", "Read", "Fill", "WindowClose", "SetClipboard", "ReadClipboard", "ExpectClipboard",
];

/// Every word that can start a line.
pub fn command_names() -> impl Iterator<Item = &'static str> {
    [added::COMMANDS, COMMANDS, HEADERS, STRUCTURE, qats::COMMANDS].into_iter().flatten().copied()
}

/// Reads a whole line that is a step.
pub(super) fn command(args: &mut Arguments) -> Result<Command> {
    let name = &*args.name().to_owned();
    let command = match name {
        "Exit" | "Continue" => {
            return Err(args.reject(format!(
                "`{name}` presses a button of a QATS panel, in a script with no `Launch`\n\
                 To check that the program ends, use `ExpectExit`."
            )));
        }
        "If" => question(args)?,
        "Let" => Command::Let(vec![(args.name_of("a variable")?, args.text("a value")?)]),
        "Read" => {
            let (widget, property) = (args.selector()?, args.text("a property, such as `text`")?);
            Command::Read { widget, property, variable: destination(args)? }
        }
        "Fill" => Command::Fill { widget: args.selector()?, text: args.text("a text")? },
        "WindowClose" => Command::Window { widget: args.selector()?, action: WindowAction::Close },
        "SetClipboard" => Command::SetClipboard(args.text("a text")?),
        "ReadClipboard" => Command::ReadClipboard { variable: destination(args)? },
        "ExpectClipboard" => Command::ExpectClipboard(expected(args)?),
        _ if added::COMMANDS.contains(&name) => added::command(name, args)?,
        _ if qats::COMMANDS.contains(&name) => qats::command(name, args)?,
        _ => {
            let hint = match name {
                "Type" => "; did you mean `InputString`?".into(),
                "Sleep" => "; did you mean `Wait`?".into(),
                _ => suggestion(name, command_names()),
            };
            return Err(args.reject(format!("unknown command `{name}`{hint}")));
        }
    };
    args.finish().map(|()| command)
}

/// `as NAME`.
fn destination(args: &mut Arguments) -> Result<String> {
    match args.keyword("as") {
        true => args.name_of("a variable"),
        false => Err(args.expected("`as` and a variable's name")),
    }
}

/// `value`, `matches "pattern"` or `near x within d`.
pub(super) fn expected(args: &mut Arguments) -> Result<Expected> {
    if args.remaining() > 1 && args.keyword("matches") {
        let pattern = crate::settings::pattern(&args.text("a pattern")?);
        return pattern.map(Expected::Matches).map_err(|message| args.reject(message));
    }
    if args.remaining() < 2 || !args.keyword("near") {
        return args.text("a value").map(Expected::Equal);
    }
    let number = |args: &mut Arguments| {
        let text = args.text("a number")?;
        let number = crate::base::numbers::only_number(&text);
        number.ok_or_else(|| args.reject(format!("expected one number, found `{text}`")))
    };
    let value = number(args)?;
    if !args.keyword("within") {
        return Err(args.expected("`within` and a distance"));
    }
    match number(args)? {
        within @ 0.0.. => Ok(Expected::Near { value, within }),
        _ => Err(args.reject("a distance is 0 or more")),
    }
}

/// Whether an `If` is `A = B` or `A != B`.
pub(super) fn is_comparison(args: &Arguments) -> bool {
    matches!(args.written(1), Some("=" | "!="))
}

/// An `If` that is decided while the test plays.
fn question(args: &mut Arguments) -> Result<Command> {
    let is_optional = args.drop_last("optional");
    let question = if is_comparison(args) {
        Question::Answered(comparison(args)?)
    } else {
        let widget = args.selector()?;
        let condition = (args.remaining() > 0).then(|| added::condition(args)).transpose()?;
        Question::Shows { widget, condition }
    };
    Ok(Command::If { number: 0, question, is_optional })
}

pub(super) fn comparison(args: &mut Arguments) -> Result<bool> {
    let left = args.text("a value")?;
    let equal = args.one_of(&[("=", true), ("!=", false)])?;
    Ok((left == args.text("a value")?) == equal)
}
