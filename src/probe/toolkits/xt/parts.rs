//! Where the parts of Motif widgets are.
//!
//! Its `unsafe` relies on living widgets of the Motif class that each function is for, which the
//! supervisor has checked.

use super::records::{Widget, get_or, is_a};
use crate::mailbox::Answer;
use crate::sys::*;

/// More than fit on any screen.
const MAX_CELLS: c_long = 100_000;

/// A menu keeps this child out of its list of children.
pub unsafe fn tear_off_control(menu: Widget) -> Option<Widget> {
    let get =
        toolkit!(XmGetTearOffControl(Widget) -> Widget).filter(|_| is_a(menu, c"XmRowColumn"))?;
    Some(get(menu)).filter(|control| !control.is_null())
}

/// A size in pixels, whatever unit the widget counts in.
pub unsafe fn pixels(widget: Widget, resource: &CStr) -> c_int {
    const PIXELS: c_int = 0;
    const HORIZONTAL: c_int = 2;
    let size = c_int::from(get_or(widget, resource, 0u16));
    let unit = c_int::from(get_or(widget, c"unitType", 0u8));
    toolkit!(XmConvertUnits(Widget, c_int, c_int, c_int, c_int) -> c_int)
        .filter(|_| unit != PIXELS)
        .map_or(size, |convert| convert(widget, HORIZONTAL, unit, size, PIXELS))
}

/// Answers with the top and the height of each row of a list that is in view.
pub unsafe fn describe_rows(list: Widget, answer: &mut Answer) -> Option<()> {
    let bounds =
        toolkit!(XmListPosToBounds(Widget, c_int, *mut i16, *mut i16, *mut u16, *mut u16) -> u8)?;
    let (mut x, mut y, mut width, mut height) = (0, 0, 0, 0);
    let first = get_or(list, c"topItemPosition", 1);
    for position in first..=get_or(list, c"itemCount", 0) {
        if bounds(list, position, &mut x, &mut y, &mut width, &mut height) == 0 {
            break;
        }
        answer.field(y);
        answer.field(height);
    }
    Some(())
}

/// Answers with the font's ascent and height, and then for each position of a text that is in
/// view, its number and its point on the baseline. The last one may be the end of the text.
pub unsafe fn describe_characters(text: Widget, answer: &mut Answer) -> Option<()> {
    let place = toolkit!(XmTextPosToXY(Widget, c_long, *mut i16, *mut i16) -> u8)?;
    let last = toolkit!(XmTextGetLastPosition(Widget) -> c_long)?(text);
    let (mut height, mut ascent, mut descent) = (0, 0, 0);
    toolkit!(XmRenderTableGetDefaultFontExtents(usize, *mut c_int, *mut c_int, *mut c_int))?(
        get_or(text, c"fontList", 0),
        &mut height,
        &mut ascent,
        &mut descent,
    );
    answer.field(ascent);
    answer.field(ascent + descent);
    let first = get_or::<c_long>(text, c"topCharacter", 0);
    for position in first..=last.min(first + MAX_CELLS) {
        let (mut x, mut y) = (0, 0);
        if place(text, position, &mut x, &mut y) != 0 {
            answer.field(position);
            answer.field(x);
            answer.field(y);
        }
    }
    Some(())
}
