//! Linearized indices without places of size 1, and without splitting a position only to join it again.

use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{Def, Op, OpView, Opcode, Value};
use crate::passes::build::{Extent, affine, arith};
use crate::passes::general::canonicalize::tensor::{producer, valid};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use std::ops::Range;

const SPLIT: Opcode = affine::DELINEARIZE_INDEX;
const JOIN: Opcode = affine::LINEARIZE_INDEX;
const ONE: Option<Extent> = Some(Extent::Static(1));

pub const RULES: &[Rule] = &[
    rule!(split_of_joined, [SPLIT], "Takes the last indices from before they were joined by the same sizes.")
        .answers_to("CancelDelinearizeOfLinearizeDisjointExactTail"),
    rule!(split_without_ones, [SPLIT], "Gives 0 for each axis of size 1.").answers_to("DropUnitExtentBasis"),
    rule!(split_last_joined, [SPLIT], "Splits the last joined index by itself, where it makes the last axes.")
        .answers_to("SplitDelinearizeSpanningLastLinearizeArg"),
    rule!(join_of_split, [JOIN], "Takes neighbouring indices as they were before they were split by the same sizes.")
        .answers_to("CancelLinearizeOfDelinearizePortion"),
    rule!(join_without_leading_zero, [JOIN], "Leaves out a first index that is 0.")
        .answers_to("DropLinearizeLeadingZero"),
    rule!(join_without_ones, [JOIN], "Leaves out each axis of size 1 whose index is known to be 0.")
        .answers_to("DropLinearizeUnitComponentsIfDisjointOrZero"),
];

/// One axis: its index, and its size, which the first may lack.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    digit: Value,
    size: Option<Extent>,
}

fn places(op: OpView) -> Vec<Place> {
    let digits = if op.is(SPLIT) { op.result_ids() } else { op.slot("multi_index").map(|digit| digit.id).collect() };
    let basis = affine::basis::of(op);
    let sizes = std::iter::repeat_n(None, digits.len().saturating_sub(basis.len())).chain(basis.into_iter().map(Some));
    digits.into_iter().zip(sizes).map(|(digit, size)| Place { digit, size }).collect()
}

fn digits(places: &[Place]) -> Vec<Value> {
    places.iter().map(|place| place.digit).collect()
}

fn sizes(places: &[Place]) -> Vec<Extent> {
    places.iter().filter_map(|place| place.size).collect()
}

fn join(rw: &mut Rewriter, places: &[Place], disjoint: bool) -> Value {
    affine::linearize(rw, &digits(places), &sizes(places), disjoint)
}

/// New digits for these places.
fn split(rw: &mut Rewriter, position: Value, places: &[Place]) -> Vec<Value> {
    if places.is_empty() { Vec::new() } else { affine::delinearize(rw, position, &sizes(places), places.len()) }
}

/// The places from which the position that `op` splits was joined, if each digit is known to fit its place.
fn joined_places(op: OpView) -> Result<Vec<Place>> {
    let join = producer(op.operand(0), JOIN)?;
    ensure!(join.flag("disjoint"), "the indices that were joined may exceed their sizes");
    Ok(places(join))
}

fn split_of_joined(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (joined, wanted) = (joined_places(rw.view(op))?, places(rw.view(op)));
    let pairs = joined.iter().rev().zip(wanted.iter().rev());
    let shared = pairs.take_while(|(a, b)| a.size.is_some() && a.size == b.size).count();
    ensure!(shared > 0, "its last size is not the one by which its position was joined");
    let (before, tail) = joined.split_at(joined.len() - shared);
    let position = join(rw, before, true);
    let first = split(rw, position, &wanted[..wanted.len() - shared]);
    rw.replace(op, &[first, digits(tail)].concat())
}

fn split_without_ones(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (position, all) = (rw.view(op).operand(0).id, places(rw.view(op)));
    let longer: Vec<_> = all.iter().copied().filter(|place| place.size != ONE).collect();
    ensure!(longer.len() < all.len(), "none of its sizes is 1");
    let zero = arith::index(rw, 0);
    let mut others = split(rw, position, &longer).into_iter();
    let values = all.iter().filter_map(|place| if place.size == ONE { Some(zero) } else { others.next() });
    rw.replace(op, &values.collect::<Vec<_>>())
}

fn split_last_joined(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (joined, wanted) = (joined_places(rw.view(op))?, places(rw.view(op)));
    let misfit = || reason!("its last sizes do not multiply to the last by which its position was joined");
    let (last, before) = joined.split_last().ok_or_else(misfit)?;
    let mut products = wanted.iter().rev().scan(1i64, |product, place| {
        let Some(Extent::Static(size)) = place.size else { return None };
        *product = product.checked_mul(size)?;
        Some(Extent::Static(*product))
    });
    let more = products.position(|product| Some(product) == last.size).filter(|&more| more > 0).ok_or_else(misfit)?;
    let (outer, inner) = wanted.split_at(wanted.len() - 1 - more);
    let position = join(rw, before, true);
    let values = [split(rw, position, outer), split(rw, last.digit, inner)].concat();
    rw.replace(op, &values)
}

/// The op whose places from there on are the first of `rest`, and which of its places those are, if they are several.
fn run_from_split(op: OpView, rest: &[Place], is_first: bool) -> Option<(Op, Range<usize>)> {
    let Def::Result(maker, start) = op.module.value(rest.first()?.digit).def() else { return None };
    let (made, start) = (places(Some(op.module.op(maker)).filter(|maker| maker.is(SPLIT))?), start as usize);
    let size = made.get(start)?.size;
    let starts_alike = size == rest[0].size || (start == 0 && (is_first || (size.is_none() && op.flag("disjoint"))));
    let further = rest.iter().zip(&made[start..]).skip(1).take_while(|(ours, theirs)| ours == theirs).count();
    (starts_alike && further > 0).then_some((maker, start..start + 1 + further))
}

fn join_of_split(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (old, disjoint) = (places(rw.view(op)), rw.view(op).flag("disjoint"));
    let (mut new, mut next, mut resplit) = (Vec::new(), 0, Vec::<(Op, Option<Vec<Value>>)>::new());
    while let Some(&place) = old.get(next) {
        let found = run_from_split(rw.view(op), &old[next..], next == 0);
        let Some((maker, run)) = found.filter(|(maker, _)| resplit.iter().all(|(done, _)| done != maker)) else {
            new.push(place);
            next += 1;
            continue;
        };
        let ours = &old[next..next + run.len()];
        next += run.len();
        let (merged, digits) = merge_places(rw, maker, run, ours)?;
        new.push(merged);
        resplit.push((maker, digits));
    }
    ensure!(!resplit.is_empty(), "no neighbours among its indices were split from one position by the same sizes");
    let position = join(rw, &new, disjoint);
    rw.replace(op, &[position])?;
    resplit.into_iter().try_for_each(|(maker, digits)| digits.map_or(Ok(()), |digits| rw.replace(maker, &digits)))
}

/// One place that stands for `ours`, which are a run of those of `maker`; and unless they are all, its new results.
fn merge_places(
    rw: &mut Rewriter,
    maker: Op,
    run: Range<usize>,
    ours: &[Place],
) -> Result<(Place, Option<Vec<Value>>)> {
    let (position, mut coarse) = (rw.view(maker).operand(0).id, places(rw.view(maker)));
    let product = |rw: &mut Rewriter, places: &[Place]| places[0].size.map(|_| affine::product(rw, &sizes(places)));
    let at_maker = rw.point_before(maker);
    // A first size that only the join has need not be known yet where the split is.
    let is_known_there = !matches!(ours[0].size, Some(Extent::Dynamic(_))) || ours[0] == coarse[run.start];
    let size = if is_known_there { rw.at(at_maker, |rw| product(rw, ours)) } else { product(rw, ours) };
    if run.len() == coarse.len() {
        return Ok((Place { digit: position, size }, None));
    }
    rw.at(at_maker, |rw| {
        let fine = if is_known_there { ours.to_vec() } else { coarse[run.clone()].to_vec() };
        let merged = Place { size: if is_known_there { size } else { product(rw, &fine) }, ..ours[0] };
        coarse.splice(run.clone(), [merged]);
        let mut digits = split(rw, position, &coarse);
        let digit = valid(rw, digits[run.start])?;
        digits.splice(run.start..=run.start, split(rw, digit, &fine));
        Ok((Place { digit, size }, Some(digits)))
    })
}

fn is_zero(rw: &Rewriter, digit: Value) -> bool {
    Extent::of(rw, digit) == Extent::Static(0)
}

fn replace_by_join(rw: &mut Rewriter, op: Op, places: &[Place]) -> Rewritten {
    let position = if places.is_empty() { arith::index(rw, 0) } else { join(rw, places, rw.view(op).flag("disjoint")) };
    rw.replace(op, &[position])
}

fn join_without_leading_zero(rw: &mut Rewriter, op: Op) -> Rewritten {
    let all = places(rw.view(op));
    ensure!(all.first().is_some_and(|first| is_zero(rw, first.digit)), "its first index is not 0");
    replace_by_join(rw, op, &all[1..])
}

fn join_without_ones(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (all, disjoint) = (places(rw.view(op)), rw.view(op).flag("disjoint"));
    let counts = |place: &Place| place.size != ONE || !(disjoint || is_zero(rw, place.digit));
    let kept: Vec<_> = all.iter().copied().filter(counts).collect();
    ensure!(kept.len() < all.len(), "it has no axis of size 1 whose index is known to be 0");
    replace_by_join(rw, op, &kept)
}
