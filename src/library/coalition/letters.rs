//! Coalition games with letters, and plain ones that are asked about with letters.

use std::rc::Rc;

use itertools::Itertools;

use crate::diagnostic::wording::counted;
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::eval::{Call, Question, Value};
use crate::library::shared::answers;
use crate::library::shared::arguments::{limit, per_player};
use crate::library::shared::letters::{Teller, claim, confirmed, printed};
use crate::library::shared::wording::all_of;
use crate::math::algebra::{Condition, Formula};
use crate::model::coalition::{CoalitionGame, WorthTable, members};
use crate::solve::coalition::letters as solver;

const MAX_PLAYERS: usize = 12;
/// `solve` lists the worths and the core of at most this many players.
const MOST_REPORTED: usize = 4;

struct Worths {
    game: Rc<Coalitional>,
    /// These are the model's, so costs are negated.
    by_mask: Vec<Formula>,
    teller: Teller,
}

impl Worths {
    fn read(call: &mut Call) -> Result<Self> {
        let game = super::game(call)?;
        if game.players.len() > MAX_PLAYERS {
            return Err(error!(
                TooLarge,
                "with letters, a coalition game can have at most {MAX_PLAYERS} players"
            ));
        }
        let worth = |mask| game.formula(call.machine, &members(mask).collect_vec());
        let by_mask = (0..1 << game.players.len()).map(worth).try_collect()?;
        Ok(Self { teller: Teller::new(call.letters(), &game.players), game, by_mask })
    }

    /// Turns the model's number into the user's, or back.
    fn signed(&self, formula: &Formula) -> Formula {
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

    fn name(&self, mask: usize) -> String {
        self.game.coalition_name(&members(mask).collect_vec())
    }

    fn masks(&self) -> impl Iterator<Item = usize> {
        (1..self.by_mask.len()).sorted_by_key(|mask| mask.count_ones())
    }

    fn confirmed(&self, call: &mut Call, answer: Value) -> Result<Value> {
        let witness = self.teller.letters.witness();
        let Some(worths) = self.by_mask.iter().map(|worth| witness.value(worth)).collect() else {
            return Ok(answer);
        };
        let mut game = Coalitional::new(
            &self.game.name,
            self.game.players.clone(),
            CoalitionGame::Table(WorthTable::new(worths)),
        );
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

fn holds(
    call: &mut Call,
    conditions: impl FnOnce(&Worths, &Call) -> Result<Vec<Condition>>,
) -> Result<Value> {
    let worths = Worths::read(call)?;
    let truth = worths.teller.letters.all_hold(&conditions(&worths, call)?)?;
    worths.confirmed(call, truth.into())
}

pub fn in_core(call: &mut Call) -> Result<Value> {
    holds(call, |worths, call| {
        let share = |(name, given): (String, Option<&Value>)| {
            let given = given
                .ok_or_else(|| error!(Missing, "this allocation has no share for `{name}`"))?;
            Ok(worths.signed(&given.formula(format_args!("the share of `{name}`"))?))
        };
        let players = &worths.game.players;
        let shares: Vec<Formula> = call.get("allocation", |value, role| {
            players.names().zip(per_player(value, role, players)?).map(share).collect()
        })?;
        Ok(solver::in_core(&worths.by_mask, &shares))
    })
}

pub fn superadditive(call: &mut Call) -> Result<Value> {
    holds(call, |worths, _| Ok(solver::superadditive(&worths.by_mask)))
}

pub fn convex(call: &mut Call) -> Result<Value> {
    holds(call, |worths, _| Ok(solver::convex(&worths.by_mask)))
}

pub fn explain_shapley(call: &mut Call, question: &Question) -> Result<Document> {
    let worths = Worths::read(call)?;
    let players = &worths.game.players;
    let row = |player: usize| {
        let added = solver::contributions(&worths.by_mask, player)
            .into_iter()
            .map(|added| worths.teller.cell(&worths.signed(&added)));
        [Cell::text(players.name(player))].into_iter().chain(added).collect()
    };
    let header = ["player".to_string()]
        .into_iter()
        .chain((0..players.len()).map(|others| format!("joining {others}")));
    let steps = Document::default()
        .heading("What each player adds")
        .paragraph("Each cell is the average over the coalitions of that many others.");
    let steps = steps.table(header, (0..players.len()).map(row)).heading("The answer");
    Ok(steps.paragraph("Each place in the order of joining is equally likely, so a share is the mean of its row.").then(answers::layout(question.result)))
}

pub fn explain_core(call: &mut Call, question: &Question) -> Result<Document> {
    let worths = Worths::read(call)?;
    let line = |mask: usize| {
        let relation = if mask + 1 == worths.by_mask.len() {
            "="
        } else if worths.game.is_cost {
            "≤"
        } else {
            "≥"
        };
        let shares = members(mask)
            .map(|player| format!("x({})", worths.game.players.name(player)))
            .join(" + ");
        format!(
            "{shares} {relation} {}",
            worths.teller.words(&worths.signed(&worths.by_mask[mask]))
        )
    };
    let steps = Document::default()
        .heading("No coalition may do better alone")
        .bullets(worths.masks().take(crate::render::MOST_ROWS).map(line));
    Ok(steps.heading("The answer").then(answers::layout(question.result)))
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
