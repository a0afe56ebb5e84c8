//! The simplest description of a union of cases.
//!
//! A case's conditions are dropped or weakened, the longest first, for as long as it meets no case
//! outside the union. What has grown so takes in other cases, which then need no clause of their own.
//! Where several clauses are left, one that holds them all is tried.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use itertools::Either::{Left, Right};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::condition::{merged, outside};
use super::letters::Wanted;
use super::{Case, Condition, Decided, Formula, Letter, Letters, Point, Signs};

/// A case borrows from the conditions of the others only if they and the cases are this few.
const MOST_BORROWED: usize = 48;
const MOST_BORROWERS: usize = 200;

/// The values that meet all the conditions of at least one clause.
#[derive(Clone, Default)]
pub struct Region {
    pub clauses: Vec<Vec<Condition>>,
}

/// How far conditions reach beyond a union of cases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Inside,
    /// They meet values that no case holds, since a `given` with `or` rules those out.
    Gaps,
    Outside,
}

/// Clauses that make up a union, the widest first, and the cases outside it.
struct Sides<'a, T> {
    inside: Vec<&'a [Condition]>,
    others: &'a [&'a Case<T>],
}

impl<'a, T> Sides<'a, T> {
    fn new(wide: &'a [Vec<Condition>], cases: &[&'a Case<T>], others: &'a [&'a Case<T>]) -> Self {
        let inside = wide.iter().chain(cases.iter().map(|case| &case.conditions));
        Self { inside: inside.map(Vec::as_slice).collect(), others }
    }
}

impl Region {
    pub fn is_everything(&self) -> bool {
        self.clauses.iter().any(Vec::is_empty)
    }

    /// The fewest that a clause has.
    pub fn equations(&self) -> usize {
        self.clauses.iter().map(|clause| equations(clause)).min().unwrap_or(0)
    }
}

fn equations(conditions: &[Condition]) -> usize {
    conditions.iter().filter(|condition| condition.signs == Signs::ZERO).count()
}

/// The polynomials of the cases' conditions, or none if they are too many to borrow from.
fn borders<T>(cases: &[Case<T>]) -> Vec<Condition> {
    let all = cases.iter().flat_map(|case| &case.conditions).map(|one| one.with_signs(Signs::ANY));
    let borders = all.unique().take(MOST_BORROWED + 1).collect_vec();
    if borders.len() <= MOST_BORROWED { borders } else { Vec::new() }
}

impl Letters {
    /// The union of those of an exploration's cases whose places pass the test.
    pub fn region<T>(
        &self,
        cases: &[Case<T>],
        is_inside: impl Fn(usize) -> bool,
    ) -> Decided<Region> {
        let (mut inside, outside): (Vec<_>, Vec<_>) = cases
            .iter()
            .enumerate()
            .partition_map(|(place, case)| if is_inside(place) { Left(case) } else { Right(case) });
        if outside.is_empty() {
            return Ok(Region { clauses: vec![Vec::new()] });
        }
        inside.sort_by_key(|case| case.equations());
        let pool = if cases.len() <= MOST_BORROWERS && self.has_steps_to_spare() {
            borders(cases)
        } else {
            Vec::new()
        };
        let mut clauses = Vec::<Vec<Condition>>::new();
        for case in &inside {
            if !self.is_plainly_covered(case.conditions.clone(), &clauses)? {
                let sides = Sides::new(&clauses, &inside, &outside);
                clauses.push(self.widened(self.borrowing(case, &pool)?, &sides)?);
            }
        }
        for place in (0..clauses.len()).rev() {
            let clause = clauses.remove(place);
            let holds_witnesses = inside.iter().try_fold(true, |all, case| {
                Decided::Ok(all && self.first_holding(&case.witness, &clauses)?.is_some())
            })?;
            let is_spare = inside.iter().try_fold(holds_witnesses, |all, case| {
                Decided::Ok(all && self.is_plainly_covered(case.conditions.clone(), &clauses)?)
            })?;
            if !is_spare {
                clauses.insert(place, clause);
            }
        }
        if clauses.len() > 1 && !pool.is_empty() {
            let hull = self.hull(&clauses, &pool)?;
            let sides = Sides::new(&clauses, &inside, &outside);
            if self.if_easy(|| self.reach(hull.clone(), &sides), Reach::Outside)? != Reach::Outside
            {
                clauses = vec![self.widened(hull, &sides)?];
            }
        }
        Ok(Region { clauses })
    }

    /// The narrowest conditions on the polynomials of the pool that hold in every clause.
    pub(super) fn hull(
        &self,
        clauses: &[Vec<Condition>],
        pool: &[Condition],
    ) -> Decided<Vec<Condition>> {
        let mut hull = Vec::new();
        for border in pool {
            let mut signs = Signs::NONE;
            for (sign, clause) in (-1..=1).cartesian_product(clauses) {
                let there = [&clause[..], &[border.with_signs(Signs::only(sign))]].concat();
                if !signs.has(sign) && self.might_hold(&there)? {
                    signs = signs | Signs::only(sign);
                }
            }
            hull.extend((signs != Signs::ANY).then(|| border.with_signs(signs)));
        }
        Ok(hull)
    }

    pub fn is_within(&self, region: &Region) -> Decided<bool> {
        self.any_holds(&region.clauses.iter().map(Vec::as_slice).collect_vec())
    }

    /// The place of the first case that holds the point.
    pub fn case_at<'a, T: 'a>(
        &self,
        point: &Point,
        cases: impl IntoIterator<Item = &'a Case<T>>,
    ) -> Decided<Option<usize>> {
        self.first_holding(point, cases.into_iter().map(|case| &case.conditions))
    }

    pub fn first_holding(
        &self,
        point: &Point,
        clauses: impl IntoIterator<Item = impl AsRef<[Condition]>>,
    ) -> Decided<Option<usize>> {
        // The clauses share their few polynomials, so each sign is found once.
        let mut signs = FxHashMap::default();
        'clauses: for (place, clause) in clauses.into_iter().enumerate() {
            for condition in clause.as_ref() {
                let sign = self.work(std::slice::from_ref(condition), |shop| {
                    match signs.entry(shop.id(&condition.polynomial)) {
                        Entry::Occupied(known) => Ok(*known.get()),
                        Entry::Vacant(new) => {
                            Ok(*new.insert(point.sign(&condition.polynomial, &mut shop.work)?))
                        }
                    }
                })?;
                if !condition.signs.has(sign) {
                    continue 'clauses;
                }
            }
            return Ok(Some(place));
        }
        Ok(None)
    }

    /// Whether the clauses between them hold wherever the conditions do.
    pub(super) fn is_covered(
        &self,
        conditions: Vec<Condition>,
        clauses: impl IntoIterator<Item = impl AsRef<[Condition]>>,
    ) -> Decided<bool> {
        let clauses = Vec::from_iter(clauses);
        self.cover(conditions, |point| {
            Ok(self.first_holding(&point, &clauses)?.map(|place| clauses[place].as_ref()))
        })
    }

    /// Takes away a clause around one point after another, and tells whether nothing is left of the
    /// conditions before a point has none.
    pub(super) fn cover<C: AsRef<[Condition]>>(
        &self,
        conditions: Vec<Condition>,
        mut clause_at: impl FnMut(Point) -> Decided<Option<C>>,
    ) -> Decided<bool> {
        let mut pending = vec![conditions];
        while let Some(rest) = pending.pop() {
            let Some(point) = self.find(&rest, Wanted::AnyPoint)? else { continue };
            let Some(clause) = clause_at(point)? else { return Ok(false) };
            pending.extend(outside(&rest, clause.as_ref()));
        }
        Ok(true)
    }

    pub(super) fn is_plainly_covered(
        &self,
        conditions: Vec<Condition>,
        clauses: impl IntoIterator<Item = impl AsRef<[Condition]>>,
    ) -> Decided<bool> {
        self.if_easy(|| self.is_covered(conditions, clauses), false)
    }

    pub fn might_hold(&self, conditions: &[Condition]) -> Decided<bool> {
        self.if_easy(|| self.can_hold(conditions), true)
    }

    /// The values for which the work gives `true`, where the key's formulas are defined. The work is
    /// done once for all the cases of a statement, and what it asks on the way splits none of them.
    pub fn region_once(
        &self,
        mut key: (&'static str, Vec<Formula>),
        work: impl FnMut() -> Decided<bool>,
    ) -> Decided<Rc<Region>> {
        let mut assumed = merged(self.conditions());
        // An equation leaves so much less to look at that it is worth working again.
        assumed.retain(|condition| condition.signs == Signs::ZERO);
        let defined = key.1.iter().map(Condition::defined).collect_vec();
        key.1.extend(assumed.iter().map(|equation| Formula::from(equation.polynomial.clone())));
        assumed.extend(defined);
        self.once(key, || {
            self.assuming(&assumed, || {
                let cases = self.explore(&[], work)?;
                self.region(&cases, |place| cases[place].result)
            })
        })
    }

    /// Whether the condition plainly holds throughout a case that has been explored from this one.
    pub(super) fn is_true_in<T>(&self, case: &Case<T>, condition: &Condition) -> Decided<bool> {
        let otherwise =
            || case.conditions.iter().cloned().chain([condition.negated()]).collect_vec();
        let is_true =
            || Ok(self.is_met_at(&case.witness, condition)? && !self.can_hold(&otherwise())?);
        self.if_easy(is_true, false)
    }

    /// The case's conditions, and those on the polynomials of the pool that follow from them.
    fn borrowing<T>(&self, case: &Case<T>, pool: &[Condition]) -> Decided<Vec<Condition>> {
        let mut clause = case.conditions.clone();
        for other in pool
            .iter()
            .filter(|other| case.conditions.iter().all(|own| own.polynomial != other.polynomial))
        {
            for signs in [
                Signs::POSITIVE,
                Signs::NEGATIVE,
                Signs::ZERO,
                Signs::AT_LEAST_ZERO,
                Signs::AT_MOST_ZERO,
            ] {
                if self.is_true_in(case, &other.with_signs(signs))? {
                    clause.push(other.with_signs(signs));
                    break;
                }
            }
        }
        Ok(clause)
    }

    fn widened<T>(&self, mut clause: Vec<Condition>, sides: &Sides<T>) -> Decided<Vec<Condition>> {
        clause.sort_by_key(|one| Reverse((one.polynomial.size(), one.polynomial.bits())));
        let wider = [Signs::ANY, Signs::AT_LEAST_ZERO, Signs::AT_MOST_ZERO, Signs::NOT_ZERO];
        // Weakening waits until nothing can be dropped, since it may make a condition needed. Values
        // that are ruled out anyway are taken in only to drop what the `given`s say.
        let mut is_needed = vec![false; clause.len()];
        for (choices, allowed) in
            [(&wider[..1], Reach::Inside), (&wider[..1], Reach::Gaps), (&wider, Reach::Inside)]
        {
            for place in 0..clause.len() {
                let own = clause[place].signs;
                for &signs in choices.iter().filter(|&&signs| own != signs && own.is_within(signs))
                {
                    if signs == Signs::ANY && is_needed[place] {
                        continue;
                    }
                    clause[place].signs = signs & !own;
                    let gained = clause.iter().filter(|one| one.signs != Signs::ANY).cloned();
                    let reach =
                        self.if_easy(|| self.reach(gained.collect(), sides), Reach::Outside)?;
                    is_needed[place] |= signs == Signs::ANY && reach == Reach::Outside;
                    clause[place].signs = if reach <= allowed { signs } else { own };
                    if reach <= allowed {
                        break;
                    }
                }
            }
        }
        clause.retain(|condition| condition.signs != Signs::ANY);
        // Where only one sign is left possible, `a = b` says more than `a ≤ b`.
        let wide = clause.clone();
        for place in 0..clause.len() {
            let own = clause[place].signs;
            if own.as_one().is_some() {
                continue;
            }
            let is_possible = |sign: &i8| {
                let narrowed =
                    [&clause[..], &[clause[place].with_signs(Signs::only(*sign))]].concat();
                own.has(*sign) && self.might_hold(&narrowed) != Ok(false)
            };
            clause[place].signs =
                (-1..=1).filter(is_possible).exactly_one().map_or(own, Signs::only);
        }
        // A narrower condition may leave others with nothing to say.
        let mut place = if clause == wide { clause.len() } else { 0 };
        while place < clause.len() {
            let own = clause.remove(place);
            if self.might_hold(&[&clause[..], &[own.negated()]].concat())? {
                clause.insert(place, own);
                place += 1;
            }
        }
        self.fix_letters(&mut clause)?;
        clause.reverse();
        clause.sort_by_cached_key(|one| {
            (one.polynomial.size(), one.polynomial.bits(), one.letters())
        });
        Ok(clause)
    }

    /// Rewrites each equation that the others turn into one for a single letter.
    fn fix_letters(&self, clause: &mut [Condition]) -> Decided<()> {
        let equations = clause.iter().positions(|one| one.signs == Signs::ZERO).collect_vec();
        for &place in equations.iter().chain(&equations) {
            if equations.len() < 2
                || clause[place].letters().len() < 2
                || !self.has_steps_to_spare()
            {
                continue;
            }
            let others = [&clause[..place], &clause[place + 1..]].concat();
            let own = clause[place].clone().without(&self.eliminations(&others));
            if own.letters().len() == 1
                && let Some([plain]) =
                    self.if_easy(|| self.reduced(std::slice::from_ref(&own)), None)?.as_deref()
            {
                clause[place] = plain.clone();
            }
        }
        Ok(())
    }

    /// A point that meets the conditions mostly lies in a case outside, or else in one inside that
    /// can be taken away, so few searches are needed.
    fn reach<T>(&self, conditions: Vec<Condition>, sides: &Sides<T>) -> Decided<Reach> {
        let Some(point) = self.find(&conditions, Wanted::AnyPoint)? else {
            return Ok(Reach::Inside);
        };
        let Sides { inside, others } = sides;
        if let Some(place) = self.first_holding(&point, inside)? {
            let mut reach = Reach::Inside;
            for rest in outside(&conditions, inside[place]) {
                if reach < Reach::Outside {
                    reach = reach.max(self.reach(rest, sides)?);
                }
            }
            return Ok(reach);
        }
        // Among many cases, looking for gaps costs more than it is likely to gain.
        let mut meets = others.len() > MOST_BORROWERS
            || self.case_at(&point, others.iter().copied())?.is_some();
        for case in *others {
            meets = meets || self.can_hold(&[&conditions[..], &case.conditions].concat())?;
        }
        Ok(if meets { Reach::Outside } else { Reach::Gaps })
    }

    /// Conditions on the kept letters alone that follow from those on the others. They are all that
    /// follows where the others occur linearly.
    pub fn implied(&self, kept: &BTreeSet<Letter>) -> Decided<Vec<Condition>> {
        let mut borders = self.conditions().into_iter().map(|one| one.polynomial).collect_vec();
        for letter in self.declared().filter(|letter| !kept.contains(letter)) {
            let (bounds, mut rest): (Vec<_>, Vec<_>) =
                borders.into_iter().partition(|one| one.has(letter));
            for [one, other] in bounds.iter().array_combinations() {
                rest.push(self.work(&[], |shop| one.resultant(other, letter, &mut shop.work))?);
            }
            borders = rest.into_iter().filter(|one| !one.is_constant()).unique().collect();
        }
        let mut implied = Vec::new();
        for border in borders.into_iter().filter(|one| one.letters().is_subset(kept)) {
            let mut condition = Condition::on(border, Signs::NONE);
            for sign in (-1..=1).map(Signs::only) {
                if self.can_hold(&[condition.with_signs(sign)])? {
                    condition.signs = condition.signs | sign;
                }
            }
            implied.extend((condition.signs != Signs::ANY).then_some(condition));
        }
        Ok(implied)
    }
}

impl<T> Case<T> {
    /// A case with more equations is a thinner one.
    pub fn equations(&self) -> usize {
        equations(&self.conditions)
    }
}

impl<T> Case<Option<T>> {
    /// The case, if it has a result.
    pub fn transposed(self) -> Option<Case<T>> {
        Some(Case { conditions: self.conditions, witness: self.witness, result: self.result? })
    }
}
