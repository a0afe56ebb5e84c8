//! The reduced strategic form. A *plan* names a move at just those of a player's sets that its own
//! earlier moves allow. Recall must be perfect. Plans live on the unmerged tree, since they may
//! depend on history.

mod count;
pub mod full;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::numbers::{add_to, normalised};
use super::properties::preceding_moves;
use super::unfold;
use crate::math::linear::sparse::Lines;
use crate::math::{Allowance, Budget, Integer, Rational, require_at_most};
use crate::model::mix::Mix;
use crate::model::sequential::{Graph, Profile, SequentialGame, SetId};
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::solve::Solved;

const PLANS_PER_REPORT: usize = 4096;

pub struct Plans {
    pub tree: Arc<SequentialGame>,
    /// Each player has a line for each plan.
    lists: Vec<Lines<usize>>,
}

impl Plans {
    /// `count` stops at 10 to this power.
    pub const MAX_COUNT_EXPONENT: usize = 300;

    /// Counts each player's plans exactly, up to the ceiling of `MAX_COUNT_EXPONENT`.
    pub fn count(game: &SequentialGame, budget: &Budget) -> Solved<Vec<Integer>> {
        count::count(game, &Integer::from(10).pow(Self::MAX_COUNT_EXPONENT), budget)
    }

    /// Refuses a game whose strategic form would exceed `MAX_PAYOFFS`.
    pub fn new(game: &Arc<SequentialGame>, budget: &Budget) -> Solved<Self> {
        let counts = count::count(game, &Integer::from(MAX_PAYOFFS + 1), budget)?;
        let counts = counts.iter().map(|count| count.try_into().unwrap_or(usize::MAX));
        require_at_most(counts.fold(game.players, usize::saturating_mul), MAX_PAYOFFS, "payoffs")?;
        let tree = unfold::tree(game, budget)?;
        let tree = if tree == **game { game.clone() } else { Arc::new(tree) };
        let mut memory = budget.allowance("the list of plans");
        let successors = Successors::new(&tree, &mut memory)?;
        let lists = (0..tree.players).map(|player| successors.plans(player, &mut memory));
        Ok(Self { lists: lists.collect::<Solved<_>>()?, tree })
    }

    /// The plans come in lexicographic order. Each lists sets of `tree` in rising order, with the
    /// index of a move.
    pub fn of(&self, player: usize) -> impl ExactSizeIterator<Item = &[(SetId, usize)]> {
        self.lists[player].iter()
    }

    pub fn strategic(&self, budget: &Budget) -> Solved<StrategicGame> {
        table::fill(self, budget)
    }

    /// Finds the behaviour strategies that play like mixes of plans (Kuhn, 1953). At a set that a
    /// player's own mix never leads to, they take the first move.
    pub fn behaviours(&self, mixes: &[Mix], budget: &Budget) -> Solved<Profile> {
        let graph = &self.tree.graph;
        let mut weights = vec![Rational::ZERO; graph.move_count()];
        for (player, mix) in mixes.iter().enumerate() {
            for (plan, share) in self.of(player).zip(mix).filter(|(_, share)| !share.is_zero()) {
                budget.check()?;
                plan.iter()
                    .for_each(|&(set, index)| add_to(&mut weights[graph.place(set, index)], share));
            }
        }
        Ok(graph.sets().iter().flat_map(|set| normalised(&weights[set.moves()])).collect())
    }
}

/// This place, which lies after those of all moves, stands for a player who has not moved yet.
fn start_of(graph: &Graph, player: usize) -> usize {
    graph.move_count() + player
}

/// The sets at which a player may have to move next, after each of their moves and at their start.
struct Successors<'a> {
    graph: &'a Graph,
    sets: Vec<Vec<SetId>>,
}

impl<'a> Successors<'a> {
    fn new(tree: &'a SequentialGame, memory: &mut Allowance) -> Solved<Self> {
        let graph = &tree.graph;
        memory.hold(graph.move_count() * size_of::<Vec<SetId>>())?;
        let mut sets = vec![Vec::new(); graph.move_count() + tree.players];
        for (set, before) in (0..).zip(preceding_moves(tree).expect("recall is perfect")) {
            sets[before.unwrap_or(start_of(graph, graph.player(set)))].push(set);
        }
        Ok(Self { graph, sets })
    }

    /// Counts like an odometer: the last move that can advance does, and the sets after it start
    /// afresh.
    fn plans(&self, player: usize, memory: &mut Allowance) -> Solved<Lines<usize>> {
        let mut list = Lines::default();
        let mut plan: Vec<(SetId, usize)> = Vec::new();
        loop {
            self.complete(player, &mut plan);
            memory.hold(size_of_val(&plan[..]) + size_of::<usize>())?;
            list.push(plan.iter().copied());
            memory.budget().check()?;
            let next = list.count() + 1;
            if next.is_multiple_of(PLANS_PER_REPORT) {
                memory.budget().report("plans", next as u64, None)?;
            }
            let can_advance =
                |&(set, index): &(SetId, usize)| index + 1 < self.graph.moves(set).len();
            let Some(last) = plan.iter().rposition(can_advance) else { return Ok(list) };
            plan.truncate(last + 1);
            plan[last].1 += 1;
        }
    }

    /// Adds the first move at each later set that the plan allows.
    fn complete(&self, player: usize, plan: &mut Vec<(SetId, usize)>) {
        let kept = plan.len();
        let last_set = plan.last().map(|&(set, _)| set);
        let mut place = Some(start_of(self.graph, player));
        let mut read = 0;
        while let Some(before) = place {
            plan.extend(
                self.sets[before].iter().filter(|&&set| Some(set) > last_set).map(|&set| (set, 0)),
            );
            place = plan.get(read).map(|&(set, index)| self.graph.place(set, index));
            read += 1;
        }
        plan[kept..].sort_unstable();
    }
}
