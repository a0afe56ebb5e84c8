//! Layouts for the answers about strategic games.

mod game;
pub mod many_players;
pub mod swaps;

pub use game::{game, payoff_table, title, unmarked};

use crate::diagnostic::wording::{counted, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::{Labels, Strategic};
use crate::library::shared::claims::{computed, exact};
use crate::library::shared::wording::{best_first, mix_in_words, player_title};
use crate::math::Rational;
use crate::model::mix::Mix;
use crate::render::numbers::{
    as_written, cell, compact, payoff_cell, share_cells, win_rate, writer_for,
};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Checked;
use crate::solve::strategic::bimatrix::ConvexSet;
use crate::solve::strategic::correlated::Lottery;
use crate::solve::strategic::equilibrium::Equilibrium;
use crate::solve::strategic::usage::Range;
use crate::solve::strategic::zero_sum::Optimum;
use itertools::Itertools;
use swaps::Listed;

/// A table shows at most this many moves of each player.
pub const MOST_MOVES: usize = 16;
const MOST_EQUILIBRIA: usize = 30;
const MOST_PLAYERS: usize = 12;
const MOST_CORNERS: usize = 2 * MOST_ROWS;

/// A table that is cut short of every mark goes without this key.
const MARK_KEY: &str = "* marks a best response";

fn marked(payoff: String, is_best: bool) -> String {
    if is_best { format!("*{payoff}") } else { payoff }
}

/// A row of a table that starts with a name.
pub fn row(name: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    [Cell::text(name)].into_iter().chain(cells).collect()
}

/// Only the first of the lines that belong to an item shows its number.
fn numbered(place: usize, line: usize) -> Cell {
    Cell::number(if line == 0 { (place + 1).to_string() } else { String::new() })
}

/// Counts the moves of a sorted profile: "2 × call, 3 × wait".
fn split_in_words(game: &Strategic, sorted: &[usize]) -> String {
    let runs = sorted.iter().dedup_with_count();
    runs.map(|(count, &choice)| format!("{count} × {}", game.moves[0].name(choice))).join(", ")
}

/// A table with as many of its rows as there is room for.
fn long_table<T: Into<String>>(
    header: impl IntoIterator<Item = T>,
    rows: impl ExactSizeIterator<Item = Vec<Cell>>,
    things: &str,
) -> Document {
    let total = rows.len();
    left_out(Document::default().table(header, rows.take(MOST_ROWS)), total, MOST_ROWS, things)
}

/// A line for each of `count` moves, or in a long list for each that is used.
fn by_move(
    header: &[&str],
    count: usize,
    is_used: impl Fn(usize) -> bool,
    line: impl Fn(usize) -> Vec<Cell>,
) -> Document {
    let shown = (0..count).filter(|&choice| count <= MOST_MOVES || is_used(choice)).collect_vec();
    let table = long_table(header.iter().copied(), shown.iter().copied().map(line), "moves");
    match count - shown.len() {
        0 => table,
        unused => {
            table.caption(format!("Not shown: {} with a share of 0.", counted(unused, "move")))
        }
    }
}

fn mix(title: &str, moves: &Labels, mix: &Mix) -> Document {
    let line = |choice: usize| {
        let name = Cell::text(moves.name(choice)).toned(Tone::Faint, !mix.uses(choice));
        [name].into_iter().chain(share_cells(&mix[choice])).collect()
    };
    by_move(&[title, "share", ""], mix.len(), |choice| mix.uses(choice), line)
}

/// `is_unique` says of each player whether no other mix is optimal, if that is known.
pub fn optimum(
    game: &Strategic,
    optimum: &Checked<Optimum>,
    is_unique: Option<[bool; 2]>,
) -> Document {
    let tables = if optimum.mixes.iter().all_equal() && game.moves.iter().all_equal() {
        mix("each player", &game.moves[0], &optimum.mixes[0])
    } else {
        let table = |player: usize| {
            mix(&game.players.name(player), &game.moves[player], &optimum.mixes[player])
        };
        table(0).then(table(1))
    };
    let claim = match is_unique {
        Some([true, true]) => "no other mix is optimal".into(),
        Some([false, false]) => "one of many optimal mixes (see `usage`)".into(),
        Some([first, _]) => {
            format!("{} has other optimal mixes too (see `usage`)", game.players.name(first.into()))
        }
        None => "other mixes may be optimal too".into(),
    };
    exact(tables, optimum, &claim, optimum.mixes.iter().flatten())
}

pub fn ranges(
    game: &Strategic,
    player: usize,
    ranges: &Checked<Vec<Range>>,
    tolerance: &Rational,
) -> Document {
    let line = |choice: usize| {
        let (least, most) = &ranges[choice];
        row(game.moves[player].name(choice), [least, most].into_iter().flat_map(share_cells))
    };
    let header = [&game.players.name(player), "at least", "", "at most", ""];
    let table = by_move(&header, ranges.len(), |choice| !ranges[choice].1.is_zero(), line);
    let claim = usage_scope(&compact(tolerance));
    exact(table, ranges, &claim, ranges.iter().flat_map(|(least, most)| [least, most]))
}

pub fn usage_scope(tolerance: &str) -> String {
    if tolerance == "0" {
        "over all optimal mixes".into()
    } else {
        format!("over all mixes within {tolerance} of the value")
    }
}

/// The equilibria of one or two players, which `proof` holds.
pub fn equilibria<T>(
    game: &Strategic,
    equilibria: &[Equilibrium],
    proof: &Checked<T>,
    claim: &str,
) -> Document {
    let listed = swaps::equilibria(game, equilibria);
    let shown = listed.items.iter().map(|(found, _)| *found).take(MOST_EQUILIBRIA);
    let line = |((place, found), player): ((usize, &Equilibrium), usize)| {
        let cells = [
            numbered(place, player),
            Cell::text(game.players.name(player)),
            Cell::text(mix_in_words(&game.moves[player], &found.mixes[player])),
            payoff_cell(&game.players, &found.payoffs[player]),
        ];
        cells.into_iter().chain(listed.cell(place, player == 0)).collect()
    };
    let rows = shown.clone().enumerate().cartesian_product(0..game.players.len()).map(line);
    let header = ["", "player", "plays", "payoff"].into_iter().chain(listed.title());
    let table = listed.noted(Document::default().table(header, rows));
    let table = left_out(table, listed.items.len(), MOST_EQUILIBRIA, "equilibria");
    let table = game::with_key_to_plans(table, game);
    exact(table, proof, claim, shown.flat_map(Equilibrium::numbers))
}

/// Says which of the numbered equilibria span each continuum.
pub fn continua(equilibria: &[Equilibrium], sets: &[&ConvexSet]) -> Document {
    if sets.is_empty() {
        return Document::default();
    }
    let corners = |set: &&ConvexSet| {
        let is_corner = |found: &Equilibrium| {
            (0..2).all(|player| set.mixes[player].contains(&found.mixes[player]))
        };
        listed(equilibria.iter().positions(is_corner).map(|place| place + 1), "and")
    };
    let list = Document::default()
        .paragraph(
            "There are infinitely many equilibria. Within each of these groups, every weighted \
             average is an equilibrium too:",
        )
        .bullets(sets.iter().take(MOST_EQUILIBRIA).map(corners));
    if sets.len() > MOST_EQUILIBRIA { list.caption("`nash_sets` lists the rest.") } else { list }
}

pub fn convex_sets(game: &Strategic, sets: &Checked<Vec<ConvexSet>>) -> Document {
    let mut rows = Vec::new();
    for (place, set) in sets.iter().enumerate() {
        for (player, mixes) in set.mixes.iter().enumerate() {
            for (corner, mix) in mixes.iter().enumerate().take(MOST_CORNERS - rows.len()) {
                let name =
                    Cell::text(if corner == 0 { game.players.name(player) } else { String::new() });
                rows.push(vec![
                    numbered(place, player + corner),
                    name,
                    Cell::text(mix_in_words(&game.moves[player], mix)),
                ]);
            }
        }
    }
    let corners = sets.iter().flat_map(|set| set.mixes.iter().flatten());
    let table = Document::default().table(["set", "player", "plays any mixture of"], rows);
    let table = left_out(table, corners.clone().count(), MOST_CORNERS, "mixes");
    let home = if sets.len() == 1 { "this set" } else { "one of these sets" };
    exact(
        table,
        sets,
        &format!("every equilibrium lies in {home}"),
        corners.take(MOST_CORNERS).flatten(),
    )
}

pub fn profiles(game: &Strategic, profiles: &[Vec<usize>]) -> Document {
    listed_profiles(game, &Listed::each(profiles))
}

pub fn pure_equilibria(game: &Strategic, profiles: &[Vec<usize>]) -> Document {
    listed_profiles(game, &swaps::profiles(game, profiles))
}

/// A table of pure profiles, with their payoffs if the players are few.
fn listed_profiles(game: &Strategic, listed: &Listed<Vec<usize>>) -> Document {
    let are_many = game.players.len() > MOST_PLAYERS / 2;
    let line = |(place, (profile, _)): (usize, &(&Vec<usize>, usize))| {
        if are_many {
            return row(game.profile_name(profile), listed.cell(place, true));
        }
        let payoffs = (0..profile.len()).map(|player| game.model.payoff(player, profile));
        let payoffs = Cell::number(payoffs.map(as_written(&game.players)).join(", "));
        let moves =
            profile.iter().zip(&game.moves).map(|(&choice, moves)| Cell::text(moves.name(choice)));
        moves.chain([payoffs]).chain(listed.cell(place, true)).collect()
    };
    let mut header = match are_many {
        true => vec!["moves".into()],
        false => game.players.iter().map(player_title).chain(["payoffs".into()]).collect_vec(),
    };
    header.extend(listed.title().map(String::from));
    listed.noted(long_table(header, listed.items.iter().enumerate().map(line), "profiles"))
}

/// `proof` holds the lottery.
pub fn lottery<T>(
    game: &Strategic,
    lottery: &Lottery,
    proof: &Checked<T>,
    claim: &str,
) -> Document {
    let Lottery { draws, payoffs } = lottery;
    let rows =
        draws.iter().map(|(profile, chance)| row(game.profile_name(profile), share_cells(chance)));
    let paid = game
        .players
        .names()
        .zip(payoffs)
        .map(|(player, payoff)| format!("{} to {player}", as_written(&game.players)(payoff)));
    let document = long_table(["moves", "probability", ""], rows, "draws")
        .paragraph(format!("It pays {}.", listed(paid, "and")));
    exact(document, proof, claim, draws.iter().map(|(_, chance)| chance).chain(payoffs))
}

pub fn responses(game: &Strategic, player: usize, payoffs: &[Rational]) -> Document {
    if game.is_chart() {
        let line = |pick: usize| {
            row(
                game.moves[player].name(pick),
                [cell(&payoffs[pick]), Cell::number(win_rate(&payoffs[pick]))],
            )
        };
        let table = long_table(
            ["pick", "payoff", "wins"],
            best_first(payoffs).into_iter().map(line),
            "picks",
        );
        return computed(table, "", payoffs.iter());
    }
    let best = payoffs.iter().max();
    let write = writer_for(payoffs.iter());
    let line = |(choice, payoff): (usize, &Rational)| {
        row(
            game.moves[player].name(choice),
            [Cell::number(marked(write(payoff), Some(payoff) == best))],
        )
    };
    let table = long_table(
        [&game.players.name(player), "payoff"],
        payoffs.iter().enumerate().map(line),
        "moves",
    );
    let key = if payoffs.iter().take(MOST_ROWS).max() == best { MARK_KEY } else { "" };
    computed(table, key, payoffs.iter())
}
