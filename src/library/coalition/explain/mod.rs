//! The worked steps behind the answers for coalition games.

mod nucleolus;
mod properties;
mod shapley;
mod stability;
mod wording;

pub use nucleolus::{nucleolus, prenucleolus};
pub use properties::{additive, convex, monotone, superadditive};
pub use shapley::shapley;
pub use stability::{core, in_core};
