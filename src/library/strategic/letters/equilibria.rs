//! Equilibria of games with letters or intervals.

use std::iter::repeat;
use std::rc::Rc;

use itertools::{Itertools, chain, izip};

use super::arguments::{Table, game, symmetric_table, two_player_table};
use super::{layout, members, replies};
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::{Labels, Lettered, Moves};
use crate::eval::{Call, Machine, Value};
use crate::library::shared::arguments::limit;
use crate::library::shared::letters::{Teller, claim, continuum, equation, printed};
use crate::library::shared::wording::all_of;
use crate::math::algebra::Formula;
use crate::model::formulas::{Lottery, Move};
use crate::solve::strategic::letters::found::Found;
use crate::solve::strategic::letters::intervals::with_pieces;
use crate::solve::strategic::letters::{Shares, equilibria, pure};

pub fn pure_equilibria(game: &Lettered, machine: &mut Machine) -> Result<Found> {
    let Some(table) = game.table() else {
        return with_pieces(
            &game.letters,
            &game.choices(),
            |moves| game.payoffs(moves, machine),
            |cut| Ok(cut.equilibria()?),
        );
    };
    let profiles = pure::pure_nash(table, &game.letters)?.into_iter();
    Ok(Found {
        points: profiles.map(|profile| profile.into_iter().map(Move::Listed).collect()).collect(),
        continua: Vec::new(),
    })
}

fn isolated(game: &Lettered, machine: &mut Machine) -> Result<Vec<Vec<Move>>> {
    let found = pure_equilibria(game, machine)?;
    let (mut continua, points) = (found.descriptions(), found.points);
    if continua.is_empty() {
        return Ok(points);
    }
    let teller = Teller::new(game.letters.clone(), &game.players);
    continua.extend(points.iter().map(|point| {
        let parts = izip!(game.choices(), &game.moves, point);
        let mut parts = parts
            .map(|(choice, moves, own)| equation(&choice.name, &teller.move_words(moves, own)));
        parts.join(", ")
    }));
    Err(continuum("equilibria", &continua).help("`solve` prints this description"))
}

pub fn pure_nash(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let table = Table::new(&game);
    if let Some(table) = &table
        && members::are_wanted(table, call)?
    {
        return members::pure_nash(table)?.confirmed(table, call);
    }
    let found = isolated(&game, call.machine)?;
    let answer = layout::profiles(&game, &found, call.machine, |table, value| match found.len() {
        0 => Document::default().paragraph("There is no pure equilibrium."),
        count => claim(table, value, &all_of(count, "pure equilibrium", "pure equilibria")),
    })?;
    table.map_or(Ok(answer.clone()), |table| table.confirmed(call, answer))
}

pub fn profile_value(table: &Table, mixes: &[Shares]) -> Result<Value> {
    let mixes: Vec<Value> = table
        .moves
        .iter()
        .zip(mixes)
        .map(|(moves, mix)| table.teller.values(moves, mix))
        .try_collect()?;
    Ok(table.game.players.paired(mixes))
}

pub fn lotteries(mixes: &[Shares]) -> Vec<Lottery> {
    let used = |mix: &Shares| {
        (0..)
            .map(Move::Listed)
            .zip(mix.iter().cloned())
            .filter(|(_, share)| !share.is_zero())
            .collect()
    };
    mixes.iter().map(used).collect()
}

pub fn certain(moves: &[Move]) -> Vec<Lottery> {
    moves.iter().map(|own| vec![(own.clone(), Formula::ONE)]).collect()
}

/// An equilibrium of a table recurs in many cases, with the same payoffs in each.
pub fn payoffs(
    game: &Lettered,
    profile: &[Lottery],
    machine: &mut Machine,
) -> Result<Rc<Vec<Formula>>> {
    let mut work = || replies::expected(game, profile, machine);
    let Some(table) = game.table() else { return work().map(Rc::new) };
    let support = |lottery: &Lottery| lottery.iter().map(|(own, _)| own.place()).collect();
    let supports = profile.iter().map(support).collect_vec();
    let mut key = table.restricted(&supports).cells.concat();
    for lottery in profile {
        key.extend(lottery.iter().map(|(_, share)| share.clone()).chain([lottery.len().into()]));
    }
    key.push(profile.len().into());
    game.letters.once(("payoffs", key), work)
}

/// Each listed move has its share.
fn shares(labels: &Labels, lottery: &Lottery) -> Shares {
    let share = |place| {
        lottery.iter().filter(|(own, _)| *own == Move::Listed(place)).map(|(_, share)| share).sum()
    };
    (0..labels.len()).map(share).collect()
}

/// `{mix, payoffs}`
pub fn equilibrium(game: &Lettered, profile: &[Lottery], payoffs: &[Formula]) -> Result<Value> {
    let teller = Teller::new(game.letters.clone(), &game.players);
    let mix = |(moves, lottery): (&Moves, &Lottery)| match moves.labels() {
        None => teller.move_value(moves, &lottery[0].0),
        Some(labels) => teller.values(labels, &shares(labels, lottery)),
    };
    let mixes: Vec<Value> = game.moves.iter().zip(profile).map(mix).try_collect()?;
    Ok(Value::map([
        ("mix", game.players.paired(mixes)),
        ("payoffs", teller.values(&game.players, payoffs)?),
    ]))
}

const HEADER: [&str; 3] = ["player", "plays", "payoff"];

/// Each player has a row under `HEADER`.
pub fn rows(game: &Lettered, profile: &[Lottery], payoffs: &[Formula]) -> Vec<Vec<Cell>> {
    let teller = Teller::new(game.letters.clone(), &game.players);
    let row = |(name, moves, lottery, payoff): (String, &Moves, &Lottery, &Formula)| {
        let plays = match moves.labels() {
            None => teller.move_words(moves, &lottery[0].0),
            Some(labels) => teller.mix_words(labels, &shares(labels, lottery)),
        };
        [name, plays, teller.words(payoff)].map(Cell::text).to_vec()
    };
    izip!(game.players.names(), &game.moves, profile, payoffs).map(row).collect()
}

/// The table of equilibria, each of which has its rows. They are numbered if there are several.
pub fn numbered(equilibria: Vec<Vec<Vec<Cell>>>) -> Document {
    if equilibria.len() < 2 {
        return Document::default().table(HEADER, equilibria.concat());
    }
    let rows = (1..).zip(equilibria).flat_map(|(number, rows)| {
        let numbers = chain([format!("{number}")], repeat(String::new()));
        numbers.zip(rows).map(|(number, row)| chain([Cell::text(number)], row).collect())
    });
    Document::default().table(chain([""], HEADER), rows)
}

/// The list of `{mix, payoffs}`, and its table.
pub fn listing(
    game: &Lettered,
    profiles: &[Vec<Lottery>],
    machine: &mut Machine,
) -> Result<(Value, Document)> {
    let (mut values, mut all) = (Vec::new(), Vec::new());
    for profile in profiles {
        let payoffs = payoffs(game, profile, machine)?;
        values.push(equilibrium(game, profile, &payoffs)?);
        all.push(rows(game, profile, &payoffs));
    }
    Ok((Value::list(values), numbered(all)))
}

/// Gives the player whose payoff is not strictly concave, if there is one.
pub fn first_not_concave(game: &Lettered, machine: &mut Machine) -> Result<Option<usize>> {
    with_pieces(
        &game.letters,
        &game.choices(),
        |moves| game.payoffs(moves, machine),
        |cut| Ok(cut.first_not_concave()?),
    )
}

pub fn nash(call: &mut Call) -> Result<Value> {
    let (game, limit) = (game(call)?, limit(call)?);
    let table = game.table().map(|_| two_player_table(call)).transpose()?;
    let mut found = match &table {
        Some(table) if limit.is_none() && members::are_wanted_of_mixes(table, call)? => {
            return members::nash(table, call.machine)?.confirmed(table, call);
        }
        Some(table) => equilibria::nash(&table.model, limit, &game.letters)?
            .iter()
            .map(|mixes| lotteries(mixes))
            .collect_vec(),
        None if let Some(player) = first_not_concave(&game, call.machine)? => {
            let name = game.players.name(player);
            let error = error!(
                NotApplicable,
                "the payoff of `{name}` is not strictly concave in their own move, so players might mix"
            );
            return Err(error.help("`pure_nash` finds the equilibria in which nobody mixes"));
        }
        None => isolated(&game, call.machine)?.iter().map(|moves| certain(moves)).collect(),
    };
    found.truncate(limit.unwrap_or(usize::MAX));
    let (value, document) = listing(&game, &found, call.machine)?;
    let document = match found.len() {
        0 => Document::default().paragraph("There is no equilibrium."),
        count if Some(count) == limit => claim(document, &value, "there may be other equilibria"),
        count => claim(document, &value, &all_of(count, "equilibrium", plural(&game))),
    };
    match table.filter(|_| limit.is_none()) {
        Some(table) => table.confirmed(call, printed(value, document)),
        None => Ok(printed(value, document)),
    }
}

pub fn plural(game: &Lettered) -> &'static str {
    if game.table().is_some() { "extreme equilibria" } else { "equilibria" }
}

fn mixes(table: &Table, found: &[Shares], words: [&str; 2]) -> Result<Value> {
    let values: Vec<Value> =
        found.iter().map(|mix| table.teller.values(&table.moves[0], mix)).try_collect()?;
    let (value, lines) =
        (Value::list(values), found.iter().map(|mix| table.teller.mix_words(&table.moves[0], mix)));
    let document = match found.len() {
        0 => Document::default().paragraph(format!("There is no {}.", words[0])),
        count => {
            claim(Document::default().bullets(lines), &value, &all_of(count, words[0], words[1]))
        }
    };
    Ok(printed(value, document))
}

pub fn symmetric_nash(call: &mut Call) -> Result<Value> {
    let (table, limit) = (symmetric_table(call)?, limit(call)?);
    if limit.is_none() && members::are_wanted_of_mixes(&table, call)? {
        return members::symmetric_nash(&table)?.confirmed(&table, call);
    }
    let found = equilibria::symmetric_nash(&table.model.view(0), limit, table.letters())?;
    if Some(found.len()) == limit {
        return mixes(
            &table,
            &found,
            ["symmetric equilibrium asked for", "symmetric equilibria asked for"],
        );
    }
    table.confirmed(
        call,
        mixes(&table, &found, ["symmetric equilibrium", "extreme symmetric equilibria"])?,
    )
}

pub fn ess(call: &mut Call) -> Result<Value> {
    let table = symmetric_table(call)?;
    let found = equilibria::stable_mixes(&table.model.view(0), table.letters())?;
    table.confirmed(
        call,
        mixes(&table, &found, ["evolutionarily stable mix", "evolutionarily stable mixes"])?,
    )
}
