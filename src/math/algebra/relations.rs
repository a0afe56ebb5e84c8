//! Infers signs from identities of three terms, each a product of two polynomials.
//!
//! Terms that add up to zero are all zero, or else two of them have opposite signs. So the signs of
//! some polynomials narrow those of others, until one has none left or nothing more follows. This takes
//! a few looks into a table for each identity, and no arithmetic.

use std::collections::{BTreeSet, VecDeque};
use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};
use rustc_hash::FxBuildHasher;

use super::Signs;
use super::ledger::{Numbered, joined};
use super::polynomial::Letter;
use super::workshop::{Id, Worked, Workshop};
use crate::math::Allowance;

const STEPS_PER_RELATION: usize = 30;

/// Each term is a number with some sign, times the polynomials at two places.
type Relation = [(Signs, [usize; 2]); 3];

#[derive(Default)]
pub(super) struct Relations {
    all: IndexSet<Relation, FxBuildHasher>,
    /// Each polynomial has the places of the relations that hold it. The place 0 stands for a number.
    users: IndexMap<Option<Id>, Vec<usize>, FxBuildHasher>,
}

/// The bits stand for the first conditions of a list. No others are used.
type Origins = u64;

/// The signs that a polynomial can still have, and the conditions that this follows from.
type Known = (Signs, Origins);

/// Conditions, and what follows from them for linear polynomials and their own.
pub(super) struct Lemmas<'a> {
    pub known: Vec<Numbered>,
    asked: &'a [Numbered],
    lemmas: Vec<(Numbered, Origins)>,
}

/// An operation on signs, worked out for all of them.
struct Table([[Signs; 8]; 8]);

impl Table {
    fn new(cell: fn(Signs, Signs) -> Signs) -> Self {
        Self(Signs::ALL.map(|one| Signs::ALL.map(|other| cell(one, other))))
    }

    #[inline]
    fn of(&self, one: Signs, other: Signs) -> Signs {
        self.0[usize::from(one.bits()) % 8][usize::from(other.bits()) % 8]
    }
}

struct Arithmetic {
    times: Table,
    /// The signs of a third term that cancels two.
    cancelling: Table,
    /// The signs of a factor, by those of the product and of the other factor.
    over: Table,
}

static ARITHMETIC: LazyLock<Arithmetic> = LazyLock::new(|| Arithmetic {
    times: Table::new(Signs::times),
    cancelling: Table::new(|one, other| one.plus(other).flipped()),
    over: Table::new(|product, other| {
        Signs::such_that(|own| Signs::only(own).times(other) & product != Signs::NONE)
    }),
});

impl Arithmetic {
    /// Narrows the signs of the factors, or gives the origins of a conflict if the terms cannot cancel.
    #[inline]
    fn narrow(
        &self,
        terms: &Relation,
        known: &mut [Known],
        changed: &mut VecDeque<usize>,
    ) -> Option<Origins> {
        let Self { times, cancelling, over } = self;
        let of = |(sign, [one, other]): (_, [usize; 2])| {
            times.of(sign, times.of(known[one].0, known[other].0))
        };
        let signs = [of(terms[0]), of(terms[1]), of(terms[2])];
        for (own, &(sign, [one, other])) in terms.iter().enumerate() {
            let allowed = cancelling.of(signs[(own + 1) % 3], signs[(own + 2) % 3]);
            if signs[own].is_within(allowed) {
                continue;
            }
            let origins =
                terms.iter().flat_map(|term| term.1).fold(0, |all, place| all | known[place].1);
            if signs[own] & allowed == Signs::NONE {
                return Some(origins);
            }
            for (place, other) in [(one, other), (other, one)] {
                let left = known[place].0 & over.of(times.of(sign, allowed), known[other].0);
                if left != known[place].0 {
                    known[place] = (left, origins);
                    changed.extend((!changed.contains(&place)).then_some(place));
                }
            }
        }
        None
    }
}

impl Relations {
    /// The terms add up to zero. Each is a number with this sign, times those of the factors that are there.
    pub fn add(&mut self, terms: [(i8, [Option<Id>; 2]); 3]) {
        let mut place = |id| {
            self.users.entry(None).or_default();
            let entry = self.users.entry(id);
            let place = entry.index();
            entry.or_default();
            place
        };
        let mut terms = terms.map(|(sign, ids)| {
            let [one, other] = ids.map(|id| place(id.filter(|_| sign != 0)));
            (sign, [one.min(other), one.max(other)])
        });
        terms.sort_by_key(|&(sign, places)| (sign == 0, places));
        let says_nothing = terms[2].0 == 0 && terms[0].1 == terms[1].1;
        let relation = terms.map(|(sign, places)| (Signs::only(sign * terms[0].0), places));
        if !says_nothing && let (new, true) = self.all.insert_full(relation) {
            let places = relation.iter().flat_map(|term| term.1).sorted().dedup();
            places.for_each(|place| self.users[place].push(new));
        }
    }

    /// Gives those of the conditions that conflict, if that follows at once.
    pub fn conflict(
        &self,
        conditions: &[Numbered],
        work: &mut Allowance,
    ) -> Worked<Option<Vec<Numbered>>> {
        Ok(self
            .inferred(conditions, work)?
            .err()
            .map(|origins| picked(conditions, origins).collect()))
    }

    fn inferred(
        &self,
        conditions: &[Numbered],
        work: &mut Allowance,
    ) -> Worked<Result<Vec<Known>, Origins>> {
        let unknown =
            |id: &Option<Id>| (if id.is_some() { Signs::ANY } else { Signs::POSITIVE }, 0);
        let (mut known, mut changed) =
            (self.users.keys().map(unknown).collect_vec(), VecDeque::new());
        for (bit, &(id, signs)) in (0..Origins::BITS).zip(conditions) {
            if let Some(place) = self.users.get_index_of(&Some(id)) {
                known[place] = (signs, 1 << bit);
                changed.push_back(place);
            }
        }
        Ok(self.spread(&mut known, changed, work)?.map_or(Ok(known), Err))
    }

    /// Infers more, by trying each sign of each polynomial and ruling out those that conflict.
    fn probed(
        &self,
        conditions: &[Numbered],
        work: &mut Allowance,
    ) -> Worked<Result<Vec<Known>, Origins>> {
        let mut known = match self.inferred(conditions, work)? {
            Ok(known) => known,
            conflict => return Ok(conflict),
        };
        for (place, sign) in (0..known.len()).cartesian_product((-1..=1).map(Signs::only)) {
            let (signs, own) = known[place];
            if signs == sign || !sign.is_within(signs) {
                continue;
            }
            let mut tried = known.clone();
            tried[place] = (sign, 0);
            if let Some(origins) = self.spread(&mut tried, [place].into(), work)? {
                known[place] = (signs & !sign, own | origins);
                if let Some(origins) = self.spread(&mut known, [place].into(), work)? {
                    return Ok(Err(origins));
                }
            }
        }
        Ok(Ok(known))
    }

    /// Gives the origins of a conflict, if the changes lead to one.
    fn spread(
        &self,
        known: &mut [Known],
        mut changed: VecDeque<usize>,
        work: &mut Allowance,
    ) -> Worked<Option<Origins>> {
        while let Some(place) = changed.pop_front() {
            work.spend(STEPS_PER_RELATION * self.users[place].len())?;
            let arithmetic = &*ARITHMETIC;
            for &relation in &self.users[place] {
                if let Some(origins) = arithmetic.narrow(&self.all[relation], known, &mut changed) {
                    return Ok(Some(origins));
                }
            }
        }
        Ok(None)
    }
}

fn picked(conditions: &[Numbered], origins: Origins) -> impl Iterator<Item = Numbered> {
    let all = (0..Origins::BITS).zip(conditions);
    all.filter(move |(bit, _)| origins >> bit & 1 == 1).map(|(_, one)| *one)
}

impl<'a> Lemmas<'a> {
    /// A lemma holds only these letters. The error lists conditions that conflict.
    pub fn new(
        asked: &'a [Numbered],
        letters: &BTreeSet<Letter>,
        shop: &mut Workshop,
    ) -> Worked<Result<Self, Vec<Numbered>>> {
        let known = match shop.relations.probed(asked, &mut shop.work)? {
            Ok(known) => shop.relations.users.keys().zip(known),
            Err(origins) => return Ok(Err(picked(asked, origins).collect())),
        };
        let mut lemmas =
            known.filter_map(|(&id, (signs, origins))| Some(((id?, signs), origins))).collect_vec();
        lemmas.retain(|&((id, signs), _)| match asked.iter().find(|own| own.0 == id) {
            Some(own) => !own.1.is_within(signs),
            None => {
                !Signs::NOT_ZERO.is_within(signs)
                    && shop.degree(id) == 1
                    && shop.letters(id).is_subset(letters)
            }
        });
        let known = joined(chain(asked, lemmas.iter().map(|lemma| &lemma.0)).copied());
        Ok(Ok(Self { known, asked, lemmas }))
    }

    /// The asked conditions that the conflicting ones follow from.
    pub fn origins(&self, conflict: &[Numbered]) -> Vec<Numbered> {
        let origins = |&one: &Numbered| match self.lemmas.iter().find(|lemma| lemma.0.0 == one.0) {
            Some(&(_, origins)) => {
                let own = self.asked.iter().copied().filter(|own| own.0 == one.0);
                own.chain(picked(self.asked, origins)).collect()
            }
            None => vec![one],
        };
        joined(conflict.iter().flat_map(origins))
    }
}
