//! The Bernstein basis on a product of simplices, of one degree in each.
//!
//! The variables of a *block* are the weights on the corners of its simplex. A *term* is the chance
//! of one outcome when each block draws `degree` corners by its weights. So a polynomial is a mean
//! of its coefficients, and lies between the least and the greatest. All but the last variable of
//! each block are *free*, and a point is given by those.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use crate::math::{Budget, Integer, Interval, Matrix, Real, Stop};

/// A term lists `(variable, exponent)` in rising order of variables, without exponents of zero.
type Factors = Vec<(usize, usize)>;

pub struct Basis {
    pub sizes: Vec<usize>,
    pub degree: usize,
    pub blocks: Vec<Range<usize>>,
    pub free: Vec<usize>,
    pub terms: Vec<Factors>,
    weights: Vec<Integer>,
    rough_weights: Vec<Interval>,
    /// Each ordered pair of variables has runs of terms that differ only in how the two share a
    /// power.
    lines: Vec<OnceLock<Vec<Vec<usize>>>>,
}

impl Basis {
    /// In degree 1, the terms come with the first block's variable changing slowest.
    pub fn new(sizes: Vec<usize>, degree: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut blocks = Vec::new();
        let mut variables = 0;
        let mut terms = vec![(Factors::new(), Integer::ONE)];
        for size in &sizes {
            let draws = draws(variables..variables + size, degree, budget)?;
            let pairs = terms.iter().flat_map(|term| draws.iter().map(move |draw| (term, draw)));
            terms = pairs
                .map(|(term, draw)| ([&term.0[..], &draw.0].concat(), &term.1 * &draw.1))
                .collect();
            blocks.push(variables..variables + size);
            variables += size;
        }
        let (terms, weights): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
        Ok(Self {
            free: blocks.iter().flat_map(|block| block.start..block.end - 1).collect(),
            rough_weights: weights.iter().map(|weight| Interval::scaled(weight, 0)).collect(),
            lines: vec![OnceLock::new(); variables * variables],
            sizes,
            degree,
            blocks,
            terms,
            weights,
        })
    }

    pub fn total_degree(&self) -> usize {
        self.degree * self.blocks.len()
    }

    pub fn variables(&self) -> usize {
        self.free.len() + self.blocks.len()
    }

    pub fn exponent(&self, term: usize, variable: usize) -> usize {
        self.terms[term].iter().find(|factor| factor.0 == variable).map_or(0, |factor| factor.1)
    }

    /// Returns every variable, from the free ones. `rest` gives a block's last from its others.
    pub fn completed_by<T: Clone>(&self, mut free: &[T], rest: impl Fn(&[T]) -> T) -> Vec<T> {
        let mut point = Vec::with_capacity(self.variables());
        for size in &self.sizes {
            let own;
            (own, free) = free.split_at(size - 1);
            point.extend_from_slice(own);
            point.push(rest(own));
        }
        point
    }

    pub fn completed<T: Real>(&self, free: &[T]) -> Vec<T> {
        self.completed_by(free, |own| {
            own.iter().fold(T::of(Interval::ONE), |rest, &share| rest - share)
        })
    }

    /// Returns the point whose variables are in proportion to `weights` in each block.
    pub fn normalised(&self, weights: &[f64]) -> Vec<f64> {
        let shares = |block: &Range<usize>| {
            let total: f64 = weights[block.clone()].iter().sum();
            weights[block.start..block.end - 1].iter().map(move |weight| weight / total)
        };
        self.blocks.iter().flat_map(shares).collect()
    }

    /// Evaluates some polynomials where every variable is given, and their slopes along each.
    pub fn evaluate<T: Real>(
        &self,
        polynomials: &Matrix<Interval>,
        rows: Range<usize>,
        point: &[T],
    ) -> (Vec<T>, Matrix<T>) {
        let zero = T::of(Interval::ZERO);
        let one = T::of(Interval::ONE);
        let stride = self.degree + 1;
        let mut powers = Vec::with_capacity(point.len() * stride);
        for &base in point {
            powers
                .extend(std::iter::successors(Some(one), |&power| Some(power * base)).take(stride));
        }
        let mut values = vec![zero; rows.len()];
        let mut slopes = vec![zero; rows.len() * point.len()];
        let mut partials = Vec::new();
        for (term, factors) in self.terms.iter().enumerate() {
            partials.clear();
            let mut before = T::of(self.rough_weights[term]);
            let mut after = one;
            for &(variable, exponent) in factors {
                let derivative = T::of(Interval::point(exponent as f64))
                    * powers[variable * stride + exponent - 1];
                partials.push(if exponent == 1 { before } else { before * derivative });
                before = before * powers[variable * stride + exponent];
            }
            for (partial, &(variable, exponent)) in partials.iter_mut().zip(factors).rev() {
                *partial = *partial * after;
                after = after * powers[variable * stride + exponent];
            }
            for (place, row) in rows.clone().enumerate() {
                let coefficient = T::of(polynomials[(row, term)]);
                values[place] = values[place] + coefficient * before;
                for (&partial, &(variable, _)) in partials.iter().zip(factors) {
                    let slope = &mut slopes[place * point.len() + variable];
                    *slope = *slope + coefficient * partial;
                }
            }
        }
        (values, Matrix::new(rows.len(), point.len(), slopes))
    }

    /// Evaluates exactly where each variable is `a + b√radicand`, as such pairs `[a, b]`.
    pub fn evaluate_exactly(
        &self,
        polynomials: &Matrix<Integer>,
        point: &[[Integer; 2]],
        radicand: &Integer,
        budget: &Budget,
    ) -> Result<Vec<[Integer; 2]>, Stop> {
        let times = |[a, b]: &[Integer; 2], [c, d]: &[Integer; 2]| {
            [a * c + b * d * radicand, a * d + b * c]
        };
        let mut powers = Vec::new();
        for base in point {
            budget.check()?;
            let own = std::iter::successors(Some(base.clone()), |power| Some(times(power, base)));
            powers.extend(own.take(self.degree));
        }
        let mut values = vec![[Integer::ZERO, Integer::ZERO]; polynomials.rows()];
        for (term, factors) in self.terms.iter().enumerate() {
            budget.check()?;
            let product = factors.iter().fold(
                [self.weights[term].clone(), Integer::ZERO],
                |product, (variable, exponent)| {
                    times(&product, &powers[variable * self.degree + exponent - 1])
                },
            );
            for (value, coefficient) in values.iter_mut().zip(polynomials.column(term)) {
                value
                    .iter_mut()
                    .zip(&product)
                    .for_each(|(part, product)| *part += coefficient * product);
            }
        }
        Ok(values)
    }

    /// Rewrites rows of coefficients for the simplex in which the corner `moved` has gone halfway
    /// to `kept`, by de Casteljau's method.
    pub fn halve<T>(&self, rows: &mut [T], [kept, moved]: [usize; 2], mean: impl Fn(&T, &T) -> T) {
        let lines = self.lines[kept * self.variables() + moved]
            .get_or_init(|| self.lines_along(kept, moved));
        for row in rows.chunks_mut(self.terms.len()) {
            for line in lines {
                for level in 1..line.len() {
                    for place in (level..line.len()).rev() {
                        row[line[place]] = mean(&row[line[place - 1]], &row[line[place]]);
                    }
                }
            }
        }
    }

    fn lines_along(&self, kept: usize, moved: usize) -> Vec<Vec<usize>> {
        let mut lines: BTreeMap<Factors, Vec<usize>> = BTreeMap::new();
        for (term, factors) in self.terms.iter().enumerate() {
            let others = factors.iter().filter(|factor| factor.0 != kept && factor.0 != moved);
            lines.entry(others.copied().collect()).or_default().push(term);
        }
        lines.values_mut().for_each(|line| line.sort_by_key(|&term| self.exponent(term, moved)));
        lines.into_values().filter(|line| line.len() > 1).collect()
    }
}

/// Lists each way to draw `count` of the variables, with the number of orders it can come in.
fn draws(
    variables: Range<usize>,
    count: usize,
    budget: &Budget,
) -> Result<Vec<(Factors, Integer)>, Stop> {
    let mut draws = Vec::new();
    let mut pending = vec![(variables.start, count, Factors::new(), Integer::ONE)];
    while let Some((variable, left, mut factors, mut orders)) = pending.pop() {
        budget.check()?;
        if left == 0 || variable + 1 == variables.end {
            factors.extend((left > 0).then_some((variable, left)));
            draws.push((factors, orders));
            continue;
        }
        for taken in 0..=left {
            let extended = factors.iter().copied().chain((taken > 0).then_some((variable, taken)));
            pending.push((variable + 1, left - taken, extended.collect(), orders.clone()));
            orders = orders * (left - taken) / (taken + 1);
        }
    }
    Ok(draws)
}
