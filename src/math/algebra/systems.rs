//! Solves polynomial equations and inequalities for some unknowns, in terms of the other letters.
//!
//! An equation is split into its factors, solved for an unknown in which it is linear, or lowered by
//! pseudo-division with another (Wu, 1978). Each step branches on whether the coefficient that it
//! divides by is zero, and a branch without a real point is dropped.

use itertools::Itertools;

use super::condition::merged;
use super::letters::Reduced;
use super::polynomial::{Letter, Polynomial};
use super::workshop::Workshop;
use super::{Condition, Decided, Formula, Letters, Signs};

const TASK: &str = "all the solutions of the equations";
const STEPS_PER_PRODUCT: usize = 30;

/// A part of the solutions: the unknowns in terms of those that are still free, where the conditions
/// hold.
#[derive(Clone)]
pub struct Family {
    pub values: Vec<Formula>,
    pub free: Vec<Letter>,
    pub conditions: Vec<Condition>,
}

#[derive(Default)]
pub struct Solutions {
    pub points: Vec<Vec<Formula>>,
    /// Each has infinitely many solutions.
    pub continua: Vec<Family>,
}

impl Family {
    pub fn new(conditions: Vec<Condition>, unknowns: &[Letter]) -> Self {
        let values = unknowns.iter().copied().map(Formula::letter).collect();
        Self { values, free: unknowns.to_vec(), conditions }
    }

    fn is_open(&self, condition: &Condition) -> bool {
        self.free.iter().any(|&letter| condition.has(letter))
    }

    fn equations(&self) -> impl Iterator<Item = (usize, &Polynomial)> {
        let all = self.conditions.iter().enumerate();
        let equations = all.filter(|(_, one)| one.signs == Signs::ZERO && self.is_open(one));
        equations.map(|(place, one)| (place, &one.polynomial))
    }

    fn replacing(
        &self,
        place: usize,
        others: impl IntoIterator<Item = (Polynomial, Signs)>,
    ) -> Self {
        let mut family = self.clone();
        let others = others.into_iter().map(|(polynomial, signs)| Condition::on(polynomial, signs));
        family.conditions.splice(place..=place, others);
        family
    }

    /// A substitution cannot be interrupted, so its steps are counted beforehand.
    fn cost_of_fixing(&self, letter: Letter, value: &Formula) -> usize {
        let cost = |polynomial: &Polynomial| {
            let products = match polynomial.degree(letter) {
                0 => 0,
                1 => value.size(),
                degree => (value.size() * degree).saturating_pow(2),
            };
            products.saturating_mul(STEPS_PER_PRODUCT * polynomial.size())
        };
        let values = self.values.iter().flat_map(|own| [&own.top, &own.bottom]);
        let all = values.chain(self.conditions.iter().map(|one| &one.polynomial));
        all.map(cost).fold(0, usize::saturating_add)
    }

    /// Gives `None` if a value has no meaning there.
    fn fixing(&self, letter: Letter, value: Formula) -> Option<Self> {
        let value = [(letter, value)];
        Some(Self {
            values: self.values.iter().map(|own| own.substituted(&value)).collect::<Option<_>>()?,
            free: self.free.iter().copied().filter(|&other| other != letter).collect(),
            conditions: self.conditions.iter().map(|one| one.substituted(&value)).collect(),
        })
    }
}

impl Letters {
    /// Uses up the equations as far as formulas can. This never splits the case.
    pub fn families(&self, start: Family) -> Decided<Vec<Family>> {
        let conditions = self.simplified_all(start.conditions);
        let (mut pending, mut found) = (vec![Family { conditions, ..start }], Vec::new());
        while let Some(mut family) = pending.pop() {
            self.spend(100_000, TASK)?;
            let Some(conditions) = self.reduced(&family.conditions)? else { continue };
            family.conditions = conditions;
            // Solving a plain equation costs less than testing for a point.
            let is_plain = |equation: &Polynomial| {
                family.free.iter().any(|&letter| {
                    equation.degree(letter) == 1 && equation.leading(letter).is_constant()
                })
            };
            if family.equations().any(|(_, equation)| is_plain(equation))
                || self.can_hold(&family.conditions)?
            {
                match self.branches(&family)? {
                    Some(branches) => pending.extend(branches.into_iter().rev()),
                    None => found.push(family),
                }
            }
        }
        Ok(found)
    }

    fn branches(&self, family: &Family) -> Decided<Option<Vec<Family>>> {
        const ZERO: Signs = Signs::ZERO;
        for (place, _) in family.equations() {
            if let Reduced::Open(factors, _) = self.reduce(&family.conditions[place])?
                && factors.len() > 1
            {
                let branch = |count: usize| {
                    let earlier = factors[..count]
                        .iter()
                        .map(|(factor, _)| (factor.clone(), Signs::NOT_ZERO));
                    family.replacing(place, earlier.chain([(factors[count].0.clone(), ZERO)]))
                };
                return Ok(Some((0..factors.len()).map(branch).collect()));
            }
        }
        let degenerate = |place: usize, equation: &Polynomial, letter: Letter| {
            family.replacing(
                place,
                [equation.leading(letter), equation.without_leading(letter)]
                    .map(|part| (part, ZERO)),
            )
        };
        let choices = family
            .equations()
            .flat_map(|one| family.free.iter().rev().map(move |&letter| (one, letter)));
        let linear = choices.filter(|((_, equation), letter)| equation.degree(*letter) == 1);
        let cost = |((_, equation), letter): &((usize, &Polynomial), Letter)| {
            let slope = equation.leading(*letter);
            (family.free.iter().any(|&other| slope.has(other)), slope.size())
        };
        if let Some(((place, equation), letter)) = linear.min_by_key(cost) {
            let slope = equation.leading(letter);
            let value = Formula::new(&-&equation.without_leading(letter), &slope);
            let rest = family.replacing(place, [(slope, Signs::NOT_ZERO)]);
            self.spend(rest.cost_of_fixing(letter, &value), TASK)?;
            let solved = rest.fixing(letter, value);
            return Ok(Some(
                solved.into_iter().chain([degenerate(place, equation, letter)]).collect(),
            ));
        }
        let highest = |equation: &Polynomial| {
            *family.free.iter().filter(|&&letter| equation.has(letter)).max().expect("it is open")
        };
        let ordered =
            family.equations().sorted_by_key(|(_, one)| (highest(one), one.degree(highest(one))));
        let ordered = ordered.collect_vec();
        for (&(place, lower), &(other, higher)) in ordered.iter().tuple_windows() {
            let letter = highest(lower);
            if letter == highest(higher) {
                let divide = |shop: &mut Workshop| higher.remainder(lower, letter, &mut shop.work);
                let remainder = self.work(&family.conditions, divide)?;
                let lowered = family.replacing(
                    other,
                    [(remainder, ZERO), (lower.leading(letter), Signs::NOT_ZERO)],
                );
                return Ok(Some(vec![lowered, degenerate(place, lower, letter)]));
            }
        }
        for &(place, equation) in &ordered {
            let letter = highest(equation);
            let with = |part: Polynomial, signs| {
                family.replacing(place, [(equation.clone(), ZERO), (part, signs)])
            };
            if !self.can_hold(&with(equation.leading(letter), Signs::NOT_ZERO).conditions)? {
                return Ok(Some(vec![degenerate(place, equation, letter)]));
            }
            if equation
                .letters()
                .into_iter()
                .all(|other| other == letter || Self::is_constant(other))
            {
                let roots = self.constant_roots(equation, letter)?.into_iter();
                return Ok(Some(roots.filter_map(|root| family.fixing(letter, root)).collect()));
            }
            // A root that is always repeated is a root of the derivative too.
            if !self.can_hold(&with(equation.derivative(letter), Signs::NOT_ZERO).conditions)? {
                return Ok(Some(vec![with(equation.derivative(letter), ZERO)]));
            }
        }
        Ok(None)
    }

    /// Adds the solutions of a family to `found`. Only other letters split the case.
    pub fn solve(&self, start: Family, found: &mut Solutions) -> Decided<()> {
        let mut pending = self.families(start)?;
        pending.reverse();
        while let Some(family) = pending.pop() {
            if family.free.is_empty() {
                if self.all_hold(&family.conditions)?
                    && !self.is_among(&family.values, &found.points)?
                {
                    found.points.push(family.values);
                }
                continue;
            }
            let is_weak = |condition: &Condition| condition.is_weak() && family.is_open(condition);
            let strict = |one: &Condition| {
                one.with_signs(one.signs & if is_weak(one) { Signs::NOT_ZERO } else { Signs::ANY })
            };
            let mut inside = family.conditions.iter().map(strict).collect_vec();
            let equations = family.equations().map(|(_, equation)| equation).collect_vec();
            let letter = |equation: &Polynomial| {
                family.free.iter().copied().filter(|&letter| equation.has(letter)).max()
            };
            // Where an equation is singular it may have plainer solutions, so that is tried apart.
            let singular = equations.iter().flat_map(|&equation| {
                letter(equation)
                    .into_iter()
                    .flat_map(|letter| [equation.leading(letter), equation.derivative(letter)])
            });
            let mut borders = singular
                .filter(|part| !part.is_constant())
                .map(|part| Condition::on(part, Signs::ZERO))
                .collect_vec();
            inside.extend(borders.iter().map(Condition::negated));
            if self.exists(&inside, &family.free)? {
                if equations.len() >= family.free.len() {
                    let plainest = equations.iter().min_by_key(|equation| letter(equation));
                    return Err(self.irrational(plainest.expect("one is free")));
                }
                found.continua.push(family);
                continue;
            }
            borders.extend(
                family
                    .conditions
                    .iter()
                    .filter(|one| is_weak(one))
                    .map(|one| one.with_signs(Signs::ZERO)),
            );
            let (mut rest, mut edges) = (family.conditions.clone(), Vec::new());
            for border in borders {
                // Merged, a border replaces its inequality, which could otherwise be met again.
                let conditions = merged(rest.iter().cloned().chain([border.clone()]));
                edges.extend(self.families(Family { conditions, ..family.clone() })?);
                rest.push(border.negated());
            }
            pending.extend(edges.into_iter().rev());
        }
        Ok(())
    }

    /// One family that holds just the solutions of both, if the conditions of the two plainly make one.
    /// It has the values of `whole`.
    pub fn union(
        &self,
        part: &Family,
        whole: &Family,
        unknowns: &[Letter],
    ) -> Decided<Option<Family>> {
        if whole.free.is_empty() || !part.free.iter().all(|free| whole.free.contains(free)) {
            return Ok(None);
        }
        let fixed = unknowns.iter().zip(&part.values);
        let fixed = fixed.filter(|(own, _)| whole.free.contains(own) && !part.free.contains(own));
        let fixed = fixed.map(|(&own, value)| Condition::equal(&Formula::letter(own), value));
        let clauses =
            [part.conditions.iter().cloned().chain(fixed).collect(), whole.conditions.clone()];
        let same = whole.values.iter().zip(&part.values);
        let same =
            same.flat_map(|(one, other)| [Condition::defined(one), Condition::equal(one, other)]);
        let closure = |one: &Condition| one.with_signs(one.signs | Signs::ZERO);
        if !self.might_hold(&clauses.iter().flatten().map(closure).collect_vec())?
            || !self.is_plainly_covered(clauses[0].clone(), [same.collect_vec()])?
        {
            return Ok(None);
        }
        let pool =
            whole.conditions.iter().chain(&part.conditions).map(|one| one.with_signs(Signs::ANY));
        let conditions = self.hull(&clauses, &pool.unique().collect_vec())?;
        let is_exact = self.is_plainly_covered(conditions.clone(), &clauses)?;
        Ok(is_exact.then(|| Family { conditions, ..whole.clone() }))
    }

    pub fn is_among(&self, values: &[Formula], known: &[Vec<Formula>]) -> Decided<bool> {
        known
            .iter()
            .try_fold(false, |is_found, other| Ok(is_found || self.are_equal(values, other)?))
    }
}
