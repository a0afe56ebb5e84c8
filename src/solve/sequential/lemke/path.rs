//! Complementary pivoting from no progress to full progress, in the revised form: a pivot costs one sparse
//! solve. Ties are broken lexicographically, first by the problem's two perturbations, which are kept up to
//! date and nearly always suffice, and then by the columns of the inverse.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::inverse::{Column, Inverse};
use super::problem::Problem;
use super::shadow::Number;
use crate::math::Allowance;
use crate::solve::Solved;

/// Factoring afresh shortens the solves, and clears the errors that floats have gathered.
const PIVOTS_PER_FACTORING: usize = 64;

pub struct End<N> {
    pub unknowns: Vec<N>,
    pub slacks: Vec<N>,
}

/// `None` if the path breaks off or runs in a circle, which only rounding can cause.
pub fn follow<N: Number>(problem: &Problem, allowance: &mut Allowance) -> Solved<Option<End<N>>> {
    let mut basis = Basis::<N>::new(problem, allowance)?;
    let mut entering = Variable::Progress;
    let mut seen = FxHashSet::default();
    loop {
        for _ in 0..PIVOTS_PER_FACTORING {
            let column = basis.solved_column(entering, allowance)?;
            let Some(row) = basis.blocking_row(&column, allowance)? else { return Ok(None) };
            entering = match basis.pivot(row, entering, column, allowance)? {
                Variable::Remainder => return Ok(Some(basis.end())),
                Variable::Slack(pair) => Variable::Unknown(pair),
                Variable::Unknown(pair) => Variable::Slack(pair),
                Variable::Progress => return Ok(None),
            };
        }
        basis.variables.sort_unstable();
        if !seen.insert(FxBuildHasher.hash_one((&basis.variables, entering))) || !basis.factor(allowance)? {
            return Ok(None);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Variable {
    Slack(usize),
    /// `1 - progress`.
    Remainder,
    Unknown(usize),
    Progress,
}

/// There is an equation for each slack, and a last one for the remainder.
struct Basis<N> {
    pairs: usize,
    /// Those of the unknowns, and then that of the progress.
    columns: Vec<Column<N>>,
    /// The right-hand side and its perturbations, and what they give the variable of each row.
    targets: [Vec<N>; 3],
    values: [Vec<N>; 3],
    variables: Vec<Variable>,
    inverse: Inverse<N>,
}

impl<N: Number> Basis<N> {
    fn new(problem: &Problem, allowance: &mut Allowance) -> Solved<Self> {
        let (pairs, mut memory) = (problem.slacks.len(), allowance.budget().allowance(super::TABLEAU));
        let mut columns = vec![Column::new(); pairs + 1];
        for (row, slack) in problem.slacks.iter().enumerate() {
            allowance.budget().check()?;
            let terms = slack.terms.iter().map(|(unknown, coefficient)| (*unknown, coefficient));
            for (column, coefficient) in
                terms.chain([(pairs, &slack.drift)]).filter(|(_, entry)| !entry.is_zero())
            {
                memory.hold(size_of::<(usize, N)>())?;
                columns[column].push((row, N::of(&-coefficient)));
            }
        }
        columns[pairs].push((pairs, N::ONE));
        let constants = problem.slacks.iter().map(|slack| N::of(&slack.constant)).chain([N::ONE]).collect();
        let [first, second] =
            problem.perturbations().map(|raised| raised.iter().map(N::of).chain([N::default()]).collect());
        let targets = [constants, first, second];
        let variables = (0..pairs).map(Variable::Slack).chain([Variable::Remainder]).collect();
        Ok(Self {
            pairs,
            columns,
            values: targets.clone(),
            targets,
            variables,
            inverse: Inverse::identity(allowance.budget()),
        })
    }

    fn column(&self, variable: Variable) -> Column<N> {
        match variable {
            Variable::Slack(pair) => vec![(pair, N::ONE)],
            Variable::Remainder => vec![(self.pairs, N::ONE)],
            Variable::Unknown(pair) => self.columns[pair].clone(),
            Variable::Progress => self.columns[self.pairs].clone(),
        }
    }

    /// How fast each row's variable falls as this one rises.
    fn solved_column(&self, variable: Variable, allowance: &mut Allowance) -> Solved<Vec<N>> {
        let mut rates = vec![N::default(); self.variables.len()];
        self.column(variable).into_iter().for_each(|(row, entry)| rates[row] = entry);
        self.inverse.solve(&mut rates, allowance)?;
        Ok(rates)
    }

    /// The row whose variable reaches 0 first. The end of the path wins a tie.
    fn blocking_row(&self, rates: &[N], allowance: &mut Allowance) -> Solved<Option<usize>> {
        let zero = N::default();
        let mut tied: Vec<usize> =
            (0..rates.len()).filter(|&row| rates[row].compare(&zero).is_gt()).collect();
        keep_least_ratios(&mut tied, &self.values[0], rates, allowance)?;
        if let Some(&row) = tied.iter().find(|&&row| self.variables[row] == Variable::Remainder) {
            return Ok(Some(row));
        }
        for perturbation in &self.values[1..] {
            keep_least_ratios(&mut tied, perturbation, rates, allowance)?;
        }
        for pair in 0..self.pairs {
            if tied.len() <= 1 {
                break;
            }
            keep_least_ratios(
                &mut tied,
                &self.solved_column(Variable::Slack(pair), allowance)?,
                rates,
                allowance,
            )?;
        }
        Ok(tied.first().copied())
    }

    /// Returns the variable that leaves.
    fn pivot(
        &mut self,
        row: usize,
        entering: Variable,
        rates: Vec<N>,
        allowance: &mut Allowance,
    ) -> Solved<Variable> {
        allowance.spend(2 * rates.len())?;
        let scale = rates[row].reciprocal();
        for values in self.values.iter_mut().filter(|values| !values[row].is_zero()) {
            let rise = values[row].times(&scale);
            for (value, rate) in values.iter_mut().zip(&rates).filter(|(_, rate)| !rate.is_zero()) {
                allowance.spend(rise.steps() + rate.steps())?;
                value.subtract_product(&rise, rate);
            }
            values[row] = rise;
        }
        self.inverse.exchange(row, rates)?;
        Ok(std::mem::replace(&mut self.variables[row], entering))
    }

    /// The variables may be in any order. False if they are no basis.
    fn factor(&mut self, allowance: &mut Allowance) -> Solved<bool> {
        let columns = self.variables.iter().map(|&variable| self.column(variable)).collect();
        let Some((inverse, rows)) = Inverse::of(columns, allowance)? else { return Ok(false) };
        rows.into_iter()
            .zip(self.variables.clone())
            .for_each(|(row, variable)| self.variables[row] = variable);
        (self.inverse, self.values) = (inverse, self.targets.clone());
        self.values.iter_mut().try_for_each(|values| self.inverse.solve(values, allowance))?;
        Ok(true)
    }

    fn end(&self) -> End<N> {
        let zeros = vec![N::default(); self.pairs];
        let mut end = End { unknowns: zeros.clone(), slacks: zeros };
        for (variable, value) in self.variables.iter().zip(&self.values[0]) {
            match *variable {
                Variable::Slack(pair) => end.slacks[pair] = value.clone(),
                Variable::Unknown(pair) => end.unknowns[pair] = value.clone(),
                Variable::Remainder | Variable::Progress => {}
            }
        }
        end
    }
}

fn keep_least_ratios<N: Number>(
    rows: &mut Vec<usize>,
    tops: &[N],
    bottoms: &[N],
    allowance: &mut Allowance,
) -> Solved<()> {
    let mut kept = 0;
    for index in 0..rows.len() {
        let (row, least) = (rows[index], rows[0]);
        allowance.spend(2 * (tops[row].steps() + bottoms[row].steps()))?;
        match tops[row].times(&bottoms[least]).compare(&tops[least].times(&bottoms[row])) {
            Ordering::Greater => continue,
            Ordering::Less => kept = 0,
            Ordering::Equal => {}
        }
        rows[kept] = row;
        kept += 1;
    }
    rows.truncate(kept);
    Ok(())
}
