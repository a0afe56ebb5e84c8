//! What a player can be sure of, found stage by stage: against policies, or against a rival.

use super::profiles::Following;
use crate::diagnostic::{Code, Result, error};
use crate::eval::Call;
use crate::eval::games::sequential::{Circuit, Hiding, Replay, Sequential, Starts};
use crate::eval::value::SET_HINT;
use crate::math::algebra::{Formula, Letters};
use crate::model::formulas::{Domain, Move};
use crate::solve::sequential::letters::decisions::most;
use crate::solve::sequential::letters::expectation::{follow, sorted_out};
use crate::solve::sequential::letters::laps::{Lap, endless_loop, has_constant_sum};
use crate::solve::sequential::letters::parts::Parts;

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
        lap.exits.push(following.replay.scene(&ending.history)?.exit(ending.probability, starts));
    }
    for situation in situations {
        let Domain::Listed(count) = situation.choice.domain else { return Ok(None) };
        let after =
            |own| rest_of_lap(following, player, situation.after(&Move::Listed(own)), starts);
        let Some(moves) = (0..count).map(after).collect::<Result<_>>()? else { return Ok(None) };
        lap.choices.push((player, moves));
    }
    Ok(Some(lap))
}

/// Gives `None` if a behaviour depends on history, the player has a move on an interval, or the
/// stages are too many.
pub fn best_by_laps(following: &mut Following, player: usize) -> Result<Option<Formula>> {
    if !following.is_stationary() {
        return Ok(None);
    }
    let circuit = Circuit::new(|start, starts| {
        following.start_lap(start);
        rest_of_lap(following, player, vec![(Vec::new(), Formula::ONE)], starts)
    });
    let circuit = circuit
        .or_else(|error| if error.code == Code::TooLarge { Ok(None) } else { Err(error) })?;
    let Replay { game, machine, .. } = &following.replay;
    circuit.map(|circuit| sure_of(game, &circuit, player, &machine.letters)).transpose()
}

/// What is known of a game with listed moves.
pub enum Survey {
    Finite(Parts),
    /// It loops, and has this value.
    Looping(Formula),
}

/// Gives `None` if some move is on an interval.
pub fn survey(game: &Sequential, call: &mut Call) -> Result<Option<Survey>> {
    let looping = match Parts::new(&mut Replay::new(game, call.machine)) {
        Err(error) if error.code == Code::Endless => error,
        parts => return Ok(parts?.map(Survey::Finite)),
    };
    let letters = call.letters();
    let value = match game.players.len() {
        1 => best_by_laps(&mut Following::new(game, call)?, 0)?,
        2 if let Some(circuit) = Replay::new(game, call.machine).circuit(Hiding::Refused)?
            && has_constant_sum(&circuit.laps, game.is_discounted(), &letters)? =>
        {
            Some(sure_of(game, &circuit, 0, &letters)?)
        }
        _ => None,
    };
    Ok(Some(Survey::Looping(value.ok_or(looping)?)))
}

fn sure_of(
    game: &Sequential,
    circuit: &Circuit,
    player: usize,
    letters: &Letters,
) -> Result<Formula> {
    circuit.check_endless_play(game, letters)?;
    if game.has_endless_draws() && !endless_loop(&circuit.laps, letters)?.is_empty() {
        let error = error!(
            Endless,
            "with letters, a best play needs a `discount` if it can go on for ever"
        );
        return Err(error.help(SET_HINT));
    }
    Ok(most(&circuit.laps, player, letters)?)
}
