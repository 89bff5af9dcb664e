//! Picks, from links between the lines or ops of two stages, the best set in which no two cross.

use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Link {
    pub before: usize,
    pub after: usize,
    pub weight: u64,
}

/// Of links in the order of `after`, those of the greatest weight along which `before` never falls. Costs O(n log n).
pub fn heaviest_chain(links: Vec<Link>) -> Vec<Link> {
    // By the `before` that a chain ends at: its weight and its last link. The weights rise with the keys.
    let mut best = BTreeMap::<usize, (u64, usize)>::new();
    let mut previous = Vec::with_capacity(links.len());
    for (index, link) in links.iter().enumerate() {
        let extended = best.range(..=link.before).next_back().map(|(_, &chain)| chain);
        let weight = link.weight.saturating_add(extended.map_or(0, |(weight, _)| weight));
        previous.push(extended.map(|(_, last)| last));
        while let Some((&end, _)) = best.range(link.before..).next().filter(|(_, chain)| chain.0 <= weight) {
            best.remove(&end);
        }
        best.insert(link.before, (weight, index));
    }
    let last = best.last_key_value().map(|(_, &(_, last))| last);
    let mut chain: Vec<_> = std::iter::successors(last, |&index| previous[index]).map(|index| links[index]).collect();
    chain.reverse();
    chain
}
