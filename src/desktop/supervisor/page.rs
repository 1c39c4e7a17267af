//! The supervisor's side of the page that it shares with the probe.

use super::super::folder::Folder;
use super::threads::Threads;
use crate::base::error::{Blame, Error, Result};
use crate::probe::{PAGE_FILE, Page, Slot, WAKE_MARK, WAKE_SIGNAL, kind, state};
use crate::settings::{Clock, Settings};
use memmap2::MmapRaw;
use rustix::thread::futex;
use std::sync::atomic::Ordering::SeqCst;

pub struct SharedPage(MmapRaw);

impl SharedPage {
    pub(super) fn create(folder: &Folder, settings: &Settings, output_inode: u64) -> Result<Self> {
        let file = fs_err::File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .open(folder.join(PAGE_FILE))?;
        file.set_len(size_of::<Page>() as u64)?;
        // A first write to a hole on a full disk would be a SIGBUS.
        std::io::Write::write_all(
            &mut &file,
            &vec![0; std::mem::offset_of!(Page, slots) + (16 << 10)],
        )?;
        let page = Self(MmapRaw::map_raw(&file)?);
        let date = settings.date.in_tz(&settings.timezone).blame(Error::Input, "`date`")?;
        page.is_virtual.store(settings.clock == Clock::Virtual, SeqCst);
        page.epoch.store(date.timestamp().as_nanosecond() as i64, SeqCst);
        page.really_started.store(folder.made_at().as_nanosecond() as i64, SeqCst);
        page.output_inode.store(output_inode, SeqCst);
        Ok(page)
    }

    /// With all asleep, whoever has the turn is not going to pass it on. True if anyone was waiting.
    pub(super) fn pass_turn_on(&self) -> bool {
        let busy = self.busy.load(SeqCst);
        self.busy.store(busy & busy.wrapping_sub(1), SeqCst);
        let woken = futex::wake(&self.busy, futex::Flags::empty(), i32::MAX as u32).unwrap_or(0);
        if woken == 0 {
            self.busy.store(0, SeqCst);
        }
        woken > 0
    }
}

impl std::ops::Deref for SharedPage {
    type Target = Page;

    #[expect(unsafe_code, reason = "shared memory")]
    fn deref(&self) -> &Page {
        // SAFETY: the mapping is page-aligned, as large as a `Page` and lives as long as `self`.
        // A `Page` is all atomics, which other processes may write at any time.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

pub fn release(slot: &Slot) {
    slot.pid.store(0, SeqCst);
    slot.state.store(state::FREE, SeqCst);
}

/// Takes a waiting slot to `FIRED` or `ASKED`, and wakes its thread, or for a timer any thread of
/// its process. False if it was no longer waiting.
#[expect(unsafe_code, reason = "rustix cannot send a value with a signal")]
pub fn wake(slot: &Slot, new_state: u32, threads: &Threads) -> bool {
    let (pid, tid) = (slot.pid.load(SeqCst), slot.tid.load(SeqCst));
    if slot.state.compare_exchange(state::WAITING, new_state, SeqCst, SeqCst).is_err() {
        return false;
    }
    slot.limit[0].store(slot.expired_seconds.load(SeqCst), SeqCst);
    slot.limit[1].store(0, SeqCst);
    let is_timer = slot.kind.load(SeqCst) > kind::ALARM;
    // A `siginfo_t` as `sigqueue` fills it.
    let mut details = [0; 32];
    (details[0], details[2], details[6]) = (WAKE_SIGNAL, libc::SI_QUEUE, WAKE_MARK);
    // SAFETY: both calls only read `details`, which is as large as a `siginfo_t`.
    let send = |&(pid, tid): &(i32, i32)| unsafe {
        0 == if is_timer {
            libc::syscall(libc::SYS_rt_sigqueueinfo, pid, WAKE_SIGNAL, &details)
        } else {
            libc::syscall(libc::SYS_rt_tgsigqueueinfo, pid, tid, WAKE_SIGNAL, &details)
        }
    };
    let is_sent =
        threads.calling_themselves(pid, if is_timer { pid } else { tid }).filter(send).count() > 0;
    if !is_sent {
        // The thread was cancelled in its wait.
        release(slot);
    }
    is_sent
}
