//! Maps in their simplest form, and minima and maxima that list each candidate once.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::OpSet;
use crate::dialects::affine::Applied;
use crate::ir::{AffineExpr, Op, Opcode};
use crate::limits::AFFINE_TERMS;
use crate::passes::build::affine;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use rustc_hash::FxHashSet;

pub const APPLY: &[Rule] =
    &[rule!(compose_maps, [affine::APPLY], "Takes constants and the maps that give its operands into its own map.")
        .answers_to("SimplifyAffineOp")];

const MIN_AND_MAX: OpSet = OpSet::These(&[affine::MIN, affine::MAX]);

pub const EXTREMES: &[Rule] = &[
    rule!(lone_candidate, MIN_AND_MAX, "Becomes an affine.apply, where there is nothing to choose from.")
        .answers_to("CanonicalizeSingleResultAffineMinMaxOp"),
    rule!(distinct_candidates, MIN_AND_MAX, "Keeps one of several equal results of its map.")
        .answers_to("DeduplicateAffineMinMaxExpressions"),
    rule!(merge_extremes, MIN_AND_MAX, "Makes one op of a minimum of minima, or of a maximum of maxima.")
        .answers_to("MergeAffineMinMaxOp"),
    rule!(compose_candidates, MIN_AND_MAX, "Takes constants and the maps that give its operands into its own map.")
        .answers_to("SimplifyAffineOp"),
    rule!(sort_candidates, MIN_AND_MAX, "Sorts the results of its map by their factors.")
        .answers_to("CanonicalizeAffineMinMaxOpExprAndTermOrder"),
];

fn applied(rw: &Rewriter, op: Op) -> Result<Applied> {
    Applied::of(rw.view(op)).ok_or_else(|| reason!("it has no map"))
}

fn replace_by(rw: &mut Rewriter, op: Op, opcode: Opcode, applied: &Applied) -> Rewritten {
    let value = affine::mapping(rw, opcode, applied).value();
    rw.replace(op, &[value])
}

fn replace_map(rw: &mut Rewriter, op: Op, new: &Applied) -> Rewritten {
    ensure!(*new != applied(rw, op)?, "its map is as simple as it gets");
    replace_by(rw, op, rw.view(op).opcode(), new)
}

pub(super) fn simplest(rw: &Rewriter, applied: Applied) -> Applied {
    let module = rw.module();
    applied.composed(module).tidied(module).within_ranges(module)
}

fn compose_maps(rw: &mut Rewriter, op: Op) -> Rewritten {
    let simpler = simplest(rw, applied(rw, op)?);
    replace_map(rw, op, &simpler)
}

fn compose_candidates(rw: &mut Rewriter, op: Op) -> Rewritten {
    compose_maps(rw, op)
}

fn lone_candidate(rw: &mut Rewriter, op: Op) -> Rewritten {
    let applied = applied(rw, op)?;
    ensure!(applied.results.len() == 1, "its map has several results");
    replace_by(rw, op, affine::APPLY, &applied)
}

fn distinct_candidates(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (mut applied, mut seen) = (applied(rw, op)?, FxHashSet::default());
    applied.results.retain(|expr| seen.insert(expr.clone()));
    replace_map(rw, op, &applied)
}

fn merge_extremes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (mut merged, mut taken_in) = (applied(rw, op)?, Vec::new());
    for expr in std::mem::take(&mut merged.results) {
        let operand = match expr {
            AffineExpr::Dim(position) => merged.dims.get(position),
            AffineExpr::Symbol(position) => merged.symbols.get(position),
            _ => None,
        };
        match operand.and_then(|&value| Applied::of(rw.value(value).defined_by(rw.view(op).opcode())?)) {
            Some(inner) => taken_in.extend(merged.adopt(&inner)),
            None => merged.results.push(expr),
        }
    }
    merged.results.extend(taken_in);
    ensure!(merged.results.len() <= AFFINE_TERMS, "the merged map would have too many results");
    replace_map(rw, op, &merged)
}

fn sort_candidates(rw: &mut Rewriter, op: Op) -> Rewritten {
    let mut applied = applied(rw, op)?;
    let factors = |expr: &AffineExpr| expr.factors(applied.dims.len(), applied.symbols.len());
    ensure!(applied.results.iter().all(|expr| factors(expr).is_some()), "a result of its map is no plain sum");
    applied.results.sort_by_cached_key(factors);
    replace_map(rw, op, &applied)
}
