//! Writes a formula factored, or as a sum of factored parts where that is much shorter.

use std::cmp::Reverse;
use std::rc::Rc;

use dashu_base::Abs;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Notation;
use crate::math::algebra::factors::Factors;
use crate::math::algebra::polynomial::{Polynomial, Term};
use crate::math::algebra::{Condition, Decided, Formula, Letter, Letters, Point, Signs};
use crate::math::decimal::significant;
use crate::math::{Integer, Rational, Surd, sign_of};

/// Each formula that has been written has its text, by the signs that its factors had.
pub(in crate::math::algebra) type Texts = FxHashMap<(Formula, Vec<Option<i8>>, Notation), String>;

/// No sum is looked for in a numerator with more terms or letters, since each set of letters is
/// tried.
const MOST_PARTED: [usize; 2] = [40, 7];

fn degree((_, powers): &Term) -> usize {
    powers.iter().map(|(_, power)| power).sum()
}

/// A letter that stands alone counts as positive, whatever it is at the witness.
fn usual_sign(polynomial: &Polynomial, witness: &Point) -> i8 {
    let shared = polynomial.terms().iter().map(|term| sign_of(&term.0)).all_equal_value().ok();
    shared.or_else(|| witness.easy_sign(polynomial)).unwrap_or(0)
}

/// Whether no sign stands outside its brackets.
fn is_one_term(text: &str) -> bool {
    let mut depth = 0;
    text.chars().all(|sign| {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        depth > 0 || !matches!(sign, '+' | '−')
    })
}

impl Letters {
    pub(super) fn write_terms(&self, mut terms: Vec<Term>, notation: Notation) -> String {
        terms.sort_by_key(|term| {
            (
                Reverse(degree(term)),
                term.1.iter().map(|&(letter, power)| (letter, Reverse(power))).collect_vec(),
            )
        });
        // As in `1 + d` and `3 − d`, a sum starts from a 1, or from a number that it takes from.
        let has_minus = terms.iter().any(|term| sign_of(&term.0) < 0);
        let leads = |number: &Integer| number.is_one() || has_minus && sign_of(number) > 0;
        // As in `p + q − p·q`, the highest terms come last if they are all taken away.
        let is_highest = |term: &&Term| degree(term) == degree(&terms[0]);
        let falls = terms.iter().take_while(is_highest).all(|term| sign_of(&term.0) < 0);
        if terms.last().is_some_and(|last| if degree(last) == 0 { leads(&last.0) } else { falls }) {
            terms.sort_by_key(degree);
        }
        if let Some(first) = terms.iter().position(|term| sign_of(&term.0) > 0) {
            terms[..=first].rotate_right(1);
        }
        let minus = notation.pick("−", "-");
        let mut text = String::new();
        for (number, powers) in terms {
            match (text.is_empty(), sign_of(&number) < 0) {
                (true, is_negative) => text += if is_negative { minus } else { "" },
                (false, is_negative) => {
                    text += &format!(" {} ", if is_negative { minus } else { "+" })
                }
            }
            let parts =
                powers.iter().map(|&(letter, power)| notation.power(self.name(letter), power));
            text += &notation.product(&number.abs(), parts.collect());
        }
        if text.is_empty() { "0".into() } else { text }
    }

    pub fn write(&self, formula: &Formula, notation: Notation) -> String {
        self.write_near(formula, &self.witness(), notation)
    }

    /// Writes it factored, with each factor turned to be positive at the witness.
    pub fn write_near(&self, formula: &Formula, witness: &Point, notation: Notation) -> String {
        let sides = [&formula.top, &formula.bottom]
            .map(|side| self.factors(side).unwrap_or_else(|_| side.factors().into()));
        let factors = sides.iter().flat_map(|side| &side.powers);
        let signs = factors.map(|(factor, _)| witness.easy_sign(factor).filter(|&sign| sign != 0));
        let key = (formula.clone(), signs.collect(), notation);
        if let Some(known) = self.texts.borrow().get(&key) {
            return known.clone();
        }
        // A product, or a linear numerator, says more as it is.
        let may_be_parted = notation == Notation::Book
            && matches!(&sides[0].powers[..],
            [(only, 1)] if only.terms().iter().any(|term| degree(term) > 1));
        let mut text = self.write_factored(sides, &key.1, notation);
        if may_be_parted {
            let length = |text: &String| text.chars().count();
            let shortest = self.sums(formula, witness).min_by_key(length);
            text = shortest.filter(|sum| 5 * length(sum) <= 4 * length(&text)).unwrap_or(text);
        }
        self.texts.borrow_mut().insert(key, text.clone());
        text
    }

    /// Each parts what holds one letter from the rest, as in `(a − c)²/9 − cost`.
    fn sums(&self, formula: &Formula, witness: &Point) -> impl Iterator<Item = String> {
        let Formula { top, bottom } = formula;
        let letters = top.letters();
        let is_short = top.term_count() <= MOST_PARTED[0] && letters.len() <= MOST_PARTED[1];
        let sum = move |letter: Letter| {
            let rest = top.coefficients(letter).swap_remove(0);
            if rest.is_zero() || rest.is_constant() && bottom.is_constant() {
                return None;
            }
            let mut parts = [top - &rest, rest].map(|part| Formula::new(&part, bottom));
            let is_loss = |part: &Formula| {
                let [top, bottom] = [&part.top, &part.bottom].map(|side| usual_sign(side, witness));
                top * bottom < 0
            };
            parts.sort_by_key(|part| (is_loss(part), part.size()));
            let [first, second] = parts;
            let write = |part: &Formula| self.write_near(part, witness, Notation::Book);
            let (start, end) = (write(&first), write(&second));
            let taken = is_loss(&second).then(|| write(&-&second)).filter(|text| is_one_term(text));
            Some(match (taken, end.strip_prefix('−')) {
                (Some(taken), _) => format!("{start} − {taken}"),
                (None, Some(rest)) => format!("{start} − {rest}"),
                (None, None) => format!("{start} + {end}"),
            })
        };
        letters.into_iter().filter(move |&letter| is_short && !bottom.has(letter)).filter_map(sum)
    }

    /// The sides are the numerator and the denominator, and each factor has its sign if that is
    /// known.
    fn write_factored(
        &self,
        sides: [Rc<Factors>; 2],
        signs: &[Option<i8>],
        notation: Notation,
    ) -> String {
        let is_whole = sides[1].powers.is_empty() && sides[1].constant.is_one();
        let mut signs = signs.iter();
        let mut sides = sides.map(|side| {
            let Factors { constant: mut number, mut powers } = Rc::unwrap_or_clone(side);
            for ((factor, power), sign) in powers.iter_mut().zip(&mut signs) {
                let terms = factor.terms();
                let is_mixed = !terms.iter().map(|term| sign_of(&term.0)).all_equal();
                let first = terms.iter().filter(|term| degree(term) > 0).min_by_key(|term| &term.1);
                if is_mixed && sign.or(first.map(|term| sign_of(&term.0))) == Some(-1) {
                    (*factor, number) = (-&*factor, number * (-1i8).pow(*power as u32));
                }
            }
            powers.sort_by_cached_key(|(factor, _)| (factor.term_count(), factor.letters()));
            (number, powers)
        });
        let mut is_negative = sign_of(&sides[0].0) * sign_of(&sides[1].0) < 0;
        let can_turn = |(factor, power): &&mut (Polynomial, usize)| {
            power % 2 == 1 && factor.terms().iter().any(|term| sign_of(&term.0) < 0)
        };
        let surplus = |(factor, _): &&mut (Polynomial, usize)| {
            factor.terms().iter().map(|term| i64::from(sign_of(&term.0))).sum::<i64>()
        };
        let turned = sides[0].1.iter_mut().rev().filter(can_turn).min_by_key(surplus);
        if is_negative && let Some((factor, _)) = turned {
            (*factor, is_negative) = (-&*factor, false);
        }
        let is_alone = is_whole && !is_negative;
        let [(top, _), (bottom, parts)] = sides.map(|(number, powers)| {
            let (number, count) = (number.abs(), powers.len());
            let part = |(factor, power): (Polynomial, usize)| {
                let terms = factor.terms();
                let is_bare =
                    terms.len() == 1 || is_alone && number.is_one() && (count, power) == (1, 1);
                let text = self.write_terms(terms, notation);
                notation.power(if is_bare { text } else { format!("({text})") }, power)
            };
            let parts = powers.into_iter().map(part).collect();
            (notation.product(&number, parts), count + usize::from(!number.is_one()))
        });
        let sign = if is_negative { notation.pick("−", "-") } else { "" };
        match parts {
            0 => format!("{sign}{top}"),
            1 => format!("{sign}{top}/{bottom}"),
            _ => format!("{sign}{top}/({bottom})"),
        }
    }

    pub fn book(&self, formula: &Formula) -> String {
        self.write(formula, Notation::Book)
    }

    /// The exact form of a number, if it is a fraction or holds one square root.
    pub fn closed_form(&self, constant: &Formula) -> Decided<Option<Surd>> {
        const SURE_BITS: usize = 190;
        let near = self.nearby(&self.witness(), constant)?;
        let is_root =
            |value: Formula| self.is_met_at(&self.witness(), &Condition::new(&value, Signs::ZERO));
        let fraction = crate::math::continued_fraction::nearby_fraction(&near, SURE_BITS / 2);
        if is_root(constant - Formula::from(&fraction))? {
            return Ok(Some(Surd::rational(fraction)));
        }
        let Some(surd) = Surd::guess(&near, SURE_BITS) else { return Ok(None) };
        let (offset, square) = (
            constant - Formula::from(&surd.plain),
            surd.factor.pow(2) * Rational::from(surd.radicand.clone()),
        );
        Ok(is_root(&offset * &offset - Formula::from(&square))?.then_some(surd))
    }

    /// Writes "= √2 ≈ 1.41421", or "≈ 1.25992".
    pub fn write_constant(&self, constant: &Formula) -> Decided<String> {
        let decimal = significant(&self.nearby(&self.witness(), constant)?, 6);
        Ok(match self.closed_form(constant)? {
            Some(surd) if surd.factor.is_zero() => format!("= {}", surd.plain),
            Some(surd) => format!("= {surd} ≈ {decimal}"),
            None => format!("≈ {decimal}"),
        })
    }
}
