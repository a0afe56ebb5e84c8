//! Gaussian elimination on a sparse matrix of any shape and rank.
//!
//! A pivot that is alone in its row or its column changes no other entry, and most pivots of a
//! simplex basis are of that kind. They are peeled off first, in linear time. What is left is the
//! `nucleus`.

use super::nucleus::Nucleus;
use super::{Entry, Lines, Scalar};
use crate::math::{Budget, Stop};

/// Factoring gives up when it has visited more than `work` entries, or holds more than `entries`.
#[derive(Clone, Copy)]
pub struct Limits {
    pub work: usize,
    pub entries: usize,
}

/// The matrix is `lower * pivots * upper`, with ones on both diagonals. All is in pivot order.
pub struct Elimination<N> {
    /// Each pivot is at `[row, column]`.
    pub places: Vec<[u32; 2]>,
    pub inverse_pivots: Vec<N>,
    /// The lower factor is stored by columns, and the upper by rows.
    pub triangles: [Lines<N>; 2],
    /// This many entries were visited.
    pub work: usize,
}

impl<N: Scalar> Elimination<N> {
    /// Returns `None` beyond the limits.
    pub fn new(
        rows: &Lines<N>,
        width: usize,
        limits: Limits,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (places, inverse_pivots, triangles) = Default::default();
        let mut done = Self { places, inverse_pivots, triangles, work: rows.entry_count() };
        let is_open = done.peel([rows, &rows.transposed(width)], budget)?;
        let mut nucleus = Nucleus::new(rows, &is_open);
        while nucleus.pivot(&mut done, budget)? {
            let entries =
                nucleus.entry_count + done.triangles.iter().map(Lines::entry_count).sum::<usize>();
            if done.work > limits.work || entries > limits.entries {
                return Ok(None);
            }
        }
        Ok(Some(done))
    }

    /// `column` and `row` are the rest of the pivot's lines.
    #[inline]
    pub fn record(
        &mut self,
        place: [u32; 2],
        inverse: N,
        column: impl Iterator<Item = Entry<N>>,
        row: impl Iterator<Item = Entry<N>>,
    ) {
        let divided = |(index, number): Entry<N>| (index, number.times(&inverse));
        self.triangles[0].push(column.map(divided));
        self.triangles[1].push(row.map(divided));
        self.places.push(place);
        self.inverse_pivots.push(inverse);
    }

    /// Takes the lone pivots. Returns, for the rows and for the columns, which are still without
    /// one.
    fn peel(&mut self, sides: [&Lines<N>; 2], budget: &Budget) -> Result<[Vec<bool>; 2], Stop> {
        let mut is_open = sides.map(|lines| vec![true; lines.count()]);
        let mut counts =
            sides.map(|lines| lines.iter().map(|line| line.len() as u32).collect::<Vec<_>>());
        // Taking a lone entry of a line shortens only lines of the same side.
        for (side, other) in [(1, 0), (0, 1)] {
            let mut lone: Vec<u32> = (0..counts[side].len() as u32).collect();
            lone.retain(|&line| counts[side][line as usize] == 1);
            while let Some(line) = lone.pop() {
                budget.check()?;
                let mut entries = sides[side].line(line as usize).iter();
                let Some(&(crossing, ref pivot)) =
                    entries.find(|&&(index, _)| is_open[other][index as usize])
                else {
                    continue;
                };
                if !is_open[side][line as usize] || pivot.strength() == 0.0 {
                    continue;
                }
                (is_open[side][line as usize], is_open[other][crossing as usize]) = (false, false);
                let rest = sides[other].line(crossing as usize).iter().cloned();
                let rest = rest.filter(|&(index, _)| is_open[side][index as usize]).inspect(
                    |&(index, _)| {
                        counts[side][index as usize] -= 1;
                        if counts[side][index as usize] == 1 {
                            lone.push(index);
                        }
                    },
                );
                let inverse = pivot.reciprocal();
                if side == 0 {
                    self.record([line, crossing], inverse, rest, std::iter::empty());
                } else {
                    self.record([crossing, line], inverse, std::iter::empty(), rest);
                }
            }
        }
        Ok(is_open)
    }
}
