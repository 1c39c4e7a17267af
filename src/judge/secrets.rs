//! Shows the judge a scene from which the test's secrets have been taken out.

use super::checkpoint::shift;
use super::{Judge, Scene};
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::model::Widget;
use crate::visual::{Environment, Picture, PixelHash, Rules, conceal_pixels, conceal_widgets};

pub struct Concealed<'a> {
    scene: &'a mut dyn Scene,
    picture: Picture,
    widgets: Widget,
    /// Never to be stored. It is for a baseline that was recorded with the secrets in it.
    pub plain: Picture,
}

impl Scene for Concealed<'_> {
    fn rect(&self) -> Rect {
        self.scene.rect()
    }

    fn hash(&mut self) -> Result<PixelHash> {
        Ok(self.picture.hash())
    }

    fn picture(&mut self) -> Result<Picture> {
        Ok(self.picture.clone())
    }

    fn widgets(&mut self) -> Result<Widget> {
        Ok(self.widgets.clone())
    }

    fn environment(&mut self) -> Option<Environment> {
        self.scene.environment()
    }
}

impl Judge {
    pub(super) fn conceal<'a>(
        &mut self,
        scene: &'a mut dyn Scene,
        rules: &Rules,
    ) -> Result<Concealed<'a>> {
        let (area, secrets) = (scene.rect(), &self.setup.secrets);
        let (plain, mut widgets, mut desktop) =
            (scene.picture()?, scene.widgets()?, scene.desktop()?);
        shift(&mut desktop, -area.x, -area.y);
        let mut picture = plain.clone();
        if conceal_pixels(&mut picture, &desktop, &rules.masks, secrets) {
            self.notes.push(format!(
                "where {} may be drawn but cannot be located, pictures have a mosaic of the hash of \
                 their pixels",
                Vec::from_iter(secrets.names()).join(" or ")
            ));
        }
        conceal_widgets(&mut widgets, secrets);
        Ok(Concealed { scene, picture, widgets, plain })
    }

    /// Whether a recorded checkpoint may show this test's secrets, so that it is never copied.
    pub(super) fn is_exposed(&self, recorded: usize) -> bool {
        !self.setup.secrets.is_empty() && !self.recorded.checkpoints[recorded].concealed
    }

    /// Whether the plain picture passes against a checkpoint that [`Self::is_exposed`].
    pub(super) fn passes_exposed(
        &mut self,
        recorded: usize,
        plain: &Picture,
        rules: &Rules,
    ) -> bool {
        self.is_exposed(recorded) && !self.setup.mode.records() && {
            self.notes.push("its baseline may hold a secret; record it again with `xqa -r`".into());
            self.recorded.checkpoints[recorded].shot(plain.hash()).is_some()
                || self.allows(recorded, plain, rules)
        }
    }
}
