//! Thermographs and cooling, as in *Winning Ways* (Berlekamp, Conway and Guy, 1982).
//!
//! A wall gives a stop at each tax on moving. It is the best of the options' opposite walls, less the
//! tax, until it meets the other wall. Each subposition is worked out once, from the ends up.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Form, Forms, Options};
use crate::math::{Budget, Rational};
use crate::model::combinatorial::Side::{self, Left};
use crate::solve::Solved;

/// A continuous function of the tax, which is straight between its corners and beyond the last.
#[derive(Clone)]
pub struct Wall {
    /// Each is a tax and a value. The first is at a tax of 0.
    pub corners: Vec<[Rational; 2]>,
    last_slope: Rational,
}

#[derive(Clone)]
pub struct Thermograph {
    pub walls: [Wall; 2],
    pub mean: Rational,
    pub temperature: Rational,
}

/// The direction in which a tax moves this side's stop.
fn taxed(side: Side) -> Rational {
    Rational::whole([-1, 1][side])
}

impl Wall {
    fn at(&self, tax: &Rational) -> Rational {
        let next = self.corners.partition_point(|[own, _]| own <= tax);
        let [start, value] = &self.corners[next - 1];
        let slope = self.corners.get(next).map(|[end, last]| (last - value) / (end - start));
        value + (tax - start) * slope.as_ref().unwrap_or(&self.last_slope)
    }

    fn tilted(&self, slope: &Rational) -> Self {
        let corners = self.corners.iter().map(|[tax, value]| [tax.clone(), value + slope * tax]);
        Self { corners: corners.collect(), last_slope: &self.last_slope + slope }
    }

    /// The taxes at which either has a corner or the two cross, and one beyond them all.
    fn joints(&self, other: &Self) -> Vec<Rational> {
        let corners = self.corners.iter().merge(&other.corners).map(|[tax, _]| tax.clone());
        let mut taxes = corners.dedup().collect_vec();
        let gap = |tax: &Rational| self.at(tax) - other.at(tax);
        let (last, closing) = (&taxes[taxes.len() - 1], &other.last_slope - &self.last_slope);
        let reach = if closing.is_zero() { closing } else { (gap(last) / closing).abs() };
        taxes.push(last + reach + Rational::ONE);
        let crossings = taxes.iter().tuple_windows().filter_map(|(low, high)| {
            let [before, after] = [low, high].map(gap);
            (before.signum() * after.signum() < 0)
                .then(|| low + (high - low) * &before / (&before - after))
        });
        crossings.collect_vec().into_iter().merge(taxes).collect()
    }

    /// The wall through these points, which goes on as between the last two.
    fn through(points: Vec<[Rational; 2]>) -> Self {
        let slopes = points
            .iter()
            .tuple_windows()
            .map(|(from, to)| ((&to[1] - &from[1]) / (&to[0] - &from[0]), from));
        let (mut slopes, corners): (Vec<_>, Vec<_>) = slopes
            .dedup_by(|one, next| one.0 == next.0)
            .map(|(slope, from)| (slope, from.clone()))
            .unzip();
        Self { corners, last_slope: slopes.pop().unwrap_or_default() }
    }

    fn best(self, other: Self, side: Side) -> Self {
        let point = |tax: Rational| {
            let [own, others] = [self.at(&tax), other.at(&tax)];
            [tax, if side == Left { own.max(others) } else { own.min(others) }]
        };
        Self::through(self.joints(&other).into_iter().map(point).collect())
    }
}

impl Thermograph {
    pub fn new(form: &Form, budget: &Budget) -> Solved<Self> {
        Ok(Self::of(form, &Self::below(form, budget)?))
    }

    fn of(form: &Form, known: &FxHashMap<usize, Self>) -> Self {
        if form.compact().is_none() {
            return known[&form.address()].clone();
        }
        let mean = form.stop(Left).to_rational();
        let mast =
            Wall { corners: vec![[Rational::ZERO, mean.clone()]], last_slope: Rational::ZERO };
        let temperature = match form.is_number() {
            true => -Rational::from(mean.denominator()).recip(),
            false => Rational::ZERO,
        };
        Self { walls: [mast.clone(), mast], mean, temperature }
    }

    fn below(form: &Form, budget: &Budget) -> Solved<FxHashMap<usize, Self>> {
        let mut known = FxHashMap::default();
        for form in form.options_first() {
            budget.check()?;
            let scaffolds = Side::BOTH.map(|side| {
                let walls = form.listed()[side].iter();
                let walls = walls.map(|option| {
                    Self::of(option, &known).walls[side.other()].tilted(&taxed(side))
                });
                walls
                    .reduce(|best, wall| best.best(wall, side))
                    .expect("only a number lacks options")
            });
            let [left, right] = &scaffolds;
            let meeting = left.joints(right).into_iter().find(|tax| left.at(tax) <= right.at(tax));
            let temperature = meeting.expect("each tax narrows the gap in the end");
            let mean = left.at(&temperature);
            let walls = scaffolds.map(|Wall { mut corners, .. }| {
                corners.retain(|[tax, _]| *tax < temperature);
                corners.push([temperature.clone(), mean.clone()]);
                Wall { corners, last_slope: Rational::ZERO }
            });
            known.insert(form.address(), Self { walls, mean, temperature });
        }
        Ok(known)
    }
}

impl Forms {
    /// The tax is a dyadic number, and at least 0.
    pub fn cooled(&mut self, form: &Form, tax: &Rational, budget: &Budget) -> Solved<Form> {
        if tax.is_zero() {
            return Ok(form.clone());
        }
        let number = |number: &Rational| Form::from_number(number).expect("it is dyadic");
        let (graphs, mut known) = (Thermograph::below(form, budget)?, FxHashMap::default());
        let cooled = |form: &Form, known: &FxHashMap<usize, Form>| {
            known
                .get(&form.address())
                .cloned()
                .unwrap_or_else(|| number(&Thermograph::of(form, &graphs).mean))
        };
        for form in form.options_first() {
            if graphs[&form.address()].temperature >= *tax {
                let mut options = Options::default();
                for side in Side::BOTH {
                    let paid = number(&(tax * taxed(side)));
                    for option in form.listed()[side] {
                        options[side].push(self.sum(&cooled(option, &known), &paid, budget)?);
                    }
                }
                known.insert(form.address(), self.canonical(options, budget)?);
            }
        }
        Ok(cooled(form, &known))
    }
}
