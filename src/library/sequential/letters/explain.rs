//! Worked steps with the letters in them.

use super::profiles::prospects;
use super::stages::stages;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::sequential::Replay;
use crate::eval::{Call, Question};
use crate::library::sequential::built::unbuilt;
use crate::library::shared::answers;
use crate::library::shared::letters::{Teller, regret_steps};
use crate::library::shared::steps::answer_alone;
use crate::solve::sequential::letters::parts::Parts;

pub fn subgame_perfect(call: &mut Call, question: &Question) -> Result<Document> {
    let step = |steps: Document, (title, lines): (String, Vec<String>)| {
        steps.heading(title).bullets(lines)
    };
    let method = "Each subgame is solved after those within it, for every history that leads to \
                  it. Where several moves are named, each is part of some equilibrium of that \
                  subgame.";
    let steps = stages(&unbuilt(call)?, true, call.machine)?
        .into_iter()
        .fold(Document::default().paragraph(method), step);
    Ok(steps.heading("The answer").then(answers::layout(question.result)))
}

/// Backward induction finds the value only where nothing is hidden, and nothing recurs.
pub fn value(call: &mut Call, question: &Question) -> Result<Document> {
    let game = unbuilt(call)?;
    let is_open = |parts: Option<Parts>| parts.is_none_or(|own| own.has_perfect_information());
    if game.has_choices() && Parts::new(&mut Replay::new(&game, call.machine)).is_ok_and(is_open) {
        return subgame_perfect(call, question);
    }
    Ok(answer_alone(question.result))
}

pub fn regret(call: &mut Call, question: &Question) -> Result<Document> {
    let game = unbuilt(call)?;
    let teller = Teller::new(call.letters(), &game.players);
    Ok(regret_steps(&teller, &game.players, &prospects(&game, call)?, question.result))
}
