//! The reduced strategic form. A *plan* names a move at just those of a player's sets that its own earlier
//! moves allow. Recall must be perfect. Plans live on the unmerged tree, since they may depend on history.

mod count;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::equilibrium::Equilibrium;
use super::numbers::add_to;
use super::unfold;
use super::walk::{Visit, Walk};
use crate::math::{Allowance, Budget, Failure, Integer, Rational};
use crate::model::mix::Mix;
use crate::model::sequential::{Graph, Profile, SequentialGame, SetId};
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::solve::Solved;

const PLANS_PER_REPORT: usize = 4096;

pub struct Plans {
    pub tree: Arc<SequentialGame>,
    /// For each player.
    lists: Vec<List>,
}

/// Plan after plan.
struct List {
    moves: Vec<(SetId, usize)>,
    /// Where each starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Plans {
    /// `count` stops at 10 to this power.
    pub const MAX_COUNT_EXPONENT: usize = 300;

    /// How many each player has, exactly, or the ceiling if there are at least that many.
    pub fn count(game: &SequentialGame, budget: &Budget) -> Solved<Vec<Integer>> {
        count::count(game, &Integer::from(10).pow(Self::MAX_COUNT_EXPONENT), budget)
    }

    /// Refuses a game whose strategic form would exceed `MAX_PAYOFFS`.
    pub fn new(game: &Arc<SequentialGame>, budget: &Budget) -> Solved<Self> {
        let counts = count::count(game, &Integer::from(MAX_PAYOFFS + 1), budget)?;
        let times = |payoffs: usize, count| payoffs.checked_mul(usize::try_from(count).ok()?);
        if counts.iter().try_fold(game.players, times).is_none_or(|payoffs| payoffs > MAX_PAYOFFS) {
            return Err(Failure::TooLarge { what: "payoffs", limit: MAX_PAYOFFS });
        }
        let tree = unfold::tree(game, budget)?;
        let tree = if tree == **game { game.clone() } else { Arc::new(tree) };
        let mut memory = budget.allowance("the list of plans");
        let successors = Successors::new(&tree, &mut memory, budget)?;
        let lists = (0..tree.players).map(|player| successors.plans(player, &mut memory, budget));
        Ok(Self { lists: lists.collect::<Solved<_>>()?, tree })
    }

    /// In lexicographic order. Each has sets of `tree` in rising order, with the index of a move.
    pub fn of(&self, player: usize) -> impl ExactSizeIterator<Item = &[(SetId, usize)]> {
        let List { moves, bounds } = &self.lists[player];
        bounds.windows(2).map(|bounds| &moves[bounds[0]..bounds[1]])
    }

    pub fn strategic(&self, budget: &Budget) -> Solved<StrategicGame> {
        table::fill(self, budget)
    }

    /// The `behaviours` of an equilibrium of the strategic form, checked on the tree.
    pub fn equilibrium(&self, mixes: &[Mix], budget: &Budget) -> Solved<Equilibrium> {
        Equilibrium::nash(self.tree.clone(), self.behaviours(mixes, budget)?, budget)
    }

    /// The behaviours that play like mixes of plans (Kuhn, 1953).
    /// At a set that a player's own mix never leads to, they take the first move.
    pub fn behaviours(&self, mixes: &[Mix], budget: &Budget) -> Solved<Profile> {
        let graph = &self.tree.graph;
        let mut profile = vec![Rational::ZERO; graph.move_count()];
        for (player, mix) in mixes.iter().enumerate() {
            for (plan, share) in self.of(player).zip(mix).filter(|(_, share)| !share.is_zero()) {
                budget.check()?;
                plan.iter().for_each(|&taken| add_to(&mut profile[place_of(graph, taken)], share));
            }
        }
        for set in graph.sets() {
            budget.check()?;
            let weights = &mut profile[set.moves()];
            let total: Rational = weights.iter().sum();
            if total.is_zero() {
                weights[0] = Rational::ONE;
            } else {
                weights.iter_mut().for_each(|weight| *weight = &*weight / &total);
            }
        }
        Ok(profile)
    }
}

/// In a profile.
fn place_of(graph: &Graph, (set, index): (SetId, usize)) -> usize {
    graph.set(set).moves().start + index
}

/// Stands, after the places of all moves, for a player's having made none yet.
fn start_of(graph: &Graph, player: usize) -> usize {
    graph.move_count() + player
}

/// For each move of a tree and each player's start, the sets at which that player may have to move next.
struct Successors<'a> {
    graph: &'a Graph,
    sets: Vec<Vec<SetId>>,
}

impl<'a> Successors<'a> {
    fn new(tree: &'a SequentialGame, memory: &mut Allowance, budget: &Budget) -> Solved<Self> {
        let graph = &tree.graph;
        memory.hold(graph.move_count() * size_of::<Vec<SetId>>())?;
        let mut sets = vec![Vec::new(); graph.move_count() + tree.players];
        let mut latest: Vec<usize> = (0..tree.players).map(|player| start_of(graph, player)).collect();
        let mut is_met = vec![false; graph.sets().len()];
        // An open node's state undoes the move into it.
        let mut walk: Walk<Option<(usize, usize)>> = Walk::default();
        walk.enter(tree.entry.to, None);
        while let Some(visit) = walk.advance(graph) {
            budget.check()?;
            match visit {
                Visit::Edge { node, index, edge, .. } => {
                    let undo = graph.set_of(node).map(|set| {
                        let player = graph.set(set).player as usize;
                        if !std::mem::replace(&mut is_met[set as usize], true) {
                            sets[latest[player]].push(set);
                        }
                        (player, std::mem::replace(&mut latest[player], place_of(graph, (set, index))))
                    });
                    walk.enter(edge.to, undo);
                }
                Visit::Done(undo) => undo.into_iter().for_each(|(player, earlier)| latest[player] = earlier),
            }
        }
        Ok(Self { graph, sets })
    }

    /// Counts like an odometer: the last move that can advance does, and the sets after it start afresh.
    fn plans(&self, player: usize, memory: &mut Allowance, budget: &Budget) -> Solved<List> {
        let mut list = List { moves: Vec::new(), bounds: vec![0] };
        let mut plan: Vec<(SetId, usize)> = Vec::new();
        loop {
            self.complete(player, &mut plan);
            memory.hold(size_of_val(&plan[..]) + size_of::<usize>())?;
            list.moves.extend_from_slice(&plan);
            list.bounds.push(list.moves.len());
            budget.check()?;
            if list.bounds.len().is_multiple_of(PLANS_PER_REPORT) {
                budget.report("plans", list.bounds.len() as u64, None)?;
            }
            let can_advance = |&(set, index): &(SetId, usize)| index + 1 < self.graph.set(set).moves().len();
            let Some(last) = plan.iter().rposition(can_advance) else { return Ok(list) };
            plan.truncate(last + 1);
            plan[last].1 += 1;
        }
    }

    /// Adds the first move at each later set that the plan allows.
    fn complete(&self, player: usize, plan: &mut Vec<(SetId, usize)>) {
        let (kept, last_set) = (plan.len(), plan.last().map(|&(set, _)| set));
        let (mut place, mut read) = (Some(start_of(self.graph, player)), 0);
        while let Some(before) = place {
            plan.extend(self.sets[before].iter().filter(|&&set| Some(set) > last_set).map(|&set| (set, 0)));
            place = plan.get(read).map(|&taken| place_of(self.graph, taken));
            read += 1;
        }
        plan[kept..].sort_unstable();
    }
}
