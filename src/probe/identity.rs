//! The same user and host name on every account and machine.
//!
//! The `unsafe` here relies on glibc's layout of `passwd`, `group` and `utsname`, and on every
//! thread writing the same bytes to the statics.

use crate::shared::{HOME_FOLDER, HOST, USER};
use crate::sys::*;
use crate::{page, seal};
use core::mem::MaybeUninit;
use core::ptr::null;

#[repr(C)]
struct Account {
    name: *const c_char,
    password: *const c_char,
    uid: c_uint,
    gid: c_uint,
    full_name: *const c_char,
    home: *const c_char,
    shell: *const c_char,
}

#[repr(C)]
struct Group {
    name: *const c_char,
    password: *const c_char,
    gid: c_uint,
    members: *const *const c_char,
}

unsafe fn account() -> Account {
    static mut HOME: [u8; page::FOLDER_MAX] = [0; page::FOLDER_MAX];
    let (real, mut room) = (page::path_of(HOME_FOLDER), Default::default());
    HOME =
        Text::of(&[seal::paths::seen(CStr::from_ptr(real.as_ptr()).to_bytes(), &mut room)]).bytes;
    Account {
        name: USER.as_ptr(),
        password: c"x".as_ptr(),
        uid: kernel!(GETUID) as c_uint,
        gid: kernel!(GETGID) as c_uint,
        full_name: c"QA User".as_ptr(),
        home: (&raw const HOME).cast(),
        shell: c"/bin/sh".as_ptr(),
    }
}

unsafe fn group() -> Group {
    static mut NO_MEMBERS: *const c_char = null();
    let gid = kernel!(GETGID) as c_uint;
    Group { name: USER.as_ptr(), password: c"x".as_ptr(), gid, members: &raw const NO_MEMBERS }
}

unsafe fn is_own_uid(uid: c_uint) -> bool {
    kernel!(GETUID) as c_uint == uid
}

unsafe fn is_own_gid(gid: c_uint) -> bool {
    kernel!(GETGID) as c_uint == gid
}

unsafe fn is_own_name(name: *const c_char) -> bool {
    CStr::from_ptr(name) == USER
}

unsafe fn copy_name(name: &CStr, out: *mut c_char, room: usize) -> bool {
    let fits = name.count_bytes() < room;
    if fits {
        out.copy_from(name.as_ptr(), name.count_bytes() + 1);
    }
    fits
}

macro_rules! lookups {
    ($($name:ident $reentrant:ident ($key:ty) if $is_own:ident => $make:ident: $entry:ty;)*) => {$(
        hooks! {
            fn $name |real| (key: $key) -> *mut $entry {
                static mut ENTRY: MaybeUninit<$entry> = MaybeUninit::uninit();
                if page::get().is_none() || !$is_own(key) {
                    return real(key);
                }
                ENTRY = MaybeUninit::new($make());
                (&raw mut ENTRY).cast()
            }

            fn $reentrant |real| (key: $key, out: *mut $entry, buffer: *mut c_char, room: usize, found: *mut *mut $entry) -> c_int {
                if page::get().is_none() || !$is_own(key) {
                    return real(key, out, buffer, room, found);
                }
                out.write($make());
                *found = out;
                0
            }
        }
    )*};
}

lookups! {
    getpwuid getpwuid_r (c_uint) if is_own_uid => account: Account;
    getpwnam getpwnam_r (*const c_char) if is_own_name => account: Account;
    getgrgid getgrgid_r (c_uint) if is_own_gid => group: Group;
    getgrnam getgrnam_r (*const c_char) if is_own_name => group: Group;
}

hooks! {
    fn getlogin |real| () -> *const c_char {
        if page::get().is_some() { USER.as_ptr() } else { real() }
    }

    fn getlogin_r |real| (out: *mut c_char, room: usize) -> c_int {
        if page::get().is_some() && copy_name(USER, out, room) { 0 } else { real(out, room) }
    }

    fn gethostname |real| (out: *mut c_char, room: usize) -> c_int {
        if page::get().is_some() && copy_name(HOST, out, room) { 0 } else { real(out, room) }
    }

    fn __gethostname_chk(out: *mut c_char, room: usize, _size: usize) -> c_int {
        gethostname(out, room)
    }

    fn uname(fields: *mut [[c_char; 65]; 6]) -> c_int {
        let result = kernel!(UNAME, fields);
        if result == 0 && page::get().is_some() {
            copy_name(HOST, (*fields)[1].as_mut_ptr(), 65);
        }
        to_libc(result) as c_int
    }
}
