//! The op of arith or math that computes what an op of the LLVM dialect, or a call of the C library, does.

use crate::dialects::builtin::UNREALIZED_CONVERSION_CAST;
use crate::dialects::{arith, find_symbol, llvm, math};
use crate::ir::{OpView, Opcode, Type, ValueView};

/// Any other op stands for itself.
pub fn meaning(op: OpView) -> Opcode {
    match op.opcode() {
        llvm::ADD => arith::ADDI,
        llvm::SUB => arith::SUBI,
        llvm::MUL => arith::MULI,
        llvm::SDIV => arith::DIVSI,
        llvm::UDIV => arith::DIVUI,
        llvm::SREM => arith::REMSI,
        llvm::UREM => arith::REMUI,
        llvm::AND => arith::ANDI,
        llvm::OR => arith::ORI,
        llvm::XOR => arith::XORI,
        llvm::SHL => arith::SHLI,
        llvm::ASHR => arith::SHRSI,
        llvm::LSHR => arith::SHRUI,
        llvm::FADD => arith::ADDF,
        llvm::FSUB => arith::SUBF,
        llvm::FMUL => arith::MULF,
        llvm::FDIV => arith::DIVF,
        llvm::FREM => arith::REMF,
        llvm::FNEG => arith::NEGF,
        llvm::ICMP => arith::CMPI,
        llvm::FCMP => arith::CMPF,
        llvm::SELECT => arith::SELECT,
        llvm::SEXT => arith::EXTSI,
        llvm::ZEXT => arith::EXTUI,
        llvm::TRUNC => arith::TRUNCI,
        llvm::SITOFP => arith::SITOFP,
        llvm::UITOFP => arith::UITOFP,
        llvm::FPTOSI => arith::FPTOSI,
        llvm::FPTOUI => arith::FPTOUI,
        llvm::FPEXT => arith::EXTF,
        llvm::FPTRUNC => arith::TRUNCF,
        llvm::BITCAST => arith::BITCAST,
        llvm::INTR_MAXIMUM => arith::MAXIMUMF,
        llvm::INTR_MINIMUM => arith::MINIMUMF,
        llvm::INTR_MAXNUM => arith::MAXNUMF,
        llvm::INTR_MINNUM => arith::MINNUMF,
        llvm::INTR_SMAX => arith::MAXSI,
        llvm::INTR_SMIN => arith::MINSI,
        llvm::INTR_UMAX => arith::MAXUI,
        llvm::INTR_UMIN => arith::MINUI,
        llvm::PTRTOINT | llvm::INTTOPTR | llvm::ADDRSPACECAST => arith::INDEX_CASTUI,
        llvm::INTR_FABS => math::ABSF,
        llvm::INTR_CEIL => math::CEIL,
        llvm::INTR_FLOOR => math::FLOOR,
        llvm::INTR_TRUNC => math::TRUNC,
        llvm::INTR_ROUND => math::ROUND,
        llvm::INTR_ROUNDEVEN => math::ROUNDEVEN,
        llvm::INTR_SQRT => math::SQRT,
        llvm::INTR_EXP => math::EXP,
        llvm::INTR_EXP2 => math::EXP2,
        llvm::INTR_LOG => math::LOG,
        llvm::INTR_LOG2 => math::LOG2,
        llvm::INTR_LOG10 => math::LOG10,
        llvm::INTR_SIN => math::SIN,
        llvm::INTR_COS => math::COS,
        llvm::INTR_TAN => math::TAN,
        llvm::INTR_ASIN => math::ASIN,
        llvm::INTR_ACOS => math::ACOS,
        llvm::INTR_ATAN => math::ATAN,
        llvm::INTR_SINH => math::SINH,
        llvm::INTR_COSH => math::COSH,
        llvm::INTR_TANH => math::TANH,
        llvm::INTR_ATAN2 => math::ATAN2,
        llvm::INTR_POW => math::POWF,
        llvm::INTR_COPYSIGN => math::COPYSIGN,
        llvm::INTR_FMA => math::FMA,
        llvm::INTR_POWI => math::FPOWI,
        llvm::INTR_ABS => math::ABSI,
        llvm::INTR_CTLZ => math::CTLZ,
        llvm::INTR_CTTZ => math::CTTZ,
        llvm::INTR_CTPOP => math::CTPOP,
        own => op.callee().and_then(|name| library_function(op, name)).unwrap_or(own),
    }
}

fn library_function(call: OpView, name: &str) -> Option<Opcode> {
    let ty = call.result(0).ty();
    let opcode = math::computed_by_c_function(name, ty)?;
    let arity = match opcode {
        math::FMA => 3,
        math::ATAN2 | math::POWF => 2,
        _ => 1,
    };
    let fits = (call.operands().len(), call.results().len()) == (arity, 1) && call.operand_types().all(|it| it == ty);
    (fits && find_symbol(call, name)?.entry(0).is_none()).then_some(opcode)
}

/// Whether the op only gives 64 bits another type, as between `index` and `i64` in a half-converted stage.
pub fn is_relabelling(op: OpView) -> bool {
    op.is(UNREALIZED_CONVERSION_CAST)
        && (op.operands().len(), op.results().len()) == (1, 1)
        && op.operand_types().chain(op.result_types()).all(|ty| matches!(*ty, Type::Index | Type::I64))
}

/// The value before such ops.
pub fn unlabelled(mut value: ValueView) -> ValueView {
    // Outside a function, or in a block that never runs, casts may form a circle.
    for _ in 0..8 {
        value = value.defining_op().filter(|&op| is_relabelling(op)).map_or(value, |cast| cast.operand(0));
    }
    value
}

/// The op that gives the value, if it means what `opcode` does.
pub fn computed_by(value: ValueView, opcode: Opcode) -> Option<OpView> {
    unlabelled(value).defining_op().filter(|&op| meaning(op) == opcode)
}
