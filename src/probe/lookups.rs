//! `dlsym`. A program that asks the C library itself for a function, as Java 11 does for the clock and
//! every foreign function interface does, would get past the probe.
//!
//! Safety: the hook keeps the caller's return address, by which glibc resolves `RTLD_NEXT`.

use crate::sys::*;

/// The probe's own function of that name, if `handle` gives just the one that this hides; else null.
unsafe extern "C" fn stand_in(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    let is_library = !handle.is_null() && handle != RTLD_NEXT && crate::page::get().is_some();
    let found = if is_library { dlsym(handle, name) } else { core::ptr::null_mut() };
    let is_in_libc = |file: &CStr| {
        let name = file.to_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        [&b"libc.so"[..], b"librt.so", b"libpthread.so"].iter().any(|it| name.starts_with(it))
    };
    let own = || {
        let hidden =
            (!found.is_null()).then(|| dlsym(RTLD_NEXT, name)).filter(|&it| it == found)?;
        file_at(hidden).filter(|file| is_in_libc(file))?;
        let probe = file_at(stand_in as *const c_void)?;
        Some(dlsym(loaded_library(probe), name)).filter(|&own| own != hidden)
    };
    let own = own();
    dlerror();
    own.unwrap_or_default()
}

unsafe extern "C" fn real() -> *const c_void {
    real_dlsym() as *const c_void
}

#[unsafe(naked)]
#[unsafe(export_name = "dlsym")]
unsafe extern "C" fn hook() {
    #[cfg(target_arch = "x86_64")]
    core::arch::naked_asm!(
        "push rdi", "push rsi", "push rax", "call {stand_in}", "test rax, rax", "jnz 2f",
        "call {real}", "pop rcx", "pop rsi", "pop rdi", "jmp rax",
        "2:", "add rsp, 24", "ret",
        stand_in = sym stand_in, real = sym real,
    );
    #[cfg(target_arch = "aarch64")]
    core::arch::naked_asm!(
        "stp x29, x30, [sp, #-32]!", "stp x0, x1, [sp, #16]", "bl {stand_in}", "cbnz x0, 2f",
        "bl {real}", "mov x16, x0", "ldp x0, x1, [sp, #16]", "ldp x29, x30, [sp], #32", "br x16",
        "2:", "ldp x29, x30, [sp], #32", "ret",
        stand_in = sym stand_in, real = sym real,
    );
}
