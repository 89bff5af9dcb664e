//! The passes: a folder for each level of IR, in it a file or a folder for each pass, and a file for each family of ops.

mod buffers;
mod build;
mod general;
mod loops;
mod out_of_tosa;
mod pass;
mod permutation;
mod places;
mod road;
mod shape_advice;
mod signs;
mod tensors;
mod to_llvm;
mod within_tosa;

pub use general::Symbols;
pub use pass::{Level, OptionKind, Pass, PassOption, Scope};
pub use road::{ends_its_parent, lowers_later, place_on_road, remover};
pub use shape_advice::{is_to_infer_shapes, with_shape_advice};
pub use within_tosa::narrow::FLOATS as NARROW_FLOATS;

use crate::diagnostic::{Code, Errors, Result, reason};
use crate::ir::{Op, OpView};
use crate::rewrite::{Legality, Rewriter, Rules, TypeConverter, convert};
use shape_advice::inferred_types;
use std::sync::LazyLock;

/// From the top down.
pub static LEVELS: &[&Level] = &[
    &within_tosa::LEVEL,
    &out_of_tosa::LEVEL,
    &tensors::LEVEL,
    &buffers::LEVEL,
    &loops::LEVEL,
    &to_llvm::LEVEL,
    &general::LEVEL,
];

pub static PASSES: LazyLock<Vec<&Pass>> =
    LazyLock::new(|| LEVELS.iter().flat_map(|level| level.passes).copied().collect());

/// Runs the conversion driver for `pass`, and words an error for each op that is left that may not stay.
fn lower(pass: &Pass, rw: &mut Rewriter, root: Op, rules: &Rules, legality: &dyn Fn(OpView) -> Legality) -> Result {
    lower_converting(pass, rw, root, rules, &TypeConverter::KEEP, legality)
}

/// As [`lower`], for a pass whose rules change types.
fn lower_converting(
    pass: &Pass,
    rw: &mut Rewriter,
    root: Op,
    rules: &Rules,
    converter: &'static TypeConverter,
    legality: &dyn Fn(OpView) -> Legality,
) -> Result {
    let mut errors = Errors::default();
    for stuck in convert(rw, root, rules, converter, legality).err().into_iter().flatten() {
        let op = rw.view(stuck.op);
        let reason = stuck.reason.unwrap_or_else(|| match remover(op) {
            Some(other) => reason!(PassOrder, "that is the job of {other}").run_before(other, pass.name),
            None => reason!("no pass lowers this op, and this one does not let it stay"),
        });
        let reason = inferred_types(op)
            .flatten()
            .fold(reason, |reason, ty| reason.note(format!("its operands give it the type {ty}")));
        let error = reason.after(&format!("'{}' cannot be lowered by {}: ", op.name(), pass.name));
        errors.push(error.at(op.span()).coded(Code::CannotLower));
    }
    rw.fail_with(errors)
}

/// As [`lower_converting`], where every op that has a rule must go, and no other is touched.
fn lower_only_its_ops(
    pass: &Pass,
    rw: &mut Rewriter,
    root: Op,
    rules: &Rules,
    converter: &'static TypeConverter,
) -> Result {
    lower_converting(pass, rw, root, rules, converter, &|op| {
        if rules.cover(op) { Legality::Illegal } else { Legality::Legal }
    })
}
