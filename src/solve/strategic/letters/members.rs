//! Lists of equilibria and of profiles in which each member has a condition of its own.
//!
//! The cases of a list are the ways in which those conditions can hold together, and may run to
//! thousands where the members are a few dozen. Here no member is compared with another, so the cost
//! is a few searches for each, and no case is split.

use std::rc::Rc;

use indexmap::IndexMap;
use itertools::iproduct;

use super::Shares;
use super::corners::{Corner, both_corners, corners, first_answers};
use super::pure::{beating, incentives, may_be_optimal, may_be_stable};
use super::zero_sum::where_dominated;
use crate::math::algebra::{Condition, Decided, Letters, Point, Region, Signs};
use crate::model::formulas::{FormulaGame, View};
use crate::solve::strategic::dominance::Dominance;

pub struct Member<T> {
    pub item: T,
    pub region: Region,
    /// It belongs to the list outside the region, and not within it.
    pub is_exception: bool,
}

impl<T> Member<T> {
    pub fn with<U>(self, item: U) -> Member<U> {
        Member { item, region: self.region, is_exception: self.is_exception }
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
        let count =
            |clause: &Vec<Condition>| clause.iter().filter(|one| one.signs == Signs::ZERO).count();
        self.region.clauses.iter().map(count).min().unwrap_or(0)
    }
}

/// Each item has its clauses. Those that never hold are left out, and the rarest come last.
fn members<T>(
    items: impl IntoIterator<Item = (T, Vec<Vec<Condition>>)>,
    letters: &Letters,
) -> Decided<Vec<Member<T>>> {
    let mut members = Vec::new();
    for (item, clauses) in items {
        let region = letters.either(clauses)?;
        if !region.clauses.is_empty() {
            members.push(Member { item, region, is_exception: false });
        }
    }
    members.sort_by_key(Member::equations);
    Ok(members)
}

/// Corners that differ only in their conditions make one member. Small supports come first.
fn of_corners<'a, const PLAYERS: usize>(
    profiles: impl Iterator<Item = [&'a Rc<Corner>; PLAYERS]>,
    all: &[Vec<Rc<Corner>>; PLAYERS],
    letters: &Letters,
) -> Decided<Vec<Member<Vec<Shares>>>> {
    let mut items = IndexMap::<Vec<Shares>, Vec<Vec<Condition>>>::new();
    for profile in profiles {
        let each = (0..PLAYERS)
            .map(|own| first_answers(profile[own], profile[(own + 1) % PLAYERS], &all[own]));
        if let Some(each) = each.collect::<Option<Vec<_>>>() {
            let mixes = profile.map(|corner| corner.shares.clone());
            items.entry(mixes.into()).or_default().push(each.concat());
        }
    }
    items.sort_by_key(|mixes, _| mixes.iter().flatten().filter(|share| !share.is_zero()).count());
    members(items, letters)
}

/// The extreme equilibria of two players. Two members can be the same where payoffs tie.
pub fn nash(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Member<Vec<Shares>>>> {
    let both = both_corners(game, letters)?;
    of_corners(iproduct!(&both[0], &both[1]).map(Into::into), &both, letters)
}

/// Each member has the one mix of both players.
pub fn symmetric_nash(view: &View, letters: &Letters) -> Decided<Vec<Member<Vec<Shares>>>> {
    letters.expect_minors(view);
    let all = [corners(view, letters)?];
    of_corners(all[0].iter().map(|own| [own]), &all, letters)
}

pub fn pure_nash(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Member<Vec<usize>>>> {
    let profiles = may_be_stable(game, letters)?;
    members(profiles.iter().map(|own| (own.clone(), vec![incentives(game, own)])), letters)
}

/// A profile is optimal unless another beats it.
pub fn pareto(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Member<Vec<usize>>>> {
    let (rivals, mut members) = (may_be_optimal(game, letters)?, Vec::new());
    for item in rivals.iter().cloned() {
        let own = game.cell(&item);
        let beaten = rivals.iter().map(|other| beating(game.cell(other), own, Dominance::Weak));
        let region = letters.either(beaten)?;
        members.extend((!region.is_everything()).then_some(Member {
            item,
            region,
            is_exception: true,
        }));
    }
    Ok(members)
}

pub fn dominated(view: &View, how: Dominance, letters: &Letters) -> Decided<Vec<Member<usize>>> {
    let clauses =
        |own| Decided::Ok((own, where_dominated(view, own, how, letters)?.clauses.clone()));
    members((0..view.len()).map(clauses).collect::<Decided<Vec<_>>>()?, letters)
}
