//! Keeps a desktop on one processor.
//!
//! Its processes take turns anyway, and waking one on another processor costs more than most of
//! them work. On one processor, with no preemption on wake-up, they also run in much the same
//! order each time, and programs size their thread pools alike on every machine.

use crate::base::claim::Claim;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// Moves this thread, and so all that it starts, to the processor with the fewest desktops.
/// Where a container forbids any of this, the desktop works without it.
pub fn claim() -> Option<Claim> {
    run_until_blocked();
    let allowed = sched_getaffinity(None).ok()?;
    let mut cpus: Vec<_> = (0..CpuSet::MAX_CPU).filter(|&cpu| allowed.is_set(cpu)).collect();
    let current = sched_getcpu();
    cpus.sort_by_key(|&cpu| cpu != current);
    (0..64).flat_map(|layer| cpus.iter().map(move |&cpu| (layer, cpu))).find_map(|(layer, cpu)| {
        let claim = Claim::take(&format!("cpu {cpu} {layer}"))?;
        let mut only = CpuSet::new();
        only.set(cpu);
        sched_setaffinity(None, &only).ok()?;
        Some(claim)
    })
}

#[expect(unsafe_code, reason = "rustix has no sched_setscheduler")]
fn run_until_blocked() {
    let priority = libc::sched_param { sched_priority: 0 };
    // SAFETY: the pointer is to a live `sched_param`, which the call only reads.
    unsafe { libc::sched_setscheduler(0, libc::SCHED_BATCH, &priority) };
}
