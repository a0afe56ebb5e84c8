//! The built-ins for strategic games.

mod arguments;
mod cooperation;
mod dominance;
mod equilibria;
mod expectation;
mod nature;
mod report;
mod zero_sum;

pub use arguments::{game, limit, per_player};
pub use equilibria::all_of;
pub use report::{facts, report};
pub use zero_sum::value;

use crate::eval::Builtin;

pub fn builtins() -> Vec<Builtin> {
    [
        expectation::builtins,
        zero_sum::builtins,
        equilibria::builtins,
        dominance::builtins,
        cooperation::builtins,
        nature::builtins,
    ]
    .into_iter()
    .flat_map(|declare| declare())
    .collect()
}
