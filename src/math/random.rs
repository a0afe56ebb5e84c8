//! Random numbers whose stream depends on the seed alone, in every release and on every platform.
//!
//! The generator is SplitMix64 (Steele, Lea and Flood, 2014). Users record seeds to repeat their
//! results, so nothing here may change what a seed gives.

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn next_word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ (word >> 31)
    }

    /// Draws uniformly from `0..bound` by Lemire's method: it takes the high word of a product, and
    /// draws again where that would be biased.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        loop {
            let product = u128::from(self.next_word()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as usize;
            }
        }
    }

    /// Draws uniformly from 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        (self.next_word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A stream of its own, for work that may run on another thread.
    pub fn split(&mut self) -> Self {
        Self(self.next_word())
    }

    /// Draws from the Beta distribution. Both shapes are at least 1.
    pub fn beta(&mut self, shapes: [f64; 2]) -> f64 {
        let [first, second] = shapes.map(|shape| self.gamma(shape));
        first / (first + second)
    }

    /// This is the method of Marsaglia and Tsang (2000).
    fn gamma(&mut self, shape: f64) -> f64 {
        let centre = shape - 1.0 / 3.0;
        let spread = (9.0 * centre).sqrt().recip();
        loop {
            let normal = self.normal();
            let root = 1.0 + spread * normal;
            let cube = root * root * root;
            let square = normal * normal;
            let uniform = self.fraction();
            let is_accepted = cube > 0.0
                && (uniform < 1.0 - 0.0331 * square * square
                    || uniform.ln() < square / 2.0 + centre * (1.0 - cube + cube.ln()));
            if is_accepted {
                return centre * cube;
            }
        }
    }

    /// This is Marsaglia's polar method.
    fn normal(&mut self) -> f64 {
        loop {
            let [x, y] = [(); 2].map(|()| 2.0 * self.fraction() - 1.0);
            let square = x * x + y * y;
            if 0.0 < square && square < 1.0 {
                return x * (-2.0 * square.ln() / square).sqrt();
            }
        }
    }

    /// Draws the place of one of the shares, which add up to 1. A share of 0 is never drawn.
    pub fn weighted(&mut self, shares: impl Iterator<Item = f64>) -> usize {
        let mut left = self.fraction();
        let mut drawn = 0;
        for (place, share) in shares.enumerate().filter(|(_, share)| *share > 0.0) {
            (drawn, left) = (place, left - share);
            if left < 0.0 {
                break;
            }
        }
        drawn
    }

    /// Shuffles by the method of Fisher and Yates, from the last place down.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for place in (1..items.len()).rev() {
            items.swap(place, self.below(place + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beta_draws_have_the_known_mean_and_variance() {
        const DRAWS: usize = 40_000;
        let mut random = Random::new(1);
        for [a, b] in [[1.0, 1.0], [1.5, 7.0], [300.0, 200.0]] {
            let mean: f64 = a / (a + b);
            let variance = mean * (1.0 - mean) / (a + b + 1.0);
            let scores =
                Vec::from_iter((0..DRAWS).map(|_| (random.beta([a, b]) - mean) / variance.sqrt()));
            let moment =
                |power| scores.iter().map(|score| score.powi(power)).sum::<f64>() / DRAWS as f64;
            assert!(moment(1).abs() < 0.02 && (moment(2) - 1.0).abs() < 0.04, "{a}, {b}");
        }
    }

    #[test]
    fn the_stream_never_changes() {
        let mut random = Random::new(0);
        let words = [(); 3].map(|()| random.next_word());
        assert_eq!(words, [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4, 0x06c4_5d18_8009_454f]);
        let mut items = [0, 1, 2, 3];
        Random::new(0).shuffle(&mut items);
        assert_eq!(items, [2, 0, 1, 3]);
    }
}
