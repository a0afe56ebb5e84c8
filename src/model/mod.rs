//! Games as plain data. Players and moves are indices; their names stay with the caller.

pub mod chart;
pub mod coalition;
pub mod combinatorial;
pub mod forms;
pub mod formulas;
pub mod looping;
pub mod mix;
pub mod profiles;
pub mod sequential;
pub mod strategic;
