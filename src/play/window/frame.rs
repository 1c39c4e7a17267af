//! What a window manager has made of a window: its frame, its state and its icon.

use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::desktop::{Display, ICONIC};
use crate::script::Decoration;
use x11rb::protocol::xproto::Window;

pub struct Frame {
    pub client: Window,
    /// With the decorations; empty unless the window is showing.
    pub outer: Rect,
    pub inner: Rect,
    pub is_iconic: bool,
    /// Only mwm shows one.
    pub icon: Option<Rect>,
    pub is_mwm: bool,
    pub decorations: Vec<Decoration>,
}

impl Frame {
    pub fn read(display: &Display, client: Window) -> Result<Self> {
        let state = display.numbers(client, "WM_STATE")?;
        let is_iconic = state.first() == Some(&ICONIC);
        let icon = state.get(1).filter(|&&icon| is_iconic && icon != x11rb::NONE);
        let top = display.top_levels()?.into_iter().find(|top| top.client == client);
        let mut frame = Self {
            client,
            outer: top.as_ref().map(|top| top.frame_rect).unwrap_or_default(),
            inner: display.rects(&[client])?[0],
            is_iconic,
            icon: display.rects(&Vec::from_iter(icon.copied()))?.pop().filter(|it| !it.is_empty()),
            is_mwm: !display.numbers(display.root, "_MOTIF_WM_INFO")?.is_empty(),
            decorations: Vec::new(),
        };
        if let Some(top) = top.filter(|top| top.frame != client) {
            frame.decorations = frame.read_decorations(display, top.frame)?;
        }
        Ok(frame)
    }

    fn read_decorations(&self, display: &Display, frame: Window) -> Result<Vec<Decoration>> {
        use Decoration::*;
        let has_title = self.title_bar().height > self.border();
        let [menu, minimize, maximize, resize] = if self.is_mwm {
            // mwm only draws its buttons, but has a window for each of the eight handles.
            let has_handles = display.children(&[frame])?[0].len() >= 8;
            let [flags, functions, decorations] =
                *display.numbers(self.client, "_MOTIF_WM_HINTS")?.first_chunk().unwrap_or(&[0; 3]);
            // In both masks, bit 0 means "all but those that follow".
            let has = |flag: u32, mask: u32, bit: u32| {
                flags & flag == 0 || (mask & bit != 0) != (mask & 1 != 0)
            };
            let is_main = display.numbers(self.client, "WM_TRANSIENT_FOR")?.is_empty();
            let button = |drawn, function| {
                is_main && has(2, decorations, drawn) && has(1, functions, function)
            };
            [has(2, decorations, 16), button(32, 8), button(64, 16), has_handles]
        } else {
            let allowed = display.numbers(self.client, "_NET_WM_ALLOWED_ACTIONS")?;
            let allows = |action| display.atom(action).map(|atom| allowed.contains(&atom));
            [
                true,
                allows("_NET_WM_ACTION_MINIMIZE")?,
                allows("_NET_WM_ACTION_MAXIMIZE_VERT")?,
                allows("_NET_WM_ACTION_RESIZE")?,
            ]
        };
        let all = [
            (Title, has_title),
            (SystemMenu, has_title && menu),
            (Minimize, has_title && minimize),
            (Maximize, has_title && maximize),
            (ResizeHandles, resize),
            (Border, self.border() > 0),
        ];
        Ok(all
            .into_iter()
            .filter_map(|(decoration, is_there)| is_there.then_some(decoration))
            .collect())
    }

    fn border(&self) -> i32 {
        self.inner.x - self.outer.x
    }

    fn title_bar(&self) -> Rect {
        let top = self.outer.y + self.border();
        Rect { y: top, height: self.inner.y - top, ..self.inner }
    }

    /// The middle of the title or of a button, as mwm lays them out: its buttons are squares.
    pub fn point_of(&self, part: Decoration) -> Point {
        let bar = self.title_bar();
        let width = |button| if self.decorations.contains(&button) { bar.height } else { 0 };
        let after_title = bar.right() - width(Decoration::Maximize) - width(Decoration::Minimize);
        let x = match part {
            Decoration::SystemMenu => bar.x + bar.height / 2,
            Decoration::Minimize => after_title + bar.height / 2,
            Decoration::Maximize => bar.right() - bar.height / 2,
            _ => (bar.x + width(Decoration::SystemMenu) + after_title) / 2,
        };
        Point { x, ..bar.centre() }
    }

    /// The frame's outermost pixel on a side or at a corner.
    pub fn handle(&self, side: Point) -> Point {
        let along = |start: i32, length: i32, side: i32| start + (length - 1) * (side + 1) / 2;
        Point::new(
            along(self.outer.x, self.outer.width, side.x),
            along(self.outer.y, self.outer.height, side.y),
        )
    }
}
