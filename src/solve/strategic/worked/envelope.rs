//! The graphical method: the lowest of some lines from 0 to 1, and its highest point.
//!
//! Taken by falling slope, each line undercuts those before it from some point on, so a sort and a
//! stack find the pieces. There must be a line.

use crate::math::Rational;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub start: Rational,
    pub slope: Rational,
}

pub struct Piece {
    pub line: usize,
    pub from: Rational,
    pub to: Rational,
}

pub struct Envelope {
    pub pieces: Vec<Piece>,
    /// The envelope is highest from the first of these points to the second.
    pub peak: [Rational; 2],
    pub height: Rational,
}

impl Line {
    /// The line through these heights at 0 and at 1.
    pub fn between(start: &Rational, end: &Rational) -> Self {
        Self { start: start.clone(), slope: end - start }
    }

    pub fn at(&self, point: &Rational) -> Rational {
        &self.start + &self.slope * point
    }

    fn negated(&self) -> Self {
        Self { start: -&self.start, slope: -&self.slope }
    }

    /// The slopes must differ.
    fn crossing(&self, other: &Self) -> Rational {
        (&other.start - &self.start) / (&self.slope - &other.slope)
    }
}

/// The envelope that `mixer` faces, where the lines are the first player's payoffs: the lower one
/// for the first player, and the upper one, with its lowest point as the peak, for the second.
pub fn outline(lines: &[Line], mixer: usize) -> Envelope {
    if mixer == 0 {
        return lower(lines);
    }
    let mirrored = lower(&Vec::from_iter(lines.iter().map(Line::negated)));
    Envelope { height: -mirrored.height, ..mirrored }
}

pub fn lower(lines: &[Line]) -> Envelope {
    let mut order = Vec::from_iter(0..lines.len());
    order.sort_by_key(|&line| (std::cmp::Reverse(&lines[line].slope), &lines[line].start));
    order.dedup_by_key(|line| &lines[*line].slope);
    let mut pieces: Vec<Piece> = Vec::new();
    for line in order {
        let crossing = |piece: &Piece| lines[piece.line].crossing(&lines[line]);
        while pieces.pop_if(|last| crossing(last) <= last.from).is_some() {}
        let from = pieces.last().map(crossing).unwrap_or_default();
        if from < Rational::ONE {
            if let Some(last) = pieces.last_mut() {
                last.to = from.clone();
            }
            pieces.push(Piece { line, from, to: Rational::ONE });
        }
    }
    let top = pieces
        .iter()
        .find(|piece| !lines[piece.line].slope.is_positive())
        .unwrap_or(&pieces[pieces.len() - 1]);
    let peak = match lines[top.line].slope.signum() {
        1 => [&top.to, &top.to],
        0 => [&top.from, &top.to],
        _ => [&top.from, &top.from],
    };
    Envelope { height: lines[top.line].at(peak[0]), peak: peak.map(Rational::clone), pieces }
}
