//! A product of smaller simplices, with a system's coefficients rewritten for it.

use super::{Basis, System};
use crate::math::Interval;

#[derive(Clone)]
pub struct Cell {
    pub coefficients: Vec<Interval>,
    /// Each step that led here kept one corner and moved another, as `[kept, moved]`.
    pub halvings: Vec<[usize; 2]>,
    /// Each variable has a corner, with `stride` coordinates in its block.
    corners: Vec<Interval>,
    stride: usize,
}

impl Cell {
    pub fn whole(system: &System) -> Self {
        let stride = system.basis.sizes.iter().copied().max().unwrap_or(0);
        let mut corners = vec![Interval::ZERO; system.basis.variables() * stride];
        for block in &system.basis.blocks {
            block
                .clone()
                .for_each(|corner| corners[corner * stride + corner - block.start] = Interval::ONE);
        }
        Self { coefficients: system.rough.cells().to_vec(), halvings: Vec::new(), corners, stride }
    }

    fn corner(&self, variable: usize) -> &[Interval] {
        &self.corners[variable * self.stride..][..self.stride]
    }

    /// Returns the edge's two corners and its length.
    pub fn longest_edge(&self, basis: &Basis) -> ([usize; 2], f64) {
        let mut longest = ([0, 1], 0.0);
        for block in &basis.blocks {
            for first in block.clone() {
                for second in first + 1..block.end {
                    let gaps = self
                        .corner(first)
                        .iter()
                        .zip(self.corner(second))
                        .map(|(a, b)| a.low - b.low);
                    let square: f64 = gaps.map(|gap| gap * gap).sum();
                    if square > longest.1 {
                        longest = ([first, second], square);
                    }
                }
            }
        }
        (longest.0, longest.1.sqrt())
    }

    pub fn half(mut self, basis: &Basis, [kept, moved]: [usize; 2]) -> Self {
        basis.halve(&mut self.coefficients, [kept, moved], |left, right| left.mean(*right));
        for place in 0..self.stride {
            let (left, right) = (self.corner(kept)[place], self.corner(moved)[place]);
            self.corners[moved * self.stride + place] =
                if left == right { left } else { left.mean(right) };
        }
        self.halvings.push([kept, moved]);
        self
    }

    /// Yields each free variable's values at the corners of its block.
    fn extents(
        &self,
        basis: &Basis,
    ) -> impl Iterator<Item = impl ExactSizeIterator<Item = Interval>> {
        basis.blocks.iter().flat_map(move |block| {
            (0..block.len() - 1)
                .map(move |place| block.clone().map(move |corner| self.corner(corner)[place]))
        })
    }

    pub fn centre(&self, basis: &Basis) -> Vec<f64> {
        let means = self.extents(basis).map(|values| {
            let count = values.len() as f64;
            values.map(Interval::middle).sum::<f64>() / count
        });
        means.collect()
    }

    pub fn lies_within(&self, basis: &Basis, bounds: &[Interval]) -> bool {
        self.extents(basis)
            .zip(bounds)
            .all(|(mut values, bound)| values.all(|value| bound.contains(value)))
    }

    pub fn touches_boundary(&self, basis: &Basis) -> bool {
        basis.blocks.iter().any(|block| {
            block.clone().any(|corner| {
                self.corner(corner)[..block.len()].iter().any(|share| share.low <= 0.0)
            })
        })
    }
}
