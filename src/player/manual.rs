//! `Manual`: a person works on the desktop until they press OK.

use super::Player;
use crate::desktop::executable;
use crate::error::{Error, Result};
use std::time::Instant;

const PROMPT: &str = "Work on the program by hand, then press OK to go on with the script.";

impl Player<'_> {
    pub(super) fn manual(&mut self) -> Result<()> {
        if self.desktop.is_own_server() {
            return Err(Error::Failed(
                "`Manual` needs a person; play this test with `--display`".into(),
            ));
        }
        executable::require("xmessage", "x11-utils")?;
        let words = [
            "xmessage",
            "-geometry",
            "+500+0",
            "-title",
            "Manual",
            "-buttons",
            "OK:0",
            "-default",
            "OK",
            PROMPT,
        ];
        let pointer = self.desktop.pointer()?;
        // xmessage warns of fonts, which is no part of the test's output.
        let log = self.desktop.folder.temporary().join("manual.log");
        let pid = self.start_process(
            crate::desktop::Owner::Command,
            &words.map(String::from),
            Some(&log),
        )?;
        while self.desktop.supervisor.exit_of(pid).is_none() {
            let started = Instant::now();
            self.desktop.wait(crate::desktop::BEAT)?;
            self.desktop.supervisor.deadline += started.elapsed();
        }
        self.desktop.move_pointer(pointer)
    }
}
