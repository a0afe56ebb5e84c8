//! Extreme rays of a cone, by the double description method (Motzkin, 1953).
//!
//! Start from the rays along which one column's variable rises, and cut by one row at a time,
//! joining each adjacent pair of rays that the cut separates. The next cut is the one that separates
//! the fewest pairs. The cost follows the number of rays and not that of the bases, which at a
//! degenerate vertex can be vastly more.

use dashu_base::Gcd;

use super::vertices::MAX_BYTES;
use super::{BitSet, Dictionary};
use crate::math::{Budget, Failure, Integer, sign_of};

pub struct Ray {
    /// How fast each row's variable falls.
    pub rates: Vec<Integer>,
    /// The variables that stay zero along the ray, among the columns and the rows cut by so far.
    pub zeros: BitSet,
}

/// The edges that leave the current vertex: the directions in which no zero becomes negative.
pub fn edges(dictionary: &Dictionary, budget: &Budget) -> Result<Vec<Ray>, Failure> {
    let rays = column_rays(dictionary, dictionary.variables());
    cut_by_all(rays, dictionary.zero_rows().collect(), dictionary, budget)
}

/// The zeros of every vertex, as the rays of the cone over the polytope. Its extra coordinate
/// scales the values, and has the number after the last variable.
pub fn all_vertices(dictionary: &Dictionary, budget: &Budget) -> Result<Vec<BitSet>, Failure> {
    let (scale, rows) = (dictionary.variables(), 0..dictionary.basic().len());
    let mut rays = column_rays(dictionary, scale + 1);
    rays.iter_mut().for_each(|ray| ray.zeros.insert(scale));
    rays.push(Ray {
        rates: rows.clone().map(|row| -dictionary.value(row)).collect(),
        zeros: BitSet::of(scale + 1, dictionary.nonbasic().iter().copied()),
    });
    let rays = cut_by_all(rays, rows.collect(), dictionary, budget)?;
    Ok(rays.iter().map(|ray| BitSet::of(dictionary.variables(), ray.zeros.iter())).collect())
}

fn column_rays(dictionary: &Dictionary, capacity: usize) -> Vec<Ray> {
    let columns = dictionary.nonbasic();
    let along = |column: usize| Ray {
        rates: (0..dictionary.basic().len()).map(|row| dictionary.rate(row, column)).collect(),
        zeros: BitSet::of(capacity, columns.iter().copied().filter(|&own| own != columns[column])),
    };
    (0..columns.len()).map(along).collect()
}

fn cut_by_all(
    mut rays: Vec<Ray>,
    mut rows: Vec<usize>,
    dictionary: &Dictionary,
    budget: &Budget,
) -> Result<Vec<Ray>, Failure> {
    let dimension = rays.len();
    while !rows.is_empty() {
        let mut sides = vec![[0usize; 3]; rows.len()];
        for ray in &rays {
            budget.check()?;
            for (sides, &row) in sides.iter_mut().zip(&rows) {
                sides[(sign_of(&ray.rates[row]) + 1) as usize] += 1;
            }
        }
        let cheapest = (0..rows.len()).min_by_key(|&place| sides[place][0].saturating_mul(sides[place][2]));
        let row = rows.remove(cheapest.unwrap_or(0));
        let joined = crossings(&rays, row, dimension, budget)?;
        rays.retain(|ray| sign_of(&ray.rates[row]) <= 0);
        rays.extend(joined);
        for ray in rays.iter_mut().filter(|ray| ray.rates[row].is_zero()) {
            ray.zeros.insert(dictionary.basic()[row]);
        }
    }
    Ok(rays)
}

/// Where the row's bound crosses the faces between adjacent rays.
fn crossings(rays: &[Ray], row: usize, dimension: usize, budget: &Budget) -> Result<Vec<Ray>, Failure> {
    let inside: Vec<&Ray> = rays.iter().filter(|ray| sign_of(&ray.rates[row]) < 0).collect();
    let mut joined = Vec::new();
    for cut in rays.iter().filter(|ray| sign_of(&ray.rates[row]) > 0) {
        let is_near = |ray: &Ray| ray.zeros.count_shared(&cut.zeros) + 2 >= dimension;
        let near: Vec<&BitSet> = rays.iter().filter(|ray| is_near(ray)).map(|ray| &ray.zeros).collect();
        let limit = MAX_BYTES / (size_of::<Ray>() + size_of_val(&cut.rates[..]) + cut.zeros.bytes());
        budget.check()?;
        for kept in inside.iter().filter(|ray| is_near(ray)) {
            budget.check()?;
            let mut zeros = kept.zeros.clone();
            zeros.intersect(&cut.zeros);
            // Two rays are adjacent when no third lies on the smallest face that holds both.
            if near.iter().filter(|other| zeros.is_subset(other)).nth(2).is_some() {
                continue;
            }
            if rays.len() + joined.len() >= limit {
                return Err(Failure::TooLarge { what: "edges of a polytope", limit });
            }
            let rates =
                kept.rates.iter().zip(&cut.rates).map(|(a, b)| a * &cut.rates[row] - b * &kept.rates[row]);
            joined.push(Ray { rates: without_common_factor(rates.collect()), zeros });
        }
    }
    Ok(joined)
}

pub fn without_common_factor(mut numbers: Vec<Integer>) -> Vec<Integer> {
    let mut common = Integer::ZERO;
    for number in numbers.iter().filter(|number| !number.is_zero()) {
        common = Gcd::gcd(&common, number).into();
        if common.is_one() {
            return numbers;
        }
    }
    numbers.iter_mut().filter(|number| !number.is_zero()).for_each(|number| *number /= &common);
    numbers
}
