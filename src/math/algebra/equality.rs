//! Whether two formulas are equal throughout a case. The equations of the case mostly show that
//! without any search.

use std::cell::LazyCell;

use super::polynomial::Polynomial;
use super::{Case, Condition, Decided, Formula, Letters, Signs};

impl Letters {
    /// A test of whether a formula plainly equals one of the case's own, which is defined there.
    pub fn equality_in<T>(&self, case: &Case<T>) -> impl Fn(&Formula, &Formula) -> Decided<bool> {
        let eliminations = LazyCell::new(|| self.eliminations(&case.conditions));
        move |other, own| {
            let reduced =
                |polynomial: &Polynomial| self.without(polynomial.clone().into(), &eliminations);
            let divides = |divisor: &Polynomial, multiple: &Formula| {
                let divisor = reduced(divisor).top.primitive();
                !divisor.is_zero() && multiple.top.divided_by(&divisor).is_some()
            };
            let below = reduced(&own.bottom);
            let is_defined = !below.is_zero() && divides(&other.bottom, &below);
            if !is_defined && !self.is_true_in(case, &Condition::defined(other))? {
                return Ok(false);
            }
            let gap = reduced(&other.top) * below - reduced(&own.top) * reduced(&other.bottom);
            let mut equations = case.conditions.iter().filter(|one| one.signs == Signs::ZERO);
            Ok(gap.is_zero()
                || equations.any(|equation| divides(&equation.polynomial, &gap))
                || self.is_true_in(case, &Condition::equal(other, own))?)
        }
    }
}
