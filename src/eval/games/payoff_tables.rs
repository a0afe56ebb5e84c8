//! Lowers a table of payoffs, or a list of rows.

use itertools::Itertools;

use super::payoff_rules::{each_payoff, single_payoff};
use super::strategic::{check_size, profile_name};
use super::{Labels, Lowering, Provenance, Strategic};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{At, Diagnostic, Result, Span, error};
use crate::eval::code::{Node, NodeKind};
use crate::eval::value::Value;
use crate::formats::sheets::payoffs;
use crate::math::{Matrix, Rational};
use crate::model::strategic::StrategicGame;
use crate::syntax::ast::{PayoffForm, PayoffStyle};

const ALIKE_HELP: &str =
    "give every cell a pair, or give every cell one number for a zero-sum game";

/// A table or a list of rows, checked to be a rectangle.
pub struct Grid<'a> {
    /// These name the rows, then the columns. A list of rows has 1, 2, … for both.
    pub headers: [Labels; 2],
    has_headers: bool,
    rows: Vec<&'a Value>,
}

impl<'a> Grid<'a> {
    pub fn new(table: &'a Value) -> Result<Self> {
        let (rows, names): (Vec<&Value>, Labels) = match table {
            Value::Map(rows) => (rows.values().collect(), rows.keys().cloned().collect()),
            Value::List(rows) => (rows.iter().collect(), Labels::numbered(rows.len())),
            _ => return Err(table.mismatch("this", "a table or a list of rows")),
        };
        let columns = match rows.first() {
            Some(Value::Map(first)) if !first.is_empty() => first.keys().cloned().collect(),
            Some(Value::List(first)) if !first.is_empty() => Labels::numbered(first.len()),
            Some(first @ (Value::Number(_) | Value::Text(_))) => {
                return Err(first
                    .mismatch("each row", "a list or a map")
                    .help("write a list of rows: `[[1, 2], [3, 4]]`"));
            }
            _ => {
                return Err(error!(
                    TableShape,
                    "a table needs at least one row and one column, but this is {}",
                    table.described()
                ));
            }
        };
        check_size([names.len(), columns.len()].into_iter())?;
        let grid =
            Self { has_headers: matches!(table, Value::Map(_)), headers: [names, columns], rows };
        (0..grid.rows.len()).try_for_each(|row| grid.check_row(row))?;
        Ok(grid)
    }

    fn check_row(&self, row: usize) -> Result<()> {
        let columns = &self.headers[1];
        let name = || self.headers[0].name(row);
        match (self.rows[0], self.rows[row]) {
            (Value::List(_), Value::List(cells)) if cells.len() == columns.len() => Ok(()),
            (Value::List(_), Value::List(cells)) => Err(error!(
                TableShape,
                "row {} has {}, but the first row has {}",
                name(),
                counted(cells.len(), "cell"),
                columns.len()
            )),
            (Value::Map(_), Value::Map(cells)) => {
                match columns.iter().find(|column| !cells.contains_key(*column)) {
                    Some(missing) => Err(error!(
                        TableShape,
                        "the row `{}` has no cell under `{}`",
                        name(),
                        missing.label()
                    )),
                    None if cells.len() > columns.len() => Err(error!(
                        TableShape,
                        "the row `{}` has a cell that the first row lacks",
                        name()
                    )),
                    None => Ok(()),
                }
            }
            (first, other) => Err(other.mismatch(format_args!("row {}", name()), first.kind())),
        }
    }

    pub fn cell(&self, row: usize, column: usize) -> &'a Value {
        match self.rows[row] {
            Value::List(cells) => &cells[column],
            Value::Map(cells) => &cells[&self.headers[1][column]],
            _ => unreachable!("`new` has checked each row"),
        }
    }

    /// Reads each cell, and names the cell in any error.
    pub fn matrix<T>(&self, mut read: impl FnMut(&Value) -> Result<T>) -> Result<Matrix<T>> {
        let [rows, columns] = self.headers.each_ref().map(|headers| headers.len());
        let cell = |(row, column)| {
            read(self.cell(row, column)).map_err(|error| self.in_cell(error, [row, column]))
        };
        Ok(Matrix::new(
            rows,
            columns,
            (0..rows).cartesian_product(0..columns).map(cell).try_collect()?,
        ))
    }

    pub(super) fn in_cell(&self, mut error: Diagnostic, place: [usize; 2]) -> Diagnostic {
        error.message =
            format!("in the cell {}, {}", profile_name(&self.headers, &place), error.message);
        error
    }

    /// The game that a table of pairs stands for, or the zero-sum game of a table of numbers.
    pub fn game(&self) -> Result<Strategic> {
        let first = self.cell(0, 0);
        let model = if matches!(first, Value::List(_)) || written_pair(first).is_some() {
            let shape = self.headers.iter().map(|headers| headers.len()).collect_vec();
            check_size([shape[0], shape[1], 2].into_iter())?;
            let pairs = self.matrix(pair)?;
            StrategicGame::from_fn(shape, |player, at| pairs[(at[0], at[1])][player].clone())
        } else {
            StrategicGame::zero_sum(self.matrix(|cell| match cell {
                Value::List(_) => Err(cell.mismatch("a payoff", "one number").help(ALIKE_HELP)),
                _ => cell.exact("a payoff").cloned(),
            })?)
        };
        Ok(Strategic {
            name: "table".into(),
            players: Labels::unnamed_players(),
            moves: self.headers.to_vec(),
            model,
            provenance: Provenance::Payoffs,
        }
        .with_apparent_decimals())
    }

    /// Finds the place of each of `moves` among the rows (`axis` 0) or the columns (1).
    fn order(&self, axis: usize, moves: &Labels, owner: &str) -> Result<Vec<usize>> {
        let headers = &self.headers[axis];
        let noun = ["row", "column"][axis];
        if self.has_headers {
            for header in headers.iter() {
                moves.find(header, &format!("move of {owner}, but it heads a {noun}"))?;
            }
            let place = |choice: &Value| {
                headers.get_index_of(choice).ok_or_else(|| {
                    error!(TableShape, "the table has no {noun} for the move `{}`", choice.label())
                })
            };
            return moves.iter().map(place).collect();
        }
        if headers.len() != moves.len() {
            return Err(error!(
                TableShape,
                "the table has {}, but {owner} has {}",
                counted(headers.len(), noun),
                counted(moves.len(), "move")
            ));
        }
        Ok((0..moves.len()).collect())
    }
}

/// A pair of payoffs as a spreadsheet holds it, in a text such as `(4, 1)`.
fn written_pair(cell: &Value) -> Option<[Rational; 2]> {
    if let Value::Text(text) = cell { payoffs::pair(text) } else { None }
}

fn pair(cell: &Value) -> Result<[Rational; 2]> {
    match cell {
        Value::List(items) if let [first, second] = &items[..] => {
            Ok([first.exact("a payoff")?.clone(), second.exact("a payoff")?.clone()])
        }
        _ => written_pair(cell)
            .ok_or_else(|| cell.mismatch("the payoffs", "a pair of numbers").help(ALIKE_HELP)),
    }
}

/// A cell has its own place in the source only if the table is written out.
pub(super) fn cell_span(table: &Node, [row, column]: [usize; 2]) -> Span {
    match &table.kind {
        NodeKind::Table(written) => written.rows[row].1[column].span,
        _ => table.span,
    }
}

impl Lowering<'_> {
    /// Gives each player's moves, and the place of each among the rows or the columns.
    pub(super) fn table_axes(
        &self,
        grid: &Grid,
        style: PayoffStyle,
        node: &Node,
        declared: &[Option<Labels>],
    ) -> Result<([Labels; 2], [Vec<usize>; 2])> {
        let is_symmetric = style.form == PayoffForm::Symmetric;
        let moves = [0, 1].map(|axis| {
            declared[axis]
                .clone()
                .unwrap_or_else(|| grid.headers[if is_symmetric { 0 } else { axis }].clone())
        });
        let order = |axis: usize| {
            let owner = if is_symmetric {
                "this symmetric game".into()
            } else {
                format!("`{}`", self.players.name(axis))
            };
            grid.order(axis, &moves[axis], &owner).at(node.span)
        };
        let order = [order(0)?, order(1)?];
        Ok((moves, order))
    }

    pub(super) fn table_game(
        &mut self,
        style: PayoffStyle,
        node: &Node,
        declared: Vec<Option<Labels>>,
    ) -> Result<(Vec<Labels>, StrategicGame)> {
        self.require_two_players("a table").at(node.span)?;
        let table = self.eval(node)?;
        let grid = Grid::new(&table).at(node.span)?;
        let (moves, order) = self.table_axes(&grid, style, node, &declared)?;
        let shape = vec![moves[0].len(), moves[1].len()];
        let blame = |error, place| grid.in_cell(error, place).at(cell_span(node, place));
        if style.form == PayoffForm::EachPlayer {
            check_size([shape[0], shape[1], 2].into_iter())?;
            let model = StrategicGame::try_from_cells(shape, |profile, payoffs| {
                let place @ [row, column] = [order[0][profile[0]], order[1][profile[1]]];
                let cell = grid.cell(row, column);
                let written = written_pair(cell).map(Value::list);
                each_payoff(written.as_ref().unwrap_or(cell), style, payoffs)
                    .map_err(|error| blame(error, place))
            })?;
            return Ok((moves.into(), model));
        }
        let cells = order[0].iter().cartesian_product(&order[1]).map(|(&row, &column)| {
            single_payoff(grid.cell(row, column), style)
                .map_err(|error| blame(error, [row, column]))
        });
        let view = Matrix::new(shape[0], shape[1], cells.try_collect()?);
        let model = match style.form {
            PayoffForm::Symmetric => StrategicGame::symmetric(2, view),
            _ => StrategicGame::zero_sum(view),
        };
        Ok((moves.into(), model))
    }
}
