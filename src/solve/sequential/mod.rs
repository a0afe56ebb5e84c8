//! Solvers for sequential games.
