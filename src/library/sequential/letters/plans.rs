//! The strategic form of a game with letters. The plans are those of the same tree with any numbers.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::assignments;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::sequential::Replay;
use crate::eval::games::{Lettered, tabulate};
use crate::eval::{Call, Value};
use crate::library::sequential::built::unbuilt;
use crate::library::sequential::structure::plan_names;
use crate::library::shared::letters::Teller;
use crate::math::Rational;
use crate::model::formulas::Move;
use crate::model::sequential::SetId;
use crate::solve::sequential::letters::finite::Tree;
use crate::solve::sequential::reduced_form::Plans;
use crate::solve::sequential::reduced_form::full::full_form;

pub fn strategic(call: &mut Call) -> Result<Value> {
    let (game, is_reduced) = (unbuilt(call)?, call.get("reduced", Value::truth)?);
    let teller = Teller::new(call.letters(), &game.players);
    let (letters, replay) = (&teller.letters, &mut Replay::new(&game, call.machine));
    let tree = Tree::new(replay)?.ok_or_else(|| super::has_interval("strategic", &game))?;
    let shape = tree.with_numbers(&|_| Some(Rational::ONE)).expect("every formula has a number");
    let plans = Plans::new(&Arc::new(shape), letters.budget())?;
    let reduced = |player| plans.of(player).map(<[_]>::to_vec).collect_vec();
    let all = if is_reduced {
        (0..game.players.len()).map(reduced).collect()
    } else {
        full_form(&plans, letters.budget())?.strategies
    };
    let scenes: Vec<_> = tree.sets.values().map(|set| replay.scene(&set.history)).try_collect()?;
    let choice = |set: SetId, place| {
        let offer = scenes[set as usize].next.as_ref();
        offer.map_or(Value::Nothing, |(_, moves)| moves.value_of(&Move::Listed(place), letters))
    };
    let (moves, legend) = plan_names(
        &game.players,
        &plans.tree,
        &|player| all[player].iter().map(Vec::as_slice).collect(),
        &|set, _| assignments(&scenes[set as usize].seen, &teller),
        &choice,
    );
    let origin = |&(set, made): &(SetId, usize)| (plans.tree.graph.set(set).origin as usize, made);
    let table = tabulate(&moves, |profile| {
        letters.budget().check()?;
        let made = all.iter().zip(profile).flat_map(|(own, plan)| &own[plan]);
        let made = FxHashMap::from_iter(made.map(origin));
        Ok(tree.payoffs(0, &|set| made.get(&set).copied(), &|_| None))
    })?;
    let form = Lettered::finite(&game.name, game.players.clone(), &moves, table, letters);
    form.rules.replace(legend.into_iter().fold(Document::default(), Document::caption));
    Ok(form.into())
}
