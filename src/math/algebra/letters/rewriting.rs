//! Rewrites formulas by the equations of the running case.

use itertools::Itertools;

use super::{FIRST_CONSTANT, Letters, Wanted};
use crate::math::algebra::condition::merged;
use crate::math::algebra::polynomial::Polynomial;
use crate::math::algebra::{Condition, Formula, Letter, Signs};

/// A statement that has rewritten more formulas has too many cases to polish each one.
const MOST_POLISHED: usize = 300;

fn length(formula: &Formula) -> [usize; 2] {
    [formula.top.term_count() + formula.bottom.term_count(), formula.size()]
}

impl Letters {
    /// The shortest form that the equations of this case are seen to give it. It is for showing, since
    /// equal formulas may keep different forms.
    pub fn plainest(&self, formula: &Formula) -> Formula {
        let simplified = self.simplified(formula);
        if simplified.as_number().is_some() || self.memory.borrow().removals.len() > MOST_POLISHED {
            return simplified;
        }
        let mut best =
            if length(formula) < length(&simplified) { formula.clone() } else { simplified };
        for equation in self.equations(&self.conditions()) {
            for &letter in equation.letters().range(..FIRST_CONSTANT) {
                let Some((slope, root)) = equation.root_in(letter) else { continue };
                let other = self.without(best.clone(), &[(letter, root)]);
                let vanishes =
                    || self.find(&[Condition::new(&slope, Signs::ZERO)], Wanted::AnyPoint);
                if length(&other) < length(&best) && matches!(vanishes(), Ok(None)) {
                    best = other;
                }
            }
        }
        best
    }

    /// Removes the letters that equations of this case give in terms of earlier ones.
    pub fn simplified(&self, formula: &Formula) -> Formula {
        if formula.as_number().is_some() {
            return formula.clone();
        }
        let state = self.state.borrow();
        let eliminations =
            state.eliminations.get_or_init(|| self.eliminations(&state.conditions).into());
        self.without(formula.clone(), eliminations)
    }

    /// Does the same for conditions.
    pub fn simplified_all(&self, conditions: Vec<Condition>) -> Vec<Condition> {
        let eliminations = self.eliminations(&self.conditions());
        conditions.into_iter().map(|own| own.without(&eliminations)).collect()
    }

    /// Replaces one letter after another, but none that would make the denominator zero.
    pub(in crate::math::algebra) fn without(
        &self,
        formula: Formula,
        eliminations: &[(Letter, Formula)],
    ) -> Formula {
        let removals = &mut self.memory.borrow_mut().removals;
        eliminations.iter().fold(formula, |rest, one| {
            let removed = |(rest, one): &(Formula, _)| {
                rest.substituted(std::slice::from_ref(one)).unwrap_or_else(|| rest.clone())
            };
            match rest.has(one.0) {
                true => removals.entry((rest, one.clone())).or_insert_with_key(removed).clone(),
                false => rest,
            }
        })
    }

    pub(in crate::math::algebra) fn eliminations(
        &self,
        conditions: &[Condition],
    ) -> Vec<(Letter, Formula)> {
        let mut found = Vec::<(Letter, Formula)>::new();
        for condition in self.equations(conditions) {
            let mut equation = condition.clone().without(&found);
            if equation != condition {
                equation.polynomial = self.vanishing(equation.polynomial);
            }
            let solved = |letter: Letter| {
                equation.polynomial.leading(letter).as_constant()?;
                Some((letter, equation.root_in(letter)?.1))
            };
            found
                .extend(equation.letters().range(..FIRST_CONSTANT).rev().copied().find_map(solved));
        }
        found
    }

    /// The one factor that is not known to differ from 0, as `2p − 1` of `v·(2p − 1)`, or else the whole.
    fn vanishing(&self, product: Polynomial) -> Polynomial {
        let Ok(factors) = self.factors(&product) else { return product };
        let known = &self.state.borrow().known;
        let factors = factors.powers.iter().map(|(factor, _)| factor);
        let open = factors.filter(|own| known.get(own).is_none_or(|signs| signs.has(0)));
        open.exactly_one().map_or(product, Polynomial::clone)
    }

    /// Those of the conditions that allow only zero, with what is known in this case.
    fn equations(&self, conditions: &[Condition]) -> Vec<Condition> {
        let (known, mut all) = (&self.state.borrow().known, merged(conditions.iter().cloned()));
        all.retain(|one| {
            one.signs & *known.get(&one.polynomial).unwrap_or(&Signs::ANY) == Signs::ZERO
        });
        all
    }
}
