//! Reads the tree of ops, blocks and regions. Attributes and types stay indices.
//!
//! The file numbers values within each stretch that uses none from outside, and uses those numbers again in the next
//! region. Here each value gets a number that no other has.

use super::container::{Container, OPS, OpName};
use super::cursor::Cursor;
use super::producer::Feature;
use crate::diagnostic::{Result, ensure};
use crate::limits::NESTING;
use rustc_hash::FxHashMap;
use std::ops::Range;

// Which parts an op has.
const ATTRIBUTES: u8 = 1;
const RESULTS: u8 = 1 << 1;
const OPERANDS: u8 = 1 << 2;
const SUCCESSORS: u8 = 1 << 3;
const REGIONS: u8 = 1 << 4;
const USE_LIST_ORDERS: u8 = 1 << 5;
const PROPERTIES: u8 = 1 << 6;

pub struct Tree<'b> {
    pub ops: Vec<Op<'b>>,
    /// The type of each value.
    pub types: FxHashMap<u64, u64>,
}

pub struct Op<'b> {
    /// Where it starts, for messages.
    pub start: Cursor<'b>,
    pub name: &'b OpName<'b>,
    pub location: u64,
    pub attributes: Option<u64>,
    pub properties: Option<Cursor<'b>>,
    pub results: Vec<u64>,
    pub operands: Vec<u64>,
    pub successors: Vec<u64>,
    pub regions: Vec<Vec<Block<'b>>>,
}

pub struct Block<'b> {
    /// Each value, and its location unless that is unknown.
    pub arguments: Vec<(u64, Option<u64>)>,
    pub ops: Vec<Op<'b>>,
}

/// The values of a region that is being read.
struct Scope {
    /// As the file numbers them.
    indices: Range<u64>,
    first_value: u64,
    undefined: Range<u64>,
}

struct Reader<'b> {
    container: &'b Container<'b>,
    /// The regions whose values an operand can name, the outermost first.
    scopes: Vec<Scope>,
    values: u64,
    types: FxHashMap<u64, u64>,
    depth: usize,
}

pub fn read<'b>(container: &'b Container<'b>) -> Result<Tree<'b>> {
    let mut reader = Reader { container, scopes: Vec::new(), values: 0, types: FxHashMap::default(), depth: 0 };
    let mut from = container.ops;
    let top = reader.block(&mut from)?;
    from.finish()?;
    Ok(Tree { ops: top.ops, types: reader.types })
}

impl<'b> Reader<'b> {
    fn has(&self, feature: Feature) -> bool {
        self.container.producer.has(feature)
    }

    fn op(&mut self, from: &mut Cursor<'b>) -> Result<Op<'b>> {
        let (start, name, parts) = (*from, from.entry_of(&self.container.op_names)?, from.byte()?);
        from.require(parts < PROPERTIES << 1, "an op has a part of no known kind")?;
        let has = |part: u8| parts & part != 0;
        let location = from.number()?;
        let attributes = has(ATTRIBUTES).then(|| from.number()).transpose()?;
        let properties = has(PROPERTIES).then(|| from.entry_of(&self.container.properties)).transpose()?.copied();
        let result = |from: &mut Cursor<'b>| from.number().and_then(|ty| self.define(from, ty));
        let results = if has(RESULTS) { from.list(result)? } else { Vec::new() };
        let operands = if has(OPERANDS) { from.list(|from| self.operand(from))? } else { Vec::new() };
        let successors = if has(SUCCESSORS) { from.list(Cursor::number)? } else { Vec::new() };
        if has(USE_LIST_ORDERS) {
            skip_use_list_orders(from, results.len())?;
        }
        let regions = if has(REGIONS) { self.regions(from)? } else { Vec::new() };
        Ok(Op { start, name, location, attributes, properties, results, operands, successors, regions })
    }

    fn regions(&mut self, from: &mut Cursor<'b>) -> Result<Vec<Vec<Block<'b>>>> {
        ensure!(self.depth < NESTING, Limit, "its regions nest deeper than the limit of {NESTING} levels");
        self.depth += 1;
        let (count, is_isolated) = from.flagged()?;
        let outer = is_isolated.then(|| std::mem::take(&mut self.scopes));
        let regions = if is_isolated && self.has(Feature::RegionSections) {
            let (id, mut section) = from.section()?;
            section.require(id == OPS, "an op's regions are in a section of another kind")?;
            let regions = section.repeated(count, |from| self.region(from))?;
            section.finish()?;
            regions
        } else {
            from.repeated(count, |from| self.region(from))?
        };
        if let Some(outer) = outer {
            self.scopes = outer;
        }
        self.depth -= 1;
        Ok(regions)
    }

    fn region(&mut self, from: &mut Cursor<'b>) -> Result<Vec<Block<'b>>> {
        let blocks = from.number()?;
        if blocks == 0 {
            return Ok(Vec::new());
        }
        let count = from.number()?;
        from.require(count <= from.rest().len() as u64, "a region has more values than there are bytes left")?;
        let (first_index, first_value) = (self.scopes.last().map_or(0, |outer| outer.indices.end), self.values);
        self.values += count;
        self.scopes.push(Scope {
            indices: first_index..first_index + count,
            first_value,
            undefined: first_value..self.values,
        });
        let blocks = from.repeated(blocks, |from| self.block(from))?;
        let is_complete = self.scopes.pop().is_some_and(|scope| scope.undefined.is_empty());
        from.require(is_complete, "a region has fewer values than it states")?;
        Ok(blocks)
    }

    fn block(&mut self, from: &mut Cursor<'b>) -> Result<Block<'b>> {
        let (ops, has_arguments) = from.flagged()?;
        let arguments = if has_arguments { from.list(|from| self.argument(from))? } else { Vec::new() };
        if has_arguments && self.has(Feature::UseListOrders) && from.byte()? != 0 {
            skip_use_list_orders(from, arguments.len())?;
        }
        Ok(Block { arguments, ops: from.repeated(ops, |from| self.op(from))? })
    }

    fn argument(&mut self, from: &mut Cursor) -> Result<(u64, Option<u64>)> {
        let (ty, has_location) = from.flagged_if(self.has(Feature::OptionalArgumentLocations), true)?;
        Ok((self.define(from, ty)?, has_location.then(|| from.number()).transpose()?))
    }

    fn define(&mut self, from: &Cursor, ty: u64) -> Result<u64> {
        let value = self.scopes.last_mut().and_then(|scope| scope.undefined.next());
        let value = value.ok_or_else(|| from.damaged("a region has more values than it states"))?;
        self.types.insert(value, ty);
        Ok(value)
    }

    fn operand(&self, from: &mut Cursor) -> Result<u64> {
        let index = from.number()?;
        let scope = self.scopes.get(self.scopes.partition_point(|scope| scope.indices.end <= index));
        let scope = scope.ok_or_else(|| from.damaged("an operand is no value of a region around it"))?;
        Ok(scope.first_value + index - scope.indices.start)
    }
}

/// The order of a value's uses has no place in text, and no bearing on what a module computes.
fn skip_use_list_orders(from: &mut Cursor, values: usize) -> Result {
    let order = |from: &mut Cursor| {
        let (count, _are_pairs) = from.flagged()?;
        from.repeated(count, |from| from.number().map(drop)).map(drop)
    };
    if values > 1 { from.list(|from| from.number().and_then(|_position| order(from))).map(drop) } else { order(from) }
}
