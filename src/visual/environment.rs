//! What a picture depends on besides the program: kept with a recording to explain a failure.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Environment {
    /// The X server's vendor and release.
    pub server: String,
    /// Size, depth and resolution, such as `1280x1024x24, 96 dpi`.
    pub screen: String,
    /// The name of each shared library in use, with its version or a hash.
    pub libraries: BTreeMap<String, String>,
    /// The name of each font file in use, with its version or a hash.
    pub fonts: BTreeMap<String, String>,
}

impl Environment {
    /// One sentence for each thing that is otherwise `now`.
    pub fn changes(&self, now: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for (what, old, new) in
            [("X server", &self.server, &now.server), ("screen", &self.screen, &now.screen)]
        {
            if old != new {
                changes.push(format!("the {what} was {old} and is now {new}"));
            }
        }
        for (what, old, new) in
            [("library", &self.libraries, &now.libraries), ("font file", &self.fonts, &now.fonts)]
        {
            for (name, was) in old {
                if let Some(is) = new.get(name).filter(|is| *is != was) {
                    changes.push(format!("{what} {name} changed from {was} to {is}"));
                }
            }
            // Files are noted only now and then, and not of a program that has ended. So one that
            // is missing from a list means something only beside one that took its place.
            let added: Vec<_> = new.keys().filter(|name| !old.contains_key(*name)).collect();
            if !old.is_empty() && !added.is_empty() {
                changes.extend(added.iter().map(|name| format!("{what} {name} is newly used")));
                let gone = old.keys().filter(|name| !new.contains_key(*name));
                changes.extend(gone.map(|name| format!("{what} {name} is no longer used")));
            }
        }
        changes
    }
}
