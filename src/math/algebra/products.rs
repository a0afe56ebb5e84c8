//! The products of conditions among which an identity is looked for, multiplied out in floats.

use indexmap::IndexSet;
use itertools::{Itertools, chain};
use rustc_hash::FxBuildHasher;

use super::Signs;
use super::ledger::Numbered;
use super::polynomial::{Letter, Polynomial};
use super::workshop::{Id, Worked, Workshop};
use crate::math::cone::spanning_first_axis;
use crate::math::linear::sparse::{Entry, Lines};

const MOST_PRODUCTS: usize = 2_000;
const MOST_MONOMIALS: usize = 250;
const STEPS_PER_TERM: usize = 30;
/// The mark of a strict product has this size beside its terms. It affects only the speed.
const STRICTNESS: f64 = 0.3;

/// A condition, or a letter that multiplies an equation.
struct Factor {
    id: Id,
    degree: usize,
    signs: Signs,
    /// Each monomial is a key, and that of a product is the sum of theirs.
    terms: Vec<(u64, f64)>,
}

#[derive(Clone, Copy)]
struct Product {
    /// It is an earlier product times a factor, unless it is 1.
    parts: Option<(usize, usize)>,
    degree: usize,
    signs: Signs,
}

pub(super) struct Products {
    /// The conditions come first, in their order.
    factors: Vec<Factor>,
    products: Vec<Product>,
    terms: Lines<f64>,
    monomials: IndexSet<u64, FxBuildHasher>,
}

/// A product in exact numbers.
pub(super) struct Term {
    pub id: Id,
    /// The conditions allow it these signs.
    pub signs: Signs,
    /// These are the places of the factors that it is made of.
    pub origins: Vec<usize>,
}

impl Products {
    /// Lists the multiples of the equations, and the products of up to `count` inequalities, as far
    /// as the degree or that of the highest condition.
    pub fn new(
        conditions: &[Numbered],
        letters: impl IntoIterator<Item = Letter>,
        count: usize,
        degree: usize,
        shop: &mut Workshop,
    ) -> Worked<Self> {
        let letters =
            letters.into_iter().map(|one| (shop.id(&Polynomial::letter(one)), Signs::ANY));
        let all = chain(conditions.iter().copied(), letters).collect_vec();
        let factor = |(id, signs)| Factor {
            id,
            signs,
            degree: shop.degree(id),
            terms: shop.rough_terms(id),
        };
        let factors = all.into_iter().map(factor).collect_vec();
        let signed =
            (0..conditions.len()).filter(|&at| !Signs::NOT_ZERO.is_within(factors[at].signs));
        let (equations, inequalities): (Vec<_>, Vec<_>) =
            signed.partition(|&at| factors[at].signs == Signs::ZERO);
        let degree =
            chain(&equations, &inequalities).map(|&at| factors[at].degree).fold(degree, usize::max);
        let letters = (conditions.len()..factors.len()).collect_vec();
        let mut all = Self {
            factors,
            products: vec![Product { parts: None, degree: 0, signs: Signs::POSITIVE }],
            terms: Lines::from_iter([[(0, 1.0)]]),
            monomials: IndexSet::from_iter([0]),
        };
        let seeds = equations.iter().map(|&equation| all.multiply(0, equation)).collect_vec();
        all.extend(seeds, &letters, degree, degree);
        all.extend(vec![0], &inequalities, count, degree);
        shop.work.spend(STEPS_PER_TERM * all.terms.entry_count())?;
        Ok(all)
    }

    /// Multiplies each seed by up to `count` of the factors, which may repeat, as far as the degree.
    fn extend(&mut self, seeds: Vec<usize>, factors: &[usize], count: usize, degree: usize) {
        let mut pending = seeds.into_iter().map(|seed| (seed, 0, count)).collect_vec();
        let mut next = 0;
        while let Some(&(product, first, room)) = pending.get(next)
            && room > 0
            && pending.len() < MOST_PRODUCTS
            && self.monomials.len() <= MOST_MONOMIALS
        {
            for (place, &factor) in factors.iter().enumerate().skip(first) {
                if self.products[product].degree + self.factors[factor].degree <= degree {
                    pending.push((self.multiply(product, factor), place, room - 1));
                }
            }
            next += 1;
        }
    }

    fn multiply(&mut self, product: usize, factor: usize) -> usize {
        let (own, by) = (self.products[product], &self.factors[factor]);
        let mut terms = Vec::<Entry<f64>>::with_capacity(32);
        for &(monomial, number) in self.terms.line(product) {
            for &(other, multiple) in &by.terms {
                let key = self.monomials[monomial as usize].wrapping_add(other);
                let place = self.monomials.insert_full(key).0 as u32;
                match terms.iter_mut().find(|term| term.0 == place) {
                    Some(term) => term.1 += number * multiple,
                    None => terms.push((place, number * multiple)),
                }
            }
        }
        self.terms.push(terms);
        let (degree, signs) = (own.degree + by.degree, own.signs.times(by.signs));
        self.products.push(Product { parts: Some((product, factor)), degree, signs });
        self.products.len() - 1
    }

    /// Those that seem to cancel when each is weighted to be at least 0, and one to be above 0.
    pub fn likely_to_cancel(&self, shop: &mut Workshop) -> Worked<Option<Vec<Term>>> {
        if self.monomials.len() > MOST_MONOMIALS {
            return Ok(None);
        }
        let is_free = |place: usize| self.products[place].signs == Signs::ZERO;
        let found = spanning_first_axis(
            &self.vectors(),
            1 + self.monomials.len(),
            is_free,
            &mut shop.work,
        )?;
        found
            .map(|used| used.into_iter().map(|place| self.exact(place, shop)).collect())
            .transpose()
    }

    /// The first coordinate marks the strict products. The others are the monomials, which are scaled
    /// to have equal weight.
    fn vectors(&self) -> Lines<f64> {
        let square = |line: &[Entry<f64>]| line.iter().map(|one| one.1 * one.1).sum::<f64>();
        let mut scales = vec![0.0; self.monomials.len()];
        for line in self.terms.iter() {
            let share = square(line).recip();
            line.iter().for_each(|&(at, entry)| scales[at as usize] += entry * entry * share);
        }
        scales.iter_mut().for_each(|scale| *scale = (*scale + f64::MIN_POSITIVE).sqrt().recip());
        let (mut vectors, mut scaled) = (Lines::default(), Vec::new());
        for (Product { signs, .. }, line) in self.products.iter().zip(self.terms.iter()) {
            let sign = if signs.has(-1) { -1.0 } else { 1.0 };
            scaled.extend(
                line.iter().map(|&(at, entry)| (at + 1, sign * entry * scales[at as usize])),
            );
            if !signs.has(0) {
                scaled.push((0, STRICTNESS * square(&scaled).sqrt()));
            }
            let share = square(&scaled).sqrt().recip();
            vectors.push(scaled.drain(..).map(|(at, entry)| (at, entry * share)));
        }
        vectors
    }

    fn exact(&self, place: usize, shop: &mut Workshop) -> Worked<Term> {
        let Product { parts, signs, .. } = self.products[place];
        let Some((product, factor)) = parts else {
            return Ok(Term { id: shop.id(&Polynomial::ONE), signs, origins: Vec::new() });
        };
        let Term { id, mut origins, .. } = self.exact(product, shop)?;
        origins.push(factor);
        Ok(Term { id: shop.product(id, self.factors[factor].id)?, signs, origins })
    }
}
