//! Finds functions in the libraries that the program has loaded, and stands in for them.
//!
//! Safety: a symbol is called with the signature that its name has in the library's headers.

use crate::sys::{CStr, c_char, c_int, c_void};
use core::ptr::null;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

pub const RTLD_NEXT: *mut c_void = -1isize as _;

unsafe extern "C" {
    fn dladdr(address: *const c_void, found: *mut [*const c_char; 4]) -> c_int;
    pub fn dlerror() -> *const c_char;
    pub fn dlopen(file: *const c_char, flags: c_int) -> *mut c_void;
    pub fn dlvsym(handle: *mut c_void, name: *const c_char, version: *const c_char) -> *mut c_void;
}

/// The C library's `dlsym`, which the probe hides too.
pub unsafe fn real_dlsym() -> unsafe extern "C" fn(*mut c_void, *const c_char) -> *mut c_void {
    static REAL: AtomicPtr<c_void> = AtomicPtr::new(core::ptr::null_mut());
    if REAL.load(Relaxed).is_null() {
        let version = if cfg!(target_arch = "x86_64") { c"GLIBC_2.2.5" } else { c"GLIBC_2.17" };
        REAL.store(dlvsym(RTLD_NEXT, c"dlsym".as_ptr(), version.as_ptr()), Relaxed);
    }
    core::mem::transmute(REAL.load(Relaxed))
}

pub unsafe fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // A tail call would make the caller's caller the one whose `RTLD_NEXT` is meant.
    core::hint::black_box(real_dlsym()(handle, name))
}

/// The scope of a library, or null if the program has not loaded it. An interpreter loads its
/// toolkit outside the global scope.
pub unsafe fn loaded_library(file: &CStr) -> *mut c_void {
    const LAZY_AND_NO_LOAD: c_int = 1 | 4;
    let library = dlopen(file.as_ptr(), LAZY_AND_NO_LOAD);
    // The program's next look at `dlerror` must not find this failure.
    dlerror();
    library
}

/// The address of a symbol, looked up once.
pub unsafe fn symbol(
    cache: &AtomicPtr<c_void>,
    scope: impl FnOnce() -> *mut c_void,
    name: &str,
) -> *mut c_void {
    if cache.load(Relaxed).is_null() {
        cache.store(dlsym(scope(), name.as_ptr().cast()), Relaxed);
    }
    cache.load(Relaxed)
}

/// The path of the library or program that holds `address`.
pub unsafe fn file_at<'a>(address: *const c_void) -> Option<&'a CStr> {
    let mut found = [null(); 4];
    (dladdr(address, &mut found) != 0).then(|| CStr::from_ptr(found[0]))
}

/// The definition that the probe hides from the code at `caller`, looked up once. An interpreter or
/// a plug-in may have loaded it outside the global scope, and under any name. After a tail call the
/// caller tells nothing, so the `usual` library is the last resort.
pub unsafe fn hidden_from(
    caller: *const c_void,
    cache: &AtomicPtr<c_void>,
    names: [&CStr; 2],
) -> *mut c_void {
    if cache.load(Relaxed).is_null() {
        cache.store(find_hidden(caller, names), Relaxed);
    }
    cache.load(Relaxed)
}

/// The same, looked up anew.
pub unsafe fn find_hidden(caller: *const c_void, [name, usual]: [&CStr; 2]) -> *mut c_void {
    let probe = file_at(find_hidden as *const c_void);
    let files = file_at(caller).into_iter().chain([usual]);
    let private = files.map(|file| loaded_library(file)).filter(|scope| !scope.is_null());
    let mut all = [RTLD_NEXT].into_iter().chain(private).map(|it| dlsym(it, name.as_ptr()));
    let found = all.find(|&address| !address.is_null() && file_at(address) != probe);
    dlerror();
    found.unwrap_or_default()
}

/// A C function of the given type, if one of that name is in `scope`.
macro_rules! function {
    ($scope:expr, $name:ident($($kind:ty),*) $(-> $result:ty)?) => {{
        use core::sync::atomic::AtomicPtr;
        static CACHE: AtomicPtr<core::ffi::c_void> = AtomicPtr::new(core::ptr::null_mut());
        let address = $crate::sys::symbol(&CACHE, || $scope, concat!(stringify!($name), "\0"));
        core::mem::transmute::<
            *mut core::ffi::c_void,
            Option<unsafe extern "C" fn($($kind),*) $(-> $result)?>,
        >(address)
    }};
}

/// Calls a function that is in `scope`, or gives up if there is none.
macro_rules! call_in {
    ($scope:expr, $name:ident($($argument:expr => $kind:ty),*) $(-> $result:ty)?) => {
        function!($scope, $name($($kind),*) $(-> $result)?)?($($argument),*)
    };
}

/// The definition that the probe's own hides. It is looked up as the library loads, since the first
/// call may come from a signal handler, where `dlsym` is not safe.
macro_rules! next {
    ($name:ident($($kind:ty),*) $(-> $result:ty)?) => {{
        unsafe fn find() -> Option<unsafe extern "C" fn($($kind),*) $(-> $result)?> {
            function!($crate::sys::RTLD_NEXT, $name($($kind),*) $(-> $result)?)
        }
        unsafe extern "C" fn prepare() {
            if find().is_none() {
                $crate::sys::dlerror();
            }
        }
        #[used]
        #[unsafe(link_section = ".init_array")]
        static PREPARE: unsafe extern "C" fn() = prepare;
        find().unwrap_or_else(|| $crate::sys::abort())
    }};
}

/// Defines C functions. One written `name | real | (…)` can call the hidden definition as `real`.
macro_rules! hooks {
    ($(
        $(#[$note:meta])*
        fn $name:ident $(| $real:ident |)? ($($argument:ident: $kind:ty),*) -> $result:ty $body:block
    )*) => {$(
        hooks!(@one $(#[$note])* $name [$($real)?] ($($argument: $kind),*) $result $body);
    )*};
    (@one $(#[$note:meta])* $name:ident [$($real:ident)?] ($($argument:ident: $kind:ty),*) $result:ty $body:block) => {
        $(#[$note])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $kind),*) -> $result {
            hooks!(@bind [$($real)?] $name($($kind),*) -> $result);
            $body
        }
    };
    (@bind [] $($signature:tt)*) => {};
    (@bind [$real:ident] $($signature:tt)*) => { let $real = next!($($signature)*); };
}

/// Defines a C function as `target`, with the return address as one more argument. The registers are
/// that argument's on x86-64 and on AArch64.
macro_rules! hook_with_caller {
    ($name:ident => $target:ident, $x86_64:literal, $aarch64:literal) => {
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            #[cfg(target_arch = "x86_64")]
            core::arch::naked_asm!(concat!("mov ", $x86_64, ", [rsp]"), "jmp {}", sym $target);
            #[cfg(target_arch = "aarch64")]
            core::arch::naked_asm!(concat!("mov ", $aarch64, ", x30"), "b {}", sym $target);
        }
    };
}
