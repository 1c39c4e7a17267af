//! The one definition of how the paths that programs see relate to the machine's. The supervisor
//! writes the rules into the shared page, and both sides translate with this code.

/// Where programs see their home and their working folder.
pub const SEEN_DESKTOP: &str = "/tmp/xqa-desktop";
/// High enough to be nobody's screen, should a process that has lost the probe take it literally.
pub const SEEN_DISPLAY: &str = ":700";
/// Set for the X server, which gets the machine as it is.
pub const UNSEALED_VARIABLE: &core::ffi::CStr = c"XQA_UNSEALED";
/// How the target of each of xqa's links into the suite starts.
pub const MIRROR_MARK: &str = "/././.";
/// The machine's paths that a program looked for in vain, each ended by a zero byte.
pub const HIDDEN_FILE: &str = "hidden";
/// System V objects: a pair of native `i32` for each, one of [`ipc`] and the id.
pub const IPC_FILE: &str = "ipc";

pub mod ipc {
    pub const MEMORY: i32 = 0;
    pub const SEMAPHORES: i32 = 1;
    pub const QUEUE: i32 = 2;
}

pub const PATH_MAX: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `real` is also reported as `seen`.
    Alias,
    /// An alias that hides what the machine has at `seen`.
    Private,
    /// `real` keeps its own name. A shared path leads to itself in this way.
    OneWay,
    /// The values of `DISPLAY`.
    Display,
}

/// Neither path ends in a slash, so the root is empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rule<'a> {
    pub kind: Kind,
    pub seen: &'a [u8],
    pub real: &'a [u8],
}

impl Rule<'_> {
    pub fn encode(&self, out: &mut impl Extend<u8>) {
        out.extend([self.kind as u8]);
        for path in [self.seen, self.real] {
            out.extend((path.len() as u16).to_le_bytes().into_iter().chain(path.iter().copied()));
        }
    }
}

/// A path on the stack, always ended by a zero byte. One that does not fit is too long for the
/// kernel too, which then says so.
pub struct PathText {
    bytes: [u8; PATH_MAX + 1],
    length: usize,
}

impl Default for PathText {
    fn default() -> Self {
        Self { bytes: [0; PATH_MAX + 1], length: 0 }
    }
}

impl PathText {
    pub fn set(&mut self, parts: &[&[u8]]) -> &mut Self {
        self.truncate(0);
        parts.iter().for_each(|part| self.push(part));
        self
    }

    pub fn push(&mut self, part: &[u8]) {
        let count = part.len().min(PATH_MAX - self.length);
        self.bytes[self.length..][..count].copy_from_slice(&part[..count]);
        self.truncate(self.length + count);
    }

    fn truncate(&mut self, length: usize) {
        (self.length, self.bytes[length]) = (length, 0);
    }

    /// An absolute path with no `.`, `..` or doubled slash, whatever links it has.
    fn set_plain(&mut self, path: &[u8]) {
        self.truncate(0);
        for name in path.split(|&byte| byte == b'/') {
            match name {
                b"" | b"." => {}
                b".." => self.truncate(split_last(self.bytes()).0.len()),
                _ => [b"/", name].into_iter().for_each(|part| self.push(part)),
            }
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    pub fn as_ptr(&self) -> *const core::ffi::c_char {
        self.bytes.as_ptr().cast()
    }
}

/// A path's folder and its last name.
pub fn split_last(path: &[u8]) -> (&[u8], &[u8]) {
    match path.iter().rposition(|&byte| byte == b'/') {
        Some(slash) => (&path[..slash], &path[slash + 1..]),
        None => (b"", path),
    }
}

/// The rest of `path`, if it is `folder` or lies in it.
pub fn below<'a>(path: &'a [u8], folder: &[u8]) -> Option<&'a [u8]> {
    path.strip_prefix(folder).filter(|rest| matches!(rest.first(), None | Some(b'/')))
}

/// Whether the loader, the C library or the probe itself opens the paths in this variable.
pub fn must_be_real(name: &[u8]) -> bool {
    name.starts_with(b"LD_")
        || name == super::shared::FOLDER_VARIABLE.to_bytes()
        || matches!(name, b"LOCPATH" | b"GCONV_PATH" | b"NLSPATH" | b"TZDIR" | b"TZ")
}

fn is_of_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"._-+~@".contains(byte)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Toward {
    Seen,
    Real,
}

/// Encoded rules. Of those that fit a path, the longest wins.
#[derive(Clone, Copy)]
pub struct View<'a>(pub &'a [u8]);

impl<'a> View<'a> {
    pub fn rules(self) -> impl Iterator<Item = Rule<'a>> {
        let counted = |bytes: &'a [u8]| {
            let (length, rest) = bytes.split_first_chunk()?;
            rest.split_at_checked(u16::from_le_bytes(*length).into())
        };
        let mut unread = self.0;
        core::iter::from_fn(move || {
            let (&kind, rest) = unread.split_first()?;
            let (seen, rest) = counted(rest)?;
            let (real, rest) = counted(rest)?;
            unread = rest;
            let kind = [Kind::Alias, Kind::Private, Kind::OneWay, Kind::Display][kind as usize];
            Some(Rule { kind, seen, real })
        })
    }

    /// Each rule that applies in that direction, with what it replaces and with what.
    fn pairs(self, toward: Toward) -> impl Iterator<Item = (Kind, &'a [u8], &'a [u8])> {
        self.rules().filter_map(move |Rule { kind, seen, real }| match (kind, toward) {
            (Kind::Display, _) | (Kind::OneWay, Toward::Seen) => None,
            (_, Toward::Seen) => Some((kind, real, seen)),
            (_, Toward::Real) => Some((kind, seen, real)),
        })
    }

    fn longest(self, path: &[u8], toward: Toward) -> Option<(Kind, &'a [u8], &'a [u8])> {
        let fitting = self.pairs(toward).filter(|(_, from, _)| below(path, from).is_some());
        fitting.max_by_key(|(_, from, _)| from.len())
    }

    /// Writes where an absolute path really leads, if a rule applies.
    pub fn to_real(self, path: &[u8], out: &mut PathText) -> Option<Kind> {
        if path.windows(2).any(|pair| pair == b"//" || pair == b"/.") {
            return self.winding_to_real(path, out);
        }
        let (kind, seen, real) = self.longest(path, Toward::Real)?;
        let rest = &path[seen.len()..];
        out.set(&[real, if real.is_empty() && rest.is_empty() { b"/" } else { rest }]);
        Some(kind)
    }

    #[inline(never)]
    fn winding_to_real(self, path: &[u8], out: &mut PathText) -> Option<Kind> {
        let mut plain = PathText::default();
        plain.set_plain(path);
        let (start, end) =
            (self.longest(path, Toward::Real), self.longest(plain.bytes(), Toward::Real));
        let (kind, ..) = end.or(start)?;
        let (_, seen, real) = end.unwrap_or((kind, b"", b""));
        if start == end {
            // Only the kernel knows where `..` leads after a link.
            out.set(&[real, &path[seen.len()..]]);
        } else {
            out.set(&[real, &plain.bytes()[seen.len()..]]);
            if path.ends_with(b"/") || out.length == 0 {
                out.push(b"/");
            }
        }
        Some(kind)
    }

    /// Writes the name that programs know for a real path, if it has another.
    pub fn to_seen(self, path: &[u8], out: &mut PathText) -> Option<()> {
        let (_, real, seen) = self.longest(path, Toward::Seen)?;
        out.set(&[seen, &path[real.len()..]]);
        Some(())
    }

    /// Gives `text` in pieces, with each path in it translated: in `--file=PATH`, in a list, in a
    /// command for a shell. False, with no piece given, if it has none that changes.
    pub fn rewrite(self, text: &[u8], toward: Toward, mut give: impl FnMut(&[u8])) -> bool {
        let (mut given, mut at) = (0, 0);
        while at < text.len() {
            let starts = text[at] == b'/' && !text[..at].last().is_some_and(is_of_name);
            let fits = |(_, from, _): &(Kind, &[u8], &[u8])| {
                text[at..].strip_prefix(*from).is_some_and(|it| !it.first().is_some_and(is_of_name))
            };
            let found = starts.then(|| self.pairs(toward).filter(fits).max_by_key(|it| it.1.len()));
            match found.flatten() {
                Some((_, from, to)) if from != to => {
                    give(&text[given..at]);
                    give(to);
                    at += from.len();
                    given = at;
                }
                _ => at += 1,
            }
        }
        if given > 0 {
            give(&text[given..]);
        }
        given > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rules() -> Vec<u8> {
        let mut bytes = Vec::new();
        for (kind, seen, real) in [
            (Kind::Private, "/tmp", "/tmp/own/tmp"),
            (Kind::OneWay, "/tmp/own", "/tmp/own"),
            (Kind::OneWay, "/tmp/shared", "/tmp/shared"),
            (Kind::Alias, "/up/source", "/suite"),
            (Kind::OneWay, "/up", ""),
        ] {
            Rule { kind, seen: seen.as_bytes(), real: real.as_bytes() }.encode(&mut bytes);
        }
        bytes
    }

    #[test]
    fn a_path_leads_where_its_longest_rule_says() {
        for (seen, real) in [
            ("/tmp", Some("/tmp/own/tmp")),
            ("/tmp/a/", Some("/tmp/own/tmp/a/")),
            ("/tmpfile", None),
            ("/tmp/shared/a", Some("/tmp/shared/a")),
            ("/tmp/shared2", Some("/tmp/own/tmp/shared2")),
            ("/tmp/own/tmp/a", Some("/tmp/own/tmp/a")),
            ("//tmp/./a", Some("/tmp/own/tmp/a")),
            ("/usr/../tmp/a", Some("/tmp/own/tmp/a")),
            ("/tmp/link/../a", Some("/tmp/own/tmp/link/../a")),
            ("/tmp/../etc", Some("/etc")),
            ("/tmp/..", Some("/")),
            ("/usr/link/../a", None),
            ("/up/source/../a", Some("/a")),
            ("/up", Some("/")),
        ] {
            let mut out = PathText::default();
            let found = View(&rules()).to_real(seen.as_bytes(), &mut out);
            assert_eq!(found.map(|_| str::from_utf8(out.bytes()).unwrap()), real, "{seen}");
        }
    }

    #[test]
    fn only_whole_paths_in_a_text_are_rewritten() {
        let rewritten = |text: &str, toward| {
            let mut out = Vec::new();
            let is_changed = View(&rules()).rewrite(text.as_bytes(), toward, |it| out.extend(it));
            is_changed.then(|| String::from_utf8(out).unwrap())
        };
        assert_eq!(
            rewritten("a=/suite:/suite/b file:///suite", Toward::Seen).unwrap(),
            "a=/up/source:/up/source/b file:///up/source"
        );
        assert_eq!(rewritten("/suites /my/suite /suite.d /tmp/shared", Toward::Seen), None);
        assert_eq!(rewritten("/tmp/a /tmp/own", Toward::Real).unwrap(), "/tmp/own/tmp/a /tmp/own");
    }
}
