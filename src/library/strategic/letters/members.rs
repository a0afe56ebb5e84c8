//! Prints a list whose cases are too many to read: each member once, under its own condition.

use itertools::{Itertools, chain};

use super::arguments::Table;
use super::equilibria::{equilibrium, lotteries, numbered, payoffs, rows};
use super::layout;
use crate::diagnostic::Result;
use crate::document::{Cell, Document};
use crate::eval::{Call, Machine, Value};
use crate::library::shared::letters::{at_witness, confirmed, printed};
use crate::math::algebra::{Formula, Letters, Notation};
use crate::model::formulas::Move;
use crate::render::markdown::markdown;
use crate::solve::strategic::dominance::Dominance;
use crate::solve::strategic::letters::Shares;
use crate::solve::strategic::letters::members::{self, Member};

/// The members for a table up to this size take a fraction of a second, or few seconds at worst.
const MOST_CELLS: usize = 25;
/// The checks of one list solve tables with this many cells in all.
const MOST_CHECKED_CELLS: usize = 100_000;

/// The members of a list, and their layout.
pub struct MemberTable {
    members: Vec<Member<Value>>,
    pub document: Document,
}

/// Nobody reads the value, which only tells the layouts of two cases apart.
pub fn only_printed(document: Document) -> Value {
    printed(Value::list([markdown(&document)]), document)
}

/// Whether a list of profiles or of moves is to be printed by member. With one letter the cases lie
/// along a line, so slow ones are not given up.
pub fn are_wanted(table: &Table, call: &mut Call) -> Result<bool> {
    let cells = &table.model.cells;
    let has_one_letter = || cells.iter().flatten().flat_map(Formula::letters).all_equal();
    call.offer_members(&table.model, cells.len() <= MOST_CELLS && !has_one_letter())
}

/// The same for a list that is made of extreme mixes, of which a large table has too many.
pub fn are_wanted_of_mixes(table: &Table, call: &mut Call) -> Result<bool> {
    Ok(table.model.cells.len() <= MOST_CELLS && are_wanted(table, call)?)
}

/// The words of a member, which its own equations shorten, and then those of its condition.
fn worded<T, W>(
    member: &Member<T>,
    letters: &Letters,
    words: impl FnOnce() -> Result<W>,
) -> Result<(W, Cell)> {
    let word = if member.is_exception { "unless" } else { "if" };
    let doubt = if member.is_in_doubt { " (which may never hold)" } else { "" };
    let condition = if member.region.clauses.iter().all(Vec::is_empty) {
        "always".into()
    } else {
        format!("{word} {}{doubt}", letters.write_region(&member.region, Notation::Book)?)
    };
    Ok((letters.assuming_if_easy(&member.shared_conditions(), words)?, Cell::text(condition)))
}

fn with_condition((cells, condition): (Vec<Cell>, Cell)) -> Vec<Cell> {
    chain(cells, [condition]).collect()
}

impl MemberTable {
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
        self.confirmed_as(table, call, &Value::from_items)
    }

    /// `answer` makes that solver's answer of the members that hold.
    fn confirmed_as(
        self,
        table: &Table,
        call: &mut Call,
        answer: &dyn Fn(Vec<Value>) -> Value,
    ) -> Result<Value> {
        let letters = table.letters();
        let clauses = self.members.iter().flat_map(|member| &member.region.clauses);
        for clause in clauses.take(MOST_CHECKED_CELLS / table.model.cells.len()) {
            letters.assuming_if_easy(clause, || {
                let Some(game) = table.at_witness() else { return Ok(()) };
                let (witness, mut there) = (letters.witness(), Vec::new());
                for member in &self.members {
                    if member.holds_at(&witness, letters)? {
                        there.push(at_witness(&member.item, &witness));
                    }
                }
                confirmed(call, game.into(), answer(there.into_iter().sorted().dedup().collect()))
                    .map(drop)
            })?;
        }
        Ok(only_printed(self.document))
    }
}

pub fn nash(table: &Table, machine: &mut Machine) -> Result<MemberTable> {
    let (game, letters) = (&table.game, table.letters());
    let (mut members, mut all) = (Vec::new(), Vec::new());
    for member in members::nash(&table.model, letters)? {
        let profile = lotteries(&member.item);
        let payoffs = payoffs(game, &profile, machine)?;
        let (rows, condition) = worded(&member, letters, || Ok(rows(game, &profile, &payoffs)))?;
        all.push(chain(rows, [vec![Cell::text("holds"), condition, Cell::default()]]).collect());
        members.push(member.with(equilibrium(game, &profile, &payoffs)?));
    }
    Ok(MemberTable::new(members, numbered(all), "extreme equilibria"))
}

fn mixes(
    table: &Table,
    player: usize,
    found: Vec<Member<Vec<Shares>>>,
    things: &str,
) -> Result<MemberTable> {
    let (teller, moves) = (&table.teller, &table.moves[player]);
    let (mut members, mut rows) = (Vec::new(), Vec::new());
    for member in found {
        let words = || Ok(vec![Cell::text(teller.mix_words(moves, &member.item[0]))]);
        rows.push(with_condition(worded(&member, table.letters(), words)?));
        let mix = teller.values(moves, &member.item[0])?;
        members.push(member.with(mix));
    }
    Ok(MemberTable::new(members, Document::default().table(["mix", "holds"], rows), things))
}

pub fn symmetric_nash(table: &Table) -> Result<MemberTable> {
    let found = members::symmetric_nash(&table.model.view(0), table.letters())?;
    mixes(table, 0, found, "extreme symmetric equilibria")
}

/// The ranges of the shares have far more cases than the mixes that reach their ends.
pub fn usage(table: &Table, player: usize, call: &mut Call) -> Result<Value> {
    let found = members::optimal(&table.model.view(player), table.letters())?;
    let things = format!("extreme optimal mixes of {}", table.game.players.name(player));
    let mut listed = mixes(table, player, found, &things)?;
    listed.document = listed.document.caption(
        "A move's usage runs from its least to its greatest share among the mixes that hold.",
    );
    let moves = &table.moves[player];
    listed.confirmed_as(table, call, &|mixes| {
        let range = |choice: usize| {
            let shares =
                mixes.iter().filter_map(|mix| mix.entries("a mix").ok()?.get(&moves[choice]));
            let ends = [("min", shares.clone().min()), ("max", shares.max())];
            Value::map(ends.into_iter().filter_map(|(end, share)| Some((end, share?.clone()))))
        };
        moves.paired((0..moves.len()).map(range))
    })
}

fn profiles(table: &Table, found: Vec<Member<Vec<usize>>>, things: &str) -> Result<MemberTable> {
    let (mut members, mut rows) = (Vec::new(), Vec::new());
    for member in found {
        let moves = member.item.iter().copied().map(Move::Listed).collect_vec();
        let words = || Ok(layout::profile_row(&table.game, &moves, table.model.cell(&member.item)));
        rows.push(with_condition(worded(&member, table.letters(), words)?));
        members.push(member.with(layout::profile(&table.game, &moves)?));
    }
    let header = layout::profile_header(&table.game).chain(["holds".into()]);
    Ok(MemberTable::new(members, Document::default().table(header, rows), things))
}

pub fn pure_nash(table: &Table) -> Result<MemberTable> {
    profiles(table, members::pure_nash(&table.model, table.letters())?, "pure equilibria")
}

pub fn pareto(table: &Table) -> Result<MemberTable> {
    profiles(table, members::pareto(&table.model, table.letters())?, "Pareto-optimal profiles")
}

/// `quality` is what the moves are, as "viable".
fn moves(
    table: &Table,
    player: usize,
    found: Vec<Member<usize>>,
    quality: &str,
) -> Result<MemberTable> {
    let (moves, mut members, mut rows) = (&table.moves[player], Vec::new(), Vec::new());
    for member in found {
        let own = member.item;
        let words = || Ok(vec![Cell::text(moves.name(own))]);
        rows.push(with_condition(worded(&member, table.letters(), words)?));
        members.push(member.with(moves[own].clone()));
    }
    let header = [table.game.players.name(player), format!("is {quality}")];
    Ok(MemberTable::new(
        members,
        Document::default().table(header, rows),
        &format!("{quality} moves"),
    ))
}

pub fn dominated(table: &Table, player: usize, how: Dominance) -> Result<MemberTable> {
    let found = members::dominated(&table.model.view(player), how, table.letters())?;
    moves(table, player, found, "dominated")
}

pub fn viable(table: &Table, player: usize) -> Result<MemberTable> {
    moves(table, player, members::viable(&table.model.view(player), table.letters())?, "viable")
}
