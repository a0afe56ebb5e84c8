//! Checks tiers, tunings and ranges against their definitions.
//!
//! A tier and a tuning's distance are extremes over all the optimal mixes of one player. Each is
//! compared with one checked optimum, which settles it if that mix is the only one. Where ties
//! leave several, this proves a bound only: the rest would take a fresh program for each move.

use super::thresholds::{BRACKET_BITS, Evidence, FLOAT_BITS, Stretch};
use super::tiers::Tiers;
use super::tune::{Goal, Target, Tuned};
use crate::math::linear::independent_part;
use crate::math::{Budget, Fractions, Matrix, Rational};
use crate::solve::checked::require;
use crate::solve::strategic::zero_sum::Optimum;
use crate::solve::{Claim, Solved};

/// An optimal mix uses only best replies, and holds the opponent's used moves to the value. It is
/// the only one if those equations have full rank.
fn is_surely_unique(
    gains: &Matrix,
    optimum: &Optimum,
    player: usize,
    budget: &Budget,
) -> Solved<bool> {
    let gain = |own, other| &gains[if player == 0 { (own, other) } else { (other, own) }];
    let opposing = &optimum.mixes[1 - player];
    let shares = Fractions::new(opposing);
    let value = shares.scale(&optimum.value);
    let mut cells = Vec::new();
    for own in 0..optimum.mixes[player].len() {
        budget.check()?;
        if shares.scaled_dot(|other| gain(own, other)) == value {
            let payoffs = opposing.support().map(|other| gain(own, other).clone());
            cells
                .extend(Fractions::new(&Vec::from_iter(payoffs.chain([Rational::ONE]))).numerators);
        }
    }
    let equations = opposing.support().count() + 1;
    let replies = cells.len() / equations;
    Ok(independent_part(&Matrix::new(replies, equations, cells), budget)?[0].len() == replies)
}

impl Claim<Matrix> for Tiers {
    fn check(&self, gains: &Matrix, budget: &Budget) -> Solved<()> {
        const WHAT: &str = "the tiers";
        require(self.by_move.len() == gains.rows(), WHAT)?;
        let [own, opposing] = &self.optimum.mixes;
        let opposing = Fractions::new(opposing);
        let mut needs_another_mix = false;
        for (row, tier) in self.by_move.iter().enumerate() {
            budget.check()?;
            if own.uses(row) {
                require(*tier == self.optimum.value, WHAT)?;
            } else {
                let earned = opposing.scaled_dot(|column| &gains[(row, column)]);
                let order = opposing.scale(tier).cmp(&earned);
                require(order.is_le() && gains.row(row).iter().any(|gain| gain <= tier), WHAT)?;
                needs_another_mix |= order.is_lt();
            }
        }
        require(!needs_another_mix || !is_surely_unique(gains, &self.optimum, 1, budget)?, WHAT)
    }
}

/// The matrix is the game at the tuned parameters.
impl Claim<(&Goal, Matrix)> for Tuned {
    fn check(&self, (goal, gains): &(&Goal, Matrix), budget: &Budget) -> Solved<()> {
        self.optimum.check(gains, budget)?;
        let mut bounded = self.parameters.iter().zip(&goal.bounds);
        let is_allowed = bounded.all(|(value, [low, high])| (low..=high).contains(&value));
        let [own, opposing] = &self.optimum.mixes;
        let (gap, player) = match &goal.target {
            Target::Shares(shares) => {
                let gap = |(target, share): (&Option<Rational>, &Rational)| {
                    Some((target.as_ref()? - share).abs())
                };
                (shares.iter().zip(own).filter_map(gap).max(), 0)
            }
            Target::Viable => {
                let earned =
                    |row| gains.row(row).iter().zip(opposing).map(|(gain, share)| gain * share);
                (
                    (0..gains.rows())
                        .map(|row| &self.optimum.value - earned(row).sum::<Rational>())
                        .max(),
                    1,
                )
            }
        };
        let gap = gap.unwrap_or_default();
        let is_distance = gap == self.distance
            || gap < self.distance && !is_surely_unique(gains, &self.optimum, player, budget)?;
        require(is_allowed && is_distance, "the tuned parameters")
    }
}

/// The ranges must tile the interval, and each answer must hold right next to both of its ends.
/// No check can show that nothing changes between two samples.
impl<T: PartialEq> Claim<Evidence<'_, T>> for Vec<Stretch<T>> {
    fn check(&self, evidence: &Evidence<T>, _: &Budget) -> Solved<()> {
        const WHAT: &str = "the thresholds";
        let tiny = |bits| Rational::new(1, 2).pow(bits);
        let mut reached = evidence.from;
        for (Stretch { from, to, answer, witnesses: [first, last] }, found) in
            self.iter().zip(&evidence.answers)
        {
            // Rounding in the rule may make the answer flicker just after a change.
            let flicker = (first.abs() + Rational::ONE) * tiny(FLOAT_BITS - 1);
            let are_near = (first - &from.place).abs() <= flicker
                && (last - &to.place).abs() <= tiny(BRACKET_BITS);
            let holds = found.iter().all(|found| found == answer);
            require(from.place == *reached && from.place < to.place && are_near && holds, WHAT)?;
            reached = &to.place;
        }
        require(reached == evidence.to, WHAT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Failure;
    use crate::solve::balance::thresholds::stretches;
    use crate::solve::balance::tiers::tiers;

    fn gains() -> Matrix {
        Matrix::new(3, 2, [4, 0, 0, 4, 2, 0].map(Rational::whole).into())
    }

    #[test]
    fn a_tier_that_is_too_high_or_too_low_is_rejected() {
        let budget = Budget::default();
        for (row, tier) in [(0, 1), (2, 2), (2, 0)] {
            let mut wrong = tiers(&gains(), &budget).unwrap().into_inner();
            wrong.by_move[row] = Rational::whole(tier);
            assert!(wrong.check(&gains(), &budget).is_err());
        }
    }

    #[test]
    fn a_wrong_distance_or_a_parameter_out_of_range_is_rejected() {
        let budget = Budget::default();
        let goal = Goal {
            target: Target::Shares(vec![Some(Rational::new(1, 4)), None, None]),
            bounds: vec![[0, 1].map(Rational::whole)],
            start: vec![Rational::ZERO],
        };
        for (parameter, quarters, is_right) in
            [(1, 1, true), (1, 0, false), (1, 2, false), (2, 1, false)]
        {
            let tuned = Tuned {
                parameters: vec![Rational::whole(parameter)],
                optimum: tiers(&gains(), &budget).unwrap().into_inner().optimum.into_inner(),
                distance: Rational::new(quarters, 4),
            };
            assert_eq!(tuned.check(&(&goal, gains()), &budget).is_ok(), is_right);
        }
    }

    #[test]
    fn a_misplaced_end_or_a_wrong_answer_is_rejected() {
        let budget = Budget::default();
        let [from, to, step, cut] = [0, 9, 1, 4].map(Rational::whole);
        let found = || {
            let mut ask = |place: &Rational| Ok::<_, Failure>(*place < cut);
            stretches([&from, &to, &step], &mut ask, &budget).unwrap().into_inner()
        };
        let evidence = Evidence { from: &from, to: &to, answers: vec![[true; 2], [false; 2]] };
        assert!(found().check(&evidence, &budget).is_ok());
        let mut moved = found();
        moved[0].to.place = Rational::whole(5);
        moved[1].from.place = Rational::whole(5);
        let mut misjudged = found();
        misjudged[1].answer = true;
        let mut short = found();
        short.pop();
        assert!(
            [moved, misjudged, short].iter().all(|wrong| wrong.check(&evidence, &budget).is_err())
        );
    }
}
