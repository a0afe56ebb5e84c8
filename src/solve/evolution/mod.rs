//! A large population that plays a symmetric game.

pub mod replicator;
pub mod stability;
