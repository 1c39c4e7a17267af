//! The lines of JSON that `xqa serve` reads and writes. docs/serve.md is their manual.

use crate::base::error::{Error, Result};
use crate::model::quote;
use crate::results::TestResult;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::io::{BufRead, Read, Write};
use std::path::PathBuf;

/// Rises when a client of the old version would be misled.
pub const VERSION: u32 = 1;

const MAX_LINE_BYTES: u64 = crate::base::source::MAX_BYTES;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Start {
    /// The file that the commands come from.
    pub file: Option<PathBuf>,
    /// The test's name in that file. Without one there is no baseline.
    pub name: Option<String>,
    /// Script lines that hold for the whole test.
    pub header: String,
    /// Where the test's files go, if another server is to report it.
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Start(Start),
    Do {
        command: String,
        #[serde(default)]
        arguments: Vec<Value>,
        line: Option<u32>,
    },
    Play {
        text: String,
        line: Option<u32>,
    },
    Tree {
        #[serde(default)]
        as_text: bool,
    },
    Selectors {},
    Picture {
        path: PathBuf,
        selector: Option<String>,
    },
    Output {},
    Processes {},
    Quote {
        text: String,
    },
    Commands {},
    Finish {
        failure: Option<String>,
    },
    Add {
        result: Box<TestResult>,
        folder: PathBuf,
    },
    Report {},
}

/// The script's line for a command and its arguments, in which a string is never syntax.
pub fn spell(command: &str, arguments: &[Value]) -> Result<String> {
    let word = |argument: &Value| match argument {
        Value::String(text) => Ok(quote(text)),
        Value::Number(_) | Value::Bool(_) => Ok(argument.to_string()),
        _ => match argument["syntax"].as_str() {
            Some(syntax) if !syntax.contains(['\n', '\r']) => Ok(syntax.to_owned()),
            _ => Err(Error::Input(format!(
                "an argument is a string, a number, or {{\"syntax\": one line}}, unlike {argument}"
            ))),
        },
    };
    let words = arguments.iter().map(word).collect::<Result<Vec<_>>>()?;
    let end = if command == "If" { "\nEnd" } else { "" };
    Ok(format!("{} {}{end}", crate::model::quote_word(command), words.join(" ")))
}

pub fn reply(outcome: Result<Value>) -> Value {
    let error = match outcome {
        Ok(value) => return json!({"ok": true, "value": value}),
        Err(error) => error,
    };
    let kind = match error {
        Error::Failed(_) => "failed",
        Error::Crashed(_) => "crashed",
        Error::Hung(_) => "hung",
        Error::Interrupted => "interrupted",
        Error::Input(_) => "input",
        Error::Machine(_) => "machine",
    };
    json!({"ok": false, "kind": kind, "message": error.to_string()})
}

pub fn write_line(out: &mut impl Write, message: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(message).map_err(std::io::Error::from)?;
    line.push(b'\n');
    Ok(out.write_all(&line).and_then(|()| out.flush())?)
}

/// None at the end of the input.
pub fn read_request(input: &mut impl BufRead) -> Option<Result<Request>> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        input.take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line).ok().filter(|&it| it > 0)?;
    }
    if line.len() as u64 > MAX_LINE_BYTES {
        _ = line.ends_with(b"\n") || input.skip_until(b'\n').is_ok();
        let why = format!("a request is limited to {} MiB", MAX_LINE_BYTES >> 20);
        return Some(Err(Error::Input(why)));
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
    Some(serde_json::from_slice(line).map_err(|why| Error::Input(format!("bad request: {why}"))))
}
