//! `convert-vector-to-llvm`, for programs whose only vector op prints scalars and strings.
//!
//! The printing is done by functions of MLIR's `libmlir_c_runner_utils`, with which the program has to be linked.

use super::convert::{convert_to_llvm_where, fail};
use super::runtime;
use super::vector_to_scf::{FOR_OTHER_OPS, refuse_vector_ops};
use crate::diagnostic::{Result, reason, refuse};
use crate::dialects::{builtin, memref, vector};
use crate::ir::{Attr, Op, OpView, Type, Value};
use crate::numeric::FloatKind;
use crate::passes::build::{arith, llvm};
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Greedy, Legality, Rewriter, Rewritten, Rule, Rules, TypeConversion, rewrite_greedily, rule};

pub static PASS: Pass = Pass {
    name: "convert-vector-to-llvm",
    title: "ConvertVectorToLLVMPass",
    doc: "Folds and erases dead ops, and turns each vector.print of a scalar or a string into calls.",
    scope: Scope::Any,
    options: &[
        PassOption::flag("enable-amx", FOR_OTHER_OPS),
        PassOption::flag("enable-arm-bf16", FOR_OTHER_OPS),
        PassOption::flag("enable-arm-i8mm", FOR_OTHER_OPS),
        PassOption::flag("enable-arm-neon", FOR_OTHER_OPS),
        PassOption::flag("enable-arm-sve", FOR_OTHER_OPS),
        PassOption::flag("enable-x86vector", FOR_OTHER_OPS),
        PassOption::new("force-32bit-vector-indices", OptionKind::Flag, "true", FOR_OTHER_OPS),
        PassOption::flag("reassociate-fp-reductions", FOR_OTHER_OPS),
        PassOption::flag("use-vector-alignment", FOR_OTHER_OPS),
        PassOption::new("vector-contract-lowering", CONTRACT_LOWERINGS, "dot", FOR_OTHER_OPS),
        PassOption::new("vector-transpose-lowering", TRANSPOSE_LOWERINGS, "eltwise", FOR_OTHER_OPS),
    ],
    lowers: true,
    rules: &[RULES],
    run,
};

const CONTRACT_LOWERINGS: OptionKind = OptionKind::OneOf(&["dot", "llvmintr", "outerproduct", "parallelarith"]);
const TRANSPOSE_LOWERINGS: OptionKind = OptionKind::OneOf(&["eltwise", "llvmintr", "shuffle1d", "shuffle16x16"]);

pub const RULES: &[Rule] = &[rule!(
    Converting(convert_print),
    [vector::PRINT],
    "Calls the runtime's function for the value's type, such as printF32, and then the one for the punctuation."
)
.answers_to("VectorPrintOpConversion")];

/// The numbers by which `printApFloat` knows the floats that LLVM lacks.
const SMALL_FLOATS: [(FloatKind, i32); 11] = [
    (FloatKind::F8E5M2, 7),
    (FloatKind::F8E5M2FNUZ, 8),
    (FloatKind::F8E4M3, 9),
    (FloatKind::F8E4M3FN, 10),
    (FloatKind::F8E4M3FNUZ, 11),
    (FloatKind::F8E4M3B11FNUZ, 12),
    (FloatKind::F8E3M4, 13),
    (FloatKind::F8E8M0FNU, 15),
    (FloatKind::F6E3M2FN, 16),
    (FloatKind::F6E2M3FN, 17),
    (FloatKind::F4E2M1FN, 18),
];

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    refuse_vector_ops(&PASS, rw, root, |op| !op.is(vector::PRINT))?;
    rewrite_greedily(rw, root, &Rules::new([]), Greedy::default())?;
    let stays =
        |op: OpView| arith::DIALECT.has(op) || memref::DIALECT.has(op) || op.is(builtin::UNREALIZED_CONVERSION_CAST);
    convert_to_llvm_where(&PASS, rw, root, rules, |op| if stays(op) { Legality::Legal } else { Legality::Tolerated })
}

fn convert_print(rw: &mut Rewriter, op: Op, types: &mut TypeConversion) -> Rewritten {
    let ty = rw.view(op).operand(0).ty().clone();
    let value = match types.operands(rw, op).first() {
        Some(&value) => Some(printer_of(rw, value, &ty)?),
        None => None,
    };
    match call_printers(rw, op, value) {
        Ok(()) => rw.replace(op, &[]),
        Err(reason) => fail(rw, op, reason),
    }
}

/// A function of the runtime, and its arguments.
type Printer = (&'static str, Vec<Value>);

fn call_printers(rw: &mut Rewriter, op: Op, value: Option<Printer>) -> Result {
    let ending = match (rw.view(op).attr("stringLiteral").cloned(), rw.view(op).case("punctuation")?) {
        (Some(Attr::String(text, _)), _) => {
            Some(("printString", vec![runtime::string(rw, op, "vector_print_str", &text)?]))
        }
        (_, "newline") => Some(("printNewline", Vec::new())),
        (_, "comma") => Some(("printComma", Vec::new())),
        (_, "open") => Some(("printOpen", Vec::new())),
        (_, "close") => Some(("printClose", Vec::new())),
        _ => None,
    };
    value
        .into_iter()
        .chain(ending)
        .try_for_each(|(name, arguments)| runtime::call(rw, op, name, &arguments, None).map(drop))
}

/// How to print a converted value, whose type was `ty`.
fn printer_of(rw: &mut Rewriter, value: Value, ty: &Type) -> Result<Printer> {
    Ok(match ty {
        &Type::F32 => ("printF32", vec![value]),
        &Type::F64 => ("printF64", vec![value]),
        Type::Float(FloatKind::F16) => ("printF16", vec![llvm::cast(rw, llvm::BITCAST, value, &Type::I16)]),
        Type::Float(FloatKind::BF16) => ("printBF16", vec![llvm::cast(rw, llvm::BITCAST, value, &Type::I16)]),
        Type::Float(kind) => {
            let known = SMALL_FLOATS.iter().find(|(small, _)| small == kind);
            let (_, number) = known.ok_or_else(|| reason!("the runtime prints no {ty}"))?;
            ("printApFloat", vec![llvm::int(rw, *number, &Type::I32), llvm::cast(rw, llvm::ZEXT, value, &Type::I64)])
        }
        Type::Index | Type::Int(_) if ty.width() <= Some(64) => {
            let is_unsigned = *ty == Type::Index || ty.is_unsigned_int();
            let widen = if is_unsigned || ty.width() == Some(1) { arith::EXTUI } else { arith::EXTSI };
            let wide = if rw.type_of(value) == Type::I64 { value } else { arith::cast(rw, widen, value, &Type::I64) };
            (if is_unsigned { "printU64" } else { "printI64" }, vec![wide])
        }
        _ => refuse!("the runtime prints no {ty}"),
    })
}
