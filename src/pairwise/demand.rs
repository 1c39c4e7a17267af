//! Which sets of columns must show all their combinations, and whether that is too much to ask.

use super::problem::{Fault, Result};
use super::search::{Groups, Tuples};
use std::collections::BTreeSet;

const MAX_COMBINATIONS: f64 = 50e6;
const MAX_ROWS: f64 = 1e6;
/// Building visits every group for every row.
const MAX_ROWS_TIMES_GROUPS: f64 = 1e10;

/// Columns that count as one when columns are combined: a parameter, or a sub-model's members.
#[derive(Clone)]
pub struct Unit {
    pub columns: Vec<usize>,
    pub order: usize,
}

impl Unit {
    pub fn single(column: usize, order: usize) -> Self {
        Self { columns: vec![column], order }
    }
}

/// For each order that a unit asks for: that many units at a time, of those that ask for at least
/// as much. Sets of only units that ask for more are left to the higher order.
struct Level<'a> {
    /// Those that ask for exactly this order come first.
    units: Vec<&'a Unit>,
    exact: usize,
    order: usize,
}

fn levels(units: &[Unit]) -> Vec<Level<'_>> {
    let orders: BTreeSet<usize> = units.iter().map(|unit| unit.order).collect();
    let level = |order: usize| {
        let mut units: Vec<&Unit> = units.iter().filter(|unit| unit.order >= order).collect();
        units.sort_by_key(|unit| unit.order);
        let exact = units.partition_point(|unit| unit.order == order);
        Level { order: order.min(units.len()), exact, units }
    };
    orders.into_iter().map(level).collect()
}

impl Level<'_> {
    /// Over all of the level's sets, joins the products of their units' sizes.
    fn total(&self, size: impl Fn(&Unit) -> f64, join: fn(f64, f64) -> f64) -> f64 {
        // `totals[n]` is over the sets of n of the units seen so far, going backwards.
        let mut totals = vec![0.0; self.order];
        totals[0] = 1.0;
        let mut total = 0.0;
        for (at, unit) in self.units.iter().enumerate().rev() {
            let size = size(unit);
            if at < self.exact {
                total = join(total, totals[self.order - 1] * size);
            }
            (1..self.order).rev().for_each(|n| totals[n] = join(totals[n], totals[n - 1] * size));
        }
        total
    }

    fn visit(
        &self,
        from: usize,
        taken: usize,
        chosen: &mut Vec<usize>,
        visit: &mut impl FnMut(&[usize]),
    ) {
        if taken == self.order {
            return visit(chosen);
        }
        let end = self.units.len() + taken + 1 - self.order;
        for at in from..if taken == 0 { end.min(self.exact) } else { end } {
            for &column in &self.units[at].columns {
                chosen.push(column);
                self.visit(at + 1, taken + 1, chosen, visit);
                chosen.pop();
            }
        }
    }
}

/// The number of combinations, possible or not, that one list of units asks for.
pub fn combinations(sizes: &[u32], units: &[Unit]) -> f64 {
    let values = |unit: &Unit| unit.columns.iter().map(|&column| f64::from(sizes[column])).sum();
    levels(units).iter().map(|level| level.total(values, |a, b| a + b)).sum()
}

/// The tuples that these lists of units ask for together.
pub fn tuples(sizes: &[u32], lists: &[Vec<Unit>]) -> Result<Tuples> {
    let lists: Vec<Vec<Unit>> = lists.iter().map(|units| without_constants(sizes, units)).collect();
    check_size(sizes, &lists)?;
    let mut groups = Groups::default();
    let may_repeat = lists.len() > 1;
    let mut seen = BTreeSet::new();
    for level in lists.iter().flat_map(|units| levels(units)) {
        level.visit(0, 0, &mut Vec::new(), &mut |columns| {
            if may_repeat {
                seen.insert(Vec::from_iter(BTreeSet::from_iter(columns.iter().copied())));
            } else {
                groups.push(columns.iter().copied());
            }
        });
    }
    seen.into_iter().for_each(|columns| groups.push(columns));
    Ok(Tuples::new(sizes.to_vec(), groups))
}

/// A column with one value is in every row, so combining it adds only work.
fn without_constants(sizes: &[u32], units: &[Unit]) -> Vec<Unit> {
    let varies = |unit: &&Unit| unit.columns.iter().any(|&column| sizes[column] > 1);
    let varying: Vec<Unit> = units.iter().filter(varies).cloned().collect();
    if varying.is_empty() {
        units.iter().take(1).cloned().collect()
    } else if units.iter().all(|unit| unit.order == units[0].order) {
        varying
    } else {
        units.to_vec()
    }
}

fn check_size(sizes: &[u32], lists: &[Vec<Unit>]) -> Result<()> {
    let count: f64 = lists.iter().map(|units| combinations(sizes, units)).sum();
    let (mut rows, mut groups, mut order) = (0.0f64, 0.0, 0.0f64);
    for level in lists.iter().flat_map(|units| levels(units)) {
        let largest = |unit: &Unit| {
            unit.columns.iter().map(|&column| f64::from(sizes[column])).fold(1.0, f64::max)
        };
        rows = rows.max(level.total(largest, f64::max));
        groups += level.total(|unit| unit.columns.len() as f64, |a, b| a + b);
        order = order.max(level.order as f64);
    }
    let number =
        |n: f64| if n < 1e15 { format!("{n}") } else { format!("{:.1e}", n.min(f64::MAX)) };
    let excess = if count > MAX_COMBINATIONS {
        format!("over the limit of {MAX_COMBINATIONS}")
    } else if rows > MAX_ROWS {
        format!("which take up to {rows} rows, over the limit of {MAX_ROWS}")
    } else if rows * groups > MAX_ROWS_TIMES_GROUPS
        || groups * order * order > 2.0 * MAX_COMBINATIONS
    {
        format!("in {groups} sets of parameters, too many to follow through {rows} rows")
    } else {
        return Ok(());
    };
    let count = number(count);
    Err(Fault::Generation.because(format!(
        "the model is too large: it has {count} combinations, {excess}; lower the order or use fewer values"
    )))
}
