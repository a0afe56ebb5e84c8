//! Formulas and conditions as a textbook would write them, or as source.

use std::cmp::Reverse;
use std::rc::Rc;

use dashu_base::Abs;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::factors::Factors;
use super::polynomial::{Letter, Polynomial, Term};
use super::{Condition, Decided, Formula, Letters, Point, Region, Signs};
use crate::math::decimal::significant;
use crate::math::{Integer, Rational, Surd, sign_of};

/// Each formula that has been written has its text, by the signs that its factors had.
pub(super) type Texts = FxHashMap<(Formula, Vec<Option<i8>>, Notation), String>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Notation {
    Book,
    Source,
}

impl Notation {
    fn pick(self, book: &'static str, source: &'static str) -> &'static str {
        if self == Self::Book { book } else { source }
    }

    fn power(self, base: String, exponent: usize) -> String {
        let raised = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'));
        match (exponent, self) {
            (1, _) => base,
            (_, Self::Book) => {
                base + &String::from_iter(exponent.to_string().bytes().filter_map(raised))
            }
            (_, Self::Source) => format!("{base}^{exponent}"),
        }
    }

    /// A number needs no sign before a bracket or a name of one character.
    fn product(self, number: &Integer, parts: Vec<String>) -> String {
        let is_short = |part: &str| {
            part.chars()
                .take_while(|&sign| sign.is_alphabetic() || sign.is_ascii_digit() || sign == '_')
                .count()
                <= 1
        };
        let times = self.pick("·", "*");
        let joined = parts.join(times).replace(")·(", ")(");
        match parts.first() {
            None => number.to_string(),
            Some(_) if number.is_one() => joined,
            Some(first)
                if self == Self::Book
                    && is_short(first)
                    && !first.starts_with(char::is_numeric) =>
            {
                format!("{number}{joined}")
            }
            Some(_) => format!("{number}{times}{joined}"),
        }
    }

    fn relation(self, signs: Signs) -> &'static str {
        match signs {
            Signs::NEGATIVE => "<",
            Signs::POSITIVE => ">",
            Signs::ZERO => self.pick("=", "=="),
            Signs::AT_MOST_ZERO => self.pick("≤", "<="),
            Signs::AT_LEAST_ZERO => self.pick("≥", ">="),
            _ => self.pick("≠", "!="),
        }
    }
}

/// The left side less the right has these signs.
#[derive(Clone)]
struct Relation {
    left: String,
    signs: Signs,
    right: String,
}

impl Relation {
    fn turned(&self) -> Self {
        Self { left: self.right.clone(), signs: self.signs.flipped(), right: self.left.clone() }
    }

    fn direction(&self) -> i8 {
        i8::from(self.signs.has(1)) - i8::from(self.signs.has(-1))
    }

    /// Gives the lower bound and the upper, if the two bound one thing with letters from both sides.
    fn chained(&self, other: &Self) -> Option<[Self; 2]> {
        let [ones, others] = [self, other].map(|own| [own.clone(), own.turned()]);
        let (one, other) = ones.into_iter().cartesian_product(others).find(|(one, other)| {
            let has_letter = one.left.contains(char::is_alphabetic);
            has_letter && one.left == other.left && one.direction() * other.direction() < 0
        })?;
        Some(if one.direction() > 0 { [one, other] } else { [other, one] })
    }
}

fn degree((_, powers): &Term) -> usize {
    powers.iter().map(|(_, power)| power).sum()
}

impl Letters {
    fn write_terms(&self, mut terms: Vec<Term>, notation: Notation) -> String {
        terms.sort_by_key(|term| {
            (
                Reverse(degree(term)),
                term.1.iter().map(|&(letter, power)| (letter, Reverse(power))).collect_vec(),
            )
        });
        // As in `1 + d` and `3 − d`, a sum starts from a 1, or from a number that it takes from.
        let has_minus = terms.iter().any(|term| sign_of(&term.0) < 0);
        let leads = |number: &Integer| number.is_one() || has_minus && sign_of(number) > 0;
        if terms.last().is_some_and(|last| degree(last) == 0 && leads(&last.0)) {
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
        let write = |key: &(_, Vec<_>, _)| self.write_factored(sides, &key.1, notation);
        self.texts.borrow_mut().entry(key).or_insert_with_key(write).clone()
    }

    /// The sides are the numerator and the denominator, and each factor has its sign if that is known.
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

    /// Puts the terms on the sides where they are positive, with the plainer side on the left.
    fn balanced(
        &self,
        Condition { polynomial, signs }: &Condition,
        notation: Notation,
    ) -> Relation {
        let (gains, losses): (Vec<_>, Vec<_>) =
            polynomial.terms().into_iter().partition(|term| sign_of(&term.0) > 0);
        let losses = losses.into_iter().map(|(number, powers)| (-number, powers)).collect_vec();
        let rank = |side: &[Term]| {
            let first =
                side.iter().filter_map(|term| term.1.first()).map(|(letter, _)| *letter).min();
            (first.is_none(), side.len(), first)
        };
        let is_turned = rank(&losses) < rank(&gains);
        let [left, right] = if is_turned { [losses, gains] } else { [gains, losses] }
            .map(|side| self.write_terms(side, notation));
        Relation { left, signs: if is_turned { signs.flipped() } else { *signs }, right }
    }

    pub(super) fn write_plainly(&self, condition: &Condition, notation: Notation) -> String {
        const MOST_PARTS: usize = 200;
        if condition.polynomial.size() > MOST_PARTS {
            let names = condition.letters().into_iter().map(|letter| self.name(letter));
            return format!(
                "a long polynomial in {} is {} 0",
                names.format(", "),
                notation.relation(condition.signs)
            );
        }
        let Relation { left, signs, right } = self.balanced(condition, notation);
        format!("{left} {} {right}", notation.relation(signs))
    }

    fn write_equation(&self, polynomial: &Polynomial) -> String {
        self.write_plainly(&Condition::on(polynomial.clone(), Signs::ZERO), Notation::Book)
    }

    pub(super) fn irrational(&self, polynomial: &Polynomial) -> super::Fault {
        let equation = self.write_equation(polynomial);
        super::Fault::Irrational { equation, side: polynomial.clone().into() }
    }

    /// Solves for a letter where that reads better: for a `subject`, a lone letter, one that is
    /// multiplied by others, or one that stands against the power of a sum.
    fn relation(
        &self,
        condition: &Condition,
        subjects: &[Letter],
        notation: Notation,
    ) -> Decided<Relation> {
        let letters = condition
            .letters()
            .into_iter()
            .filter(|&letter| !Self::is_constant(letter))
            .collect_vec();
        let unknowns = letters.iter().copied().filter(|letter| !self.declared().contains(letter));
        let unknowns = unknowns.collect_vec();
        let subjects =
            if subjects.is_empty() && unknowns.len() == 1 { &unknowns } else { subjects };
        // A reply is to the latest move, so an earlier one is not solved for in its place.
        let latest = unknowns
            .last()
            .filter(|&&own| subjects.is_empty() && condition.polynomial.leading(own).is_constant());
        let mut best = None;
        for &letter in letters.iter().filter(|&letter| latest.is_none_or(|own| own == letter)) {
            let [rest, slope] = &condition.polynomial.coefficients(letter)[..] else { continue };
            let rank = subjects.iter().position(|&subject| subject == letter);
            let can_be = |signs| self.can_hold(&[Condition::on(slope.clone(), signs)]);
            let is_power =
                |(factor, power): &(Polynomial, usize)| *power > 1 && factor.term_count() > 1;
            if slope.is_constant()
                && letters.len() > 1
                && rank.is_none()
                && !rest.factors().powers.iter().any(is_power)
            {
                continue;
            }
            let signs = match (can_be(Signs::AT_MOST_ZERO)?, can_be(Signs::AT_LEAST_ZERO)?) {
                (false, _) => condition.signs,
                (_, false) => condition.signs.flipped(),
                _ => continue,
            };
            let right = self.write(&Formula::new(&-rest, slope), notation);
            // A letter from 0 to 1 is a discount or a probability, which is what a reader asks about.
            let is_share =
                !self.can_hold(&[Condition::above(&Formula::letter(letter), &Formula::ONE)])?;
            let key = (rank.is_none(), Reverse(rank), !is_share, right.chars().count());
            if best.as_ref().is_none_or(|(known, _)| key < *known) {
                best = Some((key, Relation { left: self.name(letter), signs, right }));
            }
        }
        Ok(best.map_or_else(|| self.balanced(condition, notation), |(_, relation)| relation))
    }

    /// Writes conditions that all hold. Two bounds on one thing make a chain.
    pub fn write_all(
        &self,
        conditions: &[Condition],
        subjects: &[Letter],
        notation: Notation,
    ) -> Decided<String> {
        let mut relations: Vec<Relation> = conditions
            .iter()
            .map(|one| {
                self.if_easy(
                    || self.relation(one, subjects, notation),
                    self.balanced(one, notation),
                )
            })
            .try_collect()?;
        let mut parts = Vec::new();
        while !relations.is_empty() {
            let one = relations.remove(0);
            let chains = relations.iter().enumerate();
            let mut chains = chains.filter_map(|(place, other)| Some((place, one.chained(other)?)));
            parts.push(match chains.next() {
                None => format!("{} {} {}", one.left, notation.relation(one.signs), one.right),
                Some((place, [low, high])) => {
                    relations.remove(place);
                    let [from, to] =
                        [low.signs.flipped(), high.signs].map(|signs| notation.relation(signs));
                    format!("{} {from} {} {to} {}", low.right, low.left, high.right)
                }
            });
        }
        Ok(if parts.is_empty() { "true".into() } else { parts.join(" and ") })
    }

    pub fn write_region(&self, region: &Region, notation: Notation) -> Decided<String> {
        let clauses: Vec<String> = region
            .clauses
            .iter()
            .map(|clause| self.write_all(clause, &[], notation))
            .try_collect()?;
        let is_plain = region.clauses.iter().all(|clause| clause.len() == 1);
        Ok(clauses.join(if is_plain { " or " } else { notation.pick(", or ", " or ") }))
    }

    /// Says where each condition on one letter that is not linear has its allowed boundaries.
    pub fn write_boundaries<'a>(
        &self,
        conditions: impl Iterator<Item = &'a Condition>,
    ) -> Decided<Vec<String>> {
        let mut notes = Vec::new();
        for polynomial in conditions.map(|condition| &condition.polynomial).unique() {
            let Ok(letter) = polynomial.letters().into_iter().exactly_one() else { continue };
            let mut places = Vec::new();
            for root in if polynomial.degree(letter) > 1 {
                self.constant_roots(polynomial, letter)?
            } else {
                Vec::new()
            } {
                if self.can_hold(&[Condition::equal(&Formula::letter(letter), &root)])? {
                    places
                        .push((self.nearby(&self.witness(), &root)?, self.write_constant(&root)?));
                }
            }
            if !places.is_empty() {
                let places = places
                    .into_iter()
                    .sorted()
                    .map(|(_, text)| format!("{} {text}", self.name(letter)));
                notes.push(format!(
                    "{} at {}",
                    self.write_equation(polynomial),
                    places.format(" and ")
                ));
            }
        }
        Ok(notes)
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
