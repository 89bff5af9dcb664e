//! `buffer-results-to-out-params`: the caller allocates each buffer that a function returned, and passes it in.
//!
//! ```text
//! func.func private @f() -> memref<2xf32>   =>   func.func private @f(%out: memref<2xf32>)
//!   return %buffer                                 memref.copy %buffer, %out
//! ```

use super::{Function, call_again, defined_functions, entries, kept, replace_call, set_entries};
use crate::diagnostic::{Code, Reason, Result, reason};
use crate::dialects::memref::{self, layout::Strided, layout::has_default_layout};
use crate::ir::{Attr, DYNAMIC, Def, Op, OpView, Shaped, Type, Value};
use crate::known_faults::{OUT_PARAM_LOSES_CLONE, OUT_PARAM_SHARED};
use crate::passes::buffers::aliases::is_allocated;
use crate::passes::buffers::cycles::repeats_without;
use crate::passes::{Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};

const MARK: &str = "add-result-attr";
const HOIST_DYNAMIC: &str = "hoist-dynamic-allocs";
const HOIST_STATIC: &str = "hoist-static-allocs";
const PUBLIC: &str = "modify-public-functions";

pub static PASS: Pass = Pass {
    name: "buffer-results-to-out-params",
    title: "BufferResultsToOutParamsPass",
    doc: "Turns each buffer that a function returns into an argument, which the caller allocates.",
    scope: Scope::Module,
    options: &[
        PassOption::flag(MARK, "Marks each new argument with the attribute bufferize.result."),
        PassOption::flag(HOIST_DYNAMIC, "As hoist-static-allocs, for buffers with dynamic sizes."),
        PassOption::flag(HOIST_STATIC, "Works in the new argument instead of a returned allocation of static sizes."),
        PassOption::flag(PUBLIC, "Also changes public functions, whose callers may lie outside the module."),
    ],
    lowers: false,
    rules: &[&[ADD_OUT_PARAMS, WORK_IN_OUT_PARAM, COPY_TO_OUT_PARAM, PASS_OUT_PARAMS]],
    run,
};

const ADD_OUT_PARAMS: Rule = Rule::step("add_out_params", "Moves a function's ranked buffer results to its arguments.");
const WORK_IN_OUT_PARAM: Rule =
    Rule::step("work_in_out_param", "Replaces an allocation that is returned by the argument for that result.");
const COPY_TO_OUT_PARAM: Rule =
    Rule::step("copy_to_out_param", "Copies a buffer into the argument for its result, instead of returning it.");
const PASS_OUT_PARAMS: Rule =
    Rule::step("pass_out_params", "Allocates a buffer for each that a call returned, and passes it to the call.");

/// A result that has become an argument.
struct OutParam {
    result: usize,
    argument: Value,
    /// The positions of the arguments that are its dynamic sizes, if callers can tell.
    sizes: Option<Vec<usize>>,
}

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let mut functions = defined_functions(rw.view(root));
    functions.retain(|function| !function.is_public || rw.settings.flag(PUBLIC));
    let mut changed = Vec::new();
    for function in &functions {
        let out_params = rw.working_on(function.op, &ADD_OUT_PARAMS, |rw| add_out_params(rw, function))?;
        fill_out_params(rw, function, &out_params)?;
        changed.push(out_params);
    }
    for (function, out_params) in functions.iter().zip(&changed) {
        for &call in &function.calls {
            if !out_params.is_empty() || rw.view(call).attrs().entries().len() > 1 {
                rw.working_on(call, &PASS_OUT_PARAMS, |rw| pass_out_params(rw, call, out_params))?;
            }
        }
    }
    Ok(())
}

fn stays(result: &Type) -> bool {
    !result.is_memref() || result.rank().is_none()
}

fn refusal(op: OpView, reason: Reason) -> Reason {
    reason
        .after(&format!("'{}' cannot be changed by {}: ", op.name(), PASS.name))
        .at(op.span())
        .coded(Code::CannotLower)
}

fn add_out_params(rw: &mut Rewriter, function: &Function) -> Result<Vec<OutParam>> {
    let view = rw.view(function.op);
    let ([mut arguments, results], body) = (entries(view)?, view.body(0)?);
    if let Some((ty, _)) = results.iter().find(|(ty, _)| !stays(ty) && !fits_new_buffer(ty)) {
        let reason = reason!("it returns {ty}, and a buffer that its caller allocates would not have that layout")
            .help("return the default layout, or one whose offset and strides are all '?'");
        return Err(refusal(view, reason));
    }
    let is_kept: Vec<_> = results.iter().map(|(ty, _)| stays(ty)).collect();
    let mut out_params = Vec::new();
    for (result, (ty, mut attrs)) in results.iter().cloned().enumerate().filter(|(_, (ty, _))| !stays(ty)) {
        if rw.settings.flag(MARK) {
            attrs.set("bufferize.result", Attr::Unit);
        }
        let sizes = if ty.static_shape().is_some() { Some(Vec::new()) } else { size_arguments(rw, function, result) };
        out_params.push(OutParam { result, argument: rw.add_argument(body, ty.clone()), sizes });
        arguments.push((ty, attrs));
    }
    if !out_params.is_empty() {
        set_entries(rw, function.op, &arguments, &kept(results, &is_kept));
    }
    Ok(out_params)
}

/// Whether the type has the default layout, or one that states nothing.
fn fits_new_buffer(ty: &Type) -> bool {
    let is_open = |layout: Strided| layout.offset == DYNAMIC && layout.strides.iter().all(|&stride| stride == DYNAMIC);
    has_default_layout(ty) || Strided::of_type(ty).is_ok_and(is_open)
}

/// The function's arguments with which every return has allocated that result.
fn size_arguments(rw: &Rewriter, function: &Function, result: usize) -> Option<Vec<usize>> {
    let body = rw.view(function.op).entry(0).filter(|_| rw.settings.flag(HOIST_DYNAMIC))?;
    let mut each = function.returns.iter().map(|&op| {
        let allocation = rw.view(op).operand(result).defining_op().filter(|&maker| memref::is_allocation(maker))?;
        let positions = allocation.slot("dynamicSizes").map(|size| match size.def() {
            Def::Argument(block, position) if block == body => Some(position as usize),
            _ => None,
        });
        positions.collect::<Option<Vec<_>>>()
    });
    let first = each.next()??;
    each.all(|other| other.as_ref() == Some(&first)).then_some(first)
}

fn fill_out_params(rw: &mut Rewriter, function: &Function, out_params: &[OutParam]) -> Result {
    let is_uniform = |out: &OutParam| {
        let mut returned = function.returns.iter().map(|&op| rw.view(op).operand(out.result).id);
        returned.next().is_some_and(|first| returned.all(|other| other == first))
    };
    let are_uniform: Vec<_> = out_params.iter().map(is_uniform).collect();
    for &op in &function.returns {
        if out_params.is_empty() && rw.view(op).attrs().is_empty() {
            continue;
        }
        rw.working_on(op, &COPY_TO_OUT_PARAM, |rw| {
            for (out, &is_uniform) in out_params.iter().zip(&are_uniform) {
                let buffer = rw.view(op).operand(out.result).id;
                if let Some(allocation) = hoisted_allocation(rw, op, buffer, is_uniform) {
                    rw.working_on(allocation, &WORK_IN_OUT_PARAM, |rw| rw.replace(allocation, &[out.argument]))?;
                } else {
                    rw.op(memref::COPY).operands(&[buffer, out.argument]).build();
                }
            }
            let rest = rw.view(op).operands().filter(|value| stays(value.ty())).map(|value| value.id);
            rw.set_operands(op, &rest.collect::<Vec<_>>());
            rw.set_attrs(op, Default::default());
            Ok(())
        })?;
    }
    Ok(())
}

/// The op that allocates a returned buffer, if the argument is to take its place.
/// `is_uniform` says that every return of the function gives this same buffer for the result.
fn hoisted_allocation(rw: &mut Rewriter, returning: Op, buffer: Value, is_uniform: bool) -> Option<Op> {
    let buffer = rw.value(buffer);
    let option = if buffer.ty().static_shape().is_some() { HOIST_STATIC } else { HOIST_DYNAMIC };
    let maker = buffer.defining_op().filter(|_| rw.settings.flag(option) && is_allocated(buffer))?;
    let (allocation, block) = (maker.id, maker.block()?);
    if !memref::is_allocation(maker) {
        // It also fills its new buffer.
        return rw.reproduce(&OUT_PARAM_LOSES_CLONE).then_some(allocation);
    }
    let is_sole_tenant =
        rw.view(returning).block() == Some(block) || (is_uniform && !repeats_without(rw.module(), block, None));
    (is_sole_tenant || rw.reproduce(&OUT_PARAM_SHARED)).then_some(allocation)
}

fn pass_out_params(rw: &mut Rewriter, call: Op, out_params: &[OutParam]) -> Result {
    let mut stand_ins = vec![None; rw.view(call).results().len()];
    for out in out_params {
        stand_ins[out.result] = Some(allocate_result(rw, call, out)?);
    }
    let is_kept: Vec<_> = stand_ins.iter().map(Option::is_none).collect();
    let buffers: Vec<_> = stand_ins.iter().flatten().copied().collect();
    let new_results = call_again(rw, call, &buffers, &is_kept)?;
    replace_call(rw, call, &stand_ins, new_results)
}

fn allocate_result(rw: &mut Rewriter, call: Op, out: &OutParam) -> Result<Value> {
    let view = rw.view(call);
    let ty = view.result(out.result).ty().clone();
    let (Some(sizes), Some(shaped)) = (&out.sizes, ty.shaped()) else {
        let reason = reason!("it would have to allocate its result {ty}, whose sizes are not known before the call")
            .note(format!("{HOIST_DYNAMIC} finds them where the callee allocates the result with its own arguments"));
        return Err(refusal(view, reason));
    };
    let sizes: Vec<_> = sizes.iter().map(|&position| view.operand(position).id).collect();
    let plain: Type = Shaped { layout: None, ..shaped.clone() }.into();
    let buffer = rw.op(memref::ALLOC).segments(&[&sizes, &[]]).result(&plain).value();
    Ok(if plain == ty { buffer } else { rw.op(memref::CAST).operands(&[buffer]).result(&ty).value() })
}
