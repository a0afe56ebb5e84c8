//! A computed behaviour: one player's part of a profile, as a function of what they have seen.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use super::arena::{Arena, first_paths};
use crate::diagnostic::{Result, error};
use crate::eval::games::Labels;
use crate::eval::machine::Machine;
use crate::eval::signature::{Need, Signature};
use crate::eval::value::Value;
use crate::math::{Budget, Rational};
use crate::model::sequential::{Profile, SequentialGame, SetId};

/// What every player does.
pub struct Play {
    pub players: Labels,
    pub arena: Rc<Arena>,
    /// This is the arena's model, or a copy of it that tells more histories apart.
    pub game: Arc<SequentialGame>,
    pub profile: Profile,
    /// It is true if the profile's fractions stand in for irrational numbers.
    pub is_approximate: bool,
}

pub struct Behaviour {
    pub play: Rc<Play>,
    pub player: usize,
}

/// A computed function of what a player has seen: their beliefs, or their behaviour in a game with
/// letters or intervals.
pub struct Strategy {
    pub player: Value,
    /// This lists `{seen, mix}` or `{seen, beliefs}` for the situations that are shown.
    pub table: Value,
    pub answer: Answer,
}

/// Gives `None` where the player never has to choose after seeing that.
type Answer = Box<dyn Fn(&[Value], &mut Machine) -> Result<Option<Value>>>;

impl Strategy {
    pub(in crate::eval) fn call(&self, seen: &Value, machine: &mut Machine) -> Result<Value> {
        let Value::List(items) = seen else {
            return Err(seen.mismatch("what the player has seen", "a list"));
        };
        (self.answer)(items, machine)?.ok_or_else(|| {
            error!(
                Missing,
                "`{}` never has to choose after seeing {}",
                self.player.label(),
                seen.brief()
            )
            .help("give all that the player has seen, in order and own choices too")
        })
    }
}

impl Play {
    /// Makes the map `{player: behaviour}`.
    pub fn value(self: &Rc<Self>) -> Value {
        let behaviour =
            |player| Value::Behaviour(Rc::new(Behaviour { play: self.clone(), player }));
        self.players.paired((0..self.players.len()).map(behaviour))
    }

    /// A number that follows from an approximate profile is approximate too.
    pub fn number(&self, number: &Rational) -> Result<Value> {
        if self.is_approximate { Value::approximate(number.to_f64()) } else { Ok(number.into()) }
    }

    pub fn payoffs_value(&self, payoffs: &[Rational]) -> Result<Value> {
        Ok(self
            .players
            .paired(payoffs.iter().map(|payoff| self.number(payoff)).collect::<Result<Vec<_>>>()?))
    }

    pub fn mix_value(&self, set: SetId) -> Result<Value> {
        let (moves, mix) = self.mix(set);
        let share = |share: &Rational| {
            if share.is_integer() { Ok(share.into()) } else { self.number(share) }
        };
        Ok(moves.paired(mix.iter().map(share).collect::<Result<Vec<Value>>>()?))
    }

    pub fn mix(&self, set: SetId) -> (&Labels, &[Rational]) {
        let set = self.game.graph.set(set);
        (self.arena.moves(set.origin), &self.profile[set.moves()])
    }
}

impl Behaviour {
    pub fn signature() -> &'static Signature {
        static SIGNATURE: LazyLock<Signature> = LazyLock::new(|| {
            Signature::new("behaviour", vec![("seen".into(), Need::Required)], None, None)
        });
        &SIGNATURE
    }

    pub(in crate::eval) fn call(&self, seen: &Value, budget: &Budget) -> Result<Value> {
        let Value::List(items) = seen else {
            return Err(seen
                .mismatch("what the player has seen", "a list")
                .maybe_help(self.example()));
        };
        match self.play.arena.find_set(&self.play.game, self.player, items, budget)? {
            Some(set) => self.play.mix_value(set),
            None => {
                let player = self.play.players.name(self.player);
                Err(error!(Missing, "`{player}` never has to choose after seeing {}", seen.brief())
                    .maybe_help(self.example()))
            }
        }
    }

    fn example(&self) -> Option<String> {
        let mut first = None;
        self.each_situation(|seen, _| {
            first = Some(seen);
            false
        });
        Some(format!(
            "give all that the player has seen, in order and own choices too, as in {}",
            first?.brief()
        ))
    }

    /// Calls `meet` with what is seen at each of the player's sets, for as long as it returns true.
    /// A merged set comes once, by its first history.
    pub fn each_situation(&self, mut meet: impl FnMut(Value, SetId) -> bool) {
        let play = &self.play;
        first_paths(
            &play.game,
            |_, _| true,
            |id, path| {
                let set = play.game.graph.set(id);
                set.player as usize != self.player || meet(play.arena.seen(set.origin, path), id)
            },
        );
    }
}

impl PartialEq for Behaviour {
    fn eq(&self, other: &Self) -> bool {
        let (own, others) = (&self.play, &other.play);
        let sets = || own.game.graph.sets().iter().filter(|set| set.player as usize == self.player);
        let are_alike = || {
            own.arena == others.arena
                && own.game == others.game
                && sets().all(|set| own.profile[set.moves()] == others.profile[set.moves()])
        };
        self.player == other.player && (Rc::ptr_eq(own, others) || are_alike())
    }
}
