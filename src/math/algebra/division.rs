//! Removes a letter by an equation that is linear in it, where other letters multiply it.
//!
//! The slope is positive, negative or zero, and each gives an easier search. The degrees rise, but
//! a covering without an equation needs no irrational point, and those are most of its cost.

use itertools::Itertools;

use super::Signs;
use super::attempts::find_point;
use super::covering::Found;
use super::ledger::{Numbered, joined};
use super::point::Point;
use super::polynomial::Letter;
use super::substitution::Substitution;
use super::workshop::{Id, Worked, Workshop};

/// Each equation with each letter that it can remove. Those that raise the degrees least come
/// first.
pub(super) fn choices(
    conditions: &[Numbered],
    order: &[Letter],
    shop: &mut Workshop,
) -> Vec<(Id, Letter)> {
    let equations = conditions.iter().filter(|one| one.1 == Signs::ZERO).map(|one| one.0);
    let mut choices = equations.cartesian_product(order.iter().copied()).collect_vec();
    choices.retain(|&(equation, letter)| shop.coefficients(equation, letter).len() == 2);
    choices.sort_by_cached_key(|&(equation, letter)| {
        let rise = shop.degree(equation) - 1;
        let cost = |&(id, _): &Numbered| {
            let power = shop.coefficients(id, letter).len() - 1;
            if power == 0 || id == equation { 0 } else { (shop.degree(id) + power * rise).pow(3) }
        };
        let cost = conditions.iter().map(cost).sum::<usize>();
        let slope = shop.coefficients(equation, letter)[1];
        (cost, shop.terms(slope).len())
    });
    choices
}

/// Answers as `find_point` does.
pub(super) fn divided(
    conditions: &[Numbered],
    (equation, letter): (Id, Letter),
    order: &[Letter],
    start: &Point,
    shop: &mut Workshop,
) -> Worked<Found> {
    let parts = shop.coefficients(equation, letter);
    let [rest, slope] =
        [parts[0], parts[1]].map(|id| shop.id(&shop.polynomial(id).primitive().upright()));
    let mut origins = vec![(equation, Signs::ZERO)];
    for sign in [1, -1, 0] {
        let assumed = [(slope, Signs::only(sign)), (rest, Signs::ZERO)];
        let assumed = &assumed[..if sign == 0 { 2 } else { 1 }];
        let others = conditions.iter().filter(|one| one.0 != equation);
        let branch = joined(others.chain(assumed).copied());
        let found = match sign {
            0 => without_settled(branch, order, start, shop)?,
            _ => Substitution::by(&branch, (equation, letter), sign < 0, order, shop)?.solved(
                start,
                shop,
                |left, others, shop| find_point(left, others, start, shop),
            )?,
        };
        let Err(conflict) = found else { return Ok(found) };
        for one in conflict {
            match assumed.iter().any(|own| own.0 == one.0) {
                true => origins.extend(conditions.iter().find(|own| own.0 == one.0)),
                false => origins.push(one),
            }
        }
    }
    Ok(Err(joined(origins)))
}

/// A search takes only conditions that hold a letter and allow some sign.
fn without_settled(
    conditions: Vec<Numbered>,
    order: &[Letter],
    start: &Point,
    shop: &mut Workshop,
) -> Worked<Found> {
    let mut open = Vec::new();
    for (id, signs) in conditions {
        if signs != Signs::NONE && order.iter().any(|letter| shop.letters(id).contains(letter)) {
            open.push((id, signs));
        } else if signs == Signs::NONE
            || !signs.has(start.sign(&shop.polynomial(id), &mut shop.work)?)
        {
            return Ok(Err(vec![(id, signs)]));
        }
    }
    find_point(&open, &order.iter().copied().collect(), start, shop)
}
