//! `linalg-generalize-named-ops`: spells out the loop nest that a linalg op's name stands for.

use crate::diagnostic::reason;
use crate::dialects::linalg::{ITERATOR_TYPE, Structured};
use crate::dialects::{OpSet, linalg};
use crate::ir::{Attr, Op, ValueMap};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, Rewriter, Rewritten, Rule, rewrite_greedily, rule};

pub static PASS: Pass = Pass {
    name: "linalg-generalize-named-ops",
    title: "LinalgGeneralizeNamedOpsPass",
    doc: "Turns named linalg ops into linalg.generic, which shows their indexing maps and bodies.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[RULES],
    run: |rw, root, rules| rewrite_greedily(rw, root, rules, Greedy::default()).map(drop),
};

const RULES: &[Rule] = &[rule!(
    generalize,
    OpSet::Where(|row| row.loop_nest.is_some() && row.spec.opcode != linalg::GENERIC),
    "Becomes a linalg.generic with the same operands, indexing maps, loops and body."
)
.answers_to("LinalgGeneralizationPattern")];

fn generalize(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let nest = Structured::of(view).ok_or_else(|| reason!("it is no loop nest"))?;
    let maps = Attr::array(nest.maps().into_iter().map(Attr::from));
    let kind = |reduces| ITERATOR_TYPE.case(if reduces { "reduction" } else { "parallel" });
    let iterators = Attr::array(nest.reductions().into_iter().map(kind));
    let operands = view.operand_ids();
    let (inputs, inits) = operands.split_at(nest.inputs().len());
    let results: Vec<_> = view.result_types().cloned().collect();

    let body = rw.clone_region(view.regions()[0], &mut ValueMap::default());
    let generic = rw.op(linalg::GENERIC).segments(&[inputs, inits]).results(&results).region(body);
    let values = generic.attr("indexing_maps", maps).attr("iterator_types", iterators).values();
    rw.replace(op, &values)
}
