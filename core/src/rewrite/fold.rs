//! Runs an op's folder, and makes ops of the constants that it gives.

use super::{Change, Rewriter, Rule};
use crate::dialects::{self, Folded};
use crate::ir::{Attr, Op, OpView, Traits, Type, Value};
use crate::sorting::Sorting;

/// Folders are declared by their ops' rows, and share this name in the log.
pub(super) const FOLD: Rule =
    Rule::step("fold", "Works an op out at compile time, as a constant or as a value that is already there.");

/// A folder that changes its op in place must get somewhere; this bounds one that does not.
pub(super) const MOST_IN_PLACE_FOLDS: usize = 64;

pub(super) enum Folding {
    Nothing,
    InPlace,
    /// These stand for the op's results. The op is still there.
    To(Vec<Value>),
}

/// False for an op that [`Rewriter::fold_once`] need not even be tried on.
pub(super) fn may_fold(op: OpView) -> bool {
    op.has(Traits::COMMUTATIVE) || dialects::row(op.kind()).is_some_and(|row| row.fold.is_some())
}

/// Constants go last among the operands of an op that does not mind their order.
fn sort_commutative(op: OpView) -> Option<Folded> {
    if !op.has(Traits::COMMUTATIVE) || op.operands().is_sorted_by_key(|operand| operand.is_constant()) {
        return None;
    }
    let mut operands = op.operand_ids();
    operands.order_by_key(|&operand| op.module.value(operand).is_constant());
    Some(Folded::InPlace(operands, op.attrs().clone()))
}

impl Rewriter {
    pub(super) fn fold_once(&mut self, op: Op) -> Folding {
        let view = self.module.op(op);
        let folder = dialects::row(view.kind()).and_then(|row| row.fold);
        let folded = folder.and_then(|fold| fold(view, &mut self.messages.faults)).or_else(|| sort_commutative(view));
        let parts = match folded {
            None => return Folding::Nothing,
            Some(Folded::InPlace(operands, attrs)) => {
                self.module.set_operands(op, &operands);
                self.set_attrs(op, attrs);
                return Folding::InPlace;
            }
            Some(Folded::Partly(known, operands)) => {
                // As in MLIR, the greedy driver comes to these constants and their users only in its next round.
                let noticed = self.log.notices.len();
                for (result, attr) in known {
                    let ty = self.type_of(result);
                    let constant = self.op(dialects::arith::CONSTANT).attr("value", attr).result(&ty).value();
                    self.replace_all_uses(result, constant);
                }
                self.log.notices.truncate(noticed);
                self.set_operands(op, &operands);
                return Folding::InPlace;
            }
            Some(Folded::Inverted(condition)) => {
                let regions = self.view(op).regions().to_vec();
                let contents: Vec<_> = regions.iter().map(|&region| self.module.take_blocks(region)).collect();
                for (&region, blocks) in regions.iter().rev().zip(contents) {
                    blocks.into_iter().for_each(|block| self.module.append_block(region, block));
                }
                self.set_operands(op, &[condition]);
                return Folding::InPlace;
            }
            Some(Folded::Each(parts)) => parts,
            Some(only) => vec![only],
        };
        self.materialize(op, parts).map_or(Folding::Nothing, Folding::To)
    }

    /// Folds until the op is replaced or stays as it is.
    fn fold_fully(&mut self, op: Op) -> Folding {
        let mut outcome = Folding::Nothing;
        for _ in 0..MOST_IN_PLACE_FOLDS {
            match self.fold_once(op) {
                Folding::Nothing => break,
                Folding::InPlace => outcome = Folding::InPlace,
                replaced => return replaced,
            }
        }
        outcome
    }

    /// `None`, with nothing created, unless every result gets a value of its own type.
    fn materialize(&mut self, op: Op, parts: Vec<Folded>) -> Option<Vec<Value>> {
        let view = self.view(op);
        let kind = view.kind().clone();
        let constant_op = |attr: &Attr, ty: &Type| dialects::constant_op(&kind, attr, ty);
        let types: Vec<_> = view.result_types().cloned().collect();
        let fits = |(part, result): (&Folded, crate::ir::ValueView)| match part {
            Folded::Value(value) => *value != result.id && self.module.type_of(*value) == result.ty(),
            Folded::Constant(attr) => constant_op(attr, result.ty()).is_some(),
            _ => false,
        };
        if parts.len() != types.len() || !parts.iter().zip(view.results()).all(fits) {
            return None;
        }
        let value = |(part, ty)| match part {
            Folded::Constant(attr) => {
                let opcode = constant_op(&attr, ty)?;
                let new = self.op(opcode).result(ty);
                Some(match dialects::kind(opcode).spec()?.attributes.first() {
                    Some(attribute) => new.attr(attribute.name, attr).value(),
                    None => new.value(),
                })
            }
            Folded::Value(value) => Some(value),
            _ => None,
        };
        parts.into_iter().zip(&types).map(value).collect()
    }

    /// Folds an op that was just built and has no users yet.
    pub(super) fn fold_new(&mut self, op: Op) -> Value {
        let Folding::To(values) = self.fold_fully(op) else { return self.view(op).result(0).id };
        self.module.erase(op);
        self.log.record(op, Change::Erased);
        values.first().copied().unwrap_or(Value::MISSING)
    }
}
