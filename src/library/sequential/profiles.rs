//! What happens when players follow given behaviours.

use std::rc::Rc;
use std::sync::Arc;

use super::built::{Built, built, recalling, unbuilt};
use super::stages::policies::{Freedom, Part, follow, located, missing, mix_by_stage, stationary};
use super::{layout, stages};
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

/// Approximate shares must add up to 1 to within this.
const ROUNDING: f64 = 1e-6;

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

/// Where the behaviours of a profile are asked for their moves.
#[derive(Clone, Copy)]
pub enum Asked {
    OnThePath,
    /// They are asked wherever this player can lead play, and that player is not asked.
    OthersThan(usize),
    AfterOneDeviation,
    /// Each is asked wherever its own moves can lead.
    AfterAnyDeviations,
    Everywhere,
}

impl Asked {
    fn freedoms(self, players: usize) -> Vec<Freedom> {
        let only = |free: usize| Box::new(move |player| player == free) as Freedom;
        match self {
            Self::OnThePath => vec![only(players)],
            Self::OthersThan(free) => vec![only(free)],
            Self::AfterOneDeviation => (0..=players).rev().map(only).collect(),
            Self::AfterAnyDeviations | Self::Everywhere => (0..players)
                .map(|bound| Box::new(move |player| player != bound) as Freedom)
                .collect(),
        }
    }

    fn reach(self) -> Reach {
        match self {
            Self::OnThePath => Reach::Played,
            Self::OthersThan(_) | Self::AfterOneDeviation => Reach::OneDeviation,
            Self::AfterAnyDeviations => Reach::All,
            Self::Everywhere => Reach::EverySet,
        }
    }
}

/// The argument `profile`, which may be left out where nobody else chooses.
fn given_profile(call: &Call) -> Value {
    if call.is_absent("profile") {
        Value::map::<Value, Value>([])
    } else {
        call.value("profile").clone()
    }
}

/// Reads the argument `profile`.
pub fn profile(call: &mut Call, game: &Built, asked: Asked) -> Result<Rc<Play>> {
    let given = given_profile(call);
    let parts = call.get("profile", |_, role| per_player(&given, role, &game.players))?;
    play_of(call, game, &parts, asked).map_err(|error| call.blame("profile", error))
}

/// Reads the game and the profile, on the graph of stages wherever the behaviours allow that.
pub fn staged_profile(call: &mut Call, asked: Asked) -> Result<(Built, Rc<Play>)> {
    let (source, given) = (unbuilt(call)?, given_profile(call));
    let mut parts = call.get("profile", |_, role| per_player(&given, role, &source.players))?;
    if let Asked::OthersThan(player) = asked {
        parts[player] = None;
    }
    let mut game = match parts.iter().any(|part| matches!(part, Some(Value::Policy(_)))) {
        true => Built::on(&source, source.stages_with_whereabouts(call.machine)?),
        false => Built::staged(&source, call.machine)?,
    };
    if source.is_discounted() && !game.arena.has_loops && stationary(call, &game, &parts)?.is_none()
    {
        game = Built::new(&source, call.machine)?;
    }
    let play = play_of(call, &game, &parts, asked).map_err(|error| call.blame("profile", error))?;
    Ok((game, play))
}

/// Follows each player's part on a graph that tells apart all the histories that the parts do.
pub fn play_of(
    call: &mut Call,
    game: &Built,
    parts: &[Option<&Value>],
    asked: Asked,
) -> Result<Rc<Play>> {
    if let Some(play) = already_solved(game, parts) {
        return Ok(play);
    } else if let Some(parts) = stationary(call, game, parts)? {
        let is_thorough = matches!(asked, Asked::Everywhere);
        return follow(call, game, &parts, &asked.freedoms(parts.len()), is_thorough).map(Rc::new);
    } else if game.arena.has_loops {
        let error = error!(
            Endless,
            "`{}` has endlessly many histories, so a behaviour cannot go by them", game.name
        );
        return Err(
            error.help("give a bare move, a mix, or `policy(s => …)`, which looks at the stage")
        );
    }
    let has_policy = parts.iter().any(|part| matches!(part, Some(Value::Policy(_))));
    let arena = if has_policy { located(call, game)? } else { game.arena.clone() };
    let budget = call.budget().clone();
    let mut is_approximate = false;
    let (tree, profile) = unfold(game.model(), asked.reach(), &budget, |set, path| {
        let player = game.model().graph.player(set);
        match parts[player] {
            _ if matches!(asked, Asked::OthersThan(free) if free == player) => {
                Ok((0..arena.moves(set).len())
                    .map(|place| usize::from(place == 0).into())
                    .collect())
            }
            None => Err(missing(&game.players.name(player))),
            Some(Value::Policy(rule)) => mix_by_stage(call, game, &arena, &Part::Policy(rule), set),
            Some(part) => ask(call, game, part, (set, path), &mut is_approximate),
        }
    })?;
    Ok(Rc::new(Play { is_approximate, ..game.play(Arc::new(tree), profile) }))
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
            && (Arc::ptr_eq(&play.game, &first.game) || play.game == first.game)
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

/// A mix with approximate shares stands for the nearest fractions, scaled to add up to 1.
fn ask(
    call: &mut Call,
    game: &Built,
    part: &Value,
    (set, path): (SetId, &[Edge]),
    is_approximate: &mut bool,
) -> Result<Vec<Rational>> {
    let moves = game.arena.moves(set);
    let mut answer = match part.is_function() {
        true => call.machine.call(part, [game.arena.seen(set, path)], call.span)?,
        false => part.clone(),
    };
    if let Value::Map(shares) = &answer
        && shares.values().any(|share| matches!(share, Value::Approximate(_)))
        && let Some(near) = shares.values().map(Value::as_rational).collect::<Option<Vec<_>>>()
        && let total = near.iter().sum::<Rational>()
        && (total.to_f64() - 1.0).abs() < ROUNDING
    {
        *is_approximate = true;
        answer = Value::map(shares.keys().zip(near.iter().map(|share| share / &total)));
    }
    let mix = distribution(&answer, moves, "this mix", |label| moves.find(label, "legal move"));
    mix.map(Vec::from).map_err(|mut error| {
        let name = game.players.name(game.model().graph.player(set));
        let seen = game.arena.seen_text(set, path);
        error.message = format!("where `{name}` has seen {seen}, {}", error.message);
        error
    })
}

pub fn payoffs(call: &mut Call) -> Result<Value> {
    let (game, play) = staged_profile(call, Asked::OnThePath)?;
    if game.arena.is_looping() {
        return stages::payoffs(&game, &play, call.budget());
    }
    play.payoffs_value(&expectation::payoffs(&play.game, &play.profile, call.budget())?)
}

pub fn regret(call: &mut Call) -> Result<Value> {
    let (game, play) = staged_profile(call, Asked::AfterOneDeviation)?;
    let game = recalling(call, game)?;
    if game.arena.is_looping() {
        return stages::regret(&game, &play, call.budget());
    }
    play.number(&expectation::best_deviation(&play.game, &play.profile, call.budget())?.gain)
}

fn outcomes(call: &mut Call) -> Result<Value> {
    let game = built(call)?;
    let play = profile(call, &game, Asked::OnThePath)?;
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
