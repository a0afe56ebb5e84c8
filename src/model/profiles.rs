//! Counting and stepping through pure profiles, multisets and combinations.

/// Steps to the next profile, the first player's move varying slowest. False after the last.
#[inline]
pub fn next_profile(profile: &mut [usize], shape: &[usize]) -> bool {
    for (choice, &moves) in profile.iter_mut().zip(shape).rev() {
        *choice += 1;
        if *choice < moves {
            return true;
        }
        *choice = 0;
    }
    false
}

/// Steps a sorted list of moves to the next in order of `multiset_rank`. False after the last.
#[inline]
pub fn next_multiset(sorted: &mut [usize], moves: usize) -> bool {
    for place in 0..sorted.len() {
        if sorted[place] < sorted.get(place + 1).copied().unwrap_or(moves - 1) {
            sorted[place] += 1;
            // Even an empty fill is a call, and most steps need none.
            if place > 0 {
                sorted[..place].fill(0);
            }
            return true;
        }
    }
    false
}

/// Steps a rising list of places below `limit` to the next in lexicographic order.
pub fn next_combination(places: &mut [usize], limit: usize) -> bool {
    let size = places.len();
    let Some(moved) = (0..size).rfind(|&place| places[place] + size - place < limit) else {
        return false;
    };
    let first = places[moved] + 1;
    places[moved..].iter_mut().zip(first..).for_each(|(place, next)| *place = next);
    true
}

/// Steps to the next distinct permutation in lexicographic order. False after the last.
pub fn next_arrangement(profile: &mut [usize]) -> bool {
    let Some(rise) = profile.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let successor = rise + profile[rise + 1..].partition_point(|&choice| choice > profile[rise]);
    profile.swap(rise, successor);
    profile[rise + 1..].reverse();
    true
}

/// Every list that `step` reaches from all zeros. Each is a copy, so inner loops call `step` alone.
pub(super) fn from_zeros(
    length: usize,
    step: impl Fn(&mut [usize]) -> bool,
) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some(vec![0; length]), move |last| {
        let mut next = last.clone();
        step(&mut next).then_some(next)
    })
}

pub fn all_profiles(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    from_zeros(shape.len(), |profile| next_profile(profile, shape))
}

/// Each way to share `size` players among `moves` moves, as a sorted list.
pub fn all_multisets(moves: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    from_zeros(size, move |sorted| next_multiset(sorted, moves))
}

/// The place of a sorted list of moves in colexicographic order.
pub fn multiset_rank(sorted: &[usize]) -> usize {
    let earlier = |(place, &choice): (usize, &usize)| {
        multiset_count(choice, place + 1).expect("less than the table's size")
    };
    sorted.iter().enumerate().map(earlier).sum()
}

/// The ways to share `size` players among `moves` moves, or `None` where that overflows.
pub fn multiset_count(moves: usize, size: usize) -> Option<usize> {
    if moves == 0 {
        return Some(usize::from(size == 0));
    }
    let (short, long) = (size.min(moves - 1), size.max(moves - 1));
    (1..=short).try_fold(1usize, |count, step| {
        usize::try_from(count as u128 * (long + step) as u128 / step as u128).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multisets_come_in_order_of_rank() {
        for (moves, size) in [(1, 3), (3, 0), (4, 1), (3, 4), (5, 3)] {
            let mut sorted = vec![0; size];
            let mut seen = 0;
            loop {
                assert_eq!(multiset_rank(&sorted), seen);
                seen += 1;
                if !next_multiset(&mut sorted, moves) {
                    break;
                }
            }
            assert_eq!(Some(seen), multiset_count(moves, size));
        }
    }
}
