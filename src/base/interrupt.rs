//! Ctrl-C and its like, which end the work in good order.

use super::error::Result;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

/// Set by a signal handler to end the play at its next wait.
pub fn interrupt_flag() -> &'static Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
    &FLAG
}

pub fn is_interrupted() -> bool {
    interrupt_flag().load(Relaxed)
}

/// Makes Ctrl-C and its like end the work in good order.
pub fn catch_signals() -> Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(interrupt_flag()))?;
    }
    Ok(())
}
