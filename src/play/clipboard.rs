//! The clipboard. In X it lives in a client, so xclip holds it as a process of the desktop.

use crate::base::error::{Error, Result};
use crate::desktop::executable;
use crate::model::quote;
use crate::script::Expected;
use crate::session::Session;

/// Gives what xclip printed, if it went well.
fn xclip(session: &mut Session, arguments: &[&str]) -> Result<Result<String, String>> {
    executable::require("xclip", "xclip")?;
    let log = session.folder().runtime().join("clipboard.log");
    // An earlier xclip may still have the old file open.
    _ = std::fs::remove_file(&log);
    let words = ["xclip", "-selection", "clipboard"].iter().chain(arguments);
    let exit = session.run_to_end(&Vec::from_iter(words.map(|it| it.to_string())), Some(&log))?;
    let printed = String::from_utf8_lossy(&fs_err::read(log)?).into_owned();
    Ok(if exit.status.success() { Ok(printed) } else { Err(printed) })
}

pub fn set(session: &mut Session, text: &str) -> Result<()> {
    let file = session.folder().runtime().join("clipboard");
    fs_err::write(&file, text)?;
    let seen = session.as_seen(&file.to_string_lossy());
    let outcome = xclip(session, &["-in", &seen])?;
    fs_err::remove_file(file)?;
    outcome.map_err(|why| Error::Failed(format!("cannot set the clipboard: {}", why.trim())))?;
    session.pause()
}

pub fn read(session: &mut Session) -> Result<String> {
    xclip(session, &["-out"])?
        .map_err(|why| Error::Failed(format!("the clipboard holds no text: {}", why.trim())))
}

pub fn expect(session: &mut Session, expected: &Expected) -> Result<()> {
    match read(session)? {
        text if expected.accepts(&text) => Ok(()),
        text => Err(Error::Failed(format!(
            "expected the clipboard to be {expected}, but it is {}",
            quote(&text)
        ))),
    }
}
