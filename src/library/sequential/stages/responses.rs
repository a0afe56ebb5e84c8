//! What a profile pays in a game that loops, and the best responses to it in any game.

use std::rc::Rc;

use super::values::{amount_value, exactly_if_quick};
use crate::diagnostic::{Result, error};
use crate::document::Document;
use crate::eval::games::GameKind;
use crate::eval::games::sequential::{Behaviour, Play};
use crate::eval::{Call, Subject, Value};
use crate::library::sequential::built::{Built, unbuilt};
use crate::library::sequential::layout;
use crate::library::sequential::profiles::{Asked, staged_profile};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{kind_of, player};
use crate::library::shared::claims::exact;
use crate::library::shared::wording::player_title;
use crate::math::Budget;
use crate::model::looping::LoopingGame;
use crate::render::numbers::payoff_in_prose;
use crate::solve::sequential::loops::reply::Reply;
use crate::solve::sequential::loops::{Amount, Hidden, Optimal};

/// A profile, with what every question about it needs.
struct Facing<'a> {
    game: &'a Built,
    play: &'a Play,
    model: LoopingGame,
    hidden: Hidden,
    budget: &'a Budget,
}

impl<'a> Facing<'a> {
    fn new(game: &'a Built, play: &'a Play, budget: &'a Budget) -> Result<Self> {
        let model = LoopingGame { rules: play.game.clone(), ..play.arena.looping() };
        Ok(Self { game, play, hidden: Hidden::new(&model, budget)?, model, budget })
    }

    fn solve(&self, player: usize, is_free: bool) -> Result<(Reply, Optimal, Amount)> {
        let (free, Self { model, hidden, play, budget, .. }) = (is_free.then_some(player), self);
        let reply = Reply::new(model, hidden, &play.profile, free, player, [], budget)?;
        let found = exactly_if_quick(self.game, budget, |within, work| {
            reply.solve(within, work).map(Some)
        })?;
        let found = found.expect("the work always has an answer");
        let amount = found.after(&reply.game, &[reply.game.rules.entry]);
        Ok((reply, found, amount))
    }

    fn value(&self, amount: Amount) -> Result<Value> {
        if self.play.is_approximate {
            self.play.number(&amount.number)
        } else {
            amount_value(amount)
        }
    }
}

pub fn payoffs(game: &Built, play: &Play, budget: &Budget) -> Result<Value> {
    let facing = Facing::new(game, play, budget)?;
    let payoff = |player| facing.value(facing.solve(player, false)?.2);
    Ok(game.players.paired((0..game.players.len()).map(payoff).collect::<Result<Vec<_>>>()?))
}

pub fn regret(game: &Built, play: &Play, budget: &Budget) -> Result<Value> {
    let (facing, mut most) = (Facing::new(game, play, budget)?, Amount::default());
    for player in 0..game.players.len() {
        let [best, earned] = [facing.solve(player, true)?.2, facing.solve(player, false)?.2];
        let bound =
            [best.bound, earned.bound].into_iter().flatten().reduce(|one, other| one + other);
        most.bound = [most.bound, bound.map(f64::next_up)].into_iter().flatten().reduce(f64::max);
        most.number = most.number.max(best.number - earned.number);
    }
    facing.value(most)
}

pub fn best_response(call: &mut Call) -> Result<Value> {
    if call.get(Subject, kind_of)? == GameKind::Strategic {
        let error = error!(
            NotApplicable,
            "`best_response` needs a sequential game, but this is a strategic one"
        );
        return Err(
            call.blame(Subject, error.help("`best_responses` lists the best moves in a table"))
        );
    }
    let player = player(call, "player", &unbuilt(call)?.players)?;
    let (game, play) = staged_profile(call, Asked::OthersThan(player))?;
    game.need_perfect_recall("`best_response`").map_err(|error| call.blame(Subject, error))?;
    let facing = Facing::new(&game, &play, call.budget())?;
    let (reply, found, amount) = facing.solve(player, true)?;
    let mut profile = play.profile.clone();
    for set in reply.game.graph().sets() {
        profile[play.game.graph.moves(set.origin)].clone_from_slice(&found.profile()[set.moves()]);
    }
    let (payoff, answered) =
        (facing.value(amount.clone())?, Rc::new(game.play(play.game.clone(), profile)));
    let (text, caption) = match &found {
        Optimal::Exact(proof) if !play.is_approximate => {
            let claim = "a best response. Others may be as good";
            (
                payoff_in_prose(&game.players, &amount.number),
                exact(Document::default(), proof, claim, [&amount.number].into_iter()),
            )
        }
        _ => (payoff.with_bound(), Document::default()),
    };
    let lead =
        format!("With a best response, {} gets {text}.", player_title(&game.players[player]));
    let behaviour = Value::Behaviour(Rc::new(Behaviour { play: answered.clone(), player }));
    Ok(Value::map([("payoff", payoff), ("behaviour", behaviour)]).shown_as(move |_| {
        Document::default()
            .paragraph(&lead)
            .then(layout::behaviour(&answered, player))
            .then(caption.clone())
    }))
}
