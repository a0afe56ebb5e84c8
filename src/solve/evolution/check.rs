//! Checks Maynard Smith's two conditions for evolutionary stability.
//!
//! Each mix must be a best reply to itself, and must beat each other pure best reply when it meets
//! it. Mixed mutants are not tried: that question is coNP-hard, and has no short certificate.

use super::stability::StableMixes;
use crate::math::{Budget, Fractions, Matrix};
use crate::solve::checked::require;
use crate::solve::{Claim, Solved};

impl Claim<Matrix> for StableMixes {
    fn check(&self, payoffs: &Matrix, budget: &Budget) -> Solved<()> {
        for mix in &self.mixes {
            budget.check()?;
            let shares = Fractions::new(mix);
            let earned = Vec::from_iter(
                (0..mix.len()).map(|row| shares.dot(|column| &payoffs[(row, column)])),
            );
            let average = shares.dot(|row| &earned[row]);
            let is_repelled = |mutant: usize| {
                let loses_to_mix =
                    || shares.dot(|row| &payoffs[(row, mutant)]) > payoffs[(mutant, mutant)];
                earned[mutant] < average
                    || earned[mutant] == average && (mix[mutant].is_one() || loses_to_mix())
            };
            require(
                shares.is_distribution() && (0..mix.len()).all(is_repelled),
                "an evolutionarily stable mix",
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rational;
    use crate::model::mix::Mix;

    #[test]
    fn a_mix_that_can_be_invaded_is_rejected() {
        let is_accepted = |cells: [i64; 4], mix: Mix| {
            let payoffs = Matrix::new(2, 2, cells.map(Rational::whole).into());
            StableMixes { mixes: vec![mix] }.check(&payoffs, &Budget::default()).is_ok()
        };
        assert!(is_accepted([0, 1, 1, 0], Mix::uniform(2)));
        assert!(!is_accepted([0, 1, 1, 0], Mix::pure(0, 2)));
        assert!(!is_accepted([1, 0, 0, 1], Mix::uniform(2)));
    }
}
