//! Every pure equilibrium of one block, with a move at each of its information sets.
//!
//! A backtracking search gives the sets their moves from the endings up, and tests each set as soon
//! as the moves that matter to it are known. A move that no belief supports goes before the moves
//! above it are tried. The cost is exponential in the sets at worst.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Histories;
use super::prospects::{Prospects, STEPS_PER_CELL};
use crate::math::{Allowance, Rational};
use crate::model::sequential::{Profile, SequentialGame, SetId};
use crate::solve::Solved;

const STEPS_PER_PROGRAM: usize = 50_000;
const STEPS_PER_TEST: usize = 400;

/// What is asked of a player at a set that play does not reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// Nothing is asked.
    Nash,
    /// The behaviour must be a best reply to some belief.
    Bayesian,
}

/// What to do once the set at one depth of the search has its move.
#[derive(Clone, Default)]
struct Agenda {
    /// The others' moves below these sets have changed.
    stale: Vec<SetId>,
    /// All moves at and below these sets are known, but not yet those above.
    unsupported: Vec<SetId>,
    /// All moves that matter to these sets are known.
    complete: Vec<SetId>,
}

/// A set's prospects, and whether a belief supports each way to play on from it.
type Known = (Prospects, FxHashMap<Vec<Rational>, bool>);

struct Search<'a> {
    histories: Histories,
    demand: Demand,
    profile: Profile,
    known: Vec<Option<Known>>,
    work: &'a mut Allowance,
}

/// The game must be a single block.
pub fn pure_profiles(
    block: &Arc<SequentialGame>,
    demand: Demand,
    work: &mut Allowance,
) -> Solved<Vec<Profile>> {
    let graph = &block.graph;
    let histories = Histories::new(block.clone(), work.budget())?;
    let order = from_the_endings(&histories);
    let agendas = agendas(&histories, &order, work)?;
    let profile = vec![Rational::ZERO; graph.move_count()];
    let mut search = Search { histories, demand, profile, known: vec![None; order.len()], work };
    let mut found = Vec::new();
    // Each depth holds the number of its moves that have been tried.
    let mut tried = vec![0];
    while let Some(depth) = tried.len().checked_sub(1) {
        let Some(&set) = order.get(depth) else {
            search.work.hold(size_of::<Profile>() + size_of_val(&search.profile[..]))?;
            search.work.spend(STEPS_PER_CELL * graph.edge_count())?;
            found.push(search.profile.clone());
            tried.pop();
            continue;
        };
        let mix = &mut search.profile[graph.moves(set)];
        mix.fill(Rational::ZERO);
        let Some(share) = mix.get_mut(tried[depth]) else {
            tried.pop();
            continue;
        };
        *share = Rational::ONE;
        tried[depth] += 1;
        if search.passes(&agendas[depth])? {
            tried.push(0);
        }
    }
    Ok(found)
}

fn from_the_endings(histories: &Histories) -> Vec<SetId> {
    let graph = &histories.game.graph;
    let mut heights = vec![0];
    for node in graph.inner_nodes() {
        let below = graph.edges(node).iter().map(|edge| heights[edge.to as usize]).max();
        heights.push(below.unwrap_or(0) + usize::from(graph.set_of(node).is_some()));
    }
    let mut order = Vec::from_iter(histories.sets());
    order.sort_by_cached_key(|&set| {
        histories.nodes(set).iter().map(|&node| heights[node as usize]).max()
    });
    order
}

fn agendas(histories: &Histories, order: &[SetId], work: &mut Allowance) -> Solved<Vec<Agenda>> {
    let graph = &histories.game.graph;
    let mut depths = vec![0; order.len()];
    order.iter().enumerate().for_each(|(depth, &set)| depths[set as usize] = depth);
    // Each set has the last depth of the sets above it, at or below it, and of others' below it.
    let (mut above, mut below) = (depths.clone(), depths.clone());
    let mut others = vec![None; order.len()];
    for set in histories.sets() {
        for (earlier, _) in histories.nodes(set).iter().flat_map(|&node| histories.way_back(node)) {
            work.spend(STEPS_PER_CELL)?;
            let Some(earlier) = graph.set_of(earlier) else { continue };
            let (upper, lower) = (earlier as usize, set as usize);
            above[lower] = above[lower].max(depths[upper]);
            below[upper] = below[upper].max(depths[lower]);
            if graph.player(earlier) != graph.player(set) {
                others[upper] = others[upper].max(Some(depths[lower]));
            }
        }
    }
    let mut agendas = vec![Agenda::default(); order.len()];
    for (set, place) in histories.sets().zip(0..) {
        others[place].into_iter().for_each(|depth: usize| agendas[depth].stale.push(set));
        if above[place] > below[place] {
            agendas[below[place]].unsupported.push(set);
        }
        agendas[above[place].max(below[place])].complete.push(set);
    }
    Ok(agendas)
}

impl Search<'_> {
    fn passes(&mut self, agenda: &Agenda) -> Solved<bool> {
        self.work.spend(STEPS_PER_CELL)?;
        agenda.stale.iter().for_each(|&set| self.known[set as usize] = None);
        for &set in &agenda.complete {
            let belief = self.histories.bayes(&self.profile, set);
            if !self.is_best(set, belief.as_deref())? {
                return Ok(false);
            }
        }
        for &set in &agenda.unsupported {
            if !self.is_best(set, None)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Without a belief, the set is tested as if play did not reach it.
    fn is_best(&mut self, set: SetId, belief: Option<&[Rational]>) -> Solved<bool> {
        let Self { histories, profile, work, .. } = self;
        work.spend(STEPS_PER_TEST + STEPS_PER_CELL * histories.nodes(set).len())?;
        if belief.is_none() && self.demand == Demand::Nash {
            return Ok(true);
        }
        let (prospects, verdicts) = match &mut self.known[set as usize] {
            Some(known) => known,
            slot => slot.insert((
                Prospects::new(histories, profile, &[], set, work)?,
                FxHashMap::default(),
            )),
        };
        work.spend(STEPS_PER_CELL * prospects.cells())?;
        let followed = prospects.followed(profile);
        if let Some(belief) = belief {
            return Ok(prospects.gain(&followed, belief).is_zero());
        } else if let Some(&verdict) = verdicts.get(&followed) {
            return Ok(verdict);
        }
        work.spend(STEPS_PER_PROGRAM)?;
        let belief = prospects.kindest_belief(&followed, work.budget())?;
        let verdict = prospects.gain(&followed, &belief).is_zero();
        verdicts.insert(followed, verdict);
        Ok(verdict)
    }
}
