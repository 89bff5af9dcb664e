//! `buffer-deallocation-simplification`: settles which buffers of a `bufferization.dealloc` are the same memory, as far
//! as that can be told without running the program. What is left costs comparisons of addresses.

use crate::diagnostic::{Result, ensure};
use crate::dialects::bufferization::DEALLOC;
use crate::ir::{Def, Module, Op, Type, Value, ValueView};
use crate::passes::buffers::aliases::{Origins, Provenance, is_allocated};
use crate::passes::build::arith;
use crate::passes::build::ownership::{Dealloc, dealloc, set_owned, truth};
use crate::passes::general::canonicalize::DEALLOCS;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, Rewriter, Rewritten, Rule, Rules, Simplify, rewrite_greedily, rule};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub static PASS: Pass = Pass {
    name: "buffer-deallocation-simplification",
    title: "BufferDeallocationSimplificationPass",
    doc: "Splits and shortens each bufferization.dealloc by what is known of which buffers share their memory.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[RULES, DEALLOCS],
    run,
};

const RULES: &[Rule] = &[
    rule!(pass_on_to_retained, [DEALLOC], "Gives the condition of a buffer to the retained ones that are its memory.")
        .answers_to("RemoveDeallocMemrefsContainedInRetained"),
    rule!(drop_unrelated_retained, [DEALLOC], "Stops retaining a buffer that is none of the memory to be freed.")
        .answers_to("RemoveRetainedMemrefsGuaranteedToNotAlias"),
    rule!(free_separately, [DEALLOC], "Frees by itself each buffer that shares its memory with no other.")
        .answers_to("SplitDeallocWhenNotAliasingAnyOther"),
    rule!(
        own_retained_for_sure,
        [DEALLOC],
        "Says that a retained buffer is owned if its memory is always to be freed."
    )
    .answers_to("RetainedMemrefAliasingAlwaysDeallocatedMemref"),
];

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let settled = rewrite_greedily(rw, root, rules, Greedy { simplify: Simplify::Normal, ..Greedy::default() });
    settled.map(drop)
}

/// A list of buffers, indexed so that finding those that may be some memory does not take a look at each.
struct Candidates {
    origins: Vec<Origins>,
    by_root: FxHashMap<Value, Vec<usize>>,
    by_identity: FxHashMap<Value, Vec<usize>>,
    by_provenance: BTreeMap<Provenance, Vec<usize>>,
}

impl Candidates {
    fn new(module: &Module, buffers: impl Iterator<Item = Value>) -> Self {
        let origins = buffers.map(|buffer| Origins::of(module.value(buffer))).collect();
        let (by_root, by_identity, by_provenance) = Default::default();
        let mut all = Self { origins, by_root, by_identity, by_provenance };
        for (position, origins) in all.origins.iter().enumerate() {
            origins.roots.iter().for_each(|&root| all.by_root.entry(root).or_default().push(position));
            all.by_identity.entry(origins.identity()).or_default().push(position);
            all.by_provenance.entry(origins.provenance).or_default().push(position);
        }
        all
    }

    /// The positions of those that are sure to be the buffer's memory.
    fn same_as(&self, buffer: &Origins) -> &[usize] {
        self.by_identity.get(&buffer.identity()).map_or(&[], Vec::as_slice)
    }

    /// The positions of those that may be the buffer's memory. One may come several times.
    fn meeting<'a>(&'a self, buffer: &'a Origins) -> impl Iterator<Item = usize> + 'a {
        let by_root = buffer.roots.iter().filter_map(|root| self.by_root.get(root));
        let by_kind = self.by_provenance.iter().filter(|(kind, _)| kind.may_meet(buffer.provenance));
        by_root.chain(by_kind.map(|(_, positions)| positions)).flatten().copied()
    }

    /// Whether any, but the one at `except`, may be the buffer's memory while both exist.
    fn any_may_share(&self, module: &Module, buffer: &Origins, except: Option<usize>) -> bool {
        self.meeting(buffer).filter(|&other| Some(other) != except).any(|other| {
            let [a, b] = [buffer.base, self.origins[other].base].map(|base| module.value(base));
            !is_allocated_under(a, b) && !is_allocated_under(b, a)
        })
    }
}

/// Whether `new` is allocated within the block that got `argument`, and so cannot be what that block was handed.
fn is_allocated_under(new: ValueView, argument: ValueView) -> bool {
    let (Some(allocation), Def::Argument(block, _)) = (new.defining_op(), argument.def()) else { return false };
    is_allocated(new) && std::iter::once(allocation).chain(allocation.ancestors()).any(|op| op.block() == Some(block))
}

/// ```text
/// %own = dealloc (%a, %b) if (%p, %q) retain (%a)   =>   %rest = dealloc (%b) if (%q) retain (%a)
///                                                        %own = arith.ori %rest, %p
/// ```
fn pass_on_to_retained(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Dealloc { owned, retained } = Dealloc::of(rw.view(op));
    ensure!(FxHashSet::from_iter(&retained).len() == retained.len(), "it retains a buffer twice");
    let (kept, mut left) = (Candidates::new(rw.module(), retained.into_iter()), Vec::new());
    for &one in &owned {
        let origins = Origins::of(rw.value(one.buffer));
        let same = kept.same_as(&origins);
        if same.is_empty() || kept.meeting(&origins).any(|other| kept.origins[other].identity() != origins.identity()) {
            left.push(one);
            continue;
        }
        rw.at(rw.point_after(rw.view(op).result(0).id), |rw| {
            for &position in same {
                let result = rw.view(op).result(position).id;
                let joined = rw.op(arith::ORI).operands(&[result, one.condition]).result(&Type::I1).build();
                rw.replace_uses_where(result, rw.view(joined).result(0).id, |user| user.id != joined);
            }
        });
    }
    ensure!(left.len() < owned.len(), "of none of its buffers is it known just which retained ones it is");
    set_owned(rw, op, &left);
    Ok(())
}

fn drop_unrelated_retained(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Dealloc { owned, retained } = Dealloc::of(rw.view(op));
    ensure!(!retained.is_empty(), "it retains nothing");
    let freed = Candidates::new(rw.module(), owned.iter().map(|one| one.buffer));
    let is_related = |&buffer: &Value| freed.any_may_share(rw.module(), &Origins::of(rw.value(buffer)), None);
    let related: Vec<_> = retained.iter().map(is_related).collect();
    ensure!(related.contains(&false), "each retained buffer may be memory that it frees");

    let settled: Vec<_> = related.iter().map(|&is_related| (!is_related).then(|| truth(rw, false))).collect();
    let left: Vec<_> =
        retained.into_iter().zip(related).filter_map(|(buffer, stays)| stays.then_some(buffer)).collect();
    let mut open = dealloc(rw, &owned, &left).into_iter();
    let results: Vec<_> = settled.into_iter().filter_map(|result| result.or_else(|| open.next())).collect();
    rw.replace(op, &results)
}

fn free_separately(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Dealloc { owned, retained } = Dealloc::of(rw.view(op));
    ensure!(owned.len() > 1, "it has no two buffers to part");
    let freed = Candidates::new(rw.module(), owned.iter().map(|one| one.buffer));
    let (mut together, mut apart) = (Vec::new(), Vec::new());
    for (position, (one, origins)) in owned.into_iter().zip(&freed.origins).enumerate() {
        if freed.any_may_share(rw.module(), origins, Some(position)) { &mut together } else { &mut apart }.push(one);
    }
    ensure!(!apart.is_empty(), "each of its buffers may share its memory with another");

    let mut parts = Vec::new();
    for one in apart {
        parts.push(dealloc(rw, &[one], &retained));
        rw.check_growth()?;
    }
    let mut results = dealloc(rw, &together, &retained);
    for part in parts {
        results
            .iter_mut()
            .zip(part)
            .for_each(|(result, more)| *result = arith::apply(rw, arith::ORI, &[*result, more]));
        rw.check_growth()?;
    }
    rw.replace(op, &results)
}

/// Once that holds for all retained buffers, no result needs such memory to be named any more.
fn own_retained_for_sure(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Dealloc { owned, retained } = Dealloc::of(rw.view(op));
    let kept = Candidates::new(rw.module(), retained.iter().copied());
    let (mut settled, mut left, mut has_changed) = (FxHashSet::<usize>::default(), Vec::new(), false);
    for &one in &owned {
        let is_always = rw.value(one.condition).constant_int().is_some_and(|condition| condition != 0);
        let same = if is_always { kept.same_as(&Origins::of(rw.value(one.buffer))) } else { &[] };
        left.extend(same.is_empty().then_some(one));
        for &position in same.iter().filter(|&&position| settled.insert(position)) {
            let result = rw.view(op).result(position);
            has_changed |= result.is_used();
            rw.replace_all_uses(result.id, one.condition);
        }
    }
    let may_shorten = settled.len() == retained.len() && left.len() < owned.len();
    ensure!(may_shorten || has_changed, "not every retained buffer is memory that it always frees");
    set_owned(rw, op, if may_shorten { &left } else { &owned });
    Ok(())
}
