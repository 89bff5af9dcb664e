//! The ways to change a module. Passes do not call these: they go through the rewriter, which logs each change.
//!
//! Each notes what it has [`Touched`]. An edit that did not would go unverified.

use super::module::{BlockData, OpData, RegionData, UseData, ValueData};
use super::{
    Attr, Attrs, Block, Def, Loc, Module, Op, OpKind, Presence, Region, SEGMENT_SIZES, Touched, Traits, Type, Use,
    Value,
};
use cranelift_entity::EntityList;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Everything that an op is made from.
pub struct NewOp {
    pub kind: OpKind,
    pub loc: Loc,
    pub operands: Vec<Value>,
    pub results: Vec<Type>,
    pub attrs: Attrs,
    pub regions: Vec<Region>,
    pub successors: Vec<Block>,
}

impl NewOp {
    pub fn new(kind: OpKind, loc: Loc) -> Self {
        let (operands, results, regions, successors) = Default::default();
        Self { kind, loc, operands, results, attrs: Attrs::default(), regions, successors }
    }

    /// Says how many operands each slot has, for an op with several slots of free length.
    pub fn set_segments(&mut self, sizes: &[usize]) {
        self.attrs.set(SEGMENT_SIZES, Attr::DenseArray(Type::I32, sizes.iter().map(|&size| size as i64).collect()));
    }
}

/// What stands for what in a copy. A value or block that is not in it stands for itself.
#[derive(Default)]
pub struct ValueMap {
    pub values: FxHashMap<Value, Value>,
    pub blocks: FxHashMap<Block, Block>,
}

impl ValueMap {
    pub fn get(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }
}

impl Module {
    /// Makes room for that many more ops, with the values, uses and blocks that lowering usually gives them.
    pub fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.op_locs.reserve(ops);
        self.values.reserve(2 * ops);
        self.uses.reserve(2 * ops);
        self.argument_locs.reserve(ops);
        self.blocks.reserve(ops / 4);
        self.regions.reserve(ops / 4);
    }

    /// From now on, [`Self::touched`] tells how the module differs from what it is now.
    pub fn forget_edits(&mut self) {
        self.touched = Touched { first_new_op: self.ops.len(), ..Touched::default() };
    }

    /// Creates an op that is in no block yet.
    pub fn create_op(&mut self, mut new: NewOp) -> Op {
        self.create_op_from(&mut new)
    }

    /// As [`Self::create_op`], for a caller that fills the same lists again. It takes the results and the attributes.
    pub fn create_op_from(&mut self, new: &mut NewOp) -> Op {
        let op = self.ops.next_key();
        let first_result = self.values.len() as u32;
        for (index, ty) in new.results.drain(..).enumerate() {
            self.create_value(ty, Def::Result(op, index as u32));
        }
        for &region in &new.regions {
            self.touched.change(self.region_owner(region));
            self.regions[region].owner = op.into();
        }
        let operands = self.create_uses(op, &new.operands);
        self.op_locs.push(new.loc.clone());
        self.ops.push(OpData {
            kind: new.kind.clone(),
            attrs: Attrs::default(),
            operands,
            results: first_result..self.values.len() as u32,
            regions: EntityList::from_slice(&new.regions, &mut self.region_lists),
            successors: EntityList::new(),
            block: None.into(),
            previous: None.into(),
            next: None.into(),
        });
        self.note_reach(op);
        if !new.successors.is_empty() {
            self.set_successors(op, &new.successors);
        }
        if !new.attrs.is_empty() {
            self.set_attrs(op, std::mem::take(&mut new.attrs));
        }
        op
    }

    fn note_reach(&mut self, op: Op) {
        if self.op(op).has(Traits::LOOKS_FAR) {
            self.looking_far.push(op);
        }
    }

    pub fn create_value(&mut self, ty: Type, def: Def) -> Value {
        self.values.push(ValueData { ty, def, first_use: None.into() })
    }

    pub fn create_region(&mut self) -> Region {
        self.regions.push(RegionData::default())
    }

    /// Creates a block that is in no region yet.
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// The block must be in no region.
    pub fn append_block(&mut self, region: Region, block: Block) {
        self.touched.change(self.region_owner(region));
        self.blocks[block].region = region.into();
        let earlier = self.blocks(region).len();
        self.regions[region].blocks.insert(earlier, &[block]);
        self.may_branch |= earlier > 0;
    }

    /// Puts `blocks` right after `block`, in its region.
    pub fn insert_blocks_after(&mut self, block: Block, blocks: &[Block]) {
        let Some(region) = self.region_of(block) else { return };
        self.touched.change(self.region_owner(region));
        blocks.iter().for_each(|&new| self.blocks[new].region = region.into());
        let all = self.blocks(region);
        let at = all.iter().position(|&other| other == block).map_or(all.len(), |found| found + 1);
        self.regions[region].blocks.insert(at, blocks);
        self.may_branch = true;
    }

    /// Takes every block out of a region.
    pub fn take_blocks(&mut self, region: Region) -> Vec<Block> {
        self.touched.change(self.region_owner(region));
        let blocks = std::mem::take(&mut self.regions[region].blocks).as_slice().to_vec();
        blocks.iter().for_each(|&block| self.blocks[block].region = None.into());
        blocks
    }

    pub fn add_argument(&mut self, block: Block, ty: Type, loc: Loc) -> Value {
        self.touched.change(self.block_owner(block));
        let argument = self.create_value(ty, Def::Argument(block, self.blocks[block].arguments.len() as u32));
        self.blocks[block].arguments.push(argument);
        self.argument_locs.push((argument, loc));
        argument
    }

    /// Makes these the arguments of the block, whichever blocks had them.
    pub fn set_arguments(&mut self, block: Block, arguments: &[Value]) {
        self.touched.change(self.block_owner(block));
        self.blocks[block].arguments = arguments.into();
        for (index, &argument) in arguments.iter().enumerate() {
            self.touched.change(self.value(argument).definer());
            self.values[argument].def = Def::Argument(block, index as u32);
        }
    }

    /// Removes the arguments for which `remove` holds. They must be unused.
    pub fn remove_arguments(&mut self, block: Block, remove: impl Fn(Value) -> bool) {
        let kept: Vec<_> = self.arguments(block).iter().copied().filter(|&argument| !remove(argument)).collect();
        self.set_arguments(block, &kept);
    }

    /// Puts an op that is in no block before `before`, or else at the end of `block`.
    pub fn insert(&mut self, op: Op, block: Block, before: Option<Op>) {
        self.note_move(op, block);
        let previous = match before {
            Some(next) => std::mem::replace(&mut self.ops[next].previous, op.into()),
            None => std::mem::replace(&mut self.blocks[block].last, op.into()),
        };
        match previous.expand() {
            Some(previous) => self.ops[previous].next = op.into(),
            None => self.blocks[block].first = op.into(),
        }
        let data = &mut self.ops[op];
        (data.block, data.previous, data.next) = (block.into(), previous, before.into());
    }

    /// Takes an op out of its block, and leaves it otherwise whole.
    pub fn detach(&mut self, op: Op) {
        let data = &mut self.ops[op];
        let (Some(block), previous, next) = (data.block.take(), data.previous.take(), data.next.take()) else { return };
        self.note_move(op, block);
        match previous {
            Some(previous) => self.ops[previous].next = next.into(),
            None => self.blocks[block].first = next.into(),
        }
        match next {
            Some(next) => self.ops[next].previous = previous.into(),
            None => self.blocks[block].last = previous.into(),
        }
    }

    /// For an op that enters or leaves a block.
    fn note_move(&mut self, op: Op, block: Block) {
        self.declarations.take();
        self.functions.take();
        self.touched.change(op);
        self.touched.blocks.insert(block);
        if !self.ops[op].successors.is_empty() {
            self.touched.change(self.block_owner(block));
        }
    }

    /// Detaches an op and every op within it, and drops their uses. Their names and places can still be read.
    pub fn erase(&mut self, op: Op) {
        if self.ops[op].regions.is_empty() {
            return self.erase_alone(op);
        }
        self.postorder(op).into_iter().for_each(|op| self.erase_alone(op));
    }

    fn erase_alone(&mut self, op: Op) {
        self.set_operands(op, &[]);
        self.detach(op);
    }

    pub fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.touched.change(op);
        self.ops[op].operands.clone().for_each(|used| self.unlink(Use::from_u32(used)));
        self.ops[op].operands = self.create_uses(op, operands);
    }

    pub fn redirect(&mut self, used: Use, value: Value) {
        let UseData { value: old, user, .. } = self.uses[used];
        if self.type_of(old) == self.type_of(value) {
            self.touched.rewire(user);
        } else {
            self.touched.change(user);
        }
        self.unlink(used);
        self.uses[used].value = value;
        self.link(used);
    }

    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        while let Some(used) = self.values[old].first_use.expand().filter(|_| old != new) {
            self.redirect(used, new);
        }
    }

    pub fn set_kind(&mut self, op: Op, kind: OpKind) {
        self.touched.change(op);
        self.ops[op].kind = kind;
        self.note_reach(op);
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.touched.change(self.value(value).definer());
        self.values[value].ty = ty;
    }

    pub fn set_successors(&mut self, op: Op, successors: &[Block]) {
        self.touched.change(self.op(op).parent().map(|owner| owner.id));
        successors.iter().for_each(|&block| self.blocks[block].branches.push(op));
        self.may_branch |= !successors.is_empty();
        self.ops[op].successors = EntityList::from_slice(successors, &mut self.successor_lists);
    }

    /// Drops the attributes that have their default value, so that equal ops have equal attributes.
    pub fn set_attrs(&mut self, op: Op, mut attrs: Attrs) {
        for attribute in self.ops[op].kind.spec().map_or(&[][..], |spec| spec.attributes) {
            if let Presence::Default(default) = attribute.presence
                && attrs.get(attribute.name).is_some_and(|attr| *attr == default())
            {
                attrs.remove(attribute.name);
            }
        }
        self.touched.change(op);
        self.ops[op].attrs = attrs;
    }

    /// Makes the op's `loc(...)` unknown. Messages still point at its place in the source.
    pub fn forget_location(&mut self, op: Op) {
        self.op_locs[op].written = Some(super::Location::Unknown.into());
    }

    /// The location of every op and block argument.
    pub fn locs_mut(&mut self) -> impl Iterator<Item = &mut Loc> {
        self.op_locs.values_mut().chain(self.argument_locs.iter_mut().map(|(_, loc)| loc))
    }

    /// Copies an op with all that is within it, into no block, and adds its values to `map`.
    pub fn clone_op(&mut self, op: Op, map: &mut ValueMap) -> Op {
        let view = self.op(op);
        let mut new = NewOp::new(view.kind().clone(), view.loc().clone());
        new.operands = view.operands().map(|operand| map.get(operand.id)).collect();
        new.results = view.result_types().cloned().collect();
        new.attrs = view.attrs().clone();
        new.successors = view.successors().iter().map(|block| *map.blocks.get(block).unwrap_or(block)).collect();
        for region in view.regions().to_vec() {
            new.regions.push(self.clone_region(region, map));
        }
        let copy = self.create_op(new);
        map.values.extend(self.op(op).results().zip(self.op(copy).results()).map(|(old, new)| (old.id, new.id)));
        copy
    }

    pub fn clone_region(&mut self, region: Region, map: &mut ValueMap) -> Region {
        let (copy, blocks) = (self.create_region(), self.blocks(region).to_vec());
        let first_use = self.uses.len() as u32;
        for &block in &blocks {
            let new = self.create_block();
            self.append_block(copy, new);
            map.blocks.insert(block, new);
            for argument in self.blocks[block].arguments.clone() {
                let loc = self.value(argument).loc().cloned().unwrap_or_default();
                map.values.insert(argument, self.add_argument(new, self.type_of(argument).clone(), loc));
            }
        }
        for (block, new) in blocks.iter().zip(self.blocks(copy).to_vec()) {
            for op in self.ops_in(*block).map(|op| op.id).collect::<Vec<_>>() {
                let op = self.clone_op(op, map);
                self.insert(op, new, None);
            }
        }
        // With branches, a use can stand above its definition and so have been copied before it.
        for used in (first_use..self.uses.len() as u32).map(Use::from_u32).filter(|_| blocks.len() > 1) {
            if let Some(&value) = map.values.get(&self.uses[used].value) {
                self.redirect(used, value);
            }
        }
        copy
    }

    fn create_uses(&mut self, user: Op, values: &[Value]) -> Range<u32> {
        let first = self.uses.len() as u32;
        for &value in values {
            let used = self.uses.push(UseData { value, user, previous: None.into(), next: None.into() });
            self.link(used);
        }
        first..self.uses.len() as u32
    }

    fn link(&mut self, used: Use) {
        let next = std::mem::replace(&mut self.values[self.uses[used].value].first_use, used.into());
        (self.uses[used].previous, self.uses[used].next) = (None.into(), next);
        if let Some(next) = next.expand() {
            self.uses[next].previous = used.into();
        }
    }

    fn unlink(&mut self, used: Use) {
        let UseData { value, previous, next, .. } = self.uses[used];
        match previous.expand() {
            Some(previous) => self.uses[previous].next = next,
            None => self.values[value].first_use = next,
        }
        if let Some(next) = next.expand() {
            self.uses[next].previous = previous;
        }
    }
}
