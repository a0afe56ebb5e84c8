//! Proves that a cell holds no solution.
//!
//! At any point, the polynomials' values are one mean of the columns of their coefficients. If no mean
//! satisfies the system, some combination of the rows is negative in every column although it could
//! not be at a solution. The first phase of a simplex method in floats proposes the combination, and
//! intervals check it. What this overlooks shrinks with the square of the cell's width.

use super::System;
use crate::math::Interval;

const TOLERANCE: f64 = 1e-11;

/// `coefficients` are the system's rows, rewritten for the cell.
pub fn is_empty(system: &System, coefficients: &[Interval]) -> bool {
    let (terms, equations) = (system.basis().terms().len(), system.equations().len());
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
        let parts = rows.iter().zip(&multiples).map(|(row, &multiple)| row[term] * Interval::point(multiple));
        parts.fold(Interval::ZERO, |sum, part| sum + part).high < 0.0
    })
}

/// A finite multiple of each row, not negative for an inequality, whose sum seems negative in every column.
fn combination(rows: &[&[Interval]], equations: usize, terms: usize) -> Option<Vec<f64>> {
    let scale =
        |row: &&[Interval]| row.iter().fold(1e-200, |largest, entry| entry.magnitude().max(largest)).recip();
    let scales: Vec<f64> = rows.iter().map(scale).collect();
    // The columns are a weight for each term, a surplus for each row, and the right-hand side. The
    // last row adds the weights up to 1, all of which starts on the first term.
    let (width, last) = (terms + rows.len() + 1, terms + rows.len());
    let (mut tableau, mut gains) = (vec![0.0; (rows.len() + 1) * width], vec![0.0; width]);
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
    let mut pivot = vec![0.0; width];
    for _ in 0..8 * rows.len() {
        if gains[last] < TOLERANCE {
            return None;
        }
        let best = |best: usize, column: usize| if gains[column] > gains[best] { column } else { best };
        let surpluses = terms + equations..last;
        let column = (0..terms).chain(surpluses.clone()).fold(0, best);
        if gains[column] < 0.9 * gains[last] && gains[surpluses].iter().all(|&gain| gain < TOLERANCE) {
            let multiple = |(place, scale): (usize, &f64)| {
                let multiple = -gains[terms + place] * scale;
                multiple.is_finite().then(|| if place < equations { multiple } else { multiple.max(0.0) })
            };
            return scales.iter().enumerate().map(multiple).collect();
        }
        let blocking = tableau.chunks(width).enumerate().filter(|(_, line)| line[column] > TOLERANCE);
        let ratios = blocking.map(|(place, line)| (place, line[last].max(0.0) / line[column]));
        let leaving = ratios.min_by(|a, b| a.1.total_cmp(&b.1))?.0 * width;
        let scale = tableau[leaving + column].recip();
        pivot.iter_mut().zip(&tableau[leaving..]).for_each(|(entry, own)| *entry = own * scale);
        for line in tableau.chunks_mut(width).chain([&mut gains[..]]) {
            let multiple = line[column];
            line.iter_mut().zip(&pivot).for_each(|(entry, by)| *entry -= multiple * by);
        }
        tableau[leaving..leaving + width].copy_from_slice(&pivot);
    }
    None
}
