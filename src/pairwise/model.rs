//! A model as it was read.

use super::condition::{Choice, Condition};
use std::collections::HashMap;

/// The characters that a model is written with.
#[derive(Debug, Clone, Copy)]
pub struct Syntax {
    pub value_separator: char,
    pub alias_separator: char,
    pub negative_prefix: char,
    pub case_sensitive: bool,
}

impl Default for Syntax {
    fn default() -> Self {
        Self {
            value_separator: ',',
            alias_separator: '|',
            negative_prefix: '~',
            case_sensitive: false,
        }
    }
}

impl Syntax {
    /// The form in which names and values are compared.
    pub fn fold(&self, text: &str) -> String {
        if self.case_sensitive {
            return text.to_owned();
        }
        // One character stays one, so that `?` in a pattern still matches `ß`.
        let upper = |c: char| Some(c.to_uppercase()).filter(|all| all.len() == 1)?.next();
        text.chars().map(|c| upper(c).unwrap_or(c)).collect()
    }
}

#[derive(Debug, Clone)]
pub struct Value {
    /// The value's name, then its aliases.
    pub names: Vec<String>,
    pub negative: bool,
    pub weight: u32,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: String,
    pub order: Option<usize>,
    pub values: Vec<Value>,
}

impl Parameter {
    /// Constraints decide a result parameter; it is not combined with the others.
    pub fn is_result(&self) -> bool {
        self.name.starts_with('$')
    }
}

#[derive(Debug, Clone)]
pub struct SubModel {
    pub members: Vec<usize>,
    pub order: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Model {
    pub syntax: Syntax,
    pub parameters: Vec<Parameter>,
    pub sub_models: Vec<SubModel>,
    pub constraints: Vec<Condition>,
    /// Why each sub-model that names an unknown parameter was left out.
    pub dropped_sub_models: Vec<String>,
    /// The same for constraints.
    pub dropped_constraints: Vec<String>,
    /// Each with PICT's prefix.
    pub warnings: Vec<String>,
    pub(super) by_name: HashMap<String, usize>,
}

impl Model {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&self.syntax.fold(name)).copied()
    }

    pub(super) fn is_negative(&self, column: usize) -> Condition {
        Condition::In(column, self.parameters[column].values.iter().map(|v| v.negative).collect())
    }

    /// For each parameter that has a negative value, the condition that it takes one.
    pub(super) fn negatives(&self) -> Vec<Condition> {
        (0..self.parameters.len())
            .filter(|&column| self.parameters[column].values.iter().any(|value| value.negative))
            .map(|column| self.is_negative(column))
            .collect()
    }

    /// `Name=value`, for messages.
    pub(super) fn describe(&self, (column, value): Choice) -> String {
        let parameter = &self.parameters[column];
        let value = &parameter.values[value as usize];
        let prefix = String::from_iter(value.negative.then_some(self.syntax.negative_prefix));
        format!("{}={prefix}{}", parameter.name, value.names[0])
    }
}
