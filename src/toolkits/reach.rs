//! How much of a long table to fetch.

/// The rows of long tables and lists to fetch besides those in view, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    pub(super) first: i32,
    pub(super) last: i32,
    with_overflow: bool,
}

impl Reach {
    pub const VIEW: Self = Self::up_to(0);
    /// Adds the tabs, tools and menus for which their bars have no room.
    pub const OVERFLOW: Self = Self { with_overflow: true, ..Self::VIEW };
    pub const ALL: Self = Self::up_to(i32::MAX);
    /// How a search for a row widens, so that it costs in proportion to how far down the row is.
    pub const SEARCH: [Self; 4] =
        [Self::VIEW, Self::up_to(100), Self::up_to(1500), Self::up_to(20_000)];

    const fn up_to(last: i32) -> Self {
        Self { first: 1, last, with_overflow: false }
    }

    pub fn row(number: usize) -> Self {
        let number = number.try_into().unwrap_or(i32::MAX);
        Self { first: number, ..Self::up_to(number) }
    }

    /// The words of a question for the probe.
    pub(super) fn words(self) -> [String; 3] {
        [self.first, self.last, self.with_overflow.into()].map(|number| number.to_string())
    }
}
