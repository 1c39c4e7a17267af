//! Splits the csh of a `RUN.custom` into statements and words.

use crate::base::error::Result;
use crate::base::source::{Position, Source};
use std::sync::Arc;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quote {
    None,
    Single,
    Double,
    Back,
}

#[derive(Debug, Clone)]
pub(super) struct Word {
    pub pieces: Vec<(Quote, String)>,
    pub position: Position,
}

impl Word {
    /// As written, quotes and all.
    pub fn text(&self) -> &str {
        self.position.text()
    }
}

pub(super) struct Statement {
    /// One at least.
    pub words: Vec<Word>,
    pub position: Position,
}

/// The length of the operator that `text` starts with. `=` is one only in a `set`.
fn operator(text: &str, assigns: bool) -> Option<usize> {
    match text.as_bytes() {
        [b'=' | b'!', b'=', ..] if !assigns => Some(2),
        [b'(' | b')' | b';' | b'|' | b'&' | b'<' | b'>', ..] => Some(1),
        [b'=', ..] if assigns => Some(1),
        _ => None,
    }
}

/// The length of a backslash that ends its line, with any blanks that slipped in after it.
fn continuation(text: &str) -> Option<usize> {
    let after = text.strip_prefix('\\')?.trim_start_matches([' ', '\t']).strip_prefix('\n')?;
    Some(text.len() - after.len())
}

fn word(source: &Arc<Source>, start: usize, assigns: bool) -> Result<Word> {
    let (mut pieces, mut at) = (Vec::<(Quote, String)>::new(), start);
    let mut open = None;
    while let Some(character) = source.text[at..].chars().next() {
        let rest = &source.text[at..];
        let mut length = character.len_utf8();
        let mut push = |quote, character| match pieces.last_mut() {
            Some((last, text)) if *last == quote && (open.is_some() || quote == Quote::None) => {
                text.push(character);
            }
            _ => pieces.push((quote, character.into())),
        };
        match (open, character) {
            (Some(_), '\n') => break,
            (Some((_, mark)), _) if mark == character => open = None,
            (Some((quote, _)), _) => match continuation(rest) {
                Some(skipped) => (length, _) = (skipped, push(quote, ' ')),
                None => push(quote, character),
            },
            _ if character.is_whitespace() || continuation(rest).is_some() => break,
            _ if operator(rest, assigns).is_some() => break,
            (_, '\'' | '"' | '`') => {
                let quote = match character {
                    '\'' => Quote::Single,
                    '"' => Quote::Double,
                    _ => Quote::Back,
                };
                pieces.push((quote, String::new()));
                open = Some((quote, character));
            }
            (_, '\\') => {
                if let Some(escaped) = rest[1..].chars().next() {
                    push(Quote::Single, escaped);
                    length += escaped.len_utf8();
                }
            }
            _ => push(Quote::None, character),
        }
        at += length;
    }
    let position = source.at(start..at);
    position.require_utf8()?;
    match open {
        Some((_, mark)) => Err(position.error(format!("the closing {mark} is missing"))),
        None => Ok(Word { pieces, position }),
    }
}

pub(super) fn statements(source: &Arc<Source>) -> Result<Vec<Statement>> {
    let (mut statements, mut words) = (Vec::new(), Vec::<Word>::new());
    let (mut at, mut span, mut in_list) = (0, 0..0, false);
    loop {
        let rest = &source.text[at..];
        let assigns = words.first().is_some_and(|first| first.text() == "set") && words.len() < 3;
        match rest.chars().next() {
            // A list runs to its closing parenthesis, so a comment inside it ends nothing.
            Some('\n') if in_list => at += 1,
            end @ (None | Some('\n')) => {
                if !words.is_empty() {
                    let (words, position) = (std::mem::take(&mut words), source.at(span.clone()));
                    statements.push(Statement { words, position });
                }
                if end.is_none() {
                    return Ok(statements);
                }
                at += 1;
            }
            Some('#') => at += rest.find('\n').unwrap_or(rest.len()),
            Some(blank) if blank.is_whitespace() => at += blank.len_utf8(),
            _ if let Some(length) = continuation(rest) => at += length,
            _ => {
                let word = match operator(rest, assigns) {
                    Some(length) => {
                        Word { pieces: Vec::new(), position: source.at(at..at + length) }
                    }
                    None => word(source, at, assigns)?,
                };
                let in_loop = words.first().is_some_and(|first| first.text() == "foreach");
                in_list = in_loop && word.text() != ")" && (in_list || word.text() == "(");
                span = if words.is_empty() { at } else { span.start }..at + word.text().len();
                at = span.end;
                words.push(word);
            }
        }
    }
}

/// Splits an entry at white space. Quotes group words; nothing else is special.
pub(super) fn split_entry(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut open) = (Vec::new(), None::<String>, None);
    for character in line.chars() {
        match (open, character) {
            (Some(mark), _) if mark == character => open = None,
            (None, '"' | '\'') => (open, _) = (Some(character), word.get_or_insert_default()),
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    open.map_or(Ok(words), |mark| Err(format!("this entry lacks a closing {mark}")))
}
