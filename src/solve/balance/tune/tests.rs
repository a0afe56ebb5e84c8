//! Targets that are known to be in reach, because they are the optimal mix at a hidden point.

use super::*;

type Rule = fn(&Rational, &Rational, &Rational) -> Rational;

/// The share of the rounds in which the target is met exactly.
fn met_share(size: usize, is_symmetric: bool, targeted: usize, rule: Rule) -> f64 {
    const ROUNDS: usize = 6;
    let mut random = fastrand::Rng::with_seed(6);
    let budget = Budget::default();
    let mut met = 0;
    for _ in 0..ROUNDS {
        let edges = Matrix::from_fn(size, size, |_, _| Rational::whole(random.i64(-40..=40)));
        let mut family = |prices: &[Rational]| {
            Ok::<_, Failure>(Matrix::from_fn(size, size, |row, column| {
                let edge = if is_symmetric {
                    &edges[(row, column)] - &edges[(column, row)]
                } else {
                    edges[(row, column)].clone()
                };
                rule(
                    &edge,
                    &prices[row],
                    &prices[if is_symmetric { column } else { size + column }],
                )
            }))
        };
        let count = if is_symmetric { size } else { 2 * size };
        let hidden = Vec::from_iter((0..count).map(|_| Rational::whole(random.i64(45..=55))));
        let mix = zero_sum::solve(&family(&hidden).unwrap(), &budget).unwrap().mixes[0].clone();
        let goal = Goal {
            target: Target::Shares(
                mix.into_iter()
                    .enumerate()
                    .map(|(row, share)| (row < targeted).then_some(share))
                    .collect(),
            ),
            bounds: vec![[10, 150].map(Rational::whole); count],
            start: (0..count).map(|_| Rational::whole(random.i64(20..=120))).collect(),
        };
        let tuned = tune(&goal, &mut family, &budget).unwrap();
        assert!(
            tuned
                .parameters
                .iter()
                .all(|price| (10..=150).contains(&price.floor().as_i64().unwrap()))
        );
        let found =
            zero_sum::solve(&family(&tuned.parameters).unwrap(), &budget).unwrap().mixes[0].clone();
        assert!(goal.shares().iter().zip(found).all(|(target, share)| {
            target.as_ref().is_none_or(|target| (target - share).abs() <= tuned.distance)
        }));
        met += usize::from(tuned.distance.is_zero());
    }
    met as f64 / ROUNDS as f64
}

const AFFINE: Rule = |edge, own, other| edge + other - own;
const CURVED: Rule =
    |edge, own, other| edge + Rational::whole(2500) * (own.recip() - other.recip());

#[test]
fn affine_families_are_met_exactly() {
    assert_eq!(met_share(8, true, 8, AFFINE), 1.0);
    assert_eq!(met_share(6, true, 2, AFFINE), 1.0);
    assert_eq!(met_share(4, false, 4, AFFINE), 1.0);
    assert_eq!(met_share(10, false, 10, |edge, own, _| edge - own), 1.0);
}

#[test]
fn curved_families_with_rational_answers_are_met_exactly() {
    assert_eq!(met_share(5, true, 5, CURVED), 1.0);
    assert_eq!(met_share(5, true, 2, CURVED), 1.0);
}

#[test]
fn an_irrational_answer_comes_as_a_short_decimal_after_few_games() {
    let goal = Goal {
        target: Target::Shares(vec![Some(Rational::new(1, 3)), None]),
        bounds: vec![[0, 5].map(Rational::whole)],
        start: vec![Rational::ONE],
    };
    let mut games = 0;
    let mut family = |point: &[Rational]| {
        games += 1;
        let cells = vec![point[0].pow(2), Rational::ZERO, Rational::ZERO, Rational::ONE];
        Ok::<_, Failure>(Matrix::new(2, 2, cells))
    };
    let tuned = tune(&goal, &mut family, &Budget::default()).unwrap();
    assert!(tuned.distance.is_positive() && tuned.distance <= negligible());
    assert!(tuned.parameters[0].bits() < 80 && games < 200, "{games} games");
}

#[test]
fn a_family_of_long_fractions_is_still_followed_to_its_answer() {
    const SHARE_OF_POWER: Rule = |edge, own, other| {
        let odds = (Rational::whole(200) + edge) / (Rational::whole(200) - edge);
        (&odds * other - own) / (odds * other + own)
    };
    assert_eq!(met_share(6, true, 6, SHARE_OF_POWER), 1.0);
}

#[test]
fn a_handicap_for_each_pick_makes_all_viable() {
    let mut random = fastrand::Rng::with_seed(2);
    let budget = Budget::default();
    for (size, rule) in [(5, AFFINE), (8, AFFINE), (5, CURVED), (6, CURVED)] {
        let edges = Matrix::from_fn(size, size, |_, _| Rational::whole(random.i64(-9..=9)));
        let mut family = |prices: &[Rational]| {
            Ok::<_, Failure>(Matrix::from_fn(size, size, |row, column| {
                rule(
                    &(&edges[(row, column)] - &edges[(column, row)]),
                    &prices[row],
                    &prices[column],
                )
            }))
        };
        let goal = Goal {
            target: Target::Viable,
            bounds: vec![[20, 100].map(Rational::whole); size],
            start: (0..size).map(|_| Rational::whole(random.i64(30..=90))).collect(),
        };
        let tuned = tune(&goal, &mut family, &budget).unwrap();
        let found = tiers(&family(&tuned.parameters).unwrap(), &budget).unwrap();
        assert_eq!(found.viable(&negligible()).len(), size);
    }
}
