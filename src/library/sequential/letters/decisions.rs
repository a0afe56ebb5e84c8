//! What one player can get in a game that loops, while any others follow policies.

use itertools::Itertools;

use super::laps::too_many;
use super::profiles::Following;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::eval::games::sequential::{Starts, unending};
use crate::eval::value::SET_HINT;
use crate::math::algebra::Formula;
use crate::model::formulas::{Domain, Move};
use crate::solve::sequential::letters::decisions::{Lap, MOST_LAPS, endless_loop, most};
use crate::solve::sequential::letters::expectation::{follow, sorted_out};

/// Gives `None` if the player has a move on an interval.
fn rest_of_lap(
    following: &mut Following,
    player: usize,
    histories: Vec<(Vec<Move>, Formula)>,
    starts: &mut Starts,
) -> Result<Option<Lap>> {
    let reached = follow(following, histories, Some(player))?;
    let (endings, situations) = sorted_out(reached, &following.replay.machine.letters)?;
    let mut lap = Lap::default();
    for ending in endings {
        lap.exits.push(following.replay.scene(&ending.history)?.exit(
            ending.probability,
            player,
            starts,
        ));
    }
    for situation in situations {
        let Domain::Listed(count) = situation.choice.domain else { return Ok(None) };
        let after =
            |own| rest_of_lap(following, player, situation.after(&Move::Listed(own)), starts);
        let Some(moves) = (0..count).map(after).collect::<Result<_>>()? else { return Ok(None) };
        lap.choices.push(moves);
    }
    Ok(Some(lap))
}

/// `obstacle` has stopped the solver for trees. It stands, unless it is a loop that can be solved.
pub fn best_in_loop(
    following: &mut Following,
    player: usize,
    obstacle: Diagnostic,
) -> Result<Formula> {
    if obstacle.code != Code::Endless || !following.is_stationary() {
        return Err(obstacle);
    }
    let (mut starts, mut laps) = (Starts::from([None]), Vec::new());
    while let Some(start) = starts.get_index(laps.len()) {
        following.start_lap(start.as_ref());
        let lap = rest_of_lap(following, player, vec![(Vec::new(), Formula::ONE)], &mut starts)?;
        laps.push(lap.ok_or_else(|| obstacle.clone())?);
        if starts.len() > MOST_LAPS {
            return Err(too_many(MOST_LAPS, "stages for a player to choose in"));
        }
    }
    let game = following.replay.game;
    let stages =
        endless_loop(&laps).into_iter().filter_map(|lap| starts[lap].clone()).collect_vec();
    if game.is_discounted() || stages.is_empty() {
        return Ok(most(&laps, &following.replay.machine.letters)?);
    } else if !game.has_endless_draws() {
        return Err(unending(stages, false));
    }
    Err(error!(Endless, "with letters, a best play needs a `discount` if it can go on for ever")
        .help(SET_HINT))
}
