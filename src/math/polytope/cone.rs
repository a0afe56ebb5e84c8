//! The edges that leave a degenerate vertex, by the double description method (Motzkin, 1953).
//!
//! The directions that stay in the polytope form a cone: the columns' variables may only rise, and
//! so may the rows that are at zero. Start from the columns' own rays and cut by one such row at a
//! time, joining each adjacent pair of rays that the cut separates. The cost follows the number of
//! rays, and not that of the bases at the vertex, which can be vastly more.

use dashu_base::Gcd;

use super::vertices::{MAX_BYTES, WalkError};
use super::{BitSet, Dictionary};
use crate::math::{Budget, Integer};

pub struct Ray {
    /// How fast each column's variable rises.
    pub direction: Vec<Integer>,
    /// The variables that stay zero along the ray.
    pub zeros: BitSet,
}

impl Ray {
    /// How fast the row's variable falls.
    pub fn rate(&self, dictionary: &Dictionary, row: usize) -> Integer {
        let moving = self.direction.iter().enumerate().filter(|(_, speed)| !speed.is_zero());
        moving.map(|(column, speed)| speed * dictionary.rate(row, column)).sum()
    }
}

pub fn edge_directions(dictionary: &Dictionary, budget: &Budget) -> Result<Vec<Ray>, WalkError> {
    let (columns, dimension) = (dictionary.nonbasic(), dictionary.nonbasic().len());
    let limit = MAX_BYTES / (size_of::<Ray>() + dimension * size_of::<Integer>());
    if dimension > limit {
        return Err(WalkError::TooLarge { what: "edges at a vertex", limit });
    }
    let along = |column: usize| Ray {
        direction: (0..dimension).map(|other| u8::from(other == column).into()).collect(),
        zeros: BitSet::of(
            dictionary.variables(),
            columns.iter().copied().filter(|&own| own != columns[column]),
        ),
    };
    let mut rays: Vec<Ray> = (0..dimension).map(along).collect();
    let mut cuts: Vec<usize> = dictionary.zero_rows().collect();
    // Cutting in a fixed order of variables keeps related rows together, and the cones between small.
    cuts.sort_by_key(|&row| dictionary.basic()[row]);
    for row in cuts {
        let rates = rays.iter().map(|ray| budget.check().map(|()| ray.rate(dictionary, row)));
        let rates = rates.collect::<Result<Vec<_>, _>>()?;
        let with_sign =
            |sign| (0..rays.len()).filter(|&ray| rates[ray].cmp(&Integer::ZERO) == sign).collect();
        let [inside, outside]: [Vec<usize>; 2] =
            [std::cmp::Ordering::Less, std::cmp::Ordering::Greater].map(with_sign);
        let mut joined = Vec::new();
        for (&kept, &cut) in inside.iter().flat_map(|kept| outside.iter().map(move |cut| (kept, cut))) {
            budget.check()?;
            let mut zeros = rays[kept].zeros.clone();
            zeros.intersect(&rays[cut].zeros);
            // Two rays are adjacent when no third lies on the smallest face that holds both.
            if zeros.count() + 2 < dimension
                || rays.iter().filter(|ray| zeros.is_subset(&ray.zeros)).nth(2).is_some()
            {
                continue;
            }
            if rays.len() + joined.len() >= limit {
                return Err(WalkError::TooLarge { what: "edges at a vertex", limit });
            }
            zeros.insert(dictionary.basic()[row]);
            let speeds = rays[kept].direction.iter().zip(&rays[cut].direction);
            let direction = speeds.map(|(a, b)| a * &rates[cut] - b * &rates[kept]).collect();
            joined.push(Ray { direction: without_common_factor(direction), zeros });
        }
        for (mut ray, rate) in rays.into_iter().zip(rates).filter(|(_, rate)| *rate <= Integer::ZERO) {
            if rate.is_zero() {
                ray.zeros.insert(dictionary.basic()[row]);
            }
            joined.push(ray);
        }
        rays = joined;
    }
    Ok(rays)
}

/// The numbers must not all be zero.
pub fn without_common_factor(numbers: Vec<Integer>) -> Vec<Integer> {
    let mut common = Integer::ZERO;
    for number in numbers.iter().filter(|number| !number.is_zero()) {
        common = Gcd::gcd(&common, number).into();
        if common.is_one() {
            return numbers;
        }
    }
    numbers.into_iter().map(|number| number / &common).collect()
}
