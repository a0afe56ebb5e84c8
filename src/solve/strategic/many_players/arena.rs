//! A game as a search sees it, with a *side* for each mix to be found: one for each player, or one
//! for all where they must play alike. It turns a support into its polynomial system.

use crate::solve::strategic::equilibrium::{Goal, Support};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::super::tally::Tally;
use super::{Profile, always};
use crate::math::roots::{Basis, Root, System};
use crate::math::{Budget, Matrix, Rational, require_at_most};
use crate::model::profiles::{all_multisets, multiset_count, multiset_rank};
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

/// A search for mixed equilibria writes out the whole table, up to this many payoffs.
const MOST_PAYOFFS: usize = 1_000_000;
const MOST_SURVEYED_PAYOFFS: usize = 50_000;
/// This bounds the coefficients of one system, times its degree in a block.
const MOST_COEFFICIENTS: usize = 30_000_000;
/// In a system of degree 1, memory runs out before time does, so a coefficient counts this much.
const LINEAR_COST: usize = 12;
const MOST_CACHED_BASES: usize = 256;
const MOST_CACHED_TERMS: usize = 1_000;

pub struct Arena {
    game: StrategicGame,
    is_symmetric: bool,
    bases: Mutex<FxHashMap<Vec<usize>, Arc<Basis>>>,
}

impl Arena {
    pub fn full(game: &StrategicGame, goal: Goal) -> Solved<Self> {
        let limit =
            if matches!(goal, Goal::Survey(_)) { MOST_SURVEYED_PAYOFFS } else { MOST_PAYOFFS };
        let payoffs = game.shape().iter().copied().fold(game.players(), usize::saturating_mul);
        require_at_most(payoffs, limit, "payoffs in a search for mixed equilibria")?;
        let game = if game.is_stored_by_counts() { game.written_out() } else { game.clone() };
        Ok(Self { game, is_symmetric: false, bases: Mutex::default() })
    }

    /// The game must be symmetric, and have at least two players.
    pub fn symmetric(game: &StrategicGame) -> Self {
        let game = if game.is_stored_by_counts() {
            game.clone()
        } else {
            game.by_counts(&game.all_moves()[0])
        };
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
        if !self.is_symmetric {
            return self.rivals(side).fold(vec![0], |columns, other| {
                let mut longer = Vec::with_capacity(columns.len() * moves[other].len());
                for column in columns {
                    longer.extend(
                        moves[other].iter().map(|choice| column * self.shape()[other] + choice),
                    );
                }
                longer
            });
        }
        let column =
            |places: Vec<usize>| column_of_runs(Tally::of_sorted(&places).runs(), &moves[0]);
        if moves[0].is_empty() {
            Vec::new()
        } else {
            all_multisets(moves[0].len(), self.degree()).map(column).collect()
        }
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
        let limit = MOST_COEFFICIENTS / if self.is_symmetric { 1 } else { LINEAR_COST };
        require_at_most(
            size.unwrap_or(usize::MAX),
            limit,
            "coefficients in the equations of one support",
        )?;
        let cache = || self.bases.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(basis) = cache().get(&sizes) {
            return Ok(basis.clone());
        }
        let basis = Arc::new(Basis::new(sizes.clone(), self.degree(), budget)?);
        let mut cache = cache();
        if basis.terms.len() <= MOST_CACHED_TERMS && cache.len() < MOST_CACHED_BASES {
            cache.insert(sizes, basis.clone());
        }
        Ok(basis)
    }

    /// Each term of such a basis is the chance of one column in the view of `side`. This finds
    /// them. Sides without a block play the first move of their support.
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
                return column_of_runs(factors, &support[0]);
            }
            for ((&(variable, _), block), &other) in factors.iter().zip(&basis.blocks).zip(sides) {
                profile[other] = support[other][variable - block.start];
            }
            self.game.column_of(side, &profile)
        };
        basis.terms.iter().map(column).collect()
    }

    /// Each side's first move in the support earns as much as its others there, and no less than
    /// the rest. The variables are the moves of the sides that mix, of which there must be one.
    pub fn system(&self, support: &Support, budget: &Budget) -> Solved<System> {
        let mixers: Vec<usize> =
            (0..support.len()).filter(|&side| support[side].len() > 1).collect();
        let basis = self.basis(&mixers, support, budget)?;
        let (mut equations, mut inequalities) = (Vec::new(), Vec::new());
        for (side, used) in support.iter().enumerate() {
            let view = self.view(side);
            let columns = self.columns_of_terms(side, &basis, &mixers, support);
            for other in (0..view.rows()).filter(|&other| other != used[0]) {
                budget.check()?;
                let leads: Vec<Rational> = columns
                    .iter()
                    .map(|&column| &view[(used[0], column)] - &view[(other, column)])
                    .collect();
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

/// The column in which, for each `(place, count)`, that many others play `moves[place]`.
fn column_of_runs(runs: &[(usize, usize)], moves: &[usize]) -> usize {
    let mut tally = Tally::default();
    runs.iter().for_each(|&(place, count)| tally.add(moves[place], count));
    tally.column()
}
