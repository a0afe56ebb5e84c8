//! The lists that need no mixing: pure equilibria, Pareto-optimal profiles and loops.

use super::arguments::{check_result_size, game, pure_profile_value, two_player_game};
use super::equilibria::qualified;
use super::letters;
use super::{explain, layout};
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::Strategic;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::{Answer, Answered};
use crate::library::shared::claims::{computed, exact};
use crate::library::shared::wording::all_of;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::strategic::loops::{self, Step};
use crate::solve::strategic::pure::PureProfiles;
use crate::solve::strategic::{pareto, pure};
use itertools::Itertools;
use std::rc::Rc;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("pure_nash(g)", pure_nash)
            .with_letters(letters::pure_nash)
            .explained_with_letters(letters::explain::pure_nash)
            .explained(explain::pure_nash)
            .about(
                "The Nash equilibria in pure strategies, each `{player: move}`. In a zero-sum \
                 game they are the saddle points.",
            )
            .example("assert pure_nash([[4, 3], [1, 2]]) == [{row: 1, column: 2}]"),
        Builtin::new("pareto(g)", pareto)
            .with_letters(letters::pareto)
            .about(
                "The Pareto-optimal pure profiles: those that no other improves for one player \
                 without harming another.",
            )
            .example(
                "game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nassert {row: 2, column: \
                 2} not in pareto(dilemma)",
            ),
        Builtin::new("loops(g)", loops)
            .explained(explain::loops)
            .about(
                "The simple cycles of best responses in a two-player game, following every tie, \
                 each a list of `[player, move]`.",
            )
            .example("assert len(loops([[1, -1], [-1, 1]])[1]) == 4"),
    ]
}

fn profiles_value(game: &Strategic, profiles: &PureProfiles, what: &str) -> Result<Value> {
    check_result_size(profiles.len(), game.players.len(), what)?;
    Ok(Value::list(profiles.iter().map(|profile| pure_profile_value(game, profile))))
}

fn pure_nash(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let profiles = pure::pure_nash(&game.model, None, call.budget())?;
    Ok(profiles_value(&game, &profiles, "pure equilibria")?.shown_as(move |_| {
        if profiles.is_empty() {
            return Document::default().paragraph("There is no pure equilibrium.");
        }
        let claim = qualified(&game, all_of(profiles.len(), "pure equilibrium", "pure equilibria"));
        exact(layout::pure_equilibria(&game, &profiles), &profiles, &claim, [].iter())
    }))
}

fn pareto(call: &mut Call) -> Result<Value> {
    const PLURAL: &str = "Pareto-optimal profiles";
    let game = game(call)?;
    let profiles = pareto::pareto(&game.model, call.budget())?;
    Ok(profiles_value(&game, &profiles, PLURAL)?.shown_as(move |_| {
        let claim = all_of(profiles.len(), "Pareto-optimal profile", PLURAL);
        computed(layout::profiles(&game, &profiles), &claim, [].iter())
    }))
}

pub struct Loops {
    pub game: Rc<Strategic>,
    pub cycles: Vec<Vec<Step>>,
}

impl Answer for Loops {
    fn layout(&self, _: &Value) -> Document {
        let Self { game, cycles } = self;
        let step = |&(player, choice): &Step| {
            format!("{}: {}", game.players.name(player), game.moves[player].name(choice))
        };
        let lines =
            cycles.iter().take(MOST_ROWS).map(|cycle| cycle.iter().map(step).join(" → ") + " ↺");
        let claim = all_of(cycles.len(), "loop", "loops");
        left_out(Document::default().bullets(lines), cycles.len(), MOST_ROWS, "loops")
            .caption(format!("Each move is a best response to the one before; {claim}."))
    }
}

fn loops(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "best_responses")?;
    let cycles = loops::loops(&game.model, call.budget())?;
    check_result_size(cycles.len(), cycles.iter().map(Vec::len).max().unwrap_or(0), "loops")?;
    let steps = [0, 1].map(|player| {
        game.moves[player]
            .iter()
            .map(|choice| Value::list([&game.players[player], choice]))
            .collect_vec()
    });
    let cycle = |cycle: &Vec<Step>| {
        Value::list(cycle.iter().map(|&(player, choice)| &steps[player][choice]))
    };
    Ok(Value::list(cycles.iter().map(cycle)).with_answer(Loops { game, cycles }))
}
