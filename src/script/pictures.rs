//! The names of pictures. Each is unique in its test and is safe as a file's name.
//!
//! A picture with no `as` is named after its widget and numbered, as in `okButton~1`, so a new
//! check of another widget renames nothing. A named one inside `Repeat` is numbered too.

use super::{Command, Step, Target};
use std::collections::HashMap;

const MAX_NAME_BYTES: usize = 120;

/// Ends a name that is still to be numbered. No name that a script gives can hold it.
pub(super) const NUMBERED: char = '~';

pub(super) fn check_name(name: &str) -> Result<(), String> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        return Err(format!("a picture's name has 1 to {MAX_NAME_BYTES} bytes"));
    }
    if name.starts_with('.') || name.contains(['/', '\\', NUMBERED]) {
        return Err("a picture's name cannot start with `.` or hold `/`, `\\` or `~`".into());
    }
    if name.contains(char::is_control) {
        return Err("a picture's name cannot hold a control character".into());
    }
    Ok(())
}

/// The name, still to be numbered, of a picture that the script does not name.
pub(super) fn default_name(target: Option<&Target>) -> String {
    let word = target.map_or("screen", |target| target.widget.keyword());
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let stem: String = word.chars().take(MAX_NAME_BYTES / 4).map(safe).collect();
    match stem.trim_matches('_') {
        "" => format!("widget{NUMBERED}"),
        stem => format!("{stem}{NUMBERED}"),
    }
}

#[derive(Clone, Default)]
pub(super) struct Numbering(HashMap<String, u64>);

impl Numbering {
    pub fn applied(&mut self, step: &Step) -> Step {
        let mut step = step.clone();
        if let Command::Compare { name, .. } = &mut step.command
            && name.ends_with(NUMBERED)
        {
            let count = self.0.entry(name.clone()).or_default();
            *count += 1;
            name.push_str(&count.to_string());
        }
        step
    }
}
