//! Writes to the standard streams.
//!
//! A write that fails stops nothing, since a run must still store its results. The first failure
//! is kept for the exit status. A reader that has gone away, such as `head`, is no failure.

use crate::base::error::{Error, Result};
use crate::base::text::printable;
use crate::suite::Secrets;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Takes the outcome of a write to either stream.
pub fn note_write(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|it| it.kind() != io::ErrorKind::BrokenPipe) {
        _ = FAILURE.set(error);
    }
}

/// Fails if any output was lost.
pub fn require_written() -> Result<()> {
    note_write(io::stdout().flush());
    let lost = FAILURE.get().map(|cause| format!("cannot write the output: {cause}"));
    lost.map_or(Ok(()), |why| Err(Error::Machine(why)))
}

/// For a message that may hold any of the caller's secrets.
pub(super) fn without_secrets(text: &str) -> String {
    Secrets::of_caller(&[]).conceal_parts(&Secrets::remembered().conceal_parts(text))
}

/// Prints a line as it is, but for the secrets of the tests at hand.
pub fn print_line(text: impl Display) {
    let text = text.to_string();
    let text = Secrets::remembered().conceal(text.as_bytes());
    note_write(writeln!(io::stdout(), "{}", String::from_utf8_lossy(&text)));
}

/// Prints a line that may hold anything.
pub fn say(text: impl Display) {
    print_line(printable(&text.to_string()));
}

/// Prints a line on stderr.
pub fn warn(text: impl Display) {
    note_write(writeln!(io::stderr(), "{}", without_secrets(&text.to_string())));
}
