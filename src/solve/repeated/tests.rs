//! The chain against a sum over every history, and the three methods against each other.

use super::stock::{STOCK, Stock};
use super::*;
use crate::math::Budget;
use crate::math::random::Random;

struct Pair([&'static Stock; 2], usize);

impl Strategies for Pair {
    type Error = Failure;

    fn mix(&mut self, player: usize, state: State, _: usize) -> Result<Mix, Failure> {
        Ok(self.0[player].mix(state, self.1))
    }

    fn next(
        &mut self,
        player: usize,
        state: State,
        mine: usize,
        theirs: usize,
    ) -> Result<State, Failure> {
        Ok(self.0[player].next(state, mine, theirs))
    }

    fn restart(&mut self) {}

    fn too_many_states(&self, limit: usize) -> Failure {
        Failure::TooLarge { what: "joint states", limit }
    }
}

fn over_histories(
    pair: &Pair,
    terms: &Terms,
    states: [State; 2],
    rounds: usize,
    player: usize,
) -> Rational {
    let chance = |side: usize, played: usize| -> Rational {
        let slip = |meant| {
            if meant == played {
                Rational::ONE - &terms.noise
            } else {
                &terms.noise / Rational::from(pair.1 - 1)
            }
        };
        pair.0[side]
            .mix(states[side], pair.1)
            .iter()
            .enumerate()
            .map(|(meant, share)| share * slip(meant))
            .sum()
    };
    let branch = |(row, column)| {
        let next = [pair.0[0].next(states[0], row, column), pair.0[1].next(states[1], column, row)];
        let rest = over_histories(pair, terms, next, rounds - 1, player);
        chance(0, row)
            * chance(1, column)
            * (rest * &terms.discount + terms.game.payoff(player, &[row, column]))
    };
    (0..pair.1)
        .flat_map(|row| (0..pair.1).map(move |column| (row, column)))
        .filter(|_| rounds > 0)
        .map(branch)
        .sum()
}

#[test]
fn every_method_agrees_with_the_sum_over_histories() {
    let mut random = fastrand::Rng::with_seed(7);
    let budget = Budget::default();
    for (first, second) in
        STOCK.iter().flat_map(|first| STOCK.iter().map(move |second| (first, second)))
    {
        let moves = random.usize(2..=3);
        let game =
            StrategicGame::from_fn(vec![moves; 2], |_, _| Rational::new(random.i64(-5..=5), 2));
        let terms = Terms {
            game: &game,
            discount: Rational::new(random.i64(0..=2), 3),
            noise: Rational::new(random.i64(0..=1), 7),
        };
        let mut pair = Pair([first, second], moves);
        let scores = for_rounds(&mut pair, &terms, 3, &budget).unwrap().scores;
        assert_eq!(scores, [0, 1].map(|player| over_histories(&pair, &terms, [0, 0], 3, player)));
        let (long, endless) = (
            for_rounds(&mut pair, &terms, 80, &budget).unwrap().scores,
            for_ever(&mut pair, &terms, &budget).unwrap(),
        );
        let estimates = sample(&mut pair, &terms, 3, 400, &mut Random::new(1), &budget).unwrap();
        for player in 0..2 {
            assert!((&long[player] - &endless[player]).abs().to_f64() < 1e-12);
            assert!(
                (estimates[player].mean().value - scores[player].to_f64()).abs()
                    <= 5.0 * estimates[player].standard_error().unwrap().value + 1e-9
            );
        }
    }
}
