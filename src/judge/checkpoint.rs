//! What the judge does while the test waits at a checkpoint.

use super::{Check, Hidden, Judge, Mode, Scene, Seen};
use crate::base::error::{Error, Result};
use crate::base::text::plural;
use crate::model::Widget;
use crate::visual::{Checkpoint, Picture, Rules, Shot, Tolerance};

impl Judge {
    /// Judges a picture, and gives the lines that belong in the test's output.
    pub fn checkpoint(&mut self, check: &Check, scene: &mut dyn Scene) -> Result<String> {
        self.is_step_off_route = true;
        self.checkpoints += 1;
        if self.setup.mode == Mode::NoPictures {
            return Ok(String::new());
        }
        let area = scene.rect();
        if area.is_empty() {
            return Err(Error::Failed(format!("{} has no pixels on the screen", check.selector)));
        }
        let (width, height) = (area.width as u32, area.height as u32);
        let masks = check.masks.iter().filter_map(|mask| mask.intersection(area));
        let mut rules = Rules {
            masks: masks.map(|mask| mask.moved(-area.x, -area.y)).collect(),
            tolerance: check.tolerance,
        };
        if rules.mask_all(area.moved(-area.x, -area.y)) {
            return Err(Error::Failed(format!(
                "picture {} is wholly masked, so it would compare nothing",
                check.name
            )));
        }
        let refusal = self.judge_hidden_part(check)?;
        if self.setup.mode == Mode::Record {
            // An old picture is kept only if it is the same outside the masks.
            rules.tolerance = Tolerance::default();
        }
        let mut concealed;
        let (scene, plain): (&mut dyn Scene, _) = match self.setup.secrets.is_empty() {
            true => (scene, None),
            false => {
                concealed = self.conceal(scene, &rules)?;
                let plain = std::mem::take(&mut concealed.plain);
                (&mut concealed, Some(plain))
            }
        };
        let mut shot = Shot { width, height, hash: scene.hash()?, tree: None };
        let mut checkpoint = Checkpoint {
            name: self.setup.secrets.conceal_parts(check.name),
            selector: self.setup.secrets.conceal_parts(check.selector),
            concealed: plain.is_some(),
            route: self.route,
            after: self.last_step,
            pictures: vec![shot],
        };
        let guess = self.recorded.guess(&checkpoint);
        let known = guess.and_then(|index| self.recorded.checkpoints[index].shot(shot.hash));
        let mut passes = known.is_some();
        shot.tree = known.and_then(|known| known.tree);
        passes |=
            guess.zip(plain).is_some_and(|(it, plain)| self.passes_exposed(it, &plain, &rules));

        let recording = self.setup.mode.records();
        let mut picture = None;
        if !passes {
            let picture = picture.insert(scene.picture()?);
            if !self.album.has(&shot.picture_entry()) {
                self.album.add(&shot.picture_entry(), &picture.to_png()?)?;
            }
            passes = guess.is_some_and(|index| self.allows(index, picture, &rules));
        }
        if recording || !passes {
            let mut tree = scene.widgets()?;
            shift(&mut tree, -area.x, -area.y);
            self.album.add_tree(&mut shot, &tree)?;
        }
        checkpoint.pictures[0] = shot;
        let place = check.place.clone();
        let passes = guess.filter(|_| passes);
        let (origin, hidden) = (area.origin(), check.hidden.clone().filter(|_| refusal.is_some()));
        let mut seen =
            Seen { checkpoint, place, origin, rules, passes, answer: None, refusal, hidden };
        let mut lines = String::new();
        if let Some(picture) =
            picture.filter(|_| passes.is_none() && self.setup.mode != Mode::Record)
        {
            self.film.keep_from_here();
            lines = self.failure_lines(check, guess, &picture, &seen.rules)?;
            drop(picture);
            if let Some(index) = guess.filter(|_| self.setup.mode == Mode::Ask) {
                if let Some(now) = scene.environment() {
                    self.compare_environment(&now);
                }
                lines += self.ask_about_picture(index, &mut seen)?;
            }
        }
        self.seen.push(seen);
        Ok(lines)
    }

    /// A recording refuses a picture that lacks a part of its widget. A comparison notes it, and
    /// gives the reason for which `accept` will refuse it.
    fn judge_hidden_part(&mut self, check: &Check) -> Result<Option<String>> {
        let Some(Hidden { pixels, by }) = check.hidden.as_ref().filter(|_| !check.allows_hidden)
        else {
            return Ok(None);
        };
        let why = format!(
            "picture {} lacks {} of {}, hidden by {by}; bring all of it into view, or add the \
             option `shown` to take only what shows",
            check.name,
            plural(*pixels as usize, "pixel"),
            check.selector
        );
        if self.setup.mode.records() {
            return Err(Error::Failed(why));
        }
        self.notes.push(why.clone());
        Ok(Some(why))
    }

    /// Whether masks or a tolerance let `picture` pass for one of a checkpoint's right answers.
    pub(super) fn allows(&mut self, recorded: usize, picture: &Picture, rules: &Rules) -> bool {
        let answers = self.recorded.checkpoints[recorded].pictures.iter();
        !rules.is_exact()
            && answers
                .filter(|shot| shot.size() == picture.size())
                .any(|shot| self.album.picture(shot).is_ok_and(|old| rules.allow(&old, picture)))
    }
}

/// A stored tree is placed on its picture, so that moving the window changes nothing.
pub(super) fn shift(widget: &mut Widget, dx: i32, dy: i32) {
    if !widget.rect.is_empty() {
        widget.rect = widget.rect.moved(dx, dy);
    }
    widget.children.iter_mut().for_each(|child| shift(child, dx, dy));
}
