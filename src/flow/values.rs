//! The value map: what generated tests type into each field.

use super::model::{Action, Event, Model};
use crate::base::error::{Error, Result};
use crate::base::source::{Source, shown, suggestion};
use crate::pairwise::{Table, rows_of};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml::{Spanned, Value};

const PREAMBLE: &str = "\
# What generated tests type into each field: strings and numbers, taken in turn.
# `pict = \"FILE\"` adds a PICT model whose parameters are named after fields.
version = 1
";

#[derive(Default)]
pub struct Values {
    /// Each field's values, and how many it has given.
    fields: BTreeMap<String, (Vec<String>, usize)>,
    table: Option<Table>,
    rows_used: usize,
    is_row_used: bool,
}

impl Values {
    pub fn path_for(model: &Path) -> PathBuf {
        model.with_extension("values.toml")
    }

    /// The map beside a model, which may have none.
    pub fn beside(model: &Path) -> Result<Self> {
        let path = Self::path_for(model);
        if path.exists() { Self::load(&path) } else { Ok(Self::default()) }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let entries: BTreeMap<String, Spanned<Value>> = toml::from_str(&source.text)
            .map_err(|cause| source.at(cause.span().unwrap_or(0..0)).error(cause.message()))?;
        let mut values = Self::default();
        for (key, entry) in entries {
            let place = source.at(entry.span());
            let text = |value: &Value| match value {
                Value::String(text) => {
                    text.contains('\u{fffd}').then(|| place.require_utf8()).transpose()?;
                    Ok(text.clone())
                }
                Value::Integer(_) | Value::Float(_) => Ok(value.to_string()),
                _ => Err(place.error("a field takes a list of strings and numbers")),
            };
            let texts = match (key.as_str(), entry.get_ref()) {
                ("version", Value::Integer(1)) => continue,
                ("version", _) => return Err(place.error("this xqa reads version 1")),
                ("pict", file) => {
                    values.table = Some(rows_of(&path.with_file_name(text(file)?))?);
                    continue;
                }
                (_, Value::Array(list)) if list.is_empty() => {
                    return Err(place.error("a field needs a value; \"\" is the empty one"));
                }
                (_, Value::Array(list)) => list.iter().map(text).collect::<Result<_>>()?,
                (_, single) => vec![text(single)?],
            };
            values.fields.insert(key, (texts, 0));
        }
        Ok(values)
    }

    /// A misspelt field would quietly get none of its values.
    pub fn require_fields_of(&self, model: &Model, path: &Path) -> Result<()> {
        let known: std::collections::BTreeSet<_> = fields(model).map(|it| &it.name).collect();
        let mut named = self.fields.keys().chain(self.table.iter().flat_map(|it| &it.names));
        named.find(|name| !known.contains(name)).map_or(Ok(()), |name| {
            let hint = suggestion(name, &known);
            Err(Error::Input(format!("{}: the model has no field {name:?}{hint}", shown(path))))
        })
    }

    /// What to append to the map's file so that it has every field of `model`.
    pub fn additions(&self, model: &Model, is_new_file: bool) -> String {
        let missing = fields(model).filter(|field| self.first(&field.name).is_none());
        let lines = missing.map(|Event { name, text, .. }| {
            let value = text.parse::<i64>().map_or_else(|_| text.as_str().into(), Value::from);
            format!("\n{} = [{value}]", Value::from(name.as_str()))
        });
        let lines: String = lines.collect();
        let end = if lines.is_empty() { "" } else { "\n" };
        format!("{}{lines}{end}", if is_new_file { PREAMBLE } else { "" })
    }

    fn in_row(&self, field: &str) -> Option<&str> {
        let table = self.table.as_ref()?;
        let row = table.rows.get(self.rows_used % table.rows.len().max(1))?;
        Some(&row[table.names.iter().position(|name| name == field)?].text)
    }

    pub(super) fn first(&self, field: &str) -> Option<&str> {
        self.in_row(field).or_else(|| Some(&self.fields.get(field)?.0[0]))
    }

    /// The next unused value; after the last, the first again.
    pub fn take(&mut self, event: &Event) -> String {
        if let Some(text) = self.in_row(&event.name).map(String::from) {
            self.is_row_used = true;
            return text;
        }
        let Some((texts, used)) = self.fields.get_mut(&event.name) else {
            return event.text.clone();
        };
        *used += 1;
        texts[(*used - 1) % texts.len()].clone()
    }

    /// All fields of one test take their values from one row of the PICT model.
    pub fn end_test(&mut self) {
        self.rows_used += usize::from(std::mem::take(&mut self.is_row_used));
    }
}

fn fields(model: &Model) -> impl Iterator<Item = &Event> {
    model.events.iter().filter(|event| event.action == Action::Edit)
}
