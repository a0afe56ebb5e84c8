//! The core of a voting game is every way to split the prize among the players who have a veto.

use super::{MAX_NUMBERS, Quota, Stability};
use crate::math::{Failure, Rational};
use crate::model::coalition::{Allocation, Coalition, Voting};
use crate::solve::Solved;

/// The most weight that a winning coalition can do without.
fn spare_weight(voting: &Voting) -> Rational {
    voting.weights.iter().sum::<Rational>() - &voting.quota
}

pub fn veto_players(voting: &Voting) -> Coalition {
    let spare = spare_weight(voting);
    (0..voting.weights.len()).filter(|&player| voting.weights[player] > spare).collect()
}

/// Those who are made to pay, or else a majority that leaves out the best paid.
pub fn blocking(voting: &Voting, allocation: &[Rational]) -> Option<Coalition> {
    let players = 0..allocation.len();
    let payers = Vec::from_iter(players.clone().filter(|&player| allocation[player].is_negative()));
    if !payers.is_empty() {
        return Some(payers);
    }
    let (mut majority, mut spare) = (Vec::from_iter(players), spare_weight(voting));
    majority.sort_by_key(|&player| std::cmp::Reverse(&allocation[player]));
    majority.retain(|&player| {
        let is_needed = voting.weights[player] > spare;
        if !is_needed {
            spare -= &voting.weights[player];
        }
        is_needed
    });
    majority.sort_unstable();
    (majority.iter().map(|&player| &allocation[player]).sum::<Rational>() < Rational::ONE).then_some(majority)
}

pub fn stability(voting: &Voting) -> Solved<Stability> {
    let vetoes = veto_players(voting);
    if vetoes.is_empty() {
        return rival_majorities(voting).map(Stability::Empty);
    }
    let least = Rational::from(usize::from(vetoes.len() == 1));
    let mut ranges = vec![(Rational::ZERO, Rational::ZERO); voting.weights.len()];
    vetoes.iter().for_each(|&player| ranges[player] = (least.clone(), Rational::ONE));
    Ok(Stability::Stable(ranges))
}

/// Splits the players into k groups that are each dispensable. The k majorities that leave one out
/// hold every player k - 1 times.
fn rival_majorities(voting: &Voting) -> Solved<Vec<(Coalition, Rational)>> {
    let (players, spare) = (voting.weights.len(), spare_weight(voting));
    let (mut starts, mut weight) = (vec![0], Rational::ZERO);
    for (player, own) in voting.weights.iter().enumerate() {
        weight += own;
        if weight > spare {
            starts.push(player);
            weight = own.clone();
        }
    }
    let repeats = starts.len() - 1;
    if repeats.saturating_mul(players) > MAX_NUMBERS {
        return Err(Failure::TooLarge { what: "members of rival majorities", limit: MAX_NUMBERS });
    }
    starts.push(players);
    let without = |group: &[usize]| (0..group[0]).chain(group[1]..players).collect();
    Ok(starts.windows(2).rev().map(|group| (without(group), Rational::from(repeats).recip())).collect())
}

pub fn vertices(voting: &Voting, quota: Quota) -> Solved<Vec<Allocation>> {
    let mut vetoes = veto_players(voting);
    if quota.is_met(vetoes.len())? {
        vetoes.truncate(quota.limit + 1);
    }
    let all_to =
        |winner| (0..voting.weights.len()).map(|player| usize::from(player == winner).into()).collect();
    Ok(vetoes.into_iter().map(all_to).collect())
}
