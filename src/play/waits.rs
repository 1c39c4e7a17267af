//! Commands that let time pass until something holds: `WaitFor`, `WaitGone` and `WaitStill`.

use super::Player;
use super::expect::check;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::model::{Selector, Widget};
use crate::script::Condition;
use crate::session::{Owed, Session};
use crate::visual::Rules;
use std::time::Duration;

pub fn wait_for(
    session: &mut Session,
    selector: &Selector,
    condition: Option<&Condition>,
) -> Result<()> {
    // The widget's pixels at the last instant at which the condition did not hold.
    let mut stale = None;
    let holds = |session: &mut Session, tree: &Widget| {
        let found = selector.find_all(tree);
        if !found.is_empty() && check(session, tree, selector, condition).is_ok() {
            return Ok(true);
        }
        let area = found.first().and_then(|widget| widget.rect.intersection(tree.rect));
        stale = area.map(|area| session.screen().map(|it| (area, it.hash(area)))).transpose()?;
        Ok(false)
    };
    if session.wait_reaching(Some(selector), holds)? {
        stale.into_iter().for_each(|(area, before)| session.owe(Owed::Frame { area, before }));
        return Ok(());
    }
    session.await_attention()?;
    let tree = session.widgets_reaching(selector)?;
    check(session, &tree, selector, condition).map_err(|error| after_waiting(session, error))
}

fn after_waiting(session: &Session, error: Error) -> Error {
    match error {
        Error::Failed(why) => {
            Error::Failed(format!("after waiting {:?}: {why}", session.settings().wait_limit))
        }
        other => other,
    }
}

impl Player<'_> {
    pub(super) fn wait_gone(&mut self, selector: &Selector) -> Result<()> {
        let (session, mut has_matched) = (&mut self.session, false);
        session.require_first_window()?;
        let tree = session.widgets()?;
        session.with_late_pages(tree, Session::widgets, |it| !selector.find_all(it).is_empty())?;
        let is_gone = |session: &mut Session, tree: &Widget| {
            let is_showing = !selector.find_all(tree).is_empty();
            has_matched |= is_showing;
            // No answer is not the same as no widgets.
            Ok(!is_showing && session.unreadable_program()?.is_none())
        };
        let is_gone = session.wait_reaching(Some(selector), is_gone)?;
        self.sightings.note(selector, has_matched);
        if is_gone {
            return Ok(());
        }
        session.await_attention()?;
        let why = match session.unreadable_program()? {
            Some(name) => {
                format!("the widgets of `{name}` cannot be read, so `{selector}` may be showing")
            }
            None => format!("`{selector}` is still showing"),
        };
        Err(after_waiting(session, Error::Failed(why)))
    }

    /// Lets time pass until the screen, outside the masks, has stayed the same for `rest`.
    pub(super) fn wait_still(&mut self, rest: Duration) -> Result<()> {
        let rules = Rules { masks: self.mask_rects()?, ..Rules::default() };
        let session = &mut self.session;
        let (bounds, end): (Rect, _) =
            (session.display().bounds(), session.now() + session.settings().wait_limit);
        while session.now() <= end {
            let screen = session.screen()?;
            let (hash, picture) =
                (screen.hash(bounds), (!rules.is_exact()).then(|| screen.picture().clone()));
            let has_changed = |session: &mut Session| {
                let screen = session.screen()?;
                Ok(screen.hash(bounds) != hash
                    && picture.as_ref().is_none_or(|old| !rules.allow(old, screen.picture())))
            };
            if !session.wait_until(rest, has_changed)? {
                return Ok(());
            }
        }
        let why = format!("the screen has not rested for {rest:?}; `Mask` what never does");
        Err(after_waiting(session, Error::Failed(why)))
    }
}
