//! The result of `thresholds`: a row for each move, filled where it is viable.

use crate::diagnostic::wording::counted;
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::render::figures::Figure;
use crate::render::figures::axes::Scale;
use crate::render::figures::lines::changes;
use crate::render::figures::pens::BLUE;
use crate::render::figures::text::{Anchor, Text, name};

const MOST_MOVES: usize = 100;
const WIDTH: f64 = 440.0;
const ROW: f64 = 22.0;

pub struct Range {
    /// Numbers.
    pub ends: [Value; 2],
    pub viable: Labels,
}

/// There is at least one range.
pub fn ranges(ranges: &[Range]) -> Figure {
    let mut figure = Figure::new("Where each move is viable");
    let moves: Labels = ranges.iter().flat_map(|range| range.viable.iter().cloned()).collect();
    let number = |end: &Value| end.as_rational().unwrap_or_default();
    let scale = Scale::tight(Vec::from_iter(ranges.iter().flat_map(|range| &range.ends).map(number)).iter());
    let (canvas, size) = (&mut figure.canvas, [WIDTH, moves.len().min(MOST_MOVES) as f64 * ROW + 4.0]);
    scale.draw_across(canvas, size, "");
    for (row, choice) in moves.iter().enumerate().take(MOST_MOVES) {
        let y = 2.0 + (row as f64 + 0.5) * ROW;
        canvas.write(&Text::new(name(&choice.label())), [-8.0, y], Anchor::End);
        for run in ranges.split(|range| !range.viable.contains(choice)).filter(|run| !run.is_empty()) {
            let ends = [&run[0].ends[0], &run[run.len() - 1].ends[1]];
            let [from, to] = ends.map(|end| scale.fraction(&number(end)) * WIDTH);
            canvas.rectangle([from, y - 7.0], [to.max(from + 1.0), y + 7.0], BLUE, None);
        }
    }
    let thresholds = Vec::from_iter(ranges[1..].iter().map(|range| range.ends[0].clone()));
    scale.draw_thresholds(canvas, size, &thresholds);
    if !thresholds.is_empty() {
        figure.finding(changes(&thresholds));
    }
    if moves.len() > MOST_MOVES {
        figure.finding(format!("Left out: {}.", counted(moves.len() - MOST_MOVES, "more move")));
    }
    figure
}
