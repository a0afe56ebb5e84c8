//! Tidies the solutions for moves on intervals, which come in a part for each piece of the payoffs.

use itertools::Itertools;

use super::intervals::{Choice, Pieces};
use crate::math::algebra::{Condition, Decided, Family, Formula, Notation, Signs, Solutions};
use crate::model::formulas::Move;

/// Isolated answers, and each continuum of them.
#[derive(Default)]
pub struct Found {
    pub points: Vec<Vec<Move>>,
    pub continua: Vec<Continuum>,
}

pub struct Continuum {
    /// It reads as "y = 1 − x, for 0 ≤ x ≤ 1".
    pub words: String,
    /// Each is the place of a move, a bound on it, and the signs that the move less that bound has. There
    /// are none if a bound is not that plain.
    pub bounds: Option<Vec<(usize, Signs, Formula)>>,
}

impl Found {
    pub fn descriptions(&self) -> Vec<String> {
        self.continua.iter().map(|continuum| continuum.words.clone()).collect()
    }
}

impl<T> Pieces<'_, T> {
    /// The points come in rising order, as they are at the witness.
    pub fn found(&self, solutions: Solutions) -> Decided<Found> {
        let point = |values| Family { values, free: Vec::new(), conditions: Vec::new() };
        let all = solutions.continua.into_iter().chain(solutions.points.into_iter().map(point));
        let (points, families): (Vec<_>, Vec<_>) =
            self.joined(all.collect())?.into_iter().partition(|one| one.free.is_empty());
        let witness = self.letters.witness();
        let near = |value: &Formula| self.letters.nearby(&witness, value).ok();
        let points = points.into_iter().map(|point| point.values);
        let points = points.sorted_by_cached_key(|point| point.iter().map(near).collect_vec());
        let profile = |values: Vec<Formula>| {
            values
                .into_iter()
                .zip(self.choices)
                .map(|(value, choice)| as_move(value, choice))
                .collect()
        };
        let continua: Vec<_> = families.iter().map(|family| self.describe(family)).try_collect()?;
        Ok(Found {
            points: points.map(profile).collect(),
            continua: continua.into_iter().unique_by(|one| one.words.clone()).collect(),
        })
    }

    /// Joins the continua that continue each other, and gives each the edges and points that border it.
    fn joined(&self, mut pending: Vec<Family>) -> Decided<Vec<Family>> {
        let mut joined = Vec::<Family>::new();
        pending.reverse();
        'pending: while let Some(family) = pending.pop() {
            for place in 0..joined.len() {
                let mut both = [&joined[place], &family];
                both.sort_by_key(|one| one.free.len());
                if let Some(union) = self.letters.union(both[0], both[1], self.unknowns)? {
                    joined.remove(place);
                    pending.push(union);
                    continue 'pending;
                }
            }
            joined.push(family);
        }
        Ok(joined)
    }

    pub fn describe(&self, family: &Family) -> Decided<Continuum> {
        let letters = self.letters;
        let fixed = self.unknowns.iter().positions(|own| !family.free.contains(own)).collect_vec();
        let fixing = |&place: &usize| {
            let (choice, value) = (&self.choices[place], &family.values[place]);
            match as_move(value.clone(), choice) {
                Move::Listed(own) => format!("{} = {}", choice.name, (choice.label)(own)),
                Move::Real(_) => {
                    format!("{} = {}", choice.name, letters.book(&letters.plainest(value)))
                }
            }
        };
        let mut conditions =
            letters.without_redundant(&letters.simplified_all(family.conditions.clone()))?;
        conditions.retain(|condition| family.free.iter().any(|&free| condition.has(free)));
        let mut words = letters.write_all(&conditions, &family.free, Notation::Book)?;
        if !fixed.is_empty() {
            words = format!("{}, for {words}", fixed.iter().map(fixing).format(" and "));
        }
        let bound = |condition: &Condition| {
            let place = self.unknowns.iter().rposition(|&own| condition.has(own))?;
            let (slope, end) = condition.root_in(self.unknowns[place])?;
            let is_rising = slope.as_number()?.is_positive();
            Some((place, if is_rising { condition.signs } else { condition.signs.flipped() }, end))
        };
        let equations =
            fixed.iter().map(|&own| Some((own, Signs::ZERO, family.values[own].clone())));
        Ok(Continuum {
            words,
            bounds: conditions.iter().map(bound).chain(equations).sorted().collect(),
        })
    }
}

fn as_move(value: Formula, choice: &Choice) -> Move {
    match value.as_number().and_then(|place| place.as_usize()) {
        Some(place) if !choice.domain.is_real() => Move::Listed(place),
        _ => Move::Real(value),
    }
}
