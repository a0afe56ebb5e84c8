//! The edges that leave a vertex of the core, by the double description method (Motzkin, 1953).
//!
//! They are the extreme rays of the cone in which no tight coalition loses. Most of the 2^n
//! coalitions may be tight, so the cone starts from a basis of them and is cut only by one that
//! some ray harms. A ray that harms none is an edge whatever cuts follow, and is handed out at
//! once.

use crate::math::polytope::{BitSet, Cone, Ray};
use crate::math::{Budget, Stop};
use crate::solve::coalition::excess::{Direction, Span, SubsetSums, cancel, rate};

pub enum Next {
    Edge(Direction),
    Done,
    /// The rays outgrew the caller's limit, and the search cannot go on.
    TooMany,
}

pub struct Edges {
    players: usize,
    /// These tight coalitions are outside the first basis. Small ones come first, as they tend to
    /// imply the others.
    spare: Vec<usize>,
    /// Its constraints are numbered in the order of the cuts.
    cone: Cone<Direction>,
    /// This many rays at the start of the cone are known to be edges.
    confirmed: usize,
    cuts: usize,
    /// The rays' sets of zeros have room for this many cuts.
    capacity: usize,
}

impl Edges {
    /// `hull` is what the whole core fixes, and with `tight` it must span everything.
    pub fn new(
        hull: &Span,
        players: usize,
        mut tight: Vec<usize>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        tight.sort_by_key(|mask| mask.count_ones());
        let mut span = hull.clone();
        let mut directions = Vec::new();
        let mut spare = Vec::new();
        for mask in tight {
            budget.check()?;
            match span.add(mask) {
                Some(rising) => {
                    directions
                        .iter_mut()
                        .for_each(|direction| *direction = cancel(direction, &rising, mask));
                    directions.push(rising);
                }
                None => spare.push(mask),
            }
        }
        let dimension = directions.len();
        let capacity = u64::BITS as usize;
        let ray = |(own, direction)| Ray {
            direction,
            zeros: BitSet::of(capacity, (0..dimension).filter(|&cut| cut != own)),
        };
        let cone = Cone::new(directions.into_iter().enumerate().map(ray).collect());
        Ok(Self { players, spare, cone, confirmed: 0, cuts: dimension, capacity })
    }

    pub fn next(&mut self, max_rays: usize, budget: &Budget) -> Result<Next, Stop> {
        while let Some(&Ray { direction, .. }) = self.cone.rays.get(self.confirmed) {
            budget.check()?;
            let Some(harmed) = self.harmed_by(&direction) else {
                self.confirmed += 1;
                return Ok(Next::Edge(direction));
            };
            if !self.cut(harmed, max_rays, budget)? {
                return Ok(Next::TooMany);
            }
        }
        Ok(Next::Done)
    }

    fn harmed_by(&self, direction: &Direction) -> Option<usize> {
        let mut spare = self.spare.iter().copied();
        if spare.len() < 1 << (self.players / 2) {
            return spare.find(|&mask| rate(direction, mask) < 0);
        }
        let rates = SubsetSums::new(&direction[..self.players]);
        spare.find(|&mask| rates.of(mask) < 0)
    }

    /// Keeps the part of the cone in which `mask` does not lose, unless that has too many rays.
    fn cut(&mut self, mask: usize, max_rays: usize, budget: &Budget) -> Result<bool, Stop> {
        if self.cuts == self.capacity {
            self.capacity *= 2;
            for ray in &mut self.cone.rays {
                ray.zeros = BitSet::of(self.capacity, ray.zeros.iter());
            }
        }
        self.cuts += 1;
        let join = |harmful: &_, helpful: &_| cancel(harmful, helpful, mask);
        self.cone.cut(self.cuts - 1, |direction| rate(direction, mask), join, max_rays, budget)
    }
}
