//! `affine-scalrep`, or *scalar replacement*: uses a value that is at hand in place of a trip through memory.
//!
//! ```text
//! affine.store %x, %a[%i]
//! %y = affine.load %a[%i]      =>      use(%x)      // and %a goes, if nothing else reads it
//! use(%y)
//! ```
//!
//! Each step pairs two accesses that name one buffer with equal subscripts, and asks [`Between`] what may come between.

mod between;
mod layout;

use super::dependence::{Meeting, Sight, Touch};
use super::judged::{Verdict, apply_judged};
use crate::diagnostic::{Reason, Result, Severity, ensure, reason};
use crate::dialects::affine::Access;
use crate::dialects::memref;
use crate::ir::{AffineExpr, Effects, Module, Op, Value};
use crate::known_faults::STORED_BUFFER_IS_DROPPED;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use between::{Between, analysis_scope, subscripts};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

const FORWARD_STORE: Rule =
    Rule::step("forward_store", "Replaces a load by the value that was last stored to its element.");
const ERASE_OVERWRITTEN_STORE: Rule =
    Rule::step("erase_overwritten_store", "Erases a store whose element is stored to again before anything reads it.");
const ERASE_UNREAD_BUFFER: Rule =
    Rule::step("erase_unread_buffer", "Erases an allocation with its stores, once all its loads have been replaced.");
const REUSE_LOAD: Rule =
    Rule::step("reuse_load", "Replaces a load by an earlier load of its element, if nothing writes that in between.");

pub static PASS: Pass = Pass {
    name: "affine-scalrep",
    title: "AffineScalarReplacement",
    doc: "Replaces affine loads by what was just stored or loaded, and erases the stores and buffers that nothing reads.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[FORWARD_STORE, ERASE_OVERWRITTEN_STORE, ERASE_UNREAD_BUFFER, REUSE_LOAD]],
    run,
};

/// A buffer with subscripts. Two accesses have the same one if they touch the same element whenever both run in one turn.
type Element = (Value, Vec<AffineExpr>);

fn element_of(module: &Module, access: &Access) -> Element {
    (access.buffer, subscripts(module, &access.indices))
}

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let relieved = replace_loads(rw, function, Source::Store)?;
    erase_overwritten_stores(rw, function)?;
    relieved.into_iter().try_for_each(|buffer| erase_if_unread(rw, buffer))?;
    replace_loads(rw, function, Source::Load).map(drop)
}

/// The kind of access from which a load is to take its value.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Store,
    Load,
}

/// Gives the buffers that have lost a load.
fn replace_loads(rw: &mut Rewriter, function: Op, source: Source) -> Result<IndexSet<Value>> {
    let between = Between::within(rw.view(function), Effects::WRITES);
    let rule = if source == Source::Store { &FORWARD_STORE } else { &REUSE_LOAD };
    let (mut sources, mut relieved) = (FxHashMap::<Element, Vec<Op>>::default(), IndexSet::new());
    // A replaced load stays until the end, so that the next need look back only as far as that one.
    let mut replaced = IndexMap::<Op, Value>::new();
    for &op in &between.layout.ops {
        let Some(access) = Access::of(rw.view(op)) else { continue };
        let earlier = sources.entry(element_of(rw.module(), &access)).or_default();
        // Only the nearest can serve: whatever is in its way is also in the way of those before it.
        let nearest = if access.is_store() { None } else { between.layout.last_dominating(rw.view(op), earlier) };
        earlier.extend((access.is_store() == (source == Source::Store)).then_some(op));
        let Some(from) = nearest else { continue };
        let (value, reaches) = match source {
            Source::Store => (rw.view(from).operand(0).id, ensure_reaches(rw, from, op)),
            Source::Load => (replaced.get(&from).copied().unwrap_or(rw.view(from).result(0).id), Ok(())),
        };
        let verdict = reaches.and_then(|()| judge(rw, &between, from, op));
        apply_judged(rw, op, rule, verdict, |rw| {
            rw.replace_all_uses(rw.view(op).result(0).id, value);
            replaced.insert(op, value);
            relieved.insert(access.buffer);
            Ok(())
        })?;
    }
    for (load, value) in replaced {
        rw.working_on(load, rule, |rw| rw.replace(load, &[value]))?;
    }
    Ok(relieved)
}

fn judge(rw: &mut Rewriter, between: &Between, first: Op, second: Op) -> Verdict {
    between.judge(rw.module(), first, second).unwrap_or_else(|beyond| Err(tell_beyond(rw, second, beyond)))
}

/// MLIR forwards a store only where its analysis finds that the load depends on it.
fn ensure_reaches(rw: &mut Rewriter, store: Op, load: Op) -> Result {
    let views = [store, load].map(|op| rw.view(op));
    ensure!(
        analysis_scope(views[0]) == analysis_scope(views[1]),
        "a branch, or a region that is not affine, lies between it and the store to its element"
    );
    let [Some(first), Some(second)] = views.map(Touch::of) else { return Err(reason!("it has no subscripts")) };
    let meeting = Meeting::of([&first, &second], None, rw.module(), Sight::Mlir22);
    let reaches = meeting.and_then(|meeting| meeting.map_or(Ok(false), |it| it.is_possible()));
    ensure!(reaches.map_err(|beyond| tell_beyond(rw, load, beyond))?, "it never runs");
    Ok(())
}

fn tell_beyond(rw: &mut Rewriter, op: Op, beyond: Reason) -> Reason {
    let remark = reason!("{} leaves this element in memory, and MLIR may do more", PASS.name);
    let at = rw.view(op).span();
    rw.tell(Severity::Remark, remark.note(beyond.message()).at(at));
    beyond
}

fn erase_overwritten_stores(rw: &mut Rewriter, function: Op) -> Result {
    let between = Between::within(rw.view(function), Effects::READS);
    let mut groups = IndexMap::<_, Vec<Op>>::new();
    for view in between.layout.ops.iter().map(|&op| rw.view(op)) {
        if let Some(store) = Access::of(view).filter(Access::is_store) {
            let region = view.block().and_then(|block| view.module.region_of(block));
            groups.entry((region, element_of(view.module, &store))).or_default().push(store.op);
        }
    }
    for stores in groups.into_values() {
        for (position, &store) in stores.iter().enumerate() {
            let mut later = stores[position + 1..].iter().copied();
            let Some(next) = later.find(|&next| layout::always_follows(rw.view(store), rw.view(next))) else {
                continue;
            };
            let verdict = judge(rw, &between, store, next);
            apply_judged(rw, store, &ERASE_OVERWRITTEN_STORE, verdict, |rw| {
                rw.erase(store);
                Ok(())
            })?;
        }
    }
    Ok(())
}

fn erase_if_unread(rw: &mut Rewriter, buffer: Value) -> Result {
    let view = rw.value(buffer);
    let Some(allocation) = view.defining_op().filter(|op| op.effects() == Effects::ALLOCATES).map(|op| op.id) else {
        return Ok(());
    };
    let stored = |user| Access::of(user).and_then(|access| access.stored);
    let verdict = match view.users().find(|&user| stored(user).is_none() && !user.is(memref::DEALLOC)) {
        Some(user) => Err(reason!("'{}' still uses it", user.name())),
        None => Ok(view.users().any(|user| stored(user) == Some(buffer)).then_some(&STORED_BUFFER_IS_DROPPED)),
    };
    let users: Vec<_> = view.users().map(|user| user.id).collect();
    let erase_all = |rw: &mut Rewriter| {
        users.into_iter().chain([allocation]).for_each(|op| rw.erase(op));
        Ok(())
    };
    apply_judged(rw, allocation, &ERASE_UNREAD_BUFFER, verdict, erase_all)
}
