//! Changes of variable that make the root of an equation a formula.
//!
//! The root of `(x + y)² = x` is no formula in `x`, but with `x = t²` it is `t − t²`. A quadratic
//! can be treated so if its discriminant is a square times something linear in `x`. An equation of
//! odd degree can if it is linear in `x`, and `t` is then the root itself.

use super::polynomial::Polynomial;
use super::{Condition, Decided, Formula, Letter, Letters, Piece, Signs};

impl Letters {
    /// Formulas in the new meaning of `letter`, which between them take every real value. The root
    /// is the equation's last letter, and no other may come after `letter`.
    pub fn rationalising(&self, side: &Formula, letter: Letter) -> Decided<Option<Vec<Piece>>> {
        let mut later = side.letters().split_off(&(letter + 1));
        later.retain(|&other| !Self::is_constant(other));
        let (Some(root), true) = (later.pop_last(), later.is_empty()) else { return Ok(None) };
        let (equation, new) = (&side.top, Formula::letter(letter));
        if let [rest, slope, square] = &equation.coefficients(root)[..] {
            let four = Polynomial::Constant(4.into());
            let factors = self.factors(&(&(slope * slope) - &(&four * &(square * rest))))?;
            let odd = factors.powers.iter().filter(|(_, power)| power % 2 == 1);
            let start = Polynomial::Constant(factors.constant.clone());
            let radicand = odd.fold(start, |product, (factor, _)| &product * factor);
            let Some([rest, slope]) = self.as_line(&radicand, letter)? else { return Ok(None) };
            let half = |signs, square: Formula| Piece {
                conditions: vec![Condition::new(&new, signs)],
                value: (square - &rest) / &slope,
            };
            let square = &new * &new;
            return Ok(Some(vec![
                half(Signs::NEGATIVE, -&square),
                half(Signs::AT_LEAST_ZERO, square),
            ]));
        }
        let Some([rest, slope]) = self.as_line(equation, letter)? else { return Ok(None) };
        let is_onto = equation.degree(root) % 2 == 1
            && self.is(&equation.leading(root).into(), Signs::NOT_ZERO)?;
        let value = (-&rest / slope).substituted(&[(root, new)]).filter(|_| is_onto);
        Ok(value.map(|value| vec![Piece { conditions: Vec::new(), value }]))
    }

    /// The constant term and the slope, if it is linear in the letter with a slope that is not 0.
    fn as_line(&self, polynomial: &Polynomial, letter: Letter) -> Decided<Option<[Formula; 2]>> {
        let Ok(parts) = <[Polynomial; 2]>::try_from(polynomial.coefficients(letter)) else {
            return Ok(None);
        };
        let [rest, slope] = parts.map(Formula::from);
        let is_earlier = slope.letters().iter().all(|&own| own < letter || Self::is_constant(own));
        Ok((is_earlier && self.is(&slope, Signs::NOT_ZERO)?).then_some([rest, slope]))
    }
}
