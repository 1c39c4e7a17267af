//! Rows that come from outside: seeds, and suites to verify.

use super::condition::{OPEN, Row};
use super::model::Model;
use super::problem::{Fault, Result};
use super::text;
use std::collections::HashMap;
use std::path::Path;

const MAX_CELLS: usize = 10_000_000;

/// A row, perhaps partial, as someone wrote it.
#[derive(Debug, Clone)]
pub struct Seed {
    /// Where it came from, for messages.
    pub origin: String,
    pub(super) row: Row,
    /// Which of its names each value was given by.
    pub(super) aliases: Vec<usize>,
}

/// Finds values by any of their names, with or without the negative prefix.
pub struct SeedReader<'a> {
    model: &'a Model,
    /// For each parameter, by exact spelling and then by folded spelling: the value and the alias.
    spellings: Vec<[HashMap<String, (u32, usize)>; 2]>,
}

impl<'a> SeedReader<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut spellings = vec![[HashMap::new(), HashMap::new()]; model.parameters.len()];
        for (parameter, [exact, folded]) in model.parameters.iter().zip(&mut spellings) {
            // `1` is the positive value in `~1, 1`, so bare names of negative values come last.
            for bare in [false, true] {
                for (value, number) in parameter.values.iter().zip(0..) {
                    let prefix = String::from_iter(
                        (value.negative && !bare).then_some(model.syntax.negative_prefix),
                    );
                    for (alias, name) in value.names.iter().enumerate() {
                        let spelling = format!("{prefix}{name}");
                        folded.entry(model.syntax.fold(&spelling)).or_insert((number, alias));
                        exact.entry(spelling).or_insert((number, alias));
                    }
                }
            }
        }
        Self { model, spellings }
    }

    pub fn blank(&self, origin: String) -> Seed {
        let columns = self.model.parameters.len();
        Seed { origin, row: vec![OPEN; columns], aliases: vec![0; columns] }
    }

    /// Whether the parameter has a value of that name.
    pub fn set(&self, seed: &mut Seed, column: usize, name: &str) -> bool {
        let [exact, folded] = &self.spellings[column];
        let found = exact.get(name).or_else(|| folded.get(&self.model.syntax.fold(name)));
        found.map(|&found| (seed.row[column], seed.aliases[column]) = found).is_some()
    }

    /// Like [`Self::set`], but only if a generated row would spell the value just so.
    pub fn set_exactly(&self, seed: &mut Seed, column: usize, name: &str) -> bool {
        self.spellings[column][0].contains_key(name)
            && self.set(seed, column, name)
            && (!self.model.parameters[column].values[seed.row[column] as usize].negative
                || name.starts_with(self.model.syntax.negative_prefix))
    }

    /// Reads a tab-separated header and rows; what does not fit the model is added to `notes`.
    pub fn read(&self, file: &Path, notes: &mut Vec<String>) -> Result<Vec<Seed>> {
        let bytes = text::read(file, Fault::RowsFile)?;
        let file = &crate::base::source::shown(file);
        // A value may start with `#`, so a comment needs a blank after it, and holds no tab.
        let is_comment = |raw: &[u8]| raw.starts_with(b"# ") && !raw.contains(&b'\t');
        let lines = text::lines(file, &bytes, Fault::RowsFile, is_comment)?;
        let Some((header, lines)) = lines.split_first() else {
            notes.push(format!("{file} is empty"));
            return Ok(Vec::new());
        };
        if lines.len().saturating_mul(self.model.parameters.len()) > MAX_CELLS {
            return Err(
                Fault::RowsFile.because(format!("{file} is over the limit of {MAX_CELLS} cells"))
            );
        }
        let mut columns = Vec::new();
        for name in header.text.trim_end().split('\t').map(str::trim) {
            let column = self.model.find(name);
            if column.is_none() {
                notes.push(
                    header.say(format!("there is no parameter {name}; its column is ignored")),
                );
            }
            columns.push(column.filter(|&column| !self.model.parameters[column].is_result()));
        }
        let mut seeds = Vec::new();
        for line in lines {
            let mut seed = self.blank(format!("{file}:{}", line.number));
            let mut cells = line.text.split('\t').map(str::trim);
            for (&column, name) in columns.iter().zip(&mut cells) {
                if let Some(column) = column
                    && !self.set(&mut seed, column, name)
                    && !name.is_empty()
                {
                    let parameter = &self.model.parameters[column].name;
                    notes.push(
                        line.say(format!("{parameter} has no value {name}; the cell is ignored")),
                    );
                }
            }
            if cells.any(|cell| !cell.is_empty()) {
                notes.push(line.say("the cells beyond the header's are ignored"));
            }
            seeds.push(seed);
        }
        Ok(seeds)
    }
}
