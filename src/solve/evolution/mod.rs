//! A large population that plays a symmetric game.

mod check;
pub mod replicator;
pub mod stability;
