//! A game's graph, with what its steps and information sets mean to the user.
//!
//! What a player has seen is not stored for each set, since a merged set stands for many histories.
//! It is read off a path, and a set is found by following what was seen.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::script::NameId;
use super::stages::{Stages, Whereabouts};
use crate::eval::games::Labels;
use crate::eval::value::Value;
use crate::math::{Budget, Rational, Stop};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{END, Edge, InformationSet, NodeId, SequentialGame, SetId, StepId};

#[derive(PartialEq)]
pub struct Arena {
    pub model: Arc<SequentialGame>,
    /// There is one event for each step.
    pub(super) events: Vec<Event>,
    pub(super) menus: Vec<Labels>,
    /// This maps each set to the place of its moves in `menus`.
    pub(super) menu_of: Vec<u32>,
    pub(super) names: Vec<String>,
    /// A game from a file leaves out the names of its players.
    pub(super) players: Labels,
    pub stages: Stages,
    /// It is empty unless the graph was built for a policy or a distribution.
    pub whereabouts: Whereabouts,
    /// Only an arena from `Sequential::stages` can have loops, or discounts for its steps.
    pub has_loops: bool,
    pub(super) discounts: Arc<[Rational]>,
    /// In a game from a file, a set's name is all that its player has seen there.
    pub(super) set_names: Option<Vec<Value>>,
    /// A game is public if nothing is hidden but choices made together.
    pub is_public: bool,
}

/// A value that is picked, and all that players see from then until the next pick.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Event {
    pub label: Value,
    /// There is no variable on the way into the game, or in a game from a file.
    pub variable: Option<NameId>,
    pub sights: Vec<Sight>,
    /// Play enters this many stages on the way.
    pub turns: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Sight {
    pub name: NameId,
    pub value: Value,
    pub audience: Audience,
}

/// The players who see something, in order; `None` for all of them.
pub(super) type Audience = Option<Rc<[usize]>>;

impl Sight {
    pub fn reaches(&self, player: usize) -> bool {
        self.audience.as_ref().is_none_or(|audience| audience.binary_search(&player).is_ok())
    }
}

impl Arena {
    /// Makes the arena of a game from a file. `labels` has one label for each step.
    pub fn named(model: SequentialGame, labels: Vec<Value>, set_names: Vec<Value>) -> Self {
        let graph = &model.graph;
        let mut moves = vec![None; graph.sets().len()];
        for node in graph.inner_nodes() {
            if let Some(set) = graph.set_of(node) {
                moves[set as usize].get_or_insert_with(|| {
                    graph
                        .edges(node)
                        .iter()
                        .map(|edge| labels[edge.step as usize].clone())
                        .collect()
                });
            }
        }
        Self {
            menu_of: (0..moves.len() as u32).collect(),
            menus: moves.into_iter().flatten().collect(),
            events: labels.into_iter().map(|label| Event { label, ..Event::default() }).collect(),
            names: Vec::new(),
            players: Labels::from_iter([]),
            stages: Stages::default(),
            whereabouts: Whereabouts::default(),
            has_loops: false,
            discounts: Arc::default(),
            set_names: Some(set_names),
            is_public: false,
            model: Arc::new(model),
        }
    }

    /// Whether it takes the solvers for games that loop.
    pub fn is_looping(&self) -> bool {
        self.has_loops || !self.discounts.is_empty()
    }

    pub fn looping(&self) -> LoopingGame {
        LoopingGame { rules: self.model.clone(), discounts: self.discounts.clone() }
    }

    /// The number of stages that play enters on this step.
    pub fn turns(&self, step: StepId) -> u32 {
        self.events[step as usize].turns
    }

    /// Whether the two differ at most in their payments and probabilities.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.model.graph == other.model.graph
                && (&self.events, &self.menus, &self.menu_of, &self.set_names)
                    == (&other.events, &other.menus, &other.menu_of, &other.set_names)
                && self.stages == other.stages
    }

    /// Whether the step is a choice that not even its player sees until a `together` ends.
    pub fn is_unrevealed(&self, step: StepId) -> bool {
        !self.is_from_file() && self.events[step as usize].sights.is_empty()
    }

    /// Only the sets of a game from a file have names.
    pub fn set_name(&self, origin: SetId) -> Option<&Value> {
        Some(&self.set_names.as_ref()?[origin as usize])
    }

    pub fn is_from_file(&self) -> bool {
        self.set_names.is_some()
    }

    pub fn moves(&self, origin: SetId) -> &Labels {
        &self.menus[self.menu_of[origin as usize] as usize]
    }

    pub fn label(&self, step: StepId) -> &Value {
        &self.events[step as usize].label
    }

    /// Gives the name of the variable that this step picks.
    pub fn variable(&self, step: StepId) -> Option<&str> {
        Some(&self.names[self.events[step as usize].variable? as usize])
    }

    pub fn label_text(&self, step: StepId) -> String {
        self.players.written(self.label(step))
    }

    /// "opening = bet"
    pub fn step_text(&self, step: StepId) -> String {
        let label = self.label_text(step);
        self.variable(step)
            .map_or_else(|| label.clone(), |variable| format!("{variable} = {label}"))
    }

    /// Lists all that is picked along a path from the entry: "x = 3, y = 1, opening = bet".
    pub fn history_text(&self, path: &[Edge]) -> String {
        self.picks_text(&path[1..].iter().map(|edge| edge.step).collect_vec())
            .unwrap_or_else(|| "nothing".into())
    }

    fn sights<'a>(&'a self, player: usize, path: &'a [Edge]) -> impl Iterator<Item = &'a Sight> {
        path.iter()
            .flat_map(|edge| &self.events[edge.step as usize].sights)
            .filter(move |sight| sight.reaches(player))
    }

    /// Gives the list that the player has seen at a set, which `path` leads to from the entry.
    pub fn seen(&self, origin: SetId, path: &[Edge]) -> Value {
        let player = self.model.graph.player(origin);
        match self.set_name(origin) {
            Some(name) => Value::list([name]),
            None => Value::list(self.sights(player, path).map(|sight| &sight.value)),
        }
    }

    /// Lists each value that the player has seen along a path, with its name.
    pub fn seen_items(&self, player: usize, path: &[Edge]) -> Vec<String> {
        self.sights(player, path).map(|sight| self.sight_text(sight)).collect()
    }

    fn sight_text(&self, sight: &Sight) -> String {
        format!("{} = {}", self.names[sight.name as usize], self.players.written(&sight.value))
    }

    /// Describes a set. Where much has been seen, the last merged stage stands for all that came
    /// before it.
    pub fn situation_text(&self, origin: SetId, path: &[Edge]) -> String {
        const MOST_SIGHTS: usize = 4;
        self.staged_text(origin, path, MOST_SIGHTS)
    }

    /// Describes a set by its stage if its player has seen more than `most_sights` values.
    pub fn staged_text(&self, origin: SetId, path: &[Edge], most_sights: usize) -> String {
        let player = self.model.graph.player(origin);
        // The path may lie in a copy of the graph, so it is followed again by its steps.
        let mut node = self.model.entry.to;
        let mut last_stage = None;
        for place in 0..path.len() {
            last_stage = self.stages.starts_at(node).map(|state| (place, state)).or(last_stage);
            let next = path.get(place + 1).and_then(|next| {
                self.model.graph.edges(node).iter().find(|edge| edge.step == next.step)
            });
            node = next.map_or(END, |edge| edge.to);
        }
        let is_long = self.has_loops || self.sights(player, path).nth(most_sights).is_some();
        let last_stage = last_stage.filter(|_| is_long);
        match last_stage.and_then(|(place, state)| Some((place, self.stages.stage(state)?))) {
            Some((place, stage)) => {
                let since =
                    assignments(&self.seen_items(player, &path[place + 1..]), String::clone);
                let since = since.map_or(String::new(), |since| format!(", {since}"));
                format!("stage {}{since}", stage.text())
            }
            None => self.seen_text(origin, path),
        }
    }

    /// Puts what `seen` gives into words: "x = 3, opening = bet".
    pub fn seen_text(&self, origin: SetId, path: &[Edge]) -> String {
        let player = self.model.graph.player(origin);
        match self.set_name(origin) {
            Some(name) if name.is_number() => format!("set {}", name.label()),
            Some(name) => name.label(),
            None => self.sights_text(player, path).unwrap_or_else(|| "nothing".into()),
        }
    }

    /// Finds the set at which the player has seen exactly this. `game` is the model or a copy of
    /// it.
    pub fn find_set(
        &self,
        game: &SequentialGame,
        player: usize,
        seen: &[Value],
        budget: &Budget,
    ) -> Result<Option<SetId>, Stop> {
        let graph = &game.graph;
        if let Some(names) = &self.set_names {
            let is_it = |set: &InformationSet| {
                set.player as usize == player
                    && std::slice::from_ref(&names[set.origin as usize]) == seen
            };
            return Ok(graph.sets().iter().position(is_it).map(|set| set as SetId));
        }
        Ok(self
            .find_path(game, player, seen, budget)?
            .and_then(|path| graph.set_of(path.last()?.to)))
    }

    /// Finds the first path to the set that `find_set` gives, in a game from source.
    pub fn find_path(
        &self,
        game: &SequentialGame,
        player: usize,
        seen: &[Value],
        budget: &Budget,
    ) -> Result<Option<Vec<Edge>>, Stop> {
        self.search(game, (game.entry, 0), player, seen, budget)
    }

    /// Finds the set at which the player has seen this since the stage with this first node began.
    pub fn find_set_within(
        &self,
        root: NodeId,
        player: usize,
        seen: &[Value],
        budget: &Budget,
    ) -> Result<Option<SetId>, Stop> {
        let first = (Edge { to: root, ..self.model.entry }, 1);
        // What is told before the first pick lies on the edges into the stage.
        for told in 0..=seen.len() {
            if let Some(path) = self.search(&self.model, first, player, &seen[told..], budget)? {
                return Ok(path.last().and_then(|edge| self.model.graph.set_of(edge.to)));
            }
        }
        Ok(None)
    }

    /// The sights on the first `skipped` edges of the path do not count.
    fn search(
        &self,
        game: &SequentialGame,
        (first, skipped): (Edge, usize),
        player: usize,
        seen: &[Value],
        budget: &Budget,
    ) -> Result<Option<Vec<Edge>>, Stop> {
        let graph = &game.graph;
        let mut path = Vec::new();
        let mut open = vec![(0, first, seen)];
        while let Some((depth, edge, unmatched)) = open.pop() {
            budget.check()?;
            // A loop without a pick is a node that leads only to itself.
            if depth > 0 && self.variable(edge.step).is_none() {
                continue;
            }
            let counted = &[edge][usize::from(depth < skipped)..];
            let unmatched = self.sights(player, counted).try_fold(unmatched, |unmatched, sight| {
                unmatched
                    .split_first()
                    .filter(|(next, _)| **next == sight.value)
                    .map(|(_, rest)| rest)
            });
            let Some(unmatched) = unmatched else { continue };
            path.truncate(depth);
            path.push(edge);
            if unmatched.is_empty() && graph.player_at(edge.to) == Some(player) {
                return Ok(Some(path));
            }
            open.extend(
                graph.edges(edge.to).iter().rev().map(|&next| (depth + 1, next, unmatched)),
            );
        }
        Ok(None)
    }
}

/// Calls `meet` with each set and the first path to it, in depth-first order, for as long as it
/// returns true. Only the edges that `is_open` accepts are followed; it gets a node and a place
/// among the node's edges.
pub fn first_paths(
    game: &SequentialGame,
    is_open: impl Fn(NodeId, usize) -> bool,
    mut meet: impl FnMut(SetId, &[Edge]) -> bool,
) {
    let graph = &game.graph;
    let mut is_met = vec![false; graph.sets().len()];
    let mut is_visited = vec![false; graph.node_count()];
    let mut path = Vec::new();
    let mut open = vec![(0, game.entry)];
    is_visited[END as usize] = true;
    while let Some((depth, edge)) = open.pop() {
        if std::mem::replace(&mut is_visited[edge.to as usize], true) {
            continue;
        }
        path.truncate(depth);
        path.push(edge);
        if let Some(set) = graph.set_of(edge.to)
            && !std::mem::replace(&mut is_met[set as usize], true)
            && !meet(set, &path)
        {
            return;
        }
        let edges = graph.edges(edge.to).iter().enumerate().rev();
        open.extend(
            edges.filter(|(place, _)| is_open(edge.to, *place)).map(|(_, &next)| (depth + 1, next)),
        );
    }
}

/// Joins the items with commas, and leaves out the middle of a long list. An empty list gives
/// `None`.
pub fn assignments<T>(items: &[T], write: impl Fn(&T) -> String) -> Option<String> {
    const AT_EACH_END: usize = 6;
    let text = match items.len().saturating_sub(2 * AT_EACH_END) {
        0 | 1 => items.iter().map(write).join(", "),
        hidden => {
            let [first, last] = [&items[..AT_EACH_END], &items[AT_EACH_END + hidden..]]
                .map(|end| end.iter().map(&write).join(", "));
            format!("{first}, ({hidden} more), {last}")
        }
    };
    (!items.is_empty()).then_some(text)
}
