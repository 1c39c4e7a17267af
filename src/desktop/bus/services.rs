//! The D-Bus services that a test lets start on demand, and those that it asked for in vain.

use super::message::{self, Body, Message};
use crate::base::error::{Error, Result};
use crate::desktop::{executable, files};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The arguments of `BecomeMonitor` for the daemon's own errors, which nothing but a monitor hears.
pub fn refusals() -> Body {
    const RULE: &str = "type='error',sender='org.freedesktop.DBus'";
    let array_bytes = size_of::<u32>() + RULE.len() + 1;
    Body::of("asu").number(array_bytes as i32).text(RULE).number(0)
}

pub struct Services {
    folders: Vec<PathBuf>,
    refused: BTreeSet<String>,
}

/// The value of a key in a `.service` file.
fn value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
}

impl Services {
    /// `home` is the desktop's, which may have services of the suite's own.
    pub fn of(home: &Path) -> Self {
        let data = [home.join(".local/share"), "/usr/local/share".into(), "/usr/share".into()];
        let folders = data.map(|folder| folder.join("dbus-1/services")).into();
        Self { folders, refused: BTreeSet::new() }
    }

    fn command_of(&self, name: &str) -> Option<String> {
        let entries = self.folders.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut texts = entries.flat_map(|entry| std::fs::read_to_string(entry.path()));
        value(&texts.find(|text| value(text, "Name") == Some(name))?, "Exec").map(String::from)
    }

    /// Writes the daemon's file for each name into `folder`.
    pub fn offer(&self, names: &[String], folder: &Path) -> Result<()> {
        for name in names {
            let command = self.command_of(name).ok_or_else(|| {
                Error::Input(format!(
                    "`services`: no file in /usr/share/dbus-1/services, or in \
                     .local/share/dbus-1/services of the test's home, has the name `{name}`"
                ))
            })?;
            // Once it has left the daemon, it counts among the test's own processes.
            let detach = executable::require("setsid", "util-linux")?;
            let text =
                format!("[D-BUS Service]\nName={name}\nExec={} -f {command}\n", detach.display());
            files::write(&folder.join(format!("{name}.service")), text)?;
        }
        Ok(())
    }

    /// Takes note if it is the daemon's "The name … was not provided by any .service files".
    pub fn overhear(&mut self, message: &Message) {
        let text = (message.kind == message::ERROR).then(|| message.values().text()).flatten();
        let name =
            text.and_then(|it| it.strip_prefix("The name ")?.split_once(" was not provided"));
        self.refused.extend(name.map(|(name, _)| name.into()));
    }

    /// Programs try many names that nothing could provide, and those are left out.
    pub fn note(&self) -> Option<String> {
        let installed = self.refused.iter().filter(|name| self.command_of(name).is_some());
        let names = Vec::from_iter(installed.map(String::as_str));
        (!names.is_empty()).then(|| {
            format!(
                "these D-Bus services were asked for in vain: {}; `Set services NAME` lets one start",
                names.join(", ")
            )
        })
    }
}
