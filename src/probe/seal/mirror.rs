//! Keeps a `RUN.custom` entry from writing into the suite through the links of its working folder.
//!
//! Copying a whole suite for each play would be slow, so a link is replaced when a path first needs
//! it: a folder's by a folder of links, a file's by a copy. The `unsafe` here is system calls on
//! buffers of its own.

use super::paths::Use;
use crate::file_times::{is_folder, mode_of};
use crate::page;
use crate::sys::*;
use crate::view::{MIRROR_MARK, PATH_MAX, PathText, below};
use core::fmt::Write;
use core::sync::atomic::Ordering::Relaxed;

/// `path` is a real one.
pub unsafe fn unfold_links(folder: c_int, path: &[u8], usage: Use) {
    if page::get().is_some_and(|page| page.seal.has_mirror.load(Relaxed))
        && (!path.starts_with(b"/") || below(path, page::folder()).is_some())
    {
        unfold_each(folder, path, usage);
    }
}

#[inline(never)]
unsafe fn unfold_each(folder: c_int, path: &[u8], usage: Use) {
    let first = if path.starts_with(b"/") { page::folder().len() } else { 1 };
    let (mut link, mut target) = (PathText::default(), [0u8; PATH_MAX]);
    for end in (first..=path.len()).filter(|&end| matches!(path.get(end), None | Some(b'/'))) {
        link.set(&[&path[..end]]);
        let length = kernel!(READLINKAT, folder, link.as_ptr(), target.as_mut_ptr(), PATH_MAX);
        let target = target.get(..length as usize).unwrap_or_default();
        if target.starts_with(MIRROR_MARK.as_bytes())
            && let Some(mode) = mode_of(folder, link.as_ptr())
            && (is_folder(mode) || usage == Use::Own)
        {
            replace(folder, &link, target, mode);
        }
    }
}

/// The replacement is made aside, so that no other process finds it half done. If it cannot be
/// made the link still goes: a missing file fails the test, and a changed suite would not.
unsafe fn replace(folder: c_int, link: &PathText, target: &[u8], mode: u32) {
    const NONBLOCK: c_int = 0o4000;
    const CREATE_NEW: c_int = 0o301;
    const REGULAR: u32 = 0o100000;
    if !is_folder(mode) && mode & 0o170000 != REGULAR {
        return;
    }
    let mut draft = page::path_of("unfolding-");
    _ = write!(draft, "{}", kernel!(GETTID));
    let source = kernel!(OPENAT, folder, link.as_ptr(), O_CLOEXEC | NONBLOCK);
    if is_folder(mode) {
        kernel!(MKDIRAT, AT_FDCWD, draft.as_ptr(), 0o755);
        let copy = kernel!(OPENAT, AT_FDCWD, draft.as_ptr(), O_CLOEXEC);
        link_entries(source, target, copy);
        kernel!(CLOSE, copy);
    } else {
        let mode = if mode & 0o100 == 0 { 0o644 } else { 0o755 };
        let copy = kernel!(OPENAT, AT_FDCWD, draft.as_ptr(), CREATE_NEW | O_CLOEXEC, mode);
        let mut sends = core::iter::repeat_with(|| kernel!(SENDFILE, copy, source, 0, 1 << 30));
        if sends.find(|&sent| sent <= 0) != Some(0) {
            kernel!(UNLINKAT, AT_FDCWD, draft.as_ptr(), 0);
        }
        kernel!(CLOSE, copy);
    }
    kernel!(CLOSE, source);
    kernel!(UNLINKAT, folder, link.as_ptr(), 0);
    kernel!(RENAMEAT2, AT_FDCWD, draft.as_ptr(), folder, link.as_ptr(), 0);
}

unsafe fn link_entries(source: isize, source_path: &[u8], copy: isize) {
    let (mut entries, mut target) = ([0u64; 256], PathText::default());
    while let length @ 1.. = kernel!(GETDENTS, source, entries.as_mut_ptr(), size_of_val(&entries))
    {
        let mut at = 0;
        while at < length {
            let entry: *const super::listings::Entry = entries.as_ptr().byte_offset(at).cast();
            let name = super::listings::name_of(entry);
            // `.` and `..` exist already, and fail.
            target.set(&[source_path, b"/", name]);
            kernel!(SYMLINKAT, target.as_ptr(), copy, name.as_ptr());
            at += (*entry).length as isize;
        }
    }
}
