mod searches;

use std::slice::from_ref;

use itertools::Itertools;

use super::letters::Wanted;
use super::linear::{Row, dot};
use super::polynomial::Polynomial;
use super::program::Program;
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

#[test]
fn a_change_of_variable_leaves_no_value_out() {
    let (letters, [x, y]) = letters(["x", "y"]);
    // Here `x` is `t + 1/t`, which is never between -2 and 2.
    let side = &y * &y - &x * &y + Formula::ONE;
    let curve = letters.rationalising(&side, 0).unwrap().unwrap();
    assert!(curve[0].value != x);
    for target in -3..=3 {
        let reaches = |piece: &Piece| {
            let there = Condition::equal(&piece.value, &whole(target));
            letters.can_hold(&[&piece.conditions[..], &[there]].concat()).unwrap()
        };
        assert_eq!(curve.iter().filter(|piece| reaches(piece)).count(), 1, "{target}");
    }
}
