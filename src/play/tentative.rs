//! Tells a tentative test whose program is at fault from one that merely cannot be played.

use super::{Failure, Player, Production, place_of_step};
use crate::base::error::{Error, Result};
use crate::script::{Command, Step};

impl Production<'_> {
    /// Reviews the steps of a tentative test. `Ok(Some(why))` leaves the test out, which only one
    /// that `is_new` can be.
    pub(super) fn review(
        &mut self,
        outcome: Result<(), Failure>,
        is_new: bool,
    ) -> Result<Option<String>, Failure> {
        let Player { session, test, .. } = &mut self.player;
        let is_own_input = |step: &Step| {
            use Command::*;
            matches!(step.command, Click { .. } | Hover(_) | Menu(_) | Select { .. })
                && step.position.path() == test.script
        };
        match outcome {
            _ if !test.settings.tentative => outcome.map(|()| None),
            Ok(()) => session.require_health().map(|()| None).map_err(|error| (error, None)),
            Err((Error::Failed(why), Some(place)))
                if is_new
                    && self
                        .script
                        .steps()
                        .any(|it| is_own_input(&it) && place_of_step(&it) == place) =>
            {
                match session.require_health() {
                    Ok(()) => {
                        Ok(Some(format!("{place}: {}", why.lines().next().unwrap_or_default())))
                    }
                    Err(error) => Err((error, Some(place))),
                }
            }
            Err(failure) => Err(failure),
        }
    }
}
