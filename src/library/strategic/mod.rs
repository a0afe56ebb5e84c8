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
mod many_players;
mod nature;
pub mod play;
mod report;
mod source;
mod survey;
mod zero_sum;

pub use arguments::{as_constant_sum, constant_sum_game, game, profile, symmetric_game, two_player_game};
pub use equilibria::{equilibria, nash};
pub use expectation::{payoffs, regret};
pub use many_players::Kind;
pub use report::{best_play, facts, report};
pub use source::source;
pub use zero_sum::{optimal, optimum, value};

use crate::eval::Builtin;

pub fn builtins() -> Vec<Builtin> {
    [
        expectation::builtins,
        zero_sum::builtins,
        equilibria::builtins,
        many_players::builtins,
        dominance::builtins,
        cooperation::builtins,
        nature::builtins,
    ]
    .into_iter()
    .flat_map(|declare| declare())
    .collect()
}
