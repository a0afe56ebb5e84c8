//! Writes conditions, each solved for a letter where that reads better.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Notation;
use crate::math::algebra::polynomial::{Polynomial, Term};
use crate::math::algebra::{Condition, Decided, Fault, Formula, Letter, Letters, Region, Signs};
use crate::math::sign_of;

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

    /// Gives the lower bound and the upper, if the two bound one thing with letters from both
    /// sides.
    fn chained(&self, other: &Self) -> Option<[Self; 2]> {
        let [ones, others] = [self, other].map(|own| [own.clone(), own.turned()]);
        let (one, other) = ones.into_iter().cartesian_product(others).find(|(one, other)| {
            let has_letter = one.left.contains(char::is_alphabetic);
            has_letter && one.left == other.left && one.direction() * other.direction() < 0
        })?;
        Some(if one.direction() > 0 { [one, other] } else { [other, one] })
    }
}

/// The polynomial as `rest + slope · subject`, where the subject holds the letter and no other. A
/// subject with powers must have positive coefficients, and its slope must have letters.
fn separated(polynomial: &Polynomial, letter: Letter) -> Option<[Polynomial; 3]> {
    let coefficients = polynomial.coefficients(letter);
    let (rest, highest) = (coefficients[0].clone(), coefficients.last()?);
    if coefficients.len() == 2 {
        return Some([rest, highest.clone(), Polynomial::letter(letter)]);
    }
    let Formula { top: subject, bottom } = Formula::new(&(polynomial - &rest), highest);
    let slope = highest.divided_by(&bottom).filter(|slope| !slope.is_constant())?;
    let is_rising = subject.terms().iter().all(|term| sign_of(&term.0) > 0);
    let is_apart = subject.letters().len() == 1 && bottom.is_constant();
    (is_rising && is_apart).then_some([rest, slope, subject])
}

impl Letters {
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

    pub(in crate::math::algebra) fn write_plainly(
        &self,
        condition: &Condition,
        notation: Notation,
    ) -> String {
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

    pub(in crate::math::algebra) fn irrational(&self, polynomial: &Polynomial) -> Fault {
        let equation = self.write_equation(polynomial);
        Fault::Irrational { equation, side: polynomial.clone().into() }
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
            // A letter from 0 to 1 is a discount or a probability, which is what a reader asks about.
            let is_share = || {
                let above = Condition::above(&Formula::letter(letter), &Formula::ONE);
                self.can_hold(&[above]).map(|can| !can)
            };
            let is_subject = condition.polynomial.degree(letter) == 1 || is_share()?;
            let parts = is_subject.then(|| separated(&condition.polynomial, letter));
            let Some(Some([rest, slope, subject])) = &parts else { continue };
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
            let key = (rank.is_none(), Reverse(rank), !is_share()?, right.chars().count());
            if best.as_ref().is_none_or(|(known, _)| key < *known) {
                let left = self.write_terms(subject.terms(), notation);
                best = Some((key, Relation { left, signs, right }));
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
}
