use std::sync::Arc;

use super::*;

fn solved(sizes: &[usize], degree: usize, equations: &[Vec<Rational>]) -> Solutions {
    let budget = Budget::default();
    let basis = Arc::new(Basis::new(sizes.to_vec(), degree, &budget).unwrap());
    solve(&System::new(basis, equations, &[]), u64::MAX, &budget).unwrap()
}

/// The product of a polynomial in Bernstein form and `x - root`.
fn with_root(coefficients: &[Rational], root: &Rational) -> Vec<Rational> {
    let degree = coefficients.len();
    let at = |place: usize| coefficients.get(place).cloned().unwrap_or_default();
    let coefficient = |place: usize| {
        at(place.wrapping_sub(1)) * (Rational::ONE - root) * Rational::from(place)
            - at(place) * root * Rational::from(degree - place)
    };
    (0..=degree).map(coefficient).collect()
}

#[test]
fn planted_roots_come_back_once_each_however_often_they_repeat() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let mut polynomial = vec![Rational::ONE, Rational::whole(3)];
        let mut expected = Vec::new();
        for _ in 0..random.usize(1..5) {
            let root =
                Rational::new(random.i64(-2..14), *random.choice(&[7, 8, 12, 100_003]).unwrap());
            (0..random.usize(1..4)).for_each(|_| polynomial = with_root(&polynomial, &root));
            expected.extend(Some(root).filter(|root| root.is_positive() && *root < Rational::ONE));
        }
        let solutions = solved(&[2], polynomial.len() - 1, &[polynomial]);
        let mut found: Vec<Coordinate> =
            solutions.roots.iter().map(|root| root[1].clone()).collect();
        found.sort_by(|a, b| a.value.cmp(&b.value));
        expected.sort();
        expected.dedup();
        assert_eq!(solutions.status, Status::Complete);
        assert_eq!(found, expected.into_iter().map(Coordinate::exact).collect::<Vec<_>>());
    }
}

/// Three equations in three unknowns, from their values at the corners.
fn on_a_cube(equations: impl Fn(i64, i64, i64) -> [i64; 3]) -> Solutions {
    let row = |row: usize| {
        (0..8).map(|corner| equations(corner / 4, corner / 2 % 2, corner % 2)[row].into()).collect()
    };
    solved(&[2, 2, 2], 1, &[0, 1, 2].map(row))
}

#[test]
fn a_quadratic_root_has_its_closed_form() {
    let solutions = on_a_cube(|x, y, z| [2 * y * z - 1, 2 * x * z - 1, 2 * x * y - 1]);
    assert_eq!((solutions.status, solutions.roots.len()), (Status::Complete, 1));
    let Accuracy::Quadratic(surd) = &solutions.roots[0][1].accuracy else {
        panic!("{solutions:?}")
    };
    assert_eq!(surd.to_string(), "√2/2");
}

#[test]
fn solutions_on_the_boundary_do_not_count() {
    let regular = on_a_cube(|x, y, z| [3 * y + z - 1, 3 * x - z - 1, x - y + z]);
    let along_an_edge = on_a_cube(|x, y, z| [z * (3 * y - 1), z * (3 * x - 2), x - y]);
    for solutions in [regular, along_an_edge] {
        assert_eq!((solutions.status, solutions.roots.len()), (Status::Complete, 0));
    }
}

#[test]
fn a_continuum_is_proved_and_a_double_root_is_admitted() {
    let curve = on_a_cube(|x, y, z| [3 * y * z - 1, 3 * x * z - 1, 0]);
    let lines = on_a_cube(|x, y, z| {
        [(3 * y - 1) * (3 * z - 1), (3 * x - 1) * (3 * z - 1), (3 * x - 1) * (3 * y - 1)]
    });
    assert_eq!([curve.status, lines.status], [Status::Continuum; 2]);

    let double = on_a_cube(|x, y, z| [y - z, x - z, (3 * x - 1) * (3 * y - 1)]);
    assert_eq!((double.status, double.roots.len()), (Status::Undecided, 1));
    assert_eq!(double.roots[0][1], Coordinate::exact(Rational::new(1, 3)));
}
