//! Reads a script line by line: its header, its steps, and `Include` and `Repeat`.

use super::arguments::Arguments;
use super::branches::Branches;
use super::{Command, Item, Script, Step, Variables, added, pictures, qats, words};
use crate::base::error::{Error, Result};
use crate::base::source::{MAX_BYTES, Position, Source, suggestion};
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_NESTING: usize = 16;
const MAX_INCLUDES: usize = 10_000;
const MAX_STEPS: u64 = 10_000_000;

#[rustfmt::skip]
const DIRECTIVES: &[&str] = &[
    "Fixture", "Env", "Tags", "Requires", "Lock", "Set", "Setup", "Assess", "Cleanup", "Matrix",
    "Include", "Repeat", "End", "If", "Else",
];

struct OpenRepeat {
    /// Its place among the script's items.
    start: usize,
    /// How often a step inside it plays, the outer repeats included.
    plays: u64,
    position: Position,
}

struct Reader<'a> {
    variables: &'a Variables,
    skips_steps: bool,
    script: Script,
    /// The files being read, the outermost first.
    files: Vec<PathBuf>,
    repeats: Vec<OpenRepeat>,
    branches: Branches,
    pictures: HashMap<String, Position>,
    steps: u64,
    bytes: u64,
    /// The first use of a name that only a matrix's row can give.
    unknown_variable: Option<Error>,
}

pub(super) fn parse(
    source: &Arc<Source>,
    variables: &Variables,
    skips_steps: bool,
) -> Result<Script> {
    let mut reader = Reader {
        variables,
        skips_steps,
        script: Script::default(),
        files: Vec::new(),
        repeats: Vec::new(),
        branches: Branches::default(),
        pictures: HashMap::new(),
        steps: 0,
        bytes: 0,
        unknown_variable: None,
    };
    reader.file(source)?;
    let awaits_row = reader.script.header.matrix.is_some() && variables.row.is_empty();
    match reader.unknown_variable {
        Some(error) if !awaits_row => Err(error),
        _ => Ok(reader.script),
    }
}

/// Whether a command has no bearing on what the test is.
fn is_plain_step(name: &str) -> bool {
    name != "Launch" && (added::COMMANDS.contains(&name) || qats::COMMANDS.contains(&name))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

impl Reader<'_> {
    fn file(&mut self, source: &Arc<Source>) -> Result<()> {
        self.files.push(source.path.clone());
        let outer = self.repeats.len();
        let outer_branches = std::mem::take(&mut self.branches);
        for (start, line) in source.lines() {
            self.line(source, start..start + line.len(), outer)?;
        }
        self.files.pop();
        std::mem::replace(&mut self.branches, outer_branches).finish()?;
        match self.repeats.get(outer) {
            Some(open) => Err(open.position.error("this `Repeat` has no `End`")),
            None => Ok(()),
        }
    }

    fn line(&mut self, source: &Arc<Source>, span: Range<usize>, outer: usize) -> Result<()> {
        if self.skips_steps
            && source.text[span.clone()].split_ascii_whitespace().next().is_some_and(is_plain_step)
        {
            return Ok(());
        }
        let mut incomplete = false;
        let words = words::split(source, span, &mut |name, span| {
            let value = self.variable(name, &source.at(span))?;
            incomplete |= value.is_none();
            Ok(value.unwrap_or_else(|| "1".into()))
        })?;
        let Some(name) = words.first().map(|word| word.text.clone()) else { return Ok(()) };
        let mut args = Arguments::new(source, words, false);
        args.position().require_utf8()?;
        self.script.has_commands = true;
        if self.branches.absorb(&name, &mut args, self.variables)? {
            return Ok(());
        }
        // A line that lacks a row's value is judged when the script is read for that row.
        if incomplete && !["Launch", "Repeat"].contains(&&*name) {
            return Ok(());
        }
        match &*name {
            "Include" => self.include(&mut args, folder_of(&source.path))?,
            "Repeat" => self.repeat(&mut args)?,
            "End" => self.end(&args, outer)?,
            name if DIRECTIVES.contains(&name) => self.header(name, &mut args, source)?,
            name => self.step(name, &mut args)?,
        }
        args.finish()
    }

    fn variable(&mut self, name: &str, position: &Position) -> Result<Option<String>> {
        if let Some(value) = self.variables.row.get(name) {
            return Ok(Some(value.clone()));
        }
        Ok(Some(match (name, name.strip_prefix("env:")) {
            (_, Some(variable)) => std::env::var(variable)
                .map_err(|cause| position.error(format!("`{variable}`: {cause}")))?,
            ("port", _) => {
                self.script.uses_port = true;
                self.variables.port.to_string()
            }
            ("dir", _) => {
                let own = std::path::absolute(position.path())?;
                folder_of(&own).to_string_lossy().into_owned()
            }
            _ => {
                self.unknown_variable.get_or_insert_with(|| {
                    let known = self.variables.row.keys().map(String::as_str);
                    let hint = suggestion(name, known.chain(["port", "dir"]));
                    position.error(format!(
                        "unknown variable `{name}`{hint}\nWrite `${{env:{name}}}` for the \
                         caller's variable, or `\\${{` for the text itself."
                    ))
                });
                return Ok(None);
            }
        }))
    }

    fn include(&mut self, args: &mut Arguments, folder: &Path) -> Result<()> {
        let path = folder.join(args.text("a script")?);
        let path = fs_err::canonicalize(path).map_err(|cause| args.reject(cause))?;
        if self.files.contains(&path) {
            return Err(args.reject("this script includes itself"));
        }
        let source = Source::read(&path).map_err(|error| args.reject(error))?;
        self.script.includes.push(path);
        self.bytes += source.text.len() as u64;
        if self.files.len() > MAX_NESTING
            || self.script.includes.len() > MAX_INCLUDES
            || self.bytes > MAX_BYTES
        {
            return Err(args.reject(format!(
                "`Include` is limited to {MAX_NESTING} levels, {MAX_INCLUDES} uses and {} MiB",
                MAX_BYTES >> 20
            )));
        }
        self.file(&source)
    }

    fn plays(&self) -> u64 {
        self.repeats.last().map_or(1, |open| open.plays)
    }

    fn repeat(&mut self, args: &mut Arguments) -> Result<()> {
        let count: u32 = args.number("a whole number")?;
        let plays = self.plays() * u64::from(count);
        if self.repeats.len() == MAX_NESTING || plays > MAX_STEPS {
            let limits = format!("{MAX_NESTING} levels and {MAX_STEPS} rounds");
            return Err(args.reject(format!("`Repeat` is limited to {limits}")));
        }
        let start = self.script.items.len();
        self.repeats.push(OpenRepeat { start, plays, position: args.position() });
        self.script.items.push(Item::Repeat(count));
        Ok(())
    }

    fn end(&mut self, args: &Arguments, outer: usize) -> Result<()> {
        let open = (self.repeats.len() > outer).then(|| self.repeats.pop()).flatten();
        let open = open.ok_or_else(|| args.reject("this `End` has no `Repeat`"))?;
        let items = &mut self.script.items;
        if open.plays == 0 || items.len() == open.start + 1 {
            items.truncate(open.start);
        } else {
            items.push(Item::End);
        }
        Ok(())
    }

    fn header(&mut self, name: &str, args: &mut Arguments, source: &Source) -> Result<()> {
        let (header, folder) = (&mut self.script.header, folder_of(&source.path));
        let position = args.position();
        let hook = |words| super::Hook { words, position: position.clone() };
        match name {
            "Fixture" => {
                for _ in 0..args.remaining().max(1) {
                    let name = PathBuf::from(args.text("a file or a folder")?);
                    let fixture = super::Fixture::new(folder, &name, position.clone());
                    header
                        .fixtures
                        .push(fixture.ok_or_else(|| args.reject("name a file or a folder"))?);
                }
            }
            "Env" => header.env.extend(environment(args)?),
            "Tags" => header.tags.extend(args.texts("a tag")?),
            "Requires" => header.requires.extend(args.texts("a feature")?),
            "Lock" => header.locks.extend(args.texts("a name")?),
            "Setup" => header.setup.push(hook(args.texts("a program")?)),
            "Assess" => header.assess.push(hook(args.texts("a program")?)),
            "Cleanup" => header.cleanup.push(hook(args.texts("a program")?)),
            "Set" => {
                let (key, values) = (args.text("a setting")?, args.texts("a value")?);
                let mut trial = crate::settings::Settings::default();
                trial.set(&key, &values, folder).map_err(|message| position.error(message))?;
                header.settings.push(super::Override { key, values, position });
            }
            _ if header.matrix.is_some() => return Err(args.reject("a test has one `Matrix`")),
            _ => {
                let words = args.texts("a model file")?;
                let (model, options) = (folder.join(&words[0]), words[1..].to_vec());
                header.matrix = Some(super::Matrix { model, options, position });
            }
        }
        Ok(())
    }

    fn step(&mut self, name: &str, args: &mut Arguments) -> Result<()> {
        let mut command = match name {
            "Exit" | "Continue" => {
                return Err(args.reject(format!(
                    "`{name}` presses a button of a QATS panel, in a script with no `Launch`\n\
                     To check that the program ends, use `ExpectExit`."
                )));
            }
            _ if added::COMMANDS.contains(&name) => added::command(name, args)?,
            _ if qats::COMMANDS.contains(&name) => qats::command(name, args)?,
            _ => {
                let known = added::COMMANDS.iter().chain(DIRECTIVES).chain(qats::COMMANDS);
                let hint = match name {
                    "Type" => "; did you mean `InputString`?".into(),
                    "Sleep" => "; did you mean `Wait`?".into(),
                    _ => suggestion(name, known),
                };
                return Err(args.reject(format!("unknown command `{name}`{hint}")));
            }
        };
        let position = args.position();
        self.script.launches |= name == "Launch";
        if let Command::Compare { target, name, .. } = &mut command {
            if name.is_empty() {
                *name = pictures::default_name(target.as_ref());
            } else if let Some(first) = self.pictures.insert(name.clone(), position.clone()) {
                return Err(
                    position.error(format!("a picture is already named `{name}`, at {first}"))
                );
            } else if !self.repeats.is_empty() {
                name.push(pictures::NUMBERED);
            }
        }
        self.steps += self.plays();
        if self.steps > MAX_STEPS {
            return Err(position.error(format!("a test is limited to {MAX_STEPS} steps")));
        }
        self.script.items.push(Item::Step(Step { command, position, classic_trace: None }));
        Ok(())
    }
}

/// `NAME value`, or any number of `NAME=value`.
fn environment(args: &mut Arguments) -> Result<Vec<(String, String)>> {
    let words = args.texts("NAME=value")?;
    let pairs: Option<Vec<_>> = match words.as_slice() {
        [name, value] if !name.contains('=') => Some(vec![(name.as_str(), value.as_str())]),
        _ => words.iter().map(|word| word.split_once('=')).collect(),
    };
    let pairs = pairs.filter(|pairs| pairs.iter().all(|(name, _)| !name.is_empty()));
    let pairs = pairs.ok_or_else(|| args.position().error("write `Env NAME=value`"))?;
    Ok(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
}
