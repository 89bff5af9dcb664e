//! `one-shot-bufferize`: gives every tensor a buffer.
//!
//! A tensor never changes, but a buffer does. The analysis decides where an op may work in its operand's buffer,
//! `copies` gives the other operands a tensor of their own, and `lower` then turns each op into ops on buffers.

mod analysis;
mod calls;
mod copies;
mod lower;
mod sizes;

use super::{OptionKind, Pass, PassOption, Scope, remover};
use crate::diagnostic::{Reason, Result, ensure, reason};
use crate::dialects::func::signature;
use crate::dialects::{arith, bufferization, builtin, cf, func, linalg, ml_program, scf, tensor, tosa};
use crate::ir::{Attr, Op, OpView, Traits, Type};
use crate::rewrite::{Rewriter, Rules};
use calls::Calls;

pub static PASS: Pass = Pass {
    name: "one-shot-bufferize",
    title: "OneShotBufferizePass",
    doc: "Gives every tensor a buffer, and copies only where writing in place would destroy a value that is needed.",
    scope: Scope::Module,
    options: &[
        PassOption::flag(LOOP_ALLOCS, "Lets a loop hand a new buffer to its next round."),
        PassOption::flag(BOUNDARIES, "Also turns the arguments and results of functions into buffers."),
        PassOption::new(
            LAYOUTS,
            OptionKind::OneOf(&["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"]),
            "infer-layout-map",
            "The layout of the buffers that functions take and give.",
        ),
    ],
    lowers: false,
    rules: &[],
    run,
};

const LOOP_ALLOCS: &str = "allow-return-allocs-from-loops";
const BOUNDARIES: &str = "bufferize-function-boundaries";
const LAYOUTS: &str = "function-boundary-type-conversion";

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    for op in rw.module().preorder(root) {
        ensure_supported(rw.view(op)).map_err(|reason| refusal(rw.view(op), reason))?;
    }
    let calls = Calls::within(rw.module(), root);
    let copies = analysis::plan(rw, root, &calls)?;
    let first_new_op = rw.module().ops_created();
    let reasons = copies::insert(rw, &copies)?;
    lower::module(rw, root, &calls, reasons, first_new_op)
}

fn refusal(op: OpView, reason: Reason) -> Reason {
    if reason.is_placed() {
        return reason;
    }
    reason.after(&format!("'{}' cannot be bufferized: ", op.name())).at(op.span())
}

/// The types that an op takes, gives or declares.
fn types_of(op: OpView<'_>) -> Vec<&Type> {
    let mut types: Vec<_> = op.operand_types().chain(op.result_types()).collect();
    types.extend(op.region_arguments().into_iter().map(|argument| op.module.type_of(argument)));
    match op.opcode() {
        func::FUNC => types.extend(signature(op).into_iter().flat_map(|ty| ty.inputs.iter().chain(&ty.results))),
        ml_program::GLOBAL => types.extend(op.attr("type").and_then(Attr::as_type)),
        _ => {}
    }
    types
}

fn has_tensors(op: OpView) -> bool {
    types_of(op).into_iter().any(Type::is_tensor)
}

/// Whether we know what the op does with the buffers of its tensors.
fn is_known(op: OpView) -> bool {
    match op.opcode() {
        arith::CONSTANT => true,
        arith::SELECT => !op.operand(0).ty().is_tensor(),
        tensor::BITCAST => false,
        _ => {
            let dialects = [
                &bufferization::DIALECT,
                &cf::DIALECT,
                &func::DIALECT,
                &linalg::DIALECT,
                &ml_program::DIALECT,
                &scf::DIALECT,
                &tensor::DIALECT,
            ];
            op.kind().spec().is_some() && dialects.iter().any(|dialect| dialect.has(op))
        }
    }
}

fn ensure_supported(op: OpView) -> Result {
    if !has_tensors(op) {
        return Ok(());
    }
    if op.is(bufferization::TO_TENSOR) && !op.flag("restrict") && op.result(0).is_used() {
        return Err(reason!("other tensors may share its buffer, which the analysis cannot follow")
            .help("mark it 'restrict' if none does, and bufferize a module only once"));
    }
    let of_arguments = op.attr("arg_attrs").and_then(Attr::as_array).unwrap_or(&[]);
    for name in ["bufferization.access", "bufferization.buffer_layout"] {
        let has_it = |attrs: &Attr| matches!(attrs, Attr::Dict(attrs) if attrs.get(name).is_some());
        ensure!(!of_arguments.iter().any(has_it), "the attribute '{name}' of its arguments is not supported");
    }
    if is_known(op) || op.is_dead() {
        return Ok(());
    }
    let unknown = reason!("nothing says which buffers it would read and write");
    Err(match remover(op) {
        Some(pass) if tosa::DIALECT.has(op) => unknown.help(format!("run {pass} before {}", PASS.name)),
        _ if op.has(Traits::SCALARIZABLE) => {
            unknown.help(format!("run convert-elementwise-to-linalg before {}", PASS.name))
        }
        _ if op.is(builtin::UNREALIZED_CONVERSION_CAST) => unknown
            .note("lowering leaves such a cast where a tensor holds unsigned or quantized integers")
            .help("run tosa-convert-integer-type-to-signless before lowering, or reconcile-unrealized-casts after it"),
        _ => unknown.help("replace it by linalg or tensor ops"),
    })
}
