//! The state of one search: what is found, what is in doubt, and when to stop.

use super::super::equilibrium::{Doubt, Equilibrium, Findings, Goal, payoff_drift};
use super::super::results;
use super::arena::Arena;
use std::cmp::Reverse;

use super::supports::Supports;
use super::{Profile, always, are_alike, logit};
use crate::math::parallel::prelude::*;
use crate::math::roots::{self, Accuracy, Coordinate, Status};
use crate::math::{Budget, Failure};
use crate::model::strategic::StrategicGame;
use crate::solve::{Checked, Solved};

/// The work of a survey, in coefficients handled.
const SURVEY_WORK: u64 = 30_000_000;
/// The supports solved between decisions to go on. It is fixed, so that threads change no answer.
const BATCH: usize = 64;
const SURVEY_BATCH: usize = 16;
/// The logit paths to follow, each from its own start, before supports are gone through.
const PATHS: u64 = 8;

pub struct Search<'a> {
    game: &'a StrategicGame,
    pub goal: Goal,
    pub budget: &'a Budget,
    pub is_exhaustive: bool,
    found: Vec<Profile>,
    doubts: Vec<Doubt>,
    /// One equilibrium takes about this much memory, by the time that it is checked.
    bytes: usize,
}

impl<'a> Search<'a> {
    pub fn new(game: &'a StrategicGame, goal: Goal, budget: &'a Budget) -> Self {
        let shares = game.shape().iter().sum::<usize>() + game.players();
        let bytes = 3 * (size_of::<Equilibrium>() + shares * size_of::<Coordinate>());
        Self {
            game,
            goal,
            budget,
            is_exhaustive: false,
            found: Vec::new(),
            doubts: Vec::new(),
            bytes,
        }
    }

    /// How many more equilibria to look for, at most.
    pub fn missing(&self) -> usize {
        let limit = if let Goal::UpTo(limit) = self.goal { limit } else { usize::MAX };
        results::sought(limit, self.bytes, self.budget).saturating_sub(self.found.len())
    }

    fn admit(&self, count: usize) -> Solved<()> {
        results::admit("equilibria", count, self.bytes, self.budget)
    }

    pub fn add(&mut self, profile: Profile) -> Solved<()> {
        self.found.push(profile);
        self.admit(self.found.len())
    }

    /// Adds the profile unless it is among the first `earlier` that were found.
    fn add_if_new(&mut self, profile: Profile, earlier: usize) -> Solved<()> {
        if self.found[..earlier].iter().any(|known| are_alike(known, &profile)) {
            Ok(())
        } else {
            self.add(profile)
        }
    }

    /// Runs a stage if more is wanted. One that is too large is passed over where the goal allows.
    pub fn attempt(&mut self, stage: impl FnOnce(&mut Self) -> Solved<()>) -> Solved<()> {
        if self.missing() == 0 {
            return Ok(());
        }
        match (stage(self), self.goal) {
            (Err(failure), Goal::Survey(_)) if failure.is_too_large() => Ok(()),
            (Err(failure), Goal::UpTo(_)) if failure.is_too_large() && !self.found.is_empty() => {
                self.admit(self.found.len())
            }
            (outcome, _) => outcome,
        }
    }

    /// Keeps only the equilibria, after a stage that looked at a part of the game.
    pub fn forget_doubts(&mut self) {
        self.doubts.clear();
        self.is_exhaustive = false;
    }

    pub fn symmetric_mixes(&mut self, arena: &Arena) -> Solved<()> {
        let moves = arena.shape()[0];
        let earlier = self.found.len();
        for choice in (0..moves).filter(|&choice| arena.is_stable(choice)) {
            self.add_if_new(vec![always(choice, moves)], earlier)?;
        }
        self.mixed(arena)
    }

    /// Adds the equilibria in which someone mixes. The pure ones must have been added.
    pub fn mixed(&mut self, arena: &Arena) -> Solved<()> {
        let is_one_equation = arena.shape() == [2];
        if matches!(self.goal, Goal::UpTo(_)) && !is_one_equation {
            self.follow_paths(arena, PATHS)?;
        }
        if self.missing() > 0 {
            self.go_through_supports(arena)?;
        }
        if matches!(self.goal, Goal::Survey(_)) && self.found.is_empty() {
            self.follow_paths(arena, 1)?;
        }
        Ok(())
    }

    fn follow_paths(&mut self, arena: &Arena, paths: u64) -> Solved<()> {
        for seed in 0..paths {
            if self.missing() > 0
                && let Some(profile) = logit::equilibrium(arena, seed, self.budget)?
            {
                self.add_if_new(profile, self.found.len())?;
            }
        }
        Ok(())
    }

    fn go_through_supports(&mut self, arena: &Arena) -> Solved<()> {
        let mut supports = Supports::new(arena, self.budget)?;
        let budget = self.budget;
        let earlier = self.found.len();
        let mut work = 0;
        let mut done = 0;
        let mut has_skipped = false;
        let (mut allowance, most, may_overlap) = match self.goal {
            Goal::All => (u64::MAX, usize::MAX, 0),
            Goal::UpTo(limit) => (u64::MAX, limit, earlier),
            Goal::Survey(limit) => {
                has_skipped = earlier > limit;
                (SURVEY_WORK, earlier + limit + 1, 0)
            }
        };
        while !supports.is_finished() {
            if work > allowance || self.found.len() >= most {
                return Ok(());
            }
            budget.report("supports", done, None)?;
            let (count, each) = if allowance == u64::MAX {
                (BATCH, u64::MAX)
            } else {
                (SURVEY_BATCH, SURVEY_WORK / 6)
            };
            let batch = supports.batch(count, &mut work, allowance, budget)?;
            done += batch.len() as u64;
            let solve = |support| {
                let solutions = roots::solve(&arena.system(&support, budget)?, each, budget)?;
                Ok((support, solutions))
            };
            let outcomes: Vec<Solved<_>> =
                batch.into_par_iter().with_max_len(1).map(solve).collect();
            for outcome in outcomes {
                let (support, solutions) = outcome?;
                work = work.saturating_add(solutions.steps);
                for root in solutions.roots {
                    self.add_if_new(arena.profile(&support, root), may_overlap)?;
                }
                match solutions.status {
                    Status::Complete => {}
                    Status::Unfinished if each < u64::MAX => has_skipped = true,
                    status => self
                        .doubts
                        .push(Doubt { support, is_continuum: status == Status::Continuum }),
                }
            }
            self.admit(self.doubts.len())?;
            if self.goal == Goal::All && !self.doubts.is_empty() {
                allowance = allowance.min(work.saturating_add(SURVEY_WORK));
            }
        }
        self.is_exhaustive = !has_skipped;
        Ok(())
    }

    pub fn findings(mut self) -> Solved<Findings> {
        if let Goal::UpTo(limit) = self.goal {
            self.is_exhaustive &= self.found.len() <= limit;
            self.found.truncate(limit);
        }
        if self.found.is_empty() && self.is_exhaustive && self.doubts.is_empty() {
            return Err(Failure::Unverified("no equilibrium was found, though every game has one"));
        }
        self.doubts.sort_by_key(|doubt| !doubt.is_continuum);
        let equilibria = checked(self.game, self.found, self.budget)?;
        Ok(Findings { equilibria, doubts: self.doubts, is_exhaustive: self.is_exhaustive })
    }
}

/// The equilibria come in falling lexicographic order.
pub fn checked(
    game: &StrategicGame,
    profiles: Vec<Profile>,
    budget: &Budget,
) -> Solved<Checked<Vec<Equilibrium>>> {
    let drift = payoff_drift(game);
    let equilibrium = |profile: Profile| {
        let players = || profile.iter().cycle().take(game.players());
        let mixes =
            players().map(|mix| mix.iter().map(|share| share.value.clone()).collect()).collect();
        if profile.iter().flatten().all(|share| share.accuracy == Accuracy::Exact) {
            return Equilibrium::exact(game, mixes, budget);
        }
        let accuracies =
            players().map(|mix| mix.iter().map(|share| share.accuracy.clone()).collect());
        Equilibrium::approximate(game, mixes, accuracies.collect(), &drift, budget)
    };
    let mut equilibria = profiles.into_par_iter().map(equilibrium).collect::<Solved<Vec<_>>>()?;
    equilibria.sort_by_cached_key(|found| Reverse(found.key()));
    Checked::new(equilibria, game, budget)
}
