//! The built-ins for balancing a roster.

pub mod figure;
mod layout;
mod matchups;
mod report;
mod standing;
mod thresholds;
mod tuning;

pub use report::report;
pub use standing::viable_moves;
pub use thresholds::end_value;

use crate::eval::Builtin;

pub fn builtins() -> Vec<Builtin> {
    [matchups::builtins, standing::builtins, thresholds::builtins, tuning::builtins]
        .into_iter()
        .flat_map(|declare| declare())
        .collect()
}
