//! Reads a command's arguments from its words, with errors that point at the word.

use super::words::Word;
use super::{Component, Direction};
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::source::{Position, Source, suggestion};
use crate::model::{Drawn, Modifiers, Selector};
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

pub(super) const DIRECTIONS: [(&str, Direction); 4] = [
    ("Left", Direction::Left),
    ("Right", Direction::Right),
    ("Up", Direction::Up),
    ("Down", Direction::Down),
];

const BUTTONS: [(&str, u8); 5] = [("Btn1", 1), ("Btn2", 2), ("Btn3", 3), ("Btn4", 4), ("Btn5", 5)];

/// One command's words, of which the first is its name.
pub(super) struct Arguments<'a> {
    source: &'a Arc<Source>,
    words: Vec<Word<'a>>,
    next: usize,
    pub classic: bool,
    /// The keywords that could have stood at the next word.
    offered: Vec<&'static str>,
}

impl<'a> Arguments<'a> {
    pub fn new(source: &'a Arc<Source>, words: Vec<Word<'a>>, classic: bool) -> Self {
        Self { source, words, next: 1, classic, offered: Vec::new() }
    }

    pub fn name(&self) -> &str {
        &self.words[0].text
    }

    pub fn position(&self) -> Position {
        self.source.at(self.words[0].span.start..self.words[self.words.len() - 1].span.end)
    }

    /// An error at the word that was read last.
    pub fn reject(&self, message: impl std::fmt::Display) -> Error {
        self.source.at(self.words[self.next - 1].span.clone()).error(message)
    }

    pub fn remaining(&self) -> usize {
        self.words.len() - self.next
    }

    fn peek(&self) -> Option<&str> {
        self.words.get(self.next).filter(|word| !word.quoted).map(|word| &*word.text)
    }

    fn advance(&mut self) {
        self.next += 1;
        self.offered.clear();
    }

    /// A word that is still to be read, as the script spells it. 0 is the next.
    pub fn written(&self, ahead: usize) -> Option<&str> {
        self.words.get(self.next + ahead).map(|word| &self.source.text[word.span.clone()])
    }

    /// Takes away the line's last word, if it is this option and not the only argument.
    pub fn drop_last(&mut self, option: &str) -> bool {
        let is_there = self.remaining() > 1 && self.written(self.remaining() - 1) == Some(option);
        self.words.truncate(self.words.len() - usize::from(is_there));
        is_there
    }

    /// Of the word that was read last.
    pub fn last_span(&self) -> Range<usize> {
        self.words[self.next - 1].span.clone()
    }

    /// Of the word that follows `keyword`.
    pub fn span_after(&self, keyword: &str) -> Range<usize> {
        let mut pairs = self.words.windows(2);
        let pair = pairs.rfind(|it| !it[0].quoted && it[0].text.eq_ignore_ascii_case(keyword));
        pair.map_or(0..0, |pair| pair[1].span.clone())
    }

    /// The variable to which the line gives a value.
    pub fn variable_set(&self) -> Option<&str> {
        let word = match self.name() {
            "Let" => self.words.get(1),
            "Read" | "ReadClipboard" => self.words.last(),
            _ => None,
        };
        word.map(|word| &*word.text)
    }

    /// The name that the script gives to `what`.
    pub fn name_of(&mut self, what: &str) -> Result<String> {
        let is_name = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let what = format!("a name for {what}, of letters, digits, `_` and `-`");
        match self.written(0).is_some_and(is_name) {
            true => self.text(&what),
            false => Err(self.expected(&what)),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        let Some(word) = self.words.get(self.next) else {
            return self.position().error(format!("`{}` needs {what}", self.name()));
        };
        let hint = suggestion(&word.text, &self.offered);
        let place = self.source.at(word.span.clone());
        place.error(format!("expected {what}, found `{}`{hint}", place.text()))
    }

    pub fn finish(&mut self) -> Result<()> {
        if self.remaining() == 0 {
            return Ok(());
        }
        if self.peek().is_some_and(|word| word.starts_with('R')) {
            self.offered.extend(Component::all().map(Component::word));
        }
        if self.classic {
            self.offered.extend(super::qats::COMMANDS);
        }
        Err(self.expected("the end of the command"))
    }

    /// Takes the next word if it is unquoted and `read` makes something of it.
    pub fn optional<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.peek().and_then(read).inspect(|_| self.advance())
    }

    pub fn choice<T: Copy>(&mut self, choices: &[(&'static str, T)]) -> Option<T> {
        self.offered.extend(choices.iter().map(|choice| choice.0));
        self.optional(|word| {
            choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word)).map(|it| it.1)
        })
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[(&'static str, T)]) -> Result<T> {
        self.choice(choices).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.expected(&format!("one of {}", words.join(", ")))
        })
    }

    pub fn keyword(&mut self, keyword: &'static str) -> bool {
        self.choice(&[(keyword, ())]).is_some()
    }

    pub fn text(&mut self, what: &str) -> Result<String> {
        let text = self.words.get(self.next).ok_or_else(|| self.expected(what))?.text.to_string();
        self.advance();
        Ok(text)
    }

    /// All the remaining words; one at least.
    pub fn texts(&mut self, what: &str) -> Result<Vec<String>> {
        (0..self.remaining().max(1)).map(|_| self.text(what)).collect()
    }

    pub fn optional_number<T: FromStr>(&mut self) -> Option<T> {
        // Rust would also read `inf` and `NaN`.
        self.optional(|word| word.parse().ok().filter(|_| !word.contains(char::is_alphabetic)))
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.optional_number().ok_or_else(|| self.expected(what))
    }

    /// A distance that X's 16-bit coordinates can hold.
    pub fn pixels(&mut self) -> Result<i32> {
        self.number::<i16>("a number of pixels").map(i32::from)
    }

    pub fn point(&mut self) -> Result<Point> {
        Ok(Point::new(self.pixels()?, self.pixels()?))
    }

    /// An optional number of clicks or notches.
    pub fn count(&mut self) -> Result<u32> {
        match self.optional_number().unwrap_or(1) {
            count @ ..=100_000 => Ok(count.max(1)),
            _ => Err(self.reject("the limit is 100000")),
        }
    }

    pub fn selector(&mut self) -> Result<Selector> {
        let word = self.words.get(self.next).ok_or_else(|| self.expected("a widget"))?;
        let selector = match self.classic {
            true if word.quoted || word.text.parse::<i64>().is_ok() => {
                return Err(self.expected("a widget's name"));
            }
            true => Ok(Selector::named(&word.text)),
            false => word.selector.parse(),
        };
        self.advance();
        let folder = self.source.path.parent().unwrap_or(Path::new(""));
        let selector = selector
            .map_err(|message| self.reject(message))?
            .beside(&std::path::absolute(folder.join("."))?);
        for drawn in selector.drawn().map_err(|why| self.reject(why))? {
            if let Drawn::Picture { name, path } = drawn
                && !path.is_file()
            {
                return Err(self.reject(format!("there is no file `{name}` beside this script")));
            }
        }
        Ok(selector)
    }

    /// `<Ctrl> <Shift>`; they may touch each other and the word that follows.
    pub fn modifiers(&mut self) -> Result<Modifiers> {
        let mut all = Modifiers::NONE;
        while let Some(word) = self.words.get_mut(self.next)
            && word.selector.starts_with('<')
            && let Some(end) = word.selector.find('>')
            && word.text.starts_with(&word.selector[..=end])
        {
            let modifier = Modifiers::from_word(&word.text[1..end]);
            all = all | modifier.map_err(|why| self.source.at(word.span.clone()).error(why))?;
            word.text.to_mut().drain(..=end);
            word.selector.to_mut().drain(..=end);
            if word.selector.is_empty() {
                self.advance();
            }
        }
        Ok(all)
    }

    pub fn button(&mut self) -> Result<u8> {
        self.one_of(&BUTTONS)
    }

    pub fn button_or(&mut self, default: u8) -> u8 {
        self.choice(&BUTTONS).unwrap_or(default)
    }
}
