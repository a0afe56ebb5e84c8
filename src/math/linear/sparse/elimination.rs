//! Gaussian elimination on a sparse matrix of any shape and rank.
//!
//! A pivot that is alone in its row or its column changes no other entry, and most pivots of a simplex
//! basis are of that kind. They are peeled off first, in linear time. What is left is the `nucleus`.

use super::nucleus::Nucleus;
use super::{Entry, Field, Lines};
use crate::math::{Budget, Stop};

/// When to give up on factors that fill in.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The most entries to visit.
    pub work: usize,
    /// The most entries to hold.
    pub entries: usize,
}

/// All in the order of the pivots. The matrix is `lower * pivots * upper`, with ones on both diagonals.
pub struct Elimination<F: Field> {
    pub field: F,
    /// The row and the column of each pivot.
    pub places: Vec<[u32; 2]>,
    pub inverse_pivots: Vec<F::Number>,
    /// The columns of the lower factor, and the rows of the upper.
    pub triangles: [Lines<F::Number>; 2],
    /// How many entries were visited.
    pub work: usize,
}

impl<F: Field> Elimination<F> {
    /// `None` beyond the limits.
    pub fn new(
        field: F,
        rows: &Lines<F::Number>,
        width: usize,
        limits: Limits,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (places, inverse_pivots, triangles) = Default::default();
        let mut done = Self { field, places, inverse_pivots, triangles, work: rows.entry_count() };
        let is_open = done.peel([rows, &rows.transposed(width)], budget)?;
        let mut nucleus = Nucleus::new(field, rows, &is_open);
        while nucleus.pivot(&mut done) {
            budget.check()?;
            let entries =
                nucleus.entry_count() + done.triangles.iter().map(Lines::entry_count).sum::<usize>();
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
        inverse: F::Number,
        column: impl Iterator<Item = Entry<F::Number>>,
        row: impl Iterator<Item = Entry<F::Number>>,
    ) {
        let field = self.field;
        let divided = |(index, number)| (index, field.product(number, inverse));
        self.places.push(place);
        self.inverse_pivots.push(inverse);
        self.triangles[0].push(column.map(divided));
        self.triangles[1].push(row.map(divided));
    }

    /// Takes the lone pivots. Returns, for the rows and for the columns, which are still without one.
    fn peel(&mut self, sides: [&Lines<F::Number>; 2], budget: &Budget) -> Result<[Vec<bool>; 2], Stop> {
        let mut is_open = sides.map(|lines| vec![true; lines.count()]);
        let mut counts = sides.map(|lines| lines.iter().map(|line| line.len() as u32).collect::<Vec<_>>());
        // Taking a lone entry of a line shortens only lines of the same side.
        for (side, other) in [(1, 0), (0, 1)] {
            let mut lone: Vec<u32> = (0..counts[side].len() as u32).collect();
            lone.retain(|&line| counts[side][line as usize] == 1);
            while let Some(line) = lone.pop() {
                budget.check()?;
                let mut entries = sides[side].line(line as usize).iter();
                let Some(&(crossing, pivot)) = entries.find(|&&(index, _)| is_open[other][index as usize])
                else {
                    continue;
                };
                if !is_open[side][line as usize] || self.field.strength(pivot) == 0.0 {
                    continue;
                }
                (is_open[side][line as usize], is_open[other][crossing as usize]) = (false, false);
                let rest = sides[other].line(crossing as usize).iter().copied();
                let rest = rest.filter(|&(index, _)| is_open[side][index as usize]).inspect(|&(index, _)| {
                    counts[side][index as usize] -= 1;
                    if counts[side][index as usize] == 1 {
                        lone.push(index);
                    }
                });
                let inverse = self.field.inverse(pivot);
                match side {
                    0 => self.record([line, crossing], inverse, rest, std::iter::empty()),
                    _ => self.record([crossing, line], inverse, std::iter::empty(), rest),
                }
            }
        }
        Ok(is_open)
    }
}
