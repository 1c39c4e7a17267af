//! Reads a model's three sections: parameters, sub-models and constraints.

use super::constraints;
use super::model::{Model, Parameter, SubModel, Syntax, Value};
use super::problem::{Fault, Problem, Result};
use super::text::{self, Line};
use crate::base::source::shown;
use std::path::Path;

const MAX_PARAMETERS: usize = 5_000;
/// Counted after references are expanded, since each line of them can double the number.
const MAX_NAMES: usize = 200_000;
const MAX_NAME_BYTES: usize = 64 << 20;

impl Model {
    pub fn read(file: &Path, syntax: Syntax) -> Result<Self> {
        Self::parse(&shown(file), &text::read(file, Fault::Model)?, syntax)
    }

    /// For use in tests, where a line that PICT would drop is an error: a misspelt name must not
    /// let forbidden rows run.
    pub fn read_strictly(file: &Path, syntax: Syntax) -> Result<Self> {
        let model = Self::read(file, syntax)?;
        match (model.dropped_sub_models.first(), model.dropped_constraints.first()) {
            (Some(why), _) => Err(Fault::Model.because(why)),
            (_, Some(why)) => Err(Fault::Constraints.because(why)),
            _ => Ok(model),
        }
    }

    /// `file` is used in messages only.
    pub fn parse(file: &str, bytes: &[u8], syntax: Syntax) -> Result<Self> {
        let is_comment = |raw: &[u8]| raw.trim_ascii_start().starts_with(b"#");
        let lines = text::lines(file, bytes, Fault::Model, is_comment)?;
        let first_rule = lines.iter().position(|line| starts_constraints(line.text, syntax));
        let (head, rules) = lines.split_at(first_rule.unwrap_or(lines.len()));
        let first_sub_model = head.iter().position(|line| braces(line.text).is_some());
        let (parameters, sub_models) = head.split_at(first_sub_model.unwrap_or(head.len()));

        let mut model = Self { syntax, ..Self::default() };
        let mut size = Size::default();
        for line in parameters {
            model.add_parameter(line, &mut size)?;
        }
        if model.parameters.iter().all(Parameter::is_result) {
            return Err(Fault::Model
                .because(format!("{file} starts with no parameter, such as `Size: 1, 2`")));
        }
        for line in sub_models {
            model.add_sub_model(line)?;
        }
        constraints::parse(&mut model, rules)?;
        Ok(model)
    }

    fn add_parameter(&mut self, line: &Line, size: &mut Size) -> Result<()> {
        let separator = self.syntax.value_separator;
        let text = line.text.trim();
        let Some((head, list)) = text.split_once(':').or_else(|| text.split_once(separator)) else {
            let hint = match constraints::starts_with_function(text) {
                true => "the first constraint cannot start with a function; put it in parentheses",
                false => "expected a parameter, such as `Size: 1, 2`",
            };
            return Err(bad(line, hint));
        };
        let ordered = head.rsplit_once('@').and_then(|(name, order)| Some((name, count(order)?)));
        let (name, order) =
            ordered.map_or((head, None), |(name, order)| (name, Some(order as usize)));
        let name = name.trim();

        let mut values = Vec::new();
        for item in list.split(separator).map(str::trim) {
            let reference =
                item.strip_prefix('<').and_then(|rest| self.find(rest.strip_suffix('>')?));
            let known = values.len();
            match reference {
                Some(other) => values.extend_from_slice(&self.parameters[other].values),
                None => values.push(value(item, self.syntax)),
            }
            size.add(&values[known..], line)?;
        }
        if values.iter().all(|value| value.negative) {
            return Err(bad(line, format!("{name} needs a value that is not negative")));
        }
        if self.parameters.len() == MAX_PARAMETERS {
            return Err(bad(line, format!("over the limit of {MAX_PARAMETERS} parameters")));
        }
        if self.by_name.insert(self.syntax.fold(name), self.parameters.len()).is_some() {
            return Err(bad(line, format!("there is already a parameter named {name}")));
        }
        self.parameters.push(Parameter { name: name.to_owned(), order, values });
        Ok(())
    }

    fn add_sub_model(&mut self, line: &Line) -> Result<()> {
        let Some((list, tail)) = braces(line.text).filter(|(list, _)| !list.is_empty()) else {
            return Err(bad(
                line,
                "expected a sub-model, such as `{ A, B } @ 2`; parameters come first",
            ));
        };
        let split_at = |separator: char| {
            let names = list.split(separator).map(str::trim);
            let names = names.filter(|name| !(name.is_empty() && separator.is_whitespace()));
            names
                .map(|name| self.find(name).ok_or(name))
                .collect::<std::result::Result<Vec<_>, _>>()
        };
        let named = match split_at(',').or_else(|_| split_at(self.syntax.value_separator)) {
            Ok(named) => named,
            Err(name) => {
                self.dropped_sub_models.push(line.say(format!("there is no parameter {name}")));
                return Ok(());
            }
        };
        let mut members = named.clone();
        members.sort_unstable();
        members.dedup();
        if members.len() < named.len() {
            self.warnings.push(format!("Input Warning: {}", line.say("a name is repeated")));
        }
        let order = tail.strip_prefix('@').and_then(count).map(|order| order as usize);
        if !tail.is_empty() && order.is_none_or(|order| order > members.len()) {
            return Err(bad(
                line,
                format!("expected `@` and an order from 1 to {}", members.len()),
            ));
        }
        members.retain(|&member| !self.parameters[member].is_result());
        if !members.is_empty() {
            self.sub_models.push(SubModel { members, order });
        }
        Ok(())
    }
}

#[derive(Default)]
struct Size {
    names: usize,
    bytes: usize,
}

impl Size {
    fn add(&mut self, values: &[Value], line: &Line) -> Result<()> {
        for name in values.iter().flat_map(|value| &value.names) {
            self.names += 1;
            self.bytes += name.len();
        }
        if self.names > MAX_NAMES || self.bytes > MAX_NAME_BYTES {
            let mebibytes = MAX_NAME_BYTES >> 20;
            return Err(bad(
                line,
                format!("over the limit of {MAX_NAMES} values or {mebibytes} MiB of them"),
            ));
        }
        Ok(())
    }
}

fn bad(line: &Line, message: impl std::fmt::Display) -> Problem {
    Fault::Model.because(line.say(message))
}

/// A number of at least 1, with its fraction cut off.
pub fn count(text: &str) -> Option<u32> {
    let number = text.trim().parse::<f64>().ok()?;
    (number.is_finite() && number >= 1.0).then_some(number as u32)
}

fn value(item: &str, syntax: Syntax) -> Value {
    let weighted = || {
        let (names, weight) = item.strip_suffix(')')?.rsplit_once('(')?;
        Some((names.trim(), count(weight)?))
    };
    let (names, weight) = weighted().unwrap_or((item, 1));
    let unprefixed = names.strip_prefix(syntax.negative_prefix);
    let names = unprefixed.unwrap_or(names).split(syntax.alias_separator);
    Value {
        names: names.map(|name| name.trim().to_owned()).collect(),
        negative: unprefixed.is_some(),
        weight,
    }
}

/// What stands in a sub-model's braces, and what follows them.
fn braces(text: &str) -> Option<(&str, &str)> {
    let (inside, tail) = text.trim().strip_prefix('{')?.split_once('}')?;
    Some((inside.trim(), tail.trim()))
}

fn starts_constraints(text: &str, syntax: Syntax) -> bool {
    let text = text.trim().to_ascii_uppercase();
    let test = text.find('[').filter(|&at| text[at..].contains(']'));
    let Some(at) = test.or_else(|| text.find("ISNEGATIVE")).or_else(|| text.find("ISPOSITIVE"))
    else {
        return text.starts_with("IF") && text[2..].chars().all(|c| c == '(' || c.is_whitespace());
    };
    let head = &text[..at];
    // `Iface: a[0], b` and `Notes: [none]` are parameters.
    let ends_a_name = |c: char| c == ':' || (c == syntax.value_separator && !c.is_whitespace());
    let is_rule = ["IF", "NOT", "("].iter().any(|start| head.starts_with(start));
    (is_rule && !head.contains(ends_a_name) && (test.is_some() || !text.contains(':')))
        || (test.is_some() && at == 0)
}
