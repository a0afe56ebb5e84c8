//! The simplex method in floats for a small matrix game. Nothing relies on its being right.
//!
//! With the gains brought into `1..=2`, it maximises the total of the columns' weights while no row
//! earns more than 1. A pivot takes rows times columns operations, and their number is capped.
//!
//! A game tree may hold millions of such games, and `math::lp` takes 18 times as long on one of 7 ×
//! 7.

use crate::math::floats::{SmallTableau, highest};

const TOLERANCE: f64 = 1e-12;
const LEAST_PIVOT: f64 = 1e-9;
const PIVOTS_PER_MOVE: usize = 10;

/// Its buffers serve for one game after another.
#[derive(Default)]
pub struct Simplex {
    /// The bounds are its last column, and the objective's losses its last row.
    tableau: SmallTableau,
    /// Each row and then each column of the tableau stands for the move at this place in `mixes`.
    moves: Vec<usize>,
    /// The row player's mix comes first, and then the column player's.
    pub mixes: Vec<f64>,
}

impl Simplex {
    /// `gains` come row by row. Returns whether it found the `mixes`.
    pub fn solve(
        &mut self,
        rows: usize,
        columns: usize,
        gains: impl Iterator<Item = f64> + Clone,
    ) -> bool {
        let widen = |(least, most): (f64, f64), gain: f64| (least.min(gain), most.max(gain));
        let (least, most) = gains.clone().fold((f64::INFINITY, f64::NEG_INFINITY), widen);
        let shrink = 1.0 / (most - least).max(f64::MIN_POSITIVE);
        let mut shifted = gains.map(|gain| 1.0 + (gain - least) * shrink);
        self.tableau.width = columns + 1;
        self.tableau.cells.clear();
        for _ in 0..rows {
            self.tableau.cells.extend(shifted.by_ref().take(columns));
            self.tableau.cells.push(1.0);
        }
        self.tableau.cells.extend(std::iter::repeat_n(-1.0, columns).chain([0.0]));
        self.moves.clear();
        self.moves.extend(0..rows + columns);

        for _ in 0..PIVOTS_PER_MOVE * (rows + columns) {
            let slopes = self.tableau.row(rows)[..columns].iter().map(|loss| -loss).enumerate();
            let Some(column) = highest(slopes, TOLERANCE) else {
                self.read_mixes(rows, columns);
                return true;
            };
            let cells = self.tableau.cells.chunks_exact(columns + 1).take(rows).enumerate();
            // The epsilon settles a tie in favour of the larger pivot.
            let ratios =
                (cells.filter(|(_, cells)| cells[column] > LEAST_PIVOT)).map(|(row, cells)| {
                    (row, -(cells[columns].max(0.0) + f64::EPSILON) / cells[column])
                });
            let Some(row) = highest(ratios, f64::NEG_INFINITY) else { return false };
            self.tableau.pivot(row, column);
            self.moves.swap(row, rows + column);
        }
        false
    }

    fn read_mixes(&mut self, rows: usize, columns: usize) {
        let cell = |row: usize, column: usize| self.tableau.row(row)[column];
        let shrink = 1.0 / cell(rows, columns);
        self.mixes.clear();
        self.mixes.resize(rows + columns, 0.0);
        for (line, &place) in self.moves.iter().enumerate() {
            match (line < rows, place < rows) {
                (true, false) => self.mixes[place] = cell(line, columns) * shrink,
                (false, true) => self.mixes[place] = cell(rows, line - rows) * shrink,
                _ => {}
            }
        }
    }
}
