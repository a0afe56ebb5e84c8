//! The Talmud rule, which is the nucleolus of a bankruptcy (Aumann and Maschler, 1985). It costs a sort.
//!
//! Up to half of the claims the estate is shared equally, and nobody gets more than half a claim.
//! Beyond that the loss is shared in the same way.

use super::LeastCore;
use crate::math::Rational;
use crate::model::coalition::Bankruptcy;

/// There must be at least two claimants.
pub fn least_core(bankruptcy: &Bankruptcy) -> LeastCore {
    let Bankruptcy { claims, estate } = bankruptcy;
    let shortfall = bankruptcy.shortfall();
    let halves = Vec::from_iter(claims.iter().map(|claim| claim / Rational::whole(2)));
    let parts = capped_equal_parts(&halves, estate.min(&shortfall).clone());
    // The largest excess is that of one claimant, which is minus the award, or that of all the
    // others, which is minus the loss. A part is the smaller of the two.
    let epsilon = -parts.iter().min().cloned().unwrap_or_default();
    if *estate <= shortfall {
        return LeastCore { epsilon, allocation: parts };
    }
    LeastCore { epsilon, allocation: claims.iter().zip(parts).map(|(claim, loss)| claim - loss).collect() }
}

fn capped_equal_parts(caps: &[Rational], mut amount: Rational) -> Vec<Rational> {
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
