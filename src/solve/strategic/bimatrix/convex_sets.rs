//! The maximal convex sets of equilibria: the maximal bicliques of the graph that joins two mixes
//! when they form an extreme equilibrium.
//!
//! Each biclique is reached once, from a parent with fewer mixes of the second player, by the
//! prefix-preserving extension of Uno, Kiyomi and Arimura (2004). Trying an extension costs a pass
//! over the edges of the first player's mixes that remain.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::equilibrium::Equilibrium;
use super::super::results;
use crate::math::Budget;
use crate::model::mix::Mix;
use crate::solve::{Checked, Solved};

/// Any blend of the first player's mixes and any blend of the second's are an equilibrium.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConvexSet {
    pub mixes: [Vec<Mix>; 2],
}

impl ConvexSet {
    pub fn is_continuum(&self) -> bool {
        self.mixes.iter().any(|mixes| mixes.len() > 1)
    }
}

/// The first player's mixes that go with the parent's second mixes and with `added` as well.
struct Extension {
    firsts: Vec<usize>,
    added: Option<usize>,
    /// How many of the parent's second mixes come before `added`.
    prefix: usize,
}

/// `equilibria` are all the extreme ones of a game. Mixes come in falling lexicographic order.
pub fn convex_sets(
    equilibria: &Checked<Vec<Equilibrium>>,
    budget: &Budget,
) -> Solved<Checked<Vec<ConvexSet>>> {
    let (firsts, first_ranks) = ranked(equilibria, 0, budget)?;
    let (seconds, second_ranks) = ranked(equilibria, 1, budget)?;
    let mut partners = vec![Vec::new(); firsts.len()];
    first_ranks
        .into_iter()
        .zip(second_ranks)
        .for_each(|(first, second)| partners[first].push(second));

    let longest = firsts.iter().chain(&seconds).map(|mix| size_of_val(&mix[..])).max().unwrap_or(0);
    let copy = |ranks: Vec<usize>, mixes: &[&Mix]| {
        ranks.into_iter().map(|rank| mixes[rank].clone()).collect()
    };
    let set = |[own, other]: [Vec<usize>; 2]| {
        budget.check()?;
        Ok(ConvexSet { mixes: [copy(own, &firsts), copy(other, &seconds)] })
    };
    let bicliques = maximal_bicliques(&partners, size_of::<Mix>() + longest, budget)?;
    Checked::new(
        bicliques.into_iter().map(set).collect::<Solved<Vec<_>>>()?,
        &equilibria[..],
        budget,
    )
}

/// A player's distinct mixes in falling order, and the place among them of each equilibrium's.
fn ranked<'a>(
    equilibria: &'a [Equilibrium],
    player: usize,
    budget: &Budget,
) -> Solved<(Vec<&'a Mix>, Vec<usize>)> {
    let mut uses: FxHashMap<&Mix, Vec<usize>> = FxHashMap::default();
    for (place, equilibrium) in equilibria.iter().enumerate() {
        budget.check()?;
        uses.entry(&equilibrium.mixes[player]).or_default().push(place);
    }
    let mut uses: Vec<_> = uses.into_iter().collect();
    uses.sort_unstable_by(|first, second| second.0.cmp(first.0));
    let mut ranks = vec![0; equilibria.len()];
    for (rank, (_, places)) in uses.iter().enumerate() {
        places.iter().for_each(|&place| ranks[place] = rank);
    }
    Ok((uses.into_iter().map(|(mix, _)| mix).collect(), ranks))
}

fn maximal_bicliques(
    partners: &[Vec<usize>],
    mix_bytes: usize,
    budget: &Budget,
) -> Solved<BTreeSet<[Vec<usize>; 2]>> {
    let mut found = BTreeSet::new();
    let mut mixes = 0;
    let mut pending =
        vec![Extension { firsts: (0..partners.len()).collect(), added: None, prefix: 0 }];
    while let Some(Extension { firsts, added, prefix }) = pending.pop() {
        let mut firsts_with: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &first in &firsts {
            budget.check()?;
            partners[first]
                .iter()
                .for_each(|&second| firsts_with.entry(second).or_default().push(first));
        }
        let (shared, partial): (Vec<_>, Vec<_>) =
            firsts_with.into_iter().partition(|(_, fitting)| fitting.len() == firsts.len());
        let seconds: Vec<usize> = shared.into_iter().map(|(second, _)| second).collect();
        let before = |second: usize| seconds.partition_point(|&other| other < second);
        if added.is_some_and(|added| before(added) != prefix) {
            continue;
        }
        // Mixes with the same partners lead to the same set, which belongs to the earliest of them.
        let mut tried = FxHashSet::default();
        for (second, fitting) in &partial {
            if tried.insert(fitting) && Some(*second) > added {
                pending.push(Extension {
                    firsts: fitting.clone(),
                    added: Some(*second),
                    prefix: before(*second),
                });
            }
        }
        if !seconds.is_empty() {
            mixes += firsts.len() + seconds.len();
            let count = found.len() + 1;
            results::admit("convex sets", count, mixes * mix_bytes / count, budget)?;
            found.insert([firsts, seconds]);
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_bicliques_that_trying_every_subset_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let partners: Vec<Vec<usize>> = (0..random.usize(1..7))
                .map(|_| (0..6).filter(|_| random.u8(..5) < 3).collect())
                .collect();
            let closure = |subset: usize| {
                let all = 0..partners.len();
                let fits = |second: &usize| {
                    all.clone().all(|a| subset >> a & 1 == 0 || partners[a].contains(second))
                };
                let seconds: Vec<usize> = (0..6).filter(fits).collect();
                [
                    all.filter(|&a| seconds.iter().all(|second| partners[a].contains(second)))
                        .collect(),
                    seconds,
                ]
            };
            let expected =
                (1..1 << partners.len()).map(closure).filter(|[_, seconds]| !seconds.is_empty());
            assert_eq!(maximal_bicliques(&partners, 1, &Budget::default()), Ok(expected.collect()));
        }
    }
}
