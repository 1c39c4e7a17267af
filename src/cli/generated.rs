//! Writes generated files, but never over one that xqa did not write or that was edited since.
//!
//! Such a file ends in a comment with the checksum of what comes before. JSON has no comments, so a
//! model's checksum is in its picture.

use crate::base::error::{Error, Result};
use crate::base::source::shown;
use crate::results::replace_file;
use crate::suite::Secrets;
use crate::visual::Digest;
use std::path::{Path, PathBuf};

/// Line ends do not count, since they may be a checkout's.
fn read(path: &Path) -> Option<String> {
    let text =
        || String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).replace("\r\n", "\n");
    path.symlink_metadata().is_ok().then(text)
}

/// The comment that vouches for `text` in the file at `path`.
fn seal(path: &Path, text: &str) -> String {
    let words = format!("xqa generated this, with the checksum {}", Digest::of(text.as_bytes()));
    match path.extension().is_some_and(|ending| ending == "svg") {
        true => format!("<!-- {words} -->\n"),
        false => format!("# {words}\n"),
    }
}

fn refusal(path: &Path) -> Error {
    Error::Input(format!(
        "{} has been edited, or xqa did not write it, so nothing was written; move it or remove it",
        shown(path)
    ))
}

/// Fails unless the file is missing, is as xqa wrote it, or has the `wanted` text and no more.
fn require_replaceable(path: &Path, wanted: Option<&str>) -> Result<()> {
    let Some(found) = read(path) else { return Ok(()) };
    let last_line = found.trim_end_matches('\n').rfind('\n').map_or(0, |end| end + 1);
    let (text, last) = found.split_at(last_line);
    (last == seal(path, text) || Some(&*found) == wanted).then_some(()).ok_or_else(|| refusal(path))
}

fn save(path: &Path, text: &str) -> Result<()> {
    let folder = Path::new(".").join(path).with_file_name("");
    replace_file(path, &folder, |out| out.write_all(text.as_bytes()))
}

/// Writes all the files, or none if one of them may not be replaced.
pub fn write(files: &[(PathBuf, String)]) -> Result<()> {
    files.iter().try_for_each(|(path, text)| require_replaceable(path, Some(text)))?;
    files.iter().try_for_each(|(path, text)| save(path, &format!("{text}{}", seal(path, text))))
}

pub fn require_replaceable_model(path: &Path) -> Result<()> {
    let picture = path.with_extension("svg");
    match read(path) {
        Some(json) if !read(&picture).is_some_and(|it| it.contains(&seal(&picture, &json))) => {
            Err(refusal(path))
        }
        _ => require_replaceable(&picture, None),
    }
}

pub fn write_model(path: &Path, json: &str, svg: &str) -> Result<()> {
    require_replaceable_model(path)?;
    let (picture, secrets) = (path.with_extension("svg"), Secrets::remembered());
    let [json, svg] = [json, svg].map(|text| secrets.conceal_parts(text));
    save(path, &json)?;
    write(&[(picture.clone(), format!("{}\n{}", svg.trim_end(), seal(&picture, &json)))])
}
