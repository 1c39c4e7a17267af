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
                match new.get(name) {
                    Some(is) if is == was => {}
                    Some(is) => changes.push(format!("{what} {name} changed from {was} to {is}")),
                    None => changes.push(format!("{what} {name} is no longer used")),
                }
            }
            let added = new.keys().filter(|name| !old.contains_key(*name));
            changes.extend(added.map(|name| format!("{what} {name} is newly used")));
        }
        changes
    }
}
