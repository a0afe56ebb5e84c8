//! What the answers with letters or intervals have in common.

use std::rc::Rc;

use itertools::{Itertools, chain};

use super::answers::Answered;
use super::steps::{shown, step};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::{Labels, Moves};
use crate::eval::value::SET_HINT;
use crate::eval::{Call, Value};
use crate::math::algebra::{Condition, Decided, Formula, Letters, Notation, Point, Signs};
use crate::math::{Approximate, Failure};
use crate::model::formulas::{Interval, Lottery, Move};
use crate::render::numbers::{Writer, as_written, compact};

/// Turns the solvers' formulas into the values and the words of an answer.
#[derive(Clone)]
pub struct Teller {
    pub letters: Rc<Letters>,
    write: Writer,
}

impl Teller {
    /// It writes numbers as the game with these players is written.
    pub fn new(letters: Rc<Letters>, players: &Labels) -> Self {
        Self { letters, write: as_written(players) }
    }

    /// A number that is irrational becomes an approximate one.
    pub fn value(&self, formula: &Formula) -> Result<Value> {
        let (letters, formula) = (&self.letters, self.letters.plainest(formula));
        let (fixed, free): (Vec<_>, Vec<_>) =
            formula.letters().into_iter().partition(|&letter| Letters::is_constant(letter));
        if fixed.is_empty() {
            return Ok(Value::of_formula(formula, letters));
        } else if !free.is_empty() && letters.is(&formula, Signs::ZERO)? {
            return Ok(0usize.into());
        } else if !free.is_empty() {
            return Err(error!(
                Irrational,
                "the answer is no quotient of polynomials: it is {}",
                letters.book(&formula)
            )
            .help(SET_HINT));
        }
        match letters.closed_form(&formula)? {
            Some(surd) if surd.factor.is_zero() => Ok(surd.plain.into()),
            _ => {
                let near = letters.nearby(&letters.witness(), &formula)?.to_f64();
                Approximate::within(near, 2.0 * f64::EPSILON * near.abs()).try_into()
            }
        }
    }

    pub fn values<'a>(
        &self,
        labels: &Labels,
        formulas: impl IntoIterator<Item = &'a Formula>,
    ) -> Result<Value> {
        Ok(labels.paired(
            formulas.into_iter().map(|formula| self.value(formula)).collect::<Result<Vec<_>>>()?,
        ))
    }

    pub fn words(&self, formula: &Formula) -> String {
        let formula = self.letters.plainest(formula);
        match formula.as_number() {
            Some(number) if self.letters.declared().is_empty() => (self.write)(&number),
            // It will stand beside formulas, which have the longer sign.
            Some(number) => (self.write)(&number).replace('-', "−"),
            None => irrational_words(&formula, &self.letters)
                .unwrap_or_else(|| self.letters.book(&formula)),
        }
    }

    /// It leaves the equations of the case unused, so that a boundary reads as the cases beside it.
    pub fn words_throughout(&self, formula: &Formula) -> String {
        self.letters.under_givens(|| self.words(formula))
    }

    /// "always", "never" or "if a ≤ 1", among all the allowed values.
    pub fn where_it_holds(&self, condition: &Condition) -> Result<String> {
        let letters = &self.letters;
        let words = || -> Decided<String> {
            let own = std::slice::from_ref(condition);
            Ok(match letters.reduced(own)? {
                _ if !letters.can_hold(&[condition.negated()])? => "always".into(),
                Some(plain) if letters.can_hold(own)? => {
                    format!("if {}", letters.write_all(&plain, &[], Notation::Book)?)
                }
                _ => "never".into(),
            })
        };
        Ok(letters.under_givens(words)?)
    }

    pub fn cell(&self, formula: &Formula) -> Cell {
        Cell::text(self.words(formula))
    }

    pub fn move_value(&self, moves: &Moves, own: &Move) -> Result<Value> {
        match own {
            Move::Real(number) => self.value(number),
            Move::Listed(_) => Ok(moves.value_of(own, &self.letters)),
        }
    }

    /// A listed move is a mix in which it is certain, and a move on an interval is the bare number.
    pub fn move_as_mix(&self, moves: &Moves, own: &Move) -> Result<Value> {
        match (moves, own) {
            (Moves::Listed(labels), Move::Listed(made)) => {
                Ok(labels.paired((0..labels.len()).map(|place| usize::from(place == *made))))
            }
            _ => self.move_value(moves, own),
        }
    }

    pub fn move_words(&self, moves: &Moves, own: &Move) -> String {
        match own {
            Move::Real(number) => self.words(number),
            Move::Listed(place) => {
                moves.labels().map_or(String::new(), |labels| labels.name(*place))
            }
        }
    }

    /// "interval(0, 2.5)", or a list of moves.
    pub fn range_words(&self, moves: &Moves) -> String {
        match moves {
            Moves::Real(Interval { from, to }) => {
                format!(
                    "interval({})",
                    [from].into_iter().chain(to).map(|end| self.words(end)).join(", ")
                )
            }
            Moves::Listed(_) => moves.as_value(&self.letters).brief(),
        }
    }

    /// "hawk", or "hawk: v/c, dove: (c − v)/c"
    pub fn mix_words(&self, moves: &Labels, shares: &[Formula]) -> String {
        let used = shares
            .iter()
            .map(|share| Self { write: compact, ..self.clone() }.words(share))
            .enumerate()
            .filter(|(_, share)| share != "0")
            .collect_vec();
        let part = |(place, share): &(usize, String)| {
            if used.len() == 1 {
                moves.name(*place)
            } else {
                format!("{}: {share}", moves.name(*place))
            }
        };
        used.iter().map(part).join(", ")
    }

    /// Reads a mix of listed moves, a bare move, or a number in an interval.
    pub fn lottery(&self, given: &Value, moves: &Moves, whose: &str) -> Result<Lottery> {
        let letters = &self.letters;
        let (labels, shares) = match (moves, given) {
            (Moves::Real(interval), _) => {
                let number = given.formula(format_args!("{whose}, a move on an interval,"))?;
                if !letters.all_hold(&interval.bounds(&number))? {
                    let range = moves.as_value(letters).brief();
                    return Err(error!(
                        BadValue,
                        "{whose} is {}, which is outside {range}",
                        given.brief()
                    ));
                }
                return Ok(vec![(Move::Real(number), Formula::ONE)]);
            }
            (Moves::Listed(labels), Value::Map(shares)) if !labels.contains(given) => {
                (labels, shares)
            }
            (Moves::Listed(labels), _) => {
                return Ok(vec![(Move::Listed(labels.find(given, "move")?), Formula::ONE)]);
            }
        };
        let mut lottery = Lottery::new();
        for (label, given) in shares.iter() {
            let share = given.formula(format_args!("the probability of `{}`", label.label()))?;
            if letters.is(&share, Signs::NEGATIVE)? {
                return Err(error!(
                    BadMix,
                    "in {whose}, `{}` has the negative probability {}",
                    label.label(),
                    given.brief()
                ));
            }
            let own = Move::Listed(labels.find(label, "move")?);
            lottery.extend((!share.is_zero()).then_some((own, share)));
        }
        let total = lottery.iter().map(|(_, share)| share).sum();
        if !letters.holds(&Condition::equal(&total, &Formula::ONE))? {
            return Err(error!(
                BadMix,
                "the probabilities in {whose} add up to {}, not 1",
                letters.book(&total)
            ));
        }
        Ok(lottery)
    }
}

/// "√2 ≈ 1.41421" or "≈ 1.25992", if the formula's letters all stand for irrational numbers.
pub fn irrational_words(formula: &Formula, letters: &Letters) -> Option<String> {
    let is_fixed =
        formula.as_number().is_none() && formula.letters().into_iter().all(Letters::is_constant);
    let text = is_fixed.then(|| letters.write_constant(formula).ok())??;
    Some(text.trim_start_matches("= ").into())
}

/// "x = 1/2", or "x ≈ 0.79" where the words are those of an irrational number.
pub fn equation(name: &str, words: &str) -> String {
    format!("{name} {}{words}", if words.starts_with('≈') { "" } else { "= " })
}

pub fn printed(value: Value, document: Document) -> Value {
    value.shown_as(move |_| document.clone())
}

/// Closes an answer. An irrational number in it is proved, but only shown to a few digits.
pub fn claim(document: Document, value: &Value, claim: &str) -> Document {
    let is_exact = !value.without_letters().summary().has_approximate;
    document.caption(format!(
        "{}; {claim}.",
        if is_exact { "Exact" } else { "Proved, and approximate only in its decimals" }
    ))
}

pub fn continuum(things: &str, descriptions: &[String]) -> Diagnostic {
    error!(
        Undecided,
        "there is a continuum of {things}, so no list is complete: {}",
        descriptions.join("; and ")
    )
}

/// Each player has what they get, and the least upper bound of what they could.
pub fn regret_steps(
    teller: &Teller,
    players: &Labels,
    prospects: &[[Formula; 2]],
    regret: &Value,
) -> Document {
    let row = |(name, [earned, best]): (String, &[Formula; 2])| {
        let numbers = [earned, best, &(best - earned)].map(|own| teller.words(own));
        chain([name], numbers).map(Cell::text).collect()
    };
    step("What each player could gain")
        .table(["player", "gets", "could get", "gain"], players.names().zip(prospects).map(row))
        .paragraph("The regret is the largest of these gains.")
        .heading("The answer")
        .then(shown(regret))
}

pub fn unbounded(player: &str) -> Diagnostic {
    error!(NoBestMove, "`{player}` can gain without bound by deviating")
        .help("give the interval an upper end, or the payoff a cost")
}

/// The value with numbers for its formulas. One that is not rational there is left unset.
pub fn at_witness(value: &Value, witness: &Point) -> Value {
    value.map_formulas(&mut |formula| witness.value(formula).map_or(Value::Unset, Value::from))
}

/// Gives the answer only if the solver for plain numbers agrees at the witness of this case, where
/// the game is `game`. Lists may differ in order.
pub fn confirmed(call: &mut Call, game: Value, answer: Value) -> Result<Value> {
    let witness = call.letters().witness();
    let there = |value: &Value| at_witness(value, &witness);
    let is_rational = |value: &Value| {
        value.held_formulas().into_iter().all(|formula| witness.value(formula).is_some())
    };
    let in_order = |value: Value| {
        if let Value::List(items) = &value { Value::list(items.iter().sorted()) } else { value }
    };
    if !is_rational(&answer) {
        return Ok(answer);
    }
    // A failure there is no verdict on this answer, since that solver has limits of its own.
    let expected =
        call.rerun(|place, argument| if place == 0 { game.clone() } else { there(argument) });
    if expected.is_ok_and(|expected| in_order(expected) != in_order(there(&answer))) {
        return Err(
            Failure::Unverified("a case disagrees with the solver for plain numbers").into()
        );
    }
    Ok(answer)
}
