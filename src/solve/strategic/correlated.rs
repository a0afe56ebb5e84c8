//! The correlated equilibrium (Aumann, 1974) with the largest total payoff, for any number of players.
//!
//! One linear program, with a variable for each profile and a row for each move that a player might
//! swap for another. Averaging over the players' places keeps an equilibrium of a symmetric game
//! and its total, so there a variable for each multiset of moves and one player's rows are enough.

use super::programs::{add_up_to_one, optimum};
use crate::math::lp::{Domain, Program, Relation};
use crate::math::{Budget, Failure, Fractions, Rational};
use crate::model::profiles::{multiset_count, next_multiset, next_profile};
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::solve::{MAX_RESULTS, Solved};

const MAX_MEGABYTES: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lottery {
    /// Profiles in the game's order, each with a probability above zero.
    pub draws: Vec<(Vec<usize>, Rational)>,
    pub payoffs: Vec<Rational>,
}

impl Lottery {
    pub(super) fn new(
        game: &StrategicGame,
        mut draws: Vec<(Vec<usize>, Rational)>,
        budget: &Budget,
    ) -> Solved<Self> {
        draws.retain(|(_, probability)| !probability.is_zero());
        draws.sort_unstable();
        let weights = weights(draws.iter());
        if !weights.is_distribution() {
            return Err(Failure::Unverified("the probabilities of a lottery"));
        }
        let mut payoffs = Vec::new();
        for player in 0..game.players() {
            budget.check()?;
            payoffs.push(weights.dot(|draw| game.payoff(player, &draws[draw].0)));
        }
        Ok(Self { draws, payoffs })
    }
}

fn weights<'a>(draws: impl Iterator<Item = &'a (Vec<usize>, Rational)>) -> Fractions {
    Fractions::new(&draws.map(|(_, probability)| probability.clone()).collect::<Vec<_>>())
}

/// In a symmetric game the lottery is symmetric too.
pub fn correlated(game: &StrategicGame, budget: &Budget) -> Solved<Lottery> {
    let is_symmetric = game.is_symmetric();
    let profiles = profiles(game, is_symmetric)?;
    let mut program = Program::new(profiles.iter().map(|_| Domain::NonNegative));
    add_up_to_one(&mut program, profiles.len());
    for player in 0..if is_symmetric { 1 } else { game.players() } {
        let view = game.view(player);
        for (told, occasions) in occasions(game, player, &profiles, is_symmetric, budget)?.iter().enumerate()
        {
            for instead in (0..view.rows()).filter(|&instead| instead != told) {
                budget.check()?;
                let loss = |at: &Occasion| {
                    (
                        at.variable,
                        (&view[(told, at.column)] - &view[(instead, at.column)]) * Rational::from(at.players),
                    )
                };
                program.constrain(occasions.iter().map(loss), Relation::AtLeast, Rational::ZERO);
            }
        }
    }
    let total = |profile: &Vec<usize>| budget.check().map(|()| game.total_payoff(profile));
    let totals = profiles.iter().map(total).collect::<Result<Vec<_>, _>>()?;
    // An amount common to all the totals would only hide their differences from floats.
    let surpluses: Vec<Rational> = totals.iter().map(|total| total - &totals[0]).collect();
    let best = optimum(&mut program, &surpluses, budget)?;

    let mut draws: Vec<_> = profiles.into_iter().zip(best.primal.to_rationals()).collect();
    if is_symmetric {
        draws = in_every_order(draws)?;
    }
    let lottery = Lottery::new(game, draws, budget)?;
    if lottery.payoffs.iter().sum::<Rational>() != best.value + &totals[0]
        || !is_obeyed(game, &lottery, budget)?
    {
        return Err(Failure::Unverified("a correlated equilibrium"));
    }
    Ok(lottery)
}

/// The profile of each variable, after checking that the program will fit.
fn profiles(game: &StrategicGame, is_symmetric: bool) -> Solved<Vec<Vec<usize>>> {
    let shape = game.shape();
    let count = if is_symmetric { multiset_count(shape[0], shape.len()) } else { game.profile_count() };
    let moves = shape[..if is_symmetric { 1 } else { shape.len() }].iter().map(|&moves| moves as u128);
    let rows: u128 = moves.clone().map(|moves| moves * (moves - 1)).sum();
    let told = if is_symmetric { shape[0].min(shape.len()) as u128 } else { 1 };
    let terms = told * moves.map(|moves| moves - 1).sum::<u128>();
    // A float for every cell, an integer for every term, a profile, and a few vectors each way.
    let per_variable = 8 * rows + 32 * terms + 8 * shape.len() as u128 + 300;
    let bytes = count.map(|count| per_variable.saturating_mul(count as u128).saturating_add(300 * rows));
    if bytes.is_none_or(|bytes| bytes > MAX_MEGABYTES as u128 * 1_000_000) {
        return Err(Failure::TooLarge { what: "megabytes", limit: MAX_MEGABYTES });
    }
    let mut profile = vec![0; shape.len()];
    let mut profiles = vec![profile.clone()];
    while if is_symmetric { next_multiset(&mut profile, shape[0]) } else { next_profile(&mut profile, shape) }
    {
        profiles.push(profile.clone());
    }
    Ok(profiles)
}

/// A variable under which some `players` are told one move, while the rest play `column`.
#[derive(Clone)]
struct Occasion {
    variable: usize,
    column: usize,
    players: usize,
}

/// For each move, when `player` is told to play it.
fn occasions(
    game: &StrategicGame,
    player: usize,
    profiles: &[Vec<usize>],
    is_symmetric: bool,
    budget: &Budget,
) -> Solved<Vec<Vec<Occasion>>> {
    let mut by_move = vec![Vec::new(); game.shape()[player]];
    for (variable, profile) in profiles.iter().enumerate() {
        budget.check()?;
        if !is_symmetric {
            by_move[profile[player]].push(Occasion {
                variable,
                column: game.column_of(player, profile),
                players: 1,
            });
            continue;
        }
        // In a symmetric game every place has the same view.
        let mut place = 0;
        for alike in profile.chunk_by(|a, b| a == b) {
            by_move[alike[0]].push(Occasion {
                variable,
                column: game.column_of(place, profile),
                players: alike.len(),
            });
            place += alike.len();
        }
    }
    Ok(by_move)
}

/// Shares each sorted profile's probability evenly among its orderings.
fn in_every_order(sorted: Vec<(Vec<usize>, Rational)>) -> Solved<Vec<(Vec<usize>, Rational)>> {
    let mut draws = Vec::new();
    for (mut profile, probability) in sorted.into_iter().filter(|(_, probability)| !probability.is_zero()) {
        let (first, limit) = (draws.len(), MAX_RESULTS.min(MAX_PAYOFFS / profile.len()));
        loop {
            if draws.len() == limit {
                return Err(Failure::TooLarge { what: "draws", limit });
            }
            draws.push((profile.clone(), Rational::ZERO));
            if !next_ordering(&mut profile) {
                break;
            }
        }
        let each = probability / Rational::from(draws.len() - first);
        draws[first..].iter_mut().for_each(|(_, share)| *share = each.clone());
    }
    Ok(draws)
}

/// Steps to the next distinct permutation in lexicographic order. False after the last.
fn next_ordering(moves: &mut [usize]) -> bool {
    let Some(rise) = moves.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = moves[rise + 1..].partition_point(|&later| later > moves[rise]);
    moves.swap(rise, rise + larger);
    moves[rise + 1..].reverse();
    true
}

/// Whether nobody gains by playing something other than the move drawn for them.
fn is_obeyed(game: &StrategicGame, lottery: &Lottery, budget: &Budget) -> Solved<bool> {
    for (player, &moves) in game.shape().iter().enumerate() {
        for told in 0..moves {
            budget.check()?;
            let draws = || lottery.draws.iter().filter(|(profile, _)| profile[player] == told);
            let columns: Vec<usize> = draws().map(|(profile, _)| game.column_of(player, profile)).collect();
            let belief = weights(draws());
            let earned = |own: usize| belief.scaled_dot(|draw| &game.view(player)[(own, columns[draw])]);
            let obedient = earned(told);
            if (0..moves).any(|instead| earned(instead) > obedient) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
