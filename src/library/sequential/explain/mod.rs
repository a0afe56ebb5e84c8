//! Sequential games: the roll-back, and the best deviation from a profile.

mod roll_back;

use std::rc::Rc;

use super::layout::behaviours;
use super::{built, optimal, profile};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::sequential::{Play, first_paths};
use crate::eval::{Call, Question, Value};
use crate::library::shared::arguments::within;
use crate::library::shared::steps::{
    MOST_LINES, label_name, omitting, operand, playing, shown, step, too_large, who, without_headings,
};
use crate::math::{Budget, Rational};
use crate::render::numbers::compact;
use crate::solve::sequential::expectation::{best_deviation, payoffs};
use crate::solve::sequential::unfold::Reach;
use crate::solve::sequential::worked::roll_back::{RollBack, roll_back};
use roll_back::table;

/// Edges times players.
const MOST_PAYOFFS: usize = 400_000;
const MOST_EQUILIBRIA: usize = 3;

/// The play behind a profile that a solver gave.
fn play_of(profile: &Value) -> Option<Rc<Play>> {
    match profile.entries("a profile").ok()?.values().next()? {
        Value::Behaviour(behaviour) => Some(behaviour.play.clone()),
        _ => None,
    }
}

fn is_small(play: &Play) -> bool {
    play.game.graph.edge_count().saturating_mul(play.game.players) <= MOST_PAYOFFS
}

/// For `optimal` too.
pub fn value(call: &mut Call, question: &Question) -> Result<Document> {
    if within(call)?.is_some() {
        let note = "With `within`, the players' mixes are improved over many rounds until neither can gain more than that by deviating. The rounds are left out; without `within` there are exact steps. The answer is:";
        return Ok(Document::default().paragraph(note).then(shown(question.result)));
    }
    let play = match play_of(question.result) {
        None if built(call)?.model().graph.edge_count() <= MOST_PAYOFFS / 2 => play_of(&optimal(call, None)?),
        given => given,
    };
    let Some(play) = play.filter(|play| is_small(play)) else {
        return Ok(too_large().then(shown(question.result)));
    };
    let rolled = roll_back(&play.game, &play.profile, true, call.budget())?;
    let mut document = shown_tree(call)?
        .then(step("Roll back from the endings"))
        .paragraph(method(&rolled, "a linear programme"))
        .then(table(&play, &rolled));
    document = document.heading("Read off the answer");
    if call.name() == "optimal" {
        document = document.then(behaviours(&play));
    }
    Ok(document.paragraph(format!(
        "Neither player can do better against the other's play, and from the start {}. So the value is {}.",
        gains(&play, &rolled.payoffs),
        compact(&rolled.payoffs[0])
    )))
}

pub fn subgame_perfect(call: &mut Call, question: &Question) -> Result<Document> {
    equilibria(call, question, true)
}

pub fn nash(call: &mut Call, question: &Question) -> Result<Document> {
    equilibria(call, question, false)
}

fn equilibria(call: &mut Call, question: &Question, is_perfect: bool) -> Result<Document> {
    let found = question.result.items("the equilibria")?;
    let plays =
        Vec::from_iter(found.iter().take(MOST_EQUILIBRIA).filter_map(|found| play_of(found.field("mix")?)));
    if !plays.iter().all(|play| is_small(play)) {
        return Ok(too_large().then(shown(question.result)));
    }
    let mut document = shown_tree(call)?;
    if !is_perfect {
        document = document.paragraph("A plan fixes a player's choice in every situation, and `strategic(g)` sets plan against plan. The equilibria are those of that table. On the tree, one shows itself like this: wherever play can go, only options that pay the chooser most are taken. Elsewhere a choice is only a threat, and need not be best.");
    } else if plays.is_empty() {
        document = document.paragraph("A subgame-perfect equilibrium needs an equilibrium in every subgame, from the endings up. Here, whatever pure choices are made, someone gains by deviating in some subgame where a move is hidden.");
    }
    for (play, number) in plays.iter().zip(1..) {
        let rolled = roll_back(&play.game, &play.profile, is_perfect, call.budget())?;
        document = match (is_perfect, number) {
            (true, 1) => document.heading("Roll back from the endings").paragraph(method(&rolled, "its strategic form")),
            (true, _) => document.heading(format!("Roll back again, for equilibrium {number}")).paragraph("Where a subgame can be played in several ways, as after a tie, another way can change the choices before it."),
            (false, _) => document.heading(format!("Check equilibrium {number}")),
        };
        document = document
            .then(table(play, &rolled))
            .paragraph(format!("So from the start {}.", gains(play, &rolled.payoffs)));
    }
    document = document.heading("Read off the answer");
    if found.len() > MOST_EQUILIBRIA {
        document = document
            .paragraph(format!("The steps for all but the first {MOST_EQUILIBRIA} equilibria are left out."));
    }
    Ok(document.then(shown(question.result)))
}

fn method(rolled: &RollBack, tool: &str) -> String {
    let rule = "Start with the last choices. Each player takes an option that pays them most, and its payoffs then stand for that whole situation in the choices before it.";
    if rolled.decisions.iter().all(|decision| decision.is_alone) {
        return rule.into();
    }
    format!(
        "{rule} Where something is hidden, a subgame has to be solved as a whole, by {tool}. Its mixes can still be checked: averaged over what the chooser cannot see, by Bayes' rule, each option that is taken pays the most."
    )
}

/// "a gets 2 and b gets 0"
fn gains(play: &Play, payoffs: &[Rational]) -> String {
    listed(
        payoffs
            .iter()
            .enumerate()
            .map(|(player, payoff)| format!("{} gets {}", who(&play.players, player), compact(payoff))),
        "and",
    )
}

pub fn regret(call: &mut Call) -> Result<Document> {
    let game = built(call)?;
    let play = profile(call, &game, Reach::OneDeviation)?;
    deviation(&play, call.budget())
}

fn deviation(play: &Play, budget: &Budget) -> Result<Document> {
    let (game, graph) = (&*play.game, &play.game.graph);
    let (before, found) =
        (payoffs(game, &play.profile, budget)?, best_deviation(game, &play.profile, budget)?);
    let document = Document::default()
        .paragraph("The regret is the most that one player can gain by changing their play while the others keep to theirs.")
        .heading("See what the profile pays")
        .paragraph(format!("Averaged over all that can happen, {}.", gains(play, &before)))
        .heading("Find each player's best response")
        .paragraph("Hold the others' play fixed, and roll back the one player's choices from the endings.");
    if found.gain.is_zero() {
        return Ok(
            document.paragraph("Nobody gains by deviating, so the regret is 0 and this is an equilibrium.")
        );
    }
    let mut changed = play.profile.clone();
    for &(set, choice) in &found.moves {
        graph
            .set(set)
            .moves()
            .enumerate()
            .for_each(|(other, place)| changed[place] = usize::from(other == choice).into());
    }
    let (mut rows, wanted) = (Vec::new(), found.moves.len().min(MOST_LINES));
    first_paths(
        game,
        |node, place| game.probability(&changed, node, place).is_positive(),
        |set, path| {
            if let Ok(place) = found.moves.binary_search_by_key(&set, |(set, _)| *set) {
                let (moves, mix) = play.mix(set);
                let seen = play.arena.situation_text(graph.set(set).origin, path);
                rows.push(
                    [seen, playing(moves, mix, compact), label_name(moves, found.moves[place].1, "move")]
                        .map(Cell::text)
                        .into(),
                );
            }
            rows.len() < wanted
        },
    );
    let (name, before, after) = (
        who(&play.players, found.player),
        &before[found.player],
        &payoffs(game, &changed, budget)?[found.player],
    );
    let table = document
        .paragraph(format!("The one who gains most is {name}, by these changes:"))
        .table(["knowing", "plays", "but should play"], rows);
    Ok(omitting(table, found.moves.len(), wanted, "change").paragraph(format!(
        "Then {name} gets {0}, a gain of {0} - {1} = {2}. So the regret is {2}, and this is no equilibrium.",
        compact(after),
        operand(compact(before)),
        compact(&(after - before))
    )))
}

fn shown_tree(call: &mut Call) -> Result<Document> {
    let game = super::built(call)?;
    Ok(without_headings(super::layout::tree::game(&game.name, &game.players, &game.arena)))
}
