//! The Talmud rule, which is the nucleolus of a bankruptcy (Aumann and Maschler, 1985). It costs a
//! sort.
//!
//! Up to half of the claims the estate is shared equally, and nobody gets more than half a claim.
//! Beyond that the loss is shared in the same way.

use crate::math::Rational;
use crate::model::coalition::{Allocation, Bankruptcy};

/// There must be at least two claimants.
pub fn awards_and_epsilon(bankruptcy: &Bankruptcy) -> (Allocation, Rational) {
    let Bankruptcy { claims, estate } = bankruptcy;
    let shortfall = bankruptcy.shortfall();
    let halves = Vec::from_iter(claims.iter().map(|claim| claim / Rational::whole(2)));
    let parts = constrained_equal_awards(&halves, estate.min(&shortfall).clone());
    // The largest excess is that of one claimant, which is minus the award, or that of all the
    // others, which is minus the loss. A part is the smaller of the two.
    let epsilon = -parts.iter().min().cloned().unwrap_or_default();
    if *estate <= shortfall {
        return (parts, epsilon);
    }
    (claims.iter().zip(parts).map(|(claim, loss)| claim - loss).collect(), epsilon)
}

fn constrained_equal_awards(caps: &[Rational], mut amount: Rational) -> Vec<Rational> {
    let mut rising = Vec::from_iter(caps);
    rising.sort();
    let mut part = Rational::ZERO;
    for (served, &cap) in rising.iter().enumerate() {
        part = &amount / Rational::from(caps.len() - served);
        if part <= *cap {
            break;
        }
        amount -= cap;
    }
    caps.iter().map(|cap| cap.min(&part).clone()).collect()
}
