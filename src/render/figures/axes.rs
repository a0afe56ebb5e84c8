//! Scales and axes. A number stays exact until it is a fraction of its axis, so its size does not
//! matter.

use super::canvas::{Canvas, Point};
use super::pens::{FAINT, Pen, RULE};
use super::text::{Anchor, Text, name};
use crate::eval::Value;
use crate::math::Rational;
use crate::math::decimal::{power_of_ten, significant};
use crate::render::numbers::value_cell;

const MOST_STEPS: i64 = 8;
pub const THRESHOLD: Pen = Pen::new(FAINT, 1.0).dashed();

pub struct Scale {
    low: Rational,
    high: Rational,
    step: Rational,
    is_percentage: bool,
    is_reversed: bool,
}

impl Scale {
    /// A scale from the least of the numbers to the greatest.
    pub fn tight<'a>(numbers: impl Iterator<Item = &'a Rational> + Clone) -> Self {
        let [low, high] =
            [numbers.clone().min(), numbers.max()].map(|end| end.cloned().unwrap_or_default());
        let high = if low == high { &low + low.abs().max(Rational::ONE) } else { high };
        let least_step = (&high - &low) / Rational::whole(MOST_STEPS);
        let (mantissa, twos) = least_step.to_scaled_f64();
        let unit = power_of_ten(
            (mantissa.log10() + twos as f64 * std::f64::consts::LOG10_2).floor() as i64,
        );
        let mut steps = [1, 2, 5, 10, 20].into_iter().map(|factor| &unit * Rational::whole(factor));
        let step = steps.find(|step| *step >= least_step).unwrap_or(least_step);
        Self { low, high, step, is_percentage: false, is_reversed: false }
    }

    pub fn shares() -> Self {
        Self {
            low: Rational::ZERO,
            high: Rational::ONE,
            step: Rational::new(1, 4),
            is_percentage: true,
            is_reversed: false,
        }
    }

    pub fn in_percent(self, is_percentage: bool) -> Self {
        Self { is_percentage, ..self }
    }

    pub fn reversed(self) -> Self {
        Self { is_reversed: true, ..self }
    }

    /// Keeps the ticks to whole numbers, if `applies`.
    pub fn whole(self, applies: bool) -> Self {
        if applies { Self { step: self.step.max(Rational::ONE), ..self } } else { self }
    }

    /// Widens the scale to end at ticks.
    pub fn rounded(self) -> Self {
        let (low, high) = ((&self.low / &self.step).floor(), (&self.high / &self.step).ceil());
        Self { low: low * &self.step, high: high * &self.step, ..self }
    }

    pub fn fraction(&self, number: &Rational) -> f64 {
        let fraction = ((number - &self.low) / (&self.high - &self.low)).to_f64();
        if self.is_reversed { 1.0 - fraction } else { fraction }
    }

    fn ticks(&self) -> Vec<(f64, Text)> {
        let first = (&self.low / &self.step).ceil() * &self.step;
        let label = |tick: &Rational| {
            if self.is_percentage {
                significant(&(tick * Rational::whole(100)), 12) + "%"
            } else {
                significant(tick, 12)
            }
        };
        std::iter::successors(Some(first), |tick| Some(tick + &self.step))
            .take_while(|tick| *tick <= self.high)
            .map(|tick| (self.fraction(&tick), Text::new(label(&tick)).faint()))
            .collect()
    }

    /// Draws the axis along the bottom of a box of this size at the origin.
    pub fn draw_across(&self, canvas: &mut Canvas, [width, height]: Point, title: &str) {
        for (fraction, label) in self.ticks() {
            canvas.line(
                &[[fraction * width, 0.0], [fraction * width, height + 4.0]],
                Pen::new(RULE, 1.0),
            );
            canvas.place(&label, [([fraction * width, height + 14.0], Anchor::Middle)]);
        }
        canvas.line(&[[0.0, height], [width, height]], Pen::new(FAINT, 1.0));
        for (place, line) in title_lines(title, width).iter().enumerate() {
            canvas.write(line, [width / 2.0, height + 33.0 + 15.0 * place as f64], Anchor::Middle);
        }
    }

    /// Draws a dashed line across the box at each number, with a label where there is room.
    pub fn draw_thresholds(
        &self,
        canvas: &mut Canvas,
        [width, height]: Point,
        thresholds: &[Value],
    ) {
        for threshold in thresholds {
            let x = self.fraction(&threshold.as_rational().unwrap_or_default()) * width;
            let places = [-14.0, -28.0, -42.0].map(|y| ([x, y], Anchor::Middle));
            let label = canvas.place(&Text::new(value_cell(threshold).text), places);
            canvas.line(&[[x, label.map_or(0.0, |[_, y]| y + 7.0)], [x, height]], THRESHOLD);
        }
    }
}

fn title_lines(title: &str, length: f64) -> Vec<Text> {
    if title.is_empty() { Vec::new() } else { Text::new(title).wrapped(length) }
}

/// A box whose top left corner is the origin.
pub struct Axes {
    pub across: Scale,
    pub up: Scale,
    pub size: Point,
}

impl Axes {
    pub fn point(&self, x: &Rational, y: &Rational) -> Point {
        [self.across.fraction(x) * self.size[0], (1.0 - self.up.fraction(y)) * self.size[1]]
    }

    pub fn draw(&self, canvas: &mut Canvas, [across, up]: [&str; 2]) {
        let [width, height] = self.size;
        for (fraction, label) in self.up.ticks() {
            let y = (1.0 - fraction) * height;
            canvas.line(&[[-4.0, y], [width, y]], Pen::new(RULE, 1.0));
            canvas.write(&label, [-9.0, y], Anchor::End);
        }
        for line in title_lines(up, height).into_iter().rev() {
            canvas.write(&line.turned(), [canvas.extent.left - 10.0, height / 2.0], Anchor::Middle);
        }
        self.across.draw_across(canvas, self.size, across);
        canvas.line(&[[0.0, 0.0], [0.0, height]], Pen::new(FAINT, 1.0));
    }

    /// Names lines to the right of the box, each as near the height where it ends as the others
    /// allow.
    pub fn name_lines(&self, canvas: &mut Canvas, mut ends: Vec<(f64, Pen, String)>) {
        const SPACING: f64 = 16.0;
        ends.sort_by(|one, other| one.0.total_cmp(&other.0));
        let count = ends.len();
        let [width, height] = self.size;
        let mut y = f64::NEG_INFINITY;
        for (place, (end, pen, label)) in ends.into_iter().enumerate() {
            y = end.max(y + SPACING).min(height - SPACING * (count - 1 - place) as f64);
            canvas.line(&[[width + 8.0, y], [width + 34.0, y]], pen);
            canvas.write(&Text::new(name(&label)), [width + 39.0, y], Anchor::Start);
        }
    }
}
