//! The vertices of a table's core, by walking its edges depth first, at one scan for each edge.
//!
//! No tableau of the 2^n constraints is ever built, so a few vertices are cheap at any size. A
//! vertex whose edges prove hard to list goes to the back of the queue: a caller with a limit
//! seldom pays for it.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::IsEnough;
use super::edges::{Edges, Next};
use crate::math::{Budget, Failure};
use crate::model::coalition::Allocation;
use crate::solve::coalition::excess::{Scanner, Stages};
use crate::solve::{MAX_RESULTS, Solved};

/// A vertex may have this many candidate edges at first, and more by a factor at each return to it.
const FIRST_MAX_RAYS: usize = 500;
const MAX_RAYS_GROWTH: usize = 10;

pub fn vertices(
    scanner: &Scanner,
    hull: &Stages,
    is_enough: IsEnough,
    budget: &Budget,
) -> Solved<Vec<Allocation>> {
    let settled = hull.span.membership();
    let mut found = IndexSet::<_, FxBuildHasher>::from_iter([first_vertex(scanner, hull, budget)?]);
    let mut pending = VecDeque::from([(0, FIRST_MAX_RAYS)]);
    while !is_enough(found.len())?
        && let Some((index, max_rays)) = pending.pop_front()
    {
        budget.report("vertices", found.len() as u64, None)?;
        let vertex = found[index].clone();
        let position = scanner.at(&vertex);
        let mut edges =
            Edges::new(&hull.span, vertex.len(), position.tight(&settled, budget)?, budget)?;
        while !is_enough(found.len())? {
            match edges.next(max_rays, budget)? {
                Next::Edge(direction) => {
                    if found.insert(position.advance(&direction, budget)?.0) {
                        pending.push_front((found.len() - 1, FIRST_MAX_RAYS));
                    }
                }
                Next::Done => break,
                Next::TooMany if max_rays * MAX_RAYS_GROWTH > MAX_RESULTS => {
                    return Err(Failure::TooLarge { what: "edges of the core", limit: max_rays });
                }
                Next::TooMany => {
                    pending.push_back((index, max_rays * MAX_RAYS_GROWTH));
                    break;
                }
            }
        }
    }
    Ok(found.into_iter().collect())
}

/// Goes to the boundary, and then to the boundary of that, until no direction is left.
fn first_vertex(scanner: &Scanner, hull: &Stages, budget: &Budget) -> Solved<Allocation> {
    let mut allocation = hull.allocation.clone();
    let mut span = hull.span.clone();
    while let Some(direction) = span.free().first() {
        let (further, barrier) = scanner.at(&allocation).advance(direction, budget)?;
        allocation = further;
        span.add(barrier);
    }
    Ok(allocation)
}
