//! Layouts for equilibria that may be irrational, and for crowds of players.

use super::{MOST_EQUILIBRIA, MOST_MOVES, MOST_PLAYERS};
use crate::diagnostic::wording::{counted, grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::library::shared::wording::player_title;
use crate::math::Rational;
use crate::math::decimal::significant;
use crate::math::roots::Accuracy;
use crate::render::numbers::{cell, compact, computed, percentage};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::strategic::many_players::{BOUND, Proved, Support};

/// A closed form longer than this says less than its decimal.
const WIDEST_CLOSED_FORM: usize = 32;
/// The players named in a support.
const MOST_NAMED: usize = 6;

fn about(number: &Rational) -> String {
    format!("≈{}", significant(number, 6))
}

/// "1/3", "≈0.414214" or "(√17 − 3)/4 ≈ 0.280776"
fn share(proved: &Proved, player: usize, choice: usize) -> String {
    let value = &proved.equilibrium.mixes[player][choice];
    match proved.accuracy(player, choice) {
        Accuracy::Exact => compact(value),
        Accuracy::Quadratic(surd) if surd.to_string().chars().count() <= WIDEST_CLOSED_FORM => {
            format!("{surd} ≈ {}", significant(value, 6))
        }
        _ => about(value),
    }
}

fn used_moves(proved: &Proved, player: usize) -> Vec<usize> {
    let mix = &proved.equilibrium.mixes[player];
    (0..mix.len()).filter(|&choice| !mix[choice].is_zero()).collect()
}

fn payoff_cell(proved: &Proved, player: usize) -> Cell {
    let payoff = &proved.equilibrium.payoffs[player];
    if proved.approximation.is_some() { Cell::number(about(payoff)) } else { cell(payoff) }
}

/// A line for each move that the player uses, after a first line's `lead`.
fn mix_rows(game: &Strategic, proved: &Proved, player: usize, lead: Vec<Cell>) -> Vec<Vec<Cell>> {
    let (used, blank) = (used_moves(proved, player), vec![Cell::default(); lead.len()]);
    let row = |(place, &choice): (usize, &usize)| {
        let cells = [
            Cell::text(game.moves[player].name(choice)),
            Cell::number(share(proved, player, choice)),
            Cell::number(percentage(&proved.equilibrium.mixes[player][choice])),
            if place == 0 { payoff_cell(proved, player) } else { Cell::default() },
        ];
        [if place == 0 { &lead[..] } else { &blank[..] }, &cells].concat()
    };
    let mut rows: Vec<Vec<Cell>> = used.iter().take(MOST_MOVES).enumerate().map(row).collect();
    if used.len() > MOST_MOVES {
        let more = Cell::text(format!("… {} more", grouped(used.len() - MOST_MOVES)));
        rows.push([&blank[..], &[more], &vec![Cell::default(); 3]].concat());
    }
    rows
}

/// Says how accurate the equilibria are, and what else they are.
fn closed(document: Document, equilibria: &[Proved], claim: &str) -> Document {
    if equilibria.iter().any(|proved| proved.approximation.is_some()) {
        return document.caption(format!("Proved, with each share marked ≈ within {BOUND:e}; {claim}."));
    }
    let numbers = equilibria.iter().map(|proved| &proved.equilibrium);
    computed(document, claim, numbers.flat_map(|found| found.mixes.iter().flatten().chain(&found.payoffs)))
}

pub fn equilibria(game: &Strategic, equilibria: &[Proved], claim: &str) -> Document {
    let (shown, mut rows) = (&equilibria[..equilibria.len().min(MOST_EQUILIBRIA)], Vec::new());
    let mut has_cut_players = false;
    for (place, proved) in shown.iter().enumerate() {
        // Neighbours who play and earn alike share their lines.
        let (found, players) = (&proved.equilibrium, (0..game.players.len()).collect::<Vec<_>>());
        let are_alike = |&one: &usize, &other: &usize| {
            found.mixes[one] == found.mixes[other]
                && found.payoffs[one] == found.payoffs[other]
                && game.moves[one] == game.moves[other]
        };
        has_cut_players |= players.chunk_by(are_alike).count() > MOST_PLAYERS;
        for run in players.chunk_by(are_alike).take(MOST_PLAYERS) {
            let name = |place: usize| game.players.name(run[place]);
            let who = match run.len() {
                count if count == players.len() => "each".into(),
                1 => name(0),
                2 => format!("{}, {}", name(0), name(1)),
                count => format!("{} to {}", name(0), name(count - 1)),
            };
            let number = Cell::number(if run[0] == 0 { (place + 1).to_string() } else { String::new() });
            rows.extend(mix_rows(game, proved, run[0], vec![number, Cell::text(who)]));
        }
    }
    let mut table = Document::default().table(["", "player", "plays", "share", "", "payoff"], rows);
    if has_cut_players {
        table = table.caption("Only the first players are shown; --json prints them all.");
    }
    closed(left_out(table, equilibria.len(), MOST_EQUILIBRIA, "equilibria"), shown, claim)
}

pub fn symmetric_equilibria(game: &Strategic, equilibria: &[Proved], claim: &str) -> Document {
    let shown = &equilibria[..equilibria.len().min(MOST_EQUILIBRIA)];
    let rows = shown
        .iter()
        .zip(1..)
        .flat_map(|(proved, number)| mix_rows(game, proved, 0, vec![Cell::number(format!("{number}"))]));
    let table = Document::default().table(["", "each plays", "share", "", "payoff"], rows);
    closed(left_out(table, equilibria.len(), MOST_EQUILIBRIA, "equilibria"), shown, claim)
}

/// One player's mix, where the equilibrium is approximate.
pub fn mix(game: &Strategic, proved: &Proved, player: usize) -> Document {
    let mix = &proved.equilibrium.mixes[player];
    let listed = if mix.len() <= MOST_ROWS { (0..mix.len()).collect() } else { used_moves(proved, player) };
    let row = |&choice: &usize| {
        let cells = [
            Cell::text(game.moves[player].name(choice)),
            Cell::number(share(proved, player, choice)),
            Cell::number(percentage(&mix[choice])),
        ];
        cells.map(|cell| cell.toned(Tone::Faint, mix[choice].is_zero())).into()
    };
    let table = Document::default().table::<String>([], listed.iter().take(MOST_ROWS).map(row));
    left_out(table, mix.len(), listed.len().min(MOST_ROWS), "entries")
}

/// Pure equilibria by how many play each move, and what each of them earns.
pub fn splits(game: &Strategic, splits: &[Vec<(usize, usize, Rational)>], claim: &str) -> Document {
    let row = |split: &Vec<(usize, usize, Rational)>| {
        let counts =
            split.iter().map(|(choice, count, _)| format!("{count} × {}", game.moves[0].name(*choice)));
        let payoffs = split.iter().map(|(_, _, payoff)| compact(payoff));
        vec![
            Cell::text(counts.collect::<Vec<_>>().join(", ")),
            Cell::number(payoffs.collect::<Vec<_>>().join(", ")),
        ]
    };
    computed(
        Document::default().table(["the players split", "payoffs"], splits.iter().map(row)),
        claim,
        [].iter(),
    )
}

/// "a plays left and b mixes up with down", or "everyone mixes up with down"
pub fn support_in_words(game: &Strategic, support: &Support) -> String {
    let part = |player: usize| {
        let names: Vec<String> =
            support[player].iter().map(|&choice| game.moves[player].name(choice)).collect();
        match &names[..] {
            [only] => format!("plays {only}"),
            _ => format!("mixes {{{}}}", names.join(", ")),
        }
    };
    if support.len() == 1 {
        return format!("everyone {}", part(0));
    }
    let mut players: Vec<usize> = (0..support.len()).collect();
    if players.len() > MOST_NAMED {
        players.sort_by_key(|&player| support[player].len() == 1);
    }
    let named =
        players.iter().take(MOST_NAMED).map(|&player| format!("{} {}", who(game, player), part(player)));
    let rest = (players.len() > MOST_NAMED)
        .then(|| format!("so on for {}", counted(players.len() - MOST_NAMED, "other")));
    listed(named.chain(rest), "and")
}

fn who(game: &Strategic, player: usize) -> String {
    player_title(&game.players[player])
}

/// The mixes of the first `players` on one line: "(left, {up: 1/2, down: 1/2})"
pub fn profile_in_brief(game: &Strategic, proved: &Proved, players: usize) -> String {
    let mix = |player: usize| match &used_moves(proved, player)[..] {
        [only] => game.moves[player].name(*only),
        used => {
            let part = |&choice: &usize| {
                format!("{}: {}", game.moves[player].name(choice), share(proved, player, choice))
            };
            format!("{{{}}}", used.iter().map(part).collect::<Vec<_>>().join(", "))
        }
    };
    let mixes = (0..players).map(mix).collect::<Vec<_>>().join(", ");
    if players == 1 { mixes } else { format!("({mixes})") }
}
