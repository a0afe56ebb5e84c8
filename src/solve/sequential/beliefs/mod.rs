//! Beliefs, and the equilibria that they support. Recall must be perfect.
//!
//! A belief follows Bayes' rule at each information set that the profile reaches from the root of
//! its block, and is free elsewhere. So no set's belief binds another's, and each is found alone.

mod assessment;
mod check;
mod faults;
mod histories;
mod prospects;
mod search;
#[cfg(test)]
mod tests;

pub use assessment::{Assessment, Belief, assess, earnings};
pub use faults::{Fault, Place, belief_fault, nash_fault, subgame_fault};
pub use histories::Histories;
pub use search::{Demand, pure_profiles};
