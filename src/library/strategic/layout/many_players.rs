//! Layouts for equilibria that may be irrational, and for crowds of players.

use super::swaps::Listed;
use super::{MOST_EQUILIBRIA, MOST_MOVES, MOST_PLAYERS, numbered, row, split_in_words};
use crate::diagnostic::wording::{counted, grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::library::shared::claims::exact;
use crate::library::shared::wording::player_title;
use crate::math::Rational;
use crate::math::decimal::significant;
use crate::math::roots::Accuracy;
use crate::render::numbers::{as_written, compact, large_count, percentage};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Checked;
use crate::solve::strategic::equilibrium::{BOUND, Equilibrium, Support};
use itertools::Itertools;

/// A closed form longer than this says less than its decimal.
const WIDEST_CLOSED_FORM: usize = 32;
/// A support names at most this many players.
const MOST_NAMED: usize = 6;

fn about(number: &Rational) -> String {
    format!("≈{}", significant(number, 6))
}

/// A share reads "1/3", "≈0.414214" or "(√17 − 3)/4 ≈ 0.280776".
fn share(found: &Equilibrium, player: usize, choice: usize) -> String {
    let value = &found.mixes[player][choice];
    match found.accuracy(player, choice) {
        Accuracy::Exact => compact(value),
        Accuracy::Quadratic(surd) if surd.to_string().chars().count() <= WIDEST_CLOSED_FORM => {
            format!("{surd} ≈ {}", significant(value, 6))
        }
        _ => about(value),
    }
}

fn move_cells(game: &Strategic, found: &Equilibrium, player: usize, choice: usize) -> Vec<Cell> {
    let numbers = [share(found, player, choice), percentage(&found.mixes[player][choice])];
    row(game.moves[player].name(choice), numbers.map(Cell::number))
}

/// Each move that the player uses gets a line. The first starts with `lead`, and ends in the
/// payoff.
fn mix_rows(game: &Strategic, found: &Equilibrium, player: usize, lead: &[Cell]) -> Vec<Vec<Cell>> {
    let used = found.mixes[player].support();
    let mut rows = used
        .clone()
        .take(MOST_MOVES)
        .map(|choice| move_cells(game, found, player, choice))
        .collect_vec();
    if let more @ 1.. = used.count() - rows.len() {
        rows.push(row(format!("… and {} more", grouped(more)), vec![Cell::default(); 2]));
    }
    for cells in &mut rows {
        *cells = [&vec![Cell::default(); lead.len()], &cells[..], &[Cell::default()]].concat();
    }
    let payoff = &found.payoffs[player];
    rows[0][..lead.len()].clone_from_slice(lead);
    rows[0].pop();
    rows[0].push(Cell::number(if found.is_exact() {
        as_written(&game.players)(payoff)
    } else {
        about(payoff)
    }));
    rows
}

/// Says how accurate the equilibria are, and what else they are. `proof` holds them.
fn closed<T>(
    table: Document,
    listed: &Listed<Equilibrium>,
    proof: &Checked<T>,
    claim: &str,
) -> Document {
    let table = left_out(listed.noted(table), listed.items.len(), MOST_EQUILIBRIA, "equilibria");
    let shown = listed.items.iter().map(|(found, _)| *found).take(MOST_EQUILIBRIA);
    if shown.clone().all(Equilibrium::is_exact) {
        return exact(table, proof, claim, shown.flat_map(Equilibrium::numbers));
    }
    table.caption(format!("Each share marked ≈ is proved to within {BOUND:e}; {claim}."))
}

pub fn equilibria<T>(
    game: &Strategic,
    listed: &Listed<Equilibrium>,
    proof: &Checked<T>,
    claim: &str,
) -> Document {
    let players = (0..game.players.len()).collect_vec();
    let mut rows = Vec::new();
    let mut has_cut_players = false;
    for (place, (found, _)) in listed.items.iter().take(MOST_EQUILIBRIA).enumerate() {
        // Neighbours who play and earn alike share their lines.
        let part =
            |player: usize| (&found.mixes[player], &found.payoffs[player], &game.moves[player]);
        let runs = || players.chunk_by(|&one, &other| part(one) == part(other));
        has_cut_players |= runs().count() > MOST_PLAYERS;
        for run in runs().take(MOST_PLAYERS) {
            let name = |place: usize| game.players.name(run[place]);
            let who = match run.len() {
                count if count == players.len() => "each".into(),
                1 => name(0),
                2 => format!("{}, {}", name(0), name(1)),
                count => format!("{} to {}", name(0), name(count - 1)),
            };
            let lines = mix_rows(game, found, run[0], &[numbered(place, run[0]), Cell::text(who)]);
            for (line, mut cells) in lines.into_iter().enumerate() {
                cells.extend(listed.cell(place, run[0] + line == 0));
                rows.push(cells);
            }
        }
    }
    let header = ["", "player", "plays", "share", "", "payoff"].into_iter().chain(listed.title());
    let mut table = Document::default().table(header, rows);
    if has_cut_players {
        table = table.caption("Only the first players are shown; --json prints them all.");
    }
    closed(table, listed, proof, claim)
}

pub fn symmetric_equilibria(
    game: &Strategic,
    equilibria: &Checked<Vec<Equilibrium>>,
    claim: &str,
) -> Document {
    let shown = equilibria.iter().take(MOST_EQUILIBRIA).enumerate();
    let rows = shown.flat_map(|(place, found)| mix_rows(game, found, 0, &[numbered(place, 0)]));
    let table = Document::default().table(["", "each plays", "share", "", "payoff"], rows);
    closed(table, &Listed::each(equilibria), equilibria, claim)
}

/// One player's mix in an approximate equilibrium.
pub fn mix(game: &Strategic, found: &Equilibrium, player: usize) -> Document {
    let mix = &found.mixes[player];
    let line = |choice: usize| {
        let cells = move_cells(game, found, player, choice).into_iter();
        cells.map(|cell| cell.toned(Tone::Faint, !mix.uses(choice))).collect()
    };
    let listed = (0..mix.len()).filter(|&choice| mix.len() <= MOST_ROWS || mix.uses(choice));
    let rows = listed.take(MOST_ROWS).map(line).collect_vec();
    let shown = rows.len();
    left_out(Document::default().table::<String>([], rows), mix.len(), shown, "entries")
}

/// A table of sorted profiles, by how many play each move and what each of them earns.
pub fn splits(game: &Strategic, splits: &[Vec<usize>]) -> Document {
    let line = |sorted: &Vec<usize>| {
        let one_of_each = (0..sorted.len()).dedup_by(|&a, &b| sorted[a] == sorted[b]);
        let payoffs = one_of_each.map(|player| game.model.payoff(player, sorted));
        let payoffs = payoffs.map(as_written(&game.players)).join(", ");
        // The players are seated one at a time, and those with one move in any order.
        let among_alike = sorted.iter().dedup_with_count().flat_map(|(count, _)| 1..=count);
        let ways = among_alike.zip(1_usize..).fold(Rational::ONE, |ways, (alike, seated)| {
            ways * Rational::from(seated) / Rational::from(alike)
        });
        row(
            split_in_words(game, sorted),
            [payoffs, large_count(&ways.numerator())].map(Cell::number),
        )
    };
    Document::default().table(["the players split", "payoffs", "number"], splits.iter().map(line))
}

/// A support reads "a plays left and b mixes {up, down}", or "everyone mixes {up, down}".
pub fn support_in_words(game: &Strategic, support: &Support) -> String {
    let part = |player: usize| {
        let names =
            support[player].iter().map(|&choice| game.moves[player].name(choice)).join(", ");
        if support[player].len() == 1 {
            format!("plays {names}")
        } else {
            format!("mixes {{{names}}}")
        }
    };
    if support.len() == 1 {
        return format!("everyone {}", part(0));
    }
    let unnamed = support.len().saturating_sub(MOST_NAMED);
    // Where some players go unnamed, those who mix come first.
    let players =
        (0..support.len()).sorted_by_key(|&player| unnamed > 0 && support[player].len() == 1);
    let named = players
        .take(MOST_NAMED)
        .map(|player| format!("{} {}", player_title(&game.players[player]), part(player)));
    let rest = (unnamed > 0).then(|| format!("so on for {}", counted(unnamed, "other")));
    listed(named.chain(rest), "and")
}

/// The mixes of the first `players` on one line: "(left, {up: 1/2, down: 1/2})".
pub fn profile_in_brief(game: &Strategic, found: &Equilibrium, players: usize) -> String {
    let mix = |player: usize| {
        let name = |choice| game.moves[player].name(choice);
        let part = |choice| format!("{}: {}", name(choice), share(found, player, choice));
        let mix = &found.mixes[player];
        mix.as_pure().map_or_else(|| format!("{{{}}}", mix.support().map(part).join(", ")), name)
    };
    let mixes = (0..players).map(mix).join(", ");
    if players == 1 { mixes } else { format!("({mixes})") }
}
