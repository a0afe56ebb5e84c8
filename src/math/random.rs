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

    /// Draws the place of one of the shares, which add up to 1. A share of 0 is never drawn.
    pub fn weighted(&mut self, shares: impl Iterator<Item = f64>) -> usize {
        let mut left = (self.next_word() >> 11) as f64 / (1u64 << 53) as f64;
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
    fn the_stream_never_changes() {
        let mut random = Random::new(0);
        let words = [(); 3].map(|()| random.next_word());
        assert_eq!(words, [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4, 0x06c4_5d18_8009_454f]);
        let mut items = [0, 1, 2, 3];
        Random::new(0).shuffle(&mut items);
        assert_eq!(items, [2, 0, 1, 3]);
    }
}
