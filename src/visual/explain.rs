//! Says which widgets account for a difference between two pictures, and how.

use super::align::{Keys, align, key};
use super::{Difference, Picture};
use crate::base::geometry::Rect;
use crate::model::{Role, Widget};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

/// In the order of telling: a cause comes before what it tends to bring about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Appeared,
    Gone,
    Text,
    State,
    Resized,
    Moved,
    Colour,
    Drawing,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub widget: String,
    pub kind: ChangeKind,
    /// The rest of a sentence that starts with the widget.
    pub how: String,
}

impl std::fmt::Display for Change {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} {}", self.widget, self.how)
    }
}

/// A picture and its widgets, whose rectangles are relative to it.
pub struct Side {
    pub picture: Picture,
    pub tree: Option<Widget>,
}

pub fn explain(old: &Side, new: &Side, difference: &Difference) -> Vec<Change> {
    let (Some(old_tree), Some(new_tree)) = (&old.tree, &new.tree) else { return Vec::new() };
    let mut findings = Findings {
        difference,
        pictures: [&old.picture, &new.picture],
        changes: Vec::new(),
        explained: Vec::new(),
    };
    findings.compare(old_tree, new_tree, (0, 0));
    findings.blame_the_rest(&old.picture, &new.picture, new_tree);
    findings.changes.sort_by_key(|(is_whole, change)| (!is_whole, change.kind));
    findings.changes.into_iter().map(|(_, change)| change).collect()
}

struct Findings<'a> {
    difference: &'a Difference,
    pictures: [&'a Picture; 2],
    /// Each after whether it is of a whole window, which comes first.
    changes: Vec<(bool, Change)>,
    /// Where differing pixels need no further explanation.
    explained: Vec<Rect>,
}

impl Findings<'_> {
    /// Notes a change, unless it shows nowhere.
    fn note(&mut self, widget: &Widget, areas: &[Rect], kind: ChangeKind, how: String) {
        if areas.iter().any(|&area| self.difference.touches(area)) {
            let is_whole = widget.role == Role::Window
                && !matches!(kind, ChangeKind::Text | ChangeKind::State);
            self.changes.push((is_whole, Change { widget: describe(widget), kind, how }));
            // A container's new title, or a window's focus, says nothing of what lies inside.
            let is_plain = widget.children.is_empty()
                && !matches!(widget.role, Role::Panel | Role::Window | Role::Image);
            if is_plain || !matches!(kind, ChangeKind::Text | ChangeKind::State) {
                self.explained.extend(areas);
            }
        }
    }

    /// `carried` is how far the parent moved, which its children are not blamed for.
    fn compare(&mut self, old: &Widget, new: &Widget, carried: (i32, i32)) {
        let (was, is) = (old.rect, new.rect);
        let shift = (is.x.saturating_sub(was.x), is.y.saturating_sub(was.y));
        let noted = self.changes.len();
        let keys = |parent: &Widget| parent.children.iter().map(identity).collect::<Vec<_>>();
        for (before, after) in align(&keys(old), &keys(new)) {
            match (before.map(|n| &old.children[n]), after.map(|n| &new.children[n])) {
                (Some(before), Some(after)) => self.compare(before, after, shift),
                (Some(gone), None) => {
                    self.note(gone, &extent(gone), ChangeKind::Gone, "is gone".into());
                }
                (None, Some(added)) => {
                    self.note(added, &extent(added), ChangeKind::Appeared, "appeared".into());
                }
                (None, None) => {}
            }
        }
        let is_retitled = (&old.label, &old.value) != (&new.label, &new.value);
        let recoloured = if is_retitled && new.children.is_empty() {
            self.recolouring(was, is)
        } else {
            String::new()
        };
        let has_moved = shift != carried && shift != (0, 0);
        let is_redrawn =
            has_moved && self.changes.len() == noted && !is_retitled && self.is_redrawn(was, is);
        let mut note = |kind, how| self.note(new, &[was, is], kind, how);
        let [old_value, new_value] = [old, new].map(|of| of.value.as_deref().unwrap_or_default());
        for (before, after) in [(&*old.label, &*new.label), (old_value, new_value)] {
            if before != after {
                let [before, after] = excerpts(before, after);
                note(
                    ChangeKind::Text,
                    format!("changed text from {before:?} to {after:?}{recoloured}"),
                );
                break;
            }
        }
        for (before, after, on, off) in [
            (old.enabled, new.enabled, "enabled", "disabled"),
            (old.checked == Some(true), new.checked == Some(true), "checked", "unchecked"),
            (old.focused, new.focused, "focused", "unfocused"),
        ] {
            if before != after {
                let state = if after { on } else { off };
                note(ChangeKind::State, format!("changed state: it is now {state}"));
            }
        }
        if (was.width, was.height) != (is.width, is.height) {
            let sizes = format!("{}x{} to {}x{}", was.width, was.height, is.width, is.height);
            note(ChangeKind::Resized, format!("was resized from {sizes}"));
        }
        if has_moved {
            let ways = [(shift.0, "left", "right"), (shift.1, "up", "down")];
            let ways = ways.iter().filter(|way| way.0 != 0).map(|&(by, back, forth)| {
                format!("{} px {}", by.unsigned_abs(), if by < 0 { back } else { forth })
            });
            let more = if is_redrawn { ", and is drawn differently" } else { "" };
            note(
                ChangeKind::Moved,
                format!("moved {}{more}", ways.collect::<Vec<_>>().join(" and ")),
            );
        }
    }

    /// Whether a widget of one size has other pixels in its new place.
    fn is_redrawn(&self, was: Rect, is: Rect) -> bool {
        let (old, new) = (self.pictures[0].crop(was), self.pictures[1].crop(is));
        old.size() == new.size() && old != new
    }

    /// The end of a sentence about a new text, if the widget's main colour is new too.
    fn recolouring(&self, was: Rect, is: Rect) -> String {
        let [old, new] = [(0, was), (1, is)].map(|(side, area)| {
            super::picture::commonest(super::runs(&self.pictures[side].crop(area).pixels))
        });
        match old.zip(new).filter(|(old, new)| old != new) {
            Some((old, new)) => format!(", and its colour from #{old:06x} to #{new:06x}"),
            None => String::new(),
        }
    }

    /// Gives each differing pixel that is left to the innermost widget there.
    fn blame_the_rest(&mut self, old: &Picture, new: &Picture, tree: &Widget) {
        let widgets: Vec<_> = tree.walk().collect();
        let layers = widgets.iter().enumerate().map(|(index, widget)| (widget.rect, Some(index)));
        let layers: Vec<_> =
            layers.chain(self.explained.iter().map(|&area| (area, None))).collect();
        let width = old.width.min(new.width) as i32;
        let mut owners = vec![None; width as usize];
        let mut blamed = BTreeMap::<usize, Evidence>::new();
        for spans in self.difference.spans.chunk_by(|a, b| a.y == b.y) {
            let y = spans[0].y;
            if y as u32 >= old.height.min(new.height) {
                break;
            }
            owners.fill(None);
            for (area, owner) in &layers {
                if let Some(part) = area.intersection(Rect::new(0, y, width, 1)) {
                    owners[part.x as usize..part.right() as usize].fill(*owner);
                }
            }
            let (old, new) = (old.row(y as u32), new.row(y as u32));
            for span in spans {
                let mut x = span.x.min(width) as usize;
                for run in owners[x..span.right().min(width) as usize].chunk_by(|a, b| a == b) {
                    if let Some(owner) = run[0] {
                        blamed.entry(owner).or_default().weigh(old, new, x..x + run.len());
                    }
                    x += run.len();
                }
            }
        }
        let mut blamed: Vec<_> = blamed.into_iter().collect();
        blamed.sort_by_key(|(_, evidence)| std::cmp::Reverse(evidence.pixels));
        for (index, evidence) in blamed {
            let (kind, how) =
                evidence.conclude(|colour| kept_pixels(widgets[index], [old, new], colour));
            self.changes.push((false, Change { widget: describe(widgets[index]), kind, how }));
        }
    }
}

/// Tells a new colour from a new shape: with a new colour, edges stay where they were.
#[derive(Default)]
struct Evidence {
    pixels: usize,
    kept_edges: usize,
    moved_edges: usize,
    colours: HashMap<(u32, u32), usize>,
}

impl Evidence {
    fn weigh(&mut self, old: &[u32], new: &[u32], columns: std::ops::Range<usize>) {
        self.pixels += columns.len();
        let mut start = columns.start;
        for x in columns.start..=columns.end {
            let inside = x > 0 && x < old.len().min(new.len());
            let edges = (inside && old[x] != old[x - 1], inside && new[x] != new[x - 1]);
            // Where one widget meets another of the same colour, a new colour makes a new edge.
            let is_long_border = columns.len() > 12 && (x == columns.start || x == columns.end);
            self.kept_edges += usize::from(edges.0 && edges.1);
            self.moved_edges += usize::from(edges.0 != edges.1 && !is_long_border);
            if x > start && (edges.0 || edges.1 || x == columns.end) {
                if self.colours.len() < 4096 {
                    *self.colours.entry((old[start], new[start])).or_default() += x - start;
                }
                start = x;
            }
        }
    }

    /// A smooth line that moves by less than a pixel keeps its edges too. But then one old colour
    /// becomes several new ones, or some pixels grow lighter and others darker.
    fn is_one_recolouring(&self) -> bool {
        let mut new_colours = HashMap::new();
        let is_mapping =
            self.colours.keys().all(|(old, new)| *new_colours.entry(old).or_insert(new) == new);
        let light = |colour: u32| super::channels(colour).map(u32::from).iter().sum::<u32>();
        let mut lightens = self.colours.keys().map(|&(old, new)| light(new) > light(old));
        let first = lightens.next();
        let has_main_pair = self.colours.values().any(|count| count * 5 > self.pixels * 3);
        has_main_pair || is_mapping && lightens.all(|it| Some(it) == first)
    }

    /// `kept` counts the pixels of a colour that stayed. Many mean that a shape grew or shrank.
    fn conclude(&self, kept: impl Fn(u32) -> usize) -> (ChangeKind, String) {
        match self.colours.iter().max_by_key(|&(colours, count)| (count, colours)) {
            Some(((old, new), _))
                if self.moved_edges * 5 <= self.kept_edges
                    && self.is_one_recolouring()
                    && kept(*old) * 4 <= self.pixels =>
            {
                (ChangeKind::Colour, format!("changed colour only: #{old:06x} to #{new:06x}"))
            }
            _ => (ChangeKind::Drawing, "is drawn differently".into()),
        }
    }
}

/// How many of a widget's own pixels inside its border have `colour` in both pictures.
fn kept_pixels(widget: &Widget, pictures: [&Picture; 2], colour: u32) -> usize {
    let area = widget.rect.inset(3).intersection(pictures[0].bounds()).unwrap_or_default();
    let [old, new] = pictures.map(|picture| {
        let mut part = picture.crop(area);
        widget
            .children
            .iter()
            .for_each(|child| part.fill(child.rect.moved(-area.x, -area.y), !colour));
        part.pixels
    });
    old.iter().zip(&new).filter(|&pair| pair == (&colour, &colour)).count()
}

fn identity(widget: &Widget) -> Keys {
    let kind = (widget.role, &widget.class, &widget.name);
    let named = if widget.name.is_empty() { key(kind) } else { key(&widget.name) };
    [key((kind, &widget.label, &widget.value)), key((kind, &widget.label)), key(kind), named]
}

/// A program has no rectangle of its own, and a menu lies outside its parent's.
fn extent(widget: &Widget) -> Vec<Rect> {
    widget.walk().map(|inner| inner.rect).collect()
}

/// Much as a selector would name it.
fn describe(widget: &Widget) -> String {
    let [label, _] = excerpts(&widget.label, "");
    match (widget.name.as_str(), label.as_str()) {
        ("", "") => format!("{}: at {}", widget.role, widget.rect),
        ("", label) => format!("{}:{label:?}", widget.role),
        (name, label) if label.is_empty() || label == name => name.into(),
        (name, label) => format!("{name} ({}:{label:?})", widget.role),
    }
}

/// Two texts, cut down to the stretch where they start to differ.
fn excerpts(old: &str, new: &str) -> [String; 2] {
    const LENGTH: usize = 48;
    let shared = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let start = if shared < LENGTH * 3 / 4 { 0 } else { shared - LENGTH / 4 };
    [old, new].map(|text| {
        let mut rest = text.chars().skip(start);
        let middle: String = rest.by_ref().take(LENGTH).collect();
        let dots = |cut| if cut { "..." } else { "" };
        format!("{}{middle}{}", dots(start > 0), dots(rest.next().is_some()))
    })
}

/// Equal for equal changes: the same pixels changed in the same way, wherever in the picture,
/// or the same colours replaced throughout.
pub fn signature(old: &Picture, new: &Picture, difference: &Difference) -> u64 {
    if old.size() != new.size() {
        return key((old.hash(), new.hash()));
    }
    if let Some(replaced) = replaced_colours(old, new) {
        return key(replaced);
    }
    let origin = difference.bounds().origin();
    difference.spans.iter().fold(0, |so_far, span| {
        let columns = span.x as usize..span.right() as usize;
        let pixels = [old, new].map(|picture| &picture.row(span.y as u32)[columns.clone()]);
        key((so_far, span.x - origin.x, span.y - origin.y, pixels))
    })
}

/// The colours that changed, if each old colour became one new colour and no two merged.
fn replaced_colours(old: &Picture, new: &Picture) -> Option<Vec<(u32, u32)>> {
    let (mut forward, mut backward) = (BTreeMap::new(), BTreeMap::new());
    let mut x = 0;
    for (was, length) in super::runs(&old.pixels) {
        let (is, new_length) = super::runs(&new.pixels[x..x + length]).next()?;
        let one_to_one =
            *forward.entry(was).or_insert(is) == is && *backward.entry(is).or_insert(was) == was;
        if new_length != length || !one_to_one {
            return None;
        }
        x += length;
    }
    Some(forward.into_iter().filter(|(was, is)| was != is).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::visual::Rules;

    const BUTTON: Rect = Rect::new(10, 10, 30, 10);

    /// A window with a button of that label, place and colour.
    fn side(width: i32, label: &str, rect: Rect, colour: u32) -> Side {
        let mut picture = Picture::filled(width as u32, 40, 0xff_ffff);
        picture.fill(rect, colour);
        picture.fill(Rect { width: label.len() as i32, height: 2, ..rect }, 0);
        let button = Widget {
            name: "ok".into(),
            role: Role::Button,
            label: label.into(),
            rect,
            ..Widget::default()
        };
        let rect = picture.bounds();
        let tree = Widget {
            name: "top".into(),
            role: Role::Window,
            rect,
            children: vec![button],
            ..Widget::default()
        };
        Side { picture, tree: Some(tree) }
    }

    fn said(old: &Side, new: &Side) -> String {
        let difference = Difference::between(&old.picture, &new.picture, &Rules::default());
        explain(old, new, &difference)[0].to_string()
    }

    #[test]
    fn a_change_is_not_made_to_sound_smaller() {
        let old = side(60, "ok", BUTTON, 0x80);
        assert_eq!(said(&old, &side(60, "ok", BUTTON.moved(3, 0), 0x80)), "ok moved 3 px right");
        assert!(
            said(&old, &side(60, "ok", BUTTON.moved(3, 0), 0xf0)).ends_with("drawn differently")
        );
        assert!(said(&old, &side(60, "done", BUTTON, 0xf0)).ends_with("from #000080 to #0000f0"));
        assert_eq!(
            said(&old, &side(70, "done", BUTTON, 0x80)),
            "top was resized from 60x40 to 70x40"
        );
    }

    #[test]
    fn a_bar_that_grows_has_not_changed_colour() {
        let bar = |height| {
            let mut side = side(60, "ok", Rect::new(0, 0, 60, 40), 0xff_ffff);
            side.picture.fill(Rect::new(10, 10, 40, height), 0xff);
            side
        };
        assert_eq!(said(&bar(5), &bar(9)), "ok is drawn differently");
    }

    #[test]
    fn a_smooth_line_that_moves_a_little_has_not_changed_colour() {
        let line = |shades: [u32; 2]| {
            let mut side = side(60, "ok", BUTTON, 0xff_ffff);
            for (y, x) in (14..19).zip((15..).step_by(3)) {
                let shade = |index: usize| (shades[index] + y as u32) * 0x01_0101;
                (0..2)
                    .for_each(|it| side.picture.fill(Rect::new(x + it as i32, y, 1, 1), shade(it)));
            }
            side
        };
        assert_eq!(said(&line([40, 180]), &line([60, 160])), "ok is drawn differently");
        assert!(said(&line([40, 180]), &line([60, 190])).contains("changed colour only"));
    }
}
