use super::*;

const MOSTLY_ZERO: Draw =
    |random| if random.u8(..12) == 0 { WHOLE(random) } else { Rational::ZERO };
const FEW_TIES: Draw = |random| if random.u8(..8) == 0 { TIES(random) } else { Rational::ZERO };

/// What the sparse guide leads to from `is_basic`, and after how many exact pivots.
fn solve_by_sparse_guide(case: &Case, is_basic: &mut Vec<bool>) -> (Result<Rational, bool>, usize) {
    let program = case.program();
    let budget = &Budget::default();
    let constraints = &program.constraints;
    let objective = Fractions::new(&case.objective);
    let bounds = Fractions::new(&constraints.bounds);
    let task =
        Task { constraints, costs: &objective.numerators, bounds: &bounds.numerators, budget };
    let mut guide = Guide::sparse(task, Scaling::new(constraints, Focus::Largest), is_basic);
    guide.optimise(task, is_basic).unwrap();
    case.solve_unguided(is_basic)
}

/// Rows of `per_row` random coefficients and one on the diagonal, and a random objective.
fn packing(random: &mut Rng, size: usize, per_row: usize) -> (Program, Vec<Rational>) {
    let mut program = Program::new(vec![Domain::NonNegative; size]);
    for row in 0..size {
        let mut columns: Vec<usize> =
            (0..per_row).map(|_| random.usize(..size)).chain([row]).collect();
        columns.sort_unstable();
        columns.dedup();
        let terms = columns.into_iter().map(|column| (column, random.i64(1..20).into()));
        program.constrain(terms, Relation::AtMost, Rational::whole(50));
    }
    (program, (0..size).map(|_| random.i64(1..20).into()).collect())
}

#[test]
fn the_sparse_guide_finds_the_optimal_basis_from_any_start() {
    let mut random = Rng::with_seed(6);
    let mut optima = 0;
    let kinds = [
        (TIES, 4, 400),
        (WHOLE, 14, 40),
        (FRACTIONS, 10, 30),
        (MOSTLY_ZERO, 50, 60),
        (FEW_TIES, 50, 60),
    ];
    for (draw, size, cases) in kinds {
        for _ in 0..cases {
            let case = Case::random(&mut random, size, draw);
            let mut is_basic = case.program().is_basic;
            if random.bool() {
                is_basic.fill_with(|| random.bool());
            }
            let (outcome, pivots) = solve_by_sparse_guide(&case, &mut is_basic);
            assert_eq!(outcome, case.solve(&mut case.program()));
            assert!(outcome.is_err() || pivots == 0);
            optima += usize::from(outcome.is_ok());
        }
    }
    assert!(optima > 150, "{optima}");
}

#[test]
fn the_sparse_guide_survives_numbers_that_floats_cannot_hold() {
    let mut random = Rng::with_seed(7);
    for draw in [NEAR_TIES, ANY_SCALE].repeat(30) {
        let case = Case::random(&mut random, 6, draw);
        let (outcome, _) = solve_by_sparse_guide(&case, &mut case.program().is_basic);
        assert_eq!(outcome, case.solve(&mut case.program()));
    }
}

#[test]
fn sparse_programs_need_no_exact_pivot_whether_or_not_their_factors_fill_in() {
    let mut random = Rng::with_seed(8);
    for (size, per_row) in [(7_100, 1), (500, 20)] {
        let (mut program, mut objective) = packing(&mut random, size, per_row);
        for _ in 0..2 {
            assert!(matches!(
                program.maximise(&objective, &Budget::default()),
                Ok(Outcome::Optimal(_))
            ));
            assert!(program.guide.is_some());
            objective[..20].reverse();
        }
    }
}

#[test]
fn refinement_mends_violations_that_floats_cannot_see() {
    let mut random = Rng::with_seed(9);
    let budget = &Budget::default();
    // One vast bound leaves all the others as good as zero.
    let mut program = Program::new([Domain::NonNegative; 21]);
    program.constrain([(20, Rational::ONE)], Relation::AtMost, power_of_ten(30));
    for _ in 0..30 {
        let terms: Vec<_> = (0..20).map(|column| (column, random.i64(1..100).into())).collect();
        program.constrain(terms, Relation::AtMost, random.i64(50..100).into());
    }
    let constraints = &program.constraints;
    let costs = &vec![Integer::ONE; 21];
    let task = Task {
        constraints,
        costs,
        bounds: &Fractions::new(&constraints.bounds).numerators,
        budget,
    };
    let mut guide = Guide::new(task, Focus::Largest, &program.is_basic).unwrap();
    guide.optimise(task, &mut program.is_basic).unwrap();
    let proof = refine(task, &program.is_basic).unwrap();
    assert!(
        proof.is_some_and(
            |proof| matches!(proof, Proof::Optimal { .. }) && proof.holds(task).unwrap()
        )
    );
}
