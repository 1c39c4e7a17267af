//! Starting programs. One that the probe cannot enter gets real paths in its arguments and its
//! environment, and so works on the same files as the rest.
//!
//! The `unsafe` here relies on the lists being ended by null pointers. Nothing here allocates or
//! locks, since it may run after `vfork`.

use super::arena::{Arena, List, items};
use super::paths::{Use, real};
use super::{arguments, bytes_of, environ, names_folder, view};
use crate::file_times::mode_of;
use crate::sys::*;
use crate::view::{PathText, Toward, View};

/// Whether the start of an ELF file has the note with Go's build id.
pub fn is_go(head: &[u8]) -> bool {
    head.as_chunks::<4>().0.windows(2).any(|pair| pair == [[4, 0, 0, 0], *b"Go\0\0"])
}

fn is_dynamic_and_64_bit(elf: &[u8]) -> Option<()> {
    const PT_INTERP: [u8; 4] = [3, 0, 0, 0];
    const HEADER_SIZE: usize = 56;
    elf.starts_with(b"\x7fELF\x02").then_some(())?;
    let start = u64::from_le_bytes(*elf.get(32..)?.first_chunk()?) as usize;
    let count = u16::from_le_bytes(*elf.get(56..)?.first_chunk()?).into();
    let mut headers = elf.get(start..)?.chunks(HEADER_SIZE).take(count);
    headers.any(|header| header.starts_with(&PT_INTERP)).then_some(())
}

unsafe fn will_be_entered(path: *const c_char, head: &[u8], variables: List) -> bool {
    const SET_ID: u32 = 0o6000;
    let leads_here = |name: &[u8]| {
        let mut values = items(variables).iter().filter_map(|&it| bytes_of(it).strip_prefix(name));
        values.any(|it| names_folder(it))
    };
    let is_plain = || mode_of(AT_FDCWD, path).is_some_and(|mode| mode & SET_ID == 0);
    leads_here(b"LD_PRELOAD=")
        && leads_here(crate::shared::FOLDER_VARIABLE.to_bytes())
        && (head.starts_with(b"#!")
            || (is_dynamic_and_64_bit(head).is_some() && !is_go(head) && is_plain()))
}

/// The kernel would look for a script's interpreter at its seen path.
unsafe fn with_moved_interpreter(
    arena: &mut Arena,
    view: View,
    (script, head): (*const c_char, &[u8]),
    words: List,
) -> Option<(*const c_char, List)> {
    let line = head.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?.trim_ascii();
    let end = line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len());
    let (mut room, option) = (PathText::default(), line[end..].trim_ascii());
    view.to_real(&line[..end], &mut room)?;
    let start = [arena.text(&[room.bytes()]), arena.text(&[option])];
    let (start, rest) = (&start[..1 + usize::from(!option.is_empty())], items(words).get(1..)?);
    Some((start[0], arena.joined(&[start, &[script], rest]).as_ptr()))
}

unsafe fn start(
    path: *const c_char,
    [words, variables]: [List; 2],
    call: impl FnOnce(*const c_char, List, List) -> c_int,
) -> c_int {
    const NONBLOCK: c_int = 0o4000;
    let (mut room, mut head, mut arena) = (PathText::default(), [0; 4096], Arena::default());
    let (seen, path) = (path, real(AT_FDCWD, path, Use::Read, &mut room));
    let Some(view) = view() else { return call(path, words, variables) };
    let file = kernel!(OPENAT, AT_FDCWD, path, O_CLOEXEC | NONBLOCK);
    if file == -super::ENOENT && bytes_of(path).starts_with(b"/") {
        return call(path, words, variables);
    }
    kernel!(READ, file, head.as_mut_ptr(), head.len());
    kernel!(CLOSE, file);
    let is_entered = will_be_entered(path, &head, variables);
    let (path, words) =
        with_moved_interpreter(&mut arena, view, (seen, &head), words).unwrap_or((path, words));
    let words = match is_entered {
        true => words,
        false => arena.changed(words, |arena, word| arena.rewritten(word, view, Toward::Real)),
    };
    let variables =
        arena.changed(variables, |arena, it| match is_entered && !arguments::must_be_real(it) {
            true => it,
            false => arguments::variable(arena, it, view, Toward::Real),
        });
    let result = call(path, words, variables);
    arena.release();
    result
}

/// The C library would search `PATH` past the probe.
unsafe fn along_path(name: *const c_char, found: &mut PathText) -> *const c_char {
    const EXECUTE: c_int = 1;
    if bytes_of(name).contains(&b'/') || view().is_none() {
        return name;
    }
    let mut room = PathText::default();
    for folder in bytes_of(getenv(c"PATH".as_ptr())).split(|&byte| byte == b':') {
        found.set(&[if folder.is_empty() { b"." } else { folder }, b"/", bytes_of(name)]);
        let path = real(AT_FDCWD, found.as_ptr(), Use::Read, &mut room);
        if kernel!(FACCESSAT, AT_FDCWD, path, EXECUTE) == 0
            && mode_of(AT_FDCWD, path).is_some_and(|mode| !crate::file_times::is_folder(mode))
        {
            return found.as_ptr();
        }
    }
    name
}

type Opaque = *const c_void;

hooks! {
    fn execve(path: *const c_char, words: List, variables: List) -> c_int {
        start(path, [words, variables], |path, words, variables| {
            to_libc(kernel!(EXECVE, path, words, variables)) as c_int
        })
    }

    fn execv(path: *const c_char, words: List) -> c_int {
        execve(path, words, environ)
    }

    fn execvpe |hidden| (name: *const c_char, words: List, variables: List) -> c_int {
        let mut found = PathText::default();
        start(along_path(name, &mut found), [words, variables], |path, words, variables| {
            hidden(path, words, variables)
        })
    }

    fn execvp(name: *const c_char, words: List) -> c_int {
        execvpe(name, words, environ)
    }

    fn posix_spawn |hidden| (pid: Opaque, path: *const c_char, actions: Opaque, options: Opaque, words: List, variables: List) -> c_int {
        start(path, [words, variables], |path, words, variables| {
            hidden(pid, path, actions, options, words, variables)
        })
    }

    fn posix_spawnp |hidden| (pid: Opaque, name: *const c_char, actions: Opaque, options: Opaque, words: List, variables: List) -> c_int {
        let mut found = PathText::default();
        start(along_path(name, &mut found), [words, variables], |path, words, variables| {
            hidden(pid, path, actions, options, words, variables)
        })
    }

    fn fts_open |hidden| (paths: List, options: c_int, order: Opaque) -> Opaque {
        let Some(view) = view() else { return hidden(paths, options, order) };
        let mut arena = Arena::default();
        let paths = arena.changed(paths, |arena, path| arena.rewritten(path, view, Toward::Real));
        let walk = hidden(paths, options, order);
        arena.release();
        walk
    }

    fn fts64_open(paths: List, options: c_int, order: Opaque) -> Opaque {
        fts_open(paths, options, order)
    }
}

unsafe extern "C" fn execve_with_variables_last(path: *const c_char, words: List) -> c_int {
    execve(path, words, (*words.add(items(words).len() + 1)).cast())
}

unsafe extern "C" fn own_execv(path: *const c_char, words: List) -> c_int {
    execv(path, words)
}

unsafe extern "C" fn own_execvp(name: *const c_char, words: List) -> c_int {
    execvp(name, words)
}

/// Defines a variadic function as `target`, which gets all arguments after the first as a list.
/// Those in registers are stored just below those on the stack.
macro_rules! listing_hooks {
    ($($name:ident => $target:ident;)*) => {$(
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            #[cfg(target_arch = "x86_64")]
            core::arch::naked_asm!(
                "pop rax", "push r9", "push r8", "push rcx", "push rdx", "push rsi", "mov rsi, rsp",
                "push rax", "call {}", "pop rcx", "add rsp, 40", "push rcx", "ret",
                sym $target
            );
            #[cfg(target_arch = "aarch64")]
            core::arch::naked_asm!(
                "stp x30, x1, [sp, -64]!", "stp x2, x3, [sp, 16]", "stp x4, x5, [sp, 32]",
                "stp x6, x7, [sp, 48]", "add x1, sp, 8", "bl {}", "ldr x30, [sp], 64", "ret",
                sym $target
            );
        }
    )*};
}

listing_hooks! {
    execl => own_execv;
    execlp => own_execvp;
    execle => execve_with_variables_last;
}
