//! Dominated moves as they are removed, each with what dominates it and the payoffs that show it.

use crate::math::{Budget, Matrix, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;
use crate::solve::strategic::dominance::{Dominance, Dominated, dominated};

/// Beyond this many moves, `one_at_a_time` looks for no dominating mix.
const MOST_MIXED: usize = 12;

/// Each player's moves that are still there.
pub type Kept = Vec<Vec<usize>>;

pub struct Removal {
    pub player: usize,
    pub choice: usize,
    /// The dominating mix has a share for every move of the whole game.
    pub by: Mix,
    /// What the move pays, and what its dominator does, against all that the others may still do.
    pub own: Vec<Rational>,
    pub better: Vec<Rational>,
}

impl Removal {
    /// The rows of `view` are the moves in `kept`.
    fn new(
        game: &StrategicGame,
        player: usize,
        view: &Matrix,
        kept: &[usize],
        found: &Dominated,
    ) -> Self {
        let used = || found.by.support().map(|row| (row, &found.by[row]));
        Self {
            player,
            choice: kept[found.row],
            by: Mix::sparse(
                game.shape()[player],
                used().map(|(row, share)| (kept[row], share.clone())),
            ),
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

/// Removes moves from a two-player game. A move goes if another is never worse, unless `spared`
/// uses it or its player is down to `fewest` moves. Mixes are tried only while both players have
/// more than two moves.
pub fn one_at_a_time(
    game: &StrategicGame,
    spared: &[Mix],
    fewest: usize,
    budget: &Budget,
) -> Solved<(Vec<Removal>, Kept)> {
    let mut removals = Vec::new();
    let mut kept = game.all_moves();
    loop {
        budget.check()?;
        let current = game.restricted(&kept)?;
        let views = [current.view(0), current.view(1)];
        let mut next = (0..2).filter(|&player| kept[player].len() > fewest).find_map(|player| {
            Some((
                player,
                by_a_move(views[player], |row| spared[player][kept[player][row]].is_zero())?,
            ))
        });
        for (player, view) in views.iter().enumerate() {
            if next.is_none() && kept.iter().all(|moves| (3..=MOST_MIXED).contains(&moves.len())) {
                next = dominated(view, Dominance::Strict, budget)?
                    .into_iter()
                    .next()
                    .map(|found| (player, found));
            }
        }
        let Some((player, found)) = next else { return Ok((removals, kept)) };
        removals.push(Removal::new(game, player, views[player], &kept[player], &found));
        kept[player].remove(found.row);
    }
}

fn by_a_move(view: &Matrix, may_go: impl Fn(usize) -> bool) -> Option<Dominated> {
    (0..view.rows()).filter(|&row| may_go(row)).find_map(|row| {
        let is_never_worse = |&other: &usize| {
            other != row
                && view.row(other).iter().zip(view.row(row)).all(|(better, own)| better >= own)
        };
        let better =
            (0..view.rows()).filter(is_never_worse).max_by_key(|&other| view.row(other))?;
        Some(Dominated { row, by: Mix::pure(better, view.rows()) })
    })
}

/// Up to `most` rounds of removing all dominated moves at once, and what they leave. With one
/// side, the first player's removals stand for everyone's.
pub fn in_rounds(
    game: &StrategicGame,
    kind: Dominance,
    sides: usize,
    most: usize,
    budget: &Budget,
) -> Solved<(Vec<Vec<Removal>>, Kept)> {
    let mut rounds = Vec::new();
    let mut kept = game.all_moves();
    while rounds.len() < most {
        let current = game.restricted(&kept)?;
        let mut round = Vec::new();
        for (player, moves) in kept.iter().enumerate().take(sides) {
            let view = current.view(player);
            round.extend(
                dominated(view, kind, budget)?
                    .iter()
                    .map(|found| Removal::new(game, player, view, moves, found)),
            );
        }
        if round.is_empty() {
            break;
        }
        for (player, moves) in kept.iter_mut().enumerate() {
            moves.retain(|&choice| {
                !round
                    .iter()
                    .any(|gone| gone.choice == choice && (sides == 1 || gone.player == player))
            });
        }
        rounds.push(round);
    }
    Ok((rounds, kept))
}
