//! A module in the LLVM dialect as the text of LLVM IR.
//!
//! The two differ in little: LLVM IR writes constants in place, and has `phi` where a block has arguments. Values and
//! blocks keep the numbers that they have in the module's own text, so the two can be read side by side.

mod constants;
mod function;
mod global;
mod instructions;
mod intrinsics;
mod names;
mod spelling;
mod writer;

use super::left_over::{Kind, kinds_left};
use crate::diagnostic::{Reason, Result, counted, reason, refuse};
use crate::dialects::llvm;
use crate::ir::{Module, Op, OpView};
use crate::limits::ERRORS;
use crate::stages::{Constants, Part, Stages};
use writer::{Writer, refusal};

/// What the stage is called.
pub const NAME: &str = "mlir-to-llvmir";

pub struct LlvmIr {
    pub text: String,
    /// The op that each line stands for.
    pub owners: Vec<Option<Op>>,
    /// That some weights are only declared.
    pub warning: Option<Reason>,
}

/// Whether the last stage is there, and is wanted as LLVM IR or has nothing but the LLVM dialect.
pub fn is_offered(stages: &Stages) -> bool {
    let results = || stages.parts.iter().filter_map(|part| part.stages.last()).filter(|last| last.module().is_some());
    let dialects = || results().flat_map(|last| last.ops_by_dialect()).map(|(dialect, _)| dialect);
    match stages.printing.llvm_ir {
        true => results().next().is_some(),
        false => dialects().next().is_some() && dialects().all(|dialect| dialect == llvm::DIALECT.syntax.name),
    }
}

/// `None` if the part did not get to the last stage.
pub fn of_part(part: &Part, constants: Constants) -> Option<Result<LlvmIr, Vec<Reason>>> {
    Some(translate(part.stages.last()?.module()?, constants))
}

/// Of all the parts that can be translated, with their constants in full.
pub fn text(stages: &Stages) -> Option<String> {
    let texts = stages.parts.iter().filter_map(|part| Some(of_part(part, Constants::Full)?.ok()?.text));
    texts.reduce(|text, next| text + crate::stages::BETWEEN_PARTS + &next)
}

pub fn translate(module: &Module, constants: Constants) -> Result<LlvmIr, Vec<Reason>> {
    let errors = other_dialects(module);
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut writer = Writer::new(constants);
    write_module(&mut writer, module.op(module.root)).map_err(|error| vec![error])?;
    let warning = writer.elided.split_first().map(|(&first, others)| {
        let all = counted(others.len() + 1, "constant");
        reason!(ElidedWeights, "the input leaves out the elements of {all}, which the LLVM IR only declares")
            .at(first)
            .help("lower the model with its weights, or link with a file that defines them")
    });
    let (text, owners) = writer.finish();
    Ok(LlvmIr { text, owners, warning })
}

/// An error for each kind of op that is left, in the order in which their passes would run.
fn other_dialects(module: &Module) -> Vec<Reason> {
    let error = |((name, pass), (count, span)): Kind| {
        let error = reason!(PassOrder, "LLVM IR needs the LLVM dialect alone, but '{name}' is left").at(span);
        let error = match count {
            1 => error,
            _ => error.note(format!("the module has {count} of them")),
        };
        match pass {
            Some(pass) => error.run_first(pass),
            None => error.note("no pass of Stepdown removes it"),
        }
    };
    kinds_left(std::iter::once(module)).take(ERRORS).map(error).collect()
}

fn write_module(writer: &mut Writer, root: OpView) -> Result {
    for (attribute, keyword) in [("llvm.data_layout", "datalayout"), ("llvm.target_triple", "triple")] {
        if let Some(value) = root.attr(attribute).and_then(|attr| attr.as_str()).filter(|value| !value.is_empty()) {
            writer.line(None, format_args!("target {keyword} = {}", spelling::string(value.as_bytes())));
        }
    }
    for op in root.children() {
        write_symbol(writer, op).map_err(|reason| refusal(op, reason))?;
    }
    writer.declare_intrinsics();
    Ok(())
}

fn write_symbol(writer: &mut Writer, op: OpView) -> Result {
    match op.opcode() {
        llvm::FUNC => function::write(writer, op),
        llvm::GLOBAL => global::write(writer, op),
        _ => refuse!("LLVM IR has only functions and globals outside a function"),
    }
}
