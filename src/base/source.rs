//! Text files that users write, places in them, and errors that show the place.

use crate::base::error::{Error, Result};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt::{self, Display};
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The size of the largest script, `RUN.custom`, instruction or settings file.
pub const MAX_BYTES: u64 = 16 << 20;

/// A file's text, with no byte-order mark and with `\n` for every line end.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    /// Bytes that were not UTF-8 became U+FFFD, which is harmless in a comment only.
    lossy: bool,
}

impl Source {
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        Self::new(path, &read_bytes(path)?)
    }

    pub fn new(path: &Path, bytes: &[u8]) -> Result<Arc<Self>> {
        if bytes.contains(&0) {
            let path = shown(path);
            return Err(Error::Input(format!("{path} is binary or UTF-16; save it as UTF-8")));
        }
        let text = String::from_utf8_lossy(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes));
        let lossy = matches!(text, std::borrow::Cow::Owned(_));
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.into_owned(),
        };
        Ok(Arc::new(Self { path: path.to_owned(), text, lossy }))
    }

    pub fn at(self: &Arc<Self>, span: Range<usize>) -> Position {
        Position { source: Arc::clone(self), span }
    }

    /// Each line without its end, after the offset at which it starts.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text.split_inclusive('\n').scan(0, |next, line| {
            let start = std::mem::replace(next, *next + line.len());
            Some((start, line.trim_end_matches('\n')))
        })
    }
}

/// Reads a file that a user wrote, up to [`MAX_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(4096);
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Input(format!("cannot read {}: {cause}", shown(path))))?;
    if bytes.len() as u64 > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Error::Input(format!("{} is over the limit of {limit} MiB", shown(path))));
    }
    Ok(bytes)
}

/// A path for a message: relative to the current folder if it lies there.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let inside = path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty());
    inside.unwrap_or(path).display().to_string()
}

/// A stretch of a source file. It displays as `file:line`.
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Position {
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn offset(&self) -> usize {
        self.span.start
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.span.start].matches('\n').count() + 1
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    /// The message's first line, then the source line with this stretch marked, then the rest.
    pub fn render(&self, message: impl Display) -> String {
        let message = message.to_string();
        let (title, details) = message.split_once('\n').unwrap_or((&message, ""));
        let text = &self.source.text;
        let start = text[..self.span.start].rfind('\n').map_or(0, |end| end + 1);
        let end = text[self.span.end..].find('\n').map_or(text.len(), |at| self.span.end + at);
        let marked = AnnotationKind::Primary.span(self.span.start - start..self.span.end - start);
        let snippet = Snippet::source(&text[start..end])
            .line_start(self.line())
            .path(shown(self.path()))
            .annotation(marked);
        let report = Level::ERROR.no_name().primary_title(title).element(snippet);
        format!("{}\n{details}", Renderer::plain().render(&[report])).trim_end().to_owned()
    }

    /// A mistake in the file.
    pub fn error(&self, message: impl Display) -> Error {
        Error::Input(self.render(message))
    }

    /// The same kind of error, showing this place.
    pub fn locate(&self, error: Error) -> Error {
        error.reworded(|message| self.render(message))
    }

    /// Refuses text that was saved in another encoding, whose meaning would be a guess.
    pub fn require_utf8(&self) -> Result<()> {
        match self.source.lossy && self.text().contains(char::REPLACEMENT_CHARACTER) {
            true => Err(self.error("this is not UTF-8; save the file as UTF-8")),
            false => Ok(()),
        }
    }
}

impl Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", shown(self.path()), self.line())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}

/// How alike two words are, from 0 to 1, whatever their case.
pub fn likeness(a: &str, b: &str) -> f64 {
    let folded = |word: &str| word.chars().take(64).collect::<String>().to_lowercase();
    let (a, b) = (folded(a), folded(b));
    let edits = strsim::osa_distance(&a, &b) as f64;
    let score = 1.0 - edits / a.chars().count().max(b.chars().count()).max(1) as f64;
    let nested = a.len().min(b.len()) >= 3 && (a.contains(&b) || b.contains(&a));
    if nested { score.max(0.5 + score / 4.0) } else { score }
}

/// "; did you mean `x`?" for the known word nearest to `word`, or nothing if none is near.
pub fn suggestion(word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    known
        .into_iter()
        .map(|candidate| (likeness(word, candidate.as_ref()), candidate))
        .filter(|(score, _)| *score >= 0.5)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, nearest)| format!("; did you mean `{}`?", nearest.as_ref()))
        .unwrap_or_default()
}
