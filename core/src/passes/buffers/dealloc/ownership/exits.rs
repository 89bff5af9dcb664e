//! The end of a block: it frees what it owns, and hands on a condition with each buffer that lives on.

use super::ledger::{Ledger, buffers_among};
use super::signatures::tells_ownership;
use crate::diagnostic::{Result, reason, refuse};
use crate::dialects::{bufferization, cf, memref};
use crate::ir::{Block, Control, Op, Type, Value};
use crate::passes::buffers::aliases::branch_arguments;
use crate::passes::buffers::dealloc::views::{start_of, with_unit_strides};
use crate::passes::build::arith;
use crate::passes::build::ownership::{Owned, dealloc, either, set_slots, truth};
use crate::rewrite::{Rewriter, Rule};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub const FREE_OWNED: Rule = Rule::step(
    "free_owned",
    "Frees what a block owns before it ends, but for what it hands on. A returned buffer that is not owned is cloned.",
);

pub fn leave(rw: &mut Rewriter, ledger: &mut Ledger, op: Op, block: Block) -> Result {
    rw.working_on(op, &FREE_OWNED, |rw| {
        let mut exit = Exit { rw, ledger, op, block };
        let view = exit.rw.view(op);
        match (view.control(), view.successors()) {
            (Some(Control::Return), _) if !view.parent().is_some_and(|it| tells_ownership(exit.rw, it)) => {
                exit.return_owned()
            }
            (Some(Control::Return | Control::Yield), _) => exit.hand_on(None),
            (_, &[to]) if view.is(cf::BR) => exit.hand_on(Some(to)),
            (_, &[then, otherwise]) if view.is(cf::COND_BR) => exit.branch([then, otherwise]),
            _ => refuse!("it is not known how to hand on a condition with a buffer through it"),
        }
    })
}

struct Exit<'a> {
    rw: &'a mut Rewriter,
    ledger: &'a mut Ledger,
    op: Op,
    block: Block,
}

impl Exit<'_> {
    /// The memory of each buffer that the block may own, since a view cannot be freed.
    fn owned(&mut self) -> Result<Vec<Owned>> {
        let owned = |buffer| {
            let condition = self.ledger.condition(buffer, self.block);
            let condition =
                condition.ok_or_else(|| reason!("no one condition says whether its block owns a buffer"))?;
            Ok(Owned { buffer: base_of(self.rw, buffer)?, condition })
        };
        self.ledger.listed(self.block).iter().copied().map(owned).collect()
    }

    /// The buffers that are handed on, and then those that the next block uses by their own names.
    fn retained(&self, handed_on: &[Value], to: Option<Block>) -> Vec<Value> {
        let live = to.into_iter().flat_map(|to| self.ledger.live_into(to));
        buffers_among(self.rw, handed_on).into_iter().chain(live).collect()
    }

    /// Frees all but what lives on, and gives a condition for each buffer among the operands.
    fn free(&mut self, to: Option<Block>) -> Result<Vec<Value>> {
        let (owned, operands) = (self.owned()?, self.rw.view(self.op).operand_ids());
        let retained = self.retained(&operands, to);
        if to.is_none() && owned.is_empty() && retained.is_empty() {
            return Ok(Vec::new());
        }
        let mut conditions = dealloc(self.rw, &owned, &retained);
        self.ledger.retain(&retained, &conditions, self.block);
        conditions.truncate(buffers_among(self.rw, &operands).len());
        Ok(conditions)
    }

    fn hand_on(&mut self, to: Option<Block>) -> Result {
        let conditions = self.free(to)?;
        if !conditions.is_empty() {
            self.rw.set_operands(self.op, &[self.rw.view(self.op).operand_ids(), conditions].concat());
        }
        Ok(())
    }

    /// Each way has its own deallocation, whose conditions hold only if that way is taken.
    fn branch(&mut self, successors: [Block; 2]) -> Result {
        let (choice, mut arguments) = (self.rw.view(self.op).operand(0).id, branch_arguments(self.rw.view(self.op)));
        let owned = self.owned()?;
        let mut kept: [IndexMap<Value, Value, FxBuildHasher>; 2] = Default::default();
        for (way, (to, arguments)) in successors.into_iter().zip(&mut arguments).enumerate() {
            let retained = self.retained(arguments, Some(to));
            let on_this_way = |&Owned { buffer, condition }: &Owned| {
                let is_taken = if way == 0 { choice } else { negated(self.rw, choice) };
                Owned { buffer, condition: arith::apply(self.rw, arith::ANDI, &[condition, is_taken]) }
            };
            let owned: Vec<_> = owned.iter().map(on_this_way).collect();
            let conditions = dealloc(self.rw, &owned, &retained);
            self.ledger.retain(&retained, &conditions, self.block);
            kept[way] = retained.into_iter().zip(conditions).collect();
            arguments.extend(buffers_among(self.rw, arguments).iter().filter_map(|buffer| kept[way].get(buffer)));
        }
        for (&buffer, &otherwise) in &kept[1] {
            if let Some(&then) = kept[0].get(&buffer) {
                self.ledger.set(buffer, self.block, arith::select(self.rw, choice, then, otherwise));
            }
        }
        let slots: Vec<_> =
            std::iter::once(std::slice::from_ref(&choice)).chain(arguments.iter().map(Vec::as_slice)).collect();
        set_slots(self.rw, self.op, &slots);
        Ok(())
    }

    /// The caller frees each buffer that it gets, so one that may be another's is cloned.
    fn return_owned(&mut self) -> Result {
        for (position, value) in self.rw.view(self.op).operand_ids().into_iter().enumerate() {
            if self.rw.value(value).ty().is_memref() {
                let owned = self.surely_owned(value)?;
                if owned != value {
                    self.ledger.own(owned, self.block, truth(self.rw, true));
                    self.rw.set_operand(self.op, position, owned);
                }
            }
        }
        self.free(None).map(drop)
    }

    fn surely_owned(&mut self, buffer: Value) -> Result<Value> {
        let ty = self.rw.type_of(buffer);
        let clone = |rw: &mut Rewriter| arith::cast(rw, bufferization::CLONE, buffer, &ty);
        match self.condition_of_choice(buffer).or_else(|| self.ledger.condition(buffer, self.block)) {
            Some(is_owned) if self.rw.value(is_owned).constant_int().is_some_and(|it| it != 0) => Ok(buffer),
            Some(is_owned) => either(self.rw, is_owned, &ty, |_| buffer, clone),
            None => Ok(clone(self.rw)),
        }
    }

    /// A select of this block is owned if the buffer that it chooses is.
    fn condition_of_choice(&mut self, buffer: Value) -> Option<Value> {
        let select = self.rw.value(buffer).defined_by(arith::SELECT).filter(|op| op.block() == Some(self.block))?;
        let [then, otherwise] = [1, 2].map(|position| self.ledger.condition(select.operand(position).id, self.block));
        Some(arith::select(self.rw, select.operand(0).id, then?, otherwise?))
    }
}

fn negated(rw: &mut Rewriter, condition: Value) -> Value {
    let yes = truth(rw, true);
    arith::apply(rw, arith::XORI, &[yes, condition])
}

fn base_of(rw: &mut Rewriter, buffer: Value) -> Result<Value> {
    let ty = rw.type_of(buffer);
    memref::layout::Strided::of_type(&ty)?;
    let (base, rank) = (memref::base_type(&ty), ty.rank());
    // Only a buffer with a rank has metadata to extract.
    let ranked = if rank.is_some() {
        buffer
    } else {
        start_of(rw, memref::REINTERPRET_CAST, buffer, &[], &with_unit_strides(&base))
    };
    let numbers = vec![Type::Index; 1 + 2 * rank.unwrap_or(0)];
    Ok(rw.op(memref::EXTRACT_STRIDED_METADATA).operands(&[ranked]).result(&base).results(&numbers).value())
}
