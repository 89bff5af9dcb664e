//! Gives buffers memory on the heap or on the stack, and frees it.

use super::blocks;
use super::buffer::{Buffer, BufferType, Extents};
use super::library::{Library, USE_ALIGNED_ALLOC, is_set};
use crate::diagnostic::{Result, reason};
use crate::dialects::memref;
use crate::ir::{Attr, DYNAMIC, Op, Type, Value};
use crate::passes::build::llvm::{self, GepIndex};
use crate::passes::to_llvm::convert::fail;
use crate::rewrite::{Point, Rewriter, Rewritten, Rule, TypeConversion, rule};

pub const RULES: &[Rule] = &[
    rule!(Converting(lower_alloc), [memref::ALLOC], "Calls malloc, or aligned_alloc, and describes the new memory.")
        .answers_to("AllocOpLowering"),
    rule!(Converting(lower_dealloc), [memref::DEALLOC], "Calls free on the pointer that the allocation gave.")
        .answers_to("DeallocOpLowering"),
    rule!(Converting(lower_alloca), [memref::ALLOCA], "Takes room on the stack with llvm.alloca, and describes it.")
        .answers_to("AllocaOpLowering"),
    rule!(
        Converting(lower_alloca_scope),
        [memref::ALLOCA_SCOPE],
        "Inlines the region, between saving the top of the stack and going back to it."
    )
    .answers_to("AllocaScopeOpLowering"),
];

/// The least alignment that `aligned_alloc` is asked for where the op states none.
const LEAST_ALIGNMENT: i64 = 16;
const POINTER_BYTES: i64 = 8;

fn stated_alignment(rw: &Rewriter, op: Op) -> Option<i64> {
    rw.view(op).attr("alignment").and_then(Attr::as_i64)
}

fn lower_alloc(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (ty, sizes) = (BufferType::of_result(rw, op, types)?, types.operands(rw, op));
    let extents = Extents::build(rw, &ty, &sizes)?;
    let bytes = ty.bytes_of(rw, GepIndex::Dynamic(extents.count));
    let allocate = if is_set(rw, &USE_ALIGNED_ALLOC) { with_aligned_alloc } else { with_malloc };
    let [allocated, aligned] = allocate(rw, op, &ty, bytes)?;
    let descriptor = extents.describe(rw, &ty, allocated, aligned);
    rw.replace(op, &[descriptor])
}

/// Asks for room to spare, within which the aligned pointer lies. `malloc` itself aligns for any plain number.
fn with_malloc(rw: &mut Rewriter, op: Op, ty: &BufferType, bytes: Value) -> Result<[Value; 2]> {
    let element = ty.memref.element();
    let is_plain = element.is_signless_int() || element.is_float() || *element == Type::Index;
    let alignment = match stated_alignment(rw, op) {
        Some(stated) => ty.constant(rw, stated),
        None if is_plain => return Ok([allocate(rw, op, Library::Malloc, &[bytes], ty)?; 2]),
        None => ty.element_bytes(rw),
    };
    let padded = llvm::apply(rw, llvm::ADD, &[bytes, alignment]);
    let allocated = allocate(rw, op, Library::Malloc, &[padded], ty)?;
    let address = llvm::cast(rw, llvm::PTRTOINT, allocated, &ty.index);
    let aligned = round_up(rw, address, alignment, ty);
    Ok([allocated, llvm::cast(rw, llvm::INTTOPTR, aligned, &ty.pointer)])
}

/// `aligned_alloc` takes only a size that is a multiple of the alignment.
fn with_aligned_alloc(rw: &mut Rewriter, op: Op, ty: &BufferType, bytes: Value) -> Result<[Value; 2]> {
    let element = ty.memref.element();
    let element_bytes = known_bytes(element, &ty.index).ok_or_else(|| reason!("the size of {element} is not known"))?;
    let natural = element_bytes.unsigned_abs().checked_next_power_of_two().and_then(|bytes| i64::try_from(bytes).ok());
    let alignment = stated_alignment(rw, op).or(natural.map(|bytes| bytes.max(LEAST_ALIGNMENT)));
    let alignment = alignment.ok_or_else(|| reason!("{element} is too large to be aligned"))?;
    // The alignment is a power of two, so a product that wraps still tells whether it divides the size.
    let static_sizes = ty.shape()?.iter().filter(|&&size| size != DYNAMIC);
    let is_multiple = static_sizes.fold(element_bytes, |bytes, &size| bytes.wrapping_mul(size)).checked_rem(alignment);

    let alignment = ty.constant(rw, alignment);
    let bytes = if is_multiple == Some(0) { bytes } else { round_up(rw, bytes, alignment, ty) };
    Ok([allocate(rw, op, Library::AlignedAlloc, &[alignment, bytes], ty)?; 2])
}

/// The size of an element, which for a memref is that of its descriptor.
fn known_bytes(element: &Type, index: &Type) -> Option<i64> {
    let index_bytes = i64::from(index.width()?.div_ceil(8));
    match element.rank() {
        _ if llvm::is_pointer(element) => Some(POINTER_BYTES),
        _ if !element.is_memref() => Some(memref::element_bits(element)?.checked_add(7)? / 8),
        Some(rank) => Some(2 * POINTER_BYTES + (1 + 2 * rank as i64) * index_bytes),
        None => Some(index_bytes + POINTER_BYTES),
    }
}

fn round_up(rw: &mut Rewriter, number: Value, multiple: Value, ty: &BufferType) -> Value {
    let one = ty.constant(rw, 1);
    let most_added = llvm::apply(rw, llvm::SUB, &[multiple, one]);
    let raised = llvm::apply(rw, llvm::ADD, &[number, most_added]);
    let excess = llvm::apply(rw, llvm::UREM, &[raised, multiple]);
    llvm::apply(rw, llvm::SUB, &[raised, excess])
}

fn allocate(rw: &mut Rewriter, op: Op, function: Library, arguments: &[Value], ty: &BufferType) -> Result<Value> {
    let call = function.call(rw, op, arguments)?;
    let memory = rw.view(call).result(0).id;
    Ok(in_address_space(rw, memory, &ty.pointer))
}

fn in_address_space(rw: &mut Rewriter, address: Value, pointer: &Type) -> Value {
    if rw.value(address).ty() == pointer { address } else { llvm::cast(rw, llvm::ADDRSPACECAST, address, pointer) }
}

fn lower_dealloc(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let allocated = Buffer::operand(rw, op, 0, types)?.head(rw).allocated(rw);
    let allocated = in_address_space(rw, allocated, &llvm::pointer());
    Library::Free.call(rw, op, &[allocated])?;
    rw.replace(op, &[])
}

fn lower_alloca(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (ty, sizes) = (BufferType::of_result(rw, op, types)?, types.operands(rw, op));
    let extents = Extents::build(rw, &ty, &sizes)?;
    let memory = llvm::alloca(rw, extents.count, &ty.element, stated_alignment(rw, op));
    if rw.value(memory).ty() != &ty.pointer {
        rw.set_type(memory, ty.pointer.clone());
    }
    let descriptor = extents.describe(rw, &ty, memory, memory);
    rw.replace(op, &[descriptor])
}

/// Branches to the region and back, since a region may not stand in a block by itself.
///
/// ```text
/// memref.alloca_scope {   =>     %top = llvm.intr.stacksave
///   ...                          llvm.br ^body
/// }                            ^body:
///                                ...
///                                llvm.intr.stackrestore %top
///                                llvm.br ^rest
/// ```
fn lower_alloca_scope(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let view = rw.view(op);
    let result_types = view.result_types().map(|ty| types.try_converted(ty)).collect::<Result<Vec<_>>>()?;
    let (body, region) = (view.body(0)?, view.regions()[0]);
    let outer = match blocks::ensure_room(view) {
        Ok(outer) => outer,
        Err(reason) => return fail(rw, op, reason),
    };
    let end = rw.module().last_op(body).ok_or_else(|| reason!("its region is empty"))?.id;

    let top = rw.op(llvm::INTR_STACKSAVE).result(&llvm::pointer()).value();
    let enter = blocks::jump(rw, body, &[]);
    rw.append_blocks(region, outer);
    let rest = rw.append_block(outer, &[]);
    let join = (!result_types.is_empty()).then(|| rw.append_block(outer, &result_types));
    join.into_iter().for_each(|join| blocks::end_with_jump(rw, join, rest, &[]));
    rw.cut_after(enter, rest, &[&[body], join.as_slice(), &[rest]].concat());
    let after = join.unwrap_or(rest);
    let results = rw.module().arguments(after).to_vec();

    let handed_on = types.operands(rw, end);
    rw.at(Point { block: body, before: None }, |rw| rw.op(llvm::INTR_STACKRESTORE).operands(&[top]).build());
    rw.located(rw.view(end).loc().clone(), |rw| blocks::end_with_jump(rw, body, after, &handed_on));
    rw.erase(end);
    rw.replace(op, &results)
}
