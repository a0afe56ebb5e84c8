use std::slice::from_ref;

use itertools::Itertools;

use super::attempts::find_point;
use super::condition::merged;
use super::covering::{Found, search};
use super::division::{choices, divided};
use super::guess::guess;
use super::identities::{Reach, conflict};
use super::ledger::Numbered;
use super::letters::Wanted;
use super::linear::{Row, dot};
use super::minors::{minors, relate};
use super::polynomial::Polynomial;
use super::program::Program;
use super::relations::Lemmas;
use super::substitution::Substitution;
use super::workshop::Workshop;
use super::*;
use crate::math::lp::Domain;
use crate::math::{Budget, Rational};

fn whole(number: i64) -> Formula {
    (&Rational::whole(number)).into()
}

fn letters<const COUNT: usize>(names: [&str; COUNT]) -> (Letters, [Formula; COUNT]) {
    let letters = Letters::new(Budget::default());
    let formulas = names.map(|name| Formula::letter(letters.declare(name)));
    (letters, formulas)
}

fn random_polynomial(
    random: &mut fastrand::Rng,
    letters: u32,
    terms: usize,
    degree: usize,
) -> Formula {
    let mut term = || {
        let number = whole(random.i64(-3..=3));
        (0..random.usize(0..=degree))
            .fold(number, |term, _| term * Formula::letter(random.u32(..letters)))
    };
    (0..terms).map(|_| term()).sum()
}

fn random_condition(random: &mut fastrand::Rng, letters: u32) -> Condition {
    let signs =
        [Signs::POSITIVE, Signs::AT_LEAST_ZERO, Signs::AT_LEAST_ZERO, Signs::ZERO, Signs::NOT_ZERO];
    Condition::new(&random_polynomial(random, letters, 3, 2), signs[random.usize(..5)])
}

fn grid(letters: u32) -> impl Iterator<Item = Point> {
    let axis = (-6..=6).map(|half| Rational::new(half, 2)).collect_vec();
    (0..letters)
        .map(move |_| axis.clone())
        .multi_cartesian_product()
        .map(|numbers| Point::of((0..).zip(numbers)))
}

fn are_met(letters: &Letters, point: &Point, conditions: &[Condition]) -> bool {
    conditions.iter().all(|condition| letters.is_met_at(point, condition).unwrap())
}

#[test]
fn factors_multiply_back_and_hold_every_linear_one() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let [one, other, slope, rest] =
            [(); 4].map(|()| random_polynomial(&mut random, 3, 3, 2).top);
        let linear = &(&slope * &Polynomial::letter(3)) + &rest;
        let product = &(&(&one * &other) * &linear) * &(&Polynomial::letter(3).pow(2) + &other);
        if product.is_zero() || slope.is_zero() {
            continue;
        }
        let factors = product.factors();
        let powers = factors.powers.iter().map(|(factor, power)| factor.pow(*power));
        assert_eq!(
            powers.fold(Polynomial::Constant(factors.constant.clone()), |all, next| &all * &next),
            product
        );
        let expected = linear.over(&slope.gcd(&rest)).upright();
        assert!(factors.powers.iter().any(|(factor, _)| *factor == expected), "{product:?}");
        assert!(product.gcd(&(&one * &linear)).divided_by(&linear).is_some());
    }
}

#[test]
fn a_product_in_one_letter_is_parted() {
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..200 {
        let mut part = |degree: usize| {
            let lower = (0..degree).map(|_| random.i32(-5..=5)).collect_vec();
            let all = lower.into_iter().chain([random.i32(1..4)]);
            Polynomial::from_coefficients(
                0,
                all.map(|own| Polynomial::Constant(own.into())).collect(),
            )
        };
        let parts = [part(2), part(3), part(3), part(9)];
        let factors = parts.iter().fold(Polynomial::ONE, |all, part| &all * part).factors();
        for (factor, _) in factors.powers {
            assert!(parts.iter().any(|part| part.divided_by(&factor).is_some()), "{parts:?}");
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
fn irrational_points_are_told_apart() {
    let (letters, [x, y]) = letters(["x", "y"]);
    let on_curves =
        [Condition::equal(&(&x * &x), &whole(2)), Condition::equal(&(&y * &y), &(&x + whole(3)))];
    let with = |extra| letters.can_hold(&[&on_curves[..], &[extra]].concat()).unwrap();
    let quartic = &y * &y * &y * &y - &y * &y * whole(6) + whole(7);
    assert!(!with(Condition::new(&quartic, Signs::NOT_ZERO)));
    assert!(with(Condition::above(&y, &(whole(21) / whole(10)))));
    assert!(!with(Condition::above(&y, &(whole(2102) / whole(1000)))));
}

#[test]
fn cases_and_their_regions_part_the_plane() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let (letters, _) = letters(["x", "y"]);
        let [one, other, third] = [(); 3].map(|()| random_condition(&mut random, 2));
        let truth =
            |holds: &dyn Fn(&Condition) -> bool| holds(&one) && holds(&other) || holds(&third);
        let cases = letters
            .explore(&[], || Decided::Ok(truth(&|one| letters.holds(one).unwrap())))
            .unwrap();
        let region = letters.region(&cases, |place| cases[place].result).unwrap();
        for point in grid(2) {
            let expected = truth(&|one| letters.is_met_at(&point, one).unwrap());
            let own = cases.iter().filter(|case| are_met(&letters, &point, &case.conditions));
            assert_eq!(own.map(|case| case.result).collect_vec(), [expected]);
            assert_eq!(
                region.clauses.iter().any(|clause| are_met(&letters, &point, clause)),
                expected
            );
        }
    }
}

#[test]
fn elimination_agrees_with_a_search_at_each_value() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..120 {
        let (letters, [_, t]) = letters(["x", "t"]);
        let mut conditions = [(); 2].map(|()| random_condition(&mut random, 2));
        // Beyond the degree 2, a root has no place.
        if round % 2 == 1 {
            let power = (0..random.usize(2..4)).fold(t.clone(), |power, _| power * &t);
            let higher = power + Formula::from(conditions[0].polynomial.clone());
            conditions[0] = Condition::new(&higher, conditions[0].signs);
        }
        let cases = letters.explore(&[], || letters.exists(&conditions, &[1])).unwrap();
        for point in grid(1) {
            let value = [(0, Formula::from(&point.number(0).unwrap()))];
            let can_hold = |conditions: &[Condition]| {
                letters
                    .can_hold(&conditions.iter().map(|one| one.substituted(&value)).collect_vec())
            };
            let own = cases.iter().filter(|case| can_hold(&case.conditions).unwrap());
            assert_eq!(own.map(|case| case.result).collect_vec(), [can_hold(&conditions).unwrap()]);
        }
    }
}

#[test]
fn a_program_has_an_optimum_in_each_case() {
    let (letters, [a]) = letters(["a"]);
    let inequalities =
        vec![Row::new([whole(1), whole(1)], whole(4)), Row::new([whole(-1), whole(0)], whole(-1))];
    let program = Program {
        domains: vec![Domain::NonNegative; 2],
        inequalities,
        equations: vec![],
        has_room: false,
    };
    let solve = || program.maximise(&[a.clone(), whole(2)], &letters);
    let cases = letters.explore(&[], solve).unwrap();
    let values = cases.iter().map(|case| letters.book(&case.result.value)).sorted().collect_vec();
    assert_eq!(values, ["4a", "a + 6"]);
}

#[test]
fn the_bases_of_a_game_cover_a_case_and_are_optimal_wherever_their_conditions_hold() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..25 {
        let (letters, [x, _]) = letters(["x", "y"]);
        let [moves, replies] = [(); 2].map(|()| random.usize(1..=3));
        let mut payoffs =
            || (0..moves).map(|_| random_polynomial(&mut random, 2, 1, 1)).collect_vec();
        let columns = (0..replies).map(|_| payoffs()).collect_vec();
        let against = |column: &Vec<Formula>| {
            Row::new(column.iter().map(|payoff| -payoff).chain([whole(1)]), whole(0))
        };
        let program = Program {
            domains: [vec![Domain::NonNegative; moves], vec![Domain::Free]].concat(),
            inequalities: columns.iter().map(against).collect(),
            equations: vec![Row::new([vec![whole(1); moves], vec![whole(0)]].concat(), whole(1))],
            has_room: true,
        };
        let objective = [vec![whole(0); moves], vec![whole(1)]].concat();
        let case = Condition::above(&x, &whole(-1));
        let list = || program.all_solutions(&objective, &letters);
        let solutions = letters.assuming(from_ref(&case), list).unwrap().unwrap();
        for point in grid(2) {
            let own = solutions.iter().filter(|one| are_met(&letters, &point, &one.conditions));
            let own = own.collect_vec();
            assert!(
                !own.is_empty() || !letters.is_met_at(&point, &case).unwrap(),
                "{columns:?} at {point:?}"
            );
            for Piece { value: solution, .. } in own {
                let at = |formula: Formula| point.value(&formula).unwrap();
                let (mix, held) = (&solution[1..=moves], &solution[moves + 2..]);
                let earned = columns.iter().map(|column| at(dot(column, mix))).min();
                let conceded =
                    (0..moves).map(|own| at(dot(columns.iter().map(|one| &one[own]), held)));
                assert_eq!([earned, conceded.max()], [(); 2].map(|()| point.value(&solution[0])));
                for shares in [mix, held] {
                    assert_eq!(at(shares.iter().sum()), Rational::ONE);
                    assert!(shares.iter().all(|share| !at(share.clone()).is_negative()));
                }
            }
        }
    }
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
fn formulas_are_equal_in_a_case_only_where_both_are_defined() {
    let (letters, [x, y]) = letters(["x", "y"]);
    let are_equal = |conditions: &[Condition], other: Formula, own: Formula| {
        let cases = letters.explore(conditions, || Decided::Ok(())).unwrap();
        letters.equality_in(&cases[0])(&other, &own).unwrap()
    };
    let line = [Condition::equal(&y, &(&x + &x)), Condition::above(&x, &whole(0))];
    assert!(are_equal(&line, &x / &y, whole(1) / whole(2)));
    assert!(!are_equal(&line[..1], &x / &y, whole(1) / whole(2)));
    assert!(!are_equal(&line, &x * &y, y.clone()));
    let curve = [Condition::equal(&(&x * &y), &whole(1))];
    assert!(are_equal(&curve, whole(1) / &x, y.clone()));
    assert!(!are_equal(&curve, x, y));
}

#[test]
fn formulas_read_as_in_a_book() {
    let (letters, [a, c, d, prize]) = letters(["a", "c", "d", "prize"]);
    let given = [
        Condition::above(&a, &c),
        Condition::above(&whole(1), &d),
        Condition::above(&d, &whole(0)),
    ];
    assert!(letters.assume(&given).unwrap());
    let margin = &a - &c;
    for (formula, book, source) in [
        (&margin / whole(3), "(a − c)/3", "(a - c)/3"),
        (&margin * &margin / whole(9), "(a − c)²/9", "(a - c)^2/9"),
        (whole(1) - &d + &d * &d, "1 − d + d²", "1 - d + d^2"),
        (
            &prize * whole(2) / (whole(3) - &d * whole(3)),
            "2·prize/(3(1 − d))",
            "2*prize/(3*(1 - d))",
        ),
        (
            &margin * &margin / whole(9) - &prize,
            "(a − c)²/9 − prize",
            "(a^2 - 2*a*c + c^2 - 9*prize)/9",
        ),
        (&a + &c * &d / (whole(1) - &d), "a + c·d/(1 − d)", "(c*d - a*d + a)/(1 - d)"),
        (-&(&a + &c), "−(a + c)", "-(a + c)"),
        (-&margin * whole(2), "2(c − a)", "2*(c - a)"),
    ] {
        assert_eq!(
            [letters.book(&formula), letters.write(&formula, Notation::Source)],
            [book, source]
        );
    }
}

#[test]
fn a_program_is_solved_where_the_letters_are_irrational() {
    let (letters, [a]) = letters(["a"]);
    let inequalities =
        vec![Row::new([a.clone(), whole(1)], whole(2)), Row::new([whole(1), a.clone()], whole(2))];
    let equations = vec![Row::new([whole(1), whole(-1)], &a - whole(1))];
    let program = Program {
        domains: vec![Domain::NonNegative, Domain::Free],
        inequalities,
        equations,
        has_room: false,
    };
    let at_roots = [Condition::equal(&(&a * &a), &whole(2)), Condition::above(&a, &whole(0))];
    let cases = letters.explore(&at_roots, || program.maximise(&[whole(1), whole(0)], &letters));
    let values = cases.unwrap().iter().map(|case| letters.book(&case.result.value)).collect_vec();
    assert_eq!(values, ["1"]);
}

#[test]
fn floats_never_give_a_wrong_sign() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let scale = Rational::power_of_two(random.i64(-600..600) * random.i64(0..2));
        let numbers =
            [(); 2].map(|()| Rational::new(random.i64(-99..99), random.i64(1..99)) * &scale);
        let (point, formula) =
            (Point::of((0..).zip(numbers)), random_polynomial(&mut random, 2, 6, 5));
        let value = point.value(&formula).unwrap();
        let gap = Rational::power_of_two(random.i64(-70..-30))
            * Rational::whole(random.i64(-1..=1))
            * &value;
        let near = formula - Formula::from(&(value - &gap));
        assert_eq!(point.easy_sign(&near.top), Some(gap.signum() as i8));
    }
}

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
