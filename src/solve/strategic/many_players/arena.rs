//! A game as a search sees it, with a *side* for each mix to be found: one for each player, or one
//! for all where they must play alike. It turns a support into its polynomial system.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::super::tally::Tally;
use super::proved::{Profile, always};
use super::{Goal, Support};
use crate::math::roots::{Basis, Root, System};
use crate::math::{Budget, Failure, Matrix, Rational};
use crate::model::profiles::{multiset_count, multiset_rank, next_multiset};
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

/// In the whole table, for a search and for a survey.
const MOST_PAYOFFS: [usize; 2] = [1_000_000, 50_000];
/// The coefficients of one system, times its degree in a block.
const MOST_COEFFICIENTS: usize = 30_000_000;
const MOST_CACHED_BASES: usize = 256;
const MOST_CACHED_TERMS: usize = 1_000;

pub struct Arena {
    game: StrategicGame,
    is_symmetric: bool,
    bases: Mutex<FxHashMap<Vec<usize>, Arc<Basis>>>,
}

impl Arena {
    pub fn full(game: &StrategicGame, goal: Goal) -> Solved<Self> {
        let limit = MOST_PAYOFFS[usize::from(matches!(goal, Goal::Survey(_)))];
        if game.profile_count().is_none_or(|profiles| profiles.saturating_mul(game.players()) > limit) {
            return Err(Failure::TooLarge { what: "payoffs in a search for mixed equilibria", limit });
        }
        let game = match game.is_stored_by_counts() {
            true => StrategicGame::from_fn(game.shape().to_vec(), |player, profile| {
                game.payoff(player, profile).clone()
            }),
            false => game.clone(),
        };
        Ok(Self { game, is_symmetric: false, bases: Mutex::default() })
    }

    /// The game is symmetric, and has at least two players.
    pub fn symmetric(game: &StrategicGame) -> Self {
        let by_counts = || {
            let (moves, mut profile, mut columns) = (game.shape()[0], vec![0; game.players()], vec![0]);
            while next_multiset(&mut profile[1..], moves) {
                columns.push(game.column_of(0, &profile));
            }
            let cell = |own, column: usize| game.view(0)[(own, columns[column])].clone();
            StrategicGame::symmetric(game.players(), Matrix::from_fn(moves, columns.len(), cell))
        };
        let game = if game.is_stored_by_counts() { game.clone() } else { by_counts() };
        Self { game, is_symmetric: true, bases: Mutex::default() }
    }

    /// The number of moves of each side.
    pub fn shape(&self) -> &[usize] {
        &self.game.shape()[..if self.is_symmetric { 1 } else { self.game.players() }]
    }

    pub fn view(&self, side: usize) -> &Matrix {
        self.game.view(side)
    }

    /// The degree of a payoff in each mix that it depends on.
    pub fn degree(&self) -> usize {
        if self.is_symmetric { self.game.players() - 1 } else { 1 }
    }

    /// The sides that the payoffs of `side` depend on.
    pub fn rivals(&self, side: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.shape().len()).filter(move |&other| self.is_symmetric || other != side)
    }

    /// The columns of the view of `side` that can come up when each side keeps to its `moves`.
    pub fn columns(&self, side: usize, moves: &Support) -> Vec<usize> {
        let mut columns = Vec::new();
        if self.is_symmetric && !moves[0].is_empty() {
            let mut places = vec![0; self.degree()];
            loop {
                let mut tally = Tally::default();
                Tally::of_sorted(&places)
                    .runs()
                    .iter()
                    .for_each(|&(place, count)| tally.add(moves[0][place], count));
                columns.push(tally.column());
                if !next_multiset(&mut places, moves[0].len()) {
                    break;
                }
            }
        } else if !self.is_symmetric {
            columns.push(0);
            for other in self.rivals(side) {
                let mut longer = Vec::with_capacity(columns.len() * moves[other].len());
                for column in columns {
                    longer.extend(moves[other].iter().map(|choice| column * self.shape()[other] + choice));
                }
                columns = longer;
            }
        }
        columns
    }

    /// Whether `choice` is a best response in a symmetric game when all the others play it.
    pub fn is_stable(&self, choice: usize) -> bool {
        let column = multiset_rank(&vec![choice; self.degree()]);
        self.view(0).column(column).all(|other| *other <= self.view(0)[(choice, column)])
    }

    /// A basis with a block for each of `sides`, in which each uses its moves in `support`.
    pub fn basis(&self, sides: &[usize], support: &Support, budget: &Budget) -> Solved<Arc<Basis>> {
        let sizes: Vec<usize> = sides.iter().map(|&side| support[side].len()).collect();
        let rows = self.shape().iter().map(|moves| moves - 1).sum::<usize>();
        let size = sizes.iter().try_fold(rows * self.degree(), |size, &moves| {
            size.checked_mul(multiset_count(moves, self.degree())?)
        });
        // Each coefficient of degree 1 takes as much memory as a dozen steps of a higher degree take time.
        let limit = MOST_COEFFICIENTS / if self.is_symmetric { 1 } else { 12 };
        if size.is_none_or(|size| size > limit) {
            return Err(Failure::TooLarge { what: "coefficients in the equations of one support", limit });
        }
        let cache = || self.bases.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(basis) = cache().get(&sizes) {
            return Ok(basis.clone());
        }
        let basis = Arc::new(Basis::new(sizes.clone(), self.degree(), budget)?);
        let mut cache = cache();
        if basis.terms().len() <= MOST_CACHED_TERMS && cache.len() < MOST_CACHED_BASES {
            cache.insert(sizes, basis.clone());
        }
        Ok(basis)
    }

    /// For each term of such a basis, the column of the view of `side` that it is the chance of.
    /// Sides without a block play the first move of their support.
    pub fn columns_of_terms(
        &self,
        side: usize,
        basis: &Basis,
        sides: &[usize],
        support: &Support,
    ) -> Vec<usize> {
        let mut profile: Vec<usize> = support.iter().map(|moves| moves[0]).collect();
        let column = |factors: &Vec<(usize, usize)>| {
            if self.is_symmetric {
                let mut tally = Tally::default();
                factors.iter().for_each(|&(variable, count)| tally.add(support[0][variable], count));
                return tally.column();
            }
            for ((&(variable, _), block), &other) in factors.iter().zip(basis.blocks()).zip(sides) {
                profile[other] = support[other][variable - block.start];
            }
            self.game.column_of(side, &profile)
        };
        basis.terms().iter().map(column).collect()
    }

    /// Each side's first move in the support earns as much as its others there, and no less than the
    /// rest. The variables are the moves of the sides that mix, of which there must be one.
    pub fn system(&self, support: &Support, budget: &Budget) -> Solved<System> {
        let mixers: Vec<usize> = (0..support.len()).filter(|&side| support[side].len() > 1).collect();
        let basis = self.basis(&mixers, support, budget)?;
        let (mut equations, mut inequalities) = (Vec::new(), Vec::new());
        for (side, used) in support.iter().enumerate() {
            let (view, columns) = (self.view(side), self.columns_of_terms(side, &basis, &mixers, support));
            for other in (0..view.rows()).filter(|&other| other != used[0]) {
                budget.check()?;
                let leads: Vec<Rational> =
                    columns.iter().map(|&column| &view[(used[0], column)] - &view[(other, column)]).collect();
                if used.contains(&other) { equations.push(leads) } else { inequalities.push(leads) }
            }
        }
        Ok(System::new(basis, &equations, &inequalities))
    }

    /// The profile that a root of the support's system stands for.
    pub fn profile(&self, support: &Support, root: Root) -> Profile {
        let mut shares = root.into_iter();
        let mix = |(used, &moves): (&Vec<usize>, &usize)| {
            let mut mix = always(used[0], moves);
            if used.len() > 1 {
                used.iter().zip(shares.by_ref()).for_each(|(&choice, share)| mix[choice] = share);
            }
            mix
        };
        support.iter().zip(self.shape()).map(mix).collect()
    }
}
