//! The blocks of a graph: its loops, its bridges, and the largest pieces that no one vertex
//! separates.
//!
//! One depth-first search from the ground finds them, by Hopcroft and Tarjan's low points, in
//! linear time.

use crate::model::combinatorial::Edge;

const NONE: usize = usize::MAX;

/// The blocks that are connected to the ground. Each comes after all those that hang from it.
#[derive(Default)]
pub struct Blocks {
    edges: Vec<Edge>,
    /// Each block has its vertex nearest the ground, and the place where its edges end.
    ends: Vec<(u32, usize)>,
}

#[derive(Clone, Copy)]
struct Vertex {
    /// The next of its edge ends to follow: twice the edge's place, plus 1 if this vertex is `to`.
    unexplored: usize,
    depth: usize,
    /// The least depth that one edge reaches from here or above.
    low: usize,
}

impl Blocks {
    /// The vertices are numbered below `vertex_count`, which is at least 1.
    pub fn new(edges: &[Edge], vertex_count: usize) -> Self {
        let mut vertices = vec![Vertex { unexplored: NONE, depth: NONE, low: NONE }; vertex_count];
        let mut following = Vec::with_capacity(2 * edges.len());
        for vertex in edges.iter().flat_map(|edge| [edge.from, edge.to]) {
            let end = following.len();
            following.push(std::mem::replace(&mut vertices[vertex as usize].unexplored, end));
        }
        let mut blocks = Self { edges: Vec::with_capacity(edges.len()), ends: Vec::new() };
        let mut unassigned = Vec::with_capacity(edges.len());
        // A vertex, the edge that led to it, and how many edges were unassigned before that one.
        let mut path = Vec::with_capacity(vertex_count);
        path.push((0, NONE, 0));
        vertices[0].depth = 0;
        while let Some(&(here, entrance, older)) = path.last() {
            let Vertex { unexplored: end, depth, low } = vertices[here as usize];
            if end == NONE {
                path.pop();
                let Some(&(parent, ..)) = path.last() else { break };
                vertices[parent as usize].low = low.min(vertices[parent as usize].low);
                if low >= depth - 1 {
                    blocks.push(parent, unassigned.drain(older..));
                }
                continue;
            }
            vertices[here as usize].unexplored = following[end];
            let edge = edges[end / 2];
            let is_forwards = end % 2 == 0;
            let there = if is_forwards { edge.to } else { edge.from };
            let depth_there = vertices[there as usize].depth;
            if depth_there == NONE {
                vertices[there as usize].depth = depth + 1;
                path.push((there, end / 2, unassigned.len()));
                unassigned.push(edge);
            } else if depth_there < depth && end / 2 != entrance {
                vertices[here as usize].low = low.min(depth_there);
                unassigned.push(edge);
            } else if there == here && is_forwards {
                blocks.push(here, [edge]);
            }
        }
        blocks
    }

    fn push(&mut self, root: u32, edges: impl IntoIterator<Item = Edge>) {
        self.edges.extend(edges);
        self.ends.push((root, self.edges.len()));
    }

    /// A block's vertex nearest the ground, and its edges.
    pub fn get(&self, place: usize) -> Option<(u32, &[Edge])> {
        let &(root, end) = self.ends.get(place)?;
        let start = place.checked_sub(1).map_or(0, |previous| self.ends[previous].1);
        Some((root, &self.edges[start..end]))
    }

    pub fn into_edges(self) -> Vec<Edge> {
        self.edges
    }
}

/// The edges with `root` called 0 and the other vertices 1, 2, … in order, and each vertex's old
/// number.
pub fn renumbered(edges: &[Edge], root: u32) -> (Vec<Edge>, Vec<u32>) {
    let mut names = Vec::with_capacity(2 * edges.len() + 1);
    names.push(root);
    names.extend(
        edges.iter().flat_map(|edge| [edge.from, edge.to]).filter(|&vertex| vertex != root),
    );
    names[1..].sort_unstable();
    names.dedup();
    let number = |vertex| names[1..].binary_search(&vertex).map_or(0, |place| place as u32 + 1);
    let renumber = |edge: &Edge| {
        let (first, second) = (number(edge.from), number(edge.to));
        Edge { from: first.min(second), to: first.max(second), colour: edge.colour }
    };
    let mut edges: Vec<Edge> = edges.iter().map(renumber).collect();
    edges.sort_unstable();
    (edges, names)
}
