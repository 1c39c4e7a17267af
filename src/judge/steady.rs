//! Brings a play's output and a `.prt` into the form in which they are compared and stored.
//!
//! xqa's own lines are never in the output that is compared. In a `.prt` they are known by their
//! openings, so a program's line that has such an opening is stored with a backslash before it.

use super::lines::{ANSWER, NO_IMAGE, VISERROR};
use super::output::{lines, without_header, without_mishaps};
use super::pids::{PID, skeleton};
use super::{Ending, Setup};
use crate::base::DESKTOP_FOLDER_PREFIX;
use crate::base::error::{Blame, Error, Result};
use crate::base::text::replaced;
use crate::suite::Secrets;
use regex::bytes::{Regex, RegexSet};
use std::collections::HashSet;
use std::path::Path;

const DURATION: &str = "PERFORMANCE_MESSAGE** : Automation command duration";
/// Stands for a carriage return that the program printed. One in the file came with a checkout.
const CARRIAGE_RETURN: &[u8] = b"<cr>\n";

/// Lines, each with its end.
pub type Lines = Vec<Vec<u8>>;

pub struct Steadier {
    secrets: Secrets,
    is_classic: bool,
    ignored: RegexSet,
    /// The `volatile` patterns, and then the paths that xqa or the checkout chose.
    replacements: Vec<(Regex, String)>,
    own_opening: Regex,
}

fn compile(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).blame(Error::Input, "bad pattern for the output")
}

/// Matches the folder of a desktop of 0.2.0, which was named after its test.
pub fn named_folder_pattern() -> String {
    format!("{DESKTOP_FOLDER_PREFIX}[0-9a-f]{{16}}")
}

/// The suite's root and the folders above it in its git checkout, each after what stands for it.
fn checkout_paths(root: &Path) -> impl Iterator<Item = (String, String)> {
    let height = root.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let folders = root.ancestors().take(height + 1).filter(|folder| folder.parent().is_some());
    let named = |(up, folder): (usize, &Path)| {
        (format!("<suite>{}", "/..".repeat(up)), folder.to_string_lossy().into_owned())
    };
    folders.enumerate().map(named)
}

/// A pattern for `path` where that is no part of another name, and its replacement.
fn path_replacement((stand_in, path): (String, String)) -> (String, String) {
    let alone = format!(r"(?-u)(^|[^\w.~>-])(?u:{})($|[^\w.-]|\.\s|\.$)", regex::escape(&path));
    (alone, format!("${{1}}{}${{2}}", stand_in.replace('$', "$$")))
}

impl Steadier {
    pub fn new(setup: &Setup, ending: Ending) -> Result<Self> {
        let folder = (named_folder_pattern(), ending.desktop.replace('$', "$$"));
        let paths = ending.aliases.iter().cloned().chain(checkout_paths(&setup.root));
        let all = setup.patterns.iter().cloned().chain([folder]).chain(paths.map(path_replacement));
        let openings = [VISERROR, NO_IMAGE.trim_end(), ANSWER, DURATION].map(regex::escape);
        Ok(Self {
            secrets: setup.secrets.clone(),
            is_classic: setup.classic,
            ignored: RegexSet::new(&setup.ignore).blame(Error::Input, "bad pattern to ignore")?,
            replacements: all
                .map(|(pattern, replacement)| Ok((compile(&pattern)?, replacement)))
                .collect::<Result<_>>()?,
            own_opening: compile(&format!(
                r"TRACE(?::|\*\* : )\([0-9]+\) |{}",
                openings.join("|")
            ))?,
        })
    }

    /// The lines of a play that are compared, and the offset in `output` at which each starts.
    pub fn current(&self, output: &[u8]) -> (Vec<usize>, Lines) {
        let mut next = 0;
        let steady = |line: &[u8]| {
            let start = next;
            next += line.len();
            let steady = self.replace(line);
            let is_kept = !self.is_ignored(line) && !self.is_ignored(&steady);
            is_kept.then(|| {
                (start, mark_return(self.own_opening.replace_all(&steady, b"\\${0}").into()))
            })
        };
        lines(output).filter_map(steady).unzip()
    }

    /// The lines of a `.prt` that are compared. It may be older than the settings.
    pub fn recorded(&self, prt: &[u8], current: &Lines) -> Lines {
        let prints_returns = !current.is_empty()
            && current.iter().all(|it| it.ends_with(CARRIAGE_RETURN) || !it.ends_with(b"\n"))
            && current.iter().any(|it| it.ends_with(CARRIAGE_RETURN))
            && memchr::memmem::find(prt, CARRIAGE_RETURN.trim_ascii_end()).is_none();
        let mut text = if prints_returns { prt.to_vec() } else { as_committed(prt) };
        if self.is_classic {
            text = without_mishaps(without_header(&text, &current.concat()));
        }
        let text = self.without_own_lines(&text);
        let known: HashSet<_> = current.iter().map(|line| skeleton(line)).collect();
        let steady = |line: &[u8]| {
            let [one, other] = [b"1234", b"5678"].map(|pid| replaced(line, PID, pid));
            let unmarked = replaced(&one, CARRIAGE_RETURN, b"\r\n");
            if self.is_ignored(line) || self.is_ignored(&unmarked) {
                return None;
            }
            let as_it_is = mark_return(line.to_vec());
            if known.contains(&skeleton(&as_it_is)) {
                return Some(as_it_is);
            }
            // A pattern that takes in a process id takes in `<pid>` too.
            let covered = Some(self.replace(&one)).filter(|it| *it == self.replace(&other));
            let steady = covered.unwrap_or_else(|| self.replace(line));
            (!self.is_ignored(&steady)).then(|| mark_return(steady))
        };
        lines(&text).filter_map(steady).collect()
    }

    /// QATS also wrote its lines into the middle of the program's.
    fn without_own_lines(&self, text: &[u8]) -> Vec<u8> {
        let mut kept = Vec::with_capacity(text.len());
        for line in lines(text) {
            let mut starts = self.own_opening.find_iter(line).map(|found| found.start());
            let own = starts.find(|&start| !line[..start].ends_with(b"\\"));
            kept.extend_from_slice(&line[..own.unwrap_or(line.len())]);
        }
        kept
    }

    fn is_ignored(&self, line: &[u8]) -> bool {
        let text = line.strip_suffix(b"\n").unwrap_or(line);
        !self.ignored.is_empty() && self.ignored.is_match(text.strip_suffix(b"\r").unwrap_or(text))
    }

    fn replace(&self, line: &[u8]) -> Vec<u8> {
        let (text, end) = line.split_at(line.len() - usize::from(line.ends_with(b"\n")));
        let mut text = self.secrets.conceal(text).into_owned();
        for (regex, replacement) in &self.replacements {
            if regex.is_match(&text) {
                text = regex.replace_all(&text, replacement.as_bytes()).into();
            }
        }
        [&text, end].concat()
    }
}

fn mark_return(line: Vec<u8>) -> Vec<u8> {
    line.strip_suffix(b"\r\n").map(|text| [text, CARRIAGE_RETURN].concat()).unwrap_or(line)
}

/// Undoes git's `core.autocrlf`, which ends every line of a file with CR LF, or none.
pub fn as_committed(prt: &[u8]) -> Vec<u8> {
    let is_converted = lines(prt).all(|line| line.ends_with(b"\r\n") || !line.ends_with(b"\n"));
    if is_converted { replaced(prt, b"\r\n", b"\n") } else { prt.to_vec() }
}
