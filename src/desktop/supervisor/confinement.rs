//! Lets a desktop's processes write only inside its own folder, with Landlock.
//!
//! Like the network's guard, it is for accidents: a button that saves, deletes or prints.

use crate::base::error::{Blame, Error, Result};
use crate::desktop::view::X_SOCKETS;
use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, make_bitflags, path_beneath_rules,
};
use std::io;
use std::path::Path;

/// A kernel with an older version withholds the rights that it knows.
const NEWEST: ABI = ABI::V9;
const DEVICES: [&str; 8] = ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"];

pub struct Confinement {
    for_programs: RulesetCreated,
    /// A `Cleanup` command may have to signal what a `Setup` command started.
    for_commands: RulesetCreated,
}

fn is_supported(right: AccessFs) -> bool {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(right).is_ok()
}

impl Confinement {
    pub fn to(folder: &Path) -> Result<Self> {
        if !is_supported(AccessFs::WriteFile) {
            return Err(Error::Machine(
                "cannot confine the program to its own folders, as this kernel or container has no \
                 Landlock\n`--set confine=off` lets it change whatever you can."
                    .into(),
            ));
        }
        let both = || {
            Ok::<_, RulesetError>(Self {
                for_programs: with_rules(Ruleset::default().scope(Scope::Signal)?, folder)?,
                for_commands: with_rules(Ruleset::default(), folder)?,
            })
        };
        both().blame(Error::Machine, "cannot confine the program")
    }

    pub fn caveat(&self) -> Option<String> {
        (!is_supported(AccessFs::Truncate))
            .then(|| "this kernel's Landlock does not stop `truncate`".into())
    }

    /// What confines a new process. It neither allocates nor locks.
    pub fn entry(&self, is_program: bool) -> impl FnMut() -> io::Result<()> + use<> {
        let rules = if is_program { &self.for_programs } else { &self.for_commands };
        let mut rules = rules.try_clone().ok();
        move || match rules.take().map(RulesetCreated::restrict_self) {
            Some(Ok(_)) => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

fn with_rules(ruleset: Ruleset, folder: &Path) -> Result<RulesetCreated, RulesetError> {
    let withheld = AccessFs::from_write(NEWEST);
    let own = withheld & !make_bitflags!(AccessFs::{MakeChar | MakeBlock});
    let devices = DEVICES.map(|device| Path::new("/dev").join(device));
    let on_devices = make_bitflags!(AccessFs::{WriteFile | Truncate | IoctlDev});
    ruleset
        .handle_access(withheld)?
        .create()?
        .add_rules(path_beneath_rules([folder], own))?
        // Named semaphores are files there.
        .add_rules(path_beneath_rules(["/dev/shm"], own & !AccessFs::ResolveUnix))?
        .add_rules(path_beneath_rules([X_SOCKETS], AccessFs::ResolveUnix))?
        .add_rules(path_beneath_rules(devices, on_devices))
}
