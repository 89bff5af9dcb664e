//! Whether a stage that no pass of ours made can be given the inputs of the one before, and why not.

use super::allowance::Rounding;
use super::recording::Program;
use crate::diagnostic::{Code, Reason, Result, counted, reason};
use crate::dialects::llvm;
use crate::eval::{self, Interface, storage_type};
use crate::ir::{Attr, DYNAMIC, OpView, Type, element_count};
use rustc_hash::FxHashSet;

/// Refuses a function that cannot stand for the earlier one, and says how else its floats may be rounded.
pub fn rounding_between(before: Program, after: Program) -> Result<Rounding> {
    let (old, new) = (before.module.op(before.entry()?), after.module.op(after.entry()?));
    let name = |function: OpView| format!("@{}", function.symbol_name().unwrap_or("").escape_debug());
    if name(old) != name(new) && eval::entries(before.module).len() > 1 {
        return Err(reason!(CannotRun, "there is no function {} with a body to run", name(old))
            .note("a function may have another name only if each module has one function to run")
            .at(new.span()));
    }
    // The LLVM dialect states no shapes. A call of it says what does not fit.
    if new.is(llvm::FUNC) {
        return Ok(Rounding::Regrouped);
    }
    let interfaces = [before.feed.interface(old)?, after.feed.interface(new)?];
    let misfit = |why: Reason| {
        let lead = format!("{} cannot be compared with {} of the stage before: ", name(new), name(old));
        why.after(&lead).coded(Code::CannotRun).at(new.span())
    };
    let pairs = paired_types(before, &interfaces).map_err(misfit)?;
    let is_narrowed = |(old, new): &(&Type, &Type)| *old.element() == Type::F64 && *new.element() == Type::F32;
    Ok(if pairs.iter().any(is_narrowed) { Rounding::Narrowed } else { Rounding::Regrouped })
}

/// The types of the arguments and the results in both stages.
fn paired_types<'i>(program: Program, [old, new]: &'i [Interface; 2]) -> Result<Vec<(&'i Type, &'i Type)>> {
    let (arguments, inputs) = (program.feed.arguments(), &new.signature.inputs);
    if inputs.len() < arguments.len() || !(arguments.len()..inputs.len()).all(|index| new.is_outlet(index)) {
        let why = reason!("it takes {}, and that takes {}", counted(inputs.len(), "argument"), arguments.len());
        return Err(why.note("only the later stage may have more, as memrefs at the end that take the results"));
    }
    if old.outlets.len() != new.outlets.len() {
        return Err(reason!("it gives {}, and that gives {}", counted(new.outlets.len(), "result"), old.outlets.len()));
    }
    let mut pairs = Vec::new();
    for (index, ((given, was), is)) in arguments.iter().zip(&old.signature.inputs).zip(inputs).enumerate() {
        if !fits(was, is) {
            return Err(reason!("its argument {index} is {is}, and there it is {was}"));
        }
        let contradicts = |(&stated, &size): (&i64, &usize)| stated != DYNAMIC && stated != size as i64;
        if is.shape().is_some_and(|sizes| sizes.iter().zip(&given.shape).any(contradicts)) {
            return Err(reason!("its argument {index} is {is}, and that ran on a {}", given.ty()).or_set(
                "give the dynamic axes these sizes, with --dynamic-size",
                "write these sizes under “Dynamic sizes”",
            ));
        }
        pairs.push((was, is));
    }
    for (index, (was, is)) in old.result_types().zip(new.result_types()).enumerate() {
        // A result of other sizes is a wrong one, which the run shows.
        if !elements_fit(was.element(), is.element()) {
            return Err(reason!("its result {index} is {is}, and there it is {was}"));
        }
        pairs.push((was, is));
    }
    Ok(pairs)
}

/// A tensor may have become a memref, and one of a single element a scalar.
fn fits(old: &Type, new: &Type) -> bool {
    let shapes_agree = match (old.shaped(), new.shaped()) {
        (Some(_), Some(_)) => old.shape_agrees(new),
        _ => [old, new].iter().all(|ty| ty.shape().is_none_or(<[i64]>::is_empty)),
    };
    shapes_agree && elements_fit(old.element(), new.element())
}

/// Passes drop signs and quantization, and narrow 64 bits to 32.
fn elements_fit(old: &Type, new: &Type) -> bool {
    let widths = [old, new].map(|element| storage_type(element).width());
    let is_narrowed = old.is_float() == new.is_float() && widths == [Some(64), Some(32)];
    old == new || is_narrowed || (!old.is_float() && !new.is_float() && widths[0] == widths[1])
}

/// A constant that only the earlier stage leaves out. It gets seeded values, which the later stage does not have.
pub fn elided_only_before<'a>(before: Program<'a>, after: Program<'a>) -> Option<OpView<'a>> {
    let elided = |program: Program<'a>| {
        let module = program.module;
        let outside = module.preorder(module.root).into_iter().map(|op| module.op(op));
        let outside = outside.filter(|op| !op.ancestors().any(OpView::is_function));
        outside.chain(program.ops()).filter_map(move |op| {
            op.attrs().iter().find_map(|(_, attr)| match attr {
                Attr::Resource(name, ty) if module.is_elided(attr) => {
                    Some((op, (name, ty.static_shape().and_then(element_count))))
                }
                _ => None,
            })
        })
    };
    let kept: FxHashSet<_> = elided(after).map(|(_, constant)| constant).collect();
    let is_unused = |op: &OpView| op.results().len() > 0 && !op.result(0).is_used();
    elided(before).find(|(op, constant)| !is_unused(op) && !kept.contains(constant)).map(|(op, _)| op)
}
