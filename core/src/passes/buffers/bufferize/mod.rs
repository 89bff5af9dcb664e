//! `one-shot-bufferize`: gives every tensor a buffer.
//!
//! A tensor never changes, but a buffer does. The analysis decides where an op may work in its operand's buffer,
//! `copies` gives the other operands a tensor of their own, and `lower` then turns each op into ops on buffers.

mod analysis;
mod calls;
mod copies;
mod interface;
mod lower;
mod options;
mod sizes;

pub use analysis::{Operand, WholeBuffers, whole_buffers};

use crate::diagnostic::{Code, Result, ensure, reason};
use crate::dialects::{Bufferize, builtin, tosa};
use crate::ir::{Attr, Op, OpView, Traits};
use crate::passes::{OptionKind, Pass, PassOption, Scope, remover};
use crate::rewrite::{Rewriter, Rules, Settings};
use calls::Calls;
use interface::{ensure_restricted, has_tensors, how, refusal};
use options::{
    ALIGNMENT, BOUNDARIES, COPY_BEFORE_WRITE, LAYOUTS, LOOP_ALLOCS, PASS_NAME, UNKNOWN_LAYOUTS, UNKNOWN_OPS,
};

pub static PASS: Pass = Pass {
    name: PASS_NAME,
    title: "OneShotBufferizePass",
    doc: "Gives every tensor a buffer, and copies only where writing in place would destroy a value that is needed.",
    scope: Scope::Module,
    options: &[
        PassOption::flag(LOOP_ALLOCS, "Lets a loop hand a new buffer to its next round."),
        PassOption::flag(UNKNOWN_OPS, "Lets an op that cannot be bufferized keep its tensors."),
        PassOption::new(ALIGNMENT, OptionKind::Integer, "64", "The alignment of new buffers in bytes; 0 states none."),
        PassOption::flag(BOUNDARIES, "Also turns the arguments and results of functions into buffers."),
        PassOption::flag(COPY_BEFORE_WRITE, "Skips the analysis, and gives each op that writes a new buffer."),
        PassOption::new(
            LAYOUTS,
            OptionKind::OneOf(&["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"]),
            "infer-layout-map",
            "The layout of the buffers that functions take and give.",
        ),
        PassOption::new(
            UNKNOWN_LAYOUTS,
            OptionKind::OneOf(&["identity-layout-map", "fully-dynamic-layout-map"]),
            "fully-dynamic-layout-map",
            "The layout of a buffer about which nothing is known, such as that of a tensor argument.",
        ),
    ],
    lowers: false,
    rules: &[copies::STEPS, lower::STEPS],
    run,
};

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let alignment = rw.settings.integer(ALIGNMENT);
    if alignment != 0 && !u64::try_from(alignment).is_ok_and(u64::is_power_of_two) {
        return Err(reason!("{ALIGNMENT} is {alignment}, but must be 0 or a power of two").at(rw.view(root).span()));
    }
    for op in rw.module().preorder(root) {
        ensure_supported(rw.view(op), &rw.settings).map_err(|reason| refusal(rw.view(op), reason))?;
    }
    let calls = Calls::within(rw.module(), root);
    let copies = analysis::plan(rw, root, &calls)?;
    let reasons = copies::insert(rw, &copies)?;
    lower::module(rw, root, &calls, reasons)
}

fn ensure_supported(op: OpView, settings: &Settings) -> Result {
    if !has_tensors(op) {
        return Ok(());
    }
    if !settings.flag(COPY_BEFORE_WRITE) {
        ensure_restricted(op)?;
    }
    if how(op) == Bufferize::Allocate {
        ensure!(op.attr("memory_space").is_none(), "its attribute 'memory_space' is not supported");
        op.result(0).ranked()?;
    }
    let of_arguments = op.attr("arg_attrs").and_then(Attr::as_array).unwrap_or(&[]);
    for name in ["bufferization.access", "bufferization.buffer_layout"] {
        let has_it = |attrs: &Attr| matches!(attrs, Attr::Dict(attrs) if attrs.get(name).is_some());
        ensure!(!of_arguments.iter().any(has_it), "the attribute '{name}' of its arguments is not supported");
    }
    if how(op) != Bufferize::Never || op.is_dead() || settings.flag(UNKNOWN_OPS) {
        return Ok(());
    }
    let unknown = reason!("nothing says which buffers it would read and write");
    Err(match remover(op) {
        Some(pass) if tosa::DIALECT.has(op) => unknown.coded(Code::PassOrder).run_before(pass, PASS.name),
        _ if op.has(Traits::SCALARIZABLE) => {
            unknown.coded(Code::PassOrder).run_before("convert-elementwise-to-linalg", PASS.name)
        }
        _ if op.is(builtin::UNREALIZED_CONVERSION_CAST) => unknown
            .note("lowering leaves such a cast where a tensor holds unsigned or quantized integers")
            .run_before("reconcile-unrealized-casts", PASS.name)
            .or_help("run tosa-convert-integer-type-to-signless before lowering"),
        _ => unknown.help("replace it by linalg or tensor ops"),
    })
}
