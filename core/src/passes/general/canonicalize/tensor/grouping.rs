//! Finds which neighbouring axes of one shape make each axis of a shorter one.

use crate::ir::DYNAMIC;
use std::ops::Range;

/// The axes of `parts` that make each axis of `wholes`, unless there is no way, or more than one that matters.
pub fn groups_between(parts: &[i64], wholes: &[i64]) -> Option<Vec<Range<usize>>> {
    if parts.len() <= wholes.len() {
        return None;
    }
    if wholes.is_empty() {
        return parts.iter().all(|&size| size == 1 || size == DYNAMIC).then(Vec::new);
    }
    let reversed = |shape: &[i64]| shape.iter().rev().copied().collect::<Vec<_>>();
    let (forwards, backwards) = (from_the_left(parts, wholes)?, from_the_left(&reversed(parts), &reversed(wholes))?);
    let differ_in_units = |(ours, theirs): (&Range<usize>, &Range<usize>)| {
        let is_shared = |axis| ours.contains(&axis) == theirs.contains(&(parts.len() - 1 - axis));
        parts.iter().enumerate().all(|(axis, &size)| size == 1 || is_shared(axis))
    };
    forwards.iter().zip(backwards.iter().rev()).all(differ_in_units).then_some(forwards)
}

/// Gives each whole the first axes that make it. A dynamic whole also takes what the next one passes over.
fn from_the_left(parts: &[i64], wholes: &[i64]) -> Option<Vec<Range<usize>>> {
    let mut groups: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for &whole in wholes {
        let next = groups.last().map_or(0, |group| group.end);
        let group = match whole {
            DYNAMIC => next..(next..parts.len()).find(|&axis| parts[axis] == DYNAMIC)? + 1,
            _ => (next..parts.len()).take(if is_open { usize::MAX } else { 1 }).find_map(|at| run(parts, at, whole))?,
        };
        if let Some(previous) = groups.last_mut() {
            previous.end = group.start;
        }
        groups.push(group);
        is_open = whole == DYNAMIC;
    }
    let last = groups.last_mut()?;
    let rest = std::mem::replace(&mut last.end, parts.len());
    (is_open || parts[rest..].iter().all(|&size| size == 1)).then_some(groups)
}

/// The fewest static axes from `start` on whose sizes multiply to `whole`.
fn run(parts: &[i64], start: usize, whole: i64) -> Option<Range<usize>> {
    let mut product = 1i64;
    for (axis, &size) in parts.iter().enumerate().skip(start).take_while(|&(_, &size)| size != DYNAMIC) {
        product = product.checked_mul(size)?;
        if product == whole {
            return Some(start..axis + 1);
        }
    }
    None
}
