//! Seeded random games of a few dozen histories. Payoffs take few values, so ties are common.

use fastrand::Rng;

use super::builder::{Branch, Builder};
use crate::math::Rational;
use crate::model::sequential::{Profile, SequentialGame};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Information {
    /// Everything is seen, and stages merge.
    Perfect,
    /// Each choice and draw is seen by some. Now and then all is revealed, and a merged stage
    /// follows.
    Hidden,
    /// Merged public stages in which all choose at once, some after a draw.
    Simultaneous,
    /// Like `Hidden`, but players may forget what they have seen and done.
    Forgetful,
}

pub fn random_game(
    random: &mut Rng,
    information: Information,
    players: usize,
    zero_sum: bool,
) -> SequentialGame {
    let (stages, depth) = match information {
        Information::Perfect => (random.i64(1..=3), random.usize(1..=2)),
        Information::Simultaneous => (random.i64(1..=if players > 2 { 2 } else { 3 }), 0),
        Information::Hidden | Information::Forgetful => {
            [(1, 3), (1, 4), (1, 5), (2, 3)][random.usize(..4)]
        }
    };
    let levels = [2, 3, 10][random.usize(..3)];
    let mut author = Author { random, information, players, zero_sum, levels, depth };
    Builder::build(players, |builder| author.stage(builder, stages))
}

/// Games of every kind with perfect recall, for one to three players. The first has no choice or
/// draw.
pub fn varied_games(seed: u64, count: usize) -> impl Iterator<Item = SequentialGame> {
    let mut random = Rng::with_seed(seed);
    let empty = Builder::build(2, |_| Branch::END.paying(&[1, 2]));
    std::iter::once(empty).chain((1..count).map(move |number| {
        let information =
            [Information::Perfect, Information::Hidden, Information::Simultaneous][number % 3];
        let players = [1, 2, 2, 3][random.usize(..4)];
        let zero_sum = players > 1 && random.bool();
        random_game(&mut random, information, players, zero_sum)
    }))
}

/// Most of them lack perfect recall.
pub fn forgetful_games(seed: u64, count: usize) -> impl Iterator<Item = SequentialGame> {
    let mut random = Rng::with_seed(seed);
    (0..count)
        .map(move |number| random_game(&mut random, Information::Forgetful, 1 + number % 3, false))
}

/// Many of its probabilities are 0.
pub fn random_mix(random: &mut Rng, moves: usize) -> Vec<Rational> {
    let mut weights: Vec<i64> = (0..moves).map(|_| random.i64(-1..3).max(0)).collect();
    weights[random.usize(..moves)] += 1;
    weights.iter().map(|&weight| Rational::new(weight, weights.iter().sum())).collect()
}

pub fn random_profile(random: &mut Rng, game: &SequentialGame) -> Profile {
    game.graph.sets().iter().flat_map(|set| random_mix(random, set.moves().len())).collect()
}

struct Author<'a> {
    random: &'a mut Rng,
    information: Information,
    players: usize,
    zero_sum: bool,
    /// A payment takes this many values.
    levels: i64,
    /// The most choices and draws on a path through one stage.
    depth: usize,
}

impl Author<'_> {
    fn payment(&mut self) -> Vec<i64> {
        let mut payoffs: Vec<i64> =
            (0..self.players).map(|_| self.random.i64(0..self.levels) - 1).collect();
        if self.zero_sum {
            payoffs[0] = -payoffs[1..].iter().sum::<i64>();
        }
        payoffs
    }

    fn width(&mut self) -> usize {
        [1, 2, 2, 2, 2, 2, 2, 3][self.random.usize(..8)]
    }

    fn weights(&mut self) -> Vec<i64> {
        (0..self.width()).map(|_| self.random.i64(1..=3)).collect()
    }

    /// A payment, and then the end or one of two stages with `left` to go.
    fn stage(&mut self, builder: &mut Builder, left: i64) -> Branch {
        let payment = self.payment();
        if left == 0 {
            return Branch::END.paying(&payment);
        }
        let stage = builder.stage(&[left, self.random.i64(0..2)], |builder| {
            if self.information != Information::Simultaneous {
                self.turn(builder, left, self.depth, &vec![Vec::new(); self.players])
            } else if self.random.usize(..3) == 0 {
                builder.draw(&self.weights(), |builder, drawn| self.matrix(builder, left, drawn))
            } else {
                self.matrix(builder, left, 0)
            }
        });
        stage.paying(&payment)
    }

    fn next_stage(&mut self, builder: &mut Builder, left: i64) -> Branch {
        let left = if self.random.usize(..3) == 0 { 0 } else { left - 1 };
        self.stage(builder, left)
    }

    fn matrix(&mut self, builder: &mut Builder, left: i64, drawn: usize) -> Branch {
        let widths: Vec<usize> = (0..self.players).map(|_| self.width()).collect();
        self.together(builder, left, drawn, &widths)
    }

    /// The last players choose unseen, among as many moves as `widths` says.
    fn together(
        &mut self,
        builder: &mut Builder,
        left: i64,
        drawn: usize,
        widths: &[usize],
    ) -> Branch {
        let Some((&moves, later)) = widths.split_first() else {
            return self.next_stage(builder, left);
        };
        builder.choose(self.players - widths.len(), &[drawn], moves, |builder, _| {
            self.together(builder, left, drawn, later)
        })
    }

    /// One choice or draw. `seen` has a list for each player.
    fn turn(
        &mut self,
        builder: &mut Builder,
        left: i64,
        depth: usize,
        seen: &[Vec<usize>],
    ) -> Branch {
        if depth == 0 || (depth < self.depth && self.random.usize(..6) == 0) {
            return self.next_stage(builder, left);
        }
        // Turns mostly go round, so that nodes in different branches often share a set.
        let mover = match self.random.usize(..8) {
            0 | 1 => None,
            2 => Some(self.random.usize(..self.players)),
            _ => Some(depth % self.players),
        };
        let weights = self.weights();
        let is_public = self.information == Information::Perfect;
        let watchers: Vec<bool> =
            (0..self.players).map(|_| is_public || self.random.usize(..3) == 0).collect();
        let next = |builder: &mut Builder, index: usize| {
            let mut seen = seen.to_vec();
            for (player, seen) in seen.iter_mut().enumerate() {
                if self.information == Information::Forgetful && self.random.usize(..4) == 0 {
                    seen.pop();
                } else if mover == Some(player) {
                    // Unlike anything watched, so that the list tells which sets the player has
                    // been in.
                    seen.push(10 * weights.len() + index);
                } else if watchers[player] {
                    seen.push(index);
                }
            }
            let payment = if self.random.usize(..4) == 0 { self.payment() } else { Vec::new() };
            self.turn(builder, left, depth - 1, &seen).paying(&payment)
        };
        match mover {
            Some(player) => builder.choose(player, &seen[player], weights.len(), next),
            None => builder.draw(&weights, next),
        }
    }
}
