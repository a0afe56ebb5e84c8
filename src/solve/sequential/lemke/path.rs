//! Complementary pivoting from no progress to full progress, in the revised form: a pivot costs one
//! sparse solve. Ties are broken lexicographically, first by the problem's two perturbations, which
//! are kept up to date and nearly always suffice, and then by the columns of the inverse.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::TABLEAU;
use super::problem::Problem;
use super::shadow::Number;
use crate::math::linear::sparse::{
    Entry, Inverse, Limits, Lines, SparseFactors, Vector, entry_at, to_dense,
};
use crate::math::{Allowance, Failure};
use crate::solve::Solved;

/// Factoring afresh shortens the solves, and clears the errors that floats have gathered.
const PIVOTS_PER_FACTORING: usize = 64;
/// An entry of the factors is kept by row and by column, and more often while they are found.
const COPIES_PER_ENTRY: usize = 4;

pub struct End<N> {
    pub unknowns: Vec<N>,
    pub slacks: Vec<N>,
}

/// Returns `None` if the path breaks off or runs in a circle, which only rounding can cause.
pub fn follow<N: Number>(problem: &Problem, allowance: &mut Allowance) -> Solved<Option<End<N>>> {
    let mut basis = Basis::<N>::new(problem, allowance)?;
    // Progress is the last unknown, and its slack is `1 - progress`.
    let progress = problem.slacks.len();
    let size = progress + 1;
    let mut entering = size + progress;
    let mut seen = FxHashSet::default();
    loop {
        for _ in 0..PIVOTS_PER_FACTORING {
            let rates = basis.rates(entering)?;
            let Some(row) = basis.blocking_row(&rates)? else { return Ok(None) };
            let left = basis.pivot(row, entering, &rates)?;
            // The path ends when the last slack leaves, and breaks off if the progress does.
            if left % size == progress {
                return Ok((left == progress).then(|| basis.end()));
            }
            entering = (left + size) % (2 * size);
        }
        basis.variables.sort_unstable();
        if !seen.insert(FxBuildHasher.hash_one((&basis.variables, entering))) || !basis.factor()? {
            return Ok(None);
        }
    }
}

/// A variable is the number of its column. The slacks come first, and then the unknowns in the
/// same order.
type Variable = usize;

/// There is an equation for each slack, that of the progress included.
struct Basis<'a, N> {
    columns: Lines<N>,
    /// These are the right-hand side and its two perturbations.
    targets: [Vector<N>; 3],
    /// Each target gives the variable of each row this value.
    values: [Vec<N>; 3],
    variables: Vec<Variable>,
    inverse: Inverse<N>,
    inverse_memory: Allowance,
    allowance: &'a mut Allowance,
}

impl<'a, N: Number> Basis<'a, N> {
    fn new(problem: &Problem, allowance: &'a mut Allowance) -> Solved<Self> {
        let progress = problem.slacks.len();
        let size = progress + 1;
        let column = |unknown: usize| (size + unknown) as u32;
        let mut rows = Lines::default();
        for (row, slack) in (0..).zip(&problem.slacks) {
            allowance.budget().check()?;
            let terms = slack.terms.iter().map(|(unknown, coefficient)| (*unknown, coefficient));
            let terms =
                terms.chain([(progress, &slack.drift)]).filter(|(_, entry)| !entry.is_zero());
            rows.push(
                terms
                    .map(|(unknown, entry)| (column(unknown), N::of(&-entry)))
                    .chain([(row, N::ONE)]),
            );
        }
        rows.push([(progress as u32, N::ONE), (column(progress), N::ONE)]);
        let constants =
            problem.slacks.iter().map(|slack| N::of(&slack.constant)).chain([N::ONE]).collect();
        let [first, second] = problem
            .perturbations()
            .map(|raised| raised.iter().map(N::of).chain([N::default()]).collect());
        let values: [Vec<N>; 3] = [constants, first, second];
        Ok(Self {
            columns: rows.transposed(2 * size),
            targets: values.clone().map(|values| (0..).zip(values).collect()),
            values,
            variables: (0..size).collect(),
            inverse: Inverse::identity(size),
            inverse_memory: allowance.budget().allowance(TABLEAU),
            allowance,
        })
    }

    /// Returns how fast each row's variable falls as this one rises.
    fn rates(&mut self, variable: Variable) -> Solved<Vector<N>> {
        let column = self.columns.line(variable);
        self.inverse.express(column, |factor, line| spend(self.allowance, factor, line))
    }

    /// Finds the row whose variable reaches 0 first. The end of the path wins a tie.
    fn blocking_row(&mut self, rates: &[Entry<N>]) -> Solved<Option<usize>> {
        let size = self.variables.len();
        let falling = rates.iter().filter(|(_, rate)| rate.compare(&N::default()).is_gt());
        let mut tied: Vec<_> = falling.map(|(row, rate)| (*row as usize, rate)).collect();
        keep_least_ratios(&mut tied, &self.values[0], self.allowance)?;
        if let Some(&(row, _)) = tied.iter().find(|(row, _)| self.variables[*row] == size - 1) {
            return Ok(Some(row));
        }
        for perturbation in &self.values[1..] {
            keep_least_ratios(&mut tied, perturbation, self.allowance)?;
        }
        for slack in 0..size - 1 {
            if tied.len() <= 1 {
                break;
            }
            let column = to_dense(self.rates(slack)?, size);
            keep_least_ratios(&mut tied, &column, self.allowance)?;
        }
        Ok(tied.first().map(|&(row, _)| row))
    }

    /// Returns the variable that leaves.
    fn pivot(&mut self, row: usize, entering: Variable, rates: &[Entry<N>]) -> Solved<Variable> {
        let scale = entry_at(rates, row).reciprocal();
        for values in self.values.iter_mut().filter(|values| !values[row].is_negligible()) {
            let rise = values[row].times(&scale);
            spend(self.allowance, &rise, rates)?;
            rates.iter().for_each(|(at, rate)| values[*at as usize].subtract_product(&rise, rate));
            values[row] = rise;
        }
        self.inverse_memory.hold(rates.iter().map(bytes).sum())?;
        self.inverse.exchange(row, rates);
        Ok(std::mem::replace(&mut self.variables[row], entering))
    }

    /// The variables may be in any order. Returns whether they are a basis.
    fn factor(&mut self) -> Solved<bool> {
        let size = self.variables.len();
        let budget = self.allowance.budget();
        let column = |&variable| self.columns.line(variable).iter().cloned();
        let columns = self.variables.iter().map(column).collect();
        let limit = budget.memory_allowance();
        let limits =
            Limits { work: usize::MAX, entries: limit / COPIES_PER_ENTRY / size_of::<Entry<N>>() };
        let factors = SparseFactors::new(&columns, size, limits, budget)?
            .ok_or(Failure::NeedsMemory { what: TABLEAU, limit })?;
        if factors.rank() < size {
            return Ok(false);
        }
        self.inverse_memory = budget.allowance(TABLEAU);
        self.inverse_memory.hold(factors.entries().map(bytes).sum())?;
        self.allowance.spend(factors.work * N::ONE.steps())?;
        self.inverse = Inverse::new(factors);
        for (values, target) in self.values.iter_mut().zip(&self.targets) {
            let meter = |factor: &N, line: &[_]| spend(self.allowance, factor, line);
            *values = to_dense(self.inverse.express(target, meter)?, size);
        }
        Ok(true)
    }

    fn end(&self) -> End<N> {
        let size = self.variables.len();
        let mut all = vec![N::default(); 2 * size];
        for (&variable, value) in self.variables.iter().zip(&self.values[0]) {
            all[variable] = value.clone();
        }
        End { slacks: all[..size - 1].to_vec(), unknowns: all[size..2 * size - 1].to_vec() }
    }
}

/// Counts the work of subtracting a multiple of a line.
fn spend<N: Number>(allowance: &mut Allowance, factor: &N, line: &[Entry<N>]) -> Solved<()> {
    allowance.spend(1 + line.iter().map(|(_, entry)| entry.steps() + factor.steps()).sum::<usize>())
}

fn bytes<N: Number>(entry: &Entry<N>) -> usize {
    size_of_val(entry) + entry.1.heap_bytes()
}

/// Keeps the rows with the least of `tops` over their rate.
fn keep_least_ratios<N: Number>(
    rows: &mut Vec<(usize, &N)>,
    tops: &[N],
    allowance: &mut Allowance,
) -> Solved<()> {
    let mut kept = 0;
    for index in 0..rows.len() {
        let (row, rate) = rows[index];
        let (least, least_rate) = rows[0];
        allowance.spend(2 * (tops[row].steps() + rate.steps()))?;
        match tops[row].times(least_rate).compare(&tops[least].times(rate)) {
            Ordering::Greater => continue,
            Ordering::Less => kept = 0,
            Ordering::Equal => {}
        }
        rows[kept] = rows[index];
        kept += 1;
    }
    rows.truncate(kept);
    Ok(())
}
