//! The names of values and blocks, which may be used above their definition.

use super::Parser;
use crate::diagnostic::{Reason, Result, Span, counted, reason};
use crate::ir::{Attrs, Block, Def, Loc, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A use of a value, whose type comes later in the op.
#[derive(Clone, Copy)]
pub struct Operand<'s> {
    name: &'s str,
    /// The number after `#`.
    index: usize,
    pub span: Span,
}

/// An argument of a region's entry block that is written before the region.
#[derive(Clone)]
pub struct Argument<'s> {
    pub name: &'s str,
    pub ty: Type,
    pub attrs: Attrs,
    pub loc: Loc,
}

struct Label {
    block: Block,
    /// The first mention, until the block is defined.
    awaited: Option<Span>,
}

#[derive(Default)]
struct RegionScope<'s> {
    values: Vec<&'s str>,
    labels: FxHashMap<&'s str, Label>,
}

#[derive(Default)]
pub(super) struct Scopes<'s> {
    defined: FxHashMap<&'s str, SmallVec<[Value; 2]>>,
    /// Stand-ins for values that were used but not yet defined.
    awaited: FxHashMap<&'s str, Vec<(Operand<'s>, Value)>>,
    regions: Vec<RegionScope<'s>>,
}

fn two_types(operand: &Operand, used: &Type, defined: &Type) -> Reason {
    reason!("{} is used as {used}, but it is {defined}", operand.name).at(operand.span)
}

impl<'s> Parser<'s> {
    pub fn operand(&mut self) -> Result<Operand<'s>> {
        let start = self.here();
        let name = self.sigiled(b'%', "a value, such as %0")?;
        let mut index = 0;
        if self.peek() == b'#' && self.byte_at(1).is_ascii_digit() {
            index = self.sigiled(b'#', "a result's number")?[1..].parse().unwrap_or(usize::MAX);
        }
        Ok(Operand { name, index, span: self.since(start) })
    }

    /// Any number of operands, with commas between.
    pub fn operands(&mut self) -> Result<Vec<Operand<'s>>> {
        if self.at("%") { self.separated(Self::operand) } else { Ok(Vec::new()) }
    }

    /// The type of an operand that is defined above.
    pub fn type_so_far(&self, operand: &Operand<'s>) -> Option<Type> {
        Some(self.module.type_of(*self.scopes.defined.get(operand.name)?.get(operand.index)?).clone())
    }

    pub fn resolve(&mut self, operand: &Operand<'s>, ty: &Type) -> Result<Value> {
        let value = match self.scopes.defined.get(operand.name) {
            Some(values) => *values.get(operand.index).ok_or_else(|| no_such_result(operand, values.len()))?,
            None => {
                let stand_in = self.module.create_value(ty.clone(), Def::Pending);
                self.scopes.awaited.entry(operand.name).or_default().push((*operand, stand_in));
                stand_in
            }
        };
        let defined = self.module.type_of(value);
        if defined == ty { Ok(value) } else { Err(two_types(operand, ty, defined)) }
    }

    /// `%name`, as an argument of that type.
    pub fn untyped_argument(&mut self, ty: Type) -> Result<Argument<'s>> {
        let span = self.here();
        let name = self.sigiled(b'%', "an argument's name, such as %arg0")?;
        Ok(Argument { name, ty, attrs: Attrs::default(), loc: self.trailing_loc(span)? })
    }

    /// `%name: type`, perhaps with attributes and a location.
    pub fn argument(&mut self) -> Result<Argument<'s>> {
        let mut argument = self.untyped_argument(Type::None)?;
        argument.ty = self.colon_type()?;
        self.attr_dict(&mut argument.attrs)?;
        argument.loc = self.trailing_loc(argument.loc.span)?;
        Ok(argument)
    }

    pub(super) fn define(&mut self, name: &'s str, span: Span, values: SmallVec<[Value; 2]>) -> Result {
        if self.scopes.defined.contains_key(name) {
            return Err(reason!("{name} is defined twice").at(span).help("give one of them another name"));
        }
        for (operand, stand_in) in self.scopes.awaited.remove(name).unwrap_or_default() {
            let value = *values.get(operand.index).ok_or_else(|| no_such_result(&operand, values.len()))?;
            let (used, defined) = (self.module.type_of(stand_in), self.module.type_of(value));
            if used != defined {
                return Err(reason!("{name} is defined as {defined}, but was used above as {used}").at(span));
            }
            self.module.replace_all_uses(stand_in, value);
        }
        self.scopes.defined.insert(name, values);
        if let Some(region) = self.scopes.regions.last_mut() {
            region.values.push(name);
        }
        Ok(())
    }

    /// Refuses the first use, at or after `start`, of a value that is still not defined.
    pub(super) fn require_defined(&self, start: u32) -> Result {
        let uses = self.scopes.awaited.values().flatten().map(|(operand, _)| operand);
        match uses.filter(|operand| operand.span.start >= start).min_by_key(|operand| operand.span) {
            Some(operand) => Err(reason!("{} is not defined", operand.name).at(operand.span)),
            None => Ok(()),
        }
    }

    fn label(&mut self) -> Result<(&'s str, Span, &mut Label)> {
        let (span, name) = (self.here(), self.sigiled(b'^', "a block, such as ^bb1")?);
        let region = self.scopes.regions.last_mut().ok_or_else(|| reason!("{name} is outside any region").at(span))?;
        let new = || Label { block: self.module.create_block(), awaited: Some(span) };
        Ok((name, span, region.labels.entry(name).or_insert_with(new)))
    }

    pub fn successor(&mut self) -> Result<Block> {
        self.label().map(|(_, _, label)| label.block)
    }

    pub(super) fn define_block(&mut self) -> Result<Block> {
        let (name, span, label) = self.label()?;
        label.awaited.take().map(|_| label.block).ok_or_else(|| reason!("the block {name} is defined twice").at(span))
    }

    pub(super) fn enter_scope(&mut self) {
        self.scopes.regions.push(RegionScope::default());
    }

    pub(super) fn leave_scope(&mut self) -> Result {
        let region = self.scopes.regions.pop().unwrap_or_default();
        region.values.iter().for_each(|name| _ = self.scopes.defined.remove(name));
        match region.labels.iter().filter_map(|(name, label)| Some((label.awaited?, name))).min() {
            Some((span, name)) => Err(reason!("the block {name} is not defined in this region").at(span)),
            None => Ok(()),
        }
    }
}

fn no_such_result(operand: &Operand, count: usize) -> Reason {
    reason!("{} has only {}, so there is no #{}", operand.name, counted(count, "value"), operand.index).at(operand.span)
}
