//! Checks a suite against a model by brute force. It shares no code with the generator, reads only
//! models that are valid, and writes down the rules of coverage in the plainest way.

mod model;
mod rules;

pub use model::Model;
use rules::Rule;
use std::collections::{BTreeSet, HashSet};

type Cells = Vec<Option<usize>>;

pub fn check(model: &Model, output: &str) -> Result<(), String> {
    let rows = read_rows(model, output)?;
    for (row, line) in rows.iter().zip(output.lines().skip(1)) {
        if !completes(model, &mut row.clone(), 1) {
            return Err(format!("the row `{line}` breaks a constraint or has two negative values"));
        }
    }
    for group in groups(model) {
        let seen = |most_negatives: usize| -> HashSet<Vec<usize>> {
            let rows = rows.iter().filter(|row| negatives(model, row) <= most_negatives);
            rows.map(|row| group.iter().map(|&column| row[column].unwrap()).collect()).collect()
        };
        let (in_positive_rows, in_any_row) = (seen(0), seen(1));
        let values =
            group.iter().map(|&column| (0..model.parameters[column].values.len()).collect());
        for tuple in product(values).into_iter().filter(|tuple| !in_positive_rows.contains(tuple)) {
            let mut cells = vec![None; model.parameters.len()];
            group.iter().zip(&tuple).for_each(|(&column, &value)| cells[column] = Some(value));
            if completes(model, &mut cells.clone(), usize::from(!in_any_row.contains(&tuple))) {
                return Err(format!("no row has the values {tuple:?} in the columns {group:?}"));
            }
        }
    }
    Ok(())
}

fn read_rows(model: &Model, output: &str) -> Result<Vec<Cells>, String> {
    let mut lines = output.lines();
    let names: Vec<&str> = model.parameters.iter().map(|parameter| &*parameter.name).collect();
    if lines.next() != Some(&names.join("\t")) {
        return Err("the header is wrong".to_owned());
    }
    let read = |line: &str| {
        let mut rest = format!("{line}\t");
        let mut cells = Vec::new();
        for parameter in &model.parameters {
            // A value may hold a tab, so take the longest name that fits.
            let spellings = parameter
                .values
                .iter()
                .enumerate()
                .flat_map(|(n, v)| v.printed.iter().map(move |p| (p, n)));
            let fitting = spellings
                .filter(|(name, _)| rest.strip_prefix(*name).is_some_and(|r| r.starts_with('\t')));
            let (length, value) = match fitting.max_by_key(|(name, _)| name.len()) {
                Some((name, value)) => (name.len(), Some(value)),
                None if parameter.name.starts_with('$') && rest.starts_with("?\t") => (1, None),
                None => return Err(format!("`{line}` has no value of {}", parameter.name)),
            };
            rest.drain(..=length);
            cells.push(value);
        }
        if rest.is_empty() { Ok(cells) } else { Err(format!("`{line}` is too long")) }
    };
    lines.map(read).collect()
}

fn negatives(model: &Model, cells: &Cells) -> usize {
    model
        .parameters
        .iter()
        .zip(cells)
        .filter(|(p, cell)| cell.is_some_and(|value| p.values[value].negative))
        .count()
}

/// Whether the open cells can be filled, by trying each value in the rule that fails most often.
fn completes(model: &Model, cells: &mut Cells, most_negatives: usize) -> bool {
    negatives(model, cells) <= most_negatives
        && satisfies(model, &Vec::from_iter(&model.rules), cells, most_negatives)
}

fn satisfies(model: &Model, rules: &[&Rule], cells: &mut Cells, most_negatives: usize) -> bool {
    let mut undecided = Vec::new();
    for &rule in rules {
        match rule.expression.truth(cells) {
            Some(false) => {
                rule.failures.update(|count| count + 1);
                return false;
            }
            Some(true) => {}
            None => undecided.push(rule),
        }
    }
    let Some(hardest) = undecided.iter().max_by_key(|rule| rule.failures.get()) else {
        return true;
    };
    let column = *hardest.columns.iter().find(|&&column| cells[column].is_none()).unwrap();
    let found = (0..model.parameters[column].values.len()).any(|value| {
        cells[column] = Some(value);
        negatives(model, cells) <= most_negatives
            && satisfies(model, &undecided, cells, most_negatives)
    });
    cells[column] = None;
    found
}

fn product(lists: impl Iterator<Item = Vec<usize>>) -> Vec<Vec<usize>> {
    lists.fold(vec![vec![]], |starts, list| {
        starts
            .iter()
            .flat_map(|start| list.iter().map(move |&item| [&start[..], &[item]].concat()))
            .collect()
    })
}

fn subsets(items: &[usize], size: usize) -> Vec<Vec<usize>> {
    if size == 0 || size >= items.len() {
        return vec![items[..size.min(items.len())].to_vec()];
    }
    let with_first = |at: usize| {
        subsets(&items[at + 1..], size - 1)
            .into_iter()
            .map(move |rest| [&[items[at]], &rest[..]].concat())
    };
    (0..=items.len() - size).flat_map(with_first).collect()
}

/// The sets of columns that must show every possible combination.
fn groups(model: &Model) -> BTreeSet<BTreeSet<usize>> {
    let mut groups = BTreeSet::new();
    let mut units = Vec::new();
    for (members, order) in &model.sub_models {
        groups.extend(
            subsets(members, order.unwrap_or(model.order)).into_iter().map(BTreeSet::from_iter),
        );
        units.push((members.clone(), model.order));
    }
    for (column, parameter) in model.parameters.iter().enumerate() {
        let is_member = model.sub_models.iter().any(|(members, _)| members.contains(&column));
        if !parameter.name.starts_with('$') && !is_member {
            units.push((vec![column], parameter.order.unwrap_or(model.order)));
        }
    }
    for order in BTreeSet::from_iter(units.iter().map(|unit| unit.1)) {
        // A parameter with a single value cannot be missing from a combination.
        let varies = |unit: usize| {
            units[unit].0.iter().any(|&column| model.parameters[column].values.len() > 1)
        };
        let asking =
            Vec::from_iter((0..units.len()).filter(|&unit| units[unit].1 >= order && varies(unit)));
        for chosen in subsets(&asking, order) {
            groups.extend(
                product(chosen.iter().map(|&unit| units[unit].0.clone()))
                    .into_iter()
                    .map(BTreeSet::from_iter),
            );
        }
    }
    groups
}

pub fn has_positive_row(model: &Model) -> bool {
    completes(model, &mut vec![None; model.parameters.len()], 0)
}
