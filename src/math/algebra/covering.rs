//! Finds a point that meets polynomial conditions, or proves that there is none, by cylindrical
//! algebraic coverings (Ábrahám, Davenport, England and Kremer, 2021).
//!
//! The letters get values one at a time. Where no value of the next letter will do, intervals that
//! cover its line say why. Their discriminants, coefficients and resultants then rule out a whole
//! interval around the value before (McCallum, 1988). The worst case is doubly exponential in the
//! letters, but a condition's roots are found only once a value fails it, and only the conditions that
//! conflict are ever projected.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::Signs;
use super::ledger::Numbered;
use super::point::{Coordinate, Point};
use super::polynomial::Letter;
use super::workshop::{Id, Worked, Workshop};
use crate::math::Rational;
use crate::math::simplest::simplest_fraction;

/// Finding the root of a linear polynomial at a rational point counts as this many steps.
const STEPS_PER_ROOT: usize = 1_000;

/// A root, and the polynomials that have it.
struct Root {
    place: Rc<Coordinate>,
    owners: Vec<Id>,
}

/// While these polynomials keep their signs, there is no solution.
#[derive(Default)]
struct Reason {
    polynomials: BTreeSet<Id>,
    /// Without a weak condition behind it, the reason holds on its boundary too.
    has_weak_origin: bool,
}

/// Each is the place of a condition, and a sign that it had to rule out.
type Origins = Vec<(usize, i8)>;

/// Values of a letter that lead to no solution.
struct Excluded {
    /// The reason comes with the roots of its polynomials, in rising order.
    cause: Rc<(Reason, Vec<Root>)>,
    /// This is one of those roots, or else the gap before that root.
    cell: Result<usize, usize>,
    origins: Origins,
}

struct Search<'a> {
    shop: &'a mut Workshop,
    order: &'a [Letter],
    guess: &'a Point,
    /// Each letter has the conditions that it is the last to affect, with their places. Equations come
    /// first, and then the shortest.
    conditions: &'a [Vec<(usize, Numbered)>],
}

/// A point, or else conditions that follow from those asked for and conflict.
pub(super) type Found = Result<Point, Vec<Numbered>>;

/// Extends `start` to these letters, in their order. Each condition must hold one of them. A letter
/// tries its value in `guess` first, if it has one.
pub(super) fn search(
    conditions: &[Numbered],
    order: &[Letter],
    start: &Point,
    guess: &Point,
    shop: &mut Workshop,
) -> Worked<Found> {
    let weakened = |used: &[(usize, i8)]| {
        let (id, signs) = conditions[used[0].0];
        let is_used = |sign| used.iter().any(|&(_, own)| own == sign);
        (id, if signs == Signs::ZERO { Signs::such_that(|sign| !is_used(sign)) } else { signs })
    };
    let mut by_letter = vec![Vec::new(); order.len()];
    for (place, &condition) in conditions.iter().enumerate() {
        let last = order.iter().rposition(|letter| shop.letters(condition.0).contains(letter));
        by_letter[last.expect("a condition holds a free letter")].push((place, condition));
    }
    for own in &mut by_letter {
        own.sort_by_key(|&(_, (id, signs))| (signs != Signs::ZERO, shop.polynomial(id).size()));
    }
    let found = Search { shop, order, guess, conditions: &by_letter }.extend(start, 0)?;
    Ok(found.map_err(|(_, origins)| {
        origins.chunk_by(|one, next| one.0 == next.0).map(weakened).collect()
    }))
}

impl Search<'_> {
    fn extend(&mut self, point: &Point, level: usize) -> Worked<Result<Point, (Reason, Origins)>> {
        let Some(&letter) = self.order.get(level) else { return Ok(Ok(point.clone())) };
        let (mut excluded, mut waiting) = (Vec::new(), self.conditions[level].clone());
        loop {
            match self.uncovered(&excluded, point, letter)? {
                Err(cover) => {
                    let origins = cover.iter().flat_map(|part| &part.origins).copied();
                    let reason = if level == 0 {
                        Reason::default()
                    } else {
                        self.project(&cover, point, letter)?
                    };
                    return Ok(Err((reason, origins.sorted_unstable().dedup().collect())));
                }
                Ok(sample) => {
                    let next = point.with(letter, &sample);
                    if let Some(place) = self.first_in_the_way(&waiting, &next)? {
                        self.exclude_by(waiting.remove(place), point, letter, &mut excluded)?;
                        continue;
                    }
                    match self.extend(&next, level + 1)? {
                        Ok(found) => return Ok(Ok(found)),
                        Err(why) => excluded.push(self.around(&sample, why, point, letter)?),
                    }
                }
            }
        }
    }

    /// The first that the point fails, or meets only on a boundary that another value might avoid.
    fn first_in_the_way(
        &mut self,
        conditions: &[(usize, Numbered)],
        point: &Point,
    ) -> Worked<Option<usize>> {
        for (place, &(_, (id, signs))) in conditions.iter().enumerate() {
            let sign = self.sign(id, point)?;
            if !signs.has(sign) || sign == 0 && signs != Signs::ZERO {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    fn sign(&mut self, id: Id, point: &Point) -> Worked<i8> {
        point.sign(&self.shop.polynomial(id), &mut self.shop.work)
    }

    fn add_factors(&mut self, id: Id, reason: &mut Reason) -> Worked<()> {
        reason.polynomials.extend(&*self.shop.factors(id)?.1);
        Ok(())
    }

    /// Answers as `Point::roots` does.
    fn roots_of(
        &mut self,
        id: Id,
        point: &Point,
        letter: Letter,
    ) -> Worked<Option<Vec<Rc<Coordinate>>>> {
        match *self.shop.coefficients(id, letter) {
            [_] => Ok(Some(Vec::new())),
            [constant, slope]
                if let [Some(constant), Some(slope)] =
                    [constant, slope].map(|id| point.exact_value(&self.shop.polynomial(id))) =>
            {
                self.shop.work.spend(STEPS_PER_ROOT + constant.bits().saturating_pow(2) / 64)?;
                if slope.is_zero() {
                    return Ok((!constant.is_zero()).then(Vec::new));
                }
                Ok(Some(vec![Coordinate::exact(-constant / slope)]))
            }
            _ => self.shop.roots(id, point, letter),
        }
    }

    /// The roots of all the polynomials in rising order, and those polynomials that are zero everywhere.
    fn roots(
        &mut self,
        of: &Reason,
        point: &Point,
        letter: Letter,
    ) -> Worked<(Vec<Root>, Vec<Id>)> {
        let (mut roots, mut vanishing) = (Vec::<Root>::new(), Vec::new());
        for &id in &of.polynomials {
            let found = self.roots_of(id, point, letter)?;
            vanishing.extend(found.is_none().then_some(id));
            for place in found.into_iter().flatten() {
                match self.locate(&place, &roots, point, letter)? {
                    Ok(same) => roots[same].owners.push(id),
                    Err(next) => roots.insert(next, Root { place, owners: vec![id] }),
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
        let (mut low, mut high) = (0, roots.len());
        while low < high {
            let middle = low.midpoint(high);
            match point.compare(letter, [place, &roots[middle].place], &mut self.shop.work)? {
                Ordering::Less => high = middle,
                Ordering::Equal => return Ok(Ok(middle)),
                Ordering::Greater => low = middle + 1,
            }
        }
        Ok(Err(low))
    }

    fn exclude_by(
        &mut self,
        (place, (id, signs)): (usize, Numbered),
        point: &Point,
        letter: Letter,
        excluded: &mut Vec<Excluded>,
    ) -> Worked<()> {
        let has_weak_origin = signs.has(0);
        let mut reason = Reason { has_weak_origin, ..Reason::default() };
        self.add_factors(id, &mut reason)?;
        let (roots, _) = self.roots(&reason, point, letter)?;
        let rise = match (&*self.shop.coefficients(id, letter), &roots[..]) {
            (&[_, slope], [_]) => Some(self.sign(slope, point)?),
            _ => None,
        };
        let cause = Rc::new((reason, roots));
        for gap in 0..=cause.1.len() {
            let sign = match rise {
                Some(rise) => [-rise, rise][gap],
                None => self.sign(id, &point.with(letter, &in_gap(&cause.1, gap)))?,
            };
            if !signs.has(sign) {
                excluded.push(Excluded {
                    cause: cause.clone(),
                    cell: Err(gap),
                    origins: vec![(place, sign)],
                });
            }
            if gap < cause.1.len() && !has_weak_origin {
                excluded.push(Excluded {
                    cause: cause.clone(),
                    cell: Ok(gap),
                    origins: vec![(place, 0)],
                });
            }
        }
        Ok(())
    }

    /// Widens a value that has failed to the interval in which the reason holds.
    fn around(
        &mut self,
        sample: &Rc<Coordinate>,
        (mut reason, origins): (Reason, Origins),
        point: &Point,
        letter: Letter,
    ) -> Worked<Excluded> {
        loop {
            let (roots, vanishing) = self.roots(&reason, point, letter)?;
            // The order of a polynomial that vanishes here is kept by the signs of its derivatives.
            let count = reason.polynomials.len();
            for id in vanishing {
                for other in self.shop.letters(id).clone() {
                    let derivative = self.shop.derivative(id, other);
                    self.add_factors(derivative, &mut reason)?;
                }
            }
            if reason.polynomials.len() == count {
                let cell = self.locate(sample, &roots, point, letter)?;
                return Ok(Excluded { cause: Rc::new((reason, roots)), cell, origins });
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
        for end in excluded.iter().flat_map(|interval| interval.ends().into_iter().flatten()) {
            if let Err(next) = self.locate(&end.place, &cuts, point, letter)? {
                cuts.insert(next, Root { place: end.place.clone(), owners: Vec::new() });
            }
        }
        let mut spans = Vec::new();
        for interval in excluded {
            let mut span = [0, 2 * cuts.len()];
            for (side, end) in interval.ends().into_iter().enumerate() {
                let Some(end) = end else { continue };
                let (Ok(cut) | Err(cut)) = self.locate(&end.place, &cuts, point, letter)?;
                span[side] = 2 * cut + if interval.is_closed() { 1 } else { 2 - 2 * side };
            }
            spans.push(span[0]..=span[1]);
        }
        let is_free = |cell: &usize| !spans.iter().any(|span| span.contains(cell));
        if let Some((_, guess)) = self.guess.0.iter().find(|own| own.0 == letter) {
            let place = self.locate(guess, &cuts, point, letter)?;
            if is_free(&place.map_or_else(|gap| 2 * gap, |cut| 2 * cut + 1)) {
                return Ok(Ok(guess.clone()));
            }
        }
        let free = (0..=2 * cuts.len()).filter(is_free);
        let sample = |cell: usize| match cell % 2 {
            0 => in_gap(&cuts, cell / 2),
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
        while let Some((span, interval)) =
            (spans.iter().zip(excluded)).filter(|(span, _)| span.contains(&next)).max_by_key(
                |(span, interval)| (span.end(), Reverse(interval.reason().polynomials.len())),
            )
        {
            cover.push(interval);
            next = span.end() + 1;
        }
        Ok(Err(cover))
    }

    /// Finds polynomials in the earlier letters whose signs keep the cover whole.
    fn project(&mut self, cover: &[&Excluded], point: &Point, letter: Letter) -> Worked<Reason> {
        let has_weak_origin = cover.iter().any(|part| part.reason().has_weak_origin);
        let mut reason = Reason { has_weak_origin, ..Reason::default() };
        let mut pairs = Vec::new();
        for interval in cover {
            for &id in &interval.reason().polynomials {
                let coefficients = self.shop.coefficients(id, letter);
                for &coefficient in coefficients.iter().rev() {
                    self.add_factors(coefficient, &mut reason)?;
                    if self.sign(coefficient, point)? != 0 {
                        break;
                    }
                }
                if coefficients.len() > 2 {
                    let discriminant = self.shop.resultant(id, id, letter)?;
                    self.add_factors(discriminant, &mut reason)?;
                }
            }
            for (side, outer) in interval.outer().into_iter().enumerate() {
                let owners = outer.iter().flat_map(|root| &root.owners).copied();
                pairs.extend(interval.end_owner(side).into_iter().cartesian_product(owners));
            }
            pairs.extend(interval.end_owner(0).zip(interval.end_owner(1)));
        }
        let neighbours = cover.iter().tuple_windows();
        pairs.extend(neighbours.filter_map(|(low, high)| low.end_owner(1).zip(high.end_owner(0))));
        for (one, other) in pairs.into_iter().filter(|(one, other)| one != other) {
            let resultant = self.shop.resultant(one, other, letter)?;
            self.add_factors(resultant, &mut reason)?;
        }
        Ok(reason)
    }
}

impl Excluded {
    fn reason(&self) -> &Reason {
        &self.cause.0
    }

    /// The roots at or below the low end, and those at or above the high end.
    fn outer(&self) -> [&[Root]; 2] {
        let roots = &self.cause.1;
        match self.cell {
            Ok(root) => [&roots[..=root], &roots[root..]],
            Err(gap) => roots.split_at(gap).into(),
        }
    }

    /// A missing end is infinite.
    fn ends(&self) -> [Option<&Root>; 2] {
        let [below, above] = self.outer();
        [below.last(), above.first()]
    }

    fn is_closed(&self) -> bool {
        self.cell.is_ok() || !self.reason().has_weak_origin
    }

    fn end_owner(&self, side: usize) -> Option<Id> {
        self.ends()[side].map(|end| end.owners[0])
    }
}

/// A simple number in the gap before this root. The ranges of the roots are disjoint.
fn in_gap(roots: &[Root], gap: usize) -> Rc<Coordinate> {
    let low = roots[..gap].last().map(|end| end.place.range()[1].clone());
    let high = roots.get(gap).map(|end| end.place.range()[0].clone());
    Coordinate::exact(match (low, high) {
        (None, None) => Rational::ONE,
        (Some(low), None) => (low.floor() + Rational::ONE).max(Rational::ONE),
        (None, Some(high)) => (high.ceil() - Rational::ONE).min(Rational::ONE),
        (Some(low), Some(high)) if low.is_negative() && high.is_positive() => Rational::ZERO,
        (Some(low), Some(high)) => {
            let margin = (&high - &low) / Rational::whole(1000);
            simplest_fraction(&(low + &margin), &(high - margin))
        }
    })
}
