//! Finds a factor of a short polynomial in one letter that has no rational root.
//!
//! All its complex roots are found in floats (Durand, 1960; Kerner, 1966). Each set of them, with
//! their conjugates, is tried as the roots of a factor, which exact division then confirms. The
//! sets are exponentially many, and a factor may be missed where roots lie close together.

use itertools::{Itertools, chain};
use num_complex::Complex64;

use super::polynomial::Polynomial;
use crate::math::Rational;

const DEGREES: std::ops::RangeInclusive<usize> = 4..=30;
/// A pair of conjugates counts as one of these.
const MOST_ROOTS: usize = 16;
const MOST_BITS: usize = 24;
const ROUNDS_PER_ROOT: usize = 10;
const CLOSE: f64 = 1e-6;

/// It must have no repeated factor. The factor is primitive and upright.
pub(super) fn factor(polynomial: &Polynomial) -> Option<Polynomial> {
    let Polynomial::In(letter, parts) = polynomial else { return None };
    if !DEGREES.contains(&(parts.len() - 1)) || polynomial.bits() > MOST_BITS {
        return None;
    }
    let float = |part: &Polynomial| Some(Rational::from(part.as_constant()?.clone()).to_f64());
    let coefficients: Vec<f64> = parts.iter().map(float).collect::<Option<_>>()?;
    let (roots, leading) = (roots(&coefficients), coefficients[parts.len() - 1]);
    let whole = |number: Complex64| {
        let nearest = number.re.round();
        ((number - nearest).l1_norm() < CLOSE)
            .then(|| Polynomial::Constant((nearest as i64).into()))
    };
    let upper = roots.iter().filter(|root| root.im > -CLOSE).collect_vec();
    (upper.len() <= MOST_ROOTS).then_some(())?;
    let with_conjugate = |root: &Complex64| chain([*root], (root.im > CLOSE).then(|| root.conj()));
    let mut sets = (1..=upper.len() / 2).flat_map(|size| upper.iter().combinations(size));
    sets.find_map(|set| {
        let set = set.iter().flat_map(|root| with_conjugate(root));
        // Times the leading coefficient, a factor has whole coefficients. This one is the quickest to test.
        whole(set.clone().sum::<Complex64>() * leading)?;
        let mut product = vec![Complex64::from(leading)];
        for root in set {
            product.insert(0, Complex64::ZERO);
            (1..product.len()).for_each(|power| {
                let higher = product[power];
                product[power - 1] -= root * higher;
            });
        }
        let parts = product.into_iter().map(whole).collect::<Option<_>>()?;
        let factor = Polynomial::from_coefficients(*letter, parts).primitive().upright();
        polynomial.divided_by(&factor).filter(|rest| !rest.is_constant()).map(|_| factor)
    })
}

/// The constant coefficient is first.
fn roots(coefficients: &[f64]) -> Vec<Complex64> {
    let degree = coefficients.len() - 1;
    let mut roots =
        (0..degree).map(|power| Complex64::new(0.4, 0.9).powu(power as u32)).collect_vec();
    for _ in 0..ROUNDS_PER_ROOT * degree {
        let mut moved = 0.0;
        for own in 0..degree {
            let value = coefficients
                .iter()
                .rev()
                .fold(Complex64::ZERO, |sum, next| sum * roots[own] + next);
            let gaps =
                (0..degree).filter(|&other| other != own).map(|other| roots[own] - roots[other]);
            let step = value / (gaps.product::<Complex64>() * coefficients[degree]);
            roots[own] -= step;
            moved += step.l1_norm();
        }
        if moved < CLOSE * CLOSE {
            break;
        }
    }
    roots
}
