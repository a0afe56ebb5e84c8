use crate::solve::Claim;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::math::linear::{System, independent_part};
use crate::math::polytope::{self, Dictionary, Face};
use crate::math::{Fractions, Integer, Matrix};
use crate::model::coalition::{Bankruptcy, Voting, WorthTable, mask_of};
use crate::solve::coalition::excess::samples::{
    excess, game_of, random_structured, random_table, table,
};

fn vertices(
    game: &CoalitionGame,
    limit: Option<usize>,
    budget: &Budget,
) -> Solved<(Vec<Allocation>, bool)> {
    super::vertices(game, limit, budget).map(|found| (found.list.clone(), found.is_complete))
}

fn is_in_core(table: &WorthTable, allocation: &[Rational]) -> bool {
    excess(table, allocation, table.everyone()).is_zero()
        && (1..table.everyone()).all(|mask| !excess(table, allocation, mask).is_positive())
}

/// Makes every choice of as many coalitions as there are players tight.
fn by_brute_force(table: &WorthTable) -> Vec<Allocation> {
    let players = table.players();
    let everyone = table.everyone();
    let budget = Budget::default();
    let mut found = BTreeSet::new();
    for choice in
        (0..1usize << (everyone - 1)).filter(|choice| choice.count_ones() as usize == players - 1)
    {
        let masks = Vec::from_iter(members(choice).map(|index| index + 1).chain([everyone]));
        let matrix = Matrix::from_fn(players, players, |row, player| {
            Integer::from(masks[row] >> player & 1)
        });
        if independent_part(&matrix, &budget).unwrap()[0].len() == players {
            let worths = Fractions::new(&Vec::from_iter(
                masks.iter().map(|&mask| table.worths()[mask].clone()),
            ));
            let mut shares =
                System::new(matrix, &budget).unwrap().solve(&worths.numerators, &budget).unwrap();
            shares.denominator *= worths.denominator;
            found.insert(shares.to_rationals());
        }
    }
    found.into_iter().rev().filter(|allocation| is_in_core(table, allocation)).collect()
}

fn assert_has_vertices(game: &CoalitionGame, expected: &[Allocation], random: &mut Rng) {
    let budget = Budget::default();
    assert_eq!(vertices(game, None, &budget), Ok((expected.to_vec(), true)), "{game:?}");
    let limit = random.usize(0..expected.len() + 2);
    let (some, is_complete) = vertices(game, Some(limit), &budget).unwrap();
    assert_eq!((some.len(), is_complete), (limit.min(expected.len()), limit >= expected.len()));
    assert!(some.is_sorted_by(|a, b| a > b) && some.iter().all(|vertex| expected.contains(vertex)));
    match stability(game, &budget).unwrap() {
        Stability::Empty(_) => assert!(expected.is_empty()),
        Stability::Stable(ranges) => {
            for (player, (least, greatest)) in ranges.iter().enumerate() {
                let shares = || expected.iter().map(|vertex| &vertex[player]);
                assert_eq!(
                    (shares().min(), shares().max()),
                    (Some(least), Some(greatest)),
                    "{game:?}"
                );
            }
        }
    }
}

#[test]
fn vertices_and_ranges_agree_with_brute_force() {
    let mut random = Rng::with_seed(1);
    for round in 0..200 {
        let game = random_table(&mut random, 1 + round % 4);
        assert_has_vertices(&game, &by_brute_force(&table(&game)), &mut random);
    }
}

#[test]
fn degenerate_cores_have_as_many_vertices_as_their_full_tableaus() {
    let mut random = Rng::with_seed(2);
    let budget = Budget::default();
    for round in 0..60 {
        // The last player takes everything at one vertex, where the tableau starts.
        let others = 4 + round % 2;
        let total = random.i64(1..5);
        let mut worth = |mask: usize| match mask.count_ones() as usize {
            size if size > others => total,
            1 if mask >> others == 0 => 0,
            _ => (mask >> others) as i64 * total - random.i64(0..=total + 2),
        };
        let game = game_of(others + 1, |mask| worth(mask).into());
        let table = table(&game);
        let rows = table.everyone() - 1;
        let constraints = Matrix::from_fn(rows, others + 1, |row, column| {
            let has = |player: usize| ((row + 1) >> player & 1) as i64;
            match column {
                0 => Integer::from(has(others) * total) - table.worths()[row + 1].numerator(),
                _ => (has(others) - has(column - 1)).into(),
            }
        });
        let slacks = (others..others + rows).collect();
        let face =
            Face::new(Dictionary::new(&constraints, slacks, (0..others).collect(), others + rows));
        let (found, _) = vertices(&game, None, &budget).unwrap();
        assert_eq!(
            found.len(),
            polytope::vertices(&face, usize::MAX, |_| true, &budget).unwrap().len()
        );
        assert!(found.iter().all(|vertex| is_in_core(&table, vertex)));
        assert_has_vertices(&game, &found, &mut random);
    }
}

#[test]
fn structure_agrees_with_the_table() {
    let mut random = Rng::with_seed(3);
    for round in 0..300 {
        let game = random_structured(&mut random, 1 + round % 7);
        let (listed, _) =
            vertices(&CoalitionGame::Table(table(&game)), None, &Budget::default()).unwrap();
        assert_has_vertices(&game, &listed, &mut random);
    }
}

#[test]
fn the_blocking_coalition_gains_most_and_is_smallest() {
    let mut random = Rng::with_seed(4);
    let budget = Budget::default();
    for round in 0..600 {
        let players = 1 + round % 5;
        let game =
            if random.bool() { random_table } else { random_structured }(&mut random, players);
        let table = table(&game);
        let lowest = random.i64(-1..=0);
        let part = game.total_worth() / Rational::from(2 * players);
        let mut shares =
            Vec::from_iter((1..players).map(|_| &part * Rational::whole(random.i64(lowest..4))));
        shares.push(game.total_worth() - shares.iter().sum::<Rational>());
        let rank = |mask: usize| (excess(&table, &shares, mask), Reverse(mask.count_ones()));
        let worst = (1..table.everyone()).map(rank).max().filter(|worst| worst.0.is_positive());
        assert_eq!(
            blocking(&game, &shares, &budget).unwrap().map(|found| rank(mask_of(&found))),
            worst
        );
        if let CoalitionGame::Voting(voting) = &game {
            let gains = voting::blocking(voting, &shares)
                .map(|found| rank(mask_of(&found)).0.is_positive());
            assert_eq!(gains, worst.map(|_| true));
        }
    }
}

#[test]
fn a_strictly_convex_game_has_a_vertex_for_each_order() {
    let squares = |players| game_of(players, |mask| i64::from(mask.count_ones().pow(2)).into());
    let count = |players, limit| {
        vertices(&squares(players), limit, &Budget::default())
            .map(|(found, is_all)| (found.len(), is_all))
    };
    assert_eq!(count(6, None), Ok((720, true)));
    assert_eq!(count(14, Some(30)), Ok((30, false)));
    assert!(count(14, None).is_err_and(Failure::is_too_large));
}

#[test]
fn the_census_never_counts_too_many() {
    let mut random = Rng::with_seed(5);
    let budget = Budget::default();
    let mut attained = 0;
    for round in 0..300 {
        // Dividends to random groups make a convex game with many ties.
        let players = 2 + round % 5;
        let groups = Vec::from_iter((0..random.usize(1..7)).map(|_| random.usize(1..1 << players)));
        let game = match round % 4 {
            0 => random_table(&mut random, players.min(4)),
            _ => game_of(players, |mask| {
                groups.iter().filter(|&&group| group & !mask == 0).count().into()
            }),
        };
        let count = vertices(&game, None, &budget).unwrap().0.len();
        assert_eq!(census::surely_exceeds(&table(&game), count, &budget), Ok(false), "{game:?}");
        attained += usize::from(
            count > 2 && census::surely_exceeds(&table(&game), count - 1, &budget).unwrap(),
        );
    }
    assert!(attained > 50, "{attained}");
}

#[test]
fn structure_answers_at_any_size() {
    let ones = vec![Rational::ONE; 1000];
    let budget = Budget::default();
    let bankruptcy =
        CoalitionGame::Bankruptcy(Bankruptcy { claims: ones.clone(), estate: 500i64.into() });
    assert_eq!(vertices(&bankruptcy, Some(5), &budget).unwrap().0.len(), 5);
    assert!(vertices(&bankruptcy, None, &budget).is_err_and(Failure::is_too_large));
    let majority = CoalitionGame::Voting(Voting { weights: ones, quota: 501i64.into() });
    assert!(
        matches!(stability(&majority, &budget), Ok(Stability::Empty(family)) if family.len() == 3)
    );
    assert_eq!(
        blocking(&majority, &vec![Rational::new(1, 1000); 1000], &budget).unwrap().unwrap().len(),
        501
    );
}

#[test]
fn the_check_rejects_what_is_no_vertex() {
    let mut random = Rng::with_seed(6);
    let budget = Budget::default();
    for round in 0..300 {
        let game = if random.bool() { random_table } else { random_structured }(
            &mut random,
            2 + round % 3,
        );
        let right = super::vertices(&game, None, &budget).unwrap().into_inner();
        let is_rejected = |list: Vec<Allocation>, is_complete| {
            Vertices { list, is_complete, obstacle: Vec::new() }.check(&game, &budget).is_err()
        };
        if let [first, second, ..] = &right.list[..] {
            // One point lies between the two vertices, and the other outside the core.
            for step in [Rational::new(1, 2), Rational::whole(2)] {
                let point =
                    first.iter().zip(second).map(|(from, to)| from + (to - from) * &step).collect();
                assert!(is_rejected(vec![point], false), "{game:?}");
            }
            assert!(is_rejected(vec![first.clone(); 2], false) && is_rejected(Vec::new(), true));
        }
        if let Some((_, others)) = right.obstacle.split_first() {
            assert!(others.to_vec().check(&game, &budget).is_err());
        }
    }
}
