//! `decide`: each criterion's scores, and the regret table.

use super::wording::{move_name, move_names};
use crate::diagnostic::Result;
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::eval::{Call, Question, Value};
use crate::library::shared::arguments::distribution;
use crate::library::shared::steps::{
    MOST_LINES, MOST_MOVES, MOST_TERMS, omitting, operand, shown, step, weighted_sum,
};
use crate::library::strategic::game;
use crate::math::Rational;
use crate::render::numbers::{cell, compact};
use crate::solve::strategic::pure::Best;
use crate::solve::strategic::worked::criteria::scores;

pub fn decide(call: &mut Call, question: &Question) -> Result<Document> {
    let (game, optimism) = (&*game(call)?, call.get(1, Value::exact)?);
    let (table, states) = (game.model.view(0), &game.moves[1]);
    let prior = call.optional(2, |value, _| {
        distribution(value, states, "the prior", |state| states.find(state, "state"))
    })?;
    let (scores, caution) = (scores(table, optimism, prior.as_deref()), Rational::ONE - optimism);
    let payoff = |row: usize, state: usize| table[(row, state)].clone();
    let is_short = states.len() <= MOST_TERMS + 1;

    let extremes = step("Wald and maximax: judge a move by its worst case, or by its best")
        .then(by_state(game, &payoff, &[("worst", &scores.worst), ("best", &scores.best)]))
        .paragraph(format!("Wald's pessimist takes {}.", choice(game, &scores.worst, "greatest worst case")))
        .paragraph(format!(
            "The maximax optimist takes {}.",
            choice(game, &scores.best, "greatest best case")
        ));

    let regret = |row: usize, state: usize| &scores.hindsight[state] - &table[(row, state)];
    let least = Best::of(scores.worst_regret.iter().map(|regret| -regret));
    let savage = step("Savage: judge a move by its worst regret")
        .paragraph(format!(
            "A regret is how far a payoff falls short of the best in its column. In the first column the best is {0}, so the regret of {1} is {0} - {2} = {3}.",
            compact(&scores.hindsight[0]),
            move_name(game, 0, 0),
            operand(compact(&payoff(0, 0))),
            compact(&regret(0, 0))
        ))
        .then(by_state(game, &regret, &[("worst regret", &scores.worst_regret)]))
        .paragraph(format!("Savage takes {}, for the least worst regret: {}.", move_names(game, 0, &least.moves, "or"), compact(&-&least.value)));

    let blend = |row: usize| {
        Some(weighted_sum(
            [(optimism, scores.best[row].clone()), (&caution, scores.worst[row].clone())].into_iter(),
        ))
    };
    let hurwicz = step("Hurwicz: blend the best case and the worst")
        .paragraph(format!(
            "The best case counts for the optimism, {}, and the worst for the other {}.",
            compact(optimism),
            compact(&caution)
        ))
        .then(by_sum(game, "blend", &scores.blend, &blend))
        .paragraph(format!("Hurwicz takes {}.", choice(game, &scores.blend, "greatest blend")));

    let average = |row: usize| {
        let payoffs = table.row(row).iter().map(|payoff| operand(compact(payoff)));
        is_short.then(|| format!("({}) / {}", Vec::from_iter(payoffs).join(" + "), states.len()))
    };
    let laplace = step("Laplace: take all the states to be equally likely")
        .then(by_sum(game, "average", &scores.mean, &average))
        .paragraph(format!("Laplace takes {}.", choice(game, &scores.mean, "greatest average")));

    let bayes = prior.zip(scores.expected).map(|(prior, expected)| {
        let working =
            |row: usize| is_short.then(|| weighted_sum(prior.iter().zip(table.row(row).iter().cloned())));
        step("Bayes: weigh the states by the prior")
            .then(by_sum(game, "expected", &expected, &working))
            .paragraph(format!("Bayes takes {}.", choice(game, &expected, "greatest expected payoff")))
    });
    let steps = [extremes, savage, hurwicz, laplace]
        .into_iter()
        .chain(bayes)
        .fold(Document::default(), Document::then);
    Ok(steps.heading("Compare the advice").then(shown(question.result)))
}

/// "barley, for the greatest worst case: 25"
fn choice(game: &Strategic, scores: &[Rational], merit: &str) -> String {
    let best = Best::of(scores.iter().cloned());
    format!("{}, for the {merit}: {}", move_names(game, 0, &best.moves, "or"), compact(&best.value))
}

/// A number for each move and state, with some columns of scores beside them.
fn by_state(
    game: &Strategic,
    number: &dyn Fn(usize, usize) -> Rational,
    margins: &[(&str, &[Rational])],
) -> Document {
    let (rows, states) = (game.moves[0].len(), game.moves[1].len());
    let shown = states.min(MOST_MOVES - margins.len());
    let line = |row: usize| {
        let scores = margins.iter().map(|(_, scores)| cell(&scores[row]).toned(Tone::Strong, true));
        [Cell::text(game.moves[0].name(row))]
            .into_iter()
            .chain((0..shown).map(|state| cell(&number(row, state))))
            .chain(scores)
            .collect()
    };
    let header = [String::new()]
        .into_iter()
        .chain(game.moves[1].names().take(shown))
        .chain(margins.iter().map(|(title, _)| title.to_string()));
    let table = Document::default().table(header, (0..rows.min(MOST_LINES)).map(line));
    omitting(omitting(table, rows, MOST_LINES, "row"), states, shown, "state")
}

fn by_sum(
    game: &Strategic,
    title: &str,
    scores: &[Rational],
    working: &dyn Fn(usize) -> Option<String>,
) -> Document {
    let line = |(row, score): (usize, &Rational)| {
        let working = working(row).map(|sum| sum + " =").unwrap_or_default();
        vec![Cell::text(game.moves[0].name(row)), Cell::number(working), cell(score)]
    };
    omitting(
        Document::default().table(["", "", title], scores.iter().enumerate().take(MOST_LINES).map(line)),
        scores.len(),
        MOST_LINES,
        "row",
    )
}
