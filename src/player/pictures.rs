//! Commands that hand something to the judge: pictures, their masks, and files.

use super::aim::visible_rect;
use super::{Player, place_of};
use crate::error::{Blame, Error, Result};
use crate::geometry::Rect;
use crate::judge::{Check, Judge, Scene};
use crate::script::{self, Mask, Step, Target};
use crate::visual::{Environment, Picture, PixelHash, Tolerance};
use crate::widgets::{Role, Widget};
use std::io::Read;
use std::path::Path;

const LARGEST_FILE: u64 = 16 << 20;

/// A rectangle of the screen. Its widgets are fetched only if the judge asks.
pub struct View<'p, 'a> {
    pub player: &'p mut Player<'a>,
    pub rect: Rect,
    /// None for the whole desktop.
    pub widget: Option<Widget>,
}

impl Scene for View<'_, '_> {
    fn rect(&self) -> Rect {
        self.rect
    }

    fn hash(&mut self) -> Result<PixelHash> {
        Ok(self.player.desktop.screen()?.hash(self.rect))
    }

    fn picture(&mut self) -> Result<Picture> {
        Ok(self.player.desktop.screen()?.picture().crop(self.rect))
    }

    fn widgets(&mut self) -> Result<Widget> {
        // Widgets are wanted when a picture is stored, and so then is the environment.
        self.player.desktop.note_mapped_files();
        self.widget.clone().map_or_else(|| self.player.widgets(), Ok)
    }

    fn environment(&mut self) -> Option<Environment> {
        self.player.desktop.note_mapped_files();
        Some(self.player.desktop.environment())
    }
}

impl<'a> Player<'a> {
    /// What can be seen of a target, or the whole screen.
    pub fn view(&mut self, target: Option<&Target>) -> Result<View<'_, 'a>> {
        let Some(target @ Target { widget: selector, .. }) = target else {
            return Ok(View { rect: self.desktop.display.bounds(), widget: None, player: self });
        };
        let tree = self.widgets_for(selector)?;
        let (rect, widget) = self.with_path(&tree, target, |_, path| {
            let widget = path.last().copied().unwrap_or(&tree);
            let rect = match widget.role {
                Role::App => widget.rect.intersection(tree.rect),
                _ => visible_rect(path),
            };
            Ok((rect, widget.clone()))
        })?;
        let rect =
            rect.ok_or_else(|| Error::Failed(format!("no part of `{selector}` is on the screen")))?;
        Ok(View { rect, widget: Some(widget), player: self })
    }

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
    ) -> Result<()> {
        let check = Check {
            name,
            selector: &target.map(|target| target.widget.to_string()).unwrap_or_default(),
            widget: target.map_or("screen", |target| target.widget.keyword()),
            place: &place_of(&step.position),
            masks: &self.mask_rects()?,
            tolerance: self.tolerance(own),
        };
        if self.judge.is_none() {
            return self.view(target).map(drop);
        }
        self.with_judge(|player, judge| judge.checkpoint(&check, &mut player.view(target)?))
    }

    /// Has the judge, if there is one, look at a picture, and prints what it says.
    pub fn with_judge(
        &mut self,
        look: impl FnOnce(&mut Self, &mut Judge) -> Result<String>,
    ) -> Result<()> {
        let mut judge = self.judge.take();
        let started = std::time::Instant::now();
        let lines = judge.as_mut().map(|judge| look(self, judge)).transpose();
        self.judge = judge;
        // Storing pictures, or a person's pondering, is not the test's time.
        self.desktop.supervisor.deadline += started.elapsed();
        self.print(lines?.unwrap_or_default());
        Ok(())
    }

    /// A mask follows its widget, and covers nothing while that is not showing.
    pub fn mask_rects(&mut self) -> Result<Vec<Rect>> {
        let needs_widgets = self.masks.iter().any(|mask| matches!(mask, Mask::Widget(_)));
        let tree = if needs_widgets { self.widgets()? } else { Widget::default() };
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
            selector.find(&self.widgets_for(selector)?)?;
        }
        self.masks.push(mask.clone());
        Ok(())
    }

    pub(super) fn print_file(&mut self, path: &Path) -> Result<()> {
        let real = path
            .strip_prefix("~")
            .map_or(self.work.join(path), |rest| self.desktop.folder.home().join(rest));
        let mut bytes = Vec::new();
        let read = std::fs::metadata(&real).and_then(|file| {
            match file.is_file() && file.len() <= LARGEST_FILE {
                true => std::fs::File::open(&real)?.read_to_end(&mut bytes),
                false => Err(std::io::Error::other(format!(
                    "it is no file of at most {} MiB",
                    LARGEST_FILE >> 20
                ))),
            }
        });
        read.blame(Error::Failed, format_args!("cannot compare {}", path.display()))?;
        let name = path.display();
        if bytes.contains(&0) {
            let hash = xxhash_rust::xxh3::xxh3_64(&bytes);
            self.print(format!("File {name}: {} bytes with hash x{hash:016x}", bytes.len()));
        } else {
            let is_unfinished = bytes.last().is_some_and(|&last| last != b'\n');
            self.print(format!("File {name}:"));
            self.print(bytes);
            self.print(format!(
                "End of {name}{}",
                if is_unfinished { ", with no final newline" } else { "" }
            ));
        }
        Ok(())
    }
}
