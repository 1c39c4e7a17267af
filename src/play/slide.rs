//! Sets sliders and spin boxes. No toolkit tells which pixel means which value, so input is given,
//! the value read, and the next input worked out from the change.

use super::aim::{uncover, visible_rect};
use super::trail::{Trail, value_of, visit};
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::desktop::BEAT;
use crate::model::{Chord, Modifiers, Role, Widget};
use crate::script::Stroke;
use crate::session::Session;
use xkeysym::key;

const MOST_TRIES: usize = 12;
/// Of keys or clicks in a row, each of which changes the value by one step.
const MOST_STEPS: f64 = 5000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Horizontal,
    Vertical,
}

impl Axis {
    pub fn along(rect: Rect) -> Self {
        if rect.width >= rect.height { Self::Horizontal } else { Self::Vertical }
    }

    fn across(self) -> Self {
        if self == Self::Vertical { Self::Horizontal } else { Self::Vertical }
    }

    pub fn of(self, point: Point) -> i32 {
        if self == Self::Vertical { point.y } else { point.x }
    }

    pub fn with(self, point: Point, at: i32) -> Point {
        if self == Self::Vertical { Point { y: at, ..point } } else { Point { x: at, ..point } }
    }

    /// The start and the length.
    pub fn span(self, rect: Rect) -> (i32, i32) {
        (self.of(rect.origin()), self.of(Point::new(rect.width, rect.height)))
    }
}

/// The button that makes the handle jump to the pointer and then follow it.
pub fn warping_button(widget: &Widget) -> u8 {
    if widget.quirks.jumps_with_first_button { 1 } else { 2 }
}

/// What changes a value by one step, one way and the other.
#[derive(Clone, Copy)]
enum Stepper {
    Keys([u32; 2]),
    Clicks([Point; 2]),
}

/// Drags a handle along `track` to where `gap` is nearest to 0.
pub fn drag_along(
    session: &mut Session,
    track: Rect,
    button: u8,
    gap: &mut impl FnMut(&mut Session) -> Result<f64>,
) -> Result<()> {
    let axis = Axis::along(track);
    let ((start, length), (side, breadth)) = (axis.span(track), axis.across().span(track));
    // Beside the trough there may be a caption or a scale, where a press does nothing.
    for eighths in [4, 6, 2, 7, 1] {
        let middle = axis.across().with(track.centre(), side + breadth * eighths / 8);
        // An overlaid scroll bar takes a moment to come out.
        slide_to(session, middle)?;
        session.stroke_button(Stroke::Press, Modifiers::default(), button, 1)?;
        let mut tried: Vec<(i32, f64)> = Vec::new();
        let mut next = axis.of(middle);
        while tried.len() < MOST_TRIES && tried.iter().all(|&(at, gap)| at != next && gap != 0.0) {
            slide_to(session, axis.with(middle, next))?;
            tried.push((next, gap(session)?));
            next = guess(&tried, length).clamp(start, start + length - 1);
        }
        let best = tried.iter().rev().min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        slide_to(session, axis.with(middle, best.map_or(next, |best| best.0)))?;
        session.button(Stroke::Release, Modifiers::default(), button, 1)?;
        if tried.iter().any(|&(_, gap)| gap == 0.0 || gap != tried[0].1) {
            break;
        }
    }
    Ok(())
}

/// In one jump, so that the program sees no more values than it must.
fn slide_to(session: &mut Session, point: Point) -> Result<()> {
    session.move_pointer(point)?;
    session.pause()
}

fn number_of(session: &mut Session, trail: &Trail) -> Result<f64> {
    let value = value_of(session, trail)?;
    value.trim().parse().map_err(|_| trail.failure("does not tell its value as a number"))
}

pub fn set_slider(session: &mut Session, trail: &Trail, wanted: f64) -> Result<()> {
    if number_of(session, trail)? == wanted {
        return Ok(());
    }
    let (slider, track) = visit(session, trail, |_, path| {
        let slider = path[path.len() - 1];
        let bar = slider.children.iter().find(|child| child.role == Role::ScrollBar);
        Ok((slider.clone(), visible_rect(&[path, bar.as_slice()].concat()).unwrap_or_default()))
    })?;
    let mut gap = |session: &mut Session| Ok(number_of(session, trail)? - wanted);
    drag_along(session, track, warping_button(&slider), &mut gap)?;
    if gap(session)? == 0.0 {
        return Ok(());
    }
    let (axis, handle) = (Axis::along(track), session.pointer()?);
    let (start, length) = axis.span(track);
    let stepper = match axis {
        _ if slider.quirks.takes_no_keys => {
            Stepper::Clicks([start + length - 4, start + 3].map(|at| axis.with(handle, at)))
        }
        Axis::Horizontal => Stepper::Keys([key::Right, key::Left]),
        Axis::Vertical => Stepper::Keys([key::Up, key::Down]),
    };
    if slider.quirks.needs_click_for_focus {
        session.button(Stroke::Click, Modifiers::default(), 1, 1)?;
    }
    // A drag may leave a fraction that whole steps cannot remove, but the end has none.
    if step_to(session, trail, stepper, wanted)?.fract() != wanted.fract()
        && matches!(stepper, Stepper::Keys(_))
    {
        step(session, Stepper::Keys([key::Home; 2]), 1.0)?;
        step_to(session, trail, stepper, wanted)?;
    }
    Ok(())
}

pub fn set_spin_box(session: &mut Session, trail: &Trail, wanted: &str) -> Result<()> {
    let (point, ignores_typing) = visit(session, trail, |session, path| {
        let spin = path[path.len() - 1];
        let field = spin.children.iter().find(|child| child.role == Role::Entry);
        let path = [path, field.as_slice()].concat();
        let rect = visible_rect(&path).unwrap_or_default();
        let point = rect.origin().moved(rect.width / 4, rect.height / 2);
        let point = uncover(session, path[2].window, &[point], &trail.name)?;
        Ok((point, spin.quirks.ignores_typing))
    })?;
    session.travel(point)?;
    session.button(Stroke::Click, Modifiers::default(), 1, if ignores_typing { 1 } else { 3 })?;
    if !ignores_typing {
        // Return would also press a dialog's default button.
        return session.type_text(&format!("{wanted}\t"));
    }
    let arrows = Stepper::Keys([key::Up, key::Down]);
    if let Ok(number) = wanted.parse() {
        return step_to(session, trail, arrows, number).map(drop);
    }
    for way in [1.0, -1.0] {
        let mut seen = std::collections::HashSet::from([wanted.to_owned()]);
        while seen.insert(value_of(session, trail)?) {
            step(session, arrows, way)?;
        }
    }
    Ok(())
}

/// Returns the value that was reached.
fn step_to(session: &mut Session, trail: &Trail, stepper: Stepper, wanted: f64) -> Result<f64> {
    let mut value = number_of(session, trail)?;
    let (mut steps, mut has_turned) = ((wanted - value).signum(), false);
    for _ in 0..MOST_TRIES {
        if value == wanted || steps == 0.0 {
            break;
        }
        step(session, stepper, steps)?;
        let before = std::mem::replace(&mut value, number_of(session, trail)?);
        steps = match value == before {
            true if std::mem::replace(&mut has_turned, true) => 0.0,
            true => -steps.signum(),
            false => (steps * (wanted - value) / (value - before)).round(),
        };
        steps = steps.clamp(-MOST_STEPS, MOST_STEPS);
    }
    Ok(value)
}

fn step(session: &mut Session, stepper: Stepper, steps: f64) -> Result<()> {
    let way = usize::from(steps < 0.0);
    for _ in 0..steps.abs() as u32 {
        match stepper {
            Stepper::Keys(keys) => {
                let chord = Chord { keysym: keys[way], modifiers: Modifiers::default() };
                session.tap(chord, BEAT)?;
                session.wait(BEAT)?;
            }
            Stepper::Clicks(points) => {
                session.travel(points[way])?;
                session.stroke_button(Stroke::Click, Modifiers::default(), 1, 1)?;
            }
        }
    }
    session.pause()
}

/// Where the gap would be 0, by the line through the last try and the latest one that differs from
/// it. Until there is such a one, a little farther on.
fn guess(tried: &[(i32, f64)], length: i32) -> i32 {
    let (at, gap) = tried[tried.len() - 1];
    match tried.iter().rfind(|(_, other)| *other != gap) {
        Some(&(other_at, other_gap)) => {
            let way = gap * f64::from(at - other_at) / (other_gap - gap);
            at.saturating_add(way.round() as i32)
        }
        None => at + length / 6,
    }
}
