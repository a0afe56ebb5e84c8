//! What each move earns against the others' mixes, which is the check that ends most explanations.

use super::wording::who;
use crate::diagnostic::Result;
use crate::diagnostic::wording::counted;
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::library::shared::steps::{MOST_MOVES, MOST_TERMS, weighted_sum};
use crate::library::strategic::layout::row;
use crate::math::decimal::{power_of_ten, significant};
use crate::math::{Budget, Rational};
use crate::model::mix::Mix;
use crate::render::numbers::{Writer, as_written, compact};
use crate::solve::strategic::expectation::responses;
use itertools::Itertools;

/// Beyond this many decimal places, an approximate payoff is only noise.
const NOISELESS_PLACES: i64 = 9;

/// How a player's payoffs are told.
#[derive(Clone, Copy)]
pub enum Terms<'a> {
    Earned,
    /// They are told as what the opponent gets out of this constant sum.
    Conceded(&'a Rational),
    /// They are earned against mixes that are known only approximately.
    Approximate,
}

impl Terms<'_> {
    pub fn told(self, payoff: &Rational) -> Rational {
        match self {
            Self::Conceded(total) => total - payoff,
            _ => payoff.clone(),
        }
    }

    pub fn verb(self) -> &'static str {
        if let Self::Conceded(_) = self { "concedes" } else { "earns" }
    }

    pub fn writer(self) -> Writer {
        if let Self::Approximate = self { approximately } else { compact }
    }
}

fn approximately(number: &Rational) -> String {
    let scale = power_of_ten(NOISELESS_PLACES);
    if number.is_integer() {
        compact(number)
    } else {
        format!("≈{}", significant(&((number * &scale).round() / scale), 6))
    }
}

/// One player for each different view of the profile.
pub fn distinct_players(game: &Strategic, mixes: &[Mix]) -> Vec<usize> {
    let players = 0..mixes.len();
    if game.is_symmetric() {
        players.unique_by(|&player| &mixes[player]).collect()
    } else {
        players.collect()
    }
}

/// One player's side of a profile.
pub struct Earnings<'a> {
    game: &'a Strategic,
    mixes: &'a [Mix],
    pub player: usize,
    pub by_move: Vec<Rational>,
}

impl<'a> Earnings<'a> {
    pub fn new(
        game: &'a Strategic,
        mixes: &'a [Mix],
        player: usize,
        budget: &Budget,
    ) -> Result<Self> {
        Ok(Self { game, mixes, player, by_move: responses(&game.model, player, mixes, budget)? })
    }

    pub fn best(&self) -> Rational {
        self.by_move.iter().max().cloned().unwrap_or_default()
    }

    pub fn expected(&self) -> Rational {
        self.by_move
            .iter()
            .zip(&self.mixes[self.player])
            .map(|(earned, share)| earned * share)
            .sum()
    }

    /// The table shows only the best of a long list of moves.
    pub fn table(&self, terms: Terms) -> Document {
        let &Self { game, player, .. } = self;
        let write = match terms {
            Terms::Approximate => approximately,
            _ => as_written(&game.players),
        };
        let mut choices = Vec::from_iter(0..self.by_move.len());
        choices.sort_by_key(|&choice| {
            std::cmp::Reverse((&self.by_move[choice], &self.mixes[player][choice]))
        });
        let hidden = choices.split_off(choices.len().min(MOST_MOVES));
        choices.sort_unstable();
        let opposing =
            (self.mixes.len() == 2).then(|| self.mixes[1 - player].support().collect_vec());
        let opposing = opposing.filter(|used| (2..MOST_TERMS).contains(&used.len()));
        let best = write(&terms.told(&self.best()));
        let line = |&choice: &usize| {
            let working = opposing.as_ref().map(|used| {
                let term = |&other: &usize| {
                    (
                        &self.mixes[1 - player][other],
                        terms.told(&game.model.view(player)[(choice, other)]),
                    )
                };
                Cell::number(
                    weighted_sum(used.iter().map(term), compact, as_written(&game.players)) + " =",
                )
            });
            let earned = write(&terms.told(&self.by_move[choice]));
            let share = Cell::number(terms.writer()(&self.mixes[player][choice]));
            let total = Cell::number(&earned).toned(Tone::Strong, earned == best);
            row(game.moves[player].name(choice), [share].into_iter().chain(working).chain([total]))
        };
        let header = [format!("{}'s move", who(game, player)), "share".into()];
        let header = header
            .into_iter()
            .chain(opposing.as_ref().map(|_| String::new()))
            .chain([terms.verb().into()]);
        let table = Document::default().table(header, choices.iter().map(line));
        let Some(&next) = hidden.first() else { return table };
        let earned = write(&terms.told(&self.by_move[next]));
        table.caption(format!(
            "Left out: {}, of which the best {} {earned}.",
            counted(hidden.len(), "move"),
            terms.verb()
        ))
    }
}
