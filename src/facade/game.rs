//! Two-player games built from tables of numbers.

use super::{BigRational, Error};
use crate::diagnostic::error;
use crate::math::{Budget, Matrix};
use crate::model::strategic::StrategicGame;
use crate::solve::strategic::{bimatrix, equilibrium, zero_sum};

/// A game in which two players choose at the same time.
///
/// For any other kind, use a [`Program`](super::Program) or a [`Session`](super::Session).
///
/// ```
/// use saddlepoint::{BigRational, Game};
///
/// let exact = |payoff: i64| BigRational::from_integer(payoff.into());
/// let table = |rows: [[i64; 2]; 2]| rows.map(|row| row.map(exact));
/// let duel = Game::zero_sum(&table([[4, 1], [1, 2]]))?;
/// assert_eq!(duel.optimal()?.payoffs[0].to_string(), "7/4");
///
/// let meeting = Game::bimatrix(&table([[2, 0], [0, 1]]), &table([[1, 0], [0, 2]]))?;
/// assert_eq!(meeting.nash()?[1].mixes[0][0].to_string(), "2/3");
/// assert_eq!(meeting.optimal().unwrap_err().problems[0].code, "E408");
/// # Ok::<(), saddlepoint::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game(StrategicGame);

/// Mixes from which neither player gains by deviating. It has been checked in exact arithmetic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Equilibrium {
    /// The probability of each move, in one list for each player.
    pub mixes: Vec<Vec<BigRational>>,
    /// What each player can expect.
    pub payoffs: Vec<BigRational>,
}

impl From<equilibrium::Equilibrium> for Equilibrium {
    fn from(found: equilibrium::Equilibrium) -> Self {
        let mixes =
            found.mixes.iter().map(|mix| mix.iter().map(BigRational::from).collect()).collect();
        Self { mixes, payoffs: found.payoffs.iter().map(BigRational::from).collect() }
    }
}

fn matrix(rows: &[impl AsRef<[BigRational]>]) -> Result<Matrix, Error> {
    let columns = rows.first().map_or(0, |row| row.as_ref().len());
    if columns == 0 || rows.iter().any(|row| row.as_ref().len() != columns) {
        return Err(Error::of(error!(
            TableShape,
            "a table needs at least one cell, and rows of one length"
        )));
    }
    Ok(Matrix::from_fn(rows.len(), columns, |row, column| (&rows[row].as_ref()[column]).into()))
}

impl Game {
    /// Builds the game in which the row player wins each cell from the column player.
    pub fn zero_sum(gains: &[impl AsRef<[BigRational]>]) -> Result<Self, Error> {
        Ok(Self(StrategicGame::zero_sum(matrix(gains)?)))
    }

    /// Builds the game with a payoff table for each player. In both, the first picks the row.
    pub fn bimatrix(
        first: &[impl AsRef<[BigRational]>],
        second: &[impl AsRef<[BigRational]>],
    ) -> Result<Self, Error> {
        let tables = [matrix(first)?, matrix(second)?];
        let [shape, other] = tables.each_ref().map(|table| vec![table.rows(), table.columns()]);
        if shape != other {
            return Err(Error::of(error!(TableShape, "the two players' tables differ in shape")));
        }
        Ok(Self(StrategicGame::from_fn(shape, |player, profile| {
            tables[player][(profile[0], profile[1])].clone()
        })))
    }

    /// Finds an optimal mix for each player. The payoffs must have a constant sum.
    pub fn optimal(&self) -> Result<Equilibrium, Error> {
        let budget = Budget::default();
        self.0.constant_sum().map_err(|_| {
            Error::of(
                error!(NotApplicable, "the payoffs do not have a constant sum").help("use `nash`"),
            )
        })?;
        let optimum = zero_sum::solve(self.0.view(0), &budget).map_err(Error::of)?;
        Ok(equilibrium::Equilibrium::exact(&self.0, optimum.into_inner().mixes.into(), &budget)
            .map_err(Error::of)?
            .into())
    }

    /// Finds every extreme equilibrium, in falling order of the mixes. The time grows exponentially
    /// with the number of moves.
    pub fn nash(&self) -> Result<Vec<Equilibrium>, Error> {
        Ok(bimatrix::extreme_equilibria(&self.0, &Budget::default())
            .map_err(Error::of)?
            .into_inner()
            .into_iter()
            .map(Into::into)
            .collect())
    }
}
