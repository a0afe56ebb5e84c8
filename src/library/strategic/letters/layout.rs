//! How a game with letters or intervals is printed.

use std::rc::Rc;

use itertools::Itertools;

use super::equilibria::certain;
use super::replies::best_in_interval;
use crate::diagnostic::Result;
use crate::diagnostic::wording::{counted, listed};
use crate::document::{Cell, Document};
use crate::eval::games::{Lettered, Moves};
use crate::eval::{Likeness, Machine, Value};
use crate::library::shared::letters::Teller;
use crate::math::algebra::{Fault, Formula, Letters, Signs};
use crate::model::formulas::Move;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::strategic::letters::found::Continuum;

pub fn game(game: &Lettered) -> Document {
    let (players, letters) = (&game.players, &game.letters);
    let title =
        Document::default().heading(format!("{}: {}", game.name, counted(players.len(), "player")));
    let teller = Teller::new(letters.clone(), &game.players);
    let Some(table) = game.table() else {
        let row = |(name, (moves, choice)): (String, (&Moves, String))| {
            [name, choice, teller.range_words(moves)].map(Cell::text).to_vec()
        };
        let names = game.choices().into_iter().map(|choice| choice.name);
        return title.table(
            ["player", "chooses", "in"],
            players.names().zip(game.moves.iter().zip(names)).map(row),
        );
    };
    let name =
        |player: usize, place: usize| teller.move_words(&game.moves[player], &Move::Listed(place));
    let key = format!("Payoffs to {}.", players.names().join(", then "));
    let cell = |profile: &[usize]| {
        Cell::text(table.cell(profile).iter().map(|payoff| teller.words(payoff)).join(", "))
    };
    if let [rows, columns] = table.shape[..] {
        let header = [players.names().join(" \\ ")]
            .into_iter()
            .chain((0..columns).map(|column| name(1, column)));
        let line = |row| {
            [Cell::text(name(0, row))]
                .into_iter()
                .chain((0..columns).map(|column| cell(&[row, column])))
                .collect()
        };
        return left_out(
            title.table(header, (0..rows.min(MOST_ROWS)).map(line)),
            rows,
            MOST_ROWS,
            "rows",
        )
        .caption(key);
    }
    let line = |profile: Vec<usize>| {
        profile
            .iter()
            .enumerate()
            .map(|(player, &place)| Cell::text(name(player, place)))
            .chain([cell(&profile)])
            .collect()
    };
    let cells = title.table(
        players.names().chain(["payoffs".into()]),
        table.profiles().take(MOST_ROWS).map(line),
    );
    left_out(cells, table.cells.len(), MOST_ROWS, "cells").caption(key)
}

/// The equations of a case leave it as it was written, so that a report shows it once.
pub fn game_throughout(lettered: &Lettered) -> Document {
    let restore = lettered.letters.enter_givens();
    let document = game(lettered);
    restore(&lettered.letters);
    document
}

/// The list of `{player: move}`, and its table.
pub fn profiles(
    game: &Lettered,
    profiles: &[Vec<Move>],
    machine: &mut Machine,
) -> Result<(Value, Document)> {
    let (teller, mut values, mut rows) =
        (Teller::new(game.letters.clone(), &game.players), Vec::new(), Vec::new());
    for profile in profiles {
        let moves = || game.moves.iter().zip(profile);
        values.push(
            game.players.paired(
                moves()
                    .map(|(moves, own)| teller.move_value(moves, own))
                    .collect::<Result<Vec<_>>>()?,
            ),
        );
        let payoffs =
            game.payoffs(profile, machine)?.iter().map(|payoff| teller.words(payoff)).join(", ");
        rows.push(
            moves()
                .map(|(moves, own)| teller.move_words(moves, own))
                .chain([payoffs])
                .map(Cell::text)
                .collect(),
        );
    }
    Ok((
        Value::list(values),
        Document::default().table(game.players.names().chain(["payoffs".into()]), rows),
    ))
}

/// The list of their texts. One on a boundary can join the cases beside it, since it carries its bounds.
pub fn descriptions(continua: &[Continuum], letters: &Rc<Letters>) -> Value {
    let bound = |(place, signs, end): &(usize, Signs, Formula)| {
        let sides = (-1..=1).map(|sign| signs.has(sign).into());
        Value::list(sides.chain([(*place).into(), Value::of_formula(end.clone(), letters)]))
    };
    let likeness = |Continuum { words, bounds }: &Continuum| match bounds {
        Some(bounds) => Value::list(bounds.iter().map(bound)),
        None => words.as_str().into(),
    };
    Value::list(continua.iter().map(|own| own.words.as_str()))
        .attach(Rc::new(Likeness(Value::list(continua.iter().map(likeness)))))
}

/// What some lines tell of one player.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Derivative { player: usize, order: usize },
    Replies(usize),
}

/// The lines that say what `work` gives for any moves, each with the moves where it does. The moves
/// must all be on intervals.
pub fn for_any_moves(
    game: &Lettered,
    topic: Topic,
    machine: &mut Machine,
    mut work: impl FnMut(&[Move], &mut Machine) -> Result<Value>,
    words: impl Fn(&Value) -> String,
) -> Result<Vec<String>> {
    let (letters, names) =
        (&game.letters, game.choices().into_iter().map(|choice| choice.name).collect_vec());
    letters.with_unknowns(&names, |unknowns| {
        let numbers = unknowns.iter().copied().map(Formula::letter).collect_vec();
        let bounds = |(player, moves): (usize, &Moves)| match moves {
            Moves::Real(interval) if topic != Topic::Replies(player) => {
                interval.bounds(&numbers[player])
            }
            _ => Vec::new(),
        };
        let moves = numbers.iter().cloned().map(Move::Real).collect_vec();
        let bounds = game.moves.iter().enumerate().flat_map(bounds).collect_vec();
        machine.throughout((game.clone(), topic), |machine| {
            let cases = letters.explore(&bounds, || work(&moves, machine).map(Some))?;
            Teller::new(letters.clone(), &game.players).by_cases(&bounds, &cases, machine, &words)
        })
    })
}

/// Each player's best responses as a function of the others' moves, as far as they are formulas.
pub fn reaction_functions(game: &Lettered, machine: &mut Machine) -> Result<Document> {
    let mut document = Document::default();
    for (player, choice) in game.choices().into_iter().enumerate().take(game.sides()) {
        let name = &choice.name;
        let replies = |moves: &[Move], machine: &mut Machine| {
            let found = match best_in_interval(game, &certain(moves), player, machine)? {
                Err(Fault::Irrational { equation, .. }) => {
                    return Ok(format!("{name} solves {equation}").into());
                }
                Err(Fault::Undecided(_)) => return Ok("this could not be decided".into()),
                found => found?,
            };
            let point = |own: &Vec<Move>| {
                Value::of_formula(game.letters.plainest(&own[0].number()), &game.letters)
            };
            let ranges = found.continua.chunks(1).map(|range| descriptions(range, &game.letters));
            Ok(Value::list(found.points.iter().map(point).chain(ranges)))
        };
        let reply = |reply: &Value| match reply.as_items().as_deref() {
            Some([range]) => format!("any {}", range.label()),
            _ => format!("{name} = {}", reply.brief()),
        };
        let words = |replies: &Value| match replies.as_items().as_deref() {
            None => replies.label(),
            Some([]) => "no move is best".into(),
            Some(replies) => listed(replies.iter().map(reply), "or"),
        };
        let lines = for_any_moves(game, Topic::Replies(player), machine, replies, words)?;
        document = document
            .paragraph(format!("The best response of {}:", game.players.name(player)))
            .bullets(lines);
    }
    Ok(if game.sides() < game.players.len() {
        document.caption("The game is symmetric, so the same holds for each player.")
    } else {
        document
    })
}
