//! Writes generated files, but never over one that xqa did not write or that was edited since.
//!
//! A file that may come out otherwise next time ends in a comment with the checksum of what comes
//! before. JSON has no comments, so a model's checksum is in its picture.

use crate::base::error::{Error, Result};
use crate::base::source::shown;
use crate::flow::model::Model;
use crate::flow::{Flow, picture};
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

pub fn write(path: &Path, text: &str) -> Result<()> {
    require_replaceable(path, Some(text))?;
    save(path, &format!("{text}{}", seal(path, text)))
}

/// For files that are named after their content. Writes none if one is there with other content.
pub fn write_new(files: &[(PathBuf, String)]) -> Result<()> {
    files.iter().try_for_each(|(path, text)| require_replaceable(path, Some(text)))?;
    files.iter().filter(|(path, _)| !path.exists()).try_for_each(|(path, text)| save(path, text))
}

/// The picture of a model whose file is byte for byte what xqa would write for it.
fn picture_of_untouched(path: &Path, json: &str) -> Option<String> {
    let model =
        Model::load(path).ok().filter(|model| model.to_json().is_ok_and(|it| it == json))?;
    Some(picture(&Flow::new(&model).ok()?))
}

/// A model of 0.2.0 has no checksum, and must agree with its picture.
pub fn require_replaceable_model(path: &Path) -> Result<()> {
    let svg = path.with_extension("svg");
    match (read(path), read(&svg)) {
        (Some(json), drawn)
            if !drawn.as_ref().is_some_and(|it| it.contains(&seal(&svg, &json))) =>
        {
            let expected = picture_of_untouched(path, &json);
            let agrees = expected.is_some_and(|expected| drawn.is_none_or(|it| it == expected));
            agrees.then_some(()).ok_or_else(|| refusal(path))
        }
        _ => require_replaceable(&svg, None),
    }
}

pub fn write_model(path: &Path, flow: &Flow) -> Result<()> {
    require_replaceable_model(path)?;
    let (svg, secrets) = (path.with_extension("svg"), Secrets::remembered());
    let [json, drawn] = [flow.model.to_json()?, picture(flow)].map(|it| secrets.conceal_parts(&it));
    let drawn = drawn + &seal(&svg, &json);
    save(path, &json)?;
    save(&svg, &format!("{drawn}{}", seal(&svg, &drawn)))
}
