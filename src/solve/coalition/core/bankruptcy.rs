//! The core of a bankruptcy is every division of the estate that keeps each award from 0 to its
//! claim.
//!
//! At a vertex at most one claim is paid in part, and an edge moves money from one claimant to
//! another.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::IsEnough;
use crate::math::polytope::BitSet;
use crate::math::{Budget, Rational};
use crate::model::coalition::{Allocation, Bankruptcy, Coalition, total_of};
use crate::solve::Solved;

/// A worth is the larger of two sums over the members, so each sum has one best coalition.
pub fn blocking(bankruptcy: &Bankruptcy, allocation: &[Rational]) -> Option<Coalition> {
    let best = |gains: Vec<Rational>, cost: Rational| {
        let coalition =
            Vec::from_iter((0..gains.len()).filter(|&player| gains[player].is_positive()));
        (total_of(&gains, &coalition) - cost, coalition)
    };
    let payers = best(allocation.iter().map(|share| -share).collect(), Rational::ZERO);
    let losses = bankruptcy.claims.iter().zip(allocation).map(|(claim, share)| claim - share);
    let candidates = [payers, best(losses.collect(), bankruptcy.shortfall())].into_iter();
    let gaining = candidates.filter(|(excess, _)| excess.is_positive());
    gaining
        .min_by_key(|(excess, coalition)| (Reverse(excess.clone()), coalition.len()))
        .map(|best| best.1)
}

pub fn ranges(bankruptcy: &Bankruptcy) -> Vec<(Rational, Rational)> {
    let shortfall = bankruptcy.shortfall();
    let range = |claim: &Rational| {
        ((claim - &shortfall).max(Rational::ZERO), claim.min(&bankruptcy.estate).clone())
    };
    bankruptcy.claims.iter().map(range).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Vertex {
    /// Claims of zero are left out.
    paid_in_full: BitSet,
    paid_in_part: Option<(usize, Rational)>,
}

impl Vertex {
    fn share(&self, player: usize, claims: &[Rational]) -> Rational {
        match &self.paid_in_part {
            Some((own, share)) if *own == player => share.clone(),
            _ if self.paid_in_full.contains(player) => claims[player].clone(),
            _ => Rational::ZERO,
        }
    }

    /// The player must not yet count as paid in part.
    fn pay(&mut self, player: usize, share: Rational, claims: &[Rational]) {
        self.paid_in_full.remove(player);
        if share.is_zero() {
            return;
        }
        if share == claims[player] {
            self.paid_in_full.insert(player);
        } else {
            self.paid_in_part = Some((player, share));
        }
    }

    /// Moves as much as can be moved. A claimant who is paid in part must be one of the two.
    fn transfer(&self, from: usize, to: usize, claims: &[Rational]) -> Self {
        let both = self.share(from, claims) + self.share(to, claims);
        let received = (&both).min(&claims[to]).clone();
        let mut next = Self { paid_in_full: self.paid_in_full.clone(), paid_in_part: None };
        next.pay(from, both - &received, claims);
        next.pay(to, received, claims);
        next
    }
}

pub fn vertices(
    bankruptcy: &Bankruptcy,
    is_enough: IsEnough,
    budget: &Budget,
) -> Solved<Vec<Allocation>> {
    let claims = &bankruptcy.claims[..];
    let mut left = bankruptcy.estate.clone();
    let mut first = Vertex { paid_in_full: BitSet::new(claims.len()), paid_in_part: None };
    for (player, claim) in claims.iter().enumerate() {
        let share = claim.min(&left).clone();
        left -= &share;
        first.pay(player, share, claims);
    }
    let mut found = IndexSet::<_, FxBuildHasher>::from_iter([first]);
    let mut visited = 0;
    while !is_enough(found.len())?
        && let Some(vertex) = found.get_index(visited).cloned()
    {
        budget.report("vertices", found.len() as u64, None)?;
        visited += 1;
        let partial = vertex.paid_in_part.as_ref().map(|&(player, _)| player);
        let is_owed =
            |&player: &usize| claims[player].is_positive() && !vertex.paid_in_full.contains(player);
        let owed = Vec::from_iter((0..claims.len()).filter(is_owed));
        let transfers = vertex.paid_in_full.iter().chain(partial).flat_map(|from| {
            let receivers =
                if partial.is_none_or(|own| own == from) { &owed[..] } else { partial.as_slice() };
            receivers.iter().filter(move |&&to| to != from).map(move |&to| (from, to))
        });
        for (from, to) in transfers {
            budget.check()?;
            if found.insert(vertex.transfer(from, to, claims)) && is_enough(found.len())? {
                break;
            }
        }
    }
    let shares =
        |vertex: Vertex| (0..claims.len()).map(|player| vertex.share(player, claims)).collect();
    Ok(found.into_iter().map(shares).collect())
}
