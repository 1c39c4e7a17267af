//! Generated rows, and PICT's two ways to write them.

use std::io::{self, Write};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Without the negative prefix.
    pub text: String,
    pub negative: bool,
}

#[derive(Debug, Clone)]
pub struct Table {
    /// The parameters, in the model's order.
    pub names: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub negative_prefix: char,
    /// How many combinations the model has, possible or not.
    pub combinations: f64,
}

impl Table {
    /// The cell as a model spells it.
    pub fn spell(&self, cell: &Cell) -> String {
        if cell.negative {
            format!("{}{}", self.negative_prefix, cell.text)
        } else {
            cell.text.clone()
        }
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.names.join("\t"))?;
        for row in &self.rows {
            writeln!(
                out,
                "{}",
                Vec::from_iter(row.iter().map(|cell| self.spell(cell))).join("\t")
            )?;
        }
        Ok(())
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        #[derive(serde::Serialize)]
        struct Entry<'a> {
            key: &'a str,
            value: &'a str,
        }
        let entries = self.rows.iter().map(|row| {
            Vec::from_iter(
                self.names.iter().zip(row).map(|(key, cell)| Entry { key, value: &cell.text }),
            )
        });
        serde_json::to_writer_pretty(&mut *out, &Vec::from_iter(entries))?;
        writeln!(out)
    }
}
