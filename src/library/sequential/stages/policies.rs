//! Reads a profile whose behaviours do not depend on history, and so fit the merged graph.

use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::games::sequential::{Arena, Behaviour, Play, Sequential, Stage, first_paths};
use crate::eval::{Call, Value};
use crate::library::sequential::built::{Built, unbuilt};
use crate::library::shared::arguments::distribution;
use crate::math::Rational;
use crate::model::sequential::{NodeId, SetId};
use crate::solve::sequential::size::size;

/// In a larger tree, the behaviour of another game goes by its stages and not by its histories.
const MOST_HISTORIES: usize = 1_000_000;

pub enum Part<'a> {
    Missing,
    Constant(&'a Value),
    Policy(&'a Value),
    /// It was computed on a graph like this one.
    Own(&'a Play),
    /// It was computed for another game that has these stages.
    ByStage(&'a Behaviour),
}

/// Says which players may leave their behaviours on the way to a set.
pub type Freedom = Box<dyn Fn(usize) -> bool>;

/// Gives `None` if some behaviour may depend on history.
pub fn stationary<'a>(
    call: &Call,
    game: &Built,
    parts: &[Option<&'a Value>],
) -> Result<Option<Vec<Part<'a>>>> {
    let arena = &game.arena;
    let goes_by_stage = |other: &Arena| -> Result<bool> {
        let first = arena.stages.roots().next_back().and_then(|root| arena.stages.at(root));
        Ok(arena.has_loops
            || first.is_some_and(|first| other.stages.node_of(&first).is_some())
                && (other.has_loops
                    || unbuilt(call)?.starts_in_a_stage()
                    || size(&arena.model, call.budget())?.histories > MOST_HISTORIES.into()))
    };
    let read = |(player, part): (usize, &Option<&'a Value>)| {
        Ok(match *part {
            None => Some(Part::Missing),
            Some(Value::Policy(rule)) => Some(Part::Policy(rule)),
            Some(Value::Behaviour(own)) if Arc::ptr_eq(&own.play.game, &own.play.arena.model) => {
                match own.player == player && own.play.arena.is_shaped_like(arena) {
                    true => Some(Part::Own(&own.play)),
                    false => goes_by_stage(&own.play.arena)?.then_some(Part::ByStage(own)),
                }
            }
            Some(other) => (!other.is_function()).then_some(Part::Constant(other)),
        })
    };
    parts.iter().enumerate().map(read).collect()
}

/// The same graph as the game's, with the stage of each set.
pub fn located(call: &mut Call, game: &Built) -> Result<Rc<Arena>> {
    let source: Rc<Sequential> = unbuilt(call)?;
    if game.arena.is_from_file() {
        return Err(error!(
            NotApplicable,
            "`{}` comes from a file, and so has no stages", game.name
        ));
    }
    match game.arena.is_looping() {
        true => source.stages_with_whereabouts(call.machine),
        false => source.tree(true, call.machine),
    }
}

fn stage_words(stage: Option<&Stage>) -> String {
    stage.map_or("before any stage".into(), |stage| format!("in {}", stage.text()))
}

/// "in turn(3, 0), having seen [5]"
pub fn situation_words(stage: Option<&Stage>, seen: &Value) -> String {
    match seen.length() {
        Some(0) => stage_words(stage),
        _ => format!("{}, having seen {}", stage_words(stage), seen.brief()),
    }
}

/// The error for a policy that would see more than its player does.
pub fn peeking(player: &str, stages: [Option<&Stage>; 2]) -> Diagnostic {
    let [first, second] = stages.map(stage_words);
    error!(
        Knowledge,
        "a policy would see hidden state: `{player}` cannot tell being {first} from being {second}"
    )
    .help("give a function of what the player has seen, without `policy`")
}

/// The stage of a set and what has been seen in it. The arena must have its whereabouts.
fn situation(arena: &Arena, player: &str, set: SetId) -> Result<(Option<Stage>, Value)> {
    let (state, seen) = &arena.whereabouts.sets[set as usize];
    let stage = arena.stages.stage(*state);
    match arena.whereabouts.straddling.get(&set) {
        Some(&other) => Err(peeking(player, [stage.as_ref(), arena.stages.stage(other).as_ref()])),
        None => Ok((stage, seen.clone())),
    }
}

/// Asks a policy, or a behaviour of another game, what it plays at a set.
pub fn mix_by_stage(
    call: &mut Call,
    game: &Built,
    located: &Arena,
    part: &Part,
    set: SetId,
) -> Result<Vec<Rational>> {
    let name = game.players.name(located.model.graph.player(set));
    let (stage, seen) = situation(located, &name, set)?;
    let (moves, place) = (located.moves(set), || situation_words(stage.as_ref(), &seen));
    let answer = match part {
        Part::Policy(rule) => {
            let state = Stage::as_map(stage.as_ref(), Some(&seen));
            let answer = call.machine.call(rule, [state], call.span);
            answer
                .map_err(|error| error.related(call.span, format!("asking `{name}` {}", place())))?
        }
        Part::ByStage(Behaviour { play, player }) => {
            let (other, seen) = (&play.arena, seen.as_items().unwrap_or_default());
            let root =
                stage.as_ref().map_or(Some(other.model.entry.to), |own| other.stages.node_of(own));
            let find = |root| other.find_set_within(root, *player, &seen, call.budget());
            let Some(own) = root.map(find).transpose()?.flatten() else {
                let error =
                    error!(Missing, "the behaviour given for `{name}` has no move {}", place());
                return Err(
                    error.help("it was computed for a game in which play never comes there")
                );
            };
            let (labels, shares) = play.mix(own);
            Value::map(labels.iter().zip(shares).filter(|(_, share)| !share.is_zero()))
        }
        Part::Missing | Part::Constant(_) | Part::Own(_) => unreachable!("it needs no stage"),
    };
    let mix = distribution(&answer, moves, "this mix", |label| moves.find(label, "legal move"));
    mix.map(Vec::from).map_err(|mut error| {
        error.message = format!("for `{name}` {}, {}", place(), error.message);
        error
    })
}

/// Each player is asked at the sets that play can reach under one of the freedoms, in which they
/// have none themselves. At other sets they take the first move, unless the search `is_thorough`.
pub fn follow(
    call: &mut Call,
    game: &Built,
    parts: &[Part],
    freedoms: &[Freedom],
    is_thorough: bool,
) -> Result<Play> {
    let needs_stages = parts.iter().any(|part| matches!(part, Part::Policy(_) | Part::ByStage(_)));
    let arena = if needs_stages { located(call, game)? } else { game.arena.clone() };
    let (model, graph) = (game.model(), &game.model().graph);
    let mut profile = arena.looping().first_moves();
    let mut is_asked = vec![false; graph.sets().len()];
    for is_free in freedoms {
        let mut is_reached = vec![false; graph.node_count()];
        let mut pending: Vec<NodeId> = vec![model.entry.to];
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut is_reached[node as usize], true) {
                continue;
            }
            call.budget().check()?;
            let bound = graph.set_of(node).filter(|&set| !is_free(graph.player(set)));
            if let Some(set) = bound
                && !std::mem::replace(&mut is_asked[set as usize], true)
            {
                let mix = match &parts[graph.player(set)] {
                    Part::Own(play) => play.profile[graph.moves(set)].into(),
                    Part::Missing => return Err(missing(&game.players.name(graph.player(set)))),
                    Part::Constant(mix) => constant(game, mix, set)?,
                    part => mix_by_stage(call, game, &arena, part, set)?,
                };
                profile[graph.moves(set)].clone_from_slice(&mix);
            }
            let is_taken = |index| {
                is_thorough || bound.is_none_or(|set| !profile[graph.place(set, index)].is_zero())
            };
            let edges = graph.edges(node).iter().enumerate().rev();
            pending.extend(edges.filter(|&(index, _)| is_taken(index)).map(|(_, edge)| edge.to));
        }
    }
    let is_approximate = parts.iter().any(|part| match part {
        Part::Own(play) => play.is_approximate,
        Part::ByStage(behaviour) => behaviour.play.is_approximate,
        _ => false,
    });
    Ok(Play { is_approximate, ..game.play(model.clone(), profile) })
}

pub fn missing(player: &str) -> Diagnostic {
    error!(Missing, "this profile does not say what `{player}` plays")
}

fn constant(game: &Built, mix: &Value, set: SetId) -> Result<Vec<Rational>> {
    let (arena, moves) = (&game.arena, game.arena.moves(set));
    let mix = distribution(mix, moves, "this mix", |label| moves.find(label, "legal move"));
    mix.map(Vec::from).map_err(|mut error| {
        let name = game.players.name(arena.model.graph.player(set));
        let mention = |own: SetId, path: &[_]| {
            let place = match own == set {
                true if arena.has_loops => format!("is in {}", arena.situation_text(set, path)),
                true => format!("has seen {}", arena.seen_text(set, path)),
                false => return true,
            };
            error.message = format!("where `{name}` {place}, {}", error.message);
            false
        };
        first_paths(&arena.model, |_, _| true, mention);
        error
    })
}
