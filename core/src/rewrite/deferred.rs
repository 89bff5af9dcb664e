//! Replacement during a conversion. A replaced op stays, with its users, until the conversion ends, so folders and
//! rules see the ops that they expect around their own. That decides what folds, and so what is printed.

use super::Rewriter;
use crate::dialects::builtin;
use crate::ir::{Op, Opcode, Type, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

const CAST: Opcode = builtin::UNREALIZED_CONVERSION_CAST;

#[derive(Default)]
pub(super) struct Deferred {
    replaced: IndexSet<Op, FxBuildHasher>,
    successor: FxHashMap<Value, Value>,
    /// The casts that bridge a change of type, by the value that they cast and the type that they give.
    casts: indexmap::IndexMap<(Value, Type), Op, FxBuildHasher>,
}

impl Deferred {
    pub(super) fn replace(&mut self, op: Op, results: &[Value], values: &[Value]) {
        self.replaced.insert(op);
        self.successor.extend(results.iter().copied().zip(values.iter().copied()).filter(|(old, new)| old != new));
    }
}

impl Rewriter {
    /// What has taken a value's place so far in this conversion; the value itself if nothing has.
    pub fn latest(&self, value: Value) -> Value {
        let Some(deferred) = &self.deferred else { return value };
        let chain = std::iter::successors(Some(value), |value| deferred.successor.get(value).copied());
        chain.take(deferred.successor.len() + 1).last().unwrap_or(value)
    }

    /// [`Self::latest`] as a `ty`, through a cast if it is not one. A rule that changes types takes its operands this
    /// way, and may then replace results by values of other types: the casts that do not cancel stay.
    pub fn converted(&mut self, value: Value, ty: &Type) -> Value {
        let latest = self.latest(value);
        if self.module.type_of(latest) == ty {
            return latest;
        }
        let key = (latest, ty.clone());
        let known = self.deferred.as_ref().and_then(|deferred| deferred.casts.get(&key).copied());
        let cast = known.filter(|&cast| self.view(cast).block().is_some());
        let cast = cast.unwrap_or_else(|| {
            self.at(self.point_after(latest), |rw| rw.op(CAST).operands(&[latest]).result(ty).build())
        });
        self.deferred.iter_mut().for_each(|deferred| _ = deferred.casts.insert(key.clone(), cast));
        self.view(cast).result(0).id
    }

    /// Whether the op is gone, or will be when the conversion ends.
    pub(super) fn is_replaced(&self, op: Op) -> bool {
        let view = self.view(op);
        let doomed = |op: Op| self.deferred.as_ref().is_some_and(|deferred| deferred.replaced.contains(&op));
        (view.block().is_none() && op != self.module.root)
            || doomed(op)
            || view.ancestors().any(|outer| doomed(outer.id))
    }

    /// Ends a conversion: redirects the users of replaced ops, erases those ops, and drops the casts that cancel.
    pub(super) fn commit(&mut self) {
        let replaced: Vec<Op> = self.deferred.iter().flat_map(|deferred| &deferred.replaced).copied().collect();
        let outer = self.cause;
        for &op in &replaced {
            self.cause.1 = op;
            for result in self.view(op).result_ids() {
                if self.latest(result) != result && self.value(result).users().any(|user| !self.is_replaced(user.id)) {
                    let value = self.converted(result, &self.type_of(result));
                    self.module.replace_all_uses(result, value);
                }
            }
        }
        self.cause = outer;
        replaced.into_iter().for_each(|op| self.module.erase(op));

        let casts = self.deferred.take().unwrap_or_default().casts;
        for &cast in casts.values() {
            let (input, output) = (self.view(cast).operand(0), self.view(cast).result(0));
            let earlier = std::iter::successors(Some(input), |value| {
                Some(value.defined_by(CAST).filter(|op| op.operands().len() == 1)?.operand(0))
            });
            if let Some(same) = earlier.take(casts.len() + 1).find(|value| value.ty() == output.ty()) {
                self.module.replace_all_uses(output.id, same.id);
            }
        }
        for &cast in casts.values().rev().chain(casts.values()) {
            if self.view(cast).block().is_some() && self.view(cast).is_dead() {
                self.erase(cast);
            }
        }
    }
}
