//! How much of a widget its picture would lack.

use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::judge::Hidden;
use crate::model::{Role, Selector, Widget};
use crate::session::Session;

/// What is left of a widget, as rectangles that do not overlap, and what took the rest.
struct Showing {
    parts: Vec<Rect>,
    causes: Vec<String>,
}

fn area(parts: &[Rect]) -> u64 {
    parts.iter().map(|part| part.width as u64 * part.height as u64).sum()
}

/// The parts of `rect` above, below and beside `cover`.
fn around(rect: Rect, cover: Rect) -> Vec<Rect> {
    let Some(cut) = rect.intersection(cover) else { return vec![rect] };
    let parts = [
        Rect { height: cut.y - rect.y, ..rect },
        Rect { y: cut.bottom(), height: rect.bottom() - cut.bottom(), ..rect },
        Rect { x: rect.x, width: cut.x - rect.x, ..cut },
        Rect { x: cut.right(), width: rect.right() - cut.right(), ..cut },
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect()
}

impl Showing {
    fn change(&mut self, parts: Vec<Rect>, cause: impl FnOnce() -> Result<String>) -> Result<()> {
        if area(&parts) < area(&self.parts) {
            let cause = Some(cause()?).filter(|cause| !self.causes.contains(cause));
            self.causes.extend(cause);
        }
        self.parts = parts;
        Ok(())
    }

    fn clip(&mut self, to: Rect, cause: impl FnOnce() -> String) -> Result<()> {
        self.change(self.parts.iter().filter_map(|part| part.intersection(to)).collect(), || {
            Ok(cause())
        })
    }

    fn cover(&mut self, cover: Rect, cause: impl FnOnce() -> Result<String>) -> Result<()> {
        self.change(self.parts.iter().flat_map(|&part| around(part, cover)).collect(), cause)
    }
}

/// A widget that scrolls is whole as its viewport. So is a row, which is as wide as its table's columns.
fn whole(path: &[&Widget]) -> Rect {
    let widget = path[path.len() - 1];
    let mut rect = widget.rect;
    let is_content = |pair: &&[&Widget]| {
        let is_beside = |it: &&Widget| {
            it.role == Role::ScrollBar
                || it.walk().skip(1).all(|it| it.role == Role::ScrollBar) && !it.children.is_empty()
        };
        pair[0].children.iter().filter(|it| !is_beside(it)).count() == 1
            || pair[0].role == Role::ScrollPane
    };
    for pair in path.windows(2).skip(2).rev().take_while(is_content) {
        rect = rect.intersection(pair[0].rect).unwrap_or(rect);
        if pair[0].role == Role::ScrollPane {
            return rect;
        }
    }
    match (widget.role, path) {
        (Role::Row | Role::Item, [.., table, _]) => {
            let across = Rect { y: widget.rect.y, height: widget.rect.height, ..table.rect };
            widget.rect.intersection(across).unwrap_or(widget.rect)
        }
        _ => widget.rect,
    }
}

/// Whether a parent cuts off what its child draws beyond it.
fn clips(pair: &[&Widget]) -> bool {
    !(pair[1].quirks.overhangs_panels && pair[0].role == Role::Panel && pair[0].window == 0)
}

/// The part of the last widget of `path` that is drawn, and so goes into its picture.
pub fn drawn_rect(path: &[&Widget]) -> Option<Rect> {
    let is_content = whole(path) != path.last()?.rect;
    let clipping = path.windows(2).filter(|pair| is_content || clips(pair)).map(|pair| pair[0]);
    super::aim::visible_rect(&Vec::from_iter(clipping.chain(path.last().copied())))
}

/// `path` leads from the desktop to the widget. Fails if none of that shows.
pub fn hidden_part(session: &Session, path: &[&Widget], name: &Selector) -> Result<Option<Hidden>> {
    let (windows, all): (Vec<_>, Vec<_>) = match path {
        [_, app] => app.children.iter().map(|window| (window.window, window.rect)).unzip(),
        [_, _, window, ..] => (vec![window.window], vec![whole(path)]),
        _ => return Ok(None),
    };
    let mut showing = Showing { parts: Vec::new(), causes: Vec::new() };
    for rect in all.into_iter().filter(|rect| !rect.is_empty()) {
        showing.parts =
            showing.parts.iter().flat_map(|&part| around(part, rect)).chain([rect]).collect();
    }
    let size = area(&showing.parts);
    for pair in path.windows(2).skip(2).rev() {
        if clips(pair) {
            showing.clip(pair[0].rect, || format!("the edge of its {}", pair[0].role))?;
        }
        for cover in pair[0].over(pair[1]).filter(|it| it.quirks.is_inner_window) {
            showing.cover(cover.rect, || Ok(format!("the {}", cover.summary())))?;
        }
    }
    showing.clip(path[0].rect, || "the screen's edge".into())?;
    let display = session.display();
    let top_levels = display.top_levels()?;
    let above = top_levels.iter().skip_while(|top| !windows.contains(&top.client));
    let is_own_pop_up = |window| path[1].children.iter().any(|it| it.window == window);
    for top in above.filter(|top| !windows.contains(&top.client)) {
        if !(top.is_override_redirect && is_own_pop_up(top.client)) {
            let title = || Ok(display.titles(&[top.client])?.concat());
            showing
                .cover(top.frame_rect, || title().map(|it: String| format!("the window {it:?}")))?;
        }
    }
    let (pixels, by) = (size - area(&showing.parts), showing.causes.join(" and "));
    match pixels {
        0 => Ok(None),
        _ if pixels == size => Err(Error::Failed(format!(
            "no part of `{name}` is on the screen: it is hidden by {by}"
        ))),
        _ => Ok(Some(Hidden { pixels, by })),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn rect() -> impl Strategy<Value = Rect> {
        (-20..20, -20..20, 1..30, 1..30)
            .prop_map(|(x, y, width, height)| Rect::new(x, y, width, height))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_around_a_cover_is_all_that_it_leaves(rect in rect(), cover in rect()) {
            let parts = around(rect, cover);
            prop_assert_eq!(area(&parts) + area(rect.intersection(cover).as_slice()), area(&[rect]));
            prop_assert!(parts.iter().all(|it| it.intersection(cover).is_none() && it.intersection(rect) == Some(*it)));
        }
    }
}
