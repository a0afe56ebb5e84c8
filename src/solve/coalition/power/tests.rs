use super::threshold::{Prize, Threshold};
use super::*;
use crate::solve::coalition::CoalitionError;
use crate::solve::coalition::varied_games::{varied_games, voting, worths_of};
use crate::solve::coalition::weights::classes;

/// Adds each player's marginal contributions over the orders that start with `arrived`, and counts
/// those.
fn over_orders(worths: &[Rational], arrived: usize, sums: &mut [Rational]) -> usize {
    let mut orders = 0;
    for player in members((worths.len() - 1) ^ arrived) {
        let following = over_orders(worths, arrived | 1 << player, sums);
        sums[player] +=
            (&worths[arrived | 1 << player] - &worths[arrived]) * Rational::from(following);
        orders += following;
    }
    orders.max(1)
}

#[test]
fn both_values_follow_their_definitions() {
    for game in varied_games(6, 1000, 6) {
        let worths = worths_of(&game);
        let mut sums = vec![Rational::ZERO; game.players()];
        let orders = Rational::from(over_orders(&worths, 0, &mut sums));
        let by_orders = sums.iter().map(|sum| sum / &orders).collect();
        assert_eq!(shapley(&game, &Budget::default()), Ok(by_orders), "{game:?}");
        let mean = |player: usize| {
            let gains = (0..worths.len()).map(|mask| &worths[mask | 1 << player] - &worths[mask]);
            gains.sum::<Rational>() / Rational::from(worths.len() / 2)
        };
        assert_eq!(
            banzhaf(&game, &Budget::default()),
            Ok((0..game.players()).map(mean).collect()),
            "{game:?}"
        );
    }
}

#[test]
fn both_ways_of_counting_agree() {
    let mut random = fastrand::Rng::with_seed(7);
    let budget = Budget::default();
    for round in 0..200 {
        let (players, kinds) =
            if round % 4 == 0 { (random.usize(30..90), 3) } else { (random.usize(1..12), 12) };
        let heaviest = [3, 20, 700][random.usize(..3)];
        let choices = Vec::from_iter((0..kinds).map(|_| random.usize(1..=heaviest)));
        let weights = Vec::from_iter((0..players).map(|_| choices[random.usize(..kinds)]));
        let limit = random.usize(1..=weights.iter().sum());
        let weights =
            Vec::from_iter(weights.iter().map(|&weight| Integer::from(weight.min(limit))));
        let prize = if random.bool() { Prize::Vote } else { Prize::Claim };
        let game = Threshold { prize, classes: classes(&weights), limit: limit.into() };
        for index in [Index::Shapley, Index::Banzhaf] {
            let chances = index
                .chances(players, &index.denominator(players, &budget).unwrap(), &budget)
                .unwrap();
            assert_eq!(
                totals::count(&game, index, &chances, &budget),
                halves::count(&game, index, &chances, &budget)
            );
        }
    }
}

#[test]
fn assemblies_beyond_any_table() {
    let first = |weights: &[i64], quota| {
        shapley(&voting(weights, quota), &Budget::default()).map(|all| all[0].clone())
    };
    assert_eq!(first(&[vec![7; 5], vec![1; 10]].concat(), 39), Ok(Rational::new(421, 2145)));
    assert_eq!(first(&[vec![20], vec![1; 100]].concat(), 61), Ok(Rational::new(20, 101)));
    assert_eq!(first(&vec![3; 100_000], 1234), Ok(Rational::new(1, 100_000)));
    let nearly_equal = |players: i64| Vec::from_iter((0..players).map(|player| (1 << 50) + player));
    assert_eq!(first(&nearly_equal(27), 14 << 50), Ok(Rational::new(1, 27)));
    assert_eq!(first(&nearly_equal(99), 50 << 50), Err(CoalitionError::TooManyPlayers));
}
