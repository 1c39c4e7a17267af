//! Judges a stored baseline as if it were a play, to compare two versions of one.

use super::steady::Steadier;
use super::{Baseline, Ending, Judge, Place, Seen, Setup, baseline_problem};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::results::{Problem, ProblemKind, Verdict};
use crate::visual::{Album, Checkpoint, Rules, Shot, Vis};
use std::io::ErrorKind::NotFound;

/// How `new` differs from the baseline of `setup`. Either may lack its files.
pub fn compare_baselines(setup: Setup, new: &Baseline) -> Result<Verdict> {
    let mut judge = Judge::new(setup)?;
    let (old, snapshot) = (judge.setup.baseline.clone(), new.read());
    let old_fault = judge.vis_fault.take().map(|fault| (&old.vis, fault));
    let (vis, new_fault) = match snapshot.vis.and_then(Vis::open) {
        Ok(vis) => (Some(vis), None),
        Err(fault) => (None, Some((&new.vis, fault))),
    };
    match old_fault.into_iter().chain(new_fault).find(|(_, fault)| fault.kind() != NotFound) {
        Some(_) if std::fs::read(&old.vis).ok() == std::fs::read(&new.vis).ok() => {}
        Some((path, fault)) => judge
            .problems
            .push(baseline_problem(path.file_name().unwrap_or_default().as_ref(), &fault)),
        None => judge.compare_pictures(vis)?,
    }
    let steadier = Steadier::new(&judge.setup, Ending::of(b""))?;
    let [was, is] = [&judge.snapshot.prt, &snapshot.prt]
        .map(|prt| steadier.recorded(prt.as_deref().unwrap_or_default(), &Vec::new()));
    let output = judge.output_problem(&was, &is);
    judge.problems.extend(output);
    judge.problems.iter_mut().for_each(|problem| problem.place = None);
    Ok(Verdict {
        problems: judge.problems,
        environment: judge.environment_changes,
        ..Verdict::default()
    })
}

impl Judge {
    fn compare_pictures(&mut self, mut vis: Option<Vis>) -> Result<()> {
        if let Some(environment) = vis.as_mut().and_then(|vis| vis.environment().ok()) {
            self.environment_changes = self.changes_of_machine(&environment);
        }
        let checkpoints =
            vis.as_ref().map(|vis| vis.manifest.checkpoints.clone()).unwrap_or_default();
        let mut album = Album { folder: self.album.folder.clone(), vis };
        for checkpoint in checkpoints {
            let guess =
                self.recorded.guess(&checkpoint).map(|index| &self.recorded.checkpoints[index]);
            let is_new = |shot: &&Shot| guess.is_none_or(|old| old.shot(shot.hash).is_none());
            let shot = *checkpoint.pictures.iter().find(is_new).unwrap_or(&checkpoint.pictures[0]);
            let (had, has) = (guess.map_or(1, |old| old.pictures.len()), checkpoint.pictures.len());
            if had != has {
                let message =
                    format!("picture {} has {has} right answers, and had {had}", checkpoint.name);
                self.problems.push(Problem::new(ProblemKind::Picture, message));
            }
            album.unpack(&shot)?;
            self.seen.push(Seen {
                checkpoint: Checkpoint { pictures: vec![shot], ..checkpoint },
                place: Place::default(),
                origin: Point::default(),
                rules: Rules::default(),
                passes: None,
                answer: None,
                refusal: None,
                hidden: None,
            });
        }
        self.judge_pictures(true).map(drop)
    }
}
