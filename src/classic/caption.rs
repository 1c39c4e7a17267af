//! Says with each failure what the instruction panel was asking a person to do.

use crate::base::error::Error;
use crate::play::Played;
use crate::results::Place;
use crate::script::{Command, Script};
use crate::suite::Test;

pub fn add_captions(test: &Test, script: &Script, played: &mut Played) {
    let problems = played.verdict.problems.iter_mut().map(|it| (&mut it.message, &it.place));
    let failures = played.failures.iter_mut().filter_map(|(error, place)| match error {
        Error::Failed(message) | Error::Crashed(message) | Error::Hung(message) => {
            Some((message, &*place))
        }
        _ => None,
    });
    let mut placed: Vec<(&mut String, &Place)> = problems
        .chain(failures)
        .filter_map(|(message, place)| Some((message, place.as_ref()?)))
        .collect();
    let Some(instructions) =
        test.instructions.as_ref().filter(|_| script.classic && !placed.is_empty())
    else {
        return;
    };
    let panels = instructions.panels().unwrap_or_default();
    let continues = script.steps().filter(|step| step.command == Command::Continue);
    let last_lines: Vec<_> = continues.map(|step| step.position.line() as u32).collect();
    let panel_of = |place: &Place| last_lines.partition_point(|&line| line < place.line);
    placed.dedup_by_key(|(_, place)| panel_of(place));
    for (message, place) in placed {
        if let Some(text) = panels.get(panel_of(place)).filter(|text| !text.is_empty()) {
            *message +=
                &format!("\nPanel {} says:\n  {}", panel_of(place) + 1, text.replace('\n', "\n  "));
        }
    }
}
