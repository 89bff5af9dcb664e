//! Builds ops of the LLVM dialect.

// So that `llvm::` serves a pass for the dialect's ops and types, and for their builders alike.
pub use crate::dialects::llvm::*;

use crate::dialects::kind;
use crate::ir::{Attr, AttrRule, Op, Opcode, Type, Value};
use crate::rewrite::Rewriter;

/// The value's own type need not be `ty`.
pub fn constant(rw: &mut Rewriter, value: Attr, ty: &Type) -> Value {
    rw.op(CONSTANT).attr("value", value).result(ty).value()
}

/// `llvm.mlir.constant(1 : i64) : i64`.
pub fn int(rw: &mut Rewriter, value: impl Into<i128>, ty: &Type) -> Value {
    constant(rw, Attr::int(value, ty), ty)
}

/// `llvm.mlir.constant(1 : index) : i64`, where `ty` is what `index` becomes.
pub fn index(rw: &mut Rewriter, value: i64, ty: &Type) -> Value {
    constant(rw, Attr::int(value, &Type::Index), ty)
}

pub fn zero(rw: &mut Rewriter, ty: &Type) -> Value {
    rw.op(ZERO).result(ty).value()
}

pub fn poison(rw: &mut Rewriter, ty: &Type) -> Value {
    rw.op(POISON).result(ty).value()
}

pub fn undef(rw: &mut Rewriter, ty: &Type) -> Value {
    rw.op(UNDEF).result(ty).value()
}

/// An op whose result has the type of its last operand, such as `llvm.add`, `llvm.intr.exp` or `llvm.select`.
pub fn apply(rw: &mut Rewriter, opcode: Opcode, operands: &[Value]) -> Value {
    let ty = rw.type_of(operands.last().copied().unwrap_or(Value::MISSING));
    rw.op(opcode).operands(operands).result(&ty).value()
}

/// A conversion such as `llvm.sext` or `llvm.ptrtoint`.
pub fn cast(rw: &mut Rewriter, opcode: Opcode, value: Value, to: &Type) -> Value {
    rw.op(opcode).operands(&[value]).result(to).value()
}

/// `llvm.fcmp` or `llvm.icmp`, as the operands need, with a predicate such as `ogt` or `slt`.
pub fn compare(rw: &mut Rewriter, predicate: &str, lhs: Value, rhs: Value) -> Value {
    let ty = rw.type_of(lhs);
    let opcode = if ty.element().is_float() { FCMP } else { ICMP };
    let position = match kind(opcode).spec().and_then(|spec| spec.attribute("predicate")).map(|spec| spec.rule) {
        Some(AttrRule::Keyword(words)) => words.iter().position(|word| *word == predicate),
        _ => None,
    };
    let predicate = Attr::int(position.map_or(-1, |position| position as i64), &Type::I64);
    rw.op(opcode).operands(&[lhs, rhs]).attr("predicate", predicate).result(&ty.with_element(&Type::I1)).value()
}

/// The verifier refuses the op if the container has no such position.
pub fn extract_value(rw: &mut Rewriter, container: Value, position: &[i64]) -> Value {
    let part = member(rw.value(container).ty(), position).cloned().unwrap_or(Type::None);
    rw.op(EXTRACTVALUE).operands(&[container]).attr("position", Attr::i64s(position)).result(&part).value()
}

pub fn insert_value(rw: &mut Rewriter, container: Value, value: Value, position: &[i64]) -> Value {
    let ty = rw.type_of(container);
    rw.op(INSERTVALUE).operands(&[container, value]).attr("position", Attr::i64s(position)).result(&ty).value()
}

/// `llvm.getelementptr`, where `no_wrap` is 0 or made of [`INBOUNDS`], [`NUSW`] and [`NUW`].
pub fn gep(rw: &mut Rewriter, base: Value, element: &Type, indices: &[GepIndex], no_wrap: i32) -> Value {
    let ty = rw.type_of(base);
    let raw: Vec<_> = indices.iter().map(|index| index.raw()).collect();
    let operands: Vec<_> = [base].into_iter().chain(indices.iter().filter_map(|index| index.value())).collect();
    rw.op(GETELEMENTPTR)
        .operands(&operands)
        .attr("rawConstantIndices", Attr::i32s(&raw))
        .attr("elem_type", Attr::Type(element.clone()))
        .attr("noWrapFlags", Attr::int(no_wrap, &Type::I32))
        .result(&ty)
        .value()
}

/// Room for `count` elements on the stack.
pub fn alloca(rw: &mut Rewriter, count: Value, element: &Type, alignment: Option<i64>) -> Value {
    let new = rw.op(ALLOCA).operands(&[count]).attr("elem_type", Attr::Type(element.clone())).result(&pointer());
    match alignment.filter(|&bytes| bytes != 0) {
        Some(bytes) => new.attr("alignment", Attr::int(bytes, &Type::I64)).value(),
        None => new.value(),
    }
}

pub fn load(rw: &mut Rewriter, address: Value, ty: &Type) -> Value {
    rw.op(LOAD).operands(&[address]).result(ty).value()
}

pub fn store(rw: &mut Rewriter, value: Value, address: Value) -> Op {
    rw.op(STORE).operands(&[value, address]).build()
}

pub fn address_of(rw: &mut Rewriter, symbol: &str, address_space: u32) -> Value {
    rw.op(ADDRESSOF).attr("global_name", Attr::symbol(symbol)).result(&pointer_in(address_space)).value()
}

pub fn call(rw: &mut Rewriter, callee: &str, arguments: &[Value], result: Option<&Type>) -> Op {
    let results = result.map_or(&[][..], std::slice::from_ref);
    rw.op(CALL).attr("callee", Attr::symbol(callee)).operands(arguments).results(results).build()
}

/// An `llvm.func` without a body, of a type that [`function_type`] gave.
pub fn declare_function(rw: &mut Rewriter, name: &str, ty: Type) -> Op {
    let body = rw.empty_region();
    rw.op(FUNC).attr("sym_name", Attr::string(name)).attr("function_type", Attr::Type(ty)).region(body).build()
}
