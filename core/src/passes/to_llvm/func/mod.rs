//! `convert-func-to-llvm`: functions, calls and returns.

mod bare_result;
mod calls;
mod convention;
mod function;
mod wrappers;

pub use wrappers::{REQUEST_PASS, ensure_wrapper_names_are_free};

use super::convert::{INDEX_BITWIDTH, convert_to_llvm};
use crate::passes::{Pass, Scope};

pub static PASS: Pass = Pass {
    name: "convert-func-to-llvm",
    title: "ConvertFuncToLLVMPass",
    doc: "Turns functions, calls and returns into LLVM's. A memref is passed as its pointers, offset, sizes and strides.",
    scope: Scope::Module,
    options: &[INDEX_BITWIDTH, convention::BARE_POINTERS],
    lowers: true,
    rules: &[function::RULES, calls::RULES],
    run: |rw, root, rules| {
        ensure_wrapper_names_are_free(rw, rw.view(root))?;
        convert_to_llvm(&PASS, rw, root, rules)
    },
};
