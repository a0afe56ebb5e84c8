//! The coefficients of a polynomial. Polynomials are looked up and measured far more often than they
//! are made, so a hash and a size are kept beside them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHasher;

use super::polynomial::Polynomial;

#[derive(Clone, Debug)]
pub struct Parts {
    all: Rc<[Polynomial]>,
    hash: u32,
    size: u32,
}

impl Parts {
    /// The sum of their sizes.
    pub fn size(&self) -> usize {
        self.size as usize
    }
}

impl FromIterator<Polynomial> for Parts {
    fn from_iter<I: IntoIterator<Item = Polynomial>>(parts: I) -> Self {
        let (all, mut hasher) = (Rc::<[_]>::from_iter(parts), FxHasher::default());
        all.hash(&mut hasher);
        let size = all.iter().map(Polynomial::size).fold(0, usize::saturating_add);
        Self { all, hash: hasher.finish() as u32, size: size.try_into().unwrap_or(u32::MAX) }
    }
}

impl Deref for Parts {
    type Target = [Polynomial];

    fn deref(&self) -> &[Polynomial] {
        &self.all
    }
}

impl Hash for Parts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

impl PartialEq for Parts {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && (Rc::ptr_eq(&self.all, &other.all) || self.all == other.all)
    }
}

impl Eq for Parts {}

impl Ord for Parts {
    fn cmp(&self, other: &Self) -> Ordering {
        self.all.cmp(&other.all)
    }
}

impl PartialOrd for Parts {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
