//! Puts a history into words. Where several players choose a variable in turn, its name says
//! nothing, so the text says who moved.

use itertools::Itertools;

use super::arena::{Arena, assignments};
use super::script::NameId;
use crate::eval::value::Value;
use crate::model::sequential::{Edge, StepId};

/// Who took each step of a history, and the variables that several players choose.
struct Movers<'a> {
    arena: &'a Arena,
    players: Vec<Option<usize>>,
    shared: Vec<NameId>,
}

impl<'a> Movers<'a> {
    /// The steps may lie in a copy of the graph, so they are followed again from the root.
    fn new(arena: &'a Arena, steps: &[StepId]) -> Self {
        let graph = &arena.model.graph;
        let (mut node, mut players, mut picks) = (arena.model.entry.to, Vec::new(), Vec::new());
        for place in 0..=steps.len() {
            // The choice that comes next counts too, so that a text agrees with longer ones.
            let is_taken = |edge: &&Edge| steps.get(place).is_none_or(|&step| step == edge.step);
            let Some(edge) = graph.edges(node).iter().find(is_taken) else { break };
            players.push(graph.player_at(node));
            picks.extend(arena.events[edge.step as usize].variable.zip(graph.player_at(node)));
            node = edge.to;
        }
        let shared = picks.into_iter().unique().map(|(name, _)| name).duplicates().collect();
        Self { arena, players, shared }
    }

    /// `place` is that of the step which picked the value, if one did.
    fn text(&self, place: Option<usize>, name: Option<NameId>, value: &Value) -> String {
        let players = &self.arena.players;
        let label = players.written(value);
        let Some(name) = name else { return label };
        let plain = format!("{} = {label}", self.arena.names[name as usize]);
        let mover = place.and_then(|place| *self.players.get(place)?);
        match mover.filter(|_| self.shared.contains(&name)) {
            Some(mover) if value.is_number() => format!("{}: {plain}", players.name(mover)),
            Some(mover) => format!("{}: {label}", players.name(mover)),
            None => plain,
        }
    }
}

impl Arena {
    /// Lists all that is picked by these steps from the root: "x = 3, opening = bet".
    pub fn picks_text(&self, steps: &[StepId]) -> Option<String> {
        let movers = Movers::new(self, steps);
        assignments(&steps.iter().enumerate().collect_vec(), |&(place, &step)| {
            let event = &self.events[step as usize];
            movers.text(Some(place), event.variable, &event.label)
        })
    }

    /// Lists all that the player sees along a path from the entry.
    pub(super) fn sights_text(&self, player: usize, path: &[Edge]) -> Option<String> {
        let movers = Movers::new(self, &path.iter().skip(1).map(|edge| edge.step).collect_vec());
        // A choice made together is seen only when the last of them has been made.
        let (mut unrevealed, mut sights) = (Vec::new(), Vec::new());
        for (place, edge) in path.iter().enumerate() {
            let event = &self.events[edge.step as usize];
            unrevealed.extend(place.checked_sub(1).map(|place| (place, event)));
            for sight in &event.sights {
                let pick = unrevealed.iter().position(|(_, pick)| {
                    pick.variable == Some(sight.name) && pick.label == sight.value
                });
                let place = pick.map(|pick| unrevealed.remove(pick).0);
                sights.extend(sight.reaches(player).then_some((place, sight)));
            }
            unrevealed.retain(|_| event.sights.is_empty());
        }
        assignments(&sights, |&(place, sight)| movers.text(place, Some(sight.name), &sight.value))
    }
}
