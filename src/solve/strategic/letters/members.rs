//! Lists of equilibria and of profiles in which each member has a condition of its own.
//!
//! The cases of a list are the ways in which those conditions can hold together, and may run to
//! thousands where the members are a few dozen. Here no member is compared with another, so the cost
//! is a few searches for each, and no case is split.

use std::rc::Rc;

use indexmap::IndexMap;
use itertools::iproduct;

use super::Shares;
use super::corners::{Candidate, Corner, both_corners, corners, first_answers, kernels};
use super::pure::{incentives, may_be_stable, where_beaten};
use super::zero_sum::where_dominated;
use crate::math::algebra::{Condition, Decided, Letters, Point, Region, Signs};
use crate::model::formulas::{FormulaGame, View};
use crate::solve::strategic::dominance::Dominance;

pub struct Member<T> {
    pub item: T,
    pub region: Region,
    /// It belongs to the list outside the region, and not within it.
    pub is_exception: bool,
    /// It was too hard to tell whether any value lies in the region.
    pub is_in_doubt: bool,
}

impl<T> Member<T> {
    pub fn with<U>(self, item: U) -> Member<U> {
        let Self { region, is_exception, is_in_doubt, .. } = self;
        Member { item, region, is_exception, is_in_doubt }
    }

    pub fn holds_at(&self, point: &Point, letters: &Letters) -> Decided<bool> {
        Ok(letters.first_holding(point, &self.region.clauses)?.is_some() != self.is_exception)
    }

    /// Conditions that hold wherever the member does.
    pub fn shared_conditions(&self) -> Vec<Condition> {
        let clauses = if self.is_exception { &[][..] } else { &self.region.clauses };
        let is_shared = |one: &&Condition| clauses.iter().all(|clause| clause.contains(one));
        clauses.iter().take(1).flatten().filter(is_shared).cloned().collect()
    }

    /// A member that needs more equations to hold is a rarer one.
    pub fn equations(&self) -> usize {
        if self.is_exception { 0 } else { self.region.equations() }
    }
}

/// Each item has its clauses. Those that never hold are left out, and the rarest come last.
fn members<T>(
    items: impl IntoIterator<Item = (T, Vec<Vec<Condition>>)>,
    letters: &Letters,
) -> Decided<Vec<Member<T>>> {
    let mut members = Vec::new();
    for (item, clauses) in items {
        let (region, is_met) = letters.union_of(clauses)?;
        if !region.clauses.is_empty() {
            members.push(Member { item, region, is_exception: false, is_in_doubt: !is_met });
        }
    }
    members.sort_by_key(Member::equations);
    Ok(members)
}

/// Clauses with the same mixes make one member. Small supports come first.
fn of_mixes(
    clauses: impl IntoIterator<Item = (Vec<Shares>, Vec<Condition>)>,
    letters: &Letters,
) -> Decided<Vec<Member<Vec<Shares>>>> {
    let mut items = IndexMap::<Vec<Shares>, Vec<Vec<Condition>>>::new();
    clauses.into_iter().for_each(|(mixes, clause)| items.entry(mixes).or_default().push(clause));
    items.sort_by_key(|mixes, _| mixes.iter().flatten().filter(|share| !share.is_zero()).count());
    members(items, letters)
}

/// The extreme equilibria of two players. Two members can be the same where payoffs tie.
pub fn nash(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Member<Vec<Shares>>>> {
    if game.has_constant_sum() {
        let kernels = kernels(&game.view(0), letters)?;
        return of_mixes(kernels.into_iter().map(|own| (own.mixes(), own.conditions)), letters);
    }
    let [rows, columns] = &*both_corners(game, letters)?;
    let clause = |(x, y): (&Rc<Corner>, &Rc<Corner>)| {
        let clause = [first_answers(x, y, rows)?, first_answers(y, x, columns)?].concat();
        Some((vec![x.shares.clone(), y.shares.clone()], clause))
    };
    of_mixes(iproduct!(rows, columns).filter_map(clause), letters)
}

/// Each member has the one mix of both players.
pub fn symmetric_nash(view: &View, letters: &Letters) -> Decided<Vec<Member<Vec<Shares>>>> {
    letters.expect_minors(view);
    let all = corners(view, Signs::POSITIVE, letters)?;
    let clause =
        |own: &Rc<Corner>| Some((vec![own.shares.clone()], first_answers(own, own, &all)?));
    of_mixes(all.iter().filter_map(clause), letters)
}

/// Each member has one extreme optimal mix of the player in a zero-sum game.
pub fn optimal(view: &View, letters: &Letters) -> Decided<Vec<Member<Vec<Shares>>>> {
    let kernels = kernels(view, letters)?.into_iter();
    of_mixes(kernels.map(|own| (vec![own.corners[0].shares.clone()], own.conditions)), letters)
}

/// A move is viable just where an optimal mix uses it (Bohnenblust, Karlin and Shapley, 1950).
pub fn viable(view: &View, letters: &Letters) -> Decided<Vec<Member<usize>>> {
    let kernels = kernels(view, letters)?;
    let clauses = |choice| {
        let clause =
            |own: &Candidate| [&own.conditions[..], &[own.corners[0].uses(choice)]].concat();
        (choice, kernels.iter().map(clause).collect())
    };
    members((0..view.len()).map(clauses), letters)
}

pub fn pure_nash(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Member<Vec<usize>>>> {
    let profiles = may_be_stable(game, letters)?;
    members(profiles.iter().map(|own| (own.clone(), vec![incentives(game, own)])), letters)
}

/// A profile is optimal unless another beats it.
pub fn pareto(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Member<Vec<usize>>>> {
    let member = |(item, region)| Member { item, region, is_exception: true, is_in_doubt: false };
    Ok(where_beaten(game, letters)?.iter().cloned().map(member).collect())
}

pub fn dominated(view: &View, how: Dominance, letters: &Letters) -> Decided<Vec<Member<usize>>> {
    let clauses =
        |own| Decided::Ok((own, where_dominated(view, own, how, letters)?.clauses.clone()));
    members((0..view.len()).map(clauses).collect::<Decided<Vec<_>>>()?, letters)
}
