//! Finds the ops that feed a transpose, and copies them with their axes reordered.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::verify_op;
use crate::ir::{Attr, Op, OpView, Traits, Type, Value, ValueView};
use crate::passes::build::tosa;
use crate::passes::permutation::{is_identity, permuted, transposed};
use crate::rewrite::{Rewriter, Rule};
use rustc_hash::{FxHashMap, FxHashSet};

pub const HOIST_TRANSPOSE: Rule =
    Rule::step("hoist_transpose", "Makes an op again in the transposed layout, so that a transpose moves above it.");

/// How many of the first operands have the result's axes, if a transpose can move into the op.
fn moved_operands(op: OpView) -> Option<usize> {
    match op.opcode() {
        tosa::CONST | tosa::RESHAPE | tosa::TRANSPOSE => Some(0),
        tosa::NEGATE => {
            op.operands().skip(1).all(|zero_point| zero_point.defined_by(tosa::CONST).is_some()).then_some(1)
        }

        tosa::TABLE => None,
        _ => (tosa::DIALECT.has(op) && op.has(Traits::ELEMENTWISE)).then(|| op.mapped_operands()),
    }
}

/// The ops from `value` up to constants, reshapes and transposes, each after those that feed it.
pub fn collect(value: ValueView) -> Result<Vec<Op>> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack = vec![(value, false)];
    while let Some((value, is_fed)) = stack.pop() {
        let found = value.defining_op().and_then(|op| Some((op, moved_operands(op)?)));
        let (op, moved) = found.ok_or_else(|| reason!("a transpose cannot move past {}", value.role()))?;
        if is_fed {
            order.push(op.id);
        } else if seen.insert(op.id) {
            value.ranked()?;
            stack.push((value, true));
            stack.extend(op.operands().take(moved).rev().map(|operand| (operand, false)));
        }
    }
    Ok(order)
}

/// For one order of axes, what each value of a fan-in is once it is transposed.
#[derive(Default)]
pub struct Copies(FxHashMap<Value, Value>);

impl Copies {
    pub fn of(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(Value::MISSING)
    }

    /// Copies an op whose operands have their copies.
    pub fn add(&mut self, rw: &mut Rewriter, op: Op, perms: &[i64]) -> Result {
        let result = rw.view(op).result(0).id;
        if !self.0.contains_key(&result) {
            let after = rw.point_after(result);
            let copy = rw.working_on(op, &HOIST_TRANSPOSE, |rw| rw.at(after, |rw| self.copy(rw, op, perms)))?;
            self.0.insert(result, copy);
        }
        Ok(())
    }

    fn copy(&self, rw: &mut Rewriter, op: Op, perms: &[i64]) -> Result<Value> {
        let op = rw.view(op);
        let result = op.result(0).ranked()?;
        let ty = Type::tensor(&permuted(&result.shape, perms)?, &result.element);
        match op.opcode() {
            tosa::TRANSPOSE => {
                ensure!(is_identity(&permuted(op.ints("perms")?, perms)?), "the two transposes do not cancel");
                Ok(op.operand(0).ranked()?.id)
            }
            tosa::CONST => {
                let values = transposed(op.read("values", Attr::as_dense)?, perms)?;
                ensure!(*values.ty() == ty, "the constant is quantized");
                Ok(tosa::constant(rw, values, &ty))
            }
            tosa::RESHAPE => {
                let [length] = op.operand(0).sizes()?;
                let long_axes = result.shape.iter().filter(|&&size| size != 1).count();
                ensure!(long_axes == 1 || (long_axes == 0 && length == 1), "it does more than add axes of size 1");
                let (input, sizes) = (op.operand(0).id, permuted(&op.operand(1).constant_ints()?, perms)?);
                let shape = tosa::shape(rw, &sizes);
                Ok(rw.op(tosa::RESHAPE).operands(&[input, shape]).result(&ty).value())
            }
            opcode => {
                let mut operands = op.operand_ids();
                let moved = operands.iter_mut().take(moved_operands(op).unwrap_or(0));
                moved.for_each(|operand| *operand = self.of(*operand));
                let attrs = op.attrs().clone();
                let copy = rw.op(opcode).operands(&operands).attrs(&attrs).result(&ty).build();
                // The input of a transpose that cancels may have sizes that its result left dynamic.
                verify_op(rw.view(copy))?;
                Ok(rw.view(copy).result(0).id)
            }
        }
    }
}
