//! What the searches for points have shown so far. The cases of a statement ask about the same few
//! polynomials in many combinations, so most questions are settled by a point that was found before,
//! or by a few conditions that are known to conflict.

use itertools::Itertools;

use super::workshop::{Id, Workshop};
use super::{Point, Signs};

/// Points are tested a word of them at a time.
const BLOCK: usize = u64::BITS as usize;

/// Finding more signs than this for one question would cost as much as a search.
const MOST_SIGNS: u32 = 300;

/// A condition on the polynomial with this number.
pub(super) type Numbered = (Id, Signs);

#[derive(Default)]
struct Entry {
    /// For each block of points, the bits of those known to give it each sign, from -1 up.
    signs: Vec<[u64; 3]>,
    /// A conflict is filed under just one of its conditions, by the bits of that one's signs.
    conflicts: [Vec<(u128, Box<[Numbered]>)>; 8],
}

#[derive(Default)]
pub(super) struct Ledger {
    /// Each polynomial that a condition has named has its entry.
    entries: Vec<Entry>,
    points: Vec<Point>,
    /// `has_conflict` notes here what its conditions allow each polynomial, and then clears that.
    allowed: Vec<Signs>,
}

/// Puts the conditions in order, with one for each polynomial.
pub(super) fn joined(conditions: impl IntoIterator<Item = Numbered>) -> Vec<Numbered> {
    let join = |one: Numbered, next: Numbered| {
        if one.0 == next.0 { Ok((one.0, one.1 & next.1)) } else { Err((one, next)) }
    };
    conditions.into_iter().sorted().coalesce(join).collect()
}

/// Sets a bit for each sign that a condition rules out. Several may share one.
fn ruled_out(conditions: &[Numbered]) -> u128 {
    let bits =
        |&(number, signs): &Numbered| u128::from((!signs).bits()).rotate_left(3 * number as u32);
    conditions.iter().map(bits).fold(0, |all, own| all | own)
}

impl Ledger {
    pub fn make_room(&mut self, id: Id) {
        self.entries.resize_with(self.entries.len().max(id + 1), Entry::default);
    }

    pub fn has_conflict(&mut self, conditions: &[Numbered]) -> bool {
        let allowed = &mut self.allowed;
        allowed.resize(self.entries.len(), Signs::ANY);
        conditions.iter().for_each(|&(number, signs)| allowed[number] = allowed[number] & signs);
        let is_met = |&(number, signs): &Numbered| allowed[number].is_within(signs);
        let unmet = !ruled_out(conditions);
        let has_conflict = conditions.iter().any(|&(number, _)| {
            let own = usize::from(allowed[number].bits());
            let files = self.entries[number].conflicts.iter().enumerate();
            let mut conflicts = files.filter(|(bits, _)| bits & own == own).flat_map(|one| one.1);
            own == 0 || conflicts.any(|(bits, known)| bits & unmet == 0 && known.iter().all(is_met))
        });
        conditions.iter().for_each(|&(number, _)| allowed[number] = Signs::ANY);
        has_conflict
    }

    pub fn add_conflict(&mut self, conflict: &[Numbered]) {
        // The latest polynomial is likely to be the one that is least asked about.
        if let Some(&(number, signs)) = conflict.iter().max() {
            let file = &mut self.entries[number].conflicts[usize::from(signs.bits())];
            file.push((ruled_out(conflict), conflict.into()));
        }
    }

    /// Only a point whose coordinates are all rational is kept.
    pub fn add_point(&mut self, point: &Point) {
        if point.0.iter().all(|(_, coordinate)| coordinate.as_exact().is_some()) {
            self.points.push(point.clone());
        }
    }

    /// The conditions may hold no irrational number. Those asked about most often should come last.
    pub fn point_meeting(&mut self, conditions: &[Numbered], shop: &Workshop) -> Option<&Point> {
        let with = |known: &[u64; 3], signs: Signs| {
            let wanted = (-1..=1).zip(known).filter(|(sign, _)| signs.has(*sign));
            wanted.fold(0, |bits, (_, own)| bits | own)
        };
        let mut spare = MOST_SIGNS;
        for (block, points) in self.points.chunks(BLOCK).enumerate().rev() {
            let mut left = u64::MAX >> (BLOCK - points.len());
            for &(number, signs) in conditions {
                left &=
                    !self.entries[number].signs.get(block).map_or(0, |known| with(known, !signs));
                if left == 0 {
                    break;
                }
            }
            for &(number, signs) in conditions.iter().rev() {
                if left == 0 {
                    break;
                }
                let entry = &mut self.entries[number];
                entry.signs.resize(entry.signs.len().max(block + 1), [0; 3]);
                let known = &mut entry.signs[block];
                let mut unknown = left & !with(known, Signs::ANY);
                spare = spare.checked_sub(unknown.count_ones())?;
                while unknown != 0 {
                    let place = unknown.trailing_zeros();
                    let sign = points[place as usize].easy_sign(&shop.polynomial(number))?;
                    known[(sign + 1) as usize] |= 1 << place;
                    unknown &= unknown - 1;
                }
                left &= with(known, signs);
            }
            if left != 0 {
                return Some(&points[left.trailing_zeros() as usize]);
            }
        }
        None
    }
}
