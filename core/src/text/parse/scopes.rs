//! The names of values and blocks, which may be used above their definition.
//!
//! A use that has no value yet, or never will, gets a stand-in of the type that it states. A mistake in a name is
//! recorded once, and the op that has it is still read.

use super::Parser;
use super::spellings::MistypedUse;
use crate::diagnostic::{Advice, Reason, Result, Span, counted, reason, typo_distance};
use crate::ir::{Attrs, Block, Def, Loc, OpView, Type, Value};
use crate::sorting::Sorting;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cmp::Reverse;

/// A use of a value, whose type comes later in the op.
#[derive(Clone, Copy)]
pub struct Operand<'s> {
    name: &'s str,
    /// The number after `#`.
    index: usize,
    pub span: Span,
}

impl Operand<'_> {
    pub(super) fn is_same(&self, other: &Operand) -> bool {
        self.name == other.name && self.index == other.index
    }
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
    /// Each name, and the offset from which it can be seen.
    values: Vec<(&'s str, usize)>,
    labels: FxHashMap<&'s str, Label>,
}

/// A name whose region has ended.
struct Former<'s> {
    name: &'s str,
    value: Value,
    seen_in: Span,
}

#[derive(Default)]
pub(super) struct Scopes<'s> {
    /// A lost name has no values.
    defined: FxHashMap<&'s str, SmallVec<[Value; 2]>>,
    /// Stand-ins for values that were used but not yet defined.
    awaited: FxHashMap<&'s str, Vec<(Operand<'s>, Value)>>,
    regions: Vec<RegionScope<'s>>,
    /// What an awaited name may have been meant for. It is kept only while there is one.
    former: Vec<Former<'s>>,
    /// The start of the latest op whose one result has no name, and that result.
    unnamed: Option<(Span, Value)>,
    /// Results that were named without their `%`.
    without_sigil: FxHashSet<&'s str>,
    /// The values that some use has stated another type for.
    mistyped: FxHashSet<Value>,
}

impl<'s> Parser<'s> {
    pub fn operand(&mut self) -> Result<Operand<'s>> {
        let start = self.here();
        let name = self.sigiled(b'%', "a value, such as %0")?;
        let mut index = 0;
        if self.peek() == b'#' && self.byte_at(1).is_ascii_digit() {
            // No op has so many results, so the error for that follows.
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

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.scopes.defined.contains_key(name)
    }

    pub(super) fn note_unnamed(&mut self, op: Span, result: Value) {
        self.scopes.unnamed = Some((op, result));
    }

    pub fn resolve(&mut self, operand: &Operand<'s>, ty: &Type) -> Result<Value> {
        let values = self.scopes.defined.get(operand.name);
        let (count, value) = (values.map(SmallVec::len), values.and_then(|values| values.get(operand.index).copied()));
        if let Some(value) = value.filter(|&value| self.module.type_of(value) == ty) {
            return Ok(value);
        }
        let stand_in = self.module.create_value(ty.clone(), Def::Pending);
        match (count, value) {
            (None, _) => self.scopes.awaited.entry(operand.name).or_default().push((*operand, stand_in)),
            (Some(0), _) => {}
            (Some(count), None) => self.record(no_such_result(operand, count))?,
            (_, Some(value)) => self.record_mistyped(operand, stand_in, value)?,
        }
        Ok(stand_in)
    }

    /// If the definition is the wrong one of the two, every use disagrees with it. So only the first is told.
    fn record_mistyped(&mut self, operand: &Operand, stand_in: Value, value: Value) -> Result {
        if let Some(spellings) = &mut self.spellings {
            spellings.mistyped_uses.push(MistypedUse { span: operand.span, stand_in, value });
        }
        // An op that has the wrong type for an operand is likely to have the wrong one for its result.
        let has_stand_in = |op: OpView| op.operands().any(|operand| matches!(operand.def(), Def::Pending));
        let follows =
            !self.scopes.mistyped.is_empty() && self.module.value(value).defining_op().is_some_and(has_stand_in);
        if !self.scopes.mistyped.insert(value) || follows {
            return Ok(());
        }
        let (used, defined) = (self.module.type_of(stand_in), self.module.type_of(value));
        let error = reason!(TypeMismatch, "{} is used as {used}, but it is {defined}", operand.name)
            .advise(Advice::UseType(defined.to_string()));
        self.record(self.with_definition(error.at(operand.span), value, "its definition"))
    }

    fn with_definition(&self, error: Reason, value: Value, text: &str) -> Reason {
        self.module.value(value).loc().into_iter().fold(error, |error, loc| error.label(loc.span, text))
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
        if let Some(earlier) = self.scopes.defined.get_mut(name).filter(|earlier| !earlier.is_empty()) {
            // Which of the two a later use means is not known, so the name is lost.
            let first = std::mem::take(earlier)[0];
            let error = reason!(Redefinition, "{name} is defined twice").help("give one of them another name");
            return self.record(self.with_definition(error.at(span), first, "the first definition"));
        }
        for (operand, stand_in) in self.scopes.awaited.remove(name).into_iter().flatten() {
            let Some(&value) = values.get(operand.index) else {
                self.record(no_such_result(&operand, values.len()))?;
                continue;
            };
            let (used, defined) = (self.module.type_of(stand_in), self.module.type_of(value));
            if used == defined {
                self.module.replace_all_uses(stand_in, value);
            } else if self.scopes.mistyped.insert(value) {
                let error = reason!(TypeMismatch, "{name} is defined as {defined}, but was used above as {used}");
                self.record(error.at(span).label(operand.span, "that use"))?;
            }
        }
        if let Some(spellings) = &mut self.spellings {
            let used_as =
                |index| if values.len() == 1 { name[1..].to_owned() } else { format!("{}#{index}", &name[1..]) };
            spellings.names.extend(values.iter().enumerate().map(|(index, &value)| (value, used_as(index))));
        }
        self.bind(name, values);
        Ok(())
    }

    fn bind(&mut self, name: &'s str, values: SmallVec<[Value; 2]>) {
        self.scopes.defined.insert(name, values);
        if let Some(region) = self.scopes.regions.last_mut() {
            region.values.push((name, self.previous_end));
        }
    }

    /// Takes a name for defined, although its definition could not be read.
    pub(super) fn lose(&mut self, name: &'s str) {
        if !self.scopes.defined.contains_key(name) {
            self.scopes.awaited.remove(name);
            self.bind(name, SmallVec::new());
        }
    }

    /// Loses a name that is defined.
    pub(super) fn forget_value(&mut self, name: &str) {
        self.scopes.defined.get_mut(name).into_iter().for_each(SmallVec::clear);
    }

    pub(super) fn lose_without_sigil(&mut self, name: &'s str) {
        self.scopes.without_sigil.insert(name);
    }

    /// Records each name that is used at or after `start`, and is still not defined. Its regions must have ended.
    pub(super) fn require_defined(&mut self, start: u32) -> Result {
        let mut undefined = Vec::new();
        self.scopes.awaited.retain(|_, uses| {
            let within = uses.split_off(uses.partition_point(|(operand, _)| operand.span.start < start));
            undefined.extend((!within.is_empty()).then_some(within));
            !uses.is_empty()
        });
        undefined.retain(|uses| !self.scopes.without_sigil.contains(&uses[0].0.name[1..]));
        for uses in &mut undefined {
            // An op's regions are read before its operands are resolved, and an op may be read in two syntaxes.
            uses.order_by_key(|(operand, _)| operand.span);
            uses.dedup_by_key(|(operand, _)| operand.span);
        }
        undefined.order_by_key(|uses| uses[0].0.span);
        for uses in undefined {
            let (operand, stand_in) = uses[0];
            let error = reason!(UndefinedValue, "{} is not defined", operand.name).at(operand.span);
            let error = error.repeated_at(uses[1..].iter().map(|(other, _)| other.span));
            self.record(self.with_nearest_value(error, &operand, stand_in, start))?;
        }
        if self.scopes.awaited.is_empty() {
            self.scopes.former.clear();
        }
        Ok(())
    }

    /// Of the values that the use can see and that have its type, advises the one with the nearest name. Where no name is
    /// near, that is the latest, and rather one that nothing uses.
    fn with_nearest_value(&self, error: Reason, operand: &Operand, stand_in: Value, start: u32) -> Reason {
        let within = self.scopes.former.iter().filter(|former| former.seen_in.start >= start);
        if let Some(hidden) = within.clone().find(|former| former.name == operand.name) {
            return self
                .with_definition(error, hidden.value, "a definition that only its own region can see")
                .help("yield the value from that region, and use the result of the op around it");
        }
        if let Some((op, result)) =
            self.scopes.unnamed.filter(|(op, _)| (start..operand.span.start).contains(&op.start))
            && self.module.type_of(result) == self.module.type_of(stand_in)
        {
            let words = format!("give that result the name {}", operand.name);
            let advice = Advice::replace(words, Span::point(op.start as usize), format!("{} = ", operand.name));
            return error.label(op, "an op whose result has no name").advise(advice);
        }
        let visible = within.filter(|former| former.seen_in.range().contains(&(operand.span.start as usize)));
        let ranked = visible.filter_map(|former| {
            let value = self.module.value(former.value);
            let slips = typo_distance(operand.name, former.name);
            let has_other_type = value.ty() != self.module.type_of(stand_in);
            // Any two short names are near each other.
            let is_likely = !has_other_type || (slips.is_some() && operand.name.len() > 4);
            let distance = (slips.is_none(), has_other_type, slips, value.is_used(), Reverse(former.seen_in.start));
            is_likely.then_some((distance, former.name))
        });
        ranked.min().into_iter().fold(error, |error, (_, meant)| error.rename(operand.name, meant))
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
        let twice = || reason!(Redefinition, "the block {name} is defined twice").at(span);
        label.awaited.take().map(|_| label.block).ok_or_else(twice)
    }

    pub(super) fn enter_scope(&mut self) {
        self.scopes.regions.push(RegionScope::default());
    }

    pub(super) fn leave_scope(&mut self) -> Result {
        let Some(region) = self.scopes.regions.pop() else { return Ok(()) };
        for (name, start) in region.values {
            if let Some(&[value]) = self.scopes.defined.remove(name).as_deref()
                && !self.scopes.awaited.is_empty()
            {
                self.scopes.former.push(Former { name, value, seen_in: (start..self.position).into() });
            }
        }
        let mut undefined: Vec<_> = region.labels.iter().filter_map(|(name, it)| Some((it.awaited?, *name))).collect();
        undefined.order();
        for (span, name) in undefined {
            self.recovery.has_broken_blocks = true;
            let defined = region.labels.iter().filter(|(_, label)| label.awaited.is_none()).map(|(name, _)| *name);
            let error = reason!(UndefinedBlock, "the block {name} is not defined in this region");
            self.record(error.at(span).suggest(name, defined))?;
        }
        Ok(())
    }
}

fn no_such_result(operand: &Operand, count: usize) -> Reason {
    let (name, index) = (operand.name, operand.index);
    reason!(UndefinedValue, "{name} has only {}, so there is no #{index}", counted(count, "value")).at(operand.span)
}
