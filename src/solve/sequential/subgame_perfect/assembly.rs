//! Turns one point of the root's set of payoffs into play in every subgame, from the root down.
//!
//! An exit that is reached needs the very continuation it picked. One that is not needs only a
//! continuation low enough to deter, so it shares another's where it can. A subgame is thus played
//! in several versions only where the exits into it, as they stand, cannot agree.

use std::mem::take;

use super::incentives::{Deviators, Incentives};
use super::payoff_set::PayoffSet;
use super::pure::Subgames;
use crate::math::{Budget, Rational};
use crate::model::sequential::SetId;
use crate::solve::Solved;
use crate::solve::sequential::sequence_form::SequenceForm;

/// The ways in which blocks are played. Each block has at least one version, and the root's is the
/// first.
#[derive(Default)]
pub struct Versions {
    /// Each version's exits start at this place in `targets`.
    pub first_exits: Vec<u32>,
    /// Each exit that does not end play leads to this version.
    pub targets: Vec<u32>,
    /// Each entry is a version, one of its sets, and the move there.
    pub moves: Vec<(u32, SetId, u32)>,
}

/// What an exit asks of the subgame after it.
enum Demand {
    Point(usize),
    AtMost { player: usize, payoff: Rational },
    Anything,
}

pub fn assemble(subgames: &Subgames, root_point: usize, budget: &Budget) -> Solved<Versions> {
    let blocks = subgames.blocks;
    let mut versions = Versions::default();
    let mut form = SequenceForm::default();
    let mut memory = budget.allowance("the equilibrium");
    // Each block collects the demands on it with their places in `targets`. The first place is the
    // entry's.
    let mut demands: Vec<Vec<(usize, Demand)>> = (0..blocks.count()).map(|_| Vec::new()).collect();
    demands[blocks.count() - 1].push((0, Demand::Point(root_point)));
    versions.targets.push(0);
    for block in (0..blocks.count()).rev() {
        let set = &subgames.sets[block];
        let asked = take(&mut demands[block]);
        let played = PlayedPoints::meeting(&asked, set, subgames.game.players);
        for (place, demand) in &asked {
            versions.targets[*place] = (versions.first_exits.len() + played.answer(demand)) as u32;
        }
        memory.release(
            asked.iter().filter(|(place, _)| *place > 0).count() * size_of::<(usize, Demand)>(),
        );

        let stage = subgames.stage(block, &mut form, budget)?;
        for &point in &played.points {
            let play = &set.points[point].1;
            let version = versions.first_exits.len() as u32;
            versions.first_exits.push(versions.targets.len() as u32);
            let sets = stage.decisions().map(|(_, decision)| decision.set);
            versions.moves.extend(sets.zip(&play.moves).map(|(set, &index)| (version, set, index)));
            memory.hold((1 + 3 * play.moves.len() + stage.after.len()) * size_of::<u32>())?;

            let incentives = Incentives::new(&stage, &play.moves, Some(&play.picks), budget)?;
            let mut picks = play.picks.iter();
            for (exit, after) in stage.exits() {
                budget.check()?;
                let demand = match incentives.deviators(&exit) {
                    Deviators::Nobody => {
                        picks.next().map_or(Demand::Anything, |&pick| Demand::Point(pick as usize))
                    }
                    Deviators::Only(player) if after.points.len() > 1 => Demand::AtMost {
                        player,
                        payoff: after.worst(player) + incentives.leeway(player, &exit),
                    },
                    _ => Demand::Anything,
                };
                if let Some(next) = blocks.rooted_at(exit.edge.to) {
                    memory.hold(size_of::<(usize, Demand)>())?;
                    demands[next].push((versions.targets.len(), demand));
                    versions.targets.push(0);
                }
            }
        }
    }
    Ok(versions)
}

/// The points of one subgame that are played.
struct PlayedPoints {
    /// The points are in rising order.
    points: Vec<usize>,
    /// The point that pays each player least has this place in `points`.
    harshest: Vec<usize>,
}

impl PlayedPoints {
    fn meeting(demands: &[(usize, Demand)], set: &PayoffSet, players: usize) -> Self {
        let mut points = Vec::new();
        let mut ceilings: Vec<Option<&Rational>> = vec![None; players];
        for (_, demand) in demands {
            match demand {
                Demand::Point(point) => points.push(*point),
                Demand::AtMost { player, payoff } => {
                    ceilings[*player] =
                        Some(ceilings[*player].map_or(payoff, |lowest| lowest.min(payoff)));
                }
                Demand::Anything => {}
            }
        }
        let deters = |point: usize, player: usize| {
            ceilings[player].is_none_or(|most| set.payoffs(point)[player] <= *most)
        };
        let is_tempted = |&player: &usize| !points.iter().any(|&point| deters(point, player));
        let tempted: Vec<usize> = (0..players).filter(is_tempted).collect();
        if !tempted.is_empty() {
            match (0..set.points.len())
                .find(|&point| tempted.iter().all(|&player| deters(point, player)))
            {
                Some(point) => points.push(point),
                None => {
                    let bounded = tempted.iter().filter(|&&player| ceilings[player].is_some());
                    points.extend(bounded.map(|&player| set.worst_point(player)));
                }
            }
        }
        points.sort_unstable();
        points.dedup();
        let harshest = |player: usize| {
            (0..points.len()).min_by_key(|&place| &set.payoffs(points[place])[player])
        };
        Self { harshest: (0..players).filter_map(harshest).collect(), points }
    }

    fn answer(&self, demand: &Demand) -> usize {
        match demand {
            Demand::Point(point) => self.points.partition_point(|other| other < point),
            Demand::AtMost { player, .. } => self.harshest[*player],
            Demand::Anything => 0,
        }
    }
}
