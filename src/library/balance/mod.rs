//! The built-ins for balancing a roster.

mod matchups;

use crate::eval::Builtin;

pub fn builtins() -> Vec<Builtin> {
    matchups::builtins()
}
