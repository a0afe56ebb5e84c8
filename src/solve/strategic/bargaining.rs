//! Nash's bargaining solution (1950) for two players: the lottery over cells with the largest
//! product of the gains over disagreement.
//!
//! It lies on the upper right of the cells' convex hull. Along an edge the product is a parabola,
//! so its peak is rational. The cost is that of sorting the cells.

use super::check::Bargaining;
use super::correlated::Lottery;
use crate::math::{Budget, Rational};
use crate::model::strategic::StrategicGame;
use crate::solve::{Checked, Solved};

/// Cells are sifted at least this many at a time.
const BATCH: usize = 1024;

struct Cell {
    profile: [usize; 2],
    gains: [Rational; 2],
}

/// There is no bargain if no lottery gives both their disagreement payoffs. Where only one of them
/// can gain, that one gains as much as possible.
pub fn bargain(
    game: &StrategicGame,
    disagreement: &[Rational; 2],
    budget: &Budget,
) -> Solved<Checked<Option<Lottery>>> {
    let cells = efficient_cells(game, disagreement, budget)?;
    let hull = upper_hull(&cells);
    let mut best = None;
    for (place, &from) in hull.iter().enumerate() {
        budget.check()?;
        let to = *hull.get(place + 1).unwrap_or(&from);
        for share in turning_points(from, to) {
            let [a, b] = [0, 1].map(|player| {
                &from.gains[player] + (&to.gains[player] - &from.gains[player]) * &share
            });
            let merit = (&a * &b, &a + &b);
            if !a.is_negative()
                && !b.is_negative()
                && best.as_ref().is_none_or(|(top, _)| merit > *top)
            {
                best = Some((
                    merit,
                    vec![
                        (from.profile.to_vec(), Rational::ONE - &share),
                        (to.profile.to_vec(), share),
                    ],
                ));
            }
        }
    }
    let lottery = best.map(|(_, draws)| Lottery::new(game, draws, budget)).transpose()?;
    Checked::new(lottery, &Bargaining { game, disagreement }, budget)
}

/// The cells that no other cell betters, from the first player's best to the second's.
fn efficient_cells(
    game: &StrategicGame,
    disagreement: &[Rational; 2],
    budget: &Budget,
) -> Solved<Vec<Cell>> {
    let payoffs = |profile: &[usize; 2]| [0, 1].map(|player| game.payoff(player, profile));
    let keep_efficient = |profiles: &mut Vec<[usize; 2]>| {
        profiles.sort_by(|a, b| payoffs(b).cmp(&payoffs(a)));
        profiles.dedup_by(|later, kept| payoffs(later)[1] <= payoffs(kept)[1]);
    };
    // Sifting as the cells come keeps each sort short, unless nearly all of them are efficient.
    let mut profiles = Vec::new();
    let mut sift_at = BATCH;
    for row in 0..game.shape()[0] {
        budget.check()?;
        for column in 0..game.shape()[1] {
            profiles.push([row, column]);
            if profiles.len() == sift_at {
                keep_efficient(&mut profiles);
                sift_at = BATCH + 2 * profiles.len();
            }
        }
    }
    keep_efficient(&mut profiles);
    let gains = |profile: &[usize; 2]| {
        [0, 1].map(|player| game.payoff(player, profile) - &disagreement[player])
    };
    Ok(profiles.into_iter().map(|profile| Cell { gains: gains(&profile), profile }).collect())
}

/// Cells in the middle of an edge stay, so that one is chosen before a lottery that equals it.
fn upper_hull(cells: &[Cell]) -> Vec<&Cell> {
    let mut hull: Vec<&Cell> = Vec::new();
    for next in cells {
        while let [.., first, middle] = hull[..] {
            let offset = |cell: &Cell, player: usize| &cell.gains[player] - &first.gains[player];
            if offset(middle, 0) * offset(next, 1) >= offset(middle, 1) * offset(next, 0) {
                break;
            }
            hull.pop();
        }
        hull.push(next);
    }
    hull
}

/// The shares of `to`, short of 1, at which the best point of the edge can lie: its start, where
/// either gain is zero, and halfway between those two, where the product peaks.
fn turning_points(from: &Cell, to: &Cell) -> Vec<Rational> {
    let mut shares = vec![Rational::ZERO];
    if from.profile != to.profile {
        let [a, b] =
            [0, 1].map(|player| &from.gains[player] / (&from.gains[player] - &to.gains[player]));
        let peak = (&a + &b) / Rational::whole(2);
        shares.extend(
            [a, b, peak].into_iter().filter(|share| share.is_positive() && *share < Rational::ONE),
        );
    }
    shares
}
