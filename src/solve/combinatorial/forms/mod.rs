//! The values of short partisan games under normal play, as canonical forms.
//!
//! A number plus ups plus a nimber is *compact*, and stored as those three. Any other value lists its
//! options. Each value has one representation, so equality is structural.

mod compact;
mod dyadic;
mod form;
mod order;
mod simplify;
mod sum;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::math::{Budget, Failure};
pub use form::Form;
use order::Order;
use sum::{Summands, plain_sum};

const LEFT: usize = 0;
const RIGHT: usize = 1;
type Options = [Vec<Form>; 2];

const MAX_MEGABYTES: usize = 200;
/// What the allocator and the table add to a form.
const BYTES_PER_ENTRY: usize = 80;

/// Works on forms, whichever store made them, and remembers the results. When it overflows, the call fails
/// and the store starts afresh.
#[derive(Default)]
pub struct Forms {
    /// One copy of each form, so that equal forms are mostly known by their address.
    interned: FxHashSet<Form>,
    sums: FxHashMap<Summands, Form>,
    order: Order,
    bytes: usize,
}

impl Forms {
    /// The value of `{left | right}`.
    #[expect(clippy::wrong_self_convention, reason = "it builds a form, not a store")]
    pub fn from_options(
        &mut self,
        left: Vec<Form>,
        right: Vec<Form>,
        budget: &Budget,
    ) -> Result<Form, Failure> {
        self.simplify([left, right], budget)
    }

    pub fn sum(&mut self, first: &Form, second: &Form, budget: &Budget) -> Result<Form, Failure> {
        plain_sum(first, second).map_or_else(|| self.search_sum(first, second, budget), Ok)
    }

    pub fn negative(&mut self, form: &Form, budget: &Budget) -> Result<Form, Failure> {
        self.rebuild(form, true, budget)
    }

    /// `None` if the two are confused.
    pub fn compare(
        &mut self,
        first: &Form,
        second: &Form,
        budget: &Budget,
    ) -> Result<Option<Ordering>, Failure> {
        let (first, second) = (self.adopt(first, budget)?, self.adopt(second, budget)?);
        Ok(if first == second {
            Some(Ordering::Equal)
        } else if self.order.prefers(LEFT, &first, &second, budget)? {
            Some(Ordering::Greater)
        } else {
            self.order.prefers(RIGHT, &first, &second, budget)?.then_some(Ordering::Less)
        })
    }

    /// The same value, made of this store's copies.
    fn adopt(&mut self, form: &Form, budget: &Budget) -> Result<Form, Failure> {
        self.rebuild(form, false, budget)
    }

    fn rebuild(&mut self, form: &Form, negate: bool, budget: &Budget) -> Result<Form, Failure> {
        let mut images = FxHashMap::default();
        if let Some(image) = self.image(form, negate, &images) {
            return Ok(image);
        }
        let mut open = vec![form];
        while let Some(&current) = open.last() {
            budget.check()?;
            let waiting = open.len();
            let mut options = [Vec::new(), Vec::new()];
            for (side, own) in current.listed().into_iter().enumerate() {
                for option in own {
                    match self.image(option, negate, &images) {
                        Some(image) => options[side ^ usize::from(negate)].push(image),
                        None => open.push(option),
                    }
                }
            }
            if open.len() == waiting {
                open.pop();
                images.insert(current.address(), self.intern(options)?);
            }
        }
        Ok(images[&form.address()].clone())
    }

    fn image(&self, form: &Form, negate: bool, images: &FxHashMap<usize, Form>) -> Option<Form> {
        match form.compact() {
            Some(value) => Some(if negate { value.negative().into() } else { form.clone() }),
            None if negate => images.get(&form.address()).cloned(),
            None => images.get(&form.address()).or_else(|| self.interned.get(form)).cloned(),
        }
    }

    /// The form with these options, which are canonical and spell no compact value.
    fn intern(&mut self, mut options: Options) -> Result<Form, Failure> {
        for own in &mut options {
            for option in own.iter_mut() {
                *option = self.share(option.clone())?;
            }
            own.sort_unstable();
        }
        self.share(Form::from_listed(options))
    }

    fn share(&mut self, form: Form) -> Result<Form, Failure> {
        if let Some(copy) = self.interned.get(&form) {
            return Ok(copy.clone());
        }
        self.spend(form.own_bytes() + BYTES_PER_ENTRY)?;
        self.interned.insert(form.clone());
        Ok(form)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Failure> {
        self.bytes += bytes;
        if self.bytes > MAX_MEGABYTES << 20 {
            *self = Self::default();
            return Err(Failure::TooLarge { what: "megabytes of game values", limit: MAX_MEGABYTES });
        }
        Ok(())
    }
}
