//! Reads a script line by line: its header, its steps, and `Include`, `Call` and `Repeat`.

use super::arguments::Arguments;
use super::branches::{self, Branch, Branches};
use super::definitions::Definitions;
use super::grammar::{self, HEADERS};
use super::late::{FOLDERS, Late, Meaning, STAND_INS};
use super::scope::Scope;
use super::{Command, Guard, Item, Script, Step, Variables, added, pictures, qats, words};
use crate::base::error::Result;
use crate::base::source::{MAX_BYTES, Position, Source};
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_NESTING: usize = 16;
const MAX_INCLUDES: usize = 10_000;
const MAX_STEPS: u64 = 10_000_000;

#[derive(Clone)]
struct OpenRepeat {
    /// Its place among the script's items.
    start: usize,
    /// How often a step inside it plays, the outer repeats included.
    plays: u64,
    position: Position,
}

#[derive(Clone, Default)]
pub(super) struct Reader {
    skips_steps: bool,
    script: Script,
    /// The files being read, the outermost first.
    files: Vec<PathBuf>,
    /// The `Call` lines being read, the outermost first.
    callers: Arc<[Position]>,
    scope: Scope,
    definitions: Definitions,
    repeats: Vec<OpenRepeat>,
    branches: Branches,
    pictures: HashMap<String, Position>,
    steps: u64,
    bytes: u64,
    /// Counts `If` and `Call` lines, so that each has a number of its own.
    serial: usize,
    /// On a desktop that is running: the header lines that it was started with.
    pub fixed_header: Option<Arc<[String]>>,
}

/// A line's words, and the variables in them.
struct Line<'a> {
    source: &'a Arc<Source>,
    span: Range<usize>,
    args: Arguments<'a>,
    uses: Vec<Use>,
    /// Whether it names a value that only a row can give.
    is_incomplete: bool,
}

struct Use {
    name: String,
    offset: usize,
    meaning: Meaning,
}

impl Line<'_> {
    fn late(&self, parameters: Option<Vec<String>>) -> Option<Arc<Late>> {
        let meanings = self.uses.iter().map(|it| (it.name.clone(), it.meaning.clone()));
        let is_late = self.uses.iter().any(|it| it.meaning.is_late());
        is_late.then(|| Late { meanings: meanings.collect(), parameters }.into())
    }

    fn uses_in(&self, span: Range<usize>) -> impl Iterator<Item = &Use> {
        self.uses.iter().filter(move |it| span.contains(&it.offset))
    }

    fn is_foreseen(&self, span: Range<usize>) -> bool {
        self.uses_in(span).all(|it| it.meaning.foreseen().is_some())
    }
}

pub(super) fn parse(
    source: &Arc<Source>,
    variables: &Variables,
    skips_steps: bool,
) -> Result<Script> {
    Reader::new(variables, skips_steps).read(source)
}

/// Whether a command has no bearing on what the test is.
fn is_plain_step(name: &str) -> bool {
    name != "Launch" && (added::COMMANDS.contains(&name) || qats::COMMANDS.contains(&name))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

impl Reader {
    pub fn new(variables: &Variables, skips_steps: bool) -> Self {
        let mut reader = Self { skips_steps, ..Self::default() };
        reader.scope.given = variables.clone();
        reader
    }

    /// What it has learnt of names holds for the next source too.
    pub fn read(&mut self, source: &Arc<Source>) -> Result<Script> {
        self.file(source)?;
        let awaits_row = self.script.header.matrix.is_some() && self.scope.given.row.is_empty();
        match self.scope.unknown.take() {
            Some(error) if !awaits_row => Err(error),
            _ => Ok(Script { uses_port: self.scope.uses_port, ..std::mem::take(&mut self.script) }),
        }
    }

    fn file(&mut self, source: &Arc<Source>) -> Result<()> {
        self.files.push(source.path.clone());
        self.lines(source, source.lines().map(|(start, line)| start..start + line.len()))?;
        self.files.pop();
        Ok(())
    }

    /// Reads lines that close each block that they open.
    fn lines(
        &mut self,
        source: &Arc<Source>,
        spans: impl Iterator<Item = Range<usize>>,
    ) -> Result<()> {
        let (outer, outer_branches) = (self.repeats.len(), self.branches.enter());
        for span in spans.filter(|span| !span.is_empty()) {
            self.line(source, span, outer)?;
        }
        self.definitions.finish()?;
        self.branches.leave(outer_branches)?;
        match self.repeats.get(outer) {
            Some(open) => Err(open.position.error("this `Repeat` has no `End`")),
            None => Ok(()),
        }
    }

    /// None for a line with no words.
    fn split<'a>(
        &mut self,
        source: &'a Arc<Source>,
        span: Range<usize>,
        stand_in: &str,
    ) -> Result<Option<Line<'a>>> {
        let (mut uses, mut is_incomplete) = (Vec::new(), false);
        let words = words::split(source, span.clone(), &mut |name, span| {
            let meaning = self.scope.meaning(name, &source.at(span.clone()))?;
            let value = meaning.as_ref().and_then(Meaning::foreseen).unwrap_or(stand_in).into();
            is_incomplete |= meaning.is_none();
            uses.extend(meaning.map(|meaning| Use {
                name: name.into(),
                offset: span.start,
                meaning,
            }));
            Ok(value)
        })?;
        let args = (!words.is_empty()).then(|| Arguments::new(source, words, false));
        Ok(args.map(|args| Line { source, span, args, uses, is_incomplete }))
    }

    fn line(&mut self, source: &Arc<Source>, span: Range<usize>, outer: usize) -> Result<()> {
        let text = &source.text[span.clone()];
        if self.definitions.absorb(text, span.clone())
            || self.skips_steps && text.split_ascii_whitespace().next().is_some_and(is_plain_step)
        {
            return Ok(());
        }
        let Some(mut line) = self.split(source, span, STAND_INS[0])? else { return Ok(()) };
        let name = &*line.args.name().to_owned();
        line.args.position().require_utf8()?;
        self.script.has_commands = true;
        match name {
            "If" => return self.branch(line),
            "Define" => {
                return self.definitions.begin(&mut line.args, source, self.branches.is_read());
            }
            _ if self.branches.absorb(name, &mut line.args)? => {
                if let Some(variable) = line.args.variable_set() {
                    self.scope.mention(variable);
                }
                return Ok(());
            }
            // A line that lacks a row's value is judged when the script is read for that row.
            _ if line.is_incomplete && !["Launch", "Repeat"].contains(&name) => return Ok(()),
            "Call" => return self.call(line),
            "Include" | "Repeat" | "End" => {}
            _ if HEADERS.contains(&name) => self.admit_header(&line.args.position())?,
            _ => return self.step(line).map(drop),
        }
        let takes_folders = ["Env", "Setup", "Assess", "Cleanup"].contains(&name);
        self.rely_on(&line, line.span.clone(), takes_folders)?;
        let args = &mut line.args;
        match name {
            "Include" => self.include(args, folder_of(&source.path))?,
            "Repeat" => self.repeat(args)?,
            "End" => self.end(args, outer)?,
            _ => self.header(name, args, source)?,
        }
        args.finish()
    }

    /// Sees that the variables in a part of a line have their values before the play.
    fn rely_on(&mut self, line: &Line, span: Range<usize>, takes_folders: bool) -> Result<()> {
        let is_folder = |value: &str| FOLDERS.iter().any(|(_, mark)| value.contains(mark));
        for Use { name, meaning, .. } in line.uses_in(span).filter(|it| it.meaning.is_late()) {
            if meaning.foreseen().is_none_or(|value| !takes_folders && is_folder(value)) {
                return Err(line.args.position().error(format!(
                    "`{name}` gets its value while the test plays, but is needed here before that"
                )));
            }
            self.scope.relied_on.insert(name.clone());
        }
        Ok(())
    }

    fn admit_header(&mut self, position: &Position) -> Result<()> {
        let text = position.text().to_owned();
        let why = match &self.fixed_header {
            _ if !self.branches.guards().is_empty() => "so the play cannot decide on it",
            Some(fixed) if !fixed.contains(&text) => "so it must be given when the desktop starts",
            _ => {
                self.script.header_lines.push(text);
                return Ok(());
            }
        };
        Err(position.error(format!("this line holds for the whole test, {why}")))
    }

    fn branch(&mut self, mut line: Line) -> Result<()> {
        let position = line.args.position();
        let decided = match line.late(None) {
            None => branches::of_row(&mut line.args, &self.scope.given)?,
            Some(_) => None,
        };
        let branch = match decided {
            Some(holds) => line.args.finish().map(|()| Branch::Read(holds))?,
            None if line.is_incomplete || !self.branches.is_read() => Branch::Read(true),
            None => {
                let is_optional = matches!(self.step(line)?, Command::If { is_optional: true, .. });
                Branch::Played(Guard { number: self.serial, holds: true, is_optional })
            }
        };
        self.branches.begin(branch, position)
    }

    fn call(&mut self, mut line: Line) -> Result<()> {
        let (definition, position) =
            (self.definitions.called(&mut line.args)?, line.args.position());
        self.bytes += definition.lines.iter().map(|it| it.len() as u64 + 1).sum::<u64>();
        if self.callers.len() == MAX_NESTING || self.bytes > MAX_BYTES {
            return Err(position.error(format!(
                "`Call` is limited to {MAX_NESTING} levels and {} MiB of lines; \
                 a sequence cannot call itself without end",
                MAX_BYTES >> 20
            )));
        }
        self.serial += 1;
        let (mut parameters, mut keys) = (HashMap::new(), Vec::new());
        for name in &definition.parameters {
            let (text, span) = (line.args.text("an argument")?, line.args.last_span());
            let key = format!("{name} of call {}", self.serial);
            keys.push(key.clone());
            let meaning = match line.uses_in(span.clone()).any(|it| it.meaning.is_late()) {
                true => Meaning::Variable { key, foreseen: line.is_foreseen(span).then_some(text) },
                false => Meaning::Text(text),
            };
            parameters.insert(name.clone(), meaning);
        }
        if let Some(late) = line.late(Some(keys)) {
            self.push(Command::Let(Vec::new()), position.clone(), Some(late))?;
        }
        let callers = self.callers.iter().chain([&position]).cloned().collect();
        let callers = std::mem::replace(&mut self.callers, callers);
        let parameters = std::mem::replace(&mut self.scope.parameters, parameters);
        let read = self.lines(&definition.source, definition.lines.iter().cloned());
        (self.callers, self.scope.parameters) = (callers, parameters);
        read.map_err(|error| {
            error.reworded(|why| format!("{why}\ncalled from {position}: {}", position.text()))
        })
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
            _ if header.matrix.is_some() => {
                return Err(args.reject("a test has one `Matrix` or `Table`"));
            }
            "Table" => {
                let model = folder.join(args.text("a file of rows")?);
                header.matrix =
                    Some(super::Matrix { model, options: Vec::new(), position, is_table: true });
            }
            _ => {
                let words = args.texts("a model file")?;
                let (model, options) = (folder.join(&words[0]), words[1..].to_vec());
                header.matrix = Some(super::Matrix { model, options, position, is_table: false });
            }
        }
        Ok(())
    }

    /// A line's command, with the first stand-in that fits it.
    fn command(&mut self, line: &mut Line) -> Result<Command> {
        let first = grammar::command(&mut line.args);
        if first.is_err() && !line.is_foreseen(line.span.clone()) {
            for stand_in in &STAND_INS[1..] {
                if let Some(mut other) = self.split(line.source, line.span.clone(), stand_in)?
                    && let Ok(command) = grammar::command(&mut other.args)
                {
                    return Ok(command);
                }
            }
        }
        first
    }

    fn step(&mut self, mut line: Line) -> Result<Command> {
        let (mut command, position) = (self.command(&mut line)?, line.args.position());
        self.script.launches |= matches!(command, Command::Launch(_));
        let mut foreseen = None;
        match &mut command {
            Command::Compare { target, name, .. } if name.is_empty() => {
                *name = pictures::default_name(target.as_ref());
            }
            Command::Compare { name, .. } => {
                self.rely_on(&line, line.args.span_after("as"), false)?;
                if let Some(first) = self.pictures.insert(name.clone(), position.clone()) {
                    let why = format!("a picture is already named `{name}`, at {first}");
                    return Err(position.error(why));
                } else if !self.repeats.is_empty() {
                    name.push(pictures::NUMBERED);
                }
            }
            Command::If { number, .. } => {
                self.serial += 1;
                *number = self.serial;
            }
            Command::Let(pairs) if self.branches.guards().is_empty() && self.repeats.is_empty() => {
                foreseen = line.is_foreseen(line.span.clone()).then(|| pairs[0].1.clone());
            }
            _ => {}
        }
        if let Some(variable) = line.args.variable_set() {
            let set = self.scope.set(variable, foreseen, !self.repeats.is_empty());
            set.map_err(|why| position.error(why))?;
        }
        self.push(command.clone(), position, line.late(None)).map(|()| command)
    }

    fn push(
        &mut self,
        command: Command,
        position: Position,
        late: Option<Arc<Late>>,
    ) -> Result<()> {
        self.steps += self.plays();
        if self.steps > MAX_STEPS {
            return Err(position.error(format!("a test is limited to {MAX_STEPS} steps")));
        }
        let (callers, guards) = (self.callers.clone(), self.branches.guards());
        self.script.items.push(Item::Step(Step {
            callers,
            guards,
            late,
            ..Step::new(command, position)
        }));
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
