//! Builds a game's graph by playing out every branch, depth first and without recursion.
//!
//! Each branch runs on its own copy of the frame until it meets the next pick or ends, and all that
//! happens on the way becomes one step. The first pick in a stage that is entered with nothing
//! hidden is built once for each list of arguments. Time and memory follow the number of edges.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Start;
use super::arena::{Arena, Audience, Event, Sight};
use super::growth::Growth;
use super::knowledge::{History, Knowledge, Observer, Segment, Situation};
use super::offers::{Lottery, Offers};
use super::script::Pick;
use super::steps::Cursor;
use crate::diagnostic::{At, Result, error};
use crate::eval::games::Labels;
use crate::eval::machine::Machine;
use crate::eval::value::Value;
use crate::math::Rational;
use crate::model::sequential::{
    Edge, Graph, MAX_EDGES, NodeId, SequentialGame, SetId, Step, StepId,
};

/// This bounds the picks on one path, and also its stages.
pub(super) const MAX_DEPTH: usize = 1_000_000;
/// This bounds the edges in one segment, where nothing merges. It also bounds the different steps
/// and the different lists of what was seen, each far dearer than an edge.
const MAX_UNMERGED: usize = 10_000_000;
const NODES_PER_REPORT: NodeId = 4096;

/// A stage and the `identity` of its arguments.
pub(super) type State = (usize, Rc<[Value]>);

/// A stage's first node and `Entry::is_plain`, for each list of arguments that has been built.
type Merged = FxHashMap<Rc<[Value]>, (NodeId, bool)>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct StepDraft {
    pub event: Event,
    probability: Rational,
    pub payoffs: Vec<Rational>,
}

/// Why a branch stops running.
pub(super) enum Halt<'a> {
    Built(NodeId),
    /// A pick comes with its stage if it is the first pick there and nothing was hidden on
    /// entering.
    Pick(&'a Pick, Option<Entry>),
}

pub(super) struct Entry {
    pub state: State,
    /// An entry is plain if nothing is paid or told between entering and picking.
    pub is_plain: bool,
}

enum Branches {
    Choice { player: usize, set: SetId, menu: u32 },
    Draw(Lottery),
}

/// A node whose branches are being played.
pub(super) struct OpenNode<'a> {
    pick: &'a Pick,
    cursor: Cursor,
    branches: Branches,
    audience: Audience,
    pub taken: usize,
    way_in: StepId,
    history: History,
    /// This and `stack_size` are the lengths of `Builder::stages` and of the machine's stack at
    /// the node.
    stage_count: usize,
    stack_size: usize,
    segment: Option<(Entry, Segment)>,
}

pub(super) struct Builder<'a> {
    pub machine: &'a mut Machine,
    pub players: &'a Labels,
    pub start: &'a Start,
    pub graph: Graph,
    steps: IndexSet<StepDraft, FxBuildHasher>,
    pub offers: Offers,
    menu_of: Vec<u32>,
    pub observer: Observer,
    /// There is one map for each stage.
    pub merged: Vec<Merged>,
    /// This and the next three fields hold the current path: its nodes, their finished edges,
    /// every player's knowledge at each, and its stages.
    pub path: Vec<OpenNode<'a>>,
    edges: Vec<Edge>,
    knowledge: Vec<Knowledge>,
    pub stages: IndexSet<State, FxBuildHasher>,
    /// This is the step of the branch that is running.
    pub draft: StepDraft,
    pub is_all_public: bool,
    pub growth: Growth,
}

pub(super) fn build(
    machine: &mut Machine,
    name: &str,
    players: &Labels,
    start: &Start,
) -> Result<Arena> {
    let base = machine.stack.len();
    let mut builder = Builder {
        machine,
        players,
        start,
        graph: Graph::default(),
        steps: IndexSet::default(),
        offers: Offers::default(),
        menu_of: Vec::new(),
        observer: Observer::default(),
        merged: vec![FxHashMap::default(); start.script.stages.len()],
        path: Vec::new(),
        edges: Vec::new(),
        knowledge: Vec::new(),
        stages: IndexSet::default(),
        draft: StepDraft {
            event: Event::default(),
            probability: Rational::ONE,
            payoffs: vec![Rational::ZERO; players.len()],
        },
        is_all_public: true,
        growth: Growth::default(),
    };
    let entry = builder.play_out().map_err(|error| builder.placed(error, name));
    builder.machine.stack.truncate(base);
    Ok(builder.finish(entry?))
}

impl<'a> Builder<'a> {
    fn play_out(&mut self) -> Result<Edge> {
        let mut cursor = self.first_cursor()?;
        loop {
            match self.run(&mut cursor)? {
                Halt::Pick(pick, entry) => self.open(pick, cursor, entry).at(pick.span)?,
                Halt::Built(to) => {
                    let mut edge = Edge { to, step: self.intern_step() };
                    loop {
                        let Some(open) = self.path.last() else { return Ok(edge) };
                        self.edges.push(edge);
                        if open.taken < self.branch_count(open) {
                            break;
                        }
                        edge = self.close()?;
                    }
                }
            }
            cursor = self.take_branch()?;
        }
    }

    fn intern_step(&mut self) -> StepId {
        self.steps.get_index_of(&self.draft).unwrap_or_else(|| {
            self.growth.note_payoffs(&self.draft.payoffs);
            self.steps.insert_full(self.draft.clone()).0
        }) as StepId
    }

    fn branch_count(&self, open: &OpenNode) -> usize {
        match &open.branches {
            Branches::Choice { menu, .. } => self.offers.menus[*menu as usize].len(),
            Branches::Draw(lottery) => lottery.len(),
        }
    }

    /// Gives the pick at an open node, on the branch that the path takes.
    pub fn sight(&self, open: &OpenNode) -> Sight {
        let value = match &open.branches {
            Branches::Choice { menu, .. } => &self.offers.menus[*menu as usize][open.taken - 1],
            Branches::Draw(lottery) => &lottery[open.taken - 1].0,
        };
        Sight { name: open.pick.name, value: value.clone(), audience: open.audience.clone() }
    }

    fn take_branch(&mut self) -> Result<Cursor> {
        let last = self.path.len() - 1;
        self.path[last].taken += 1;
        let open = &self.path[last];
        let sight = self.sight(open);
        let pick = open.pick;
        self.draft.probability = match &open.branches {
            Branches::Choice { .. } => Rational::ONE,
            Branches::Draw(lottery) => lottery[open.taken - 1].1.clone(),
        };
        while self.stages.len() > open.stage_count {
            self.stages.pop();
        }
        let mut cursor = self.start.branch(&open.cursor, open.stack_size, self.machine);
        self.machine.bind(&pick.variable, sight.value.clone(), &self.start.frame(&cursor))?;
        self.draft.payoffs.fill(Rational::ZERO);
        self.draft.event.sights.clear();
        (self.draft.event.label, self.draft.event.variable) =
            (sight.value.clone(), Some(pick.name));
        if !pick.is_together {
            self.reveal(sight, &mut cursor);
        }
        Ok(cursor)
    }

    pub fn reveal(&mut self, sight: Sight, cursor: &mut Cursor) {
        cursor.is_public &= sight.audience.is_none();
        self.is_all_public &= cursor.is_public;
        self.draft.event.sights.push(sight);
    }

    /// Adds what each player knows at a new node, and gives the picks that led there.
    fn learn(&mut self, starts_segment: bool) -> History {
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
        self.observer.extend(parent.history, parent.pick.name, self.draft.event.label.clone())
    }

    fn open(&mut self, pick: &'a Pick, cursor: Cursor, entry: Option<Entry>) -> Result<()> {
        let frame = self.start.frame(&cursor);
        let segment = entry.map(|entry| (entry, self.observer.open_segment()));
        let way_in = self.intern_step();
        let history = self.learn(segment.is_some());
        let player = pick
            .player
            .as_ref()
            .map(|node| {
                self.players.find(&self.machine.eval(node, &frame)?, "player").at(node.span)
            })
            .transpose()?;
        let offer = self.machine.eval(&pick.offer, &frame)?;
        let branches = match player {
            Some(player) => {
                let menu = self.offers.menu(offer).at(pick.offer.span)?;
                let first = self.join_set(pick, player, menu, history)?;
                Branches::Choice { player, set: first.set, menu: first.menu }
            }
            None => Branches::Draw(self.offers.lottery(offer).at(pick.offer.span)?),
        };
        let audience = match &pick.audience {
            Some(named) => self.audience(named, player, &frame)?,
            None => None,
        };
        let stage_count = self.stages.len();
        let stack_size = self.machine.stack.len();
        self.path.push(OpenNode {
            pick,
            cursor,
            branches,
            audience,
            taken: 0,
            way_in,
            history,
            stage_count,
            stack_size,
            segment,
        });
        if self.path.len() > MAX_DEPTH { Err(self.never_ending()) } else { Ok(()) }
    }

    fn join_set(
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

    fn close(&mut self) -> Result<Edge> {
        let open = self.path.pop().expect("a node is open");
        let set = if let Branches::Choice { set, .. } = open.branches { Some(set) } else { None };
        let first_edge = self.edges.len() - open.taken;
        let node = self.graph.add_node(set, &self.edges[first_edge..]);
        self.edges.truncate(first_edge);
        self.knowledge.truncate(self.knowledge.len() - self.players.len());
        let unmerged = self
            .observer
            .count_edges(open.taken)
            .max(self.steps.len())
            .max(self.observer.list_count());
        if let Some((Entry { state: (stage, arguments), is_plain }, segment)) = open.segment {
            self.observer.close_segment(segment);
            self.merged[stage].insert(arguments, (node, is_plain));
            self.growth.note_finished(stage, open.stage_count - 1, self.graph.edge_count());
        }
        if node.is_multiple_of(NODES_PER_REPORT) {
            self.machine.budget.report("branches", self.graph.edge_count() as u64, None)?;
            self.check_forecast()?;
        }
        if self.graph.edge_count() > MAX_EDGES || unmerged > MAX_UNMERGED {
            return Err(error!(TooLarge, "this game is too large to build").at(self.start.span));
        }
        Ok(Edge { to: node, step: open.way_in })
    }

    fn finish(self, entry: Edge) -> Arena {
        let step = |draft: StepDraft| {
            let payoffs = if draft.payoffs.iter().all(Rational::is_zero) {
                Vec::new()
            } else {
                draft.payoffs
            };
            (draft.event, Step { probability: draft.probability, payoffs: payoffs.into() })
        };
        let (events, steps): (_, Vec<Step>) = self.steps.into_iter().map(step).unzip();
        let mut stages = Vec::new();
        for (stage, merged) in self.start.stage.group.members.iter().zip(self.merged) {
            let name = Rc::<str>::from(stage.signature.name.as_str());
            let count = stage.signature.slots();
            let arguments =
                |all: Rc<[Value]>| if all.len() == count { all } else { all[..count].into() };
            stages.extend(
                merged.into_iter().map(|(all, (node, _))| (node, name.clone(), arguments(all))),
            );
        }
        stages.sort_unstable_by_key(|(node, ..)| *node);
        Arena {
            stages,
            model: Arc::new(SequentialGame {
                players: self.players.len(),
                graph: self.graph,
                entry,
                steps: steps.into(),
            }),
            events,
            menus: self.offers.menus.into_values().collect(),
            menu_of: self.menu_of,
            names: self.start.script.names.clone(),
            set_names: None,
            is_public: self.is_all_public,
        }
    }
}
