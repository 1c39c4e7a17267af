//! Lines with variables that get their values while the test plays.
//!
//! Such a line is read twice. The first time, with a stand-in for each value that is not known yet,
//! finds its mistakes before anything runs. The second gives the command that is played.

use super::arguments::Arguments;
use super::{Command, Step, grammar, words};
use crate::base::error::{Error, Result};
use std::collections::HashMap;

/// What `${work}` and `${home}` are in a header. Unicode keeps these two for a program's own use.
pub const FOLDERS: [(&str, &str); 2] = [("work", "\u{fdd0}"), ("home", "\u{fdd1}")];

/// One of them fits wherever a value may stand.
pub(super) const STAND_INS: [&str; 3] = ["1", "true", "Up"];

/// The variables of a play.
pub type Values = HashMap<String, String>;

/// What a name in `${…}` means at a line.
#[derive(Debug, Clone)]
pub(super) enum Meaning {
    Text(String),
    Variable {
        /// Its name among the play's values.
        key: String,
        /// What the script's text alone says that it will be.
        foreseen: Option<String>,
    },
}

impl Meaning {
    pub fn foreseen(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Variable { foreseen, .. } => foreseen.as_deref(),
        }
    }

    pub fn is_late(&self) -> bool {
        matches!(self, Self::Variable { .. })
    }
}

#[derive(Debug)]
pub(super) struct Late {
    pub meanings: HashMap<String, Meaning>,
    /// For a `Call`: the variables that take its arguments.
    pub parameters: Option<Vec<String>>,
}

impl Step {
    /// Whether its command is only a stand-in until [`Self::with_values`].
    pub fn is_late(&self) -> bool {
        self.late.is_some()
    }

    /// The step with the values that its variables have now. None if it has no such variables.
    pub fn with_values(&self, values: &Values) -> Result<Option<Self>> {
        let Some(late) = &self.late else { return Ok(None) };
        let source = self.position.source();
        let value_of = &mut |name: &str, _| {
            let value = late.meanings.get(name).and_then(|meaning| match meaning {
                Meaning::Text(text) => Some(text),
                Meaning::Variable { key, .. } => values.get(key),
            });
            let why = || format!("`{name}` has no value: no line that sets it has been played");
            value.cloned().ok_or_else(|| Error::Failed(why()))
        };
        let words = words::split(source, self.position.span(), value_of)?;
        let args = &mut Arguments::new(source, words, false);
        let command = match &late.parameters {
            Some(keys) => {
                let arguments = args.texts("its arguments")?.into_iter().skip(1);
                Ok(Command::Let(keys.iter().cloned().zip(arguments).collect()))
            }
            None => grammar::command(args),
        };
        // The value may be the program's fault, so this is a verdict.
        let mut command = command.map_err(|error| {
            Error::Failed(error.to_string().lines().next().unwrap_or_default().into())
        })?;
        match (&mut command, &self.command) {
            (Command::Compare { name, .. }, Command::Compare { name: given, .. }) => {
                name.clone_from(given)
            }
            (Command::If { number, .. }, Command::If { number: given, .. }) => *number = *given,
            _ => {}
        }
        Ok(Some(Self { command, ..self.clone() }))
    }
}
