//! Irrational numbers, each of which is a letter with a fixed value.

use itertools::Itertools;

use super::{FIRST_CONSTANT, FIRST_UNKNOWN, Letters};
use crate::math::Rational;
use crate::math::algebra::polynomial::Polynomial;
use crate::math::algebra::{Condition, Decided, Formula, Letter, Point, Signs};

const NEARBY_BITS: i64 = 200;
const ROUGH_BITS: i64 = 24;

impl Letters {
    pub fn is_constant(letter: Letter) -> bool {
        letter >= FIRST_CONSTANT
    }

    /// The real roots of a polynomial in one letter and irrational numbers. Each irrational root is a
    /// new letter with a fixed value.
    pub(in crate::math::algebra) fn constant_roots(
        &self,
        polynomial: &Polynomial,
        letter: Letter,
    ) -> Decided<Vec<Formula>> {
        let renamed = |to| Polynomial::from_coefficients(to, polynomial.coefficients(letter));
        if let Some(known) = self.memory.borrow().roots.get(&renamed(0)) {
            return Ok(known.clone());
        }
        let mut formulas = Vec::new();
        for place in 0.. {
            let point = self.constants.borrow().clone();
            let new = FIRST_CONSTANT + point.0.len() as Letter;
            let about = [Condition::on(polynomial.clone(), Signs::ZERO)];
            let roots =
                self.work(&about, |shop| point.roots(&renamed(new), new, &mut shop.work))?;
            let Some(root) = roots.iter().flatten().nth(place) else { break };
            *self.constants.borrow_mut() = point.with(new, root);
            let near = self.nearby(&self.witness(), &Formula::letter(new))?;
            self.names
                .borrow_mut()
                .insert(new, format!("{}…", crate::math::decimal::significant(&near, 6)));
            formulas.push(root.as_exact().map_or(Formula::letter(new), |exact| (&exact).into()));
        }
        self.memory.borrow_mut().roots.insert(renamed(0), formulas.clone());
        Ok(formulas)
    }

    /// The sign of a polynomial in declared letters and irrational numbers, or `None` for any
    /// other. It splits the case only by conditions that can be printed, such as `3a² > 1`.
    pub(super) fn sign_without_constants(&self, polynomial: &Polynomial) -> Decided<Option<i8>> {
        let has_unknown =
            polynomial.letters().range(FIRST_UNKNOWN..FIRST_CONSTANT).next().is_some();
        let Some(constant) =
            polynomial.highest().filter(|&own| Self::is_constant(own) && !has_unknown)
        else {
            return Ok(None);
        };
        let Some((definition, [low, _])) = self.constants.borrow().root(constant) else {
            return Ok(None);
        };
        let at_roots = |other: Polynomial| {
            let rows = self.sign_table([definition.clone(), other].into_iter(), constant)?;
            Decided::Ok(rows.into_iter().filter(|row| row[0] == 0).map(|row| row[1]).collect_vec())
        };
        let beyond_low = at_roots((Formula::letter(constant) - Formula::from(&low)).top)?;
        let place = beyond_low.iter().take_while(|&&sign| sign < 0).count();
        Ok(Some(at_roots(polynomial.clone())?[place]))
    }

    /// The letter's value at the point, near enough to put points in order.
    pub fn roughly(&self, point: &Point, letter: Letter) -> Decided<Rational> {
        self.work(&[], |shop| point.nearby(&Formula::letter(letter), ROUGH_BITS, &mut shop.work))
    }

    /// The formula's value at the point, to 200 bits.
    pub fn nearby(&self, point: &Point, formula: &Formula) -> Decided<Rational> {
        let about = [Condition::new(formula, Signs::ZERO)];
        self.work(&about, |shop| point.nearby(formula, NEARBY_BITS, &mut shop.work))
    }
}
