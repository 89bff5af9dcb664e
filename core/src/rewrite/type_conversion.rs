//! Changes the types of values, and builds the casts that join what has changed to what has not.
//!
//! As in MLIR, a *target* cast takes a value to its converted type, and a *source* cast takes it back to the type that
//! unconverted users expect. Each cast is made once, right after the definition of its value, and a cast of a cast
//! back to the first type is never made at all.
//!
//! The conversion driver hands a [`TypeConversion`] to its rules. A pass that retypes in place makes one of its own.

use super::Rewriter;
use crate::dialects::builtin::UNREALIZED_CONVERSION_CAST as CAST;
use crate::dialects::func::signature;
use crate::ir::{Attr, Block, Op, OpView, Type, Value};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Builds what gives a value as one of that type.
pub type Materialize = fn(&mut Rewriter, Value, &Type) -> Value;

pub struct TypeConverter {
    /// `None` for a type that stays as it is.
    pub convert: fn(&Type) -> Option<Type>,
    pub to_target: Materialize,
    pub to_source: Materialize,
}

impl TypeConverter {
    pub const KEEP: Self = Self::new(|_| None);

    /// Casts both ways with `builtin.unrealized_conversion_cast`.
    pub const fn new(convert: fn(&Type) -> Option<Type>) -> Self {
        Self { convert, to_target: unrealized_cast, to_source: unrealized_cast }
    }

    pub fn converted(&self, ty: &Type) -> Type {
        (self.convert)(ty).unwrap_or_else(|| ty.clone())
    }

    pub fn changes(&self, ty: &Type) -> bool {
        (self.convert)(ty).is_some()
    }

    /// Whether the type of an operand or of a result would change.
    pub fn changes_op(&self, op: OpView) -> bool {
        op.operand_types().chain(op.result_types()).any(|ty| self.changes(ty))
    }

    /// The type that a function would get, if that is another than it has.
    pub fn converted_signature(&self, function: OpView) -> Option<Type> {
        let old = signature(function).ok().filter(|_| function.is_function())?;
        let all = |types: &[Type]| types.iter().map(|ty| self.converted(ty)).collect();
        let changes = old.inputs.iter().chain(&old.results).any(|ty| self.changes(ty));
        changes.then(|| Type::function(all(&old.inputs), all(&old.results)))
    }
}

fn unrealized_cast(rw: &mut Rewriter, value: Value, ty: &Type) -> Value {
    rw.op(CAST).operands(&[value]).result(ty).value()
}

/// One conversion under way.
pub struct TypeConversion {
    converter: &'static TypeConverter,
    /// What stands for the results of the ops that the driver has yet to remove.
    replacements: FxHashMap<Value, Value>,
    /// By the value that they cast and the type that they give.
    casts: IndexMap<(Value, Type), Value, FxBuildHasher>,
    /// The value that each of those casts was given.
    inputs: FxHashMap<Value, Value>,
}

impl TypeConversion {
    pub fn new(converter: &'static TypeConverter) -> Self {
        let (replacements, casts, inputs) = Default::default();
        Self { converter, replacements, casts, inputs }
    }

    /// What stands for a value now, in the converted type.
    pub fn target(&mut self, rw: &mut Rewriter, value: Value) -> Value {
        let ty = self.converter.converted(&rw.type_of(value));
        self.cast(rw, self.latest(value), &ty, self.converter.to_target)
    }

    /// What stands for a value now, in a type that it had before the conversion.
    pub fn source(&mut self, rw: &mut Rewriter, value: Value, ty: &Type) -> Value {
        self.cast(rw, self.latest(value), ty, self.converter.to_source)
    }

    fn cast(&mut self, rw: &mut Rewriter, value: Value, ty: &Type, materialize: Materialize) -> Value {
        let known = [Some(&value), self.inputs.get(&value), self.casts.get(&(value, ty.clone()))];
        // A cast is gone again if the rule that asked for it has declined.
        let fits = |known: &&Value| rw.value(**known).ty() == ty && rw.value(**known).block().is_some();
        if let Some(&known) = known.into_iter().flatten().find(fits) {
            return known;
        }
        let cast = rw.at(rw.point_after(value), |rw| materialize(rw, value, ty));
        self.casts.insert((value, ty.clone()), cast);
        self.inputs.insert(cast, value);
        cast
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

/// For the conversion driver.
impl TypeConversion {
    /// What has taken a value's place so far; the value itself if nothing has.
    pub(super) fn latest(&self, value: Value) -> Value {
        let chain = std::iter::successors(Some(value), |value| self.replacements.get(value).copied());
        chain.take(self.replacements.len() + 1).last().unwrap_or(value)
    }

    pub(super) fn replace(&mut self, old: Value, new: Value) {
        if old != new {
            self.replacements.insert(old, new);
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
