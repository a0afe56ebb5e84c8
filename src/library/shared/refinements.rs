//! The kinds of equilibrium that `is_equilibrium` tests for.

use crate::diagnostic::wording::listed;
use crate::diagnostic::{Result, error};
use crate::document::Document;
use crate::eval::Call;
use crate::math::Rational;
use crate::solve::sequential::equilibrium::tolerance;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refinement {
    Nash,
    SubgamePerfect,
    PerfectBayesian,
    TremblingHand,
}

const KINDS: [(&str, Refinement); 4] = [
    ("nash", Refinement::Nash),
    ("subgame_perfect", Refinement::SubgamePerfect),
    ("perfect_bayesian", Refinement::PerfectBayesian),
    ("trembling_hand", Refinement::TremblingHand),
];

impl Refinement {
    /// Reads the argument `kind`.
    pub fn read(call: &Call) -> Result<Self> {
        let given = call.optional("kind", |value, role| {
            let text = value.text(role)?;
            KINDS.iter().find(|(name, _)| *name == text).map(|(_, kind)| *kind).ok_or_else(|| {
                let kinds = listed(KINDS.map(|(name, _)| format!("\"{name}\"")), "or");
                error!(BadValue, "{role} must be {kinds}, but it is {}", value.brief())
            })
        });
        Ok(given?.unwrap_or(Self::Nash))
    }

    /// Opens the worked steps with the answer.
    pub fn verdict(self, holds: bool) -> Document {
        let name = match self {
            Self::Nash => "Nash",
            Self::SubgamePerfect => "subgame-perfect",
            Self::PerfectBayesian => "perfect Bayesian",
            Self::TremblingHand => "trembling-hand perfect",
        };
        let lead = if holds { "Yes, this is" } else { "No, this is not" };
        Document::default().paragraph(format!("{lead} a {name} equilibrium."))
    }
}

/// A gain, or a difference between two shares, counts only if it is larger than this.
pub fn slack(is_approximate: bool) -> Rational {
    if is_approximate { tolerance() } else { Rational::ZERO }
}

pub fn with_slack_note(steps: Document, is_approximate: bool) -> Document {
    match is_approximate {
        true => {
            steps.caption("The profile is approximate, so a gain of up to 1e-6 does not count.")
        }
        false => steps,
    }
}

pub fn are_alike(one: &[Rational], other: &[Rational], slack: &Rational) -> bool {
    one.iter().zip(other).all(|(one, other)| one == other || (one - other).abs() <= *slack)
}
