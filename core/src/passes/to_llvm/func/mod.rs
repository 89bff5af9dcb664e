//! `convert-func-to-llvm`: functions, calls and returns.

mod calls;
mod convention;
mod function;
mod wrappers;

pub use wrappers::REQUEST_PASS;

use super::convert::{INDEX_BITWIDTH, convert_to_llvm};
use crate::passes::{Pass, Scope};
pub use calls::RULES as CALL_RULES;
pub use function::RULES as FUNCTION_RULES;

pub static PASS: Pass = Pass {
    name: "convert-func-to-llvm",
    title: "ConvertFuncToLLVMPass",
    doc: "Turns functions, calls and returns into LLVM's. A memref is passed as its pointers, offset, sizes and strides.",
    scope: Scope::Module,
    options: &[INDEX_BITWIDTH, convention::BARE_POINTERS],
    lowers: true,
    rules: &[FUNCTION_RULES, CALL_RULES],
    run: |rw, root, rules| convert_to_llvm(&PASS, rw, root, rules),
};
