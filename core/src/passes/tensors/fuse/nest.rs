//! A structured op taken apart, so that a rule can change its operands and build it again around the same body.

use super::GENERIC;
use crate::diagnostic::{Result, ensure};
use crate::dialects::linalg;
use crate::dialects::linalg::ITERATOR_TYPE;
use crate::ir::{AffineExpr, AffineMap, Attr, Attrs, Block, DYNAMIC, Op, OpView, Type, Value};
use crate::passes::general::canonicalize::linalg::shapes::structured;
use crate::rewrite::Rewriter;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Operand {
    pub value: Value,
    pub map: AffineMap,
    /// What the body calls its element.
    pub argument: Value,
}

pub struct Nest {
    pub inputs: Vec<Operand>,
    pub inits: Vec<Operand>,
    /// For each loop, whether it is a reduction.
    pub reductions: Vec<bool>,
    pub body: Block,
}

impl Nest {
    pub fn of(op: OpView) -> Result<Self> {
        let (view, body) = (structured(op)?, op.body(0)?);
        let operands = op.operands().zip(view.maps()).zip(op.module.arguments(body));
        let mut operands = operands.map(|((value, map), &argument)| Operand { value: value.id, map, argument });
        let inputs = operands.by_ref().take(view.inputs().len()).collect();
        Ok(Self { inputs, inits: operands.collect(), reductions: view.reductions(), body })
    }

    pub fn on_tensors(op: OpView) -> Result<Self> {
        ensure!(!op.operand_types().any(Type::is_memref), "it works on memrefs");
        Self::of(op)
    }

    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.inputs.iter().chain(&self.inits)
    }

    /// Whether every loop gets its range from some operand.
    pub fn is_bounded(&self) -> bool {
        Coverage::of(self.reductions.len(), &mut self.operands()).is_complete()
    }

    /// A loop takes its range from the first axis that it indexes, and a dynamic size there hides that later ones
    /// differ. So dropping or adding an operand can bring a contradiction to light.
    pub fn ensure_sizes_agree(&self, rw: &Rewriter) -> Result {
        let axes = self.operands().flat_map(|operand| {
            let sizes = rw.value(operand.value).ty().shape().unwrap_or(&[]);
            operand.map.results.iter().zip(sizes).filter_map(|(index, &size)| Some((index.as_dim()?, size)))
        });
        let (mut ranges, mut contradicts) = (FxHashMap::default(), false);
        for (position, size) in axes {
            contradicts |= *ranges.entry(position).or_insert(size) != size && size != DYNAMIC && size != 0;
        }
        let is_hidden = ranges.values().any(|&range| range == DYNAMIC);
        ensure!(is_hidden || !contradicts, "its operands would state different ranges for one loop");
        Ok(())
    }

    /// Builds a `linalg.generic`, which takes the body away from the op that had it. Copying the body instead would
    /// make the fusion of a chain quadratic. Arguments that no operand has are dropped, and must lose their uses.
    pub fn build(&self, rw: &mut Rewriter, attrs: &Attrs) -> Result<Op> {
        self.ensure_sizes_agree(rw)?;
        let values = |operands: &[Operand]| operands.iter().map(|operand| operand.value).collect::<Vec<_>>();
        let (inputs, inits) = (values(&self.inputs), values(&self.inits));
        let results: Vec<_> = inits.iter().map(|&init| rw.type_of(init)).filter(Type::is_tensor).collect();
        let maps = Attr::array(self.operands().map(|operand| operand.map.clone().into()));
        let kind = |&reduces| ITERATOR_TYPE.case(if reduces { "reduction" } else { "parallel" });
        let iterators = Attr::array(self.reductions.iter().map(kind));

        let region = rw.module().region_of(self.body).map(|region| rw.move_region(region));
        let region = region.unwrap_or_else(|| rw.empty_region());
        let generic = rw.op(GENERIC).attrs(attrs).segments(&[&inputs, &inits]).results(&results).region(region);
        let generic = generic.attr("indexing_maps", maps).attr("iterator_types", iterators).build();
        rw.set_arguments(self.body, &self.operands().map(|operand| operand.argument).collect::<Vec<_>>());
        Ok(generic)
    }
}

/// For each loop, how many axes of some operands it alone indexes.
pub struct Coverage(Vec<usize>);

impl Coverage {
    pub fn of(loops: usize, operands: &mut dyn Iterator<Item = &Operand>) -> Self {
        let mut coverage = Self(vec![0; loops]);
        operands.for_each(|operand| coverage.add(operand));
        coverage
    }

    pub fn is_complete(&self) -> bool {
        !self.0.contains(&0)
    }

    fn change(&mut self, operand: &Operand, by: isize) {
        for position in operand.map.results.iter().filter_map(AffineExpr::as_dim) {
            self.0.get_mut(position).into_iter().for_each(|count| *count = count.saturating_add_signed(by));
        }
    }

    fn add(&mut self, operand: &Operand) {
        self.change(operand, 1);
    }

    pub fn remove(&mut self, operand: &Operand) {
        self.change(operand, -1);
    }

    /// Removes the operand if the others give every loop its range, and says so.
    pub fn spare(&mut self, operand: &Operand) -> bool {
        self.remove(operand);
        let spared = self.is_complete();
        if !spared {
            self.add(operand);
        }
        spared
    }
}

/// The loop of each axis, where the map only picks loops, and none twice.
pub fn picked_loops(map: &AffineMap) -> Option<Vec<usize>> {
    let loops: Vec<_> = map.results.iter().map(AffineExpr::as_dim).collect::<Option<_>>()?;
    loops.iter().enumerate().all(|(axis, at)| !loops[..axis].contains(at)).then_some(loops)
}

/// The axis of each loop, where the map picks every loop once.
pub fn axes_by_loop(map: &AffineMap) -> Option<Vec<usize>> {
    let loops = picked_loops(map)?;
    (0..map.dims).map(|wanted| loops.iter().position(|&at| at == wanted)).collect()
}

/// The `linalg.index` ops that count the loops of `op`, each with its loop.
pub fn index_ops(op: OpView) -> Vec<(Op, usize)> {
    let within = op.module.preorder(op.id).into_iter().map(|inner| op.module.op(inner));
    let is_own = |index: &OpView| {
        index.is(linalg::INDEX)
            && index.ancestors().find(|&outer| structured(outer).is_ok()).is_some_and(|outer| outer.id == op.id)
    };
    within.filter(is_own).filter_map(|index| Some((index.id, index.int("dim").ok()? as usize))).collect()
}

/// The op that ends the body, and what it yields.
pub fn yielded(rw: &Rewriter, body: Block) -> Option<(Op, Vec<Value>)> {
    rw.module().last_op(body).map(|last| (last.id, last.operand_ids()))
}
