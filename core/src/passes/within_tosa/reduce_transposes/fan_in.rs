//! Finds the ops that feed a transpose, and copies them with their axes reordered.
//!
//! A fan-in goes up to constants, reshapes and transposes. Those of many transposes may overlap, so no walk comes to an
//! op twice.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::verify_op;
use crate::ir::{Attr, Op, OpView, Traits, Type, Value, ValueView};
use crate::passes::build::tosa;
use crate::passes::permutation::{is_identity, permuted, transposed};
use crate::rewrite::{Rewriter, Rule};
use rustc_hash::FxHashMap;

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

fn maker(value: ValueView) -> Result<Op> {
    let op = value.defining_op().filter(|&op| moved_operands(op).is_some());
    op.map(|op| op.id).ok_or_else(|| reason!("a transpose cannot move past {}", value.role()))
}

/// The operands through which a fan-in goes on from this value.
pub fn feeders(value: ValueView) -> Vec<Value> {
    let Some(op) = value.defining_op() else { return Vec::new() };
    op.operands().take(moved_operands(op).unwrap_or(0)).map(|operand| operand.id).collect()
}

/// What a walk has made of each value that it came to. It is [`Value::MISSING`] where it failed, there or further up.
#[derive(Default)]
pub struct Walk(FxHashMap<Value, Value>);

impl Walk {
    fn of(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(Value::MISSING)
    }

    /// Has `make` work on the values of a fan-in that are new to it, each after those that feed it, until one fails.
    fn up_from(
        &mut self,
        rw: &mut Rewriter,
        start: Value,
        make: &dyn Fn(&Self, &mut Rewriter, Value) -> Result<Value>,
    ) -> Result<Value> {
        let mut stack = vec![(start, false)];
        while let Some((value, is_fed)) = stack.pop() {
            if is_fed {
                let made = make(self, rw, value)?;
                self.0.insert(value, made);
            } else if let Some(&made) = self.0.get(&value) {
                ensure!(made != Value::MISSING, "a transpose cannot move past what feeds it");
            } else {
                self.0.insert(value, Value::MISSING);
                stack.push((value, true));
                stack.extend(feeders(rw.value(value)).into_iter().rev().map(|feeder| (feeder, false)));
            }
        }
        Ok(self.of(start))
    }

    /// Refuses a fan-in with an op into which no transpose can move.
    pub fn ensure_movable(&mut self, rw: &mut Rewriter, start: Value) -> Result {
        let check = |_: &Self, rw: &mut Rewriter, value| Ok(maker(rw.value(value)).and(rw.value(value).ranked())?.id);
        self.up_from(rw, start, &check).map(drop)
    }

    /// What `start` is once it is transposed. One walk serves one order of axes.
    pub fn transposed(&mut self, rw: &mut Rewriter, start: Value, perms: &[i64]) -> Result<Value> {
        self.up_from(rw, start, &|copies, rw, value| {
            let (op, after) = (maker(rw.value(value))?, rw.point_after(value));
            rw.working_on(op, &HOIST_TRANSPOSE, |rw| rw.at(after, |rw| copies.copy(rw, op, perms)))
        })
    }

    /// Copies an op whose operands have their copies.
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
