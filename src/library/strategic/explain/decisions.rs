//! `decide`: each criterion's scores, and the regret table.

use super::wording::{answer, move_name, move_names};
use crate::diagnostic::Result;
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::steps::{
    MOST_LINES, MOST_MOVES, MOST_TERMS, omitting, operand, shown, step, weighted_sum,
};
use crate::library::strategic::layout::row;
use crate::library::strategic::nature::{Decided, described};
use crate::math::Rational;
use crate::render::numbers::{as_written, payoff_cell};
use crate::solve::strategic::nature::Advice;
use crate::solve::strategic::pure::column_maxima;
use itertools::Itertools;

pub fn decide(_: &mut Call, question: &Question) -> Result<Document> {
    let Decided { game, optimism, prior, advice } = answer(question);
    let [wald, maximax, savage, hurwicz, laplace] = std::array::from_fn(|place| &advice[place]);
    let table = game.model.view(0);
    let write = as_written(&game.players);
    let is_short = table.columns() <= MOST_TERMS + 1;
    let takes = |who: &str, Advice { criterion, best, .. }: &Advice| {
        let moves = move_names(game, 0, &best.moves, "or");
        format!(
            "{who} takes {moves}, for the {}: {}.",
            described(*criterion)[1],
            write(&best.value)
        )
    };
    let payoff = |own: usize, state: usize| table[(own, state)].clone();
    let hindsight = column_maxima(table);
    let regret = |own: usize, state: usize| &hindsight[state] - payoff(own, state);
    let caution = Rational::ONE - optimism;
    // The weights are the user's own numbers, so they are written as the payoffs are.
    let blend = |own: usize| {
        let terms = [(optimism, maximax.scores[own].clone()), (&caution, wald.scores[own].clone())];
        Some(weighted_sum(terms.into_iter(), write, write))
    };
    let average = |own: usize| {
        let mut payoffs = table.row(own).iter().map(|payoff| operand(write(payoff)));
        is_short.then(|| format!("({}) / {}", payoffs.join(" + "), table.columns()))
    };

    let mut document = step("Wald and maximax: judge a move by its worst case, or by its best")
        .then(by_state(game, &payoff, &[("worst", wald), ("best", maximax)]))
        .paragraph(takes("Wald's pessimist", wald))
        .paragraph(takes("The maximax optimist", maximax))
        .heading("Savage: judge a move by its worst regret")
        .paragraph(format!(
            "A regret is how far a payoff falls short of the best in its column. In the first \
             column the best is {0}, so the regret of {1} is {0} - {2} = {3}.",
            write(&hindsight[0]),
            move_name(game, 0, 0),
            operand(write(&payoff(0, 0))),
            write(&regret(0, 0))
        ))
        .then(by_state(game, &regret, &[("worst regret", savage)]))
        .paragraph(takes("Savage", savage))
        .heading("Hurwicz: blend the best case and the worst")
        .paragraph(format!(
            "The best case is weighted by the optimism, {}, and the worst by the remaining {}.",
            write(optimism),
            write(&caution)
        ))
        .then(by_sum(game, "blend", hurwicz, &blend))
        .paragraph(takes("Hurwicz", hurwicz))
        .heading("Laplace: take all the states to be equally likely")
        .then(by_sum(game, "average", laplace, &average))
        .paragraph(takes("Laplace", laplace));
    if let Some((prior, bayes)) = prior.as_ref().zip(advice.last()) {
        let working = |own: usize| {
            is_short.then(|| {
                weighted_sum(prior.iter().zip(table.row(own).iter().cloned()), write, write)
            })
        };
        document = document
            .heading("Bayes: weigh the states by the prior")
            .then(by_sum(game, "expected", bayes, &working))
            .paragraph(takes("Bayes", bayes));
    }
    Ok(document.heading("Compare the advice").then(shown(question.result)))
}

/// A number for each move and state, with some columns of scores beside them.
fn by_state(
    game: &Strategic,
    number: &dyn Fn(usize, usize) -> Rational,
    margins: &[(&str, &Advice)],
) -> Document {
    let (rows, states) = (game.moves[0].len(), game.moves[1].len());
    let shown = states.min(MOST_MOVES - margins.len());
    let line = |own: usize| {
        let scores = margins.iter().map(|(_, advice)| {
            payoff_cell(&game.players, &advice.scores[own]).toned(Tone::Strong, true)
        });
        row(
            game.moves[0].name(own),
            (0..shown).map(|state| payoff_cell(&game.players, &number(own, state))).chain(scores),
        )
    };
    let titles = margins.iter().map(|(title, _)| title.to_string());
    let header = [String::new()].into_iter().chain(game.moves[1].names().take(shown)).chain(titles);
    let table = Document::default().table(header, (0..rows.min(MOST_LINES)).map(line));
    omitting(omitting(table, rows, MOST_LINES, "row"), states, shown, "state")
}

fn by_sum(
    game: &Strategic,
    title: &str,
    advice: &Advice,
    working: &dyn Fn(usize) -> Option<String>,
) -> Document {
    let line = |(own, score): (usize, &Rational)| {
        let working = working(own).map(|sum| sum + " =").unwrap_or_default();
        row(game.moves[0].name(own), [Cell::number(working), payoff_cell(&game.players, score)])
    };
    let rows = advice.scores.iter().enumerate().take(MOST_LINES).map(line);
    omitting(
        Document::default().table(["", "", title], rows),
        advice.scores.len(),
        MOST_LINES,
        "row",
    )
}
