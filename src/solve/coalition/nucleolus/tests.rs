use fastrand::Rng;

use super::*;
use crate::math::lp::{Domain, Outcome, Program, Relation};
use crate::model::coalition::{Bankruptcy, Voting, WorthTable, members};
use crate::solve::coalition::excess::samples::{excess, game_of, random_structured, random_table, table};
use crate::solve::coalition::excess::{optimum, terms};

/// Lists every coalition in every program, and fixes one only when a program of its own cannot help it.
fn naive(table: &WorthTable, has_floors: bool) -> Option<Allocation> {
    let (players, worths, budget) = (table.players(), table.worths(), Budget::default());
    let (mut fixed, mut open) =
        (vec![(table.everyone(), Rational::ZERO)], Vec::from_iter(1..table.everyone()));
    let mut allocation = vec![worths[1].clone()];
    let indicator = |mask: usize| Vec::from_iter((0..=players).map(|at| Rational::from(mask >> at & 1)));
    while !open.is_empty() {
        let mut program = Program::new(vec![Domain::Free; players + 1]);
        for (mask, level) in &fixed {
            program.constrain(terms(*mask), Relation::Equal, &worths[*mask] - level);
        }
        for &mask in &open {
            program.constrain(terms(mask | 1 << players), Relation::AtLeast, worths[mask].clone());
        }
        for player in (0..players).filter(|_| has_floors) {
            program.constrain(terms(1 << player), Relation::AtLeast, worths[1 << player].clone());
        }
        let lower = Vec::from_iter(indicator(1 << players).iter().map(|unit| -unit));
        let Outcome::Optimal(best) = program.maximise(&lower, &budget).unwrap() else { return None };
        let level = -best.value;
        allocation = best.primal.to_rationals()[..players].to_vec();
        program.constrain(terms(1 << players), Relation::Equal, level.clone());
        open.retain(|&mask| {
            let is_stuck = excess(table, &allocation, mask) == level
                && optimum(&mut program, &indicator(mask), &budget).unwrap().value == &worths[mask] - &level;
            fixed.extend(is_stuck.then(|| (mask, level.clone())));
            !is_stuck
        });
    }
    Some(allocation)
}

/// Kohlberg's criterion as stated: at no level does a transfer help the coalitions above and harm none.
fn is_balanced_throughout(table: &WorthTable, allocation: &[Rational], has_floors: bool) -> bool {
    let players = table.players();
    let mut transfers = Program::new(vec![Domain::Free; players]);
    transfers.constrain(terms(table.everyone()), Relation::Equal, Rational::ZERO);
    for player in (0..players).filter(|player| has_floors && excess(table, allocation, 1 << player).is_zero())
    {
        transfers.constrain(terms(1 << player), Relation::AtLeast, Rational::ZERO);
    }
    let mut ranked =
        Vec::from_iter((1..table.everyone()).map(|mask| (-excess(table, allocation, mask), mask)));
    ranked.sort();
    let mut gain = vec![Rational::ZERO; players];
    ranked.chunk_by(|a, b| a.0 == b.0).all(|tied| {
        for &(_, mask) in tied {
            transfers.constrain(terms(mask), Relation::AtLeast, Rational::ZERO);
            members(mask).for_each(|player| gain[player] += Rational::ONE);
        }
        matches!(transfers.maximise(&gain, &Budget::default()).unwrap(), Outcome::Optimal(_))
    })
}

#[test]
fn small_games_agree_with_the_naive_method() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::default());
    for round in 0..150 {
        let game = random_table(&mut random, 1 + round % 5);
        let table = table(&game);
        assert_eq!(nucleolus(&game, &budget).unwrap(), naive(&table, true), "{game:?}");
        let LeastCore { epsilon, allocation } = least_core(&game, &budget).unwrap();
        let largest = (1..table.everyone()).map(|mask| excess(&table, &allocation, mask)).max();
        assert_eq!((epsilon, Some(allocation)), (largest.unwrap_or_default(), naive(&table, false)));
    }
}

#[test]
fn larger_games_are_balanced_at_every_level() {
    let (mut random, budget) = (Rng::with_seed(2), Budget::default());
    for round in 0..40 {
        let game = random_table(&mut random, 6 + round % 2);
        assert!(is_balanced_throughout(&table(&game), &prenucleolus(&game, &budget).unwrap(), false));
        if let Some(allocation) = nucleolus(&game, &budget).unwrap() {
            assert!(is_balanced_throughout(&table(&game), &allocation, true));
        }
    }
}

#[test]
fn closed_forms_agree_with_the_table() {
    let (mut random, budget) = (Rng::with_seed(3), Budget::default());
    for round in 0..400 {
        let game = random_structured(&mut random, 1 + round % 7);
        let listed = CoalitionGame::Table(table(&game));
        assert_eq!(nucleolus(&game, &budget), nucleolus(&listed, &budget), "{game:?}");
        assert_eq!(least_core(&game, &budget).unwrap(), least_core(&listed, &budget).unwrap(), "{game:?}");
    }
}

#[test]
fn the_check_rejects_other_allocations_and_other_games() {
    let (mut random, budget) = (Rng::with_seed(4), Budget::default());
    for _ in 0..100 {
        let table = table(&random_table(&mut random, 4));
        let scanner = Scanner::new(&table, &budget).unwrap();
        let (mut stages, mut proof) = (Stages::new(&scanner, false), Vec::new());
        while let Some(stage) = stages.solve(&budget).unwrap() {
            stages.settle(&stage);
            proof.push(stage);
        }
        let holds = |table: &WorthTable, allocation: &[Rational], proof: &[_]| {
            kohlberg::holds(table, allocation, false, proof, &budget).unwrap()
        };
        let allocation = stages.allocation;
        assert!(holds(&table, &allocation, &proof) && !holds(&table, &allocation, &proof[..proof.len() - 1]));

        let mut moved = allocation.clone();
        moved[0] += Rational::ONE;
        moved[random.usize(1..4)] -= Rational::ONE;
        assert!(!holds(&table, &moved, &proof));

        let (mut worths, mask) = (table.worths().to_vec(), random.usize(1..15));
        worths[mask] += &proof[0].level - excess(&table, &allocation, mask) + Rational::ONE;
        assert!(!holds(&WorthTable::new(worths), &allocation, &proof));

        proof[0].weights[0].1 += Rational::ONE;
        assert!(!holds(&table, &allocation, &proof));
    }
}

#[test]
fn thousands_of_ties_are_no_obstacle() {
    let majority = game_of(15, |mask| Rational::from(usize::from(mask.count_ones() > 7)));
    let expected = LeastCore { epsilon: Rational::new(7, 15), allocation: vec![Rational::new(1, 15); 15] };
    assert_eq!(least_core(&majority, &Budget::default()), Ok(expected));
}

#[test]
fn structure_answers_at_any_size() {
    let (ones, budget) = (vec![Rational::ONE; 1000], Budget::default());
    let bankruptcy = CoalitionGame::Bankruptcy(Bankruptcy { claims: ones.clone(), estate: 750i64.into() });
    assert_eq!(prenucleolus(&bankruptcy, &budget), Ok(vec![Rational::new(3, 4); 1000]));
    let voting = |quota: i64| CoalitionGame::Voting(Voting { weights: ones.clone(), quota: quota.into() });
    assert_eq!(nucleolus(&voting(1000), &budget), Ok(Some(vec![Rational::new(1, 1000); 1000])));
    assert_eq!(nucleolus(&voting(1), &budget), Ok(None));
    assert!(matches!(nucleolus(&voting(501), &budget), Err(Failure::TooLarge { .. })));
}

#[test]
fn shared_costs_have_their_known_answers() {
    let bills = |costs: &[i64], players| {
        let game = game_of(players, |mask| (-costs[mask - 1]).into());
        let shares = nucleolus(&game, &Budget::default()).unwrap().unwrap();
        Vec::from_iter(shares.iter().map(|share| (-share).to_string())).join(" ")
    };
    assert_eq!(bills(&[6, 12, 12, 30, 30, 30, 30], 3), "3 9/2 45/2");
    assert_eq!(bills(&[8, 1, 8, 10, 10, 10, 10, 11, 19, 12, 19, 12, 20, 13, 20], 4), "15/2 1/2 3/2 21/2");
}
