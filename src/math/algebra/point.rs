//! A value for each letter, which may be an irrational root of a polynomial in the earlier ones.
//!
//! A root is kept as an interval that holds no other root, and halved on demand. Sturm's theorem finds
//! such intervals, since `math::roots` needs whole coefficients and these may be irrational. A sign is
//! read from interval arithmetic, in floats if they suffice, and otherwise once a common divisor with
//! the root's own polynomial has shown that it is not zero. The cost multiplies with each irrational
//! coordinate.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::rc::Rc;

use itertools::Itertools;

use super::polynomial::{Letter, Polynomial};
use super::workshop::Worked;
use super::{Formula, floats};
use crate::math::{Allowance, Approximate, Rational, sign_of};

/// Intervals are halved this many times before the exact test for zero, which costs more.
const HALVINGS_BEFORE_PROOF: usize = 6;
/// With ends this long the test comes first, or each question would make them longer.
const NARROW_BITS: usize = 20;

type Range = [Rational; 2];

#[derive(Debug)]
pub(super) struct Coordinate {
    /// The ends are equal for a rational number, and otherwise lie on either side of it.
    range: RefCell<Range>,
    /// This holds the whole range.
    rough: Cell<Approximate>,
    /// It is a simple root of this polynomial, which has this sign below it.
    definition: Option<(Polynomial, i8)>,
}

/// A letter without a coordinate is 0.
#[derive(Clone, Debug, Default)]
pub struct Point(pub(super) Vec<(Letter, Rc<Coordinate>)>);

impl Coordinate {
    pub fn exact(number: Rational) -> Rc<Self> {
        Self::new([number.clone(), number], None)
    }

    fn new(range: Range, definition: Option<(Polynomial, i8)>) -> Rc<Self> {
        Rc::new(Self { rough: floats::around(&range).into(), range: range.into(), definition })
    }

    pub fn as_exact(&self) -> Option<Rational> {
        let [low, high] = &*self.range.borrow();
        (low == high).then(|| low.clone())
    }

    pub fn range(&self) -> Range {
        self.range.borrow().clone()
    }
}

fn halvings_before_proof<'a>(mut roots: impl Iterator<Item = &'a Rc<Coordinate>>) -> usize {
    let is_narrow = |root: &Rc<Coordinate>| root.range.borrow()[0].bits() > NARROW_BITS;
    if roots.any(is_narrow) { 0 } else { HALVINGS_BEFORE_PROOF }
}

fn at(polynomial: &Polynomial, letter: Letter, number: &Rational) -> Polynomial {
    let Formula { top, bottom } = number.into();
    polynomial.substituted(letter, &top, &bottom)
}

impl Point {
    pub fn of(numbers: impl IntoIterator<Item = (Letter, Rational)>) -> Self {
        Self(
            numbers.into_iter().map(|(letter, value)| (letter, Coordinate::exact(value))).collect(),
        )
    }

    pub(super) fn with(&self, letter: Letter, coordinate: &Rc<Coordinate>) -> Self {
        Self(self.0.iter().cloned().chain([(letter, coordinate.clone())]).collect())
    }

    fn range(&self, letter: Letter) -> Range {
        let coordinate = self.0.iter().find(|(own, _)| *own == letter);
        coordinate.map_or_else(Range::default, |(_, coordinate)| coordinate.range())
    }

    /// A polynomial of which the coordinate is a root, and a range that holds no other root.
    pub(super) fn root(&self, letter: Letter) -> Option<(Polynomial, Range)> {
        let (_, root) = self.0.iter().find(|(own, _)| *own == letter)?;
        Some((root.definition.clone()?.0, root.range()))
    }

    /// Gives `None` for an irrational coordinate.
    pub fn number(&self, letter: Letter) -> Option<Rational> {
        let coordinate = self.0.iter().find(|(own, _)| *own == letter);
        coordinate.map_or(Some(Rational::ZERO), |(_, coordinate)| coordinate.as_exact())
    }

    /// Gives `None` where a coordinate is irrational, or the denominator is zero.
    pub fn value(&self, formula: &Formula) -> Option<Rational> {
        let bottom = self.exact_value(&formula.bottom).filter(|bottom| !bottom.is_zero())?;
        Some(self.exact_value(&formula.top)? / bottom)
    }

    /// The sign, if floats can tell it or the coordinates are rational.
    pub(super) fn easy_sign(&self, polynomial: &Polynomial) -> Option<i8> {
        let exact = || Some(self.exact_value(polynomial)?.signum() as i8);
        floats::sign(self.in_floats(polynomial)).or_else(exact)
    }

    /// Whether floats suffice to show that the two differ here.
    pub fn tells_apart(&self, one: &Formula, other: &Formula) -> bool {
        if [one, other].iter().all(|own| own.top.is_constant() && own.bottom.is_constant()) {
            return one != other;
        }
        let cross = |one: &Formula, other: &Formula| {
            self.in_floats(&one.top) * self.in_floats(&other.bottom)
        };
        one != other && floats::sign(cross(one, other) - cross(other, one)).is_some()
    }

    fn in_floats(&self, polynomial: &Polynomial) -> Approximate {
        floats::value(polynomial, &|letter| {
            let coordinate = self.0.iter().find(|(own, _)| *own == letter);
            coordinate.map_or(floats::exactly(0.0), |(_, own)| own.rough.get())
        })
    }

    fn coefficients_in_floats(&self, polynomial: &Polynomial, letter: Letter) -> Vec<Approximate> {
        polynomial.coefficients(letter).iter().map(|part| self.in_floats(part)).collect()
    }

    pub(super) fn exact_value(&self, polynomial: &Polynomial) -> Option<Rational> {
        match polynomial {
            Polynomial::Constant(number) => Some(number.clone().into()),
            Polynomial::In(letter, parts) => {
                let x = self.number(*letter)?;
                let step = |sum, part| Some(sum * &x + self.exact_value(part)?);
                parts.iter().rev().try_fold(Rational::ZERO, step)
            }
        }
    }

    fn enclosure(&self, polynomial: &Polynomial) -> Range {
        let Polynomial::In(letter, parts) = polynomial else {
            return [(); 2].map(|()| self.exact_value(polynomial).unwrap_or_default());
        };
        let x = self.range(*letter);
        parts.iter().rev().fold(Range::default(), |sum, part| {
            let products = sum.iter().cartesian_product(&x).map(|(one, another)| one * another);
            let (least, most) = products.minmax().into_option().unwrap_or_default();
            let [low, high] = self.enclosure(part);
            [least + low, most + high]
        })
    }

    /// A number within a share `2^-bits` of the formula's value, whose denominator is not zero.
    pub(super) fn nearby(
        &self,
        formula: &Formula,
        bits: i64,
        work: &mut Allowance,
    ) -> Worked<Rational> {
        let mut close = |polynomial: &Polynomial| {
            let is_zero = self.sign(polynomial, work)? == 0;
            loop {
                let [low, high] =
                    if is_zero { Range::default() } else { self.enclosure(polynomial) };
                if &high - &low <= low.abs() * Rational::power_of_two(-bits - 2) {
                    return Worked::Ok(low);
                }
                self.narrow(polynomial, work)?;
            }
        };
        Ok(close(&formula.top)? / close(&formula.bottom)?)
    }

    /// Puts in the rational coordinates other than that of `kept`, and lowers the powers of the
    /// irrational ones by their equations. This keeps the sign.
    fn reduced(&self, polynomial: &Polynomial, kept: Option<Letter>) -> Polynomial {
        let mut rest = polynomial.clone();
        for (letter, root) in self.0.iter().rev().filter(|(letter, _)| Some(*letter) != kept) {
            if let (None, Some((definition, _))) = (root.as_exact(), &root.definition)
                && rest.degree(*letter) >= definition.degree(*letter)
                && let Some(leading) = definition.leading(*letter).as_constant()
            {
                let divisor = if sign_of(leading) < 0 { -definition } else { definition.clone() };
                [_, rest] = rest.pseudo_division(&divisor, *letter);
            }
        }
        let letters = rest.letters().into_iter().filter(|&letter| Some(letter) != kept);
        let known = letters.filter_map(|letter| Some((letter, self.number(letter)?)));
        known.fold(rest, |rest, (letter, number)| at(&rest, letter, &number)).primitive()
    }

    pub(super) fn sign(&self, polynomial: &Polynomial, work: &mut Allowance) -> Worked<i8> {
        work.spend(60 * polynomial.size())?;
        if let Some(sign) = self.easy_sign(polynomial) {
            return Ok(sign);
        }
        let polynomial = self.reduced(polynomial, None);
        let needed = self.0.iter().filter(|(letter, _)| polynomial.has(*letter));
        let patience = halvings_before_proof(needed.map(|(_, root)| root));
        for round in 0usize.. {
            let [low, high] = self.enclosure(&polynomial);
            if low.signum() == high.signum() {
                return Ok(low.signum() as i8);
            }
            if round == patience && self.vanishes(&polynomial, work)? {
                break;
            }
            let words = low.bits() / 64;
            work.spend((200 * (round + 1) + 4 * words * words).saturating_mul(polynomial.size()))?;
            // A halving costs far less than an enclosure, so later rounds take more of them.
            let halvings = 1 << (round.saturating_sub(patience) / 2).min(16);
            (0..halvings).try_for_each(|_| self.narrow(&polynomial, work))?;
        }
        Ok(0)
    }

    fn narrow(&self, polynomial: &Polynomial, work: &mut Allowance) -> Worked<()> {
        let mut needed = self.0.iter().filter(|(letter, _)| polynomial.has(*letter));
        needed.try_for_each(|(letter, coordinate)| self.halve(*letter, coordinate, work))
    }

    pub(super) fn halve(
        &self,
        letter: Letter,
        root: &Coordinate,
        work: &mut Allowance,
    ) -> Worked<()> {
        let (None, Some((polynomial, sign_below))) = (root.as_exact(), &root.definition) else {
            return Ok(());
        };
        let [low, high] = root.range();
        let middle = (&low + &high) / Rational::whole(2);
        work.spend((middle.bits() / 64 * polynomial.degree(letter)).saturating_pow(2))?;
        *root.range.borrow_mut() = match self.sign(&at(polynomial, letter, &middle), work)? {
            0 => [middle.clone(), middle],
            sign if sign == *sign_below => [middle, high],
            _ => [low, middle],
        };
        root.rough.set(floats::around(&root.range.borrow()));
        Ok(())
    }

    fn vanishes(&self, polynomial: &Polynomial, work: &mut Allowance) -> Worked<bool> {
        let polynomial = self.reduced(polynomial, None);
        let last = self.0.iter().rfind(|(letter, _)| polynomial.has(*letter));
        let Some((letter, Coordinate { range, definition: Some((definition, _)), .. })) =
            last.map(|(letter, root)| (*letter, &**root))
        else {
            return Ok(polynomial.is_zero());
        };
        let ends = range.borrow().clone();
        let sequence = self.remainders(definition.clone(), polynomial, letter, work)?;
        let [low, high] = ends.map(|end| at(&sequence[sequence.len() - 1], letter, &end));
        Ok(self.sign(&low, work)? != self.sign(&high, work)?)
    }

    /// Drops the highest powers of the letter for as long as their coefficients are zero here.
    fn trimmed(
        &self,
        polynomial: &Polynomial,
        letter: Letter,
        work: &mut Allowance,
    ) -> Worked<Polynomial> {
        let mut coefficients = polynomial.coefficients(letter);
        while let Some(last) = coefficients.last()
            && self.sign(last, work)? == 0
        {
            coefficients.pop();
        }
        Ok(Polynomial::from_coefficients(letter, coefficients).primitive())
    }

    /// The sequence of negated remainders. The last is the greatest common divisor.
    fn remainders(
        &self,
        first: Polynomial,
        mut next: Polynomial,
        letter: Letter,
        work: &mut Allowance,
    ) -> Worked<Vec<Polynomial>> {
        let mut sequence = vec![first];
        loop {
            let divisor = self.trimmed(&self.reduced(&next, Some(letter)), letter, work)?;
            let dividend = &sequence[sequence.len() - 1];
            if divisor.is_zero() {
                return Ok(sequence);
            }
            work.spend((100 * dividend.size()).saturating_mul(divisor.size()))?;
            let steps = (dividend.degree(letter) + 1).saturating_sub(divisor.degree(letter));
            let is_flipped = steps % 2 == 1 && self.sign(&divisor.leading(letter), work)? < 0;
            let [_, remainder] = dividend.pseudo_division(&divisor, letter);
            next = if is_flipped { remainder } else { -&remainder };
            sequence.push(divisor);
        }
    }

    /// The distinct real roots in `letter`, in any order, or `None` if it is zero everywhere.
    pub(super) fn roots(
        &self,
        polynomial: &Polynomial,
        letter: Letter,
        work: &mut Allowance,
    ) -> Worked<Option<Vec<Rc<Coordinate>>>> {
        work.spend(100 * polynomial.size())?;
        if let [constant, slope] = &polynomial.coefficients(letter)[..]
            && let Some((constant, slope)) = self.exact_value(constant).zip(self.exact_value(slope))
            && !slope.is_zero()
        {
            return Ok(Some(vec![Coordinate::exact(-constant / slope)]));
        }
        let polynomial = self.trimmed(&self.reduced(polynomial, Some(letter)), letter, work)?;
        if !polynomial.has(letter) {
            return Ok((!polynomial.is_zero()).then(Vec::new));
        }
        if polynomial.letters().len() > 1 {
            return self.isolated(polynomial, letter, work).map(Some);
        }
        let mut roots = Vec::new();
        work.spend(20_000 * polynomial.size())?;
        for (factor, _) in polynomial.factors().powers {
            roots.extend(match factor.degree(letter) {
                1 => self.roots(&factor, letter, work)?.unwrap_or_default(),
                _ => self.isolated(factor, letter, work)?,
            });
        }
        Ok(Some(roots))
    }

    fn isolated(
        &self,
        polynomial: Polynomial,
        letter: Letter,
        work: &mut Allowance,
    ) -> Worked<Vec<Rc<Coordinate>>> {
        let rough = self.coefficients_in_floats(&polynomial, letter);
        if let [constant, slope] = rough[..]
            && let Some((range, rise)) =
                floats::root_of_line(constant, slope).zip(floats::sign(slope))
        {
            let definition = Some((polynomial, -rise));
            return Ok(vec![Coordinate::new(range, definition)]);
        }
        let sturm =
            self.remainders(polynomial.clone(), polynomial.derivative(letter), letter, work)?;
        let repeated = &sturm[sturm.len() - 1];
        if repeated.has(letter) {
            let [simple, _] = polynomial.pseudo_division(repeated, letter);
            return self.isolated(simple.primitive(), letter, work);
        }
        let changes =
            |signs: Vec<i8>| (signs[0], signs.iter().filter(|&&sign| sign != 0).dedup().count());
        let leading = sturm.iter().map(|one| self.sign(&one.leading(letter), work));
        let far_right: Vec<i8> = leading.try_collect()?;
        let far_left = far_right.iter().zip(&sturm);
        let far_left =
            far_left.map(|(sign, one)| if one.degree(letter) % 2 == 0 { *sign } else { -sign });
        let far = [changes(far_left.collect()), changes(far_right)];
        let rough_sturm =
            sturm.iter().map(|one| self.coefficients_in_floats(one, letter)).collect_vec();
        let mut probe = |x: Rational| {
            work.spend(200 * sturm.len())?;
            let near = floats::between(x.to_f64(), x.to_f64());
            let sign = |(one, rough): (&Polynomial, &Vec<_>)| {
                floats::sign_at(rough, near)
                    .map_or_else(|| self.sign(&at(one, letter, &x), work), Ok)
            };
            let signs = sturm.iter().zip(&rough_sturm).map(sign).try_collect()?;
            Worked::Ok((x, changes(signs)))
        };
        let mut reach = Rational::whole(2);
        let mut pending = loop {
            let ends = [probe(-&reach)?, probe(reach.clone())?];
            if [ends[0].1, ends[1].1] == far {
                break vec![ends];
            }
            reach = reach.pow(2);
        };
        let mut roots = Vec::new();
        while let Some([low, high]) = pending.pop() {
            let count = low.1.1 - high.1.1;
            if count == 1 {
                let definition = Some((polynomial.clone(), low.1.0));
                let range = floats::narrowed(&rough, [low.0, high.0], low.1.0);
                roots.push(Coordinate::new(range, definition));
            } else if count > 1 {
                let mut middle = probe((&low.0 + &high.0) / Rational::whole(2))?;
                while middle.1.0 == 0 {
                    middle = probe((&low.0 + &middle.0) / Rational::whole(2))?;
                }
                pending.extend([[low, middle.clone()], [middle, high]]);
            }
        }
        Ok(roots)
    }

    /// Compares two values for a letter that has none yet. Unequal ones end with disjoint ranges.
    pub(super) fn compare(
        &self,
        letter: Letter,
        pair: [&Rc<Coordinate>; 2],
        work: &mut Allowance,
    ) -> Worked<Ordering> {
        if Rc::ptr_eq(pair[0], pair[1]) {
            return Ok(Ordering::Equal);
        } else if let Some(sign) = floats::sign(pair[0].rough.get() - pair[1].rough.get()) {
            return Ok(sign.cmp(&0));
        } else if pair.iter().all(|root| root.definition.is_none()) {
            return Ok(pair[0].range.borrow()[0].cmp(&pair[1].range.borrow()[0]));
        }
        let patience =
            halvings_before_proof(pair.into_iter().filter(|root| root.definition.is_some()));
        for halvings in 0.. {
            let [[low, high], [others_low, others_high]] = pair.map(|root| root.range());
            if high < others_low || others_high < low {
                return Ok(low.cmp(&others_low));
            }
            if low == high && others_low == others_high {
                break;
            }
            if halvings == patience && self.are_equal(letter, pair, work)? {
                break;
            }
            pair.iter().try_for_each(|root| self.halve(letter, root, work))?;
        }
        Ok(Ordering::Equal)
    }

    fn are_equal(
        &self,
        letter: Letter,
        pair: [&Rc<Coordinate>; 2],
        work: &mut Allowance,
    ) -> Worked<bool> {
        let [one, root] = if pair[1].as_exact().is_some() { [pair[1], pair[0]] } else { pair };
        let point = self.with(letter, one);
        let [low, high] =
            root.range().map(|end| (Formula::letter(letter) - Formula::from(&end)).top);
        let Some((definition, _)) = &root.definition else { return Ok(false) };
        Ok(point.sign(definition, work)? == 0
            && point.sign(&low, work)? >= 0
            && point.sign(&high, work)? <= 0)
    }
}
