//! How constraints compare values: as numbers, as text, or with a pattern.

use super::model::{Parameter, Syntax};
use std::cmp::Ordering;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Like,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    /// `LIKE` is first, as the only one that may follow `NOT`; no spelling precedes one that it starts.
    pub const SPELLINGS: [(&str, Self); 7] = [
        ("LIKE", Self::Like),
        ("<>", Self::Unequal),
        ("<=", Self::AtMost),
        (">=", Self::AtLeast),
        ("=", Self::Equal),
        ("<", Self::Less),
        (">", Self::Greater),
    ];

    fn accepts(self, ordering: Option<Ordering>) -> bool {
        ordering.map_or(self == Self::Unequal, |ordering| match self {
            Self::Like | Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        })
    }
}

/// The values on one side of a test, in each form that they can be compared in.
pub struct Operand {
    numbers: Option<Vec<f64>>,
    texts: Option<Vec<String>>,
}

impl Operand {
    pub fn of_number(number: f64) -> Self {
        Self { numbers: Some(vec![number]), texts: None }
    }

    pub fn of_text(text: String) -> Self {
        Self { numbers: None, texts: Some(vec![text]) }
    }

    /// `1, 2, ~many` has both forms: as a number, `many` is unequal to everything.
    pub fn of_parameter(parameter: &Parameter, syntax: Syntax) -> Self {
        let values = || parameter.values.iter();
        let numbers =
            values().map(|v| number(&v.names[0]).or(v.negative.then_some(f64::NAN))).collect();
        let has_text = values().any(|value| number(&value.names[0]).is_none());
        Self {
            numbers,
            texts: has_text.then(|| values().map(|value| syntax.fold(&value.names[0])).collect()),
        }
    }

    pub fn len(&self) -> usize {
        self.numbers.as_ref().map(Vec::len).or(self.texts.as_ref().map(Vec::len)).unwrap_or(0)
    }

    /// For each value of `right`, which of these values stand in the relation to it.
    pub fn table(&self, relation: Relation, right: &Self) -> Result<Vec<Vec<bool>>, &'static str> {
        fn each<T>(left: &[T], right: &[T], holds: impl Fn(&T, &T) -> bool) -> Vec<Vec<bool>> {
            right.iter().map(|b| left.iter().map(|a| holds(a, b)).collect()).collect()
        }
        let numbers = self.numbers.as_ref().zip(right.numbers.as_ref());
        match (relation, numbers, self.texts.as_ref().zip(right.texts.as_ref())) {
            (Relation::Like, _, Some((a, b))) => Ok(each(a, b, |a, b| is_like(a, b))),
            (Relation::Like, _, None) => Err("is tested with LIKE, which takes no numbers"),
            (_, Some((a, b)), _) => Ok(each(a, b, |a, b| relation.accepts(a.partial_cmp(b)))),
            (_, _, Some((a, b))) => Ok(each(a, b, |a, b| relation.accepts(a.partial_cmp(b)))),
            _ if self.numbers.is_some() => Err("holds numbers, but is compared with text"),
            _ => Err("holds text, but is compared with a number"),
        }
    }
}

pub fn number(text: &str) -> Option<f64> {
    let hexadecimal =
        || u64::from_str_radix(text.strip_prefix("0x").or(text.strip_prefix("0X"))?, 16).ok();
    text.parse().ok().or_else(|| hexadecimal().map(|whole| whole as f64))
}

/// `*` is any run and `?` any character; nothing else is special, unlike in a glob.
fn is_like(text: &str, pattern: &str) -> bool {
    let (mut text, mut pattern) = (text.chars(), pattern.chars());
    let mut last_star = None;
    loop {
        let wanted = pattern.next();
        if wanted == Some('*') {
            last_star = Some((text.clone(), pattern.clone()));
            continue;
        }
        match (wanted, text.next()) {
            (None, None) => return true,
            (Some(wanted), Some(found)) if wanted == '?' || wanted == found => {}
            _ => {
                let Some((resumed, after_star)) = &mut last_star else { return false };
                if resumed.next().is_none() {
                    return false;
                }
                (text, pattern) = (resumed.clone(), after_star.clone());
            }
        }
    }
}
