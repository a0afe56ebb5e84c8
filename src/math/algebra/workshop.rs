//! The work that a statement is still allowed, and what it has found out about each polynomial.
//!
//! The searches ask about the same few polynomials again and again, so each gets a number, and its
//! factors, coefficients and resultants are worked out once.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::factors::Factors;
use super::point::{Coordinate, Point};
use super::polynomial::{Letter, Polynomial, Term};
use super::relations::Relations;
use crate::math::{Allowance, Failure, Rational};

pub(super) type Worked<T> = Result<T, Failure>;

/// The number of a polynomial.
pub(super) type Id = usize;

/// The number of each monomial, with its coefficient.
type Terms = Rc<[(usize, Rational)]>;

type Roots = Option<Vec<Rc<Coordinate>>>;

const STEPS_PER_LOOK: usize = 1_000;

#[derive(Default)]
struct Facts {
    letters: BTreeSet<Letter>,
    factors: Option<(Rc<Factors>, Rc<[Id]>)>,
    coefficients: Vec<(Letter, Rc<[Id]>)>,
    terms: Option<Terms>,
}

pub(super) struct Workshop {
    pub work: Allowance,
    /// These orders of the letters have ended hard searches, the latest last.
    pub rescuers: Vec<Vec<Letter>>,
    /// Each table that questions are about tells whether its minors have been related.
    pub tables: IndexMap<Vec<Vec<Polynomial>>, bool, FxBuildHasher>,
    pub relations: Relations,
    /// Searches have had conditions on these linear polynomials.
    borders: IndexSet<Id, FxBuildHasher>,
    facts: IndexMap<Polynomial, Facts, FxBuildHasher>,
    resultants: FxHashMap<(Id, Id, Letter), Id>,
    substitutions: FxHashMap<(Id, Id, Letter), (Id, bool)>,
    roots: FxHashMap<(Id, Letter, Vec<Rational>), Roots>,
    products: FxHashMap<(Id, Id), Id>,
    monomials: IndexSet<Vec<(Letter, usize)>, FxBuildHasher>,
}

impl Workshop {
    pub fn new(work: Allowance) -> Self {
        let (rescuers, borders, facts, resultants, substitutions, roots, products, monomials) =
            Default::default();
        Self {
            work,
            tables: IndexMap::default(),
            relations: Relations::default(),
            rescuers,
            borders,
            facts,
            resultants,
            substitutions,
            roots,
            products,
            monomials,
        }
    }

    pub fn id(&mut self, polynomial: &Polynomial) -> Id {
        self.facts.get_index_of(polynomial).unwrap_or_else(|| {
            let facts = Facts { letters: polynomial.letters(), ..Facts::default() };
            self.facts.insert_full(polynomial.clone(), facts).0
        })
    }

    pub fn polynomial(&self, id: Id) -> Polynomial {
        self.facts.keys()[id].clone()
    }

    pub fn letters(&self, id: Id) -> &BTreeSet<Letter> {
        &self.facts[id].letters
    }

    /// The constant one is first.
    pub fn coefficients(&mut self, id: Id, letter: Letter) -> Rc<[Id]> {
        if let Some((_, known)) = self.facts[id].coefficients.iter().find(|own| own.0 == letter) {
            return known.clone();
        }
        let parts = self.polynomial(id).coefficients(letter);
        let ids: Rc<[Id]> = parts.iter().map(|part| self.id(part)).collect();
        self.facts[id].coefficients.push((letter, ids.clone()));
        ids
    }

    /// The factors, and the number of each.
    pub fn factors(&mut self, id: Id) -> Worked<(Rc<Factors>, Rc<[Id]>)> {
        if let Some(known) = &self.facts[id].factors {
            return Ok(known.clone());
        }
        let polynomial = self.polynomial(id);
        let size = if polynomial.is_unwieldy() { usize::MAX } else { polynomial.size() };
        self.work.spend(size.saturating_mul(size.saturating_add(50)).saturating_mul(40))?;
        let factors = polynomial.factors();
        let ids = factors.powers.iter().map(|(factor, _)| self.id(factor)).collect();
        Ok(self.facts[id].factors.insert((factors.into(), ids)).clone())
    }

    pub fn terms(&mut self, id: Id) -> Terms {
        let (polynomial, facts) = self.facts.get_index_mut(id).expect("the number was given out");
        let term = |(number, powers): Term| (self.monomials.insert_full(powers).0, number.into());
        facts
            .terms
            .get_or_insert_with(|| polynomial.terms().into_iter().map(term).collect())
            .clone()
    }

    /// The terms in floats. Monomials have keys that add up when they are multiplied, and seldom clash.
    pub fn rough_terms(&mut self, id: Id) -> Vec<(u64, f64)> {
        let terms = self.terms(id);
        let key = |&(letter, power): &(Letter, usize)| {
            37u64.wrapping_pow(letter).wrapping_mul(power as u64)
        };
        let key =
            |monomial: usize| self.monomials[monomial].iter().map(key).fold(0, u64::wrapping_add);
        terms.iter().map(|(monomial, number)| (key(*monomial), number.to_f64())).collect()
    }

    /// The highest sum of the powers in a term.
    pub fn degree(&mut self, id: Id) -> usize {
        let terms = self.terms(id);
        let degree = |monomial: usize| self.monomials[monomial].iter().map(|own| own.1).sum();
        terms.iter().map(|term| degree(term.0)).max().unwrap_or(0)
    }

    pub fn note_border(&mut self, id: Id) {
        if !self.borders.contains(&id) && self.degree(id) == 1 {
            self.borders.insert(id);
        }
    }

    /// The linear polynomials in these letters that searches have had conditions on.
    pub fn borders(&self, letters: &BTreeSet<Letter>) -> impl Iterator<Item = Id> {
        self.borders.iter().copied().filter(|&id| self.letters(id).is_subset(letters))
    }

    pub fn product(&mut self, one: Id, other: Id) -> Worked<Id> {
        if let Some(&known) = self.products.get(&(one, other)) {
            return Ok(known);
        }
        let factors = [one, other].map(|id| self.polynomial(id));
        self.work.spend((100 * factors[0].size()).saturating_mul(factors[1].size()))?;
        let id = self.id(&(&factors[0] * &factors[1]));
        self.products.insert((one, other), id);
        Ok(id)
    }

    /// Answers as `Point::roots` does. Searches try the same simple fractions again and again.
    pub fn roots(&mut self, id: Id, point: &Point, letter: Letter) -> Worked<Roots> {
        let others = self.letters(id).iter().filter(|&&other| other != letter);
        let key = others.map(|&other| point.number(other)).collect::<Option<Vec<_>>>();
        let key = key.map(|numbers| (id, letter, numbers));
        if let Some(known) = key.as_ref().and_then(|key| self.roots.get(key)) {
            self.work.spend(STEPS_PER_LOOK)?;
            return Ok(known.clone());
        }
        let roots = point.roots(&self.polynomial(id), letter, &mut self.work)?;
        self.roots.extend(key.map(|key| (key, roots.clone())));
        Ok(roots)
    }

    /// Removes the letter by an equation that is linear in it, and clears the denominators with
    /// powers of the upright slope. The result is primitive and upright, and comes with whether
    /// that flips its sign.
    pub fn substituted(&mut self, id: Id, equation: Id, letter: Letter) -> Worked<(Id, bool)> {
        if !self.letters(id).contains(&letter) {
            return Ok((id, false));
        } else if let Some(&known) = self.substitutions.get(&(id, equation, letter)) {
            return Ok(known);
        }
        let (polynomial, parts) =
            (self.polynomial(id), self.polynomial(equation).coefficients(letter));
        self.work.spend(
            (100 * polynomial.degree(letter)).saturating_mul(polynomial.size() * parts[0].size()),
        )?;
        let top = if parts[1].leading_sign() < 0 { parts[0].clone() } else { -&parts[0] };
        let new = polynomial.substituted(letter, &top, &parts[1].upright());
        let new = (self.id(&new.primitive().upright()), new.leading_sign() < 0);
        self.substitutions.insert((id, equation, letter), new);
        Ok(new)
    }

    pub fn derivative(&mut self, id: Id, letter: Letter) -> Id {
        self.id(&self.polynomial(id).derivative(letter))
    }

    /// That of a polynomial with itself stands for its discriminant.
    pub fn resultant(&mut self, one: Id, other: Id, letter: Letter) -> Worked<Id> {
        let key = (one.min(other), one.max(other), letter);
        if let Some(&known) = self.resultants.get(&key) {
            return Ok(known);
        }
        let other = if one == other { self.derivative(one, letter) } else { other };
        let [one, other] = [one, other].map(|id| self.polynomial(id));
        let mut resultant = one.resultant(&other, letter, &mut self.work)?;
        if resultant.is_zero() {
            // The discriminant of each already tells how it meets their common factor.
            let common = one.gcd(&other);
            resultant =
                one.over(&common).resultant(&other.over(&common), letter, &mut self.work)?;
        }
        let id = self.id(&resultant.primitive().upright());
        self.resultants.insert(key, id);
        Ok(id)
    }
}
