//! Commands that hand something to the judge: pictures, their masks, and files.

use super::components::with_path;
use super::hidden::{drawn_rect, hidden_part};
use super::{Player, place_of_step};
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::judge::{Check, Hidden, Judge, Scene};
use crate::model::{Mask, Role, Widget};
use crate::script::{self, Step, Target};
use crate::session::Session;
use crate::visual::{Environment, Picture, PixelHash, Tolerance};

/// A rectangle of the screen. Its widgets are fetched only if the judge asks.
pub struct Subject<'s> {
    pub session: &'s mut Session,
    pub rect: Rect,
    /// None for the whole desktop.
    pub widget: Option<Widget>,
    pub hidden: Option<Hidden>,
}

impl Scene for Subject<'_> {
    fn rect(&self) -> Rect {
        self.rect
    }

    fn hash(&mut self) -> Result<PixelHash> {
        Ok(self.session.true_screen()?.hash(self.rect))
    }

    fn picture(&mut self) -> Result<Picture> {
        Ok(self.session.true_screen()?.picture().crop(self.rect))
    }

    fn widgets(&mut self) -> Result<Widget> {
        // Widgets are wanted when a picture is stored, and so then is the environment.
        self.session.note_mapped_files();
        self.widget.clone().map_or_else(|| self.session.widgets(), Ok)
    }

    fn desktop(&mut self) -> Result<Widget> {
        self.session.widgets()
    }

    fn environment(&mut self) -> Option<Environment> {
        Some(self.session.environment())
    }
}

impl<'s> Subject<'s> {
    /// What can be seen of a target, or the whole screen.
    pub fn of(session: &'s mut Session, target: Option<&Target>) -> Result<Self> {
        session.require_first_window()?;
        let Some(target @ Target { widget: selector, .. }) = target else {
            return Ok(Self {
                rect: session.display().current_bounds()?,
                widget: None,
                session,
                hidden: None,
            });
        };
        let tree = session.widgets_for(selector)?;
        let (rect, widget, hidden) = with_path(session, &tree, target, |session, path| {
            let widget = path.last().copied().unwrap_or(&tree);
            let rect = match widget.role {
                Role::App => widget.rect.intersection(tree.rect),
                _ => drawn_rect(path),
            };
            Ok((rect, widget.clone(), hidden_part(session, path, selector)?))
        })?;
        let rect =
            rect.ok_or_else(|| Error::Failed(format!("no part of `{selector}` is on the screen")))?;
        Ok(Self { rect, widget: Some(widget), session, hidden })
    }
}

impl Player<'_> {
    /// The settings' tolerance, with a picture's own overrides. Its `pixels 0` means none.
    pub fn tolerance(&self, own: script::Tolerance) -> Tolerance {
        let settings = &self.test.settings;
        Tolerance {
            pixels: own.pixels.unwrap_or(settings.pixels),
            colour_distance: own.distance.unwrap_or(settings.distance),
            similarity: own.similarity.or(settings.similarity).filter(|_| own.pixels != Some(0)),
        }
    }

    pub(super) fn compare(
        &mut self,
        step: &Step,
        target: Option<&Target>,
        name: &str,
        own: script::Tolerance,
        allows_hidden: bool,
    ) -> Result<()> {
        let masks = &self.mask_rects()?;
        let Subject { rect, widget, hidden, .. } = Subject::of(&mut self.session, target)?;
        let check = Check {
            name,
            selector: &target.map(|target| target.widget.to_string()).unwrap_or_default(),
            widget: target.map_or("screen", |target| target.widget.keyword()),
            place: &place_of_step(step),
            masks,
            tolerance: self.tolerance(own),
            hidden,
            allows_hidden,
        };
        self.with_judge(|session, judge| {
            judge.checkpoint(&check, &mut Subject { session, rect, widget, hidden: None })
        })
    }

    /// Has the judge, if there is one, look at a picture, and prints what it says.
    pub fn with_judge(
        &mut self,
        look: impl FnOnce(&mut Session, &mut Judge) -> Result<String>,
    ) -> Result<()> {
        self.note_loaded_files();
        let Some(judge) = &mut self.judge else { return Ok(()) };
        // Storing pictures, or a person's pondering, is not the test's time.
        let lines = self.session.off_the_clock(|session| look(session, judge))?;
        judge.remark(self.session.output(), &lines);
        Ok(())
    }

    /// A mask follows its widget, and covers nothing while that is not showing.
    pub fn mask_rects(&mut self) -> Result<Vec<Rect>> {
        let needs_widgets = self.masks.iter().any(|mask| matches!(mask, Mask::Widget(_)));
        let mut tree = if needs_widgets { self.session.widgets()? } else { Widget::default() };
        for mask in &self.masks {
            if let Mask::Widget(selector) = mask {
                self.session.add_drawn(&mut tree, selector)?;
            }
        }
        let rects_of = |mask: &Mask| match mask {
            Mask::Rect(rect) => vec![*rect],
            Mask::Widget(selector) => {
                selector.find_all(&tree).iter().map(|widget| widget.rect).collect()
            }
        };
        Ok(self.masks.iter().flat_map(rects_of).collect())
    }

    pub(super) fn mask(&mut self, mask: &Mask) -> Result<()> {
        if let Mask::Widget(selector) = mask {
            selector.find(&self.session.widgets_for(selector)?)?;
        }
        self.masks.push(mask.clone());
        Ok(())
    }
}
