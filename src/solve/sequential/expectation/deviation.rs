//! Best responses, block by block from the endings up. Recall must be perfect.
//!
//! A walk down a block credits each payment, weighted by the probability that chance and the others
//! allow it, to the player's last move. Each set, the deepest first, then hands its best move's
//! credit to the move before it. That costs one pass over the graph for each player. It checks the
//! solvers, and so does not use their sequence form.

use std::cmp::Reverse;
use std::mem::take;

use super::{payoffs, reached_nodes, sets_among};
use crate::math::{Allowance, Budget, Rational};
use crate::model::sequential::{Edge, NodeId, Profile, SequentialGame, SetId};
use crate::solve::Solved;
use crate::solve::sequential::numbers::{add_to, product, worth};
use crate::solve::sequential::subgames::Blocks;
use crate::solve::sequential::walk::{Visit, Walk};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deviation {
    pub player: usize,
    pub gain: Rational,
    /// A pure best response makes these moves. Those that it never reaches, or that the profile is
    /// sure to make too, are left out.
    pub moves: Vec<(SetId, usize)>,
}

/// Finds the player who gains most by deviating before play starts. The first player wins a tie.
pub fn best_deviation(
    game: &SequentialGame,
    profile: &Profile,
    budget: &Budget,
) -> Solved<Deviation> {
    let best = best_deviations(game, profile, budget)?
        .into_iter()
        .rev()
        .max_by(|a, b| a.gain.cmp(&b.gain));
    Ok(best.expect("a game has a player"))
}

/// Finds each player's best deviation before play starts.
pub fn best_deviations(
    game: &SequentialGame,
    profile: &Profile,
    budget: &Budget,
) -> Solved<Vec<Deviation>> {
    let blocks = Blocks::new(game, budget)?;
    let deviation = |(player, expected): (usize, Rational)| {
        let mut response = Response::new(game, profile, &blocks, player, budget);
        let possible =
            reached_nodes(game, |set, place| response.owns(set) || !profile[place].is_zero());
        for block in (0..blocks.count()).filter(|&block| possible[blocks.root(block) as usize]) {
            response.solve(block, budget)?;
        }
        let gain = response.worth(game.entry) - expected;
        let moves = if gain.is_zero() { Vec::new() } else { response.changed_moves() };
        Ok(Deviation { player, gain, moves })
    };
    payoffs(game, profile, budget)?.into_iter().enumerate().map(deviation).collect()
}

/// Gives the profile's payoffs if nobody can gain in any subgame, and otherwise `None`.
pub fn subgame_perfect_payoffs(
    game: &SequentialGame,
    profile: &Profile,
    budget: &Budget,
) -> Solved<Option<Vec<Rational>>> {
    let blocks = Blocks::new(game, budget)?;
    let payoff = |player| {
        let mut response = Response::new(game, profile, &blocks, player, budget);
        for block in 0..blocks.count() {
            if response.solve(block, budget)? {
                return Ok(None);
            }
        }
        Ok(Some(response.worth(game.entry)))
    };
    (0..game.players).map(payoff).collect()
}

const UNMET: u32 = u32::MAX;

/// One player's best response to the others' mixes.
struct Response<'a> {
    game: &'a SequentialGame,
    profile: &'a Profile,
    blocks: &'a Blocks,
    player: usize,
    /// The player can expect at most this from the root of each block.
    values: Vec<Rational>,
    memory: Allowance,
    /// While a set's block is walked, its mark is the place of its first credit. Afterwards it is
    /// its best move.
    marks: Vec<u32>,
    /// The first credit is that of the block's root, and the others are those of the player's
    /// moves.
    credits: Vec<Credit>,
    /// The player's sets are listed as they are met, each with the credit of the move before it.
    met: Vec<(SetId, u32)>,
    walk: Walk<Arrival>,
}

#[derive(Clone, Default)]
struct Credit {
    amount: Rational,
    /// It is true if the player's own mixes go on to earn less than `amount`.
    missed: bool,
}

struct Arrival {
    /// Chance and the other players lead here from the block's root with this probability.
    probability: Rational,
    /// This is the credit of the player's last move, or at a node of theirs that of its first
    /// move.
    credit: u32,
    is_own: bool,
}

impl<'a> Response<'a> {
    fn new(
        game: &'a SequentialGame,
        profile: &'a Profile,
        blocks: &'a Blocks,
        player: usize,
        budget: &Budget,
    ) -> Self {
        Self {
            game,
            profile,
            blocks,
            player,
            values: vec![Rational::ZERO; blocks.count()],
            memory: budget.allowance("the best responses"),
            marks: vec![UNMET; game.graph.sets().len()],
            credits: Vec::new(),
            met: Vec::new(),
            walk: Walk::default(),
        }
    }

    fn owns(&self, set: SetId) -> bool {
        self.game.graph.player(set) == self.player
    }

    /// Adds what the edge pays to the value of the block that it leads into, if any.
    fn worth(&self, edge: Edge) -> Rational {
        let next = self.blocks.rooted_at(edge.to);
        worth(
            self.game,
            edge,
            self.player,
            next.map_or(Rational::ZERO, |block| self.values[block].clone()),
        )
    }

    /// Finds the block's value, and says whether the player's own mixes in it fall short of that.
    fn solve(&mut self, block: usize, budget: &Budget) -> Solved<bool> {
        self.blocks.report(block, budget)?;
        self.credit_moves(block, budget)?;
        while let Some((set, before)) = self.met.pop() {
            budget.check()?;
            let mix = &self.profile[self.game.graph.moves(set)];
            let credits = &self.credits[self.marks[set as usize] as usize..][..mix.len()];
            // A tie goes to the move that the profile plays most, so that the response changes
            // little.
            let rank = |&index: &usize| (&credits[index].amount, &mix[index], Reverse(index));
            let Some(best) = (0..mix.len()).max_by_key(rank) else { continue };
            let amount = credits[best].amount.clone();
            let falls_short = |credit: &Credit| credit.missed || credit.amount != amount;
            let missed = credits
                .iter()
                .zip(mix)
                .any(|(credit, share)| !share.is_zero() && falls_short(credit));
            self.marks[set as usize] = best as u32;
            add_to(&mut self.credits[before as usize].amount, &amount);
            self.credits[before as usize].missed |= missed;
        }
        let Credit { amount, missed } = take(&mut self.credits[0]);
        self.memory.hold_digits(&amount)?;
        self.values[block] = amount;
        Ok(missed)
    }

    fn credit_moves(&mut self, block: usize, budget: &Budget) -> Solved<()> {
        self.credits.clear();
        self.credits.push(Credit::default());
        self.enter(self.blocks.root(block), Rational::ONE, 0);
        while let Some(visit) = self.walk.advance(&self.game.graph) {
            budget.check()?;
            let Visit::Edge { node, index, edge, state } = visit else { continue };
            let (probability, credit) = if state.is_own {
                (state.probability.clone(), state.credit + index as u32)
            } else {
                (
                    product(&state.probability, self.game.probability(self.profile, node, index)),
                    state.credit,
                )
            };
            if probability.is_zero() {
                continue;
            }
            let earned = product(&probability, &self.worth(edge));
            add_to(&mut self.credits[credit as usize].amount, &earned);
            if !self.blocks.is_exit(edge.to) {
                self.enter(edge.to, probability, credit);
            }
        }
        Ok(())
    }

    fn enter(&mut self, node: NodeId, probability: Rational, mut credit: u32) {
        let own_set = self.game.graph.set_of(node).filter(|&set| self.owns(set));
        if let Some(set) = own_set {
            if self.marks[set as usize] == UNMET {
                self.marks[set as usize] = self.credits.len() as u32;
                self.credits.resize(
                    self.credits.len() + self.game.graph.edges(node).len(),
                    Credit::default(),
                );
                self.met.push((set, credit));
            }
            credit = self.marks[set as usize];
        }
        self.walk.enter(node, Arrival { probability, credit, is_own: own_set.is_some() });
    }

    fn changed_moves(&self) -> Vec<(SetId, usize)> {
        let graph = &self.game.graph;
        let best_move = |set: SetId| self.marks[set as usize] as usize;
        let best_place = |set: SetId| graph.place(set, best_move(set));
        let is_taken = |set, place: usize| {
            if self.owns(set) { place == best_place(set) } else { !self.profile[place].is_zero() }
        };
        let reached = sets_among(self.game, &reached_nodes(self.game, is_taken));
        (0..graph.sets().len() as SetId)
            .filter(|&set| {
                reached[set as usize] && self.owns(set) && !self.profile[best_place(set)].is_one()
            })
            .map(|set| (set, best_move(set)))
            .collect()
    }
}
