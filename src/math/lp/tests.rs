mod sparse;

use fastrand::Rng;

use super::*;
use crate::math::Stop;
use crate::math::decimal::power_of_ten;

struct Row {
    coefficients: Vec<Rational>,
    relation: Relation,
    bound: Rational,
}

struct Case {
    domains: Vec<Domain>,
    rows: Vec<Row>,
    objective: Vec<Rational>,
}

type Draw = fn(&mut Rng) -> Rational;

const TIES: Draw = |random| Rational::whole(random.i64(-1..=1));
const WHOLE: Draw = |random| Rational::whole(random.i64(-100..=100));
const FRACTIONS: Draw = |random| Rational::new(random.i64(-50..=50), random.i64(1..1000));
const NEAR_TIES: Draw = |random| TIES(random) + WHOLE(random) * power_of_ten(-25);
const ANY_SCALE: Draw =
    |random| WHOLE(random) * power_of_ten([-25, 0, 0, 0, 25, 25, 400][random.usize(..7)]);

fn dot<'a>(left: impl IntoIterator<Item = &'a Rational>, right: &[Rational]) -> Rational {
    left.into_iter().zip(right).map(|(a, b)| a * b).sum()
}

impl Case {
    fn random(random: &mut Rng, size: usize, draw: Draw) -> Self {
        let variables = random.usize(0..=size);
        let domain = |_| if random.u8(..5) == 0 { Domain::Free } else { Domain::NonNegative };
        let domains: Vec<Domain> = (0..variables).map(domain).collect();
        let numbers = |random: &mut Rng| (0..variables).map(|_| draw(random)).collect::<Vec<_>>();
        // Most cases are built around a point, or nearly all of the larger ones would be
        // infeasible.
        let inside: Option<Vec<Rational>> =
            (random.u8(..4) > 0).then(|| (0..variables).map(|_| TIES(random).abs()).collect());
        let mut rows = Vec::new();
        for _ in 0..random.usize(0..=2 * size) {
            let coefficients = numbers(random);
            let (relation, side) =
                [(Relation::Equal, 0), (Relation::AtMost, 1), (Relation::AtLeast, -1)]
                    [random.usize(..9).div_ceil(4)];
            let bound = match &inside {
                Some(point) => {
                    dot(&coefficients, point) + draw(random).abs() * Rational::whole(side)
                }
                None => draw(random),
            };
            rows.push(Row { coefficients, relation, bound });
        }
        Self { domains, rows, objective: numbers(random) }
    }

    fn program(&self) -> Program {
        let mut program = Program::new(self.domains.iter().copied());
        self.rows.iter().for_each(|row| row.add_to(&mut program));
        program
    }

    /// The value, or whether the case is feasible, after checking duality in the case's own
    /// numbers.
    fn summarise(&self, outcome: Outcome) -> Result<Rational, bool> {
        let Outcome::Optimal(solution) = outcome else {
            return Err(matches!(outcome, Outcome::Unbounded));
        };
        let (point, duals) = (solution.primal.to_rationals(), solution.duals.to_rationals());
        for (row, dual) in self.rows.iter().zip(&duals) {
            let slack = &row.bound - dot(&row.coefficients, &point);
            assert!(match row.relation {
                Relation::AtMost => !slack.is_negative() && !dual.is_negative(),
                Relation::Equal => slack.is_zero(),
                Relation::AtLeast => !slack.is_positive() && !dual.is_positive(),
            });
        }
        for (variable, domain) in self.domains.iter().enumerate() {
            let surplus = dot(self.rows.iter().map(|row| &row.coefficients[variable]), &duals)
                - &self.objective[variable];
            assert!(match domain {
                Domain::Free => surplus.is_zero(),
                Domain::NonNegative => !surplus.is_negative() && !point[variable].is_negative(),
            });
        }
        assert_eq!(dot(&self.objective, &point), solution.value);
        assert_eq!(dot(self.rows.iter().map(|row| &row.bound), &duals), solution.value);
        Ok(solution.value)
    }

    fn solve(&self, program: &mut Program) -> Result<Rational, bool> {
        self.summarise(program.maximise(&self.objective, &Budget::default()).unwrap())
    }

    /// Solves by exact pivots alone, from the basis that `is_basic` proposes, and counts them.
    fn solve_unguided(&self, is_basic: &mut [bool]) -> (Result<Rational, bool>, usize) {
        let program = self.program();
        let budget = &Budget::default();
        let constraints = &program.constraints;
        let objective = Fractions::new(&self.objective);
        let bounds = Fractions::new(&constraints.bounds);
        let task =
            Task { constraints, costs: &objective.numerators, bounds: &bounds.numerators, budget };
        let scaling = scaling::Scaling::new(constraints, Focus::Largest);
        let mut simplex = Simplex::new(task, &scaling, is_basic, None).unwrap();
        let proof = simplex.run(10_000).unwrap().expect("no cycling");
        (self.summarise(conclude(task, proof, &objective, &bounds).unwrap()), simplex.pivots)
    }
}

impl Row {
    fn add_to(&self, program: &mut Program) {
        program.constrain(
            self.coefficients.iter().cloned().enumerate(),
            self.relation,
            self.bound.clone(),
        );
    }
}

#[test]
fn guided_and_exact_pivoting_agree_on_every_kind_of_number() {
    let mut random = Rng::with_seed(1);
    let mut outcomes = [0; 3];
    let mut pivots = 0;
    let kinds = [
        (TIES, 4, 600),
        (TIES, 20, 40),
        (WHOLE, 14, 40),
        (FRACTIONS, 10, 30),
        (NEAR_TIES, 10, 30),
        (ANY_SCALE, 5, 40),
    ];
    for (draw, size, cases) in kinds {
        for _ in 0..cases {
            let case = Case::random(&mut random, size, draw);
            let guided = case.solve(&mut case.program());
            let mut any_basis: Vec<bool> =
                (0..case.domains.len() + case.rows.len()).map(|_| random.bool()).collect();
            let (unguided, made) = case.solve_unguided(&mut any_basis);
            assert_eq!(guided, unguided);
            outcomes[guided.map_or_else(usize::from, |_| 2)] += 1;
            pivots += made;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50) && pivots > 1000, "{outcomes:?}, {pivots}");
}

#[test]
fn the_guide_is_right_on_ordinary_numbers_and_corrected_where_floats_are_blind() {
    let mut random = Rng::with_seed(2);
    let mut corrections = |draw: Draw| {
        let is_corrected = |_: &usize| {
            let case = Case::random(&mut random, 10, draw);
            let mut program = case.program();
            case.solve(&mut program).is_ok() && program.guide.is_none()
        };
        (0..60).filter(is_corrected).count()
    };
    assert_eq!([TIES, WHOLE, FRACTIONS].map(&mut corrections), [0; 3]);
    assert!(corrections(NEAR_TIES) > 0);
}

#[test]
fn a_guide_that_focuses_on_typical_entries_sees_past_prohibitive_ones() {
    let mut random = Rng::with_seed(5);
    let budget = &Budget::default();
    let mut program = Program::new([Domain::NonNegative; 30]);
    for row in 0..30 {
        let mut entry =
            |column| if column == row % 5 { power_of_ten(25) } else { random.i64(1..100).into() };
        program.constrain(
            (0..30).map(|column| (column, entry(column))),
            Relation::AtMost,
            Rational::ONE,
        );
    }
    let ones = &vec![Integer::ONE; 30];
    let task = Task { constraints: &program.constraints, costs: ones, bounds: ones, budget };
    let mut guide = Guide::new(task, Focus::Typical, &program.is_basic).unwrap();
    let culprit = guide.optimise(task, &mut program.is_basic).unwrap();
    let mut simplex = Simplex::new(task, &guide.scaling, &mut program.is_basic, culprit).unwrap();
    assert!(matches!(simplex.run(1), Ok(Some(Proof::Optimal { .. }))));
}

#[test]
fn warm_starts_agree_with_cold_ones() {
    let mut random = Rng::with_seed(3);
    for draw in [TIES, WHOLE, NEAR_TIES].repeat(15) {
        let mut case = Case::random(&mut random, 8, draw);
        let later_rows = case.rows.split_off(case.rows.len() / 2);
        let mut program = case.program();
        for row in later_rows {
            row.add_to(&mut program);
            case.rows.push(row);
            for _ in 0..2 {
                assert_eq!(case.solve(&mut program), case.solve(&mut case.program()));
                case.objective.fill_with(|| draw(&mut random));
            }
        }
    }
}

#[test]
fn beales_example_does_not_cycle() {
    let quarters = |numbers: [i64; 4]| numbers.map(|number| Rational::new(number, 4)).to_vec();
    let row =
        |numbers, bound| Row { coefficients: quarters(numbers), relation: Relation::AtMost, bound };
    let case = Case {
        domains: vec![Domain::NonNegative; 4],
        rows: vec![
            row([1, -32, -4, 36], Rational::ZERO),
            row([2, -48, -2, 12], Rational::ZERO),
            row([0, 0, 4, 0], Rational::ONE),
        ],
        objective: quarters([3, -80, 2, -24]),
    };
    assert_eq!(case.solve_unguided(&mut case.program().is_basic).0, Ok(Rational::new(5, 4)));
}

#[test]
fn false_proofs_are_rejected() {
    let mut program = Program::new([Domain::NonNegative]);
    program.constrain([(0, Rational::ONE)], Relation::AtMost, Rational::whole(2));
    let number = |value: i64| Fractions::new(&[value.into()]);
    let optimal = |point, price| Proof::Optimal { point: number(point), prices: number(price) };
    let (objective, bounds) = (number(1), number(2));
    let budget = &Budget::default();
    let task = Task {
        constraints: &program.constraints,
        costs: &objective.numerators,
        bounds: &bounds.numerators,
        budget,
    };
    let is_accepted = |proof| conclude(task, proof, &objective, &bounds).is_ok();
    assert!(is_accepted(optimal(2, 1)));
    let unbounded = Proof::Unbounded { point: number(0), ray: vec![Integer::ONE] };
    for proof in [
        optimal(1, 1),
        optimal(4, 2),
        optimal(0, 0),
        Proof::Infeasible { prices: number(-1) },
        unbounded,
    ] {
        assert!(!is_accepted(proof));
    }
}

#[test]
fn a_program_beyond_the_memory_limit_is_refused() {
    let case = Case::random(&mut Rng::with_seed(4), 12, WHOLE);
    let budget = Budget::default();
    budget.limit_memory(8);
    assert!(matches!(
        case.program().maximise(&case.objective, &budget),
        Err(Failure::NeedsMemory { .. })
    ));
}

#[test]
fn a_stop_is_reported_and_leaves_the_program_usable() {
    let case = Case::random(&mut Rng::with_seed(4), 12, WHOLE);
    let mut program = case.program();
    let budget = Budget::default();
    budget.stop(Stop::Interrupted);
    assert_eq!(
        program.maximise(&case.objective, &budget).err(),
        Some(Failure::Stopped(Stop::Interrupted))
    );
    assert_eq!(case.solve(&mut program), case.solve(&mut case.program()));
}
