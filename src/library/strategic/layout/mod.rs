//! Layouts for strategic games and their answers.

pub mod many_players;

use crate::diagnostic::wording::{counted, grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::{Labels, Strategic};
use crate::library::shared::wording::{mix_in_words, player_title};
use crate::math::Rational;
use crate::model::mix::Mix;
use crate::render::numbers::{cell, compact, computed, share_cells, writer_for};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::strategic::bimatrix::ConvexSet;
use crate::solve::strategic::correlated::Lottery;
use crate::solve::strategic::expectation::Equilibrium;
use crate::solve::strategic::pure::column_maxima;

/// The moves of each player that a payoff table shows.
pub(super) const MOST_MOVES: usize = 16;
pub(super) const MOST_EQUILIBRIA: usize = 30;
pub(super) const MOST_PLAYERS: usize = 12;

/// Left out where a table is cut short of every mark.
const MARK_KEY: &str = "* marks a best response";

/// "2 players, 3 × 3 moves, zero-sum, symmetric"
pub fn summary(game: &Strategic) -> String {
    let shape = game.model.shape();
    let size = match shape {
        [only] => counted(*only, "move"),
        [first, ..] if shape.len() != 2 && shape.iter().all(|moves| moves == first) => {
            format!("{} each", counted(*first, "move"))
        }
        _ => format!("{} moves", shape.iter().map(grouped).collect::<Vec<_>>().join(" × ")),
    };
    let sum = match game.model.constant_sum() {
        Ok(total) if total.is_zero() => ", zero-sum",
        Ok(_) => ", constant-sum",
        Err(_) => "",
    };
    format!(
        "{}, {size}{sum}{}",
        counted(shape.len(), "player"),
        if shape.len() > 1 && game.is_symmetric() { ", symmetric" } else { "" }
    )
}

pub fn game(game: &Strategic) -> Document {
    Document::default().heading(format!("{}: {}", game.name, summary(game))).then(payoff_table(game))
}

pub fn payoff_table(game: &Strategic) -> Document {
    if game.players.len() == 2 { matrix(game) } else { list_of_cells(game) }
}

fn marked(payoff: String, is_best: bool) -> String {
    if is_best { format!("*{payoff}") } else { payoff }
}

fn matrix(game: &Strategic) -> Document {
    let (model, shape) = (&game.model, game.model.shape());
    let [rows, columns] = [0, 1].map(|player| shape[player].min(MOST_MOVES));
    let best = [0, 1].map(|player| column_maxima(model.view(player)));
    let profiles = (0..rows).flat_map(|row| (0..columns).map(move |column| [row, column]));
    let write = writer_for(profiles.flat_map(|profile| [0, 1].map(|player| model.payoff(player, &profile))));
    let is_best = |player: usize, profile: [usize; 2]| {
        *model.payoff(player, &profile) == best[player][profile[1 - player]]
    };
    let text = |player: usize, profile: [usize; 2]| {
        marked(write(model.payoff(player, &profile)), is_best(player, profile))
    };
    let second_width =
        |column: usize| (0..rows).map(|row| text(1, [row, column]).chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(second_width).collect();
    let is_zero_sum = model.constant_sum().is_ok_and(|total| total.is_zero());
    let cell = |profile: [usize; 2]| {
        let both = match is_zero_sum {
            true => text(0, profile) + if is_best(1, profile) { "'" } else { " " },
            false => {
                format!("{}, {:>width$}", text(0, profile), text(1, profile), width = widths[profile[1]])
            }
        };
        Cell::number(both).toned(Tone::Strong, is_best(0, profile) && is_best(1, profile))
    };
    let line = |row: usize| {
        [Cell::text(game.moves[0].name(row))]
            .into_iter()
            .chain((0..columns).map(|column| cell([row, column])))
            .collect()
    };
    let (first, second) = (game.players.name(0), game.players.name(1));
    let header = [format!("{first} \\ {second}")].into_iter().chain(game.moves[1].names().take(columns));
    let is_marked =
        [0, 1].map(|player| (0..rows).any(|row| (0..columns).any(|column| is_best(player, [row, column]))));
    let marks = match (is_zero_sum, is_marked) {
        (_, [false, false]) => String::new(),
        (false, _) => format!("; {MARK_KEY}"),
        (true, [true, true]) => format!("; {MARK_KEY} of {first}, and ' of {second}"),
        (true, [true, false]) => format!("; {MARK_KEY} of {first}"),
        (true, [false, true]) => format!("; ' marks a best response of {second}"),
    };
    let key = match is_zero_sum {
        true => format!("What {first} wins from {second}{marks}."),
        false => format!("Payoffs to {first}, then {second}{marks}."),
    };
    let cut = if [rows, columns] == shape {
        String::new()
    } else {
        format!(" Only the first {rows} × {columns} moves are shown.")
    };
    Document::default().table(header, (0..rows).map(line)).caption(key + &cut)
}

/// A line for each profile, or for each way that the others can split where only that matters.
fn list_of_cells(game: &Strategic) -> Document {
    let model = &game.model;
    if model.is_stored_by_counts() {
        return by_counts(game);
    }
    let (players, mut profile, mut rows) =
        (model.players().min(MOST_PLAYERS), vec![0; model.players()], Vec::new());
    let best: Vec<_> = (0..players).map(|player| column_maxima(model.view(player))).collect();
    let mut has_mark = false;
    loop {
        let payoff = |player: usize| {
            let payoff = model.payoff(player, &profile);
            let is_best = *payoff == best[player][model.column_of(player, &profile)];
            has_mark |= is_best;
            Cell::number(marked(compact(payoff), is_best))
        };
        rows.push(
            [Cell::text(game.profile_name(&profile))].into_iter().chain((0..players).map(payoff)).collect(),
        );
        if rows.len() == MOST_ROWS || !model.next_distinct_profile(&mut profile) {
            break;
        }
    }
    let table = Document::default()
        .table(["moves".into()].into_iter().chain(game.players.names().take(players)), rows);
    left_out(
        if has_mark { table.caption(format!("{MARK_KEY}.")) } else { table },
        model.profile_count().unwrap_or(usize::MAX),
        MOST_ROWS,
        "profiles",
    )
}

fn by_counts(game: &Strategic) -> Document {
    let (view, moves) = (game.model.view(0), &game.moves[0]);
    let (best, shown, mut others) =
        (column_maxima(view), moves.len().min(MOST_MOVES), vec![0; game.players.len() - 1]);
    let line = |column: usize| {
        let split = others
            .chunk_by(|a, b| a == b)
            .map(|run| format!("{} × {}", run.len(), moves.name(run[0])))
            .collect::<Vec<_>>()
            .join(", ");
        crate::model::profiles::next_multiset(&mut others, moves.len());
        let payoffs = (0..shown).map(|own| {
            Cell::number(marked(compact(&view[(own, column)]), view[(own, column)] == best[column]))
        });
        [Cell::text(split)].into_iter().chain(payoffs).collect()
    };
    let table = Document::default().table(
        ["the others play".into()].into_iter().chain(moves.names().take(shown)),
        (0..view.columns().min(MOST_ROWS)).map(line),
    );
    let has_mark = (0..view.columns().min(MOST_ROWS))
        .any(|column| (0..shown).any(|own| view[(own, column)] == best[column]));
    let key = if has_mark { format!("; {MARK_KEY}") } else { String::new() };
    left_out(table.caption(format!("What each move earns{key}.")), view.columns(), MOST_ROWS, "rows")
}

/// A line for each move, or in a long list for each that is used.
pub fn mix(title: &str, moves: &Labels, mix: &Mix) -> Document {
    let used: Vec<usize> =
        (0..mix.len()).filter(|&choice| mix.len() <= MOST_MOVES || !mix[choice].is_zero()).collect();
    let line = |&choice: &usize| {
        [Cell::text(moves.name(choice)).toned(Tone::Faint, mix[choice].is_zero())]
            .into_iter()
            .chain(share_cells(&mix[choice]))
            .collect()
    };
    let table = left_out(
        Document::default().table([title, "share", ""], used.iter().take(MOST_ROWS).map(line)),
        used.len(),
        MOST_ROWS,
        "moves",
    );
    match mix.len() - used.len() {
        0 => table,
        unused => table.caption(format!("Not shown: {} of share 0.", counted(unused, "move"))),
    }
}

pub fn profile(game: &Strategic, mixes: &[Mix]) -> Document {
    if mixes.len() > 1
        && mixes.iter().zip(&game.moves).all(|(mix, moves)| *mix == mixes[0] && *moves == game.moves[0])
    {
        return mix("each player", &game.moves[0], &mixes[0]);
    }
    let tables = mixes
        .iter()
        .enumerate()
        .map(|(player, shares)| mix(&game.players.name(player), &game.moves[player], shares));
    tables.fold(Document::default(), Document::then)
}

pub fn equilibria(game: &Strategic, equilibria: &[Equilibrium], claim: &str) -> Document {
    let mut rows = Vec::new();
    for (place, equilibrium) in equilibria.iter().enumerate().take(MOST_EQUILIBRIA) {
        for (player, mix) in equilibrium.mixes.iter().enumerate().take(MOST_PLAYERS) {
            let number = Cell::number(if player == 0 { (place + 1).to_string() } else { String::new() });
            rows.push(vec![
                number,
                Cell::text(game.players.name(player)),
                Cell::text(mix_in_words(&game.moves[player], mix)),
                cell(&equilibrium.payoffs[player]),
            ]);
        }
    }
    let table = left_out(
        Document::default().table(["", "player", "plays", "payoff"], rows),
        equilibria.len(),
        MOST_EQUILIBRIA,
        "equilibria",
    );
    computed(
        table,
        claim,
        equilibria
            .iter()
            .take(MOST_EQUILIBRIA)
            .flat_map(|equilibrium| equilibrium.mixes.iter().flatten().chain(&equilibrium.payoffs)),
    )
}

/// Says which of the numbered equilibria span a continuum.
pub fn blends(equilibria: &[Equilibrium], sets: &[ConvexSet]) -> Document {
    let corners = |set: &ConvexSet| {
        let is_corner = |equilibrium: &Equilibrium| {
            (0..2).all(|player| set.mixes[player].contains(&equilibrium.mixes[player]))
        };
        listed((1..=equilibria.len()).filter(|number| is_corner(&equilibria[number - 1])), "and")
    };
    let continua: Vec<&ConvexSet> =
        sets.iter().filter(|set| set.mixes.iter().any(|mixes| mixes.len() > 1)).collect();
    if continua.is_empty() {
        return Document::default();
    }
    let lead =
        "There are infinitely many equilibria. Within each of these convex sets, every blend is one too:";
    let list = Document::default()
        .paragraph(lead)
        .bullets(continua.iter().take(MOST_EQUILIBRIA).map(|set| corners(set)));
    if continua.len() > MOST_EQUILIBRIA { list.caption("nash_sets lists the rest.") } else { list }
}

pub fn convex_sets(game: &Strategic, sets: &[ConvexSet]) -> Document {
    let mut rows = Vec::new();
    for (place, set) in sets.iter().enumerate() {
        for (player, mixes) in set.mixes.iter().enumerate() {
            for (corner, mix) in mixes.iter().enumerate().take(2 * MOST_ROWS - rows.len()) {
                let number =
                    Cell::number(if player + corner == 0 { (place + 1).to_string() } else { String::new() });
                let name = Cell::text(if corner == 0 { game.players.name(player) } else { String::new() });
                rows.push(vec![number, name, Cell::text(mix_in_words(&game.moves[player], mix))]);
            }
        }
    }
    let corners = sets.iter().flat_map(|set| set.mixes.iter().flatten());
    let table = left_out(
        Document::default().table(["set", "player", "plays any blend of"], rows),
        corners.clone().count(),
        2 * MOST_ROWS,
        "mixes",
    );
    computed(
        table,
        &format!(
            "every equilibrium lies in {}",
            if sets.len() == 1 { "this set" } else { "one of these sets" }
        ),
        corners.take(2 * MOST_ROWS).flatten(),
    )
}

/// Pure profiles with their payoffs.
pub fn profiles(game: &Strategic, profiles: &[Vec<usize>], claim: &str) -> Document {
    let players = game.players.len();
    let line = |profile: &Vec<usize>| {
        if players > MOST_PLAYERS / 2 {
            return vec![Cell::text(game.profile_name(profile))];
        }
        let payoffs: Vec<String> =
            (0..players).map(|player| compact(game.model.payoff(player, profile))).collect();
        profile
            .iter()
            .zip(&game.moves)
            .map(|(&choice, moves)| Cell::text(moves.name(choice)))
            .chain([Cell::number(payoffs.join(", "))])
            .collect()
    };
    let header: Vec<String> = if players > MOST_PLAYERS / 2 {
        vec!["moves".into()]
    } else {
        game.players.iter().map(player_title).chain(["payoffs".into()]).collect()
    };
    let table = Document::default().table(header, profiles.iter().take(MOST_ROWS).map(line));
    computed(left_out(table, profiles.len(), MOST_ROWS, "profiles"), claim, [].iter())
}

pub fn lottery(game: &Strategic, lottery: &Lottery, claim: &str) -> Document {
    let line = |(profile, chance): &(Vec<usize>, Rational)| {
        [Cell::text(game.profile_name(profile))].into_iter().chain(share_cells(chance)).collect()
    };
    let table = Document::default()
        .table(["moves", "probability", ""], lottery.draws.iter().take(MOST_ROWS).map(line));
    let payoffs = game
        .players
        .names()
        .zip(&lottery.payoffs)
        .map(|(player, payoff)| format!("{} to {player}", compact(payoff)));
    let document = left_out(table, lottery.draws.len(), MOST_ROWS, "draws")
        .paragraph(format!("It pays {}.", listed(payoffs, "and")));
    computed(document, claim, lottery.draws.iter().map(|(_, chance)| chance).chain(&lottery.payoffs))
}

pub fn ranges(title: &str, moves: &Labels, ranges: &[(Rational, Rational)]) -> Document {
    let used: Vec<usize> = (0..ranges.len())
        .filter(|&choice| ranges.len() <= MOST_MOVES || !ranges[choice].1.is_zero())
        .collect();
    let line = |&choice: &usize| {
        [Cell::text(moves.name(choice))]
            .into_iter()
            .chain(share_cells(&ranges[choice].0))
            .chain(share_cells(&ranges[choice].1))
            .collect()
    };
    let table = left_out(
        Document::default()
            .table([title, "at least", "", "at most", ""], used.iter().take(MOST_ROWS).map(line)),
        used.len(),
        MOST_ROWS,
        "moves",
    );
    match ranges.len() - used.len() {
        0 => table,
        unused => table.caption(format!("Not shown: {} never used.", counted(unused, "move"))),
    }
}

pub fn responses(title: &str, moves: &Labels, payoffs: &[Rational]) -> Document {
    let (best, write) = (payoffs.iter().max(), writer_for(payoffs.iter()));
    let line = |(choice, payoff): (usize, &Rational)| {
        vec![Cell::text(moves.name(choice)), Cell::number(marked(write(payoff), Some(payoff) == best))]
    };
    let table =
        Document::default().table([title, "payoff"], payoffs.iter().take(MOST_ROWS).enumerate().map(line));
    let key = if payoffs.iter().take(MOST_ROWS).any(|payoff| Some(payoff) == best) { MARK_KEY } else { "" };
    computed(left_out(table, payoffs.len(), MOST_ROWS, "moves"), key, payoffs.iter())
}
