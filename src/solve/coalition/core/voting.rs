//! The core of a voting game is every way to split the prize among the players who have a veto.

use super::BalancedCollection;
use crate::math::{Budget, Rational};
use crate::model::coalition::{Allocation, Coalition, Voting, total_of};
use crate::solve::Solved;
use crate::solve::coalition::BYTES_PER_MEMBER;

pub fn veto_players(voting: &Voting) -> Coalition {
    let spare = voting.spare_weight();
    (0..voting.weights.len()).filter(|&player| voting.weights[player] > spare).collect()
}

/// The players with negative shares block, or else a majority that leaves out the best paid may.
pub fn blocking(voting: &Voting, allocation: &[Rational]) -> Option<Coalition> {
    let players = 0..allocation.len();
    let payers = Vec::from_iter(players.clone().filter(|&player| allocation[player].is_negative()));
    if !payers.is_empty() {
        return Some(payers);
    }
    let mut majority = Vec::from_iter(players);
    let mut spare = voting.spare_weight();
    majority.sort_by_key(|&player| std::cmp::Reverse(&allocation[player]));
    majority.retain(|&player| {
        let is_needed = voting.weights[player] > spare;
        if !is_needed {
            spare -= &voting.weights[player];
        }
        is_needed
    });
    majority.sort_unstable();
    (total_of(allocation, &majority) < Rational::ONE).then_some(majority)
}

/// There are no ranges where nobody has a veto.
pub fn ranges(voting: &Voting) -> Option<Vec<(Rational, Rational)>> {
    let vetoes = Some(veto_players(voting)).filter(|vetoes| !vetoes.is_empty())?;
    let least = Rational::from(usize::from(vetoes.len() == 1));
    let mut ranges = vec![(Rational::ZERO, Rational::ZERO); voting.weights.len()];
    vetoes.iter().for_each(|&player| ranges[player] = (least.clone(), Rational::ONE));
    Some(ranges)
}

/// Splits the players into k groups that are each dispensable. The k majorities that leave one out
/// hold every player k - 1 times. Nobody may have a veto.
pub fn rival_majorities(voting: &Voting, budget: &Budget) -> Solved<BalancedCollection> {
    let players = voting.weights.len();
    let spare = voting.spare_weight();
    let mut starts = vec![0];
    let mut weight = Rational::ZERO;
    for (player, own) in voting.weights.iter().enumerate() {
        weight += own;
        if weight > spare {
            starts.push(player);
            weight = own.clone();
        }
    }
    let repeats = starts.len() - 1;
    budget.afford(
        "the coalitions that empty the core",
        repeats.saturating_mul(players * BYTES_PER_MEMBER),
    )?;
    starts.push(players);
    let without = |group: &[usize]| (0..group[0]).chain(group[1]..players).collect();
    Ok(starts
        .windows(2)
        .rev()
        .map(|group| (without(group), Rational::from(repeats).recip()))
        .collect())
}

pub fn vertices(voting: &Voting) -> impl ExactSizeIterator<Item = Allocation> {
    let all_to = |winner| {
        (0..voting.weights.len()).map(|player| usize::from(player == winner).into()).collect()
    };
    veto_players(voting).into_iter().map(all_to)
}
