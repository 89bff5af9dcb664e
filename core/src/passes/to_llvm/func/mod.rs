//! `convert-func-to-llvm`: functions, calls and returns.

mod bare_arguments;
mod bare_result;
mod calls;
mod convention;
mod function;
mod wrappers;

pub use wrappers::REQUEST_PASS;

use super::convert::{INDEX_BITWIDTH, convert_to_llvm};
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::passes::{Pass, Scope};
use crate::rewrite::Rewriter;

pub static PASS: Pass = Pass {
    name: "convert-func-to-llvm",
    title: "ConvertFuncToLLVMPass",
    doc: "Turns functions, calls and returns into LLVM's. A memref is passed as its pointers, offset, sizes and strides.",
    scope: Scope::Module,
    options: &[INDEX_BITWIDTH, convention::BARE_POINTERS],
    lowers: true,
    rules: &[function::RULES, calls::RULES, &[bare_arguments::CHECK_BARE_ARGUMENTS]],
    run: |rw, root, rules| {
        ensure_convertible(rw, root)?;
        convert_to_llvm(&PASS, rw, root, rules)
    },
};

/// What has to hold of the whole module before its first function is converted.
pub fn ensure_convertible(rw: &mut Rewriter, root: Op) -> Result {
    wrappers::ensure_wrapper_names_are_free(rw, rw.view(root))?;
    bare_arguments::ensure_bare_pointers_can_be_freed(rw, root)
}
