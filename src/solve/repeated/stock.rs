//! The stock automata. Move 0 is cooperation and move 1 defection; any other move is read as defection.

use super::State;
use crate::math::Rational;
use crate::model::mix::Mix;

#[derive(Debug, PartialEq, Eq)]
pub struct Stock {
    pub name: &'static str,
    pub about: &'static str,
    /// For each state, how often in two it defects; and the next state after both cooperate,
    /// only the other defects, only it defects, and both defect.
    states: &'static [(i64, [State; 4])],
}

pub const STOCK: &[Stock] = &[
    Stock {
        name: "always_cooperate",
        about: "The automaton that always plays the game's first move.",
        states: &[(0, [0; 4])],
    },
    Stock {
        name: "always_defect",
        about: "The automaton that always plays the game's second move.",
        states: &[(2, [0; 4])],
    },
    Stock {
        name: "tit_for_tat",
        about: "The automaton that cooperates, and then does what the other did last.",
        states: &[(0, [0, 1, 0, 1]), (2, [0, 1, 0, 1])],
    },
    Stock {
        name: "suspicious_tit_for_tat",
        about: "The automaton that defects, and then does what the other did last.",
        states: &[(2, [1, 0, 1, 0]), (0, [1, 0, 1, 0])],
    },
    Stock {
        name: "tit_for_two_tats",
        about: "The automaton that defects only after the other has defected twice running.",
        states: &[(0, [0, 1, 0, 1]), (0, [0, 2, 0, 2]), (2, [0, 2, 0, 2])],
    },
    Stock {
        name: "grim_trigger",
        about: "The automaton that cooperates until the other defects, and then defects for ever.",
        states: &[(0, [0, 1, 0, 1]), (2, [1; 4])],
    },
    Stock {
        name: "pavlov",
        about: "The automaton that cooperates at first, and after each round in which the two moves agreed.",
        states: &[(0, [0, 1, 1, 0]), (2, [0, 1, 1, 0])],
    },
    Stock {
        name: "alternator",
        about: "The automaton that cooperates and defects by turns.",
        states: &[(0, [1; 4]), (2, [0; 4])],
    },
    Stock {
        name: "coin_flip",
        about: "The automaton that cooperates or defects at even odds in every round.",
        states: &[(1, [0; 4])],
    },
];

impl Stock {
    /// There must be at least two moves.
    pub fn mix(&self, state: State, moves: usize) -> Mix {
        let (defects, mut mix) = (self.states[state as usize].0, Mix::zeros(moves));
        (mix[0], mix[1]) = (Rational::new(2 - defects, 2), Rational::new(defects, 2));
        mix
    }

    pub fn next(&self, state: State, mine: usize, theirs: usize) -> State {
        self.states[state as usize].1[2 * mine.min(1) + theirs.min(1)]
    }
}
