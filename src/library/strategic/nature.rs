//! Decisions against nature.

use super::arguments::two_player_game;
use super::explain;
use super::zero_sum::best_value;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::Strategic;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::{Answer, Answered};
use crate::library::shared::arguments::distribution;
use crate::library::shared::claims::exact;
use crate::math::Rational;
use crate::model::mix::Mix;
use crate::render::numbers::payoff_cell;
use crate::solve::Checked;
use crate::solve::strategic::nature::{self, Advice, Criterion, Decision};
use std::rc::Rc;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("decide(table, optimism: 1/2, prior:)", decide)
            .explained(explain::decide)
            .about(
                "The best rows against nature, whose states are the columns, by each classic \
                 criterion: `{wald, maximax, savage, hurwicz, laplace}`, and `bayes` given a \
                 `prior` mix of the states. Each is `{value, moves}`; Savage's value is the \
                 regret.",
            )
            .example("assert decide([[20, 30], [75, 10]]).wald == {value: 20, moves: [1]}"),
    ]
}

/// The field that holds a criterion's advice, and what the criterion seeks.
pub fn described(criterion: Criterion) -> [&'static str; 2] {
    match criterion {
        Criterion::Wald => ["wald", "greatest worst case"],
        Criterion::Maximax => ["maximax", "greatest best case"],
        Criterion::Savage => ["savage", "least worst regret"],
        Criterion::Hurwicz => ["hurwicz", "greatest blend of best and worst"],
        Criterion::Laplace => ["laplace", "greatest average"],
        Criterion::Bayes => ["bayes", "greatest expected payoff"],
    }
}

pub struct Decided {
    pub game: Rc<Strategic>,
    pub optimism: Rational,
    pub prior: Option<Mix>,
    pub advice: Checked<Vec<Advice>>,
}

impl Answer for Decided {
    fn layout(&self, _: &Value) -> Document {
        let row = |Advice { criterion, best, .. }: &Advice| {
            let [name, aim] = described(*criterion).map(Cell::text);
            let moves =
                listed(best.moves.iter().map(|&choice| self.game.moves[0].name(choice)), "or");
            vec![name, aim, Cell::text(moves), payoff_cell(&self.game.players, &best.value)]
        };
        let table = Document::default()
            .table(["criterion", "seeks the", "choose", "value"], self.advice.iter().map(row));
        exact(table, &self.advice, "", self.advice.iter().map(|advice| &advice.best.value))
    }
}

fn decide(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "maximin")?;
    let optimism = call.get("optimism", |value, role| match value.exact(role)? {
        share if share.is_negative() || *share > Rational::ONE => {
            Err(error!(BadValue, "{role} must be from 0 to 1, but it is {}", value.brief()))
        }
        share => Ok(share.clone()),
    })?;
    let states = &game.moves[1];
    let prior = call.optional("prior", |value, _| {
        distribution(value, states, "the prior", |state| states.find(state, "column of the table"))
    })?;
    let decision =
        Decision { table: game.model.view(0), optimism: &optimism, prior: prior.as_deref() };
    let advice = nature::decide(&decision, call.budget())?;
    let field = |advice: &Advice| {
        (described(advice.criterion)[0], best_value(&game.moves[0], &advice.best))
    };
    Ok(Value::map(advice.iter().map(field)).with_answer(Decided { game, optimism, prior, advice }))
}
