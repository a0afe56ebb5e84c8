//! The built-ins for strategic games.

mod approximate;
mod arguments;
mod cooperation;
mod dominance;
mod equilibria;
mod expectation;
mod many_players;
mod nature;
mod report;
mod survey;
mod zero_sum;

pub use arguments::{
    as_constant_sum, constant_sum_game, distribution, game, limit, per_player, player, profile,
    symmetric_game, two_player_game,
};
pub use equilibria::{all_of, equilibria, nash};
pub use expectation::{payoffs, regret};
pub use many_players::Kind;
pub use report::{best_play, facts, report};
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
