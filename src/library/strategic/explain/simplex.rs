//! A zero-sum game by the simplex method, with each tableau and its pivot.

use itertools::{Itertools, chain};

use super::wording::{both_players, move_name};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::library::shared::steps::{MOST_MOVES, divisor, playing, relation, solution, step};
use crate::library::strategic::layout::row;
use crate::math::{Budget, Matrix, Rational};
use crate::model::mix::Mix;
use crate::render::numbers::{Writer, as_written, compact};
use crate::solve::strategic::worked::removals::Kept;
use crate::solve::strategic::worked::simplex::{Simplex, Tableau, simplex};

/// Gives the steps, and the optimal mixes that they end with.
pub fn steps(game: &Strategic, kept: &Kept, budget: &Budget) -> Result<(Document, [Mix; 2])> {
    let (rows, columns) = (&kept[0], &kept[1]);
    if rows.len().max(columns.len()) > MOST_MOVES {
        return Err(error!(TooLarge, "the tableaux are too large to show"));
    }
    let gains = Matrix::from_fn(rows.len(), columns.len(), |row, column| {
        game.model.view(0)[(rows[row], columns[column])].clone()
    });
    let worked = simplex(&gains, budget)?;
    let named = |letter: &str, moves: &[usize]| {
        Vec::from_iter(moves.iter().map(|choice| format!("{letter}{}", choice + 1)))
    };
    let names = [named("y", columns), named("s", rows)].concat();
    let mut document = program(game, kept, &worked, &names);
    for (tableau, number) in worked.tableaux.iter().zip(1..) {
        document = document.then(pivot(tableau, number, &names, as_written(&game.players)));
    }

    let mixes = [0, 1].map(|own| worked.mix(own, &kept[own], game.moves[own].len()));
    let [first, second] = both_players(game);
    let mix = |player: usize| playing(&game.moves[player], &mixes[player], compact);
    let (optimum, shift) = (compact(&worked.optimum), &worked.shift);
    let lowered = if shift.is_zero() {
        String::new()
    } else {
        format!(" - {}", as_written(&game.players)(shift))
    };
    let reading = step("Read off the solution").bullets([
        format!(
            "The right side gives {}. Divided by z = {optimum}, these are {second}'s shares: {}.",
            solution(&names[..columns.len()], &worked.solutions[1]),
            mix(1)
        ),
        format!(
            "Under the slacks, the last row gives the dual's solution, {}. Divided by z, these \
             are {first}'s shares: {}.",
            solution(&named("x", rows), &worked.solutions[0]),
            mix(0)
        ),
        format!(
            "The value is 1 ÷ {}{lowered} = {}.",
            divisor(&worked.optimum),
            as_written(&game.players)(&worked.value())
        ),
    ]);
    Ok((document.then(reading), mixes))
}

fn program(game: &Strategic, kept: &Kept, worked: &Simplex, names: &[String]) -> Document {
    let [first, second] = both_players(game);
    let (variables, slacks) = names.split_at(kept[1].len());
    let shift = match &worked.shift {
        shift if shift.is_zero() => "Every payoff is positive, and so is the value v.".into(),
        shift => format!(
            "Add {} to every payoff, so that all are positive. That changes no mix, and raises \
             the value to some v > 0.",
            as_written(&game.players)(shift)
        ),
    };
    let constraint = |(place, &choice): (usize, &usize)| {
        let payoffs = &worked.tableaux[0].cells.row(place)[..variables.len()];
        relation(
            format!("against {}", move_name(game, 0, choice)),
            payoffs,
            variables,
            "≤ 1".into(),
            as_written(&game.players),
        )
    };
    step("Write the linear program")
        .paragraph(format!(
            "{shift} Let {} be {second}'s shares, each divided by v. To hold {first} to the least \
             v, maximise z = {}, which is 1 ÷ v, subject to no variable being negative and to:",
            listed(variables, "and"),
            variables.join(" + ")
        ))
        .table::<String>([], kept[0].iter().enumerate().map(constraint))
        .paragraph(format!(
            "A slack for each constraint turns it into an equation. The first basis is {}.",
            listed(slacks, "and")
        ))
}

fn pivot(tableau: &Tableau, number: usize, names: &[String], write: Writer) -> Document {
    let cell = |number: &Rational| Cell::number(write(number));
    let Tableau { cells, basis, pivot, is_stalled } = tableau;
    let line = |place: usize| {
        let entry = |(column, entry): (usize, &Rational)| match *pivot == Some([place, column]) {
            true => Cell::number(format!("[{}]", write(entry))).toned(Tone::Strong, true),
            false => cell(entry),
        };
        let ratio = pivot.and_then(|[_, column]| tableau.ratio(place, column));
        row(
            basis.get(place).map_or("z", |&variable| &names[variable]),
            chain(cells.row(place).iter().enumerate().map(entry), ratio.as_ref().map(cell)),
        )
    };
    let header =
        chain!(["basis"], names.iter().map(String::as_str), ["right"], pivot.map(|_| "ratio"));
    let table = step(format!("Tableau {number}")).table(header, (0..cells.rows()).map(line));
    let &Some([row, column]) = pivot else {
        return table
            .paragraph("No entry of the last row is negative, so this tableau is optimal.");
    };
    let rule = match is_stalled {
        true => "The last pivot left z as it was, so by Bland's rule take the first negative",
        false => "Take the most negative",
    };
    let least = tableau.ratio(row, column).iter().map(write).join("");
    table.paragraph(format!(
        "{rule} entry of the last row, {}: {} enters. The least ratio is {least}, so {} leaves. \
         Divide its row by the pivot, {}, and clear the rest of the column.",
        write(&cells[(basis.len(), column)]),
        names[column],
        names[basis[row]],
        write(&cells[(row, column)])
    ))
}
