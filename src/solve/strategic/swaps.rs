//! Which players can swap places, and which profiles differ only by such swaps.
//!
//! Two players can swap if that never changes what anyone earns. Those who can form classes, so
//! each player is compared with one member of each class, at a pass over the payoffs each.

use std::hash::Hash;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::model::profiles::all_profiles;
use crate::model::strategic::StrategicGame;

/// In a larger game, only the symmetry of all players is looked for.
const MOST_PROFILES: usize = 1 << 16;

/// `have_same_moves` says whether the moves of two players mean the same.
pub fn classes(
    game: &StrategicGame,
    have_same_moves: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<usize>> {
    let players = 0..game.players();
    if players.clone().all(|player| have_same_moves(0, player)) && game.is_symmetric() {
        return vec![players.collect()];
    }
    let is_small = game.profile_count().is_some_and(|count| count <= MOST_PROFILES);
    let mut classes: Vec<Vec<usize>> = Vec::new();
    for player in players {
        let is_alike = |other| have_same_moves(other, player) && can_swap(game, other, player);
        match classes.iter_mut().find(|class| is_small && is_alike(class[0])) {
            Some(class) => class.push(player),
            None => classes.push(vec![player]),
        }
    }
    classes
}

fn can_swap(game: &StrategicGame, one: usize, other: usize) -> bool {
    let mut roles = Vec::from_iter(0..game.players());
    roles.swap(one, other);
    all_profiles(game.shape()).all(|profile| {
        let swapped = Vec::from_iter(roles.iter().map(|&role| profile[role]));
        let is_same =
            |(player, &role)| game.payoff(player, &profile) == game.payoff(role, &swapped);
        roles.iter().enumerate().all(is_same)
    })
}

/// The place of the first of each group of profiles that differ only by swaps, and its size.
pub fn groups<T: Clone + Ord + Hash>(
    classes: &[Vec<usize>],
    profiles: impl Iterator<Item = Vec<T>>,
) -> Vec<(usize, usize)> {
    let mut groups = IndexMap::<Vec<T>, (usize, usize)>::new();
    for (place, profile) in profiles.enumerate() {
        let parts = |class: &Vec<usize>| class.iter().map(|&own| profile[own].clone()).sorted();
        groups.entry(classes.iter().flat_map(parts).collect()).or_insert((place, 0)).1 += 1;
    }
    groups.into_values().collect()
}
