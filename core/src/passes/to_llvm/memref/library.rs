//! Calls the functions that the lowered program needs from a library.

use crate::diagnostic::Result;
use crate::dialects::llvm::{ALLOCATOR_PREFIX, c_name};
use crate::ir::{Op, Value};
use crate::passes::PassOption;
use crate::passes::build::llvm;
use crate::passes::to_llvm::convert::fail;
use crate::passes::to_llvm::runtime::declare;
use crate::rewrite::Rewriter;

pub const USE_ALIGNED_ALLOC: PassOption =
    PassOption::flag("use-aligned-alloc", "Calls aligned_alloc, instead of asking malloc for room to spare.");
pub const USE_GENERIC_FUNCTIONS: PassOption = PassOption::flag(
    "use-generic-functions",
    "Calls _mlir_memref_to_llvm_alloc, _aligned_alloc and _free, which you provide, instead of the C library.",
);

/// Other passes run these rules too, and have no such options.
pub fn is_set(rw: &Rewriter, option: &PassOption) -> bool {
    rw.settings.has(option.name) && rw.settings.flag(option.name)
}

/// Whether a function of that name is what a `memref.dealloc` comes to call.
pub fn is_free(name: &str) -> bool {
    c_name(name) == "free"
}

#[derive(Clone, Copy)]
pub enum Library {
    Malloc,
    AlignedAlloc,
    Free,
    /// From MLIR's own `mlir_c_runner_utils`.
    Copy,
}

impl Library {
    fn name(self, is_generic: bool) -> String {
        let name = match self {
            Self::Malloc if is_generic => "alloc",
            Self::Malloc => "malloc",
            Self::AlignedAlloc => "aligned_alloc",
            Self::Free => "free",
            Self::Copy => return "memrefCopy".to_owned(),
        };
        if is_generic { ALLOCATOR_PREFIX.to_owned() + name } else { name.to_owned() }
    }

    /// Builds a call for `user`. If the module has something else under the function's name, the pass fails.
    pub fn call(self, rw: &mut Rewriter, user: Op, arguments: &[Value]) -> Result<Op> {
        let name = &self.name(is_set(rw, &USE_GENERIC_FUNCTIONS));
        let inputs: Vec<_> = arguments.iter().map(|&argument| rw.type_of(argument)).collect();
        let result = matches!(self, Self::Malloc | Self::AlignedAlloc).then(llvm::pointer);
        declare(rw, user, name, &inputs, result.as_ref()).or_else(|reason| fail(rw, user, reason))?;
        Ok(llvm::call(rw, name, arguments, result.as_ref()))
    }
}
