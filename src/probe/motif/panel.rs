//! Presses a button of the instruction panel on request.
//!
//! Under QATS a program went on after `Continue` even if a modal dialog had swallowed the click,
//! and scripts count on it.

use crate::records::Widget;
use crate::sys::*;

const CLIENT_MESSAGE: c_int = 33;

/// `XClientMessageEvent`, with its data as bytes.
#[repr(C)]
struct Message {
    kind: c_int,
    serial: usize,
    is_sent: c_int,
    display_and_window: [usize; 2],
    subject: usize,
    format: c_int,
    data: [usize; 5],
}

/// `XmPushButtonCallbackStruct`.
#[repr(C)]
struct Activation {
    reason: c_int,
    event: *const [usize; 24],
    clicks: c_int,
}

pub unsafe fn listen(shell: Widget) -> Option<()> {
    type Handler = unsafe extern "C" fn(Widget, usize, *const Message, *mut u8);
    toolkit!(XtAddEventHandler(Widget, usize, u8, Handler, usize))?(shell, 0, 1, receive, 0);
    Some(())
}

/// The subject is the predefined atom `STRING`, and the data is the name of the button.
unsafe extern "C" fn receive(shell: Widget, _: usize, message: *const Message, _: *mut u8) {
    const STRING: usize = 31;
    let message = &*message;
    if (message.kind, message.subject, message.format) == (CLIENT_MESSAGE, STRING, 8) {
        activate(shell, &message.data);
    }
}

unsafe fn activate(shell: Widget, data: &[usize; 5]) -> Option<()> {
    const ACTIVATE: c_int = 10;
    let bytes = core::slice::from_raw_parts(data.as_ptr().cast(), 20);
    let name = CStr::from_bytes_until_nul(bytes).ok()?;
    let button = toolkit!(XtNameToWidget(Widget, *const c_char) -> Widget)?(shell, name.as_ptr());
    button.as_ref()?;
    toolkit!(XtCallCallbacks(Widget, *const c_char, *const Activation))?(
        button,
        c"activateCallback".as_ptr(),
        &Activation { reason: ACTIVATE, event: &[0; 24], clicks: 1 },
    );
    Some(())
}
