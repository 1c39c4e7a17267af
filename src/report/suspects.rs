//! The values, or pairs of values, that only the failing rows of a matrix have.

use crate::pairwise::row_name;
use crate::results::Status;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Of suspects that explain the same number of failures; and of explanations for one matrix.
const MAX_RIVALS: usize = 6;
const MAX_EXPLANATIONS: usize = 5;

/// Two values by their numbers, the smaller first. A single value is a pair with itself.
type Suspect = (usize, usize);

#[derive(Default)]
struct Rows {
    numbers: HashMap<String, usize>,
    failing: Vec<Vec<usize>>,
    passing: Vec<Vec<usize>>,
}

/// Gathers the rows of a run, by the names of their tests.
#[derive(Default)]
pub struct Suspects {
    matrices: BTreeMap<String, Rows>,
}

impl Suspects {
    pub fn add(&mut self, test: &str, status: Status) {
        let Some((matrix, values)) = row_name::parse(test) else { return };
        let rows = self.matrices.entry(matrix.to_owned()).or_default();
        let number = |(name, value)| {
            let next = rows.numbers.len();
            *rows.numbers.entry(format!("{name}={value}")).or_insert(next)
        };
        let mut row: Vec<usize> = values.into_iter().map(number).collect();
        row.sort_unstable();
        match status {
            Status::Passed | Status::Recorded => rows.passing.push(row),
            Status::Failed | Status::SetupFailed => rows.failing.push(row),
            _ => {}
        }
    }

    /// A paragraph for each matrix that has both failing and passing rows.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (matrix, rows) in &self.matrices {
            let (failing, passing) = (rows.failing.len(), rows.passing.len());
            if failing == 0 || passing == 0 {
                continue;
            }
            let count = format!("{matrix}: {failing} of {} rows failed", failing + passing);
            let explanations = rows.explain();
            lines.push(match explanations.is_empty() {
                true => {
                    format!("{count}; each of their values and pairs is also in a passing row.")
                }
                false => format!("{count}. Only failing rows have:"),
            });
            lines.extend(explanations);
        }
        lines
    }
}

fn pairs(row: &[usize]) -> impl Iterator<Item = Suspect> {
    row.iter().enumerate().flat_map(|(at, &a)| row[at..].iter().map(move |&b| (a, b)))
}

impl Rows {
    /// Names the suspects in the most failing rows, then those in the most of the remaining rows.
    fn explain(&self) -> Vec<String> {
        let mut rows_with = BTreeMap::<Suspect, BTreeSet<usize>>::new();
        for (number, row) in self.failing.iter().enumerate() {
            pairs(row).for_each(|pair| _ = rows_with.entry(pair).or_default().insert(number));
        }
        self.passing.iter().flat_map(|row| pairs(row)).for_each(|pair| _ = rows_with.remove(&pair));
        // A pair says nothing new when one of its values is suspect alone.
        let singles: BTreeSet<usize> =
            rows_with.keys().filter(|(a, b)| a == b).map(|pair| pair.0).collect();
        rows_with.retain(|(a, b), _| a == b || !(singles.contains(a) || singles.contains(b)));

        let names: HashMap<usize, &str> =
            self.numbers.iter().map(|(name, &number)| (number, &**name)).collect();
        let describe =
            |(a, b): &Suspect| Vec::from_iter(BTreeSet::from([names[a], names[b]])).join(" with ");
        let mut unexplained: BTreeSet<usize> = (0..self.failing.len()).collect();
        let mut lines = Vec::new();
        for _ in 0..MAX_EXPLANATIONS {
            let reach = |rows: &BTreeSet<usize>| rows.intersection(&unexplained).count();
            let Some(most) = rows_with.values().map(reach).max().filter(|&most| most > 0) else {
                break;
            };
            let rivals = rows_with.iter().filter(|(_, rows)| reach(rows) == most);
            let rivals: BTreeSet<_> =
                rivals.map(|(pair, rows)| (pair.0 != pair.1, describe(pair), rows)).collect();
            for (_, suspect, rows) in rivals.iter().take(MAX_RIVALS) {
                let plural = if rows.len() == 1 { "" } else { "s" };
                lines.push(format!("  {suspect} (in {} row{plural})", rows.len()));
            }
            if rivals.len() > MAX_RIVALS {
                lines.push(format!("  and {} more that fit as well", rivals.len() - MAX_RIVALS));
            }
            unexplained.retain(|row| rivals.iter().all(|(_, _, rows)| !rows.contains(row)));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The summary of all rows of three switches, where `fails` picks the failing ones.
    fn summary(fails: fn(u8, u8, u8) -> bool) -> Vec<String> {
        let mut suspects = Suspects::default();
        suspects.add("plain", Status::Failed);
        for (a, b, c) in (0..8).map(|n| (n & 1, n >> 1 & 1, n >> 2)) {
            let status = if fails(a, b, c) { Status::Failed } else { Status::Passed };
            suspects.add(&format!("dir/m@A={a},B={b},C=x%20{c}"), status);
        }
        suspects.lines()
    }

    #[test]
    fn names_a_value_before_its_pairs() {
        let expected = [
            "dir/m: 5 of 8 rows failed. Only failing rows have:",
            "  A=1 (in 4 rows)",
            "  B=0 with C=x 1 (in 2 rows)",
        ];
        assert_eq!(summary(|a, b, c| a == 1 || (b, c) == (0, 1)), expected);
    }

    #[test]
    fn says_when_no_pair_explains_a_failure() {
        assert!(summary(|a, b, c| a + b + c == 3)[0].ends_with("also in a passing row."));
    }

    #[test]
    fn is_silent_unless_rows_differ() {
        assert!(summary(|_, _, _| true).is_empty() && summary(|_, _, _| false).is_empty());
    }
}
