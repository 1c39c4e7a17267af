//! The way in for a classic test whose `.vis` is in OSF's format. Those images hold colour codes
//! that only the running program can resolve, so the caller compares and the judge keeps count.

use super::lines::NO_IMAGE;
use super::{Check, Judge, Mode};
use crate::base::error::Result;
use crate::results::{PictureChange, Problem, ProblemKind};
use crate::visual::osf::Recording;
use crate::visual::{Picture, Rules, Shot};

#[derive(Debug, Clone, Default)]
pub struct OsfVerdict {
    /// What is wrong, if the image fails.
    pub difference: Option<String>,
    /// The recorded image in today's colours, and the current one, for the report.
    pub pictures: Option<(Picture, Picture)>,
}

impl Judge {
    pub fn has_osf_baseline(&self) -> bool {
        matches!(self.setup.mode, Mode::Compare | Mode::Ask)
            && Recording::is_at(&self.setup.compared().vis)
    }

    /// Says that the caller has read the `.vis`, and will use [`Self::osf_checkpoint`].
    pub fn use_osf(&mut self, images: usize) {
        self.osf_images = Some(images);
        self.vis_fault = None;
    }

    /// `compare` gets the image's index, from 0, and is not called once the images are used up.
    pub fn osf_checkpoint(
        &mut self,
        check: &Check,
        compare: impl FnOnce(usize) -> Result<OsfVerdict>,
    ) -> Result<String> {
        let index = self.checkpoints;
        self.checkpoints += 1;
        self.is_step_off_route = true;
        let (label, place) = ((index + 1).to_string(), Some(check.place.clone()));
        if Some(index) >= self.osf_images {
            let message = format!("picture {label} has no image in OSF's recording");
            self.problems.push(Problem { place, ..Problem::new(ProblemKind::Added, message) });
            return Ok(NO_IMAGE.into());
        }
        let OsfVerdict { difference, pictures } = compare(index)?;
        let mut lines = String::new();
        let Some(difference) = difference else { return Ok(lines) };
        self.film.keep_from_here();
        let mut problem = Problem { kind: ProblemKind::Picture, ..Problem::default() };
        if let Some((old, new)) = pictures.filter(|_| self.setup.secrets.is_empty()) {
            self.dump(&new)?;
            lines = self.difference_lines(check, old.size(), Some(&old), &new, &Rules::default());
            let change = PictureChange {
                label: label.clone(),
                recorded: Some(self.keep(&old)?),
                current: Some(self.keep(&new)?),
                ..PictureChange::default()
            };
            problem = self.picture_problem(change, None)?;
        }
        let message = format!("picture {label} differs from OSF's: {difference}");
        let problem = Problem { message, place, ..problem };
        if self.setup.mode == Mode::Ask {
            let answer = self.ask(&problem, false)?;
            lines += answer.line();
            if answer.accepts() {
                return Ok(lines);
            }
        }
        self.problems.push(problem);
        Ok(lines)
    }

    fn keep(&self, picture: &Picture) -> Result<Shot> {
        let shot = Shot::of(picture);
        self.album.add(&shot.picture_entry(), &picture.to_png()?)?;
        Ok(shot)
    }

    pub(super) fn unused_osf_images(&self) -> Option<Problem> {
        let images = self.osf_images.filter(|&images| images > self.checkpoints)?;
        let used = self.checkpoints;
        let message = format!("OSF's recording has {images} images, and the script used {used}");
        Some(Problem::new(ProblemKind::Removed, message))
    }
}
