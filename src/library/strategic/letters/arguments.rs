//! Reads the game of a call, and confirms its answer with the solvers for plain numbers.

use std::rc::Rc;

use itertools::Itertools;

use crate::diagnostic::wording::counted;
use crate::diagnostic::{Result, error};
use crate::eval::games::{Game, GameKind, Labels, Lettered, Provenance, Strategic};
use crate::eval::{Call, Subject, Value};
use crate::library::shared::arguments::{any_game, not_applicable, takes_no_letters};
use crate::library::shared::letters::{Teller, confirmed};
use crate::math::algebra::{Condition, Formula, Letters};
use crate::model::formulas::FormulaGame;

/// A game whose moves are all listed.
pub struct Table {
    pub game: Rc<Lettered>,
    pub moves: Vec<Labels>,
    pub model: FormulaGame,
    pub teller: Teller,
}

pub fn game(call: &Call) -> Result<Rc<Lettered>> {
    let letters = call.letters();
    if let Value::List(_) | Value::Map(_) = call.value(Subject) {
        return call.get(Subject, |table, _| Lettered::of_table(table, &letters)).map(Rc::new);
    }
    match &*call.get(Subject, any_game)? {
        Game::Lettered(game) => Ok(game.clone()),
        Game::Strategic(game) => Ok(Rc::new(Lettered::of_numbers(game, &letters)?)),
        other => Err(not_applicable(call, other, GameKind::Strategic)),
    }
}

pub fn table(call: &Call) -> Result<Table> {
    let game = game(call)?;
    Table::new(&game).ok_or_else(|| call.blame(Subject, takes_no_letters(call.name(), &game)))
}

pub fn two_player_table(call: &Call) -> Result<Table> {
    let table = table(call)?;
    if table.moves.len() == 2 {
        return Ok(table);
    }
    let (name, players) = (&table.game.name, counted(table.moves.len(), "player"));
    let error = error!(
        NotApplicable,
        "with letters, `{}` is for two players, but `{name}` has {players}",
        call.name()
    );
    Err(call.blame(
        Subject,
        error.help("`pure_nash` takes any number of players, and `--set` gives a letter a number"),
    ))
}

pub fn constant_sum_table(call: &Call) -> Result<Table> {
    let table = two_player_table(call)?;
    if table.letters().all_hold(&table.constant_sum())? {
        return Ok(table);
    }
    let error = error!(
        NotApplicable,
        "`{}` needs a zero-sum game, but the payoffs of `{}` have no constant sum",
        call.name(),
        table.game.name
    );
    Err(call.blame(
        Subject,
        error.help(
            "`nash` finds the equilibria of any game, and `maximin` what a player can guarantee",
        ),
    ))
}

pub fn symmetric_table(call: &Call) -> Result<Table> {
    let table = two_player_table(call)?;
    if table.is_symmetric_here()? {
        return Ok(table);
    }
    let error = error!(
        NotApplicable,
        "`{}` needs a symmetric game, but `{}` is not one",
        call.name(),
        table.game.name
    );
    Err(call.blame(Subject, error.help("`nash` needs no symmetry")))
}

impl Table {
    pub fn new(game: &Rc<Lettered>) -> Option<Self> {
        let moves = game.moves.iter().map(|own| own.labels().cloned()).collect::<Option<_>>()?;
        Some(Self {
            moves,
            model: game.table()?.clone(),
            teller: Teller::new(game.letters.clone(), &game.players),
            game: game.clone(),
        })
    }

    pub fn letters(&self) -> &Rc<Letters> {
        &self.game.letters
    }

    pub fn constant_sum(&self) -> Vec<Condition> {
        let totals =
            self.model.cells.iter().map(|cell| cell.iter().sum::<Formula>()).unique().collect_vec();
        totals.iter().map(|total| Condition::equal(total, &totals[0])).collect()
    }

    /// Whether it is symmetric whatever the letters are.
    pub fn is_symmetric(&self) -> bool {
        self.moves.iter().all_equal()
            && (0..self.moves.len()).map(|player| self.model.view(player)).all_equal()
    }

    /// Whether it is symmetric in this case, which is split where that depends on the letters.
    pub fn is_symmetric_here(&self) -> Result<bool> {
        let view = |player| self.model.view(player).concat();
        (1..self.moves.len()).try_fold(self.moves.iter().all_equal(), |all, player| {
            Ok(all && self.letters().are_equal(&view(0), &view(player))?)
        })
    }

    /// The game at the witness of this case, unless that is irrational.
    pub fn at_witness(&self) -> Option<Strategic> {
        let (name, players, moves) =
            (self.game.name.clone(), self.game.players.clone(), self.moves.clone());
        let model = self.model.at(&self.letters().witness())?;
        Some(Strategic { name, players, moves, model, provenance: Provenance::Payoffs })
    }

    /// Gives the answer only if the same call with numbers for the letters agrees with it.
    pub fn confirmed(&self, call: &mut Call, answer: Value) -> Result<Value> {
        match self.at_witness() {
            Some(game) => confirmed(call, game.into(), answer),
            None => Ok(answer),
        }
    }
}
