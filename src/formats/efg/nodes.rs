//! Reads one node at a time, and keeps the information sets and outcomes that the file has
//! described.
//!
//! Moves and payoffs get a place in a table where they are described, so a node that only names
//! them by number costs the same however long they are.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::chance::{Written, read_probability, recovered, values};
use crate::diagnostic::wording::counted;
use crate::formats::FormatError;
use crate::formats::gambit::{Parsed, Reader, made_distinct};
use crate::math::Rational;

/// The outcome that pays nothing has this place in `Nodes::payoffs`.
const UNPAID: usize = 0;

pub struct Node {
    /// A place in `Nodes::sets`, or `None` for an ending.
    pub set: Option<usize>,
    /// A place in `Nodes::payoffs`.
    pub payoffs: usize,
}

pub struct Set {
    /// Chance is `None`.
    pub player: Option<usize>,
    pub number: usize,
    pub description: Description,
    /// Places in `Nodes::moves`. There is at least one.
    pub moves: Vec<usize>,
}

/// A set as the file has it, before any repair.
pub struct Description {
    pub name: String,
    labels: Vec<String>,
    probabilities: Vec<Written>,
    range: Range<usize>,
}

struct Outcome {
    name: String,
    payoffs: usize,
    start: usize,
}

pub struct Nodes<'a> {
    pub reader: Reader<'a>,
    pub sets: Vec<Set>,
    /// Each move is a label and a probability.
    pub moves: IndexSet<(String, Rational), FxBuildHasher>,
    pub payoffs: IndexSet<Box<[Rational]>, FxBuildHasher>,
    players: usize,
    set_places: FxHashMap<(Option<usize>, usize), usize>,
    outcomes: FxHashMap<usize, Outcome>,
    /// The places of the draws whose probabilities were rounded.
    rounded: Vec<Range<usize>>,
}

impl<'a> Nodes<'a> {
    pub fn new(reader: Reader<'a>, players: usize) -> Self {
        Self {
            reader,
            sets: Vec::new(),
            moves: IndexSet::default(),
            payoffs: IndexSet::from_iter([Box::default()]),
            players,
            set_places: FxHashMap::default(),
            outcomes: FxHashMap::default(),
            rounded: Vec::new(),
        }
    }

    pub fn read(&mut self) -> Parsed<Node> {
        let Some(kind) = ["t", "p", "c"].into_iter().find(|kind| self.reader.accept_word(kind))
        else {
            let help =
                "a node starts with `p` for a player's choice, `c` for chance or `t` for an ending";
            return Err(self.reader.expected("a node").with_help(help));
        };
        self.reader.label("the node's name in quotes")?;
        let player = if kind == "p" { Some(self.read_player()?) } else { None };
        let set = if kind == "t" { None } else { Some(self.read_set(player)?) };
        Ok(Node { set, payoffs: self.read_outcome()? })
    }

    pub fn warning(&self) -> Option<FormatError> {
        let (first, others) = self.rounded.split_first()?;
        let mut message = "these rounded probabilities do not sum to 1, so they are read as the \
                           simple fractions that do"
            .to_string();
        if !others.is_empty() {
            message += &format!(", as are those of {}", counted(others.len(), "more draw"));
        }
        Some(
            FormatError::new(message, first.clone())
                .with_help("write exact fractions, such as 1/6"),
        )
    }

    /// The line, from 1, that holds a byte.
    pub fn line_of(&self, place: usize) -> usize {
        1 + self.reader.text()[..place].matches('\n').count()
    }

    fn read_player(&mut self) -> Parsed<usize> {
        let number = self.reader.count("the player's number")?;
        if !(1..=self.players).contains(&number) {
            let message = format!(
                "there is no such player: the game has {}",
                counted(self.players, "player")
            );
            return Err(self
                .reader
                .error(message)
                .with_help("players are numbered from 1, and a node of chance starts with `c`"));
        }
        Ok(number - 1)
    }

    /// The number of a set or an outcome.
    fn read_number(&mut self, what: &str) -> Parsed<usize> {
        match self.reader.count(what)? {
            usize::MAX => Err(self.reader.error("this number is too large")),
            number => Ok(number),
        }
    }

    /// The error for the number just read, which names nothing yet.
    fn undescribed(&self, subject: &str, example: &str) -> FormatError {
        self.reader.error(format!("{subject} is used before it is described")).with_help(format!(
            "follow its number with a description, such as `\"name\" {{ {example} }}`"
        ))
    }

    fn read_set(&mut self, player: Option<usize>) -> Parsed<usize> {
        let number = self.read_number("the information set's number")?;
        let subject = || match player {
            Some(player) => format!("information set {number} of player {}", player + 1),
            None => format!("information set {number} of chance"),
        };
        let known = self.set_places.get(&(player, number)).copied();
        let is_named = self.reader.is_at(b'"');
        if !is_named && !self.reader.is_at(b'{') {
            let example =
                if player.is_some() { r#""left" "right""# } else { r#""heads" 1/2 "tails" 1/2"# };
            return known.ok_or_else(|| self.undescribed(&subject(), example));
        }
        let mut description = self.read_description(player.is_none())?;
        let Some(place) = known else {
            return self.add_set(player, number, description);
        };
        let first = &self.sets[place].description;
        if !is_named {
            description.name.clone_from(&first.name);
        }
        match first.difference(&description) {
            None => Ok(place),
            Some(difference) => Err(self.conflict(
                &subject(),
                difference,
                first.range.start,
                description.range.start,
            )),
        }
    }

    fn read_description(&mut self, is_chance: bool) -> Parsed<Description> {
        let reader = &mut self.reader;
        let start = reader.place();
        let name = if reader.is_at(b'{') {
            String::new()
        } else {
            reader.label("the information set's name in quotes")?
        };
        let mut labels = Vec::new();
        let mut probabilities = Vec::new();
        reader.open("the list of moves")?;
        while !reader.accept(b'}') {
            labels.push(reader.label("a move's name in quotes or `}`")?);
            if is_chance {
                probabilities.push(read_probability(reader)?);
            }
        }
        if labels.is_empty() {
            return Err(reader.error_since(start, "there must be at least one move"));
        }
        Ok(Description { name, labels, probabilities, range: reader.since(start) })
    }

    fn add_set(
        &mut self,
        player: Option<usize>,
        number: usize,
        description: Description,
    ) -> Parsed<usize> {
        let Description { labels, probabilities, range, .. } = &description;
        let probabilities = if player.is_some() {
            vec![Rational::ONE; labels.len()]
        } else if let Some(fractions) = recovered(probabilities, range.clone())? {
            self.rounded.push(range.clone());
            fractions
        } else {
            values(probabilities)
        };
        let moves = made_distinct(labels.clone()).into_iter().zip(probabilities);
        let moves = moves.map(|entry| self.moves.insert_full(entry).0).collect();
        self.set_places.insert((player, number), self.sets.len());
        self.sets.push(Set { player, number, description, moves });
        Ok(self.sets.len() - 1)
    }

    fn read_outcome(&mut self) -> Parsed<usize> {
        let number = self.read_number("the outcome's number (0 for none)")?;
        let subject = || format!("outcome {number}");
        if !self.reader.is_at(b'"') {
            return match self.outcomes.get(&number) {
                Some(outcome) => Ok(outcome.payoffs),
                None if number == 0 => Ok(UNPAID),
                None => Err(self.undescribed(&subject(), &vec!["0"; self.players].join(", "))),
            };
        }
        if number == 0 {
            return Err(self
                .reader
                .error("outcome 0 pays nothing, and cannot be described")
                .with_help("number outcomes from 1"));
        }
        let start = self.reader.place();
        let name = self.reader.label("the outcome's name in quotes")?;
        self.reader.open("the list of payoffs")?;
        let payoffs = self.reader.payoffs(self.players, start)?;
        let is_unpaid = payoffs.iter().all(Rational::is_zero);
        let payoffs = if is_unpaid { UNPAID } else { self.payoffs.insert_full(payoffs.into()).0 };
        let Some(first) = self.outcomes.get(&number) else {
            self.outcomes.insert(number, Outcome { name, payoffs, start });
            return Ok(payoffs);
        };
        if first.payoffs == payoffs && first.name == name {
            return Ok(payoffs);
        }
        let difference = if first.payoffs == payoffs { "another name" } else { "other payoffs" };
        Err(self.conflict(&subject(), difference, first.start, start))
    }

    /// The description just read from `start` on differs from the one at `first`.
    fn conflict(&self, subject: &str, difference: &str, first: usize, start: usize) -> FormatError {
        let message = format!("{subject} has {difference} on line {}", self.line_of(first));
        self.reader.error_since(start, message).with_help(
            "describe it in the same way or not at all, or give this one a number of its own",
        )
    }
}

impl Description {
    fn difference(&self, other: &Self) -> Option<&'static str> {
        if self.labels != other.labels {
            Some("other moves")
        } else if values(&self.probabilities) != values(&other.probabilities) {
            Some("other probabilities")
        } else {
            (self.name != other.name).then_some("another name")
        }
    }
}
