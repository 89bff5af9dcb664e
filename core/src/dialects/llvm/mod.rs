//! The LLVM dialect, as far as lowering TOSA reaches it: LLVM IR's instructions, globals and math intrinsics.
//!
//! Numbers and one-axis vectors keep their builtin types. Pointers, arrays, structs and functions are in `types`.

mod aggregates;
mod arithmetic;
mod attributes;
mod call;
mod casts;
mod constants;
mod fold;
mod function;
mod global;
mod indices;
mod intrinsics;
mod memory;
mod types;

pub use aggregates::ops::*;
pub use arithmetic::ops::*;
pub use call::ops::*;
pub use casts::ops::*;
pub use constants::ops::*;
pub use function::ops::*;
pub use global::ops::*;
pub use intrinsics::ops::*;
pub use memory::ops::*;

pub use attributes::{FAST_MATH_FLAGS, Filling, LINKAGE, NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, no_memory_effects};
pub use function::{needs_own_frame, signature, type_of};
pub use indices::{GepIndex, gep_indices};
pub use memory::{INBOUNDS, NUSW, NUW};
pub use types::{
    FunctionType, LlvmType, address_space, array, function_type, is_compatible, is_pointer, member, pointer,
    pointer_in, structure,
};

use super::row::{Dialect, dialect};

/// Before a function's name, it gives that of its C interface.
pub const WRAPPER_PREFIX: &str = "_mlir_ciface_";

/// Before `alloc`, `aligned_alloc` and `free`, where the user provides them in place of the C library's.
pub const ALLOCATOR_PREFIX: &str = "_mlir_memref_to_llvm_";

/// The function of the C library that one of those stands for. Any other name is itself.
pub fn c_name(name: &str) -> &str {
    match name.strip_prefix(ALLOCATOR_PREFIX) {
        Some("alloc") => "malloc",
        plain => plain.unwrap_or(name),
    }
}

pub static DIALECT: Dialect = dialect(
    "llvm",
    &[
        constants::ROWS,
        arithmetic::ROWS,
        casts::ROWS,
        aggregates::ROWS,
        memory::ROWS,
        global::ROWS,
        function::ROWS,
        call::ROWS,
        intrinsics::ROWS,
    ],
)
.enums(attributes::ENUMS)
.attributes(attributes::read)
.types(types::read)
.constants(constants::constant_op);
