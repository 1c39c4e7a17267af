//! Sets sliders and spin boxes. No toolkit tells which pixel means which value, so input is given,
//! the value read, and the next input worked out from the change.

use super::Player;
use super::aim::visible_rect;
use super::trail::Trail;
use crate::desktop::BEAT;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::script::{Chord, Modifiers, Stroke};
use crate::widgets::{Handle, Role, Widget};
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
    let is_quick = widget.class.starts_with("QQuick") || widget.class.contains("_QML");
    if is_quick || matches!(widget.handle, Handle::Gtk { .. }) { 1 } else { 2 }
}

/// What changes a value by one step, one way and the other.
#[derive(Clone, Copy)]
enum Stepper {
    Keys([u32; 2]),
    Clicks([Point; 2]),
}

impl Player<'_> {
    /// Drags a handle along `track` to where `gap` is nearest to 0.
    pub(super) fn drag_along(
        &mut self,
        track: Rect,
        button: u8,
        gap: &mut impl FnMut(&mut Self) -> Result<f64>,
    ) -> Result<()> {
        let axis = Axis::along(track);
        let ((start, length), (side, breadth)) = (axis.span(track), axis.across().span(track));
        // Beside the trough there may be a caption or a scale, where a press does nothing.
        for eighths in [4, 6, 2, 7, 1] {
            let middle = axis.across().with(track.centre(), side + breadth * eighths / 8);
            // An overlaid scroll bar takes a moment to come out.
            self.slide_to(middle)?;
            self.stroke_button(Stroke::Press, Modifiers::default(), button, 1)?;
            let mut tried: Vec<(i32, f64)> = Vec::new();
            let mut next = axis.of(middle);
            while tried.len() < MOST_TRIES
                && tried.iter().all(|&(at, gap)| at != next && gap != 0.0)
            {
                self.slide_to(axis.with(middle, next))?;
                tried.push((next, gap(self)?));
                next = guess(&tried, length).clamp(start, start + length - 1);
            }
            let best = tried.iter().rev().min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
            self.slide_to(axis.with(middle, best.map_or(next, |best| best.0)))?;
            self.button(Stroke::Release, Modifiers::default(), button, 1)?;
            if tried.iter().any(|&(_, gap)| gap == 0.0 || gap != tried[0].1) {
                break;
            }
        }
        Ok(())
    }

    /// In one jump, so that the program sees no more values than it must.
    fn slide_to(&mut self, point: Point) -> Result<()> {
        self.desktop.move_pointer(point)?;
        self.desktop.pause()
    }

    fn number_of(&mut self, trail: &Trail) -> Result<f64> {
        let value = self.value_of(trail)?;
        value.trim().parse().map_err(|_| trail.failure("does not tell its value as a number"))
    }

    pub(super) fn set_slider(&mut self, trail: &Trail, wanted: f64) -> Result<()> {
        if self.number_of(trail)? == wanted {
            return Ok(());
        }
        let (slider, track) = self.visit(trail, |_, path| {
            let slider = path[path.len() - 1];
            let bar = slider.children.iter().find(|child| child.role == Role::ScrollBar);
            Ok((slider.clone(), visible_rect(&[path, bar.as_slice()].concat()).unwrap_or_default()))
        })?;
        let mut gap = |player: &mut Self| Ok(player.number_of(trail)? - wanted);
        self.drag_along(track, warping_button(&slider), &mut gap)?;
        if gap(self)? == 0.0 {
            return Ok(());
        }
        let (axis, handle) = (Axis::along(track), self.desktop.pointer()?);
        let (start, length) = axis.span(track);
        let stepper = match slider.handle {
            // Its scales never take the focus from a click.
            Handle::Tk { .. } => {
                Stepper::Clicks([start + length - 4, start + 3].map(|at| axis.with(handle, at)))
            }
            _ if axis == Axis::Horizontal => Stepper::Keys([key::Right, key::Left]),
            _ => Stepper::Keys([key::Up, key::Down]),
        };
        if matches!(slider.handle, Handle::Xt { .. }) {
            self.button(Stroke::Click, Modifiers::default(), 1, 1)?;
        }
        // A drag may leave a fraction that whole steps cannot remove, but the end has none.
        if self.step_to(trail, stepper, wanted)?.fract() != wanted.fract()
            && matches!(stepper, Stepper::Keys(_))
        {
            self.step(Stepper::Keys([key::Home; 2]), 1.0)?;
            self.step_to(trail, stepper, wanted)?;
        }
        Ok(())
    }

    pub(super) fn set_spin_box(&mut self, trail: &Trail, wanted: &str) -> Result<()> {
        let (point, is_motif) = self.visit(trail, |player, path| {
            let spin = path[path.len() - 1];
            let field = spin.children.iter().find(|child| child.role == Role::Entry);
            let path = [path, field.as_slice()].concat();
            let rect = visible_rect(&path).unwrap_or_default();
            let point = rect.origin().moved(rect.width / 4, rect.height / 2);
            let point = player.uncover(path[2].window, &[point], &trail.name)?;
            Ok((point, matches!(spin.handle, Handle::Xt { .. })))
        })?;
        self.travel(point)?;
        self.button(Stroke::Click, Modifiers::default(), 1, if is_motif { 1 } else { 3 })?;
        if !is_motif {
            // Return would also press a dialog's default button.
            return self.type_text(&format!("{wanted}\t"));
        }
        // Motif's takes no notice of what is typed into its field.
        let arrows = Stepper::Keys([key::Up, key::Down]);
        if let Ok(number) = wanted.parse() {
            return self.step_to(trail, arrows, number).map(drop);
        }
        for way in [1.0, -1.0] {
            let mut seen = std::collections::HashSet::from([wanted.to_owned()]);
            while seen.insert(self.value_of(trail)?) {
                self.step(arrows, way)?;
            }
        }
        Ok(())
    }

    /// Returns the value that was reached.
    fn step_to(&mut self, trail: &Trail, stepper: Stepper, wanted: f64) -> Result<f64> {
        let mut value = self.number_of(trail)?;
        let (mut steps, mut has_turned) = ((wanted - value).signum(), false);
        for _ in 0..MOST_TRIES {
            if value == wanted || steps == 0.0 {
                break;
            }
            self.step(stepper, steps)?;
            let before = std::mem::replace(&mut value, self.number_of(trail)?);
            steps = match value == before {
                true if std::mem::replace(&mut has_turned, true) => 0.0,
                true => -steps.signum(),
                false => (steps * (wanted - value) / (value - before)).round(),
            };
            steps = steps.clamp(-MOST_STEPS, MOST_STEPS);
        }
        Ok(value)
    }

    fn step(&mut self, stepper: Stepper, steps: f64) -> Result<()> {
        let way = usize::from(steps < 0.0);
        for _ in 0..steps.abs() as u32 {
            match stepper {
                Stepper::Keys(keys) => {
                    let chord = Chord { keysym: keys[way], modifiers: Modifiers::default() };
                    let held = self.desktop.press_key(chord)?;
                    self.desktop.let_go(held)?;
                    self.desktop.supervisor.nudge(BEAT)?;
                }
                Stepper::Clicks(points) => {
                    self.travel(points[way])?;
                    self.stroke_button(Stroke::Click, Modifiers::default(), 1, 1)?;
                }
            }
        }
        self.desktop.pause()
    }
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
