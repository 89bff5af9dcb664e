//! The instruction for each op within a function, without the name of its result.

use super::intrinsics;
use super::names::Names;
use super::spelling::{self, alignment, flags, passing, words};
use super::writer::Writer;
use crate::diagnostic::{Result, refuse};
use crate::dialects::llvm::{self, GepIndex};
use crate::ir::{Attr, OpView, ValueView};

/// `None` for a constant, which is written where it is used.
pub fn instruction(writer: &mut Writer, op: OpView, names: &Names) -> Result<Option<String>> {
    let mnemonic = op.name().split_once('.').map_or(op.name(), |(_, mnemonic)| mnemonic);
    let head = format!("{mnemonic}{}", flags(op));
    let typed = |position| names.typed(op.operand(position));
    let pair = || Result::<_>::Ok(format!("{}, {}", typed(0)?, names.value(op.operand(1))?));
    let element = || spelling::ty(op.read("elem_type", Attr::as_type)?);
    Ok(Some(match op.opcode() {
        llvm::CONSTANT | llvm::ZERO | llvm::UNDEF | llvm::POISON | llvm::ADDRESSOF => return Ok(None),
        llvm::ADD | llvm::SUB | llvm::MUL | llvm::SDIV | llvm::UDIV | llvm::SREM | llvm::UREM => {
            format!("{head} {}", pair()?)
        }
        llvm::AND | llvm::OR | llvm::XOR | llvm::SHL | llvm::ASHR | llvm::LSHR => format!("{head} {}", pair()?),
        llvm::FADD | llvm::FSUB | llvm::FMUL | llvm::FDIV | llvm::FREM => format!("{head} {}", pair()?),
        llvm::ICMP | llvm::FCMP => format!("{head} {} {}", op.case("predicate")?.trim_start_matches('_'), pair()?),
        llvm::FNEG | llvm::SELECT | llvm::EXTRACTELEMENT | llvm::INSERTELEMENT => {
            format!("{head} {}", names.all_typed(op.operands())?)
        }
        llvm::SEXT | llvm::ZEXT | llvm::TRUNC | llvm::FPEXT | llvm::FPTRUNC | llvm::BITCAST => cast(op, &head, names)?,
        llvm::SITOFP | llvm::UITOFP | llvm::FPTOSI | llvm::FPTOUI => cast(op, &head, names)?,
        llvm::PTRTOINT | llvm::INTTOPTR | llvm::ADDRSPACECAST => cast(op, &head, names)?,
        llvm::EXTRACTVALUE | llvm::INSERTVALUE => {
            let position: String = op.ints("position")?.iter().map(|index| format!(", {index}")).collect();
            format!("{head} {}{position}", names.all_typed(op.operands())?)
        }
        llvm::LOAD => format!("{head} {}, {}{}", spelling::ty(op.result(0).ty())?, typed(0)?, alignment(op)?),
        llvm::STORE => format!("{head} {}{}", names.all_typed(op.operands())?, alignment(op)?),
        llvm::ALLOCA => {
            let space = llvm::address_space(op.result(0).ty()).filter(|&space| space > 0);
            let space = space.map_or(String::new(), |space| format!(", addrspace({space})"));
            format!("{head} {}, {}{}{space}", element()?, typed(0)?, alignment(op)?)
        }
        llvm::GETELEMENTPTR => {
            let index = |index| match index {
                GepIndex::Constant(index) => Ok(format!(", i32 {index}")),
                GepIndex::Dynamic(value) => Ok(format!(", {}", names.typed(op.module.value(value))?)),
            };
            let indices = llvm::gep_indices(op).map(index).collect::<Result<String>>()?;
            format!("{head} {}, {}{indices}", element()?, typed(0)?)
        }
        llvm::CALL => call(op, &head, names)?,
        llvm::RETURN if op.operands().len() == 0 => "ret void".into(),
        llvm::RETURN => format!("ret {}", typed(0)?),
        llvm::UNREACHABLE => head,
        _ => match mnemonic.strip_prefix("intr.").filter(|_| op.kind().spec().is_some()) {
            Some(name) => intrinsics::call(writer, op, name, names)?,
            None => refuse!("Stepdown knows no instruction for it"),
        },
    }))
}

fn cast(op: OpView, head: &str, names: &Names) -> Result<String> {
    let (from, to) = (op.operand(0).element().width(), op.result(0).element().width());
    // MLIR does not check that these casts go the way that they are named for.
    let is_backward = match op.opcode() {
        llvm::FPEXT => from >= to,
        llvm::TRUNC | llvm::FPTRUNC => from <= to,
        _ => false,
    };
    if is_backward {
        refuse!("that instruction cannot turn {} into {}", op.operand(0).ty(), op.result(0).ty());
    }
    Ok(format!("{head} {} to {}", names.typed(op.operand(0))?, spelling::ty(op.result(0).ty())?))
}

fn call(op: OpView, head: &str, names: &Names) -> Result<String> {
    let (callee, first_argument) = match op.attr("callee").and_then(Attr::as_symbol) {
        Some(name) => (spelling::symbol(name), 0),
        None => (names.value(op.operand(0))?.to_owned(), 1),
    };
    let argument = |(position, value): (usize, ValueView)| {
        Ok(format!("{}{} {}", spelling::ty(value.ty())?, passing(op, "arg_attrs", position)?, names.value(value)?))
    };
    let arguments =
        op.operands().skip(first_argument).enumerate().map(argument).collect::<Result<Vec<_>>>()?.join(", ");
    let ty = match op.attr("var_callee_type").and_then(Attr::as_type) {
        Some(variadic) => spelling::ty(variadic)?,
        None => spelling::result(op.result_types())?,
    };
    Ok(format!("{}{head} {}{ty} {callee}({arguments})", words(op, &["TailCallKind"])?, words(op, &["CConv"])?))
}
