//! A face of a bounded polytope, narrowed one variable at a time by the simplex method.
//!
//! The dictionary always stands at a vertex of the face. It loses a column for each variable fixed
//! at zero and a row for each that proves positive throughout, so deep faces are cheap. Vertices
//! met on the way are remembered, and answer most later questions without a pivot. Bland's rule
//! takes over whenever a pivot makes no progress, so no walk cycles.

use std::cmp::Ordering;

use super::{BitSet, Dictionary, Place};
use crate::math::{Budget, Stop};

#[derive(Clone)]
pub struct Face {
    dictionary: Dictionary,
    tight: BitSet,
    /// These are the zeros of some vertices of the face.
    landmarks: Vec<BitSet>,
}

/// A walk that lowers a variable ends this far from zero.
enum Approach {
    Zero,
    /// Raising this column's variable makes these rows zero, the variable's own among them.
    OneStep {
        column: usize,
        rows: Vec<usize>,
    },
    Never,
}

impl Face {
    /// Starts as the whole polytope. The dictionary must stand at a vertex.
    pub fn new(dictionary: Dictionary) -> Self {
        Self { tight: BitSet::new(dictionary.variables()), dictionary, landmarks: Vec::new() }
    }

    /// Returns the variables known to be zero throughout the face.
    pub fn tight(&self) -> &BitSet {
        &self.tight
    }

    pub fn dictionary(&self) -> &Dictionary {
        &self.dictionary
    }

    pub fn landmarks(&self) -> &[BitSet] {
        &self.landmarks
    }

    pub fn bytes(&self) -> usize {
        self.dictionary.bytes() + (self.landmarks.len() + 1) * self.tight.bytes()
    }

    /// Narrows the face to where `variable` is zero. If that is nowhere, it returns false and
    /// leaves the face as it was.
    pub fn tighten(&mut self, variable: usize, budget: &Budget) -> Result<bool, Stop> {
        let approach = self.approach(variable, budget, |_| {})?;
        if let Approach::Never = approach {
            return Ok(false);
        }
        if let Place::Row(row) = self.dictionary.place(variable) {
            let column = match approach {
                Approach::OneStep { column, .. } => Some(column),
                // The row is at zero, so a pivot of either sign stays at this vertex.
                _ => (0..self.dictionary.nonbasic().len())
                    .find(|&c| self.dictionary.rate_sign(row, c).is_ne()),
            };
            if let Some(column) = column {
                self.dictionary.pivot(row, column, budget)?;
            }
        }
        self.fix(variable);
        self.landmarks.retain(|zeros| zeros.contains(variable));
        Ok(true)
    }

    /// Tightens each of `variables`, and then finds all that are tight. Returns false if that
    /// leaves nothing.
    pub fn narrow(
        &mut self,
        variables: impl IntoIterator<Item = usize>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        for variable in variables {
            if !self.tighten(variable, budget)? {
                return Ok(false);
            }
        }
        self.find_all_tight(budget)?;
        Ok(true)
    }

    /// Returns those of `variables` that are positive throughout the face.
    pub fn never_zero(&mut self, variables: &BitSet, budget: &Budget) -> Result<Vec<usize>, Stop> {
        let mut landmarks = std::mem::take(&mut self.landmarks);
        let mut unseen = variables.clone();
        landmarks.iter().for_each(|zeros| unseen.subtract(zeros));
        let mut remember = |zeros: BitSet, unseen: &mut BitSet| {
            if zeros.intersects(unseen) {
                unseen.subtract(&zeros);
                landmarks.push(zeros);
            }
        };
        remember(self.dictionary.zeros(), &mut unseen);
        let mut never = Vec::new();
        for variable in unseen.clone().iter() {
            if !unseen.contains(variable) {
                continue;
            }
            match self.approach(variable, budget, |passed| remember(passed.zeros(), &mut unseen))? {
                Approach::Zero => {}
                Approach::OneStep { column, rows } => {
                    remember(self.dictionary.zeros_after_step(column, &rows), &mut unseen);
                }
                Approach::Never => never.push(variable),
            }
        }
        self.landmarks = landmarks;
        Ok(never)
    }

    /// Adds to `tight` every variable that is zero throughout without having been made so. That
    /// needs a degenerate vertex, and pivots that stay there.
    pub fn find_all_tight(&mut self, budget: &Budget) -> Result<(), Stop> {
        if self.dictionary.zero_rows().next().is_none() {
            return Ok(());
        }
        let mut doubtful = self.dictionary.zeros();
        self.landmarks.iter().for_each(|zeros| doubtful.intersect(zeros));
        loop {
            let basic = self.dictionary.basic();
            let Some(row) = (0..basic.len()).find(|&row| doubtful.contains(basic[row])) else {
                return Ok(());
            };
            budget.check()?;
            if let Some(column) = self.dictionary.column_that_raises(row, budget)? {
                for (row, &variable) in self.dictionary.basic().iter().enumerate() {
                    if self.dictionary.rate_sign(row, column).is_lt() {
                        doubtful.remove(variable);
                    }
                }
                doubtful.remove(self.dictionary.nonbasic()[column]);
                continue;
            }
            // Nothing raises this variable, so whatever would lower it cannot rise either.
            for column in (0..self.dictionary.nonbasic().len()).rev() {
                if self.dictionary.rate_sign(row, column).is_gt() {
                    self.fix(self.dictionary.nonbasic()[column]);
                }
            }
            self.fix(self.dictionary.basic()[row]);
        }
    }

    fn fix(&mut self, variable: usize) {
        self.dictionary.remove(variable);
        self.tight.insert(variable);
    }

    /// Lowers `variable` until at most one pivot is left, showing each vertex reached to `passing`.
    fn approach(
        &mut self,
        variable: usize,
        budget: &Budget,
        mut passing: impl FnMut(&Dictionary),
    ) -> Result<Approach, Stop> {
        budget.check()?;
        let dictionary = &mut self.dictionary;
        let row = match dictionary.place(variable) {
            Place::Row(row) if !dictionary.is_zero(row) => row,
            Place::Absent if !self.tight.contains(variable) => return Ok(Approach::Never),
            _ => return Ok(Approach::Zero),
        };
        let mut entering = dictionary.steepest_column(row);
        while let Some(column) = entering {
            let rows = dictionary.blocking_rows(column);
            if rows.contains(&row) {
                return Ok(Approach::OneStep { column, rows });
            }
            let leaving = rows.into_iter().min_by_key(|&other| dictionary.basic()[other]);
            let leaving = leaving.expect("the variable's own row blocks the column at the latest");
            dictionary.pivot(leaving, column, budget)?;
            entering = if dictionary.is_zero(leaving) {
                dictionary.lowest_column(row, Ordering::Greater)
            } else {
                passing(dictionary);
                dictionary.steepest_column(row)
            };
        }
        // A bound that is never reached does not shape the face.
        dictionary.remove(variable);
        Ok(Approach::Never)
    }
}
