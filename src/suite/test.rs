//! A test as plain data: all that a worker needs to play it.

use crate::base::error::Result;
use crate::script::{Script, Variables};
use crate::settings::Settings;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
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
    /// Reads the script, with `port` for `${port}`.
    pub fn load_script(&self, port: u16) -> Result<Script> {
        let (row, negative) = (self.row.clone(), self.negative.clone());
        Script::load(&self.script, &Variables { row, negative, port })
    }
}
