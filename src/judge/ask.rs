//! `-m`: puts a difference to a person while the test stays frozen.

use super::lines::{ACCEPTED, NOT_ACCEPTED};
use super::{Judge, Seen};
use crate::error::Result;
use crate::results::Problem;
use crate::review::{Answer, Dialog, Question};

const BUTTONS: [(&str, char, Answer); 3] = [
    ("Failure", 'f', Answer::Reject),
    ("Accept", 'a', Answer::Accept),
    ("Update baseline", 'u', Answer::Update),
];

impl Answer {
    pub(super) fn line(self) -> &'static str {
        if self.accepts() { ACCEPTED } else { NOT_ACCEPTED }
    }
}

impl Judge {
    pub(super) fn ask(&self, problem: &Problem, can_update: bool) -> Result<Answer> {
        let question = Question {
            title: self.setup.program.clone(),
            problem,
            environment: &self.environment_changes,
            remarks: Vec::new(),
            folder: &self.setup.folder,
            buttons: &BUTTONS[..if can_update { 3 } else { 2 }],
        };
        Dialog::open(&self.setup.colour)?.ask(&question)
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
