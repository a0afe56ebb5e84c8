//! A strategic game with letters in its payoffs or with moves on intervals, and its lowering.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;

use super::payoff_rules::{each_payoff, single_payoff};
use super::payoff_tables::cell_span;
use super::strategic::MARGIN;
use super::{Game, Grid, Labels, Lowering, PayoffCode, Strategic, StrategicCode};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{At, Result, Span, error};
use crate::document::Document;
use crate::eval::code::{Closure, Node};
use crate::eval::machine::Machine;
use crate::eval::value::{Summary, Value};
use crate::math::Rational;
use crate::math::algebra::{Formula, Letters};
use crate::model::formulas::{Domain, FormulaGame, Interval, Move};
use crate::model::profiles::all_profiles;
use crate::solve::strategic::letters::intervals::Choice;
use crate::syntax::ast::{PayoffForm, PayoffStyle};

const MAX_CELLS: usize = 100_000;

#[derive(Clone, PartialEq)]
pub enum Moves {
    Listed(Labels),
    Real(Interval),
}

#[derive(Clone)]
pub struct Lettered {
    pub name: String,
    pub players: Labels,
    pub moves: Vec<Moves>,
    pub letters: Rc<Letters>,
    payoffs: Payoffs,
    /// This is printed below it. Where there is no table, `Machine::prepare_layout` fills it in.
    pub rules: RefCell<Document>,
}

#[derive(Clone, PartialEq)]
enum Payoffs {
    Table(FormulaGame),
    /// The span is that of the rule's parameters.
    Rule(Rc<Closure>, PayoffStyle, Span),
}

impl Moves {
    pub fn of(value: &Value) -> Result<Self> {
        let listed = || {
            Labels::of(value, "move").map(Self::Listed).map_err(|error| {
                match value.as_items().as_deref() {
                    Some([from, to]) if error.is_for_letters() => error.help(format!(
                        "for every number between them, write `interval({}, {})`",
                        from.brief(),
                        to.brief()
                    )),
                    _ => error,
                }
            })
        };
        value.as_interval().map_or_else(listed, |interval| Ok(Self::Real(interval)))
    }

    pub fn labels(&self) -> Option<&Labels> {
        if let Self::Listed(labels) = self { Some(labels) } else { None }
    }

    pub fn choice(&self, name: String) -> Choice {
        let labels = self.labels().cloned();
        let label = move |place| labels.as_ref().map(|own| own.name(place)).unwrap_or_default();
        Choice { name, domain: self.domain(), label: Rc::new(label) }
    }

    fn domain(&self) -> Domain {
        match self {
            Self::Listed(labels) => Domain::Listed(labels.len()),
            Self::Real(interval) => Domain::Real(interval.clone()),
        }
    }

    pub fn value_of(&self, own: &Move, letters: &Rc<Letters>) -> Value {
        match (self, own) {
            (Self::Listed(labels), Move::Listed(place)) => labels[*place].clone(),
            _ => Value::of_formula(own.number(), letters),
        }
    }

    pub fn as_value(&self, letters: &Rc<Letters>) -> Value {
        let end = |end: &Formula| Value::of_formula(end.clone(), letters);
        match self {
            Self::Listed(labels) => Value::list(labels.iter()),
            Self::Real(Interval { from, to }) => {
                Value::Interval(Rc::new([end(from), to.as_ref().map_or(Value::Nothing, end)]))
            }
        }
    }
}

/// The payoffs that one cell gives: one for each player, or only the first player's.
fn read_cell(cell: &Value, style: PayoffStyle, players: usize) -> Result<Vec<Formula>> {
    match style.form {
        PayoffForm::EachPlayer => {
            each_payoff(&cell.without_letters(), style, &mut vec![Rational::ZERO; players])?
        }
        _ => drop(single_payoff(&cell.without_letters(), style)?),
    }
    let items = cell.as_items().unwrap_or(std::slice::from_ref(cell).into());
    let mut payoffs = items
        .iter()
        .filter_map(Value::as_formula)
        .map(|own| if style.is_cost { -&own } else { own })
        .collect_vec();
    payoffs.extend((style.form == PayoffForm::ZeroSum).then(|| -&payoffs[0]));
    Ok(payoffs)
}

pub fn tabulate(
    moves: &[Labels],
    cell: impl FnMut(Vec<usize>) -> Result<Vec<Formula>>,
) -> Result<FormulaGame> {
    let shape = moves.iter().map(|own| own.len()).collect_vec();
    if shape.iter().copied().fold(1, usize::saturating_mul) > MAX_CELLS {
        return Err(error!(
            TooLarge,
            "a game with letters can have at most {} cells",
            grouped(MAX_CELLS)
        ));
    }
    Ok(FormulaGame { cells: all_profiles(&shape).map(cell).try_collect()?, shape })
}

impl Lettered {
    pub fn finite(
        name: &str,
        players: Labels,
        moves: &[Labels],
        table: FormulaGame,
        letters: &Rc<Letters>,
    ) -> Self {
        let written =
            |own: &Labels| Moves::Listed(own.clone().with_decimals(players.has_decimals()));
        let moves = moves.iter().map(written).collect();
        Self {
            name: name.into(),
            players,
            moves,
            letters: letters.clone(),
            payoffs: Payoffs::Table(table),
            rules: RefCell::default(),
        }
    }

    pub fn of_numbers(game: &Strategic, letters: &Rc<Letters>) -> Result<Self> {
        let payoffs = |profile: Vec<usize>| {
            Ok((0..profile.len())
                .map(|player| game.model.payoff(player, &profile).into())
                .collect())
        };
        Ok(Self::finite(
            &game.name,
            game.players.clone(),
            &game.moves,
            tabulate(&game.moves, payoffs)?,
            letters,
        ))
    }

    /// The game that a table of pairs stands for, or the zero-sum game of a table of numbers.
    pub fn of_table(table: &Value, letters: &Rc<Letters>) -> Result<Self> {
        let grid = Grid::new(table)?;
        let form =
            if grid.cell(0, 0).is_number() { PayoffForm::ZeroSum } else { PayoffForm::EachPlayer };
        let cells = grid.matrix(|cell| read_cell(cell, PayoffStyle { form, is_cost: false }, 2))?;
        let game = tabulate(&grid.headers, |at| Ok(cells[(at[0], at[1])].clone()))?;
        Ok(Self::finite("table", Labels::unnamed_players(), &grid.headers, game, letters))
    }

    /// A game has a table unless some moves are on an interval.
    pub fn table(&self) -> Option<&FormulaGame> {
        if let Payoffs::Table(table) = &self.payoffs { Some(table) } else { None }
    }

    /// The number of players who need looking at: under a symmetric rule, one stands for all.
    pub fn sides(&self) -> usize {
        match &self.payoffs {
            Payoffs::Rule(_, style, _)
                if style.form == PayoffForm::Symmetric && self.moves.iter().all_equal() =>
            {
                1
            }
            _ => self.players.len(),
        }
    }

    pub fn is_all_real(&self) -> bool {
        self.moves.iter().all(|own| own.labels().is_none())
    }

    /// The same rule on other moves. The game must have no table.
    pub fn with_moves(&self, moves: Vec<Moves>, machine: &mut Machine) -> Result<Self> {
        let game = Self { moves, ..self.clone() };
        let Some(labels) =
            game.moves.iter().map(|own| own.labels().cloned()).collect::<Option<Vec<_>>>()
        else {
            return Ok(game);
        };
        let table = tabulate(&labels, |profile| {
            game.payoffs(&profile.into_iter().map(Move::Listed).collect_vec(), machine)
        })?;
        Ok(Self { payoffs: Payoffs::Table(table), ..game })
    }

    /// Each move is named after its parameter, or else after its player.
    pub fn choices(&self) -> Vec<Choice> {
        let name = |player: usize| match &self.payoffs {
            Payoffs::Rule(rule, style, _)
                if let Some((first, _)) = rule.function().signature.parameters.first() =>
            {
                match rule.function().signature.parameters.get(player) {
                    Some((own, _)) if style.form != PayoffForm::Symmetric => own.clone(),
                    _ => first.clone() + &subscript(player + 1),
                }
            }
            _ => "x".to_string() + &subscript(player + 1),
        };
        self.moves.iter().enumerate().map(|(player, own)| own.choice(name(player))).collect()
    }

    pub fn payoffs(&self, profile: &[Move], machine: &mut Machine) -> Result<Vec<Formula>> {
        let (rule, style, span) = match &self.payoffs {
            Payoffs::Table(table) => {
                return Ok(table.cell(&profile.iter().map(Move::place).collect_vec()).into());
            }
            Payoffs::Rule(rule, style, span) => (rule, *style, *span),
        };
        let mut ask = |order: Vec<usize>| {
            let moves = order
                .into_iter()
                .map(|player| self.moves[player].value_of(&profile[player], &self.letters));
            let cell = machine.call(&Value::Closure(rule.clone()), moves, span)?;
            read_cell(&cell, style, profile.len()).at(rule.function().body.span)
        };
        if style.form != PayoffForm::Symmetric {
            return ask((0..profile.len()).collect());
        }
        let others = |player| {
            (0..profile.len())
                .filter(move |&other| other != player)
                .sorted_by_key(|&other| profile[other].place())
        };
        (0..profile.len())
            .map(|player| ask([player].into_iter().chain(others(player)).collect()))
            .flatten_ok()
            .collect()
    }

    pub(super) fn summary(&self) -> Summary {
        let rule = if let Payoffs::Rule(rule, ..) = &self.payoffs {
            Some(Value::Closure(rule.clone()))
        } else {
            None
        };
        Summary::opaque(rule.iter())
    }

    /// Its moves, and its payoffs if it has a table.
    pub(super) fn fields(&self) -> Vec<(&'static str, Value)> {
        let cell = |cell: &Vec<Formula>| {
            Value::list(cell.iter().map(|own| Value::of_formula(own.clone(), &self.letters)))
        };
        let payoffs =
            self.table().map(|table| ("payoffs", Value::list(table.cells.iter().map(cell))));
        [("moves", Value::list(self.moves.iter().map(|own| own.as_value(&self.letters))))]
            .into_iter()
            .chain(payoffs)
            .collect()
    }
}

pub(super) fn subscript(number: usize) -> String {
    number
        .to_string()
        .bytes()
        .filter_map(|digit| char::from_u32(0x2080 + u32::from(digit - b'0')))
        .collect()
}

/// The name does not count.
impl PartialEq for Lettered {
    fn eq(&self, other: &Self) -> bool {
        (&self.players, &self.moves, &self.payoffs)
            == (&other.players, &other.moves, &other.payoffs)
    }
}

impl From<Lettered> for Value {
    fn from(game: Lettered) -> Self {
        Game::Lettered(Rc::new(game)).into()
    }
}

impl Lowering<'_> {
    pub(super) fn lettered(&mut self, code: &StrategicCode) -> Result<Lettered> {
        let (name, players, letters) =
            (self.code.name.text.clone(), self.players.clone(), self.machine.letters.clone());
        let declared =
            self.declared_moves(code, |own, node| Moves::of(&own.eval(node)?).at(node.span))?;
        let listed = |own: &Option<Moves>| match own {
            Some(Moves::Real(_)) => {
                Err(error!(Clauses, "moves on an interval need a rule for their payoffs")
                    .help("write `payoffs(x, y) = …`"))
            }
            _ => Ok(own.as_ref().and_then(Moves::labels).cloned()),
        };
        let (moves, table) = match &code.payoffs {
            PayoffCode::Rule(style, node) => {
                let (rule, moves) = self.checked_rule(*style, node, declared)?;
                let payoffs = Payoffs::Rule(rule, *style, node.span);
                let rules = RefCell::default();
                return Lettered { name, players, moves: Vec::new(), letters, payoffs, rules }
                    .with_moves(moves, self.machine);
            }
            PayoffCode::Table(style, node) => self.formula_table(
                *style,
                node,
                &declared.iter().map(listed).collect::<Result<Vec<_>>>()?,
            )?,
            PayoffCode::Beats(beats) => {
                let (moves, gains) =
                    self.margins::<Formula>(beats, listed(&declared[0])?, |margin| {
                        margin.formula(MARGIN)
                    })?;
                let moves = [moves.clone(), moves];
                let table = tabulate(&moves, |at| {
                    Ok(vec![gains[(at[0], at[1])].clone(), gains[(at[1], at[0])].clone()])
                })?;
                (moves, table)
            }
        };
        Ok(Lettered::finite(&name, players, &moves, table, &letters))
    }

    fn formula_table(
        &mut self,
        style: PayoffStyle,
        node: &Node,
        declared: &[Option<Labels>],
    ) -> Result<([Labels; 2], FormulaGame)> {
        self.require_two_players("a table").at(node.span)?;
        let table = self.eval(node)?;
        let grid = Grid::new(&table).at(node.span)?;
        let (moves, order) = self.table_axes(&grid, style, node, declared)?;
        let cell = |row: usize, column: usize| {
            let place = [order[0][row], order[1][column]];
            read_cell(grid.cell(place[0], place[1]), style, 2)
                .map_err(|error| grid.in_cell(error, place).at(cell_span(node, place)))
        };
        let table = tabulate(&moves, |at| match style.form {
            PayoffForm::Symmetric => Ok([cell(at[0], at[1])?, cell(at[1], at[0])?].concat()),
            _ => cell(at[0], at[1]),
        })?;
        Ok((moves, table))
    }
}
