//! Every way to play an equilibrium in each block, from the endings up. Recall must be perfect.
//!
//! A block is solved once for each combination of the payoffs that its smaller subgames can give.
//! The ways are counted on the merged graph, so a list that is too long is known before it is made.
//! The cost is that of the blocks' solver times those combinations.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::beliefs::{Demand, pure_profiles};
use super::equilibrium::Equilibrium;
use super::excerpt::{Excerpt, exits};
use super::expectation::payoffs;
use super::reduced_form::Plans;
use super::subgames::Blocks;
use crate::math::{Allowance, Budget, Rational, require_at_most};
use crate::model::profiles::next_profile;
use crate::model::sequential::{END, NodeId, Profile, SequentialGame};
use crate::solve::Solved;
use crate::solve::strategic::bimatrix::extreme_equilibria;

const MAX_COMBINATIONS: usize = 1_000_000;
const STEPS_PER_NODE: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pure(Demand),
    /// The extreme equilibria of each block's reduced strategic form. There must be two players.
    Extreme,
}

pub struct Listing<'a> {
    game: &'a SequentialGame,
    blocks: Blocks,
    solved: Vec<SolvedBlock>,
}

struct SolvedBlock {
    exits: Vec<(NodeId, usize)>,
    /// The places in a profile of the moves in the block.
    places: Vec<usize>,
    classes: Vec<Class>,
}

/// The ways to play a subgame that give the same payoffs.
struct Class {
    payoffs: Vec<Rational>,
    ways: Vec<Way>,
    count: u64,
}

/// Play in one block, with a class for the subgame after each exit.
struct Way {
    profile: Profile,
    picks: Vec<usize>,
    count: u64,
}

impl<'a> Listing<'a> {
    pub fn new(game: &'a SequentialGame, kind: Kind, budget: &Budget) -> Solved<Self> {
        let mut listing = Self { game, blocks: Blocks::new(game, budget)?, solved: Vec::new() };
        let mut work = budget.allowance("the list of equilibria");
        for block in 0..listing.blocks.count() {
            listing.blocks.report(block, budget)?;
            let solved = listing.solve(block, kind, &mut work)?;
            listing.solved.push(solved);
        }
        Ok(listing)
    }

    /// The count stops at `u64::MAX`.
    pub fn count(&self) -> u64 {
        let Some(root) = self.solved.last() else { return 1 };
        root.classes.iter().map(|class| class.count).fold(0, u64::saturating_add)
    }

    /// Whether each subgame has one way to be played, so that play never depends on history.
    pub fn is_stationary(&self) -> bool {
        self.solved.iter().all(|block| matches!(&block.classes[..], [only] if only.count == 1))
    }

    fn after(&self, (node, index): (NodeId, usize)) -> &SolvedBlock {
        let next = self.blocks.rooted_at(self.game.graph.edges(node)[index].to);
        &self.solved[next.expect("an exit leads to a subgame")]
    }

    fn solve(&self, block: usize, kind: Kind, work: &mut Allowance) -> Solved<SolvedBlock> {
        let exits = exits(self.game, &self.blocks, block);
        let offers = Vec::from_iter(exits.iter().map(|&exit| &self.after(exit).classes));
        let shape = Vec::from_iter(offers.iter().map(|classes| classes.len()));
        let combinations = shape.iter().copied().fold(1, usize::saturating_mul);
        require_at_most(
            combinations,
            MAX_COMBINATIONS,
            "combinations of the equilibria of subgames",
        )?;
        let mut found: BTreeMap<Vec<Rational>, Vec<Way>> = BTreeMap::new();
        let mut places = Vec::new();
        let mut picks = vec![0; exits.len()];
        for _ in 0..combinations {
            let picked = |exit: usize| &offers[exit][picks[exit]];
            let excerpt = Excerpt::new(self.game, &self.blocks, block, |at, _| &picked(at).payoffs);
            work.spend(STEPS_PER_NODE * excerpt.game.graph.edge_count())?;
            places = excerpt.places(self.game);
            let count =
                (0..exits.len()).map(|exit| picked(exit).count).fold(1, u64::saturating_mul);
            for profile in equilibria(&excerpt.game, kind, work)? {
                work.hold(size_of::<Way>() + size_of_val(&profile[..]) + size_of_val(&picks[..]))?;
                let paid = payoffs(&excerpt.game, &profile, work.budget())?;
                found.entry(paid).or_default().push(Way { profile, picks: picks.clone(), count });
            }
            next_profile(&mut picks, &shape);
        }
        let class = |(payoffs, ways): (_, Vec<Way>)| {
            let count = ways.iter().map(|way| way.count).fold(0, u64::saturating_add);
            Class { payoffs, ways, count }
        };
        Ok(SolvedBlock { exits, places, classes: found.into_iter().map(class).collect() })
    }

    /// Writes out up to `most` of them, in falling lexicographic order. `copy` is the game's tree,
    /// or the game itself if the listing `is_stationary`.
    pub fn equilibria(
        &self,
        copy: &Arc<SequentialGame>,
        most: usize,
        budget: &Budget,
    ) -> Solved<Vec<Equilibrium>> {
        let Some(root) = self.solved.last() else {
            let nothing = vec![Rational::ZERO; copy.players];
            return Ok(vec![Equilibrium::new(copy.clone(), Profile::new(), &nothing)]);
        };
        let ranked = root.classes.iter().flat_map(|own| (0..own.count).map(move |at| (own, at)));
        let mut found = Vec::new();
        for (class, rank) in ranked.take(most) {
            let profile = self.profile(copy, root, class, rank, budget)?;
            found.push(Equilibrium::new(copy.clone(), profile, &class.payoffs));
        }
        found.sort_by(|one, other| other.profile.cmp(&one.profile));
        Ok(found)
    }

    /// Walks the game and its copy side by side, and reads `rank` as a number in mixed radix.
    fn profile(
        &self,
        copy: &SequentialGame,
        root: &SolvedBlock,
        class: &Class,
        rank: u64,
        budget: &Budget,
    ) -> Solved<Profile> {
        let graph = &self.game.graph;
        let mut profile = vec![Rational::ZERO; copy.graph.move_count()];
        let mut is_written = vec![false; copy.graph.node_count()];
        let mut subgames = vec![([self.game.entry.to, copy.entry.to], root, class, rank)];
        while let Some((start, block, class, mut rank)) = subgames.pop() {
            if std::mem::replace(&mut is_written[start[1] as usize], true) {
                continue;
            }
            let holds_rank =
                |way: &&Way| rank.checked_sub(way.count).map(|rest| rank = rest).is_none();
            let way = class.ways.iter().find(holds_rank).expect("the rank is below the count");
            let mut open = vec![start];
            while let Some([node, twin]) = open.pop() {
                budget.check()?;
                if let Some((set, own)) = graph.set_of(node).zip(copy.graph.set_of(twin)) {
                    let first = block.places.partition_point(|&at| at < graph.place(set, 0));
                    let mix = &way.profile[first..][..graph.moves(set).len()];
                    profile[copy.graph.moves(own)].clone_from_slice(mix);
                }
                for (index, (edge, copied)) in
                    graph.edges(node).iter().zip(copy.graph.edges(twin)).enumerate()
                {
                    if let Ok(exit) = block.exits.binary_search(&(node, index)) {
                        let next = self.after((node, index));
                        let class = &next.classes[way.picks[exit]];
                        subgames.push(([edge.to, copied.to], next, class, rank % class.count));
                        rank /= class.count;
                    } else if edge.to != END {
                        open.push([edge.to, copied.to]);
                    }
                }
            }
        }
        Ok(profile)
    }
}

fn equilibria(
    block: &Arc<SequentialGame>,
    kind: Kind,
    work: &mut Allowance,
) -> Solved<Vec<Profile>> {
    match kind {
        Kind::Pure(demand) => pure_profiles(block, demand, work),
        Kind::Extreme if block.graph.sets().len() <= 1 => pure_profiles(block, Demand::Nash, work),
        Kind::Extreme => {
            let budget = work.budget();
            let plans = Plans::new(block, budget)?;
            let found = extreme_equilibria(&plans.strategic(budget)?, budget)?;
            let profiles = found.iter().map(|found| plans.behaviours(&found.mixes, budget));
            let mut profiles = profiles.collect::<Solved<Vec<_>>>()?;
            profiles.sort();
            profiles.dedup();
            work.spend(STEPS_PER_NODE * block.graph.edge_count() * (10 + profiles.len()))?;
            Ok(profiles)
        }
    }
}
