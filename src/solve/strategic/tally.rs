//! Multisets of moves as runs, so that the work on a crowd does not grow with its players.

use crate::model::profiles::multiset_count;

/// Each run is a move and how many play it, never zero. The moves are in rising order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tally(Vec<(usize, usize)>);

impl Tally {
    pub fn of_sorted(mut profile: &[usize]) -> Self {
        let mut runs = Vec::new();
        while let Some(&choice) = profile.first() {
            let count = profile.partition_point(|&other| other == choice);
            runs.push((choice, count));
            profile = &profile[count..];
        }
        Self(runs)
    }

    pub fn runs(&self) -> &[(usize, usize)] {
        &self.0
    }

    pub fn add(&mut self, choice: usize, count: usize) {
        match self.0.binary_search_by_key(&choice, |run| run.0) {
            Ok(place) => self.0[place].1 += count,
            Err(place) if count > 0 => self.0.insert(place, (choice, count)),
            Err(_) => {}
        }
    }

    /// The column of the view in which the others play this.
    pub fn column(&self) -> usize {
        rank(self.0.iter().copied())
    }

    /// The column of the view that a player of `own` faces, where this counts every player.
    pub fn column_facing(&self, own: usize) -> usize {
        rank(self.0.iter().map(|&(choice, count)| (choice, count - usize::from(choice == own))))
    }

    /// The number of profiles with these counts, or `None` where that overflows.
    pub fn arrangements(&self) -> Option<usize> {
        let mut placed = 0;
        self.0.iter().try_fold(1usize, |ways, &(_, count)| {
            let interleavings = multiset_count(placed + 1, count)?;
            placed += count;
            ways.checked_mul(interleavings)
        })
    }
}

/// Computes `multiset_rank`, whose terms telescope along each run.
fn rank(runs: impl Iterator<Item = (usize, usize)>) -> usize {
    let mut rank = 0;
    let mut placed = 0;
    for (choice, count) in runs {
        let multisets = |size| multiset_count(choice + 1, size).expect("at most the table's size");
        rank += multisets(placed + count) - multisets(placed);
        placed += count;
    }
    rank
}
