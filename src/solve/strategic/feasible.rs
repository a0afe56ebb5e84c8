//! The convex hull of two players' payoffs, by the monotone chain (Andrew, 1979), in time n log n.

use itertools::Itertools;

use crate::math::Rational;

pub type Payoffs = [Rational; 2];

/// The corners, in anticlockwise order.
pub fn hull(mut points: Vec<Payoffs>) -> Vec<Payoffs> {
    points.sort();
    points.dedup();
    let half = |points: &mut dyn Iterator<Item = &Payoffs>| {
        let mut chain = Vec::<Payoffs>::new();
        for c in points {
            while let [.., a, b] = &chain[..]
                && (&b[0] - &a[0]) * (&c[1] - &a[1]) <= (&b[1] - &a[1]) * (&c[0] - &a[0])
            {
                chain.pop();
            }
            chain.push(c.clone());
        }
        chain
    };
    half(&mut points.iter()).into_iter().chain(half(&mut points.iter().rev())).unique().collect()
}

/// The corners of the part of a hull in which each player gets at least their floor.
pub fn above(corners: &[Payoffs], floors: &Payoffs) -> Vec<Payoffs> {
    (0..2).fold(corners.to_vec(), |corners, axis| {
        let is_kept = |point: &Payoffs| point[axis] >= floors[axis];
        let crossing = |(a, b): (&Payoffs, &Payoffs)| {
            let share = (is_kept(a) != is_kept(b))
                .then(|| (&floors[axis] - &a[axis]) / (&b[axis] - &a[axis]))?;
            Some([0, 1].map(|side| &a[side] + (&b[side] - &a[side]) * &share))
        };
        let crossings = corners.iter().circular_tuple_windows().filter_map(crossing);
        hull(corners.iter().filter(|point| is_kept(point)).cloned().chain(crossings).collect())
    })
}
