//! Sequential games with letters or intervals.

mod decisions;
mod equilibria;
pub mod explain;
mod laps;
mod profiles;
mod report;
mod stages;

pub use equilibria::{subgame_perfect, value};
pub use laps::distribution;
pub use profiles::{outcomes, payoffs, regret};
pub use report::{facts, report};

use itertools::Itertools;

use crate::eval::games::sequential::Named;
use crate::library::shared::letters::{Teller, equation};

/// "x = 1, reply = accept", or "nothing"
fn assignments(named: &Named, teller: &Teller) -> String {
    let words = |value: &crate::eval::Value| {
        value.as_formula().map_or_else(|| value.label(), |formula| teller.words(&formula))
    };
    let text = named.iter().map(|(name, value)| equation(name, &words(value))).join(", ");
    if text.is_empty() { "nothing".into() } else { text }
}
