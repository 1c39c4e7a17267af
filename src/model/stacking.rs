//! Which widgets of one window lie on top of which.

use super::{Role, Widget};
use crate::base::geometry::{Point, Rect};

impl Widget {
    pub fn acts_on_click(&self) -> bool {
        use Role::{Button, CheckBox, MenuItem, Radio, Tab};
        matches!(self.role, Button | CheckBox | Radio | MenuItem | Tab)
    }

    /// The siblings that lie over `child` where they meet it: the later ones or the earlier ones,
    /// and always a menu.
    pub fn over<'a>(&'a self, child: &'a Widget) -> impl Iterator<Item = &'a Widget> {
        let is_reversed = child.quirks.lies_over_later_siblings;
        let is_other = move |it: &&Widget| !std::ptr::eq(*it, child);
        // A spot in a widget is no child of it, and means whatever is on top there.
        let siblings =
            if self.children.iter().all(|it| is_other(&it)) { &[] } else { &self.children[..] };
        let later = siblings.iter().rev().take_while(is_other).filter(move |_| !is_reversed);
        let earlier = siblings.iter().take_while(is_other);
        later
            .chain(earlier.filter(move |it| is_reversed || it.role == Role::Menu))
            .filter(|it| child.role != Role::Menu || it.role == Role::Menu)
    }

    /// The index of each child on the way to the smallest widget that shows at a point. Only those
    /// that are `is_eligible` are entered.
    pub fn steps_to(&self, point: Point, is_eligible: &dyn Fn(&Widget) -> bool) -> Vec<usize> {
        let is_hidden = |child| {
            self.cover_of(child, Rect::new(point.x, point.y, 1, 1)).is_some()
                || self.over(child).any(|it| it.quirks.is_opaque && it.rect.contains(point))
        };
        let children = self.children.iter().enumerate();
        let showing =
            children.filter(|(_, it)| it.rect.contains(point) && is_eligible(it) && !is_hidden(it));
        let ways = showing.map(|(at, it)| [vec![at], it.steps_to(point, is_eligible)].concat());
        let size = |steps: &Vec<usize>| {
            let rect = steps.iter().fold(self, |parent, &step| &parent.children[step]).rect;
            i64::from(rect.width) * i64::from(rect.height)
        };
        ways.min_by_key(size).unwrap_or_default()
    }

    /// A widget over `child` that is certain to take every click in `area`. A panel, label or
    /// image may let clicks through.
    pub fn cover_of<'a>(&'a self, child: &'a Widget, area: Rect) -> Option<&'a Widget> {
        let covers = |it: &&Widget| it.rect.intersection(area) == Some(area);
        let is_solid = |it: &&Widget| {
            it.acts_on_click()
                || it.quirks.is_inner_pop_up
                || matches!(it.role, Role::Menu | Role::Entry | Role::Text)
        };
        self.over(child).filter(covers).flat_map(Widget::walk).filter(is_solid).find(covers)
    }
}
