//! The vectors of payoffs that the equilibria of a subgame can give, each with one way to get it.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::math::{Allowance, Budget, Rational, require_at_most};
use crate::solve::{MAX_RESULTS, Solved};

/// The allocator and the containers add roughly this much to a vector.
const OVERHEAD_BYTES: usize = 128;

pub const PAYOFF_SETS: &str = "the equilibrium payoffs of the subgames";

/// Pure play in one block. Off its path, it counts on the continuation that is worst for whoever
/// deviated.
#[derive(Clone, Default)]
pub struct PurePlay {
    /// There is one move for each decision of the sequence form, player after player.
    pub moves: Box<[u32]>,
    /// Each exit that is reached picks a point in the set of the subgame after it.
    pub picks: Box<[u32]>,
}

pub type Point = (Vec<Rational>, PurePlay);

pub struct PayoffSet {
    pub points: Box<[Point]>,
    /// Each player has a worst point and a best one, unless there is only one point.
    extremes: Box<[[usize; 2]]>,
    pub is_complete: bool,
}

impl PayoffSet {
    pub fn new(points: Vec<Point>, is_complete: bool) -> Self {
        let players = points.get(1).map_or(0, |(payoffs, _)| payoffs.len());
        let extremes =
            (0..players).map(|player| extremes(points.len(), |point| &points[point].0, player));
        Self { extremes: extremes.collect(), points: points.into(), is_complete }
    }

    pub fn only(payoffs: Vec<Rational>) -> Self {
        Self::new(vec![(payoffs, PurePlay::default())], true)
    }

    #[inline]
    pub fn payoffs(&self, point: usize) -> &[Rational] {
        &self.points[point].0
    }

    #[inline]
    pub fn worst_point(&self, player: usize) -> usize {
        self.extremes.get(player).map_or(0, |ends| ends[0])
    }

    #[inline]
    pub fn worst(&self, player: usize) -> &Rational {
        &self.payoffs(self.worst_point(player))[player]
    }

    pub fn best(&self, player: usize) -> &Rational {
        &self.payoffs(self.extremes.get(player).map_or(0, |ends| ends[1]))[player]
    }

    pub fn extreme_points(&self) -> &[usize] {
        self.extremes.as_flattened()
    }

    pub fn hold_in(&self, memory: &mut Allowance) -> Solved<()> {
        for (payoffs, play) in &self.points {
            hold_vector(payoffs, memory)?;
            memory.hold(size_of_val(&*play.moves) + size_of_val(&*play.picks))?;
        }
        memory.hold(size_of::<Self>() + size_of_val(&*self.extremes))
    }
}

/// Collects distinct vectors, each with the first witness offered. If there are many more than
/// `width`, it keeps only that many, and the lowest and highest in each coordinate, which threaten
/// and promise most.
pub struct PayoffCollector<Witness> {
    found: IndexMap<Vec<Rational>, Witness, FxBuildHasher>,
    pub width: usize,
    pub is_complete: bool,
    /// Each witness from now on keeps this much on the heap.
    pub witness_bytes: usize,
    memory: Allowance,
}

impl<Witness> PayoffCollector<Witness> {
    pub fn new(width: usize, budget: &Budget) -> Self {
        Self {
            found: IndexMap::default(),
            width,
            is_complete: true,
            witness_bytes: 0,
            memory: budget.allowance(PAYOFF_SETS),
        }
    }

    pub fn count(&self) -> usize {
        self.found.len()
    }

    pub fn contains(&self, vector: &[Rational]) -> bool {
        self.found.contains_key(vector)
    }

    pub fn add(&mut self, vector: Vec<Rational>, witness: impl FnOnce() -> Witness) -> Solved<()> {
        let Entry::Vacant(place) = self.found.entry(vector) else { return Ok(()) };
        hold_vector(place.key(), &mut self.memory)?;
        self.memory.hold(self.witness_bytes)?;
        place.insert(witness());
        if self.count() > self.room().saturating_mul(2) {
            self.thin();
        }
        require_at_most(self.count(), MAX_RESULTS, "vectors of payoffs")
    }

    /// Gives the vectors that were kept, and says whether those are all.
    pub fn finish(mut self) -> (Vec<(Vec<Rational>, Witness)>, bool) {
        if self.count() > self.room() {
            self.thin();
        }
        (self.found.into_iter().collect(), self.is_complete)
    }

    fn coordinates(&self) -> usize {
        self.found.first().map_or(0, |(vector, _)| vector.len())
    }

    fn room(&self) -> usize {
        self.width.saturating_add(2 * self.coordinates())
    }

    fn thin(&mut self) {
        let vectors: Vec<&Vec<Rational>> = self.found.keys().collect();
        let ends_of = |coordinate| extremes(vectors.len(), |index| vectors[index], coordinate);
        let ends: FxHashSet<usize> = (0..self.coordinates()).flat_map(ends_of).collect();
        let mut indices = 0..;
        self.found.retain(|_, _| {
            indices.next().is_some_and(|index| index < self.width || ends.contains(&index))
        });
        self.is_complete = false;
        self.memory.release(usize::MAX);
    }
}

/// Finds the lowest and the highest of `count` vectors in one coordinate. Ties go by lexicographic
/// order.
fn extremes<'a>(
    count: usize,
    vector: impl Fn(usize) -> &'a Vec<Rational>,
    coordinate: usize,
) -> [usize; 2] {
    let rank = |&index: &usize| (&vector(index)[coordinate], vector(index));
    [(0..count).min_by_key(rank), (0..count).max_by_key(rank)].map(Option::unwrap_or_default)
}

fn hold_vector(vector: &[Rational], memory: &mut Allowance) -> Solved<()> {
    vector.iter().try_for_each(|number| memory.hold_digits(number))?;
    memory.hold(OVERHEAD_BYTES + size_of_val(vector))
}
