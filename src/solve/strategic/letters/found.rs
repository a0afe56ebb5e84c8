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
    /// A plain range of one move has its ends, each with the signs that the move less that end has.
    pub ends: Option<Vec<(Signs, Formula)>>,
}

impl Found {
    pub fn descriptions(&self) -> Vec<String> {
        self.continua.iter().map(|continuum| continuum.words.clone()).collect()
    }
}

impl<T> Pieces<'_, T> {
    /// The points come in rising order, as they are at the witness.
    pub(super) fn found(&self, mut solutions: Solutions) -> Decided<Found> {
        for family in &mut solutions.continua {
            let points = std::mem::take(&mut solutions.points);
            solutions.points =
                super::pure::those(points, |point| Ok(!self.takes_in(family, point)?))?;
        }
        let witness = self.letters.witness();
        let near = |value: &Formula| self.letters.nearby(&witness, value).ok();
        solutions.points.sort_by_cached_key(|point| point.iter().map(near).collect_vec());
        let as_move = |(value, choice): (Formula, &Choice)| match value
            .as_number()
            .and_then(|place| place.as_usize())
        {
            Some(place) if !choice.domain.is_real() => Move::Listed(place),
            _ => Move::Real(value),
        };
        let profile =
            |values: Vec<Formula>| values.into_iter().zip(self.choices).map(as_move).collect();
        let families = self.joined(solutions.continua)?;
        let continua: Vec<_> = families.iter().map(|family| self.describe(family)).try_collect()?;
        Ok(Found {
            points: solutions.points.into_iter().map(profile).collect(),
            continua: continua.into_iter().unique_by(|one| one.words.clone()).collect(),
        })
    }

    /// Joins the continua that continue each other.
    fn joined(&self, mut pending: Vec<Family>) -> Decided<Vec<Family>> {
        let mut joined = Vec::<Family>::new();
        pending.reverse();
        'pending: while let Some(family) = pending.pop() {
            for place in
                joined.iter().positions(|other| other.values == family.values).collect_vec()
            {
                let both = [&joined[place], &family].map(|one| one.conditions.clone());
                if let Some(conditions) = self.letters.union(&both)? {
                    pending.push(Family { conditions, ..joined.remove(place) });
                    continue 'pending;
                }
            }
            joined.push(family);
        }
        Ok(joined)
    }

    /// Says whether a continuum holds the point, or can hold it as a new end, which it then does.
    fn takes_in(&self, family: &mut Family, point: &[Formula]) -> Decided<bool> {
        let letters = self.letters;
        let there = self.unknowns.iter().copied().zip(point.iter().cloned()).collect_vec();
        let always = |condition: &Condition| {
            Decided::Ok(!letters.can_hold(&[condition.substituted(&there).negated()])?)
        };
        let is_there = self
            .unknowns
            .iter()
            .zip(&family.values)
            .map(|(&own, value)| Condition::equal(&Formula::letter(own), value));
        let is_there = is_there.chain(family.values.iter().map(Condition::defined)).collect_vec();
        let unmet = super::pure::those(0..family.conditions.len(), |&place| {
            Ok(!always(&family.conditions[place])?)
        })?;
        if !super::pure::those(is_there, |condition| Ok(!always(condition)?))?.is_empty() {
            return Ok(false);
        }
        let ([border], [free]) = (&unmet[..], &family.free[..]) else {
            return Ok(unmet.is_empty());
        };
        let mut tight = family.conditions.clone();
        tight[*border].signs = Signs::ZERO;
        let is_on_border = always(&tight[*border])?;
        let own = Condition::equal(
            &Formula::letter(*free),
            &Formula::letter(*free).substituted(&there).unwrap_or(Formula::ZERO),
        );
        tight.push(own.negated());
        let is_only_end = is_on_border && !letters.can_hold(&tight)?;
        if is_only_end {
            family.conditions[*border].signs = family.conditions[*border].signs | Signs::ZERO;
        }
        Ok(is_only_end)
    }

    pub fn describe(&self, family: &Family) -> Decided<Continuum> {
        let letters = self.letters;
        let fixed = self.unknowns.iter().zip(self.choices).zip(&family.values);
        let fixed = fixed.filter(|((unknown, choice), _)| {
            !family.free.contains(unknown) && choice.domain.is_real()
        });
        let fixed = fixed
            .map(|((_, choice), value)| format!("{} = {}", choice.name, letters.book(value)))
            .join(" and ");
        let mut bounds = letters.without_redundant(&family.conditions)?;
        bounds.retain(|condition| family.free.iter().any(|&free| condition.has(free)));
        let end = |bound: &Condition| {
            let (slope, end) = bound.root_in(*self.unknowns.iter().exactly_one().ok()?)?;
            let is_rising = slope.as_number()?.is_positive();
            Some((if is_rising { bound.signs } else { bound.signs.flipped() }, end))
        };
        let ends = bounds.iter().map(end).sorted().collect();
        let bounds = letters.write_all(&bounds, &family.free, Notation::Book)?;
        let words = if fixed.is_empty() { bounds } else { format!("{fixed}, for {bounds}") };
        Ok(Continuum { words, ends })
    }
}
