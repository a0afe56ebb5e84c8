//! Follows what each player knows along the path, and puts each choice in its information set.

use super::knowledge::{History, Knowledge, Situation};
use super::lowering::{Branches, Builder, Place};
use super::script::Pick;
use crate::diagnostic::Result;
use crate::eval::value::Value;
use crate::model::sequential::SetId;

impl Builder<'_> {
    /// Adds what each player knows at a new node, and gives the picks that led there.
    pub(super) fn learn(&mut self, starts_segment: bool) -> History {
        let players = self.players.len();
        let first = self.knowledge.len();
        let Some(parent) = self.path.last() else {
            self.knowledge.resize(players, Knowledge::FRESH);
            return History::EMPTY;
        };
        if starts_segment {
            self.knowledge.resize(first + players, Knowledge::FRESH);
        } else {
            self.knowledge.extend_from_within(first - players..);
            if let Branches::Choice { player, set, .. } = parent.branches {
                self.knowledge[first + player].last_move =
                    self.graph.place(set, parent.taken - 1) as u32;
            }
            for sight in &self.draft.event.sights {
                self.observer.show(sight, &mut self.knowledge[first..]);
            }
        }
        let (before, label) = (parent.history, self.draft.event.label.clone());
        parent.pick.map_or(before, |pick| self.observer.extend(before, pick.name, label))
    }

    pub(super) fn locate(&mut self, set: SetId, player: usize) {
        let Place { state, entered, .. } = self.place;
        match self.whereabouts.sets.get(set as usize) {
            Some(&(first, _)) if first != state => {
                _ = self.whereabouts.straddling.insert(set, state)
            }
            Some(_) => {}
            None => {
                let seen = self.sights_since(entered).filter(|sight| sight.reaches(player));
                let seen = Value::list(seen.map(|sight| &sight.value));
                self.whereabouts.sets.push((state, seen));
            }
        }
    }

    pub(super) fn join_set(
        &mut self,
        pick: &Pick,
        player: usize,
        menu: u32,
        history: History,
    ) -> Result<Situation> {
        let knowledge = self.knowledge[self.knowledge.len() - self.players.len() + player];
        let moves = &self.offers.menus[menu as usize];
        let this =
            Situation { set: 0, menu, last_move: knowledge.last_move, history, span: pick.span };
        let first = self.observer.situation(player, knowledge, || {
            self.menu_of.push(menu);
            Situation { set: self.graph.add_set(player, moves.len(), None), ..this }
        });
        // The order of the moves is that of the first situation.
        if first.menu != menu && **moves != *self.offers.menus[first.menu as usize]
            || first.last_move != this.last_move
        {
            return Err(self.confusion(pick, player, [first, this]));
        }
        Ok(first)
    }
}
