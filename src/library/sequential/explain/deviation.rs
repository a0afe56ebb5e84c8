//! Explains the regret of a profile by the best deviation from it.

use crate::diagnostic::Result;
use crate::document::{Cell, Document};
use crate::eval::Call;
use crate::eval::games::sequential::first_paths;
use crate::library::sequential::built::built;
use crate::library::sequential::layout::gains;
use crate::library::sequential::profiles::{Asked, profile};
use crate::library::shared::steps::{MOST_LINES, label_name, omitting, operand, playing, who};
use crate::math::Rational;
use crate::render::numbers::{as_written, compact};
use crate::solve::sequential::expectation::{best_deviation, payoffs};

pub fn regret(call: &mut Call) -> Result<Document> {
    let game = built(call)?;
    let play = profile(call, &game, Asked::AfterOneDeviation)?;
    let graph = &play.game.graph;
    let before = payoffs(&play.game, &play.profile, call.budget())?;
    let best = best_deviation(&play.game, &play.profile, call.budget())?;
    let document = Document::default()
        .paragraph(
            "The regret is the most that one player can gain by changing their strategy while the \
             others keep to theirs.",
        )
        .heading("See what the profile pays")
        .paragraph(format!("In expectation, {}.", gains(&play, &before)))
        .heading("Find each player's best response")
        .paragraph("Fix the others' strategies, and use backward induction on the player's own.");
    if best.gain.is_zero() {
        return Ok(document.paragraph(format!(
            "With a best response, {}. That is no more than before, so the regret is 0 and this is a \
             Nash equilibrium.",
            gains(&play, &before)
        )));
    }

    let mut changed = play.profile.clone();
    for &(set, choice) in &best.moves {
        changed[graph.moves(set)].fill(Rational::ZERO);
        changed[graph.place(set, choice)] = Rational::ONE;
    }
    let mut rows = Vec::new();
    let wanted = best.moves.len().min(MOST_LINES);
    let is_played = |node, place| play.game.probability(&changed, node, place).is_positive();
    first_paths(&play.game, is_played, |set, path| {
        if let Ok(place) = best.moves.binary_search_by_key(&set, |(set, _)| *set) {
            let (moves, mix) = play.mix(set);
            let seen = play.arena.situation_text(graph.set(set).origin, path);
            let better = label_name(moves, best.moves[place].1, "move");
            rows.push([seen, playing(moves, mix, compact), better].map(Cell::text).into());
        }
        rows.len() < wanted
    });
    let name = who(&play.players, best.player);
    let write = as_written(&play.players);
    let before = &before[best.player];
    let table = document
        .paragraph(format!("The one who gains most is {name}, by these changes:"))
        .table(["having seen", "plays", "but should play"], rows);
    Ok(omitting(table, best.moves.len(), wanted, "change").paragraph(format!(
        "Then {name} gets {0}, a gain of {0} - {1} = {2}. So the regret is {2}, and this is not a \
         Nash equilibrium.",
        write(&(before + &best.gain)),
        operand(write(before)),
        write(&best.gain)
    )))
}
