//! `summary.md`: the causes of a run's failures, for a pull request.

use crate::base::text::{plural, printable};
use crate::results::{Cause, Run};
use std::io::{self, Write};

/// These keep it below the size that forges allow a comment.
const MAX_CAUSES: usize = 30;
const MAX_NAMES: usize = 4;
const MAX_TEXT: usize = 200;

/// A code span, in which no markup, link or mention has an effect.
fn code(text: &str) -> String {
    let text: String = printable(text).replace('\n', " ").chars().take(MAX_TEXT).collect();
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let gap = if longest > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

pub fn write(run: &Run, causes: &[Cause], out: &mut dyn Write) -> io::Result<()> {
    let counts = run.counts.to_string();
    writeln!(out, "### xqa: {}\n", if counts.is_empty() { "no differences" } else { &counts })?;
    if !run.title.is_empty() {
        writeln!(out, "{}\n", code(&run.title))?;
    }
    for cause in causes.iter().take(MAX_CAUSES) {
        let mut names = Vec::from_iter(cause.tests.iter().take(MAX_NAMES).map(|name| code(name)));
        names.extend((cause.tests.len() > MAX_NAMES).then(|| "…".into()));
        let count = plural(cause.tests.len(), "test");
        writeln!(out, "- **{count}:** {}\n  - In {}", code(&cause.headline), names.join(", "))?;
        if cause.acceptable {
            writeln!(out, "  - If it is meant: `xqa accept --cause {}`", cause.id)?;
        }
    }
    if let more @ 1.. = causes.len().saturating_sub(MAX_CAUSES) {
        writeln!(out, "- And {more} more, which `index.html` lists")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_cannot_leave_its_span() {
        assert_eq!(super::code("a `` @b\n# <c>"), "``` a `` @b # <c> ```");
        assert_eq!(super::code("[a](b)"), "`[a](b)`");
    }
}
