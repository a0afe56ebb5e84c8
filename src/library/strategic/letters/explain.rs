//! Worked steps with the letters in them.

use itertools::Itertools;

use super::arguments::{Table, game, table};
use super::equilibria::{first_not_concave, lotteries, pure_equilibria};
use super::{layout, replies, tables};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::{Lettered, Moves};
use crate::eval::{Call, Machine, Question, Value};
use crate::library::shared::letters::{Teller, equation, regret_steps};
use crate::library::shared::lines::{AnyMoves, derivative, derivative_symbol};
use crate::library::shared::steps::{label_name, shown, without_headings};
use crate::library::strategic::dominance::dominance;
use crate::math::algebra::linear::dot;
use crate::math::algebra::{Condition, Formula};
use crate::model::formulas::Move;
use crate::solve::strategic::letters::{Shares, equilibria, pure, zero_sum};

/// Each player's payoff for any moves, or its derivative of this order in their own move.
fn derivatives(game: &Lettered, order: usize, machine: &mut Machine) -> Result<Document> {
    let (mut document, choices) = (Document::default(), game.choices());
    for (player, choice) in choices.iter().enumerate().take(game.sides()) {
        let payoff = |moves: &[Move], machine: &mut Machine| {
            let payoff = game.payoffs(moves, machine)?.swap_remove(player);
            Ok(derivative(payoff, &moves[player], order, &game.letters))
        };
        let symbol = derivative_symbol(&game.players.name(player), choice, order);
        let words = |formula: &Value| {
            format!(
                "{symbol} = {}",
                formula.as_formula().map_or(String::new(), |own| game.letters.book(&own))
            )
        };
        let any = AnyMoves { choices: &choices, ignored: None, bounds: &[] };
        let lines = any.lines((game.clone(), player, order), machine, payoff, words)?;
        document = if lines.is_empty() { document } else { document.bullets(lines) };
    }
    Ok(document)
}

pub fn payoffs(game: &Lettered, machine: &mut Machine) -> Result<Document> {
    let lines = derivatives(game, 0, machine)?;
    Ok(if lines.blocks.is_empty() {
        lines
    } else {
        Document::default().paragraph("The payoffs:").then(lines)
    })
}

fn answer(question: &Question) -> Document {
    Document::default().heading("The answer").then(shown(question.result))
}

fn on_intervals(game: &Lettered, question: &Question, machine: &mut Machine) -> Result<Document> {
    let (teller, mut steps) = (
        Teller::new(game.letters.clone(), &game.players),
        Document::default()
            .heading("The game")
            .then(without_headings(layout::game_throughout(game))),
    );
    steps = steps.then(derivatives(game, 0, machine)?);
    if game.is_all_real() {
        steps = steps.heading("First-order conditions");
        steps = steps.paragraph("Away from the ends and from any kink or jump, a best move makes the derivative of the player's own payoff zero.");
        steps = steps.then(derivatives(game, 1, machine)?).heading("Why they suffice");
        steps = match first_not_concave(game, machine)? {
            None => steps.then(derivatives(game, 2, machine)?).paragraph(
                "Each payoff is strictly concave in the player's own move. So a move that meets its condition is the one best move, and nobody mixes.",
            ),
            Some(player) => steps.paragraph(format!(
                "They do not, since the payoff of {} is not strictly concave in their own move. So each stationary point is compared with the ends, the kinks, and the limits at each jump.",
                game.players.name(player)
            )),
        };
    }
    let replies = layout::reaction_functions(game, machine)?;
    if !replies.blocks.is_empty() {
        steps = steps.heading("Best responses, with their corners").then(replies);
    }
    steps = steps.heading("Where the best responses meet");
    let mut lines = Vec::new();
    for profile in pure_equilibria(game, machine)?.points {
        let mut parts = Vec::new();
        for ((moves, choice), own) in game.moves.iter().zip(game.choices()).zip(&profile) {
            let ends = if let Moves::Real(interval) = moves {
                [Some(&interval.from), interval.to.as_ref()]
            } else {
                [None; 2]
            };
            let is_corner = ends
                .into_iter()
                .flatten()
                .any(|end| game.letters.simplified(&(end - own.number())).is_zero());
            let remark = if is_corner { " (a corner)" } else { "" };
            parts.push(equation(&choice.name, &teller.move_words(moves, own)) + remark);
        }
        lines.push(listed(parts, "and"));
    }
    let steps =
        if lines.is_empty() { steps.paragraph("They never do.") } else { steps.bullets(lines) };
    Ok(steps.then(answer(question)))
}

/// For each profile, where it is an equilibrium.
fn pure_steps(table: &Table) -> Result<Document> {
    let (letters, mut rows) = (table.letters(), Vec::new());
    for profile in table.model.profiles().take(crate::render::MOST_ROWS) {
        let conditions = pure::incentives(&table.model, &profile);
        let mut verdict = "an equilibrium: nobody gains by deviating".to_string();
        let deviations = table
            .moves
            .iter()
            .enumerate()
            .flat_map(|(player, moves)| (0..moves.len()).map(move |other| (player, other)));
        for ((player, other), condition) in deviations.zip(&conditions) {
            if !letters.peek(|| letters.holds(condition))? {
                let mut instead = profile.clone();
                instead[player] = other;
                let [own, better] = [&profile, &instead]
                    .map(|cell| table.teller.words(&table.model.cell(cell)[player]));
                letters.holds(condition)?;
                verdict = format!(
                    "{} gains by {}: {better} > {own}",
                    table.game.players.name(player),
                    table.moves[player].name(other)
                );
                break;
            }
        }
        let name =
            profile.iter().zip(&table.moves).map(|(&place, moves)| moves.name(place)).join(", ");
        rows.push(vec![Cell::text(name), Cell::text(verdict)]);
    }
    Ok(Document::default().heading("Pure profiles").table(["profile", "verdict"], rows))
}

/// The equations that fix the mixes of the first `sides` players, and what every move then earns.
fn indifference(
    table: &Table,
    mixes: &[Shares],
    sides: usize,
    machine: &mut Machine,
) -> Result<Document> {
    let (teller, game, mut steps) = (&table.teller, &table.game, Document::default());
    for (player, other) in [(0, 1), (1, 0)].into_iter().take(sides) {
        let used =
            |side: usize| mixes[side].iter().positions(|share| !share.is_zero()).collect_vec();
        let (own, [name, others]) =
            (used(player), [player, other].map(|side| game.players.name(side)));
        let symbol = ["p", "q"][player];
        let names = own[1..].iter().zip(1..).map(|(_, number)| {
            if own.len() == 2 { symbol.into() } else { format!("{symbol}{number}") }
        });
        let is_taken = |name: &String| {
            game.letters.declared().any(|letter| game.letters.name(letter) == *name)
        };
        let names =
            names.map(|name: String| if is_taken(&name) { name + "′" } else { name }).collect_vec();
        if own.len() > 1 {
            steps = game.letters.with_unknowns(&names, |unknowns| {
                let mut general = mixes.to_vec();
                let shares = unknowns.iter().copied().map(Formula::letter).collect_vec();
                let rest = Formula::ONE - shares.iter().sum::<Formula>();
                own.iter().zip(shares.into_iter().chain([rest])).for_each(|(&place, share)| general[player][place] = share);
                let earnings = replies::earnings(game, &lotteries(&general), other, machine)?;
                let line = |place: usize| format!("{} earns {}", table.moves[other].name(place), teller.words(&earnings[place]));
                let solution = names.iter().zip(&own).map(|(name, &place)| format!("{name} = {}", teller.words(&mixes[player][place])));
                let mix = teller.mix_words(&table.moves[player], &general[player]);
                Result::Ok(steps
                    .paragraph(format!("Let {name} play {mix}. Then for {others}:"))
                    .bullets((0..earnings.len()).map(line))
                    .paragraph(format!("The moves that {others} uses earn the same, and no other earns more, at {}.", listed(solution, "and"))))
            })?;
        }
    }
    Ok(steps)
}

pub fn pure_nash(call: &mut Call, question: &Question) -> Result<Document> {
    let game = game(call)?;
    let Some(table) = Table::new(&game) else { return on_intervals(&game, question, call.machine) };
    Ok(the_game(&table).then(pure_steps(&table)?).then(answer(question)))
}

fn the_game(table: &Table) -> Document {
    Document::default()
        .heading("The game")
        .then(without_headings(layout::game_throughout(&table.game)))
}

pub fn nash(call: &mut Call, question: &Question) -> Result<Document> {
    let game = game(call)?;
    let Some(table) = Table::new(&game) else { return on_intervals(&game, question, call.machine) };
    let mut steps = the_game(&table).then(pure_steps(&table)?);
    for mixes in equilibria::nash(&table.model, None, &game.letters)? {
        let equations = indifference(&table, &mixes, 2, call.machine)?;
        if !equations.blocks.is_empty() {
            steps = steps.heading("A mix makes the other player indifferent").then(equations);
        }
    }
    Ok(steps.then(answer(question)))
}

/// The candidates for a stable mix, and how those that mix are found.
fn symmetric_steps(table: &Table, machine: &mut Machine) -> Result<(Document, Vec<Shares>)> {
    let found = equilibria::symmetric_nash(&table.model.view(0), None, table.letters())?;
    let mut steps = the_game(table)
        .heading("Find the symmetric equilibria")
        .paragraph("Each move that such a mix uses is a best response to the mix itself.");
    for mix in &found {
        steps = steps.then(indifference(table, &[mix.clone(), mix.clone()], 1, machine)?);
    }
    let mixes = found.iter().map(|mix| table.teller.mix_words(&table.moves[0], mix));
    Ok((steps.paragraph("So they are:").bullets(mixes), found))
}

pub fn symmetric_nash(call: &mut Call, question: &Question) -> Result<Document> {
    Ok(symmetric_steps(&table(call)?, call.machine)?.0.then(answer(question)))
}

pub fn ess(call: &mut Call, question: &Question) -> Result<Document> {
    let table = table(call)?;
    let (teller, letters, view) = (&table.teller, table.letters(), table.model.view(0));
    let (mut steps, candidates) = symmetric_steps(&table, call.machine)?;
    steps = steps.paragraph(
        "Write E(x, y) for what x earns against y. A mix x is evolutionarily stable if each mutant \
         y has E(y, x) < E(x, x), or else ties there and has E(y, y) < E(x, y).",
    );
    for mix in &candidates {
        let earned = view.iter().map(|row| dot(row, mix)).collect_vec();
        let (average, mut rows) = (dot(&earned, mix), Vec::new());
        for mutant in (0..mix.len()).filter(|&mutant| mix[mutant] != Formula::ONE) {
            let (own, met) = (&view[mutant][mutant], dot(view.iter().map(|row| &row[mutant]), mix));
            let rest = if letters.holds(&Condition::above(&average, &earned[mutant]))? {
                [Cell::default(), Cell::default(), Cell::text("earns less")]
            } else if letters.holds(&Condition::above(&met, own))? {
                [teller.cell(own), teller.cell(&met), Cell::text("ties, then loses")]
            } else {
                [teller.cell(own), teller.cell(&met), Cell::text("is not driven out")]
            };
            let first = [Cell::text(table.moves[0].name(mutant)), teller.cell(&earned[mutant])];
            rows.push(first.into_iter().chain(rest).collect());
        }
        let verdict = if equilibria::is_stable(&view, mix, letters)? {
            "No mutant can invade, whether it mixes or not, so x is stable."
        } else {
            "Some mutant that ties against x does at least as well against itself, so x is not stable."
        };
        steps = steps
            .heading(format!("Test {}", teller.mix_words(&table.moves[0], mix)))
            .paragraph(format!("With this as x, E(x, x) = {}.", teller.words(&average)))
            .table(["mutant y", "E(y, x)", "E(y, y)", "E(x, y)", ""], rows)
            .paragraph(verdict);
    }
    Ok(steps.then(answer(question)))
}

pub fn value(call: &mut Call, _: &Question) -> Result<Document> {
    let table = table(call)?;
    let optimum = tables::optimum(&table)?;
    let equations = indifference(&table, &optimum.mixes, 2, call.machine)?;
    let steps = match equations.blocks.is_empty() {
        true => the_game(&table).heading("A saddle point").paragraph("One cell is the least of its row and the greatest of its column, so nobody needs to mix."),
        false => the_game(&table).heading("Each mix makes the other player indifferent").then(equations),
    };
    Ok(steps.heading("The answer").then(tables::optimal_value(&table, &optimum)?.1))
}

pub fn regret(call: &mut Call, question: &Question) -> Result<Document> {
    let game = game(call)?;
    let teller = Teller::new(call.letters(), &game.players);
    let profile = replies::profile(call, "profile", &game, None)?;
    let prospects = replies::prospects(&game, &profile, call.machine)?;
    Ok(regret_steps(&teller, &game.players, &prospects, question.result))
}

pub fn maximin(call: &mut Call, _: &Question) -> Result<Document> {
    let table = table(call)?;
    let (player, view) = tables::side(call, &table)?;
    let (moves, name) = (&table.moves[player], table.game.players.name(player));
    let floors: Vec<_> = view.iter().map(|row| pure::least(row, table.letters())).try_collect()?;
    let (value, safest) = pure::best(&floors, table.letters())?;
    let row = |own: usize| {
        [moves.name(own), table.teller.words_throughout(&floors[own])].map(Cell::text).into()
    };
    Ok(the_game(&table)
        .heading("Take the best of the worst cases")
        .table([format!("{name}'s move"), "minimum".into()], (0..moves.len()).map(row))
        .paragraph(format!(
            "So {name} can be sure of {} by playing {}.",
            table.teller.words(&value),
            listed(safest.iter().map(|&own| label_name(moves, own, "move")), "or")
        )))
}

pub fn reduce(call: &mut Call, _: &Question) -> Result<Document> {
    let (table, how) = (table(call)?, dominance(call)?);
    let mut steps = the_game(&table);
    let rounds = zero_sum::rounds(&table.model, how, table.letters())?;
    for (kept, left) in rounds.iter().tuple_windows() {
        let (rest, mut lines) = (table.model.restricted(kept), Vec::new());
        for (player, own) in kept.iter().enumerate() {
            let labels = own.iter().map(|&place| table.moves[player][place].clone()).collect();
            for gone in own.iter().positions(|place| !left[player].contains(place)) {
                let mix = zero_sum::dominator(&rest.view(player), gone, how, table.letters())?
                    .unwrap_or_default();
                let (name, better) =
                    (table.moves[player].name(own[gone]), table.teller.mix_words(&labels, &mix));
                lines.push(format!(
                    "For {}, {name} is dominated by {better}.",
                    table.game.players.name(player)
                ));
            }
        }
        steps = steps.heading("Remove the dominated moves").bullets(lines);
    }
    let keeps = |(player, kept): (usize, &Vec<usize>)| {
        let names = kept.iter().map(|&place| table.moves[player].name(place));
        format!("{} keeps {}", table.game.players.name(player), listed(names, "and"))
    };
    let kept = rounds[rounds.len() - 1].iter().enumerate().map(keeps);
    Ok(steps.heading("The answer").paragraph("No move that is left is dominated:").bullets(kept))
}
