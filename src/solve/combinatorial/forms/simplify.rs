//! The canonical form of a game whose options are canonical.
//!
//! A number is found from the options' stops alone, in linear time. Otherwise dominated options are
//! removed and reversible ones bypassed, at the cost of comparing each side's options in pairs.

use rustc_hash::FxHashSet;

use super::order::telling_options;
use super::{Form, Forms, Options};
use crate::math::{Budget, Integer};
use crate::model::combinatorial::Side::{self, Left, Right};
use crate::model::forms::{Compact, Dyadic, bounds_between};
use crate::solve::Solved;

enum Bypassed {
    /// One side's options in the canonical form, sorted.
    Options(Vec<Form>),
    /// The game turned out to equal one of its subpositions.
    Value(Form),
}

impl Forms {
    /// The value of the game with these options for Left and for Right.
    pub fn canonical(&mut self, mut options: Options, budget: &Budget) -> Solved<Form> {
        let [low, high] = bounds_between(&options);
        if let Some(number) = Dyadic::simplest(low, high) {
            return Ok(Compact::starred(number, Integer::ZERO).into());
        }
        for own in &mut options {
            for option in own.iter_mut() {
                *option = self.adopt(option, budget)?;
            }
            own.sort_unstable();
            own.dedup();
        }
        if let Some(value) = recognise(&options) {
            return Ok(value.into());
        }
        for side in Side::BOTH {
            options[side] = self.undominated(&options[side], side, budget)?;
        }
        // No step changes the value, so one draft serves for every test of reversibility.
        let draft = Form::from_listed(options);
        if let Some(canonical) = self.interned.get(&draft) {
            return Ok(canonical.clone());
        }
        self.order.set_draft(&draft);
        let mut options = Options::default();
        for side in Side::BOTH {
            match self.irreversible(&draft, side, budget)? {
                Bypassed::Options(own) => options[side] = own,
                Bypassed::Value(value) => return Ok(value),
            }
        }
        match recognise(&options) {
            Some(value) => Ok(value.into()),
            None => self.intern(options, budget),
        }
    }

    /// Removes the dominated options, and keeps the order of the others.
    fn undominated(&mut self, options: &[Form], side: Side, budget: &Budget) -> Solved<Vec<Form>> {
        let mut best: Vec<Form> = Vec::new();
        'options: for option in options {
            for place in (0..best.len()).rev() {
                if self.order.prefers(side, &best[place], option, budget)? {
                    continue 'options;
                }
                if self.order.prefers(side, option, &best[place], budget)? {
                    best.remove(place);
                }
            }
            best.push(option.clone());
        }
        Ok(best)
    }

    /// Bypasses the reversible options of one side.
    fn irreversible(&mut self, draft: &Form, side: Side, budget: &Budget) -> Solved<Bypassed> {
        let mut pending = draft.options_of(side)?;
        let (mut kept, mut bypassed) = (Vec::new(), FxHashSet::default());
        while let Some(option) = pending.pop() {
            let Some(mut reply) = self.reversing_reply(&option, draft, side, budget)? else {
                kept.push(option);
                continue;
            };
            if !bypassed.insert(reply.clone()) {
                continue;
            }
            if reply.compact().is_some_and(|value| value.ups.is_zero()) {
                // A nimber may have too many options to list, but all those above the least that
                // reverses are reversed through it.
                if self.order.prefers(side, &reply, draft, budget)? {
                    return Ok(Bypassed::Value(reply));
                }
                if let Some(least) = self.reversing_reply(&reply, draft, side, budget)? {
                    pending.push(least.clone());
                    reply = least;
                }
            }
            // The option of a number would be dominated.
            if !reply.is_number() {
                pending.extend(reply.options_of(side)?);
            }
        }
        kept.sort_unstable();
        Ok(Bypassed::Options(if bypassed.is_empty() {
            kept
        } else {
            self.undominated(&kept, side, budget)?
        }))
    }

    /// The opponent's first move from `option` that leaves `side` no better off than in `draft`.
    fn reversing_reply(
        &mut self,
        option: &Form,
        draft: &Form,
        side: Side,
        budget: &Budget,
    ) -> Solved<Option<Form>> {
        for reply in telling_options(option, side.other(), draft)? {
            if self.order.prefers(side, draft, &reply, budget)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }
}

/// The compact value that these sorted, distinct options spell. None is missed if they are
/// canonical.
fn recognise([left, right]: &Options) -> Option<Compact> {
    let left: Vec<&Compact> = left.iter().map(Form::compact).collect::<Option<_>>()?;
    let right: Vec<&Compact> = right.iter().map(Form::compact).collect::<Option<_>>()?;
    let number = &left.first()?.number;
    let least_missing = |options: &[&Compact]| {
        let are_starred =
            options.iter().all(|option| option.number == *number && option.ups.is_zero());
        let run = options
            .iter()
            .enumerate()
            .take_while(|(place, option)| option.nimber == (*place).into());
        are_starred.then(|| run.count())
    };
    match least_missing(&left) {
        Some(nimber) if least_missing(&right) == Some(nimber) => {
            Some(Compact::starred(number.clone(), nimber.into()))
        }
        _ => Compact::with_ups(Left, &left, &right)
            .or_else(|| Compact::with_ups(Right, &right, &left)),
    }
}
