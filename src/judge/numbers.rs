//! The setting `number_tolerance`.

use super::output::operations;
use super::steady::Lines;
use crate::base::numbers::{is_within, numbers_in};

/// The line with a mark in each number's place, and the numbers.
fn parts(line: &[u8]) -> (Vec<u8>, Vec<f64>) {
    let (mut words, mut numbers, mut next) = (Vec::new(), Vec::new(), 0);
    for (place, number) in numbers_in(line) {
        // A column's padding changes with the sign and the length of its number.
        words.extend(line[next..place.start].trim_ascii_end());
        words.push(b'0');
        numbers.push(number);
        next = place.end;
    }
    words.extend(&line[next..]);
    (words, numbers)
}

/// `new`, with each line that differs from one of `old` by at most `tolerance` put back to that.
pub fn forgive(old: &Lines, new: &Lines, tolerance: f64) -> Lines {
    let [(old_words, old_numbers), (new_words, new_numbers)]: [(Lines, Vec<_>); 2] =
        [old, new].map(|lines| lines.iter().map(|line| parts(line)).unzip());
    let mut forgiven = new.clone();
    for operation in operations(&old_words, &new_words) {
        let (similar::DiffTag::Equal, olds, news) = operation.as_tag_tuple() else { continue };
        for (was, is) in olds.zip(news) {
            let (before, after) = (&old_numbers[was], &new_numbers[is]);
            if before.len() == after.len()
                && before.iter().zip(after).all(|(&a, &b)| is_within(a, b, a.abs() * tolerance))
            {
                forgiven[is].clone_from(&old[was]);
            }
        }
    }
    forgiven
}

#[cfg(test)]
mod tests {
    fn passes(old: &str, new: &str) -> bool {
        let [old, new] = [old, new].map(|text| text.lines().map(Vec::from).collect());
        super::forgive(&old, &new, 0.001) == old
    }

    #[test]
    fn only_near_numbers_are_forgiven() {
        assert!(passes("x =  1000 2e-3\nend", "x = 1000.9 0.002001\nend"));
        for new in ["x 1002", "x -1000", "y 1000", "x 1000 1", "x nan", "x 1000\nx 1000", ""] {
            assert!(!passes("x 1000", new), "{new}");
        }
        assert!(!passes("0", "1e-30"));
        assert!(!passes("hash x100000", "hash x100001"));
    }
}
