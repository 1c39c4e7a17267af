//! Buttons, keys and drags, with QATS's timing.

use super::regions::Regions;
use super::{Classic, travel};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::model::{Chord, Modifiers};
use crate::script::{Direction, DragEnd, SliderValue, Stroke};
use crate::toolkits::xt::motif::ScrollBar;
use std::time::Duration;

/// Every press and release comes this long after the last press, so a click is a long one.
const HOLD: Duration = Duration::from_millis(750);
/// Between the presses and releases of a multiple click, and of keys.
const TICK: Duration = Duration::from_millis(2);
/// QATS took its time over a command, in which Motif's short timers ran out. The longest is the
/// 180 ms before a submenu opens.
pub(super) const AFTER_COMMAND: Duration = Duration::from_millis(190);

/// What QATS could type, besides letters and digits.
const TYPED: &str = " /\\!@#$%^&*()\n\t";

impl Classic<'_, '_> {
    fn stroke(&mut self, stroke: Stroke, modifiers: Modifiers, button: u8) -> Result<()> {
        let session = &mut self.player.session;
        session.wait((self.state.last_press + HOLD).saturating_sub(session.now()))?;
        if stroke == Stroke::Press {
            self.state.last_press = session.now();
        }
        self.player.session.stroke_button(stroke, modifiers, button, 1)
    }

    pub(super) fn button(
        &mut self,
        stroke: Stroke,
        modifiers: Modifiers,
        button: u8,
        count: u32,
    ) -> Result<()> {
        match (stroke, self.player.session.is_down(button)) {
            (Stroke::Release, true) => return self.stroke(stroke, modifiers, button),
            (Stroke::Release, false) => {
                self.warn_of_itself(format!("Mouse button {button} is not down"));
                return Ok(());
            }
            (_, true) => {
                self.warn_of_itself(format!("Mouse button {button} is already down"));
                self.stroke(Stroke::Release, modifiers, button)?;
            }
            (_, false) => {}
        }
        let windows = self.player.session.windows_mapped();
        self.stroke(Stroke::Press, modifiers, button)?;
        let is_single = stroke == Stroke::Click && count == 1;
        if is_single
            && !(self.player.session.windows_mapped() > windows && self.is_list_dropped()?)
        {
            return self.stroke(Stroke::Release, modifiers, button);
        }
        let rapid = [Stroke::Release, Stroke::Press].into_iter().cycle();
        for stroke in rapid.take(if stroke == Stroke::Click { 2 * count as usize - 1 } else { 0 }) {
            self.player.session.wait(TICK)?;
            self.player.session.stroke_button(stroke, modifiers, button, 1)?;
            self.state.last_press = self.player.session.now();
        }
        Ok(())
    }

    /// A slow release would close a combo box's list. QATS's went past it, straight to the widget.
    fn is_list_dropped(&mut self) -> Result<bool> {
        let nodes = self.try_tree(&[])?.map(|(tree, _)| tree.nodes).unwrap_or_default();
        Ok(nodes.iter().any(|node| node.is_showing && node.is_a("XmGrabShell")))
    }

    pub(super) fn drag(&mut self, to: &DragEnd, modifiers: Modifiers, button: u8) -> Result<()> {
        if let DragEnd::Slider { direction, value } = *to {
            let Some(offset) = self.slider_offset(direction, value)? else {
                self.warn(
                    "AutoDragSliderValue: command must be used on a ScrollBar or Scale Widget",
                );
                return Ok(());
            };
            return self.drag(&DragEnd::By(offset), modifiers, button);
        }
        self.button(Stroke::Press, modifiers, button, 1)?;
        match to {
            DragEnd::Target(target) => _ = self.locate(target)?,
            DragEnd::Root(point) => travel(&mut self.player.session, *point)?,
            DragEnd::By(offset) => match self.player.session.pointer()?.moved(offset.x, offset.y) {
                end if self.player.session.display().bounds().contains(end) => {
                    travel(&mut self.player.session, end)?
                }
                _ => self.warn_of_itself("Location of Destination Object is not in hierarchy"),
            },
            DragEnd::Slider { .. } => {}
        }
        self.button(Stroke::Release, modifiers, button, 1)
    }

    /// The script's direction is trusted, even if it leads away from the value.
    fn slider_offset(&mut self, direction: Direction, value: SliderValue) -> Result<Option<Point>> {
        let Some((tree, _)) = self.try_tree(&[])? else { return Ok(None) };
        let pointer = self.player.session.pointer()?;
        let Some(owner) = Regions::new(self.player.session.for_toolkit(), &tree)?.owner(pointer)
        else {
            return Ok(None);
        };
        let scale = tree.lineage(owner.node).take(2).find(|&node| tree.nodes[node].is_a("XmScale"));
        let mut candidates =
            scale.map_or(&[][..], |scale| &tree.children[scale]).iter().chain([&owner.node]);
        let bar = candidates.find_map(|&node| ScrollBar::of(&tree, node));
        Ok(bar.map(|bar| direction.offset(bar.way_to(&tree, value).1)))
    }

    pub(super) fn key(&mut self, stroke: Stroke, chord: Chord) -> Result<()> {
        if stroke != Stroke::Click {
            return self.player.session.keys(stroke, &[chord]);
        }
        self.player.session.wait(TICK)?;
        self.player.session.tap(chord, TICK)
    }

    pub(super) fn type_text(&mut self, text: &str) -> Result<()> {
        for character in text.chars() {
            if !character.is_ascii_alphanumeric() && !TYPED.contains(character) {
                self.warn(format!("InputString: Key {character} is not supported"));
                continue;
            }
            let keysym = match character {
                '\n' => xkeysym::key::Return,
                '\t' => xkeysym::key::Tab,
                _ => character.into(),
            };
            self.key(Stroke::Click, Chord { keysym, modifiers: Modifiers::NONE })?;
        }
        Ok(())
    }
}
