//! Chooses the one pointer that a function returns for a memref.
//!
//! The caller both reads through that pointer and frees it, whereas a descriptor has one pointer for each of the two.

use super::convention::Convention;
use crate::diagnostic::{Reason, Result, reason};
use crate::dialects::{builtin, find_callee, memref};
use crate::ir::{Def, Op, OpView, Type, Value, ValueView};
use crate::known_faults::{BARE_POINTER_BEFORE_ELEMENTS, BARE_POINTER_TO_NO_GLOBAL};
use crate::limits;
use crate::passes::buffers::aliases::{is_allocated, sources};
use crate::passes::build::llvm;
use crate::passes::to_llvm::descriptor::Field;
use crate::rewrite::Rewriter;
use rustc_hash::FxHashSet;
use std::iter::successors;

/// What is known of the two pointers of a memref, or of its descriptor.
enum Pointers {
    Equal,
    /// Nothing frees it, so only the aligned one matters.
    OfGlobal,
    /// They are those of one of these.
    Inherited(Vec<Value>),
    MayDiffer,
}

/// Whether some buffers' elements may start after their allocations do.
pub enum Padding {
    None {
        has_global: bool,
    },
    /// Because of this value.
    Possible(Value),
}

/// The field that serves for all the memrefs that `ret` returns.
pub fn returned_field(rw: &mut Rewriter, ret: Op) -> Result<Field> {
    let buffers = rw.view(ret).operands().filter(|it| it.ty().is_memref()).map(|it| it.id).collect();
    match padding_of(rw, buffers) {
        Padding::None { has_global: true } if !rw.reproduce(&BARE_POINTER_TO_NO_GLOBAL) => Ok(Field::Aligned),
        Padding::Possible(padded) if !rw.reproduce(&BARE_POINTER_BEFORE_ELEMENTS) => {
            Err(needs_two_pointers(rw.value(padded)))
        }
        _ => Ok(Field::Allocated),
    }
}

pub fn padding_of(rw: &Rewriter, mut pending: Vec<Value>) -> Padding {
    let (mut met, mut has_global) = (FxHashSet::from_iter(pending.iter().copied()), false);
    while let Some(value) = pending.pop() {
        match pointers(rw, rw.value(value)) {
            Pointers::Equal => {}
            Pointers::OfGlobal => has_global = true,
            Pointers::Inherited(from) => pending.extend(from.into_iter().filter(|&source| met.insert(source))),
            Pointers::MayDiffer => return Padding::Possible(value),
        }
    }
    Padding::None { has_global }
}

fn pointers(rw: &Rewriter, value: ValueView) -> Pointers {
    let inherited = || sources(value).map_or(Pointers::MayDiffer, Pointers::Inherited);
    let Some(op) = value.defining_op() else {
        let is_bare =
            |function| value.ty().is_memref() && Convention::of(rw, Some(function)) == Convention::BarePointers;
        let came_bare = taken_by(value).is_some_and(|function| is_bare(function) || llvm::is_pointer(value.ty()));
        return if came_bare { Pointers::Equal } else { inherited() };
    };
    match op {
        _ if op.is(builtin::UNREALIZED_CONVERSION_CAST) => Pointers::Inherited(op.operand_ids()),
        _ if op.is(llvm::SELECT) => Pointers::Inherited(vec![op.operand(1).id, op.operand(2).id]),
        _ if op.is(llvm::INSERTVALUE) => inserted_pointers(op),
        _ if op.is(memref::GET_GLOBAL) => Pointers::OfGlobal,
        _ if op.is(memref::ALLOCA) => Pointers::Equal,
        _ if op.is_call() => match Convention::of(rw, find_callee(op)) {
            Convention::BarePointers if value.ty().is_memref() => Pointers::Equal,
            _ => Pointers::MayDiffer,
        },
        _ if is_allocated(value) && !is_padded(op, value.element()) => Pointers::Equal,
        _ if is_allocated(value) => Pointers::MayDiffer,
        _ => inherited(),
    }
}

/// The function whose argument it is.
pub fn taken_by(value: ValueView) -> Option<OpView> {
    let Def::Argument(block, _) = value.def() else { return None };
    let owner = value.module.block_owner(block).map(|owner| value.module.op(owner));
    owner.filter(|owner| owner.is_function() && owner.entry(0) == Some(block))
}

/// Whether the allocation may take more memory than it needs, so as to start its elements at an alignment.
fn is_padded(allocation: OpView, element: &Type) -> bool {
    allocation.attr("alignment").is_some() || !(element.is_int() || element.is_float() || *element == Type::Index)
}

/// Whether an insertion or an extraction is of that field.
pub fn concerns(op: OpView, field: Field) -> bool {
    op.ints("position").is_ok_and(|at| *at == *field.position())
}

fn inserted_pointers(last: OpView) -> Pointers {
    if !concerns(last, Field::Allocated) && !concerns(last, Field::Aligned) {
        return Pointers::Inherited(vec![last.operand(0).id]);
    }
    let [Some(allocated), Some(aligned)] = [Field::Allocated, Field::Aligned].map(|field| {
        let mut insertions =
            successors(Some(last), |op| op.operand(0).defined_by(llvm::INSERTVALUE)).take(limits::POINTER_INSERTIONS);
        insertions.find(|&op| concerns(op, field)).map(|op| op.operand(1))
    }) else {
        return Pointers::MayDiffer;
    };
    let read_from = |pointer: ValueView, field| {
        pointer.defined_by(llvm::EXTRACTVALUE).filter(|&op| concerns(op, field)).map(|op| op.operand(0).id)
    };
    let is_made_up = allocated.defined_by(llvm::INTTOPTR).is_some_and(|op| op.operand(0).constant_int().is_some());
    match (read_from(allocated, Field::Allocated), read_from(aligned, Field::Aligned)) {
        _ if allocated.id == aligned.id => Pointers::Equal,
        _ if is_made_up => Pointers::OfGlobal,
        (Some(one), Some(other)) if one == other => Pointers::Inherited(vec![one]),
        _ => Pointers::MayDiffer,
    }
}

fn needs_two_pointers(buffer: ValueView) -> Reason {
    let reason =
        reason!("a bare pointer is not enough for a buffer whose elements may start after its allocation does");
    let by_argument = "run buffer-results-to-out-params{modify-public-functions} after bufferizing";
    let Some(maker) = buffer.defining_op() else { return reason.help(by_argument) };
    let reason = reason.label(maker.span(), "that buffer").help(by_argument);
    if maker.is(memref::ALLOC) || maker.is(llvm::INSERTVALUE) {
        return reason
            .or_help("for an alignment, give finalize-memref-to-llvm the option use-aligned-alloc and run it first");
    }
    reason
}
