//! `StoreVisual` and `CompareStoredVisual`: two pictures of one play, with no baseline.

use super::Player;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::visual::{Difference, Rules};

impl Player<'_> {
    pub fn store_picture(&mut self, rect: Rect, id: &str) -> Result<()> {
        self.stored.insert(id.into(), self.session.screen()?.picture().crop(rect));
        Ok(())
    }

    pub fn compare_stored_picture(&mut self, rect: Rect, id: &str) -> Result<()> {
        let current = self.session.screen()?.picture().crop(rect);
        let masks = self.mask_rects()?.iter().map(|mask| mask.moved(-rect.x, -rect.y)).collect();
        let rules = Rules { masks, tolerance: self.tolerance(Default::default()) };
        let stored = self.stored.get(id).ok_or_else(|| {
            let hint = crate::base::source::suggestion(id, self.stored.keys());
            Error::Failed(format!("no picture is stored as `{id}`{hint}"))
        })?;
        if rules.allow(stored, &current) {
            return Ok(());
        }
        let how =
            Difference::between(stored, &current, &rules).describe(stored.size(), current.size());
        Err(Error::Failed(format!("the picture is not the one stored as `{id}`: {how}")))
    }
}
