use std::sync::Arc;

use itertools::Itertools;

use super::chain::Chain;
use super::ends::endless_loop;
use super::*;
use crate::math::Budget;
use crate::model::profiles::all_profiles;
use crate::model::sequential::{END, Graph, SequentialGame, Step};
use crate::solve::{Claim, Failure};

fn work() -> Allowance {
    Budget::default().allowance("a test")
}

/// Players move in turn. Without a discount, no loop that pays can go on for ever.
fn random_game(random: &mut fastrand::Rng, is_discounted: bool) -> LoopingGame {
    loop {
        let (count, mut graph, mut steps) = (random.u32(1..=6), Graph::default(), Vec::new());
        steps.push(Step { probability: Rational::ONE, payoffs: Box::default() });
        for _ in 0..count {
            let (mover, width) = (random.usize(..3), random.usize(1..=3));
            let edge = |_| {
                let to = if random.u8(..4) == 0 { END } else { random.u32(1..=count) };
                let pays = to == END || random.u8(..6) == 0;
                let gain = Rational::whole(if pays { random.i64(-3..=3) } else { 0 });
                let probability = Rational::new(1, if mover == 2 { width as i64 } else { 1 });
                steps.push(Step { probability, payoffs: [gain.clone(), -gain].into() });
                Edge { to, step: steps.len() as u32 - 1 }
            };
            let edges = (0..width).map(edge).collect_vec();
            let set = (mover < 2).then(|| graph.add_set(mover, width, None));
            graph.add_node(set, &edges);
        }
        let discounts = vec![Rational::new(2, 3); if is_discounted { steps.len() } else { 0 }];
        let entry = Edge { to: count, step: 0 };
        let rules = Arc::new(SequentialGame { players: 2, graph, entry, steps: steps.into() });
        let game = LoopingGame { rules, discounts: discounts.into() };
        let pays = |edge| !game.paid(edge, 0).is_zero();
        if is_discounted || endless_loop(&game, pays, &Budget::default()).unwrap().is_none() {
            return game;
        }
    }
}

/// Every way to replace the player's moves in the profile by pure ones.
fn pure_policies(game: &LoopingGame, player: u32, profile: &Profile) -> Vec<Profile> {
    let sets = game.graph().sets().iter().filter(|set| set.player == player).collect_vec();
    let policy = |choices: Vec<usize>| {
        let mut profile = profile.clone();
        sets.iter()
            .zip(choices)
            .for_each(|(set, own)| parts::choose(&mut profile[set.moves()], own));
        profile
    };
    match &sets[..] {
        [] => vec![profile.clone()],
        _ => all_profiles(&sets.iter().map(|set| set.moves().len()).collect_vec())
            .map(policy)
            .collect(),
    }
}

fn payoff(game: &LoopingGame, profile: &Profile) -> Rational {
    let root = game.rules.entry.to;
    let chain = Chain::new(game, profile, [root], &Budget::default()).unwrap();
    chain.values(&mut work()).unwrap().swap_remove(root as usize)
}

/// The least and the most that the first player gets when one player leaves the profile.
fn guarantees(game: &LoopingGame, profile: &Profile) -> [Rational; 2] {
    let payoffs =
        |player| pure_policies(game, player, profile).into_iter().map(|own| payoff(game, &own));
    [payoffs(1).min().unwrap(), payoffs(0).max().unwrap()]
}

#[test]
fn no_pure_policy_does_better_than_optimal_play() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..1500 {
        let game = random_game(&mut random, round % 4 == 0);
        let exact = solve(&game, None, &mut work()).unwrap().unwrap();
        let value = exact.at(game.rules.entry.to).number;
        assert_eq!(guarantees(&game, exact.profile()), [value.clone(), value], "{game:?}");

        let near = solve(&game, Some(1e-6), &mut work()).unwrap().unwrap();
        let Amount { number, bound } = near.at(game.rules.entry.to);
        assert!(bound.unwrap() <= 5e-7);
        for end in guarantees(&game, near.profile()) {
            assert!((end - &number).abs().to_f64() <= bound.unwrap(), "{game:?}");
        }
    }
}

#[test]
fn a_game_that_ends_is_worth_what_it_is_when_cut_off_late() {
    let (mut random, mut tried) = (fastrand::Rng::with_seed(2), 0);
    for round in 0..600 {
        let game = random_game(&mut random, round % 2 == 0);
        let graph = game.graph();
        if !game.is_discounted()
            && endless_loop(&game, |_| true, &Budget::default()).unwrap().is_some()
        {
            continue;
        }
        let mut values = vec![0.0; graph.node_count()];
        for node in std::iter::repeat_n(graph.inner_nodes(), 20_000).flatten() {
            let worths = graph.edges(node).iter().map(|&edge| {
                game.paid(edge, 0).to_f64()
                    + game.discount(edge).to_f64() * values[edge.to as usize]
            });
            values[node as usize] = match graph.player_at(node) {
                Some(0) => worths.fold(f64::MIN, f64::max),
                Some(_) => worths.fold(f64::MAX, f64::min),
                None => worths.sum::<f64>() / graph.edges(node).len() as f64,
            };
        }
        let exact = solve(&game, None, &mut work()).unwrap().unwrap();
        for node in graph.inner_nodes() {
            assert!((exact.at(node).number.to_f64() - values[node as usize]).abs() < 1e-6);
        }
        tried += 1;
    }
    assert!(tried > 350, "{tried}");
}

#[test]
fn visits_in_floats_keep_their_bound() {
    let (mut random, budget) = (fastrand::Rng::with_seed(3), Budget::default());
    for _ in 0..300 {
        let game = random_game(&mut random, false);
        let profile = game.first_moves();
        let chain = Chain::new(&game, &profile, [game.rules.entry.to], &budget).unwrap();
        let [exact, near] =
            [chain.visits(&mut work()), chain.nearly_visits(&mut work())].map(Result::unwrap);
        let total = |counts: &[Rational], paid: &dyn Fn(Edge) -> Rational| -> Rational {
            let edges = |node| game.taken(&profile, node).map(move |taken| (node, taken));
            let all = game.graph().inner_nodes().flat_map(edges);
            all.map(|(node, (edge, share))| &counts[node as usize] * share * paid(edge)).sum()
        };
        let [ends, nearly] = [&exact, &near]
            .map(|own| total(&own.counts, &|edge| usize::from(edge.to == END).into()));
        assert_eq!(ends.is_one(), !exact.may_never_end);
        assert!((ends - nearly).abs().to_f64() <= near.bound.unwrap() && near.bound < Some(1e-9));
        assert_eq!(
            total(&exact.counts, &|edge| game.paid(edge, 0).clone()),
            payoff(&game, &profile)
        );
    }
}

#[test]
fn the_check_refuses_a_wrong_value_and_play_that_makes_no_progress() {
    let mut graph = Graph::default();
    let set = graph.add_set(0, 2, None);
    graph.add_node(Some(set), &[Edge { to: 1, step: 0 }, Edge { to: END, step: 1 }]);
    let step = |gain| Step { probability: Rational::ONE, payoffs: [Rational::whole(gain)].into() };
    let (entry, steps) = (Edge { to: 1, step: 0 }, [0, 1].map(step).into());
    let game = LoopingGame::from(Arc::new(SequentialGame { players: 1, graph, entry, steps }));
    let verdict = |value, profile: [i64; 2]| {
        let (values, profile) = ([0, value].map(Rational::whole), profile.map(Rational::whole));
        Solution { values: values.into(), profile: profile.into() }.check(&game, &Budget::default())
    };
    assert_eq!(verdict(1, [0, 1]), Ok(()));
    for (value, profile) in [(1, [1, 0]), (2, [1, 0]), (2, [0, 1]), (0, [1, 0])] {
        assert!(matches!(verdict(value, profile), Err(Failure::Unverified(_))));
    }
}
