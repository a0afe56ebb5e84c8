//! The built-ins, a file for each topic: arguments in, a solver's call, a value out.

mod any_game;
mod balance;
mod coalition;
mod combinatorial;
mod general;
mod repeated;
mod sequential;
mod shared;
mod strategic;

use std::ops::Range;
use std::sync::LazyLock;

#[cfg(feature = "cli")]
pub use any_game::questions::question;
use any_game::{explain, marking, plot, solutions};
pub use any_game::{layout, play, prepare_game};
use general::{
    chance, collections, combinatorics, files, numbers, reshaping, texts, whole_numbers,
};
use repeated::evolution;

use crate::eval::Builtin;

type Topic = (&'static str, fn() -> Vec<Builtin>);

const TOPICS: &[Topic] = &[
    ("Numbers", numbers::builtins),
    ("Whole numbers", whole_numbers::builtins),
    ("Collections", collections::builtins),
    ("Reshaping lists", reshaping::builtins),
    ("Chance", chance::builtins),
    ("Counting", combinatorics::builtins),
    ("Text", texts::builtins),
    ("Any game", any_game::builtins),
    ("Values and equilibria", solutions::builtins),
    ("Marking answers", marking::builtins),
    ("Strategic games", strategic::builtins),
    ("Balance", balance::builtins),
    ("Repeated play", repeated::builtins),
    ("Evolution", evolution::builtins),
    ("Coalition games", coalition::builtins),
    ("Sequential games", sequential::builtins),
    ("Combinatorial games", combinatorial::builtins),
    ("Worked steps", explain::builtins),
    ("Figures", plot::builtins),
    ("Files", files::builtins),
];

struct Library {
    builtins: Vec<Builtin>,
    topics: Vec<(&'static str, Range<usize>)>,
}

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let mut library = Library { builtins: Vec::new(), topics: Vec::new() };
    for (title, declare) in TOPICS {
        let first = library.builtins.len();
        library.builtins.extend(declare());
        library.topics.push((title, first..library.builtins.len()));
    }
    library
});

pub fn builtins() -> &'static [Builtin] {
    &LIBRARY.builtins
}

pub fn topics() -> impl Iterator<Item = (&'static str, &'static [Builtin])> {
    LIBRARY.topics.iter().map(|(title, range)| (*title, &LIBRARY.builtins[range.clone()]))
}

/// Whether a built-in of this name may give an answer. A new one is taken to, until it is listed.
#[cfg(feature = "cli")]
pub fn is_analysis(name: &str) -> bool {
    const ON_PLAIN_DATA: [&str; 7] = [
        "Numbers",
        "Whole numbers",
        "Collections",
        "Reshaping lists",
        "Chance",
        "Counting",
        "Text",
    ];
    /// These only make a game, or say what it is made of.
    const MAKERS: &str = "load matchups voting bankruptcy worth nim moore subtraction octal \
        wythoff hackenbush arguments restrict at players moves automaton policy";
    let mut others = topics().filter(|(title, _)| !ON_PLAIN_DATA.contains(title));
    others.any(|(_, builtins)| builtins.iter().any(|builtin| builtin.name() == name))
        && !MAKERS.split(' ').any(|maker| maker == name)
}
