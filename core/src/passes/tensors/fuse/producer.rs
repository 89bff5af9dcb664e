//! The fusion itself: the body of a producer moves into the loops of its consumer.

use super::nest::{Coverage, Nest, Operand, axes_by_loop, index_ops, yielded};
use super::{GENERIC, ensure_one_use};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::affine;
use crate::ir::{AffineExpr, AffineMap, Attrs, Block, Def, Op, Type, Value};
use crate::limits::AFFINE_TERMS;
use crate::passes::build::linalg;
use crate::rewrite::{Point, Rewriter, Rewritten, Rule, Stateful, rule};
use rustc_hash::FxHashSet;

pub const RULES: &[Rule] = &[rule!(
    WithState(fuse_producer),
    [GENERIC],
    "Computes an input's element where it is needed, with the body of the linalg.generic that made the input.",
)
.answers_to("FuseElementwiseOps")];

/// The bodies that fusion has made and that hold no `linalg.index`, so that a growing one is searched only once.
type IndexFree = FxHashSet<Block>;

fn fuse_producer() -> Stateful {
    let mut index_free = IndexFree::default();
    Box::new(move |rw, op| fuse(rw, op, &mut index_free))
}

fn fuse(rw: &mut Rewriter, op: Op, index_free: &mut IndexFree) -> Rewritten {
    let mut refusal = reason!("none of its inputs comes from a 'linalg.generic'");
    if rw.view(op).operands().all(|operand| operand.defined_by(GENERIC).is_none()) {
        return Err(refusal);
    }
    let consumer = Nest::of(rw.view(op))?;
    for (position, input) in consumer.inputs.iter().enumerate() {
        let Def::Result(producer, result) = rw.value(input.value).def() else { continue };
        if rw.view(producer).is(GENERIC) && producer != op {
            match Fusion::plan(rw, producer, result as usize, &consumer, position) {
                Ok(fusion) => return fusion.apply(rw, op, index_free),
                Err(reason) => refusal = reason,
            }
        }
    }
    Err(refusal)
}

struct Fusion {
    producer: Op,
    producer_body: Block,
    /// The fused op, for now with the consumer's body.
    fused: Nest,
    /// From a point of the consumer's loops to the point of the producer's whose element is read there.
    to_producer: AffineMap,
    /// The consumer's argument for the fused input, and the producer's result that it stands for.
    link: (Value, usize),
    /// The producer's results that the fused op still has, ahead of the consumer's.
    kept: Vec<usize>,
}

impl Fusion {
    fn plan(rw: &Rewriter, op: Op, result: usize, consumer: &Nest, position: usize) -> Result<Self> {
        ensure_one_use(rw.view(op))?;
        let (producer, input) = (Nest::on_tensors(rw.view(op))?, &consumer.inputs[position]);
        ensure!(!producer.reductions.contains(&true), "the op that makes its input is a reduction");
        let axes = producer.inits.get(result).and_then(|init| axes_by_loop(&init.map));
        let axes = axes.ok_or_else(|| reason!("the op that makes its input does not write each element once"))?;
        let loops = consumer.reductions.len();
        let to_producer = AffineMap::new(loops, axes.iter().filter_map(|&axis| input.map.results.get(axis).cloned()));
        // Along a chain, each fusion could multiply the terms of an index.
        let most_terms = |map: &AffineMap| map.results.iter().map(AffineExpr::terms).max().unwrap_or(1);
        let (outer, inner) = (producer.operands().map(|it| most_terms(&it.map)).max(), most_terms(&to_producer));
        ensure!(
            inner == 1 || outer.unwrap_or(1).saturating_mul(inner) <= AFFINE_TERMS,
            "fused, an index could pass the limit of {AFFINE_TERMS} terms"
        );
        let moved = |operand: &Operand| {
            let indices = operand.map.results.iter().map(|index| index.substitute(&to_producer.results, &[]));
            Operand { map: AffineMap::new(loops, indices), ..operand.clone() }
        };

        let (before, after) = (&consumer.inputs[..position], &consumer.inputs[position + 1..]);
        let inputs = before.iter().cloned().chain(producer.inputs.iter().map(moved)).chain(after.iter().cloned());
        let inits = consumer.inits.clone();
        let mut fused = Nest { inputs: inputs.collect(), inits, reductions: consumer.reductions.clone(), ..*consumer };
        let unbounded = "fused, one of its loops would have no operand to give its range";
        ensure!(!consumer.reductions.contains(&true) || fused.is_bounded(), "{unbounded}");

        // MLIR asks this of the maps as they are, though those of the two ops count different loops.
        let mut remaining = producer.operands().chain(before).chain(after).chain(&consumer.inits);
        let mut coverage = Coverage::of(loops.max(producer.reductions.len()), &mut remaining);
        let mut is_needed = |init: &Operand| rw.value(init.argument).is_used() || !coverage.spare(init);
        let kept: Vec<_> = (0..producer.inits.len()).filter(|&at| is_needed(&producer.inits[at])).collect();
        fused.inits.splice(..0, kept.iter().map(|&at| moved(&producer.inits[at])));
        ensure!(fused.is_bounded(), "{unbounded}");
        Ok(Self {
            producer: op,
            producer_body: producer.body,
            fused,
            to_producer,
            link: (input.argument, result),
            kept,
        })
    }

    fn apply(mut self, rw: &mut Rewriter, consumer: Op, index_free: &mut IndexFree) -> Rewritten {
        let (first, second) = (self.producer_body, self.fused.body);
        let search = |op, body| if index_free.contains(&body) { Vec::new() } else { index_ops(rw.view(op)) };
        let indices = search(self.producer, first);
        let has_no_index = indices.is_empty() && search(consumer, second).is_empty();
        // The longer body stays where it is, which keeps the cost of a chain linear.
        let shorter = rw.module().ops_in(first).zip(rw.module().ops_in(second)).count();
        let keeps_first = rw.module().ops_in(second).nth(shorter).is_none();
        self.fused.body = if keeps_first { first } else { second };
        let fused = self.fused.build(rw, &Attrs::default())?;
        match has_no_index {
            true => index_free.insert(self.fused.body),
            false => index_free.remove(&self.fused.body),
        };

        let produced = rw.take_terminator(first);
        let (guest, point) = match keeps_first {
            true => (second, Point { block: first, before: None }),
            false => (first, rw.point_at_start(second)),
        };
        rw.splice_block(guest, &[], point);
        self.renumber(rw, &indices)?;
        let (argument, result) = self.link;
        produced.get(result).into_iter().for_each(|&element| rw.replace_all_uses(argument, element));
        if let Some((last, own)) = yielded(rw, self.fused.body).filter(|_| !self.kept.is_empty()) {
            let kept = self.kept.iter().filter_map(|&at| produced.get(at).copied());
            rw.set_operands(last, &kept.chain(own).collect::<Vec<_>>());
        }

        rw.revisit_body(fused);
        let results = rw.view(fused).result_ids().split_off(self.kept.len());
        rw.replace(consumer, &results)?;
        rw.erase_fused(self.producer, fused);
        Ok(())
    }

    /// Restates the producer's `linalg.index` ops in the loops of the fused op.
    fn renumber(&self, rw: &mut Rewriter, indices: &[(Op, usize)]) -> Result {
        if indices.is_empty() {
            return Ok(());
        }
        let (start, loops) = (rw.point_at_start(self.fused.body), self.to_producer.dims);
        rw.at(start, |rw| {
            let positions: Vec<_> = (0..loops).map(|at| linalg::index(rw, at)).collect();
            let position = |&(_, at): &(Op, usize)| {
                let map = AffineMap::new(loops, self.to_producer.results.get(at).cloned());
                rw.op(affine::APPLY).operands(&positions).attr("map", map.into()).result(&Type::Index).value()
            };
            let values: Vec<_> = indices.iter().map(position).collect();
            indices.iter().zip(values).try_for_each(|(&(index, _), value)| rw.replace(index, &[value]))
        })
    }
}
