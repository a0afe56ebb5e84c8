//! The edges that leave a vertex of the core, by the double description method (Motzkin, 1953).
//!
//! They are the extreme rays of the cone in which no tight coalition loses. Most of the 2^n
//! coalitions may be tight, so the cone starts from a basis of them and is cut only by one that
//! some ray harms. A ray that harms none is an edge whatever cuts follow, and is handed out at
//! once.

use crate::math::polytope::BitSet;
use crate::math::{Budget, Stop};
use crate::solve::coalition::excess::{Direction, Span, SubsetSums, cancel, rate};

pub enum Next {
    Edge(Direction),
    Done,
    /// The rays outgrew the caller's patience, and the search cannot go on.
    TooMany,
}

struct Ray {
    direction: Direction,
    /// The cuts, numbered as they were made, whose totals stay the same.
    zeros: BitSet,
}

pub struct Edges {
    players: usize,
    dimension: usize,
    /// The tight coalitions outside the first basis. Small ones lead, as they tend to imply the
    /// others.
    spare: Vec<usize>,
    /// The first `confirmed` are edges.
    rays: Vec<Ray>,
    confirmed: usize,
    cuts: usize,
    /// Of the sets of zeros.
    capacity: usize,
}

impl Edges {
    /// `hull` is what the whole core fixes, and with `tight` it must span everything.
    pub fn new(hull: &Span, players: usize, mut tight: Vec<usize>, budget: &Budget) -> Result<Self, Stop> {
        tight.sort_by_key(|mask| mask.count_ones());
        let (mut span, mut directions, mut spare) = (hull.clone(), Vec::new(), Vec::new());
        for mask in tight {
            budget.check()?;
            match span.add(mask) {
                Some(rising) => {
                    directions.iter_mut().for_each(|direction| *direction = cancel(direction, &rising, mask));
                    directions.push(rising);
                }
                None => spare.push(mask),
            }
        }
        let (dimension, capacity) = (directions.len(), u64::BITS as usize);
        let ray = |(own, direction)| Ray {
            direction,
            zeros: BitSet::of(capacity, (0..dimension).filter(|&cut| cut != own)),
        };
        let rays = directions.into_iter().enumerate().map(ray).collect();
        Ok(Self { players, dimension, spare, rays, confirmed: 0, cuts: dimension, capacity })
    }

    pub fn next(&mut self, patience: usize, budget: &Budget) -> Result<Next, Stop> {
        while let Some(&Ray { direction, .. }) = self.rays.get(self.confirmed) {
            budget.check()?;
            let Some(harmed) = self.harmed_by(&direction) else {
                self.confirmed += 1;
                return Ok(Next::Edge(direction));
            };
            if !self.cut(harmed, patience, budget)? {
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

    /// Keeps the part of the cone in which `mask` does not lose. False if that has too many rays.
    fn cut(&mut self, mask: usize, patience: usize, budget: &Budget) -> Result<bool, Stop> {
        if self.cuts == self.capacity {
            self.capacity *= 2;
            self.rays.iter_mut().for_each(|ray| ray.zeros = BitSet::of(self.capacity, ray.zeros.iter()));
        }
        let rates = Vec::from_iter(self.rays.iter().map(|ray| rate(&ray.direction, mask)));
        let rated = || self.rays.iter().zip(rates.iter().copied());
        let mut crossings = Vec::new();
        for (harmful, _) in rated().filter(|&(_, rate)| rate < 0) {
            budget.check()?;
            let is_near = |ray: &Ray| ray.zeros.count_shared(&harmful.zeros) + 2 >= self.dimension;
            let near = Vec::from_iter(rated().filter(|(ray, _)| is_near(ray)));
            for (helpful, _) in near.iter().filter(|&&(_, rate)| rate > 0) {
                budget.check()?;
                let mut zeros = helpful.zeros.clone();
                zeros.intersect(&harmful.zeros);
                // Two rays are adjacent when no third lies on the smallest face that holds both.
                if near.iter().filter(|(ray, _)| zeros.is_subset(&ray.zeros)).nth(2).is_none() {
                    crossings
                        .push(Ray { direction: cancel(&harmful.direction, &helpful.direction, mask), zeros });
                }
            }
            if self.rays.len() + crossings.len() > patience {
                return Ok(false);
            }
        }
        self.rays.retain(|ray| rate(&ray.direction, mask) >= 0);
        self.rays.extend(crossings);
        for ray in self.rays.iter_mut().filter(|ray| rate(&ray.direction, mask) == 0) {
            ray.zeros.insert(self.cuts);
        }
        self.cuts += 1;
        Ok(true)
    }
}
