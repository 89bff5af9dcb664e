//! Creates ops and regions.

use super::{Change, Point, Rewriter};
use crate::diagnostic::Result;
use crate::dialects;
use crate::ir::{Attr, Attrs, Block, Op, Opcode, Region, Type, Value};

/// An op in the making. Nothing exists until `build`, `value` or `folded` is called.
#[must_use]
pub struct OpBuilder<'r> {
    rw: &'r mut Rewriter,
}

impl Rewriter {
    pub fn op(&mut self, opcode: Opcode) -> OpBuilder<'_> {
        (self.new.kind, self.new.loc, self.new.attrs) = (dialects::kind(opcode), self.loc(), Attrs::default());
        self.new.operands.clear();
        self.new.results.clear();
        self.new.regions.clear();
        self.new.successors.clear();
        OpBuilder { rw: self }
    }

    /// A region of one block with arguments of these types, which `fill` fills, for an op that is about to be built.
    pub fn region(&mut self, arguments: &[Type], fill: impl FnOnce(&mut Self, &[Value]) -> Result) -> Result<Region> {
        let region = self.empty_region();
        let block = self.append_block(region, arguments);
        let arguments = self.module.arguments(block).to_vec();
        self.at(Point { block, before: None }, |rw| fill(rw, &arguments))?;
        Ok(region)
    }

    pub fn empty_region(&mut self) -> Region {
        self.module.create_region()
    }

    pub fn append_block(&mut self, region: Region, arguments: &[Type]) -> Block {
        self.region_changed(region);
        let block = self.module.create_block();
        self.module.append_block(region, block);
        for ty in arguments {
            self.module.add_argument(block, ty.clone(), self.loc());
        }
        block
    }
}

impl OpBuilder<'_> {
    /// Adds operands.
    pub fn operands(self, operands: &[Value]) -> Self {
        self.rw.new.operands.extend_from_slice(operands);
        self
    }

    /// The operands slot by slot, for an op with several slots of free length.
    pub fn segments(self, slots: &[&[Value]]) -> Self {
        self.rw.new.operands.clear();
        slots.iter().for_each(|slot| self.rw.new.operands.extend_from_slice(slot));
        self.rw.new.set_segments(&slots.iter().map(|slot| slot.len()).collect::<Vec<_>>());
        self
    }

    /// Adds a result.
    pub fn result(self, ty: &Type) -> Self {
        self.rw.new.results.push(ty.clone());
        self
    }

    pub fn results(self, types: &[Type]) -> Self {
        self.rw.new.results.extend_from_slice(types);
        self
    }

    pub fn attr(self, name: &'static str, attr: Attr) -> Self {
        self.rw.new.attrs.set(name, attr);
        self
    }

    pub fn attrs(self, attrs: &Attrs) -> Self {
        self.rw.new.attrs.extend(attrs);
        self
    }

    pub fn region(self, region: Region) -> Self {
        self.rw.new.regions.push(region);
        self
    }

    pub fn successors(self, blocks: &[Block]) -> Self {
        self.rw.new.successors.extend_from_slice(blocks);
        self
    }

    pub fn build(self) -> Op {
        self.rw.insert_new()
    }

    /// Builds the op, and gives its first result.
    pub fn value(self) -> Value {
        let op = self.rw.insert_new();
        self.rw.view(op).result(0).id
    }

    /// Builds the op, and gives all its results.
    pub fn values(self) -> Vec<Value> {
        let op = self.rw.insert_new();
        self.rw.view(op).result_ids()
    }

    /// As [`Self::value`], but if the op folds, what it folds to stands in its place.
    pub fn folded(self) -> Value {
        let op = self.rw.insert_new();
        self.rw.fold_new(op)
    }
}

impl Rewriter {
    fn insert_new(&mut self) -> Op {
        self.pool.share(&mut self.new);
        for owner in self.new.regions.iter().filter_map(|&region| self.module.region_owner(region)) {
            self.log.note_change(owner);
        }
        let op = self.module.create_op_from(&mut self.new);
        self.place(op);
        self.log.record(op, Change::CreatedFrom(self.log.cause.1));
        op
    }
}
