//! The face of sequential games: built-ins, report, layout, worked steps, figure and play.

mod answers;
mod beliefs;
mod built;
mod equilibria;
pub mod explain;
pub mod figures;
mod files;
pub mod layout;
pub mod letters;
mod listed;
pub mod marking;
mod outline;
pub mod play;
mod profiles;
mod report;
mod stages;
mod structure;
mod types;
mod zero_sum;

pub use equilibria::nash;
pub use files::{from_tree, to_tree};
pub use profiles::{payoffs, regret};
pub use report::{facts, report};
pub use zero_sum::{optimal, value};

use crate::eval::Builtin;

pub fn builtins() -> Vec<Builtin> {
    [
        equilibria::builtins(),
        beliefs::builtins(),
        profiles::builtins(),
        stages::builtins(),
        structure::builtins(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
