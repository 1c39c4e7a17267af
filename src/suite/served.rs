//! Tests that another program plays through `xqa serve`. Each is named after its file and its
//! function, as in `test_calc.py@test_sum[3]`, and so is its baseline.

use super::{Root, Test, matrix};
use crate::base::error::Result;
use crate::pairwise::row_name;
use crate::script::Script;
use std::path::{Component, Path};

fn is_foreign(file: &Path) -> bool {
    file.extension().is_some_and(|it| !it.eq_ignore_ascii_case("scr")) && file.is_file()
}

impl Root {
    pub fn served_test(&self, file: &Path, name: &str, header: &Script) -> Result<Test> {
        let name = row_name::escape(name).replace("%5B", "[").replace("%5D", "]");
        self.with_escaped_name(file, &name, header)
    }

    fn with_escaped_name(&self, file: &Path, name: &str, header: &Script) -> Result<Test> {
        let [stem, whole] = [file.file_stem(), file.file_name()].map(Option::unwrap_or_default);
        let name = format!("{}@{name}", whole.display());
        Ok(matrix::as_row(self.script_test(file, header)?, &stem.to_string_lossy(), &name))
    }

    /// The test that a result names, if its file is in this suite.
    pub fn served_test_named(&self, name: &str) -> Option<Test> {
        let (file, own) = name.rsplit_once('@').filter(|(_, own)| !own.contains('/'))?;
        let is_inside = Path::new(file).components().all(|it| matches!(it, Component::Normal(_)));
        let file = Some(self.folder.join(file)).filter(|file| is_inside && is_foreign(file))?;
        self.with_escaped_name(&file, own, &Script::default()).ok()
    }
}

/// Whether the file in `sources` after which a baseline is named still has its function. None if
/// there is no such file. Only running that file would tell which parameters the function has.
pub fn is_served_baseline_used(sources: &Path, baseline: &Path) -> Option<bool> {
    let (file, name) = baseline.file_stem()?.to_str()?.rsplit_once('@')?;
    let file = Some(sources.join(file)).filter(|file| is_foreign(file))?;
    let (name, is_inherited) = name.split('[').next().map(|it| (it, it.contains(['.', '%'])))?;
    let words = regex::bytes::Regex::new(&format!(r"\b{}\b", regex::escape(name))).ok()?;
    // A method may come from a class in another file.
    Some(is_inherited || std::fs::read(file).map_or(true, |text| words.is_match(&text)))
}
