//! Explores a program breadth first, so that the first way found to a window is the shortest.
//!
//! The work of each round is split, and its findings are taken in, in the order of the events. So
//! the model is the same however many workers there are.

use super::controls::Promise;
use super::findings::Findings;
use super::model::{Model, State, VERSION};
use super::trial::{self, Job, Outcome, Report, Trial};
use super::{Flow, Ignore, Values, Walk, follows};
use crate::base::error::{Error, Result};
use crate::base::interrupt::is_interrupted;
use crate::desktop::Folder;
use crate::runner::worker;
use crate::suite::Test;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

/// How many events one worker is given at a time.
const BATCH: usize = 24;

#[derive(Default)]
pub struct Progress {
    pub found: AtomicUsize,
    pub tried: AtomicUsize,
    pub launches: AtomicUsize,
}

pub struct Ripper<'a> {
    pub test: &'a Test,
    pub jobs: usize,
    pub deadline: Instant,
    pub most_events: usize,
    pub progress: Progress,
    /// Called whenever `progress` has changed.
    pub show: &'a (dyn Fn(&Progress) + Sync),
}

/// Events that are tried from one place.
struct Batch {
    route: Vec<String>,
    window: String,
    events: Vec<usize>,
    trials: Vec<Trial>,
}

#[derive(Default)]
struct Harvest {
    outcomes: BTreeMap<usize, Outcome>,
    /// Faults that took several events.
    faults: BTreeMap<Vec<usize>, String>,
}

impl Ripper<'_> {
    /// The model, and whether it is whole.
    pub fn rip(&self, ignore: &mut Ignore, values: &Values) -> Result<(Model, bool)> {
        let mut findings = Findings::new(ignore, values, self.most_events);
        let start = Batch { route: vec![], window: String::new(), events: vec![], trials: vec![] };
        let windows = self.launch(0, &start, 0)?.windows;
        if windows.iter().all(|window| window.controls.is_empty()) {
            return Err(Error::Failed(
                "the program shows no menu, button or field that xqa can see; `xqa doctor -- \
                 PROGRAM` may tell why"
                    .into(),
            ));
        }
        findings.add_start(windows);
        let is_whole = loop {
            follows::complete(&mut findings.model);
            let batches = batches(&Flow::new(&findings.model)?, &findings.promises);
            if batches.is_empty() || self.must_stop() {
                break batches.is_empty() && !findings.is_full;
            }
            self.progress.found.fetch_add(batches.iter().map(|it| it.events.len()).sum(), Relaxed);
            let harvest = self.round(&batches)?;
            harvest.outcomes.into_iter().for_each(|(event, it)| findings.add(event, it));
            for (events, message) in harvest.faults {
                if findings.model.events[events[events.len() - 1]].state != State::Failed {
                    findings.add_fault(message, &events);
                }
            }
        };
        Ok((Model { version: VERSION, ..findings.model }, is_whole))
    }

    fn must_stop(&self) -> bool {
        is_interrupted() || Instant::now() >= self.deadline
    }

    fn round(&self, batches: &[Batch]) -> Result<Harvest> {
        let (next, harvest) = (AtomicUsize::new(0), Mutex::new(Harvest::default()));
        let work = |slot| {
            let mut queue = std::iter::from_fn(|| batches.get(next.fetch_add(1, Relaxed)));
            queue.try_for_each(|batch| self.try_all(slot, batch, &harvest))
        };
        let outcome = std::thread::scope(|scope| {
            let slots = 0..self.jobs.min(batches.len());
            let workers: Vec<_> = slots.map(|slot| scope.spawn(move || work(slot))).collect();
            workers.into_iter().try_for_each(|it| it.join().expect("no thread panics"))
        });
        if !is_interrupted() {
            outcome?;
        }
        Ok(harvest.into_inner().expect("no thread panics"))
    }

    fn try_all(&self, slot: usize, batch: &Batch, harvest: &Mutex<Harvest>) -> Result<()> {
        let mut done = 0;
        while done < batch.events.len() && !self.must_stop() {
            let report = self.launch(slot, batch, done)?;
            let (events, count) = (&batch.events[done..], report.outcomes.len());
            let mut harvest = harvest.lock().expect("no thread panics");
            harvest.outcomes.extend(events.iter().copied().zip(report.outcomes));
            harvest.faults.extend(report.late_fault.map(|it| (events[..=count].to_vec(), it)));
            done += count;
            self.progress.tried.fetch_add(count, Relaxed);
            (self.show)(&self.progress);
        }
        Ok(())
    }

    fn launch(&self, slot: usize, batch: &Batch, from: usize) -> Result<Report> {
        self.progress.launches.fetch_add(1, Relaxed);
        // Plays of one name take turns.
        let name = format!("{} ripped in {slot}", self.test.name);
        let job = Job {
            test: Test { name: name.clone(), ..self.test.clone() },
            route: batch.route.clone(),
            window: batch.window.clone(),
            trials: batch.trials[from..].to_vec(),
            time_left: self.deadline.saturating_duration_since(Instant::now()),
        };
        worker::call(trial::WORKER, &job).inspect_err(|_| Folder::remove_abandoned(&name))?
    }
}

fn batches(flow: &Flow, promises: &[Promise]) -> Vec<Batch> {
    let events = &flow.model.events;
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for (number, event) in events.iter().enumerate().filter(|it| it.1.state == State::Untried) {
        let menu_of = |&it: &usize| flow.sites[it].under.filter(|&it| events[it].opens_pop_up());
        let mut walk = Walk::new(flow);
        walk.lead_to(std::iter::successors(Some(number), menu_of).last().unwrap_or(number));
        let route = walk.take_lines();
        walk.reach(number);
        let approach = walk.take_lines();
        walk.perform(number, &event.text);
        let trial = Trial { approach, lines: walk.take_lines() };
        places.entry((flow.sites[number].window, route)).or_default().push((number, trial));
    }
    let mut batches = Vec::new();
    for ((window, route), mut trials) in places {
        trials.sort_by_key(|(number, _)| promises[*number]);
        batches.extend(trials.chunks(BATCH).map(|trials| {
            let (events, trials) = trials.iter().cloned().unzip();
            let window = flow.model.windows[window].selector.clone();
            Batch { route: route.clone(), window, events, trials }
        }));
    }
    batches
}
