//! Numbers in a program's text.

use regex::bytes::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// Names such as `S0` and versions such as `1.2.3` come first, so that no number is found in them.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(?:[-+]|\xe2\x88\x92)?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?";
    Regex::new(&format!(r"(?-u)[A-Za-z_]\w*|\d+(?:\.\d+){{2,}}|({number})")).expect("it is valid")
});

/// Each number, after its place.
pub fn numbers_in(text: &[u8]) -> impl Iterator<Item = (Range<usize>, f64)> {
    TOKEN.captures_iter(text).filter_map(|token| {
        let found = token.get(1)?;
        let number: f64 = str::from_utf8(found.as_bytes()).ok()?.replace('−', "-").parse().ok()?;
        number.is_finite().then_some((found.range(), number))
    })
}

/// The number of a text such as `Mean: 1.26 mm`. None if it has several, as `1,260` has.
pub fn only_number(text: &str) -> Option<f64> {
    let mut numbers = numbers_in(text.as_bytes());
    numbers.next().filter(|_| numbers.next().is_none()).map(|(_, number)| number)
}

/// Forgives the rounding of decimals, so that 1.261 is within 0.001 of 1.26.
pub fn is_within(a: f64, b: f64, distance: f64) -> bool {
    let rounding = if distance > 0.0 { a.abs().max(b.abs()) * f64::EPSILON } else { 0.0 };
    (a - b).abs() <= distance + rounding
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_has_one_number_or_none() {
        assert_eq!(only_number("Mean of S0: −1.5e3 mm."), Some(-1500.0));
        for text in ["", "nan", "1,260", "1.2.3", "x12", "3 of 4", "1e999"] {
            assert_eq!(only_number(text), None, "{text}");
        }
    }

    #[test]
    fn the_limit_itself_is_within() {
        assert!(is_within(1.261, 1.26, 0.001) && is_within(1.1, 1.0, 0.1));
        assert!(!is_within(1.2611, 1.26, 0.001));
    }
}
