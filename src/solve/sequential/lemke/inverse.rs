//! The inverse of a sparse basis, as a product of elementary steps: an LU factorisation, and then one step
//! for each pivot since. Elimination takes the shortest column next, and in it the shortest row whose entry
//! is not small, which keeps the factors sparse (after Markowitz, 1957).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::TABLEAU;
use super::shadow::Number;
use crate::math::{Allowance, Budget};
use crate::solve::Solved;

/// Rows with their entries.
pub type Column<N> = Vec<(usize, N)>;

/// The least share of its column's largest entry that a pivot may be.
const THRESHOLD: f64 = 0.1;

pub struct Inverse<N> {
    steps: Vec<Step<N>>,
    memory: Allowance,
}

/// Scales one entry of a vector, and then takes multiples of it from others.
struct Step<N> {
    row: usize,
    scale: N,
    others: Column<N>,
    cost: usize,
}

impl<N: Number> Inverse<N> {
    pub fn identity(budget: &Budget) -> Self {
        Self { steps: Vec::new(), memory: budget.allowance(TABLEAU) }
    }

    /// With the row at which `solve` puts each column's unknown. `None` if the columns are dependent.
    pub fn of(columns: Vec<Column<N>>, allowance: &mut Allowance) -> Solved<Option<(Self, Vec<usize>)>> {
        let mut elimination = Elimination::new(columns, allowance.budget().allowance(TABLEAU));
        let (mut inverse, mut upper) = (Self::identity(allowance.budget()), Vec::new());
        let mut rows = vec![0; elimination.columns.len()];
        let mut scales = vec![N::ONE; rows.len()];
        while let Some(column) = elimination.shortest_column() {
            let entries = take(&mut elimination.columns[column]);
            let (mut below, mut above): (Column<N>, _) =
                entries.into_iter().partition(|&(row, _)| elimination.is_open[row]);
            let Some(place) = elimination.pivot_among(&below) else { return Ok(None) };
            let (row, pivot) = below.swap_remove(place);
            let scale = pivot.reciprocal();
            elimination.eliminate(row, &scale, &below, allowance)?;
            if !below.is_empty() || pivot.compare(&N::ONE).is_ne() {
                inverse.push(row, scale.clone(), below)?;
            }
            scales[row] = scale;
            above.iter_mut().for_each(|(earlier, entry)| *entry = entry.times(&scales[*earlier]));
            upper.push((row, above));
            rows[column] = row;
        }
        for (row, above) in upper.into_iter().rev().filter(|(_, above)| !above.is_empty()) {
            inverse.push(row, N::ONE, above)?;
        }
        Ok(Some((inverse, rows)))
    }

    pub fn solve(&self, vector: &mut [N], allowance: &mut Allowance) -> Solved<()> {
        allowance.spend(self.steps.len())?;
        for Step { row, scale, others, cost } in &self.steps {
            if !vector[*row].is_zero() {
                let factor = vector[*row].times(scale);
                allowance.spend(cost + others.len() * factor.steps())?;
                others.iter().for_each(|(other, entry)| vector[*other].subtract_product(&factor, entry));
                vector[*row] = factor;
            }
        }
        Ok(())
    }

    /// Replaces the column whose unknown is at `row` with the one that `solve` has turned into `solved`.
    pub fn exchange(&mut self, row: usize, solved: Vec<N>) -> Solved<()> {
        let scale = solved[row].reciprocal();
        let others =
            solved.into_iter().enumerate().filter(|(other, entry)| *other != row && !entry.is_zero());
        self.push(row, scale, others.collect())
    }

    fn push(&mut self, row: usize, scale: N, others: Column<N>) -> Solved<()> {
        self.memory.hold(others.iter().map(|entry| size_of_val(entry) + entry.1.heap_bytes()).sum())?;
        let cost = others.iter().map(|(_, entry)| entry.steps()).sum();
        self.steps.push(Step { row, scale, others, cost });
        Ok(())
    }
}

/// Rows and columns are open until they hold a pivot.
struct Elimination<N> {
    columns: Vec<Column<N>>,
    is_open: Vec<bool>,
    /// For each row, the columns that have had an entry in it, and how many open ones still do.
    crossing: Vec<Vec<usize>>,
    row_lengths: Vec<usize>,
    /// For each open column, its entries in open rows. The queue also has outdated lengths.
    lengths: Vec<Option<usize>>,
    queue: BinaryHeap<Reverse<(usize, usize)>>,
    /// For each row, its place in the column being changed.
    places: Vec<Option<usize>>,
    memory: Allowance,
}

impl<N: Number> Elimination<N> {
    fn new(columns: Vec<Column<N>>, memory: Allowance) -> Self {
        let mut crossing = vec![Vec::new(); columns.len()];
        for (column, entries) in columns.iter().enumerate() {
            entries.iter().for_each(|&(row, _)| crossing[row].push(column));
        }
        Self {
            is_open: vec![true; columns.len()],
            row_lengths: crossing.iter().map(Vec::len).collect(),
            crossing,
            lengths: columns.iter().map(|entries| Some(entries.len())).collect(),
            queue: columns.iter().map(Vec::len).zip(0..).map(Reverse).collect(),
            places: vec![None; columns.len()],
            columns,
            memory,
        }
    }

    /// Closes it.
    fn shortest_column(&mut self) -> Option<usize> {
        loop {
            let Reverse((length, column)) = self.queue.pop()?;
            if self.lengths[column].take_if(|current| *current == length).is_some() {
                return Some(column);
            }
        }
    }

    fn pivot_among(&self, entries: &Column<N>) -> Option<usize> {
        let least = THRESHOLD * entries.iter().map(|(_, entry)| entry.magnitude()).fold(0.0, f64::max);
        let is_sound = |&place: &usize| !entries[place].1.is_zero() && entries[place].1.magnitude() >= least;
        (0..entries.len()).filter(is_sound).min_by_key(|&place| self.row_lengths[entries[place].0])
    }

    /// Closes the row, and takes multiples of it from the rows `below` the pivot.
    fn eliminate(
        &mut self,
        row: usize,
        scale: &N,
        below: &Column<N>,
        allowance: &mut Allowance,
    ) -> Solved<()> {
        self.is_open[row] = false;
        below.iter().for_each(|&(other, _)| self.row_lengths[other] -= 1);
        for column in take(&mut self.crossing[row]) {
            let (Some(length), entries) = (&mut self.lengths[column], &mut self.columns[column]) else {
                continue;
            };
            *length -= 1;
            if !below.is_empty() {
                entries.iter().enumerate().for_each(|(place, &(other, _))| self.places[other] = Some(place));
                let factor = self.places[row].map_or(N::default(), |place| entries[place].1.times(scale));
                allowance.spend(entries.len() + 2 * below.len() * factor.steps())?;
                for (other, entry) in below.iter().filter(|_| !factor.is_zero()) {
                    if self.places[*other].is_none() {
                        self.memory.hold(size_of::<(usize, usize, N)>() + factor.heap_bytes())?;
                        self.crossing[*other].push(column);
                        self.row_lengths[*other] += 1;
                        *length += 1;
                        entries.push((*other, N::default()));
                    }
                    let place = self.places[*other].unwrap_or(entries.len() - 1);
                    entries[place].1.subtract_product(&factor, entry);
                }
                entries.iter().for_each(|&(other, _)| self.places[other] = None);
            }
            self.queue.push(Reverse((*length, column)));
        }
        Ok(())
    }
}
