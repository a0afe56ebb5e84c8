//! The part of a matrix in which pivots fill in zeros.
//!
//! Each pivot is the one that can fill in least (Markowitz, 1957) among the entries of a few
//! shortest rows and columns that are not much weaker than the strongest of their row.

use std::mem::take;

use super::elimination::Elimination;
use super::{Entry, Lines, Scalar};
use crate::math::{Budget, Stop};

/// A pivot has at least this share of the greatest strength in its row.
const THRESHOLD: f64 = 0.1;
/// This many rows are searched, and as many columns.
const SEARCHED: usize = 2;
const SEARCHED_IN_COLUMN: usize = 8;
const ABSENT: u32 = u32::MAX;

pub struct Nucleus<N> {
    /// Its rows and its columns have these indices in the whole matrix.
    origins: [Vec<u32>; 2],
    rows: Vec<Vec<Entry<N>>>,
    /// Each column lists the rows that have an entry in it.
    columns: Vec<Vec<u32>>,
    queues: [Queue; 2],
    /// Each column has this place in the row that is being changed.
    places: Vec<u32>,
    pub entry_count: usize,
}

impl<N: Scalar> Nucleus<N> {
    /// Takes the rows and the columns that are still without a pivot.
    pub fn new(matrix: &Lines<N>, is_open: &[Vec<bool>; 2]) -> Self {
        let open = |side: usize| {
            (0..is_open[side].len() as u32).filter(move |&at| is_open[side][at as usize])
        };
        let origins = [0, 1].map(|side| open(side).collect::<Vec<u32>>());
        let mut renumbered = vec![ABSENT; is_open[1].len()];
        (0..).zip(&origins[1]).for_each(|(column, &origin)| renumbered[origin as usize] = column);
        let open_part = |&origin: &u32| {
            let entries = matrix
                .line(origin as usize)
                .iter()
                .map(|(at, number)| (renumbered[*at as usize], number.clone()));
            entries.filter(|&(column, _)| column != ABSENT).collect()
        };
        let rows: Vec<Vec<_>> = origins[0].iter().map(open_part).collect();
        let mut columns = vec![Vec::new(); origins[1].len()];
        for (row, entries) in (0..).zip(&rows) {
            entries.iter().for_each(|&(column, _)| columns[column as usize].push(row));
        }
        let queues =
            [Queue::new(rows.iter().map(Vec::len)), Queue::new(columns.iter().map(Vec::len))];
        let places = vec![ABSENT; columns.len()];
        let entry_count = rows.iter().map(Vec::len).sum();
        Self { origins, rows, columns, queues, places, entry_count }
    }

    /// Makes one pivot, or drops a row that offers none. Returns whether anything was left.
    pub fn pivot(&mut self, done: &mut Elimination<N>, budget: &Budget) -> Result<bool, Stop> {
        budget.check()?;
        let Some(shortest) = self.queues[0].shortest().next() else { return Ok(false) };
        let Some((row, column, pivot)) = self.choose() else {
            self.remove_row(shortest).iter().for_each(|&(column, _)| self.refile_column(column));
            return Ok(true);
        };
        let inverse = pivot.reciprocal();
        let mut pivot_row = self.remove_row(row);
        pivot_row.retain(|&(other, _)| other != column);
        let mut pivot_column = Vec::with_capacity(self.columns[column as usize].len());
        for other in take(&mut self.columns[column as usize]) {
            let visited = self.rows[other as usize].len() + pivot_row.len();
            budget.charge(visited)?;
            done.work += visited;
            let entry = self.eliminate(other, column, &inverse, &pivot_row);
            pivot_column.push((self.origins[0][other as usize], entry));
        }
        self.refile_column(column);
        pivot_row.iter().for_each(|&(column, _)| self.refile_column(column));
        let place = [self.origins[0][row as usize], self.origins[1][column as usize]];
        let pivot_row =
            pivot_row.into_iter().map(|(at, number)| (self.origins[1][at as usize], number));
        done.record(place, inverse, pivot_column.into_iter(), pivot_row);
        Ok(true)
    }

    fn choose(&mut self) -> Option<(u32, u32, N)> {
        let mut best = None;
        let mut rank = (usize::MAX, 0.0);
        let mut consider = |row: u32, only: Option<u32>| {
            let entries = &self.rows[row as usize];
            let strongest = entries.iter().map(|(_, number)| number.strength()).fold(0.0, f64::max);
            for &(column, ref number) in
                entries.iter().filter(|(column, _)| only.is_none_or(|only| only == *column))
            {
                let strength = number.strength();
                let below = self.columns[column as usize].len() - 1;
                let candidate = ((entries.len() - 1) * below, -strength);
                if strength > 0.0 && strength >= THRESHOLD * strongest && candidate < rank {
                    (best, rank) = (Some((row, column, number.clone())), candidate);
                }
            }
        };
        self.queues[0].shortest().take(SEARCHED).for_each(|row| consider(row, None));
        for column in self.queues[1].shortest().take(SEARCHED) {
            self.columns[column as usize]
                .iter()
                .take(SEARCHED_IN_COLUMN)
                .for_each(|&row| consider(row, Some(column)));
        }
        best
    }

    fn remove_row(&mut self, row: u32) -> Vec<Entry<N>> {
        let entries = take(&mut self.rows[row as usize]);
        entries.iter().for_each(|&(column, _)| forget(&mut self.columns[column as usize], row));
        self.queues[0].refile(row, 0);
        self.entry_count -= entries.len();
        entries
    }

    fn refile_column(&mut self, column: u32) {
        self.queues[1].refile(column, self.columns[column as usize].len());
    }

    /// Subtracts the multiple of the pivot's row that clears `column`, and returns the old entry.
    fn eliminate(&mut self, row: u32, column: u32, inverse: &N, pivot_row: &[Entry<N>]) -> N {
        let entries = &mut self.rows[row as usize];
        self.entry_count -= entries.len();
        (0..).zip(entries.iter()).for_each(|(place, &(at, _))| self.places[at as usize] = place);
        let cleared = take(&mut entries[self.places[column as usize] as usize].1);
        let factor = cleared.times(inverse);
        for &(at, ref number) in pivot_row {
            let place = entries.len().min(self.places[at as usize] as usize);
            if place == entries.len() {
                entries.push((at, N::default()));
                self.columns[at as usize].push(row);
            }
            entries[place].1.subtract_product(&factor, number);
        }
        entries.retain(|&(at, ref number)| {
            self.places[at as usize] = ABSENT;
            let is_kept = !number.is_negligible();
            if !is_kept {
                forget(&mut self.columns[at as usize], row);
            }
            is_kept
        });
        self.entry_count += entries.len();
        self.queues[0].refile(row, entries.len());
        cleared
    }
}

fn forget(rows: &mut Vec<u32>, row: u32) {
    if let Some(place) = rows.iter().position(|&other| other == row) {
        rows.swap_remove(place);
    }
}

/// A bucket queue of the lines that are not empty, by their length.
struct Queue {
    by_length: Vec<Vec<u32>>,
    /// Each line has a length, and a place among the lines of that length.
    places: Vec<(usize, usize)>,
    /// No line is shorter.
    least: usize,
}

impl Queue {
    fn new(lengths: impl ExactSizeIterator<Item = usize>) -> Self {
        let mut queue =
            Self { by_length: Vec::new(), places: vec![(0, 0); lengths.len()], least: 0 };
        (0..).zip(lengths).for_each(|(line, length)| queue.refile(line, length));
        queue
    }

    fn refile(&mut self, line: u32, length: usize) {
        let (old_length, place) = take(&mut self.places[line as usize]);
        if old_length > 0 {
            let peers = &mut self.by_length[old_length];
            peers.swap_remove(place);
            if let Some(&moved) = peers.get(place) {
                self.places[moved as usize].1 = place;
            }
        }
        if length > 0 {
            self.by_length.resize_with(self.by_length.len().max(length + 1), Vec::new);
            self.places[line as usize] = (length, self.by_length[length].len());
            self.by_length[length].push(line);
            self.least = self.least.min(length);
        }
    }

    /// Yields the lines of the least length.
    fn shortest(&mut self) -> impl Iterator<Item = u32> {
        while self.by_length.get(self.least).is_some_and(Vec::is_empty) {
            self.least += 1;
        }
        self.by_length.get(self.least).into_iter().flatten().rev().copied()
    }
}
