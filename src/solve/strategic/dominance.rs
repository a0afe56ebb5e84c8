//! Dominant and dominated moves, and their repeated removal.
//!
//! Whether a mix dominates a move is a linear program, but few moves need one. Pure dominators are
//! found by comparison, and most other moves are cleared by a belief to which they are the best
//! response: a single column, or a few that fictitious play suggests and exact sums confirm.
//! A dominated move is never needed to dominate another, so each is dropped as soon as it is found.

use super::programs::{never_losing, optimum_if_any};
use super::zero_sum::{self, Optimum};
use crate::math::floats::last_highest;
use crate::math::{Budget, Failure, Fractions, Matrix, Rational, require_at_most};
use crate::model::mix::Mix;
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::solve::Solved;
use itertools::Itertools;
use std::cmp::Reverse;

/// The rounds of fictitious play to spend on a move before turning to a linear program.
const GUESSES: usize = 200;

/// Up to this many payoffs in a view, dominance is quick enough for a report or for worked steps.
pub const MOST_SURVEYED_PAYOFFS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dominance {
    /// The dominating payoffs are always greater.
    Strict,
    /// They are never less, and sometimes greater.
    Weak,
}

impl Dominance {
    fn holds(self, better: &[Rational], worse: &[Rational]) -> bool {
        let mut pairs = better.iter().zip(worse);
        match self {
            Self::Strict => pairs.all(|(a, b)| a > b),
            Self::Weak => pairs.all(|(a, b)| a >= b) && better != worse,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dominated {
    pub row: usize,
    pub by: Mix,
}

/// Each row that a mix uses is listed with its share.
type SparseMix = Vec<(usize, Rational)>;

/// The move that dominates every other, if there is one.
pub fn dominant(view: &Matrix, kind: Dominance, budget: &Budget) -> Solved<Vec<usize>> {
    // A dominator comes later in lexicographic order than what it dominates.
    let Some(last) = (0..view.rows()).max_by_key(|&row| view.row(row)) else {
        return Ok(Vec::new());
    };
    for other in (0..view.rows()).filter(|&other| other != last) {
        budget.check()?;
        if !kind.holds(view.row(last), view.row(other)) {
            return Ok(Vec::new());
        }
    }
    Ok(vec![last])
}

/// The dominated rows in order, each with a single move that dominates it or, failing that, a mix.
pub fn dominated(view: &Matrix, kind: Dominance, budget: &Budget) -> Solved<Vec<Dominated>> {
    let dominators = dominators(view, kind, budget)?;
    require_at_most(
        dominators.iter().flatten().count().saturating_mul(view.rows()),
        MAX_PAYOFFS,
        "shares in dominating mixes",
    )?;
    let spelled_out = |(row, dominator): (usize, Option<SparseMix>)| {
        Some(Dominated { row, by: Mix::sparse(view.rows(), dominator?) })
    };
    Ok(dominators.into_iter().enumerate().filter_map(spelled_out).collect())
}

/// The rows that a single other row dominates weakly, each with the first of the best such rows.
pub fn dominated_by_moves(view: &Matrix, budget: &Budget) -> Solved<Vec<Dominated>> {
    let order = dominators_first(view);
    let mut found = Vec::new();
    for row in 0..view.rows() {
        budget.check()?;
        let better =
            order.iter().find(|&&other| Dominance::Weak.holds(view.row(other), view.row(row)));
        found.extend(better.map(|&better| Dominated { row, by: Mix::pure(better, view.rows()) }));
    }
    Ok(found)
}

/// The rows that `dominated` leaves out, in order. It needs no room for the dominating mixes.
pub fn undominated(view: &Matrix, kind: Dominance, budget: &Budget) -> Solved<Vec<usize>> {
    let dominators = dominators(view, kind, budget)?;
    Ok(dominators.iter().positions(Option::is_none).collect())
}

/// Each player's moves that are left after repeatedly removing all dominated moves at once.
pub fn reduce(game: &StrategicGame, kind: Dominance, budget: &Budget) -> Solved<Vec<Vec<usize>>> {
    let mut kept = game.all_moves();
    let is_symmetric = game.is_symmetric();
    let mut current = game.clone();
    loop {
        let mut survivors: Vec<Vec<usize>> = Vec::new();
        for player in 0..game.players() {
            survivors.push(match survivors.first() {
                Some(first) if is_symmetric => first.clone(),
                _ => undominated(current.view(player), kind, budget)?,
            });
        }
        if survivors.iter().map(Vec::len).eq(current.shape().iter().copied()) {
            return Ok(kept);
        }
        for (kept, survivors) in kept.iter_mut().zip(&survivors) {
            *kept = survivors.iter().map(|&place| kept[place]).collect();
        }
        current = current.restricted(&survivors)?;
    }
}

/// In falling lexicographic order, a row comes after every row that dominates it.
fn dominators_first(view: &Matrix) -> Vec<usize> {
    (0..view.rows()).sorted_by_key(|&row| Reverse(view.row(row))).collect()
}

/// Finds what dominates each row, if anything does.
fn dominators(view: &Matrix, kind: Dominance, budget: &Budget) -> Solved<Vec<Option<SparseMix>>> {
    let mut found = vec![None; view.rows()];
    let order = dominators_first(view);
    // One of each set of equal rows stands for the rest.
    let alike = || order.chunk_by(|&a, &b| view.row(a) == view.row(b));
    let mut standing: Vec<usize> = Vec::new();
    for row in alike().map(|rows| rows[0]) {
        budget.check()?;
        match standing.iter().find(|&&other| kind.holds(view.row(other), view.row(row))) {
            Some(&other) => found[row] = Some(vec![(other, Rational::ONE)]),
            None => standing.push(row),
        }
    }

    let doubtful = never_best_in_a_column(view, &standing, kind);
    if !doubtful.is_empty() {
        let rough = view.map(Rational::to_f64);
        for (done, &row) in doubtful.iter().enumerate() {
            budget.report("moves", done as u64, Some(doubtful.len() as u64))?;
            let rivals: Vec<usize> = standing
                .iter()
                .copied()
                .filter(|&other| other != row && found[other].is_none())
                .collect();
            let is_cleared = promising_belief(&rough, row, &rivals)
                .is_some_and(|columns| is_best_response(view, row, &rivals, &columns, kind));
            if !is_cleared {
                found[row] = dominating_mix(view, row, &rivals, kind, budget)?;
            }
        }
    }
    for rows in alike() {
        rows[1..].iter().for_each(|&copy| found[copy] = found[rows[0]].clone());
    }
    Ok(found)
}

/// Keeps the `rows` that no single column clears. Against weak dominance, a tie clears nobody.
fn never_best_in_a_column(view: &Matrix, rows: &[usize], kind: Dominance) -> Vec<usize> {
    let mut is_cleared = vec![false; view.rows()];
    for column in 0..view.columns() {
        let top = rows.iter().map(|&row| &view[(row, column)]).max();
        let best = || rows.iter().filter(|&&row| Some(&view[(row, column)]) == top);
        if kind == Dominance::Strict || best().count() == 1 {
            best().for_each(|&row| is_cleared[row] = true);
        }
    }
    rows.iter().copied().filter(|&row| !is_cleared[row]).collect()
}

/// Columns, with repeats, over which `row` seems to total more than every rival. One side of the
/// fictitious play picks the columns that favour `row`, and the other the rivals that beat it.
fn promising_belief(rough: &Matrix<f64>, row: usize, rivals: &[usize]) -> Option<Vec<usize>> {
    let mut leads = vec![0.0; rough.columns()];
    let mut deficits = vec![0.0; rivals.len()];
    let mut columns = Vec::new();
    let mut strongest = *rivals.first()?;
    for _ in 0..GUESSES {
        for ((lead, own), other) in leads.iter_mut().zip(rough.row(row)).zip(rough.row(strongest)) {
            *lead += own - other;
        }
        let column = last_highest(&leads, 0..leads.len());
        columns.push(column);
        for (deficit, &rival) in deficits.iter_mut().zip(rivals) {
            *deficit += rough[(rival, column)] - rough[(row, column)];
        }
        let place = last_highest(&deficits, 0..rivals.len());
        if deficits[place] < 0.0 {
            return Some(columns);
        }
        strongest = rivals[place];
    }
    None
}

fn is_best_response(
    view: &Matrix,
    row: usize,
    rivals: &[usize],
    columns: &[usize],
    kind: Dominance,
) -> bool {
    let evenly = Fractions::new(&vec![Rational::ONE; columns.len()]);
    let total = |row: usize| evenly.scaled_dot(|place| &view[(row, columns[place])]);
    let own = total(row);
    rivals.iter().all(|&rival| {
        if kind == Dominance::Weak { total(rival) < own } else { total(rival) <= own }
    })
}

fn dominating_mix(
    view: &Matrix,
    row: usize,
    rivals: &[usize],
    kind: Dominance,
    budget: &Budget,
) -> Solved<Option<SparseMix>> {
    let leads = Matrix::from_fn(rivals.len(), view.columns(), |place, column| {
        &view[(rivals[place], column)] - &view[(row, column)]
    });
    let shares = if kind == Dominance::Weak {
        let (mut never_worse, totals) = never_losing(&leads, budget)?;
        let best = optimum_if_any(&mut never_worse, &totals, budget)?;
        best.filter(|best| best.value.is_positive()).map(|best| best.primal.to_rationals())
    } else {
        let Optimum { value, mixes: [mix, _] } = zero_sum::solve(&leads, budget)?.into_inner();
        value.is_positive().then_some(mix.into())
    };
    let Some(shares) = shares else { return Ok(None) };

    let weights = Fractions::new(&shares);
    let earned: Vec<Rational> = (0..view.columns())
        .map(|column| weights.scaled_dot(|place| &view[(rivals[place], column)]))
        .collect();
    let own: Vec<Rational> = view.row(row).iter().map(|payoff| weights.scale(payoff)).collect();
    if !weights.is_distribution() || !kind.holds(&earned, &own) {
        return Err(Failure::Unverified("a dominating mix"));
    }
    Ok(Some(rivals.iter().copied().zip(shares).filter(|(_, share)| !share.is_zero()).collect()))
}
