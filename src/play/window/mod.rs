//! The `Window…` and `Icon…` commands.
//!
//! Most ask the window manager as a client would, which works with any of them and on a covered
//! window. The pointer still ends where a hand would leave it, since the focus may follow it.

mod frame;
mod menu;

use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::desktop::ICONIC;
use crate::model::{Modifiers, Selector};
use crate::script::{Decoration, Stroke, WindowAction};
use crate::session::Session;
use frame::Frame;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, GrabMode, InputFocus,
    StackMode, Window,
};
use x11rb::{CURRENT_TIME, NONE};

/// Why a window command could not be carried out.
pub struct Refusal {
    pub why: String,
    /// QATS's own words for it.
    pub qats_warning: Option<String>,
    /// Whether QATS also called the command a failure.
    pub is_qats_failure: bool,
}

type Outcome = Result<Result<(), Refusal>>;

fn refuse(why: impl Into<String>) -> Outcome {
    Ok(Err(Refusal { why: why.into(), qats_warning: None, is_qats_failure: true }))
}

/// The decoration that a person would use for it.
fn needed(action: &WindowAction) -> Option<Decoration> {
    match action {
        WindowAction::Focus | WindowAction::Click | WindowAction::Move(_) => {
            Some(Decoration::Title)
        }
        WindowAction::Iconify => Some(Decoration::Minimize),
        WindowAction::Maximize | WindowAction::Normalize => Some(Decoration::Maximize),
        WindowAction::Resize { .. } => Some(Decoration::ResizeHandles),
        WindowAction::MenuPost { icon: false, keyboard: false } => Some(Decoration::SystemMenu),
        _ => None,
    }
}

/// What the window commands must remember.
#[derive(Default)]
pub struct Memory {
    /// A selector finds only what is showing, so an iconified window is found by one that has
    /// named it before.
    named: Vec<(Selector, Window)>,
    maximized: Vec<Window>,
}

/// How a dialect moves the pointer and handles frames.
#[derive(Clone, Copy)]
pub struct Manner {
    pub travel: fn(&mut Session, Point) -> Result<()>,
    /// Whether to do just what a hand would: to press a button whatever the window's state, and to
    /// drag a handle no farther than the screen's edge.
    pub is_by_hand: bool,
}

impl Manner {
    pub const USUAL: Self = Self { travel: Session::travel, is_by_hand: false };
}

/// Carries out window commands.
pub struct Handler<'a> {
    pub(super) session: &'a mut Session,
    pub(super) memory: &'a mut Memory,
    pub(super) manner: Manner,
}

impl Handler<'_> {
    pub(super) fn window_command(
        &mut self,
        selector: &Selector,
        action: &WindowAction,
    ) -> Result<()> {
        let client = self.window_of(selector)?;
        self.memory.named.retain(|(own, _)| own != selector);
        self.memory.named.push((selector.clone(), client));
        self.act_on_window(client, action)?
            .map_err(|refusal| Error::Failed(format!("`{selector}`: {}", refusal.why)))?;
        self.session.pause()
    }

    fn window_of(&mut self, selector: &Selector) -> Result<Window> {
        let earlier = self.memory.named.iter().find(|(own, _)| own == selector);
        if let Some(&(_, client)) = earlier
            && Frame::read(self.session.display(), client)?.is_iconic
        {
            return Ok(client);
        }
        let root = self.session.widgets_for(selector)?;
        let widget = selector.find(&root)?;
        let path = root.path_to(widget).unwrap_or_default();
        let top = path.get(2).copied().or(widget.children.first()).filter(|top| top.window != NONE);
        top.map(|top| top.window)
            .ok_or_else(|| Error::Failed(format!("`{selector}` is in no window")))
    }

    pub fn act_on_window(&mut self, client: Window, action: &WindowAction) -> Outcome {
        use WindowAction::*;
        if client == NONE {
            return refuse("it has no window yet");
        }
        let frame = Frame::read(self.session.display(), client)?;
        let needs_icon = matches!(
            action,
            Deiconify
                | MoveIcon(_)
                | MenuPost { icon: true, .. }
                | MenuSelect { icon: true, .. }
                | MenuUnpost { icon: true }
                | CheckMenu { icon: true, .. }
        );
        if needs_icon != frame.is_iconic {
            return refuse(if needs_icon { "it is not iconified" } else { "it is iconified" });
        }
        if !needs_icon && frame.outer.is_empty() && *action != Raise {
            return refuse("it is not showing");
        }
        // Without a frame there is no handle to miss: the request goes straight to the server.
        let is_unmanaged = self.session.settings().wm.is_empty()
            && matches!(action, Focus | Move(_) | Resize { .. });
        if let Some(part) =
            needed(action).filter(|it| !is_unmanaged && !frame.decorations.contains(it))
        {
            return refuse(format!("its frame has no R{part:?}"));
        }
        match *action {
            Close => {
                let display = self.session.display();
                let request = display.atom("WM_DELETE_WINDOW")?;
                if !display.numbers(client, "WM_PROTOCOLS")?.contains(&request) {
                    return refuse("its program takes no request to close it");
                }
                let data = [request, CURRENT_TIME, 0, 0, 0];
                let message =
                    ClientMessageEvent::new(32, client, display.atom("WM_PROTOCOLS")?, data);
                display.x.send_event(false, client, EventMask::NO_EVENT, message)?;
            }
            Raise => self.raise(client)?,
            Focus | Click => {
                self.click_frame(&frame, Decoration::Title)?;
                if *action == Focus {
                    self.session.display().x.set_input_focus(
                        InputFocus::POINTER_ROOT,
                        client,
                        CURRENT_TIME,
                    )?;
                }
            }
            Iconify => {
                self.reach(frame.point_of(Decoration::Minimize))?;
                self.session.display().ask_manager(
                    client,
                    "WM_CHANGE_STATE",
                    [ICONIC, 0, 0, 0, 0],
                )?;
            }
            Deiconify => {
                frame.icon.map(|icon| self.reach(icon.centre())).transpose()?;
                self.session.display().x.map_window(client)?;
            }
            Maximize | Normalize => self.maximize(&frame, *action == Maximize)?,
            Move(to) => {
                self.move_frame(&frame, to, None, |frame| frame.point_of(Decoration::Title))?
            }
            Resize { handle, width, height } => {
                let size = Point::new(
                    width.unwrap_or(frame.inner.width),
                    height.unwrap_or(frame.inner.height),
                );
                self.resize(&frame, handle, size)?;
            }
            MoveIcon(to) => {
                let Some(icon) = frame.icon else {
                    return refuse("the window manager shows no icon");
                };
                self.session.travel(icon.centre())?;
                self.session.stroke_button(Stroke::Press, Modifiers::NONE, 1, 1)?;
                self.session.travel(icon.centre().moved(to.x - icon.x, to.y - icon.y))?;
                self.session.stroke_button(Stroke::Release, Modifiers::NONE, 1, 1)?;
            }
            CheckDecoration(part) => self.print_presence(
                &format!("R{part:?}"),
                frame.decorations.contains(&part),
                "decorations",
            ),
            _ => return self.use_menu(&frame, action),
        }
        self.session.settle()?;
        if matches!(action, Iconify | Deiconify) && !self.await_state(client, *action == Iconify)? {
            return refuse("the window manager did not do it");
        }
        Ok(Ok(()))
    }

    /// Some window managers animate the change.
    fn await_state(&mut self, client: Window, iconic: bool) -> Result<bool> {
        self.session.wait_until(self.session.settings().wait_limit, |session| {
            let frame = Frame::read(session.display(), client)?;
            Ok(frame.is_iconic == iconic && frame.outer.is_empty() == iconic)
        })
    }

    fn print_presence(&mut self, item: &str, is_present: bool, group: &str) {
        self.session.print(format!(
            "{item} {} present as part of {group}",
            if is_present { "IS" } else { "NOT" }
        ));
    }

    fn reach(&mut self, point: Point) -> Result<()> {
        (self.manner.travel)(self.session, point)
    }

    fn raise(&mut self, client: Window) -> Result<()> {
        self.session
            .display()
            .x
            .configure_window(client, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
        self.session.settle()
    }

    fn click_frame(&mut self, frame: &Frame, part: Decoration) -> Result<()> {
        self.raise(frame.client)?;
        let point = frame.point_of(part);
        self.reach(point)?;
        // A dialog stays above its window, and must not get the click.
        let top = self
            .session
            .display()
            .top_levels()?
            .into_iter()
            .rfind(|top| top.frame_rect.contains(point));
        if top.is_some_and(|top| top.client == frame.client && top.frame != top.client) {
            // Two clicks on a frame in a row would be a double click.
            self.session.pause()?;
            self.session.stroke_button(Stroke::Click, Modifiers::NONE, 1, 1)?;
        }
        Ok(())
    }

    fn maximize(&mut self, frame: &Frame, wanted: bool) -> Result<()> {
        let display = self.session.display();
        if !frame.is_mwm {
            let [across, down] = ["_NET_WM_STATE_MAXIMIZED_HORZ", "_NET_WM_STATE_MAXIMIZED_VERT"]
                .map(|it| display.atom(it));
            return display.ask_manager(
                frame.client,
                "_NET_WM_STATE",
                [wanted.into(), across?, down?, 2, 0],
            );
        }
        // mwm has one button for both, and does not say which it would do.
        if self.manner.is_by_hand || self.memory.maximized.contains(&frame.client) != wanted {
            self.click_frame(frame, Decoration::Maximize)?;
            self.memory.maximized.retain(|&window| window != frame.client);
            self.memory.maximized.extend(wanted.then_some(frame.client));
        }
        Ok(())
    }

    /// The side opposite the handle stays, also if the window does not take that very size.
    fn resize(&mut self, frame: &Frame, handle: Point, size: Point) -> Result<()> {
        let mut size = Point::new(size.x.max(1), size.y.max(1));
        if self.manner.is_by_hand {
            let (Rect { width, height, .. }, grip) =
                (self.session.display().bounds(), frame.handle(handle));
            let room =
                |side: i32, at: i32, end: i32| if side < 0 { at } else { end - 1 - at }.max(0);
            size.x = size.x.min(frame.inner.width + room(handle.x, grip.x, width));
            size.y = size.y.min(frame.inner.height + room(handle.y, grip.y, height));
        }
        if size == Point::new(frame.inner.width, frame.inner.height) {
            return Ok(());
        }
        let shift = |side: i32, old: i32, new: i32| if side < 0 { old - new } else { 0 };
        let corner = |size: Point| {
            frame.outer.origin().moved(
                shift(handle.x, frame.inner.width, size.x),
                shift(handle.y, frame.inner.height, size.y),
            )
        };
        self.move_frame(frame, corner(size), Some(size), |frame| frame.handle(handle))?;
        let now = Frame::read(self.session.display(), frame.client)?;
        let wanted = corner(Point::new(now.inner.width, now.inner.height));
        if now.outer.origin() != wanted {
            self.move_frame(&now, wanted, None, |frame| frame.handle(handle))?;
        }
        Ok(())
    }

    /// Puts the frame's corner at `to`. The pointer is grabbed meanwhile, as in a real drag, and
    /// keeps its `grip` on the frame.
    fn move_frame(
        &mut self,
        frame: &Frame,
        to: Point,
        size: Option<Point>,
        grip: impl Fn(&Frame) -> Point,
    ) -> Result<()> {
        self.raise(frame.client)?;
        self.reach(grip(frame))?;
        let (x, root) = (&self.session.display().x, self.session.display().root);
        x.grab_pointer(
            false,
            root,
            EventMask::NO_EVENT,
            GrabMode::ASYNC,
            GrabMode::ASYNC,
            NONE,
            NONE,
            CURRENT_TIME,
        )?
        .reply()?;
        let mut request = ConfigureWindowAux::new().x(to.x).y(to.y);
        (request.width, request.height) = size.map(|size| (size.x as u32, size.y as u32)).unzip();
        x.configure_window(frame.client, &request)?;
        self.session.settle()?;
        let mut now = Frame::read(self.session.display(), frame.client)?;
        // Which point of the frame a position means depends on the window's gravity.
        if !now.outer.is_empty() && now.outer.origin() != to {
            let corrected =
                ConfigureWindowAux::new().x(2 * to.x - now.outer.x).y(2 * to.y - now.outer.y);
            self.session.display().x.configure_window(frame.client, &corrected)?;
            self.session.settle()?;
            now = Frame::read(self.session.display(), frame.client)?;
        }
        self.session.move_pointer(grip(&now))?;
        self.session.display().x.ungrab_pointer(CURRENT_TIME)?;
        self.session.settle()
    }
}
