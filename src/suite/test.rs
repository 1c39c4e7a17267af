//! A test as plain data: all that a worker needs to play it.

use crate::base::error::Result;
use crate::script::{Script, Variables};
use crate::settings::Settings;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

/// All paths are absolute.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// Unique in its suite: the folder from the suite's root, then its own name (`edit/find`).
    pub name: String,
    /// The suite's root.
    pub root: PathBuf,
    /// Where its `RUN.custom` or its script lies.
    pub folder: PathBuf,
    /// An entry's script may be missing; [`Test::load_script`] then says so.
    pub script: PathBuf,
    pub classic: bool,
    /// What an entry starts before the first step; empty for a script with a `Launch`.
    pub program: Vec<String>,
    pub instructions: Option<super::Instructions>,
    /// From `setenv`, then from `Env`; a later one wins.
    pub env: Vec<(String, String)>,
    pub vis: PathBuf,
    pub prt: PathBuf,
    /// On a platform: the `.vis` and `.prt` that serve while it has none of its own.
    pub shared: Option<(PathBuf, PathBuf)>,
    /// The files and folders that it is known to read, besides scripts.
    #[serde(skip)]
    pub inputs: Vec<PathBuf>,
    /// One of its baseline's files that a test reads, and that is therefore never written.
    pub input_in_baseline: Option<PathBuf>,
    /// Why it is no longer a test, though it has a baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dropped: Option<String>,
    /// Another test that has the same `.vis` or `.prt`. Neither can be recorded.
    pub shares_baseline_with: Option<String>,
    pub settings: Settings,
    /// The flags that stand in its entry.
    pub flags: super::Flags,
    pub tags: Vec<String>,
    pub requires: Vec<String>,
    pub locks: Vec<String>,
    /// Its values in a matrix.
    pub row: BTreeMap<String, String>,
    /// The parameter whose value in that row is negative.
    pub negative: Option<String>,
}

impl Test {
    /// The shared `.vis` and `.prt`, if they are what it is compared with.
    pub fn shared_in_use(&self) -> Option<&(PathBuf, PathBuf)> {
        let has_own = || self.vis.exists() || self.prt.exists();
        self.shared.as_ref().filter(|(vis, prt)| !has_own() && (vis.exists() || prt.exists()))
    }

    /// Notes whether its baseline is among the `inputs` of the suite's tests. A folder that is
    /// copied whole may hold true baselines, and a true one has its `.vis`.
    pub(super) fn guard_inputs(&mut self, inputs: &HashSet<PathBuf>) {
        let is_input = |file: &&PathBuf| {
            file.canonicalize().is_ok_and(|file| {
                inputs.contains(&file)
                    || file.ancestors().any(|it| inputs.contains(it)) && !self.vis.exists()
            })
        };
        if !inputs.is_empty() {
            self.input_in_baseline = [&self.vis, &self.prt].into_iter().find(is_input).cloned();
        }
    }

    /// Why its baseline may not be written.
    pub fn refusal(&self) -> Option<String> {
        if let Some(other) = &self.shares_baseline_with {
            return Some(format!(
                "it shares its baseline with {other}, so neither is recorded; give each its own -V and -O"
            ));
        }
        self.input_in_baseline.as_ref().map(|file| {
            format!(
                "its baseline would replace {}, which is an input of a test; rename one, or keep \
                 the baselines apart with the setting `visuals`",
                crate::base::source::shown(file)
            )
        })
    }

    /// Reads the script, with `port` for `${port}`.
    pub fn load_script(&self, port: u16) -> Result<Script> {
        let (row, negative) = (self.row.clone(), self.negative.clone());
        Script::load(&self.script, &Variables { row, negative, port })
    }
}
