//! What an op does to the heap, and whether that or its arithmetic can be seen at all.

use crate::dialects::{bufferization, find_callee, llvm, memref, tosa};
use crate::eval::is_aggregate;
use crate::ir::{OpView, Traits, Type};

#[derive(Clone, Copy)]
pub enum Work<'m> {
    /// Allocates its result, a memref.
    Allocates,
    /// Also frees its first operand.
    Reallocates,
    /// Allocates as many bytes as the product of its operands from this one on.
    AllocatesBytes(usize),
    /// Frees its first operand.
    Frees,
    /// Frees each of some buffers on a condition.
    FreesOwned,
    Calls(OpView<'m>),
    /// Gives a tensor, for which bufferization may or may not allocate.
    MakesTensor,
    /// Has tensors, memory or several floats, and may do anything with them.
    Opaque,
    Other,
}

impl<'m> Work<'m> {
    pub fn of(op: OpView<'m>) -> Self {
        let is_opaque = || {
            let is_data = |ty: &Type| ty.shaped().is_some() || llvm::is_pointer(ty) || is_aggregate(ty);
            !op.regions().is_empty() || op.operand_types().chain(op.result_types()).any(is_data)
        };
        let may_multiply = || op.operands().filter(|it| it.element().is_float()).count() > 1;
        match op.opcode() {
            memref::ALLOC | bufferization::CLONE => Self::Allocates,
            memref::REALLOC => Self::Reallocates,
            memref::DEALLOC => Self::Frees,
            bufferization::DEALLOC => Self::FreesOwned,
            bufferization::TO_TENSOR => Self::Other,
            tosa::CUSTOM => Self::Opaque,
            _ if op.is_call() => {
                let function = find_callee(op);
                let with_body = function.filter(|function| function.entry(0).is_some()).map(Self::Calls);
                let known = with_body.or_else(|| Self::of_library(op));
                known.unwrap_or(if is_opaque() || op.callee().is_none() { Self::Opaque } else { Self::Other })
            }
            _ if op.kind().spec().is_none() && (is_opaque() || may_multiply()) => Self::Opaque,
            _ if !op.has(Traits::CONSTANT) && op.result_types().any(Type::is_tensor) => Self::MakesTensor,
            _ => Self::Other,
        }
    }

    /// The functions of the C library and of `mlir-runner` that lowered code calls with memory.
    fn of_library(call: OpView) -> Option<Self> {
        let name = llvm::c_name(call.callee()?);
        let name = name.strip_prefix(llvm::WRAPPER_PREFIX).unwrap_or(name);
        // A function of the same name on memrefs is the user's own.
        let is_of_c = call.operand_types().chain(call.result_types()).any(llvm::is_pointer);
        match name {
            "malloc" | "calloc" if is_of_c => Some(Self::AllocatesBytes(0)),
            "aligned_alloc" if is_of_c => Some(Self::AllocatesBytes(1)),
            "free" if is_of_c => Some(Self::Frees),
            "memrefCopy" | "memcpy" | "memset" | "puts" => Some(Self::Other),
            _ => name.starts_with("print").then_some(Self::Other),
        }
    }
}
