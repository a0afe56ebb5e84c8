//! The built-ins for strategic games.

mod approximate;
mod arguments;
mod cooperation;
mod dominance;
mod equilibria;
mod expectation;
pub mod explain;
pub mod figures;
pub mod layout;
pub mod letters;
pub mod marking;
mod nature;
pub mod play;
mod pure;
mod ranking;
mod report;
mod source;
mod trembles;
mod zero_sum;

pub use arguments::{as_constant_sum, constant_sum_game, game, symmetric_game, two_player_game};
pub use equilibria::{equilibria, nash, symmetric_equilibria};
pub use expectation::{payoffs, regret};
pub use ranking::Ranking;
pub use report::{best_play, facts, report};
pub use source::source;
pub use zero_sum::{optimal, value};

use crate::eval::Builtin;

pub fn builtins() -> Vec<Builtin> {
    [
        expectation::builtins,
        zero_sum::builtins,
        pure::builtins,
        equilibria::builtins,
        trembles::builtins,
        dominance::builtins,
        cooperation::builtins,
        nature::builtins,
    ]
    .into_iter()
    .flat_map(|declare| declare())
    .collect()
}
