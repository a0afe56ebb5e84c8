//! Proves that conditions conflict by an identity (Krivine, 1964; Handelman, 1988).
//!
//! A product of inequalities is never negative, and a multiple of an equation is zero. So no sum of
//! such terms can vanish identically if one of them is strictly positive. Floats pick the terms among
//! the products up to some degree, and the exact LP finds their weights, with a row for each monomial.
//! This misses some conflicts, but it finds at once those that the minors of a table have, which are
//! the hardest for a covering.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};

use super::Signs;
use super::ledger::Numbered;
use super::polynomial::Letter;
use super::products::{Products, Term};
use super::workshop::{Id, Worked, Workshop};
use crate::math::Rational;
use crate::math::lp::{Domain, Outcome, Program, Relation};

const MOST_LEMMAS: usize = 40;
/// Each cell of the program counts as this many steps.
const STEPS_PER_CELL: usize = 100;

/// How far to look for an identity.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// The inequalities are only added up.
    Sums,
    /// Products have up to two inequalities, and the degree 3.
    Near,
    /// They have up to three, and the degree 4.
    Far,
    /// They may also use signs that follow from the conditions.
    Lemmas,
    /// They have up to four, and the degree 6.
    Farthest,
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
    let (mut known, mut premises) = (conditions.to_vec(), Vec::new());
    let letters = letters_of(conditions, shop);
    let borders = shop.borders(&letters).filter(|&id| !is_named(id));
    for border in borders.take(MOST_LEMMAS).collect_vec() {
        for side in [Signs::POSITIVE, Signs::NEGATIVE] {
            let sided = [&known[..], &[(border, side)]].concat();
            // What follows from a mere sum brings no new products.
            if conflict_of_signs(&sided, Reach::Sums, shop)?.is_some() {
                break;
            }
            let found = conflict_of_signs(&sided, Reach::Near, shop)?.unwrap_or_default();
            if let Some(&(_, refuted)) = found.iter().find(|one| one.0 == border) {
                known.push((border, !refuted));
                premises.push((border, found));
                break;
            }
        }
    }
    if premises.is_empty() {
        return Ok(None);
    }
    let Some(mut used) = conflict(&known, Reach::Far, shop)? else { return Ok(None) };
    for (border, found) in premises.into_iter().rev() {
        if used.iter().any(|one| one.0 == border) {
            used.extend(found);
        }
    }
    Ok(Some(used.into_iter().filter(|one| is_named(one.0)).unique().collect()))
}

fn conflict_of_signs(
    conditions: &[Numbered],
    reach: Reach,
    shop: &mut Workshop,
) -> Worked<Option<Vec<Numbered>>> {
    let (count, degree) = match reach {
        Reach::Sums => (1, 1),
        Reach::Near => (2, 3),
        Reach::Far | Reach::Lemmas => (3, 4),
        Reach::Farthest => (4, 6),
    };
    let all = Products::new(conditions, letters_of(conditions, shop), count, degree, shop)?;
    let Some(products) = all.likely_to_cancel(shop)? else { return Ok(None) };
    let Some(used) = vanishing_sum(&products, shop)? else { return Ok(None) };
    let strict = used.iter().find(|product| !product.signs.has(0)).expect("one term is strict");
    let weakened = |place: usize| {
        let (id, signs) = conditions[place];
        (id, if strict.origins.contains(&place) { signs } else { signs | Signs::ZERO })
    };
    let places = used.iter().flat_map(|product| &product.origins).copied();
    Ok(Some(places.filter(|&place| place < conditions.len()).unique().map(weakened).collect()))
}

fn letters_of(conditions: &[Numbered], shop: &Workshop) -> BTreeSet<Letter> {
    conditions.iter().flat_map(|&(id, _)| shop.letters(id)).copied().collect()
}

/// Picks products that cancel when each is weighted to be at least 0, and one to be above 0.
fn vanishing_sum<'a>(products: &'a [Term], shop: &mut Workshop) -> Worked<Option<Vec<&'a Term>>> {
    let mut rows = BTreeMap::<usize, Vec<(usize, Rational)>>::new();
    for (column, Term { id, signs, .. }) in products.iter().enumerate() {
        for (monomial, number) in shop.terms(*id).iter() {
            let cell = if signs.has(-1) { -number } else { number.clone() };
            rows.entry(*monomial).or_default().push((column, cell));
        }
    }
    shop.work.spend(STEPS_PER_CELL * rows.len() * products.len())?;
    let domain =
        |one: &Term| if one.signs == Signs::ZERO { Domain::Free } else { Domain::NonNegative };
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
