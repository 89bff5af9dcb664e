//! `finalize-memref-to-llvm`: a buffer becomes its descriptor, and the ops on it become arithmetic on pointers.
//!
//! Subviews and regrouped axes have no rule here: `expand-strided-metadata` first turns them into the ops of `views`.

mod access;
mod allocation;
mod blocks;
mod buffer;
mod copy;
mod globals;
mod library;
mod reshape;
mod strides;
mod views;

pub use library::is_free;

use super::convert::{INDEX_BITWIDTH, convert_to_llvm};
use crate::passes::{Pass, Scope};
use crate::rewrite::Rule;

pub static PASS: Pass = Pass {
    name: "finalize-memref-to-llvm",
    title: "FinalizeMemRefToLLVMConversionPass",
    doc: "Turns each buffer into a struct of pointers, sizes and strides, and the ops on it into LLVM's.",
    scope: Scope::Module,
    options: &[INDEX_BITWIDTH, library::USE_ALIGNED_ALLOC, library::USE_GENERIC_FUNCTIONS],
    lowers: true,
    rules: RULES,
    run: |rw, root, rules| convert_to_llvm(&PASS, rw, root, rules),
};

pub const RULES: &[&[Rule]] =
    &[allocation::RULES, globals::RULES, access::RULES, copy::RULES, views::RULES, reshape::RULES];
