//! Scripts: from text to commands that know their place in it. Nothing here knows of X.

mod added;
mod arguments;
mod branches;
mod classic;
mod command;
mod component;
mod definitions;
mod grammar;
mod late;
mod live;
mod pictures;
mod preprocess;
mod qats;
mod reader;
mod scope;
mod words;

pub use command::*;
pub use component::Component;
pub use definitions::nesting;
pub use grammar::{HEADERS, command_names};
pub use late::{FOLDERS, Values};
pub use live::LiveReader;
pub use preprocess::Preprocessor;

use crate::base::error::Result;
use crate::base::source::{Position, Source};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What `${…}` stands for, besides the script's folder and the caller's environment.
#[derive(Debug, Clone, Default)]
pub struct Variables {
    /// Empty while a matrix is still to be expanded; lines that need its values are then skipped.
    pub row: BTreeMap<String, String>,
    /// The parameter whose value in the row is negative.
    pub negative: Option<String>,
    pub port: u16,
}

#[derive(Debug, Clone, Default)]
pub struct Script {
    pub classic: bool,
    pub header: Header,
    /// Whether it has a `Launch`.
    pub launches: bool,
    pub uses_port: bool,
    /// The real paths of the scripts that it includes.
    pub includes: Vec<PathBuf>,
    items: Vec<Item>,
    header_lines: Vec<String>,
    has_commands: bool,
}

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "nearly all items are steps")]
enum Item {
    Step(Step),
    /// At least one round of at least one step.
    Repeat(u32),
    End,
}

/// What holds for the whole test, wherever it stands.
#[derive(Debug, Clone, Default)]
pub struct Header {
    pub fixtures: Vec<Fixture>,
    pub env: Vec<(String, String)>,
    pub tags: Vec<String>,
    pub requires: Vec<String>,
    pub locks: Vec<String>,
    pub settings: Vec<Override>,
    pub setup: Vec<Hook>,
    pub assess: Vec<Hook>,
    pub cleanup: Vec<Hook>,
    pub matrix: Option<Matrix>,
}

/// A file or folder to copy into the working folder.
#[derive(Debug, Clone)]
pub struct Fixture {
    pub source: PathBuf,
    /// Relative, and never out of the working folder: the path as written if it lies below the
    /// script's folder, else its last part.
    pub destination: PathBuf,
    pub position: Position,
}

impl Fixture {
    fn new(folder: &Path, written: &Path, position: Position) -> Option<Self> {
        use std::path::Component::{CurDir, Normal};
        let last = written.file_name()?;
        let below = written.components().all(|part| matches!(part, Normal(_) | CurDir));
        let destination = if below { written.into() } else { last.into() };
        Some(Self { source: folder.join(written), destination, position })
    }
}

/// A `Set` line, already checked.
#[derive(Debug, Clone)]
pub struct Override {
    pub key: String,
    pub values: Vec<String>,
    pub position: Position,
}

/// A `Setup`, `Assess` or `Cleanup` line.
#[derive(Debug, Clone)]
pub struct Hook {
    pub words: Vec<String>,
    pub position: Position,
}

#[derive(Debug, Clone)]
pub struct Matrix {
    pub model: PathBuf,
    /// The words after the model's name.
    pub options: Vec<String>,
    pub position: Position,
    /// For `Table`, whose file has the rows themselves.
    pub is_table: bool,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub command: Command,
    pub position: Position,
    /// The `Call` lines that led to it, the outermost first.
    pub callers: Arc<[Position]>,
    /// The branches that it lies in, the outermost first.
    pub guards: Vec<Guard>,
    late: Option<Arc<late::Late>>,
    classic_trace: Option<Arc<str>>,
}

impl Step {
    fn new(command: Command, position: Position) -> Self {
        let (callers, guards) = Default::default();
        Self { command, position, callers, guards, late: None, classic_trace: None }
    }

    /// Its own line, or the outermost `Call` that led to it.
    pub fn origin(&self) -> &Position {
        self.callers.first().unwrap_or(&self.position)
    }

    /// The line that `-T` prints for the `number`-th step, counted from 1, without its end.
    pub fn trace(&self, number: usize) -> Option<String> {
        let text = self.classic_trace.as_deref().unwrap_or(self.position.text());
        match self.command {
            _ if text.is_empty() => None,
            Command::AutoPerformMonitor(_) => Some(format!("TRACE** : ({number}) {text}")),
            _ => Some(format!("TRACE:({number}) {text}")),
        }
    }
}

impl Script {
    pub fn load(path: &Path, variables: &Variables) -> Result<Self> {
        Self::parse(&Source::read(path)?, variables)
    }

    /// Reads only what the test is, which is quicker. Its steps are missing, and go unchecked.
    pub fn load_header(path: &Path) -> Result<Self> {
        reader::parse(&Source::read(path)?, &Variables::default(), true)
            .or_else(|_| Self::load(path, &Variables::default()))
    }

    pub fn parse(source: &Arc<Source>, variables: &Variables) -> Result<Self> {
        match classic::is_classic(source) {
            true => classic::parse(source),
            false => reader::parse(source, variables, false),
        }
    }

    /// Whether it has nothing but comments.
    pub fn is_empty(&self) -> bool {
        !self.has_commands
    }

    /// The steps as they play: each `Repeat` unrolled on the way, each picture with its own name.
    /// Those of both branches of an `If` are among them.
    pub fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        let mut numbering = pictures::Numbering::default();
        self.unrolled().map(move |step| numbering.applied(step))
    }

    fn unrolled(&self) -> impl Iterator<Item = &Step> {
        let (mut next, mut rounds) = (0, Vec::<(usize, u32)>::new());
        std::iter::from_fn(move || {
            loop {
                next += 1;
                match self.items.get(next - 1)? {
                    Item::Repeat(count) => rounds.push((next, *count)),
                    Item::End => {
                        if let Some((start, left @ 2..)) = rounds.pop() {
                            rounds.push((start, left - 1));
                            next = start;
                        }
                    }
                    Item::Step(step) => return Some(step),
                }
            }
        })
    }

    /// Each command once, however often it is repeated.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.items.iter().filter_map(|item| match item {
            Item::Step(step) => Some(&step.command),
            Item::Repeat(_) | Item::End => None,
        })
    }
}
