//! Coalition games with letters, and plain ones that are asked about with letters.

use std::rc::Rc;

use itertools::Itertools;

use super::constructors::amounts;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::{Coalitional, Labels};
use crate::eval::{Call, Value};
use crate::library::shared::arguments::{limit, per_player};
use crate::library::shared::letters::{Teller, claim, confirmed, printed};
use crate::library::shared::wording::all_of;
use crate::math::algebra::{Condition, Formula, Signs};
use crate::model::coalition::{CoalitionGame, WorthTable, members};
use crate::solve::coalition::letters as solver;
use crate::solve::coalition::properties::Property;

const MAX_PLAYERS: usize = 12;
/// `solve` lists the worths and the core of at most this many players.
const MOST_REPORTED: usize = 4;

pub(super) struct Worths {
    pub game: Rc<Coalitional>,
    /// These are the model's, so costs are negated.
    pub by_mask: Vec<Formula>,
    pub teller: Teller,
}

fn check_size(players: &Labels) -> Result<()> {
    if players.len() <= MAX_PLAYERS {
        return Ok(());
    }
    Err(error!(TooLarge, "with letters, a coalition game can have at most {MAX_PLAYERS} players"))
}

impl Worths {
    pub fn read(call: &mut Call) -> Result<Self> {
        let game = super::game(call)?;
        check_size(&game.players)?;
        let worth = |mask| game.formula(call.machine, &members(mask).collect_vec());
        let by_mask = (0..1 << game.players.len()).map(worth).try_collect()?;
        Ok(Self { teller: Teller::new(call.letters(), &game.players), game, by_mask })
    }

    /// Turns the model's number into the user's, or back.
    pub fn signed(&self, formula: &Formula) -> Formula {
        if self.game.is_cost { -formula } else { formula.clone() }
    }

    fn allocation(&self, shares: &[Formula]) -> Result<Value> {
        self.teller.values(
            &self.game.players,
            &shares.iter().map(|share| self.signed(share)).collect_vec(),
        )
    }

    fn table<'a>(&self, allocations: impl IntoIterator<Item = &'a Vec<Formula>>) -> Document {
        let row = |shares: &Vec<Formula>| {
            shares.iter().map(|share| self.teller.cell(&self.signed(share))).collect()
        };
        Document::default().table(self.game.players.names(), allocations.into_iter().map(row))
    }

    pub fn name(&self, mask: usize) -> String {
        self.game.coalition_name(&members(mask).collect_vec())
    }

    pub fn masks(&self) -> impl Iterator<Item = usize> {
        (1..self.by_mask.len()).sorted_by_key(|mask| mask.count_ones())
    }

    /// The argument `allocation`, in the model's terms.
    pub fn shares(&self, call: &Call) -> Result<Vec<Formula>> {
        let share = |(name, given): (String, Option<&Value>)| {
            let given = given
                .ok_or_else(|| error!(Missing, "this allocation has no share for `{name}`"))?;
            Ok(self.signed(&given.formula(format_args!("the share of `{name}`"))?))
        };
        let players = &self.game.players;
        call.get("allocation", |value, role| {
            players.names().zip(per_player(value, role, players)?).map(share).collect()
        })
    }

    /// The game at the witness of this case, unless that is irrational.
    pub fn at_witness(&self) -> Option<CoalitionGame> {
        let witness = self.teller.letters.witness();
        let worths =
            self.by_mask.iter().map(|worth| witness.value(worth)).collect::<Option<_>>()?;
        Some(CoalitionGame::Table(WorthTable::new(worths)))
    }

    fn meet(&self, call: &mut Call, conditions: &[Condition]) -> Result<Value> {
        self.confirmed(call, self.teller.letters.all_hold(conditions)?.into())
    }

    fn confirmed(&self, call: &mut Call, answer: Value) -> Result<Value> {
        let Some(model) = self.at_witness() else { return Ok(answer) };
        let mut game = Coalitional::new(&self.game.name, self.game.players.clone(), model);
        game.is_cost = self.game.is_cost;
        confirmed(call, game.into(), answer)
    }

    fn core(&self, limit: Option<usize>) -> Result<(Value, Document)> {
        let vertices = solver::core(&self.by_mask, limit, &self.teller.letters)?;
        let value = Value::list(
            vertices.iter().map(|vertex| self.allocation(vertex)).collect::<Result<Vec<_>>>()?,
        );
        let document = match vertices.len() {
            0 => Document::default().paragraph("The core is empty."),
            count if Some(count) == limit => {
                claim(self.table(&vertices), &value, "there may be other vertices")
            }
            count => claim(
                self.table(&vertices),
                &value,
                &all_of(count, "point of the core", "vertices of the core"),
            ),
        };
        Ok((value, document))
    }
}

/// The game in which a coalition's worth follows from the total of its members' amounts, that of all, and
/// the argument that names a part of that.
fn by_totals(
    call: &Call,
    noun: &str,
    (name, signs): (&'static str, Signs),
    worth: impl Fn(Formula, &Formula, &Formula) -> Result<Formula>,
) -> Result<Value> {
    let letters = call.letters();
    let (players, amounts) = amounts(call, noun, |given, role| {
        let amount = given.formula(role)?;
        letters.is(&amount, Signs::NEGATIVE).map(|sign| (amount, sign)).map_err(Into::into)
    })?;
    check_size(&players)?;
    let total = amounts.iter().sum();
    let part = part_of(call, name, &total, signs)?;
    let worth = |mask| {
        let own = members(mask).map(|player| &amounts[player]).sum();
        Ok(Value::of_formula(worth(own, &total, &part)?, &letters))
    };
    let worths = (0..1 << players.len()).map(worth).collect::<Result<_>>()?;
    Ok(Coalitional::of_worths(call.name(), players, worths).into())
}

/// Fails unless the argument lies within the total of the amounts.
fn part_of(call: &Call, name: &'static str, total: &Formula, signs: Signs) -> Result<Formula> {
    call.get(name, |given, role| {
        let (part, letters) = (given.formula(role)?, call.letters());
        if letters.all_hold(&[Condition::new(&part, signs), Condition::at_least(total, &part)])? {
            return Ok(part);
        }
        let (least, total) = (if signs.has(0) { "at least" } else { "above" }, letters.book(total));
        Err(error!(BadValue, "the {name} must be {least} 0, and at most the total of {total}"))
    })
}

pub fn voting(call: &mut Call) -> Result<Value> {
    by_totals(call, "weight", ("quota", Signs::POSITIVE), |own, _, quota| {
        Ok(usize::from(call.letters().holds(&Condition::at_least(&own, quota))?).into())
    })
}

pub fn bankruptcy(call: &mut Call) -> Result<Value> {
    by_totals(call, "claim", ("estate", Signs::AT_LEAST_ZERO), |own, total, estate| {
        let left = own + estate - total;
        Ok(if call.letters().is(&left, Signs::AT_MOST_ZERO)? { Formula::ZERO } else { left })
    })
}

pub fn worth(call: &mut Call) -> Result<Value> {
    let game = super::game(call)?;
    let coalition = call.get("coalition", |value, _| game.players.coalition(value))?;
    let worth = game.formula(call.machine, &coalition)?;
    Teller::new(call.letters(), &game.players).value(&if game.is_cost { -&worth } else { worth })
}

pub fn shapley(call: &mut Call) -> Result<Value> {
    if !call.is_absent("samples") {
        return Err(call.blame(
            "samples",
            error!(NeedsNumbers, "a game with letters cannot be sampled")
                .help("leave `samples` out"),
        ));
    }
    let worths = Worths::read(call)?;
    let shares = solver::shapley(&worths.by_mask);
    let value = worths.allocation(&shares)?;
    let document = claim(worths.table([&shares]), &value, "the Shapley value");
    worths.confirmed(call, printed(value, document))
}

pub fn core(call: &mut Call) -> Result<Value> {
    let (worths, limit) = (Worths::read(call)?, limit(call)?);
    let answer = worths.core(limit).map(|(value, document)| printed(value, document))?;
    if limit.is_some() { Ok(answer) } else { worths.confirmed(call, answer) }
}

pub fn in_core(call: &mut Call) -> Result<Value> {
    let worths = Worths::read(call)?;
    let shares = worths.shares(call)?;
    worths.meet(call, &solver::in_core(&worths.by_mask, &shares))
}

pub fn has(call: &mut Call, property: Property) -> Result<Value> {
    let worths = Worths::read(call)?;
    worths.meet(call, &solver::having(&worths.by_mask, property))
}

pub fn report(call: &mut Call) -> Result<Value> {
    let worths = Worths::read(call)?;
    let (game, shares) = (&worths.game, solver::shapley(&worths.by_mask));
    let is_small = game.players.len() <= MOST_REPORTED;
    let mut document = Document::default().heading(format!(
        "{}: {}",
        game.name,
        counted(game.players.len(), "player")
    ));
    if is_small {
        let row = |mask: usize| {
            [worths.name(mask), worths.teller.letters.book(&worths.signed(&worths.by_mask[mask]))]
                .map(Cell::text)
                .to_vec()
        };
        document = document.table(
            ["coalition", if game.is_cost { "cost" } else { "worth" }],
            worths.masks().map(row),
        );
    }
    document = document.paragraph("The Shapley value:").then(worths.table([&shares]));
    let total = worths.teller.value(&worths.signed(&worths.by_mask[worths.by_mask.len() - 1]))?;
    let mut fields = vec![("worth", total), ("shapley", worths.allocation(&shares)?)];
    if is_small {
        let (vertices, core) = worths.core(None)?;
        document =
            document.paragraph("The core, in which no coalition does better alone:").then(core);
        fields.push(("core", vertices));
    }
    let shown = |worth: &Formula| Value::of_formula(worth.clone(), &worths.teller.letters);
    let core = if is_small { "" } else { "; and the core, which `core` gives" };
    Ok(printed(
        Value::map(fields),
        document.caption(format!(
            "Left out: the nucleolus, which needs numbers for the letters{core}."
        )),
    )
    .showing(Value::list([Value::list(worths.by_mask.iter().map(shown))])))
}
