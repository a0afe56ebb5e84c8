//! Watches a game grow while it is built, to give up early on one that cannot be finished.
//!
//! Both tests extrapolate, so each waits until the game is large, and leaves a wide margin.

use rustc_hash::FxHashSet;

use super::lowering::State;
use crate::eval::value::Value;
use crate::math::Rational;
use crate::model::sequential::MAX_EDGES;

/// A path of fewer stages is never suspected of being endless.
pub(super) const LONG_PATH: usize = 1024;
/// The states on a path may take one part in this many of a computation's memory.
const PATH_PART: usize = 16;
/// The final size is not forecast before this many edges are built.
const FORECAST_EDGES: usize = MAX_EDGES / 10;
const FORECAST_MARGIN: f64 = 4.0;

#[derive(Default)]
pub(super) struct Growth {
    /// The bytes of the longest payoffs so far.
    payoff_bytes: usize,
    /// The depth and the bytes of the last state that was weighed.
    weighed: (usize, usize),
    /// The number of edges each time that a stage was finished nearer to the start than any before.
    sizes: Vec<usize>,
    /// The kinds of those stages, and the depth of the last.
    stages: FxHashSet<usize>,
    depth: usize,
}

impl Growth {
    pub fn note_payoffs(&mut self, payoffs: &[Rational]) {
        let bytes = payoffs.iter().map(|payoff| payoff.bits() / 8).sum();
        self.payoff_bytes = self.payoff_bytes.max(bytes);
    }

    /// Whether the states and payoffs of a long path keep growing, and will soon fill the memory.
    pub fn seems_endless(&mut self, depth: usize, arguments: &[Value], memory: usize) -> bool {
        let (last_depth, last_bytes) = self.weighed;
        if depth < LONG_PATH.max(2 * last_depth) {
            return false;
        }
        let bytes = self.payoff_bytes + arguments.iter().map(bytes_of).sum::<usize>();
        self.weighed = (depth, bytes);
        last_depth > 0 && 2 * bytes > 3 * last_bytes && bytes * depth > memory / PATH_PART
    }

    pub fn has_finished_a_stage(&self) -> bool {
        !self.sizes.is_empty()
    }

    /// `depth` stages lie above the one that is finished.
    pub fn note_finished(&mut self, stage: usize, depth: usize, edges: usize) {
        if self.sizes.is_empty() || depth < self.depth {
            self.sizes.push(edges);
            self.stages.insert(stage);
            self.depth = depth;
        }
    }

    /// The final number of edges, if it seems far over the limit. The game is built from its last
    /// stages back, and its size is taken to be a power of the number of stages.
    pub fn hopeless_size<'a>(
        &self,
        edges: usize,
        path: impl Iterator<Item = &'a State>,
    ) -> Option<f64> {
        let levels = self.sizes.len();
        if edges < FORECAST_EDGES || levels < 4 {
            return None;
        }
        let earlier = levels * 3 / 4;
        let [size, earlier_size] = [levels, earlier].map(|level| self.sizes[level - 1] as f64);
        let power = (size / earlier_size).log(levels as f64 / earlier as f64);
        let above = path.take(self.depth).filter(|(stage, _)| self.stages.contains(stage)).count();
        let forecast = size * (1.0 + above as f64 / levels as f64).powf(power);
        (forecast > FORECAST_MARGIN * MAX_EDGES as f64).then_some(forecast)
    }
}

/// Roughly what a value takes that its like in the previous stage does not share.
fn bytes_of(value: &Value) -> usize {
    let own = |value: &Value| match value {
        Value::Number(number) => number.bits() / 8,
        Value::Text(text) => text.len(),
        _ => 0,
    };
    let items = value.as_items().unwrap_or_default();
    own(value) + items.iter().map(|item| size_of::<Value>() + own(item)).sum::<usize>()
}
