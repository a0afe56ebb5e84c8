//! What players can reach with a mediator, a commitment or a contract.

use std::rc::Rc;

use super::arguments::{equilibrium_value, game, pure_profile_value, two_player_game};
use super::layout as layouts;
use crate::diagnostic::{Result, error};
use crate::eval::games::Strategic;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{per_player, player};
use crate::math::Rational;
use crate::render::numbers::compact;
use crate::solve::strategic::correlated::{self, Lottery};
use crate::solve::strategic::expectation::{self, Equilibrium};
use crate::solve::strategic::{bargaining, commitment, zero_sum};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("correlated(g)", correlated)
            .about("A correlated equilibrium with the largest total payoff: `{draws: [{moves, probability}], payoffs}`.")
            .example("game chicken { symmetric payoffs = [[6, 2], [7, 0]] }\nassert correlated(chicken).payoffs.row == 21/4"),
        Builtin::new("commit(g, leader?)", commit)
            .about("The best mix for one of two players to announce, and the other's reply, with ties going the leader's way: `{mix, payoffs}`.")
            .example("game meeting { payoffs = [[(2, 1), (0, 0)], [(0, 0), (1, 2)]] }\nassert commit(meeting, \"column\").payoffs.column == 2"),
        Builtin::new("bargain(g, disagreement:)", bargain)
            .about("Nash's bargaining solution for two players who can sign a contract: `{draws, payoffs}`. `disagreement` is `{player: payoff}`, by default what each can guarantee alone.")
            .example("game meeting { payoffs = [[(2, 1), (0, 0)], [(0, 0), (1, 2)]] }\nassert bargain(meeting).payoffs == {row: 3/2, column: 3/2}"),
    ]
}

fn lottery_value(game: Rc<Strategic>, lottery: Lottery, claim: String) -> Value {
    let draws = lottery.draws.iter().map(|(profile, chance)| {
        Value::map([("moves", pure_profile_value(&game, profile)), ("probability", chance.into())])
    });
    Value::map([("draws", Value::list(draws)), ("payoffs", game.players.paired(&lottery.payoffs))])
        .shown_as(move |_| layouts::lottery(&game, &lottery, &claim))
}

fn correlated(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let lottery = correlated::correlated(&game.model, call.budget())?;
    Ok(lottery_value(
        game,
        lottery,
        "no correlated equilibrium pays more in total, though others may pay as much".into(),
    ))
}

fn commit(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "correlated")?;
    let leader = player(call, 1, &game.players)?;
    let mixes = Vec::from(commitment::commit(&game.model, leader, call.budget())?);
    let outcome = Equilibrium { payoffs: expectation::payoffs(&game.model, &mixes, call.budget())?, mixes };
    let claim =
        format!("no commitment pays {} more, though others may pay as much", game.players.name(leader));
    Ok(equilibrium_value(&game, &outcome)
        .shown_as(move |_| layouts::equilibria(&game, std::slice::from_ref(&outcome), &claim)))
}

fn bargain(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "correlated")?;
    let given =
        call.optional(1, |value, role| per_player(value, role, &game.players))?.unwrap_or(vec![None; 2]);
    let fallback = |player: usize| -> Result<Rational> {
        match given[player] {
            Some(payoff) => {
                payoff.exact("a disagreement payoff").cloned().map_err(|error| call.blame(1, error))
            }
            None => Ok(zero_sum::solve(game.model.view(player), call.budget())?.into_inner().value),
        }
    };
    let disagreement = [fallback(0)?, fallback(1)?];
    let point = format!("{} and {}", compact(&disagreement[0]), compact(&disagreement[1]));
    let Some(lottery) = bargaining::bargain(&game.model, &disagreement, call.budget())? else {
        return Err(call.blame(
            1,
            error!(BadValue, "no contract gives the players their disagreement payoffs of {point}"),
        ));
    };
    Ok(lottery_value(game, lottery, format!("the only bargaining payoffs, where disagreement pays {point}")))
}
