//! Gathers the dumps that one pass made of several functions.
//!
//! MLIR takes one function through a whole nest of passes before the next, or several at once on threads, and may leave
//! out a dump that shows no change. Only the order of each function's own dumps is sure, so those lists are merged.

use crate::sorting::Sorting;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::cmp::Reverse;
use std::hash::Hash;

/// The dumps of each column, by index. A dump is given as its op and its pass. `None` if there are more than `most`.
pub fn columns<Op: Hash + Eq, Pass: PartialEq>(dumps: &[(Op, Pass)], most: usize) -> Option<Vec<Vec<usize>>> {
    let mut by_op = IndexMap::<_, Vec<usize>, FxBuildHasher>::default();
    for (index, (op, _)) in dumps.iter().enumerate() {
        by_op.entry(op).or_default().push(index);
    }
    // The longest list has the fewest gaps, so the others are fitted into it.
    by_op.sort_by_key(|_, list| Reverse(list.len()));
    let mut columns: Vec<Vec<usize>> = Vec::new();
    for list in by_op.into_values() {
        let (mut next, mut unmatched) = (0, Vec::new());
        for index in list {
            match columns[next..].iter().position(|column| dumps[column[0]].1 == dumps[index].1) {
                Some(ahead) => {
                    let found = next + ahead;
                    columns[found].push(index);
                    next = found + unmatched.len() + 1;
                    columns.splice(found..found, unmatched.drain(..));
                }
                None => unmatched.push(vec![index]),
            }
        }
        columns.append(&mut unmatched);
        if columns.len() > most {
            return None;
        }
    }
    columns.iter_mut().for_each(|column| column.order());
    Some(columns)
}
