//! The parts of widgets that are only drawn: rows, characters and arrows.

use super::{ScrollBar, Tree};
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::desktop::Desktop;
use crate::toolkits::probed;

impl Tree {
    fn ask_numbers(&self, desktop: &mut Desktop, question: &str, node: usize) -> Result<Vec<i32>> {
        let address = self.nodes[node].address.to_string();
        let answer = probed::ask(desktop, self.pid, &[question, &address])?.unwrap_or_default();
        Ok(answer.split('\0').map_while(|field| field.parse().ok()).collect())
    }

    /// The rows of a list that are in view, each as wide as the list.
    pub(super) fn rows(&self, desktop: &mut Desktop, node: usize) -> Result<Vec<Rect>> {
        if !self.nodes[node].is_a("XmList") {
            return Ok(Vec::new());
        }
        let (list, numbers) = (self.rect(node.into()), self.ask_numbers(desktop, "rows", node)?);
        let row = |&[top, height]: &[i32; 2]| Rect { y: list.y + top, height, ..list };
        Ok(numbers.as_chunks().0.iter().map(row).collect())
    }

    /// The cell of each character in view, with its position. A cell lies a little to the left, so
    /// that a click on its centre puts the cursor before the character.
    pub(super) fn characters(
        &self,
        desktop: &mut Desktop,
        node: usize,
    ) -> Result<Vec<(i32, Rect)>> {
        let numbers = if self.is_text(node) {
            self.ask_numbers(desktop, "characters", node)?
        } else {
            Vec::new()
        };
        let [ascent, height, places @ ..] = &numbers[..] else { return Ok(Vec::new()) };
        let scrolled = places
            .get(1)
            .filter(|_| self.ignores_scrolling)
            .map_or(0, |first| (self.inset(node).x - first).max(0));
        let origin = self.nodes[node].inner_origin().moved(scrolled, 0);
        let (shift, mut width) = (self.size(node, "highlightThickness").max(1), height / 2);
        let cells = places.as_chunks::<3>().0.array_windows().map(
            |&[[position, x, y], [_, next_x, next_y]]| {
                // The end of a line has no width of its own.
                if next_y == y {
                    width = (next_x - x).abs();
                }
                (position, Rect::new(origin.x + x - shift, origin.y + y - ascent, width, *height))
            },
        );
        Ok(cells.collect())
    }

    fn is_right_to_left(&self, node: usize) -> bool {
        const HORIZONTAL_MASK: i32 = 0x03;
        const RIGHT_TO_LEFT: i32 = 0x01;
        self.size(node, "layoutDirection") & HORIZONTAL_MASK == RIGHT_TO_LEFT
    }

    /// How far a widget's contents lie from its edges.
    fn inset(&self, node: usize) -> Point {
        let edge = self.size(node, "highlightThickness") + self.size(node, "shadowThickness");
        Point::new(edge + self.size(node, "marginWidth"), edge + self.size(node, "marginHeight"))
    }

    /// The first or the last pixel of a text's area.
    pub(super) fn corner(&self, node: usize, is_last: bool) -> Rect {
        let (rect, border) = (self.rect(node.into()), self.nodes[node].border);
        let Point { x, y } = self.inset(node).moved(border + 1, border + 1);
        match is_last {
            true => Rect::new(rect.right() - x, rect.bottom() - y, 1, 1),
            false => Rect::new(rect.x + x, rect.y + y, 1, 1),
        }
    }

    /// A spin box's arrows: the one that decrements, and the one that increments.
    pub(super) fn spin_arrows(&self, node: usize) -> Option<[Rect; 2]> {
        const STACKED_AT_END: i32 = 0;
        const STACKED_AT_BEGINNING: i32 = 1;
        const SPLIT: i32 = 2;
        const FLAT_AT_BEGINNING: i32 = 4;
        self.nodes[node].is_a("XmSpinBox").then_some(())?;
        let (rect, side, inset) =
            (self.rect(node.into()), self.size(node, "arrowSize"), self.inset(node));
        let (first, last) = (inset.x, rect.width - inset.x - side);
        let layout = self.size(node, "arrowLayout");
        let is_stacked = [STACKED_AT_END, STACKED_AT_BEGINNING].contains(&layout)
            && rect.height - 2 * self.size(node, "shadowThickness") >= 2 * side;
        let lefts = match layout {
            STACKED_AT_END if is_stacked => [last, last],
            STACKED_AT_BEGINNING if is_stacked => [first, first],
            STACKED_AT_BEGINNING | FLAT_AT_BEGINNING => [first, first + side],
            SPLIT => [first, last],
            _ => [last - side, last],
        };
        let middle = rect.centre().y;
        let tops = if is_stacked { [middle, middle - side] } else { [middle - side / 2; 2] };
        let mirror =
            |left| if self.is_right_to_left(node) { rect.width - left - side } else { left };
        Some([0, 1].map(|index| Rect::new(rect.x + mirror(lefts[index]), tops[index], side, side)))
    }

    pub(super) fn drop_down_button(&self, node: usize) -> Option<Rect> {
        (self.nodes[node].is_a("XmComboBox") && self.size(node, "comboBoxType") != 0)
            .then_some(())?;
        let (rect, side, inset) =
            (self.rect(node.into()), self.size(node, "arrowSize"), self.inset(node));
        let left = if self.is_right_to_left(node) {
            rect.x + inset.x
        } else {
            rect.right() - inset.x - side
        };
        Some(Rect::new(left, rect.centre().y - side / 2, side, side))
    }

    /// Every drawn part of a widget.
    pub fn parts(&self, desktop: &mut Desktop, node: usize) -> Result<Vec<Rect>> {
        let mut parts = self.rows(desktop, node)?;
        parts.extend(self.characters(desktop, node)?.into_iter().map(|(_, cell)| cell));
        parts.extend(ScrollBar::of(self, node).iter().flat_map(ScrollBar::parts).map(|it| it.1));
        parts.extend(
            self.spin_arrows(node).into_iter().flatten().chain(self.drop_down_button(node)),
        );
        Ok(parts)
    }
}
