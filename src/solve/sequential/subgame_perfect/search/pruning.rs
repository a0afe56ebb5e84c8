//! Rules out a move when the most that it can earn is less than what another move is sure to earn.
//!
//! A pass for one player visits the nodes that the others' candidates can lead to, and bounds the
//! player's payoff below each. The bounds are machine integers, rounded outwards, so no equilibrium
//! is lost. What rounding lets through, the exact test of the continuations rejects.

use std::ops::Range;

use super::candidates::Candidates;
use super::tree::{BlockTree, NodeKind, ROOT};
use crate::math::{Allowance, Budget, Rational};
use crate::solve::Solved;
use crate::solve::sequential::subgame_perfect::stage::{StageGame, weighted};

/// The bounds of all exits add up to about this at most, so no sum or difference overflows.
const FULL_SCALE: i64 = 1 << 60;

/// Bounds on a payoff that is weighted by chance.
#[derive(Clone, Copy, Default)]
struct Bounds {
    /// One fixed way to deviate is sure to earn this.
    secured: i64,
    /// Candidates can earn at most this. Among the sure nodes of a set, it holds only for their
    /// sum.
    hoped: i64,
}

#[derive(Clone, Copy)]
struct Arrival {
    node: usize,
    /// An arrival is sure if the others have no candidates but those that lead here.
    is_sure: bool,
}

/// A player who has choices.
struct Mover {
    player: usize,
    choices: Range<usize>,
    /// There are bounds for each node.
    bounds: Vec<Bounds>,
    /// These are the others' open choices that this player can be sure to reach.
    threats: Vec<usize>,
}

pub struct Pruner<'a> {
    movers: Vec<Mover>,
    pass: Pass<'a>,
}

impl<'a> Pruner<'a> {
    pub fn new(stage: &StageGame, tree: &'a BlockTree, budget: &Budget) -> Solved<Self> {
        let mut movers = Vec::<Mover>::new();
        let mut memory = budget.allowance("the search for equilibria");
        for own in tree.choices.chunk_by(|first, second| first.player == second.player) {
            memory.hold(tree.nodes.len() * size_of::<Bounds>())?;
            let player = own[0].player;
            let first = movers.last().map_or(0, |mover| mover.choices.end);
            let bounds = exit_bounds(stage, tree, player, budget)?;
            movers.push(Mover {
                player,
                choices: first..first + own.len(),
                bounds,
                threats: Vec::new(),
            });
        }
        let arrivals = vec![Vec::new(); tree.choices.len()];
        let starts = vec![0; tree.choices.len()];
        Ok(Self { movers, pass: Pass { tree, arrivals, between: Vec::new(), starts, steps: 0 } })
    }

    /// Removes candidates until no more go, and says whether an equilibrium may be left.
    pub fn prune(
        &mut self,
        candidates: &mut Candidates,
        just_fixed: Option<usize>,
        allowance: &mut Allowance,
    ) -> Solved<bool> {
        // The others learn most from a fixed move, so they go first.
        let mut turn = just_fixed
            .map_or(0, |fixed| self.movers.partition_point(|mover| mover.choices.start <= fixed));
        let count = self.movers.len();
        let mut up_to_date = 0;
        while up_to_date < count {
            let mover = &mut self.movers[turn % count];
            let mark = candidates.mark();
            self.pass.descend(mover, candidates);
            allowance.spend(self.pass.steps)?;
            if !self.pass.ascend(mover, candidates) {
                return Ok(false);
            }
            up_to_date = if candidates.mark() == mark { up_to_date + 1 } else { 1 };
            turn += 1;
        }
        Ok(true)
    }

    /// Lists the open choices that a deviation is sure to reach after `prune`, some more than once.
    pub fn open_threats(&self) -> impl Iterator<Item = usize> {
        self.movers.iter().flat_map(|mover| mover.threats.iter().copied())
    }
}

fn exit_bounds(
    stage: &StageGame,
    tree: &BlockTree,
    player: usize,
    budget: &Budget,
) -> Solved<Vec<Bounds>> {
    let ranges = stage.exits().map(|(exit, after)| {
        budget.check()?;
        Ok([after.worst(player), after.best(player)]
            .map(|afterwards| weighted(&exit, player, afterwards)))
    });
    let ranges = ranges.collect::<Solved<Vec<_>>>()?;
    let mut bounds = vec![Bounds::default(); tree.nodes.len()];
    let largest =
        ranges.as_flattened().iter().map(Rational::abs).max().filter(Rational::is_positive);
    let Some(largest) = largest else { return Ok(bounds) };
    let scale = Rational::whole(FULL_SCALE / ranges.len() as i64) / largest;
    let word = |number: Rational| number.as_i64().expect("it is within the full scale");
    for (&leaf, [worst, best]) in tree.leaves.iter().zip(ranges) {
        budget.check()?;
        bounds[leaf] =
            Bounds { secured: word((worst * &scale).floor()), hoped: word((best * &scale).ceil()) };
    }
    Ok(bounds)
}

/// The nodes that one mover can reach, in an order that lets each of their sets be weighed as a
/// whole.
struct Pass<'a> {
    tree: &'a BlockTree,
    /// Each choice of the mover lists its nodes.
    arrivals: Vec<Vec<Arrival>>,
    /// The other inner nodes are grouped by the mover's last choice, with parents before children.
    between: Vec<Arrival>,
    /// Each choice's group starts at this place in `between`.
    starts: Vec<usize>,
    steps: usize,
}

impl Pass<'_> {
    fn descend(&mut self, mover: &mut Mover, candidates: &Candidates) {
        self.arrivals[mover.choices.clone()].iter_mut().for_each(Vec::clear);
        self.between.clear();
        mover.threats.clear();
        self.steps = mover.choices.len();
        self.arrive(mover, Arrival { node: ROOT, is_sure: true });
        self.spread(0, mover, candidates);
        for choice in mover.choices.clone() {
            self.starts[choice] = self.between.len();
            for index in 0..self.arrivals[choice].len() {
                let Arrival { node, is_sure } = self.arrivals[choice][index];
                self.tree.nodes[node]
                    .children()
                    .for_each(|node| self.arrive(mover, Arrival { node, is_sure }));
            }
            self.spread(self.starts[choice], mover, candidates);
        }
    }

    #[inline]
    fn arrive(&mut self, mover: &Mover, arrival: Arrival) {
        self.steps += 2;
        match self.tree.nodes[arrival.node].kind {
            NodeKind::Exit(_) => {}
            NodeKind::Choice(choice)
                if self.tree.choices[choice as usize].player == mover.player =>
            {
                self.arrivals[choice as usize].push(arrival);
            }
            _ => self.between.push(arrival),
        }
    }

    /// Goes on from the nodes of `between` after `next`, as far as the mover's next choices.
    fn spread(&mut self, mut next: usize, mover: &mut Mover, candidates: &Candidates) {
        while let Some(&Arrival { node, is_sure }) = self.between.get(next) {
            next += 1;
            let children = self.tree.nodes[node].children();
            self.steps += children.len() / 2;
            let NodeKind::Choice(choice) = self.tree.nodes[node].kind else {
                children.for_each(|node| self.arrive(mover, Arrival { node, is_sure }));
                continue;
            };
            let is_open = candidates.count(choice as usize) > 1;
            if is_sure && is_open {
                mover.threats.push(choice as usize);
            }
            for node in candidates.children(node, choice as usize) {
                self.arrive(mover, Arrival { node, is_sure: is_sure && !is_open });
            }
        }
    }

    /// Says whether the mover has a plan left.
    fn ascend(&self, mover: &mut Mover, candidates: &mut Candidates) -> bool {
        let bounds = &mut mover.bounds;
        let mut end = self.between.len();
        for choice in mover.choices.clone().rev() {
            for &Arrival { node, .. } in self.between[self.starts[choice]..end].iter().rev() {
                let combined = match self.tree.nodes[node].kind {
                    NodeKind::Choice(other) => candidates
                        .children(node, other as usize)
                        .map(|child| bounds[child])
                        .reduce(|all, one| Bounds {
                            secured: all.secured.min(one.secured),
                            hoped: all.hoped.max(one.hoped),
                        }),
                    _ => bounds[self.tree.nodes[node].children()].iter().copied().reduce(
                        |all, one| Bounds {
                            secured: all.secured + one.secured,
                            hoped: all.hoped + one.hoped,
                        },
                    ),
                };
                bounds[node] = combined.unwrap_or_default();
            }
            end = self.starts[choice];
            if !self.weigh(choice, bounds, candidates) {
                return false;
            }
        }
        true
    }

    /// Holds each candidate at one of the mover's choices against the safest move, and bounds its
    /// nodes.
    fn weigh(&self, choice: usize, bounds: &mut [Bounds], candidates: &mut Candidates) -> bool {
        let arrivals = &self.arrivals[choice];
        let moves = self.tree.choices[choice].moves.clone();
        let child = |arrival: &Arrival, taken: usize| {
            self.tree.nodes[arrival.node].children().start + taken - moves.start
        };
        let safety = |&taken: &usize| {
            arrivals.iter().fold((0, 0), |(sure, all), arrival| {
                let secured = bounds[child(arrival, taken)].secured;
                (if arrival.is_sure { sure + secured } else { sure }, all + secured)
            })
        };
        let safest = moves.clone().max_by_key(safety).unwrap_or(moves.start);
        for taken in moves.clone() {
            // The others may or may not lead to a node that is not sure, so it counts only in the
            // move's favour.
            let lead = |arrival: &Arrival| {
                let lead =
                    bounds[child(arrival, taken)].hoped - bounds[child(arrival, safest)].secured;
                if arrival.is_sure { lead } else { lead.max(0) }
            };
            if candidates.allows(taken)
                && arrivals.iter().map(lead).sum::<i64>() < 0
                && !candidates.forbid(taken)
            {
                return false;
            }
        }
        let sure = arrivals.iter().filter(|arrival| arrival.is_sure);
        let hope = |&taken: &usize| {
            sure.clone().map(|arrival| bounds[child(arrival, taken)].hoped).sum::<i64>()
        };
        let boldest = moves
            .clone()
            .filter(|&taken| candidates.allows(taken))
            .max_by_key(hope)
            .unwrap_or(safest);
        for arrival in arrivals {
            let mut hoped = bounds[child(arrival, boldest)].hoped;
            if !arrival.is_sure {
                hoped = candidates
                    .children(arrival.node, choice)
                    .fold(hoped, |most, next| most.max(bounds[next].hoped));
            }
            bounds[arrival.node] =
                Bounds { secured: bounds[child(arrival, safest)].secured, hoped };
        }
        true
    }
}
