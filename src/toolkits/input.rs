//! What takes a click that is meant for a widget, as far as that is the same in every toolkit.

use super::of;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::desktop::{Desktop, Display, unless_gone};
use crate::model::{Role, Widget};
use x11rb::protocol::xproto::{ConnectionExt, Window, WindowClass};

/// A click that is about to be made.
pub struct Click<'a> {
    /// From the desktop down to the widget, which lies in a window.
    pub path: &'a [&'a Widget],
    pub point: Point,
}

impl<'a> Click<'a> {
    pub fn window(&self) -> &'a Widget {
        self.path[2]
    }

    /// The innermost widget of the path that its toolkit knows.
    pub fn anchor(&self) -> &'a Widget {
        self.path.iter().rfind(|it| !it.handle.is_none()).unwrap_or(&self.window())
    }

    /// The program's other windows.
    fn neighbours(&self) -> impl Iterator<Item = &'a Widget> {
        let (own, all) =
            (self.window(), self.path[0].children.iter().flat_map(|app| &app.children));
        all.filter(move |it| it.handle.pid == own.handle.pid && it.window != own.window)
    }

    /// Names the first showing widget that `is_it`, by the window that it fills if it fills one.
    pub(super) fn name_of(&self, is_it: impl Fn(&Widget) -> bool) -> Option<String> {
        let found = self.path[0].walk().find(|it| is_it(it))?;
        let window =
            self.path[0].path_to(found)?.get(2).copied().filter(|it| it.rect == found.rect);
        Some(format!("the {}", brief(window.unwrap_or(found))))
    }

    /// `hits` tell each widget from the one at the point outwards. Names the one that is in the way.
    pub(super) fn rival(
        &self,
        mut hits: impl Iterator<Item = impl Fn(&Widget) -> bool>,
    ) -> Option<String> {
        let hit = hits.find_map(|is_it| self.window().walk().find(|it| is_it(it)))?;
        let way = self.path[0].path_to(hit)?;
        let shared = way.iter().zip(self.path).take_while(|(a, b)| std::ptr::eq(**a, **b)).count();
        let is_inside = self.anchor().walk().any(|it| std::ptr::eq(it, hit));
        way.get(shared).filter(|_| !is_inside).map(|rival| format!("the {}", brief(rival)))
    }
}

fn brief(widget: &Widget) -> String {
    let Widget { role, name, label, .. } = widget;
    Widget { role: *role, name: name.clone(), label: label.clone(), ..Widget::default() }.summary()
}

/// The window at a point, which may be one that cannot be seen, and whether it is.
pub fn deepest_window(display: &Display, point: Point) -> Result<(Window, bool)> {
    let mut window = display.root;
    while let Some(inner) = child_at(display, window, point)? {
        window = inner;
    }
    Ok((window, is_invisible(display, window)?))
}

fn child_at(display: &Display, window: Window, point: Point) -> Result<Option<Window>> {
    let request =
        display.x.translate_coordinates(display.root, window, point.x as i16, point.y as i16)?;
    Ok(unless_gone(request.reply())?.map(|reply| reply.child).filter(|&it| it != x11rb::NONE))
}

fn is_invisible(display: &Display, window: Window) -> Result<bool> {
    let attributes = unless_gone(display.x.get_window_attributes(window)?.reply())?;
    Ok(attributes.is_some_and(|it| it.class == WindowClass::INPUT_ONLY))
}

/// The window, and those for which it is transient.
fn lineage(display: &Display, window: Window) -> Result<Vec<Window>> {
    let mut lineage = vec![window];
    while let Some(&parent) =
        display.numbers(lineage[lineage.len() - 1], "WM_TRANSIENT_FOR")?.first()
        && !lineage.contains(&parent)
    {
        lineage.push(parent);
    }
    Ok(lineage)
}

/// A modal window keeps input from those that it is transient for. Its toolkit knows whether it also
/// keeps it from the program's others.
pub(super) fn modal_window(
    desktop: &mut Desktop,
    click: &Click,
    mut holds_others: impl FnMut(&mut Desktop, &Widget) -> Result<bool>,
) -> Result<Option<String>> {
    let window = click.window();
    if window.role != Role::Window {
        return Ok(None);
    }
    for other in click.neighbours().filter(|it| it.role == Role::Window) {
        if !of(other).is_modal(desktop, other)? {
            continue;
        }
        let own = lineage(&desktop.display, window.window)?;
        let is_above = lineage(&desktop.display, other.window)?.contains(&window.window);
        // Of two modal windows that are not related, the later one has the input.
        let is_later = |desktop: &mut Desktop| -> Result<bool> {
            let tops = desktop.display.top_levels()?;
            let time = |client| {
                tops.iter()
                    .find(|it| it.client == client)
                    .and_then(|it| desktop.mapped_at.get(&it.frame))
            };
            let is_newer = time(window.window) > time(other.window);
            Ok(is_newer && of(window).is_modal(desktop, window)?)
        };
        if !own.contains(&other.window)
            && (is_above || (!is_later(desktop)? && holds_others(desktop, other)?))
        {
            return Ok(Some(format!("the modal {}", brief(other))));
        }
    }
    Ok(None)
}

/// Names what would take a click in place of its widget.
pub fn in_the_way(desktop: &mut Desktop, click: &Click) -> Result<Option<String>> {
    if let Some(top) = child_at(&desktop.display, desktop.display.root, click.point)?
        && is_invisible(&desktop.display, top)?
    {
        return Ok(Some("an invisible window over the screen".into()));
    }
    of(click.window()).in_the_way(desktop, click)
}
