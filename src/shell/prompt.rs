//! The line editor, with its history and completion.

use super::{OWN_COMMANDS, Shell};
use crate::base::error::{Blame, Error, Result};
use crate::script::command_names;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor};
use std::cell::RefCell;
use std::path::PathBuf;

struct Completion<'a>(&'a RefCell<Shell>);

/// Where the last word starts. A space between quotes starts none.
fn word_start(line: &str) -> usize {
    let (mut start, mut is_quoted) = (0, false);
    for (at, character) in line.char_indices() {
        is_quoted ^= character == '"';
        if character == ' ' && !is_quoted {
            start = at + 1;
        }
    }
    start
}

impl Completer for Completion<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = word_start(&line[..end]);
        let mut words: Vec<String> = match line[..start].trim() {
            "" | "NoWait" => {
                command_names().chain(OWN_COMMANDS.map(|it| it.0)).map(String::from).collect()
            }
            _ => self.0.borrow_mut().selectors(start == end),
        };
        words.retain(|word| word.starts_with(&line[start..end]));
        words.sort();
        words.dedup();
        Ok((start, words))
    }
}

impl rustyline::hint::Hinter for Completion<'_> {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion<'_> {}
impl rustyline::validate::Validator for Completion<'_> {}
impl rustyline::Helper for Completion<'_> {}

pub struct Prompt<'a> {
    editor: Editor<Completion<'a>, FileHistory>,
    history: Option<PathBuf>,
}

pub enum Typed {
    Line(String),
    Cancel,
    End,
}

fn history_file() -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let folder = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("xqa");
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("history"))
}

impl<'a> Prompt<'a> {
    pub fn new(shell: &'a RefCell<Shell>, keeps_history: bool) -> Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
        let mut editor =
            Editor::with_config(config.build()).blame(Error::Machine, "the terminal")?;
        editor.set_helper(Some(Completion(shell)));
        let history = keeps_history.then(history_file).flatten();
        // The shell works without a history.
        _ = history.as_ref().map(|file| editor.load_history(file));
        Ok(Self { editor, history })
    }

    pub fn read(&mut self, prompt: &str) -> Result<Typed> {
        let line = match self.editor.readline(prompt) {
            Err(ReadlineError::Interrupted) => return Ok(Typed::Cancel),
            Err(ReadlineError::Eof) => return Ok(Typed::End),
            line => line.blame(Error::Input, "cannot read a command")?,
        };
        _ = self.history.as_ref().map(|file| self.editor.append_history(file));
        Ok(Typed::Line(line.trim_start_matches('\u{feff}').trim_end_matches('\r').into()))
    }
}
