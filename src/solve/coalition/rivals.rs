//! Two disjoint coalitions that both win a vote.
//!
//! This is the partition problem. Karmarkar and Karp's differencing nearly always finds a pair
//! where there is one. Where it does not, the totals that each half of the players can reach are
//! listed and matched, which decides it for quotas in the millions, or for about 40 weights of any
//! size.

use std::collections::BinaryHeap;

use super::weights::{WholeVoting, classes};
use crate::math::{Budget, Integer, Stop, bit_length};
use crate::model::coalition::Coalition;
use crate::solve::Solved;

/// One half's totals are held while the other's are merged from an old list into a new one.
const LISTS_HELD: usize = 3;

/// Both coalitions are minimal, and they are in order of first member.
pub fn disjoint_winners(voting: &WholeVoting, budget: &Budget) -> Solved<Option<[Coalition; 2]>> {
    let slack = voting.total() - &voting.quota * 2;
    if slack < Integer::ZERO {
        return Ok(None);
    }
    let sides = match by_differencing(&voting.weights, &slack, budget)? {
        None => by_totals(voting, &(slack + &voting.quota), budget)?,
        found => found,
    };
    Ok(sides.map(|sides| {
        let on =
            |side| voting.fewest_winners((0..sides.len()).filter(|&player| sides[player] == side));
        let mut pair = [on(false), on(true)];
        pair.sort_unstable();
        pair
    }))
}

/// Gives each player a side, so that the sides' weights differ by at most `slack`.
fn by_differencing(
    weights: &[Integer],
    slack: &Integer,
    budget: &Budget,
) -> Result<Option<Vec<bool>>, Stop> {
    let mut leads = BinaryHeap::from_iter(weights.iter().cloned().zip(0..));
    let mut opposed = Vec::new();
    while let Some((lead, leader)) = leads.pop() {
        budget.check()?;
        match leads.pop() {
            Some((lesser, rival)) => {
                opposed.push((leader, rival));
                leads.push((lead - lesser, leader));
            }
            None if lead > *slack => return Ok(None),
            None => {}
        }
    }
    let mut sides = vec![false; weights.len()];
    opposed
        .into_iter()
        .rev()
        .for_each(|(leader, rival): (usize, usize)| sides[rival] = !sides[leader]);
    Ok(Some(sides))
}

/// Players of one weight who go to the same side.
struct Bundle<'a> {
    weight: Integer,
    members: &'a [usize],
}

/// A total, and the first bundle with which it can be reached.
type Reached = (Integer, usize);

/// Gives each player a side, so that one side weighs from the quota to `most`.
fn by_totals(voting: &WholeVoting, most: &Integer, budget: &Budget) -> Solved<Option<Vec<bool>>> {
    let classes = classes(&voting.weights);
    let mut bundles = Vec::new();
    for class in &classes {
        // Bundles of 1, 2, 4 and so on, and the rest, make up any number of members.
        let mut rest = &class.members[..];
        let mut size = 1;
        while !rest.is_empty() {
            let (members, later) = rest.split_at(size.min(rest.len()));
            bundles.push(Bundle { weight: &class.weight * members.len(), members });
            (rest, size) = (later, 2 * size);
        }
    }
    let (light, heavy) = bundles.split_at(bundles.len() / 2);
    let (firsts, seconds) = (reachable(light, most, budget)?, reachable(heavy, most, budget)?);
    for (first, _) in &firsts {
        budget.check()?;
        let missing = &voting.quota - first;
        let enough = seconds.get(seconds.partition_point(|(second, _)| *second < missing));
        let Some((second, _)) = enough.filter(|(second, _)| first + second <= *most) else {
            continue;
        };
        let mut sides = vec![false; voting.weights.len()];
        for (bundles, reached, mut total) in
            [(light, &firsts, first.clone()), (heavy, &seconds, second.clone())]
        {
            while !total.is_zero() {
                let bundle =
                    &bundles[reached[reached.partition_point(|(other, _)| *other < total)].1];
                bundle.members.iter().for_each(|&player| sides[player] = true);
                total -= &bundle.weight;
            }
        }
        return Ok(Some(sides));
    }
    Ok(None)
}

/// Lists the totals up to `most`, in rising order.
fn reachable(bundles: &[Bundle], most: &Integer, budget: &Budget) -> Solved<Vec<Reached>> {
    let bytes = LISTS_HELD * (size_of::<Reached>() + bit_length(most) / 8);
    let mut reached = vec![(Integer::ZERO, 0)];
    for (index, bundle) in bundles.iter().enumerate() {
        budget.report("weights", index as u64, Some(bundles.len() as u64))?;
        let mut merged =
            Vec::with_capacity((budget.memory_allowance() / bytes).min(2 * reached.len()));
        let mut older = reached.iter().peekable();
        for total in reached
            .iter()
            .map(|(total, _)| total + &bundle.weight)
            .take_while(|total| total <= most)
        {
            budget.check()?;
            merged.extend(
                std::iter::from_fn(|| older.next_if(|(other, _)| *other <= total)).cloned(),
            );
            if merged.last().is_none_or(|(last, _)| *last != total) {
                merged.push((total, index));
            }
            budget.afford("the totals of the weights", (merged.len() + older.len()) * bytes)?;
        }
        merged.extend(older.cloned());
        reached = merged;
    }
    Ok(reached)
}
