//! The coalition game of a strategic game, after von Neumann and Morgenstern.
//!
//! A coalition is worth the value of the zero-sum game in which it picks a joint move to raise its
//! total payoff, and the rest pick one to lower it. That is a game for each coalition, or one over
//! multisets of moves for each size where the strategic game is stored by counts.

use crate::math::{Budget, Failure, Matrix, Rational, Stop};
use crate::model::coalition::{MAX_LISTED_PLAYERS, WorthTable, members};
use crate::model::profiles::{multiset_count, next_multiset};
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::solve::Solved;
use crate::solve::strategic::zero_sum;

pub fn coalitional(game: &StrategicGame, budget: &Budget) -> Solved<WorthTable> {
    let players = game.players();
    if players > MAX_LISTED_PLAYERS {
        return Err(Failure::TooLarge { what: "coalitions", limit: 1 << MAX_LISTED_PLAYERS });
    }
    let mut worths = vec![Rational::ZERO];
    if !game.is_stored_by_counts() {
        for mask in 1..1 << players {
            budget.report("coalitions", mask as u64, Some(1 << players))?;
            worths.push(value(&gains_of_members(game, mask, budget)?, budget)?);
        }
        return Ok(WorthTable::new(worths));
    }
    let multisets = |size| multiset_count(game.shape()[0], size).unwrap_or(usize::MAX);
    if multisets(players / 2).saturating_mul(multisets(players.div_ceil(2))) > MAX_PAYOFFS {
        return Err(Failure::TooLarge { what: "pairs of joint moves", limit: MAX_PAYOFFS });
    }
    for size in 1..=players {
        budget.report("sizes of coalition", size as u64 - 1, Some(players as u64))?;
        let cells = gains_of_size(game, size, budget)?;
        worths
            .push(value(&Matrix::new(multisets(size), multisets(players - size), cells), budget)?);
    }
    let by_size = |mask: usize| worths[mask.count_ones() as usize].clone();
    Ok(WorthTable::new((0..1 << players).map(by_size).collect()))
}

fn value(gains: &Matrix, budget: &Budget) -> Solved<Rational> {
    let floor = (0..gains.rows()).filter_map(|row| gains.row(row).iter().min()).max();
    budget.check()?;
    let ceiling = (0..gains.columns()).filter_map(|column| gains.column(column).max()).min();
    match floor {
        Some(saddle) if floor == ceiling => Ok(saddle.clone()),
        _ => Ok(zero_sum::solve(gains, budget)?.into_inner().value),
    }
}

/// The coalition's total, with a row for each of its joint moves and a column for each of the
/// rest's.
fn gains_of_members(game: &StrategicGame, mask: usize, budget: &Budget) -> Result<Matrix, Stop> {
    let shape = game.shape();
    let strides =
        Vec::from_iter((1..=shape.len()).map(|later| shape[later..].iter().product::<usize>()));
    // What each joint move of a side adds to the number of a profile.
    let offsets = |side: usize| {
        members(side).fold(vec![0], |offsets, player| {
            let steps = (0..shape[player]).map(|choice| choice * strides[player]);
            offsets.iter().flat_map(|offset| steps.clone().map(move |step| offset + step)).collect()
        })
    };
    let (rows, columns) = (offsets(mask), offsets(((1 << shape.len()) - 1) ^ mask));
    let mut cells = Vec::with_capacity(rows.len() * columns.len());
    for profile in rows.iter().flat_map(|row| columns.iter().map(move |column| row + column)) {
        budget.check()?;
        let payoff = |player: usize| {
            let (moves, stride) = (shape[player], strides[player]);
            let earlier = profile / stride;
            let later = profile % stride;
            &game.view(player)[(earlier % moves, earlier / moves * stride + later)]
        };
        cells.push(members(mask).map(payoff).sum());
    }
    Ok(Matrix::new(rows.len(), columns.len(), cells))
}

/// The total of `size` players, for each multiset of their moves and then each of the rest's.
fn gains_of_size(
    game: &StrategicGame,
    size: usize,
    budget: &Budget,
) -> Result<Vec<Rational>, Stop> {
    let moves = game.shape()[0];
    let mut profile = vec![0; game.players()];
    let mut cells = Vec::new();
    loop {
        budget.check()?;
        let mut total = Rational::ZERO;
        let mut first = 0;
        for alike in profile[..size].chunk_by(|one, other| one == other) {
            total += game.payoff(first, &profile) * Rational::from(alike.len());
            first += alike.len();
        }
        cells.push(total);
        let (own, rest) = profile.split_at_mut(size);
        if !next_multiset(rest, moves) {
            rest.fill(0);
            if !next_multiset(own, moves) {
                return Ok(cells);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_definition(game: &StrategicGame) -> WorthTable {
        let everyone = (1 << game.players()) - 1;
        let joint_moves = |side: usize| members(side).map(|player| game.shape()[player]).product();
        let worth = |mask: usize| {
            let gains =
                Matrix::from_fn(joint_moves(mask), joint_moves(everyone ^ mask), |row, column| {
                    let mut codes = [column, row];
                    let profile =
                        Vec::from_iter(game.shape().iter().enumerate().map(|(player, moves)| {
                            let code = &mut codes[mask >> player & 1];
                            std::mem::replace(code, *code / moves) % moves
                        }));
                    members(mask).map(|player| game.payoff(player, &profile)).sum()
                });
            zero_sum::solve(&gains, &Budget::default()).unwrap().into_inner().value
        };
        WorthTable::new((0..=everyone).map(worth).collect())
    }

    #[test]
    fn each_worth_is_the_value_against_the_rest() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..60 {
            let (players, moves) = (random.usize(1..5), random.usize(1..4));
            let shape = (0..players).map(|_| random.usize(1..4)).collect();
            let mut payoff = || Rational::new(random.i64(-5..6), random.i64(1..3));
            let view =
                Matrix::from_fn(moves, multiset_count(moves, players - 1).unwrap(), |_, _| {
                    payoff()
                });
            for game in [
                StrategicGame::symmetric(players, view),
                StrategicGame::from_fn(shape, |_, _| payoff()),
            ] {
                assert_eq!(coalitional(&game, &Budget::default()), Ok(by_definition(&game)));
            }
        }
    }
}
