//! Things that last from one phase of a function to another, found by the phases that they touch.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub struct Timeline<T> {
    entries: Vec<(RangeInclusive<usize>, T)>,
    /// The entries by their reach, which is their length rounded up to a power of two, and then by their start.
    /// So a search need look back no further than the reach, and a few long entries do not slow it down.
    index: BTreeMap<usize, BTreeMap<usize, Vec<usize>>>,
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), index: BTreeMap::new() }
    }
}

impl<T> Timeline<T> {
    pub fn add(&mut self, phases: RangeInclusive<usize>, item: T) {
        if let Some(length) = phases.end().checked_sub(*phases.start()) {
            let starts = self.index.entry((length + 1).next_power_of_two()).or_default();
            starts.entry(*phases.start()).or_default().push(self.entries.len());
        }
        self.entries.push((phases, item));
    }

    pub fn append(&mut self, other: Self) {
        other.entries.into_iter().for_each(|(phases, item)| self.add(phases, item));
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(_, item)| item)
    }

    /// Those that have a phase in common with `phases`.
    pub fn during(&self, phases: RangeInclusive<usize>) -> impl Iterator<Item = &T> {
        let (first, last) = phases.into_inner();
        let reaches = self.index.iter().filter(move |_| first <= last);
        let near = reaches.flat_map(move |(reach, starts)| starts.range(first.saturating_sub(reach - 1)..=last));
        let near = near.flat_map(|(_, entries)| entries).map(|&at| &self.entries[at]);
        near.filter(move |(phases, _)| *phases.end() >= first).map(|(_, item)| item)
    }

    /// Each of these with each of `others` that it has a phase in common with. It walks only these.
    pub fn meetings<'a, U>(&'a self, others: &'a Timeline<U>) -> impl Iterator<Item = (&'a T, &'a U)> {
        self.entries.iter().flat_map(|(phases, item)| others.during(phases.clone()).map(move |other| (item, other)))
    }
}

#[cfg(test)]
mod tests {
    use super::Timeline;

    #[test]
    fn finds_exactly_those_that_share_a_phase() {
        let all = || (0..20).flat_map(|first| (0..20).map(move |last| first..=last));
        let mut timeline = Timeline::default();
        all().for_each(|phases| timeline.add(phases.clone(), phases));
        for wanted in all() {
            let mut found: Vec<_> = timeline.during(wanted.clone()).cloned().collect();
            found.sort_by_key(|phases| (*phases.start(), *phases.end()));
            let sharing: Vec<_> = all().filter(|phases| phases.clone().any(|at| wanted.contains(&at))).collect();
            assert_eq!(found, sharing);
        }
    }
}
