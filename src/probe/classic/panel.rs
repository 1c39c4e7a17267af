//! The instruction panel's buttons.
//!
//! Under QATS it was the command `Continue` that let a program go on, also when a modal dialog
//! swallowed its click. A stray click on the button only hid the panel. Scripts count on both.
//!
//! Its `unsafe` relies on the layout of `XEvent`, on being called only by the thread that runs Xt,
//! and on the panel's buttons outliving its commands.

use crate::contract::{CONTINUE, EXIT, LEAVE_MAIN_LOOP, PANEL_ATOM};
use crate::records::Widget;
use crate::sys::*;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

type Callback = unsafe extern "C" fn(Widget, *mut c_void, *const Activation);

/// The callback of the Continue button, and its data.
static GO_ON: [AtomicPtr<c_void>; 2] = [const { AtomicPtr::new(null_mut()) }; 2];

const ACTIVATE: &CStr = c"activateCallback";

/// `XClientMessageEvent`.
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
    add_callback(shell, c"popupCallback", popped_up, null_mut())
}

unsafe fn add_callback(widget: Widget, list: &CStr, call: Callback, data: Widget) -> Option<()> {
    toolkit!(XtAddCallback(Widget, *const c_char, Callback, Widget))?(
        widget,
        list.as_ptr(),
        call,
        data,
    );
    Some(())
}

unsafe fn button(shell: Widget, name: &CStr) -> Option<Widget> {
    let found = toolkit!(XtNameToWidget(Widget, *const c_char) -> Widget)?(shell, name.as_ptr());
    (!found.is_null()).then_some(found)
}

unsafe extern "C" fn popped_up(shell: Widget, _: *mut c_void, _: *const Activation) {
    if GO_ON[0].load(Relaxed).is_null() {
        take_over(shell);
    }
}

unsafe fn take_over(shell: Widget) -> Option<()> {
    let ok = button(shell, c"*OK")?;
    // The list ends with a null. Motif's own callbacks come before the program's.
    let mut entry: *const [*mut c_void; 2] =
        crate::records::get_or(ok, ACTIVATE, core::ptr::null());
    entry.as_ref().filter(|first| !first[0].is_null())?;
    while !(*entry.add(1))[0].is_null() {
        entry = entry.add(1);
    }
    let [call, data] = *entry;
    GO_ON[0].store(call, Relaxed);
    GO_ON[1].store(data, Relaxed);
    toolkit!(XtRemoveCallback(Widget, *const c_char, *mut c_void, *mut c_void))?(
        ok,
        ACTIVATE.as_ptr(),
        call,
        data,
    );
    add_callback(ok, ACTIVATE, hide, shell)
}

unsafe extern "C" fn hide(_: Widget, shell: *mut c_void, _: *const Activation) {
    if let Some(pop_down) = toolkit!(XtPopdown(*mut c_void)) {
        pop_down(shell);
    }
}

unsafe extern "C" fn receive(shell: Widget, _: usize, message: *const Message, _: *mut u8) {
    const CLIENT_MESSAGE: c_int = 33;
    if ((*message).kind, (*message).subject) == (CLIENT_MESSAGE, PANEL_ATOM as usize) {
        activate(shell, (*message).data[0] as u32);
    }
}

unsafe fn activate(shell: Widget, request: u32) -> Option<()> {
    const REASON: c_int = 10;
    let activation = Activation { reason: REASON, event: &[0; 24], clicks: 1 };
    match request {
        CONTINUE => {
            let go_on =
                core::mem::transmute::<*mut c_void, Option<Callback>>(GO_ON[0].load(Relaxed))?;
            go_on(button(shell, c"*OK")?, GO_ON[1].load(Relaxed), &activation);
        }
        EXIT => {
            let call = toolkit!(XtCallCallbacks(Widget, *const c_char, *const Activation))?;
            call(button(shell, c"*Cancel")?, ACTIVATE.as_ptr(), &activation);
        }
        LEAVE_MAIN_LOOP => {
            let application = toolkit!(XtWidgetToApplicationContext(Widget) -> *mut c_void)?(shell);
            toolkit!(XtAppSetExitFlag(*mut c_void))?(application);
        }
        _ => {}
    }
    Some(())
}
