//! Explains values and equilibria by backward induction.

use super::table::table;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::sequential::Play;
use crate::eval::{Call, Question, Value};
use crate::library::sequential::answers::{Equilibria, Strategies};
use crate::library::sequential::built::{built, unbuilt};
use crate::library::sequential::layout::{self, behaviours, gains};
use crate::library::sequential::stages;
use crate::library::sequential::zero_sum::optimal;
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::within;
use crate::library::shared::steps::{shown, too_large, without_headings};
use crate::model::sequential::SequentialGame;
use crate::render::numbers::as_written;
use crate::solve::sequential::backward_induction::Induction;
use crate::solve::sequential::equilibrium::Concept;

/// A game is worked through if its edges times its players come to at most this.
const MOST_PAYOFFS: usize = 400_000;
const MOST_EQUILIBRIA: usize = 3;

fn is_small(game: &SequentialGame) -> bool {
    game.graph.edge_count().saturating_mul(game.players) <= MOST_PAYOFFS
}

/// The steps open with the game as it prints.
pub fn opening(call: &mut Call) -> Result<Document> {
    let game = unbuilt(call)?;
    game.overview(call.machine)?;
    Ok(without_headings(layout::game(&game).unwrap_or_default()))
}

/// Explains `optimal` too.
pub fn value(call: &mut Call, question: &Question) -> Result<Document> {
    if unbuilt(call)?.stages(call.machine)?.is_looping() {
        return stages::equations(call, question);
    } else if within(call)?.is_some() {
        let note = "With `within`, the players' strategies are improved over many rounds, until \
                    neither can gain more than that by deviating. The rounds are left out; drop \
                    `within` to see exact steps. The answer is:";
        return Ok(Document::default().paragraph(note).then(shown(question.result)));
    }
    if !is_small(built(call)?.model()) {
        return Ok(too_large().then(shown(question.result)));
    }
    let play_in = |value: &Value| value.answer::<Strategies>().map(|found| found.play.clone());
    let asked = play_in(question.result);
    let play = &*match asked.clone() {
        Some(play) => play,
        None => play_in(&optimal(call, None)?).expect("`optimal` gives strategies"),
    };
    let induction =
        Induction::new(&play.game, &play.profile, Concept::SubgamePerfect, call.budget())?;
    let steps = opening(call)?
        .then(method(&induction, "a linear program"))
        .then(table(play, &induction))
        .heading("Read off the answer")
        .then(asked.map(|_| behaviours(play)).unwrap_or_default());
    let claim = match play.players.len() {
        1 => "No other strategy does better",
        _ => "Neither player can do better against the other's strategy",
    };
    Ok(steps.paragraph(format!(
        "{claim}, and from the start {}. So the value is {}.",
        gains(play, &induction.payoffs),
        as_written(&play.players)(&induction.payoffs[0])
    )))
}

pub fn subgame_perfect(call: &mut Call, question: &Question) -> Result<Document> {
    equilibria(call, question, Concept::SubgamePerfect)
}

pub fn nash(call: &mut Call, question: &Question) -> Result<Document> {
    equilibria(call, question, Concept::Nash)
}

fn equilibria(call: &mut Call, question: &Question, concept: Concept) -> Result<Document> {
    let found = &question.result.answer::<Equilibria>().expect("the result lists equilibria").list;
    let plays: Vec<&Play> = found.iter().take(MOST_EQUILIBRIA).map(|found| &*found.play).collect();
    if !plays.iter().all(|play| is_small(&play.game)) {
        return Ok(too_large().then(shown(question.result)));
    }
    let mut document = opening(call)?;
    if concept == Concept::Nash {
        document = document.paragraph(
            "A pure strategy fixes a player's choice at every information set. `strategic(g)` \
             makes a table of these, and the Nash equilibria are those of that table. They can be \
             checked on the tree: on the path of play, only options that pay the chooser most are \
             taken. Off that path a choice is only a threat, and need not be best.",
        );
    } else if plays.is_empty() {
        document = document.paragraph(
            "A subgame-perfect equilibrium is a Nash equilibrium in every subgame. Here, whatever \
             pure choices are made, someone gains by deviating in a subgame with a hidden move.",
        );
    }
    for (play, number) in plays.into_iter().zip(1..) {
        let induction = Induction::new(&play.game, &play.profile, concept, call.budget())?;
        document = match (concept, number) {
            (Concept::Nash, _) => document.heading(format!("Check equilibrium {number}")),
            (Concept::SubgamePerfect, 1) => document.then(method(&induction, "its strategic form")),
            (Concept::SubgamePerfect, _) => document
                .heading(format!("Work backwards again, for equilibrium {number}"))
                .paragraph(
                    "A subgame can have several equilibria, as after a tie. Taking another one \
                     can change the choices before it.",
                ),
        };
        let payoffs = gains(play, &induction.payoffs);
        document = document
            .then(table(play, &induction))
            .paragraph(format!("So from the start {payoffs}."));
    }
    document = document.heading("Read off the answer");
    if found.len() > MOST_EQUILIBRIA {
        document = document.paragraph(format!(
            "The steps for all but the first {MOST_EQUILIBRIA} equilibria are left out."
        ));
    }
    Ok(document.then(shown(question.result)))
}

/// `tool` names what solves a subgame in which something is hidden.
fn method(induction: &Induction, tool: &str) -> Document {
    let mut rule = String::from(
        "Start with the last choices. Each player takes an option that pays them most, and its \
         payoffs then replace that subgame in the choices before it.",
    );
    if !induction.decisions.iter().all(|decision| decision.is_alone) {
        rule += &format!(
            " A subgame with hidden moves has to be solved as a whole, by {tool}. The result can \
             still be checked: with beliefs from Bayes' rule, each option that is taken has the \
             highest expected payoff."
        );
    }
    Document::default().heading("Use backward induction").paragraph(rule)
}
