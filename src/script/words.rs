//! Splits a line of a script into words, as a shell would, and fills in `${…}`.

use crate::base::error::Result;
use crate::base::source::Source;
use crate::model::{Pattern, is_name_character, quote, unescape};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

/// Commands in which `host:/a b/` is two words.
#[rustfmt::skip]
const WITHOUT_SELECTORS: &[&str] = &[
    "Launch", "Run", "System", "Setup", "Assess", "Cleanup", "Env", "Set", "Fixture", "Include",
    "CompareFile", "InputString", "Menu", "Tags", "Lock", "Let", "SetClipboard",
    "ExpectClipboard", "Table",
];

#[derive(Debug, Clone)]
pub(super) struct Word<'a> {
    pub span: Range<usize>,
    /// Without quotes and escapes.
    pub text: Cow<'a, str>,
    /// The word in a selector's syntax, in which a variable's value has no special characters.
    pub selector: Cow<'a, str>,
    /// A quoted word is never a keyword.
    pub quoted: bool,
}

impl<'a> Word<'a> {
    pub fn plain(start: usize, text: &'a str) -> Self {
        Self {
            span: start..start + text.len(),
            text: text.into(),
            selector: text.into(),
            quoted: false,
        }
    }

    fn push_literal(&mut self, text: &str) {
        self.text.to_mut().push_str(text);
        for character in text.chars() {
            self.selector.to_mut().extend((!is_name_character(character)).then_some('\\'));
            self.selector.to_mut().push(character);
        }
    }
}

/// Gives a variable's value, or says why there is none.
pub(super) type Lookup<'a> = dyn FnMut(&str, Range<usize>) -> Result<String> + 'a;

struct Splitter<'a, 'b> {
    source: &'a Arc<Source>,
    at: usize,
    end: usize,
    /// Whether the line may hold selectors, in which a pattern is one piece whatever is in it.
    takes_patterns: bool,
    lookup: &'b mut Lookup<'b>,
}

impl<'a> Splitter<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.source.text[self.at..self.end]
    }

    fn take(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.at += character.len_utf8())
    }

    fn unclosed(&self, start: usize, mark: &str) -> crate::base::error::Error {
        self.source.at(start..self.end).error(format!("the closing {mark} is missing"))
    }

    /// The text up to `mark`, which is skipped.
    fn until(&mut self, start: usize, mark: &str) -> Result<&'a str> {
        let (inside, _) = self.rest().split_once(mark).ok_or_else(|| self.unclosed(start, mark))?;
        self.at += inside.len() + mark.len();
        Ok(inside)
    }

    /// Reads on from a `$`.
    fn variable(&mut self) -> Result<String> {
        let start = self.at - 1;
        let name = &self.until(start, "}")?[1..];
        (self.lookup)(name, start..self.at)
    }

    /// Reads on from a `"`.
    fn string(&mut self) -> Result<String> {
        let (start, mut text) = (self.at - 1, String::new());
        loop {
            match self.take().ok_or_else(|| self.unclosed(start, "\""))? {
                '"' => return Ok(text),
                '$' if self.rest().starts_with('{') => text += &self.variable()?,
                '\\' => {
                    let (character, length) = unescape(self.rest());
                    text.push(character);
                    self.at += length;
                }
                character => text.push(character),
            }
        }
    }

    /// Reads on from a `:`. A variable's value stands for itself.
    fn pattern(&mut self) -> Result<String> {
        let end = self.at + Pattern::source_in(self.rest()).map_or(0, str::len) + 2;
        let mut pattern = String::from(":");
        while self.at < end {
            match self.take() {
                Some('$') if self.rest().starts_with('{') => {
                    pattern += &regex::escape(&self.variable()?).replace('/', "\\/");
                }
                Some('\\') => pattern.extend(['\\'].into_iter().chain(self.take())),
                character => pattern.extend(character),
            }
        }
        Ok(pattern)
    }

    fn word(&mut self) -> Result<Word<'a>> {
        let is_special = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\\' | '$' | ':');
        let plain = self.rest().split(is_special).next().unwrap_or_default();
        let mut word = Word::plain(self.at, plain);
        self.at += plain.len();
        while let Some(character) = self.take().filter(|character| !character.is_whitespace()) {
            word.quoted |= matches!(character, '"' | '\'' | '\\');
            match character {
                '"' => {
                    let text = self.string()?;
                    word.text.to_mut().push_str(&text);
                    word.selector.to_mut().push_str(&quote(&text));
                }
                ':' if self.takes_patterns && Pattern::source_in(self.rest()).is_some() => {
                    let pattern = self.pattern()?;
                    word.text.to_mut().push_str(&pattern);
                    word.selector.to_mut().push_str(&pattern);
                }
                '\'' => word.push_literal(self.until(self.at - 1, "'")?),
                '$' if self.rest().starts_with('{') => word.push_literal(&self.variable()?),
                '\\' => {
                    let escaped = self.take().ok_or_else(|| {
                        let place = self.source.at(self.at - 1..self.at);
                        place.error("a command cannot go on in the next line")
                    })?;
                    word.push_literal(escaped.encode_utf8(&mut [0; 4]));
                }
                _ => {
                    word.text.to_mut().push(character);
                    word.selector.to_mut().push(character);
                }
            }
            word.span.end = self.at;
        }
        Ok(word)
    }
}

/// The words of the line at `span`, up to its comment.
pub(super) fn split<'a, 'b>(
    source: &'a Arc<Source>,
    span: Range<usize>,
    lookup: &'b mut Lookup<'b>,
) -> Result<Vec<Word<'a>>> {
    let mut splitter =
        Splitter { source, at: span.start, end: span.end, takes_patterns: false, lookup };
    let mut words = Vec::new();
    loop {
        splitter.at = splitter.end - splitter.rest().trim_start().len();
        if splitter.rest().is_empty() || splitter.rest().starts_with('#') {
            return Ok(words);
        }
        words.push(splitter.word()?);
        splitter.takes_patterns =
            !WITHOUT_SELECTORS.iter().any(|it| it.eq_ignore_ascii_case(&words[0].text));
    }
}
