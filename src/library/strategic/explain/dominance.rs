//! Why a move is dominated, and the rounds of `reduce`.

use super::earnings::Terms;
use super::wording::{move_name, move_names, who};
use crate::diagnostic::Result;
use crate::diagnostic::wording::grouped;
use crate::document::Document;
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::steps::{omitting, playing, step, too_large, without_headings};
use crate::library::shared::wording::spanned;
use crate::library::strategic::arguments::as_game;
use crate::library::strategic::dominance::dominance;
use crate::library::strategic::layout::payoff_table;
use crate::library::strategic::{game, layout};
use crate::render::numbers::{as_written, compact};
use crate::solve::strategic::dominance::{Dominance, MOST_SURVEYED_PAYOFFS};
use crate::solve::strategic::worked::removals::{Removal, in_rounds};
use itertools::Itertools;

const MOST_ROUNDS: usize = 12;
const MOST_APART: usize = 3;
const MOST_REASONS: usize = 8;
/// Up to this many payoffs of a move are compared one by one.
const MOST_PAYOFFS: usize = 8;

/// A player's removals in a row get a sentence each, or if they are many, one for them all.
/// `telling` gives a player's name, and how their payoffs are told.
pub fn reasons<'a>(
    game: &Strategic,
    removals: &[Removal],
    telling: impl Fn(usize) -> (String, Terms<'a>),
) -> Vec<String> {
    let sentences = |run: &[Removal]| {
        let (player, (name, terms)) = (run[0].player, telling(run[0].player));
        if run.len() <= MOST_APART {
            let lead = format!("{name} drops");
            return run.iter().map(|removal| reason(game, removal, &lead, terms)).collect();
        }
        let dropped = run.iter().map(|removal| removal.choice).sorted().collect_vec();
        let labels = &game.moves[player];
        let example = reason(game, &run[0], "Take", terms);
        vec![format!("{name} drops {}. {example}", spanned(labels, &dropped, "and"))]
    };
    removals.chunk_by(|one, other| one.player == other.player).flat_map(sentences).collect()
}

/// A reason reads "alice drops rock, which earns (1, 2): paper earns (3, 4), always more."
fn reason(game: &Strategic, removal: &Removal, lead: &str, terms: Terms) -> String {
    let (verb, write) = (terms.verb(), as_written(&game.players));
    let dropped = move_name(game, removal.player, removal.choice);
    let better = playing(&game.moves[removal.player], &removal.by, compact);
    let [gain, loss] =
        if let Terms::Conceded(_) = terms { ["less", "more"] } else { ["more", "less"] };
    let verdict = if removal.is_strict() {
        format!("always {gain}")
    } else if removal.own == removal.better {
        "just the same".into()
    } else {
        format!("sometimes {gain} and never {loss}")
    };
    let [own, other] = [&removal.own, &removal.better].map(|payoffs| {
        payoffs.iter().take(MOST_PAYOFFS).map(|payoff| write(&terms.told(payoff))).join(", ")
    });
    let lead = format!("{lead} {dropped}");
    match removal.own.len() {
        1 => format!("{lead}, which {verb} {own}: {better} {verb} {other}."),
        ..=MOST_PAYOFFS => {
            format!("{lead}, which {verb} ({own}): {better} {verb} ({other}), {verdict}.")
        }
        cases => {
            format!("{lead}: over all {} cases, what {better} {verb} is {verdict}.", grouped(cases))
        }
    }
}

pub fn reduce(call: &mut Call, question: &Question) -> Result<Document> {
    let game = &*game(call)?;
    let kind = dominance(call)?;
    let reduced = as_game(question.result).expect("`reduce` gives a strategic game");
    let reduced = without_headings(layout::game(reduced));
    if game.model.view(0).cells().len() > MOST_SURVEYED_PAYOFFS {
        return Ok(too_large().then(reduced));
    }
    let are_alike = game.players.len() > 1 && game.is_symmetric();
    let (rounds, kept) =
        in_rounds(&game.model, kind, game.sides(), MOST_ROUNDS + 1, call.budget())?;
    let test = if kind == Dominance::Weak {
        "never earns less and sometimes earns more"
    } else {
        "always earns more"
    };
    let mut document = Document::default()
        .paragraph(format!(
            "A move is dominated if another move, or a mix of others, {test}, whichever of their \
             remaining moves the others play. Each round removes all such moves at once."
        ))
        .then(payoff_table(game));
    for (round, number) in rounds.iter().take(MOST_ROUNDS).zip(1..) {
        let name = |player| if are_alike { "each player".into() } else { who(game, player) };
        let reasons = reasons(game, round, |player| (name(player), Terms::Earned));
        let title =
            if number == 1 { "Remove the dominated moves" } else { "Compare again, without those" };
        document = document.then(omitting(
            step(title).bullets(reasons.iter().take(MOST_REASONS).cloned()),
            reasons.len(),
            MOST_REASONS,
            "removal",
        ));
    }
    let left = |player: usize| {
        format!("{} keeps {}", who(game, player), move_names(game, player, &kept[player], "and"))
    };
    let ending = match rounds.len() {
        0 => return Ok(document.paragraph("No move is dominated, so the game stays as it is.")),
        1..=MOST_ROUNDS => step("Stop")
            .paragraph("No move that is left is dominated:")
            .bullets((0..kept.len().min(MOST_REASONS)).map(left)),
        _ => step("Go on until no move is dominated")
            .paragraph("The later rounds are left out. They end with this game."),
    };
    Ok(document.then(ending).then(reduced))
}
