//! Selectors: how a script names a widget. This file has their syntax.

use super::{Pattern, Role};
use crate::base::error::{Error, Result};
use crate::model::{quote, unescape};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// One or more parts, each looked for inside the one before: `window:"Find".button:"OK"`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Selector {
    pub(super) parts: Vec<Part>,
}

/// `[kind:][name | "label" | /pattern/][[index]]`, with a kind, a name or a label at least.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Part {
    /// A role's word or a toolkit class.
    pub kind: Option<String>,
    pub name: Option<String>,
    pub label: Option<String>,
    pub pattern: Option<Pattern>,
    /// For a picture: the folder of the script that names it.
    pub folder: Option<PathBuf>,
    /// From 1.
    pub index: Option<usize>,
}

/// What a part of a selector looks for in the pixels.
pub enum Drawn<'a> {
    Words(&'a str),
    AnyWords,
    Picture { name: &'a str, path: PathBuf },
}

impl Selector {
    /// The same, with its pictures looked for in `folder`.
    pub fn beside(mut self, folder: &Path) -> Self {
        let pictures = self.parts.iter_mut().filter(|part| part.role() == Some(Role::Picture));
        pictures.for_each(|part| part.folder = Some(folder.into()));
        self
    }

    pub fn drawn(&self) -> Result<Vec<Drawn<'_>>> {
        let parts = self.parts.iter().filter(|part| part.role().is_some_and(Role::is_drawn));
        let drawn = parts.map(|part| match (part.role(), part, part.label.as_deref()) {
            (Some(Role::Picture), Part { folder: Some(folder), .. }, Some(name)) => {
                Ok(Drawn::Picture { name, path: folder.join(name) })
            }
            (Some(Role::Picture), ..) => {
                Err("a script names a picture by its file: `picture:\"icon.png\"`")
            }
            (_, Part { name: Some(_), .. }, _) => {
                Err("words stand in double quotes: `words:\"Save\"`")
            }
            (.., Some(text)) if text.trim().is_empty() => Err("`words:\"\"` looks for nothing"),
            (.., label) => Ok(label.map_or(Drawn::AnyWords, Drawn::Words)),
        });
        drawn.map(|it| it.map_err(|why| Error::Input(why.into()))).collect()
    }

    /// Whether it has `words:` or `picture:` in it.
    pub fn names_drawn(&self) -> bool {
        self.parts.iter().any(|part| part.role().is_some_and(Role::is_drawn))
    }

    /// Whether it has `words:` in it.
    pub fn names_words(&self) -> bool {
        self.parts.iter().any(|part| part.role() == Some(Role::Words))
    }

    /// The widget with this toolkit name.
    pub fn named(name: &str) -> Self {
        Self { parts: vec![Part { name: Some(name.to_owned()), ..Part::default() }] }
    }

    /// The widget with this label, and this role if one is given.
    pub fn labelled(role: Option<Role>, label: &str) -> Self {
        let kind = role.map(|role| role.word().to_owned());
        Self { parts: vec![Part { kind, label: Some(label.to_owned()), ..Part::default() }] }
    }

    /// The toolkit name, if the selector is nothing more. Those of a classic script never are.
    pub fn plain_name(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part { kind: None, name, index: None, .. }] => name.as_deref(),
            _ => None,
        }
    }

    /// The number that it gives a row or an item, from 1.
    pub fn row_number(&self) -> Option<usize> {
        let is_row = |part: &&Part| matches!(part.kind.as_deref(), Some("row" | "item"));
        self.parts.iter().filter(is_row).find_map(|part| part.index)
    }

    /// Whether it has the role of a row, an item or a cell in it.
    pub fn names_a_row(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.kind.as_deref(), Some("row" | "item" | "cell")))
    }

    /// Whether its last part asks for a label, which a row out of view might have.
    pub fn ends_in_label(&self) -> bool {
        self.parts.last().is_some_and(|part| {
            (part.label.is_some() || part.pattern.is_some())
                && !part.role().is_some_and(Role::is_drawn)
        })
    }

    /// The most telling word of the last part.
    pub fn keyword(&self) -> &str {
        self.parts.last().map_or("", Part::keyword)
    }
}

impl Part {
    pub fn role(&self) -> Option<Role> {
        Role::from_word(self.kind.as_ref()?)
    }

    pub fn keyword(&self) -> &str {
        self.name.as_ref().or(self.label.as_ref()).or(self.kind.as_ref()).map_or("", |word| word)
    }
}

/// Whether a name can hold this character without quotes.
pub(crate) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "_-~/!@+".contains(character)
}

fn take_name(rest: &mut &str) -> Result<Option<String>, String> {
    let (mut name, length) = (String::new(), rest.len());
    loop {
        let mut characters = rest.chars();
        match characters.next() {
            Some('\'') => {
                let (quoted, after) =
                    characters.as_str().split_once('\'').ok_or("a ' is not closed")?;
                name.push_str(quoted);
                characters = after.chars();
            }
            Some('\\') => name.push(characters.next().ok_or("a \\ ends the selector")?),
            Some(character) if is_name_character(character) => name.push(character),
            _ => return Ok((rest.len() < length).then_some(name)),
        }
        *rest = characters.as_str();
    }
}

fn take_label(rest: &mut &str) -> Result<Option<String>, String> {
    let Some(inside) = rest.strip_prefix('"') else { return Ok(None) };
    let (mut label, mut characters) = (String::new(), inside.chars());
    loop {
        match characters.next().ok_or("a \" is not closed")? {
            '"' => break,
            '\\' => {
                let (character, length) = unescape(characters.as_str());
                label.push(character);
                characters = characters.as_str()[length..].chars();
            }
            character => label.push(character),
        }
    }
    *rest = characters.as_str();
    Ok(Some(label))
}

fn take_part(rest: &mut &str) -> Result<Part, String> {
    let mut part = Part { name: take_name(rest)?, ..Part::default() };
    if part.name.is_some()
        && let Some(after) = rest.strip_prefix(':')
    {
        *rest = after;
        part.pattern = Pattern::source_in(rest).map(Pattern::new).transpose()?;
        *rest = &rest[part.pattern.as_ref().map_or(0, |it| it.source().len() + 2)..];
        part.kind = std::mem::replace(&mut part.name, take_name(rest)?);
    }
    if part.name.is_none() {
        part.label = take_label(rest)?;
    }
    if part == Part::default() {
        return Err("expected a name, a \"label\" or a role such as `button:`".into());
    }
    if let Some(inside) = rest.strip_prefix('[') {
        let (number, after) = inside.split_once(']').ok_or("a [ is not closed")?;
        let index = number.parse().ok().filter(|&index| index > 0);
        part.index = Some(index.ok_or("an index is a whole number from 1")?);
        *rest = after;
    }
    Ok(part)
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(mut rest: &str) -> Result<Self, String> {
        let mut parts = vec![take_part(&mut rest)?];
        while let Some(after) = rest.strip_prefix('.') {
            rest = after;
            parts.push(take_part(&mut rest)?);
        }
        match rest.chars().next() {
            None => Ok(Self { parts }),
            Some('"') => Err("a role is joined to its label by a colon: `button:\"OK\"`".into()),
            Some(stray) => Err(format!(
                "`{stray}` has no meaning in a selector; put a label in \"double\" quotes, \
                 and an odd name in 'single' ones"
            )),
        }
    }
}

fn write_name(out: &mut fmt::Formatter<'_>, name: &str) -> fmt::Result {
    match !name.is_empty() && !name.starts_with('/') && name.chars().all(is_name_character) {
        true => out.write_str(name),
        false => write!(out, "'{}'", name.replace('\'', "'\\''")),
    }
}

impl fmt::Display for Part {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(kind) = &self.kind {
            write_name(out, kind)?;
            out.write_char(':')?;
        }
        if let Some(name) = &self.name {
            write_name(out, name)?;
        }
        if let Some(label) = &self.label {
            out.write_str(&quote(label))?;
        }
        if let Some(pattern) = &self.pattern {
            write!(out, "/{}/", pattern.source())?;
        }
        self.index.map_or(Ok(()), |index| write!(out, "[{index}]"))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().enumerate().try_for_each(|(position, part)| match position {
            0 => write!(out, "{part}"),
            _ => write!(out, ".{part}"),
        })
    }
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Selector> for String {
    fn from(selector: Selector) -> Self {
        selector.to_string()
    }
}
