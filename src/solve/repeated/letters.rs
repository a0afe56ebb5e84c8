//! Scores and incentives in repeated play, where the payoffs or the discount may be formulas.
//!
//! Endless scores solve a linear system over the pairs of states. The best reply to an automaton comes
//! from policy iteration (Howard, 1960), and subgame perfection from deviations of one round. The cost
//! is cubic in the states.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::{State, Strategies};
use crate::math::algebra::linear::Row;
use crate::math::algebra::{Condition, Fault, Formula, Letters, Signs};
use crate::model::formulas::FormulaGame;
use crate::solve::checked::require;

/// Endless play is solved for at most this many pairs of states.
const MAX_STATES: usize = 200;
const MAX_STATES_IN_ROUNDS: usize = 100_000;

type Moves = [usize; 2];
/// The scores, and the moves if they are certain and end.
pub type Played = ([Formula; 2], Option<Vec<Moves>>);
/// Both players' mixes, and the pair of states that follows each two moves.
type Round = ([Vec<Formula>; 2], IndexMap<Moves, usize>);
/// What can happen in a round: its probability, the moves, and the state that follows.
type Step = (Formula, Moves, usize);

pub struct Repetition<'a, S> {
    pub game: &'a FormulaGame,
    pub discount: Formula,
    pub noise: Formula,
    pub strategies: &'a mut S,
    pub letters: &'a Letters,
}

/// A player's best way to leave their strategy.
pub struct Deviation {
    pub player: usize,
    /// These rounds come before it.
    pub history: Vec<Moves>,
    /// The player makes these moves first.
    pub moves: Vec<usize>,
    pub gain: Formula,
}

/// The pairs of states that can be reached, each with the rounds that first lead to it.
#[derive(Default)]
struct Chain {
    states: IndexMap<[State; 2], Vec<Moves>>,
    rounds: Vec<Round>,
}

impl Chain {
    /// `forced` is a player and the move that they make instead of their mix.
    fn steps(&self, state: usize, forced: Option<(usize, usize)>) -> Vec<Step> {
        let (mixes, next) = &self.rounds[state];
        let share = |player: usize, choice: usize| match forced {
            Some((own, only)) if own == player => usize::from(choice == only).into(),
            _ => mixes[player][choice].clone(),
        };
        let steps = next
            .iter()
            .map(|(&moves, &next)| (share(0, moves[0]) * share(1, moves[1]), moves, next));
        steps.filter(|(probability, ..)| !probability.is_zero()).collect()
    }
}

impl<S: Strategies<Error: From<Fault>>> Repetition<'_, S> {
    fn mixes(&mut self, states: [State; 2], round: usize) -> Result<[Vec<Formula>; 2], S::Error> {
        let noisy = |mix: Vec<Formula>| {
            let others = Formula::from((mix.len() - 1).max(1));
            let noise = if mix.len() > 1 { &self.noise } else { &Formula::ZERO };
            let share = |own: &Formula| {
                (Formula::ONE - own) * noise / &others + own * (Formula::ONE - noise)
            };
            mix.iter().map(share).collect()
        };
        Ok([
            self.strategies.shares(0, states[0], round)?,
            self.strategies.shares(1, states[1], round)?,
        ]
        .map(noisy))
    }

    fn next(
        &mut self,
        [first, second]: [State; 2],
        [row, column]: Moves,
    ) -> Result<[State; 2], S::Error> {
        Ok([
            self.strategies.next(0, first, row, column)?,
            self.strategies.next(1, second, column, row)?,
        ])
    }

    /// The moves of a player who is `free` are followed even where the strategy never makes them.
    fn chain(&mut self, free: [bool; 2]) -> Result<Chain, S::Error> {
        let mut chain = Chain::default();
        chain.states.insert([0, 0], Vec::new());
        while let Some((&states, history)) = chain.states.get_index(chain.rounds.len()) {
            let history = history.clone();
            let mixes = self.mixes(states, history.len() + 1)?;
            let possible = |player: usize| {
                mixes[player].iter().positions(move |share| free[player] || !share.is_zero())
            };
            let mut next = IndexMap::new();
            for moves in possible(0).cartesian_product(possible(1).collect_vec()).map(Moves::from) {
                let entry = chain.states.entry(self.next(states, moves)?);
                next.insert(moves, entry.index());
                entry.or_insert_with(|| [&history[..], &[moves]].concat());
            }
            chain.rounds.push((mixes, next));
            if chain.states.len() > MAX_STATES {
                return Err(self.strategies.too_many_states(MAX_STATES));
            }
        }
        Ok(chain)
    }

    fn expected(&self, steps: &[Step], player: usize, onward: &[Formula]) -> Formula {
        let worth = |(probability, moves, next): &Step| {
            probability
                * (&self.game.cell(moves)[player]
                    + &self.discount * onward.get(*next).unwrap_or(&Formula::ZERO))
        };
        steps.iter().map(worth).sum()
    }

    /// What the player gets from each state on. A discount below 1 keeps the system regular.
    fn totals(&self, rounds: &[Vec<Step>], player: usize) -> Result<Vec<Formula>, Fault> {
        let row = |(state, steps): (usize, &Vec<Step>)| {
            let mut row =
                Row::new(vec![Formula::ZERO; rounds.len()], self.expected(steps, player, &[]));
            row.coefficients[state] = Formula::ONE;
            for (probability, _, next) in steps {
                row.coefficients[*next] = &row.coefficients[*next] - &self.discount * probability;
            }
            row
        };
        let solved =
            self.letters.solve_square(&rounds.iter().enumerate().map(row).collect_vec())?;
        let (_, totals) = solved.expect("the discount is below 1");
        let is_steady =
            |(steps, total): (&Vec<Step>, _)| self.expected(steps, player, &totals) == total;
        require(rounds.iter().zip(totals.clone()).all(is_steady), "the scores of endless play")?;
        Ok(totals)
    }

    fn faithful_totals(&self, chain: &Chain, player: usize) -> Result<Vec<Formula>, Fault> {
        self.totals(
            &(0..chain.rounds.len()).map(|state| chain.steps(state, None)).collect_vec(),
            player,
        )
    }

    pub fn for_ever(&mut self) -> Result<[Formula; 2], S::Error> {
        let chain = self.chain([false; 2])?;
        Ok([
            self.faithful_totals(&chain, 0)?.swap_remove(0),
            self.faithful_totals(&chain, 1)?.swap_remove(0),
        ])
    }

    pub fn for_rounds(&mut self, rounds: usize) -> Result<Played, S::Error> {
        let (mut scores, mut played) = ([Formula::ZERO, Formula::ZERO], Some(Vec::new()));
        let (mut spread, mut weight) = (IndexMap::from([([0, 0], Formula::ONE)]), Formula::ONE);
        for round in 1..=rounds {
            let mut made = IndexSet::new();
            for (states, reach) in std::mem::take(&mut spread) {
                let [rows, columns] = self.mixes(states, round)?.map(|mix| {
                    mix.into_iter().enumerate().filter(|(_, share)| !share.is_zero()).collect_vec()
                });
                for ((row, one), (column, other)) in rows.iter().cartesian_product(&columns) {
                    let (moves, probability) = ([*row, *column], &reach * one * other);
                    let size = if scores[0].is_unwieldy() { usize::MAX } else { scores[0].size() };
                    self.letters
                        .spend(size.saturating_mul(2_000), "the scores of so many rounds")?;
                    for (score, payoff) in scores.iter_mut().zip(self.game.cell(&moves)) {
                        *score = &*score + &weight * &probability * payoff;
                    }
                    if played.is_some() && self.letters.is(&probability, Signs::POSITIVE)? {
                        made.insert(moves);
                    }
                    let onward: &mut Formula =
                        spread.entry(self.next(states, moves)?).or_insert(Formula::ZERO);
                    *onward = &*onward + probability;
                }
            }
            if spread.len() > MAX_STATES_IN_ROUNDS {
                return Err(self.strategies.too_many_states(MAX_STATES_IN_ROUNDS));
            }
            played = played.filter(|_| made.len() == 1);
            played.iter_mut().for_each(|played| played.push(made[0]));
            weight = weight * &self.discount;
        }
        Ok((scores, played))
    }

    /// The deviation that gains most from the start, if any gains.
    pub fn best_deviation(&mut self) -> Result<Option<Deviation>, S::Error> {
        let (letters, mut found) = (self.letters, Vec::new());
        for player in 0..2 {
            let chain = self.chain([player == 0, player == 1])?;
            let faithful = self.faithful_totals(&chain, player)?;
            let steps = |state: usize, choice: usize| chain.steps(state, Some((player, choice)));
            let options = |state: usize, totals: &[Formula]| {
                (0..self.game.shape[player])
                    .map(|choice| self.expected(&steps(state, choice), player, totals))
                    .collect_vec()
            };
            let (mut policy, mut totals) = (vec![None; faithful.len()], faithful.clone());
            // The search looks only at the witness, and its result is then proved for the case.
            letters.peek(|| {
                loop {
                    let before = policy.clone();
                    for state in 0..policy.len() {
                        let options = options(state, &totals);
                        let best = letters.greatest(&options)?;
                        if letters.holds(&Condition::above(&options[best], &totals[state]))? {
                            policy[state] = Some((player, best));
                        }
                    }
                    if policy == before {
                        return Ok::<_, Fault>(());
                    }
                    totals = self.totals(
                        &policy
                            .iter()
                            .enumerate()
                            .map(|(state, own)| chain.steps(state, *own))
                            .collect_vec(),
                        player,
                    )?;
                }
            })?;
            let bounds = (0..policy.len()).flat_map(|state| {
                options(state, &totals).into_iter().map(move |option| (state, option))
            });
            let bounds = bounds.map(|(state, option)| Condition::at_least(&totals[state], &option));
            let is_best = letters.all_hold(&bounds.collect_vec())?;
            require(is_best, "a best reply to an automaton").map_err(Fault::from)?;
            if letters.holds(&Condition::above(&totals[0], &faithful[0]))? {
                let (mut moves, mut visited, mut state) = (Vec::new(), Vec::new(), 0);
                while !visited.contains(&state) {
                    let (_, made, next) = chain.steps(state, policy[state]).swap_remove(0);
                    moves.push(made[player]);
                    visited.push(std::mem::replace(&mut state, next));
                }
                found.push(Deviation {
                    player,
                    history: Vec::new(),
                    moves,
                    gain: &totals[0] - &faithful[0],
                });
            }
        }
        let gains = found.iter().map(|deviation| deviation.gain.clone()).collect_vec();
        Ok(if found.is_empty() { None } else { Some(found.swap_remove(letters.greatest(&gains)?)) })
    }

    /// Every way to deviate for one round, after any history.
    pub fn single_deviations(&mut self) -> Result<Vec<Deviation>, S::Error> {
        let chain = self.chain([true; 2])?;
        let totals = [self.faithful_totals(&chain, 0)?, self.faithful_totals(&chain, 1)?];
        let mut found = Vec::new();
        for ((state, history), player) in chain.states.values().enumerate().cartesian_product(0..2)
        {
            for choice in 0..self.game.shape[player] {
                let earned = self.expected(
                    &chain.steps(state, Some((player, choice))),
                    player,
                    &totals[player],
                );
                let gain = earned - &totals[player][state];
                let is_planned =
                    chain.steps(state, None).iter().any(|(_, made, _)| made[player] == choice);
                found.extend((!is_planned || !gain.is_zero()).then(|| Deviation {
                    player,
                    history: history.clone(),
                    moves: vec![choice],
                    gain,
                }));
            }
        }
        Ok(found)
    }
}
