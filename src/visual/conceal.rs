//! Takes secrets out of a picture and its widgets.
//!
//! A widget whose text is a secret gets a bar in the place of that text. Wherever else a secret may
//! be drawn, the pixels give way to a mosaic made from their keyed hash, so that any change in
//! them is still a difference.

use super::compare::distance;
use super::{Picture, channels};
use crate::base::geometry::{Point, Rect};
use crate::model::{Role, Widget};
use crate::suite::Secrets;

/// No legible text fits into a border of this width.
const BORDER: i32 = 4;
const TILE: i32 = 6;
/// A row of pixels that changes colour so often may be a row of text.
const EDGES_OF_TEXT: usize = 8;

pub fn conceal_widgets(widget: &mut Widget, secrets: &Secrets) {
    for text in [&mut widget.name, &mut widget.label].into_iter().chain(&mut widget.value) {
        *text = secrets.conceal_parts(text);
    }
    widget.children.iter_mut().for_each(|child| conceal_widgets(child, secrets));
}

/// `desktop` and `masks` are placed on the picture. Says whether any part became a mosaic.
pub fn conceal_pixels(
    picture: &mut Picture,
    desktop: &Widget,
    masks: &[Rect],
    secrets: &Secrets,
) -> bool {
    let programs = desktop.children.iter().filter(|it| it.role == Role::App);
    let windows: Vec<_> = programs.flat_map(|program| &program.children).collect();
    let mut work = Concealer { picture, masks, secrets, windows: &windows, has_mosaic: false };
    if windows.iter().any(|window| work.is_in(&window.label)) {
        // The window manager draws titles, somewhere outside the windows.
        let inner: Vec<_> = windows.iter().map(|window| window.rect).collect();
        work.mosaic(work.picture.bounds(), &inner);
    }
    work.visit(desktop, &mut Vec::new());
    work.has_mosaic
}

struct Concealer<'a> {
    picture: &'a mut Picture,
    masks: &'a [Rect],
    secrets: &'a Secrets,
    windows: &'a [&'a Widget],
    has_mosaic: bool,
}

/// Whether it may draw text that it does not tell of.
fn is_mute(widget: &Widget) -> bool {
    use Role::*;
    matches!(widget.role, Panel | Image | Window | ScrollPane | List | Table)
        || matches!(widget.role, Entry | Text) && widget.value.is_none()
}

/// What has not scrolled out of view. A window or a menu lies outside its parents.
fn unclipped_part(widget: &Widget, ancestors: &[&Widget]) -> Rect {
    let lineage = [widget].into_iter().chain(ancestors.iter().rev().copied());
    let inside = lineage.take_while(|it| !matches!(it.role, Role::Window | Role::Menu));
    let mut clips = inside.filter(|it| it.role == Role::ScrollPane);
    clips.try_fold(widget.rect, |part, it| part.intersection(it.rect)).unwrap_or_default()
}

impl<'a> Concealer<'a> {
    fn is_in(&self, text: &str) -> bool {
        self.secrets.conceal_parts(text) != text
    }

    /// Says whether the widget or one inside it has a secret in its text.
    fn visit(&mut self, widget: &'a Widget, ancestors: &mut Vec<&'a Widget>) -> bool {
        ancestors.push(widget);
        let telling = widget.children.iter().filter(|child| self.visit(child, ancestors));
        let telling: Vec<_> = telling.map(|child| child.rect).collect();
        ancestors.pop();
        let label = (widget.role != Role::Window).then_some(&widget.label);
        let has_secret = label.into_iter().chain(&widget.value).any(|text| self.is_in(text));
        if matches!(widget.role, Role::Desktop | Role::App) {
            return false;
        }
        let area = unclipped_part(widget, ancestors);
        let is_secret = self.secrets.name_of(widget.text()).is_some() && widget.children.is_empty();
        if is_secret && self.is_in_full_view(widget, ancestors) {
            self.blank(widget.rect);
        } else if has_secret {
            self.mosaic(area, &telling);
        } else if is_mute(widget) {
            let inner: Vec<_> = widget.children.iter().map(|child| child.rect).collect();
            if self.may_have_text(area, &inner) {
                self.mosaic(area, &inner);
            }
        }
        has_secret || !telling.is_empty()
    }

    /// Only then does blanking it hide nothing else from the comparison.
    fn is_in_full_view(&self, widget: &Widget, ancestors: &[&Widget]) -> bool {
        let holds = |it: &&Widget| it.rect.intersection(widget.rect) == Some(widget.rect);
        let is_own = |window: &Widget| ancestors.iter().any(|it| std::ptr::eq(*it, window));
        let mut others = self.windows.iter().filter(|window| !is_own(window));
        ancestors.iter().filter(|it| !matches!(it.role, Role::Desktop | Role::App)).all(holds)
            && !others.any(|window| window.rect.intersection(widget.rect).is_some())
    }

    /// The stretches of rows that lie in `area` and the picture, but in none of `holes`.
    fn spans(&self, area: Rect, holes: &[Rect]) -> Vec<Rect> {
        let area = area.intersection(self.picture.bounds()).unwrap_or_default();
        let mut spans = Vec::new();
        for y in area.y..area.bottom() {
            let row = Rect::new(area.x, y, area.width, 1);
            let mut gaps: Vec<_> = holes.iter().filter_map(|hole| hole.intersection(row)).collect();
            gaps.sort_by_key(|gap| gap.x);
            let mut x = area.x;
            for gap in gaps.into_iter().chain([Rect::new(area.right(), y, 0, 1)]) {
                spans.extend((gap.x > x).then(|| Rect::new(x, y, gap.x - x, 1)));
                x = x.max(gap.right());
            }
        }
        spans
    }

    fn pixels(&self, span: Rect) -> &[u32] {
        &self.picture.row(span.y as u32)[span.x as usize..span.right() as usize]
    }

    fn may_have_text(&self, area: Rect, holes: &[Rect]) -> bool {
        let shortest = self.secrets.values().map(|it| it.chars().count()).min().unwrap_or(0);
        // Borders and shadows change colour by small steps, or close to an edge.
        let is_edge = |pair: &&[u32]| distance(pair[0], pair[1]) > 8;
        self.spans(area, holes).into_iter().any(|span| {
            let inner = Rect::new(span.x + 2, span.y, span.width - 4, 1);
            !inner.is_empty()
                && self.pixels(inner).windows(2).filter(is_edge).count()
                    >= EDGES_OF_TEXT.min(2 * shortest)
        })
    }

    fn background(&self, spans: &[Rect]) -> Option<u32> {
        super::picture::commonest(spans.iter().flat_map(|&span| super::runs(self.pixels(span))))
    }

    /// The rectangle round the pixels that are `wanted`.
    fn extent(&self, spans: &[Rect], wanted: impl Fn(u32) -> bool) -> Option<Rect> {
        let part = |&span: &Rect| {
            let first = self.pixels(span).iter().position(|&it| wanted(it))? as i32;
            let last = self.pixels(span).iter().rposition(|&it| wanted(it))? as i32;
            Some(Rect::new(span.x + first, span.y, last + 1 - first, 1))
        };
        spans.iter().filter_map(part).reduce(Rect::union)
    }

    /// The border and the background stay. The bar has roughly the colour of the text, and is
    /// broken where the text was shown as dots.
    fn blank(&mut self, rect: Rect) {
        let spans = self.spans(rect, &[]);
        let Some(background) = self.background(&spans) else { return };
        let face = self.extent(&spans, |it| it == background).unwrap_or(rect);
        let face =
            Some(rect.inset(BORDER)).filter(|it| !it.is_empty()).map_or(rect, |it| it.union(face));
        let text = self.picture.crop(face.inset(2));
        self.picture.fill(face, background);
        let ink = text.pixels.iter().copied().max_by_key(|&it| (distance(it, background), it));
        let Some(ink) = ink.filter(|&ink| ink != background) else { return };
        let ink =
            channels(ink).iter().fold(0, |all, &it| all << 8 | if it > 127 { 0xdf } else { 0x20 });
        let bar = Rect::new(face.x + 2, face.centre().y - 2, 64, 5);
        let dash = if is_dotted(&text, background) { 4 } else { 8 };
        for x in (bar.x..bar.right()).step_by(8) {
            let piece = Rect { x, width: dash, ..bar }.intersection(face);
            self.picture.fill(piece.unwrap_or_default(), ink);
        }
    }

    fn mosaic(&mut self, area: Rect, holes: &[Rect]) {
        let compared = self.spans(area, &[holes, self.masks].concat());
        let mut hasher = blake3::Hasher::new_derive_key("xqa picture with a secret 1");
        compared
            .iter()
            .for_each(|&span| _ = hasher.update(bytemuck::cast_slice(self.pixels(span))));
        let (seed, spans) = (*hasher.finalize().as_bytes(), self.spans(area, holes));
        let Some(background) = self.background(&spans) else { return };
        // Where a mask hides a part, what is drawn there must not move the mosaic's edge.
        let is_masked = self.masks.iter().any(|mask| mask.intersection(area).is_some());
        let drawn = if is_masked { Some(area) } else { self.extent(&spans, |it| it != background) };
        let Some(drawn) = drawn else { return };
        self.has_mosaic = true;
        for span in spans.into_iter().filter_map(|span| span.intersection(drawn)) {
            for column in span.x / TILE..=(span.right() - 1) / TILE {
                let tile = Point::new(column, span.y / TILE);
                let colour = super::align::key((seed, tile)) as u32 & 0x3f_3f3f | 0x80_8080;
                let piece = Rect::new(column * TILE, span.y, TILE, 1).intersection(span);
                self.picture.fill(piece.unwrap_or_default(), colour);
            }
        }
    }
}

/// Whether one shape repeats, as in a field for a password.
fn is_dotted(text: &Picture, background: u32) -> bool {
    let column = |x: usize| Vec::from_iter(text.rows().map(|row| row[x]));
    let columns: Vec<_> = (0..text.width as usize).map(column).collect();
    let inked: Vec<_> =
        (0..columns.len()).filter(|&x| columns[x].iter().any(|&it| it != background)).collect();
    (3..=24).any(|period| {
        let repeated = inked.iter().filter(|&&x| columns.get(x + period) == Some(&columns[x]));
        repeated.count() * 10 >= inked.len() * 7
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIELD: Rect = Rect::new(10, 10, 100, 20);

    /// A window with one widget, whose text is drawn as strokes, once it is concealed.
    fn concealed(role: Role, text: &str, drawn: &str) -> Picture {
        let mut picture = Picture::filled(120, 40, 0xcc_cccc);
        picture.fill(FIELD, 0xff_ffff);
        for (x, letter) in (14..).step_by(4).zip(drawn.bytes()) {
            picture.fill(Rect::new(x, 14, 2, 1 + i32::from(letter) % 11), 0);
        }
        let holding = |role, child| Widget {
            role,
            rect: Rect::new(0, 0, 120, 40),
            children: vec![child],
            ..Widget::default()
        };
        let widget = Widget { role, label: text.into(), rect: FIELD, ..Widget::default() };
        let desktop = holding(Role::Desktop, holding(Role::App, holding(Role::Window, widget)));
        let values = [("A_TOKEN", "first secret"), ("B_TOKEN", "other words")];
        let secrets = Secrets::among(values.map(|(a, b)| (a.into(), b.into())), &[]);
        conceal_pixels(&mut picture, &desktop, &[], &secrets);
        picture
    }

    #[test]
    fn any_secret_leaves_the_same_bar_but_dots_and_no_text_do_not() {
        let label = |text, drawn| concealed(Role::Label, text, drawn);
        let bar = label("first secret", "first secret");
        assert_eq!(bar, label("other words", "other words"));
        assert!(bar != label("first secret", "************") && bar != label("first secret", ""));
        assert!(!bar.pixels.contains(&0) && label("no secret", "no secret").pixels.contains(&0));
    }

    #[test]
    fn a_secret_that_cannot_be_located_leaves_a_mosaic_that_shows_any_change() {
        for (role, text) in [(Role::Label, "is first secret"), (Role::Panel, "")] {
            let mosaic = concealed(role, text, "is first secret");
            assert!(!mosaic.pixels.contains(&0));
            assert_eq!(mosaic, concealed(role, text, "is first secret"));
            assert_ne!(mosaic, concealed(role, text, "as first secret"));
        }
    }
}
