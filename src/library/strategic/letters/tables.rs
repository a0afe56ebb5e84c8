//! Values, dominance and the other questions about a table of formulas.

use itertools::{Itertools, chain};

use super::arguments::{Table, constant_sum_table, game, table, two_player_table};
use super::{layout, members};
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::{Labels, Lettered, Moves};
use crate::eval::{Call, Subject, Value};
use crate::library::shared::arguments::{per_player, player, takes_no_letters};
use crate::library::shared::letters::{claim, printed};
use crate::library::shared::wording::all_of;
use crate::library::strategic::dominance::dominance;
use crate::library::strategic::layout::usage_scope;
use crate::math::Failure;
use crate::math::algebra::linear::dot;
use crate::math::algebra::{Condition, Formula, Signs};
use crate::model::formulas::{Move, View};
use crate::solve::strategic::letters::zero_sum::Optimum;
use crate::solve::strategic::letters::{pure, zero_sum};

/// The player who is asked about, and their view of the game.
pub fn side(call: &Call, table: &Table) -> Result<(usize, View)> {
    let player = player(call, "player", &table.game.players)?;
    Ok((player, table.model.view(player)))
}

fn margin(call: &Call, parameter: &str) -> Result<Formula> {
    call.get(parameter, |value, role| match value.formula(role)? {
        margin if call.letters().is(&margin, Signs::NEGATIVE)? => {
            Err(error!(BadValue, "{role} cannot be negative, but it is {}", value.brief()))
        }
        margin => Ok(margin),
    })
}

pub fn moves(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let own = &game.moves[player(call, "player", &game.players)?];
    let labels =
        own.labels().ok_or_else(|| call.blame(Subject, takes_no_letters(call.name(), &game)))?;
    Ok(labels.listed())
}

pub fn value(call: &mut Call) -> Result<Value> {
    let table = constant_sum_table(call)?;
    let value = zero_sum::solve(&table.model.view(0), table.letters())?.value;
    table.confirmed(call, table.teller.value(&value)?)
}

pub fn minmax(call: &mut Call) -> Result<Value> {
    let table = two_player_table(call)?;
    let value = zero_sum::solve(&side(call, &table)?.1, table.letters())?.value;
    table.confirmed(call, table.teller.value(&value)?)
}

/// Finds optimal mixes, and proves that each guarantees the value throughout the case.
pub fn optimum(table: &Table) -> Result<Optimum> {
    let (view, letters) = (table.model.view(0), table.letters());
    let mut optimum = zero_sum::solve(&view, letters)?;
    if table.is_symmetric() {
        optimum.mixes[1] = optimum.mixes[0].clone();
    }
    let Optimum { value, mixes: [rows, columns] } = &optimum;
    let gains = view.iter().map(|row| Condition::above(&dot(row, columns), value));
    let losses = (0..columns.len())
        .map(|column| Condition::above(value, &dot(view.iter().map(|row| &row[column]), rows)));
    for fault in gains.chain(losses) {
        if letters.can_hold(&[fault])? {
            return Err(
                Failure::Unverified("a mix with letters does not guarantee the value").into()
            );
        }
    }
    Ok(optimum)
}

pub fn optimal_value(table: &Table, optimum: &Optimum) -> Result<(Value, Document)> {
    let value = super::equilibria::profile_value(table, &optimum.mixes)?;
    let row = |player: usize| {
        let mix = table.teller.mix_words(&table.moves[player], &optimum.mixes[player]);
        vec![Cell::text(table.game.players.name(player)), Cell::text(mix)]
    };
    let mixes = Document::default().table(["player", "plays"], (0..2).map(row));
    let document =
        claim(mixes, &value, &format!("the value is {}", table.teller.words(&optimum.value)));
    Ok((value, document))
}

pub fn optimal(call: &mut Call) -> Result<Value> {
    let table = constant_sum_table(call)?;
    let optimum = optimum(&table)?;
    let (value, document) = optimal_value(&table, &optimum)?;
    Ok(printed(value, document).showing(table.teller.value(&optimum.value)?))
}

pub fn usage(call: &mut Call) -> Result<Value> {
    let table = constant_sum_table(call)?;
    let (player, view) = side(call, &table)?;
    let tolerance = margin(call, "tolerance")?;
    if tolerance.is_zero() && members::are_wanted_of_mixes(&table, call)? {
        return members::usage(&table, player, call);
    }
    let ranges = zero_sum::usage(&view, &tolerance, table.letters())?;
    let ends = Labels::from_iter(["min", "max"].map(Value::from));
    let (teller, moves) = (&table.teller, &table.moves[player]);
    let values: Vec<Value> =
        ranges.iter().map(|range| teller.values(&ends, range)).try_collect()?;
    let words =
        ranges.iter().map(|range| range.each_ref().map(|end| teller.words(end))).collect_vec();
    let is_fixed = words.iter().all(|[least, most]| least == most);
    let titles = if is_fixed { &["share"][..] } else { &["at least", "at most"] };
    let row = |(name, ends): (String, [String; 2])| {
        chain([name], ends.into_iter().take(titles.len())).map(Cell::text).collect()
    };
    let header = chain([table.game.players.name(player)], titles.iter().map(ToString::to_string));
    let document = Document::default().table(header, moves.names().zip(words).map(row));
    let value = moves.paired(values);
    let document = claim(document, &value, &usage_scope(&teller.words(&tolerance)));
    table.confirmed(call, printed(value, document))
}

pub fn viable(call: &mut Call) -> Result<Value> {
    let table = constant_sum_table(call)?;
    let (player, view) = side(call, &table)?;
    let within = margin(call, "within")?;
    if within.is_zero() && members::are_wanted_of_mixes(&table, call)? {
        return members::viable(&table, player)?.confirmed(&table, call);
    }
    let viable = zero_sum::viable(&view, &within, table.letters())?;
    table.confirmed(call, table.moves[player].picked(&viable))
}

pub fn maximin(call: &mut Call) -> Result<Value> {
    let table = table(call)?;
    let (player, view) = side(call, &table)?;
    let (value, moves) = pure::maximin(&view, table.letters())?;
    table.confirmed(
        call,
        Value::map([
            ("value", table.teller.value(&value)?),
            ("moves", table.moves[player].picked(&moves)),
        ]),
    )
}

pub fn pareto(call: &mut Call) -> Result<Value> {
    let table = table(call)?;
    if members::are_wanted(&table, call)? {
        return members::pareto(&table)?.confirmed(&table, call);
    }
    let found = pure::pareto(&table.model, table.letters())?;
    let found = found
        .into_iter()
        .map(|profile| profile.into_iter().map(Move::Listed).collect_vec())
        .collect_vec();
    let all = all_of(found.len(), "Pareto-optimal profile", "Pareto-optimal profiles");
    let answer = layout::profiles(&table.game, &found, call.machine, |list, value| {
        claim(list, value, &all)
    })?;
    table.confirmed(call, answer)
}

pub fn dominant(call: &mut Call) -> Result<Value> {
    let table = table(call)?;
    let (player, view) = side(call, &table)?;
    let found = pure::dominant(&view, dominance(call)?, table.letters())?;
    table.confirmed(call, table.moves[player].picked(&found))
}

pub fn dominated(call: &mut Call) -> Result<Value> {
    let table = table(call)?;
    let (player, view) = side(call, &table)?;
    let how = dominance(call)?;
    if members::are_wanted(&table, call)? {
        return members::dominated(&table, player, how)?.confirmed(&table, call);
    }
    let found = zero_sum::dominated(&view, how, table.letters())?;
    table.confirmed(call, table.moves[player].picked(&found))
}

/// A game with no letter left in it is a plain one.
fn with_moves(table: &Table, kept: &[Vec<usize>]) -> Value {
    let labels = |(moves, kept): (&Labels, &Vec<usize>)| {
        kept.iter().map(|&choice| moves[choice].clone()).collect()
    };
    let moves = table.moves.iter().zip(kept).map(labels).collect_vec();
    plainest(Lettered::finite(
        &table.game.name,
        table.game.players.clone(),
        &moves,
        table.model.restricted(kept),
        table.letters(),
    ))
}

pub fn plainest(game: Lettered) -> Value {
    let is_plain = |table: &Table| {
        table.model.cells.iter().flatten().all(|payoff| payoff.as_number().is_some())
    };
    let plain =
        Table::new(&game.clone().into()).filter(is_plain).and_then(|table| table.at_witness());
    plain.map_or_else(|| game.into(), Value::from)
}

pub fn reduce(call: &mut Call) -> Result<Value> {
    let table = table(call)?;
    let rounds = zero_sum::rounds(&table.model, dominance(call)?, table.letters())?;
    Ok(with_moves(&table, &rounds[rounds.len() - 1]))
}

pub fn restrict(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let teller = crate::library::shared::letters::Teller::new(call.letters(), &game.players);
    let narrowed = |((own, name), given): ((&Moves, String), Option<&Value>)| {
        let Some(given) = given else { return Ok(own.clone()) };
        let is_one =
            given.as_items().is_none() || own.labels().is_some_and(|labels| labels.contains(given));
        let fewer = Moves::of(&if is_one && given.as_interval().is_none() {
            Value::list([given])
        } else {
            given.clone()
        })?;
        let members = match (&fewer, given) {
            (Moves::Listed(labels), _) => labels.iter().cloned().collect_vec(),
            (_, Value::Interval(ends))
                if ends[1].is_number()
                    || matches!(own, Moves::Real(whole) if whole.to.is_none()) =>
            {
                ends.iter().filter(|end| end.is_number()).cloned().collect()
            }
            _ => {
                return Err(error!(BadValue, "this interval reaches beyond the moves of `{name}`"));
            }
        };
        members.iter().try_for_each(|member| {
            teller.lottery(member, own, &format!("a move of `{name}`")).map(drop)
        })?;
        Ok(match (own, fewer) {
            (Moves::Listed(all), Moves::Listed(kept)) => {
                Moves::Listed(all.iter().filter(|label| kept.contains(*label)).cloned().collect())
            }
            (Moves::Listed(_), _) => {
                return Err(error!(
                    BadValue,
                    "the moves of `{name}` are listed, so they hold no interval"
                ));
            }
            (_, fewer) => fewer,
        })
    };
    let moves: Vec<Moves> = call.get("moves", |value, role| {
        game.moves
            .iter()
            .zip(game.players.names())
            .zip(per_player(value, role, &game.players)?)
            .map(narrowed)
            .collect()
    })?;
    let Some(table) = Table::new(&game) else {
        return game.with_moves(moves, call.machine).map(plainest);
    };
    let places = |(all, kept): (&Labels, &Moves)| {
        all.iter()
            .positions(|label| kept.labels().is_some_and(|kept| kept.contains(label)))
            .collect()
    };
    Ok(with_moves(&table, &table.moves.iter().zip(&moves).map(places).collect_vec()))
}
