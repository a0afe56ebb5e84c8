//! One path of the tracing procedure, in floats (van den Elzen and Talman, 1999).
//!
//! Each move earns a bonus, times a `level`. At a high level each player's best move is the one
//! with the largest bonus. The path follows that equilibrium while the level falls to zero, and may
//! rise again on the way. Bonuses in general position break the ties of a degenerate game. A pivot
//! takes one operation for each cell of a player's payoffs.

use crate::math::floats::{SmallTableau, highest};
use crate::math::{Matrix, vectorised};

/// Payoffs lie between 0 and 1, and a smaller number is taken for zero.
const TOLERANCE: f64 = 1e-9;

/// The equations that make one player indifferent, which fix the opponent's mix.
#[derive(Default)]
pub struct Indifference {
    pub best_responses: Vec<usize>,
    pub opposing_support: Vec<usize>,
}

pub enum Step {
    Onward,
    /// The level has reached zero.
    Arrived,
    /// Rounding errors have led off the path.
    Lost,
}

#[derive(Clone, Copy, PartialEq)]
enum Variable {
    /// How much less than a best response this move of the player earns.
    Shortfall(usize),
    /// The probability of this move of the opponent.
    Share(usize),
}

impl Variable {
    /// The variable of the same move in the opponent's dictionary. One of the two is always zero.
    fn complement(self) -> Self {
        match self {
            Self::Shortfall(choice) => Self::Share(choice),
            Self::Share(choice) => Self::Shortfall(choice),
        }
    }
}

/// Each row ends with the value of its basic variable at level zero, and its slope in the level.
struct Dictionary {
    tableau: SmallTableau,
    basic: Vec<Variable>,
    nonbasic: Vec<Variable>,
}

impl Dictionary {
    /// The player starts with the move `own`, and the opponent with `opposing`.
    fn new(payoffs: &Matrix<f64>, bonuses: &[f64], own: usize, opposing: usize) -> Self {
        let width = payoffs.columns() + 2;
        let mut cells = Vec::with_capacity(payoffs.rows() * width);
        for choice in 0..payoffs.rows() {
            let start = cells.len();
            if choice == own {
                cells.resize(start + width - 1, 1.0);
                cells.push(0.0);
                cells[start + opposing] = 0.0;
                continue;
            }
            let leads = payoffs.row(own).iter().zip(payoffs.row(choice)).map(|(a, b)| a - b);
            let lead = payoffs[(own, opposing)] - payoffs[(choice, opposing)];
            cells.extend(leads.map(|other_lead| lead - other_lead));
            cells.extend([lead, bonuses[own] - bonuses[choice]]);
            cells[start + opposing] = -1.0;
        }
        let mut basic: Vec<_> = (0..payoffs.rows()).map(Variable::Shortfall).collect();
        let mut nonbasic: Vec<_> = (0..payoffs.columns()).map(Variable::Share).collect();
        std::mem::swap(&mut basic[own], &mut nonbasic[opposing]);
        Self { tableau: SmallTableau::new(width, cells), basic, nonbasic }
    }

    fn value_and_slope(&self, row: usize) -> (f64, f64) {
        let ends = &self.tableau.row(row)[self.nonbasic.len()..];
        (ends[0], ends[1])
    }

    /// The row that first reaches zero as the variable of `column` grows.
    fn blocking_row(&self, column: usize, level: f64) -> Option<usize> {
        let nearness = (0..self.basic.len()).filter_map(|row| {
            let rate = self.tableau.row(row)[column];
            let (value, slope) = self.value_and_slope(row);
            (rate > TOLERANCE).then(|| (row, -(value + level * slope) / rate))
        });
        highest(nearness, f64::NEG_INFINITY)
    }

    /// Returns the variable that left the basis.
    fn pivot(&mut self, row: usize, column: usize) -> Variable {
        vectorised(
            #[inline(always)]
            || self.tableau.pivot(row, column),
        );
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
        self.nonbasic[column]
    }
}

/// A symmetric game has one dictionary, which is its own opponent.
pub struct Path {
    dictionaries: Vec<Dictionary>,
    level: f64,
    is_rising: bool,
    /// The side and the row of the variable that holds the level still, by being zero.
    stuck: Option<(usize, usize)>,
    /// While the level is held, this variable of this side enters the basis next.
    entering: (usize, Variable),
}

impl Path {
    pub fn new(payoffs: &[Matrix<f64>], bonuses: &[Vec<f64>]) -> Self {
        let start = |side: usize| {
            let bonuses = &bonuses[side % payoffs.len()];
            highest(bonuses.iter().copied().enumerate(), f64::NEG_INFINITY).unwrap_or(0)
        };
        let dictionary = |side: usize| {
            Dictionary::new(&payoffs[side], &bonuses[side], start(side), start(side + 1))
        };
        Self {
            dictionaries: (0..payoffs.len()).map(dictionary).collect(),
            level: f64::INFINITY,
            is_rising: false,
            stuck: None,
            entering: (0, Variable::Share(0)),
        }
    }

    /// Makes one pivot at most.
    pub fn step(&mut self) -> Step {
        let Some((stuck_side, stuck_row)) = self.stuck else { return self.move_level() };
        let (side, entering) = self.entering;
        let dictionary = &mut self.dictionaries[side];
        let Some(column) = dictionary.nonbasic.iter().position(|&other| other == entering) else {
            return Step::Lost;
        };
        if side == stuck_side && dictionary.tableau.row(stuck_row)[column].abs() > TOLERANCE {
            dictionary.pivot(stuck_row, column);
            self.is_rising = dictionary.value_and_slope(stuck_row).1 > 0.0;
            self.stuck = None;
            return Step::Onward;
        }
        let Some(row) = dictionary.blocking_row(column, self.level) else { return Step::Lost };
        let left = dictionary.pivot(row, column);
        self.admit_complement(side, left);
        Step::Onward
    }

    fn admit_complement(&mut self, side: usize, zero: Variable) {
        self.entering = ((side + 1) % self.dictionaries.len(), zero.complement());
    }

    /// Moves the level until a basic variable reaches zero.
    fn move_level(&mut self) -> Step {
        let direction = if self.is_rising { 1.0 } else { -1.0 };
        let mut is_feasible_at_zero = true;
        let mut nearest: Option<(f64, usize, usize)> = None;
        for (side, dictionary) in self.dictionaries.iter().enumerate() {
            for row in 0..dictionary.basic.len() {
                let (value, slope) = dictionary.value_and_slope(row);
                is_feasible_at_zero &= value > -TOLERANCE / 100.0;
                let root = -value / slope;
                if direction * slope < -TOLERANCE
                    && nearest.is_none_or(|(level, ..)| direction * root < direction * level)
                {
                    nearest = Some((root, side, row));
                }
            }
        }
        match nearest {
            _ if is_feasible_at_zero => Step::Arrived,
            Some((level, side, row)) if level > 0.0 => {
                self.level = level;
                self.stuck = Some((side, row));
                self.admit_complement(side, self.dictionaries[side].basic[row]);
                Step::Onward
            }
            _ => Step::Lost,
        }
    }

    /// The equations of each side, with as many unknowns as equations.
    pub fn equations(&self) -> Vec<Indifference> {
        let of_side = |dictionary: &Dictionary| {
            let mut found = Indifference::default();
            for variable in &dictionary.nonbasic {
                if let Variable::Shortfall(choice) = *variable {
                    found.best_responses.push(choice);
                }
            }
            for variable in &dictionary.basic {
                if let Variable::Share(choice) = *variable {
                    found.opposing_support.push(choice);
                }
            }
            found
        };
        self.dictionaries.iter().map(of_side).collect()
    }
}
