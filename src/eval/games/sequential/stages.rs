//! The stages that a game has met, each with its arguments, and where they lie in its graph.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Start;
use super::identity::identity;
use crate::diagnostic::Span;
use crate::eval::value::in_decimals;
use crate::eval::value::{States, Value};
use crate::model::sequential::{END, NodeId, SetId};

const WIDEST_ARGUMENT: usize = 40;

/// Stages with their arguments are numbered as they are met.
pub type StateId = u32;
/// The state while play is in `play`, and so in no stage.
pub const NO_STAGE: StateId = StateId::MAX;

/// A stage as it is declared.
#[derive(PartialEq, Eq, Hash)]
pub struct Heading {
    pub(super) member: usize,
    pub name: String,
    pub parameters: Vec<Value>,
    pub span: Option<Span>,
    has_decimals: bool,
}

impl Heading {
    /// Writes an argument as its game is written, in at most about this many characters.
    pub fn argument(&self, value: &Value, width: usize) -> String {
        match value {
            Value::Text(_) => value.label(),
            _ => argument_text(value, self.has_decimals, width),
        }
    }
}

fn argument_text(value: &Value, has_decimals: bool, width: usize) -> String {
    let decimal = has_decimals.then(|| in_decimals(value)).flatten();
    decimal.filter(|text| text.len() <= width).unwrap_or_else(|| value.abridged(width))
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stage {
    pub heading: Rc<Heading>,
    pub arguments: Vec<Value>,
}

#[derive(Default)]
pub struct Stages {
    headings: Vec<Rc<Heading>>,
    states: RefCell<States>,
    /// Each state has its first node if it is entered with nothing hidden, and otherwise `END`.
    pub(super) nodes: Vec<NodeId>,
    /// These are the same nodes in rising order, each with its state.
    pub(super) roots: Vec<(NodeId, StateId)>,
}

/// What only policies and distributions need to know of a graph.
#[derive(Default)]
pub struct Whereabouts {
    /// Each set has its state, and the list of what its player has seen since that began.
    pub sets: Vec<(StateId, Value)>,
    /// A set whose nodes lie in different states has one of the others here.
    pub straddling: FxHashMap<SetId, StateId>,
    /// Each edge that ends play has its node, its place there, and the last state entered. The
    /// entry counts as the only edge of `END`.
    pub endings: Vec<(NodeId, usize, StateId)>,
}

impl Start {
    pub(super) fn headings(&self) -> Vec<Rc<Heading>> {
        let heading = |(member, stage): (usize, &crate::eval::code::Function)| {
            let signature = &stage.signature;
            let names = signature.parameters.iter().map(|(name, _)| name).chain(&signature.rest);
            let parameters = names.map(|name| name.as_str().into()).collect();
            Rc::new(Heading {
                member,
                name: signature.name.clone(),
                parameters,
                span: signature.span,
                has_decimals: self.has_decimals,
            })
        };
        self.stage.group.members.iter().enumerate().map(heading).collect()
    }
}

/// "round(2, {1, 3})"
pub(super) fn stage_text(name: &str, arguments: &[Value], has_decimals: bool) -> String {
    let mut texts = arguments.iter().map(|own| argument_text(own, has_decimals, WIDEST_ARGUMENT));
    if arguments.is_empty() { name.into() } else { format!("{name}({})", texts.join(", ")) }
}

/// It tells stages apart whose arguments are equal, but hold maps in different orders.
pub type StageKey = (usize, Vec<Value>);

impl Stage {
    pub(super) fn key(&self) -> StageKey {
        (self.heading.member, super::identity::identity(&self.arguments).into_owned())
    }

    pub fn text(&self) -> String {
        stage_text(&self.heading.name, &self.arguments, self.heading.has_decimals)
    }

    /// "turn(me = 3, pot = 0)"
    pub fn described(&self) -> String {
        let Heading { name, parameters, .. } = &*self.heading;
        let part = |(name, value): (&Value, &Value)| {
            format!("{} = {}", name.label(), self.heading.argument(value, WIDEST_ARGUMENT))
        };
        let parts = parameters.iter().zip(&self.arguments).map(part).join(", ");
        if parts.is_empty() { name.clone() } else { format!("{name}({parts})") }
    }

    /// The map that a policy gets. An argument hides the fields `stage` and `seen`.
    pub fn as_map(stage: Option<&Self>, seen: Option<&Value>) -> Value {
        let name = stage.map_or(Value::Nothing, |stage| stage.heading.name.as_str().into());
        let (names, arguments) =
            stage.map_or((&[][..], &[][..]), |own| (&own.heading.parameters, &own.arguments));
        let extra = [("stage", Some(name)), ("seen", seen.cloned())].into_iter();
        let extra = extra.filter_map(|(key, value)| Some((Value::from(key), value?)));
        let own = names.iter().cloned().zip(arguments.iter().cloned());
        Value::map(own.chain(extra.filter(|(key, _)| !names.contains(key))))
    }
}

impl Stages {
    pub(super) fn new(start: &Start) -> Self {
        Self { headings: start.headings(), ..Self::default() }
    }

    /// `values` are the `identity` of the arguments, and then whatever else tells states apart.
    #[inline]
    pub(super) fn number(&mut self, member: usize, values: &[Value]) -> StateId {
        let states = self.states.get_mut();
        let number = states.number(member + self.headings.len() * values.len(), values.iter());
        self.nodes.resize(states.count(), END);
        number
    }

    pub fn stage(&self, state: StateId) -> Option<Stage> {
        let states = self.states.borrow();
        let (tag, mut packed) = (state != NO_STAGE).then(|| states.unpack(state))?;
        let heading = self.headings[tag % self.headings.len()].clone();
        let arguments = heading.parameters.iter().map(|_| packed.next_value()).collect();
        Some(Stage { heading, arguments })
    }

    /// The number of stages that have a node of their own.
    pub fn count(&self) -> usize {
        self.roots.len()
    }

    /// Those nodes, each after all that a depth-first walk meets through it.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = NodeId> {
        self.roots.iter().map(|&(node, _)| node)
    }

    pub fn starts_at(&self, node: NodeId) -> Option<StateId> {
        let place = self.roots.binary_search_by_key(&node, |&(first, _)| first).ok()?;
        Some(self.roots[place].1)
    }

    /// The stage whose first node this is.
    pub fn at(&self, node: NodeId) -> Option<Stage> {
        self.stage(self.starts_at(node)?)
    }

    /// The first node of the stage with this name and these arguments, which may be another game's.
    pub fn node_of(&self, stage: &Stage) -> Option<NodeId> {
        let member = self.headings.iter().position(|own| own.name == stage.heading.name)?;
        let values = identity(&stage.arguments);
        let tag = member + self.headings.len() * values.len();
        let state = self.states.borrow_mut().number(tag, values.iter());
        self.nodes.get(state as usize).copied().filter(|&node| node != END)
    }
}

/// Games that differ only in where they are written are equal.
impl PartialEq for Stages {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|stages| {
            stages.roots.iter().map(move |&(node, state)| {
                (
                    node,
                    stages.stage(state).map(|stage| (stage.heading.name.clone(), stage.arguments)),
                )
            })
        });
        own.eq(others)
    }
}

/// They follow from the rest of an arena, so they never make two differ.
impl PartialEq for Whereabouts {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
