//! `symmetric_nash`: the moves that answer themselves, and then the mixes.

use itertools::Itertools;

use super::earnings::{Earnings, Terms};
use super::equations::Mixer;
use super::wording::{answer, move_name, move_names};
use crate::diagnostic::Result;
use crate::document::{Cell, Document};
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::steps::{
    MOST_LINES, MOST_TERMS, expression, omitting, playing, shown, step,
};
use crate::library::strategic::equilibria::SymmetricEquilibria;
use crate::library::strategic::layout::row;
use crate::math::{Budget, Rational};
use crate::render::numbers::as_written;
use crate::solve::strategic::equilibrium::Equilibrium;
use crate::solve::strategic::pure::Best;

const MOST_MIXED: usize = 5;

pub fn symmetric_nash(call: &mut Call, question: &Question) -> Result<Document> {
    let SymmetricEquilibria { game, findings } = answer(question);
    let mut document = Document::default()
        .paragraph(
            "In a symmetric equilibrium all players use one mix, and each move in it is a best \
             response when the others use that mix.",
        )
        .then(pure_moves(game));
    let mixed = findings.equilibria.iter().filter(|found| !found.mixes[0].is_pure()).collect_vec();
    for found in mixed.iter().take(MOST_MIXED) {
        document = document.then(mix(game, found, call.budget())?);
    }
    Ok(omitting(document, mixed.len(), MOST_MIXED, "mixed solution")
        .heading("Collect the equilibria")
        .then(shown(question.result)))
}

fn pure_moves(game: &Strategic) -> Document {
    let (view, write) = (game.model.view(0), as_written(&game.players));
    let line = |choice: usize| {
        let column = game.model.column_of(0, &vec![choice; game.players.len()]);
        let best = Best::of(view.column(column).cloned());
        let verdict = match best.moves.contains(&choice) {
            true => "no move earns more: an equilibrium".into(),
            false => format!("{} earns {}", move_name(game, 0, best.moves[0]), write(&best.value)),
        };
        let earned = Cell::number(write(&view[(choice, column)]));
        row(game.moves[0].name(choice), [earned, Cell::text(verdict)])
    };
    let header = ["if all play", "each earns", "for one who deviates"];
    let table = step("Try each move against itself")
        .table(header, (0..view.rows().min(MOST_LINES)).map(line));
    omitting(table, view.rows(), MOST_LINES, "move")
}

fn mix(game: &Strategic, found: &Equilibrium, budget: &Budget) -> Result<Document> {
    let used = found.mixes[0].support().collect_vec();
    let terms = if found.is_exact() { Terms::Earned } else { Terms::Approximate };
    let work = match used[..] {
        _ if game.players.len() == 2 => {
            let replies = Vec::from_iter(0..game.moves[0].len());
            Mixer { game, player: 0, payee: 1 }.equations(&found.mixes, &replies)
        }
        [first, second] if game.players.len() <= MOST_TERMS + 3 => {
            among_many(game, [first, second], terms.writer()(&found.mixes[0][first]))
        }
        _ => Document::default().paragraph(
            "The shares must make these moves earn the same. The equations are polynomials, and \
             are left out for their size.",
        ),
    };
    Ok(step(format!("Try a mix of {}", move_names(game, 0, &used, "and")))
        .then(work)
        .paragraph(format!(
            "If the others play {}, each move earns:",
            playing(&game.moves[0], &found.mixes[0], terms.writer())
        ))
        .then(Earnings::new(game, &found.mixes, 0, budget)?.table(terms))
        .paragraph("Every move that has a share earns the most, so nobody gains by deviating."))
}

/// The number of others who make the first of two moves is binomial.
fn among_many(game: &Strategic, pair: [usize; 2], share: String) -> Document {
    let others = game.players.len() - 1;
    let power = |base: &str, exponent: usize| match exponent {
        0 => None,
        1 => Some(base.to_string()),
        _ => "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(exponent).map(|digit| format!("{base}{digit}")),
    };
    let earned = |choice: usize| {
        let mut ways = Rational::ONE;
        let term = |count: usize| {
            let mut profile = vec![pair[1]; others + 1];
            profile[0] = choice;
            profile[1..=count].fill(pair[0]);
            let coefficient = &ways * game.model.payoff(0, &profile);
            ways = &ways * Rational::from(others - count) / Rational::from(count + 1);
            let chance = [power("p", count), power("(1 - p)", others - count)];
            (coefficient, chance.into_iter().flatten().join(""))
        };
        let terms = (0..=others).map(term).collect_vec();
        let sum = expression(
            terms.iter().map(|(number, chance)| (number, chance.as_str())),
            as_written(&game.players),
        );
        format!("{} earns {sum}", move_name(game, 0, choice))
    };
    let [first, second] = pair.map(|choice| move_name(game, 0, choice));
    Document::default()
        .paragraph(format!(
            "Let each of the {others} others play {first} with probability p, and {second} with \
             1 - p. Sum over how many of them play {first}:"
        ))
        .bullets(pair.map(earned))
        .paragraph(format!(
            "A player mixes only if these are equal, as they are where p is {share}."
        ))
}
