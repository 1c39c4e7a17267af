//! Starts `main` at the same address, however long the environment is. Some programs, `mktemp` for
//! one, take an address on their stack for a seed.
//!
//! The `unsafe` here relies on `__libc_start_main` never returning, and on the main thread's stack
//! growing on demand.

unsafe extern "C" fn hidden() -> usize {
    next!(__libc_start_main()) as usize
}

/// Rounds the stack pointer down to 64 KiB, and passes all seven arguments on.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn __libc_start_main() {
    #[cfg(target_arch = "x86_64")]
    core::arch::naked_asm!(
        "push rdi", "push rsi", "push rdx", "push rcx", "push r8", "push r9", "push rax", "call {}",
        "pop r9", "pop r9", "pop r8", "pop rcx", "pop rdx", "pop rsi", "pop rdi",
        "pop r10", "pop r11", "and rsp, -65536", "push r11", "push r11", "push r10", "jmp rax",
        sym hidden
    );
    #[cfg(target_arch = "aarch64")]
    core::arch::naked_asm!(
        "stp x0, x1, [sp, -64]!", "stp x2, x3, [sp, 16]", "stp x4, x5, [sp, 32]",
        "stp x6, x30, [sp, 48]", "bl {}", "mov x16, x0", "ldp x6, x30, [sp, 48]",
        "ldp x4, x5, [sp, 32]", "ldp x2, x3, [sp, 16]", "ldp x0, x1, [sp], 64",
        "mov x17, sp", "and sp, x17, -65536", "br x16",
        sym hidden
    );
}
