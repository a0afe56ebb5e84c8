//! Branch and prune. A cell is dropped once it is proved empty, or lies in the box of a known root.
//! Any other is halved along its longest edge, depth first. Boxes are centred on their roots rather
//! than fitted to cells, so a root on the border of two cells is found once, like any other.

use super::cell::Cell;
use super::enclosure::{Enclosure, newton};
use super::verdict::{self, Verdict};
use super::{Root, Solutions, Status, System, boundary, exclusion};
use crate::math::{Allowance, Failure, Interval};

/// Newton's method is tried in cells narrower than this.
const NEWTON_WIDTH: f64 = 0.2;
/// Few cells get narrower than this unless the system is singular.
const NARROW_WIDTH: f64 = 1.0 / 128.0;
const NARROWEST_WIDTH: f64 = 1e-12;
const MOST_EXACT_TESTS: usize = 400;
/// Searches run side by side, so each may hold only one part in this many of the memory.
const MEMORY_PARTS: usize = 8;
/// Two points this close are taken for the same root.
const SAME_ROOT: f64 = 1e-13;
/// A stuck search offers this many cells as places to look for solutions.
const MOST_STARTS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rigour {
    Quick,
    /// Cells at the boundary are tested exactly, and the search is slower to give up.
    Exact,
}

pub enum Ending {
    Done(Solutions),
    /// The `starts` may be close to solutions that were not found.
    Stuck {
        roots: Vec<Root>,
        starts: Vec<Vec<f64>>,
    },
}

pub fn run(
    system: &System,
    rigour: Rigour,
    max_steps: u64,
    allowance: &mut Allowance,
) -> Result<Ending, Failure> {
    let basis = &system.basis;
    let unknowns = system.basis.free.len();
    let (mut exact_tests, mut narrow_cells) = match rigour {
        Rigour::Quick => (0, 100 * unknowns * unknowns),
        Rigour::Exact => (MOST_EXACT_TESTS, 2_000 * unknowns * unknowns),
    };
    let mut known = KnownRoots { enclosures: Vec::new(), roots: Vec::new() };
    let mut pending = vec![Cell::whole(system)];
    while let Some(cell) = pending.pop() {
        allowance.spend(50 + system.size() * basis.degree.div_ceil(4))?;
        let bytes = pending.len() * size_of_val(&cell.coefficients[..]);
        if allowance.steps() > max_steps
            || bytes > allowance.budget().memory_allowance() / MEMORY_PARTS
        {
            return Ok(Ending::Done(Solutions::new(known.roots, Status::Unfinished)));
        }
        if known.covers(system, &cell) || exclusion::is_empty(system, &cell.coefficients) {
            continue;
        }
        let ([first, second], width) = cell.longest_edge(basis);
        if exact_tests > 0 && width > NARROW_WIDTH && cell.touches_boundary(basis) {
            exact_tests -= 1;
            if boundary::holds_all_solutions(system, &cell.halvings, allowance)? {
                continue;
            }
        }
        if system.is_square()
            && width < NEWTON_WIDTH
            && cell.halvings.len().is_multiple_of(unknowns)
        {
            known.look_from(system, cell.centre(basis), width, allowance)?;
        }
        narrow_cells -= usize::from(width < NARROW_WIDTH);
        if narrow_cells == 0 || width < NARROWEST_WIDTH {
            let cells = [&cell].into_iter().chain(pending.iter().take(MOST_STARTS));
            let starts = cells.map(|cell| cell.centre(basis)).collect();
            return Ok(Ending::Stuck { roots: known.roots, starts });
        }
        pending.push(cell.clone().half(basis, [second, first]));
        pending.push(cell.half(basis, [first, second]));
    }
    Ok(Ending::Done(Solutions::new(known.roots, Status::Complete)))
}

/// Every root of the equations has an enclosure. The `roots` satisfy the inequalities too.
struct KnownRoots {
    enclosures: Vec<Enclosure>,
    roots: Vec<Root>,
}

impl KnownRoots {
    fn covers(&self, system: &System, cell: &Cell) -> bool {
        self.enclosures.iter().any(|enclosure| cell.lies_within(&system.basis, &enclosure.wide))
    }

    fn has_root_within(&self, point: &[f64], distance: f64) -> bool {
        self.enclosures.iter().any(|enclosure| {
            enclosure
                .tight
                .iter()
                .zip(point)
                .all(|(known, share)| (known.middle() - share).abs() <= distance)
        })
    }

    fn look_from(
        &mut self,
        system: &System,
        start: Vec<f64>,
        width: f64,
        allowance: &mut Allowance,
    ) -> Result<(), Failure> {
        if self.has_root_within(&start, width) {
            return Ok(());
        }
        let Some(point) = newton(system, start, allowance)?
            .filter(|point| !self.has_root_within(point, SAME_ROOT))
        else {
            return Ok(());
        };
        let Some(found) = Enclosure::around(system, &point, allowance)? else { return Ok(()) };
        let are_apart = |(one, other): (&Interval, &Interval)| one.is_apart_from(*other);
        if !self.enclosures.iter().all(|known| known.tight.iter().zip(&found.tight).any(are_apart))
        {
            return Ok(());
        }
        match verdict::of_enclosed(system, &found, allowance)? {
            Verdict::Solution { root, .. } => self.roots.push(root),
            Verdict::Outside => {}
            Verdict::Unknown => return Ok(()),
        }
        self.enclosures.push(found);
        Ok(())
    }
}
