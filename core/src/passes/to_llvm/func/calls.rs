//! Converts calls and returns.

use super::bare_result::returned_field;
use super::convention::{Convention, VARIADIC, around_pointer, fit_signature_attrs};
use crate::diagnostic::{Result, ensure};
use crate::dialects::{find_callee, func};
use crate::ir::{Attr, Op, Type, Value};
use crate::passes::build::llvm;
use crate::passes::to_llvm::convert::fail;
use crate::passes::to_llvm::descriptor::{Descriptor, Field, static_layout};
use crate::passes::to_llvm::runtime;
use crate::rewrite::{ArgumentForm, Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[
    rule!(
        Converting(convert_call),
        [func::CALL],
        "Passes each memref in parts, and takes the results out of one struct."
    )
    .answers_to("CallOpLowering"),
    rule!(Converting(convert_return), [func::RETURN], "Returns the one result, or a struct of them all.")
        .answers_to("ReturnOpLowering"),
];

fn convert_call(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (operands, view) = (types.operands(rw, op), rw.view(op));
    let callee = find_callee(view);
    let convention = Convention::of(rw, callee);
    let (inputs, results): (Vec<_>, Vec<_>) =
        (view.operand_types().cloned().collect(), view.result_types().cloned().collect());
    let forms = inputs.iter().map(|ty| convention.argument(types, ty)).collect::<Result<Vec<_>>>()?;
    let packed = convention.packed_results(types, &results)?;
    let mut attrs = view.attrs().clone();
    fit_signature_attrs(&mut attrs, &forms, results.len());
    // The callee may be either the old function or the new one.
    let is_variadic = |ty: &Type| llvm::FunctionType::of(ty).is_some_and(|ty| ty.is_variadic);
    if callee.is_some_and(|it| it.flag(VARIADIC) || it.read("function_type", Attr::as_type).is_ok_and(is_variadic)) {
        let inputs = forms.iter().flat_map(ArgumentForm::types).cloned().collect();
        attrs.set("var_callee_type", Attr::Type(llvm::function_type(inputs, packed.clone(), true)));
    }

    let passed: Vec<_> = operands.iter().zip(&inputs).flat_map(|(&value, ty)| convention.pass(rw, value, ty)).collect();
    let mut values = rw.op(llvm::CALL).operands(&passed).attrs(&attrs).results(packed.as_slice()).values();
    if let ([all], 2..) = (&values[..], results.len()) {
        values = (0..results.len() as i64).map(|position| llvm::extract_value(rw, *all, &[position])).collect();
    }
    for (value, ty) in values.iter_mut().zip(&results).filter(|(_, ty)| ty.is_memref()) {
        if convention == Convention::BarePointers {
            *value = around_pointer(rw, &[*value], ty, &types.converted(ty))?;
        } else if ty.rank().is_none() {
            match move_ranked_part(rw, op, Descriptor(*value), Place::Stack, &types.index()) {
                Ok(moved) => *value = moved,
                Err(reason) => return fail(rw, op, reason),
            }
        }
    }
    rw.replace(op, &values)
}

fn convert_return(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (mut values, view) = (types.operands(rw, op), rw.view(op));
    let convention = Convention::of(rw, view.parent().filter(|function| function.is(llvm::FUNC)));
    let (results, attrs): (Vec<_>, _) = (view.operand_types().cloned().collect(), view.attrs().clone());
    let mut bare_field = None;
    if convention == Convention::BarePointers {
        let memrefs = || results.iter().filter(|ty| ty.is_memref());
        ensure!(memrefs().all(|ty| ty.rank().is_some()), "an unranked memref cannot be returned as a bare pointer");
        if memrefs().all(|ty| static_layout(ty).is_ok()) {
            match returned_field(rw, op) {
                Ok(field) => bare_field = Some(field),
                Err(reason) => return fail(rw, op, reason),
            }
        }
    }
    for (value, ty) in values.iter_mut().zip(&results).filter(|(_, ty)| ty.is_memref()) {
        if let Some(field) = bare_field {
            *value = Descriptor(*value).get(rw, field);
        } else if ty.rank().is_none() {
            match move_ranked_part(rw, op, Descriptor(*value), Place::Heap, &types.index()) {
                Ok(moved) => *value = moved,
                Err(reason) => return fail(rw, op, reason),
            }
        }
    }
    if values.len() > 1
        && let Some(ty) = convention.packed_results(types, &results)?
    {
        let none = llvm::poison(rw, &ty);
        values = vec![values.iter().zip(0..).fold(none, |all, (&value, at)| llvm::insert_value(rw, all, value, &[at]))];
    }
    rw.op(llvm::RETURN).operands(&values).attrs(&attrs).build();
    rw.replace(op, &[])
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Stack,
    Heap,
}

/// An unranked memref points to its ranked descriptor, which lies on the stack and would not outlive a return. So the
/// callee copies that to the heap, and the caller copies it to its own stack and frees it.
fn move_ranked_part(rw: &mut Rewriter, op: Op, memref: Descriptor, to: Place, index: &Type) -> Result<Value> {
    let bytes = memref.ranked_bytes(rw, index);
    let copy = match to {
        Place::Stack => llvm::alloca(rw, bytes, &Type::I8, None),
        Place::Heap => {
            let call = runtime::call(rw, op, "malloc", &[bytes], Some(&llvm::pointer()))?;
            rw.view(call).result(0).id
        }
    };
    let original = memref.get(rw, Field::Ranked);
    rw.op(llvm::INTR_MEMCPY).operands(&[copy, original, bytes]).attr("isVolatile", Attr::bool(false)).build();
    if to == Place::Stack {
        runtime::call(rw, op, "free", &[original], None)?;
    }
    let mut moved = Descriptor::poison(rw, &rw.type_of(memref.0));
    let rank = memref.get(rw, Field::Rank);
    moved.set(rw, Field::Rank, rank);
    moved.set(rw, Field::Ranked, copy);
    Ok(moved.0)
}
