//! Keeps Qt from printing what it says only because xqa is there: while it answers a question, and
//! while it reports a change to the accessibility layer that xqa has switched on. The item views
//! warn at both, in no logging category.
//!
//! Its `unsafe` relies on `THREAD` admitting one writer of `PROGRAMS_OWN`, and on Qt returning its
//! default handler where the program has installed none.

use crate::sys::*;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::SeqCst};

type Handler = Option<unsafe extern "C" fn(c_int, *const c_void, *const c_void)>;

/// The muted thread, or 0.
static THREAD: AtomicUsize = AtomicUsize::new(0);
static mut PROGRAMS_OWN: Handler = None;

unsafe extern "C" fn pass_on_others(kind: c_int, context: *const c_void, text: *const c_void) {
    if let Some(own) = PROGRAMS_OWN.filter(|_| THREAD.load(SeqCst) != pthread_self()) {
        own(kind, context, text);
    }
}

pub unsafe fn muted<T>(work: impl FnOnce() -> T) -> T {
    let install = super::is_loaded().then(|| {
        function!(super::library(), _Z22qInstallMessageHandlerPFv9QtMsgTypeRK18QMessageLogContextRK7QStringE(Handler) -> Handler)
    });
    let is_first = |_: &_| THREAD.compare_exchange(0, pthread_self(), SeqCst, SeqCst).is_ok();
    let Some(install) = install.flatten().filter(is_first) else { return work() };
    PROGRAMS_OWN = install(Some(pass_on_others));
    let result = work();
    install(PROGRAMS_OWN);
    THREAD.store(0, SeqCst);
    result
}

hook_with_caller!(_ZN11QAccessible19updateAccessibilityEP16QAccessibleEvent => report, "rsi", "x1");

unsafe extern "C" fn report(event: *mut c_void, caller: *const c_void) {
    static REAL: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    let is_5 = super::is_loaded() && !super::is_version_6();
    let file = if is_5 { c"libQt5Gui.so.5" } else { c"libQt6Gui.so.6" };
    let name = c"_ZN11QAccessible19updateAccessibilityEP16QAccessibleEvent";
    let real: Option<unsafe extern "C" fn(*mut c_void)> =
        core::mem::transmute(hidden_from(caller, &REAL, [name, file]));
    muted(|| real.map(|real| real(event)));
}
