//! What a subgame pays the first player under a profile, and under each best response to it.

#[derive(Clone, Copy, Default)]
pub struct Worth {
    /// The first player gets this if the second responds best. The value is no less.
    pub lower: f64,
    /// The first player gets this if both follow the profile.
    pub played: f64,
    /// The first player gets this by responding best. The value is no more.
    pub upper: f64,
}

impl Worth {
    /// The regret is the most that either player can gain.
    #[inline]
    pub fn regret(self) -> f64 {
        (self.upper - self.played).max(self.played - self.lower).max(0.0)
    }

    /// Raises `scale` to the size of the numbers that were added.
    #[inline]
    pub fn after_paying(self, paid: f64, scale: &mut f64) -> Self {
        *scale = scale.max(paid.abs() + self.upper.max(-self.lower));
        Self { lower: self.lower + paid, played: self.played + paid, upper: self.upper + paid }
    }

    #[inline]
    pub fn add(&mut self, probability: f64, other: Self) {
        self.lower += probability * other.lower;
        self.played += probability * other.played;
        self.upper += probability * other.upper;
    }

    /// Finds the first move that is best as the profile plays on, and the worth of taking it for
    /// certain.
    #[inline]
    pub fn of_choice(player: usize, mut moves: impl Iterator<Item = Self>) -> (usize, Self) {
        let mut best = 0;
        let mut worth = moves.next().unwrap_or_default();
        for (index, other) in (1..).zip(moves) {
            let is_better =
                if player == 0 { other.played > worth.played } else { other.played < worth.played };
            let (lower, upper) = (worth.lower.min(other.lower), worth.upper.max(other.upper));
            if is_better {
                (best, worth) = (index, other);
            }
            if player == 0 { worth.upper = upper } else { worth.lower = lower }
        }
        (best, worth)
    }
}
