//! Finds a square chart on its sheet: the row and the column that share the most names.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{MOST_TITLE_ROWS, sample};
use super::rates::{Reading, is_rate};
use crate::formats::sheets::{Cell, Result, Row, Sheet};
use crate::math::Budget;

/// A row's name is its last cell or one of its first; a rank or a tier may come before it.
pub const LEADING_CELLS: usize = 4;

/// Where the header meets the column of names.
#[derive(Clone, Copy)]
pub struct Corner {
    /// This is a place among the sheet's rows.
    pub header: usize,
    pub names: NameColumn,
    pub shared: Shared,
    /// This many of the first headings stand for the first rows, however they are spelt.
    pub abbreviated: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameColumn {
    pub column: usize,
    pub is_on_right: bool,
}

/// The names that are both in a row and in a column below it. Words count for more than numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shared {
    pub words: usize,
    all: usize,
}

/// Maps each name to the columns that hold it, and to the last row in which each does.
type Occurrences = FxHashMap<String, BTreeMap<usize, usize>>;

impl NameColumn {
    /// The row's cells on the chart's side of the names.
    pub fn beside(self, row: &Row) -> &[Cell] {
        if self.is_on_right {
            &row.cells[..row.cells.partition_point(|cell| cell.column < self.column)]
        } else {
            row.right_of(self.column)
        }
    }
}

impl Corner {
    pub fn find(sheet: &Sheet, budget: &Budget) -> Result<Option<Self>> {
        let mut occurrences = Occurrences::default();
        for (place, row) in sample(&sheet.rows).iter().enumerate() {
            budget.check()?;
            for cell in row.cells.iter().take(LEADING_CELLS).chain(row.cells.last()) {
                occurrences.entry(cell.key()).or_default().insert(cell.column, place);
            }
        }
        let mut best: Option<Self> = None;
        for (header, row) in sheet.rows.iter().enumerate().take(MOST_TITLE_ROWS) {
            let mut most = best.map_or_else(Shared::default, |best| best.shared);
            let may_be_word = |cell: &&Cell| cell.text.bytes().any(|byte| byte >= b'A');
            if row.cells.iter().filter(may_be_word).count() < most.words {
                continue;
            }
            for (names, shared) in shared_names(row, header, &occurrences, budget)? {
                let corner = Self { header, names, shared, abbreviated: 0 };
                if shared > most && (shared.words > 0 || corner.has_numbers_for_names(sheet)) {
                    (best, most) = (Some(corner), shared);
                }
            }
        }
        Ok(best)
    }

    /// Whether several words head both a row and a column, and rates stand where they cross. A row
    /// of a list shares names with the columns below it too, but has mostly names below them.
    pub fn is_evident(&self, sheet: &Sheet) -> bool {
        let (header, below) = sheet.rows[self.header..].split_first().expect("it is a row");
        let heads_rates = |heading: &Cell| {
            let cells = sample(below).iter().filter_map(|row| row.at(heading.column));
            let vote = |cell| match Reading::of(cell) {
                Reading::Text => -1,
                Reading::Filler => 0,
                _ => 2,
            };
            Reading::of(heading) == Reading::Text && cells.map(vote).sum::<i64>() > 0
        };
        self.shared.words > 1 && self.names.beside(header).iter().any(heads_rates)
    }

    /// Rates recur by chance, so numbers are names only in the top row, and if all of them recur.
    fn has_numbers_for_names(&self, sheet: &Sheet) -> bool {
        let count = self.shared.all;
        let numbers =
            self.names.beside(&sheet.rows[self.header]).iter().filter(|cell| is_rate(cell));
        count > 1
            && sheet.rows[..self.header].iter().all(|above| self.names.beside(above).len() < count)
            && numbers.take(count + 1).count() == count
    }
}

/// What the row at `place` shares with each column below it.
fn shared_names(
    row: &Row,
    place: usize,
    occurrences: &Occurrences,
    budget: &Budget,
) -> Result<BTreeMap<NameColumn, Shared>> {
    let mut seen = FxHashSet::default();
    let mut counts = BTreeMap::<NameColumn, Shared>::new();
    for cell in &row.cells {
        budget.check()?;
        let Some((name, columns)) = occurrences.get_key_value(&cell.key()) else {
            continue;
        };
        let reading = Reading::of(cell);
        for (&column, &last) in columns {
            let names = NameColumn { column, is_on_right: column > cell.column };
            if last > place
                && column != cell.column
                && reading != Reading::Filler
                && seen.insert((name, column))
            {
                let shared = counts.entry(names).or_default();
                shared.words += usize::from(reading == Reading::Text);
                shared.all += 1;
            }
        }
    }
    Ok(counts)
}
