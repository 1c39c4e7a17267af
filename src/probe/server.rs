//! What the probe does for the X server alone.

use crate::page;
use crate::shared::{KEYMAP_FILE, Page, SERVER_FILES};
use crate::sys::*;
use core::sync::atomic::Ordering::SeqCst;

/// The server starts by running `sh -c '"…/xkbcomp" … "OUTPUT"'`, which takes a third of its
/// start-up and knows only the US layout. That shell gives it the test's keymap instead, and ends.
pub unsafe fn stand_in_for_xkbcomp(page: &Page, arguments: &[*const c_char]) -> Option<()> {
    let command = arguments.last().filter(|_| page.keymap_is_waiting.load(SeqCst))?;
    let command = CStr::from_ptr(*command).to_bytes();
    let output =
        command.rsplit(|&byte| byte == b'"').nth(1).filter(|word| word.ends_with(b".xkm"))?;
    let output = Text::<{ page::FOLDER_MAX }>::of(&[output]);
    kernel!(UNLINKAT, AT_FDCWD, output.as_ptr(), 0);
    if kernel!(SYMLINKAT, page::path_of(KEYMAP_FILE).as_ptr(), AT_FDCWD, output.as_ptr()) == 0 {
        page.keymap_is_waiting.store(false, SeqCst);
        let mut source = [0u8; 1024];
        while kernel!(READ, 0, source.as_mut_ptr(), source.len()) > 0 {}
        kernel!(EXIT_GROUP, 0);
    }
    None
}

/// The server closes a font file once it has read it, so nothing else tells which are in use.
pub unsafe fn note_opened(path: *const c_char) {
    const CREATE_AND_APPEND: c_int = 0o2101;
    if page::get().is_some_and(|page| page.server_pid.load(SeqCst) as isize == kernel!(GETPID)) {
        let list = kernel!(
            OPENAT,
            AT_FDCWD,
            page::path_of(SERVER_FILES).as_ptr(),
            CREATE_AND_APPEND | O_CLOEXEC,
            0o600
        );
        kernel!(WRITE, list, path, CStr::from_ptr(path).count_bytes() + 1);
        kernel!(CLOSE, list);
    }
}
