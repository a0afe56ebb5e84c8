//! A game in strategic form.
//!
//! Each player has a *view*: a matrix of their own payoffs, with a row for each of their moves and
//! a column for each thing the others can do. With two players the columns are the opponent's
//! moves, so the second player's view is the transpose of the textbook matrix B. A game declared
//! symmetric keeps one view, whose columns are the multisets of the others' moves.

use itertools::Itertools;
use std::sync::Arc;

use super::profiles::{
    all_multisets, all_profiles, from_zeros, multiset_count, multiset_rank, next_multiset,
    next_profile,
};
use crate::math::{Failure, Matrix, Rational, require_at_most};

/// The most payoffs that a game may store.
pub const MAX_PAYOFFS: usize = 20_000_000;

#[derive(Clone, Debug)]
pub struct StrategicGame {
    shape: Vec<usize>,
    views: Vec<Arc<Matrix>>,
    by_counts: bool,
}

/// Two cells, each a `(player, profile)`, that would be equal in a symmetric game.
pub type Asymmetry = [(usize, Vec<usize>); 2];

impl StrategicGame {
    /// `payoff(player, profile)` is asked once for each pair. Every player needs a move.
    pub fn from_fn(shape: Vec<usize>, mut payoff: impl FnMut(usize, &[usize]) -> Rational) -> Self {
        let profiles: usize = shape.iter().product();
        let views = (0..shape.len()).map(|player| {
            let mut others = shape.clone();
            others[player] = 1;
            let mut profile = vec![0; shape.len()];
            Arc::new(Matrix::from_fn(shape[player], profiles / shape[player], |own, _| {
                profile[player] = own;
                let cell = payoff(player, &profile);
                next_profile(&mut profile, &others);
                cell
            }))
        });
        Self { views: views.collect(), shape, by_counts: false }
    }

    /// `cell(profile, payoffs)` fills in every player's payoff. Profiles come in the game's order.
    pub fn try_from_cells<E>(
        shape: Vec<usize>,
        mut cell: impl FnMut(&[usize], &mut [Rational]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let profiles: usize = shape.iter().product();
        let mut cells = vec![vec![Rational::ZERO; profiles]; shape.len()];
        let mut game = Self { views: Vec::new(), shape, by_counts: false };
        let mut profile = vec![0; game.players()];
        let mut payoffs = vec![Rational::ZERO; game.players()];
        for _ in 0..profiles {
            cell(&profile, &mut payoffs)?;
            for (player, payoff) in payoffs.iter_mut().enumerate() {
                let place = profile[player] * (profiles / game.shape[player])
                    + game.column_of(player, &profile);
                cells[player][place] = std::mem::take(payoff);
            }
            next_profile(&mut profile, &game.shape);
        }
        let view = |(cells, &moves)| Arc::new(Matrix::new(moves, profiles / moves, cells));
        game.views = cells.into_iter().zip(&game.shape).map(view).collect();
        Ok(game)
    }

    /// The second player loses what the first gains.
    pub fn zero_sum(gains: Matrix) -> Self {
        let losses =
            Matrix::from_fn(gains.columns(), gains.rows(), |own, other| -&gains[(other, own)]);
        Self {
            shape: vec![gains.rows(), gains.columns()],
            views: vec![Arc::new(gains), Arc::new(losses)],
            by_counts: false,
        }
    }

    /// The columns of `view` are the multisets of the others' moves, in order of `multiset_rank`.
    pub fn symmetric(players: usize, view: Matrix) -> Self {
        assert_eq!(Some(view.columns()), multiset_count(view.rows(), players - 1));
        let view = Arc::new(view);
        Self { shape: vec![view.rows(); players], views: vec![view; players], by_counts: true }
    }

    pub fn players(&self) -> usize {
        self.shape.len()
    }

    /// The number of moves of each player.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn view(&self, player: usize) -> &Matrix {
        &self.views[player]
    }

    /// Whether the views' columns are multisets.
    pub fn is_stored_by_counts(&self) -> bool {
        self.by_counts
    }

    /// Whether a column stands for several players' moves, by their counts. With two players, a
    /// view by counts is the ordinary table.
    pub fn is_crowd(&self) -> bool {
        self.by_counts && self.players() > 2
    }

    /// Whether there are two players, whose payoffs have a constant sum.
    pub fn is_matrix_game(&self) -> bool {
        self.players() == 2 && self.constant_sum().is_ok()
    }

    pub fn is_zero_sum(&self) -> bool {
        self.constant_sum().is_ok_and(|total| total.is_zero())
    }

    /// Every move of every player, in the form that `restricted` takes.
    pub fn all_moves(&self) -> Vec<Vec<usize>> {
        self.shape.iter().map(|&moves| (0..moves).collect()).collect()
    }

    /// The widest gap between two payoffs of one player.
    pub fn payoff_range(&self) -> Rational {
        let range =
            |view: &Arc<Matrix>| Some(view.cells().iter().max()? - view.cells().iter().min()?);
        let distinct = if self.by_counts { &self.views[..1] } else { &self.views };
        distinct.iter().filter_map(range).max().unwrap_or_default()
    }

    /// The number of pure profiles, or `None` where that overflows.
    pub fn profile_count(&self) -> Option<usize> {
        self.shape.iter().try_fold(1usize, |count, &moves| count.checked_mul(moves))
    }

    /// The column of `player`'s view that holds what the others do in `profile`.
    #[inline]
    pub fn column_of(&self, player: usize, profile: &[usize]) -> usize {
        if self.is_crowd() {
            let mut others = profile.to_vec();
            others.remove(player);
            others.sort_unstable();
            return multiset_rank(&others);
        }
        let others = (0..self.players()).filter(|&other| other != player);
        others.fold(0, |column, other| column * self.shape[other] + profile[other])
    }

    #[inline]
    pub fn payoff(&self, player: usize, profile: &[usize]) -> &Rational {
        &self.views[player][(profile[player], self.column_of(player, profile))]
    }

    /// Steps through one profile for each distinct cell: all of them, or only the sorted ones
    /// where the game is stored by counts. Start from all zeros; false after the last.
    pub fn next_distinct_profile(&self, profile: &mut [usize]) -> bool {
        if self.by_counts {
            next_multiset(profile, self.shape[0])
        } else {
            next_profile(profile, &self.shape)
        }
    }

    pub fn distinct_profiles(&self) -> impl Iterator<Item = Vec<usize>> {
        from_zeros(self.players(), |profile| self.next_distinct_profile(profile))
    }

    pub fn total_payoff(&self, profile: &[usize]) -> Rational {
        let mut total = Rational::ZERO;
        for player in 0..self.players() {
            if self.by_counts && player > 0 && profile[player] == profile[player - 1] {
                continue;
            }
            let alike = profile[player..].iter().take_while(|&&choice| choice == profile[player]);
            total += self.payoff(player, profile)
                * Rational::from(if self.by_counts { alike.count() } else { 1 });
        }
        total
    }

    /// What the payoffs add up to, or two profiles in which they add up differently.
    pub fn constant_sum(&self) -> Result<Rational, [Vec<usize>; 2]> {
        let mut profile = vec![0; self.players()];
        let total = self.total_payoff(&profile);
        while self.next_distinct_profile(&mut profile) {
            if self.total_payoff(&profile) != total {
                return Err([vec![0; self.players()], profile]);
            }
        }
        Ok(total)
    }

    /// Two cells that break symmetry. Every player must have the same number of moves.
    pub fn asymmetry(&self) -> Option<Asymmetry> {
        let mut profile = vec![0; self.players()];
        let mut mirrored = profile.clone();
        if self.by_counts {
            return None;
        }
        loop {
            for player in 0..self.players() {
                mirrored.copy_from_slice(&profile);
                mirrored.swap(0, player);
                mirrored[1..].sort_unstable();
                if self.payoff(player, &profile) != self.payoff(0, &mirrored) {
                    return Some([(0, mirrored), (player, profile)]);
                }
            }
            if !next_profile(&mut profile, &self.shape) {
                return None;
            }
        }
    }

    /// Whether players can swap places, the k-th move of one standing for the k-th of another.
    pub fn is_symmetric(&self) -> bool {
        self.shape.iter().all_equal() && self.asymmetry().is_none()
    }

    /// The same game with a cell for every profile, even if this one is stored by counts.
    pub fn written_out(&self) -> Self {
        Self::from_fn(self.shape.clone(), |player, profile| self.payoff(player, profile).clone())
    }

    /// The symmetric game that the first player sees, on these moves, stored by counts.
    pub fn by_counts(&self, moves: &[usize]) -> Self {
        let column = |others: Vec<usize>| {
            let profile = [0].iter().chain(&others).map(|&place| moves[place]);
            self.column_of(0, &profile.collect_vec())
        };
        let columns = all_multisets(moves.len(), self.players() - 1).map(column).collect_vec();
        let cell = |own: usize, column: usize| self.views[0][(moves[own], columns[column])].clone();
        Self::symmetric(self.players(), Matrix::from_fn(moves.len(), columns.len(), cell))
    }

    /// The game with only the moves in `kept`. It can outgrow one that is stored by counts.
    pub fn restricted(&self, kept: &[Vec<usize>]) -> Result<Self, Failure> {
        if self.by_counts && kept.iter().all_equal() {
            return Ok(self.by_counts(&kept[0]));
        }
        let stored = kept.iter().map(Vec::len).fold(self.players(), usize::saturating_mul);
        require_at_most(stored, MAX_PAYOFFS, "payoffs")?;
        let mut original = vec![0; self.players()];
        Ok(Self::from_fn(kept.iter().map(Vec::len).collect(), |player, profile| {
            for (other, &choice) in profile.iter().enumerate() {
                original[other] = kept[other][choice];
            }
            self.payoff(player, &original).clone()
        }))
    }
}

impl PartialEq for StrategicGame {
    fn eq(&self, other: &Self) -> bool {
        let pays_alike = |profile: Vec<usize>| {
            (0..self.players())
                .all(|player| self.payoff(player, &profile) == other.payoff(player, &profile))
        };
        self.shape == other.shape
            && if self.by_counts == other.by_counts {
                self.views == other.views
            } else {
                all_profiles(&self.shape).all(pays_alike)
            }
    }
}
