//! The ways to find a point, or a conflict.

use super::*;
use crate::math::algebra::attempts::find_point;
use crate::math::algebra::condition::merged;
use crate::math::algebra::covering::{Found, search};
use crate::math::algebra::division::{choices, divided};
use crate::math::algebra::guess::guess;
use crate::math::algebra::identities::{Reach, conflict};
use crate::math::algebra::ledger::Numbered;
use crate::math::algebra::minors::{minors, relate};
use crate::math::algebra::relations::Lemmas;
use crate::math::algebra::substitution::Substitution;
use crate::math::algebra::workshop::Workshop;

fn numbered(conditions: &[Condition], shop: &mut Workshop) -> Vec<Numbered> {
    conditions.iter().map(|one| (shop.id(&one.polynomial), one.signs)).collect()
}

/// Checks a point, or that a conflict follows from the conditions and that a covering confirms it.
fn check_found(found: &Found, conditions: &[Numbered], shop: &mut Workshop) {
    match found {
        Ok(point) => assert!(conditions.iter().all(|&(id, signs)| {
            signs.has(point.sign(&shop.polynomial(id), &mut shop.work).unwrap())
        })),
        Err(conflict) => {
            let follows = |&(id, signs): &Numbered| {
                conditions.iter().any(|own| own.0 == id && own.1.is_within(signs))
            };
            assert!(conflict.iter().all(follows));
            let origin = Point::default();
            assert!(search(conflict, &[0, 1, 2], &origin, &origin, shop).unwrap().is_err());
        }
    }
}

#[test]
fn a_point_is_found_wherever_a_grid_has_one() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut outcomes = [0, 0];
    for round in 0..300 {
        let (letters, _) = letters(["x", "y", "z"]);
        let count = 2 + round % 2;
        let conditions = (0..4).map(|_| random_condition(&mut random, count)).collect_vec();
        let found = letters.find(&conditions, Wanted::Witness).unwrap();
        match &found {
            Some(point) => assert!(are_met(&letters, point, &conditions)),
            None => assert!(!grid(count).any(|point| are_met(&letters, &point, &conditions))),
        }
        outcomes[usize::from(found.is_some())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn no_point_meets_the_conflict_that_an_identity_shows() {
    let mut random = fastrand::Rng::with_seed(5);
    let (letters, _) = letters(["x", "y"]);
    let mut counts = [0; 3];
    for _ in 0..200 {
        let mut shop = Workshop::new(Budget::default().allowance("the test"));
        let conditions = (0..5).map(|_| random_condition(&mut random, 2)).collect_vec();
        let open = conditions.iter().filter(|one| !one.polynomial.is_constant());
        let numbered = open.map(|one| (shop.id(&one.polynomial), one.signs));
        let numbered = numbered.unique_by(|one| one.0).collect_vec();
        for _ in 0..6 {
            let border = shop.id(&random_polynomial(&mut random, 2, 3, 1).top);
            shop.note_border(border);
        }
        for (reach, count) in [Reach::Near, Reach::Far, Reach::Lemmas].into_iter().zip(&mut counts)
        {
            let Some(found) = conflict(&numbered, reach, &mut shop).unwrap() else { continue };
            let follows = |&(id, signs): &(_, Signs)| {
                numbered.iter().any(|own| own.0 == id && own.1.is_within(signs))
            };
            assert!(found.iter().all(follows));
            let found = found.iter().map(|&(id, signs)| Condition::on(shop.polynomial(id), signs));
            let found = found.collect_vec();
            assert!(!grid(2).any(|point| are_met(&letters, &point, &found)), "{found:?}");
            *count += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

#[test]
fn a_guess_lies_in_a_narrow_region() {
    let (letters, [x, y, z]) = letters(["x", "y", "z"]);
    let conditions = [
        Condition::above(&(&x * &y), &(&z * &z + whole(40))),
        Condition::above(&whole(13), &(&x + &y)),
        Condition::above(&(&x * &z), &whole(9)),
    ];
    let mut shop = Workshop::new(Budget::default().allowance("the test"));
    let point =
        guess(&numbered(&conditions, &mut shop), &[0, 1, 2], 0..24, &mut shop).unwrap().unwrap();
    assert!(are_met(&letters, &point, &conditions));
}

#[test]
fn a_linear_equation_leaves_the_same_points_and_conflicts() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(8), [0, 0]);
    for _ in 0..400 {
        let mut shop = Workshop::new(Budget::default().allowance("the test"));
        let equation = Condition::new(&random_polynomial(&mut random, 3, 3, 1), Signs::ZERO);
        let others = (0..4).map(|_| random_condition(&mut random, 3));
        let open = [equation].into_iter().chain(others).filter(|one| !one.polynomial.is_constant());
        let conditions = numbered(&merged(open), &mut shop);
        let Some(substitution) = Substitution::new(&conditions, &[0, 1, 2], &mut shop).unwrap()
        else {
            continue;
        };
        let origin = Point::default();
        let find = |left: &_, others: &_, shop: &mut _| find_point(left, others, &origin, shop);
        let found = substitution.solved(&origin, &mut shop, find).unwrap();
        check_found(&found, &conditions, &mut shop);
        outcomes[usize::from(found.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn a_division_leaves_the_same_points_and_conflicts() {
    let (mut random, mut verdicts) = (fastrand::Rng::with_seed(21), [0, 0]);
    let start = Point::default();
    for _ in 0..300 {
        let shop = &mut Workshop::new(Budget::default().allowance("a test"));
        let [slope, rest] = [(); 2].map(|()| random_polynomial(&mut random, 2, 2, 2));
        let equation = Condition::new(&(slope * Formula::letter(2) + rest), Signs::ZERO);
        let others = [(); 3].map(|()| random_condition(&mut random, 3));
        let mut all = merged(others.into_iter().chain([equation]).map(Condition::upright));
        all.retain(|one| !one.polynomial.is_constant() && one.signs != Signs::NONE);
        let conditions = numbered(&all, shop);
        let whole = search(&conditions, &[0, 1, 2], &start, &start, shop).unwrap();
        for choice in choices(&conditions, &[0, 1, 2], shop) {
            let found = divided(&conditions, choice, &[0, 1, 2], &start, shop).unwrap();
            assert_eq!(found.is_ok(), whole.is_ok());
            check_found(&found, &conditions, shop);
            verdicts[usize::from(found.is_ok())] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}

#[test]
fn what_is_inferred_among_minors_holds_at_every_point() {
    let (mut random, mut counts) = (fastrand::Rng::with_seed(9), [0, 0]);
    for _ in 0..12 {
        let mut shop = Workshop::new(Budget::default().allowance("the test"));
        let [rows, columns] = [3, random.usize(2..=4)];
        let mut row =
            || (0..columns).map(|_| random_polynomial(&mut random, 3, 2, 1).top).collect_vec();
        let table = (0..rows).map(|_| row()).collect_vec();
        relate(&table, &mut shop).unwrap();
        let open = minors(&table).into_values().filter(|minor| !minor.is_constant());
        let pool = open.map(|minor| minor.primitive().upright()).sorted().dedup().collect_vec();
        let points = grid(3).step_by(7).collect_vec();
        for _ in 0..60 {
            let kinds = [
                Signs::POSITIVE,
                Signs::NEGATIVE,
                Signs::AT_MOST_ZERO,
                Signs::AT_LEAST_ZERO,
                Signs::ZERO,
            ];
            let mut condition = || {
                Condition::on(random.choice(&pool).unwrap().clone(), random.choice(kinds).unwrap())
            };
            let asked = numbered(&merged([(); 5].map(|()| condition())), &mut shop);
            let lemmas = Lemmas::new(&asked, &(0..3).collect(), &mut shop).unwrap();
            let meets = |point: &Point, conditions: &[Numbered]| {
                conditions
                    .iter()
                    .all(|&(id, signs)| signs.has(point.easy_sign(&shop.polynomial(id)).unwrap()))
            };
            match lemmas {
                Err(conflict) => {
                    assert!(conflict.iter().all(|one| asked.contains(one)));
                    assert!(!points.iter().any(|point| meets(point, &conflict)));
                    counts[0] += 1;
                }
                Ok(lemmas) => {
                    for lemma in
                        lemmas.known.iter().filter(|one| !asked.contains(one)).map(from_ref)
                    {
                        let origins = lemmas.origins(lemma);
                        assert!(origins.iter().all(|one| asked.contains(one)));
                        assert!(
                            points
                                .iter()
                                .all(|point| !meets(point, &origins) || meets(point, lemma))
                        );
                        counts[1] += 1;
                    }
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}
