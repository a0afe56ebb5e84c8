//! The only door to `rayon`. Import `parallel::prelude::*` and use rayon's own method names.
//!
//! Without the feature `parallel`, the same names do the work in order on the calling thread.

#[cfg(feature = "parallel")]
pub use rayon::{current_num_threads, join, prelude};

#[cfg(not(feature = "parallel"))]
pub fn current_num_threads() -> usize {
    1
}

#[cfg(not(feature = "parallel"))]
pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

/// The fewest items that are worth waking a thread for, if each takes a pass over a table of this shape.
pub fn least_share(shape: &[usize]) -> usize {
    const CELLS: usize = 256;
    shape.iter().fold(CELLS, |share, &side| share.div_ceil(side.max(1)))
}

/// Sets the number of threads for the whole process. Only a call before any work has an effect.
pub fn limit_threads(threads: usize) {
    #[cfg(feature = "parallel")]
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().ok();
    #[cfg(not(feature = "parallel"))]
    let _ = threads;
}

/// Runs `work` on a pool of its own, so that a test can compare numbers of threads.
#[cfg(test)]
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    #[cfg(feature = "parallel")]
    return rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work);
    #[cfg(not(feature = "parallel"))]
    (threads, work()).1
}

#[cfg(not(feature = "parallel"))]
pub mod prelude {
    use std::cmp::Ordering;
    use std::slice::{Iter, IterMut};

    pub trait SequentialIterator: IntoIterator + Sized {
        fn into_par_iter(self) -> Self::IntoIter {
            self.into_iter()
        }

        fn with_min_len(self, _: usize) -> Self {
            self
        }

        fn with_max_len(self, _: usize) -> Self {
            self
        }

        fn find_map_first<T>(self, find: impl FnMut(Self::Item) -> Option<T>) -> Option<T> {
            self.into_iter().find_map(find)
        }
    }

    impl<I: IntoIterator> SequentialIterator for I {}

    pub trait SequentialSlice<T>: AsRef<[T]> + AsMut<[T]> {
        fn par_iter(&self) -> Iter<'_, T> {
            self.as_ref().iter()
        }

        fn par_iter_mut(&mut self) -> IterMut<'_, T> {
            self.as_mut().iter_mut()
        }

        fn par_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
            self.as_mut().sort_by(compare);
        }

        fn par_sort_unstable_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
            self.as_mut().sort_unstable_by(compare);
        }
    }

    impl<T> SequentialSlice<T> for [T] {}
}
