//! Sub-models: each is covered alone, and its rows become the values of one compound column.

use super::condition::{Condition, OPEN, Row};
use super::demand::{self, Unit};
use super::problem::Result;
use super::search::Dice;
use super::space::{Grown, Passes, Space};
use std::collections::BTreeSet;

struct Compound {
    members: Vec<usize>,
    /// Each is a value for every member. Sorted.
    values: Vec<Row>,
}

impl Compound {
    fn test(&self, column: usize, member: usize, marked: impl Fn(u32) -> bool) -> Condition {
        Condition::In(column, self.values.iter().map(|value| marked(value[member])).collect())
    }
}

fn project(row: &[u32], members: &[usize]) -> Row {
    members.iter().map(|&member| row[member]).collect()
}

/// Rows that combine the sub-models' rows and the other parameters, and the number of those
/// combinations. `top` lists the sub-models first. Where rules tie sub-models together, some of
/// their rows may fit with nothing; the caller covers what that leaves.
pub fn cover(
    space: &Space,
    passes: &mut Passes,
    (top, sub_models): (&[Unit], &[Vec<Unit>]),
    seeds: &[Row],
    work: u64,
    dice: &mut Dice,
) -> Result<(Vec<Grown>, f64)> {
    let sizes = space.sizes();
    let work = work / (sub_models.len() as u64 + 1);
    let mut seeds = seeds.to_vec();
    let (mut compounds, mut combinations) = (Vec::new(), 0.0);
    for (unit, inner) in top.iter().zip(sub_models) {
        combinations += demand::combinations(&sizes, inner);
        let members = unit.columns.clone();
        let tuples = demand::tuples(&sizes, std::slice::from_ref(inner))?;
        let mut values = BTreeSet::new();
        for Grown { row, seed } in passes.cover(&tuples, &[], &seeds, work, dice) {
            if let Some(seed) = seed {
                members.iter().for_each(|&member| seeds[seed][member] = row[member]);
            }
            values.insert(project(&row, &members));
        }
        compounds.push(Compound { members, values: Vec::from_iter(values) });
    }
    let mut units: Vec<Unit> =
        (0..compounds.len()).map(|column| Unit::single(column, top[column].order)).collect();
    let mut weights: Vec<Vec<u32>> =
        compounds.iter().map(|compound| vec![1; compound.values.len()]).collect();

    // Each parameter is read from the first compound that has it; the others must agree.
    let mut homes: Vec<Option<(usize, usize)>> = vec![None; sizes.len()];
    let mut rules = Vec::new();
    for (column, compound) in compounds.iter().enumerate() {
        for (member, &parameter) in compound.members.iter().enumerate() {
            let (home, place) = *homes[parameter].get_or_insert((column, member));
            rules.extend((0..sizes[parameter]).filter(|_| home != column).map(|value| {
                let other_at_home = compounds[home].test(home, place, |found| found != value);
                Condition::Any(vec![
                    other_at_home,
                    compound.test(column, member, |found| found == value),
                ])
            }));
        }
    }
    let mut home_of = |(parameter, home): (usize, Option<(usize, usize)>)| {
        home.unwrap_or_else(|| {
            let column = compounds.len();
            let unit = top.iter().find(|unit| unit.columns == [parameter]);
            units.extend(unit.map(|unit| Unit::single(column, unit.order)));
            weights.push(space.weights[parameter].clone());
            compounds.push(Compound {
                members: vec![parameter],
                values: (0..sizes[parameter]).map(|v| vec![v]).collect(),
            });
            (column, 0)
        })
    };
    let homes: Vec<(usize, usize)> = homes.into_iter().enumerate().map(&mut home_of).collect();

    let translate = |condition: &Condition| {
        condition.rewrite(&|parameter, marks| {
            let (home, place) = homes[parameter];
            compounds[home].test(home, place, |value| marks[value as usize])
        })
    };
    rules.extend(space.rules.iter().map(translate));
    let outer =
        Space { weights, rules, negatives: space.negatives.iter().map(translate).collect() };
    combinations += demand::combinations(&outer.sizes(), &units);
    let tuples = demand::tuples(&outer.sizes(), &[units])?;
    let fold = |seed: &Row| {
        let value =
            |compound: &Compound| compound.values.binary_search(&project(seed, &compound.members));
        compounds.iter().map(|compound| value(compound).map_or(OPEN, |at| at as u32)).collect()
    };
    let seeds: Vec<Row> = seeds.iter().map(fold).collect();
    let mut grown = outer
        .passes()
        .map_or(Vec::new(), |mut passes| passes.cover(&tuples, &[], &seeds, work, dice));
    for Grown { row, .. } in &mut grown {
        *row = homes
            .iter()
            .map(|&(home, place)| compounds[home].values[row[home] as usize][place])
            .collect();
    }
    Ok((grown, combinations))
}
