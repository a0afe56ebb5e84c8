//! What the columns of a list are for, as their headings and their contents show.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::rates::{Rate, Reading};
use crate::formats::sheets::words::{folded, is_among, mentions, words};
use crate::formats::sheets::{Cell, Row};

/// Any of these may head a column of win rates.
pub const WIN_RATE: &str = "winrate wr rate win winning ratio matchup винрейт процент siegquote";
pub const OPPONENT: &str = "opponent opponents opp vs versus against enemy defender соперник \
                            противник против оппонент gegner adversaire rival oponente";
const RATE: &str = "winrate wr rate ratio percent percentage pct винрейт процент siegquote";
/// The two columns of names are sought among this many.
const MOST_NAME_COLUMNS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Winner,
    Loser,
    /// The column says who won a match, by name or by a word such as `win`.
    Outcome,
    Wins,
    Losses,
    Ties,
    Games,
    Rate,
}

/// A heading has the first role of which it mentions a word. A letter counts only alone.
const ROLES: [(Role, &str); 7] = [
    (Role::Winner, "winner winners winning victor победитель gewinner sieger vainqueur ganador"),
    (Role::Loser, "loser losers losing defeated проигравший verlierer perdant perdedor"),
    (Role::Outcome, "result outcome результат ergebnis résultat resultado"),
    (Role::Wins, "w win wins won victories побед победы siege victoires victorias"),
    (
        Role::Losses,
        "l loss losses lost lose defeats поражений поражения niederlagen défaites derrotas",
    ),
    (Role::Ties, "t d tie ties tied draw draws drawn ничьи ничьих unentschieden nuls empates"),
    (
        Role::Games,
        "n games matches played battles samples count total игр игры spiele parties partidas",
    ),
];

impl Role {
    pub fn of(heading: &str) -> Option<Self> {
        let words = Vec::from_iter(words(&spaced(heading)));
        let mentions = |list: &str| {
            let counts = |word: &&String| word.len() > 1 || heading.len() == 1;
            words.iter().filter(counts).any(|word| is_among(word, list))
        };
        let role = ROLES.iter().find(|(_, list)| mentions(list)).map(|(role, _)| *role);
        if !heading.contains('%') && !mentions(RATE) {
            return role;
        }
        (role == Some(Self::Wins)
            || role.is_none() && words.iter().all(|word| is_among(word, RATE))
            || mentions("winrate winning wr"))
        .then_some(Self::Rate)
    }
}

/// Puts a space before each capital in `winnerName`.
fn spaced(heading: &str) -> String {
    let mut text = String::new();
    for letter in heading.chars() {
        if letter.is_uppercase() && text.ends_with(char::is_lowercase) {
            text.push(' ');
        }
        text.push(letter);
    }
    text
}

pub fn is_majority(votes: impl Iterator<Item = bool>) -> bool {
    votes.map(|is_for| if is_for { 1 } else { -1 }).sum::<i64>() > 0
}

/// A row that may be the header of a list.
pub struct Header<'a> {
    pub row: &'a Row,
    /// These are some of the rows below it.
    pub below: &'a [Row],
    roles: Vec<(&'a Cell, Role)>,
}

impl<'a> Header<'a> {
    pub fn new(row: &'a Row, below: &'a [Row]) -> Self {
        let roles = row.cells.iter().filter_map(|cell| Some((cell, Role::of(&cell.text)?)));
        Self { row, below, roles: roles.take(MOST_NAME_COLUMNS * ROLES.len()).collect() }
    }

    pub fn has_roles(&self) -> bool {
        self.row.cells.len() > 1 && !self.roles.is_empty()
    }

    /// The headings with this role. One that is a single word leaves out the longer ones, so that
    /// `winner` wins over `winner rank`.
    pub fn with(&self, role: Role) -> Vec<&'a Cell> {
        let mut found = self.all_with(role);
        let is_plain = |cell: &&Cell| spaced(&cell.text).chars().all(char::is_alphabetic);
        if found.iter().any(is_plain) {
            found.retain(is_plain);
        }
        found
    }

    pub fn all_with(&self, role: Role) -> Vec<&'a Cell> {
        self.roles.iter().filter(|(_, own)| *own == role).map(|(cell, _)| *cell).collect()
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a Cell> {
        self.below.iter().filter_map(move |row| row.holding(column))
    }

    /// The columns that this row or the first two below it fill, from left to right.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.below.iter().take(2).chain([self.row]).flat_map(Row::columns).sorted().dedup()
    }

    /// Whether most of the column's cells, blanks and dashes aside, have such a reading.
    pub fn mostly(&self, column: usize, holds: impl Fn(&Reading) -> bool) -> bool {
        let readings = self.cells(column).map(Reading::of);
        is_majority(readings.filter(|reading| *reading != Reading::Filler).map(|it| holds(&it)))
    }

    pub fn holds_numbers(&self, column: usize) -> bool {
        self.mostly(column, |reading| matches!(reading, Reading::Rate(Rate::Points(_))))
    }

    pub fn holds_rates(&self, column: usize) -> bool {
        self.mostly(column, |reading| matches!(reading, Reading::Rate(_)))
    }

    /// The two columns of names, the pick's own first, among those with no other role. Numbers are
    /// names only where no words are.
    pub fn sides(&self) -> Option<[usize; 2]> {
        let has_role = |column: usize| self.roles.iter().any(|(cell, _)| cell.column == column);
        let free = self.columns().filter(|&at| !has_role(at));
        let (numbers, texts): (Vec<_>, Vec<_>) = free
            .take(2 * MOST_NAME_COLUMNS)
            .filter(|&column| !self.mostly(column, |reading| *reading == Reading::Date))
            .partition(|&column| self.holds_rates(column));
        let rows = Vec::from_iter(self.below.iter().filter(|row| row.cells.len() > 1));
        let headed = Vec::from_iter(numbers.into_iter().filter(|&at| self.row.at(at).is_some()));
        let columns = if texts.len() < 2 && headed.len() == 2 { &headed } else { &texts };
        let is_declared = |sides: &[usize; 2]| columns == &texts || are_opposed(self.row, *sides);
        let [left, right] = name_columns(&rows, columns, Some(self.row)).filter(is_declared)?;
        Some(if are_swapped(self.row, [left, right]) { [right, left] } else { [left, right] })
    }
}

/// The two of the `columns` that share the most names. Where none do, as in a single pair, there
/// must be only two, and more than one row needs a header that opposes them.
pub fn name_columns(rows: &[&Row], columns: &[usize], header: Option<&Row>) -> Option<[usize; 2]> {
    let names_in = |&column: &usize| -> (usize, FxHashSet<String>) {
        (column, rows.iter().filter_map(|row| row.key_at(column)).collect())
    };
    let named: Vec<_> = columns.iter().take(MOST_NAME_COLUMNS).map(names_in).collect();
    let mut best = None;
    let mut most = 0;
    for (place, (left, names)) in named.iter().enumerate() {
        for (right, others) in &named[place + 1..] {
            let shared = names.intersection(others).count();
            if shared > most {
                (best, most) = (Some([*left, *right]), shared);
            }
        }
    }
    best.or_else(|| {
        let sides = <[usize; 2]>::try_from(columns).ok()?;
        (rows.len() == 1 || are_opposed(header?, sides)).then_some(sides)
    })
}

pub fn are_opposed(header: &Row, [left, right]: [usize; 2]) -> bool {
    are_swapped(header, [left, right]) || are_swapped(header, [right, left])
}

/// Whether the header says that the opponent comes first: "opponent, deck" or "player 2, player 1".
pub fn are_swapped(header: &Row, sides: [usize; 2]) -> bool {
    let [left, right] = sides.map(|side| header.at(side).map_or("", |title| title.text.as_str()));
    let is_numbered_back = |marks: (char, char)| {
        let [left, right] = [left, right].map(folded);
        let differences = left.chars().zip(right.chars()).filter(|(one, other)| one != other);
        left.len() == right.len() && differences.eq([marks])
    };
    mentions(&spaced(left), OPPONENT) && !mentions(&spaced(right), OPPONENT)
        || [('2', '1'), ('b', 'a')].into_iter().any(is_numbered_back)
}
