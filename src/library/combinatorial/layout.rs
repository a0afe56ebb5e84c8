//! Positions and their moves, in words where the rule is built in.

use itertools::Itertools;

use super::judge::Move;
use crate::diagnostic::wording::{grouped, listed};
use crate::document::{Cell, Document};
use crate::eval::Value;
use crate::eval::value::{Part, Position, short_number};
use crate::math::Integer;
use crate::model::combinatorial::{Edge, Side};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::combinatorial::hackenbush;
use crate::solve::combinatorial::search::Winner;

pub fn side_title(side: Side) -> &'static str {
    ["Left", "Right"][side]
}

/// In an impartial position Left stands for whoever starts.
pub fn starters(has_sides: bool) -> impl Iterator<Item = Side> {
    Side::BOTH.into_iter().take(1 + usize::from(has_sides))
}

/// Each starter wins, loses, or with `None` draws.
pub fn verdict(wins: [Option<bool>; 2], misere: bool, titles: &[String; 2]) -> String {
    let convention = if misere {
        "In misère play, where whoever cannot move wins"
    } else {
        "In normal play, where whoever cannot move loses"
    };
    let start = |side: Side| match wins[side] {
        Some(wins) => format!(
            "{} wins if {} starts",
            titles[if wins { side } else { side.other() }],
            titles[side]
        ),
        None => format!("it is a draw if {} starts", titles[side]),
    };
    let outcome = match wins {
        [None, None] => "it is a draw: neither player can force an end in their own favour".into(),
        [Some(left), Some(right)] => match Winner::from_starts([left, right]) {
            Winner::First => "the first player wins".into(),
            Winner::Second => "the second player wins: every first move loses".into(),
            Winner::Always(side) => format!("{} wins, whoever starts", titles[side]),
        },
        _ => format!("{}, and {}", start(Side::Left), start(Side::Right)),
    };
    format!("{convention}, {outcome}.")
}

/// A position's name in a table or a sentence is cut to this many characters.
const NAME_WIDTH: usize = 120;
/// Names that would be cut alike are shown whole, up to this many characters.
const READABLE_NAME_WIDTH: usize = 400;
const WHOLE_NAME_WIDTH: usize = 100_000;
const NAME_CONTEXT: usize = 24;

pub fn name(position: &Position) -> String {
    if position.parts().is_empty() {
        "nothing".into()
    } else {
        Value::from(position.clone()).abridged(NAME_WIDTH)
    }
}

pub fn part_name(part: &Part) -> String {
    name(&part.clone().into())
}

/// Names the positions so that different ones read differently. Where cutting the end off would
/// make two alike, each is shown around the place where it differs from the one most like it.
pub fn names_apart<'a>(positions: impl Iterator<Item = &'a Position> + Clone) -> Vec<String> {
    let short = positions.clone().map(name).collect_vec();
    if short.iter().unique().count() == positions.clone().unique().count() {
        return short;
    }
    let whole = |position: &Position| Value::from(position.clone()).abridged(WHOLE_NAME_WIDTH);
    let whole = positions.map(whole).collect_vec();
    if whole.len() > MOST_ROWS || whole.iter().all(|name| name.len() <= READABLE_NAME_WIDTH) {
        return whole;
    }
    whole.iter().map(|name| telling_parts(name, &whole)).collect()
}

/// The start of `name`, and the surroundings of each place where another name first departs from it.
fn telling_parts(name: &str, all: &[String]) -> String {
    let letters = name.chars().collect_vec();
    let departure =
        |other: &String| other.chars().zip(&letters).take_while(|(a, b)| a == *b).count();
    let places = all.iter().filter(|other| *other != name).map(departure).chain([0]).collect_vec();
    let is_shown = |at: &usize| places.iter().any(|place| place.abs_diff(*at) <= NAME_CONTEXT);
    let runs = (0..letters.len()).chunk_by(is_shown);
    let run = |(is_shown, run): (bool, _)| -> String {
        if is_shown { Iterator::map(run, |at: usize| letters[at]).collect() } else { "…".into() }
    };
    runs.into_iter().map(run).collect()
}

/// Whether the move is under the user's rule and leaves no other part, so that its result says it
/// all.
pub fn is_plain(found: &Move) -> bool {
    matches!(found.part, Part::Custom(..) | Part::Value(..))
        && found.result == found.after
        && found.name.is_none()
}

/// A move's own name, with a tuple as it is typed: "(2, 3)".
pub fn move_name(name: &Value) -> String {
    match name {
        Value::List(parts) => format!("({})", parts.iter().map(move_name).join(", ")),
        _ => name.label(),
    }
}

/// A move's name, or else the move in a few words.
pub fn briefly(found: &Move) -> String {
    if is_plain(found) { format!("move to {}", name(&found.after)) } else { in_words(found) }
}

/// The `noun` must take a plain -s.
pub fn moves(moves: &[Move], noun: &str, is_complete: bool) -> Document {
    if moves.is_empty() {
        return Document::default().paragraph(format!("There is no {noun}."));
    }
    let shown = &moves[..moves.len().min(MOST_ROWS)];
    let ends = names_apart(shown.iter().map(|found| &found.after));
    let document = if shown.iter().all(is_plain) {
        Document::default().bullets(ends.iter().map(|end| format!("move to {end}")))
    } else {
        let row = |(found, end)| vec![Cell::text(in_words(found)), Cell::text(end)];
        Document::default().table(["move", "leaves"], shown.iter().zip(ends).map(row))
    };
    left_out(document, moves.len(), shown.len(), "moves").caption(
        match (is_complete, moves.len()) {
            (false, count) => format!("{} of the {noun}s; there may be more.", grouped(count)),
            (true, 1) => format!("The only {noun}."),
            (true, 2) => format!("Both {noun}s."),
            (true, count) => format!("All {} {noun}s.", grouped(count)),
        },
    )
}

pub fn number(count: &Integer) -> String {
    short_number(&count.clone().into())
}

fn taking(heap: &Integer, left: &Integer) -> String {
    if left.is_zero() {
        format!("the whole heap of {}", number(heap))
    } else {
        format!("{} from the heap of {}", number(&(heap - left)), number(heap))
    }
}

pub fn in_words(found: &Move) -> String {
    let before = found.part.heaps();
    let after = Vec::from_iter(found.result.parts().iter().flat_map(Part::heaps).cloned());
    match (&found.part, &after[..]) {
        _ if let Some(own) = &found.name => match found.result == found.after {
            true => move_name(own),
            false => format!("{} in {}", move_name(own), part_name(&found.part)),
        },
        (Part::Custom(..) | Part::Value(..), _) => {
            let ends = names_apart([&found.part.clone().into(), &found.result].into_iter());
            format!("turn {} into {}", ends[0], ends[1])
        }
        (Part::Hackenbush(edges), _) => cutting(edges, &found.result),
        (Part::Octal(_, heap), [first, second]) => {
            let taken = heap - first - second;
            let [heap, first, second] = [heap, first, second].map(number);
            if taken.is_zero() {
                format!("split the heap of {heap} into {first} and {second}")
            } else {
                format!(
                    "take {} from the heap of {heap}, and split the rest into {first} and {second}",
                    number(&taken)
                )
            }
        }
        (Part::Wythoff(heaps), []) if heaps[0] == heaps[1] => "take both heaps".into(),
        (Part::Wythoff(heaps), [small, large]) if &heaps[0] - small == &heaps[1] - large => {
            format!("take {} from both heaps", number(&(&heaps[0] - small)))
        }
        _ => {
            // Heaps that are still there were left alone, and the others pair off by size.
            let mut changed = Vec::new();
            let mut left = after;
            for heap in before.iter().rev() {
                match left.binary_search(heap) {
                    Ok(place) => drop(left.remove(place)),
                    Err(_) if heap.is_zero() => {}
                    Err(_) => changed.push(heap),
                }
            }
            format!(
                "take {}",
                listed(
                    changed.into_iter().map(|heap| taking(heap, &left.pop().unwrap_or_default())),
                    "and"
                )
            )
        }
    }
}

fn cutting(edges: &[Edge], result: &Position) -> String {
    let left: &[Edge] = if let [Part::Hackenbush(left)] = result.parts() { left } else { &[] };
    let count = |edges: &[Edge], edge: &Edge| {
        edges.partition_point(|other| other <= edge) - edges.partition_point(|other| other < edge)
    };
    let is_the_cut = |&(place, edge): &(usize, &Edge)| {
        count(left, edge) < count(edges, edge)
            && hackenbush::grounded(&[&edges[..place], &edges[place + 1..]].concat()) == left
    };
    let Some((_, cut)) = edges.iter().enumerate().find(is_the_cut) else {
        return "cut an edge".into();
    };
    format!("cut the {} edge from {} to {}", cut.colour.name(), cut.from, cut.to)
}
