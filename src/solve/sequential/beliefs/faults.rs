//! Finds who gains by leaving a profile, where and how much, for each kind of equilibrium.
//!
//! Blocks are tried from the endings up, so the fault that is named needs no change in any smaller
//! subgame. A gain of at most `slack` does not count, which allows for approximate mixes.

use super::Histories;
use super::prospects::{Prospects, expected};
use crate::math::{Budget, Rational};
use crate::model::sequential::{NodeId, Profile, SequentialGame, SetId};
use crate::solve::Solved;
use crate::solve::sequential::excerpt::Excerpt;
use crate::solve::sequential::expectation::{best_deviation, payoffs, subgame_perfect_payoffs};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Start,
    Subgame(NodeId),
    /// If the belief is free, this is the one under which the gain is least.
    Set {
        set: SetId,
        belief: Vec<Rational>,
        is_free: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub player: usize,
    pub place: Place,
    /// What the player expects there, with what has been paid on the way.
    pub payoff: Rational,
    pub gain: Rational,
    pub changes: Vec<(SetId, usize)>,
}

pub fn nash_fault(
    game: &SequentialGame,
    profile: &Profile,
    slack: &Rational,
    budget: &Budget,
) -> Solved<Option<Fault>> {
    let best = best_deviation(game, profile, budget)?;
    if best.gain <= *slack {
        return Ok(None);
    }
    let (player, payoff) = (best.player, payoffs(game, profile, budget)?.swap_remove(best.player));
    Ok(Some(Fault { player, place: Place::Start, payoff, gain: best.gain, changes: best.moves }))
}

pub fn subgame_fault(
    histories: &Histories,
    profile: &Profile,
    slack: &Rational,
    budget: &Budget,
) -> Solved<Option<Fault>> {
    let Histories { game, blocks, .. } = histories;
    if subgame_perfect_payoffs(game, profile, budget)?.is_some() {
        return Ok(None);
    }
    let values = histories.values(profile, budget)?;
    for block in 0..blocks.count() {
        let excerpt = Excerpt::new(game, blocks, block, |_, node| &values[node as usize]);
        let part = excerpt.part_of(game, profile);
        if let Some(mut fault) = nash_fault(&excerpt.game, &part, slack, budget)? {
            let root = blocks.root(block);
            fault.payoff += &game.paid_along(&histories.path(root))[fault.player];
            fault.place = if root == game.entry.to { Place::Start } else { Place::Subgame(root) };
            fault.changes.iter_mut().for_each(|(set, _)| *set = excerpt.sets[*set as usize]);
            return Ok(Some(fault));
        }
    }
    Ok(None)
}

/// Finds a set at which no belief that is allowed makes the behaviour a best reply.
pub fn belief_fault(
    histories: &Histories,
    profile: &Profile,
    slack: &Rational,
    budget: &Budget,
) -> Solved<Option<Fault>> {
    let graph = &histories.game.graph;
    let values = histories.values(profile, budget)?;
    let work = &mut budget.allowance("the beliefs");
    // A node comes after all that it leads to, so a set's last node comes after its subgames.
    let is_last = |node, set| histories.nodes(set).last() == Some(&node);
    let last_of = |node| graph.set_of(node).filter(|&set| is_last(node, set));
    for set in graph.inner_nodes().filter_map(last_of) {
        let prospects = Prospects::new(histories, profile, &values, set, work)?;
        let followed = prospects.followed(profile);
        let forced = histories.forced_belief(profile, set);
        let is_free = forced.is_none();
        let belief = forced.map_or_else(|| prospects.kindest_belief(&followed, budget), Ok)?;
        let gain = prospects.gain(&followed, &belief);
        if gain > *slack {
            return Ok(Some(Fault {
                player: graph.player(set),
                payoff: histories.paid_before(set, &belief) + expected(&belief, &followed),
                gain,
                changes: prospects.changes(profile, &belief),
                place: Place::Set { set, belief, is_free },
            }));
        }
    }
    Ok(None)
}
