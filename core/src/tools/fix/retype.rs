//! Gives a value another type in the user's own text, and carries that on through all that uses it: ops, the signature of
//! a function that returns it, and the calls of that function.

use super::draft::Draft;
use crate::diagnostic::{Replacement, Span};
use crate::dialects::{self, GRAMMAR, func};
use crate::ir::{Module, Op, OpView, Type, Value};
use crate::text;
use rustc_hash::FxHashMap;

/// Each round carries types through one more level of calls.
const MOST_ROUNDS: usize = 8;

/// For the first result of the op at that place.
pub fn result(draft: &Draft, op: Span, spelled: &str) -> Option<Vec<Replacement>> {
    let mut retyping = Retyping::of(draft);
    let value = draft.op_at(op)?.results().next()?.id;
    retyping.set(value, text::parse_type(spelled, &GRAMMAR).ok()?);
    retyping.replacements()
}

/// For the value of the use at that place, and all its uses that state another type.
pub fn uses(draft: &Draft, operand: Span) -> Option<Vec<Replacement>> {
    let mistyped = &draft.spellings.mistyped_uses;
    let value = mistyped.iter().find(|used| used.span == operand)?.value;
    let mut retyping = Retyping::of(draft);
    for used in mistyped.iter().filter(|used| used.value == value) {
        retyping.set(used.stand_in, draft.written.type_of(value).clone());
    }
    retyping.replacements()
}

/// For the function that the `return` at that place ends.
pub fn function(draft: &Draft, terminator: Span) -> Option<Vec<Replacement>> {
    let (mut retyping, terminator) = (Retyping::of(draft), draft.op_at(terminator)?);
    retyping.results.insert(terminator.parent()?.id, terminator.operand_types().cloned().collect());
    retyping.replacements()
}

struct Retyping<'d> {
    draft: &'d Draft<'d>,
    /// The upgraded module, with the new types.
    module: Module,
    /// The functions that are to have other results.
    results: FxHashMap<Op, Vec<Type>>,
}

impl<'d> Retyping<'d> {
    fn of(draft: &'d Draft) -> Self {
        Self { draft, module: draft.upgraded.clone(), results: FxHashMap::default() }
    }

    fn set(&mut self, value: Value, ty: Type) {
        dialects::carry_type(&mut self.module, value, ty);
    }

    /// What the text is to state for a value that it has.
    fn type_of(&self, value: Value) -> &Type {
        let is_changed = self.module.type_of(value) != self.draft.upgraded.type_of(value);
        if is_changed { self.module.type_of(value) } else { self.draft.written.type_of(value) }
    }

    fn replacements(mut self) -> Option<Vec<Replacement>> {
        let written = &self.draft.written;
        let ops: Vec<_> = written.preorder(written.root).into_iter().map(|op| written.op(op)).collect();
        for _ in 0..MOST_ROUNDS {
            if !self.carry_through_calls(&ops) {
                break;
            }
        }
        let mut replacements = Vec::new();
        for op in ops {
            let (old, new): (Vec<_>, Vec<_>) = match self.results.get(&op.id) {
                Some(results) => {
                    let signature = func::signature(op).ok()?;
                    let with_inputs = |results| signature.inputs.iter().chain(results).collect();
                    (with_inputs(&signature.results), with_inputs(results))
                }
                None => op.operands().chain(op.results()).map(|value| (value.ty(), self.type_of(value.id))).unzip(),
            };
            if old != new {
                replacements.extend(self.respelled(op, &old, &new)?);
            }
        }
        Some(replacements)
    }

    /// Says whether the results of any call have changed.
    fn carry_through_calls(&mut self, ops: &[OpView]) -> bool {
        for terminator in ops.iter().filter(|op| op.is(func::RETURN)) {
            let types: Vec<_> = terminator.operands().map(|operand| self.type_of(operand.id).clone()).collect();
            if let Some(function) = terminator.parent().filter(|_| !terminator.operand_types().eq(&types)) {
                self.results.insert(function.id, types);
            }
        }
        let mut has_changed = false;
        for &call in ops.iter().filter(|op| op.is(func::CALL)) {
            let callee = call.attr("callee").and_then(|name| dialects::find_symbol(call, name.as_symbol()?));
            let Some(types) = callee.and_then(|callee| self.results.get(&callee.id)).cloned() else { continue };
            for (result, ty) in call.results().zip(types) {
                if *self.module.type_of(result.id) != ty {
                    self.set(result.id, ty);
                    has_changed = true;
                }
            }
        }
        has_changed
    }

    /// Most ops spell the types of all their operands and results in a row. For the others, each old type is replaced
    /// wherever the op has it.
    fn respelled(&self, op: OpView, old: &[&Type], new: &[&Type]) -> Option<Vec<Replacement>> {
        // Attributes state other types than tensors so often that those count only where one of them changes.
        let only_tensors = old.iter().zip(new).all(|(old, new)| old == new || old.is_tensor());
        let counts = |ty: &Type| ty.is_tensor() || !only_tensors;
        let spelled = self.draft.spellings.types.get(&op.span())?;
        let spelled: Vec<_> = spelled.iter().filter(|(_, ty)| counts(ty)).cloned().collect();
        let pairs: Vec<_> = old.iter().zip(new).filter(|(old, _)| counts(old)).collect();
        let mut rows = spelled.windows(pairs.len().max(1));
        let is_the_row = |row: &&[(Span, Type)]| row.iter().map(|(_, ty)| ty).eq(pairs.iter().map(|(old, _)| **old));
        // A function's signature comes before its attributes and blocks, and that of any other op after them.
        let row = if self.results.contains_key(&op.id) { rows.find(is_the_row) } else { rows.rfind(is_the_row) };
        let replacement = |span: Span, ty: &Type| Replacement { span, text: ty.to_string() };
        Some(match row {
            Some(row) => {
                let changed = row.iter().zip(&pairs).filter(|(_, (old, new))| old != new);
                changed.map(|((span, _), (_, new))| replacement(*span, new)).collect()
            }
            None => {
                let changes: FxHashMap<_, _> =
                    pairs.iter().filter(|(old, new)| old != new).map(|(old, new)| (**old, **new)).collect();
                spelled.iter().filter_map(|(span, ty)| Some(replacement(*span, changes.get(ty)?))).collect()
            }
        })
    }
}
