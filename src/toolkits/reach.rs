//! How much of a long table to fetch.

/// The rows of long tables and lists to fetch besides those in view, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    pub(super) first: i32,
    pub(super) last: i32,
}

impl Reach {
    pub const VIEW: Self = Self::up_to(0);
    pub const ALL: Self = Self::up_to(i32::MAX);
    /// How a search for a row widens, so that it costs in proportion to how far down the row is.
    pub const SEARCH: [Self; 4] =
        [Self::VIEW, Self::up_to(100), Self::up_to(1500), Self::up_to(20_000)];

    const fn up_to(last: i32) -> Self {
        Self { first: 1, last }
    }

    pub fn row(number: usize) -> Self {
        let number = number.try_into().unwrap_or(i32::MAX);
        Self { first: number, last: number }
    }
}
