//! A table of numbers as colours, from orange below the middle to blue above it.

mod grid;
mod sketch;

use itertools::Itertools;

use super::Figure;
use crate::diagnostic::wording::grouped;
use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::math::{Budget, Matrix, Rational, Stop};
use crate::render::numbers::{percentage, value_cell, writer_for};

/// Longer sides are cut into blocks, which show their means.
const LONGEST_SIDE: usize = 200;
/// Shades on each side of the middle.
const LEVELS: i64 = 5;

pub struct Panel {
    caption: String,
    /// The names of the rows, and those of the columns.
    names: [Vec<String>; 2],
    /// The text of each cell and its shade, from `-LEVELS` to `LEVELS`; `None` for a blank.
    cells: Matrix<Option<(String, i64)>>,
    /// What the darkest orange, the middle and the darkest blue stand for.
    scale: [String; 3],
}

/// The cells are numbers, or `none` for a blank.
pub fn of_table(
    headers: &[Labels; 2],
    cells: &Matrix<Value>,
    budget: &Budget,
) -> Result<Figure, Stop> {
    let cell = |row, column| cells[(row, column)].clone();
    let panel = Panel::new(String::new(), headers, cell, false, budget)?;
    Ok(heat_map("Heat map".into(), &[panel], headers))
}

fn block(headers: &Labels) -> usize {
    headers.len().div_ceil(LONGEST_SIDE)
}

pub fn heat_map(title: String, panels: &[Panel], headers: &[Labels]) -> Figure {
    let mut figure = Figure::new(title);
    panels.iter().for_each(|panel| grid::draw(panel, &mut figure.canvas));
    figure.sketch =
        Some(panels.iter().map(sketch::sketch).fold(Document::default(), Document::then));
    if !panels.iter().all(grid::shows_numbers) {
        figure.guide("Cells below the middle of the scale are thinner.");
    }
    let [rows, columns] = [0, 1].map(|axis| block(&headers[axis]));
    if rows * columns > 1 {
        figure.finding(format!(
            "Each cell is the mean of a block of {} x {}, named by its first row and column.",
            grouped(rows),
            grouped(columns)
        ));
    }
    figure
}

impl Panel {
    pub fn new(
        caption: String,
        headers: &[Labels],
        cell: impl Fn(usize, usize) -> Value,
        is_chart: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let blocks = [0, 1].map(|axis| block(&headers[axis]));
        let names = [0, 1].map(|axis| Vec::from_iter(headers[axis].names().step_by(blocks[axis])));
        let within = |axis: usize, place: usize| {
            (place * blocks[axis]..headers[axis].len()).take(blocks[axis])
        };
        let mut values = Vec::new();
        for (row, column) in (0..names[0].len()).cartesian_product(0..names[1].len()) {
            budget.check()?;
            let places = within(0, row).cartesian_product(within(1, column));
            values.push(match blocks {
                [1, 1] => cell(row, column),
                _ => mean(places.filter_map(|(row, column)| cell(row, column).as_f64())),
            });
        }
        let numbers = Vec::from_iter(values.iter().filter_map(Value::as_rational));
        let [least, most] = [numbers.iter().min(), numbers.iter().max()]
            .map(|end| end.cloned().unwrap_or_default());
        let has_zero = least.signum() * most.signum() < 0 || is_chart;
        let middle = if has_zero { Rational::ZERO } else { (&least + &most) / Rational::whole(2) };
        let reach = (&most - &middle).max(&middle - &least);

        let is_rough = values.iter().any(|value| value.summary().has_approximate);
        let exactly = writer_for(numbers.iter());
        let write = |number: &Rational, is_rough: bool| match (is_chart, is_rough) {
            (true, _) => percentage(&(number + Rational::new(1, 2))).replace(".0%", "%"),
            (false, true) => Value::approximate(number.to_f64())
                .map_or_else(|_| exactly(number), |rough| value_cell(&rough).text),
            (false, false) => exactly(number),
        };
        // Rounding away from the middle keeps every cell on its own side of it.
        let shade = |number: &Rational| match number - &middle {
            gap if gap.is_zero() => 0,
            gap => {
                gap.signum()
                    * (gap.abs() * Rational::whole(LEVELS) / &reach)
                        .ceil()
                        .as_i64()
                        .unwrap_or(LEVELS)
            }
        };
        let cells = values.iter().map(|value| {
            value
                .as_rational()
                .map(|number| (write(&number, value.summary().has_approximate), shade(&number)))
        });
        Ok(Self {
            caption,
            cells: Matrix::new(names[0].len(), names[1].len(), cells.collect()),
            names,
            scale: [&middle - &reach, middle.clone(), &middle + &reach]
                .map(|end| write(&end, is_rough)),
        })
    }
}

/// Gives `none` where there is nothing to average, or floats cannot hold it.
fn mean(numbers: impl Iterator<Item = f64>) -> Value {
    let (sum, count) = numbers.fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    Value::approximate(sum / count).unwrap_or(Value::Nothing)
}
