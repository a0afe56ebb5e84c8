//! The lines of a report that say what holds for any moves, each with the moves where it does.

use std::rc::Rc;

use itertools::Itertools;

use super::letters::{equation, irrational_words};
use super::steps::MOST_LINES;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Likeness, Machine, Value};
use crate::math::algebra::{Condition, Decided, Fault, Formula, Letters, Notation, Signs};
use crate::model::formulas::{Domain, Move};
use crate::solve::strategic::letters::found::{Continuum, Found};
use crate::solve::strategic::letters::intervals::Choice;

/// The moves that some lines range over.
pub struct AnyMoves<'a> {
    pub choices: &'a [Choice],
    /// Nothing depends on the move of this choice.
    pub ignored: Option<usize>,
    /// These bound the letters of earlier moves.
    pub bounds: &'a [Condition],
}

impl AnyMoves<'_> {
    /// `topic` tells these lines from all others. Where `work` gives `None` nothing is said, and there
    /// are no lines if the listed moves are too many.
    pub fn lines(
        &self,
        topic: impl PartialEq + 'static,
        machine: &mut Machine,
        mut work: impl FnMut(&[Move], &mut Machine) -> Result<Option<Value>>,
        words: impl Fn(&Value) -> String,
    ) -> Result<Vec<String>> {
        let (letters, names) =
            (machine.letters.clone(), self.choices.iter().map(|own| own.name.clone()));
        letters.with_unknowns(&names.collect_vec(), |unknowns| {
            let (mut bounds, mut options) = (self.bounds.to_vec(), Vec::new());
            for (place, (choice, &unknown)) in self.choices.iter().zip(unknowns).enumerate() {
                options.push(match &choice.domain {
                    _ if self.ignored == Some(place) => vec![(choice.domain.first(), None)],
                    Domain::Listed(count) => {
                        let fixed =
                            |own| Some(format!("{} = {}", choice.name, (choice.label)(own)));
                        (0..*count).map(|own| (Move::Listed(own), fixed(own))).collect()
                    }
                    Domain::Real(interval) => {
                        bounds.extend(interval.bounds(&Formula::letter(unknown)));
                        vec![(Move::Real(Formula::letter(unknown)), None)]
                    }
                });
            }
            if options.iter().map(Vec::len).fold(1, usize::saturating_mul) > MOST_LINES {
                return Ok(Vec::new());
            }
            Machine::throughout(machine, topic, |machine| {
                let mut lines = Vec::new();
                for profile in options.iter().cloned().multi_cartesian_product() {
                    let (moves, fixed): (Vec<_>, Vec<_>) = profile.into_iter().unzip();
                    for (answer, region) in answers(&bounds, machine, |machine| {
                        work(&moves, machine).or_else(nothing_to_say)
                    })? {
                        // The comma keeps the listed moves apart from an "or" in the region.
                        let fixed = fixed.iter().flatten().join(" and ");
                        let parts = [Some(fixed).filter(|own| !own.is_empty()), region];
                        let conditions = parts.iter().flatten().join(", and if ");
                        let lead = if conditions.is_empty() { "" } else { ", if " };
                        lines.push(format!("{}{lead}{conditions}", words(&answer)));
                    }
                }
                Ok(lines)
            })
        })
    }
}

/// Lines leave out the values at which the game has a fault. The analysis itself tells of those.
pub fn nothing_to_say<T>(error: Diagnostic) -> Result<Option<T>> {
    if error.code == Code::Stopped { Err(error) } else { Ok(None) }
}

/// Each answer within the bounds, with its condition unless that always holds.
fn answers(
    bounds: &[Condition],
    machine: &mut Machine,
    work: impl FnMut(&mut Machine) -> Result<Option<Value>>,
) -> Result<Vec<(Value, Option<String>)>> {
    let (mut cases, letters) = (machine.explore_within(bounds, work)?, &machine.letters);
    // A boundary of which nothing is said is not worth a condition.
    let least = cases.iter().map(|case| machine.thinness(case)).min();
    cases.retain(|case| case.result.is_some() || Some(machine.thinness(case)) == least);
    letters.assuming(bounds, || {
        let mut answers = Vec::new();
        for (region, answer) in machine.regions(&cases)? {
            let text =
                (!region.is_everything()).then(|| letters.write_region(&region, Notation::Book));
            answers.push((answer, text.transpose()?));
        }
        Ok(answers)
    })
}

/// The payoff, or its derivative of this order in the move, which a single move does not have.
pub fn derivative(
    payoff: Formula,
    own: &Move,
    order: usize,
    letters: &Rc<Letters>,
) -> Option<Value> {
    let own = own.number().letters().into_iter().next();
    let fixes = |one: &Condition| one.signs == Signs::ZERO && own.is_some_and(|own| one.has(own));
    if order > 0 && letters.conditions().iter().any(fixes) {
        return None;
    }
    let derivative = (0..order).try_fold(payoff, |payoff, _| Some(payoff.derivative(own?)))?;
    Some(Value::of_formula(derivative, letters))
}

/// "∂u(row)/∂x"
pub fn derivative_symbol(player: &str, choice: &Choice, order: usize) -> String {
    match order {
        0 => format!("u({player})"),
        1 => format!("∂u({player})/∂{}", choice.name),
        _ => format!("∂²u({player})/∂{}²", choice.name),
    }
}

/// A listed move is the text of its name, and an irrational one is its words.
pub fn move_value(own: &Move, choice: &Choice, letters: &Rc<Letters>) -> Value {
    match own {
        Move::Listed(place) => (choice.label)(*place).into(),
        Move::Real(number) if let Some(words) = irrational_words(number, letters) => words.into(),
        Move::Real(number) => Value::of_formula(letters.plainest(number), letters),
    }
}

/// The list of the best moves and of each range of them, or else a text that says why there is none.
pub fn replies(found: Decided<Found>, choice: &Choice, letters: &Rc<Letters>) -> Result<Value> {
    let found = match found {
        Err(Fault::Irrational { equation, .. }) => {
            return Ok(format!("{} solves {equation}", choice.name).into());
        }
        Err(Fault::Undecided(_)) => return Ok("this could not be decided".into()),
        found => found?,
    };
    let point = |own: &Vec<Move>| move_value(&own[0], choice, letters);
    let ranges = found.continua.chunks(1).map(|range| descriptions(range, letters));
    Ok(Value::list(found.points.iter().map(point).chain(ranges)))
}

/// "x = 0 or any x > y"
pub fn replies_words(replies: &Value, name: &str) -> String {
    let reply = |reply: &Value| match reply.as_items().as_deref() {
        Some([range]) => format!("any {}", range.label()),
        _ => equation(name, &reply.label()),
    };
    match replies.as_items().as_deref() {
        None => replies.label(),
        Some([]) => "no move is best".into(),
        Some(replies) => listed(replies.iter().map(reply), "or"),
    }
}

/// The list of their texts. One on a boundary can join the cases beside it, since it carries its bounds.
pub fn descriptions(continua: &[Continuum], letters: &Rc<Letters>) -> Value {
    let bound = |(place, signs, end): &(usize, Signs, Formula)| {
        let sides = (-1..=1).map(|sign| signs.has(sign).into());
        Value::list(sides.chain([(*place).into(), Value::of_formula(end.clone(), letters)]))
    };
    let likeness = |Continuum { words, bounds }: &Continuum| match bounds {
        Some(bounds) => Value::list(bounds.iter().map(bound)),
        None => words.as_str().into(),
    };
    Value::list(continua.iter().map(|own| own.words.as_str()))
        .attach(Rc::new(Likeness(Value::list(continua.iter().map(likeness)))))
}
