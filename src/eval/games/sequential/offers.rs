//! Reads what a choice or a draw offers, and what `pay` pays. Equal offers are read once.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::identity::identity_of;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Result, error};
use crate::eval::games::Labels;
use crate::eval::value::Value;
use crate::math::Rational;

/// The outcomes of a draw that can happen, and their probabilities.
pub type Lottery = Rc<[(Value, Rational)]>;

#[derive(Default)]
pub struct Offers {
    /// These are the lists and sets of moves met so far. A menu is known by its place here.
    pub menus: IndexMap<Value, Labels, FxBuildHasher>,
    lotteries: FxHashMap<Value, Lottery>,
    /// A written offer is the very same value each time, and then needs no hashing.
    last_menu: (Value, u32),
    last_lottery: (Value, Lottery),
}

fn is_identical(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::List(one), Value::List(other)) => Rc::ptr_eq(one, other),
        (Value::Map(one), Value::Map(other)) => Rc::ptr_eq(one, other),
        _ => false,
    }
}

impl Offers {
    pub fn menu(&mut self, offer: Value) -> Result<u32> {
        if !is_identical(&offer, &self.last_menu.0) {
            self.last_menu = (offer.clone(), self.read_menu(offer)?);
        }
        Ok(self.last_menu.1)
    }

    pub fn lottery(&mut self, offer: Value) -> Result<Lottery> {
        if !is_identical(&offer, &self.last_lottery.0) {
            self.last_lottery = (offer.clone(), self.read_lottery(offer)?);
        }
        Ok(self.last_lottery.1.clone())
    }

    fn read_menu(&mut self, offer: Value) -> Result<u32> {
        // Equal maps may list their keys in different orders.
        let offer = if let Value::Map(map) = &offer { Value::list(map.keys()) } else { offer };
        let key = identity_of(&offer);
        if let Some(place) = self.menus.get_index_of(&key) {
            return Ok(place as u32);
        }
        if offer.as_items().is_some_and(|moves| moves.is_empty()) {
            return Err(error!(BadValue, "there is nothing to choose from here").help(
                "`end` play before this line where no move is left, or offer one such as \"pass\"",
            ));
        }
        let moves = Labels::of(&offer, "move")?;
        Ok(self.menus.insert_full(key, moves).0 as u32)
    }

    fn read_lottery(&mut self, offer: Value) -> Result<Lottery> {
        if let Value::Map(weights) = &offer {
            return weighted(weights.iter());
        }
        let key = identity_of(&offer);
        if let Some(known) = self.lotteries.get(&key) {
            return Ok(known.clone());
        }
        let lottery = uniform(&offer)?;
        self.lotteries.insert(key, lottery.clone());
        Ok(lottery)
    }
}

fn uniform(offer: &Value) -> Result<Lottery> {
    let hint = offer.as_i64().map(|count| format!("to number them, write `1..{count}`"));
    let items = offer.items("the outcomes").map_err(|error| error.maybe_help(hint))?;
    offer.check_key("an outcome")?;
    if items.is_empty() {
        return Err(error!(BadValue, "there is nothing to draw from here")
            .help("`end` play before this line where nothing is left"));
    }
    let mut counts: IndexMap<&Value, usize, FxBuildHasher> = IndexMap::default();
    items.iter().for_each(|item| *counts.entry(item).or_default() += 1);
    Ok(counts
        .into_iter()
        .map(|(item, count)| (item.clone(), Rational::from(count) / Rational::from(items.len())))
        .collect())
}

fn weighted<'a>(weights: impl Iterator<Item = (&'a Value, &'a Value)>) -> Result<Lottery> {
    let mut lottery = Vec::new();
    let mut total = Rational::ZERO;
    for (outcome, given) in weights {
        let weight = given.exact("a weight")?;
        if weight.is_negative() {
            return Err(error!(
                BadMix,
                "the outcome `{}` has the negative weight {}",
                outcome.label(),
                given.brief()
            ));
        }
        total += weight;
        lottery.extend((!weight.is_zero()).then(|| (outcome.clone(), weight.clone())));
    }
    if total.is_one() {
        return Ok(lottery.into());
    }
    let looks_rounded = (&total - Rational::ONE).abs() <= Rational::new(1, 50);
    let hint = if looks_rounded {
        "decimals are exact, so write a third as `1/3`"
    } else {
        "weights are probabilities; for odds, divide each by their total"
    };
    Err(error!(BadMix, "these weights add up to {}, not 1", Value::from(total).brief()).help(hint))
}

/// Adds what one `pay` lists to each player's total.
pub fn pay(totals: &mut [Rational], amounts: &[Value], players: &Labels) -> Result<()> {
    match (amounts, &mut *totals) {
        ([Value::List(listed)], _) => pay_each(totals, listed),
        ([Value::Map(named)], _) => named.iter().try_for_each(|(player, amount)| {
            totals[players.find(player, "player")?] += amount.exact("a payment")?;
            Ok(())
        }),
        ([amount], [first, second]) => {
            let amount = amount.exact("a payment")?;
            *first += amount;
            *second -= amount;
            Ok(())
        }
        _ => pay_each(totals, amounts),
    }
}

fn pay_each(totals: &mut [Rational], amounts: &[Value]) -> Result<()> {
    if amounts.len() != totals.len() {
        let error = error!(
            PayoffShape,
            "this pays {}, but the game has {}",
            counted(amounts.len(), "amount"),
            counted(totals.len(), "player")
        );
        return Err(error.help("give one for each player, in the order of `players`"));
    }
    totals.iter_mut().zip(amounts).try_for_each(|(total, amount)| {
        *total += amount.exact("a payment")?;
        Ok(())
    })
}
