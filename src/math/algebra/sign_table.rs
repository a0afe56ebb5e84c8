//! The signs that polynomials take together along the line of one unknown (Hörmander, 1983).
//!
//! The highest is replaced by its derivative, and by its remainders after division by the others,
//! which give its sign at their roots. Between those it is monotone, so its own roots follow. No
//! root is ever computed, so the coefficients may hold letters. The polynomials can double with
//! each degree.

use indexmap::IndexSet;
use itertools::Itertools;

use super::polynomial::{Letter, Polynomial};
use super::{Decided, Letters, Signs};

/// This bounds the recursion.
const MOST_DIVISIONS: usize = 200;
const STEPS_PER_SIGN: usize = 100;

/// It has the sign of each polynomial.
type Row = Vec<i8>;

impl Letters {
    /// The rows stand for gaps and points by turns, from left to right. Other letters split the
    /// case.
    pub(super) fn sign_table(
        &self,
        polynomials: impl Iterator<Item = Polynomial>,
        unknown: Letter,
    ) -> Decided<Vec<Row>> {
        self.table_within(polynomials.collect(), unknown, MOST_DIVISIONS)
    }

    fn table_within(
        &self,
        all: Vec<Polynomial>,
        unknown: Letter,
        room: usize,
    ) -> Decided<Vec<Row>> {
        let (mut varying, mut columns) = (IndexSet::new(), Vec::new());
        for mut own in all {
            while own.has(unknown) && self.is(&own.leading(unknown).into(), Signs::ZERO)? {
                own = own.without_leading(unknown);
            }
            columns.push(match own.has(unknown) {
                true => {
                    (Some(varying.insert_full(own.primitive().upright()).0), own.leading_sign())
                }
                false => (None, self.sign(&own.into())?),
            });
        }
        let rows = self.varying_table(varying.into_iter().collect(), unknown, room)?;
        self.spend(STEPS_PER_SIGN * rows.len() * columns.len(), "where polynomials change sign")?;
        let spread = |row: Row| {
            columns.iter().map(|&(place, sign)| sign * place.map_or(1, |own| row[own])).collect()
        };
        Ok(rows.into_iter().map(spread).collect())
    }

    /// Each holds the unknown, and its leading coefficient is not zero.
    fn varying_table(
        &self,
        mut divisors: Vec<Polynomial>,
        unknown: Letter,
        room: usize,
    ) -> Decided<Vec<Row>> {
        let Some(top) = divisors.iter().position_max_by_key(|own| own.degree(unknown)) else {
            return Ok(vec![Row::new()]);
        };
        let room = room.checked_sub(1).ok_or_else(|| self.undecided(&[]))?;
        let (highest, count) = (divisors[top].clone(), divisors.len());
        divisors[top] = highest.derivative(unknown);
        let mut remainders = Vec::new();
        for divisor in &divisors {
            let rest =
                self.work(&[], |shop| highest.remainder(divisor, unknown, &mut shop.work))?;
            let is_turned = (highest.degree(unknown) - divisor.degree(unknown)) % 2 == 0
                && self.is(&divisor.leading(unknown).into(), Signs::NEGATIVE)?;
            remainders.push(if is_turned { -&rest } else { rest });
        }
        let below = self.table_within([divisors, remainders].concat(), unknown, room)?;
        let with = |row: &Row, sign: i8| [&row[..top], &[sign], &row[top + 1..count]].concat();
        let (mut rows, mut left) = (Vec::new(), -below[0][top]);
        for pair in below.chunks(2) {
            // A root of no divisor tells nothing, and the gaps on its two sides are alike.
            let right = match pair.get(1) {
                None => pair[0][top],
                Some(point) => match point[..count].iter().position(|&sign| sign == 0) {
                    Some(divisor) => point[count + divisor],
                    None => continue,
                },
            };
            let signs =
                if left * right < 0 { vec![left, 0, right] } else { vec![(left + right).signum()] };
            rows.extend(signs.into_iter().map(|sign| with(&pair[0], sign)));
            rows.extend(pair.get(1).map(|point| with(point, right)));
            left = right;
        }
        Ok(rows)
    }
}
