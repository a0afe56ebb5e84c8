//! How the numbers of a coalition game are written, and the words that differ for a game of costs.

use crate::document::Cell;
use crate::eval::games::Coalitional;
use crate::math::Rational;
use crate::model::coalition::CoalitionGame;
use crate::render::numbers::{as_written, writer_for};

/// This many worths are looked at to tell whether a game was given in decimals.
const SAMPLED_WORTHS: usize = 256;

pub type Writer = fn(&Rational) -> String;

/// Each field is named by the word that a game of gains uses.
pub struct Terms {
    pub worth: &'static str,
    pub get: &'static str,
    pub gets: &'static str,
    pub earn: &'static str,
    pub gain: &'static str,
    pub at_least: &'static str,
}

const GAINS: Terms =
    Terms { worth: "worth", get: "get", gets: "gets", earn: "earn", gain: "gain", at_least: "≥" };
const COSTS: Terms =
    Terms { worth: "cost", get: "pay", gets: "pays", earn: "pay", gain: "saving", at_least: "≤" };

impl Coalitional {
    pub(super) fn terms(&self) -> Terms {
        if self.is_cost { COSTS } else { GAINS }
    }

    /// A game that is given in decimals, as money is, gets its answers in them where they are
    /// exact.
    pub(super) fn writer(&self) -> Writer {
        let (numbers, total) = match self.known_model() {
            Some(CoalitionGame::Table(table)) => {
                (table.worths(), &table.worths()[table.everyone()])
            }
            Some(CoalitionGame::Bankruptcy(bankruptcy)) => {
                (&bankruptcy.claims[..], &bankruptcy.estate)
            }
            Some(CoalitionGame::Voting(_)) | None => return as_written(&self.players),
        };
        let given = || numbers.iter().take(SAMPLED_WORTHS).chain([total]);
        if self.players.has_decimals() || given().all(Rational::is_integer) {
            as_written(&self.players)
        } else {
            writer_for(given())
        }
    }

    /// Writes a number that keeps its sign in a game of costs, as an excess does.
    pub(super) fn amount(&self, number: &Rational) -> String {
        self.writer()(number)
    }

    /// Writes a worth or a share of the model in the user's terms.
    pub(super) fn worth_text(&self, number: &Rational) -> String {
        self.amount(&self.signed(number))
    }

    pub(super) fn worth_cell(&self, number: &Rational) -> Cell {
        Cell::number(self.worth_text(number))
    }

    pub(super) fn coalition_cell(&self, coalition: &[usize]) -> Cell {
        Cell::text(self.coalition_name(coalition))
    }
}
