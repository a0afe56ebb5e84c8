//! A number for each whole number, with the period that they fall into.

use std::ops::Range;

use super::Figure;
use super::axes::{Axes, Scale};
use super::canvas::Point;
use super::pens::{BLUE, FAINT, GREY, INK, Mark, Pen};
use super::text::{Anchor, Text, name};
use crate::diagnostic::wording::grouped;
use crate::math::Rational;
use crate::render::numbers::compact;

const SHADE: &str = "#fae6bf";
/// Up to this many dots stand on stems.
const MOST_STEMS: usize = 100;
/// The repeats of a period are ruled off only if it is this many pixels wide.
const NARROWEST_REPEAT: f64 = 12.0;

/// `period` is the places of its first repeat in `points`, which follow each other at steps of 1.
pub fn sequence(
    title: &str,
    points: &[[Rational; 2]],
    parameter: &str,
    period: Option<Range<usize>>,
) -> Figure {
    let period = period.map(|places| (places.start, places.len()));
    let mut figure = Figure::new(title);
    let along = |axis: usize| points.iter().map(move |point| &point[axis]);
    let zero = Rational::ZERO;
    let up = Scale::tight(along(1).chain([&zero])).whole(along(1).all(Rational::is_integer));
    let axes =
        Axes { across: Scale::tight(along(0)).whole(true), up: up.rounded(), size: [560.0, 220.0] };
    let dots: Vec<Point> = points.iter().map(|[x, y]| axes.point(x, y)).collect();
    let canvas = &mut figure.canvas;
    let height = axes.size[1];
    if let Some((start, length)) = period {
        let [from, to] = [start, start + length].map(|place| dots[place][0]);
        canvas.rectangle([from, 0.0], [to, height], SHADE, None);
        canvas.line(&[[from, -6.0], [from, -11.0], [to, -11.0], [to, -6.0]], Pen::new(INK, 1.0));
        let label = Text::new(format!("period {}", grouped(length)));
        canvas.write(&label, [(from + to) / 2.0, -21.0], Anchor::Middle);
        for &[x, _] in
            dots[start..].iter().step_by(length).filter(|_| to - from >= NARROWEST_REPEAT)
        {
            canvas.line(&[[x, 0.0], [x, height]], Pen::new(FAINT, 1.0).dashed());
        }
    }
    axes.draw(canvas, [&name(parameter), ""]);
    let ground = (1.0 - axes.up.fraction(&zero)) * height;
    for &dot in dots.iter().filter(|_| dots.len() <= MOST_STEMS) {
        canvas.line(&[[dot[0], ground], dot], Pen::new(GREY, 1.0));
    }
    canvas.dots(&dots, BLUE, (900.0 / dots.len() as f64).clamp(2.5, 7.0));
    if let Some((start, length)) = period {
        figure.key(Mark::Square(SHADE, GREY), "the first period");
        let [from, to] = [start, points.len() - 1].map(|place| compact(&points[place][0]));
        figure
            .finding(format!("From {from} to {to}, the values repeat every {}.", grouped(length)));
    }
    figure
}
