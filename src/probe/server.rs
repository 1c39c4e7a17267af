//! What the probe does for the X server alone.
//!
//! The `unsafe` here relies on arguments and paths being C strings.

use crate::page;
use crate::shared::{CACHE_VARIABLE, FontCopy, KEYMAP_FILE, Page, SERVER_FILES};
use crate::sys::*;
use core::fmt::Write;
use core::sync::atomic::Ordering::SeqCst;

pub unsafe fn is_this_process(page: &Page) -> bool {
    page.server_pid.load(SeqCst) as isize == kernel!(GETPID)
}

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

/// Takes a file that has just been opened, and gives the descriptor to use for it.
pub unsafe fn opened(path: *const c_char, fd: c_int) -> c_int {
    if page::get().is_none_or(|page| !is_this_process(page)) {
        return fd;
    }
    let path = CStr::from_ptr(path);
    // The server closes a font file once it has read it, so nothing else tells which are in use.
    page::append(SERVER_FILES, path.to_bytes_with_nul());
    match path.to_bytes().ends_with(b".gz").then(|| uncompressed_copy(fd)).flatten() {
        Some(copy) => {
            kernel!(CLOSE, fd);
            copy
        }
        None => fd,
    }
}

/// `desktop/fonts.rs` makes these.
unsafe fn uncompressed_copy(font: c_int) -> Option<c_int> {
    const FROM_START: c_int = 0;
    const FROM_END: c_int = 2;
    let mut trailer = [0; 8];
    kernel!(LSEEK, font, -8, FROM_END);
    let length = kernel!(READ, font, trailer.as_mut_ptr(), trailer.len());
    kernel!(LSEEK, font, 0, FROM_START);
    let cache = CStr::from_ptr(getenv(CACHE_VARIABLE.as_ptr()).as_ref()?);
    let mut path = Text::<1024>::of(&[cache.to_bytes()]);
    write!(path, "/{}", FontCopy(trailer)).ok().filter(|()| length == 8)?;
    Some(kernel!(OPENAT, AT_FDCWD, path.as_ptr(), O_CLOEXEC) as c_int).filter(|&copy| copy >= 0)
}
