//! What takes the input that is meant for a widget.
//!
//! Safety: the supervisor names only widgets that it has been told of in this same instant.

use super::is_version_4;
use super::objects::*;
use crate::mailbox::{Answer, Question};
use crate::sys::*;

/// A modal window keeps input only from the windows of its group.
pub unsafe fn describe_group(mut question: Question, answer: &mut Answer) -> Option<()> {
    answer.field(group_of(question.number()? as Object)? as usize);
    Some(())
}

unsafe fn group_of(window: Object) -> Option<Object> {
    is_a(window, type_named(c"GtkWindow")?)?.then_some(())?;
    Some(call!(gtk_window_get_group(window => Object) -> Object))
}

unsafe fn lineage(widget: Object) -> impl Iterator<Item = Object> {
    let parent = |&it: &Object| present(call!(gtk_widget_get_parent(it => Object) -> Object));
    core::iter::successors(present(widget), parent)
}

/// Answers with the widget whose grab keeps input from the first one, or 0, and then with the widget at
/// a point of the second one and each around it.
pub unsafe fn describe(mut question: Question, answer: &mut Answer) -> Option<()> {
    let [widget, top, x, y] =
        [question.number()?, question.number()?, question.number()?, question.number()?];
    let (widget, top) = (widget as Object, top as Object);
    answer.field(holder(widget, top).unwrap_or_default() as usize);
    let scale = super::tree::scale_of(top)? as isize;
    lineage(widget_at(top, [x, y].map(|it| (it / scale) as c_int))?)
        .for_each(|it| answer.field(it as usize));
    Some(())
}

/// GTK 4 grabs only for modal windows and pop-ups, which the X server knows of.
unsafe fn holder(widget: Object, top: Object) -> Option<Object> {
    (!is_version_4()).then_some(())?;
    let grab =
        present(call!(gtk_window_group_get_current_grab(group_of(top)? => Object) -> Object))?;
    let is = |it, class| is_a(it, type_named(class).unwrap_or(0)) == Some(true);
    // A menu passes input on to its parents, and a popover gets it beside a grab.
    let is_open = is(grab, c"GtkMenuShell")
        || lineage(widget).any(|it| it == grab || is(it, c"GtkPopover") || is(it, c"GtkMenu"));
    (!is_open).then_some(grab)
}

unsafe fn widget_at(top: Object, [mut x, mut y]: [c_int; 2]) -> Option<Object> {
    if is_version_4() {
        let (mut left, mut upper) = (0f64, 0f64);
        call!(gtk_native_get_surface_transform(top => Object, &mut left => *mut f64, &mut upper => *mut f64));
        let (x, y) = (f64::from(x) - left + 0.5, f64::from(y) - upper + 0.5);
        return present(
            call!(gtk_widget_pick(top => Object, x => f64, y => f64, 0 => c_int) -> Object),
        );
    }
    // GDK keeps a tree of windows of its own, with the top one first.
    let mut window = present(call!(gtk_widget_get_window(top => Object) -> Object))?;
    let mut link = call!(gdk_window_peek_children(window => Object) -> Object);
    while let Some(&[child, next]) = link.cast::<[Object; 2]>().as_ref() {
        let (mut left, mut upper) = (0, 0);
        call!(gdk_window_get_position(child => Object, &mut left => *mut c_int, &mut upper => *mut c_int));
        let is_hit = call!(gdk_window_is_visible(child => Object) -> c_int) != 0
            && call!(gdk_window_get_pass_through(child => Object) -> c_int) == 0
            && call!(gdk_window_is_shaped(child => Object) -> c_int) == 0
            && (0..call!(gdk_window_get_width(child => Object) -> c_int)).contains(&(x - left))
            && (0..call!(gdk_window_get_height(child => Object) -> c_int)).contains(&(y - upper));
        link = next;
        if is_hit {
            (window, x, y) = (child, x - left, y - upper);
            link = call!(gdk_window_peek_children(window => Object) -> Object);
        }
    }
    let mut owner = core::ptr::null_mut();
    call!(gdk_window_get_user_data(window => Object, &mut owner => *mut Object));
    present(owner)
}
