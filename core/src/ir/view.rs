//! Views of ops and values. What they cannot give, they refuse with a reason that is fit to show to the user.

use super::attributes::is_same_name;
use super::module::OpData;
use super::{
    Attr, Attrs, Block, Count, DYNAMIC, Def, Loc, Module, Op, OpKind, Opcode, Region, Slot, Traits, Type, Use, Value,
};
use crate::diagnostic::{Reason, Result, Span, reason};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct OpView<'m> {
    pub module: &'m Module,
    pub id: Op,
}

/// A list of values that can be measured, reversed and walked twice.
pub trait Values<'m>: ExactSizeIterator<Item = ValueView<'m>> + DoubleEndedIterator + Clone {}
impl<'m, T: ExactSizeIterator<Item = ValueView<'m>> + DoubleEndedIterator + Clone> Values<'m> for T {}

impl<'m> OpView<'m> {
    fn data(self) -> &'m OpData {
        &self.module.ops[self.id]
    }

    pub fn kind(self) -> &'m OpKind {
        &self.data().kind
    }

    pub fn name(self) -> &'m str {
        self.kind().name()
    }

    pub fn opcode(self) -> Opcode {
        self.kind().opcode()
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == opcode
    }

    pub fn has(self, traits: Traits) -> bool {
        self.kind().has(traits)
    }

    pub fn loc(self) -> &'m Loc {
        &self.module.op_locs[self.id]
    }

    pub fn span(self) -> Span {
        self.loc().span
    }

    pub fn operand(self, index: usize) -> ValueView<'m> {
        let used = self.data().operands.clone().nth(index).map(Use::from_u32);
        let id = used.map_or(Value::MISSING, |used| self.module.uses[used].value);
        ValueView { module: self.module, id, role: Role::Operand(self.id, index as u32) }
    }

    pub fn operand_uses(self) -> impl ExactSizeIterator<Item = Use> + use<> {
        self.data().operands.clone().map(Use::from_u32)
    }

    pub fn operands(self) -> impl Values<'m> {
        let Range { start, end } = self.data().operands;
        (start..end).map(move |used| {
            let id = self.module.uses[Use::from_u32(used)].value;
            ValueView { module: self.module, id, role: Role::Operand(self.id, used - start) }
        })
    }

    pub fn operand_ids(self) -> Vec<Value> {
        self.operands().map(|operand| operand.id).collect()
    }

    pub fn operand_types(self) -> impl ExactSizeIterator<Item = &'m Type> + Clone {
        self.operands().map(ValueView::ty)
    }

    /// The positions of the operands in the slot of that name.
    pub fn slot_range(self, name: &str) -> Range<usize> {
        let range = self.kind().spec().and_then(|spec| {
            let index = spec.operands.iter().position(|slot| is_same_name(slot.name, name))?;
            Some(spec.operand_range(index, self.data().operands.len(), self.attrs()))
        });
        range.unwrap_or(0..0)
    }

    /// The operands in the slot of that name.
    pub fn slot(self, name: &str) -> impl Values<'m> + use<'m> {
        self.slot_range(name).map(move |index| self.operand(index))
    }

    pub fn result(self, index: usize) -> ValueView<'m> {
        let id = self.data().results.clone().nth(index).map_or(Value::MISSING, Value::from_u32);
        ValueView { module: self.module, id, role: Role::Result(self.id, index as u32) }
    }

    pub fn results(self) -> impl Values<'m> {
        let Range { start, end } = self.data().results;
        (start..end).map(move |id| ValueView {
            module: self.module,
            id: Value::from_u32(id),
            role: Role::Result(self.id, id - start),
        })
    }

    pub fn result_ids(self) -> Vec<Value> {
        self.results().map(|result| result.id).collect()
    }

    pub fn result_types(self) -> impl ExactSizeIterator<Item = &'m Type> + Clone {
        self.results().map(ValueView::ty)
    }

    /// The attributes that the op stores, which leaves out those at their default.
    pub fn attrs(self) -> &'m Attrs {
        &self.data().attrs
    }

    pub fn attr(self, name: &str) -> Option<&'m Attr> {
        self.attrs().get(name)
    }

    /// The attribute, or the value that its row gives it when absent.
    pub fn attr_or_default(self, name: &str) -> Option<Attr> {
        self.attr(name).cloned().or_else(|| self.kind().spec()?.attribute(name)?.fallback())
    }

    /// Reads an attribute with one of `Attr`'s `as_` methods.
    pub fn read<T>(self, name: &str, read: impl FnOnce(&'m Attr) -> Option<T>) -> Result<T> {
        self.attr(name).and_then(read).ok_or_else(|| unreadable(name))
    }

    pub fn int(self, name: &str) -> Result<i64> {
        self.attr_or_default(name).and_then(|attr| attr.as_i64()).ok_or_else(|| unreadable(name))
    }

    pub fn ints(self, name: &str) -> Result<&'m [i64]> {
        self.read(name, Attr::as_ints)
    }

    /// An `array<...>` of exactly `N` integers.
    pub fn int_array<const N: usize>(self, name: &str) -> Result<[i64; N]> {
        let values = self.ints(name)?;
        values.try_into().map_err(|_| reason!("its {name} must have {N} entries, but has {}", values.len()))
    }

    /// Whether a boolean attribute is true, or a unit attribute is there.
    pub fn flag(self, name: &str) -> bool {
        self.attr_or_default(name).is_some_and(|attr| attr.as_int() != Some(0))
    }

    /// The word that an enum attribute holds.
    pub fn case(self, name: &str) -> Result<&'static str> {
        let attr = self.attr_or_default(name).ok_or_else(|| unreadable(name))?;
        let word = match self.kind().spec().and_then(|spec| spec.attribute(name)).map(|spec| spec.rule) {
            Some(super::AttrRule::Keyword(words)) => attr.as_i64().and_then(|index| words.get(index as usize).copied()),
            _ => attr.as_case(),
        };
        word.ok_or_else(|| unreadable(name))
    }

    pub fn regions(self) -> &'m [Region] {
        self.data().regions.as_slice(&self.module.region_lists)
    }

    /// The first block of a region.
    pub fn entry(self, region: usize) -> Option<Block> {
        self.module.blocks(*self.regions().get(region)?).first().copied()
    }

    /// As [`Self::entry`], where an empty region is a reason to refuse.
    pub fn body(self, region: usize) -> Result<Block> {
        self.entry(region).ok_or_else(|| {
            let name = self.kind().spec().and_then(|spec| spec.regions.get(region)).unwrap_or(&"body");
            reason!("its region '{name}' is empty")
        })
    }

    /// The arguments of all the blocks directly within this op.
    pub fn region_arguments(self) -> Vec<Value> {
        let blocks = self.regions().iter().flat_map(|&region| self.module.blocks(region));
        blocks.flat_map(|&block| self.module.arguments(block)).copied().collect()
    }

    /// The ops directly within this one.
    pub fn children(self) -> impl Iterator<Item = OpView<'m>> {
        let blocks = self.regions().iter().flat_map(move |&region| self.module.blocks(region));
        blocks.flat_map(move |&block| self.module.ops_in(block))
    }

    pub fn successors(self) -> &'m [Block] {
        self.data().successors.as_slice(&self.module.successor_lists)
    }

    /// `None` for the root, and for an op that was erased.
    pub fn block(self) -> Option<Block> {
        self.data().block.expand()
    }

    pub fn parent(self) -> Option<Self> {
        self.module.block_owner(self.block()?).map(|op| self.module.op(op))
    }

    /// The ops around this one, from the inside out.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    pub fn next(self) -> Option<Self> {
        self.data().next.map(|op| self.module.op(op))
    }

    pub fn previous(self) -> Option<Self> {
        self.data().previous.map(|op| self.module.op(op))
    }

    pub fn symbol_name(self) -> Option<&'m str> {
        self.attr("sym_name")?.as_str()
    }

    /// Whether a use may stand above its definition in the op's regions, which is assumed of an unknown op.
    pub fn holds_graph(self) -> bool {
        self.has(Traits::GRAPH) || self.kind().spec().is_none()
    }

    /// Whether it is a terminator, which an unknown op may be.
    pub fn may_end_block(self) -> bool {
        self.has(Traits::TERMINATOR) || self.kind().spec().is_none()
    }

    /// The op around this one, if their block cannot be split: it may have only one, or this one has no op that ends it.
    pub fn holder_of_one_block(self) -> Option<Self> {
        let is_unended = !self.module.last_op(self.block()?)?.may_end_block();
        self.parent().filter(|holder| holder.has(Traits::SINGLE_BLOCK) || (holder.holds_graph() && is_unended))
    }
}

fn unreadable(name: &str) -> Reason {
    Reason::new(["its attribute '", name, "' is missing or of the wrong kind"].concat())
}

/// How a value was reached, which is what a message calls it.
#[derive(Clone, Copy)]
enum Role {
    Operand(Op, u32),
    Result(Op, u32),
    Value,
}

#[derive(Clone, Copy)]
pub struct ValueView<'m> {
    pub module: &'m Module,
    pub id: Value,
    role: Role,
}

impl<'m> ValueView<'m> {
    pub(super) fn new(module: &'m Module, id: Value) -> Self {
        Self { module, id, role: Role::Value }
    }

    /// Another value in this one's role: what an operand has become during a conversion.
    pub fn standing_for(self, id: Value) -> Self {
        Self { id, ..self }
    }

    pub fn ty(self) -> &'m Type {
        self.module.type_of(self.id)
    }

    pub fn element(self) -> &'m Type {
        self.ty().element()
    }

    pub fn def(self) -> Def {
        self.module.values[self.id].def
    }

    pub fn defining_op(self) -> Option<OpView<'m>> {
        match self.def() {
            Def::Result(op, _) => Some(self.module.op(op)),
            _ => None,
        }
    }

    /// The op that has the value as a result, or as an argument of one of its blocks.
    pub fn definer(self) -> Option<Op> {
        match self.def() {
            Def::Result(op, _) => Some(op),
            Def::Argument(block, _) => self.module.block_owner(block),
            Def::Pending => None,
        }
    }

    /// The defining op, if it is that one.
    pub fn defined_by(self, opcode: Opcode) -> Option<OpView<'m>> {
        self.defining_op().filter(|op| op.is(opcode))
    }

    pub fn block(self) -> Option<Block> {
        match self.def() {
            Def::Result(op, _) => self.module.op(op).block(),
            Def::Argument(block, _) => Some(block),
            Def::Pending => None,
        }
    }

    pub fn loc(self) -> Option<&'m Loc> {
        match self.def() {
            Def::Result(op, _) => Some(self.module.op(op).loc()),
            Def::Argument(..) => {
                let locs = &self.module.argument_locs;
                locs.binary_search_by_key(&self.id, |(argument, _)| *argument).ok().map(|at| &locs[at].1)
            }
            Def::Pending => None,
        }
    }

    /// The op of each use, the most recently made first.
    pub fn users(self) -> impl Iterator<Item = OpView<'m>> {
        self.module.uses(self.id).map(move |used| self.module.op(self.module.uses[used].user))
    }

    pub fn is_used(self) -> bool {
        self.module.values[self.id].first_use.is_some()
    }

    pub fn has_one_use(self) -> bool {
        self.module.uses(self.id).take(2).count() == 1
    }

    /// Whether a constant op gives it, even one such as poison that has no [`Self::constant`].
    pub fn is_constant(self) -> bool {
        self.defining_op().is_some_and(|op| op.has(Traits::CONSTANT))
    }

    /// The value of a constant op.
    pub fn constant(self) -> Option<&'m Attr> {
        let op = self.defining_op().filter(|op| op.has(Traits::CONSTANT))?;
        // `llvm.mlir.constant` may state an integer in another type than its result's, where it is another number.
        op.attr(op.kind().spec()?.attributes.first()?.name).filter(|value| match value {
            Attr::Int(number, ty) if ty != self.ty() => self.ty().wrap(*number) == *number,
            _ => true,
        })
    }

    /// A constant integer, or the one that a constant splat repeats.
    pub fn constant_int(self) -> Option<i128> {
        self.constant()?.scalar_or_splat()?.as_int()
    }

    /// The elements of a constant tensor of integers, or of a constant shape.
    pub fn constant_ints(self) -> Result<Vec<i64>> {
        match self.constant() {
            Some(Attr::Dense(dense)) => {
                dense.to_i64s().ok_or_else(|| reason!("{} is no list of integers", self.role()))
            }
            Some(_) => Err(reason!("{} is a constant whose elements are not written in place", self.role())
                .help("write it as dense<[...]>")),
            None => Err(reason!("{} is not a constant", self.role())),
        }
    }

    /// What a message calls the value: "its input", "its result", "its operand 2".
    pub fn role(self) -> String {
        let named = |slots: &[Slot], range: &dyn Fn(usize) -> Range<usize>, index: usize| {
            let (slot, range) = slots.iter().zip((0..).map(range)).find(|(_, range)| range.contains(&index))?;
            match slot.count {
                Count::Many if slot.name == "operands" => None,
                Count::Many => Some(format!("its {}[{}]", slot.name, index - range.start)),
                _ => Some(["its ", slot.name].concat()),
            }
        };
        match self.role {
            Role::Operand(op, index) => {
                let op = self.module.op(op);
                let name = op.kind().spec().and_then(|spec| {
                    let range = |slot| spec.operand_range(slot, op.operands().len(), op.attrs());
                    named(spec.operands, &range, index as usize)
                });
                name.unwrap_or_else(|| format!("its operand {index}"))
            }
            Role::Result(op, _) if self.module.op(op).results().len() == 1 => "its result".to_owned(),
            Role::Result(_, index) => format!("its result {index}"),
            Role::Value => "a value that it needs".to_owned(),
        }
    }

    /// The value as a tensor, memref or vector of known rank.
    pub fn ranked(self) -> Result<Ranked> {
        let ty = self.ty();
        match ty.shape() {
            Some(shape) => {
                Ok(Ranked { id: self.id, ty: ty.clone(), shape: shape.to_vec(), element: ty.element().clone() })
            }
            None if ty.shaped().is_some() => Err(reason!(Unranked, "{} is unranked", self.role())
                .run_first("tosa-infer-shapes")
                .or_help("write the type's sizes")),
            None => Err(reason!("{} is not a tensor", self.role())),
        }
    }

    /// The value as a ranked one whose sizes are all known.
    pub fn statically_shaped(self) -> Result<Ranked> {
        let ranked = self.ranked()?;
        match ranked.shape.iter().position(|&size| size == DYNAMIC) {
            None => Ok(ranked),
            Some(axis) => Err(reason!(DynamicSize, "axis {axis} of {} has a dynamic size", self.role())
                .run_first("tosa-infer-shapes")
                .or_help("write that size")),
        }
    }

    /// The sizes of a value that must have rank `N`.
    pub fn sizes<const N: usize>(self) -> Result<[i64; N]> {
        let shape = self.ranked()?.shape;
        shape[..].try_into().map_err(|_| reason!("{} must have rank {N}, but has rank {}", self.role(), shape.len()))
    }
}

/// A value of known rank. It owns its facts, so a rule can hold it while it rewrites.
#[derive(Clone, Debug)]
pub struct Ranked {
    pub id: Value,
    pub ty: Type,
    pub shape: Vec<i64>,
    pub element: Type,
}

impl Ranked {
    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn dynamic_axes(&self) -> impl Iterator<Item = usize> {
        (0..self.rank()).filter(|&axis| self.shape[axis] == DYNAMIC)
    }

    /// Checks that `axis` is one of this value's.
    pub fn axis(&self, axis: i64) -> Result<usize> {
        let within = usize::try_from(axis).ok().filter(|&axis| axis < self.rank());
        within.ok_or_else(|| reason!("axis {axis} is out of range for a tensor of rank {}", self.rank()))
    }
}
