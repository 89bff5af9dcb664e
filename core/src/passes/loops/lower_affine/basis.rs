//! Goes between a position and its digits by multiplying with, and dividing by, the stride of each place.

use crate::diagnostic::{Result, reason};
use crate::dialects::affine::{self, basis};
use crate::ir::{Op, OpView, Value, ValueView};
use crate::passes::build::{Extent, arith};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use crate::sorting::Sorting;
use std::cmp::Reverse;

pub const RULES: &[Rule] = &[
    rule!(split_position, [affine::DELINEARIZE_INDEX], "Becomes a remainder and a quotient for each axis.")
        .answers_to("LowerDelinearizeIndexOps"),
    rule!(
        join_digits,
        [affine::LINEARIZE_INDEX],
        "Becomes a sum of each index times its stride, which starts with those that the fewest loops change."
    )
    .answers_to("LowerLinearizeIndexOps"),
];

/// The stride of each of the op's places but the last.
fn strides(rw: &mut Rewriter, op: Op, places: usize, unsigned_too: bool) -> Result<Vec<Value>> {
    let (mut known, mut unknown, mut strides) = (1i64, None, Vec::new());
    for &size in basis::inner(&basis::of(rw.view(op)), places).iter().rev() {
        match (size, unknown) {
            (Extent::Static(size), _) => {
                known = known.checked_mul(size).ok_or_else(|| reason!("the product of its sizes overflows"))?;
            }
            (Extent::Dynamic(size), None) => unknown = Some(size),
            (Extent::Dynamic(size), Some(inner)) => {
                unknown = Some(arith::without_overflow(rw, arith::MULI, [inner, size], unsigned_too).value());
            }
        }
        strides.push(match unknown {
            None => arith::index(rw, known),
            Some(unknown) if known == 1 => unknown,
            Some(unknown) => {
                let known = arith::index(rw, known);
                arith::without_overflow(rw, arith::MULI, [unknown, known], unsigned_too).folded()
            }
        });
    }
    strides.reverse();
    Ok(strides)
}

fn split_position(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (position, places) = (rw.view(op).operand(0).id, rw.view(op).results().len());
    let strides = strides(rw, op, places, true)?;
    let Some(&first) = strides.first() else { return rw.replace(op, &vec![position; places]) };
    let zero = arith::index(rw, 0);
    let mut digits = vec![arith::apply(rw, arith::FLOORDIVSI, &[position, first])];
    for (place, &stride) in strides.iter().enumerate() {
        let remainder = arith::apply(rw, arith::REMSI, &[position, stride]);
        let is_negative = arith::compare(rw, "slt", remainder, zero);
        let raised = arith::without_overflow(rw, arith::ADDI, [remainder, stride], false).value();
        let rest = arith::select(rw, is_negative, raised, remainder);
        digits.push(strides.get(place + 1).map_or(rest, |&next| arith::apply(rw, arith::DIVSI, &[rest, next])));
    }
    rw.replace(op, &digits)
}

/// How many of the loops around `op`, from the inside out, leave the value as it is.
fn invariant_loops(op: OpView, value: ValueView) -> usize {
    let home = value.block().and_then(|block| op.module.block_owner(block));
    op.ancestors().take_while(|outer| Some(outer.id) != home).filter(|outer| outer.is_loop()).count()
}

fn join_digits(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let mut terms: Vec<_> = view.slot("multi_index").map(|digit| (digit.id, invariant_loops(view, digit))).collect();
    let strides = strides(rw, op, terms.len(), view.flag("disjoint"))?;
    for ((term, _), stride) in terms.iter_mut().zip(strides) {
        *term = arith::without_overflow(rw, arith::MULI, [*term, stride], false).value();
    }
    // The partial sums can then be hoisted out of the inner loops.
    terms.order_by_key(|&(_, loops)| Reverse(loops));
    let add = |sum, term| arith::without_overflow(rw, arith::ADDI, [sum, term], false).value();
    let position = terms.into_iter().map(|(term, _)| term).reduce(add).unwrap_or_else(|| arith::index(rw, 0));
    rw.replace(op, &[position])
}
