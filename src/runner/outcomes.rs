//! Counts the distinct ways in which the plays of one test ended, and says what would make them one.

use crate::base::geometry::Rect;
use crate::results::{Advice, Place, Remedy, TestResult};
use crate::settings::{Clock, Settings};
use std::collections::BTreeSet;

const MAX_LISTED: usize = 6;

struct Outcome {
    causes: BTreeSet<String>,
    /// Nothing for a play that passed.
    headline: Option<String>,
    plays: u32,
}

#[derive(Default)]
pub struct Outcomes {
    seen: Vec<Outcome>,
    advice: Vec<Advice>,
}

impl Outcomes {
    pub fn add(&mut self, result: &TestResult, advice: Vec<Advice>) {
        let mut result = result.clone();
        result.name_causes();
        let causes = result.problems.iter().map(|problem| problem.cause.clone()).collect();
        match self.seen.iter_mut().find(|outcome| outcome.causes == causes) {
            Some(outcome) => outcome.plays += 1,
            None => {
                let headline = result.problems.first().map(|problem| problem.headline());
                self.seen.push(Outcome { causes, headline, plays: 1 });
            }
        }
        self.advice.extend(advice);
    }

    pub fn plays(&self) -> u32 {
        self.seen.iter().map(|outcome| outcome.plays).sum()
    }

    /// Nothing if all plays ended alike. `passing` describes those with no problem.
    pub fn notes(&self, passing: &str, settings: &Settings) -> Vec<String> {
        if self.seen.len() < 2 {
            return Vec::new();
        }
        let mut counts = format!("{} plays had {} outcomes:", self.plays(), self.seen.len());
        for Outcome { headline, plays, .. } in self.seen.iter().take(MAX_LISTED) {
            counts += &format!("\n  {plays} × {}", headline.as_deref().unwrap_or(passing));
        }
        counts += if self.seen.len() > MAX_LISTED { "\n  ..." } else { "" };
        let mut causes = BTreeSet::from_iter(self.advice.iter().map(|it| it.cause.as_str()));
        if causes.is_empty() {
            causes.insert("threads or processes of the test race");
        }
        causes.extend((settings.clock == Clock::Real).then_some("the test runs in real time"));
        causes.extend(settings.network.then_some("the test may use the network"));
        let causes = causes.into_iter().take(MAX_LISTED).map(|it| format!("likely cause: {it}"));
        [counts].into_iter().chain(causes).chain(self.remedies()).collect()
    }

    /// Masks that meet become one.
    fn remedies(&self) -> Vec<String> {
        let (mut lines, mut masks) = (BTreeSet::new(), Vec::<(&Place, Rect)>::new());
        for remedy in self.advice.iter().flat_map(|advice| &advice.remedy) {
            match remedy {
                Remedy::Line(line) => _ = lines.insert(format!("to mend it, add: {line}")),
                Remedy::Mask { area, before } => {
                    let meets = |(place, other): &mut (&Place, Rect)| {
                        *place == before && other.intersection(*area).is_some()
                    };
                    let joined = masks.extract_if(.., meets).fold(*area, |all, it| all.union(it.1));
                    masks.push((before, joined));
                }
            }
        }
        let masks = masks.into_iter().map(|(place, Rect { x, y, width, height })| {
            format!(
                "to mend it, add before {}:{}: Mask {x} {y} {width} {height}",
                place.file, place.line
            )
        });
        masks.chain(lines).take(2 * MAX_LISTED).collect()
    }
}
