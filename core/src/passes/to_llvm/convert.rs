//! Runs a set of rules that lead to the LLVM dialect.
//!
//! Each such pass converts the ops that it has rules for, folds the others where it can, and leaves the rest, with
//! casts between. A rule is written `Converting(function)`. It is tried only if all of its op's operands have LLVM
//! types, and gets them from `types.operands(rw, op)`. The ops that it builds are converted in their turn.

use super::types::converter;
use crate::diagnostic::{Code, Reason, Result, Severity, reason};
use crate::dialects::linalg::Named;
use crate::dialects::{builtin, llvm};
use crate::ir::{Dominance, Op, OpView};
use crate::passes::{OptionKind, Pass, PassOption, lower_converting, remover};
use crate::rewrite::{Legality, Rewriter, Rewritten, Rules};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

pub const INDEX_BITWIDTH: PassOption = PassOption::new(
    "index-bitwidth",
    OptionKind::OneOf(&["0", "8", "16", "32", "64"]),
    "0",
    "The width of the integer that an index becomes. 0 stands for 64.",
);

/// The option that only `convert-to-llvm` has.
pub const FILTER: &str = "filter-dialects";

/// In MLIR, that pass differs from the others with the same rules: it takes back a rule that builds a cast.
pub fn is_convert_to_llvm(rw: &Rewriter) -> bool {
    rw.settings.has(FILTER)
}

/// An op that no rule converts stays, without an error, as in MLIR.
pub fn convert_to_llvm(pass: &Pass, rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    convert_to_llvm_where(pass, rw, root, rules, |op| match op.is(builtin::UNREALIZED_CONVERSION_CAST) {
        true => Legality::Legal,
        false => Legality::Tolerated,
    })
}

/// As [`convert_to_llvm`], where `legality` is asked about the ops that are not LLVM's.
pub fn convert_to_llvm_where(
    pass: &Pass,
    rw: &mut Rewriter,
    root: Op,
    rules: &Rules,
    legality: impl Fn(OpView) -> Legality,
) -> Result {
    ensure_default_layout(rw.view(root))?;
    ensure_no_contraction(pass, rw.view(root), rules)?;
    let has_width = rw.settings.has(INDEX_BITWIDTH.name);
    let converter = converter(if has_width { rw.settings.integer(INDEX_BITWIDTH.name) } else { 0 });
    let first_new = rw.module().ops_created();
    let mut left_alone = FxHashSet::default();
    if rw.module().may_branch() {
        gather_unreachable(rw.view(root), rules, &mut left_alone);
    }
    lower_converting(pass, rw, root, rules, converter, &|op| {
        let is_own_cast = op.is(builtin::UNREALIZED_CONVERSION_CAST) && op.id.index() >= first_new;
        if is_own_cast || llvm::DIALECT.has(op) || left_alone.contains(&op.id) {
            Legality::Legal
        } else if op.kind().spec().is_none() && rules.cover_dialect(op.kind().dialect()) {
            // MLIR may well convert it, so leaving it in silence would mislead.
            Legality::Illegal
        } else {
            legality(op)
        }
    })
}

/// The ops in blocks that control never reaches, which MLIR does not convert. Those of a region are converted all the
/// same if one of them would no longer fit what is: its function, its callee, or the block that it branches to.
fn gather_unreachable(op: OpView, rules: &Rules, found: &mut FxHashSet<Op>) {
    let module = op.module;
    for &region in op.regions() {
        if let blocks @ [_, _, ..] = module.blocks(region) {
            let dominance = Dominance::of(module, region);
            let unreachable = blocks.iter().filter(|&&block| !dominance.reaches(block));
            let ops: Vec<_> =
                unreachable.flat_map(|&block| module.ops_in(block)).flat_map(|op| module.preorder(op.id)).collect();
            let hands_on =
                |op: OpView| op.operands().len() > 0 && op.successors().iter().any(|&to| dominance.reaches(to));
            let is_tied = |op: OpView| {
                op.is_return() || op.attrs().iter().any(|(_, attr)| attr.as_symbol().is_some()) || hands_on(op)
            };
            if !ops.iter().map(|&op| module.op(op)).any(|op| rules.cover(op) && is_tied(op)) {
                found.extend(ops);
            }
        }
    }
    op.children().filter(|child| !child.regions().is_empty()).for_each(|child| gather_unreachable(child, rules, found));
}

/// Ends a rule whose op must not stay unconverted, and fails the pass. A rule that only declines leaves its op in silence.
pub fn fail(rw: &mut Rewriter, op: Op, reason: Reason) -> Rewritten {
    let error = reason.after(&format!("'{}' cannot be converted to LLVM: ", rw.view(op).name()));
    rw.tell(Severity::Error, error.coded(Code::CannotLower));
    Ok(())
}

/// The body of a matrix product must multiply and add with arith's ops, so converting them would break it, as in MLIR.
fn ensure_no_contraction(pass: &Pass, op: OpView, rules: &Rules) -> Result {
    if Named::of(op.kind()).is_some_and(Named::takes_maps) && op.children().any(|within| rules.cover(within)) {
        let error =
            reason!(PassOrder, "'{}' needs the ops within it as they are, which {} converts", op.name(), pass.name);
        return Err(error.run_before(remover(op).unwrap_or("convert-linalg-to-loops"), pass.name).at(op.span()));
    }
    op.children()
        .filter(|child| !child.regions().is_empty())
        .try_for_each(|child| ensure_no_contraction(pass, child, rules))
}

/// A module's own layout could give an index, or a pointer, another size.
fn ensure_default_layout(root: OpView) -> Result {
    const LAYOUT: &str = "dlti.dl_spec";
    match std::iter::once(root).chain(root.ancestors()).find(|op| op.attr(LAYOUT).is_some()) {
        None => Ok(()),
        Some(op) => Err(reason!("Stepdown cannot convert to LLVM under a data layout that '{LAYOUT}' gives")
            .help("remove that attribute, and give the width of an index with the option index-bitwidth")
            .at(op.span())),
    }
}
