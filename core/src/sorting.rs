//! Stable sorting of slices, through one copy of the standard library's sort.
//!
//! Each call of `sort_by_key` compiles to a sort of its own, of about 6 KB, and every visitor of the page downloads
//! them all. Here only the comparison and the swaps are compiled for each call.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (a, b) in swaps_that_sort(self.len(), &mut |a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

#[inline(never)]
fn swaps_that_sort(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return swaps;
    }
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    // Each cycle of the permutation carries its first element along, to the place that wants it.
    for start in 0..count {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swaps.push((at, source));
            at = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::Sorting;

    #[test]
    fn every_short_list_is_ordered_as_the_standard_sort_orders_it() {
        for length in 0..=6 {
            for digits in 0..4_usize.pow(length) {
                let mut ours: Vec<_> = (0..length).map(|at| ((digits >> (2 * at)) & 3, at)).collect();
                let mut expected = ours.clone();
                ours.order_by_key(|&(key, _)| key);
                expected.sort_by_key(|&(key, _)| key);
                assert_eq!(ours, expected);
            }
        }
    }
}
