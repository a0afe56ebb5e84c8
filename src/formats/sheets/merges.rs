//! Merged cells. A row keeps them apart from its own cells, so that a reader finds the layout from
//! what is written, where a merged title or heading is one cell, and reads values from what is
//! shown.

use std::ops::Range;
use std::rc::Rc;

use super::workbook::{MAX_UNPACKED_BYTES, too_large};
use super::{Cell, Fault, MAX_CELLS, Result, Row};
use crate::math::Budget;

/// The first row and column of a merged area hold its value.
pub struct Area {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

#[derive(Debug)]
pub struct Cover {
    columns: Range<usize>,
    cell: Rc<Cell>,
}

impl Row {
    /// The cell that shows in this place: the one written there, or a merged one that covers it.
    pub(super) fn holding(&self, column: usize) -> Option<&Cell> {
        self.at(column).or_else(|| {
            let place = self.covers.partition_point(|cover| cover.columns.end <= column);
            let cover = self.covers.get(place)?;
            cover.columns.contains(&column).then_some(&*cover.cell)
        })
    }

    /// Each filled place with the cell that shows there, in no order.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &Cell)> {
        let covered = self.covers.iter().flat_map(|cover| {
            let columns = cover.columns.clone().filter(|&column| self.at(column).is_none());
            columns.map(|column| (column, &*cover.cell))
        });
        self.cells.iter().map(|cell| (cell.column, cell)).chain(covered)
    }
}

/// Tells each row which merged cells reach into it. A row without a cell of its own stays blank.
pub(super) fn spread<'a>(
    rows: &mut [Row],
    areas: impl Iterator<Item = &'a Area>,
    budget: &Budget,
) -> Result<()> {
    let mut covers = Vec::from_iter(rows.iter().map(|_| Vec::new()));
    let mut cells = 0usize;
    let mut bytes = 0usize;
    for area in areas {
        budget.check()?;
        let [first, end] = [area.rows.start, area.rows.end]
            .map(|index| rows.partition_point(|row| row.index() < index));
        let Some(top) = rows.get(first).filter(|top| top.index() == area.rows.start) else {
            continue;
        };
        let is_title_or_note = top.cells.len() == 1 && area.columns.len() > 1;
        let Some(cell) = top.at(area.columns.start).filter(|_| !is_title_or_note) else {
            continue;
        };
        let count = (first..end).len().saturating_mul(area.columns.len().max(1));
        cells = cells.saturating_add(count);
        bytes = bytes.saturating_add(count.saturating_mul(cell.text.len()));
        if cells > MAX_CELLS {
            return Err(Fault::too_many_cells(MAX_CELLS));
        }
        if bytes > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        let cell = Rc::new(cell.clone());
        for covers in &mut covers[first..end.max(first)] {
            covers.push(Cover { columns: area.columns.clone(), cell: cell.clone() });
        }
    }
    for (row, mut covers) in rows.iter_mut().zip(covers) {
        covers.sort_by_key(|cover: &Cover| cover.columns.start);
        row.covers = covers.into();
    }
    Ok(())
}
