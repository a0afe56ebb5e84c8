//! `optimal` and `value` of a strategic game: the saddle point, dominance, a method, and the check.

use super::dominance::reasons;
use super::earnings::{Earnings, Terms};
use super::equations::{MOST_UNKNOWNS, Mixer};
use super::wording::{both_players, move_names, who};
use super::{fictitious_play, graph, programs, simplex};
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::answers::Answered;
use crate::library::shared::steps::{MOST_LINES, MOST_MOVES, omitting, playing, step};
use crate::library::strategic::constant_sum_game;
use crate::library::strategic::layout::row;
use crate::library::strategic::zero_sum::OptimalPlay;
use crate::math::{Budget, Rational};
use crate::model::mix::Mix;
use crate::render::numbers::{as_written, compact};
use crate::solve::strategic::dominance::dominated_by_moves;
use crate::solve::strategic::pure::{Best, column_maxima, maximin};
use crate::solve::strategic::worked::removals::{Kept, one_at_a_time};
use crate::solve::strategic::zero_sum;
use itertools::Itertools;

pub const METHODS: [&str; 5] = ["equations", "graph", "lp", "simplex", "fictitious_play"];

/// Beyond this many moves of either player, dominated ones are not looked for.
const MOST_COMPARED: usize = 40;

pub fn steps(call: &mut Call, question: &Question) -> Result<Document> {
    let game = &*constant_sum_game(call)?;
    let budget = call.budget();
    let total = game.model.total_payoff(&[0, 0]);
    let terms = [Terms::Earned, Terms::Conceded(&total)];
    let safest = [0, 1].map(|player| maximin(game.model.view(player)));
    let has_saddle = safest[0].value == terms[1].told(&safest[1].value);
    let is_done = has_saddle && question.method.is_none_or(|method| method == "equations");
    let mut mixes = match question.result.answer::<OptimalPlay>() {
        Some(found) => found.optimum.mixes.clone(),
        None if is_done => {
            [0, 1].map(|player| Mix::pure(safest[player].moves[0], game.moves[player].len()))
        }
        None => zero_sum::solve(game.model.view(0), budget)?.into_inner().mixes,
    };
    let value = Earnings::new(game, &mixes, 0, budget)?.expected();

    let mut document = saddle_point(game, &safest, &total);
    if question.method == Some("fictitious_play") {
        document = document.then(fictitious_play::steps(game, &value));
    } else if question.method == Some("simplex") {
        // The tableaux to be marked are those of the game as it was set, if they fit.
        let (removals, kept) = match game.model.shape().iter().all(|&moves| moves <= MOST_MOVES) {
            true => (Document::default(), game.model.all_moves()),
            false => dominance(game, &mixes, 1, terms, budget)?,
        };
        let (tableaux, found) = simplex::steps(game, &kept, budget)?;
        document = document.then(removals).then(tableaux);
        if question.result.answer::<OptimalPlay>().is_none() {
            mixes = found;
        } else if found != mixes {
            document = document.paragraph(
                "Other mixes are optimal too. `optimal` gives the ones that are checked next.",
            );
        }
    } else if !is_done {
        // A method that was asked for needs something left to work on.
        let (removals, kept) =
            dominance(game, &mixes, if has_saddle { 2 } else { 1 }, terms, budget)?;
        document =
            document.then(removals).then(by_method(game, question.method, &kept, &mixes, &value)?);
    } else if !mixes.iter().all(Mix::is_pure) {
        document = document.paragraph(
            "Some mixes do just as well as the saddle point. `optimal` gives the ones that are \
             checked next.",
        );
    } else if question.method.is_some() {
        document = document.paragraph("So there are no equations to solve.");
    }
    let earnings =
        [Earnings::new(game, &mixes, 0, budget)?, Earnings::new(game, &mixes, 1, budget)?];
    Ok(document.then(check(game, &mixes, &earnings, terms)))
}

#[derive(PartialEq)]
enum Margins {
    None,
    /// The table shows each row's minimum and each column's maximum.
    Extremes,
}

/// The first player's payoffs, for the moves that are kept.
fn table(game: &Strategic, kept: &Kept, margins: Margins) -> Document {
    let (rows, columns) = (&kept[0], &kept[1]);
    if rows.len().max(columns.len()) > MOST_MOVES {
        let note = format!(
            "The table is left out, since it has {} × {} moves.",
            rows.len(),
            columns.len()
        );
        return Document::default().paragraph(note);
    }
    let gains = game.model.view(0);
    let has_margins = margins == Margins::Extremes;
    let cell = |number: &Rational| Cell::number(as_written(&game.players)(number));
    let margin = |number: &Rational| cell(number).toned(Tone::Strong, true);
    let line = |&own: &usize| {
        let payoffs = columns.iter().map(|&column| cell(&gains[(own, column)]));
        let least = gains.row(own).iter().min().filter(|_| has_margins).map(margin);
        row(game.moves[0].name(own), payoffs.chain(least))
    };
    let maxima = has_margins.then(|| row("maximum", column_maxima(gains).iter().map(margin)));
    let header = [game.players.names().join(" \\ ")]
        .into_iter()
        .chain(columns.iter().map(|&column| game.moves[1].name(column)))
        .chain(has_margins.then(|| "minimum".into()));
    Document::default().table(header, rows.iter().map(line).chain(maxima))
}

fn saddle_point(game: &Strategic, safest: &[Best; 2], total: &Rational) -> Document {
    let [first, second] = both_players(game);
    let lower = as_written(&game.players)(&safest[0].value);
    let upper = as_written(&game.players)(&(total - &safest[1].value));
    let [rows, columns] =
        [0, 1].map(|player| move_names(game, player, &safest[player].moves, "or"));
    const SADDLE: &str = "is a saddle point: the least of its row and the greatest of its column. \
                          Nobody needs to mix.";
    let verdict = if &safest[0].value + &safest[1].value != *total {
        format!(
            "These differ, so there is no saddle point. The value lies between {lower} and \
             {upper}, and it takes mixing to guarantee it."
        )
    } else if safest.iter().all(|best| best.moves.len() == 1) {
        format!("These agree, so {rows} against {columns} {SADDLE}")
    } else {
        format!("These agree, so any such row against any such column {SADDLE}")
    };
    let rest = if total.is_zero() {
        format!("{second} loses the same")
    } else {
        format!("{second} gets the rest of {}", as_written(&game.players)(total))
    };
    step("Look for a saddle point")
        .paragraph(format!(
            "The payoffs are what {first} earns, and {rest}. Note the minimum of each row and the \
             maximum of each column."
        ))
        .then(table(game, &game.model.all_moves(), Margins::Extremes))
        .paragraph("With pure strategies:")
        .bullets([
            format!(
                "{first} can be sure of {lower}, the maximin (the greatest row minimum), by \
                 playing {rows};"
            ),
            format!(
                "{second} can hold {first} to {upper}, the minimax (the least column maximum), by \
                 playing {columns}."
            ),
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
            Document::default().paragraph("The game is too large to look for dominated moves.");
        return Ok((note, game.model.all_moves()));
    }
    let (removals, kept) = one_at_a_time(&game.model, mixes, fewest, budget)?;
    if removals.is_empty() {
        // A dominated move may have been spared, and in the smallest games there is nothing to
        // remark on.
        let is_dominated = |player| {
            dominated_by_moves(game.model.view(player), budget).map(|found| !found.is_empty())
        };
        let is_moot =
            kept.iter().all(|moves| moves.len() <= 2) || is_dominated(0)? || is_dominated(1)?;
        let note = step("Remove dominated moves")
            .paragraph("Comparing row with row, and column with column, rules out no move.");
        return Ok((if is_moot { Document::default() } else { note }, kept));
    }
    let reasons = reasons(game, &removals, |player| (who(game, player), terms[player]));
    let list = step("Remove dominated moves")
        .paragraph(
            "Nobody needs a move if another is never worse. Each comparison is against the moves \
             that are still left.",
        )
        .bullets(reasons.iter().take(MOST_LINES).cloned());
    let document = omitting(list, reasons.len(), MOST_LINES, "removal")
        .paragraph("That leaves a smaller game with the same value:")
        .then(table(game, &kept, Margins::None));
    Ok((document, kept))
}

fn uses_all(kept: &Kept, mixes: &[Mix]) -> bool {
    mixes.iter().zip(kept).all(|(mix, kept)| mix.support().eq(kept.iter().copied()))
}

fn by_method(
    game: &Strategic,
    method: Option<&str>,
    kept: &Kept,
    mixes: &[Mix],
    value: &Rational,
) -> Result<Document> {
    let is_simple =
        uses_all(kept, mixes) && kept[0].len() == kept[1].len() && kept[0].len() <= MOST_UNKNOWNS;
    match (method, kept.iter().position(|moves| moves.len() == 2)) {
        (Some("equations"), _) => Ok(by_equations(game, kept, mixes)),
        (None, _) if is_simple => Ok(by_equations(game, kept, mixes)),
        (None | Some("graph"), Some(player)) => Ok(graph::steps(game, player, kept, mixes)),
        (Some("graph"), None) => {
            let is_reduced = *kept != game.model.all_moves();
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

fn by_equations(game: &Strategic, kept: &Kept, mixes: &[Mix]) -> Document {
    let [first, second] = both_players(game);
    let guess = if uses_all(kept, mixes) {
        "Suppose that every move that is left is used.".into()
    } else {
        let [rows, columns] = [0, 1]
            .map(|player| move_names(game, player, &mixes[player].support().collect_vec(), "and"));
        format!(
            "Which moves are used has to be found by trial, and the check at the end shows \
             whether a guess was right. Try {rows} for {first}, and {columns} for {second}."
        )
    };
    let [own, opposing] =
        [0, 1].map(|player| Mixer { game, player, payee: 0 }.equations(mixes, &kept[1 - player]));
    let document = step(format!("Find {first}'s mix"))
        .paragraph(format!("{guess} A player mixes only between moves that do equally well."))
        .then(own);
    if game.is_symmetric() && mixes[0] == mixes[1] {
        document.paragraph(format!("The game is symmetric, so the same mix serves {second}."))
    } else {
        document.heading(format!("Find {second}'s mix")).then(opposing)
    }
}

fn check(game: &Strategic, mixes: &[Mix], earnings: &[Earnings; 2], terms: [Terms; 2]) -> Document {
    let [first, second] = both_players(game);
    let write = as_written(&game.players);
    let [most, least] = [0, 1].map(|player| write(&terms[player].told(&earnings[player].best())));
    step("Check that no move does better")
        .paragraph("Try every move of the whole game against the other player's choice.")
        .then(earnings[0].table(terms[0]))
        .then(earnings[1].table(terms[1]))
        .paragraph(format!(
            "No move of {first} earns more than {most}, and no move of {second} concedes less \
             than {least}. So the value is {most}, and with optimal play:"
        ))
        .bullets([0, 1].map(|player| {
            format!(
                "{} plays {}",
                who(game, player),
                playing(&game.moves[player], &mixes[player], compact)
            )
        }))
}
