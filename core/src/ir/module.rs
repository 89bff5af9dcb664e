//! The tables that hold a module, and the ways to read them.
//!
//! Handles index flat tables and are never reused, so one stays meaningful across snapshots. Ops in a block and uses of a
//! value are doubly linked lists: inserting, erasing and redirecting a use cost O(1).

use super::block_list::BlockList;
use super::{Attr, Attrs, Loc, OpKind, OpView, Touched, Type, ValueView};
use crate::sorting::Sorting;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityList, ListPool, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{OnceCell, RefCell};
use std::iter::successors;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Op(u32);
entity_impl!(Op, "op");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "value");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Region(u32);
entity_impl!(Region, "region");

/// One operand of one op.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Use(u32);
entity_impl!(Use, "use");

impl Value {
    /// What asking for an operand or result past the end gives, so that asking cannot panic. Its type is `none`.
    pub const MISSING: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    Result(Op, u32),
    Argument(Block, u32),
    /// Used but not yet defined, while a source is being read.
    Pending,
}

/// It fills one line of the processor's cache. A walk over a large module spends most of its time waiting for these.
#[derive(Clone)]
pub(super) struct OpData {
    pub kind: OpKind,
    pub attrs: Attrs,
    pub operands: Range<u32>,
    pub results: Range<u32>,
    pub regions: EntityList<Region>,
    pub successors: EntityList<Block>,
    pub block: PackedOption<Block>,
    pub previous: PackedOption<Op>,
    pub next: PackedOption<Op>,
}

#[derive(Clone)]
pub(super) struct ValueData {
    pub ty: Type,
    pub def: Def,
    pub first_use: PackedOption<Use>,
}

#[derive(Clone)]
pub(super) struct UseData {
    pub value: Value,
    pub user: Op,
    pub previous: PackedOption<Use>,
    pub next: PackedOption<Use>,
}

#[derive(Clone, Default)]
pub(super) struct BlockData {
    pub arguments: SmallVec<[Value; 4]>,
    pub region: PackedOption<Region>,
    pub first: PackedOption<Op>,
    pub last: PackedOption<Op>,
    /// Every op that has ever had this block as a successor.
    pub branches: SmallVec<[Op; 4]>,
}

#[derive(Clone, Default)]
pub(super) struct RegionData {
    pub blocks: BlockList,
    pub owner: PackedOption<Op>,
}

/// Cloning one makes a snapshot: it copies the tables, and shares types, attributes and weights.
#[derive(Clone)]
pub struct Module {
    pub(super) ops: PrimaryMap<Op, OpData>,
    pub(super) values: PrimaryMap<Value, ValueData>,
    pub(super) uses: PrimaryMap<Use, UseData>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    pub(super) regions: PrimaryMap<Region, RegionData>,
    pub(super) region_lists: ListPool<Region>,
    pub(super) successor_lists: ListPool<Block>,
    pub(super) op_locs: PrimaryMap<Op, Loc>,
    /// Sorted, since values are numbered as they are made.
    pub(super) argument_locs: Vec<(Value, Loc)>,
    /// Whether there ever was a branch, or a region of several blocks. Most modules have none, which spares searching for them.
    pub(super) may_branch: bool,
    pub(super) touched: Touched,
    /// Every op that has ever had [`super::Traits::LOOKS_FAR`].
    pub(super) looking_far: Vec<Op>,
    /// The top-level `builtin.module`.
    pub root: Op,
    /// The blobs behind `dense_resource`, each after four bytes that give its alignment.
    pub resources: Rc<FxHashMap<Rc<str>, Rc<Vec<u8>>>>,
    /// Where the symbols of each table were when it was last searched. Edits do not keep this up to date.
    symbols: RefCell<FxHashMap<Op, FxHashMap<String, Op>>>,
    /// What [`Self::declarations`] found. Placing or detaching an op clears it.
    pub(super) declarations: OnceCell<Vec<Op>>,
    /// Likewise for [`Self::functions_named`], in the order of the names.
    pub(super) functions: OnceCell<Vec<Op>>,
}

impl Default for Module {
    fn default() -> Self {
        let missing = ValueData { ty: Type::None, def: Def::Pending, first_use: None.into() };
        Self {
            ops: PrimaryMap::new(),
            values: std::iter::once(missing).collect(),
            uses: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            regions: PrimaryMap::new(),
            region_lists: ListPool::new(),
            successor_lists: ListPool::new(),
            op_locs: PrimaryMap::new(),
            argument_locs: Vec::new(),
            may_branch: false,
            touched: Touched::default(),
            looking_far: Vec::new(),
            root: Op(0),
            symbols: RefCell::default(),
            declarations: OnceCell::new(),
            functions: OnceCell::new(),
            resources: Rc::default(),
        }
    }
}

impl Module {
    pub fn op(&self, id: Op) -> OpView<'_> {
        OpView { module: self, id }
    }

    pub fn value(&self, id: Value) -> ValueView<'_> {
        ValueView::new(self, id)
    }

    /// How many ops were ever created, which bounds every op's index.
    pub fn ops_created(&self) -> usize {
        self.ops.len()
    }

    pub fn has_created(&self, op: Op) -> bool {
        self.ops.is_valid(op)
    }

    /// One more than the greatest index of a value.
    pub fn values_created(&self) -> usize {
        self.values.len()
    }

    pub fn may_branch(&self) -> bool {
        self.may_branch
    }

    /// What has been edited since [`Self::forget_edits`].
    pub fn touched(&self) -> &Touched {
        &self.touched
    }

    /// The ops that have [`super::Traits::LOOKS_FAR`], erased ones among them.
    pub fn looking_far(&self) -> &[Op] {
        &self.looking_far
    }

    pub fn type_of(&self, value: Value) -> &Type {
        &self.values[value].ty
    }

    /// The uses of a value, the most recently made first.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        successors(self.values[value].first_use.expand(), |&used| self.use_after(used))
    }

    /// The use of the same value that [`Self::uses`] gives next.
    pub fn use_after(&self, used: Use) -> Option<Use> {
        self.uses[used].next.expand()
    }

    /// The op that holds a use, and which of its operands that is.
    pub fn user(&self, used: Use) -> (Op, usize) {
        let user = self.uses[used].user;
        (user, (used.0 - self.ops[user].operands.start) as usize)
    }

    pub fn blocks(&self, region: Region) -> &[Block] {
        self.regions[region].blocks.as_slice()
    }

    pub fn region_owner(&self, region: Region) -> Option<Op> {
        self.regions[region].owner.expand()
    }

    pub fn region_of(&self, block: Block) -> Option<Region> {
        self.blocks[block].region.expand()
    }

    pub fn block_owner(&self, block: Block) -> Option<Op> {
        self.region_owner(self.region_of(block)?)
    }

    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.blocks[block].arguments
    }

    pub fn argument_types(&self, block: Block) -> impl ExactSizeIterator<Item = &Type> + Clone {
        self.arguments(block).iter().map(|&argument| self.type_of(argument))
    }

    pub fn ops_in(&self, block: Block) -> impl Iterator<Item = OpView<'_>> + Clone {
        successors(self.blocks[block].first.map(|op| self.op(op)), |op| op.next())
    }

    pub fn last_op(&self, block: Block) -> Option<OpView<'_>> {
        self.blocks[block].last.map(|op| self.op(op))
    }

    /// Where control can go from the end of a block.
    pub fn successors(&self, block: Block) -> &[Block] {
        self.last_op(block).map_or(&[], |op| op.successors())
    }

    /// The ops that branch to a block, the latest first. One may come several times.
    pub fn branches_to(&self, block: Block) -> impl Iterator<Item = OpView<'_>> {
        let branches = self.blocks[block].branches.iter().rev().map(|&op| self.op(op));
        branches.filter(move |branch| branch.block().is_some() && branch.successors().contains(&block))
    }

    /// The elements behind a `dense_resource`, unless they are left out.
    pub fn resource(&self, name: &str) -> Option<&[u8]> {
        self.resources.get(name).map(|blob| blob.get(size_of::<u32>()..).unwrap_or_default())
    }

    /// Whether the attribute names elements that the module leaves out.
    pub fn is_elided(&self, attr: &Attr) -> bool {
        matches!(attr, Attr::Resource(name, _) if !self.resources.contains_key(name))
    }

    /// The op of that name directly within `table`. It costs O(1), but O(symbols) if that op is new or missing.
    pub fn symbol(&self, table: Op, name: &str) -> Option<OpView<'_>> {
        let mut tables = self.symbols.borrow_mut();
        let known = tables.entry(table).or_default();
        let holds = |op: OpView| op.symbol_name() == Some(name) && op.parent().is_some_and(|it| it.id == table);
        if !known.get(name).is_some_and(|&op| holds(self.op(op))) {
            known.clear();
            for op in self.op(table).children() {
                op.symbol_name().into_iter().for_each(|name| _ = known.entry(name.to_owned()).or_insert(op.id));
            }
        }
        known.get(name).map(|&op| self.op(op))
    }

    /// The symbols that are no functions and stand outside them, such as globals. It costs O(1) until the next edit.
    pub fn declarations(&self) -> &[Op] {
        self.declarations.get_or_init(|| {
            let ops = self.preorder(self.root).into_iter().map(|op| self.op(op));
            let is_declaration =
                |op: &OpView| op.symbol_name().is_some() && !op.ancestors().chain([*op]).any(|it| it.is_function());
            ops.filter(is_declaration).map(|op| op.id).collect()
        })
    }

    /// The functions of that name that have a body, in any nested module. It costs O(log n) until the next edit.
    pub fn functions_named(&self, name: &str) -> &[Op] {
        let name_of = |&op: &Op| self.op(op).symbol_name();
        let all = self.functions.get_or_init(|| {
            let mut functions = self.preorder(self.root);
            functions.retain(|&op| self.op(op).is_function() && self.op(op).entry(0).is_some());
            functions.order_by_key(name_of);
            functions
        });
        &all[all.partition_point(|op| name_of(op) < Some(name))..all.partition_point(|op| name_of(op) <= Some(name))]
    }

    /// `op` and every op within it, each before those within it.
    pub fn preorder(&self, op: Op) -> Vec<Op> {
        let mut ops = Vec::new();
        self.walk(op, &mut |op| ops.push(op.id), &mut |_| {});
        ops
    }

    /// `op` and every op within it, each after those within it.
    pub fn postorder(&self, op: Op) -> Vec<Op> {
        let mut ops = Vec::new();
        self.walk(op, &mut |_| {}, &mut |op| ops.push(op.id));
        ops
    }

    /// Recursion is safe here: regions nest only as deep as the parser allows.
    fn walk(&self, op: Op, enter: &mut impl FnMut(OpView), leave: &mut impl FnMut(OpView)) {
        let op = self.op(op);
        enter(op);
        for &region in op.regions() {
            for &block in self.blocks(region) {
                for child in self.ops_in(block) {
                    if child.regions().is_empty() {
                        enter(child);
                        leave(child);
                    } else {
                        self.walk(child.id, enter, leave);
                    }
                }
            }
        }
        leave(op);
    }
}
