//! Constructions of covering arrays, which beat search where they apply.

use super::dice::Dice;
use crate::pairwise::condition::Row;

/// Beyond this a field's tables, and the search for a starter, cost more than they save.
const MAX_FIELD: usize = 256;
const MAX_STARTER: usize = 40;

/// An array of fewer than `limit` rows in which every `order` columns show all combinations of
/// `values` values. It may have further columns, and cells with further values.
pub fn construct(
    order: usize,
    columns: usize,
    values: usize,
    limit: usize,
    dice: &mut Dice,
) -> Option<Vec<Row>> {
    let mut best = polynomials(order, columns, values, limit);
    let limit = best.as_ref().map_or(limit, Vec::len);
    if order == 2 {
        best = if values == 2 {
            subsets(columns, limit)
        } else {
            rotations(columns, values, limit, dice)
        }
        .or(best);
    }
    best
}

/// Bush's orthogonal array: a row for each polynomial of degree below `order` over a finite
/// field, holding its leading coefficient and its value at each point.
fn polynomials(order: usize, columns: usize, values: usize, limit: usize) -> Option<Vec<Row>> {
    let has_extra_column = |size: usize| order == 3 && size.is_power_of_two();
    let field = (values.max(order)..=MAX_FIELD)
        .take_while(|size| size.checked_pow(order as u32).is_some_and(|rows| rows < limit))
        .filter(|&size| size + 1 + usize::from(has_extra_column(size)) >= columns)
        .find_map(Field::new)?;
    let row = |number: usize| {
        let coefficients: Vec<usize> = digits(number, field.size, order).collect();
        let at = |x: usize| {
            coefficients.iter().fold(0, |sum, &next| field.add(field.multiply(sum, x), next))
        };
        let extra = has_extra_column(field.size).then(|| coefficients[1]);
        let cells = (0..field.size).map(at).chain([coefficients[0]]).chain(extra);
        cells.take(columns).map(|cell| cell as u32).collect()
    };
    Some((0..field.size.pow(order as u32)).map(row).collect())
}

fn digits(number: usize, base: usize, count: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(number), move |rest| Some(rest / base))
        .take(count)
        .map(move |rest| rest % base)
}

/// Elements are polynomials over the integers modulo `prime`, written as numbers in that base.
struct Field {
    size: usize,
    prime: usize,
    /// The powers of an element that generates all but zero, and the inverse of that table.
    powers: Vec<usize>,
    logarithms: Vec<usize>,
}

impl Field {
    /// `None` unless the size is a power of a prime.
    fn new(size: usize) -> Option<Self> {
        let prime = (2..=size).find(|&divisor| size.is_multiple_of(divisor))?;
        if prime.pow(size.ilog(prime)) != size {
            return None;
        }
        let mut field = Self { size, prime, powers: Vec::new(), logarithms: vec![0; size] };
        // Try each value for x to the degree, until the powers of x run through the whole field.
        field.powers = (1..size).find_map(|overflow| {
            let times_x = |&a: &usize| {
                Some(
                    (0..a * prime / size).fold(a * prime % size, |sum, _| field.add(sum, overflow)),
                )
            };
            let powers: Vec<usize> = std::iter::successors(Some(1), times_x).take(size).collect();
            (powers[1..].iter().position(|&power| power == 1) == Some(size - 2)).then_some(powers)
        })?;
        (0..size - 1).for_each(|exponent| field.logarithms[field.powers[exponent]] = exponent);
        Some(field)
    }

    fn add(&self, a: usize, b: usize) -> usize {
        let places = std::iter::successors(Some(1), |place| Some(place * self.prime));
        places
            .take_while(|&place| place < self.size)
            .map(|place| (a / place + b / place) % self.prime * place)
            .sum()
    }

    fn multiply(&self, a: usize, b: usize) -> usize {
        if a == 0 || b == 0 {
            0
        } else {
            self.powers[(self.logarithms[a] + self.logarithms[b]) % (self.size - 1)]
        }
    }
}

/// Kleitman and Spencer's smallest array for pairs of two values: the columns are distinct sets of
/// just over half of the rows but the first, so any two meet and neither holds the other.
fn subsets(columns: usize, limit: usize) -> Option<Vec<Row>> {
    (4..limit.min(32) as u32).find_map(|rows| {
        let sets = (0..1u32 << (rows - 1)).filter(|set| set.count_ones() == rows.div_ceil(2));
        let sets: Vec<u32> = sets.take(columns).collect();
        (sets.len() == columns)
            .then(|| (0..rows).map(|row| sets.iter().map(|set| set >> row & 1).collect()).collect())
    })
}

/// Meagher and Stevens's array for pairs: one starter row in each rotation of its cells and each
/// rotation of all values but the last, which stands in its first cell only.
fn rotations(columns: usize, values: usize, limit: usize, dice: &mut Dice) -> Option<Vec<Row>> {
    let modulus = values.checked_sub(1).filter(|&modulus| modulus >= 2)?;
    let starter = (columns.max(values + 1)..=MAX_STARTER)
        .take_while(|length| length * modulus + 1 < limit)
        .take(4)
        .find_map(|length| find_starter(length, modulus, dice))?;
    let length = starter.len();
    let mut rows = vec![vec![modulus as u32; length]];
    for (turn, shift) in (0..length).flat_map(|turn| (0..modulus).map(move |shift| (turn, shift))) {
        let cell = |at: usize| if at == 0 { modulus } else { (starter[at] + shift) % modulus };
        rows.push((0..length).map(|column| cell((column + turn) % length) as u32).collect());
    }
    Some(rows)
}

/// A cycle in which, leaving out cell 0, the cells at each distance show every difference.
fn find_starter(length: usize, modulus: usize, dice: &mut Dice) -> Option<Vec<usize>> {
    let mut starter: Vec<usize> = (0..length).map(|_| dice.below(modulus)).collect();
    let wrap = |sum: usize, bound: usize| if sum >= bound { sum - bound } else { sum };
    let missing = |starter: &[usize]| -> u32 {
        let at_distance = |distance: usize| {
            let pairs =
                (1..length).map(|at| (at, wrap(at + distance, length))).filter(|pair| pair.1 != 0);
            let seen = pairs.fold(0u64, |seen, (a, b)| {
                seen | 1 << wrap(starter[a] + modulus - starter[b], modulus)
            });
            modulus as u32 - seen.count_ones()
        };
        (1..=length / 2).map(at_distance).sum()
    };
    let mut current = missing(&starter);
    for _ in 0..length * modulus * modulus * 2 {
        if current == 0 {
            break;
        }
        let at = 1 + dice.below(length - 1);
        let old = std::mem::replace(&mut starter[at], dice.below(modulus));
        match missing(&starter) {
            now if now <= current || (now == current + 1 && dice.below(16) == 0) => current = now,
            _ => starter[at] = old,
        }
    }
    (current == 0).then_some(starter)
}
