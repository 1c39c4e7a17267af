//! What takes the input that is meant for a widget.
//!
//! Safety: the grabs are laid out as in `EventI.h`, and are the first field of `XtPerDisplayInputRec`.

use super::records::Widget;
use crate::mailbox::Answer;
use crate::sys::*;

#[repr(C)]
struct Grab {
    next: *const Grab,
    widget: Widget,
    /// Its lowest bit says whether the grab is exclusive.
    flags: c_uint,
}

unsafe fn lineage(widget: Widget) -> impl Iterator<Item = Widget> {
    core::iter::successors(Some(widget), |it| Some(it.as_ref()?.parent))
        .take_while(|it| !it.is_null())
}

/// Answers with the widget whose grab keeps input from `widget`, or 0, and then with the widget that
/// has `window` and each around it.
pub unsafe fn describe(widget: Widget, window: usize, answer: &mut Answer) -> Option<()> {
    let display = toolkit!(XtDisplayOfObject(Widget) -> *mut c_void)?(widget);
    let mut grab = *toolkit!(_XtGetPerDisplayInput(*mut c_void) -> *const *const Grab)?(display);
    let mut holder = core::ptr::null_mut();
    // As `XtDispatchEvent` does: the grabs count down to the latest exclusive one.
    while let Some(this) = grab.as_ref() {
        if lineage(widget).any(|it| it == this.widget) {
            holder = core::ptr::null_mut();
            break;
        }
        holder = this.widget;
        grab = if this.flags & 1 == 0 { this.next } else { core::ptr::null() };
    }
    answer.field(holder as usize);
    let hit = toolkit!(XtWindowToWidget(*mut c_void, usize) -> Widget)?(display, window);
    lineage(hit).for_each(|it| answer.field(it as usize));
    Some(())
}
