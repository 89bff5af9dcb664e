//! Refuses a call that passes a bare pointer by which a buffer is later freed, if that is not what was allocated.
//!
//! ```text
//! %a = memref.alloc() {alignment = 64}      // its elements start somewhere within what malloc gave
//! call @drop(%a)                            // @drop gets only the elements' address, and would free that
//! ```
//!
//! The module may be half converted, so a buffer is followed as a memref, as a descriptor and as a pointer alike.

use super::bare_result::{Padding, concerns, padding_of, taken_by};
use super::convention::Convention;
use crate::diagnostic::{Code, Reason, Result, reason};
use crate::dialects::{builtin, find_callee, func};
use crate::ir::{Def, Effects, Op, OpView, Traits, Type, Value, ValueView};
use crate::known_faults::BARE_POINTER_IS_FREED;
use crate::passes::buffers::aliases::{frees, reached_from, sources};
use crate::passes::build::llvm;
use crate::passes::general::visibility;
use crate::passes::to_llvm::descriptor::Field;
use crate::passes::to_llvm::memref::is_free;
use crate::rewrite::{Rewriter, Rule};
use cranelift_entity::SecondaryMap;

pub const CHECK_BARE_ARGUMENTS: Rule = Rule::step(
    "check_bare_arguments",
    "Refuses to pass a buffer with an alignment as a bare pointer, if that pointer may be freed.",
);

pub fn ensure_bare_pointers_can_be_freed(rw: &mut Rewriter, root: Op) -> Result {
    if !has_bare_function(rw, rw.view(root)) {
        return Ok(());
    }
    for (call, buffer) in passed_and_freed(rw.view(root)) {
        let view = rw.view(call);
        let is_bare = view.is(func::CALL) && Convention::of(rw, find_callee(view)) == Convention::BarePointers;
        let Some(Padding::Possible(padded)) = is_bare.then(|| padding_of(rw, vec![buffer])) else { continue };
        rw.working_on(call, &CHECK_BARE_ARGUMENTS, |rw| match rw.reproduce(&BARE_POINTER_IS_FREED) {
            true => Ok(()),
            false => Err(refusal(rw.view(call), rw.value(padded))),
        })?;
    }
    Ok(())
}

fn refusal(call: OpView, padded: ValueView) -> Reason {
    let error = reason!("this passes a bare pointer that may be freed, but need not be what was allocated")
        .note("a buffer with an alignment may start after its allocation does")
        .help("give finalize-memref-to-llvm the option use-aligned-alloc, and run it first");
    let error = error.coded(Code::CannotLower).at(call.span());
    match padded.defining_op() {
        Some(maker) => error.label(maker.span(), "that buffer"),
        None => error,
    }
}

fn has_bare_function(rw: &Rewriter, op: OpView) -> bool {
    match op.has(Traits::SYMBOL_TABLE) {
        true => op.children().any(|child| has_bare_function(rw, child)),
        false => op.is(func::FUNC) && Convention::of(rw, Some(op)) == Convention::BarePointers,
    }
}

/// The calls that pass a buffer which may be freed by way of that argument, each with the buffer.
fn passed_and_freed(root: OpView) -> Vec<(Op, Value)> {
    let module = root.module;
    let (mut freed, mut given_out, mut stored) = (Vec::new(), Vec::new(), Vec::new());
    let mut calls = SecondaryMap::<Op, Vec<Op>>::new();
    for op in module.preorder(root.id).into_iter().map(|op| module.op(op)) {
        find_callee(op).into_iter().for_each(|callee| calls[callee.id].push(op.id));
        if frees(op) || op.callee().is_some_and(is_free) {
            freed.extend(op.operands().take_while(|it| is_buffer(it.ty())).map(|it| it.id));
        } else if op.is_return() && op.parent().is_some_and(|function| visibility(function) == "public") {
            given_out.extend(op.operands().filter(|it| it.ty().is_memref()).map(|it| it.id));
        } else if op.effects() == Effects::WRITES && is_buffer(op.operand(0).ty()) {
            stored.extend((op.operands().len() > 1).then_some(op.operand(0)));
        }
    }
    // A caller outside the module frees what it is given, unless that is what it passed itself.
    let given_out = reached_from(given_out, &mut |value| handed_on(module.value(value), &stored));
    freed.extend(given_out.into_iter().filter(|&it| module.value(it).defining_op().is_some_and(OpView::is_call)));

    let mut passed = Vec::new();
    reached_from(freed, &mut |value| match module.value(value).def() {
        Def::Result(call, position) if let Some(callee) = find_callee(module.op(call)) => {
            callee.children().filter(|op| op.is_return()).map(|op| op.operand(position as usize).id).collect()
        }
        Def::Argument(_, position) if let Some(function) = taken_by(module.value(value)) => {
            let each = calls[function.id].iter().map(|&call| (call, module.op(call).operand(position as usize).id));
            passed.extend(each.clone().filter(|&(_, buffer)| module.type_of(buffer).is_memref()));
            each.map(|(_, buffer)| buffer).collect()
        }
        _ => handed_on(module.value(value), &stored),
    });
    passed
}

fn is_buffer(ty: &Type) -> bool {
    ty.is_memref() || llvm::is_pointer(ty) || llvm::is_pointer(&Field::Allocated.ty(ty))
}

/// The values of the same function from which this one gets its pointer to free.
fn handed_on(value: ValueView, stored: &[ValueView]) -> Vec<Value> {
    match value.defining_op() {
        Some(op) if op.is_call() => Vec::new(),
        Some(op) if op.is(llvm::INSERTVALUE) => vec![op.operand(usize::from(concerns(op, Field::Allocated))).id],
        Some(op) if op.is(llvm::EXTRACTVALUE) && concerns(op, Field::Allocated) => op.operand_ids(),
        Some(op) if [builtin::UNREALIZED_CONVERSION_CAST, llvm::ADDRSPACECAST, llvm::SELECT].contains(&op.opcode()) => {
            op.operand_ids()
        }
        Some(op) if op.effects() == Effects::READS => {
            stored.iter().filter(|it| it.ty() == value.ty()).map(|it| it.id).collect()
        }
        _ => sources(value).into_iter().flatten().collect(),
    }
}
