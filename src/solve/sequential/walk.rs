//! A depth-first walk on an explicit stack. It goes down only where its caller enters a node.

use crate::model::sequential::{Edge, Graph, NodeId};

/// Each open node carries a state of the caller's.
pub struct Walk<State> {
    open: Vec<Frame<State>>,
}

struct Frame<State> {
    node: NodeId,
    edges_taken: u32,
    state: State,
}

pub enum Visit<'a, State> {
    /// The next edge of the deepest open node.
    Edge { node: NodeId, index: usize, edge: Edge, state: &'a State },
    /// The deepest open node has no more edges, and is closed.
    Done(State),
}

impl<State> Default for Walk<State> {
    fn default() -> Self {
        Self { open: Vec::new() }
    }
}

impl<State> Walk<State> {
    #[inline]
    pub fn enter(&mut self, node: NodeId, state: State) {
        self.open.push(Frame { node, edges_taken: 0, state });
    }

    #[inline]
    pub fn advance(&mut self, graph: &Graph) -> Option<Visit<'_, State>> {
        let &Frame { node, edges_taken, .. } = self.open.last()?;
        let index = edges_taken as usize;
        let Some(&edge) = graph.edges(node).get(index) else {
            return self.open.pop().map(|frame| Visit::Done(frame.state));
        };
        let frame = self.open.last_mut()?;
        frame.edges_taken += 1;
        Some(Visit::Edge { node, index, edge, state: &frame.state })
    }

    /// Abandons a walk that was cut short.
    pub fn clear(&mut self) {
        self.open.clear();
    }
}
