//! The built-ins for repeated play.

pub mod evolution;
mod layout;
mod matches;
mod strategies;

use std::rc::Rc;

use crate::diagnostic::Result;
use crate::eval::value::Automaton;
use crate::eval::{Builtin, Call, Value};
use crate::solve::repeated::stock::{STOCK, Stock};

pub fn builtins() -> Vec<Builtin> {
    let mut builtins = matches::builtins();
    builtins.push(
        Builtin::new("automaton(start, play, next)", automaton)
            .about("A strategy with a state, which begins as `start`. `play` is `state => move or mix`, and `next` is `(state, mine, theirs) => state` on the last round's two moves.")
            .example("game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nlet mirror = automaton(1, play: last => last, next: (last, mine, theirs) => theirs)\nassert match(dilemma, mirror, always_defect, discount: 9/10).scores == [9, 14]"),
    );
    builtins.extend(STOCK.iter().map(|stock| {
        Builtin::constant(stock.name, stock_automaton).about(stock.about).example(example(stock))
    }));
    builtins
}

/// The library is built once, so the text may stay for good.
fn example(stock: &Stock) -> &'static str {
    format!(
        "game dilemma {{ symmetric payoffs = [[3, 0], [5, 1]] }}\nmatch(dilemma, {}, alternator, rounds: 4)",
        stock.name
    )
    .leak()
}

fn stock_automaton(name: &str) -> Value {
    let stock = STOCK.iter().find(|stock| stock.name == name).expect("the constants come from this table");
    Value::Automaton(Rc::new(Automaton::Stock(stock)))
}

fn automaton(call: &mut Call) -> Result<Value> {
    call.get(0, |start, _| start.check_key("a state"))?;
    let (play, next) = (call.get(1, Value::function)?.clone(), call.get(2, Value::function)?.clone());
    Ok(Value::Automaton(Rc::new(Automaton::custom(call.value(0).clone(), play, next))))
}
