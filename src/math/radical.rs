//! Numbers built from fractions by arithmetic and roots, whose signs can be decided exactly.
//!
//! The expression is evaluated in intervals with ever more binary places. That settles any sign but
//! zero. A value that is not zero is at least 1/(u^(D-1) l) in size, where D is the degree of the
//! field that holds its roots, and u and l follow from the expression (Burnikel, Funke, Mehlhorn,
//! Schirra and Schmitt). So a narrower interval around zero proves equality. The cost of that
//! doubles with each independent square root, and past a fixed amount of work there is no answer.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Integer, Rational, bit_length};

const MAX_NODES: usize = 10_000;
const MAX_EXPONENT: usize = 10_000;
const MAX_INDEX: usize = 16;
const FIRST_PLACES: usize = 128;
/// An evaluation handles at most this many nodes times binary places.
const MAX_WORK: usize = 1 << 24;
const MAX_PLACES: usize = 1 << 19;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Radical {
    /// A shared part counts at each use, so this bounds the cost of an evaluation.
    nodes: usize,
    operation: Rc<Operation>,
}

/// No divisor is zero, and no radicand is negative.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Number(Rational),
    Sum(Radical, Radical),
    Difference(Radical, Radical),
    Product(Radical, Radical),
    Quotient(Radical, Radical),
    Power(Radical, usize),
    Root(Radical, usize),
}

/// The ends of an interval, in units of its last binary place.
type Ends = [Integer; 2];

impl Radical {
    /// Gives `None` for an expression that is too large to keep.
    pub fn new(operation: Operation) -> Option<Self> {
        use Operation::*;
        let nodes = 1 + match &operation {
            Number(_) => 0,
            Difference(left, right) if left == right => return Self::new(Number(Rational::ZERO)),
            Sum(left, right)
            | Difference(left, right)
            | Product(left, right)
            | Quotient(left, right) => left.nodes + right.nodes,
            Power(operand, ..=MAX_EXPONENT) | Root(operand, ..=MAX_INDEX) => operand.nodes,
            Power(..) | Root(..) => return None,
        };
        (nodes <= MAX_NODES).then(|| Self { nodes, operation: Rc::new(operation) })
    }

    /// A fraction with the same sign, the same leading 64 bits, and an error below 1/2.
    pub fn close_fraction(&self) -> Option<Rational> {
        let mut roots = FxHashSet::default();
        let [above, below] = self.log_bounds(&mut roots);
        let degree = degree(&roots);
        // The margin covers the rounding of the logarithms.
        let separation = ((degree - 1.0) * above + below) * 1.01 + 2.0;
        let doublings = std::iter::successors(Some(FIRST_PLACES), |places| Some(2 * places));
        doublings.take_while(|places| *places <= MAX_PLACES.min(MAX_WORK / self.nodes)).find_map(
            |places| {
                let [low, high] = self.enclose(places)?;
                let size = bit_length(&low).max(bit_length(&high));
                let error = bit_length(&(&high - &low));
                if size as f64 + separation < places as f64 {
                    return Some(Rational::ZERO);
                }
                (error + 66 < size && error < places)
                    .then(|| Rational::from_integers(low, Integer::ONE << places))
            },
        )
    }

    /// The binary logarithms of u and l. It collects each distinct radicand with its index.
    fn log_bounds<'a>(&'a self, roots: &mut FxHashSet<(&'a Self, usize)>) -> [f64; 2] {
        use Operation::*;
        match &*self.operation {
            Number(number) => {
                let [above, below] = [number.numerator(), number.denominator() - 1];
                [bit_length(&above) as f64, bit_length(&below) as f64]
            }
            Power(base, times) => base.log_bounds(roots).map(|log| log * *times as f64),
            Root(radicand, index) => {
                roots.insert((radicand, *index));
                let [above, below] = radicand.log_bounds(roots);
                [(above + (index - 1) as f64 * below) / *index as f64, below]
            }
            Sum(left, right)
            | Difference(left, right)
            | Product(left, right)
            | Quotient(left, right) => {
                let ([u1, l1], [u2, l2]) = (left.log_bounds(roots), right.log_bounds(roots));
                match *self.operation {
                    Product(..) => [u1 + u2, l1 + l2],
                    Quotient(..) => [u1 + l2, l1 + u2],
                    _ => {
                        let (one, other) = (u1 + l2, l1 + u2);
                        [one.max(other) + (1.0 + (-(one - other).abs()).exp2()).log2(), l1 + l2]
                    }
                }
            }
        }
    }

    /// Gives `None` where so few places cannot tell a divisor from zero, or let a power run away.
    fn enclose(&self, places: usize) -> Option<Ends> {
        let product = |left: &Ends, right: &Ends| corners(left, right, |x, y| (x * y) >> places);
        Some(match &*self.operation {
            Operation::Number(number) => {
                let scaled = (number.numerator() << places) / number.denominator();
                [&scaled - 1, scaled + 1]
            }
            Operation::Sum(left, right) => {
                let ([a, b], [c, d]) = (left.enclose(places)?, right.enclose(places)?);
                [a + c, b + d]
            }
            Operation::Difference(left, right) => {
                let ([a, b], [c, d]) = (left.enclose(places)?, right.enclose(places)?);
                [a - d, b - c]
            }
            Operation::Product(left, right) => {
                product(&left.enclose(places)?, &right.enclose(places)?)
            }
            Operation::Quotient(left, right) => {
                let has_sign = |[low, high]: &Ends| *low > Integer::ZERO || *high < Integer::ZERO;
                let divisor = right.enclose(places).filter(has_sign)?;
                corners(&left.enclose(places)?, &divisor, |x, y| (x << places) / y)
            }
            Operation::Power(base, times) => {
                let base = base.enclose(places)?;
                let mut power = [Integer::ONE << places, Integer::ONE << places];
                for bit in (0..usize::BITS - times.leading_zeros()).rev() {
                    power = product(&power, &power);
                    if times >> bit & 1 == 1 {
                        power = product(&power, &base);
                    }
                    if power.iter().any(|end| bit_length(end) > 2 * places) {
                        return None;
                    }
                }
                power
            }
            Operation::Root(radicand, index) => {
                let root = |end: Integer| {
                    (end.max(Integer::ZERO) << (places * (index - 1))).nth_root(*index)
                };
                let [low, high] = radicand.enclose(places)?.map(root);
                [low, high + 1]
            }
        })
    }
}

/// A bound on the degree of the field that holds the roots, each given as a radicand and an index.
fn degree(roots: &FxHashSet<(&Radical, usize)>) -> f64 {
    const LARGEST_TRIAL: u64 = 100;
    // The square roots of many fractions often lie in the field of those of a few primes.
    let mut factors = FxHashSet::default();
    let mut others = 1.0;
    for (radicand, index) in roots {
        match &*radicand.operation {
            Operation::Number(number)
                if *index == 2
                    && let Ok(mut rest @ 1..) =
                        u64::try_from(number.numerator() * number.denominator()) =>
            {
                for trial in 2..=LARGEST_TRIAL {
                    while rest.is_multiple_of(trial) {
                        rest /= trial;
                        factors.insert(trial);
                    }
                }
                factors.extend((rest > 1).then_some(rest));
            }
            _ => others *= *index as f64,
        }
    }
    let product_of_indices = roots.iter().map(|(_, index)| *index as f64).product();
    (others * (factors.len() as f64).exp2()).min(product_of_indices)
}

/// The range of an operation that is monotone in each operand, and may round either way.
fn corners(left: &Ends, right: &Ends, operation: impl Fn(&Integer, &Integer) -> Integer) -> Ends {
    let mut values = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| operation(&left[x], &right[y]));
    values.sort();
    let [least, .., most] = values;
    [least - 1, most + 1]
}
