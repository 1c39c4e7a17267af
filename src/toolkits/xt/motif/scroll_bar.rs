//! How Motif lays a scroll bar out.

use super::Tree;
use crate::base::geometry::Rect;
use crate::script::{Direction, SliderValue};
use std::ops::Range;

/// Distances are along the bar, from its top or left.
pub struct ScrollBar {
    node: usize,
    rect: Rect,
    is_vertical: bool,
    /// Whether the maximum is at the top or left.
    is_reversed: bool,
    inset: i32,
    arrows: [Range<i32>; 2],
    trough: Range<i32>,
    slider: Range<i32>,
}

impl ScrollBar {
    pub fn of(tree: &Tree, node: usize) -> Option<Self> {
        const VERTICAL: i32 = 1;
        const MAX_ON_TOP_OR_LEFT: [i32; 2] = [0, 2];
        const SHORTEST_SLIDER: i32 = 6;
        if !tree.nodes[node].is_a("XmScrollBar") {
            return None;
        }
        let (rect, size) = (tree.rect(node.into()), |name| tree.size(node, name));
        let is_vertical = size("orientation") == VERTICAL;
        let is_reversed = MAX_ON_TOP_OR_LEFT.contains(&size("processingDirection"));
        let (length, breadth) =
            if is_vertical { (rect.height, rect.width) } else { (rect.width, rect.height) };
        let inset = size("highlightThickness") + size("shadowThickness");
        // How many arrows lie before the trough: XmEACH_SIDE, XmMAX_SIDE or XmMIN_SIDE.
        let before = match size("showArrows") {
            0 => None,
            1 => Some(1),
            side => Some(if (side == 2) == is_reversed { 2 } else { 0 }),
        };
        let room = (length - 2 * inset - SHORTEST_SLIDER) / 2;
        let arrow = before.map_or(0, |_| (breadth - 2 * inset + 1).min(room).max(0));
        let before = before.unwrap_or(0);
        let trough = inset + before * arrow..length - inset - (2 - before) * arrow;
        let arrows = [0, 1].map(|index| {
            let start = if index < before {
                inset + index * arrow
            } else {
                trough.end + (index - before) * arrow
            };
            start..start + arrow
        });
        let span = f64::from(size("maximum")) - f64::from(size("minimum"));
        let pixels = |units: f64| (units * trough.len() as f64 / span).round() as i32;
        let extent = pixels(size("sliderSize").into()).max(SHORTEST_SLIDER);
        let offset = pixels(f64::from(size("value")) - f64::from(size("minimum")));
        let offset = offset.min(trough.len() as i32 - extent);
        let start = if is_reversed { trough.end - offset - extent } else { trough.start + offset };
        Some(Self {
            node,
            rect,
            is_vertical,
            is_reversed,
            inset,
            arrows,
            trough,
            slider: start..start + extent,
        })
    }

    /// Its parts, by the ends of their components' names.
    pub fn parts(&self) -> [(&'static str, Rect); 5] {
        let Rect { x, y, width, height } = self.rect;
        let across = |along: &Range<i32>| match self.is_vertical {
            true => Rect::new(
                x + self.inset,
                y + along.start,
                width - 2 * self.inset,
                along.len() as i32,
            ),
            false => Rect::new(
                x + along.start,
                y + self.inset,
                along.len() as i32,
                height - 2 * self.inset,
            ),
        };
        [
            ("Slider", across(&self.slider)),
            ("UpOrLeftArrow", across(&self.arrows[0])),
            ("DownOrRightArrow", across(&self.arrows[1])),
            ("UpOrLeftSliderArea", across(&(self.trough.start..self.slider.start))),
            ("DownOrRightSliderArea", across(&(self.slider.end..self.trough.end))),
        ]
    }

    /// The Scale that this bar is a part of.
    pub fn scale(&self, tree: &Tree) -> Option<usize> {
        tree.nodes[self.node].parent.filter(|&parent| tree.nodes[parent].is_a("XmScale"))
    }

    /// Which way and how far the slider must go. A number is a Scale's value without its decimal
    /// point, or else a percentage.
    pub fn way_to(&self, tree: &Tree, wanted: SliderValue) -> (Direction, i32) {
        let scale = self.scale(tree);
        let number = |name| f64::from(tree.size(scale.unwrap_or(self.node), name));
        let (minimum, last) = (number("minimum"), number("maximum") - number("sliderSize"));
        let value = match wanted {
            SliderValue::Min => minimum,
            SliderValue::Max => last,
            SliderValue::Number(value) if scale.is_some() => value,
            SliderValue::Number(percent) => (last * percent / 100.0).trunc(),
        };
        let travel =
            self.trough.len() - scale.map_or(0, |_| self.slider.len().min(self.trough.len()));
        let offset = |value: f64| {
            ((value - minimum) * travel as f64 / (number("maximum") - minimum)).round()
        };
        let distance = (offset(value) - offset(number("value"))) as i32;
        let direction = match (self.is_vertical, (distance > 0) != self.is_reversed) {
            (true, true) => Direction::Down,
            (true, false) => Direction::Up,
            (false, true) => Direction::Right,
            (false, false) => Direction::Left,
        };
        (direction, distance.saturating_abs())
    }
}
