//! Realises and manages each widget as soon as the program makes it.
//!
//! QATS did so, and it decides how large a program's windows come out and which of them show, so
//! scripts and recordings depend on it.
//!
//! Its `unsafe` relies on each hook having the signature of the function that it hides, and on
//! using only the widget that this has just returned.

use crate::contract::EARLY_VARIABLE;
use crate::records::{Record, Widget, is_a, list};
use crate::sys::*;
use crate::{Arg, is_asked};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};

type Pointer = *mut c_void;

/// The shell of the instruction panel, which is left to come up when its text is ready.
const PANEL: &CStr = c"Test Instructions";
const MAX_ARGS: usize = 128;

unsafe extern "C" {
    fn backtrace(frames: *mut Pointer, room: c_int) -> c_int;
    fn usleep(microseconds: c_uint) -> c_int;
}

unsafe fn file_of(address: *const c_void) -> &'static [u8] {
    file_at(address).map_or(b"", CStr::to_bytes)
}

/// Whether to act. Motif calls the same functions for the parts of its own widgets.
unsafe fn is_wanted() -> bool {
    if !is_asked(EARLY_VARIABLE) {
        return false;
    }
    let mut frames = [null_mut(); 5];
    let count = backtrace(frames.as_mut_ptr(), frames.len() as c_int) as usize;
    let own = file_of(frames[0]);
    let caller = frames[..count].iter().map(|&frame| file_of(frame)).find(|&file| file != own);
    let name = caller.and_then(|file| file.rsplit(|&byte| byte == b'/').next());
    name.is_some_and(|name| !name.starts_with(b"libXm.") && !name.starts_with(b"libXt."))
}

unsafe fn show(widget: Widget) -> Option<()> {
    let parent = widget.as_ref()?.parent;
    let is_shell = is_a(widget, c"Shell");
    if !is_shell && (*parent).window == 0 {
        return None;
    }
    toolkit!(XtRealizeWidget(Widget))?(widget);
    let pops_up = |widget| is_a(widget, c"XmMenuShell") || is_a(widget, c"XmDialogShell");
    if !parent.is_null() && !pops_up(parent) && !is_a(widget, c"XmMenuShell") {
        toolkit!(XtManageChild(Widget))?(widget);
    }
    handle_events(display_of(widget)?)
}

unsafe fn display_of(widget: Widget) -> Option<Pointer> {
    Some(toolkit!(XtDisplayOfObject(Widget) -> Pointer)?(widget))
}

/// Lets the window take its new size before the program goes on. Inside a callback Xt only marks
/// the widget, and no events may be handled until it has gone.
unsafe fn destroy(widget: Widget, real: unsafe extern "C" fn(Widget)) -> Option<()> {
    static LAST_GONE: AtomicPtr<Record> = AtomicPtr::new(null_mut());
    unsafe extern "C" fn note(widget: Widget, _: usize, _: usize) {
        LAST_GONE.store(widget, Relaxed);
    }
    type Callback = unsafe extern "C" fn(Widget, usize, usize);
    let display = display_of(widget)?;
    let add = toolkit!(XtAddCallback(Widget, *const c_char, Callback, usize))?;
    add(widget, c"destroyCallback".as_ptr(), note, 0);
    LAST_GONE.store(null_mut(), Relaxed);
    real(widget);
    if LAST_GONE.load(Relaxed) == widget {
        handle_events(display);
    }
    Some(())
}

/// Lets the window manager finish, then handles what it and the server sent.
unsafe fn handle_events(display: Pointer) -> Option<()> {
    const X_EVENT: usize = 1;
    let application = toolkit!(XtDisplayToApplicationContext(Pointer) -> Pointer)?(display);
    let pending = toolkit!(XtAppPending(Pointer) -> usize)?;
    toolkit!(XFlush(Pointer))?(display);
    // On the virtual clock a sleep ends only when the whole desktop is idle.
    usleep(1000);
    while pending(application) & X_EVENT != 0 {
        toolkit!(XtAppProcessEvent(Pointer, usize))?(application, X_EVENT);
    }
    Some(())
}

hooks! {
    fn XtAppCreateShell |real| (name: *const c_char, kind: *const c_char, class: Pointer,
        display: Pointer, args: *const Arg, count: c_uint) -> Widget {
        static FIRST: AtomicBool = AtomicBool::new(true);
        crate::colours::watch(display);
        if !is_wanted() {
            return real(name, kind, class, display, args, count);
        }
        let shell = if FIRST.swap(false, Relaxed) && (count as usize) < MAX_ARGS {
            let geometry = Arg { name: c"geometry".as_ptr(), value: c"=125x125+0+0".as_ptr() as usize };
            let mut all = [geometry; MAX_ARGS];
            all[..count as usize].copy_from_slice(list(args, count as usize));
            real(name, kind, class, display, all.as_ptr(), count + 1)
        } else {
            real(name, kind, class, display, args, count)
        };
        show(shell);
        shell
    }

    fn XtDestroyWidget |real| (widget: Widget) -> () {
        if !is_wanted() || destroy(widget, real).is_none() {
            real(widget);
        }
    }

    fn XtCreatePopupShell |real| (name: *const c_char, class: Pointer, parent: Widget,
        args: *const Arg, count: c_uint) -> Widget {
        let shell = real(name, class, parent, args, count);
        match is_wanted() {
            true if !name.is_null() && CStr::from_ptr(name) == PANEL => _ = crate::panel::listen(shell),
            true => _ = show(shell),
            false => {}
        }
        shell
    }
}

macro_rules! creators {
    ($($name:ident)*) => {hooks! {$(
        fn $name |real| (parent: Widget, name: *const c_char, args: *const Arg, count: c_uint) -> Widget {
            let widget = real(parent, name, args, count);
            if is_wanted() {
                show(widget);
            }
            widget
        }
    )*}};
}

creators! {
    XmCreateArrowButton XmCreateArrowButtonGadget XmCreateBulletinBoard XmCreateBulletinBoardDialog
    XmCreateCascadeButton XmCreateCascadeButtonGadget XmCreateComboBox XmCreateCommand
    XmCreateContainer XmCreateDialogShell XmCreateDrawingArea XmCreateDrawnButton
    XmCreateDropDownComboBox XmCreateDropDownList XmCreateErrorDialog XmCreateFileSelectionBox
    XmCreateFileSelectionDialog XmCreateForm XmCreateFormDialog XmCreateFrame XmCreateIconGadget
    XmCreateInformationDialog XmCreateLabel XmCreateLabelGadget XmCreateList XmCreateMainWindow
    XmCreateMenuBar XmCreateMenuShell XmCreateMessageBox XmCreateMessageDialog XmCreateNotebook
    XmCreateOptionMenu XmCreatePanedWindow XmCreatePopupMenu XmCreatePromptDialog
    XmCreatePulldownMenu XmCreatePushButton XmCreatePushButtonGadget XmCreateQuestionDialog
    XmCreateRadioBox XmCreateRowColumn XmCreateScale XmCreateScrollBar XmCreateScrolledList
    XmCreateScrolledText XmCreateScrolledWindow XmCreateSelectionBox XmCreateSelectionDialog
    XmCreateSeparator XmCreateSeparatorGadget XmCreateSpinBox XmCreateTemplateDialog XmCreateText
    XmCreateTextField XmCreateToggleButton XmCreateToggleButtonGadget XmCreateWarningDialog
    XmCreateWorkArea XmCreateWorkingDialog
}
