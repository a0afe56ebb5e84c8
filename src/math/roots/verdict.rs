//! Whether an enclosed root is a solution, and what it is exactly.
//!
//! Newton steps with exact residuals add some forty bits each. The bits suggest a fraction or a
//! quadratic surd for each coordinate. If that point lies in the box and solves the equations
//! exactly, it is the root, and every sign is exact. Otherwise the signs must show in the bits.

use super::enclosure::{Enclosure, STEPS_TO_ROOT, largest};
use super::{ACCURATE_BITS, Accuracy, Coordinate, Root, System, root_at};
use crate::math::continued_fraction::nearby_fraction;
use crate::math::{
    Allowance, Failure, Fractions, Integer, Interval, Rational, Surd, bit_length, sign_of,
};

const FEWEST_PLACES: usize = 224;
/// A term has at most this many binary places, which bounds those in each of its factors.
const MOST_TERM_PLACES: usize = 16_384;
/// Rounding and the sums in a block may spoil this many of the last places of a coordinate.
const GUARD_PLACES: usize = 32;

pub enum Verdict {
    /// The solution is strict if no inequality is zero there.
    Solution {
        root: Root,
        is_strict: bool,
    },
    Outside,
    /// A variable or an inequality is too close to zero to tell.
    Unknown,
}

pub fn of_enclosed(
    system: &System,
    enclosure: &Enclosure,
    allowance: &mut Allowance,
) -> Result<Verdict, Failure> {
    if system.margins(&enclosure.tight).iter().any(|margin| margin.high < 0.0) {
        return Ok(Verdict::Outside);
    }
    // Twice the length of a determinant is enough to recover the solution of a linear system.
    let determinant: usize = system.equations().map(|row| system.bits[row] + 6).sum();
    let affordable = MOST_TERM_PLACES / system.basis.total_degree();
    let places = (2 * determinant + 2 * GUARD_PLACES).min(affordable).max(FEWEST_PLACES);
    let Some(refined) = Refined::of(system, enclosure, places, allowance)? else {
        return Ok(Verdict::Unknown);
    };
    let is_in_box = |(surd, bound): (&Surd, &Interval)| {
        let sign = |end: f64| Rational::from_float(end).map(|end| surd.sign_beside(&end));
        sign(bound.low) == Some(1) && sign(bound.high) == Some(-1)
    };
    if let Some(guess) = refined.guess(system)
        && guess.iter().zip(&enclosure.wide).all(is_in_box)
        && let Some(verdict) = of_exact(system, &guess, allowance)?
    {
        return Ok(verdict);
    }
    Ok(refined.verdict(system))
}

/// Returns `None` unless the equations hold at this point, whose free variables share one radicand.
pub fn of_exact(
    system: &System,
    free: &[Surd],
    allowance: &mut Allowance,
) -> Result<Option<Verdict>, Failure> {
    allowance.spend(10 * system.size() * system.basis.degree)?;
    let radicand = &free[0].radicand;
    let point = system.basis.completed_by(free, |own| Surd {
        plain: Rational::ONE - own.iter().map(|surd| &surd.plain).sum::<Rational>(),
        factor: -own.iter().map(|surd| &surd.factor).sum::<Rational>(),
        radicand: radicand.clone(),
    });
    let parts: Vec<Rational> =
        point.iter().flat_map(|surd| [surd.plain.clone(), surd.factor.clone()]).collect();
    let whole = Fractions::new(&parts).numerators;
    let values = system.basis.evaluate_exactly(
        &system.exact,
        whole.as_chunks().0,
        radicand,
        allowance.budget(),
    )?;
    let sign = |[plain, factor]: [Integer; 2]| {
        Surd { plain: plain.into(), factor: factor.into(), radicand: radicand.clone() }
            .sign_beside(&Rational::ZERO)
    };
    let signs: Vec<i64> = values.into_iter().map(sign).collect();
    if signs[system.equations()].iter().any(|&sign| sign != 0) {
        return Ok(None);
    }
    if signs.contains(&-1) || point.iter().any(|surd| surd.sign_beside(&Rational::ZERO) <= 0) {
        return Ok(Some(Verdict::Outside));
    }
    Ok(Some(Verdict::Solution {
        root: root_at(&point),
        is_strict: !signs[system.inequalities()].contains(&0),
    }))
}

/// A point in multiples of `2^-places`, right but for the guard places, with the rows' values
/// there.
struct Refined {
    places: usize,
    point: Vec<Integer>,
    values: Vec<Integer>,
}

impl Refined {
    fn of(
        system: &System,
        enclosure: &Enclosure,
        places: usize,
        allowance: &mut Allowance,
    ) -> Result<Option<Self>, Failure> {
        let basis = &system.basis;
        let shifted = |float: f64, shift: i64| {
            (Rational::from_float(float).unwrap_or_default() * Rational::power_of_two(shift))
                .round()
                .numerator()
        };
        let mut free: Vec<Integer> =
            enclosure.tight.iter().map(|share| shifted(share.middle(), places as i64)).collect();
        for _ in 0..places / 4 {
            allowance.spend(system.size() * (4 + basis.total_degree() * places / 256))?;
            let point = basis
                .completed_by(&free, |own| (Integer::ONE << places) - own.iter().sum::<Integer>());
            let pairs: Vec<_> = point.iter().map(|share| [share.clone(), Integer::ZERO]).collect();
            let values =
                basis.evaluate_exactly(&system.exact, &pairs, &Integer::ONE, allowance.budget())?;
            let values: Vec<Integer> = values.into_iter().map(|[plain, _]| plain).collect();
            // The residuals are too small for floats, so they are counted in units of 2^size.
            let unit = |row: usize| (places * basis.total_degree() + system.bits[row]) as i64;
            let size = system
                .equations()
                .map(|row| bit_length(&values[row]) as i64 - unit(row))
                .max()
                .unwrap_or(0);
            let residuals: Vec<_> = system
                .equations()
                .map(|row| Interval::scaled(&values[row], unit(row) + size))
                .collect();
            let step = enclosure.step(&residuals);
            let error = (STEPS_TO_ROOT * largest(step.iter().copied())).log2() + size as f64;
            let mut bounds = free.iter().zip(&enclosure.wide);
            if !bounds.all(|(share, bound)| bound.contains(Interval::scaled(share, places as i64)))
            {
                break;
            }
            if error < (GUARD_PLACES / 2) as f64 - places as f64 {
                return Ok(Some(Self { places, point, values }));
            }
            free.iter_mut()
                .zip(step)
                .for_each(|(share, step)| *share -= shifted(step.middle(), size + places as i64));
        }
        Ok(None)
    }

    fn guess(&self, system: &System) -> Option<Vec<Surd>> {
        let bits = self.places - GUARD_PLACES;
        let guess = |&variable: &usize| {
            let share =
                Rational::from_integers(self.point[variable].clone(), Integer::ONE << self.places);
            let fraction = nearby_fraction(&share, bits);
            if 2 * fraction.bits() + 8 < bits {
                Some(Surd::rational(fraction))
            } else {
                Surd::guess(&share, bits)
            }
        };
        let surds: Vec<Surd> = system.basis.free.iter().map(guess).collect::<Option<_>>()?;
        let irrational = surds.iter().filter(|surd| !surd.factor.is_zero());
        let radicand = irrational.map(|surd| surd.radicand.clone()).min().unwrap_or(Integer::ONE);
        surds.iter().map(|surd| surd.with_radicand(&radicand)).collect()
    }

    fn verdict(&self, system: &System) -> Verdict {
        let basis = &system.basis;
        let sign = |number: &Integer, noise: usize| {
            if bit_length(number) > noise { sign_of(number) } else { 0 }
        };
        let mut signs: Vec<i8> = self.point.iter().map(|share| sign(share, GUARD_PLACES)).collect();
        if signs.iter().all(|&sign| sign > 0) {
            // Inside the simplices, no slope exceeds the degree times the largest coefficient.
            let slopes = bit_length(&(basis.degree * basis.variables()).into());
            let noise = self.places * (basis.total_degree() - 1) + GUARD_PLACES + slopes;
            signs.extend(
                system.inequalities().map(|row| sign(&self.values[row], noise + system.bits[row])),
            );
        }
        match signs.iter().min() {
            Some(-1) => Verdict::Outside,
            Some(0) => Verdict::Unknown,
            _ => Verdict::Solution { root: self.root(system), is_strict: true },
        }
    }

    /// Keeps only as many places as are promised, and as keep every variable positive.
    fn root(&self, system: &System) -> Root {
        let shortest = self.point.iter().map(bit_length).min().unwrap_or(0);
        let dropped = shortest.saturating_sub(ACCURATE_BITS + GUARD_PLACES);
        let one = Integer::ONE << (self.places - dropped);
        let free: Vec<Integer> =
            system.basis.free.iter().map(|&variable| &self.point[variable] >> dropped).collect();
        let point = system.basis.completed_by(&free, |own| &one - own.iter().sum::<Integer>());
        let coordinate = |share| Coordinate {
            value: Rational::from_integers(share, one.clone()),
            accuracy: Accuracy::Enclosed,
        };
        point.into_iter().map(coordinate).collect()
    }
}
