//! Which site of a stage stands for which site of the stage before.
//!
//! A site may lack an heir, and several may share one. A pair that is listed must hold equal values in a right pass, so
//! where that is in doubt the pair is left out, and the values further on are the evidence.

use crate::dialects::bufferization::gives_empty_tensor;
use crate::dialects::{affine, linalg, memref};
use crate::eval::{Site, changed_buffers, is_malloc, is_nest};
use crate::ir::{Def, Module, Op, OpView, Value, ValueView};
use crate::stages::origins::{Origins, is_in};
use rustc_hash::{FxHashMap, FxHashSet};

/// How the ops of two stages are known to be related.
pub enum Lineage<'a> {
    Logged(&'a Origins),
    /// The stages have the same ops, wired alike, and differ only in attributes.
    Twins {
        heirs: FxHashMap<Value, Value>,
        sources: FxHashMap<Op, Op>,
    },
}

impl Lineage<'_> {
    pub fn of_twins([before, after]: [&Module; 2]) -> Option<Self> {
        let [old_ops, new_ops] = [before, after].map(|module| module.preorder(module.root));
        let pairs = old_ops.iter().zip(&new_ops).map(|(&old, &new)| (before.op(old), after.op(new)));
        let heirs: FxHashMap<_, _> =
            pairs.clone().flat_map(|(old, new)| defined_by(old).into_iter().zip(defined_by(new))).collect();
        let are_alike = |(old, new): (OpView, OpView)| {
            let operands = old.operands().map(|operand| heirs.get(&operand.id).copied());
            old.name() == new.name()
                && old.result_types().eq(new.result_types())
                && operands.eq(new.operands().map(|operand| Some(operand.id)))
        };
        (old_ops.len() == new_ops.len() && pairs.clone().all(are_alike))
            .then(|| Self::Twins { heirs, sources: pairs.map(|(old, new)| (new.id, old.id)).collect() })
    }

    fn heir_of(&self, value: Value) -> Value {
        match self {
            Self::Logged(origins) => origins.heir_of_value(value),
            Self::Twins { heirs, .. } => heirs.get(&value).copied().unwrap_or(value),
        }
    }

    fn source_of(&self, op: Op) -> Op {
        match self {
            Self::Logged(origins) => origins.source_of(op),
            Self::Twins { sources, .. } => sources.get(&op).copied().unwrap_or(op),
        }
    }
}

fn defined_by(op: OpView) -> Vec<Value> {
    let blocks = op.regions().iter().flat_map(|&region| op.module.blocks(region));
    blocks.flat_map(|&block| op.module.arguments(block)).copied().chain(op.result_ids()).collect()
}

/// For each site of the earlier stage that is worth comparing, the site that stands for it.
#[derive(Default)]
pub struct Heirs {
    of_sites: FxHashMap<Site, Site>,
    inherited: FxHashSet<Site>,
}

impl Heirs {
    /// It reads both modules whole, so the functions of a stage share one.
    pub fn new(modules: [&Module; 2], lineage: &Lineage) -> Self {
        let of_sites = heirs_of_results(modules, lineage);
        Self { inherited: of_sites.values().copied().collect(), of_sites }
    }

    /// The arguments of a function that is run stand for each other.
    pub fn pair_arguments(&mut self, [before, after]: [OpView; 2]) {
        for (old, new) in before.region_arguments().into_iter().zip(after.region_arguments()) {
            if before.module.type_of(old).is_tensor() && after.module.type_of(new).is_tensor() {
                self.of_sites.insert(Site::Value(old), Site::Value(new));
                self.inherited.insert(Site::Value(new));
            }
        }
    }

    pub fn of(&self, site: Site) -> Option<Site> {
        self.of_sites.get(&site).copied()
    }

    /// Whether a site of the later stage stands for any.
    pub fn is_heir(&self, site: Site) -> bool {
        self.inherited.contains(&site)
    }
}

fn heirs_of_results([before, after]: [&Module; 2], lineage: &Lineage) -> FxHashMap<Site, Site> {
    let (written, lagging) = (written_for([before, after], lineage), lagging_buffers([before, after], lineage));
    let ops: Vec<_> = before.preorder(before.root).into_iter().map(|op| before.op(op)).collect();
    let (mut heirs, mut followed) = (FxHashMap::default(), FxHashSet::default());
    for &op in ops.iter().filter(|op| !op.is_return()) {
        for result in op.results().filter(|&it| it.ty().is_tensor() && is_worth_keeping(before, Site::Value(it.id))) {
            // A memref is no heir, since a later op may overwrite it.
            let heir = after.value(lineage.heir_of(result.id));
            if heir.ty().is_tensor() && is_alive(heir) && !is_corrected_later(result, heir, lineage) {
                heirs.insert(Site::Value(result.id), Site::Value(heir.id));
            }
        }
        let Some((writer, buffers)) = written.get(&op.id) else { continue };
        let old_buffers = changed_buffers(op);
        let mut outputs: Vec<_> = old_buffers.iter().map(|&buffer| Site::Buffer(op.id, buffer)).collect();
        if linalg::DIALECT.has(op) {
            outputs.extend(op.results().map(|result| Site::Value(result.id)));
        }
        for (position, &output) in outputs.iter().enumerate() {
            let old = old_buffers.get(position).copied();
            let same = old.map(|old| lineage.heir_of(old)).filter(|heir| buffers.contains(heir));
            let is_lone_or_linalg = outputs.len() == 1 || linalg::DIALECT.has(op);
            let in_place = buffers.get(position).filter(|_| is_lone_or_linalg && buffers.len() == outputs.len());
            if let Some(buffer) = same.or(in_place.copied()).filter(|_| old.is_none_or(|old| !lagging.contains(&old))) {
                heirs.insert(output, Site::Buffer(*writer, buffer));
                followed.extend(old);
            }
        }
    }
    // Branches have no op that ends a nest of loops. There a buffer is compared once it has been used for the last time.
    for buffer in ops.iter().filter(|op| op.is(memref::ALLOC)).map(|op| op.result(0)) {
        let heir = after.value(lineage.heir_of(buffer.id));
        if !followed.contains(&buffer.id) && is_alive(heir) && is_settled(buffer) && is_settled(heir) {
            heirs.insert(Site::Value(buffer.id), Site::Value(heir.id));
        }
    }
    for call in after.preorder(after.root).into_iter().map(|op| after.op(op)).filter(|&op| is_malloc(op)) {
        let source = [call.id, lineage.source_of(call.id)].into_iter().find(|&op| is_in(before, op));
        // The memory of a malloc is seen last, when a caller may have written to it.
        let stays = |buffer: ValueView| is_settled(buffer) && !is_returned(buffer);
        if let Some(old) = source.map(|op| before.op(op)).filter(|&op| is_malloc(op) || stays(op.result(0))) {
            heirs.insert(Site::Value(old.result(0).id), Site::Value(call.result(0).id));
        }
    }
    heirs
}

fn is_returned(buffer: ValueView) -> bool {
    names_of(buffer).iter().any(|name| name.users().any(OpView::is_return))
}

/// The buffer, its views, and theirs. Each views one buffer, so only a circle through this one could repeat a name.
fn names_of(buffer: ValueView) -> Vec<ValueView> {
    let (mut names, mut done) = (vec![buffer], 0);
    while let Some(&name) = names.get(done) {
        let views: FxHashSet<_> =
            name.users().filter(|&user| is_view_of(user, name)).map(|it| it.result(0).id).collect();
        names.extend(views.into_iter().filter(|&view| view != buffer.id).map(|view| buffer.module.value(view)));
        done += 1;
    }
    names
}

fn is_view_of(op: OpView, buffer: ValueView) -> bool {
    op.view_kind().is_some() && op.operand(0).id == buffer.id
}

/// For each op of `before`, the op of `after` that leaves its results in buffers, and those buffers.
fn written_for([before, after]: [&Module; 2], lineage: &Lineage) -> FxHashMap<Op, (Op, Vec<Value>)> {
    let mut written = FxHashMap::default();
    for writer in after.preorder(after.root).into_iter().map(|op| after.op(op)).filter(|op| !op.is_return()) {
        let (buffers, source) = (changed_buffers(writer), lineage.source_of(writer.id));
        if !is_in(before, source) {
            continue;
        }
        // A turn that now follows its nest finishes what that used to write.
        if let (Some(nest), None) = (nest_around(before.op(source)), nest_around(writer))
            && writer.may_write()
        {
            written.remove(&nest);
        }
        if buffers.is_empty() {
            continue;
        }
        // Once a loop of one turn is gone, the loop within it ends the nest.
        let mut source = before.op(source);
        while let Some(outer) = source.parent().filter(|outer| source.counters() > 0 && outer.counters() > 0) {
            if outer.children().any(|other| other.id != source.id && other.may_write()) {
                break;
            }
            source = outer;
        }
        if has_foreign_store(writer, source, lineage) {
            continue;
        }
        // Of the ops that were made from one, the last to write leaves its results. Those before it copy initial values.
        written.insert(source.id, (writer.id, buffers));
    }
    written
}

fn nest_around(op: OpView) -> Option<Op> {
    op.ancestors().filter(|&outer| is_nest(outer)).last().map(|nest| nest.id)
}

/// The buffers that have lost an `affine.store` to a later one, and so hold other elements until then.
fn lagging_buffers([before, after]: [&Module; 2], lineage: &Lineage) -> FxHashSet<Value> {
    let kept: FxHashSet<_> = after.preorder(after.root).into_iter().map(|op| lineage.source_of(op)).collect();
    let lost = before.preorder(before.root).into_iter().filter(|op| !kept.contains(op)).map(|op| before.op(op));
    lost.filter(|op| op.is(affine::STORE)).map(|store| store.operand(1).id).collect()
}

/// Whether a nest has taken over stores of another. It then leaves its buffers as neither of the two did.
fn has_foreign_store(writer: OpView, source: OpView, lineage: &Lineage) -> bool {
    let (before, after) = (source.module, writer.module);
    let stores = after.preorder(writer.id).into_iter().filter(|&op| after.op(op).is(affine::STORE));
    let olds = stores.map(|store| lineage.source_of(store)).filter(|&old| is_in(before, old)).map(|old| before.op(old));
    olds.filter(|old| old.is(affine::STORE)).any(|old| old.ancestors().all(|outer| outer.id != source.id))
}

fn is_alive(value: ValueView) -> bool {
    match value.defining_op() {
        Some(op) => is_in(value.module, op.id),
        None => value.is_used(),
    }
}

/// Whether the pass kept the op, and put a new one after it to make its result mean what it did.
fn is_corrected_later(old: ValueView, heir: ValueView, lineage: &Lineage) -> bool {
    let (Lineage::Logged(origins), Def::Result(op, _)) = (lineage, old.def()) else { return false };
    let corrects = |user: OpView| user.id != op && origins.source_of(user.id) == op && user.results().len() > 0;
    old.id == heir.id && heir.users().any(corrects)
}

/// Whether an allocation's elements are final after its own last use: nothing writes them under another name.
fn is_settled(buffer: ValueView) -> bool {
    let unsettles = |user: OpView, name: ValueView| {
        let only_reads = !user.may_write() || {
            let buffers = changed_buffers(user);
            !buffers.is_empty() && !buffers.contains(&name.id)
        };
        let hands_on = user.result_types().any(|ty| ty.shaped().is_some()) || user.next().is_none();
        !is_view_of(user, name) && !user.is_return() && (hands_on || (name.id != buffer.id && !only_reads))
    };
    buffer.defined_by(memref::ALLOC).is_some()
        && !names_of(buffer).into_iter().any(|name| name.users().any(|user| unsettles(user, name)))
}

/// The op whose value a site shows. An argument has none.
pub fn op_at(module: &Module, site: Site) -> Option<OpView<'_>> {
    match site {
        Site::Value(value) => module.value(value).defining_op(),
        Site::Buffer(op, _) => Some(module.op(op)),
    }
}

/// Weights would fill a recording, and the users of a changed constant show the change too.
pub fn is_worth_keeping(module: &Module, site: Site) -> bool {
    match (site, op_at(module, site)) {
        (Site::Value(value), Some(op)) if module.type_of(value).is_memref() => op.is(memref::ALLOC),
        (Site::Value(value), Some(op)) => module.value(value).constant().is_none() && !gives_empty_tensor(op),
        (Site::Value(value), None) => module.type_of(value).is_tensor(),
        (Site::Buffer(op, _), _) => !module.op(op).is_return(),
    }
}

/// Whether another tensor can take the place of the site's, for its users alone.
pub fn is_steerable(module: &Module, entry: Op, site: Site) -> bool {
    let Site::Value(value) = site else { return true };
    let value = module.value(value);
    let is_own = match value.defining_op() {
        Some(_) => value.constant().is_none(),
        None => value.block() == module.op(entry).entry(0),
    };
    is_own && value.ty().is_tensor()
}
