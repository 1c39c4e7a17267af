//! The windows on the screen, as the X server knows them.

use super::display::{Display, unless_gone};
use crate::base::error::Result;
use crate::base::geometry::Rect;
use x11rb::cookie::Cookie;
use x11rb::errors::ConnectionError;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, GetPropertyReply, GetWindowAttributesReply, MapState,
    Window, WindowClass,
};
use x11rb::x11_utils::TryParse;

/// A child of the root window that can be seen.
#[derive(Debug, Clone, PartialEq)]
pub struct TopLevel {
    /// The window manager's frame, or else the same as `client`.
    pub frame: Window,
    pub frame_rect: Rect,
    pub client: Window,
    /// A menu or a tooltip, which no window manager touches.
    pub is_override_redirect: bool,
}

impl Display {
    /// Sends a request for each item before it reads any reply. A window that has gone gives none.
    pub fn ask_each<'c, T, R: TryParse>(
        &'c self,
        items: impl IntoIterator<Item = T>,
        request: impl Fn(
            &'c super::Connection,
            T,
        ) -> Result<Cookie<'c, super::Connection, R>, ConnectionError>,
    ) -> Result<Vec<Option<R>>> {
        let cookies =
            items.into_iter().map(|item| request(&self.x, item)).collect::<Result<Vec<_>, _>>()?;
        cookies.into_iter().map(|cookie| unless_gone(cookie.reply())).collect()
    }

    fn properties(
        &self,
        windows: &[Window],
        name: impl Into<Atom>,
    ) -> Result<Vec<Option<GetPropertyReply>>> {
        let name = name.into();
        let replies = self.ask_each(windows, |x, &window| {
            x.get_property(false, window, name, AtomEnum::ANY, 0, 1024)
        })?;
        Ok(replies
            .into_iter()
            .map(|reply| reply.filter(|reply| reply.type_ != x11rb::NONE))
            .collect())
    }

    /// Whether each window is mapped, with all of its ancestors, and can be drawn in.
    pub fn are_viewable(&self, windows: &[Window]) -> Result<Vec<bool>> {
        let replies = self.ask_each(windows, |x, &window| x.get_window_attributes(window))?;
        Ok(replies.iter().map(|reply| reply.as_ref().is_some_and(is_viewable)).collect())
    }

    /// Each window's rectangle on the root, with its border.
    pub fn rects(&self, windows: &[Window]) -> Result<Vec<Rect>> {
        let sizes = self.ask_each(windows, |x, &window| x.get_geometry(window))?;
        let places =
            self.ask_each(windows, |x, &window| x.translate_coordinates(window, self.root, 0, 0))?;
        let rects = sizes.into_iter().zip(places).map(|pair| {
            let (Some(size), Some(place)) = pair else { return Rect::default() };
            let [x, y] = [place.dst_x, place.dst_y].map(i32::from);
            let [width, height, border] =
                [size.width, size.height, size.border_width].map(i32::from);
            Rect::new(x - border, y - border, width + 2 * border, height + 2 * border)
        });
        Ok(rects.collect())
    }

    /// Each window's children, lowest first.
    pub fn children(&self, windows: &[Window]) -> Result<Vec<Vec<Window>>> {
        let replies = self.ask_each(windows, |x, &window| x.query_tree(window))?;
        Ok(replies
            .into_iter()
            .map(|reply| reply.map(|reply| reply.children).unwrap_or_default())
            .collect())
    }

    /// The child of the root window in which a window lies, unless that has gone.
    pub fn frame_of(&self, mut window: Window) -> Result<Option<Window>> {
        while let Some(family) = unless_gone(self.x.query_tree(window)?.reply())? {
            if family.parent == self.root {
                return Ok(Some(window));
            }
            window = family.parent;
        }
        Ok(None)
    }

    /// The screen as it is now: a program may have changed its resolution.
    pub fn current_bounds(&self) -> Result<Rect> {
        let size = self.x.get_geometry(self.root)?.reply()?;
        Ok(Rect::new(0, 0, size.width.into(), size.height.into()))
    }

    pub fn titles(&self, windows: &[Window]) -> Result<Vec<String>> {
        let modern = self.properties(windows, self.atoms._NET_WM_NAME)?;
        let titles = modern.into_iter().zip(self.properties(windows, AtomEnum::WM_NAME)?);
        Ok(titles.map(|(modern, old)| modern.or(old).map(text).unwrap_or_default()).collect())
    }

    /// Each window's instance and class name.
    pub fn classes(&self, windows: &[Window]) -> Result<Vec<(String, String)>> {
        let split = |both: String| {
            let mut parts = both.split('\0').map(String::from);
            (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
        };
        let properties = self.properties(windows, AtomEnum::WM_CLASS)?;
        Ok(properties.into_iter().map(|both| split(both.map(text).unwrap_or_default())).collect())
    }

    /// The process that made each window, which needs no `_NET_WM_PID`.
    pub fn pids(&self, windows: &[Window]) -> Result<Vec<Option<i32>>> {
        let mask = ClientIdMask::LOCAL_CLIENT_PID;
        let replies = self.ask_each(windows, |x, &client| {
            x.res_query_client_ids(&[ClientIdSpec { client, mask }])
        })?;
        Ok(replies
            .into_iter()
            .map(|reply| Some(*reply?.ids.first()?.value.first()? as i32))
            .collect())
    }

    /// Lowest first.
    pub fn top_levels(&self) -> Result<Vec<TopLevel>> {
        let all = self.children(&[self.root])?.concat();
        let attributes = self.ask_each(&all, |x, &window| x.get_window_attributes(window))?;
        let showing = all.into_iter().zip(attributes).filter_map(|(window, attributes)| {
            Some((window, attributes.filter(is_viewable)?.override_redirect))
        });
        let (frames, flags): (Vec<_>, Vec<_>) = showing.unzip();
        let found =
            frames.iter().zip(self.clients_in(&frames)?).zip(self.rects(&frames)?).zip(flags);
        let top_level =
            |(((&frame, client), frame_rect), flag): (((_, Option<Window>), _), bool)| TopLevel {
                frame,
                frame_rect,
                client: client.unwrap_or(frame),
                is_override_redirect: flag && client.is_none(),
            };
        Ok(found.map(top_level).collect())
    }

    /// In each frame, the window to which the window manager has given `WM_STATE` (ICCCM 4.1.3.1).
    pub fn clients_in(&self, frames: &[Window]) -> Result<Vec<Option<Window>>> {
        const DEEPEST_CLIENT: usize = 3;
        let mut clients = vec![None; frames.len()];
        let (mut owners, mut level): (Vec<_>, Vec<_>) = frames.iter().copied().enumerate().unzip();
        for _ in 0..=DEEPEST_CLIENT {
            for (index, state) in self.properties(&level, self.atoms.WM_STATE)?.iter().enumerate() {
                clients[owners[index]] =
                    clients[owners[index]].or(state.as_ref().map(|_| level[index]));
            }
            (owners, level) = owners
                .into_iter()
                .zip(level)
                .filter(|(owner, _)| clients[*owner].is_none())
                .unzip();
            let below = owners.into_iter().zip(self.children(&level)?);
            (owners, level) = below
                .flat_map(|(owner, children)| children.into_iter().map(move |it| (owner, it)))
                .unzip();
        }
        Ok(clients)
    }
}

fn is_viewable(window: &GetWindowAttributesReply) -> bool {
    window.map_state == MapState::VIEWABLE && window.class == WindowClass::INPUT_OUTPUT
}

/// `STRING` is Latin-1 (ICCCM 2.7.1).
fn text(property: GetPropertyReply) -> String {
    match property.type_ == u32::from(AtomEnum::STRING) {
        true => property.value.into_iter().map(char::from).collect(),
        false => String::from_utf8_lossy(&property.value).into_owned(),
    }
}
