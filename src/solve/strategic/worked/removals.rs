//! Dominated moves as they are removed, each with what dominates it and the payoffs that show it.

use crate::math::{Budget, Failure, Matrix, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::solve::Solved;
use crate::solve::strategic::dominance::{Dominated, dominated};

/// Beyond this many moves, `one_at_a_time` looks for no dominating mix.
const MOST_MIXED: usize = 12;

/// Each player's moves that are still there.
pub type Kept = Vec<Vec<usize>>;

pub struct Removal {
    pub player: usize,
    pub choice: usize,
    /// `(move, share)`.
    pub by: Vec<(usize, Rational)>,
    /// What the move pays, and what its dominator does, against all that the others may still do.
    pub own: Vec<Rational>,
    pub better: Vec<Rational>,
}

impl Removal {
    /// The rows of `view` are the moves in `kept`.
    fn new(player: usize, view: &Matrix, kept: &[usize], found: &Dominated) -> Self {
        let used = || found.by.iter().enumerate().filter(|(_, share)| !share.is_zero());
        Self {
            player,
            choice: kept[found.row],
            by: used().map(|(row, share)| (kept[row], share.clone())).collect(),
            own: view.row(found.row).into(),
            better: (0..view.columns())
                .map(|column| used().map(|(row, share)| share * &view[(row, column)]).sum())
                .collect(),
        }
    }

    pub fn is_strict(&self) -> bool {
        self.better.iter().zip(&self.own).all(|(better, own)| better > own)
    }
}

pub fn all_moves(game: &StrategicGame) -> Kept {
    game.shape().iter().map(|&moves| (0..moves).collect()).collect()
}

/// For two players. A move goes if another is never worse, unless `spared` uses it or its player is
/// down to `fewest` moves. Mixes are tried only while both players have more than two moves.
pub fn one_at_a_time(
    game: &StrategicGame,
    spared: &[Mix],
    fewest: usize,
    budget: &Budget,
) -> Solved<(Vec<Removal>, Kept)> {
    let (mut removals, mut kept) = (Vec::new(), all_moves(game));
    loop {
        budget.check()?;
        let views = [0, 1].map(|player| {
            let (own, other) = (&kept[player], &kept[1 - player]);
            Matrix::from_fn(own.len(), other.len(), |row, column| {
                game.view(player)[(own[row], other[column])].clone()
            })
        });
        let mut next = (0..2).filter(|&player| kept[player].len() > fewest).find_map(|player| {
            Some((player, by_a_move(&views[player], |row| spared[player][kept[player][row]].is_zero())?))
        });
        for (player, view) in views.iter().enumerate() {
            if next.is_none() && kept.iter().all(|moves| (3..=MOST_MIXED).contains(&moves.len())) {
                next = dominated(view, false, budget)?.into_iter().next().map(|found| (player, found));
            }
        }
        let Some((player, found)) = next else { return Ok((removals, kept)) };
        removals.push(Removal::new(player, &views[player], &kept[player], &found));
        kept[player].remove(found.row);
    }
}

fn by_a_move(view: &Matrix, may_go: impl Fn(usize) -> bool) -> Option<Dominated> {
    (0..view.rows()).filter(|&row| may_go(row)).find_map(|row| {
        let is_never_worse = |&other: &usize| {
            other != row && view.row(other).iter().zip(view.row(row)).all(|(better, own)| better >= own)
        };
        let better = (0..view.rows()).filter(is_never_worse).max_by_key(|&other| view.row(other))?;
        Some(Dominated {
            row,
            by: (0..view.rows()).map(|other| usize::from(other == better).into()).collect(),
        })
    })
}

/// Up to `most` rounds of removing all dominated moves at once, and what they leave. Where the players
/// `are_alike`, the first player's removals stand for everyone's.
pub fn in_rounds(
    game: &StrategicGame,
    weakly: bool,
    are_alike: bool,
    most: usize,
    budget: &Budget,
) -> Solved<(Vec<Vec<Removal>>, Kept)> {
    let (mut rounds, mut kept) = (Vec::new(), all_moves(game));
    while rounds.len() < most {
        let current =
            game.restricted(&kept).ok_or(Failure::TooLarge { what: "payoffs", limit: MAX_PAYOFFS })?;
        let mut round = Vec::new();
        for (player, moves) in kept.iter().enumerate().take(if are_alike { 1 } else { usize::MAX }) {
            let view = current.view(player);
            round.extend(
                dominated(view, weakly, budget)?.iter().map(|found| Removal::new(player, view, moves, found)),
            );
        }
        if round.is_empty() {
            break;
        }
        for (player, moves) in kept.iter_mut().enumerate() {
            moves.retain(|&choice| {
                !round.iter().any(|gone| gone.choice == choice && (are_alike || gone.player == player))
            });
        }
        rounds.push(round);
    }
    Ok((rounds, kept))
}
