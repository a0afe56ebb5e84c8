//! What happens when players follow given behaviours.

use std::rc::Rc;
use std::sync::Arc;

use super::built::{Built, built, with_perfect_recall};
use super::layout;
use crate::diagnostic::{Result, error};
use crate::eval::games::sequential::Play;
use crate::eval::limits::check_items;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{distribution, per_player};
use crate::math::Rational;
use crate::model::sequential::{Edge, SetId};
use crate::solve::sequential::expectation;
use crate::solve::sequential::unfold::{Reach, unfold};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("outcomes(g, profile)", outcomes)
            .with_letters(super::letters::outcomes)
            .about(
                "What can happen under the profile: a list of `{choices, probability, payoffs}`, \
                 where `choices` lists the values chosen and drawn.",
            )
            .example(
                "game guess {\n  players a\n  play {\n    chance coin in 1..2 secretly\n    a \
                 chooses call in 1..2\n    if call == coin { pay 1 }\n  }\n}\nassert [o.choices \
                 for o in outcomes(guess, {a: seen => 2})] == [[1, 2], [2, 2]]",
            ),
    ]
}

/// Reads the argument `profile`.
pub fn profile(call: &mut Call, game: &Built, reach: Reach) -> Result<Rc<Play>> {
    let given = call.value("profile").clone();
    let parts = call.get("profile", |_, role| per_player(&given, role, &game.players))?;
    play_of(call, game, &parts, reach)
}

/// Follows each player's part on a graph that tells apart all the histories that the parts do.
pub fn play_of(
    call: &mut Call,
    game: &Built,
    parts: &[Option<&Value>],
    reach: Reach,
) -> Result<Rc<Play>> {
    if let Some(play) = already_solved(game, parts) {
        return Ok(play);
    }
    let budget = call.budget().clone();
    let unfolded =
        unfold(game.model(), reach, &budget, |set, path| ask(call, game, parts, set, path));
    let (tree, profile) = unfolded.map_err(|error| call.blame("profile", error))?;
    Ok(game.play(Arc::new(tree), profile).into())
}

/// Behaviours that were all computed on one graph of this game need no unfolding.
fn already_solved(game: &Built, parts: &[Option<&Value>]) -> Option<Rc<Play>> {
    let own_play = |(player, part): (usize, &Option<&Value>)| match part {
        Some(Value::Behaviour(behaviour)) if behaviour.player == player => {
            Some(behaviour.play.clone())
        }
        _ => None,
    };
    let plays: Vec<Rc<Play>> = parts.iter().enumerate().map(own_play).collect::<Option<_>>()?;
    let first = &plays[0];
    let fits = |play: &Rc<Play>| {
        (Rc::ptr_eq(&play.arena, &game.arena) || play.arena == game.arena)
            && play.game == first.game
    };
    plays.iter().all(fits).then(|| {
        if plays.iter().all(|play| Rc::ptr_eq(play, first)) {
            return first.clone();
        }
        let sets = first.game.graph.sets().iter();
        let mixes = sets.flat_map(|set| &plays[set.player as usize].profile[set.moves()]);
        let is_approximate = plays.iter().any(|play| play.is_approximate);
        Rc::new(Play { is_approximate, ..game.play(first.game.clone(), mixes.cloned().collect()) })
    })
}

fn ask(
    call: &mut Call,
    game: &Built,
    parts: &[Option<&Value>],
    set: SetId,
    path: &[Edge],
) -> Result<Vec<Rational>> {
    let player = game.model().graph.player(set);
    let moves = game.arena.moves(set);
    let name = || game.players.name(player);
    let answer = match parts[player] {
        Some(function) if function.is_function() => {
            call.machine.call(function, [game.arena.seen(set, path)], call.span)?
        }
        Some(constant) => constant.clone(),
        None => return Err(error!(Missing, "this profile does not say what `{}` plays", name())),
    };
    let mix = distribution(&answer, moves, "this mix", |label| moves.find(label, "legal move"));
    mix.map(Vec::from).map_err(|mut error| {
        let seen = game.arena.seen_text(set, path);
        error.message = format!("where `{}` has seen {seen}, {}", name(), error.message);
        error
    })
}

pub fn payoffs(call: &mut Call) -> Result<Value> {
    let game = built(call)?;
    let play = profile(call, &game, Reach::Played)?;
    play.payoffs_value(&expectation::payoffs(&play.game, &play.profile, call.budget())?)
}

pub fn regret(call: &mut Call) -> Result<Value> {
    let game = with_perfect_recall(call)?;
    let play = profile(call, &game, Reach::OneDeviation)?;
    play.number(&expectation::best_deviation(&play.game, &play.profile, call.budget())?.gain)
}

fn outcomes(call: &mut Call) -> Result<Value> {
    let game = built(call)?;
    let play = profile(call, &game, Reach::Played)?;
    let outcomes = expectation::outcomes(&play.game, &play.profile, call.budget())?;
    check_items(outcomes.iter().map(|outcome| outcome.steps.len() / 2 + game.players.len()).sum())?;
    let keys = ["choices", "probability", "payoffs"].map(Value::from);
    let listed = outcomes.iter().map(|outcome| {
        let choices = Value::list(outcome.steps.iter().map(|&step| game.arena.label(step)));
        Ok(Value::map(keys.iter().zip([
            choices,
            play.number(&outcome.probability)?,
            game.players.paired(&outcome.payoffs),
        ])))
    });
    Ok(Value::list(listed.collect::<Result<Vec<_>>>()?)
        .shown_as(move |_| layout::outcomes(&play, &outcomes)))
}
