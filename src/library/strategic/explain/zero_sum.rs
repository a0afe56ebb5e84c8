//! `optimal` and `value` of a strategic game: the saddle point, dominance, a method, and the check.

use super::dominance::reason;
use super::earnings::{Earnings, Terms, mixes_of};
use super::equations::{MOST_UNKNOWNS, Mixer};
use super::wording::{move_name, move_names};
use super::{graph, programs};
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::steps::{MOST_LINES, MOST_MOVES, omitting, playing, step, who};
use crate::library::strategic::{constant_sum_game, optimum};
use crate::math::{Budget, Rational};
use crate::model::mix::Mix;
use crate::render::numbers::{cell, compact};
use crate::solve::strategic::dominance::dominated_by_moves;
use crate::solve::strategic::pure::{Best, column_maxima, maximin};
use crate::solve::strategic::worked::indifference::support;
use crate::solve::strategic::worked::removals::{Kept, all_moves, one_at_a_time};

pub const METHODS: [&str; 3] = ["equations", "graph", "lp"];

/// Beyond this many moves of either player, dominated ones are not looked for.
const MOST_COMPARED: usize = 40;

pub fn steps(call: &mut Call, question: &Question) -> Result<Document> {
    let (game, budget) = (&*constant_sum_game(call)?, call.budget());
    let total = game.model.total_payoff(&[0, 0]);
    let terms = [Terms::Earned, Terms::Conceded(&total)];
    let safest = [0, 1].map(|player| maximin(game.model.view(player)));
    let has_saddle = safest[0].value == terms[1].told(&safest[1].value);
    let is_done = has_saddle && question.method.is_none_or(|method| method == "equations");
    let mixes = match call.name() {
        "optimal" => mixes_of(game, question.result)?,
        _ if is_done => {
            (0..2).map(|player| only(safest[player].moves[0], game.moves[player].len())).collect()
        }
        _ => optimum(game, budget)?.into_inner().mixes.into(),
    };
    let earnings = [Earnings::new(game, &mixes, 0, budget)?, Earnings::new(game, &mixes, 1, budget)?];

    let mut document = saddle_point(game, &safest, &total);
    if !is_done {
        // A method that was asked for needs something left to work on.
        let (removals, kept) = dominance(game, &mixes, if has_saddle { 2 } else { 1 }, terms, budget)?;
        document = document.then(removals).then(by_method(
            game,
            question.method,
            &kept,
            &mixes,
            &earnings[0].expected(),
        )?);
    } else if mixes.iter().any(|mix| support(mix).len() > 1) {
        document = document.paragraph(
            "Some mixes do just as well as the saddle point. `optimal` gives the ones that are checked next.",
        );
    } else if question.method.is_some() {
        document = document.paragraph("So there are no equations to solve.");
    }
    Ok(document.then(check(game, &mixes, &earnings, terms)))
}

fn only(choice: usize, moves: usize) -> Mix {
    (0..moves).map(|other| usize::from(other == choice).into()).collect()
}

/// The first player's payoffs, for the moves that are kept.
fn table(game: &Strategic, kept: &Kept, has_margins: bool) -> Document {
    if kept.iter().any(|moves| moves.len() > MOST_MOVES) {
        return Document::default().paragraph(format!(
            "The table is left out, since it has {} × {} moves.",
            kept[0].len(),
            kept[1].len()
        ));
    }
    let (gains, [first, second]) = (game.model.view(0), [0, 1].map(|player| game.players.name(player)));
    let margin = |number: &Rational| cell(number).toned(Tone::Strong, true);
    let line = |&row: &usize| {
        let payoffs = kept[1].iter().map(|&column| cell(&gains[(row, column)]));
        let least = gains.row(row).iter().min().filter(|_| has_margins).map(margin);
        [Cell::text(game.moves[0].name(row))].into_iter().chain(payoffs).chain(least).collect()
    };
    let maxima = has_margins.then(|| {
        [Cell::text("maximum")].into_iter().chain(column_maxima(gains).iter().map(margin)).collect()
    });
    let header = [format!("{first} \\ {second}")]
        .into_iter()
        .chain(kept[1].iter().map(|&column| game.moves[1].name(column)));
    Document::default()
        .table(header.chain(has_margins.then(|| "minimum".into())), kept[0].iter().map(line).chain(maxima))
}

fn saddle_point(game: &Strategic, safest: &[Best; 2], total: &Rational) -> Document {
    let [first, second] = [0, 1].map(|player| who(&game.players, player));
    let (lower, upper) = (compact(&safest[0].value), compact(&(total - &safest[1].value)));
    let [rows, columns] = [0, 1].map(|player| move_names(game, player, &safest[player].moves, "or"));
    let verdict = match (&safest[0].value + &safest[1].value == *total, safest[0].moves.len() * safest[1].moves.len()) {
        (false, _) => format!("These differ, so there is no saddle point. The value lies between {lower} and {upper}, and it takes mixing to guarantee it."),
        (true, 1) => format!(
            "These agree, so {} against {} is a saddle point: the least of its row and the greatest of its column. Nobody needs to mix.",
            move_name(game, 0, safest[0].moves[0]),
            move_name(game, 1, safest[1].moves[0])
        ),
        (true, _) => "These agree, so any such row against any such column is a saddle point: the least of its row and the greatest of its column. Nobody needs to mix.".into(),
    };
    let rest = if total.is_zero() {
        format!("{second} loses the same")
    } else {
        format!("{second} gets the rest of {}", compact(total))
    };
    step("Look for a saddle point")
        .paragraph(format!("The payoffs are what {first} earns, and {rest}. Note the minimum of each row and the maximum of each column."))
        .then(table(game, &all_moves(&game.model), true))
        .paragraph("Without mixing:")
        .bullets([
            format!("{first} can be sure of {lower}, the greatest row minimum, by playing {rows};"),
            format!("{second} can hold {first} to {upper}, the least column maximum, by playing {columns}."),
        ])
        .paragraph(verdict)
}

fn dominance(
    game: &Strategic,
    mixes: &[Mix],
    fewest: usize,
    terms: [Terms; 2],
    budget: &Budget,
) -> Result<(Document, Kept)> {
    if game.model.shape().iter().any(|&moves| moves > MOST_COMPARED) {
        let note =
            Document::default().paragraph("The search for dominated moves is left out, for the game's size.");
        return Ok((note, all_moves(&game.model)));
    }
    let (removals, kept) = one_at_a_time(&game.model, mixes, fewest, budget)?;
    if removals.is_empty() {
        // A dominated move may have been spared, and in the smallest games there is nothing to remark on.
        let is_dominated =
            |player| dominated_by_moves(game.model.view(player), budget).map(|found| !found.is_empty());
        let is_moot = kept.iter().all(|moves| moves.len() <= 2) || is_dominated(0)? || is_dominated(1)?;
        let note = step("Remove dominated moves")
            .paragraph("Comparing row with row, and column with column, rules out no move.");
        return Ok((if is_moot { Document::default() } else { note }, kept));
    }
    let reasons = removals
        .iter()
        .take(MOST_LINES)
        .map(|removal| reason(game, removal, &who(&game.players, removal.player), terms[removal.player]));
    let list = step("Remove dominated moves")
        .paragraph("Nobody needs a move if another is never worse. Each comparison is against the moves that are still left.")
        .bullets(reasons);
    Ok((
        omitting(list, removals.len(), MOST_LINES, "removal")
            .paragraph("That leaves a smaller game with the same value:")
            .then(table(game, &kept, false)),
        kept,
    ))
}

fn by_method(
    game: &Strategic,
    method: Option<&str>,
    kept: &Kept,
    mixes: &[Mix],
    value: &Rational,
) -> Result<Document> {
    let uses_all = (0..2).all(|player| support(&mixes[player]) == kept[player]);
    let is_simple = uses_all && kept[0].len() == kept[1].len() && kept[0].len() <= MOST_UNKNOWNS;
    match (method, kept.iter().position(|moves| moves.len() == 2)) {
        (Some("equations"), _) => Ok(by_equations(game, kept, mixes, uses_all)),
        (None, _) if is_simple => Ok(by_equations(game, kept, mixes, uses_all)),
        (None | Some("graph"), Some(player)) => Ok(graph::steps(game, player, kept, mixes)),
        (Some("graph"), None) => {
            let is_reduced = *kept != all_moves(&game.model);
            let error = error!(
                NotApplicable,
                "the graph method needs a player with two moves, but {}this game has {} × {}",
                if is_reduced { "even without its dominated moves " } else { "" },
                kept[0].len(),
                kept[1].len()
            );
            Err(error.help("`method: \"equations\"` and `method: \"lp\"` fit any size"))
        }
        _ => Ok(programs::steps(game, kept, mixes, value)),
    }
}

fn by_equations(game: &Strategic, kept: &Kept, mixes: &[Mix], uses_all: bool) -> Document {
    let [first, second] = [0, 1].map(|player| who(&game.players, player));
    let guess = match uses_all {
        true => "Suppose that every move that is left is used.".into(),
        false => {
            let [rows, columns] =
                [0, 1].map(|player| move_names(game, player, &support(&mixes[player]), "and"));
            format!(
                "Which moves are used has to be found by trial, and the check at the end shows whether a guess was right. Try {rows} for {first}, and {columns} for {second}."
            )
        }
    };
    let [own, opposing] =
        [0, 1].map(|player| Mixer { game, player, payee: 0 }.equations(mixes, &kept[1 - player]));
    let document = step(format!("Find {first}'s mix"))
        .paragraph(format!("{guess} A player mixes only between moves that do equally well."))
        .then(own);
    match game.is_symmetric() && mixes[0] == mixes[1] {
        true => document.paragraph(format!("The game is symmetric, so the same mix serves {second}.")),
        false => document.heading(format!("Find {second}'s mix")).then(opposing),
    }
}

fn check(game: &Strategic, mixes: &[Mix], earnings: &[Earnings; 2], terms: [Terms; 2]) -> Document {
    let [first, second] = [0, 1].map(|player| who(&game.players, player));
    let [most, least] = [0, 1].map(|player| compact(&terms[player].told(&earnings[player].best())));
    step("Check that no move does better")
        .paragraph("Try every move of the whole game against the other player's choice.")
        .then(earnings[0].table(terms[0]))
        .then(earnings[1].table(terms[1]))
        .paragraph(format!("No move of {first} earns more than {most}, and no move of {second} concedes less than {least}. So the value is {most}, and with optimal play:"))
        .bullets([0, 1].map(|player| format!("{} plays {}", who(&game.players, player), playing(&game.moves[player], &mixes[player], compact))))
}
