use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::model::sequential::{SequentialGame, Step};
use crate::solve::sequential::expectation::best_deviation;
use crate::solve::sequential::samples::{self, Information};
use crate::solve::sequential::subgame_perfect::mixed;
use crate::solve::sequential::subgames::Blocks;

/// The winner of each pot gets only nine tenths of it.
fn raked(game: SequentialGame) -> SequentialGame {
    let rake = |payoff: &Rational| {
        if payoff.is_positive() { payoff * Rational::new(9, 10) } else { payoff.clone() }
    };
    let steps = game
        .steps
        .iter()
        .map(|step| Step { payoffs: step.payoffs.iter().map(rake).collect(), ..step.clone() });
    SequentialGame { steps: steps.collect(), ..game }
}

#[test]
fn both_kinds_of_number_reach_an_equilibrium_from_any_prior() {
    let mut random = Rng::with_seed(1);
    let budget = Budget::default();
    let games = (0..6000)
        .map(|number| samples::random_game(&mut random, Information::Hidden, 2, number % 4 == 0));
    let mut form = SequenceForm::default();
    let mut solved = 0;
    for game in
        games.chain([samples::kuhn(), raked(samples::kuhn()), raked(samples::liars_dice(3))])
    {
        let blocks = Blocks::new(&game, &budget).unwrap();
        if blocks.count() != 1 {
            continue;
        }
        form.read(&game, &blocks, 0, &budget).unwrap();
        for attempt in 0..2 {
            let payoff = |exit: &Exit, player: usize| exit.probability * &exit.payoffs[player];
            let problem = Problem::new(&form, [0, 1], payoff, attempt, &budget).unwrap();
            let unknowns = exact(&problem, &mut budget.allowance(TABLEAU)).unwrap();
            assert_eq!(
                guided(&problem, &mut budget.allowance(TABLEAU)).unwrap().as_ref(),
                Some(&unknowns)
            );
            let mut profile = vec![Rational::ZERO; game.graph.move_count()];
            for (player, plan) in problem.plans(&unknowns).iter().enumerate() {
                form.behaviour(&game, player, plan)
                    .for_each(|(place, share)| profile[place] = share);
            }
            assert_eq!(best_deviation(&game, &profile, &budget).unwrap().gain, Rational::ZERO);
        }
        solved += 1;
    }
    assert!(solved > 150, "{solved}");
}

#[test]
fn payoffs_beyond_floats_are_solved_in_rationals() {
    let game = samples::liars_dice(3);
    let value = |game: SequentialGame| {
        mixed(&Arc::new(game), &Budget::default()).unwrap().unwrap().into_inner().payoffs
    };
    let factor = Rational::whole(10).pow(400);
    let scaled = |step: &Step| Step {
        payoffs: step.payoffs.iter().map(|paid| paid * &factor).collect(),
        ..step.clone()
    };
    let vast = SequentialGame { steps: game.steps.iter().map(scaled).collect(), ..game.clone() };
    assert_eq!(value(vast)[0], &value(game)[0] * &factor);
}

#[test]
fn leduc_poker_with_a_rake_is_solved() {
    let found = mixed(&Arc::new(raked(samples::leduc())), &Budget::default()).unwrap().unwrap();
    assert!(found.payoffs.iter().sum::<Rational>().is_negative());
}

#[test]
fn a_block_with_too_many_sequences_is_refused() {
    let refusal = mixed(&Arc::new(raked(samples::liars_dice(5))), &Budget::default());
    assert_eq!(
        refusal,
        Err(Failure::TooLarge { what: "moves in one subgame", limit: MAX_SEQUENCES })
    );
}
