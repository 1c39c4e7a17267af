//! Cuts a failing script down.

use crate::base::error::Result;
use crate::base::source::Source;
use crate::script::{Command, Script};
use std::collections::{BTreeSet, HashMap};

/// Up to so many steps, every pair is tried too: a dialog's opening goes only with its closing.
const FEW: usize = 16;

/// A script's lines, some of which may go.
pub struct Shrinker<F> {
    lines: Vec<String>,
    /// The lines of the steps that are left.
    steps: Vec<usize>,
    all_steps: BTreeSet<usize>,
    verdicts: HashMap<String, bool>,
    fails: F,
}

fn rounds_of(line: &str) -> Option<u32> {
    let mut words = line.split_whitespace();
    words.next().filter(|word| *word == "Repeat").and_then(|_| words.next()?.parse().ok())
}

impl<F: FnMut(&str) -> Result<bool>> Shrinker<F> {
    /// `fails` says whether a script's text fails in the same way.
    pub fn new(source: &Source, script: &Script, fails: F) -> Self {
        let own = script.steps().filter(|step| {
            step.position.path() == source.path && !matches!(step.command, Command::Launch(_))
        });
        let starts: Vec<_> = source.lines().map(|(start, _)| start).collect();
        let line_of = |offset| starts.partition_point(|&start| start <= offset) - 1;
        let all_steps: BTreeSet<_> = own.map(|step| line_of(step.position.offset())).collect();
        Self {
            lines: source.lines().map(|(_, line)| line.into()).collect(),
            steps: all_steps.iter().copied().collect(),
            all_steps,
            verdicts: HashMap::new(),
            fails,
        }
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn text(&self) -> String {
        self.text_with(&self.steps)
    }

    /// Comments go, since they speak of steps that may have gone, and so do emptied `Repeat`s.
    fn text_with(&self, steps: &[usize]) -> String {
        let mut kept: Vec<&str> = Vec::new();
        for (number, line) in self.lines.iter().enumerate() {
            let first = line.split_whitespace().next().unwrap_or("#");
            let is_cut = self.all_steps.contains(&number) && steps.binary_search(&number).is_err();
            if first == "End" && kept.last().is_some_and(|it| rounds_of(it).is_some()) {
                kept.pop();
            } else if !is_cut && !first.starts_with('#') {
                kept.push(line);
            }
        }
        kept.into_iter().flat_map(|line| [line, "\n"]).collect()
    }

    fn still_fails(&mut self, text: String) -> Result<bool> {
        if !self.verdicts.contains_key(&text) {
            let verdict = (self.fails)(&text)?;
            self.verdicts.insert(text.clone(), verdict);
        }
        Ok(self.verdicts[&text])
    }

    /// Drops the steps at the places that `is_cut` picks, if the failure stays.
    fn cut(&mut self, is_cut: impl Fn(usize) -> bool) -> Result<bool> {
        let kept = self.steps.iter().enumerate().filter(|(place, _)| !is_cut(*place));
        let kept: Vec<_> = kept.map(|(_, &line)| line).collect();
        let is_better = kept.len() < self.steps.len() && self.still_fails(self.text_with(&kept))?;
        if is_better {
            self.steps = kept;
        }
        Ok(is_better)
    }

    /// Tries each run of `size` steps that starts at a multiple of `stride`.
    fn cut_runs(&mut self, size: usize, stride: usize) -> Result<()> {
        let mut start = 0;
        while start < self.steps.len() {
            if !self.cut(|place| (start..start + size).contains(&place))? {
                start += stride;
            }
        }
        Ok(())
    }

    fn cut_pair(&mut self) -> Result<()> {
        for second in (0..self.steps.len()).filter(|_| self.steps.len() <= FEW).collect::<Vec<_>>()
        {
            for first in 0..second {
                if self.cut(|place| place == first || place == second)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn cut_rounds(&mut self) -> Result<()> {
        for number in 0..self.lines.len() {
            let Some(mut enough) = rounds_of(&self.lines[number]) else { continue };
            let mut too_few = 0;
            while too_few + 1 < enough {
                let rounds = too_few.midpoint(enough);
                let before = std::mem::replace(&mut self.lines[number], format!("Repeat {rounds}"));
                match self.still_fails(self.text()) {
                    Ok(true) => enough = rounds,
                    other => {
                        (self.lines[number], too_few) = (before, rounds);
                        other?;
                    }
                }
            }
        }
        Ok(())
    }

    /// `last_line`, from 1, is where the script failed. After an error, the best so far is kept.
    pub fn shrink(&mut self, last_line: usize) -> Result<()> {
        let played = self.steps.partition_point(|&line| line < last_line);
        self.cut(|place| place >= played)?;
        let mut size = self.steps.len() / 2;
        while size > 1 {
            self.cut_runs(size, size)?;
            size /= 2;
        }
        loop {
            let before = self.text();
            self.cut_runs(1, 1)?;
            self.cut_rounds()?;
            (2..=5).try_for_each(|size| self.cut_runs(size, 1))?;
            if self.text() == before {
                self.cut_pair()?;
            }
            if self.text() == before {
                return Ok(());
            }
        }
    }
}
