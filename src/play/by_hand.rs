//! `Manual`: a person works on the desktop until they press OK.

use crate::base::error::{Error, Result};
use crate::desktop::executable;
use crate::session::Session;

const PROMPT: &str = "Work on the program by hand, then press OK to go on with the script.";

pub fn let_person_work(session: &mut Session) -> Result<()> {
    if session.is_own_server() {
        return Err(Error::Failed(
            "`Manual` needs a person; play session test with `--display`".into(),
        ));
    }
    executable::require("xmessage", "x11-utils")?;
    let words = [
        "xmessage",
        "-geometry",
        "+500+0",
        "-title",
        "Manual",
        "-buttons",
        "OK:0",
        "-default",
        "OK",
        PROMPT,
    ];
    let pointer = session.pointer()?;
    // xmessage warns of fonts, which is no part of the test's output.
    let log = session.folder().temporary().join("manual.log");
    session.run_for_person(&words.map(String::from), &log)?;
    session.move_pointer(pointer)
}
