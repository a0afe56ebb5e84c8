//! The correlated equilibrium (Aumann, 1974) with the largest total payoff, for any number of
//! players.
//!
//! It is one linear program, with a variable for each profile and a row for each move that a player
//! might swap for another. Averaging over the players' places keeps an equilibrium of a symmetric
//! game and its total. So there, a variable for each multiset and one player's rows are enough.

use super::check::Correlation;
use super::programs::{add_up_to_one, optimum};
use crate::math::lp::{Domain, Program, Relation};
use crate::math::{Budget, Fractions, Rational, require_at_most};
use crate::model::profiles::{all_multisets, all_profiles, multiset_count, next_arrangement};
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::solve::{Checked, MAX_RESULTS, Solved};
use itertools::Itertools;

/// A larger program would take too long to solve.
const MAX_CELLS: usize = 60_000_000;
/// The simplex method keeps about this much for each variable, besides its column.
const VARIABLE_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lottery {
    /// The profiles are in the game's order, and each has a probability above zero.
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
        let weights = Fractions::new(&draws.iter().map(|(_, chance)| chance.clone()).collect_vec());
        let mut payoffs = Vec::new();
        for player in 0..game.players() {
            budget.check()?;
            payoffs.push(weights.dot(|draw| game.payoff(player, &draws[draw].0)));
        }
        Ok(Self { draws, payoffs })
    }
}

/// In a symmetric game the lottery is symmetric too.
pub fn correlated(game: &StrategicGame, budget: &Budget) -> Solved<Checked<Lottery>> {
    let sides = if game.is_symmetric() { 1 } else { game.players() };
    let profiles = profiles(game, sides, budget)?;
    let mut program = Program::new(profiles.iter().map(|_| Domain::NonNegative));
    add_up_to_one(&mut program, profiles.len());
    for player in 0..sides {
        let view = game.view(player);
        for (told, occasions) in
            occasions(game, player, &profiles, sides, budget)?.iter().enumerate()
        {
            for instead in (0..view.rows()).filter(|&instead| instead != told) {
                budget.check()?;
                let loss = |at: &Occasion| {
                    let loss = &view[(told, at.column)] - &view[(instead, at.column)];
                    (at.variable, loss * Rational::from(at.players))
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
    if sides == 1 {
        draws = in_every_order(draws)?;
    }
    let question = Correlation { game, total: best.value + &totals[0] };
    Checked::new(Lottery::new(game, draws, budget)?, &question, budget)
}

/// The profile of each variable, after checking that the program will fit. In a symmetric game,
/// where there is only one side, they are the sorted profiles.
fn profiles(game: &StrategicGame, sides: usize, budget: &Budget) -> Solved<Vec<Vec<usize>>> {
    let shape = game.shape();
    let count =
        if sides == 1 { multiset_count(shape[0], shape.len()) } else { game.profile_count() };
    let count = count.unwrap_or(usize::MAX);
    let rows: usize = shape[..sides].iter().map(|moves| moves.saturating_mul(moves - 1)).sum();
    require_at_most(count.saturating_mul(rows), MAX_CELLS, "cells in a linear program")?;
    let told = if sides == 1 { shape[0].min(shape.len()) } else { 1 };
    let terms = told * shape[..sides].iter().map(|moves| moves - 1).sum::<usize>();
    // Each variable has a float for every row, an integer for every term, and its profile.
    let per_variable = 8 * rows + 32 * terms + 8 * shape.len() + VARIABLE_BYTES;
    budget.afford("the linear program", count.saturating_mul(per_variable))?;
    Ok(if sides == 1 {
        all_multisets(shape[0], shape.len()).collect()
    } else {
        all_profiles(shape).collect()
    })
}

/// A variable under which some `players` are told one move, while the rest play `column`.
#[derive(Clone)]
struct Occasion {
    variable: usize,
    column: usize,
    players: usize,
}

/// Lists, for each move, the occasions on which `player` is told to play it.
fn occasions(
    game: &StrategicGame,
    player: usize,
    profiles: &[Vec<usize>],
    sides: usize,
    budget: &Budget,
) -> Solved<Vec<Vec<Occasion>>> {
    let mut by_move = vec![Vec::new(); game.shape()[player]];
    for (variable, profile) in profiles.iter().enumerate() {
        budget.check()?;
        // In a symmetric game every place has the same view, so the one side stands for them all.
        let (mut place, told) =
            if sides == 1 { (0, &profile[..]) } else { (player, &profile[player..=player]) };
        for alike in told.chunk_by(|a, b| a == b) {
            let column = game.column_of(place, profile);
            by_move[alike[0]].push(Occasion { variable, column, players: alike.len() });
            place += alike.len();
        }
    }
    Ok(by_move)
}

/// Shares each sorted profile's probability evenly among its orderings.
fn in_every_order(sorted: Vec<(Vec<usize>, Rational)>) -> Solved<Vec<(Vec<usize>, Rational)>> {
    let mut draws = Vec::new();
    for (mut profile, probability) in
        sorted.into_iter().filter(|(_, probability)| !probability.is_zero())
    {
        let first = draws.len();
        let limit = MAX_RESULTS.min(MAX_PAYOFFS / profile.len());
        loop {
            require_at_most(draws.len() + 1, limit, "draws")?;
            draws.push((profile.clone(), Rational::ZERO));
            if !next_arrangement(&mut profile) {
                break;
            }
        }
        let each = probability / Rational::from(draws.len() - first);
        draws[first..].iter_mut().for_each(|(_, share)| *share = each.clone());
    }
    Ok(draws)
}
