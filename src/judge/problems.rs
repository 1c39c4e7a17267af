//! Describes a checkpoint that failed, and leaves its pictures for the report.

use super::{Hidden, Judge, Seen, advice, baseline_problem};
use crate::base::error::Result;
use crate::base::text::plural;
use crate::model::Widget;
use crate::results::{PictureChange, Problem, ProblemKind};
use crate::visual::{Change, ChangeKind, Difference, Digest, explain, parse_colour, signature};

/// More changes or regions than these help nobody, and would swell the results.
const MAX_LISTED: usize = 50;

impl Judge {
    pub(super) fn checkpoint_problem(
        &mut self,
        label: String,
        recorded: Option<usize>,
        seen: Option<&Seen>,
    ) -> Result<Problem> {
        let is_exposed = recorded.is_some_and(|index| self.is_exposed(index));
        let recorded = recorded.map(|index| &self.recorded.checkpoints[index]);
        let current = seen.map(|seen| seen.checkpoint.pictures[0]);
        let change = PictureChange {
            label,
            recorded: recorded.filter(|_| !is_exposed).and_then(|recorded| {
                let other_size = |shot: &&_| {
                    Some(crate::visual::Shot::size(shot)) != current.map(|it| it.size())
                };
                recorded.pictures.iter().min_by_key(other_size).copied()
            }),
            current,
            ..PictureChange::default()
        };
        let Some(seen) = seen else {
            let selector = recorded.map_or("", |recorded| &recorded.selector);
            let message = format!(
                "picture {}, of {selector}, is in the baseline but is no longer compared: \
                 its checkpoint was removed",
                change.label
            );
            return self.lone_picture(ProblemKind::Removed, message, change);
        };
        let problem = if is_exposed {
            let message =
                format!("picture {} changed; the recorded one may show a secret", change.label);
            self.lone_picture(ProblemKind::Picture, message, change)?
        } else if recorded.is_some() {
            self.picture_problem(change, Some(seen))?
        } else {
            let message = match self.vis_fault {
                Some(_) => format!("picture {} has no baseline", change.label),
                None => {
                    format!("picture {} has no baseline: its checkpoint was added", change.label)
                }
            };
            self.lone_picture(ProblemKind::Added, message, change)?
        };
        Ok(Problem { place: Some(seen.place.clone()), ..problem })
    }

    fn lone_picture(
        &mut self,
        kind: ProblemKind,
        message: String,
        change: PictureChange,
    ) -> Result<Problem> {
        let shot = change.recorded.or(change.current);
        if let Some(shot) = &shot {
            if let Err(fault) = self.album.read(&shot.picture_entry()) {
                return Ok(baseline_problem(&self.setup.compared().vis, &fault));
            }
            self.album.unpack(shot)?;
        }
        let signature = shot.map(|shot| Digest::of(format!("{kind:?}{}", shot.hash).as_bytes()));
        Ok(Problem { picture: Some(change), signature, ..Problem::new(kind, message) })
    }

    pub(super) fn picture_problem(
        &mut self,
        mut change: PictureChange,
        seen: Option<&Seen>,
    ) -> Result<Problem> {
        let rules = &seen.map(|seen| seen.rules.clone()).unwrap_or_default();
        let shots = [change.recorded, change.current].into_iter().flatten();
        let views: Result<Vec<_>, _> = shots.clone().map(|shot| self.album.view(&shot)).collect();
        let [old, new] = match views.as_deref() {
            Ok([old, new]) => [old, new],
            Ok(_) => unreachable!("a changed picture has two sides"),
            Err(fault) => return Ok(baseline_problem(&self.setup.compared().vis, fault)),
        };
        shots.into_iter().try_for_each(|shot| self.album.unpack(&shot))?;

        let difference = Difference::between(&old.picture, &new.picture, rules);
        let (was, is) = (old.picture.size(), new.picture.size());
        let colour = parse_colour(&self.setup.colour).unwrap_or(0xff_0000);
        let png = difference.to_png((was.0.max(is.0), was.1.max(is.1)), colour)?;
        let overlay = format!("overlays/{}.png", Digest::of(&png));
        self.album.add(&overlay, &png)?;
        change.overlay = Some(overlay);
        change.pixels = difference.count;
        change.regions = difference.regions().into_iter().take(MAX_LISTED).collect();
        change.changes = explain(old, new, &difference).into_iter().take(MAX_LISTED).collect();

        if let Some(Hidden { pixels, by }) = seen.and_then(|seen| seen.hidden.clone()) {
            let how = format!("hides {} of it", plural(pixels as usize, "pixel"));
            change.changes.insert(0, Change { widget: by, kind: ChangeKind::Appeared, how });
        }
        self.advice
            .extend(seen.iter().flat_map(|it| advice::for_picture(it, old, new, &difference)));
        let [old_texts, new_texts] = [old, new].map(|side| {
            let widgets = side.tree.iter().flat_map(Widget::walk);
            widgets.flat_map(|it| [it.label.as_bytes(), it.text().as_bytes()])
        });
        self.explain_by_age(old_texts.zip(new_texts));

        let verb = self.setup.mode.verb();
        let mut message =
            format!("picture {} {verb}: {}", change.label, difference.describe(was, is));
        if let Some(least) = rules.tolerance.similarity.filter(|_| was == is) {
            let similarity = rules.similarity(&old.picture, &new.picture);
            message += &format!("; the similarity is {similarity:.5}, and {least} is asked");
        }
        Ok(Problem {
            picture: Some(change),
            signature: Some(Digest(signature(&old.picture, &new.picture, &difference))),
            ..Problem::new(ProblemKind::Picture, message)
        })
    }
}
