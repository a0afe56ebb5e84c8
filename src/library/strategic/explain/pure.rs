//! `pure_nash` and `maximin`, which compare single payoffs.

use itertools::{Itertools, chain};

use super::wording::{move_name, move_names, who};
use crate::diagnostic::Result;
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::arguments::player;
use crate::library::shared::steps::{MOST_LINES, MOST_MOVES, omitting, shown, step};
use crate::library::strategic::game;
use crate::library::strategic::layout::{payoff_table, row};
use crate::render::numbers::as_written;
use crate::solve::strategic::pure::{self, Best};

const MOST_PROFILES: usize = 2 * MOST_LINES;

pub fn pure_nash(call: &mut Call, question: &Question) -> Result<Document> {
    let game = &*game(call)?;
    let work = if game.players.len() == 2 { by_responses(game) } else { by_profiles(game) };
    Ok(Document::default()
        .paragraph(
            "A profile is a pure equilibrium if each player's move is a best response: no other \
             move earns more against what the others play.",
        )
        .then(work)
        .heading("Collect the equilibria")
        .then(shown(question.result)))
}

fn by_responses(game: &Strategic) -> Document {
    let write = as_written(&game.players);
    let side = |player: usize| {
        let view = game.model.view(player);
        let line = |other: usize| {
            let best = Best::of(view.column(other).cloned());
            let rest = view.column(other).filter(|&payoff| *payoff != best.value).max();
            let rest = rest.map(|next| format!(", and any other move at most {}", write(next)));
            format!(
                "Against {}: {} earns {}{}.",
                move_name(game, 1 - player, other),
                move_names(game, player, &best.moves, "or"),
                write(&best.value),
                rest.unwrap_or_default()
            )
        };
        let list = step(format!("Find {}'s best responses", who(game, player)))
            .bullets((0..view.columns().min(MOST_LINES)).map(line));
        omitting(list, view.columns(), MOST_LINES, "move")
    };
    side(0)
        .then(side(1))
        .heading("Mark them in the table")
        .then(payoff_table(game))
        .paragraph("A cell with both players' marks is a pure equilibrium.")
}

fn by_profiles(game: &Strategic) -> Document {
    let (model, write) = (&game.model, as_written(&game.players));
    let line = |profile: Vec<usize>| {
        let deviation = (0..profile.len()).find_map(|player| {
            let now = model.payoff(player, &profile);
            let column = model.column_of(player, &profile);
            let best = Best::of(model.view(player).column(column).cloned());
            (best.value > *now).then(|| {
                format!(
                    "{} switches to {}, for {} instead of {}",
                    who(game, player),
                    move_name(game, player, best.moves[0]),
                    write(&best.value),
                    write(now)
                )
            })
        });
        let stays = || Cell::text("nobody: an equilibrium").toned(Tone::Strong, true);
        row(game.profile_name(&profile), [deviation.map_or_else(stays, Cell::text)])
    };
    let mut profiles = model.distinct_profiles();
    let rows = profiles.by_ref().take(MOST_PROFILES).map(line).collect_vec();
    let mut table = step("Try each profile").table(["moves", "who gains by deviating"], rows);
    if model.is_stored_by_counts() {
        table = table.caption("The game is symmetric, so it does not matter who makes which move.");
    }
    match profiles.next() {
        Some(_) => {
            table.caption("The other profiles are left out. They are tried in the same way.")
        }
        None => table,
    }
}

pub fn maximin(call: &mut Call, _: &Question) -> Result<Document> {
    let game = &*game(call)?;
    let player = player(call, "player", &game.players)?;
    let (view, write) = (game.model.view(player), as_written(&game.players));
    let (name, safest) = (who(game, player), pure::maximin(view));
    // Only an opponent's moves can head the columns.
    let columns = if game.players.len() == 2 { view.columns() } else { 0 };
    let columns = if columns <= MOST_MOVES { columns } else { 0 };
    let line = |choice: usize| {
        let payoffs = view.row(choice);
        let worst = payoffs
            .iter()
            .min()
            .map(|worst| Cell::number(write(worst)).toned(Tone::Strong, *worst == safest.value));
        let payoffs = payoffs[..columns].iter().map(|payoff| Cell::number(write(payoff)));
        row(game.moves[player].name(choice), chain(payoffs, worst))
    };
    let replies = (0..columns).map(|column| game.moves[1 - player].name(column));
    let header = chain!([format!("{name}'s move")], replies, ["minimum".into()]);
    let table = step("Find the worst case of each move")
        .paragraph(format!("Note the least that each move earns {name}, whatever the others play."))
        .table(header, (0..view.rows().min(MOST_LINES)).map(line));
    Ok(omitting(table, view.rows(), MOST_LINES, "move")
        .heading("Take the best of the worst cases")
        .paragraph(format!(
            "The greatest minimum is {0}. So {name} can be sure of {0} by playing {1}, and no \
             other move guarantees as much. A mix may guarantee more.",
            write(&safest.value),
            move_names(game, player, &safest.moves, "or")
        )))
}
