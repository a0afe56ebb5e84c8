//! Help for someone who writes a program, shared by the language server and the playground.

pub mod analysis;
pub mod answers;
pub mod loader;
pub mod reference;
