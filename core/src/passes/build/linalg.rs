//! Builds ops of the linalg dialect.

// So that `linalg::` serves a pass for the dialect's ops and for their builders alike.
pub use crate::dialects::linalg::*;

use crate::diagnostic::{Reason, Result, reason};
use crate::ir::{AffineMap, Attr, Attrs, Opcode, Region, Type, Value};
use crate::rewrite::Rewriter;

/// The tensors that a structured op reads, and those that its results start from.
#[derive(Clone, Copy)]
pub struct Operands<'a> {
    pub inputs: &'a [Value],
    pub inits: &'a [Value],
}

impl Operands<'_> {
    /// A region with one scalar argument for each operand, which yields what `compute` gives.
    fn body(
        self,
        rw: &mut Rewriter,
        compute: impl FnOnce(&mut Rewriter, &[Value]) -> Result<Vec<Value>>,
    ) -> Result<Region> {
        let scalars: Vec<_> =
            self.inputs.iter().chain(self.inits).map(|&operand| rw.value(operand).element().clone()).collect();
        rw.region(&scalars, |rw, arguments| {
            let results = compute(rw, arguments)?;
            rw.op(YIELD).operands(&results).build();
            Ok(())
        })
    }

    fn result_types(self, rw: &Rewriter) -> Vec<Type> {
        self.inits.iter().map(|&init| rw.type_of(init)).collect()
    }
}

/// `linalg.generic` with one map for each operand, whose loops are parallel but for `reductions`.
pub fn generic(
    rw: &mut Rewriter,
    operands: Operands,
    maps: Vec<AffineMap>,
    reductions: &[usize],
    compute: impl FnOnce(&mut Rewriter, &[Value]) -> Result<Vec<Value>>,
) -> Result<Vec<Value>> {
    let kind = |axis| ITERATOR_TYPE.case(if reductions.contains(&axis) { "reduction" } else { "parallel" });
    let iterators = Attr::array((0..maps.first().map_or(0, |map| map.dims)).map(kind));
    let (body, results) = (operands.body(rw, compute)?, operands.result_types(rw));
    let op = rw.op(GENERIC).segments(&[operands.inputs, operands.inits]).results(&results).region(body);
    Ok(op
        .attr("indexing_maps", Attr::array(maps.into_iter().map(Attr::from)))
        .attr("iterator_types", iterators)
        .values())
}

/// A parallel `linalg.generic` that computes each element of one result. `maps` are those of the inputs.
pub fn elementwise(
    rw: &mut Rewriter,
    inputs: &[Value],
    mut maps: Vec<AffineMap>,
    init: Value,
    compute: impl FnOnce(&mut Rewriter, &[Value]) -> Result<Value>,
) -> Result<Value> {
    maps.push(AffineMap::identity(rw.value(init).ty().rank().unwrap_or(0)));
    let results =
        generic(rw, Operands { inputs, inits: &[init] }, maps, &[], |rw, scalars| Ok(vec![compute(rw, scalars)?]))?;
    Ok(results[0])
}

/// `linalg.reduce` over one axis.
pub fn reduce(
    rw: &mut Rewriter,
    operands: Operands,
    axis: usize,
    combine: impl FnOnce(&mut Rewriter, &[Value]) -> Result<Vec<Value>>,
) -> Result<Vec<Value>> {
    let (body, results) = (operands.body(rw, combine)?, operands.result_types(rw));
    let op = rw.op(REDUCE).operands(operands.inputs).operands(operands.inits).results(&results);
    Ok(op.attr("dimensions", Attr::i64s(&[axis as i64])).region(body).values())
}

/// A named op such as `linalg.matmul`, with the body that its name implies.
pub fn named(rw: &mut Rewriter, opcode: Opcode, inputs: &[Value], init: Value, attrs: &Attrs) -> Result<Value> {
    let named = Named::called(opcode).ok_or_else(|| reason!("there is no named op '{opcode}'"))?;
    let body = Operands { inputs, inits: &[init] }.body(rw, |rw, scalars| {
        let scalars: Vec<_> = scalars.iter().map(|&scalar| (scalar, rw.type_of(scalar))).collect();
        let value = named.compute(&scalars, attrs, &mut |opcode, operands, attrs, ty| {
            rw.op(opcode).operands(operands).attrs(attrs).result(ty).value()
        });
        Ok(vec![value.map_err(would_become(opcode))?])
    })?;
    let result = rw.type_of(init);
    let result = rw.op(opcode).segments(&[inputs, &[init]]).attrs(attrs).result(&result).region(body).value();
    checked(rw, result)
}

/// The result of a structured op that was just built, unless the sizes of its operands contradict each other.
pub fn checked(rw: &Rewriter, result: Value) -> Result<Value> {
    if let Some(structured) = rw.value(result).defining_op().and_then(Structured::of) {
        loops_stay_in_bounds(structured).map_err(would_become(structured.op.opcode()))?;
    }
    Ok(result)
}

fn would_become(opcode: Opcode) -> impl Fn(Reason) -> Reason {
    move |reason| reason.after(&format!("it would become an invalid '{opcode}': "))
}

/// `linalg.fill` with a scalar of the tensor's element type.
pub fn fill(rw: &mut Rewriter, scalar: Value, init: Value) -> Result<Value> {
    named(rw, FILL, &[scalar], init, &Attrs::default())
}

/// `linalg.transpose`: axis `i` of `init` is axis `permutation[i]` of `input`.
pub fn transpose(rw: &mut Rewriter, input: Value, init: Value, permutation: &[i64]) -> Result<Value> {
    let body = Operands { inputs: &[input], inits: &[init] }.body(rw, |_, scalars| Ok(vec![scalars[0]]))?;
    let result = rw.type_of(init);
    let op = rw.op(TRANSPOSE).operands(&[input, init]).attr("permutation", Attr::i64s(permutation));
    Ok(op.result(&result).region(body).value())
}

/// The position in one loop of the structured op whose body is being built.
pub fn index(rw: &mut Rewriter, axis: usize) -> Value {
    rw.op(INDEX).attr("dim", Attr::int(axis as i64, &Type::I64)).result(&Type::Index).value()
}
