//! Puts questions to the probe in the programs whose toolkit it knows.

use super::Supervisor;
use super::page::wake;
use crate::base::error::{Error, Result};
use crate::probe::{MAILBOX_BYTES, Slot, ToolkitBit, kind, state};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

impl Supervisor {
    /// The processes whose thread of `toolkit` is waiting and so can be asked, oldest first.
    pub fn askable(&self, toolkit: ToolkitBit) -> Vec<i32> {
        let slots = self.waiting().filter(|slot| slot.kind.load(SeqCst) == kind::TOOLKIT_WAIT);
        let slots = slots.filter(|slot| slot.timer.load(SeqCst) & toolkit as i64 != 0);
        let mut pids: Vec<_> = slots.map(|slot| slot.pid.load(SeqCst)).collect();
        pids.sort_by_key(|&pid| (pid as u32).wrapping_sub(std::process::id()));
        pids
    }

    /// Puts a question to the probe in such a process. There is no answer while that is blocked in
    /// anything but `poll`, `select` or a sleep.
    pub fn ask(&mut self, pid: i32, question: &[&str]) -> Result<Option<String>> {
        let question: Vec<u8> = question.iter().flat_map(|word| word.bytes().chain([0])).collect();
        loop {
            let mailbox = &self.page.mailbox;
            mailbox.bytes.iter().zip(&question).for_each(|(cell, &byte)| cell.store(byte, Relaxed));
            mailbox.length.store(question.len() as u32, SeqCst);
            mailbox.answered.store(0, SeqCst);
            let is_wanted = |slot: &&Slot| {
                slot.kind.load(SeqCst) == kind::TOOLKIT_WAIT && slot.pid.load(SeqCst) == pid
            };
            let Some(slot) = self.waiting().find(is_wanted) else { return Ok(None) };
            let is_asked = wake(slot, state::ASKED, &self.threads);
            self.settle()?;
            if is_asked {
                break;
            }
        }
        let mailbox = &self.page.mailbox;
        if mailbox.answered.load(SeqCst) == 0 {
            return Ok(None);
        }
        let Some(answer) = mailbox.bytes.get(..mailbox.length.load(SeqCst) as usize) else {
            return Err(Error::Failed(format!(
                "the widgets hold more text than the limit of {} MiB",
                MAILBOX_BYTES >> 20
            )));
        };
        let answer: Vec<u8> = answer.iter().map(|cell| cell.load(Relaxed)).collect();
        Ok(String::from_utf8(answer).ok())
    }
}
