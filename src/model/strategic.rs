//! A game in strategic form.
//!
//! Each player has a *view*: a matrix of their own payoffs, with a row for each of their moves and
//! a column for each thing the others can do. With two players the columns are the opponent's
//! moves, so the second player's view is the transpose of the textbook matrix B. A game declared
//! symmetric keeps one view, whose columns are the multisets of the others' moves.

use std::sync::Arc;

use super::profiles::{multiset_count, multiset_rank, next_multiset, next_profile};
use crate::math::{Matrix, Rational};

/// The most payoffs that a game may store.
pub const MAX_PAYOFFS: usize = 20_000_000;

#[derive(Clone, Debug)]
pub struct StrategicGame {
    shape: Vec<usize>,
    views: Vec<Arc<Matrix>>,
    by_counts: bool,
}

/// Two cells that would be equal in a symmetric game: `(player, profile)` each.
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

    /// `cell(profile, payoffs)` fills in every player's payoff, for each profile in the game's order.
    pub fn try_from_cells<E>(
        shape: Vec<usize>,
        mut cell: impl FnMut(&[usize], &mut [Rational]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let profiles: usize = shape.iter().product();
        let mut cells = vec![vec![Rational::ZERO; profiles]; shape.len()];
        let mut game = Self { views: Vec::new(), shape, by_counts: false };
        let (mut profile, mut payoffs) = (vec![0; game.players()], vec![Rational::ZERO; game.players()]);
        for _ in 0..profiles {
            cell(&profile, &mut payoffs)?;
            for (player, payoff) in payoffs.iter_mut().enumerate() {
                let place =
                    profile[player] * (profiles / game.shape[player]) + game.column_of(player, &profile);
                cells[player][place] = std::mem::take(payoff);
            }
            next_profile(&mut profile, &game.shape);
        }
        let view = |(cells, &moves)| Arc::new(Matrix::new(moves, profiles / moves, cells));
        game.views = cells.into_iter().zip(&game.shape).map(view).collect();
        Ok(game)
    }

    /// From the first player's gains.
    pub fn zero_sum(gains: Matrix) -> Self {
        let losses = Matrix::from_fn(gains.columns(), gains.rows(), |own, other| -&gains[(other, own)]);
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

    /// The number of pure profiles, or `None` where that overflows.
    pub fn profile_count(&self) -> Option<usize> {
        self.shape.iter().try_fold(1usize, |count, &moves| count.checked_mul(moves))
    }

    /// The column of `player`'s view that holds what the others do in `profile`.
    #[inline]
    pub fn column_of(&self, player: usize, profile: &[usize]) -> usize {
        if self.by_counts && self.players() > 2 {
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

    pub fn total_payoff(&self, profile: &[usize]) -> Rational {
        let mut total = Rational::ZERO;
        for player in 0..self.players() {
            if self.by_counts && player > 0 && profile[player] == profile[player - 1] {
                continue;
            }
            let alike = profile[player..].iter().take_while(|&&choice| choice == profile[player]);
            total +=
                self.payoff(player, profile) * Rational::from(if self.by_counts { alike.count() } else { 1 });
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
        self.shape.iter().all(|&moves| moves == self.shape[0]) && self.asymmetry().is_none()
    }

    /// The game with only the moves in `kept`, or `None` where it would exceed `MAX_PAYOFFS`.
    pub fn restricted(&self, kept: &[Vec<usize>]) -> Option<Self> {
        let mut original = vec![0; self.players()];
        if self.by_counts && kept.iter().all(|moves| *moves == kept[0]) {
            let (moves, mut others) = (&kept[0], vec![0; self.players() - 1]);
            let mut columns = Vec::new();
            loop {
                original[1..].iter_mut().zip(&others).for_each(|(place, &choice)| *place = moves[choice]);
                columns.push(self.column_of(0, &original));
                if !next_multiset(&mut others, moves.len()) {
                    break;
                }
            }
            let view = Matrix::from_fn(moves.len(), columns.len(), |own, column| {
                self.views[0][(moves[own], columns[column])].clone()
            });
            return Some(Self::symmetric(self.players(), view));
        }
        let stored = kept.iter().try_fold(self.players(), |count, moves| count.checked_mul(moves.len()))?;
        (stored <= MAX_PAYOFFS).then(|| {
            Self::from_fn(kept.iter().map(Vec::len).collect(), |player, profile| {
                for (other, &choice) in profile.iter().enumerate() {
                    original[other] = kept[other][choice];
                }
                self.payoff(player, &original).clone()
            })
        })
    }
}

impl PartialEq for StrategicGame {
    fn eq(&self, other: &Self) -> bool {
        if self.shape != other.shape {
            return false;
        }
        if self.by_counts == other.by_counts {
            return self.views == other.views;
        }
        let mut profile = vec![0; self.players()];
        while (0..self.players())
            .all(|player| self.payoff(player, &profile) == other.payoff(player, &profile))
        {
            if !next_profile(&mut profile, &self.shape) {
                return true;
            }
        }
        false
    }
}
