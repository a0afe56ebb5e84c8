//! Extreme rays of a cone, by the double description method (Motzkin, 1953).
//!
//! Start from a cone with as many rays as dimensions, and cut it by one half-space at a time,
//! joining each adjacent pair of rays that the cut separates. The cost follows the number of rays
//! and not that of the bases, which at a degenerate vertex can be vastly more.

use itertools::Itertools;

use super::{BitSet, Dictionary};
use crate::math::{Budget, Failure, Integer, Stop, sign_of, without_common_factor};

pub struct Ray<Direction = Vec<Integer>> {
    /// In a dictionary, this says how fast each row's variable falls.
    pub direction: Direction,
    /// These constraints hold with equality along the ray.
    pub zeros: BitSet,
}

pub struct Cone<Direction> {
    pub rays: Vec<Ray<Direction>>,
    dimension: usize,
}

impl<Direction> Cone<Direction> {
    /// The rays must be linearly independent.
    pub fn new(rays: Vec<Ray<Direction>>) -> Self {
        Self { dimension: rays.len(), rays }
    }

    /// Keeps the part where the sign of `slack` is not negative. Rays that stay keep their order.
    /// `join` combines a ray outside and one inside into the direction whose slack is zero.
    /// Returns false, and leaves the cone as it was, if that takes more than `max_rays`.
    pub fn cut(
        &mut self,
        constraint: usize,
        slack: impl Fn(&Direction) -> i64,
        join: impl Fn(&Direction, &Direction) -> Direction,
        max_rays: usize,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let slacks: Vec<i64> = self.rays.iter().map(|ray| slack(&ray.direction)).collect();
        let rays = || self.rays.iter().zip(slacks.iter().copied());
        let mut joined = Vec::new();
        for (outside, _) in rays().filter(|&(_, slack)| slack < 0) {
            budget.check()?;
            let is_near = |zeros: &BitSet| zeros.count_shared(&outside.zeros) + 2 >= self.dimension;
            let near: Vec<_> = rays().filter(|(ray, _)| is_near(&ray.zeros)).collect();
            for (inside, _) in near.iter().filter(|&&(_, slack)| slack > 0) {
                budget.check()?;
                let mut zeros = inside.zeros.clone();
                zeros.intersect(&outside.zeros);
                // Two rays are adjacent when no third lies on the smallest face that holds both.
                if near.iter().filter(|(ray, _)| zeros.is_subset(&ray.zeros)).nth(2).is_none() {
                    joined.push(Ray {
                        direction: join(&outside.direction, &inside.direction),
                        zeros,
                    });
                }
                if self.rays.len() + joined.len() > max_rays {
                    return Ok(false);
                }
            }
        }
        self.rays.extend(joined);
        let mut slacks = slacks.into_iter();
        self.rays.retain_mut(|ray| {
            let slack = slacks.next().unwrap_or(0);
            if slack == 0 {
                ray.zeros.insert(constraint);
            }
            slack >= 0
        });
        Ok(true)
    }
}

/// Lists the edges that leave the current vertex, along which no zero becomes negative.
pub fn edges(dictionary: &Dictionary, budget: &Budget) -> Result<Vec<Ray>, Failure> {
    let rays = column_rays(dictionary, dictionary.variables());
    cut_by_all(rays, dictionary.zero_rows().collect(), dictionary, budget)
}

/// Lists the zeros of every vertex, from the rays of the cone over the polytope. Its extra
/// coordinate scales the values, and has the number after the last variable.
pub fn all_vertices(dictionary: &Dictionary, budget: &Budget) -> Result<Vec<BitSet>, Failure> {
    let scale = dictionary.variables();
    let rows = 0..dictionary.basic().len();
    let mut rays = column_rays(dictionary, scale + 1);
    rays.iter_mut().for_each(|ray| ray.zeros.insert(scale));
    rays.push(Ray {
        direction: rows.clone().map(|row| -dictionary.value(row)).collect(),
        zeros: BitSet::of(scale + 1, dictionary.nonbasic().iter().copied()),
    });
    let rays = cut_by_all(rays, rows.collect(), dictionary, budget)?;
    Ok(rays.iter().map(|ray| BitSet::of(dictionary.variables(), ray.zeros.iter())).collect())
}

fn column_rays(dictionary: &Dictionary, capacity: usize) -> Vec<Ray> {
    let columns = dictionary.nonbasic();
    let along = |column: usize| Ray {
        direction: (0..dictionary.basic().len()).map(|row| dictionary.rate(row, column)).collect(),
        zeros: BitSet::of(capacity, columns.iter().copied().filter(|&own| own != columns[column])),
    };
    (0..columns.len()).map(along).collect()
}

/// The next cut is always the one that separates the fewest pairs of rays.
fn cut_by_all(
    rays: Vec<Ray>,
    mut rows: Vec<usize>,
    dictionary: &Dictionary,
    budget: &Budget,
) -> Result<Vec<Ray>, Failure> {
    let limit = budget.memory_allowance();
    let ray_bytes = size_of::<Ray>()
        + dictionary.basic().len() * size_of::<Integer>()
        + dictionary.variables() / 8;
    let mut cone = Cone::new(rays);
    while !rows.is_empty() {
        let mut sides = vec![[0usize; 3]; rows.len()];
        for ray in &cone.rays {
            budget.check()?;
            for (sides, &row) in sides.iter_mut().zip(&rows) {
                sides[(sign_of(&ray.direction[row]) + 1) as usize] += 1;
            }
        }
        let cheapest =
            sides.iter().map(|[inside, _, outside]| inside.saturating_mul(*outside)).position_min();
        let row = rows.remove(cheapest.unwrap_or(0));
        let slack = |rates: &Vec<Integer>| -i64::from(sign_of(&rates[row]));
        let join = |outside: &Vec<Integer>, inside: &Vec<Integer>| {
            let rates =
                inside.iter().zip(outside).map(|(a, b)| a * &outside[row] - b * &inside[row]);
            without_common_factor(rates.collect())
        };
        if !cone.cut(dictionary.basic()[row], slack, join, limit / ray_bytes, budget)? {
            return Err(Failure::NeedsMemory { what: "the list of a polytope's edges", limit });
        }
    }
    Ok(cone.rays)
}
