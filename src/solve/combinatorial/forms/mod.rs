//! Arithmetic on the values of short partisan games, which keeps them in canonical form.

mod order;
pub mod reading;
mod simplify;
mod sum;
pub mod temperature;
#[cfg(test)]
mod tests;

use crate::model::combinatorial::Side::{self, Left, Right};
use crate::solve::Solved;
use std::cmp::Ordering;

use dashu_base::{BitTest, UnsignedAbs};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::math::{Budget, Integer};
pub use crate::model::forms::Form;
use crate::model::forms::Options;
use order::Order;
use sum::{Summands, plain_sum};

/// What the allocator and the table add to a form.
const BYTES_PER_ENTRY: usize = 80;

/// Works on forms, whichever store made them, and remembers the results. When it outgrows the
/// allowance, the call fails and the store starts afresh.
#[derive(Default)]
pub struct Forms {
    /// One copy of each form, so that equal forms are mostly known by their address.
    interned: FxHashSet<Form>,
    sums: FxHashMap<Summands, Form>,
    order: Order,
    bytes: usize,
}

/// Whether a form is copied as it is, or with Left and Right swapped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Plus,
    Minus,
}

impl Forms {
    pub fn sum(&mut self, first: &Form, second: &Form, budget: &Budget) -> Solved<Form> {
        plain_sum(first, second).map_or_else(|| self.search_sum(first, second, budget), Ok)
    }

    pub fn negative(&mut self, form: &Form, budget: &Budget) -> Solved<Form> {
        self.rebuild(form, Sign::Minus, budget)
    }

    /// Adds up copies by doubling.
    pub fn multiple(&mut self, form: &Form, times: &Integer, budget: &Budget) -> Solved<Form> {
        let one = if *times < Integer::ZERO { self.negative(form, budget)? } else { form.clone() };
        let (count, mut total) = (times.unsigned_abs(), Form::zero());
        for bit in (0..count.bit_len()).rev() {
            budget.check()?;
            total = self.sum(&total, &total, budget)?;
            if count.bit(bit) {
                total = self.sum(&total, &one, budget)?;
            }
        }
        Ok(total)
    }

    /// Two confused values have no order.
    pub fn compare(
        &mut self,
        first: &Form,
        second: &Form,
        budget: &Budget,
    ) -> Solved<Option<Ordering>> {
        let (first, second) = (self.adopt(first, budget)?, self.adopt(second, budget)?);
        Ok(if first == second {
            Some(Ordering::Equal)
        } else if self.order.prefers(Left, &first, &second, budget)? {
            Some(Ordering::Greater)
        } else {
            self.order.prefers(Right, &first, &second, budget)?.then_some(Ordering::Less)
        })
    }

    /// Rebuilds a value from this store's copies.
    fn adopt(&mut self, form: &Form, budget: &Budget) -> Solved<Form> {
        self.rebuild(form, Sign::Plus, budget)
    }

    fn rebuild(&mut self, form: &Form, sign: Sign, budget: &Budget) -> Solved<Form> {
        let mut images = FxHashMap::default();
        if let Some(image) = self.image(form, sign, &images) {
            return Ok(image);
        }
        let mut open = vec![form];
        while let Some(&current) = open.last() {
            budget.check()?;
            let waiting = open.len();
            let mut options = Options::default();
            for side in Side::BOTH {
                let owner = if sign == Sign::Minus { side.other() } else { side };
                for option in current.listed()[side] {
                    match self.image(option, sign, &images) {
                        Some(image) => options[owner].push(image),
                        None => open.push(option),
                    }
                }
            }
            if open.len() == waiting {
                open.pop();
                images.insert(current.address(), self.intern(options, budget)?);
            }
        }
        Ok(images[&form.address()].clone())
    }

    fn image(&self, form: &Form, sign: Sign, images: &FxHashMap<usize, Form>) -> Option<Form> {
        match form.compact() {
            Some(value) => {
                Some(if sign == Sign::Minus { value.negative().into() } else { form.clone() })
            }
            None if sign == Sign::Minus => images.get(&form.address()).cloned(),
            None => images.get(&form.address()).or_else(|| self.interned.get(form)).cloned(),
        }
    }

    /// The form with these options, which are canonical and spell no compact value.
    fn intern(&mut self, mut options: Options, budget: &Budget) -> Solved<Form> {
        for own in &mut options {
            for option in own.iter_mut() {
                *option = self.share(option.clone(), budget)?;
            }
            own.sort_unstable();
        }
        self.share(Form::from_listed(options), budget)
    }

    fn share(&mut self, form: Form, budget: &Budget) -> Solved<Form> {
        if let Some(copy) = self.interned.get(&form) {
            return Ok(copy.clone());
        }
        self.hold(form.own_bytes() + BYTES_PER_ENTRY, budget)?;
        self.interned.insert(form.clone());
        Ok(form)
    }

    fn hold(&mut self, bytes: usize, budget: &Budget) -> Solved<()> {
        self.bytes += bytes;
        budget
            .afford("the values of these games", self.bytes)
            .inspect_err(|_| *self = Self::default())
    }
}
