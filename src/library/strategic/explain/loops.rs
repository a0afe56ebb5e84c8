//! `loops`: the best responses as arrows, and where they come round.

use super::wording::{answer, move_name, who};
use crate::diagnostic::Result;
use crate::diagnostic::wording::{counted, grouped, listed};
use crate::document::{Cell, Document};
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::steps::{MOST_LINES, omitting, shown, step};
use crate::library::strategic::pure::Loops;
use crate::render::numbers::{as_written, payoff_cell};
use crate::solve::strategic::loops::Step;
use crate::solve::strategic::pure::Best;

pub fn loops(_: &mut Call, question: &Question) -> Result<Document> {
    let Loops { game, cycles } = answer(question);
    let mut document =
        step("Find the best responses to each move").then(arrows(game, 0)).then(arrows(game, 1));
    if let Some(longest) = cycles.iter().rev().max_by_key(|cycle| cycle.len()) {
        document = document.then(walk(game, longest));
    }
    let resting = cycles.iter().filter(|cycle| cycle.len() == 2).count();
    let conclusion = match resting {
        0 => "No loop has just two moves, so the players never settle: there is no pure \
              equilibrium."
            .into(),
        1 => "One loop has just two moves, each a best response to the other. That is the only \
              pure equilibrium."
            .into(),
        _ => format!(
            "{} loops have just two moves, each a best response to the other. Those are the pure \
             equilibria.",
            grouped(resting)
        ),
    };
    Ok(document
        .heading("Collect the loops")
        .paragraph(format!(
            "Doing so from every move, and following every tie, gives {}:",
            counted(cycles.len(), "loop")
        ))
        .then(shown(question.result))
        .paragraph(conclusion))
}

fn arrows(game: &Strategic, player: usize) -> Document {
    let moves = &game.moves[player];
    let other = 1 - player;
    let line = |choice: usize| {
        let best = Best::of(game.model.view(other).column(choice).cloned());
        let replies = listed(best.moves.iter().map(|&reply| game.moves[other].name(reply)), "or");
        vec![
            Cell::text(moves.name(choice)),
            Cell::text(replies),
            payoff_cell(&game.players, &best.value),
        ]
    };
    let header = [
        format!("if {} plays", who(game, player)),
        format!("{} responds with", who(game, other)),
        "and earns".into(),
    ];
    omitting(
        Document::default().table(header, (0..moves.len().min(MOST_LINES)).map(line)),
        moves.len(),
        MOST_LINES,
        "move",
    )
}

fn walk(game: &Strategic, steps: &[Step]) -> Document {
    let reply = |place: usize| {
        let (other, before) = steps[place];
        let (player, choice) = steps[(place + 1) % steps.len()];
        format!(
            "against {}, {} plays {} and earns {}{}",
            move_name(game, other, before),
            who(game, player),
            move_name(game, player, choice),
            as_written(&game.players)(&game.model.view(player)[(choice, before)]),
            if place + 1 == steps.len() { ", which is back at the start" } else { "" }
        )
    };
    let (player, choice) = steps[0];
    let document = step("Follow them until a move comes round again")
        .paragraph(format!(
            "Say that {} starts with {}. Then:",
            who(game, player),
            move_name(game, player, choice)
        ))
        .bullets((0..steps.len().min(MOST_LINES)).map(reply));
    omitting(document, steps.len(), MOST_LINES, "move")
}
