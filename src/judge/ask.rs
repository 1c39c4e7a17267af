//! `-m`: puts a difference to a person while the test stays frozen.

use super::lines::{ACCEPTED, NOT_ACCEPTED};
use super::{Judge, Seen};
use crate::base::error::Result;
use crate::results::Problem;
use std::path::Path;

/// Someone who can be shown a difference.
pub trait Person {
    fn decide(&self, question: &Question) -> Result<Answer>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Reject,
    /// For this run only.
    Accept,
    /// Accept it, and make it the baseline.
    Update,
    /// Accept it as one more right answer.
    Also,
    /// Ask no more.
    Quit,
}

impl Answer {
    pub fn accepts(self) -> bool {
        !matches!(self, Self::Reject | Self::Quit)
    }

    pub(super) fn line(self) -> &'static str {
        if self.accepts() { ACCEPTED } else { NOT_ACCEPTED }
    }
}

pub struct Question<'a> {
    pub title: String,
    pub problem: &'a Problem,
    /// How this machine differs from the one that recorded the baseline.
    pub environment: &'a [String],
    /// More lines to show below the explanation.
    pub remarks: Vec<String>,
    /// The test's results folder, which has the pictures.
    pub folder: &'a Path,
    /// Each with its label and its key.
    pub buttons: &'a [(&'static str, char, Answer)],
}

const BUTTONS: [(&str, char, Answer); 3] = [
    ("Failure", 'f', Answer::Reject),
    ("Accept", 'a', Answer::Accept),
    ("Update baseline", 'u', Answer::Update),
];

impl Judge {
    /// Gives `-m` someone to ask. With nobody, each difference is rejected.
    pub fn advised_by(self, person: impl Person + 'static) -> Self {
        Self { person: Some(Box::new(person)), ..self }
    }

    pub(super) fn ask(&self, problem: &Problem, can_update: bool) -> Result<Answer> {
        let question = Question {
            title: self.setup.program.clone(),
            problem,
            environment: &self.environment_changes,
            remarks: Vec::new(),
            folder: &self.setup.folder,
            buttons: &BUTTONS[..if can_update { 3 } else { 2 }],
        };
        self.person.as_ref().map_or(Ok(Answer::Reject), |person| person.decide(&question))
    }

    /// Gives the line for the output.
    pub(super) fn ask_about_picture(
        &mut self,
        recorded: usize,
        seen: &mut Seen,
    ) -> Result<&'static str> {
        let label = seen.checkpoint.name.clone();
        let problem = self.checkpoint_problem(label, Some(recorded), Some(seen))?;
        Ok(seen.answer.insert(self.ask(&problem, true)?).line())
    }
}
