//! `xqa review`: equal changes are put to a person once.

use super::Case;
use crate::base::error::Result;
use crate::base::text::plural;
use crate::judge::{Answer, Choice, Question, Taking};
use crate::report::say;
use crate::results::{Problem, ProblemKind};
use crate::ui::Dialog;
use std::collections::{HashMap, HashSet};

const BUTTONS: [(&str, char, Answer); 4] = [
    ("Quit", 'q', Answer::Quit),
    ("Failure", 'f', Answer::Reject),
    ("Accept", 'a', Answer::Update),
    ("Keep both", 'b', Answer::Also),
];

/// Problems, each with the index of its case.
type Group<'a> = Vec<(usize, &'a Problem)>;

/// The open problems by their signature, the commonest first.
fn groups(cases: &[Case]) -> Vec<Group<'_>> {
    let (mut groups, mut places) = (Vec::<Group>::new(), HashMap::new());
    for (index, Case { result, pending, .. }) in cases.iter().enumerate() {
        let open: HashSet<_> = pending.open_labels().collect();
        let is_open = |problem: &&Problem| match &problem.picture {
            Some(picture) => open.contains(picture.label.as_str()),
            None => problem.kind == ProblemKind::Output && pending.output_differs,
        };
        let mut problems: Vec<_> = result.problems.iter().filter(is_open).collect();
        if problems.is_empty() {
            // A missing file, with nothing to look at.
            problems.extend(result.problems.first());
        }
        for problem in problems {
            let next = groups.len();
            let place = problem.signature.map_or(next, |it| *places.entry(it).or_insert(next));
            groups.resize_with(next.max(place + 1), Vec::new);
            groups[place].push((index, problem));
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

fn question<'a>(cases: &'a [Case], group: &Group<'a>, progress: String) -> Question<'a> {
    let (case, problem) = (&cases[group[0].0], group[0].1);
    let mut names: Vec<_> =
        group.iter().map(|&(index, _)| cases[index].result.name.as_str()).collect();
    names.dedup();
    let mut remarks = Vec::from_iter(case.remark());
    if group.len() > 1 {
        let (times, tests) = (group.len(), plural(names.len(), "test"));
        let more = if names.len() > 5 { ", ..." } else { "" };
        names.truncate(5);
        remarks.push(format!(
            "One answer for {times} equal changes in {tests}: {}{more}",
            names.join(", ")
        ));
    }
    let buttons = &BUTTONS[..if problem.kind == ProblemKind::Picture { 4 } else { 3 }];
    let (title, environment) =
        (format!("{} ({progress})", case.result.name), &case.result.environment);
    Question { title, problem, environment, remarks, folder: &case.folder, buttons }
}

/// Asks about each group, then makes what was accepted the baselines. Gives an exit status.
pub fn review(mut cases: Vec<Case>, dialog: &mut Dialog) -> Result<u8> {
    let groups = groups(&cases);
    let mut choices: Vec<Option<Choice>> = vec![None; cases.len()];
    let mut fault = None;
    for (number, group) in (1..).zip(&groups) {
        let question = question(&cases, group, format!("{number} of {}", groups.len()));
        let taking = match dialog.ask(&question) {
            Ok(Answer::Update | Answer::Accept) => Taking::Replace,
            Ok(Answer::Also) => Taking::Also,
            Ok(Answer::Reject) => continue,
            // The answers so far still count.
            stop => {
                fault = stop.err();
                break;
            }
        };
        for &(index, problem) in group {
            let choice = choices[index].get_or_insert_default();
            match &problem.picture {
                Some(picture) => drop(choice.pictures.insert(picture.label.clone(), taking)),
                None if problem.kind == ProblemKind::Output => choice.output = true,
                None => *choice = cases[index].pending.everything(taking),
            }
        }
    }
    let mut status = 0;
    for (case, choice) in cases.iter_mut().zip(choices) {
        status = status.max(choice.map_or(0, |choice| case.accept(&choice)));
        if !case.pending.is_settled() {
            say(format_args!("Still failing: {}", case.result.name));
            status = status.max(1);
        }
    }
    fault.map_or(Ok(status), Err)
}
