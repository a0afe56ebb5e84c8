//! The built-ins for repeated play.

pub mod evolution;
mod invasions;
mod layout;
mod letters;
mod matches;
pub mod population;
mod strategies;
mod sustaining;

use std::rc::Rc;

use crate::diagnostic::Result;
use crate::eval::value::Automaton;
use crate::eval::{Builtin, Call, Value};
use crate::solve::repeated::stock::STOCK;

/// Declares a stock automaton. It is a macro so that the example is put together at compile time.
macro_rules! stock {
    ($name:literal, $behaviour:literal) => {
        Builtin::constant($name, stock_automaton)
            .about(concat!("The automaton that ", $behaviour, "."))
            .example(concat!(
                "game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nmatch(dilemma, ",
                $name,
                ", alternator, rounds: 4)"
            ))
    };
}

pub fn builtins() -> Vec<Builtin> {
    let mut builtins = matches::builtins();
    builtins.extend([
        sustaining::builtin(),
        Builtin::new("automaton(start, play, next)", automaton)
            .about(
                "A strategy that remembers only a state, which begins as `start`. `play` is \
                 `state => move or mix`. `next` is `(state, mine, theirs) => state`, and gets the \
                 two moves of the last round.",
            )
            .example(
                "game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nlet mirror = automaton(1, \
                 play: last => last, next: (last, mine, theirs) => theirs)\nassert match(dilemma, \
                 mirror, always_defect, discount: 9/10).scores == [9, 14]",
            ),
        stock!("always_cooperate", "always plays the game's first move"),
        stock!("always_defect", "always plays the game's second move"),
        stock!("tit_for_tat", "cooperates, and then does what the other did last"),
        stock!("suspicious_tit_for_tat", "defects, and then does what the other did last"),
        stock!("tit_for_two_tats", "defects only after the other has defected twice in a row"),
        stock!("grim_trigger", "cooperates until the other defects, and then defects for ever"),
        stock!("pavlov", "cooperates at first, and after each round in which the two moves agreed"),
        stock!("alternator", "cooperates and defects by turns"),
        stock!("coin_flip", "cooperates or defects with equal probability in every round"),
    ]);
    builtins
}

fn stock_automaton(name: &str) -> Value {
    let stock = STOCK
        .iter()
        .find(|stock| stock.name == name)
        .expect("each constant names a stock automaton");
    Value::Automaton(Rc::new(Automaton::Stock(stock)))
}

fn automaton(call: &mut Call) -> Result<Value> {
    call.get("start", |start, _| start.check_key("a state"))?;
    let play = call.get("play", Value::function)?.clone();
    let next = call.get("next", Value::function)?.clone();
    Ok(Value::Automaton(Rc::new(Automaton::custom(call.value("start").clone(), play, next))))
}
