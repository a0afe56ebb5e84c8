//! Games whose payoffs are formulas, or whose moves are real numbers.

use itertools::Itertools;

use super::profiles::all_profiles;
use super::strategic::StrategicGame;
use crate::math::algebra::{Condition, Formula, Point};

/// A player's own moves are the rows, and what the others do the columns.
pub type View = Vec<Vec<Formula>>;

#[derive(Clone, PartialEq)]
pub struct FormulaGame {
    pub shape: Vec<usize>,
    /// Each profile has a payoff for each player. The first player's move varies slowest.
    pub cells: Vec<Vec<Formula>>,
}

/// The real numbers between two ends, both included.
#[derive(Clone, PartialEq)]
pub struct Interval {
    pub from: Formula,
    pub to: Option<Formula>,
}

/// What a choice is made from.
#[derive(Clone, PartialEq)]
pub enum Domain {
    Listed(usize),
    Real(Interval),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Move {
    Listed(usize),
    Real(Formula),
}

/// The moves that are played, each with its probability.
pub type Lottery = Vec<(Move, Formula)>;

impl Interval {
    pub fn bounds(&self, number: &Formula) -> Vec<Condition> {
        let upper = self.to.iter().map(|to| Condition::at_least(to, number));
        [Condition::at_least(number, &self.from)].into_iter().chain(upper).collect()
    }
}

impl Domain {
    pub fn is_real(&self) -> bool {
        matches!(self, Self::Real(_))
    }

    pub fn first(&self) -> Move {
        match self {
            Self::Listed(_) => Move::Listed(0),
            Self::Real(interval) => Move::Real(interval.from.clone()),
        }
    }
}

impl Move {
    /// A move on an interval has the place 0.
    pub fn place(&self) -> usize {
        if let Self::Listed(place) = self { *place } else { 0 }
    }

    /// A listed move counts as its place.
    pub fn number(&self) -> Formula {
        match self {
            Self::Listed(place) => (*place).into(),
            Self::Real(number) => number.clone(),
        }
    }
}

/// The view of the other player in a zero-sum game.
pub fn opposed(view: &View) -> View {
    (0..view[0].len()).map(|reply| view.iter().map(|row| -&row[reply]).collect()).collect()
}

impl FormulaGame {
    pub fn from_fn(shape: Vec<usize>, cell: impl FnMut(Vec<usize>) -> Vec<Formula>) -> Self {
        Self { cells: all_profiles(&shape).map(cell).collect(), shape }
    }

    /// Tells it apart from any other game.
    pub fn key(&self) -> Vec<Formula> {
        self.cells
            .iter()
            .flatten()
            .cloned()
            .chain(self.shape.iter().map(|&moves| moves.into()))
            .chain([self.shape.len().into()])
            .collect()
    }

    pub fn profiles(&self) -> impl Iterator<Item = Vec<usize>> {
        all_profiles(&self.shape)
    }

    pub fn cell(&self, profile: &[usize]) -> &[Formula] {
        let places = profile.iter().zip(&self.shape);
        &self.cells[places.fold(0, |place, (choice, moves)| place * moves + choice)]
    }

    /// Whether the payoffs have one sum in every cell, whatever the letters are.
    pub fn has_constant_sum(&self) -> bool {
        self.cells.iter().map(|cell| cell.iter().sum::<Formula>()).all_equal()
    }

    pub fn view(&self, player: usize) -> View {
        let mut rows = vec![Vec::new(); self.shape[player]];
        for (profile, cell) in self.profiles().zip(&self.cells) {
            rows[profile[player]].push(cell[player].clone());
        }
        rows
    }

    pub fn restricted(&self, kept: &[Vec<usize>]) -> Self {
        Self::from_fn(kept.iter().map(Vec::len).collect(), |profile| {
            self.cell(&profile.iter().zip(kept).map(|(&place, own)| own[place]).collect_vec())
                .into()
        })
    }

    /// The game with numbers for its letters, unless one of them is irrational there.
    pub fn at(&self, point: &Point) -> Option<StrategicGame> {
        let fill = |profile: &[usize], payoffs: &mut [_]| {
            let mut pairs = payoffs.iter_mut().zip(self.cell(profile));
            pairs.try_for_each(|(payoff, own)| point.value(own).map(|own| *payoff = own)).ok_or(())
        };
        StrategicGame::try_from_cells(self.shape.clone(), fill).ok()
    }
}
