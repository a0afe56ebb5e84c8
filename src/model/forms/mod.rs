//! The values of short partisan games under normal play, as canonical forms.
//!
//! A number plus ups plus a nimber is *compact*, and stored as those three. Any other value lists
//! its options. Each value has one representation, so equality is structural.

mod compact;
mod dyadic;
mod form;

pub use compact::Compact;
pub use dyadic::Dyadic;
pub use form::{Form, bounds_between};

/// Left's options come first.
pub type Options = [Vec<Form>; 2];
