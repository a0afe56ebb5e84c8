//! Numbers against a parameter or against time.

use std::cmp::Reverse;

use super::Figure;
use super::axes::{Axes, Scale, THRESHOLD};
use super::canvas::Point;
use super::pens::{MOST_SERIES, Mark, Pen};
use super::text::name;
use crate::diagnostic::wording::{counted, listed};
use crate::eval::Value;
use crate::math::Rational;
use crate::render::numbers::value_cell;

/// A line with up to this many points gets a dot on each.
const MOST_DOTS: usize = 30;

/// Points from left to right. `None` breaks the line.
pub type Line = Vec<Option<[Rational; 2]>>;

#[derive(Default)]
pub struct Lines {
    /// The lines under one name are drawn alike. A lone series may have an empty name.
    pub series: Vec<(String, Vec<Line>)>,
    pub parameter: String,
    /// What the parameter's axis must cover, besides the points.
    pub range: Option<[Rational; 2]>,
    pub are_shares: bool,
    pub thresholds: Vec<Value>,
}

fn points(lines: &[Line]) -> impl Iterator<Item = &[Rational; 2]> + Clone {
    lines.iter().flatten().flatten()
}

pub fn lines(
    title: &str,
    Lines { mut series, parameter, range, are_shares, thresholds }: Lines,
) -> Figure {
    let mut figure = Figure::new(title);
    let count = series.len();
    if count > MOST_SERIES {
        series.sort_by_cached_key(|(_, lines)| Reverse(points(lines).map(|[_, y]| y.abs()).max()));
        series.truncate(MOST_SERIES);
        figure.finding(format!(
            "Left out: {} with lower peaks.",
            counted(count - MOST_SERIES, "line")
        ));
    }
    let along = |axis: usize| {
        series.iter().flat_map(|(_, lines)| points(lines)).map(move |point| &point[axis])
    };
    let axes = Axes {
        across: Scale::tight(along(0).chain(range.iter().flatten()))
            .whole(along(0).all(Rational::is_integer)),
        up: if are_shares {
            Scale::tight(along(1).chain([&Rational::ZERO])).in_percent(true).rounded()
        } else {
            Scale::tight(along(1)).rounded()
        },
        size: [440.0, 280.0],
    };
    let canvas = &mut figure.canvas;
    let mut ends = Vec::new();
    axes.draw(canvas, [&name(&parameter), if are_shares { "share" } else { "" }]);
    axes.across.draw_thresholds(canvas, axes.size, &thresholds);
    for (place, (label, lines)) in series.iter().enumerate() {
        let pen = Pen::of_series(place);
        for line in lines {
            for run in line.split(Option::is_none).filter(|run| !run.is_empty()) {
                let run: Vec<Point> = run.iter().flatten().map(|[x, y]| axes.point(x, y)).collect();
                canvas.line(&run, pen);
                if line.len() <= MOST_DOTS || run.len() == 1 {
                    canvas.dots(&run, pen.colour, 6.0);
                }
            }
        }
        let last = points(lines).last().filter(|_| !label.is_empty());
        ends.extend(last.map(|[x, y]| (axes.point(x, y)[1], pen, label.clone())));
    }
    axes.name_lines(canvas, ends);
    if !thresholds.is_empty() {
        figure.key(Mark::Line(THRESHOLD), "a threshold");
        figure.finding(changes(&thresholds));
    }
    figure
}

pub fn changes(thresholds: &[Value]) -> String {
    let places = thresholds.iter().map(|threshold| value_cell(threshold).text);
    format!("The viable moves change at {}.", listed(places, "and"))
}
