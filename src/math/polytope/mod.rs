//! Bounded polytopes in exact arithmetic, degenerate ones included.
//!
//! Every coordinate and every slack is a numbered *variable* that may not be negative. A face is
//! where some variables are zero, and a vertex is known by the set of all that are zero there.

mod bit_set;
mod cone;
mod dictionary;

mod face;
mod vertices;

pub use bit_set::BitSet;
pub use cone::{Cone, Ray};
pub use dictionary::{Dictionary, Place};
pub use face::Face;
pub use vertices::vertices;
