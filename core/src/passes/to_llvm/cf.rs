//! `convert-cf-to-llvm`: branches, the arguments of the blocks that they lead to, and assertions.

use super::convert::{INDEX_BITWIDTH, convert_to_llvm_where, fail};
use super::runtime;
use crate::diagnostic::{Result, reason};
use crate::dialects::cf;
use crate::ir::{Attr, Block, Op, OpView};
use crate::passes::build::llvm;
use crate::passes::{Pass, Scope};
use crate::rewrite::{ArgumentForm, Legality, Point, Rewriter, Rewritten, Rule, Rules, TypeConversion, rule};

pub static PASS: Pass = Pass {
    name: "convert-cf-to-llvm",
    title: "ConvertControlFlowToLLVMPass",
    doc: "Turns branches and assertions into LLVM's, and gives the blocks that they lead to LLVM's types.",
    scope: Scope::Module,
    options: &[INDEX_BITWIDTH],
    lowers: true,
    rules: &[RULES],
    run,
};

const RULES: &[Rule] = &[
    rule!(
        Converting(convert_branch),
        [cf::BR, cf::COND_BR],
        "Makes the same branch in LLVM, and converts the arguments of the blocks that it leads to."
    ),
    rule!(Converting(convert_assert), [cf::ASSERT], "Branches to a block that prints the message and calls abort.")
        .answers_to("AssertOpLowering"),
];

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let legality = |op: OpView| if cf::DIALECT.has(op) { Legality::Illegal } else { Legality::Legal };
    convert_to_llvm_where(&PASS, rw, root, rules, legality)
}

fn convert_branch(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (operands, view) = (types.operands(rw, op), rw.view(op));
    let (blocks, attrs) = (view.successors().to_vec(), view.attrs().clone());
    let opcode = if view.is(cf::BR) { llvm::BR } else { llvm::COND_BR };
    for &block in &blocks {
        if let Err(reason) = convert_arguments(rw, block, types) {
            return fail(rw, op, reason);
        }
    }
    rw.op(opcode).operands(&operands).attrs(&attrs).successors(&blocks).build();
    rw.replace(op, &[])
}

fn convert_arguments(rw: &mut Rewriter, block: Block, types: &mut TypeConversion) -> Result {
    let old = || rw.module().argument_types(block);
    if old().all(|ty| types.converted(ty) == *ty) {
        return Ok(());
    }
    let converts = |branch: &OpView| branch.operand_types().all(|ty| types.try_converted(ty).is_ok());
    if let Some(other) = rw.module().branches_to(block).find(|other| !cf::DIALECT.has(*other) || !converts(other)) {
        return Err(
            reason!("another branch to the same block has to keep its types").label(other.span(), "that branch")
        );
    }
    let forms = old().map(|ty| ArgumentForm::One(types.converted(ty))).collect();
    types.change_arguments(rw, block, forms);
    Ok(())
}

///     cf.assert %ok, "message"   =>   llvm.cond_br %ok, ^rest, ^failed
fn convert_assert(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    branch_to_failure(rw, op, types).or_else(|reason| fail(rw, op, reason))
}

fn branch_to_failure(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let (condition, view) = (types.operands(rw, op), rw.view(op));
    if let Some(outer) = view.holder_of_one_block() {
        let reason = reason!("it needs blocks of its own, and the '{}' around it can have only one", outer.name());
        return Err(if outer.is_loop() || outer.is_conditional() {
            reason.run_first("convert-scf-to-cf")
        } else {
            reason
        });
    }
    let region = view.block().and_then(|block| view.module.region_of(block));
    let region = region.ok_or_else(|| reason!("it stands in no region"))?;

    let failed = rw.append_block(region, &[]);
    rw.at(Point { block: failed, before: None }, |rw| print_and_abort(rw, op))?;
    let rest = rw.append_block(region, &[]);
    let branch = rw.op(llvm::COND_BR).segments(&[&condition, &[], &[]]).successors(&[rest, failed]).build();
    rw.cut_after(branch, rest, &[rest]);
    rw.replace(op, &[])
}

fn print_and_abort(rw: &mut Rewriter, assert: Op) -> Result {
    let message =
        rw.view(assert).read("msg", |attr| if let Attr::String(bytes, _) = attr { Some(bytes) } else { None })?;
    let text = runtime::string(rw, assert, "assert_msg", &message.clone())?;
    runtime::call(rw, assert, "puts", &[text], None)?;
    runtime::call(rw, assert, runtime::ABORT, &[], None)?;
    rw.op(llvm::UNREACHABLE).build();
    Ok(())
}
