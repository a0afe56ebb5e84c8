//! What players can reach with a mediator, a commitment or a contract.

use crate::diagnostic::wording::listed;

use super::arguments::{game, pure_profile_value, two_player_game};
use super::equilibria::equilibrium_value;
use super::layout;
use crate::diagnostic::{Result, error};
use crate::eval::games::Strategic;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{per_player, player};
use crate::render::numbers::as_written;
use crate::solve::strategic::correlated::{self, Lottery};

use crate::solve::strategic::{bargaining, commitment, zero_sum};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("correlated(g)", correlated)
            .about(
                "A correlated equilibrium with the largest total payoff: `{draws: [{moves, \
                 probability}], payoffs}`.",
            )
            .example(
                "game chicken { symmetric payoffs = [[6, 2], [7, 0]] }\nassert \
                 correlated(chicken).payoffs.row == 21/4",
            ),
        Builtin::new("commit(g, leader?)", commit)
            .about(
                "A strong Stackelberg equilibrium: the best mix for one of two players to commit \
                 to, and the other's best response, with ties broken in the leader's favour. It \
                 is `{mix, payoffs}`.",
            )
            .example(
                "game meeting { payoffs = [[(2, 1), (0, 0)], [(0, 0), (1, 2)]] }\nassert \
                 commit(meeting, \"column\").payoffs.column == 2",
            ),
        Builtin::new("bargain(g, disagreement:)", bargain)
            .about(
                "Nash's bargaining solution for two players who can sign a contract: `{draws, \
                 payoffs}`. `disagreement` is `{player: payoff}`, by default what each can \
                 guarantee alone.",
            )
            .example(
                "game meeting { payoffs = [[(2, 1), (0, 0)], [(0, 0), (1, 2)]] }\nassert \
                 bargain(meeting).payoffs == {row: 3/2, column: 3/2}",
            ),
    ]
}

fn lottery_value(game: &Strategic, lottery: &Lottery) -> Value {
    let draws = lottery.draws.iter().map(|(profile, chance)| {
        Value::map([("moves", pure_profile_value(game, profile)), ("probability", chance.into())])
    });
    Value::map([("draws", Value::list(draws)), ("payoffs", game.players.paired(&lottery.payoffs))])
}

fn correlated(call: &mut Call) -> Result<Value> {
    const CLAIM: &str =
        "no correlated equilibrium pays more in total, though others may pay as much";
    let game = game(call)?;
    let lottery = correlated::correlated(&game.model, call.budget())?;
    Ok(lottery_value(&game, &lottery)
        .shown_as(move |_| layout::lottery(&game, &lottery, &lottery, CLAIM)))
}

fn commit(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "correlated")?;
    let leader = player(call, "leader", &game.players)?;
    let found = commitment::commit(&game.model, leader, call.budget())?;
    let name = game.players.name(leader);
    let claim = format!("no commitment pays {name} more, though others may pay as much");
    Ok(equilibrium_value(&game, &found.outcome)?.shown_as(move |_| {
        layout::equilibria(&game, std::slice::from_ref(&found.outcome), &found, &claim)
    }))
}

fn bargain(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "correlated")?;
    let given =
        call.optional("disagreement", |value, role| per_player(value, role, &game.players))?;
    let fallback = |player: usize| match given.as_ref().and_then(|given| given[player]) {
        Some(payoff) => {
            call.get("disagreement", |_, _| payoff.exact("a disagreement payoff").cloned())
        }
        None => Ok(zero_sum::solve(game.model.view(player), call.budget())?.into_inner().value),
    };
    let disagreement = [fallback(0)?, fallback(1)?];
    let point = listed(disagreement.iter().map(as_written(&game.players)), "and");
    let proof = bargaining::bargain(&game.model, &disagreement, call.budget())?;
    let Some(lottery) = (*proof).clone() else {
        let error =
            error!(BadValue, "no contract gives the players their disagreement payoffs of {point}");
        return Err(call.blame("disagreement", error));
    };
    let claim = format!("the only bargaining payoffs, where disagreement pays {point}");
    Ok(lottery_value(&game, &lottery)
        .shown_as(move |_| layout::lottery(&game, &lottery, &proof, &claim)))
}
