//! What the probe keeps for each thread.
//!
//! Safety: stable Rust has no thread-local storage without `std`, so the block is declared in assembly,
//! in the initial-exec model, which every preloaded library may use. It starts as zeros.

use core::cell::Cell;

#[repr(C)]
pub struct Local {
    /// How often the thread has read the clock while that stood at `instant`.
    pub reads: Cell<u32>,
    pub instant: Cell<i64>,
    pub is_creeping: Cell<bool>,
    /// Whether it is answering the supervisor's question, which must take no time.
    pub is_answering: Cell<bool>,
    /// Its place in the order of creation, and how often it has drawn random numbers.
    pub number: Cell<u32>,
    pub draws: Cell<u64>,
    /// What stands for it in the order of threads, or 0 as yet.
    pub token: Cell<u32>,
    /// Whether it only reads the X connection for another thread, and so needs no turn.
    pub is_relay: Cell<bool>,
}

core::arch::global_asm!(
    ".pushsection .tbss,\"awT\",%nobits",
    ".balign 8",
    ".globl xqa_local",
    ".hidden xqa_local",
    "xqa_local: .zero {size}",
    ".popsection",
    size = const size_of::<Local>(),
);

/// The reference must stay in this thread, which `Cell` sees to.
pub fn get() -> &'static Local {
    let address: *const Local;
    // SAFETY: the instructions only add the block's offset to the thread pointer.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        core::arch::asm!(
            "mov {0}, qword ptr fs:[0]", "add {0}, qword ptr [rip + xqa_local@GOTTPOFF]",
            out(reg) address, options(nostack, readonly)
        );
        #[cfg(target_arch = "aarch64")]
        core::arch::asm!(
            "adrp {1}, :gottprel:xqa_local", "ldr {1}, [{1}, :gottprel_lo12:xqa_local]",
            "mrs {0}, tpidr_el0", "add {0}, {0}, {1}",
            out(reg) address, out(reg) _, options(nostack, readonly)
        );
        &*address
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_thread_starts_with_zeros_of_its_own() {
        get().reads.set(5);
        assert_eq!(std::thread::spawn(|| get().reads.replace(9)).join().unwrap(), 0);
        assert_eq!(get().reads.get(), 5);
    }
}
