//! The triangle on which three shares that add up to 1 are one point.

use super::canvas::{Canvas, Point};
use super::pens::{FAINT, Pen, RULE};
use super::text::{Anchor, Text, name};

pub const SIDE: f64 = 400.0;

/// The first corner is at the top, the second at the left and the third at the right.
pub struct Triangle {
    pub side: f64,
}

impl Triangle {
    pub fn point(&self, shares: &[f64]) -> Point {
        [(shares[0] / 2.0 + shares[2]) * self.side, (1.0 - shares[0]) * self.side * 0.75f64.sqrt()]
    }

    pub fn corner(&self, corner: usize) -> Point {
        self.point(&[0, 1, 2].map(|place| f64::from(place == corner)))
    }

    /// The line across the triangle on which the share of this corner is `share`.
    pub fn level(&self, corner: usize, share: f64) -> [Point; 2] {
        [1, 2].map(|step| {
            let mut shares = [0.0; 3];
            (shares[corner], shares[(corner + step) % 3]) = (share, 1.0 - share);
            self.point(&shares)
        })
    }

    pub fn draw_grid(&self, canvas: &mut Canvas) {
        for (corner, share) in
            (0..3).flat_map(|corner| [0.25, 0.5, 0.75].map(|share| (corner, share)))
        {
            canvas.line(&self.level(corner, share), Pen::new(RULE, 1.0));
        }
    }

    /// Each corner has a name, and may have a detail.
    pub fn draw(&self, canvas: &mut Canvas, names: &[String], details: &[String]) {
        canvas.polygon(
            &[0, 1, 2].map(|corner| self.corner(corner)),
            "none",
            Some(Pen::new(FAINT, 1.2)),
        );
        for (corner, label) in names.iter().enumerate() {
            let [x, y] = self.corner(corner);
            let lines = [Text::new(name(label)).bold()].into_iter();
            let lines = Vec::from_iter(
                lines.chain(details.get(corner).map(|detail| Text::new(detail).faint())),
            );
            let top = if corner == 0 { y - 7.0 - 15.0 * lines.len() as f64 } else { y + 22.0 };
            // A wide label moves outwards, to keep to its own half.
            let widest = lines.iter().map(Text::width).fold(0.0, f64::max);
            let shift = [0.0, -1.0, 1.0][corner] * ((widest - self.side) / 2.0 + 6.0).max(0.0);
            for (place, line) in lines.iter().enumerate() {
                canvas.write(line, [x + shift, top + 15.0 * place as f64], Anchor::Middle);
            }
        }
    }
}
