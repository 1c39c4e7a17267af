//! `CompareVisual`: what QATS took a picture of, and which kind of baseline judges it.

use super::{Classic, osf};
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::judge::{Check, Judge, Scene};
use crate::model::{Handle, Selector, Widget};
use crate::play::{Subject, place_of};
use crate::probe::classic::FLAT_VARIABLE;
use crate::script::Step;
use crate::toolkits::xt::motif::Tree;
use crate::visual::osf::Recording;
use crate::visual::{Environment, Picture, PixelHash};

/// A gadget stands for its parent, and a scrolled text or list for its scrolled window.
fn pictured(tree: &Tree, node: usize) -> usize {
    let node = tree.lineage(node).find(|&it| tree.nodes[it].is_a("Core")).unwrap_or(node);
    let is_scrollable = tree.nodes[node].is_a("XmText") || tree.nodes[node].is_a("XmList");
    let is_its_window =
        |&parent: &usize| tree.nodes[parent].classes().next() == Some("XmScrolledWindow");
    tree.nodes[node].parent.filter(is_its_window).filter(|_| is_scrollable).unwrap_or(node)
}

/// The place of a widget, which need not be showing.
struct Unshown<'s> {
    subject: Subject<'s>,
    handle: Handle,
}

impl Scene for Unshown<'_> {
    fn rect(&self) -> Rect {
        self.subject.rect
    }

    fn hash(&mut self) -> Result<PixelHash> {
        self.subject.hash()
    }

    fn picture(&mut self) -> Result<Picture> {
        self.subject.picture()
    }

    fn widgets(&mut self) -> Result<Widget> {
        let found = self.subject.widgets()?.walk().find(|it| it.handle == self.handle).cloned();
        Ok(found.unwrap_or(Widget { rect: self.subject.rect, ..Widget::default() }))
    }

    fn desktop(&mut self) -> Result<Widget> {
        self.subject.desktop()
    }

    fn environment(&mut self) -> Option<Environment> {
        self.subject.environment()
    }
}

impl Classic<'_, '_> {
    pub(super) fn open_recording(&mut self) -> Result<()> {
        if let Some(judge) = self.player.judge.as_mut().filter(|judge| judge.has_osf_baseline()) {
            let recording = Recording::open(&self.player.test.vis).map_err(osf::unusable)?;
            judge.use_osf(recording.sizes().len());
            self.player.session.set_variable(&FLAT_VARIABLE.to_string_lossy(), "1");
            self.state.recording = Some(recording);
        }
        Ok(())
    }

    fn on_screen(&self, tree: &Tree, node: usize) -> Result<Rect> {
        let widget = &tree.nodes[node];
        let rect = widget.rect.intersection(self.player.session.display().bounds());
        rect.ok_or_else(|| Error::Failed(format!("no part of `{}` is on the screen", widget.name)))
    }

    pub(super) fn pictured_rect(&mut self, selector: &Selector) -> Result<Rect> {
        let (tree, node) = self.find(selector, &[])?;
        self.on_screen(&tree, pictured(&tree, node))
    }

    pub(super) fn compare(&mut self, step: &Step, selector: &Selector, name: &str) -> Result<()> {
        let colours = if self.state.recording.is_some() { osf::wanted() } else { Vec::new() };
        let (tree, node) = self.find(selector, &colours)?;
        let node = pictured(&tree, node);
        let rect = self.on_screen(&tree, node)?;
        let check = Check {
            name,
            selector: selector.keyword(),
            widget: &tree.nodes[node].name,
            place: &place_of(&step.position),
            masks: &self.player.mask_rects()?,
            tolerance: self.player.tolerance(Default::default()),
            hidden: None,
            allows_hidden: false,
        };
        let recording = self.state.recording.as_ref();
        let handle = crate::toolkits::xt::handle(tree.pid, &tree.nodes[node]);
        self.player.with_judge(|session, judge: &mut Judge| match recording {
            Some(recording) => judge.osf_checkpoint(&check, |index| {
                let image = recording.image(index).map_err(osf::unusable)?;
                osf::compare(session.for_toolkit(), &tree, rect, &image, &check)
            }),
            None => judge.checkpoint(
                &check,
                &mut Unshown {
                    subject: Subject { session, rect, widget: None, hidden: None },
                    handle,
                },
            ),
        })
    }
}
