//! Each check passes the right answer and rejects wrong ones.

use super::*;
use crate::solve::Failure;
use crate::solve::strategic::equilibrium::Goal;
use crate::solve::strategic::expectation::regret;
use crate::solve::strategic::{bargaining, bimatrix, commitment, many_players, nature};

fn passes<Question: ?Sized>(answer: &impl Claim<Question>, question: &Question) -> bool {
    match answer.check(question, &Budget::default()) {
        Ok(()) => true,
        Err(Failure::Unverified(_)) => false,
        Err(other) => panic!("{other:?}"),
    }
}

fn table(cells: [i64; 4]) -> Matrix {
    Matrix::new(2, 2, cells.map(Rational::whole).into())
}

fn halves(first: i64, second: i64) -> Mix {
    vec![Rational::new(first, 2), Rational::new(second, 2)].into()
}

fn chicken() -> StrategicGame {
    StrategicGame::symmetric(2, table([6, 2, 7, 0]))
}

fn lottery(game: &StrategicGame, profiles: &[[usize; 2]]) -> Lottery {
    let chance = Rational::from(profiles.len()).recip();
    let draws = profiles.iter().map(|profile| (profile.to_vec(), chance.clone()));
    Lottery::new(game, draws.collect(), &Budget::default()).unwrap()
}

#[test]
fn an_optimum_needs_the_right_mixes_and_value() {
    let gains = table([1, 0, 0, 1]);
    let optimum =
        |value, mix| Optimum { value: Rational::new(value, 2), mixes: [mix, halves(1, 1)] };
    assert!(passes(&optimum(1, halves(1, 1)), &gains));
    assert!(!passes(&optimum(2, halves(1, 1)), &gains));
    assert!(!passes(&optimum(1, halves(2, 0)), &gains));
    assert!(!passes(&optimum(1, halves(2, 2)), &gains));

    let ranges = |least, most| vec![(Rational::new(least, 4), Rational::new(most, 4)); 2];
    assert!(passes(&ranges(1, 3), &optimum(1, halves(1, 1))));
    assert!(!passes(&ranges(3, 4), &optimum(1, halves(1, 1))));
}

#[test]
fn only_equilibria_pass() {
    let budget = Budget::default();
    let game = StrategicGame::zero_sum(table([1, 0, 0, 1]));
    let found = |mixes| vec![Equilibrium::exact(&game, mixes, &budget).unwrap()];
    let mut right = found(vec![halves(1, 1); 2]);
    assert!(passes(&right, &game));
    assert_eq!(right[0].payoffs, *halves(1, -1));
    right[0].payoffs.reverse();
    assert!(!passes(&right, &game));
    assert_eq!(regret(&game, &[halves(2, 0), halves(1, 1)], &budget), Ok(Rational::new(1, 2)));
    assert!(!passes(&found(vec![halves(2, 0), halves(1, 1)]), &game));

    let flat = StrategicGame::zero_sum(table([0; 4]));
    for mixes in [
        vec![halves(3, -1); 2],
        vec![halves(1, 2); 2],
        vec![halves(1, 1)],
        vec![Mix::pure(0, 1); 2],
    ] {
        let wrong = Equilibrium { mixes, payoffs: vec![Rational::ZERO; 2], approximation: None };
        assert!(!passes(&vec![wrong], &flat));
    }
}

/// Three players, of whom one had better volunteer.
fn volunteers() -> StrategicGame {
    StrategicGame::symmetric(3, Matrix::new(2, 3, [1, 1, 1, 2, 2, 0].map(Rational::whole).into()))
}

#[test]
fn an_approximate_equilibrium_must_be_close() {
    let game = volunteers();
    let findings =
        many_players::symmetric_equilibria(&game, Goal::All, &Budget::default()).unwrap();
    let mut found = findings.equilibria.into_inner();
    assert!(!found[0].is_exact() && passes(&found, &game));
    found[0].mixes[0][0] += Rational::new(1, 1_000_000_000_000);
    found[0].mixes[0][1] -= Rational::new(1, 1_000_000_000_000);
    assert!(!passes(&found, &game));
}

#[test]
fn nobody_may_leave_a_pure_equilibrium() {
    for game in [volunteers(), volunteers().written_out()] {
        assert!(passes(&vec![vec![0, 1, 1], vec![1, 0, 1]], &game));
        assert!(!passes(&vec![vec![0, 1, 1], vec![1, 0, 0]], &game));
        assert!(!passes(&vec![vec![1, 1, 1]], &game));
    }
}

#[test]
fn convex_sets_hold_every_equilibrium_and_nothing_else() {
    let budget = Budget::default();
    let extreme = bimatrix::extreme_equilibria(&chicken(), &budget).unwrap();
    let mut sets = bimatrix::convex_sets(&extreme, &budget).unwrap().into_inner();
    assert!(!passes(&sets[1..].to_vec(), &extreme[..]));
    sets[0].mixes[0].push(halves(1, 1));
    assert!(!passes(&sets, &extreme[..]));
}

#[test]
fn a_follower_must_respond_best() {
    let game = chicken();
    let mut found = commitment::commit(&game, 0, &Budget::default()).unwrap().into_inner();
    found.outcome.mixes[1].reverse();
    found.outcome.payoffs = payoffs(&game, &found.outcome.mixes, &Budget::default()).unwrap();
    assert!(!passes(&found, &game));
}

#[test]
fn a_correlated_equilibrium_must_be_obeyed() {
    let game = &chicken();
    let question = |total: i64| Correlation { game, total: total.into() };
    assert!(passes(&lottery(game, &[[0, 1], [1, 0]]), &question(9)));
    assert!(!passes(&lottery(game, &[[0, 1], [1, 0]]), &question(10)));
    assert!(!passes(&lottery(game, &[[0, 0]]), &question(12)));
}

#[test]
fn only_the_bargaining_payoffs_pass() {
    let budget = Budget::default();
    let profiles = [[0, 0], [0, 1], [1, 0], [1, 1]];
    for game in &[chicken(), StrategicGame::zero_sum(table([6, 2, 4, 0]))] {
        for (first, second) in (-7..8).cartesian_product(-7..8) {
            let disagreement = &[first, second].map(Rational::whole);
            let right = bargaining::bargain(game, disagreement, &budget).unwrap().into_inner();
            let pairs = profiles.iter().cartesian_product(&profiles);
            for other in pairs.map(|(&a, &b)| Some(lottery(game, &[a, b]))).chain([None]) {
                let pays_alike =
                    other.iter().map(|it| &it.payoffs).eq(right.iter().map(|it| &it.payoffs));
                assert_eq!(passes(&other, &Bargaining { game, disagreement }), pays_alike);
            }
        }
    }
}

#[test]
fn advice_must_name_the_best_moves_and_their_score() {
    let prior = halves(1, 1);
    let decision =
        Decision { table: &table([20, 30, 75, 10]), optimism: &Rational::ONE, prior: Some(&prior) };
    for advice in nature::decide(&decision, &Budget::default()).unwrap().iter() {
        let mut wrong = vec![advice.clone()];
        wrong[0].best.moves[0] ^= 1;
        assert!(!passes(&wrong, &decision));
        wrong[0].best.value = advice.scores[wrong[0].best.moves[0]].clone();
        assert!(!passes(&wrong, &decision));
    }
}
