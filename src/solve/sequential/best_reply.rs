//! One player's best moves in a block, by a backward pass over their decisions.

use super::numbers::add_to;
use super::sequence_form::Decision;
use crate::math::Rational;

/// Finds the first best sequence of each decision. `credits` holds what each sequence earns before
/// the player's next move.
pub fn best_sequences(decisions: &[Decision], mut credits: Vec<Rational>) -> Vec<usize> {
    let mut chosen = vec![0; decisions.len()];
    for (decision, chosen) in decisions.iter().zip(&mut chosen).rev() {
        let best = decision.sequences().rev().max_by_key(|&sequence| &credits[sequence]);
        *chosen = best.expect("a set has a move");
        let earned = credits[*chosen].clone();
        add_to(&mut credits[decision.parent as usize], &earned);
    }
    chosen
}
