//! Pointer commands.

use super::Player;
use crate::desktop::BEAT;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::script::{Direction, DragEnd, Modifiers, Place, Stroke, Target};
use std::time::Duration;

/// How far the pointer goes at a time in a drag.
const STRIDE: i32 = 10;

/// Motif keeps its grab while the icon melts or flies back, in more frames than a pause has strides.
const DROP_EFFECT: Duration = Duration::from_millis(500);

impl Player<'_> {
    pub fn move_to(&mut self, point: Point) -> Result<()> {
        self.require_on_screen(point)?;
        self.travel(point)?;
        self.desktop.pause()
    }

    pub fn hover(&mut self, target: &Target) -> Result<()> {
        let point = self.aim(target, false)?;
        self.move_to(point)
    }

    fn require_on_screen(&self, point: Point) -> Result<()> {
        let screen = self.desktop.display.bounds();
        screen.contains(point).then_some(()).ok_or_else(|| {
            Error::Failed(format!(
                "{},{} is off the screen of {}x{}",
                point.x, point.y, screen.width, screen.height
            ))
        })
    }

    /// Jumps, or while a button is held, goes in a straight line as a hand would.
    pub fn travel(&mut self, to: Point) -> Result<()> {
        if self.held_buttons.is_empty() {
            return self.desktop.move_pointer(to);
        }
        let from = self.desktop.pointer()?;
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        // Toolkits start a drag on one motion and find its target on a later one.
        let steps = (dx.abs().max(dy.abs()) / STRIDE).max(4);
        for step in 1..=steps {
            self.desktop.supervisor.stride(BEAT)?;
            self.desktop.move_pointer(from.moved(dx * step / steps, dy * step / steps))?;
        }
        Ok(())
    }

    pub fn click(
        &mut self,
        target: &Target,
        modifiers: Modifiers,
        button: u8,
        count: u32,
    ) -> Result<()> {
        let point = self.aim(target, true)?;
        self.require_on_screen(point)?;
        self.travel(point)?;
        self.button(Stroke::Click, modifiers, button, count)
    }

    pub fn button(
        &mut self,
        stroke: Stroke,
        modifiers: Modifiers,
        button: u8,
        count: u32,
    ) -> Result<()> {
        self.stroke_button(stroke, modifiers, button, count)?;
        self.desktop.pause()
    }

    pub fn is_down(&self, button: u8) -> bool {
        self.held_buttons.iter().any(|(held, _)| *held == button)
    }

    /// [`Self::button`] without the pause.
    pub fn stroke_button(
        &mut self,
        stroke: Stroke,
        modifiers: Modifiers,
        button: u8,
        count: u32,
    ) -> Result<()> {
        match (stroke, self.held_buttons.iter().position(|(held, _)| *held == button)) {
            (Stroke::Release, Some(index)) => {
                self.desktop.release(self.held_buttons.remove(index).1)
            }
            (Stroke::Release, None) => Err(Error::Failed(format!("button {button} is not down"))),
            (_, Some(_)) => Err(Error::Failed(format!("button {button} is already down"))),
            (Stroke::Press, None) => {
                self.give_focus(true)?;
                self.held_buttons.push((button, self.desktop.press_button(button, modifiers)?));
                Ok(())
            }
            (Stroke::Click, None) => {
                self.give_focus(true)?;
                for _ in 0..count {
                    self.desktop.supervisor.nudge(BEAT)?;
                    let held = self.desktop.press_button(button, modifiers)?;
                    self.desktop.let_go(held)?;
                }
                Ok(())
            }
        }
    }

    pub fn scroll(
        &mut self,
        target: &Target,
        modifiers: Modifiers,
        direction: Direction,
        notches: u32,
    ) -> Result<()> {
        let button = match direction {
            Direction::Up => 4,
            Direction::Down => 5,
            Direction::Left => 6,
            Direction::Right => 7,
        };
        self.click(target, modifiers, button, notches)
    }

    pub fn drag(
        &mut self,
        from: Option<&Target>,
        to: &DragEnd,
        modifiers: Modifiers,
        button: u8,
    ) -> Result<()> {
        if let Some(from) = from {
            if let DragEnd::Target(target) = to {
                self.scroll_into_view(target)?;
            }
            let start = self.aim(from, true)?;
            self.travel(start)?;
        }
        self.stroke_button(Stroke::Press, modifiers, button, 1)?;
        self.desktop.supervisor.stride(BEAT)?;
        // Only now, since the press may have raised a window or opened a menu.
        let end = match to {
            DragEnd::Target(target) => self.aim(target, false)?,
            DragEnd::By(offset) => self.desktop.pointer()?.moved(offset.x, offset.y),
            DragEnd::Root(point) => *point,
            DragEnd::Slider { direction, value } => self.slider_end(*direction, *value)?,
        };
        self.move_to(end)?;
        self.stroke_button(Stroke::Release, modifiers, button, 1)?;
        if matches!(to, DragEnd::Target(_)) {
            self.desktop.wait(DROP_EFFECT)?;
        }
        self.desktop.pause()
    }

    /// Nothing is scrolled while a button is down, so the end of a drag is seen to beforehand.
    fn scroll_into_view(&mut self, target: &Target) -> Result<()> {
        let tree = self.widgets_reaching(&target.widget)?;
        if let [widget] = target.widget.find_all(&tree)[..] {
            let offset = if let Place::Offset(offset) = target.place { Some(offset) } else { None };
            let path = tree.path_to(widget).unwrap_or_default();
            self.scroll_to(&path, offset, &target.widget.to_string())?;
        }
        Ok(())
    }

    /// Leaves no key or button down, which matters on a server that outlives the test.
    pub fn release_all(&mut self) -> Result<()> {
        let buttons = std::mem::take(&mut self.held_buttons).into_iter().map(|(_, held)| held);
        let keys = std::mem::take(&mut self.held_keys).into_iter().map(|(_, held)| held);
        buttons.chain(keys).try_for_each(|held| self.desktop.release(held))
    }
}
