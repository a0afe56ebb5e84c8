//! The built-ins for balancing a roster.

mod evidence;
pub mod figures;
mod layout;
mod matchups;
mod report;
mod standing;
pub mod thresholds;
mod tuning;

pub use report::report;

use crate::eval::Builtin;

pub fn builtins() -> Vec<Builtin> {
    [
        matchups::builtins,
        evidence::builtins,
        standing::builtins,
        thresholds::builtins,
        tuning::builtins,
    ]
    .into_iter()
    .flat_map(|declare| declare())
    .collect()
}
