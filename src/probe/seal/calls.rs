//! The functions that only take paths, and need nothing but to be given the real ones.
//!
//! The `unsafe` here relies on all their arguments and results being integers or pointers, of
//! which both supported processors pass six in registers, whether or not the callee takes them.

use super::paths::{Use, real};
use super::{bytes_of, paths, random, view};
use crate::sys::*;
use crate::view::PathText;

/// Which argument is a path.
#[derive(Clone, Copy)]
enum Argument {
    Path(usize, Use),
    /// The argument before it is the folder at which it starts.
    At(usize, Use),
    /// The same, and `open`'s flags follow.
    Opened(usize),
    /// What a new link is to say.
    Target,
}

use Argument::{At, Opened, Path, Target};
use Use::{Own, Read};

unsafe fn with_real_paths(
    mut values: [isize; 6],
    arguments: &[Argument],
    call: &dyn Fn([isize; 6]) -> isize,
) -> isize {
    let Some((&argument, rest)) = arguments.split_first() else { return call(values) };
    let mut room = PathText::default();
    let mut translate = |index: usize, folder: isize, usage| {
        (index, real(folder as c_int, values[index] as _, usage, &mut room))
    };
    let (index, path) = match argument {
        Path(index, usage) => translate(index, AT_FDCWD as isize, usage),
        At(index, usage) => translate(index, values[index - 1], usage),
        Opened(index) => {
            translate(index, values[index - 1], crate::opens::usage(values[index + 1] as c_int))
        }
        Target => {
            let target = bytes_of(values[0] as _);
            let view = view().filter(|_| target.starts_with(b"/"));
            let moved = view.and_then(|view| paths::translate(view, AT_FDCWD, target, &mut room));
            (0, moved.map_or(values[0] as _, |()| room.as_ptr()))
        }
    };
    values[index] = path as isize;
    with_real_paths(values, rest, call)
}

macro_rules! path_hooks {
    ($($($name:ident)+ => $arguments:expr;)*) => {$($(
        hooks! {
            fn $name |real| (a: isize, b: isize, c: isize, d: isize, e: isize, f: isize) -> isize {
                let call = |[a, b, c, d, e, f]: [isize; 6]| real(a, b, c, d, e, f);
                with_real_paths([a, b, c, d, e, f], &$arguments, &call)
            }
        }
    )+)*};
}

path_hooks! {
    access eaccess euidaccess chdir chroot opendir pathconf ftok getxattr listxattr catopen
        ftw ftw64 nftw nftw64 => [Path(0, Read)];
    mkdir rmdir unlink remove creat creat64 truncate truncate64 chmod lchmod chown lchown utime
        utimes lutimes mkfifo mknod setxattr lsetxattr removexattr lremovexattr lgetxattr
        llistxattr setmntent utmpname => [Path(0, Own)];
    bindtextdomain dlmopen posix_spawn_file_actions_addchdir_np => [Path(1, Read)];
    inotify_add_watch __xmknod => [Path(1, Own)];
    posix_spawn_file_actions_addopen => [Path(2, Own)];
    faccessat name_to_handle_at => [At(1, Read)];
    mkdirat unlinkat fchmodat fchownat utimensat futimesat mkfifoat mknodat => [At(1, Own)];
    rename link => [Path(0, Own), Path(1, Own)];
    renameat renameat2 linkat => [At(1, Own), At(3, Own)];
    symlink => [Target, Path(1, Own)];
    symlinkat => [Target, At(2, Own)];
}

/// What the C library's `syscall` does, for the calls that programs make by it because a wrapper
/// came late.
pub unsafe fn system_call(number: isize, values: [isize; 6]) -> isize {
    let arguments: &[Argument] = match number {
        nr::GETRANDOM => return random::fill(values[0] as _, values[1] as _, values[2] as _),
        nr::OPENAT => &[Opened(1)],
        nr::FACCESSAT | nr::FACCESSAT2 => &[At(1, Read)],
        nr::STATX | nr::FSTATAT | nr::OPENAT2 | nr::UTIMENSAT | nr::UNLINKAT | nr::MKDIRAT => {
            &[At(1, Own)]
        }
        nr::RENAMEAT2 => &[At(1, Own), At(3, Own)],
        _ => return crate::sys::system_call(number, &values),
    };
    with_real_paths(values, arguments, &|values| crate::sys::system_call(number, &values))
}

type Open = unsafe extern "C" fn(*const c_char, c_int) -> *mut c_void;

unsafe extern "C" fn open_library(path: *const c_char, flags: c_int) -> *mut c_void {
    let mut room = PathText::default();
    next!(dlopen(*const c_char, c_int) -> *mut c_void)(real(AT_FDCWD, path, Read, &mut room), flags)
}

unsafe extern "C" fn opener_for(path: *const c_char) -> Open {
    match view().and_then(|view| view.to_real(bytes_of(path), &mut PathText::default())) {
        Some(_) => open_library,
        None => next!(dlopen(*const c_char, c_int) -> *mut c_void),
    }
}

/// The loader searches the run path of whoever calls it, so this jumps and leaves no frame.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlopen() {
    #[cfg(target_arch = "x86_64")]
    core::arch::naked_asm!(
        "push rdi", "push rsi", "push rax", "call {}", "pop rsi", "pop rsi", "pop rdi", "jmp rax",
        sym opener_for
    );
    #[cfg(target_arch = "aarch64")]
    core::arch::naked_asm!(
        "stp x0, x1, [sp, -32]!", "str x30, [sp, 16]", "bl {}", "mov x16, x0", "ldr x30, [sp, 16]",
        "ldp x0, x1, [sp], 32", "br x16",
        sym opener_for
    );
}
