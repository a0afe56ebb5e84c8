//! The two best-response polytopes of a game.
//!
//! With payoffs shifted to be positive, a player's polytope holds the weights on their own moves
//! against which no move of the opponent earns more than a fixed amount. Every move of the game is
//! a *label*, the first player's numbered first, and names one variable in each polytope: its
//! weight in its owner's, and how far it falls short of a best response in the other. A point
//! carries the labels whose variables are zero. Scaled to mixes, two points other than the origins
//! are an equilibrium just when they carry every label between them.

use itertools::Itertools;
use std::ops::Range;

use crate::math::parallel::{self, prelude::*};
use crate::math::polytope::{BitSet, Dictionary};
use crate::math::{
    Budget, Integer, Matrix, Rational, over_common_denominator, without_common_factor,
};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

pub type Pair = [Mix; 2];

pub struct Polytopes {
    /// Each player has a row `[bound, payoffs…]` for each move of the opponent.
    constraints: [Matrix<Integer>; 2],
}

impl Polytopes {
    pub fn of(game: &StrategicGame, budget: &Budget) -> Solved<Self> {
        Ok(Self {
            constraints: [constraints(game.view(1), budget)?, constraints(game.view(0), budget)?],
        })
    }

    pub fn labels(&self) -> usize {
        self.constraints[0].rows() + self.constraints[1].rows()
    }

    pub fn least_share(&self) -> usize {
        parallel::least_share(&self.constraints.each_ref().map(Matrix::rows))
    }

    /// The labels of a player's moves.
    pub fn moves(&self, player: usize) -> Range<usize> {
        let first_moves = self.constraints[1].rows();
        if player == 0 { 0..first_moves } else { first_moves..self.labels() }
    }

    pub fn owner(&self, label: usize) -> usize {
        usize::from(!self.moves(0).contains(&label))
    }

    /// A player's polytope, standing at its origin.
    pub fn origin(&self, player: usize) -> Dictionary {
        let slacks = self.moves(1 - player).collect();
        let weights = self.moves(player).collect();
        Dictionary::new(&self.constraints[player], slacks, weights, self.labels())
    }

    pub fn is_origin(&self, player: usize, vertex: &BitSet) -> bool {
        self.moves(player).all(|label| vertex.contains(label))
    }

    pub fn mixes(&self, player: usize, vertices: &[BitSet], budget: &Budget) -> Solved<Vec<Mix>> {
        let vertices = vertices.par_iter().with_min_len(self.least_share());
        vertices.map(|vertex| self.mix(player, vertex, budget)).collect()
    }

    /// The mix at a vertex other than the origin, from the equations of its best responses alone.
    pub fn mix(&self, player: usize, vertex: &BitSet, budget: &Budget) -> Solved<Mix> {
        let own = self.moves(player);
        let other = self.moves(1 - player);
        let support: Vec<usize> = own.clone().filter(|&label| !vertex.contains(label)).collect();
        let replies: Vec<usize> = other.clone().filter(|&label| vertex.contains(label)).collect();
        let equations = Matrix::from_fn(replies.len(), support.len() + 1, |row, column| {
            let column = if column == 0 { 0 } else { support[column - 1] - own.start + 1 };
            self.constraints[player][(replies[row] - other.start, column)].clone()
        });
        let mut dictionary = Dictionary::new(&equations, replies, support, self.labels());
        dictionary.move_to(vertex, budget)?;
        mix_of_weights(&dictionary, own, budget)
    }
}

/// Scales the weights of the labels `own`, at the dictionary's vertex, to add up to 1.
pub fn mix_of_weights(dictionary: &Dictionary, own: Range<usize>, budget: &Budget) -> Solved<Mix> {
    let rows = || dictionary.basic().iter().enumerate().filter(|(_, label)| own.contains(label));
    let total: Integer = rows().map(|(row, _)| dictionary.value(row)).sum();
    let mut mix = Mix::zeros(own.len());
    for (row, label) in rows() {
        budget.check()?;
        mix[label - own.start] = Rational::from_integers(dictionary.value(row), total.clone());
    }
    Ok(mix)
}

/// Finds enough corners of two sets to make `most` pairs. `corners(player, n)` gives up to `n` of
/// one set. Where both sets are huge, neither is listed much beyond the square root of `most`.
pub fn enough_corners<T>(
    most: usize,
    corners: impl Fn(usize, usize) -> Solved<Vec<T>>,
) -> Solved<[Vec<T>; 2]> {
    let sample = most.isqrt();
    let seconds = corners(1, sample)?;
    let firsts =
        if seconds.is_empty() { Vec::new() } else { corners(0, most.div_ceil(seconds.len()))? };
    if seconds.len() < sample || firsts.is_empty() || firsts.len() * sample >= most {
        return Ok([firsts, seconds]);
    }
    let seconds = corners(1, most.div_ceil(firsts.len()))?;
    Ok([firsts, seconds])
}

/// Pairs each of `firsts` with each of `seconds`, up to `most` pairs.
pub fn all_pairs(
    firsts: &[Mix],
    seconds: &[Mix],
    most: usize,
    budget: &Budget,
) -> Solved<Vec<Pair>> {
    let pairs = firsts.iter().cartesian_product(seconds).map(<[&Mix; 2]>::from);
    pairs.take(most).map(|pair| Ok(budget.check().map(|()| pair.map(Mix::clone))?)).collect()
}

/// The lowest payoff, and how far the highest is above it, or 1 if all are equal.
pub fn lowest_and_range(view: &Matrix) -> (Rational, Rational) {
    let lowest = view.cells().iter().min().cloned().unwrap_or_default();
    let range = view.cells().iter().max().map(|highest| highest - &lowest);
    (lowest, range.filter(Rational::is_positive).unwrap_or(Rational::ONE))
}

/// Shifting by the payoffs' own range makes the integers the same in whatever unit they were given.
pub fn constraints(view: &Matrix, budget: &Budget) -> Solved<Matrix<Integer>> {
    let (lowest, unit) = lowest_and_range(view);
    let shift = &unit - lowest;
    let mut cells = Vec::with_capacity(view.rows() * (view.columns() + 1));
    for own in 0..view.rows() {
        budget.check()?;
        let shifted = view.row(own).iter().map(|payoff| payoff + &shift);
        let row: Vec<Rational> = std::iter::once(unit.clone()).chain(shifted).collect();
        cells.extend(without_common_factor(over_common_denominator(&row).0));
    }
    Ok(Matrix::new(view.rows(), view.columns() + 1, cells))
}
