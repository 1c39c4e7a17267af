//! The items of Athena's list, which tells its measures but not its layout.
//!
//! Its `unsafe` relies on `list` being checked to be Athena's, whose strings are as many as it
//! says, and on the layout of Xlib's `XFontStruct` and `XFontSetExtents`.

use super::records::{Widget, free, get_or, is_a, list};
use crate::mailbox::Answer;
use crate::sys::*;
use core::fmt::Write;
use core::ptr::null;

/// `XawListReturnStruct`.
#[repr(C)]
struct Current {
    text: *const c_char,
    index: c_int,
}

unsafe fn line_height(widget: Widget) -> Option<c_int> {
    if get_or(widget, c"international", 0u8) != 0 {
        let set =
            Some(get_or::<*const c_void>(widget, c"fontSet", null())).filter(|it| !it.is_null())?;
        let [_, _, _, ink_height] =
            *toolkit!(XExtentsOfFontSet(*const c_void) -> *const [u16; 4])?(set);
        return Some(ink_height.into());
    }
    /// Of the ascent and descent in `max_bounds`.
    const OFFSET: usize = 74;
    let font = Some(get_or::<*const u8>(widget, c"font", null())).filter(|it| !it.is_null())?;
    let [ascent, descent] = *font.add(OFFSET).cast::<[i16; 2]>();
    Some(c_int::from(ascent + descent))
}

/// In the form of Motif's items.
pub unsafe fn describe_items(widget: Widget, answer: &mut Answer) -> Option<()> {
    let current = toolkit!(XawListShowCurrent(Widget) -> *const Current)
        .filter(|_| is_a(widget, c"Simple"))?(widget);
    let chosen = current.as_ref()?.index;
    free(current);
    let size = |name| c_int::from(get_or(widget, name, 0u16));
    let (left, top) = (size(c"internalWidth"), size(c"internalHeight"));
    let (width, height) = (get_or(widget, c"longest", 0), line_height(widget)?);
    let pitch = [(width + size(c"columnSpacing")).max(1), height + size(c"rowSpacing")];
    let columns = match get_or(widget, c"forceColumns", 0u8) {
        0 => (c_int::from((*widget).width) - 2 * left) / pitch[0],
        _ => get_or(widget, c"defaultColumns", 1),
    };
    let (count, columns) = (get_or::<c_int>(widget, c"numberStrings", 0).max(0), columns.max(1));
    let rows = (count - 1) / columns + 1;
    let is_downwards = get_or(widget, c"verticalList", 0u8) != 0;
    let texts = list::<*const c_char>(get_or(widget, c"list", null()), count as usize);
    for (index, &text) in (0..).zip(texts) {
        let [column, row] = if is_downwards {
            [index / rows, index % rows]
        } else {
            [index % columns, index / columns]
        };
        let (x, y) = (left + column * pitch[0], top + row * pitch[1]);
        answer.field("item");
        _ = write!(answer, "{x} {y} {width} {height} {} ", u8::from(index == chosen));
        answer.text_field(text);
    }
    Some(())
}
