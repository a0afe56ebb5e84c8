//! Builds a game's graph by playing out every branch, depth first and without recursion.
//!
//! Each branch runs on its own copy of the frame until it meets the next pick or ends, and all that
//! happens on the way becomes one step. The first pick in a stage that is entered with nothing
//! hidden is built once for each list of arguments, and a branch that comes back to it makes a loop.
//! Time and memory follow the number of edges.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Start;
use super::arena::{Arena, Audience, Event, Sight};
use super::growth::Growth;
use super::knowledge::{History, Knowledge, Observer, Segment};
use super::offers::{Lottery, Offers};
use super::script::{Horizon, Instruction, Pick};
use super::stages::{NO_STAGE, Stages, StateId, Whereabouts};
use super::steps::Cursor;
use crate::diagnostic::{At, Result, error};
use crate::eval::code::Node;
use crate::eval::games::Labels;
use crate::eval::machine::Machine;
use crate::eval::value::Value;
use crate::math::Rational;
use crate::model::sequential::{
    END, Edge, Graph, MAX_EDGES, NodeId, SequentialGame, SetId, Step, StepId,
};

/// This bounds the picks on one path, and also its stages.
pub(super) const MAX_DEPTH: usize = 1_000_000;
/// This bounds the edges in one segment, where nothing merges. It also bounds the different steps
/// and the different lists of what was seen, each far dearer than an edge.
const MAX_UNMERGED: usize = 10_000_000;
const NODES_PER_REPORT: NodeId = 4096;
const RECENT_STEPS: usize = 256;

/// A stage and the `identity` of its arguments.
pub(super) type State = (usize, Rc<[Value]>);

/// While a stage's first node is open, this bit and the stage's number stand for it.
pub(super) const OPEN: NodeId = 1 << 31;

#[derive(Clone, Copy, Default)]
pub(super) struct Mode {
    /// Payments are discounted in advance, so a stage merges only with those at the same time.
    pub is_timed: bool,
    pub has_whereabouts: bool,
    /// What is hidden and later told counts as seen. Only a loop needs that.
    pub heeds_tells: bool,
}

/// A moment of play: the place on the path of the node that comes next, and the sights so far on the
/// way to it.
pub(super) type Moment = (usize, usize);

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub state: StateId,
    pub entered: Moment,
    /// This is the last stage that was entered with nothing hidden, and when.
    pub last_public: (StateId, Moment),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct StepDraft {
    pub event: Event,
    probability: Rational,
    pub payoffs: Vec<Rational>,
    pub discount: Rational,
}

/// Why a branch stops running.
pub(super) enum Halt<'a> {
    Built(NodeId),
    /// A pick comes with its stage if it is the first pick there and nothing was hidden on
    /// entering.
    Pick(&'a Pick, Option<Entry>),
    /// Play has come round to a stage without any pick on the way.
    Circling(Entry),
}

pub(super) struct Entry {
    pub state: StateId,
    /// An entry is plain if nothing is paid or told between entering and picking.
    pub is_plain: bool,
}

pub(super) enum Branches {
    Choice {
        player: usize,
        set: SetId,
        menu: u32,
    },
    Draw(Lottery),
    /// A loop without a pick has a node all the same.
    Circling,
}

/// A node whose branches are being played.
pub(super) struct OpenNode<'a> {
    pub pick: Option<&'a Pick>,
    cursor: Cursor,
    place: Place,
    pub branches: Branches,
    audience: Audience,
    pub taken: usize,
    pub way_in: StepId,
    pub history: History,
    /// This and `stack_size` are the lengths of `Builder::stages` and of the machine's stack at
    /// the node.
    pub stage_count: usize,
    stack_size: usize,
    segment: Option<(Entry, Segment)>,
}

impl OpenNode<'_> {
    /// What is picked on the branch that the path takes.
    #[inline(always)]
    fn picked<'v>(&'v self, offers: &'v Offers) -> Option<&'v Value> {
        match &self.branches {
            Branches::Choice { menu, .. } => Some(&offers.menus[*menu as usize][self.taken - 1]),
            Branches::Draw(lottery) => Some(&lottery[self.taken - 1].0),
            Branches::Circling => None,
        }
    }
}

pub(super) struct Builder<'a> {
    pub machine: &'a mut Machine,
    pub players: &'a Labels,
    pub start: &'a Start,
    pub graph: Graph,
    pub mode: Mode,
    pub rate: Option<Rational>,
    pub steps: IndexSet<StepDraft, FxBuildHasher>,
    /// A branch of a pick mostly takes the step that it took last time.
    recent_steps: [StepId; RECENT_STEPS],
    pub offers: Offers,
    pub menu_of: Vec<u32>,
    pub observer: Observer,
    pub known: Stages,
    /// This marks the states whose entry is not plain. It ends at the last of them.
    pub has_prelude: Vec<bool>,
    pub whereabouts: Whereabouts,
    /// Each is a public stage, a player, and what they had seen since when all had come to light.
    pub disclosures: FxHashSet<(StateId, usize, Vec<Value>)>,
    /// This and the next three fields hold the current path: its nodes, their finished edges,
    /// every player's knowledge at each, and its stages.
    pub path: Vec<OpenNode<'a>>,
    edges: Vec<(Edge, StateId)>,
    pub knowledge: Vec<Knowledge>,
    pub stages: IndexSet<State, FxBuildHasher>,
    /// This is the step of the branch that is running.
    pub draft: StepDraft,
    pub place: Place,
    pub is_all_public: bool,
    pub has_loops: bool,
    pub has_hidden_loop: bool,
    pub growth: Growth,
}

pub(super) fn build(
    machine: &mut Machine,
    name: &str,
    players: &Labels,
    start: &Start,
    mode: Mode,
) -> Result<Arena> {
    let base = machine.stack.len();
    let rate = match &start.horizon {
        Horizon::Discount(rate) => Some(rate.exact("the discount")?.clone()),
        Horizon::Ends | Horizon::Draws => None,
    };
    let mut builder = Builder {
        machine,
        players,
        start,
        graph: Graph::default(),
        mode,
        rate,
        steps: IndexSet::default(),
        recent_steps: [0; RECENT_STEPS],
        offers: Offers::default(),
        menu_of: Vec::new(),
        observer: Observer::default(),
        known: Stages::new(start),
        has_prelude: Vec::new(),
        whereabouts: Whereabouts::default(),
        disclosures: FxHashSet::default(),
        path: Vec::new(),
        edges: Vec::new(),
        knowledge: Vec::new(),
        stages: IndexSet::default(),
        draft: StepDraft {
            event: Event::default(),
            probability: Rational::ONE,
            payoffs: vec![Rational::ZERO; players.len()],
            discount: Rational::ONE,
        },
        place: Place { state: NO_STAGE, entered: (0, 0), last_public: (NO_STAGE, (0, 0)) },
        is_all_public: true,
        has_loops: false,
        has_hidden_loop: false,
        growth: Growth::default(),
    };
    let entry = builder.play_out().map_err(|error| builder.placed(error, name));
    builder.machine.stack.truncate(base);
    let tells = start.script.instructions().any(|step| matches!(step, Instruction::Tell { .. }));
    if builder.has_hidden_loop && tells && !mode.heeds_tells {
        return build(machine, name, players, start, Mode { heeds_tells: true, ..mode });
    }
    let arena = builder.finish(entry?);
    super::endless::check(&arena, &start.horizon, &machine.budget).map(|()| arena)
}

impl<'a> Builder<'a> {
    fn play_out(&mut self) -> Result<Edge> {
        let (mut cursor, mut entry) = self.first_cursor()?;
        loop {
            match self.run(&mut cursor, entry.take())? {
                Halt::Pick(pick, entry) => self.open(Some(pick), cursor, entry).at(pick.span)?,
                Halt::Circling(entry) => self.open(None, cursor, Some(entry))?,
                Halt::Built(to) => {
                    self.has_loops |= to >= OPEN;
                    let mut edge = Edge { to, step: self.intern_step() };
                    loop {
                        let Some(open) = self.path.last() else { return Ok(edge) };
                        self.edges.push((edge, self.place.state));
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
        let branch = self.path.last().map_or(0, |open| 31 * open.cursor.instruction + open.taken);
        let guess = &mut self.recent_steps[branch % RECENT_STEPS];
        if self.steps.get_index(*guess as usize) != Some(&self.draft) {
            *guess = self.steps.get_index_of(&self.draft).unwrap_or_else(|| {
                self.growth.note_payoffs(&self.draft.payoffs);
                self.steps.insert_full(self.draft.clone()).0
            }) as StepId;
        }
        *guess
    }

    fn branch_count(&self, open: &OpenNode) -> usize {
        match &open.branches {
            Branches::Choice { menu, .. } => self.offers.menus[*menu as usize].len(),
            Branches::Draw(lottery) => lottery.len(),
            Branches::Circling => 1,
        }
    }

    /// Gives the pick at an open node, on the branch that the path takes.
    pub fn sight(&self, open: &OpenNode) -> Option<Sight> {
        let value = open.picked(&self.offers)?.copied();
        Some(Sight { name: open.pick?.name, value, audience: open.audience.clone() })
    }

    #[inline(always)]
    fn take_branch(&mut self) -> Result<Cursor> {
        let last = self.path.len() - 1;
        self.path[last].taken += 1;
        let open = &self.path[last];
        self.draft.probability = match &open.branches {
            Branches::Draw(lottery) => lottery[open.taken - 1].1.clone(),
            Branches::Choice { .. } | Branches::Circling => Rational::ONE,
        };
        self.draft.discount = match self.mode.is_timed {
            true => self.steps[open.way_in as usize].discount.clone(),
            false => Rational::ONE,
        };
        while self.stages.len() > open.stage_count {
            self.stages.pop();
        }
        self.place = open.place;
        let mut cursor = self.start.branch(&open.cursor, open.stack_size, self.machine);
        if !self.draft.payoffs.iter().all(Rational::is_zero) {
            self.draft.payoffs.fill(Rational::ZERO);
        }
        let event = &mut self.draft.event;
        event.turns = 0;
        let picked = open.pick.zip(open.picked(&self.offers));
        let is_shown = picked.is_some_and(|(pick, _)| !pick.is_together);
        event.sights.truncate(is_shown.into());
        let Some((pick, value)) = picked else {
            (event.label, event.variable) = (Value::Nothing, None);
            return Ok(cursor);
        };
        value.copied().put_in(|| &mut event.label);
        event.variable = Some(pick.name);
        self.machine.bind(&pick.variable, value.copied(), &self.start.frame(&cursor))?;
        match event.sights.first_mut() {
            // Most branches follow one that is seen alike, so they only change its value.
            Some(sight) if sight.audience.is_none() && open.audience.is_none() => {
                sight.name = pick.name;
                value.copied().put_in(|| &mut sight.value);
                self.is_all_public &= cursor.is_public;
            }
            _ if is_shown => {
                event.sights.clear();
                let audience = open.audience.clone();
                self.reveal(
                    Sight { name: pick.name, value: value.copied(), audience },
                    &mut cursor,
                );
            }
            _ => {}
        }
        Ok(cursor)
    }

    pub fn reveal(&mut self, sight: Sight, cursor: &mut Cursor) {
        cursor.is_public &= sight.audience.is_none();
        self.is_all_public &= cursor.is_public;
        self.draft.event.sights.push(sight);
    }

    fn open(&mut self, pick: Option<&'a Pick>, cursor: Cursor, entry: Option<Entry>) -> Result<()> {
        if let Some(Entry { state, is_plain }) = entry {
            self.known.nodes[state as usize] = OPEN | state;
            if !is_plain {
                self.has_prelude.resize(self.known.nodes.len(), false);
                self.has_prelude[state as usize] = true;
            }
        }
        let segment = entry.map(|entry| (entry, self.observer.open_segment()));
        let way_in = self.intern_step();
        let history = self.learn(segment.is_some());
        let (branches, audience) = match pick {
            Some(pick) => self.offered(pick, &cursor, history)?,
            None => (Branches::Circling, None),
        };
        let stage_count = self.stages.len();
        let stack_size = self.machine.stack.len();
        self.path.push(OpenNode {
            pick,
            cursor,
            place: self.place,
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

    fn offered(
        &mut self,
        pick: &Pick,
        cursor: &Cursor,
        history: History,
    ) -> Result<(Branches, Audience)> {
        let frame = self.start.frame(cursor);
        let find = |node: &Node| {
            self.players.find(&self.machine.eval(node, &frame)?, "player").at(node.span)
        };
        let player = pick.player.as_ref().map(find).transpose()?;
        let offer = self.machine.eval(&pick.offer, &frame)?;
        let branches = match player {
            Some(player) => {
                let menu = self.offers.menu(offer).at(pick.offer.span)?;
                let first = self.join_set(pick, player, menu, history)?;
                if self.mode.has_whereabouts {
                    self.locate(first.set, player);
                }
                Branches::Choice { player, set: first.set, menu: first.menu }
            }
            None => Branches::Draw(self.offers.lottery(offer).at(pick.offer.span)?),
        };
        let audience = match &pick.audience {
            Some(named) => self.audience(named, player, &frame)?,
            None => None,
        };
        Ok((branches, audience))
    }

    fn close(&mut self) -> Result<Edge> {
        let open = self.path.pop().expect("a node is open");
        let set = if let Branches::Choice { set, .. } = open.branches { Some(set) } else { None };
        let first_edge = self.edges.len() - open.taken;
        let edges = &self.edges[first_edge..];
        let node = self.graph.add_node(set, edges.iter().map(|(edge, _)| edge));
        if self.mode.has_whereabouts {
            let endings = edges.iter().enumerate().filter(|(_, (edge, _))| edge.to == END);
            self.whereabouts.endings.extend(endings.map(|(index, own)| (node, index, own.1)));
        }
        self.edges.truncate(first_edge);
        self.knowledge.truncate(self.knowledge.len() - self.players.len());
        let unmerged = self
            .observer
            .count_edges(open.taken)
            .max(self.steps.len())
            .max(self.observer.list_count());
        if let Some((Entry { state, .. }, segment)) = open.segment {
            self.observer.close_segment(segment);
            self.known.nodes[state as usize] = node;
            self.known.roots.push((node, state));
            self.growth.note_finished(
                open.cursor.stage,
                open.stage_count - 1,
                self.graph.edge_count(),
            );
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

    fn finish(mut self, entry: Edge) -> Arena {
        if self.has_loops {
            let nodes = &self.known.nodes;
            self.graph.redirect(|_, to| if to >= OPEN { nodes[(to - OPEN) as usize] } else { to });
        }
        if entry.to == END {
            self.whereabouts.endings.push((END, 0, self.place.state));
        }
        let discounted = self.steps.iter().filter(|_| self.rate.is_some() && !self.mode.is_timed);
        let discounts = discounted.map(|draft| draft.discount.clone()).collect();
        let step = |draft: StepDraft| {
            let payoffs = if draft.payoffs.iter().all(Rational::is_zero) {
                Vec::new()
            } else {
                draft.payoffs
            };
            (draft.event, Step { probability: draft.probability, payoffs: payoffs.into() })
        };
        let (events, steps): (_, Vec<Step>) = self.steps.into_iter().map(step).unzip();
        let as_written = |menu: Labels| menu.with_decimals(self.players.has_decimals());
        Arena {
            stages: self.known,
            whereabouts: self.whereabouts,
            has_loops: self.has_loops,
            discounts,
            model: Arc::new(SequentialGame {
                players: self.players.len(),
                graph: self.graph,
                entry,
                steps: steps.into(),
            }),
            events,
            menus: self.offers.menus.into_values().map(as_written).collect(),
            menu_of: self.menu_of,
            names: self.start.script.names.clone(),
            players: self.players.clone(),
            set_names: None,
            is_public: self.is_all_public,
        }
    }
}
