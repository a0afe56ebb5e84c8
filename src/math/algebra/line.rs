//! Questions about one unknown, whose answers may depend on the other letters.
//!
//! The signs of polynomials change only at their roots, so it is enough to look at each root, just
//! beside it, and far out (Weispfenning, 1997). A root must be a formula, a number, or that of a
//! quadratic. Where other roots matter, a table of signs tells whether there is a point.

use std::slice::from_ref;

use itertools::Itertools;

use super::polynomial::{Letter, Polynomial};
use super::{Condition, Decided, Formula, Letters, Signs};

/// A function is this formula where the conditions hold.
#[derive(Clone)]
pub struct Piece<T = Formula> {
    pub conditions: Vec<Condition>,
    pub value: T,
}

pub enum Supremum {
    /// The pieces hold no point.
    Empty,
    Finite(Formula),
    Unbounded,
}

#[derive(Clone)]
enum Place {
    At(Formula),
    /// A root of this quadratic, with this sign before the square root.
    Surd(Polynomial, i8),
    Far,
}

/// A place, or the points just below it (-1) or just above it (1).
#[derive(Clone)]
struct Site {
    place: Place,
    side: i8,
}

/// The places at which polynomials can be zero.
#[derive(Default)]
struct Roots {
    places: Vec<Place>,
    /// The roots of these factors are not formulas.
    hard: Vec<Polynomial>,
}

struct Line<'a> {
    letters: &'a Letters,
    unknown: Letter,
}

fn polynomials(conditions: &[Condition]) -> impl Iterator<Item = &Polynomial> {
    conditions.iter().map(|condition| &condition.polynomial)
}

fn signed(formula: Formula, sign: i8) -> Formula {
    if sign < 0 { -&formula } else { formula }
}

impl Letters {
    /// Whether some values of the unknowns meet the conditions. Only other letters split the case.
    pub fn exists(&self, conditions: &[Condition], unknowns: &[Letter]) -> Decided<bool> {
        if !self.can_hold(conditions)? {
            return Ok(false);
        }
        let conditions = self.reduced(conditions)?.unwrap_or_default();
        let held = conditions.iter().flat_map(Condition::letters).unique().collect_vec();
        if held.iter().all(|&letter| unknowns.contains(&letter) || Self::is_constant(letter)) {
            return Ok(true);
        }
        let degree =
            |letter: &Letter| polynomials(&conditions).map(|one| one.degree(*letter)).max();
        let mut unknowns =
            held.into_iter().filter(|letter| unknowns.contains(letter)).collect_vec();
        unknowns.sort_by_key(|letter| std::cmp::Reverse(degree(letter)));
        let Some(unknown) = unknowns.pop() else { return self.all_hold(&conditions) };
        let line = Line { letters: self, unknown };
        if unknowns.is_empty() {
            return line.has_point(&conditions);
        }
        let (inner, outer): (Vec<_>, Vec<_>) =
            conditions.into_iter().partition(|one| one.has(unknown));
        for case in self.explore(&outer, || line.has_point(&inner))? {
            if case.result && self.exists(&case.conditions, &unknowns)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A value of the unknown that meets the conditions, of which there must be a whole range.
    pub fn some_value(&self, conditions: &[Condition], unknown: Letter) -> Decided<Formula> {
        let line = Line { letters: self, unknown };
        let roots = line.roots(polynomials(conditions))?.formulas();
        let middles = roots.iter().array_combinations().map(|[a, b]| (a + b) / Formula::from(2));
        let beside = roots.iter().flat_map(|root| [root + Formula::ONE, root - Formula::ONE]);
        for value in roots.iter().cloned().chain(middles).chain(beside).chain([Formula::ZERO]) {
            if line.holds_at(conditions, &Site { place: Place::At(value.clone()), side: 0 })? {
                return Ok(value);
            }
        }
        Err(self.undecided(conditions))
    }

    /// The least upper bound of a function of the unknown.
    pub fn supremum(&self, pieces: &[Piece], unknown: Letter) -> Decided<Supremum> {
        let line = Line { letters: self, unknown };
        let (mut best, mut hard) = (None::<Formula>, Vec::new());
        let higher = |piece: &Piece, best: &Option<Formula>| {
            let above = best.iter().map(|best| Condition::above(&piece.value, best));
            piece.conditions.iter().cloned().chain(above).collect_vec()
        };
        // Formulas that vary come first, since they tend to settle the rest.
        for piece in pieces.iter().sorted_by_key(|piece| !piece.value.has(unknown)) {
            if !piece.value.has(unknown) {
                if self.exists(&higher(piece, &best), &[unknown])? {
                    best = Some(piece.value.clone());
                }
                continue;
            }
            let slope = piece.value.derivative(unknown).top;
            let own = [&slope, &piece.value.bottom].into_iter();
            let roots = line.roots(own.chain(polynomials(&piece.conditions)))?;
            let places = roots.formulas().into_iter().map(Place::At).collect_vec();
            hard.extend(roots.hard);
            let sites = [0, -1, 1].into_iter().cartesian_product(places);
            for (side, place) in sites.chain([(1, Place::Far), (-1, Place::Far)]) {
                let site = Site { place, side };
                if !self.can_hold(&higher(piece, &best))? {
                    break;
                } else if !line.holds_at(&piece.conditions, &site)? {
                    continue;
                }
                match line.limit(&piece.value, &site)? {
                    Supremum::Finite(value) => match &best {
                        Some(known) if self.holds(&Condition::at_least(known, &value))? => {}
                        _ => best = Some(value),
                    },
                    Supremum::Unbounded => return Ok(Supremum::Unbounded),
                    Supremum::Empty => {}
                }
            }
        }
        for piece in pieces {
            let higher = higher(piece, &best);
            if self.exists(&higher, &[unknown])? {
                let irrational = hard.first().map(|factor| self.irrational(factor));
                return Err(irrational.unwrap_or_else(|| self.undecided(&higher)));
            }
        }
        Ok(best.map_or(Supremum::Empty, Supremum::Finite))
    }
}

impl Roots {
    fn formulas(&self) -> Vec<Formula> {
        let formula =
            |place: &Place| if let Place::At(root) = place { Some(root.clone()) } else { None };
        self.places.iter().filter_map(formula).collect()
    }
}

impl Line<'_> {
    fn roots<'p>(&self, polynomials: impl Iterator<Item = &'p Polynomial>) -> Decided<Roots> {
        let Self { letters, unknown } = *self;
        let (mut roots, mut factors) = (Roots::default(), Vec::new());
        for polynomial in polynomials.filter(|polynomial| polynomial.has(unknown)) {
            factors.extend(
                letters.factors(polynomial)?.powers.iter().map(|(factor, _)| factor.clone()),
            );
        }
        for factor in factors.into_iter().unique() {
            let is_fixed = |letter: Letter| letter == unknown || Letters::is_constant(letter);
            match &factor.coefficients(unknown)[..] {
                [_] => {}
                [rest, slope] => roots.places.push(Place::At(Formula::new(&-rest, slope))),
                _ if factor.letters().into_iter().all(is_fixed) => roots
                    .places
                    .extend(letters.constant_roots(&factor, unknown)?.into_iter().map(Place::At)),
                coefficients => {
                    if let [rest, slope, square] = coefficients {
                        roots.places.extend([-1, 1].map(|sign| Place::Surd(factor.clone(), sign)));
                        // These are the roots where the square term vanishes, and a double root.
                        let vertex = Formula::new(&-slope, &(square + square));
                        let plain = (!slope.is_zero() && !square.is_constant())
                            .then(|| Formula::new(&-rest, slope));
                        roots.places.extend([vertex].into_iter().chain(plain).map(Place::At));
                    }
                    roots.hard.push(factor.clone());
                }
            }
        }
        Ok(roots)
    }

    fn has_point(&self, conditions: &[Condition]) -> Decided<bool> {
        let Roots { places, hard } = self.roots(polynomials(conditions))?;
        let ordered = places.into_iter().sorted_by_key(|place| matches!(place, Place::Surd(..)));
        // A range of points may start at a root that has no place, and end at one that has.
        let is_complete = hard.iter().all(|factor| factor.degree(self.unknown) <= 2);
        let sides = if is_complete { &[0, 1][..] } else { &[0, 1, -1] }.iter().copied();
        let near = ordered.cartesian_product(sides).map(|(place, side)| Site { place, side });
        let far = [1, -1].map(|side| Site { place: Place::Far, side });
        let sites = far.into_iter().chain(near).collect_vec();
        for site in &sites {
            if self.letters.peek(|| self.holds_at(conditions, site))? {
                return self.holds_at(conditions, site);
            }
        }
        if !is_complete && self.letters.peek(|| self.has_row(conditions))? {
            return self.has_row(conditions);
        }
        for site in &sites {
            if !self.letters.can_hold(conditions)? || self.holds_at(conditions, site)? {
                break;
            }
        }
        Ok(!is_complete && self.letters.can_hold(conditions)? && self.has_row(conditions)?)
    }

    /// Whether some row of their table of signs meets the conditions.
    fn has_row(&self, conditions: &[Condition]) -> Decided<bool> {
        let rows = self.letters.sign_table(polynomials(conditions).cloned(), self.unknown)?;
        let meets =
            |row: &Vec<i8>| conditions.iter().zip(row).all(|(one, &own)| one.signs.has(own));
        Ok(rows.iter().any(meets))
    }

    fn holds_at(&self, conditions: &[Condition], site: &Site) -> Decided<bool> {
        let letters = self.letters;
        match &site.place {
            Place::At(root) => {
                let value = [(self.unknown, root.clone())];
                let slack = if site.side == 0 { Signs::NONE } else { Signs::ZERO };
                let there = conditions
                    .iter()
                    .map(|one| one.with_signs(one.signs | slack).substituted(&value));
                let there = [Condition::defined(root)].into_iter().chain(there).collect_vec();
                let holds = letters.all_hold(&there)?;
                if !holds || site.side == 0 {
                    return Ok(holds);
                }
            }
            Place::Surd(quadratic, _) => {
                let [_, _, square, discriminant] = self.parts(quadratic);
                let is_real = [
                    Condition::new(&square, Signs::NOT_ZERO),
                    Condition::new(&discriminant, Signs::POSITIVE),
                ];
                if !letters.all_hold(&is_real)? {
                    return Ok(false);
                }
            }
            Place::Far => {}
        }
        for condition in conditions {
            let lowest = self.lowest_term(&condition.polynomial, site, condition.signs)?;
            if !lowest.map_or(Ok(condition.signs.has(0)), |(_, term)| {
                letters.is(&term, condition.signs)
            })? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The three coefficients of a quadratic, and its discriminant.
    fn parts(&self, quadratic: &Polynomial) -> [Formula; 4] {
        let coefficients = quadratic.coefficients(self.unknown);
        let [rest, slope, square] =
            [0, 1, 2].map(|power| Formula::from(coefficients[power].clone()));
        let discriminant = &slope * &slope - &square * &rest * Formula::from(4);
        [rest, slope, square, discriminant]
    }

    /// The order and the coefficient of the term that outweighs the others at the site, unless all
    /// are zero. At a surd, only its sign is right. A term free of the unknown is not tested for
    /// zero if `signs` is all that matters.
    fn lowest_term(
        &self,
        polynomial: &Polynomial,
        site: &Site,
        signs: Signs,
    ) -> Decided<Option<(isize, Formula)>> {
        let Self { letters, unknown } = *self;
        let degree = polynomial.degree(unknown);
        if degree == 0 && signs != Signs::ANY {
            return Ok(Some((0, polynomial.clone().into())));
        }
        let (mut derivative, mut factorial) = (polynomial.clone(), Formula::ONE);
        for step in 0..=if site.side == 0 { 0 } else { degree } {
            let (order, term) = match &site.place {
                Place::At(root) => (
                    step as isize,
                    Formula::value_of(&derivative, &[(unknown, root.clone())]) / &factorial,
                ),
                Place::Surd(quadratic, sign) => {
                    let sign = self.sign_at_surd(&derivative, quadratic, *sign)?;
                    (step as isize, signed(usize::from(sign != 0).into(), sign))
                }
                Place::Far => {
                    let power = degree - step;
                    (-(power as isize), polynomial.coefficients(unknown).swap_remove(power).into())
                }
            };
            if letters.is(&term, Signs::NOT_ZERO)? {
                return Ok(Some((order, signed(term, site.side.pow(order.unsigned_abs() as u32)))));
            }
            (derivative, factorial) =
                (derivative.derivative(unknown), factorial * Formula::from(step + 1));
        }
        Ok(None)
    }

    fn sign_at_surd(
        &self,
        polynomial: &Polynomial,
        quadratic: &Polynomial,
        sign: i8,
    ) -> Decided<i8> {
        let [_, slope, square, discriminant] = self.parts(quadratic);
        let half = Formula::ONE / (&square + &square);
        let root = [-&(slope * &half), signed(half, sign)];
        let mut value = [Formula::ZERO, Formula::ZERO];
        for coefficient in polynomial.coefficients(self.unknown).into_iter().rev() {
            let [plain, factor] = value;
            value = [
                &plain * &root[0] + &factor * &root[1] * &discriminant + Formula::from(coefficient),
                plain * &root[1] + factor * &root[0],
            ];
        }
        let [plain, factor] = value;
        Ok(match [self.letters.sign(&plain)?, self.letters.sign(&factor)?] {
            [own, other] if own * other >= 0 => (own + other).signum(),
            [own, _] => {
                own * self.letters.sign(&(&plain * &plain - &factor * &factor * discriminant))?
            }
        })
    }

    /// `Empty` stands for a limit of minus infinity.
    fn limit(&self, formula: &Formula, site: &Site) -> Decided<Supremum> {
        if let (Place::At(root), 0) = (&site.place, site.side) {
            let value = formula.substituted(from_ref(&(self.unknown, root.clone())));
            return Ok(value.map_or(Supremum::Empty, Supremum::Finite));
        }
        let Some((below, bottom)) = self.lowest_term(&formula.bottom, site, Signs::ANY)? else {
            return Ok(Supremum::Empty);
        };
        Ok(match self.lowest_term(&formula.top, site, Signs::ANY)? {
            Some((above, top)) if above == below => Supremum::Finite(top / bottom),
            Some((above, top)) if above < below => {
                match self.letters.is(&(top / bottom), Signs::POSITIVE)? {
                    true => Supremum::Unbounded,
                    false => Supremum::Empty,
                }
            }
            _ => Supremum::Finite(Formula::ZERO),
        })
    }
}
