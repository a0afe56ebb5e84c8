//! What each move earns against the others' mixes: the check that ends most explanations of a strategic game.

use crate::diagnostic::Result;
use crate::diagnostic::wording::counted;
use crate::document::{Cell, Document, Tone};
use crate::eval::Value;
use crate::eval::games::{Labels, Strategic};
use crate::library::shared::steps::{MOST_MOVES, MOST_TERMS, weighted_sum, who};
use crate::math::decimal::significant;
use crate::math::{Budget, Rational};
use crate::model::mix::Mix;
use crate::render::numbers::compact;
use crate::solve::strategic::expectation::responses;
use crate::solve::strategic::worked::indifference::support;

/// How a player's payoffs are told.
#[derive(Clone, Copy)]
pub enum Terms<'a> {
    Earned,
    /// As what the opponent gets out of this constant sum.
    Conceded(&'a Rational),
    /// Earned, against mixes that are known only approximately.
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

    pub fn writer(self) -> fn(&Rational) -> String {
        if let Self::Approximate = self { approximately } else { compact }
    }
}

fn approximately(number: &Rational) -> String {
    let scale = Rational::whole(1_000_000_000);
    if number.is_integer() {
        compact(number)
    } else {
        format!("≈{}", significant(&((number * &scale).round() / scale), 6))
    }
}

/// The mixes of a profile that a solver gave.
pub fn mixes_of(game: &Strategic, profile: &Value) -> Result<Vec<Mix>> {
    let mix = |(moves, given): (&Labels, &Value)| {
        let shares = given.entries("a mix")?;
        let share = |label: &Value| shares.get(label).and_then(Value::as_rational).unwrap_or_default();
        Ok(moves.iter().map(share).collect())
    };
    game.moves.iter().zip(profile.entries("a profile")?.values()).map(mix).collect()
}

/// One player for each that has a different view of the profile.
pub fn distinct_players(game: &Strategic, mixes: &[Mix]) -> Vec<usize> {
    let (is_symmetric, mut players) = (game.is_symmetric(), Vec::<usize>::new());
    for player in 0..mixes.len() {
        if !is_symmetric || players.iter().all(|&earlier| mixes[earlier] != mixes[player]) {
            players.push(player);
        }
    }
    players
}

/// One player's side of a profile.
pub struct Earnings<'a> {
    game: &'a Strategic,
    mixes: &'a [Mix],
    pub player: usize,
    pub by_move: Vec<Rational>,
}

impl<'a> Earnings<'a> {
    pub fn new(game: &'a Strategic, mixes: &'a [Mix], player: usize, budget: &Budget) -> Result<Self> {
        Ok(Self { game, mixes, player, by_move: responses(&game.model, player, mixes, budget)? })
    }

    pub fn best(&self) -> Rational {
        self.by_move.iter().max().cloned().unwrap_or_default()
    }

    pub fn expected(&self) -> Rational {
        self.by_move.iter().zip(&self.mixes[self.player]).map(|(earned, share)| earned * share).sum()
    }

    /// Of a long list of moves it shows the best.
    pub fn table(&self, terms: Terms) -> Document {
        let (game, player, write) = (self.game, self.player, terms.writer());
        let mut choices = Vec::from_iter(0..self.by_move.len());
        choices
            .sort_by_key(|&choice| std::cmp::Reverse((&self.by_move[choice], &self.mixes[player][choice])));
        let hidden = choices.split_off(choices.len().min(MOST_MOVES));
        choices.sort_unstable();
        let opposing = (self.mixes.len() == 2).then(|| support(&self.mixes[1 - player]));
        let opposing = opposing.filter(|used| (2..MOST_TERMS).contains(&used.len()));
        let best = write(&terms.told(&self.best()));
        let line = |&choice: &usize| {
            let working = opposing.as_ref().map(|used| {
                let term = |&other: &usize| {
                    (&self.mixes[1 - player][other], terms.told(&game.model.view(player)[(choice, other)]))
                };
                Cell::number(weighted_sum(used.iter().map(term)) + " =")
            });
            let earned = write(&terms.told(&self.by_move[choice]));
            let cells = [
                Cell::text(game.moves[player].name(choice)),
                Cell::number(write(&self.mixes[player][choice])),
            ];
            cells
                .into_iter()
                .chain(working)
                .chain([Cell::number(&earned).toned(Tone::Strong, earned == best)])
                .collect()
        };
        let header = [format!("{}'s move", who(&game.players, player)), "share".into()];
        let header =
            header.into_iter().chain(opposing.as_ref().map(|_| String::new())).chain([terms.verb().into()]);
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
