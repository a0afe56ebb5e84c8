//! Exact solves with a basis.
//!
//! A basic slack only takes up what its row leaves over, so the system to solve is just the
//! *kernel*: the basic variables in the rows whose slacks are not basic.

use super::Task;
use crate::math::linear::sparse::Lines;
use crate::math::linear::{System, independent_lines};
use crate::math::{Fractions, Integer, Stop};

pub struct Kernel<'a> {
    task: Task<'a>,
    rows: Vec<usize>,
    columns: Vec<usize>,
    system: System,
}

impl<'a> Kernel<'a> {
    /// The basis must be invertible.
    pub(super) fn new(task: Task<'a>, is_basic: &[bool]) -> Result<Self, Stop> {
        let (rows, columns, matrix) = extract(task, is_basic);
        Ok(Self { task, rows, columns, system: System::from_rows(matrix, task.budget)? })
    }

    /// Returns the amounts of the basic variables and slacks that add up to `target`.
    pub fn express(&self, target: &[Integer]) -> Result<Fractions, Stop> {
        let Task { constraints, budget, .. } = self.task;
        let in_kernel: Vec<Integer> = self.rows.iter().map(|&row| target[row].clone()).collect();
        let Fractions { numerators: solved, denominator } =
            self.system.solve(&in_kernel, budget)?;
        let mut numerators = vec![Integer::ZERO; constraints.variables()];
        self.columns.iter().zip(solved).for_each(|(&column, amount)| numerators[column] = amount);
        for (row, wanted) in target.iter().enumerate() {
            budget.check()?;
            numerators.push(match self.rows.binary_search(&row) {
                Ok(_) => Integer::ZERO,
                Err(_) => wanted * &denominator - constraints.evaluate(row, &numerators),
            });
        }
        Ok(Fractions { numerators, denominator })
    }

    /// Returns the prices of the rows at which each basic variable and slack breaks even. `costs`
    /// covers both, and is zero for the slacks that are not basic.
    pub fn prices(&self, costs: &[Integer]) -> Result<Fractions, Stop> {
        let Task { constraints, budget, .. } = self.task;
        let of_slacks = &costs[constraints.variables()..];
        let charged = constraints.combine(of_slacks, budget)?;
        let rest: Vec<Integer> =
            self.columns.iter().map(|&column| &costs[column] - &charged[column]).collect();
        let Fractions { numerators: solved, denominator } =
            self.system.solve_transposed(&rest, budget)?;
        let mut numerators: Vec<Integer> =
            of_slacks.iter().map(|cost| cost * &denominator).collect();
        self.rows.iter().zip(solved).for_each(|(&row, price)| numerators[row] = price);
        Ok(Fractions { numerators, denominator })
    }
}

/// Exchanges basic variables for slacks until the basis is certainly invertible.
pub(super) fn repair(task: Task, is_basic: &mut [bool]) -> Result<(), Stop> {
    let (rows, columns, matrix) = extract(task, is_basic);
    let [sound_rows, sound_columns] = independent_lines(&matrix, columns.len(), task.budget)?;
    let (variables, slacks) = is_basic.split_at_mut(task.constraints.variables());
    variables.fill(false);
    slacks.fill(true);
    sound_columns.into_iter().for_each(|column| variables[columns[column]] = true);
    sound_rows.into_iter().for_each(|row| slacks[rows[row]] = false);
    Ok(())
}

/// Returns the kernel's rows, columns and entries.
fn extract(task: Task, is_basic: &[bool]) -> (Vec<usize>, Vec<usize>, Lines<Integer>) {
    let (variables, slacks) = is_basic.split_at(task.constraints.variables());
    let rows: Vec<usize> = (0..slacks.len()).filter(|&row| !slacks[row]).collect();
    let columns: Vec<usize> = (0..variables.len()).filter(|&column| variables[column]).collect();
    let mut places = vec![0; variables.len()];
    columns.iter().enumerate().for_each(|(place, &column)| places[column] = place);
    let in_kernel = |&row: &usize| {
        let entries = task.constraints.row(row).filter(|&(column, _)| variables[column]);
        entries.map(|(column, coefficient)| (places[column] as u32, coefficient.clone()))
    };
    let matrix = rows.iter().map(in_kernel).collect();
    (rows, columns, matrix)
}
