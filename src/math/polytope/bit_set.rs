//! A set of small numbers. Sets that meet in one operation must have the same capacity.

/// The first word is inline, so that the sets of a small problem need no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BitSet {
    first: u64,
    rest: Box<[u64]>,
}

impl BitSet {
    pub fn new(capacity: usize) -> Self {
        Self { first: 0, rest: vec![0; capacity.saturating_sub(1) / 64].into() }
    }

    pub fn of(capacity: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::new(capacity);
        set.extend(members);
        set
    }

    #[inline]
    pub fn contains(&self, member: usize) -> bool {
        let word = if member < 64 { self.first } else { self.rest[member / 64 - 1] };
        word >> (member % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, member: usize) {
        *self.word_of(member) |= 1 << (member % 64);
    }

    #[inline]
    pub fn remove(&mut self, member: usize) {
        *self.word_of(member) &= !(1 << (member % 64));
    }

    #[inline]
    pub fn count_shared(&self, other: &Self) -> usize {
        let rest = self.rest.iter().zip(&other.rest).map(|(a, b)| (a & b).count_ones());
        ((self.first & other.first).count_ones() + rest.sum::<u32>()) as usize
    }

    /// Yields the members in rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.words().enumerate().flat_map(|(place, mut word)| {
            std::iter::from_fn(move || {
                let lowest = (word != 0).then(|| place * 64 + word.trailing_zeros() as usize);
                word &= word.wrapping_sub(1);
                lowest
            })
        })
    }

    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.first & other.first != 0 || self.rest.iter().zip(&other.rest).any(|(a, b)| a & b != 0)
    }

    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.first & !other.first == 0
            && self.rest.iter().zip(&other.rest).all(|(a, b)| a & !b == 0)
    }

    pub fn subtract(&mut self, other: &Self) {
        self.first &= !other.first;
        self.rest.iter_mut().zip(&other.rest).for_each(|(a, b)| *a &= !b);
    }

    pub fn intersect(&mut self, other: &Self) {
        self.first &= other.first;
        self.rest.iter_mut().zip(&other.rest).for_each(|(a, b)| *a &= b);
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.rest)
    }

    fn words(&self) -> impl Iterator<Item = u64> {
        std::iter::once(self.first).chain(self.rest.iter().copied())
    }

    #[inline]
    fn word_of(&mut self, member: usize) -> &mut u64 {
        if member < 64 { &mut self.first } else { &mut self.rest[member / 64 - 1] }
    }
}

impl Extend<usize> for BitSet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, members: I) {
        members.into_iter().for_each(|member| self.insert(member));
    }
}
