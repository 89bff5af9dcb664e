//! `inline`: puts the bodies of functions in the place of their calls, callees first.

use super::call_graph::{CallGraph, calls_within};
use super::{Symbols, is_discardable};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{builtin, cf, llvm, omp};
use crate::ir::{Op, OpView, Traits, ValueMap};
use crate::limits;
use crate::passes::build::affine;
use crate::passes::general::canonicalize;
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Greedy, Point, Rewriter, Rule, Rules, Simplify, rewrite_greedily};
use rustc_hash::{FxHashMap, FxHashSet};

const INLINE_CALL: Rule = Rule::step("inline_call", "Replaces a call by a copy of the function's body.");

pub static PASS: Pass = Pass {
    name: "inline",
    title: "Inliner",
    doc: "Replaces calls by the bodies of their functions, and erases the private functions that are left unused.",
    scope: Scope::Module,
    options: &[
        PassOption::new(
            "default-pipeline",
            OptionKind::ListOf(&["canonicalize"]),
            "canonicalize",
            "What runs on each function before and after inlining into it; may be empty.",
        ),
        PassOption::new(
            "inlining-threshold",
            OptionKind::Integer,
            "4294967295",
            "Leaves a call whose callee has more ops than this percentage of its caller's.",
        ),
        PassOption::new(
            "max-iterations",
            OptionKind::Integer,
            "4",
            "How often at most to inline into one group of functions that call each other.",
        ),
    ],
    lowers: false,
    rules: &[&[INLINE_CALL]],
    run,
};

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let symbols = Symbols::within(rw.module(), root);
    let graph = CallGraph::of(rw.module(), &symbols, root);
    let (components, rules) = (graph.components(), Rules::new(canonicalize::PASS.all_rules()));
    let mut inliner = Inliner { rw, root, symbols, graph, uses: FxHashMap::default(), dead: FxHashSet::default() };
    inliner.count_uses(root, 1);
    for mut functions in components {
        for _ in 0..inliner.rw.settings.integer("max-iterations").max(1) {
            functions.retain(|function| !inliner.dead.contains(function));
            functions.iter().try_for_each(|&function| inliner.simplify(function, &rules))?;
            if !inliner.inline_into(&functions)? {
                break;
            }
        }
    }
    let dead = inliner.dead;
    rw.module().postorder(root).into_iter().filter(|op| dead.contains(op)).for_each(|op| rw.erase_unused(op));
    Ok(())
}

struct Inliner<'a> {
    rw: &'a mut Rewriter,
    root: Op,
    symbols: Symbols,
    graph: CallGraph,
    /// How often each symbol is named.
    uses: FxHashMap<Op, isize>,
    /// The functions to erase at the end.
    dead: FxHashSet<Op>,
}

#[derive(Clone, Copy)]
struct Call {
    op: Op,
    caller: Op,
    callee: Op,
    /// The earlier call in the list whose inlining brought this one.
    brought_by: Option<usize>,
}

impl Inliner<'_> {
    fn count_uses(&mut self, within: Op, change: isize) {
        for symbol in self.symbols.named_within(self.rw.view(within)) {
            *self.uses.entry(symbol).or_default() += change;
        }
    }

    fn is_unused(&self, function: Op) -> bool {
        self.uses.get(&function).is_none_or(|&uses| uses == 0) && is_discardable(self.rw.view(function), self.root)
    }

    fn simplify(&mut self, function: Op, rules: &Rules) -> Result {
        self.count_uses(function, -1);
        for _ in 0..self.rw.settings.list("default-pipeline").len() {
            let config = Greedy { top_down: true, simplify: Simplify::Normal, ..Greedy::default() };
            rewrite_greedily(self.rw, function, rules, config)?;
        }
        self.count_uses(function, 1);
        Ok(())
    }

    fn calls(&self, within: Op, caller: Op, brought_by: Option<usize>) -> impl Iterator<Item = Call> + use<> {
        let calls = calls_within(self.rw.module(), &self.symbols, within);
        calls.into_iter().map(move |(op, callee)| Call { op, caller, callee, brought_by })
    }

    /// Says whether it inlined anything.
    fn inline_into(&mut self, functions: &[Op]) -> Result<bool> {
        let (mut calls, mut changed) = (Vec::new(), false);
        for &function in functions {
            if self.is_unused(function) {
                self.dead.insert(function);
            } else {
                calls.extend(self.calls(function, function, None));
            }
        }
        for index in 0.. {
            let Some(&call) = calls.get(index) else { break };
            let mut earlier = std::iter::successors(Some(call), |call| calls.get(call.brought_by?).copied()).skip(1);
            if self.dead.contains(&call.caller) || earlier.any(|it| it.callee == call.callee) || !self.allows(call) {
                continue;
            }
            self.count_uses(call.op, -1);
            let (span, kind) = (self.rw.view(call.op).span(), self.rw.view(call.op).opcode());
            let copies = self.rw.working_on(call.op, &INLINE_CALL, |rw| inline_call(rw, call.op, call.callee));
            for copy in copies.map_err(|reason| reason.after(&format!("'{kind}' cannot be inlined: ")).at(span))? {
                self.count_uses(copy, 1);
                calls.extend(self.calls(copy, call.caller, Some(index)));
            }
            if self.is_unused(call.callee) {
                self.count_uses(call.callee, -1);
                self.dead.insert(call.callee);
            }
            changed = true;
        }
        Ok(changed)
    }

    fn allows(&self, call: Call) -> bool {
        let [op, caller, callee] = [call.op, call.caller, call.callee].map(|op| self.rw.view(op));
        let recurs = [callee, caller].iter().any(|target| self.graph.calls(callee.id, target.id));
        let size = |function: OpView| op.module.preorder(function.id).len() as u64 - 1;
        let is_small = || match u32::try_from(self.rw.settings.integer("inlining-threshold")) {
            Ok(0) => false,
            Ok(percent) if percent < u32::MAX => size(callee) * 100 / size(caller).max(1) <= percent.into(),
            _ => true,
        };
        let branches = !callee.entry(0).and_then(|entry| op.module.last_op(entry)).is_some_and(OpView::is_return)
            || callee.regions().iter().any(|&body| op.module.blocks(body).len() > 1);
        let fits = |around: OpView| is_understood(around) && !(branches && around.has(Traits::SINGLE_BLOCK));
        !(recurs || caller.id == callee.id || op.flag("no_inline") || callee.flag("no_inline"))
            && op.parent().is_some_and(fits)
            && op.module.preorder(callee.id).into_iter().all(|inner| is_understood(op.module.op(inner)))
            && !llvm::needs_own_frame(callee)
            && affine::may_inline(op, callee)
            && is_small()
    }
}

/// Whether an op is known to mean the same in any function.
fn is_understood(op: OpView) -> bool {
    op.kind().spec().is_some() && !op.is(builtin::MODULE) && !omp::DIALECT.has(op)
}

fn depth(op: OpView) -> usize {
    op.children().map(|child| depth(child) + 1).max().unwrap_or(0)
}

/// Gives the ops that stand in the place of the call.
fn inline_call(rw: &mut Rewriter, call: Op, callee: Op) -> Result<Vec<Op>> {
    rw.check_growth()?;
    let nesting = rw.view(call).ancestors().count() + depth(rw.view(callee));
    ensure!(nesting <= limits::NESTING, Limit, "regions would nest past the limit of {}", limits::NESTING);
    let (arguments, types): (_, Vec<_>) =
        (rw.view(call).operand_ids(), rw.view(call).result_types().cloned().collect());
    let body = rw.view(callee).regions().first().copied().zip(rw.view(call).block());
    let (body, home) = body.ok_or_else(|| reason!("its callee has no body"))?;
    let body = rw.clone_region(body, &mut ValueMap::default());
    let blocks = rw.module().blocks(body).to_vec();
    let mut copies: Vec<_> = blocks.iter().flat_map(|&block| rw.module().ops_in(block)).map(|op| op.id).collect();
    let exits: Vec<_> = copies.extract_if(.., |op| rw.view(*op).is_return()).collect();
    let entry = *blocks.first().ok_or_else(|| reason!("its callee has no body"))?;
    if copies.iter().any(|&op| rw.view(op).is(llvm::ALLOCA)) {
        // The return freed the stack. Without it, a call in a loop would take more in each round.
        let top = rw.at(rw.point_at_start(entry), |rw| rw.op(llvm::INTR_STACKSAVE).result(&llvm::pointer()).value());
        for &exit in &exits {
            rw.at(rw.point_before(exit), |rw| rw.op(llvm::INTR_STACKRESTORE).operands(&[top]).build());
        }
    }
    rw.splice_block(entry, &arguments, rw.point_before(call));
    copies.iter().for_each(|&copy| affine::demote_symbols(rw, copy));

    if let ([exit], [_]) = (&exits[..], &blocks[..]) {
        rw.replace(call, &rw.view(*exit).operand_ids())?;
        rw.erase(*exit);
        return Ok(copies);
    }
    // What follows the call becomes a block of its own, to which each return jumps.
    let rest = rw.append_block(body, &types);
    let following: Vec<_> = std::iter::successors(rw.view(call).next(), |op| op.next()).map(|op| op.id).collect();
    rw.at(Point { block: rest, before: None }, |rw| following.into_iter().for_each(|op| rw.move_here(op)));
    for exit in exits {
        let jump = if rw.view(exit).is(llvm::RETURN) { llvm::BR } else { cf::BR };
        let returned = rw.view(exit).operand_ids();
        rw.at(rw.point_before(exit), |rw| rw.op(jump).operands(&returned).successors(&[rest]).build());
        rw.erase(exit);
    }
    rw.erase_block(entry);
    rw.move_blocks_after(body, home);
    let results = rw.module().arguments(rest).to_vec();
    rw.replace(call, &results)?;
    Ok(copies)
}
