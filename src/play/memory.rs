//! What a play remembers: the values of its variables, and how each `If` came out.

use super::{Player, expect};
use crate::base::error::{Error, Result};
use crate::model::Widget;
use crate::script::{Command, FOLDERS, Question, Step, Values};
use crate::session::Session;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Memory {
    pub values: Values,
    /// By the number of the `If`.
    pub answers: HashMap<usize, bool>,
}

impl Memory {
    pub(super) fn set(&mut self, variable: &str, value: String) {
        self.values.insert(variable.into(), value);
    }

    /// The words of a header line, with `${work}` and `${home}` filled in.
    pub(super) fn with_folders(&self, words: &[String]) -> Vec<String> {
        let fill =
            |word: String, (name, mark): &(&str, &str)| word.replace(mark, &self.values[*name]);
        words.iter().map(|word| FOLDERS.iter().fold(word.clone(), fill)).collect()
    }
}

impl Player<'_> {
    /// Gives `${work}` and `${home}` their values, as the programs see them.
    pub(super) fn name_folders(&mut self) {
        for ((name, _), path) in FOLDERS.iter().zip(["", "~"]) {
            let real = PathBuf::from_iter(&self.session.resolve(Path::new(path)));
            self.memory.set(name, self.session.as_seen(&real.to_string_lossy()));
        }
        let last_of_each: HashMap<_, _> = self.test.env.iter().cloned().collect();
        for (name, value) in last_of_each {
            let filled = self.memory.with_folders(std::slice::from_ref(&value)).concat();
            // The session has set the others, and may have added to them.
            if filled != value {
                self.session.set_variable(&name, &filled);
            }
        }
    }

    pub(super) fn decide(&mut self, number: usize, question: &Question) -> Result<()> {
        let session = &mut self.session;
        let answer = match question {
            Question::Answered(answer) => *answer,
            Question::Shows { widget, condition } => {
                session.require_first_window()?;
                let look = |session: &mut Session| match widget.names_drawn() {
                    true => session.widgets_with_drawn(widget),
                    false => session.widgets_reaching(widget),
                };
                let is_found = |tree: &Widget| !widget.find_all(tree).is_empty();
                let tree = look(session)?;
                let tree = session.with_late_pages(tree, look, is_found)?;
                let shows = is_found(&tree);
                self.sightings.note(widget, shows);
                // No answer is not the same as no widgets.
                if !shows && let Some(name) = session.unreadable_program()? {
                    return Err(Error::Failed(format!(
                        "the widgets of `{name}` cannot be read, so `{widget}` may be showing"
                    )));
                }
                // Several widgets, or a property that is not told, are a failure and not a "no".
                if let Some(condition) = condition.as_ref().filter(|_| shows) {
                    expect::read(session, widget, &condition.property)?;
                    match expect::check(session, &tree, widget, Some(condition)) {
                        Err(Error::Failed(_)) => false,
                        checked => checked.map(|()| true)?,
                    }
                } else {
                    shows
                }
            }
        };
        self.memory.answers.insert(number, answer);
        Ok(())
    }

    /// Whether the step lies in a branch that is not taken.
    pub(super) fn passes_over(&mut self, step: &Step) -> Result<bool> {
        let answers = &self.memory.answers;
        let untaken = step.guards.iter().position(|it| answers.get(&it.number) != Some(&it.holds));
        let Some(untaken) = untaken else { return Ok(false) };
        match (&step.command, &mut self.judge) {
            (Command::ExpectExit(_), _) => {
                self.session.drop_expectation();
                self.session.account_for_exits(Ok(()))?;
            }
            (Command::Compare { name, .. }, Some(judge))
                if step.guards[untaken..].iter().any(|it| it.is_optional) =>
            {
                judge.excuse(name)
            }
            _ => {}
        }
        Ok(true)
    }
}
