//! Takes a test's secrets out of all that a play reports and keeps.

use crate::base::error::Result;
use crate::play::Played;
use crate::results::{Place, Remedy};
use crate::suite::Secrets;
use std::borrow::Cow;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub fn in_messages(played: &mut Played, secrets: &Secrets) {
    let conceal = |text: &mut String| *text = secrets.conceal_parts(text);
    let conceal_place = |place: &mut Place| conceal(&mut place.text);
    for (error, place) in &mut played.failures {
        *error = error.clone().reworded(|message| secrets.conceal_parts(message));
        place.iter_mut().for_each(conceal_place);
    }
    let verdict = &mut played.verdict;
    played.notes.iter_mut().chain(&mut played.left_out).chain(&mut verdict.notes).for_each(conceal);
    for problem in &mut verdict.problems {
        [&mut problem.message].into_iter().chain(&mut problem.diff).for_each(conceal);
        problem.place.iter_mut().for_each(conceal_place);
        let changes = problem.picture.iter_mut().flat_map(|picture| &mut picture.changes);
        changes.for_each(|change| conceal(&mut change.widget));
    }
    for remedy in verdict.advice.iter_mut().flat_map(|advice| &mut advice.remedy) {
        if let Remedy::Line(line) = remedy {
            conceal(line);
        }
    }
}

/// In the contents and the names of the files below `folder`.
pub fn in_files(folder: &Path, secrets: &Secrets) -> Result<()> {
    for entry in walkdir::WalkDir::new(folder)
        .min_depth(1)
        .contents_first(true)
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        if entry.file_type().is_file()
            && let Cow::Owned(bytes) = secrets.conceal(&fs_err::read(entry.path())?)
        {
            crate::results::replace_file(entry.path(), folder, |out| out.write_all(&bytes))?;
        }
        if let Cow::Owned(name) = secrets.conceal(entry.file_name().as_bytes()) {
            let name = std::ffi::OsStr::from_bytes(&name);
            fs_err::rename(entry.path(), entry.path().with_file_name(name))?;
        }
    }
    Ok(())
}
