//! `tosa-infer-shapes`: carries what is known of sizes forward, from operands to results.

use crate::diagnostic::{Result, reason};
use crate::dialects::{row, tensor, tosa, verify_op};
use crate::ir::{Block, DYNAMIC, Op, OpView, Traits, Type, Value};
use crate::limits;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};

const INFER_SHAPE: Rule = Rule::step("infer_shape", "Gives a result the most exact shape that its operands allow.");
const CAST_BACK: Rule =
    Rule::step("cast_back", "Casts a sharpened result to its old type, for users that need that type.");

pub static PASS: Pass = Pass {
    name: "tosa-infer-shapes",
    title: "TosaInferShapesPass",
    doc: "Fills in the ranks and sizes that follow from each TOSA op's operands, through branches and loops too.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[INFER_SHAPE, CAST_BACK]],
    run,
};

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let mut inference = Inference { rw, old_types: Vec::new(), repeated_ops: 0 };
    inference.within(function)?;
    for (op, value, old) in inference.old_types {
        rw.working_on(op, &CAST_BACK, |rw| {
            cast_back(rw, value, &old);
            Ok(())
        })?;
    }
    verify_op(rw.view(function)).map_err(|reason| reason.after("with the sizes that tosa-infer-shapes finds, "))
}

/// Gives the users that cannot take a value's new type a cast to its old one.
fn cast_back(rw: &mut Rewriter, value: Value, old: &Type) {
    let needs_old_type = |user: OpView| !is_tosa(user) && !user.has(Traits::TAKES_ANY_SHAPE);
    let module = rw.module();
    let uses: Vec<_> = module.uses(value).filter(|&used| needs_old_type(module.op(module.user(used).0))).collect();
    if !uses.is_empty() {
        let cast = rw.at(rw.point_after(value), |rw| rw.op(tensor::CAST).operands(&[value]).result(old).value());
        uses.into_iter().for_each(|used| rw.redirect(used, cast));
    }
}

fn is_tosa(op: OpView) -> bool {
    tosa::DIALECT.has(op)
}

struct Inference<'r> {
    rw: &'r mut Rewriter,
    /// Each value that was changed, with the op that it belongs to and the type that it had.
    old_types: Vec<(Op, Value, Type)>,
    /// The work that loops have thrown away, which nesting multiplies.
    repeated_ops: usize,
}

impl Inference<'_> {
    fn within(&mut self, owner: Op) -> Result {
        let ops: Vec<Op> = self.rw.view(owner).children().filter(|&op| is_tosa(op)).map(|op| op.id).collect();
        ops.into_iter().try_for_each(|op| self.visit(op))
    }

    fn visit(&mut self, op: Op) -> Result {
        let view = self.rw.view(op);
        let inputs: Vec<Type> = view.slot("input_list").map(|input| input.ty().clone()).collect();
        match view.opcode() {
            tosa::COND_IF => self.enter(op, &inputs)?,
            tosa::WHILE_LOOP => self.settle_loop(op, inputs)?,
            _ => {}
        }
        let view = self.rw.view(op);
        // Where nothing can be inferred because the operands disagree, the verifier has the last word.
        let shapes = row(view.kind()).and_then(|row| row.infer?(view).ok()).unwrap_or_default();
        for (result, shape) in view.result_ids().into_iter().zip(shapes) {
            if let Some(ty) = shape.and_then(|shape| sharpened(&self.rw.type_of(result), &shape)) {
                self.set_type(op, result, ty)?;
            }
        }
        Ok(())
    }

    /// Infers both graphs of a branch or a loop, for arguments with the shapes of `inputs`.
    fn enter(&mut self, op: Op, inputs: &[Type]) -> Result {
        let graphs: Vec<Block> = (0..2).filter_map(|graph| self.rw.view(op).entry(graph)).collect();
        let is_loop = self.rw.view(op).is(tosa::WHILE_LOOP);
        for graph in graphs {
            for (argument, input) in self.rw.module().arguments(graph).to_vec().into_iter().zip(inputs) {
                if is_loop || input.shape().is_some() {
                    self.set_type(op, argument, self.rw.type_of(argument).with_sizes(input.shape()))?;
                }
            }
        }
        self.within(op)
    }

    /// Starts from the types of the first round, and forgets sizes until the body yields nothing that they exclude.
    fn settle_loop(&mut self, op: Op, mut carried: Vec<Type>) -> Result {
        loop {
            let changes = self.old_types.len();
            self.enter(op, &carried)?;
            let view = self.rw.view(op);
            let yielded = view.module.last_op(view.body(1)?).into_iter().flat_map(OpView::operand_types);
            let widened: Vec<Type> =
                carried.iter().zip(yielded).map(|(ty, next)| ty.with_sizes(ty.common_shape(next).as_deref())).collect();
            if widened == carried {
                return Ok(());
            }
            self.repeated_ops += view.module.preorder(op).len();
            if self.repeated_ops > limits::CREATED_OPS {
                let limit = limits::CREATED_OPS;
                return Err(reason!(Limit, "the sizes in this loop do not settle within the limit of {limit} steps")
                    .help("write ? for the sizes of its inputs that change from round to round")
                    .at(view.span()));
            }
            for (owner, value, old) in self.old_types.split_off(changes).into_iter().rev() {
                self.retype(owner, value, old)?;
            }
            carried = widened;
        }
    }

    fn set_type(&mut self, op: Op, value: Value, ty: Type) -> Result {
        let old = self.rw.type_of(value);
        if old == ty {
            return Ok(());
        }
        self.old_types.push((op, value, old));
        self.retype(op, value, ty)
    }

    fn retype(&mut self, op: Op, value: Value, ty: Type) -> Result {
        self.rw.working_on(op, &INFER_SHAPE, |rw| {
            rw.set_type(value, ty);
            Ok(())
        })
    }
}

/// The written type with what `shape` adds to it, unless the two disagree.
fn sharpened(written: &Type, shape: &[i64]) -> Option<Type> {
    let own = written.shape().unwrap_or(shape);
    let sizes: Vec<i64> = own.iter().zip(shape).map(|(&own, &size)| if own == DYNAMIC { size } else { own }).collect();
    written.shape_agrees(&written.with_shape(shape)).then(|| written.with_shape(&sizes))
}
