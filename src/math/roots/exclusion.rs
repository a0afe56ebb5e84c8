//! Proves that a cell holds no solution.
//!
//! At any point, the polynomials' values are one mean of the columns of their coefficients. If no
//! mean satisfies the system, some combination of the rows is negative in every column although it
//! could not be at a solution. The first phase of a simplex method in floats proposes the
//! combination, and intervals check it. What this overlooks shrinks with the square of the cell's
//! width.

use super::System;
use crate::math::Interval;
use crate::math::floats::SmallTableau;

const TOLERANCE: f64 = 1e-11;
const PIVOTS_PER_ROW: usize = 8;
/// The search ends early once no column can remove this share of the infeasibility.
const DECISIVE_SHARE: f64 = 0.9;

/// `coefficients` are the system's rows, rewritten for the cell.
pub fn is_empty(system: &System, coefficients: &[Interval]) -> bool {
    let terms = system.basis.terms.len();
    let equations = system.equations().len();
    let mut rows = Vec::with_capacity(coefficients.len() / terms);
    for (place, row) in coefficients.chunks(terms).enumerate() {
        let is_positive = row.iter().all(|entry| entry.low > 0.0);
        if is_positive && place < equations || row.iter().all(|entry| entry.high < 0.0) {
            return true;
        }
        if !is_positive {
            rows.push(row);
        }
    }
    let Some(multiples) = combination(&rows, equations, terms) else { return false };
    (0..terms).all(|term| {
        let parts = rows
            .iter()
            .zip(&multiples)
            .map(|(row, &multiple)| row[term] * Interval::point(multiple));
        parts.fold(Interval::ZERO, |sum, part| sum + part).high < 0.0
    })
}

/// Proposes a finite multiple of each row, such that their sum seems negative in every column.
/// The multiple of an inequality is not negative.
fn combination(rows: &[&[Interval]], equations: usize, terms: usize) -> Option<Vec<f64>> {
    let scale = |row: &&[Interval]| {
        row.iter().fold(1e-200, |largest, entry| entry.magnitude().max(largest)).recip()
    };
    let scales: Vec<f64> = rows.iter().map(scale).collect();
    // The columns are a weight for each term, a surplus for each row, and the right-hand side. The
    // last row adds the weights up to 1, all of which starts on the first term.
    let width = terms + rows.len() + 1;
    let last = terms + rows.len();
    let mut tableau = vec![0.0; (rows.len() + 1) * width];
    let mut gains = vec![0.0; width];
    for (place, line) in tableau.chunks_mut(width).enumerate() {
        let Some(row) = rows.get(place) else {
            line[..terms].fill(1.0);
            line[last] = 1.0;
            break;
        };
        let first = row[0].middle();
        let sign = if first >= 0.0 { -1.0 } else { 1.0 };
        let scale = sign * scales[place];
        line.iter_mut().zip(*row).for_each(|(entry, own)| *entry = (own.middle() - first) * scale);
        (line[terms + place], line[last]) = (-sign, -first * scale);
        if place < equations || first < 0.0 {
            gains.iter_mut().zip(&*line).for_each(|(gain, entry)| *gain += entry);
        }
    }
    tableau.extend(gains);
    let mut tableau = SmallTableau::new(width, tableau);
    for _ in 0..PIVOTS_PER_ROW * rows.len() {
        let gains = tableau.row(rows.len() + 1);
        if gains[last] < TOLERANCE {
            return None;
        }
        let best =
            |best: usize, column: usize| if gains[column] > gains[best] { column } else { best };
        let surpluses = terms + equations..last;
        let column = (0..terms).chain(surpluses.clone()).fold(0, best);
        if gains[column] < DECISIVE_SHARE * gains[last]
            && gains[surpluses].iter().all(|&gain| gain < TOLERANCE)
        {
            let multiple = |(place, scale): (usize, &f64)| {
                let multiple = -gains[terms + place] * scale;
                multiple
                    .is_finite()
                    .then(|| if place < equations { multiple } else { multiple.max(0.0) })
            };
            return scales.iter().enumerate().map(multiple).collect();
        }
        let lines = tableau.cells.chunks(width).take(rows.len() + 1).enumerate();
        let blocking = lines.filter(|(_, line)| line[column] > TOLERANCE);
        let ratios = blocking.map(|(place, line)| (place, line[last].max(0.0) / line[column]));
        let leaving = ratios.min_by(|a, b| a.1.total_cmp(&b.1))?.0;
        tableau.pivot(leaving, column);
        // Every variable keeps its own column, so the entering one's becomes a unit vector.
        tableau.cells.chunks_mut(width).for_each(|line| line[column] = 0.0);
        tableau.cells[leaving * width + column] = 1.0;
    }
    None
}
