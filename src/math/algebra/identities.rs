//! Proves that conditions conflict by an identity (Krivine, 1964; Handelman, 1988).
//!
//! A product of inequalities is never negative, and a multiple of an equation is zero. So no sum of
//! such terms can vanish identically if one of them is strictly positive. The exact LP looks for that
//! sum among the products up to some degree, with a row for each monomial. It misses some conflicts,
//! but it finds at once those that the minors of a table have, which are the hardest for a covering.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};

use super::Signs;
use super::ledger::Numbered;
use super::polynomial::{Letter, Polynomial};
use super::workshop::{Id, Worked, Workshop};
use crate::math::Rational;
use crate::math::lp::{Domain, Outcome, Program, Relation};

const MOST_PRODUCTS: usize = 2_000;
const MOST_LEMMAS: usize = 40;
const MOST_MONOMIALS: usize = 250;
/// Each cell of the program counts as this many steps.
const STEPS_PER_CELL: usize = 100;

/// How far to look for an identity.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// Products have up to two inequalities, and the degree 3.
    Near,
    /// They have up to three, and the degree 4.
    Far,
    /// They may also use signs that follow from the conditions.
    Lemmas,
}

#[derive(Clone)]
struct Product {
    id: Id,
    degree: usize,
    /// The conditions allow it these signs.
    signs: Signs,
    /// These are the places of the conditions that it is made of.
    origins: Vec<usize>,
}

/// Gives conditions that follow from these and conflict, if an identity shows any.
pub(super) fn conflict(
    conditions: &[Numbered],
    reach: Reach,
    shop: &mut Workshop,
) -> Worked<Option<Vec<Numbered>>> {
    if let Reach::Lemmas = reach {
        return conflict_with_lemmas(conditions, shop);
    }
    let unequal = conditions.iter().positions(|&(_, signs)| signs == Signs::NOT_ZERO);
    let Some(place) = unequal.max_by_key(|&place| shop.degree(conditions[place].0)) else {
        return conflict_of_signs(conditions, reach, shop);
    };
    // A `≠` has no sign to multiply by, so the hardest one is tried on each side.
    let (unequal, mut both) = (conditions[place], Vec::new());
    for side in [Signs::POSITIVE, Signs::NEGATIVE] {
        let mut sided = conditions.to_vec();
        sided[place].1 = side;
        let Some(mut found) = conflict_of_signs(&sided, reach, shop)? else { return Ok(None) };
        if found.extract_if(.., |one| one.0 == unequal.0).count() == 0 {
            return Ok(Some(found));
        }
        both.extend(found);
    }
    Ok(Some(chain(both, [unequal]).unique().collect()))
}

/// An identity may need the sign of a linear polynomial that the conditions do not name. So this
/// proves what signs it can for those that other searches have met.
fn conflict_with_lemmas(
    conditions: &[Numbered],
    shop: &mut Workshop,
) -> Worked<Option<Vec<Numbered>>> {
    let is_named = |id: Id| conditions.iter().any(|one| one.0 == id);
    let (mut known, mut used) = (conditions.to_vec(), Vec::new());
    let letters = letters_of(conditions, shop);
    let borders = shop.borders(&letters).filter(|&id| !is_named(id));
    for border in borders.take(MOST_LEMMAS).collect_vec() {
        let mut signs = Signs::ANY;
        for side in [Signs::POSITIVE, Signs::NEGATIVE] {
            let sided = [&known[..], &[(border, side)]].concat();
            let found = conflict_of_signs(&sided, Reach::Near, shop)?.unwrap_or_default();
            if let Some(&(_, refuted)) = found.iter().find(|one| one.0 == border) {
                signs = signs & !refuted;
                used.extend(found);
            }
        }
        if signs == Signs::ANY {
            continue;
        } else if signs != Signs::NONE {
            known.push((border, signs));
            let Some(last) = conflict(&known, Reach::Far, shop)? else { continue };
            used.extend(last);
        }
        return Ok(Some(used.into_iter().filter(|one| is_named(one.0)).unique().collect()));
    }
    Ok(None)
}

fn conflict_of_signs(
    conditions: &[Numbered],
    reach: Reach,
    shop: &mut Workshop,
) -> Worked<Option<Vec<Numbered>>> {
    let products = products(conditions, reach, shop)?;
    let Some(used) = vanishing_sum(&products, shop)? else { return Ok(None) };
    let strict = used.iter().find(|product| !product.signs.has(0)).expect("one term is strict");
    let weakened = |place: usize| {
        let (id, signs) = conditions[place];
        (id, if strict.origins.contains(&place) { signs } else { signs | Signs::ZERO })
    };
    let places = used.iter().flat_map(|product| &product.origins).copied();
    Ok(Some(places.unique().map(weakened).collect()))
}

fn letters_of(conditions: &[Numbered], shop: &Workshop) -> BTreeSet<Letter> {
    conditions.iter().flat_map(|&(id, _)| shop.letters(id)).copied().collect()
}

/// Lists the multiples of the equations, and the products of the inequalities.
fn products(conditions: &[Numbered], reach: Reach, shop: &mut Workshop) -> Worked<Vec<Product>> {
    let mut single = |id, signs, origins| Product { id, degree: shop.degree(id), signs, origins };
    let signed = conditions.iter().enumerate().filter(|(_, one)| !Signs::NOT_ZERO.is_within(one.1));
    let (equations, inequalities): (Vec<_>, Vec<_>) = signed
        .map(|(place, &(id, signs))| single(id, signs, vec![place]))
        .partition(|one| one.signs == Signs::ZERO);
    let (factors, least_degree) = if let Reach::Near = reach { (2, 3) } else { (3, 4) };
    let degree = chain(&equations, &inequalities).map(|one| one.degree).max();
    let degree = degree.unwrap_or(0).max(least_degree);
    let letters = letters_of(conditions, shop);
    let mut plain = |polynomial: Polynomial, degree, signs| Product {
        id: shop.id(&polynomial),
        degree,
        signs,
        origins: Vec::new(),
    };
    let letters = letters.into_iter().map(|one| plain(Polynomial::letter(one), 1, Signs::ANY));
    let letters = letters.collect_vec();
    let one = plain(Polynomial::ONE, 0, Signs::POSITIVE);
    let mut products = multiples(equations, &letters, degree, degree, shop)?;
    products.extend(multiples(vec![one], &inequalities, factors, degree, shop)?);
    Ok(products)
}

/// Multiplies each seed by up to `count` of the factors, which may repeat, as far as the degree.
fn multiples(
    seeds: Vec<Product>,
    factors: &[Product],
    count: usize,
    degree: usize,
    shop: &mut Workshop,
) -> Worked<Vec<Product>> {
    let mut all = seeds.into_iter().map(|seed| (seed, 0, count)).collect_vec();
    let mut next = 0;
    while let Some((product, first, room)) = all.get(next).cloned()
        && room > 0
        && all.len() < MOST_PRODUCTS
    {
        for (place, factor) in factors.iter().enumerate().skip(first) {
            if product.degree + factor.degree <= degree {
                let multiple = Product {
                    id: shop.product(product.id, factor.id)?,
                    degree: product.degree + factor.degree,
                    signs: product.signs.times(factor.signs),
                    origins: [&product.origins[..], &factor.origins].concat(),
                };
                all.push((multiple, place, room - 1));
            }
        }
        next += 1;
    }
    Ok(all.into_iter().map(|(product, ..)| product).collect())
}

/// Picks products that cancel when each is weighted to be at least 0, and one to be above 0.
fn vanishing_sum<'a>(
    products: &'a [Product],
    shop: &mut Workshop,
) -> Worked<Option<Vec<&'a Product>>> {
    let mut rows = BTreeMap::<usize, Vec<(usize, Rational)>>::new();
    for (column, Product { id, signs, .. }) in products.iter().enumerate() {
        for (monomial, number) in shop.terms(*id).iter() {
            let cell = if signs.has(-1) { -number } else { number.clone() };
            rows.entry(*monomial).or_default().push((column, cell));
        }
    }
    if rows.len() > MOST_MONOMIALS {
        return Ok(None);
    }
    shop.work.spend(STEPS_PER_CELL * rows.len() * products.len())?;
    let domain =
        |one: &Product| if one.signs == Signs::ZERO { Domain::Free } else { Domain::NonNegative };
    let mut program = Program::new(products.iter().map(domain));
    rows.into_values().for_each(|row| program.constrain(row, Relation::Equal, Rational::ZERO));
    let strict = products.iter().positions(|product| !product.signs.has(0));
    program.constrain(strict.map(|column| (column, Rational::ONE)), Relation::Equal, Rational::ONE);
    let objective = vec![Rational::ZERO; products.len()];
    let Outcome::Optimal(sum) = program.maximise(&objective, shop.work.budget())? else {
        return Ok(None);
    };
    let weighted = products.iter().zip(&sum.primal.numerators);
    Ok(Some(weighted.filter(|(_, weight)| !weight.is_zero()).map(|(one, _)| one).collect()))
}
