//! Combinatorial generation from models in PICT's language: few rows that cover every pair, or
//! every combination of a higher order.

mod compare;
mod compound;
mod condition;
mod constraints;
mod demand;
mod generator;
mod model;
pub mod options;
mod parse;
mod problem;
pub mod row_name;
mod search;
mod seeds;
mod space;
mod table;
mod text;

pub use generator::{Generator, Order, Search};
pub use model::{Model, Syntax};
pub use problem::{Fault, Problem};
pub use seeds::{Seed, SeedReader};
pub use table::{Cell, Table};

use std::path::Path;

/// The pairwise rows of a model file.
pub fn rows_of(file: &Path) -> Result<Table, Problem> {
    let model = Model::read_strictly(file, Syntax::default())?;
    Generator::new(&model, Order::Pairs)?.generate(&[], Search::default(), &mut Vec::new())
}
