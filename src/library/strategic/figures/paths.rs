//! How a population of three moves drifts, on the triangle.

use crate::render::figures::Figure;
use crate::render::figures::canvas::{Point, distance};
use crate::render::figures::pens::{BLUE, INK, Mark, Pen, VERMILION};
use crate::render::figures::triangle::{SIDE, Triangle};

/// The shares of the three moves at each time.
pub type Path = Vec<Vec<f64>>;

/// How far along a path its arrows are, in pixels.
const ARROWS: [f64; 2] = [28.0, 260.0];

pub struct RestPoint {
    pub shares: Vec<f64>,
    pub is_stable: bool,
}

fn drawn(title: &str, moves: &[String], paths: &[Path], width: f64) -> (Figure, Triangle) {
    let mut figure = Figure::new(title);
    let triangle = Triangle { side: SIDE };
    let canvas = &mut figure.canvas;
    triangle.draw_grid(canvas);
    triangle.draw(canvas, moves, &[]);
    for path in paths {
        let points: Vec<Point> = path.iter().map(|shares| triangle.point(shares)).collect();
        canvas.line(&points, Pen::new(BLUE, width));
        let mut travelled = 0.0;
        for step in points.windows(2) {
            let before = travelled;
            travelled += distance(step[0], step[1]);
            if ARROWS.iter().any(|arrow| (before..travelled).contains(arrow)) {
                canvas.arrowhead(step[0], step[1], 7.0 + 2.0 * width, BLUE);
            }
        }
    }
    figure.guide("At a corner everyone plays that move. Grid lines are 25% apart.");
    (figure, triangle)
}

/// Draws paths that were asked for. None of them may be empty.
pub fn paths(moves: &[String], paths: &[Path]) -> Figure {
    let (mut figure, triangle) = drawn("How the population drifts", moves, paths, 1.8);
    let (first, last) = (Mark::Ring(BLUE), Mark::Dot(VERMILION));
    for path in paths {
        figure.canvas.mark(triangle.point(&path[0]), first);
        figure.canvas.mark(triangle.point(&path[path.len() - 1]), last);
    }
    figure.key(first, "the first sample");
    figure.key(last, "the last sample");
    figure
}

/// Draws paths from all over the triangle, and the symmetric equilibria.
pub fn field(game: &str, moves: &[String], paths: &[Path], equilibria: &[RestPoint]) -> Figure {
    let (mut figure, triangle) =
        drawn(&format!("{game}: how a population drifts"), moves, paths, 1.0);
    let kinds = [
        (true, Mark::Dot(INK), "an evolutionarily stable mix"),
        (false, Mark::Ring(INK), "a symmetric equilibrium"),
    ];
    for (is_stable, mark, meaning) in kinds {
        let points = Vec::from_iter(equilibria.iter().filter(|point| point.is_stable == is_stable));
        points.iter().for_each(|point| figure.canvas.mark(triangle.point(&point.shares), mark));
        if !points.is_empty() {
            figure.key(mark, meaning);
        }
    }
    figure
}
