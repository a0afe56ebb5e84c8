//! What the win rates of a chart rest on.

use rustc_hash::FxHashMap;

use crate::math::Rational;

/// One pick's results against another. Wins that were worked out from a rate need not be whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub wins: Rational,
    pub losses: Rational,
    pub ties: Rational,
}

impl Record {
    pub fn of_rate(rate: &Rational, games: &Rational) -> Self {
        let wins = rate * games;
        Self { losses: games - &wins, wins, ties: Rational::ZERO }
    }

    pub fn games(&self) -> Rational {
        &self.wins + &self.losses + &self.ties
    }

    /// A tie is half a win.
    pub fn points(&self) -> Rational {
        &self.wins + &self.ties / Rational::whole(2)
    }

    /// There must be a game.
    pub fn win_rate(&self) -> Rational {
        self.points() / self.games()
    }

    /// The same games, as the opponent sees them.
    pub fn reversed(&self) -> Self {
        Self { wins: self.losses.clone(), losses: self.wins.clone(), ties: self.ties.clone() }
    }

    pub fn add(&mut self, other: &Self) {
        self.wins += &other.wins;
        self.losses += &other.losses;
        self.ties += &other.ties;
    }
}

/// Holds something for some pairs of picks, each of which is given with the earlier pick first.
pub type ByPair<T> = FxHashMap<[usize; 2], T>;

/// Each pair of `picks`, with the earlier pick first.
pub fn pairs(picks: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..picks).flat_map(move |pick| (pick + 1..picks).map(move |opponent| [pick, opponent]))
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// The pairs that never met, whose rates are assumed. They are in the order of `pairs`.
    pub unplayed: Vec<[usize; 2]>,
    /// If the chart has counts, each other pair has a record of at least one game.
    pub records: Option<ByPair<Record>>,
}

impl Evidence {
    /// The pick's record against the opponent, in either order.
    pub fn record(&self, pick: usize, opponent: usize) -> Option<Record> {
        let record = self.records.as_ref()?.get(&[pick.min(opponent), pick.max(opponent)])?;
        Some(if pick < opponent { record.clone() } else { record.reversed() })
    }

    pub fn games(&self) -> Option<Rational> {
        Some(self.records.as_ref()?.values().map(Record::games).sum())
    }

    /// The evidence about the `kept` picks alone, which are in rising order.
    pub fn restricted(&self, kept: &[usize]) -> Self {
        let place = |pick: &usize| kept.binary_search(pick).ok();
        let renumbered = |[pick, opponent]: &[usize; 2]| Some([place(pick)?, place(opponent)?]);
        let records = self.records.as_ref().map(|records| {
            let kept = |(pair, record): (_, &Record)| Some((renumbered(pair)?, record.clone()));
            records.iter().filter_map(kept).collect()
        });
        Self { unplayed: self.unplayed.iter().filter_map(renumbered).collect(), records }
    }
}
