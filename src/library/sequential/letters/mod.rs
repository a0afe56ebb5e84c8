//! Sequential games with letters or intervals.

mod decisions;
mod equilibria;
pub mod explain;
mod laps;
mod plans;
mod profiles;
mod report;
mod stages;
pub mod tree;

pub use equilibria::{subgame_perfect, value};
pub use laps::distribution;
pub use plans::strategic;
pub use profiles::{outcomes, payoffs, regret};
pub use report::{facts, report, size};

use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::eval::Value;
use crate::eval::games::sequential::Sequential;
use crate::eval::value::{GRID_HINT, needs_numbers};
use crate::library::shared::letters::{Teller, equation};

/// "x = 1, reply = accept", or "nothing"
fn assignments(named: &[(String, Value)], teller: &Teller) -> String {
    let words = |value: &Value| {
        value.as_formula().map_or_else(|| value.label(), |formula| teller.words(&formula))
    };
    let text = named.iter().map(|(name, value)| equation(name, &words(value))).join(", ");
    if text.is_empty() { "nothing".into() } else { text }
}

fn has_interval(function: &str, game: &Sequential) -> Diagnostic {
    let name = &game.name;
    needs_numbers(format_args!("`{function}` needs listed moves, but `{name}` has an interval"))
        .help(GRID_HINT)
}
