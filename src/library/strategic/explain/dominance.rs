//! Why a move is dominated, and the rounds of `reduce`.

use super::earnings::Terms;
use super::wording::{move_name, move_names};
use crate::diagnostic::Result;
use crate::diagnostic::wording::grouped;
use crate::document::Document;
use crate::eval::games::{Game, Strategic};
use crate::eval::{Call, Question, Value};
use crate::library::shared::arguments::any_game;
use crate::library::shared::steps::{
    numbers, omitting, playing, shown, step, too_large, who, without_headings,
};
use crate::library::strategic::layout::payoff_table;
use crate::library::strategic::{game, layout};
use crate::math::Rational;
use crate::render::numbers::compact;
use crate::solve::strategic::worked::removals::{Removal, in_rounds};

const MOST_ROUNDS: usize = 8;
const MOST_REASONS: usize = 8;
/// The payoffs of one move that are compared one by one.
const MOST_PAYOFFS: usize = 8;
/// In one player's view.
const MOST_CELLS: usize = 50_000;

/// "alice drops rock, which earns (1, 2): paper earns (3, 4), always more."
pub fn reason(game: &Strategic, removal: &Removal, name: &str, terms: Terms) -> String {
    let (labels, verb) = (&game.moves[removal.player], terms.verb());
    let mut mix = vec![Rational::ZERO; labels.len()];
    removal.by.iter().for_each(|(choice, share)| mix[*choice] = share.clone());
    let (dropped, better) = (move_name(game, removal.player, removal.choice), playing(labels, &mix, compact));
    let [gain, loss] = if let Terms::Conceded(_) = terms { ["less", "more"] } else { ["more", "less"] };
    let verdict = match removal.is_strict() {
        true => format!("always {gain}"),
        false if removal.own == removal.better => "just the same".into(),
        false => format!("sometimes {gain} and never {loss}"),
    };
    let [own, other] = [&removal.own, &removal.better]
        .map(|payoffs| Vec::from_iter(payoffs.iter().take(MOST_PAYOFFS).map(|payoff| terms.told(payoff))));
    match removal.own.len() {
        1 => format!(
            "{name} drops {dropped}, which {verb} {}: {better} {verb} {}.",
            numbers(&own),
            numbers(&other)
        ),
        ..=MOST_PAYOFFS => format!(
            "{name} drops {dropped}, which {verb} ({}): {better} {verb} ({}), {verdict}.",
            numbers(&own),
            numbers(&other)
        ),
        cases => format!(
            "{name} drops {dropped}: over all {} cases, what {better} {verb} is {verdict}.",
            grouped(cases)
        ),
    }
}

pub fn reduce(call: &mut Call, question: &Question) -> Result<Document> {
    let (game, weakly) = (&*game(call)?, call.get(1, Value::truth)?);
    if game.model.view(0).cells().len() > MOST_CELLS {
        return Ok(too_large().then(reduced_game(question.result)?));
    }
    let are_alike = game.players.len() > 1 && game.is_symmetric();
    let (rounds, kept) = in_rounds(&game.model, weakly, are_alike, MOST_ROUNDS + 1, call.budget())?;
    let test = if weakly { "never earns less and sometimes earns more" } else { "always earns more" };
    let mut document = Document::default()
        .paragraph(format!("A move is dominated if another move, or a mix of others, {test}, whichever of their remaining moves the others play. Each round removes all such moves at once."))
        .then(payoff_table(game));
    for (round, number) in rounds.iter().take(MOST_ROUNDS).zip(1..) {
        let name = |player| if are_alike { "each player".into() } else { who(&game.players, player) };
        let reasons = round
            .iter()
            .take(MOST_REASONS)
            .map(|removal| reason(game, removal, &name(removal.player), Terms::Earned));
        let title = if number == 1 { "Remove the dominated moves" } else { "Compare again, without those" };
        document =
            document.then(omitting(step(title).bullets(reasons), round.len(), MOST_REASONS, "removal"));
    }
    let left = |player: usize| {
        format!("{} keeps {}", who(&game.players, player), move_names(game, player, &kept[player], "and"))
    };
    let ending = match rounds.len() {
        0 => return Ok(document.paragraph("No move is dominated, so the game stays as it is.")),
        1..=MOST_ROUNDS => step("Stop")
            .paragraph("No move that is left is dominated:")
            .bullets((0..kept.len().min(MOST_REASONS)).map(left)),
        _ => step("Go on until no move is dominated")
            .paragraph("The later rounds are left out. They end with this game."),
    };
    Ok(document.then(ending).then(reduced_game(question.result)?))
}

fn reduced_game(result: &Value) -> Result<Document> {
    Ok(match &*any_game(result, "the reduced game")? {
        Game::Strategic(game) => without_headings(layout::game(game)),
        _ => shown(result),
    })
}
