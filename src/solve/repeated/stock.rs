//! The stock automata. Move 0 is cooperation and move 1 defection; any other move is read as
//! defection.

use super::State;
use crate::math::Rational;
use crate::model::mix::Mix;

#[derive(Debug, PartialEq, Eq)]
pub struct Stock {
    pub name: &'static str,
    /// A state holds the chance of defecting, in halves, and four next states: after both
    /// cooperate, after only the other defects, after only it defects, and after both defect.
    states: &'static [(i64, [State; 4])],
}

pub const STOCK: &[Stock] = &[
    Stock { name: "always_cooperate", states: &[(0, [0; 4])] },
    Stock { name: "always_defect", states: &[(2, [0; 4])] },
    Stock { name: "tit_for_tat", states: &[(0, [0, 1, 0, 1]), (2, [0, 1, 0, 1])] },
    Stock { name: "suspicious_tit_for_tat", states: &[(2, [1, 0, 1, 0]), (0, [1, 0, 1, 0])] },
    Stock {
        name: "tit_for_two_tats",
        states: &[(0, [0, 1, 0, 1]), (0, [0, 2, 0, 2]), (2, [0, 2, 0, 2])],
    },
    Stock { name: "grim_trigger", states: &[(0, [0, 1, 0, 1]), (2, [1; 4])] },
    Stock { name: "pavlov", states: &[(0, [0, 1, 1, 0]), (2, [0, 1, 1, 0])] },
    Stock { name: "alternator", states: &[(0, [1; 4]), (2, [0; 4])] },
    Stock { name: "coin_flip", states: &[(1, [0; 4])] },
];

impl Stock {
    /// There must be at least two moves.
    pub fn mix(&self, state: State, moves: usize) -> Mix {
        let defects = self.states[state as usize].0;
        Mix::sparse(moves, [(0, Rational::new(2 - defects, 2)), (1, Rational::new(defects, 2))])
    }

    pub fn next(&self, state: State, mine: usize, theirs: usize) -> State {
        self.states[state as usize].1[2 * mine.min(1) + theirs.min(1)]
    }
}
