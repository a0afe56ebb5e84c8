//! Gambit's `.nfg` format for strategic games.
//!
//! After the header come the moves, as counts or as names, and then the cells with the first
//! player's move changing fastest: either each cell's payoffs, or a list of outcomes followed by
//! each cell's outcome number.

use std::fmt::Write;

use itertools::Itertools;

use super::gambit::{Header, Parsed, Reader, quoted, quoted_list};
use crate::diagnostic::wording::counted;
use crate::math::Rational;
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};

#[derive(Clone, Debug, PartialEq)]
pub struct NamedGame {
    pub title: String,
    pub players: Vec<String>,
    pub moves: Vec<Vec<String>>,
    pub game: StrategicGame,
}

/// Empty and repeated labels are made distinct, and moves without names are numbered from 1.
pub fn read(text: &str) -> Parsed<NamedGame> {
    let mut reader = Reader::new(text);
    let Header { title, players } = reader.header("NFG", "1")?;
    let (shape, names) = read_moves(&mut reader, players.len())?;
    reader.skip_comment()?;
    let cell_of = |profile: &[usize]| {
        profile.iter().zip(&shape).rev().fold(0, |cell, (choice, moves)| cell * moves + choice)
    };
    let cells = shape.iter().product::<usize>();
    let width = players.len();
    let game = if reader.accept(b'{') {
        let outcomes = read_outcomes(&mut reader, width)?;
        let numbers = read_cells(&mut reader, &shape, cells, "outcome number", |reader| {
            read_outcome_number(reader, outcomes.len() / width - 1)
        })?;
        StrategicGame::from_fn(shape.clone(), |player, profile| {
            outcomes[numbers[cell_of(profile)] * width + player].clone()
        })
    } else {
        let payoffs = read_cells(&mut reader, &shape, cells * width, "payoff", |reader| {
            reader.number("a payoff")
        })?;
        StrategicGame::from_fn(shape.clone(), |player, profile| {
            payoffs[cell_of(profile) * width + player].clone()
        })
    };
    let numbered = |&moves: &usize| (1..=moves).map(|number| number.to_string()).collect();
    let moves = if names.is_empty() { shape.iter().map(numbered).collect() } else { names };
    Ok(NamedGame { title, players, moves, game })
}

/// The number of moves of each player, and their names if the file gives any.
fn read_moves(reader: &mut Reader, players: usize) -> Parsed<(Vec<usize>, Vec<Vec<String>>)> {
    let start = reader.place();
    reader.open("the players' moves")?;
    let mut shape = Vec::new();
    let mut names = Vec::new();
    let named = reader.is_at(b'{');
    while !reader.accept(b'}') {
        if named {
            if !reader.is_at(b'{') {
                return Err(reader.expected("another list of moves or `}`"));
            }
            let labels = reader.labels("move")?;
            shape.push(labels.len());
            names.push(labels);
        } else {
            match reader.count("a number of moves or `}`")? {
                0 => return Err(reader.error("there must be at least one move")),
                moves => shape.push(moves),
            }
        }
    }
    if shape.len() != players {
        let message = format!(
            "the game has {}, but moves are given for {}",
            counted(players, "player"),
            shape.len()
        );
        return Err(reader.error_since(start, message));
    }
    let payoffs = shape.iter().try_fold(players, |count, &moves| count.checked_mul(moves));
    if payoffs.is_none_or(|payoffs| payoffs > MAX_PAYOFFS) {
        let size = payoffs.map_or("too many".into(), |payoffs| payoffs.to_string());
        let message =
            format!("this game has {size} payoffs, and at most {MAX_PAYOFFS} can be stored");
        return Err(reader.error_since(start, message));
    }
    Ok((shape, names))
}

/// The payoffs of all outcomes in a row, starting with outcome 0, which pays nothing.
fn read_outcomes(reader: &mut Reader, players: usize) -> Parsed<Vec<Rational>> {
    let mut payoffs = vec![Rational::ZERO; players];
    while !reader.accept(b'}') {
        let start = reader.place();
        if !reader.accept(b'{') {
            return Err(reader.expected("an outcome in braces or `}`"));
        }
        reader.label("the outcome's name in quotes")?;
        payoffs.extend(reader.payoffs(players, start)?);
    }
    Ok(payoffs)
}

fn read_outcome_number(reader: &mut Reader, outcomes: usize) -> Parsed<usize> {
    let number = reader.count("an outcome number")?;
    if number > outcomes {
        let message =
            format!("there is no such outcome: the file lists {}", counted(outcomes, "outcome"));
        return Err(reader
            .error(message)
            .with_help("outcomes are numbered from 1, and 0 pays nothing"));
    }
    Ok(number)
}

/// Reads the rest of the file, which must be exactly `needed` entries.
fn read_cells<T>(
    reader: &mut Reader,
    shape: &[usize],
    needed: usize,
    noun: &str,
    read_entry: impl Fn(&mut Reader) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    let mut entries = Vec::with_capacity(needed.min(reader.bytes_left() / 2 + 1));
    while entries.len() < needed && reader.bytes_left() > 0 {
        entries.push(read_entry(reader)?);
    }
    let problem = match reader.bytes_left() {
        0 if entries.len() == needed => return Ok(entries),
        0 => format!("the file ends after {}", entries.len()),
        _ => "the file goes on after that".into(),
    };
    let size = shape.iter().join(" x ");
    let message = format!("a game of {size} moves needs {}, but {problem}", counted(needed, noun));
    Err(reader.error_ahead(message))
}

/// Lists every cell, one to a line, so the caller must check the size of the full table first.
pub fn write(game: &NamedGame) -> String {
    let NamedGame { title, players, moves, game } = game;
    let moves = moves.iter().map(|labels| quoted_list(labels)).join("\n");
    let header = format!("NFG 1 R {} {}", quoted(title), quoted_list(players));
    let mut text = format!("{header}\n\n{{ {moves}\n}}\n\"\"\n\n");
    let mut profile = vec![0; game.players()];
    loop {
        for player in 0..game.players() {
            let separator = if player + 1 == game.players() { '\n' } else { ' ' };
            write!(text, "{}{separator}", game.payoff(player, &profile))
                .expect("a string takes any text");
        }
        let Some(player) =
            (0..game.players()).find(|&player| profile[player] + 1 < game.shape()[player])
        else {
            return text;
        };
        profile[player] += 1;
        profile[..player].fill(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BY_PAYOFFS: &str =
        r#"NFG 1 D "Tolls" { "Ann" "Bob" } { 3 2 } 1 -2 .5 1. 3/4 +1 0 0 1e+2 1.5E-3 1 -2"#;
    const BY_OUTCOMES: &str = r#"NFG 1 R "Tolls" { "Ann" "Bob" } { { "" "" "" } { "1" "2" } } "two
        lines" { { "é" 1, -2, } { "" 0.50,1 } {"" 0.75 1} { "" 100 3/2000 } } 1 2 3 0 4 1"#;

    #[test]
    fn both_bodies_read_alike_with_the_first_player_changing_fastest() {
        let named = read(BY_PAYOFFS).unwrap();
        assert_eq!(named.game.payoff(0, &[2, 0]), &Rational::new(3, 4));
        assert_eq!(named.game.payoff(1, &[1, 1]), &Rational::new(3, 2000));
        assert_eq!(read(BY_OUTCOMES).unwrap(), named);
    }

    #[test]
    fn labels_are_made_distinct() {
        let named =
            read(r#"NFG 1 R "" { "" } { { "a" "a" "a_2" "" "4" "" "a" } } 1 2 3 4 5 6 7"#).unwrap();
        assert_eq!(named.players, ["1"]);
        assert_eq!(named.moves, [["a", "a_3", "a_2", "4_2", "4", "6", "a_4"]]);
    }

    #[test]
    fn errors_name_the_cause_and_the_place() {
        for (rest, message, place) in [
            ("{ 1 1 } 1", "needs 2 payoffs, but the file ends after 1", ""),
            ("{ 1 1 } 1 2 3", "goes on", "3"),
            ("{ 1 1 } 1 zwölf", "expected a payoff, but found `zwölf`", "zwölf"),
            ("{ 1 1 } 1 2/0", "divides by zero", "2/0"),
            ("{ 1 1 } 1 1e999999", "digits", "1e999999"),
            ("{ 1 0 }", "at least one move", "0"),
            ("{ 2 }", "2 players, but moves are given for 1", "{ 2 }"),
            ("{ 9000 9000 }", "162000000 payoffs", "{ 9000 9000 }"),
            ("{ 1 1 } \"note", "never closed", "\""),
            ("{ 1 1 } { { \"\" 1 } } 1", "has 1 payoff, but", "{ \"\" 1 }"),
            ("{ 1 1 } { { \"\" 1 2 } } 7", "lists 1 outcome", "7"),
        ] {
            let text = format!("NFG 1 R \"\" {{ \"a\" \"b\" }} {rest}");
            let error = read(&text).unwrap_err();
            assert!(error.message.contains(message), "{error:?}");
            assert_eq!(&text[error.range], place);
        }
        assert_eq!(read("EFG 2 R").unwrap_err().message, "expected `NFG`, but found `EFG`");
    }

    #[test]
    fn games_and_labels_round_trip() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let shape: Vec<usize> = (0..random.usize(1..4)).map(|_| random.usize(1..4)).collect();
            let game = StrategicGame::from_fn(shape.clone(), |_, _| {
                Rational::new(random.i64(-99..99), random.i64(1..4)).pow(random.usize(..15))
            });
            let mut labels = |count: usize| -> Vec<String> {
                let mut noise = || random.choice(["\\", "\"", " ", "\n", "}", "я", ""]).unwrap();
                (0..count)
                    .map(|place| format!("{}{place}{}{}{}", noise(), noise(), noise(), noise()))
                    .collect()
            };
            let title = labels(1).concat();
            let players = labels(shape.len());
            let named =
                NamedGame { title, players, moves: shape.into_iter().map(labels).collect(), game };
            assert_eq!(read(&write(&named)).unwrap(), named);
        }
    }

    #[test]
    fn damaged_files_give_an_error_within_the_text_or_a_game() {
        let mut random = fastrand::Rng::with_seed(2);
        let stock = [
            "",
            "",
            "{",
            "}",
            "\"",
            "\\",
            ",",
            " ",
            "0",
            "-",
            ".",
            "/",
            "e",
            "é",
            "99999999999999999999",
        ];
        for round in 0..10_000 {
            let mut pieces: Vec<String> =
                [BY_PAYOFFS, BY_OUTCOMES][round % 2].chars().map(String::from).collect();
            for _ in 0..random.usize(1..4) {
                let place = random.usize(..pieces.len());
                pieces[place] = random.choice(stock).unwrap().into();
            }
            pieces.truncate(random.usize(..4 * pieces.len()));
            let text = pieces.concat();
            if let Err(error) = read(&text) {
                assert!(text.get(error.range).is_some(), "{text}");
            }
        }
    }
}
