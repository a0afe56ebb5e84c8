//! The kinds of number in which a sparse matrix is factored.

use crate::math::Rational;

/// A smaller float is taken for the rounding error of a zero, which keeps sparse matrices sparse.
pub const NEGLIGIBLE: f64 = 1e-14;
/// Columns of floats that offer no larger pivot are taken to be dependent.
const SINGULAR: f64 = 1e-11;

/// An element of a field. The default is zero.
pub trait Scalar: Clone + Default + PartialEq {
    fn times(&self, other: &Self) -> Self;
    fn subtract_product(&mut self, left: &Self, right: &Self);
    fn reciprocal(&self) -> Self;
    /// A negligible entry is dropped.
    fn is_negligible(&self) -> bool {
        *self == Self::default()
    }
    /// A stronger pivot causes less rounding error, and one of strength 0 cannot be used.
    fn strength(&self) -> f64 {
        f64::from(!self.is_negligible())
    }
}

impl Scalar for f64 {
    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn subtract_product(&mut self, left: &Self, right: &Self) {
        *self -= left * right;
    }

    fn reciprocal(&self) -> Self {
        self.recip()
    }

    #[inline]
    fn is_negligible(&self) -> bool {
        self.abs() < NEGLIGIBLE
    }

    #[inline]
    fn strength(&self) -> f64 {
        if self.abs() > SINGULAR { self.abs() } else { 0.0 }
    }
}

impl Scalar for Rational {
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn subtract_product(&mut self, left: &Self, right: &Self) {
        *self -= left * right;
    }

    fn reciprocal(&self) -> Self {
        self.recip()
    }
}
