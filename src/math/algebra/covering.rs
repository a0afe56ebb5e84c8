//! Finds a point that meets polynomial conditions, or proves that there is none, by cylindrical
//! algebraic coverings (Ábrahám, Davenport, England and Kremer, 2021).
//!
//! The letters get values one at a time. Where no value of the next letter will do, intervals that
//! cover its line say why. Their discriminants, coefficients and resultants then rule out a whole
//! interval around the value before (McCallum, 1988). The worst case is doubly exponential in the
//! letters, but only the conditions that conflict are ever projected.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::factors::Factors;
use super::point::{Coordinate, Point};
use super::polynomial::{Letter, Polynomial};
use super::{Condition, Signs};
use crate::math::simplest::simplest_fraction;
use crate::math::{Allowance, Failure, Rational};

type Worked<T> = Result<T, Failure>;

/// The work that is still allowed, and results that are worth keeping.
pub(super) struct Workshop {
    pub work: Allowance,
    factors: FxHashMap<Polynomial, Rc<Factors>>,
    resultants: FxHashMap<(Polynomial, Polynomial, Letter), Rc<Factors>>,
}

impl Workshop {
    pub fn new(work: Allowance) -> Self {
        Self { work, factors: FxHashMap::default(), resultants: FxHashMap::default() }
    }

    pub fn factors(&mut self, polynomial: &Polynomial) -> Worked<Rc<Factors>> {
        if let Some(known) = self.factors.get(polynomial) {
            return Ok(known.clone());
        }
        let size = if polynomial.is_unwieldy() { usize::MAX } else { polynomial.size() };
        self.work.spend(size.saturating_mul(size.saturating_add(50)).saturating_mul(40))?;
        let factors = Rc::new(polynomial.factors());
        self.factors.insert(polynomial.clone(), factors.clone());
        Ok(factors)
    }

    fn resultant(
        &mut self,
        one: &Polynomial,
        other: &Polynomial,
        letter: Letter,
    ) -> Worked<Rc<Factors>> {
        let key = (one.min(other).clone(), one.max(other).clone(), letter);
        if let Some(known) = self.resultants.get(&key) {
            return Ok(known.clone());
        }
        let mut resultant = one.resultant(other, letter, &mut self.work)?;
        if resultant.is_zero() {
            // The discriminant of each already tells how it meets their common factor.
            let common = one.gcd(other);
            resultant =
                one.over(&common).resultant(&other.over(&common), letter, &mut self.work)?;
        }
        let factors = self.factors(&resultant)?;
        self.resultants.insert(key, factors.clone());
        Ok(factors)
    }
}

/// A root, and the polynomials that have it.
#[derive(Clone)]
struct Root {
    place: Rc<Coordinate>,
    owners: Vec<Polynomial>,
}

/// While these polynomials keep their signs, there is no solution.
#[derive(Clone, Default)]
struct Reason {
    polynomials: BTreeSet<Polynomial>,
    /// Without a weak condition behind it, the reason holds on its boundary too.
    has_weak_origin: bool,
    /// These are the places of the conditions behind it.
    origins: BTreeSet<usize>,
}

/// Values of a letter that lead to no solution. A missing end is infinite.
struct Excluded {
    ends: [Option<Root>; 2],
    is_closed: bool,
    reason: Reason,
    /// The polynomials with a root at or below the low end, and at or above the high end.
    outer: [Vec<Polynomial>; 2],
}

struct Search<'a> {
    shop: &'a mut Workshop,
    order: Vec<Letter>,
    /// Each letter has the conditions that it is the last to affect.
    conditions: Vec<Vec<(usize, &'a Condition)>>,
}

/// Extends `start` to the `free` letters, or else gives the places of conditions that conflict. Each
/// condition must hold a free letter.
pub(super) fn find_point(
    conditions: &[Condition],
    free: BTreeSet<Letter>,
    start: &Point,
    shop: &mut Workshop,
) -> Worked<Result<Point, BTreeSet<usize>>> {
    // The letters that are simplest to eliminate come last (Brown, 2004).
    let weight = |&letter: &Letter| {
        let degrees = conditions.iter().map(|condition| condition.polynomial.degree(letter));
        let holders = || conditions.iter().filter(move |condition| condition.has(letter));
        let is_fixed = holders().any(|condition| condition.signs == Signs::ZERO);
        let has_letters =
            |condition: &&Condition| !condition.polynomial.leading(letter).is_constant();
        (Reverse(degrees.max()), is_fixed, Reverse(holders().filter(has_letters).count()))
    };
    let order = free.into_iter().sorted_by_cached_key(weight).collect_vec();
    let mut by_letter = vec![Vec::new(); order.len()];
    for (place, condition) in conditions.iter().enumerate() {
        let last = order.iter().rposition(|&letter| condition.has(letter));
        by_letter[last.expect("a condition holds a free letter")].push((place, condition));
    }
    Ok(Search { shop, order, conditions: by_letter }.extend(start, 0)?.map_err(|why| why.origins))
}

impl Search<'_> {
    fn extend(&mut self, point: &Point, level: usize) -> Worked<Result<Point, Reason>> {
        let Some(&letter) = self.order.get(level) else { return Ok(Ok(point.clone())) };
        let mut excluded = Vec::new();
        for condition in self.conditions[level].clone() {
            self.exclude_by(condition, point, letter, &mut excluded)?;
        }
        loop {
            match self.uncovered(&excluded, point, letter)? {
                Err(cover) if level == 0 => return Ok(Err(Reason::behind(&cover))),
                Err(cover) => return self.project(&cover, point, letter).map(Err),
                Ok(sample) => match self.extend(&point.with(letter, &sample), level + 1)? {
                    Ok(found) => return Ok(Ok(found)),
                    Err(reason) => excluded.push(self.around(&sample, reason, point, letter)?),
                },
            }
        }
    }

    fn compare(
        &mut self,
        point: &Point,
        letter: Letter,
        pair: [&Rc<Coordinate>; 2],
    ) -> Worked<Ordering> {
        point.compare(letter, pair, &mut self.shop.work)
    }

    /// The roots of all the polynomials in rising order, and those polynomials that are zero everywhere.
    fn roots(
        &mut self,
        of: &Reason,
        point: &Point,
        letter: Letter,
    ) -> Worked<(Vec<Root>, Vec<Polynomial>)> {
        let (mut roots, mut vanishing) = (Vec::<Root>::new(), Vec::new());
        for polynomial in of.polynomials.iter().filter(|polynomial| polynomial.has(letter)) {
            let found = point.roots(polynomial, letter, &mut self.shop.work)?;
            vanishing.extend(found.is_none().then(|| polynomial.clone()));
            for place in found.into_iter().flatten() {
                match self.locate(&place, &roots, point, letter)? {
                    Ok(same) => roots[same].owners.push(polynomial.clone()),
                    Err(next) => {
                        roots.insert(next, Root { place, owners: vec![polynomial.clone()] })
                    }
                }
            }
        }
        Ok((roots, vanishing))
    }

    /// Answers as a binary search does.
    fn locate(
        &mut self,
        place: &Rc<Coordinate>,
        roots: &[Root],
        point: &Point,
        letter: Letter,
    ) -> Worked<Result<usize, usize>> {
        for (index, root) in roots.iter().enumerate() {
            match self.compare(point, letter, [place, &root.place])? {
                Ordering::Less => return Ok(Err(index)),
                Ordering::Equal => return Ok(Ok(index)),
                Ordering::Greater => {}
            }
        }
        Ok(Err(roots.len()))
    }

    fn exclude_by(
        &mut self,
        (place, condition): (usize, &Condition),
        point: &Point,
        letter: Letter,
        excluded: &mut Vec<Excluded>,
    ) -> Worked<()> {
        let has_weak_origin = condition.signs.has(0);
        let mut reason = Reason { has_weak_origin, origins: [place].into(), ..Reason::default() };
        reason.add(&*self.shop.factors(&condition.polynomial)?);
        let (roots, _) = self.roots(&reason, point, letter)?;
        for gap in 0..=roots.len() {
            let ends = [gap.checked_sub(1), Some(gap)].map(|end| Some(&roots.get(end?)?.place));
            let inside = point.with(letter, &between(ends));
            if !condition.signs.has(inside.sign(&condition.polynomial, &mut self.shop.work)?) {
                excluded.push(Excluded::new(&roots, Err(gap), &reason));
            }
            if gap < roots.len() && !reason.has_weak_origin {
                excluded.push(Excluded::new(&roots, Ok(gap), &reason));
            }
        }
        Ok(())
    }

    /// Widens a value that has failed to the interval in which the reason holds.
    fn around(
        &mut self,
        sample: &Rc<Coordinate>,
        mut reason: Reason,
        point: &Point,
        letter: Letter,
    ) -> Worked<Excluded> {
        loop {
            let (roots, vanishing) = self.roots(&reason, point, letter)?;
            // The order of a polynomial that vanishes here is kept by the signs of its derivatives.
            let count = reason.polynomials.len();
            for polynomial in vanishing {
                for other in polynomial.letters() {
                    reason.add(&*self.shop.factors(&polynomial.derivative(other))?);
                }
            }
            if reason.polynomials.len() == count {
                let cell = self.locate(sample, &roots, point, letter)?;
                return Ok(Excluded::new(&roots, cell, &reason));
            }
        }
    }

    /// Gives the simplest value that is not excluded, or else a chain of intervals that covers the line.
    fn uncovered<'e>(
        &mut self,
        excluded: &'e [Excluded],
        point: &Point,
        letter: Letter,
    ) -> Worked<Result<Rc<Coordinate>, Vec<&'e Excluded>>> {
        // The line is cut into gaps and ends, which are numbered by turns.
        let mut cuts = Vec::<Root>::new();
        for end in excluded.iter().flat_map(|interval| interval.ends.iter().flatten()) {
            if let Err(next) = self.locate(&end.place, &cuts, point, letter)? {
                cuts.insert(next, Root { place: end.place.clone(), owners: Vec::new() });
            }
        }
        let mut spans = Vec::new();
        for interval in excluded {
            let mut span = [0, 2 * cuts.len()];
            for (side, end) in interval.ends.iter().enumerate() {
                let Some(end) = end else { continue };
                let (Ok(cut) | Err(cut)) = self.locate(&end.place, &cuts, point, letter)?;
                span[side] = 2 * cut + if interval.is_closed { 1 } else { 2 - 2 * side };
            }
            spans.push(span[0]..=span[1]);
        }
        let free =
            (0..=2 * cuts.len()).filter(|cell| !spans.iter().any(|span| span.contains(cell)));
        let sample = |cell: usize| match cell % 2 {
            0 => between(
                [(cell / 2).checked_sub(1), Some(cell / 2)].map(|end| Some(&cuts.get(end?)?.place)),
            ),
            _ => cuts[cell / 2].place.clone(),
        };
        let plainness = |(cell, sample): &(usize, Rc<Coordinate>)| {
            let number = sample.as_exact();
            (number.is_none(), cell % 2, number.map(|number| (number.bits(), number.is_negative())))
        };
        if let Some((_, sample)) = free.map(|cell| (cell, sample(cell))).min_by_key(plainness) {
            return Ok(Ok(sample));
        }
        let (mut cover, mut next) = (Vec::new(), 0);
        while let Some((span, interval)) = (spans.iter().zip(excluded))
            .filter(|(span, _)| span.contains(&next))
            .max_by_key(|(span, interval)| (span.end(), Reverse(interval.reason.polynomials.len())))
        {
            cover.push(interval);
            next = span.end() + 1;
        }
        Ok(Err(cover))
    }

    /// Finds polynomials in the earlier letters whose signs keep the cover whole.
    fn project(&mut self, cover: &[&Excluded], point: &Point, letter: Letter) -> Worked<Reason> {
        let mut reason = Reason::behind(cover);
        let mut pairs = Vec::new();
        for interval in cover {
            for polynomial in &interval.reason.polynomials {
                for coefficient in polynomial.coefficients(letter).iter().rev() {
                    reason.add(&*self.shop.factors(coefficient)?);
                    if point.sign(coefficient, &mut self.shop.work)? != 0 {
                        break;
                    }
                }
                if polynomial.degree(letter) > 1 {
                    reason.add(&*self.shop.resultant(
                        polynomial,
                        &polynomial.derivative(letter),
                        letter,
                    )?);
                }
            }
            for (end, outer) in interval.ends.iter().zip(&interval.outer) {
                pairs.extend(end.iter().map(|end| &end.owners[0]).cartesian_product(outer));
            }
            pairs.extend(interval.end_owner(0).zip(interval.end_owner(1)));
        }
        let neighbours = cover.iter().tuple_windows();
        pairs.extend(neighbours.filter_map(|(low, high)| low.end_owner(1).zip(high.end_owner(0))));
        for (one, other) in pairs.into_iter().filter(|(one, other)| one != other) {
            reason.add(&*self.shop.resultant(one, other, letter)?);
        }
        Ok(reason)
    }
}

impl Reason {
    fn behind(cover: &[&Excluded]) -> Self {
        Self {
            polynomials: BTreeSet::new(),
            has_weak_origin: cover.iter().any(|part| part.reason.has_weak_origin),
            origins: cover.iter().flat_map(|part| &part.reason.origins).copied().collect(),
        }
    }

    fn add(&mut self, factors: &Factors) {
        self.polynomials.extend(factors.powers.iter().map(|(factor, _)| factor.clone()));
    }
}

impl Excluded {
    /// `cell` is a root, or else the gap before that root.
    fn new(roots: &[Root], cell: Result<usize, usize>, reason: &Reason) -> Self {
        let (below, above) = match cell {
            Ok(root) => (&roots[..=root], &roots[root..]),
            Err(gap) => roots.split_at(gap),
        };
        let owners = |roots: &[Root]| roots.iter().flat_map(|root| root.owners.clone()).collect();
        Self {
            ends: [below.last().cloned(), above.first().cloned()],
            is_closed: cell.is_ok() || !reason.has_weak_origin,
            reason: reason.clone(),
            outer: [owners(below), owners(above)],
        }
    }

    fn end_owner(&self, side: usize) -> Option<&Polynomial> {
        self.ends[side].as_ref().map(|end| &end.owners[0])
    }
}

/// A simple number strictly between two ends whose ranges are disjoint.
fn between([low, high]: [Option<&Rc<Coordinate>>; 2]) -> Rc<Coordinate> {
    let ends = (low.map(|end| end.range()[1].clone()), high.map(|end| end.range()[0].clone()));
    Coordinate::exact(match ends {
        (None, None) => Rational::ONE,
        (Some(low), None) => (low.floor() + Rational::ONE).max(Rational::ONE),
        (None, Some(high)) => (high.ceil() - Rational::ONE).min(Rational::ONE),
        (Some(low), Some(high)) => {
            let margin = (&high - &low) / Rational::whole(1000);
            simplest_fraction(&(low + &margin), &(high - margin))
        }
    })
}
