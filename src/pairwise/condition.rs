//! Rows, and conditions on them.

/// For each column the number of its value, or [`OPEN`].
pub type Row = Vec<u32>;

/// A cell that has no value yet.
pub const OPEN: u32 = u32::MAX;

/// A column and one of its values.
pub type Choice = (usize, u32);

pub fn choices(row: &[u32]) -> impl Iterator<Item = Choice> {
    row.iter().copied().enumerate().filter(|&(_, value)| value != OPEN)
}

#[derive(Debug, Clone)]
pub enum Condition {
    /// The column has one of the marked values.
    In(usize, Vec<bool>),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// At least two hold.
    Several(Vec<Condition>),
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::In(column, marks) => Self::In(column, marks.iter().map(|mark| !mark).collect()),
            Self::Not(inner) => *inner,
            Self::All(parts) => Self::Any(parts.into_iter().map(|part| !part).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(|part| !part).collect()),
            Self::Several(_) => Self::Not(Box::new(self)),
        }
    }
}

impl Condition {
    /// `None` when open cells may still decide it.
    pub fn holds(&self, row: &[u32]) -> Option<bool> {
        let unless_one_is = |decisive: bool, parts: &[Self]| {
            let mut verdict = Some(!decisive);
            for part in parts {
                match part.holds(row) {
                    None => verdict = None,
                    Some(found) if found == decisive => return Some(decisive),
                    Some(_) => {}
                }
            }
            verdict
        };
        match self {
            Self::In(column, marks) => marks.get(row[*column] as usize).copied(),
            Self::Not(inner) => inner.holds(row).map(|holds| !holds),
            Self::All(parts) => unless_one_is(false, parts),
            Self::Any(parts) => unless_one_is(true, parts),
            Self::Several(parts) => {
                let (mut sure, mut possible) = (0, 0);
                for verdict in parts.iter().map(|part| part.holds(row)) {
                    sure += usize::from(verdict == Some(true));
                    possible += usize::from(verdict != Some(false));
                }
                (sure >= 2 || possible < 2).then_some(sure >= 2)
            }
        }
    }

    pub fn visit_columns(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::In(column, _) => visit(*column),
            Self::Not(inner) => inner.visit_columns(visit),
            Self::All(parts) | Self::Any(parts) | Self::Several(parts) => {
                parts.iter().for_each(|part| part.visit_columns(visit));
            }
        }
    }

    /// The same condition with each test of a column replaced.
    pub fn rewrite(&self, test: &impl Fn(usize, &[bool]) -> Self) -> Self {
        let each = |parts: &[Self]| parts.iter().map(|part| part.rewrite(test)).collect();
        match self {
            Self::In(column, marks) => test(*column, marks),
            Self::Not(inner) => !inner.rewrite(test),
            Self::All(parts) => Self::All(each(parts)),
            Self::Any(parts) => Self::Any(each(parts)),
            Self::Several(parts) => Self::Several(each(parts)),
        }
    }
}
