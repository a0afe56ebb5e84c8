//! The simplex method in floats for a small matrix game. Nothing relies on its being right.
//!
//! With the gains brought into `1..=2`, it maximises the total of the columns' weights while no row earns
//! more than 1. A pivot takes rows times columns operations, and their number is capped.

const TOLERANCE: f64 = 1e-12;
const LEAST_PIVOT: f64 = 1e-9;
const PIVOTS_PER_MOVE: usize = 10;

/// Its buffers serve for one game after another.
#[derive(Default)]
pub struct Simplex {
    /// Row by row, with the bounds as the last column and the losses as the last row.
    tableau: Vec<f64>,
    pivot_row: Vec<f64>,
    /// For each row and then each column of the tableau, the place in `mixes` of the move that it stands for.
    moves: Vec<usize>,
    /// The rows' mix, and then the columns'.
    pub mixes: Vec<f64>,
}

impl Simplex {
    /// `gains` come row by row. False if it found nothing.
    pub fn solve(&mut self, rows: usize, columns: usize, gains: impl Iterator<Item = f64> + Clone) -> bool {
        let widen = |(least, most): (f64, f64), gain: f64| (least.min(gain), most.max(gain));
        let (least, most) = gains.clone().fold((f64::INFINITY, f64::NEG_INFINITY), widen);
        let shrink = 1.0 / (most - least).max(f64::MIN_POSITIVE);
        let mut shifted = gains.map(|gain| 1.0 + (gain - least) * shrink);
        self.tableau.clear();
        for _ in 0..rows {
            self.tableau.extend(shifted.by_ref().take(columns));
            self.tableau.push(1.0);
        }
        self.tableau.extend(std::iter::repeat_n(-1.0, columns).chain([0.0]));
        self.moves.clear();
        self.moves.extend(0..rows + columns);

        let width = columns + 1;
        for _ in 0..PIVOTS_PER_MOVE * (rows + columns) {
            let losses = self.tableau[rows * width..][..columns].iter().copied().enumerate();
            let Some(column) = lowest(losses, -TOLERANCE) else {
                self.read_mixes(rows, columns);
                return true;
            };
            let cells = self.tableau.chunks_exact(width).take(rows).enumerate();
            // The tolerance settles a tie in favour of the larger pivot.
            let ratios = (cells.filter(|(_, cells)| cells[column] > LEAST_PIVOT))
                .map(|(row, cells)| (row, (cells[columns].max(0.0) + f64::EPSILON) / cells[column]));
            let Some(row) = lowest(ratios, f64::INFINITY) else { return false };
            self.pivot(row, column, width);
            self.moves.swap(row, rows + column);
        }
        false
    }

    fn pivot(&mut self, row: usize, column: usize, width: usize) {
        let inverse = 1.0 / self.tableau[row * width + column];
        self.pivot_row.clear();
        self.pivot_row.extend(self.tableau[row * width..][..width].iter().map(|cell| cell * inverse));
        for cells in self.tableau.chunks_exact_mut(width) {
            let factor = cells[column];
            cells.iter_mut().zip(&self.pivot_row).for_each(|(cell, above)| *cell -= factor * above);
            cells[column] = -factor * inverse;
        }
        self.pivot_row[column] = inverse;
        self.tableau[row * width..][..width].copy_from_slice(&self.pivot_row);
    }

    fn read_mixes(&mut self, rows: usize, columns: usize) {
        let cell = |row: usize, column: usize| self.tableau[row * (columns + 1) + column];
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

/// The first index with the lowest score under `ceiling`.
#[inline]
fn lowest(scores: impl Iterator<Item = (usize, f64)>, ceiling: f64) -> Option<usize> {
    let keep_lower =
        |(found, low), (index, score)| if score < low { (Some(index), score) } else { (found, low) };
    scores.fold((None, ceiling), keep_lower).0
}
