//! Numbers every combination of values that a suite has to cover.

use crate::pairwise::condition::{Choice, OPEN};
use std::ops::Range;

/// Sets of columns, each of which must show all combinations of its values.
#[derive(Default)]
pub struct Groups {
    columns: Vec<u32>,
    ends: Vec<u32>,
}

impl Groups {
    pub fn push(&mut self, columns: impl IntoIterator<Item = usize>) {
        self.columns.extend(columns.into_iter().map(|column| column as u32));
        self.ends.push(self.columns.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn get(&self, group: usize) -> &[u32] {
        let start = if group == 0 { 0 } else { self.ends[group - 1] };
        &self.columns[start as usize..self.ends[group] as usize]
    }
}

/// A tuple's number is its group's first number plus each value times its column's stride.
pub struct Tuples {
    pub sizes: Vec<u32>,
    groups: Groups,
    firsts: Vec<u32>,
    /// For each column a record of `width` numbers for each group that it is in: the group's first
    /// number, the column's stride, then each other column with its stride, padded with zeros.
    /// The search spends its time reading these, so they lie flat.
    links: Vec<Vec<u32>>,
    width: usize,
}

impl Tuples {
    pub fn new(sizes: Vec<u32>, groups: Groups) -> Self {
        let width = 2 * (0..groups.len()).map(|group| groups.get(group).len()).max().unwrap_or(1);
        let mut memberships = vec![0; sizes.len()];
        groups.columns.iter().for_each(|&column| memberships[column as usize] += 1);
        let mut links: Vec<Vec<u32>> =
            memberships.iter().map(|count| Vec::with_capacity(count * width)).collect();
        let (mut firsts, mut strides) = (vec![0], Vec::new());
        for group in 0..groups.len() {
            let mut count = 1;
            strides.clear();
            for &column in groups.get(group) {
                strides.push([column, count]);
                count *= sizes[column as usize];
            }
            for &[column, stride] in &strides {
                let link = &mut links[column as usize];
                let end = link.len() + width;
                link.extend([firsts[group], stride]);
                strides
                    .iter()
                    .filter(|other| other[0] != column)
                    .for_each(|other| link.extend(other));
                link.resize(end, 0);
            }
            firsts.push(firsts[group] + count);
        }
        Self { sizes, groups, firsts, links, width }
    }

    pub fn len(&self) -> usize {
        self.firsts[self.groups.len()] as usize
    }

    pub fn group_count(&self) -> usize {
        self.groups.len()
    }

    /// The size of the largest group.
    pub fn order(&self) -> usize {
        self.width / 2
    }

    /// The one case in which a construction is known to be the smallest.
    pub fn is_all_binary_pairs(&self) -> bool {
        let columns = self.sizes.len();
        self.order() == 2
            && (0..columns)
                .all(|column| self.sizes[column] == 2 && self.degree(column) == columns - 1)
    }

    /// How many groups the column is in.
    pub fn degree(&self, column: usize) -> usize {
        self.links[column].len() / self.width
    }

    pub fn range(&self, group: usize) -> Range<usize> {
        self.firsts[group] as usize..self.firsts[group + 1] as usize
    }

    pub fn group_of(&self, tuple: usize) -> usize {
        self.firsts.partition_point(|&first| first as usize <= tuple) - 1
    }

    pub fn columns(&self, group: usize) -> impl Iterator<Item = usize> {
        self.groups.get(group).iter().map(|&column| column as usize)
    }

    pub fn choices(&self, group: usize, tuple: usize) -> impl Iterator<Item = Choice> {
        let mut rest = tuple as u32 - self.firsts[group];
        self.columns(group).map(move |column| {
            let value = rest % self.sizes[column];
            rest /= self.sizes[column];
            (column, value)
        })
    }

    /// Visits each group with the tuple that a whole row has in it.
    #[inline]
    pub fn of_row(&self, row: &[u32], mut visit: impl FnMut(usize, usize)) {
        let mut start = 0;
        for (group, (&end, &first)) in self.groups.ends.iter().zip(&self.firsts).enumerate() {
            let mut offset = 0;
            for &column in self.groups.columns[start..end as usize].iter().rev() {
                offset = offset * self.sizes[column as usize] + row[column as usize];
            }
            start = end as usize;
            visit(group, (first + offset) as usize);
        }
    }

    /// For each group of the column whose other cells are filled, visits the tuple that the row
    /// would have with value 0 there, and the step to the next value.
    #[inline]
    pub fn through(&self, row: &[u32], column: usize, mut visit: impl FnMut(usize, usize)) {
        // An open cell is so large that it carries the sum past every tuple.
        let term = |other: u32, stride: u32| row[other as usize] as usize * stride as usize;
        let mut offer = |tuple: usize, stride: u32| {
            if tuple < OPEN as usize {
                visit(tuple, stride as usize);
            }
        };
        let links = &self.links[column];
        match self.width {
            4 => {
                for &[first, stride, a, a_stride] in links.as_chunks().0 {
                    offer(first as usize + term(a, a_stride), stride);
                }
            }
            6 => {
                for &[first, stride, a, a_stride, b, b_stride] in links.as_chunks().0 {
                    offer(first as usize + term(a, a_stride) + term(b, b_stride), stride);
                }
            }
            width => {
                for link in links.chunks_exact(width) {
                    let others = link[2..].chunks_exact(2).map(|other| term(other[0], other[1]));
                    offer(link[0] as usize + others.sum::<usize>(), link[1]);
                }
            }
        }
    }

    /// Visits, with its group, each tuple that has all of the choices.
    pub fn containing(&self, choices: &[Choice], mut visit: impl FnMut(usize, usize)) {
        let Some(&(column, value)) = choices.first() else { return };
        for link in self.links[column].chunks_exact(self.width) {
            let others = || link[2..].chunks_exact(2).filter(|other| other[1] != 0);
            if !choices[1..]
                .iter()
                .all(|choice| others().any(|other| other[0] as usize == choice.0))
            {
                continue;
            }
            let mut found = vec![link[0] + value * link[1]];
            for other in others() {
                let values = match choices.iter().find(|choice| choice.0 == other[0] as usize) {
                    Some(&(_, value)) => value..value + 1,
                    None => 0..self.sizes[other[0] as usize],
                };
                found = found
                    .iter()
                    .flat_map(|tuple| values.clone().map(move |v| tuple + v * other[1]))
                    .collect();
            }
            let group = self.group_of(link[0] as usize);
            found.into_iter().for_each(|tuple| visit(group, tuple as usize));
        }
    }
}
