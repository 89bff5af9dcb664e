//! Changes the types of values, and builds the casts that join what has changed to what has not.
//!
//! As in MLIR, a *target* cast takes a value to its converted type, and a *source* cast takes it back to the type that
//! unconverted users expect. Each cast is made once, right after the definition of its value, and a cast of a cast
//! back to the first type is never made at all.
//!
//! A block's argument may become several. They are put together again where the whole is first needed, and only if
//! something still needs it when the conversion ends.
//!
//! The conversion driver hands a [`TypeConversion`] to its rules. A pass that retypes in place makes one of its own.

use super::Rewriter;
use super::type_converter::{ArgumentForm, Materialize, Pack, TypeConverter};
use crate::diagnostic::Result;
use crate::dialects::builtin::UNREALIZED_CONVERSION_CAST as CAST;
use crate::ir::{Attr, Block, Marks, Op, OpView, Table, Type, Value};
use cranelift_entity::packed_option::PackedOption;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;

/// One conversion under way.
pub struct TypeConversion {
    converter: &'static TypeConverter,
    /// The results and the arguments that the driver has yet to remove, in the order of their going.
    replaced: Vec<Value>,
    /// What stands for each of them.
    replacements: Table<Value, PackedOption<Value>>,
    /// The arguments that have become others, which have to be packed. Each is its own replacement.
    spread: FxHashMap<Value, (Vec<Value>, Pack)>,
    /// By the value that they cast and the type that they give.
    casts: IndexMap<(Value, Type), Value, FxBuildHasher>,
    /// The value that each of those casts was given.
    inputs: FxHashMap<Value, Value>,
    /// The cast that was last made of a value.
    last_casts: FxHashMap<Value, Value>,
    /// What the converter has made of shaped types, which are costly to convert.
    shaped_types: RefCell<FxHashMap<Type, Option<Type>>>,
}

impl TypeConversion {
    pub fn new(converter: &'static TypeConverter) -> Self {
        let (replaced, replacements, spread, casts, inputs, last_casts, shaped_types) = Default::default();
        Self { converter, replaced, replacements, spread, casts, inputs, last_casts, shaped_types }
    }

    fn convert(&self, ty: &Type) -> Option<Type> {
        if ty.shaped().is_none() {
            return (self.converter.convert)(ty);
        }
        self.shaped_types.borrow_mut().entry(ty.clone()).or_insert_with(|| (self.converter.convert)(ty)).clone()
    }

    pub fn converted(&self, ty: &Type) -> Type {
        self.convert(ty).unwrap_or_else(|| ty.clone())
    }

    /// What a type becomes, or why it can neither be converted nor stay.
    pub fn try_converted(&self, ty: &Type) -> Result<Type> {
        match self.convert(ty) {
            Some(converted) => Ok(converted),
            None => self.converter.admit.map_or(Ok(()), |admit| admit(ty)).map(|()| ty.clone()),
        }
    }

    /// What stands for a value now, in the converted type.
    pub fn target(&mut self, rw: &mut Rewriter, value: Value) -> Value {
        let ty = self.converted(rw.value(value).ty());
        self.cast(rw, self.latest(value), &ty, self.converter.to_target)
    }

    /// What stands for each of an op's operands now, in the converted types.
    pub fn operands(&mut self, rw: &mut Rewriter, op: Op) -> Vec<Value> {
        rw.view(op).operand_ids().into_iter().map(|operand| self.target(rw, operand)).collect()
    }

    /// What stands for a value now, in a type that it had before the conversion.
    pub fn source(&mut self, rw: &mut Rewriter, value: Value, ty: &Type) -> Value {
        self.cast(rw, self.latest(value), ty, self.converter.to_source)
    }

    fn cast(&mut self, rw: &mut Rewriter, value: Value, ty: &Type, materialize: Materialize) -> Value {
        let value = self.whole(rw, value);
        if rw.value(value).ty() == ty && rw.value(value).block().is_some() {
            return value;
        }
        let known = [self.inputs.get(&value), self.casts.get(&(value, ty.clone()))];
        // A cast is gone again if the rule that asked for it has declined.
        let fits = |known: &&Value| rw.value(**known).ty() == ty && rw.value(**known).block().is_some();
        if let Some(&known) = known.into_iter().flatten().find(fits) {
            return known;
        }
        let cast = rw.at(rw.point_after(value), |rw| materialize(rw, value, ty));
        self.casts.insert((value, ty.clone()), cast);
        self.inputs.insert(cast, value);
        self.last_casts.insert(value, cast);
        cast
    }

    /// For an argument that was spread, a cast of its parts, which holds the place where they may come to be packed.
    fn whole(&mut self, rw: &mut Rewriter, value: Value) -> Value {
        let Some((parts, _)) = self.spread.get(&value) else { return value };
        let key = (value, self.converted(rw.value(value).ty()));
        if let Some(&known) = self.casts.get(&key).filter(|&&known| rw.value(known).block().is_some()) {
            return known;
        }
        let whole = rw.at(rw.point_after(value), |rw| rw.op(CAST).operands(parts).result(&key.1).value());
        self.casts.insert(key, whole);
        whole
    }

    /// The casts that were made, in their order, each as the value that it takes and the one that it gives.
    pub fn casts(&self) -> impl DoubleEndedIterator<Item = (Value, Value)> {
        self.casts.iter().map(|((input, _), &cast)| (*input, cast))
    }
}

/// Retyping in place. The users for which `keeps_old_type` holds get a source cast, and the others see the new type.
impl TypeConversion {
    fn convert_value(&mut self, rw: &mut Rewriter, value: Value, keeps_old_type: &impl Fn(OpView) -> bool) {
        let (old, module) = (rw.type_of(value), rw.module());
        let Some(new) = (self.converter.convert)(&old) else { return };
        let uses: Vec<_> = module.uses(value).filter(|&used| keeps_old_type(module.op(module.user(used).0))).collect();
        rw.set_type(value, new);
        for used in uses {
            let cast = self.source(rw, value, &old);
            rw.redirect(used, cast);
        }
    }

    /// Converts those of a block's arguments that are `chosen`. The branches to it are left to the caller.
    pub fn convert_block(
        &mut self,
        rw: &mut Rewriter,
        block: Block,
        chosen: impl Fn(Value) -> bool,
        keeps_old_type: &impl Fn(OpView) -> bool,
    ) {
        for argument in rw.module().arguments(block).to_vec().into_iter().filter(|&argument| chosen(argument)) {
            self.convert_value(rw, argument, keeps_old_type);
        }
    }

    /// Converts all that an op defines: a function's signature, the arguments of its blocks, and its results.
    pub fn convert_op(&mut self, rw: &mut Rewriter, op: Op, keeps_old_type: &impl Fn(OpView) -> bool) {
        if let Some(signature) = self.converter.converted_signature(rw.view(op)) {
            rw.set_attr(op, "function_type", Attr::Type(signature));
        }
        let blocks = rw.view(op).regions().iter().flat_map(|&region| rw.module().blocks(region));
        for block in blocks.copied().collect::<Vec<_>>() {
            self.convert_block(rw, block, |_| true, keeps_old_type);
        }
        rw.view(op).result_ids().into_iter().for_each(|result| self.convert_value(rw, result, keeps_old_type));
    }
}

/// Giving a block other arguments, for a rule of the conversion driver. The users of the old ones keep them until the
/// conversion ends.
impl TypeConversion {
    /// Gives a block the arguments that `forms` has for each of its own.
    pub fn change_arguments(&mut self, rw: &mut Rewriter, block: Block, forms: Vec<ArgumentForm>) {
        let mut arguments = Vec::new();
        for (old, form) in rw.module.arguments(block).to_vec().into_iter().zip(forms) {
            let loc = rw.value(old).loc().cloned().unwrap_or_default();
            let mut add = |ty| rw.module.add_argument(block, ty, loc.clone());
            match form {
                ArgumentForm::One(ty) => {
                    let new = add(ty);
                    self.replace(old, new);
                    arguments.push(new);
                }
                ArgumentForm::Spread(types, pack) => {
                    let parts: Vec<_> = types.into_iter().map(add).collect();
                    arguments.extend(&parts);
                    self.set_replacement(old, old);
                    self.spread.insert(old, (parts, pack));
                }
            }
        }
        rw.set_arguments(block, &arguments);
    }
}

/// For the conversion driver.
impl TypeConversion {
    /// See [`TypeConverter::admit`].
    pub(super) fn prepare(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        if self.converter.admit.is_none() {
            return Ok(());
        }
        let count = rw.view(op).operands().len();
        for index in 0..count {
            let operand = rw.view(op).operand(index).id;
            let ty = self.try_converted(rw.value(operand).ty())?;
            self.cast(rw, self.latest(operand), &ty, self.converter.to_target);
        }
        Ok(())
    }

    /// The values that have been replaced, in that order.
    pub(super) fn replaced(&self) -> Vec<Value> {
        self.replaced.clone()
    }

    /// Those of them that had taken another's place.
    pub(super) fn replaced_again(&self) -> Marks<Value> {
        let mut again = Marks::default();
        for new in self.replaced.iter().filter_map(|&old| self.successor(old)) {
            if self.replacements.get(new).is_some() {
                again.insert(new);
            }
        }
        again
    }

    /// What the remaining users of a replaced value get. As in MLIR, a new cast starts from the last one, if there is one.
    pub(super) fn in_old_type(&mut self, rw: &mut Rewriter, value: Value) -> Value {
        let (ty, latest) = (rw.type_of(value), self.whole(rw, self.latest(value)));
        let exists = |cast: &Value| rw.value(*cast).block().is_some();
        let mut from = latest;
        while rw.value(from).ty() != &ty
            && let Some(cast) = self.last_casts.get(&from).copied().filter(exists)
        {
            from = cast;
        }
        self.cast(rw, from, &ty, self.converter.to_source)
    }

    /// The casts that stand for spread arguments, each with the argument, its parts, and how to pack them.
    pub(super) fn wholes(&self) -> impl Iterator<Item = (Value, Value, &(Vec<Value>, Pack))> {
        self.casts().filter_map(|(argument, whole)| Some((whole, argument, self.spread.get(&argument)?)))
    }

    /// What has taken a value's place so far; the value itself if nothing has.
    pub(super) fn latest(&self, value: Value) -> Value {
        let chain = std::iter::successors(Some(value), |&value| self.successor(value));
        chain.take(self.replaced.len() + 1).last().unwrap_or(value)
    }

    /// The other value that has taken this one's place, and may since have lost it.
    fn successor(&self, value: Value) -> Option<Value> {
        self.replacements.get(value).expand().filter(|&next| next != value)
    }

    pub(super) fn replace(&mut self, old: Value, new: Value) {
        if old != new {
            self.set_replacement(old, new);
        }
    }

    fn set_replacement(&mut self, old: Value, new: Value) {
        if self.replacements.set(old, new.into()).is_none() {
            self.replaced.push(old);
        }
    }

    /// Drops those of its casts that undo earlier unrealized ones, and those that nothing uses.
    pub(super) fn reconcile(&self, rw: &mut Rewriter) {
        for (_, cast) in self.casts() {
            let cast = rw.value(cast);
            let earlier = std::iter::successors(Some(cast), |value| {
                Some(value.defined_by(CAST).filter(|op| op.operands().len() == 1)?.operand(0))
            });
            if let Some(same) = earlier.skip(1).take(self.casts.len() + 1).find(|value| value.ty() == cast.ty()) {
                rw.module.replace_all_uses(cast.id, same.id);
            }
        }
        for (_, cast) in self.casts().rev().chain(self.casts()) {
            if let Some(unused) = rw.value(cast).defining_op().filter(|op| op.block().is_some() && op.is_dead()) {
                rw.erase_unused(unused.id);
            }
        }
    }
}
