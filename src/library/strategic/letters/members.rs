//! Prints a list whose cases are too many to read: each member once, under its own condition.

use itertools::{Itertools, chain};

use super::arguments::Table;
use super::equilibria::{equilibrium, lotteries, numbered, rows};
use super::layout;
use crate::diagnostic::Result;
use crate::document::{Block, Cell, Document};
use crate::eval::{Call, Machine, Value};
use crate::library::shared::letters::{at_witness, confirmed, printed};
use crate::math::algebra::{Condition, Letters, Notation};
use crate::model::formulas::Move;
use crate::solve::strategic::dominance::Dominance;
use crate::solve::strategic::letters::members::{self, Member};

/// The members of a list, and their layout.
pub struct Roll {
    members: Vec<Member<Value>>,
    pub document: Document,
}

/// Nobody reads the value, which only tells the layouts of two cases apart.
pub fn only_printed(document: Document) -> Value {
    let rows = document.blocks.iter().flat_map(|block| match block {
        Block::Table(table) => &table.rows[..],
        _ => &[],
    });
    printed(Value::list(rows.flatten().map(|cell| cell.text.as_str())), document)
}

/// Does work where the conditions hold, or in the whole case if it is hard to find a point there.
fn near<T>(
    conditions: &[Condition],
    letters: &Letters,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let restore = letters.checkpoint();
    let result = letters.if_easy(|| letters.assume(conditions), false).map(|_| work());
    restore(letters);
    result?
}

/// The words of a member, which its own equations shorten, and then those of its condition.
fn worded<T, W>(
    member: &Member<T>,
    letters: &Letters,
    words: impl FnOnce() -> Result<W>,
) -> Result<(W, [String; 2])> {
    let word = if member.is_exception { "unless" } else { "if" };
    let condition = if member.region.clauses.iter().all(Vec::is_empty) {
        ["always".into(), String::new()]
    } else {
        [word.into(), letters.write_region(&member.region, Notation::Book)?]
    };
    Ok((near(&member.shared_conditions(), letters, words)?, condition))
}

fn with_condition((cells, condition): (Vec<Cell>, [String; 2])) -> Vec<Cell> {
    chain(cells, [Cell::text(condition.join(" ").trim_end())]).collect()
}

impl Roll {
    /// `things` is in the plural.
    fn new(members: Vec<Member<Value>>, table: Document, things: &str) -> Self {
        let mut lead = format!("Each of the {things} is shown with its own condition.");
        if !members.iter().map(|member| member.equations() == 0).all_equal() {
            lead += " Those that hold only on a boundary come last.";
        }
        let document = match members.len() {
            0 => Document::default().paragraph(format!("There are no {things}.")),
            _ => Document::default()
                .paragraph(lead)
                .then(table)
                .caption("Exact; there are no others."),
        };
        Self { members, document }
    }

    /// Gives the answer only if the solver for plain numbers agrees at a point of each clause.
    pub fn confirmed(self, table: &Table, call: &mut Call) -> Result<Value> {
        let letters = table.letters();
        for clause in self.members.iter().flat_map(|member| &member.region.clauses) {
            near(clause, letters, || {
                let Some(game) = table.at_witness() else { return Ok(()) };
                let (witness, mut there) = (letters.witness(), Vec::new());
                for member in &self.members {
                    if member.holds_at(&witness, letters)? {
                        there.push(at_witness(&member.item, &witness));
                    }
                }
                confirmed(call, game.into(), Value::list(there.into_iter().sorted().dedup()))
                    .map(drop)
            })?;
        }
        Ok(only_printed(self.document))
    }
}

pub fn nash(table: &Table, machine: &mut Machine) -> Result<Roll> {
    let (game, letters) = (&table.game, table.letters());
    let (mut members, mut all) = (Vec::new(), Vec::new());
    for member in members::nash(&table.model, letters)? {
        let profile = lotteries(&member.item);
        let (rows, [word, condition]) = worded(&member, letters, || rows(game, &profile, machine))?;
        let condition = [word, condition, String::new()].map(Cell::text).to_vec();
        all.push(chain(rows, [condition]).collect());
        members.push(member.with(equilibrium(game, &profile, machine)?));
    }
    Ok(Roll::new(members, numbered(all), "extreme equilibria"))
}

pub fn symmetric_nash(table: &Table) -> Result<Roll> {
    let (teller, moves) = (&table.teller, &table.moves[0]);
    let (mut members, mut rows) = (Vec::new(), Vec::new());
    for member in members::symmetric_nash(&table.model.view(0), table.letters())? {
        let words = || Ok(vec![Cell::text(teller.mix_words(moves, &member.item[0]))]);
        rows.push(with_condition(worded(&member, table.letters(), words)?));
        let mix = teller.values(moves, &member.item[0])?;
        members.push(member.with(mix));
    }
    let document = Document::default().table(["mix", "holds"], rows);
    Ok(Roll::new(members, document, "extreme symmetric equilibria"))
}

fn profiles(table: &Table, found: Vec<Member<Vec<usize>>>, things: &str) -> Result<Roll> {
    let (mut members, mut rows) = (Vec::new(), Vec::new());
    for member in found {
        let moves = member.item.iter().copied().map(Move::Listed).collect_vec();
        let words = || Ok(layout::profile_row(&table.game, &moves, table.model.cell(&member.item)));
        rows.push(with_condition(worded(&member, table.letters(), words)?));
        members.push(member.with(layout::profile(&table.game, &moves)?));
    }
    let header = layout::profile_header(&table.game).chain(["holds".into()]);
    Ok(Roll::new(members, Document::default().table(header, rows), things))
}

pub fn pure_nash(table: &Table) -> Result<Roll> {
    profiles(table, members::pure_nash(&table.model, table.letters())?, "pure equilibria")
}

pub fn pareto(table: &Table) -> Result<Roll> {
    profiles(table, members::pareto(&table.model, table.letters())?, "Pareto-optimal profiles")
}

pub fn dominated(table: &Table, player: usize, how: Dominance) -> Result<Roll> {
    let (moves, mut members, mut rows) = (&table.moves[player], Vec::new(), Vec::new());
    for member in members::dominated(&table.model.view(player), how, table.letters())? {
        let own = member.item;
        let words = || Ok(vec![Cell::text(moves.name(own))]);
        rows.push(with_condition(worded(&member, table.letters(), words)?));
        members.push(member.with(moves[own].clone()));
    }
    Ok(Roll::new(
        members,
        Document::default().table(["move", "is dominated"], rows),
        "dominated moves",
    ))
}
