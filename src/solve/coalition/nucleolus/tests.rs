use crate::solve::Claim;
use crate::solve::coalition::CoalitionError;
use fastrand::Rng;

use super::*;
use crate::math::lp::{Domain, Outcome, Program, Relation};
use crate::model::coalition::{Bankruptcy, Voting, WorthTable, members};
use crate::solve::coalition::excess::samples::{
    excess, game_of, random_structured, random_table, table,
};
use crate::solve::coalition::excess::{optimum, terms};

fn shares(game: &CoalitionGame) -> CoalitionResult<Option<Allocation>> {
    Ok(nucleolus(game, &Budget::default())?.map(|found| found.into_inner().allocation))
}

fn least_core(game: &CoalitionGame) -> (Rational, Allocation) {
    let Nucleolus { epsilon, allocation, .. } =
        prenucleolus(game, &Budget::default()).unwrap().into_inner();
    (epsilon, allocation)
}

/// Lists every coalition in every program, and fixes one only when a program of its own cannot help
/// it.
fn naive(table: &WorthTable, has_floors: bool) -> Option<Allocation> {
    let players = table.players();
    let worths = table.worths();
    let budget = Budget::default();
    let mut fixed = vec![(table.everyone(), Rational::ZERO)];
    let mut open = Vec::from_iter(1..table.everyone());
    let mut allocation = vec![worths[1].clone()];
    let indicator =
        |mask: usize| Vec::from_iter((0..=players).map(|at| Rational::from(mask >> at & 1)));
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
        let Outcome::Optimal(best) = program.maximise(&lower, &budget).unwrap() else {
            return None;
        };
        let level = -best.value;
        allocation = best.primal.to_rationals()[..players].to_vec();
        program.constrain(terms(1 << players), Relation::Equal, level.clone());
        open.retain(|&mask| {
            let is_stuck = excess(table, &allocation, mask) == level
                && optimum(&mut program, &indicator(mask), &budget).unwrap().value
                    == &worths[mask] - &level;
            fixed.extend(is_stuck.then(|| (mask, level.clone())));
            !is_stuck
        });
    }
    Some(allocation)
}

/// Kohlberg's criterion as stated: at no level does a transfer help the coalitions above and harm
/// none.
fn is_balanced_throughout(table: &WorthTable, allocation: &[Rational], has_floors: bool) -> bool {
    let players = table.players();
    let mut transfers = Program::new(vec![Domain::Free; players]);
    transfers.constrain(terms(table.everyone()), Relation::Equal, Rational::ZERO);
    for player in
        (0..players).filter(|player| has_floors && excess(table, allocation, 1 << player).is_zero())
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
    let mut random = Rng::with_seed(1);
    for round in 0..150 {
        let game = random_table(&mut random, 1 + round % 5);
        let table = table(&game);
        assert_eq!(shares(&game).unwrap(), naive(&table, true), "{game:?}");
        let (epsilon, allocation) = least_core(&game);
        let largest = (1..table.everyone()).map(|mask| excess(&table, &allocation, mask)).max();
        assert_eq!(
            (epsilon, Some(allocation)),
            (largest.unwrap_or_default(), naive(&table, false))
        );
    }
}

#[test]
fn larger_games_are_balanced_at_every_level() {
    let mut random = Rng::with_seed(2);
    for round in 0..40 {
        let game = random_table(&mut random, 6 + round % 2);
        assert!(is_balanced_throughout(&table(&game), &least_core(&game).1, false));
        if let Some(allocation) = shares(&game).unwrap() {
            assert!(is_balanced_throughout(&table(&game), &allocation, true));
        }
    }
}

#[test]
fn closed_forms_agree_with_the_table() {
    let mut random = Rng::with_seed(3);
    for round in 0..400 {
        let game = random_structured(&mut random, 1 + round % 7);
        let listed = CoalitionGame::Table(table(&game));
        assert_eq!(shares(&game), shares(&listed), "{game:?}");
        assert_eq!(least_core(&game), least_core(&listed), "{game:?}");
    }
}

#[test]
fn the_check_rejects_other_allocations_and_other_games() {
    let mut random = Rng::with_seed(4);
    let budget = Budget::default();
    for _ in 0..100 {
        let table = table(&random_table(&mut random, 4));
        let right = by_stages(&table, Among::Preimputations, &budget).unwrap().into_inner();
        let is_rejected = |table: &WorthTable, spoil: &mut dyn FnMut(&mut Nucleolus)| {
            let mut answer = right.clone();
            spoil(&mut answer);
            answer.check(&(table, Among::Preimputations), &budget).is_err()
        };
        assert!(!is_rejected(&table, &mut |_| {}));
        assert!(is_rejected(&table, &mut |answer| drop(answer.stages.pop())));
        assert!(is_rejected(&table, &mut |answer| answer.epsilon -= Rational::ONE));
        assert!(is_rejected(&table, &mut |answer| answer.stages[0].weights[0].1 += Rational::ONE));
        assert!(is_rejected(&table, &mut |answer| {
            answer.allocation[0] += Rational::ONE;
            answer.allocation[random.usize(1..4)] -= Rational::ONE;
        }));

        let mut worths = table.worths().to_vec();
        let mask = random.usize(1..15);
        worths[mask] += &right.epsilon - excess(&table, &right.allocation, mask) + Rational::ONE;
        assert!(is_rejected(&WorthTable::new(worths), &mut |_| {}));
    }
}

#[test]
fn the_checks_of_closed_forms_reject_every_transfer() {
    let mut random = Rng::with_seed(5);
    let budget = Budget::default();
    for round in 0..400 {
        let game = random_structured(&mut random, 2 + round % 5);
        let Some(right) = closed_form(&game) else { continue };
        let mut moved = right.clone();
        let mut lower = right;
        let from = random.usize(..game.players());
        let amount = Rational::new(1, random.i64(1..9));
        moved.allocation[from] -= &amount;
        moved.allocation[(from + random.usize(1..game.players())) % game.players()] += &amount;
        lower.epsilon -= amount;
        assert!(
            moved.check(&game, &budget).is_err() && lower.check(&game, &budget).is_err(),
            "{game:?}"
        );
    }
    let additive = game_of(2, |mask| mask.into());
    let swapped = Nucleolus { allocation: vec![2i64.into(), 1i64.into()], ..Nucleolus::default() };
    assert!(swapped.check(&OnlyImputation(&additive), &budget).is_err());
}

#[test]
fn thousands_of_ties_are_no_obstacle() {
    let majority = game_of(15, |mask| Rational::from(usize::from(mask.count_ones() > 7)));
    let expected = (Rational::new(7, 15), vec![Rational::new(1, 15); 15]);
    assert_eq!(least_core(&majority), expected);
}

#[test]
fn structure_answers_at_any_size() {
    let ones = vec![Rational::ONE; 1000];
    let bankruptcy =
        CoalitionGame::Bankruptcy(Bankruptcy { claims: ones.clone(), estate: 750i64.into() });
    assert_eq!(least_core(&bankruptcy).1, vec![Rational::new(3, 4); 1000]);
    let voting =
        |quota: i64| CoalitionGame::Voting(Voting { weights: ones.clone(), quota: quota.into() });
    assert_eq!(shares(&voting(1000)), Ok(Some(vec![Rational::new(1, 1000); 1000])));
    assert_eq!(shares(&voting(1)), Ok(None));
    assert_eq!(shares(&voting(501)), Err(CoalitionError::TooManyPlayers));
}

#[test]
fn shared_costs_have_their_known_answers() {
    let bills = |costs: &[i64], players| {
        let game = game_of(players, |mask| (-costs[mask - 1]).into());
        let shares = shares(&game).unwrap().unwrap();
        Vec::from_iter(shares.iter().map(|share| (-share).to_string())).join(" ")
    };
    assert_eq!(bills(&[6, 12, 12, 30, 30, 30, 30], 3), "3 9/2 45/2");
    assert_eq!(
        bills(&[8, 1, 8, 10, 10, 10, 10, 11, 19, 12, 19, 12, 20, 13, 20], 4),
        "15/2 1/2 3/2 21/2"
    );
}
