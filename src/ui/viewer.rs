//! A window on the user's own display that shows a test's screen.

use crate::base::error::{Blame, Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::play::Audience;
use crate::session::Session;
use crate::ui::canvas::{Canvas, Fallible};
use crate::visual::Picture;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::time::Duration;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, KeyButMask, KeyPressEvent};
use xkeysym::Keysym;

/// What the person does in the window. Modifiers are X's mask.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Input {
    Motion(Point),
    Press { button: u8, modifiers: u16, milliseconds: u32 },
    Release { button: u8 },
    Key { keysym: Keysym, modifiers: u16 },
    Close,
}

pub struct Viewer {
    canvas: Canvas,
    shown: Picture,
    exposed: Option<Rect>,
}

/// None once the person has closed the window.
impl Audience for Option<Viewer> {
    fn show(&mut self, session: &mut Session, moment: Duration) -> Result<()> {
        let pointer = session.pointer()?;
        let inputs = self.as_mut().map(|viewer| viewer.update(session, Some(pointer), moment));
        match inputs.transpose()? {
            Some(inputs) if inputs.contains(&Input::Close) => *self = None,
            Some(_) => {}
            None => std::thread::sleep(moment),
        }
        Ok(())
    }
}

impl Viewer {
    pub fn connect() -> Result<Self> {
        let canvas =
            Canvas::connect().blame(Error::Machine, "cannot open a window on your display")?;
        Ok(Self { canvas, shown: Picture::default(), exposed: None })
    }

    pub fn open(&mut self, title: &str, screen: Rect) -> Result<()> {
        self.shown = Picture::filled(screen.width as u32, screen.height as u32, 0);
        self.canvas
            .show(title, (screen.width, screen.height), 0)
            .blame(Error::Machine, "cannot open a window")
    }

    /// Shows the screen as it is now, with a cross at `pointer`, and then waits at most `limit` for
    /// the person to do something.
    pub fn update(
        &mut self,
        session: &mut Session,
        pointer: Option<Point>,
        limit: Duration,
    ) -> Result<Vec<Input>> {
        let mut picture = session.screen()?.picture().clone();
        if let Some(Point { x, y }) = pointer {
            picture.fill(Rect::new(x - 8, y - 1, 17, 3), 0xff_0000);
            picture.fill(Rect::new(x - 1, y - 8, 3, 17), 0xff_0000);
        }
        self.paint(picture)
            .and_then(|()| self.inputs(limit))
            .blame(Error::Machine, "your display failed")
    }

    fn paint(&mut self, picture: Picture) -> Fallible {
        let changed = (0..picture.height).filter(|&y| picture.row(y) != self.shown.row(y));
        let rows = changed.map(|y| Rect::new(0, y as i32, picture.width as i32, 1));
        let stale = rows.chain(self.exposed.take()).reduce(Rect::union);
        if let Some(area) = stale.and_then(|area| area.intersection(picture.bounds())) {
            self.canvas.put(&picture.crop(area), area.x, area.y)?;
        }
        self.shown = picture;
        Ok(self.canvas.x.flush()?)
    }

    fn inputs(&mut self, limit: Duration) -> Fallible<Vec<Input>> {
        _ = poll(
            &mut [PollFd::new(self.canvas.x.stream(), PollFlags::IN)],
            Some(&Timespec::try_from(limit)?),
        );
        let mut inputs = Vec::new();
        let at = |x: i16, y: i16| Input::Motion(Point::new(x.into(), y.into()));
        while let Some(event) = self.canvas.x.poll_for_event()? {
            match event {
                Event::Expose(it) => {
                    let area =
                        Rect::new(it.x.into(), it.y.into(), it.width.into(), it.height.into());
                    self.exposed = Some(self.exposed.map_or(area, |earlier| earlier.union(area)));
                }
                Event::MotionNotify(it) => inputs.push(at(it.event_x, it.event_y)),
                Event::ButtonPress(it) => inputs.extend([
                    at(it.event_x, it.event_y),
                    Input::Press {
                        button: it.detail,
                        modifiers: it.state.into(),
                        milliseconds: it.time,
                    },
                ]),
                Event::ButtonRelease(it) => inputs.push(Input::Release { button: it.detail }),
                Event::KeyPress(it) => inputs
                    .push(Input::Key { keysym: self.keysym(&it)?, modifiers: it.state.into() }),
                Event::ClientMessage(it) if self.canvas.is_close(&it) => inputs.push(Input::Close),
                _ => {}
            }
        }
        Ok(inputs)
    }

    /// XKB lays a key's symbols out as two for each of two groups, then the first group's AltGr pair.
    fn keysym(&self, key: &KeyPressEvent) -> Fallible<Keysym> {
        const SECOND_GROUP: u16 = 1 << 13;
        let keysyms = self.canvas.x.get_keyboard_mapping(key.detail, 1)?.reply()?.keysyms;
        let column =
            |index: usize| keysyms.get(index).copied().filter(|&it| it != 0).map(Keysym::new);
        let first = match () {
            () if key.state.contains(KeyButMask::MOD5) => 4,
            () if u16::from(key.state) & SECOND_GROUP != 0 => 2,
            () => 0,
        };
        let plain = column(first).or(column(0)).unwrap_or_default();
        let shifted = column(first + 1).unwrap_or(plain);
        let is_locked = (key.state.contains(KeyButMask::LOCK)
            && plain.key_char().is_some_and(char::is_lowercase))
            || (key.state.contains(KeyButMask::MOD2) && shifted.is_keypad_key());
        Ok(if key.state.contains(KeyButMask::SHIFT) != is_locked { shifted } else { plain })
    }
}
