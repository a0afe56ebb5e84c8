//! Changes of variable that make the root of an equation a formula.
//!
//! The root of `(x + y)² = x` is no formula in `x`, but with `x = t²` it is `t − t²`. A quadratic
//! can be treated so if its discriminant is a square times something linear in `x`. An equation of
//! any degree can if it is a line wherever `t = αx + βy` is fixed, as `(x + y)³ + y = 1` is. That
//! sum then divides the terms of the highest degree.

use itertools::Itertools;

use super::polynomial::Polynomial;
use super::{Condition, Decided, Formula, Letter, Letters, Piece, Signs};

impl Letters {
    /// Formulas in the new meaning of `letter`, which between them take every real value. The root
    /// is the equation's last letter, and no other may come after `letter`.
    pub fn rationalising(&self, side: &Formula, letter: Letter) -> Decided<Option<Vec<Piece>>> {
        let mut later = side.letters().split_off(&(letter + 1));
        later.retain(|&other| !Self::is_constant(other));
        let (Some(root), true) = (later.pop_last(), later.is_empty()) else { return Ok(None) };
        if let Some(halves) = self.by_square(&side.top, letter, root)? {
            return Ok(Some(halves));
        }
        let Some(value) = self.by_sum(&side.top, letter, root)? else { return Ok(None) };
        let mut pieces = self.missed_by(&value, letter)?;
        pieces.insert(0, Piece { conditions: vec![Condition::defined(&value)], value });
        Ok(Some(pieces))
    }

    /// The new letter is the square root of the discriminant, without its square factors.
    fn by_square(
        &self,
        equation: &Polynomial,
        letter: Letter,
        root: Letter,
    ) -> Decided<Option<Vec<Piece>>> {
        let [rest, slope, square] = &equation.coefficients(root)[..] else { return Ok(None) };
        let four = Polynomial::Constant(4.into());
        let factors = self.factors(&(&(slope * slope) - &(&four * &(square * rest))))?;
        let odd = factors.powers.iter().filter(|(_, power)| power % 2 == 1);
        let start = Polynomial::Constant(factors.constant.clone());
        let radicand = odd.fold(start, |product, (factor, _)| &product * factor);
        let Some([rest, slope]) = as_line(&radicand, letter) else { return Ok(None) };
        if !self.is(&slope, Signs::NOT_ZERO)? {
            return Ok(None);
        }
        let new = Formula::letter(letter);
        let half = |signs, square: Formula| Piece {
            conditions: vec![Condition::new(&new, signs)],
            value: (square - &rest) / &slope,
        };
        let square = &new * &new;
        Ok(Some(vec![half(Signs::NEGATIVE, -&square), half(Signs::AT_LEAST_ZERO, square)]))
    }

    /// The old letter in terms of the new one, which is the root or a sum of both.
    fn by_sum(
        &self,
        equation: &Polynomial,
        letter: Letter,
        root: Letter,
    ) -> Decided<Option<Formula>> {
        let [new, free] = [letter, root].map(Formula::letter);
        let mut axes = vec![[free.clone(), new.clone()]];
        for (factor, _) in &self.factors(&highest_terms(equation, letter, root))?.powers {
            if let Some([rest, slope]) = as_line(factor, letter).filter(|_| factor.has(root)) {
                axes.push([&new - rest / slope, free.clone()]);
            }
        }
        let along = |[old, other]: [Formula; 2]| {
            let turned = Formula::value_of(equation, &[(letter, old.clone()), (root, other)]);
            let [rest, slope] = as_line(&turned.top, root)?;
            old.substituted(&[(root, -&rest / slope)])
        };
        Ok(axes.into_iter().find_map(along))
    }

    /// The letter keeps its old meaning for the values that the formula never takes.
    fn missed_by(&self, value: &Formula, letter: Letter) -> Decided<Vec<Piece>> {
        let old = Formula::letter(letter);
        let cases = self.with_unknowns(&[self.name(letter)], |new| {
            let value = value.substituted(&[(letter, Formula::letter(new[0]))]);
            let value = value.expect("a new letter cancels nothing");
            let reaches = [Condition::defined(&value), Condition::equal(&value, &old)];
            self.explore(&[], || self.exists(&reaches, new))
        })?;
        let missed = cases.into_iter().filter(|case| !case.result);
        Ok(missed.map(|case| Piece { conditions: case.conditions, value: old.clone() }).collect())
    }
}

/// The constant term and the slope, if it is linear in the letter.
fn as_line(polynomial: &Polynomial, letter: Letter) -> Option<[Formula; 2]> {
    polynomial.coefficients(letter).into_iter().map(Formula::from).collect_array()
}

/// The terms whose degree in the two letters together is highest.
fn highest_terms(polynomial: &Polynomial, one: Letter, other: Letter) -> Polynomial {
    let parts = polynomial.coefficients(one).into_iter().enumerate();
    let highest = parts
        .filter(|(_, part)| !part.is_zero())
        .max_set_by_key(|(power, part)| power + part.degree(other));
    highest.iter().fold(Polynomial::ZERO, |sum, (power, part)| {
        let top = part - &part.without_leading(other);
        &sum + &(&top * &Polynomial::letter(one).pow(*power))
    })
}
