//! The part of a matrix in which pivots fill in zeros.
//!
//! Each pivot is the one that can fill in least (Markowitz, 1957) among the entries of a few shortest rows
//! and columns that are not much weaker than the strongest of their row.

use std::mem::take;

use super::elimination::Elimination;
use super::{Entry, Field, Lines};

const THRESHOLD: f64 = 0.1;
/// How many rows are searched, and how many columns.
const SEARCHED: usize = 2;
const SEARCHED_IN_COLUMN: usize = 8;
const ABSENT: u32 = u32::MAX;

pub struct Nucleus<F: Field> {
    field: F,
    /// The indices in the whole matrix of its rows, and of its columns.
    origins: [Vec<u32>; 2],
    rows: Vec<Vec<Entry<F::Number>>>,
    /// For each column, the rows with an entry there.
    columns: Vec<Vec<u32>>,
    queues: [Queue; 2],
    /// For each column, its place in the row that is being changed.
    places: Vec<u32>,
    entry_count: usize,
}

impl<F: Field> Nucleus<F> {
    /// Of the rows and the columns that are open.
    pub fn new(field: F, matrix: &Lines<F::Number>, is_open: &[Vec<bool>; 2]) -> Self {
        let open =
            |side: usize| (0..is_open[side].len() as u32).filter(move |&at| is_open[side][at as usize]);
        let origins = [0, 1].map(|side| open(side).collect::<Vec<u32>>());
        let mut renumbered = vec![ABSENT; is_open[1].len()];
        (0..).zip(&origins[1]).for_each(|(column, &origin)| renumbered[origin as usize] = column);
        let open_part = |&origin: &u32| {
            let entries =
                matrix.line(origin as usize).iter().map(|&(at, number)| (renumbered[at as usize], number));
            entries.filter(|&(column, _)| column != ABSENT).collect()
        };
        let rows: Vec<Vec<_>> = origins[0].iter().map(open_part).collect();
        let mut columns = vec![Vec::new(); origins[1].len()];
        for (row, entries) in (0..).zip(&rows) {
            entries.iter().for_each(|&(column, _)| columns[column as usize].push(row));
        }
        let queues = [Queue::new(rows.iter().map(Vec::len)), Queue::new(columns.iter().map(Vec::len))];
        let (places, entry_count) = (vec![ABSENT; columns.len()], rows.iter().map(Vec::len).sum());
        Self { field, origins, rows, columns, queues, places, entry_count }
    }

    pub fn entry_count(&self) -> usize {
        self.entry_count
    }

    /// Makes one pivot, or drops a row that offers none. False when nothing is left.
    pub fn pivot(&mut self, done: &mut Elimination<F>) -> bool {
        let Some(shortest) = self.queues[0].shortest().next() else { return false };
        let Some((row, column, pivot)) = self.choose() else {
            self.remove_row(shortest).iter().for_each(|&(column, _)| self.refile_column(column));
            return true;
        };
        let inverse = self.field.inverse(pivot);
        let mut pivot_row = self.remove_row(row);
        pivot_row.retain(|&(other, _)| other != column);
        let mut pivot_column = Vec::with_capacity(self.columns[column as usize].len());
        for other in take(&mut self.columns[column as usize]) {
            done.work += self.rows[other as usize].len() + pivot_row.len();
            let entry = self.eliminate(other, column, inverse, &pivot_row);
            pivot_column.push((self.origins[0][other as usize], entry));
        }
        self.refile_column(column);
        pivot_row.iter().for_each(|&(column, _)| self.refile_column(column));
        let place = [self.origins[0][row as usize], self.origins[1][column as usize]];
        let pivot_row = pivot_row.into_iter().map(|(at, number)| (self.origins[1][at as usize], number));
        done.record(place, inverse, pivot_column.into_iter(), pivot_row);
        true
    }

    fn choose(&mut self) -> Option<(u32, u32, F::Number)> {
        let (mut best, mut rank) = (None, (usize::MAX, 0.0));
        let mut consider = |row: u32, only: Option<u32>| {
            let entries = &self.rows[row as usize];
            let strongest =
                entries.iter().map(|&(_, number)| self.field.strength(number)).fold(0.0, f64::max);
            for &(column, number) in
                entries.iter().filter(|(column, _)| only.is_none_or(|only| only == *column))
            {
                let (strength, below) =
                    (self.field.strength(number), self.columns[column as usize].len() - 1);
                let candidate = ((entries.len() - 1) * below, -strength);
                if strength > 0.0 && strength >= THRESHOLD * strongest && candidate < rank {
                    (best, rank) = (Some((row, column, number)), candidate);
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

    fn remove_row(&mut self, row: u32) -> Vec<Entry<F::Number>> {
        let entries = take(&mut self.rows[row as usize]);
        entries.iter().for_each(|&(column, _)| forget(&mut self.columns[column as usize], row));
        self.queues[0].refile(row, 0);
        self.entry_count -= entries.len();
        entries
    }

    fn refile_column(&mut self, column: u32) {
        self.queues[1].refile(column, self.columns[column as usize].len());
    }

    /// Subtracts the multiple of the pivot's row that clears `column`, and returns the entry that was there.
    fn eliminate(
        &mut self,
        row: u32,
        column: u32,
        inverse: F::Number,
        pivot_row: &[Entry<F::Number>],
    ) -> F::Number {
        let (field, entries) = (self.field, &mut self.rows[row as usize]);
        self.entry_count -= entries.len();
        (0..).zip(entries.iter()).for_each(|(place, &(at, _))| self.places[at as usize] = place);
        let cleared = take(&mut entries[self.places[column as usize] as usize].1);
        let factor = field.product(cleared, inverse);
        for &(at, number) in pivot_row {
            match entries.get_mut(self.places[at as usize] as usize) {
                Some((_, entry)) => *entry = field.less_product(*entry, factor, number),
                None => {
                    entries.push((at, field.less_product(F::Number::default(), factor, number)));
                    self.columns[at as usize].push(row);
                }
            }
        }
        entries.retain(|&(at, number)| {
            self.places[at as usize] = ABSENT;
            let is_kept = !field.is_zero(number);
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

/// The lines that are not empty, by their length.
struct Queue {
    by_length: Vec<Vec<u32>>,
    /// For each line, its length and its place among those of that length.
    places: Vec<(usize, usize)>,
    /// No line is shorter.
    least: usize,
}

impl Queue {
    fn new(lengths: impl ExactSizeIterator<Item = usize>) -> Self {
        let mut queue = Self { by_length: Vec::new(), places: vec![(0, 0); lengths.len()], least: 0 };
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

    /// Those of the least length.
    fn shortest(&mut self) -> impl Iterator<Item = u32> {
        while self.by_length.get(self.least).is_some_and(Vec::is_empty) {
            self.least += 1;
        }
        self.by_length.get(self.least).into_iter().flatten().rev().copied()
    }
}
