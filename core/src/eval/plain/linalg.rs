//! Every linalg op, through its loops, its maps and its body. The points run in row-major order.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::linalg::Structured;
use crate::eval::affine::{no_value, value_of};
use crate::eval::budget::{Budget, STEPS_PER_OP};
use crate::eval::buffer::{Buffer, for_each_point};
use crate::eval::machine::Machine;
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::{AffineExpr, AffineMap, AffineOp, OpView};

/// A linalg op with its operands, whose sizes agree with its loops.
pub struct LinalgLoops<'m> {
    pub op: OpView<'m>,
    /// How often each loop runs.
    pub ranges: Vec<usize>,
    pub operands: Vec<Buffer>,
    pub maps: Vec<AffineMap>,
    /// The operands from here on are written.
    pub inputs: usize,
}

fn index_at(index: &AffineExpr, point: &[i64]) -> Result<i64> {
    value_of(index, point.len(), &|position| point.get(position).copied()).ok_or_else(|| no_value(index, point))
}

/// Whether `expr` is a sum of constants and of multiples of dimensions.
fn is_linear(expr: &AffineExpr) -> bool {
    match (expr.sides(AffineOp::Add), expr.with_constant(AffineOp::Mul)) {
        (Some((a, b)), _) => is_linear(a) && is_linear(b),
        (_, Some((scaled, _))) => is_linear(scaled),
        _ => matches!(expr, AffineExpr::Dim(_) | AffineExpr::Const(_)),
    }
}

impl<'m> LinalgLoops<'m> {
    pub fn of(structured: Structured<'m>, mut given: Operands) -> Result<Self> {
        let op = structured.op;
        let operands: Vec<_> = (0..op.operands().len()).map(|index| given.buffer(index)).collect();
        let range = |source: Option<(usize, usize)>| operands.get(source?.0)?.sizes.get(source?.1).copied();
        let ranges = structured.loop_sources().into_iter().map(range).collect::<Option<_>>();
        let ranges = ranges.ok_or_else(|| reason!("no operand says how often one of its loops runs"))?;
        let loops = Self { op, ranges, operands, maps: structured.maps(), inputs: structured.inputs().len() };
        loops.ensure_sizes_agree()?;
        if !loops.ranges.contains(&0) {
            loops.ensure_within_bounds()?;
        }
        Ok(loops)
    }

    fn ensure_sizes_agree(&self) -> Result {
        for ((operand, map), value) in self.operands.iter().zip(&self.maps).zip(self.op.operands()) {
            for (axis, (index, size)) in map.results.iter().zip(&operand.sizes).enumerate() {
                let range = index.as_dim().and_then(|position| self.ranges.get(position)).unwrap_or(size);
                let role = || value.role();
                ensure!(range == size, "axis {axis} of {} has size {size}, but its loop runs {range} times", role());
            }
            ensure!(map.results.len() == operand.sizes.len(), "the interpreter does not loop over vectors");
        }
        Ok(())
    }

    /// Checks the indices that are linear. The others are checked as they are used.
    fn ensure_within_bounds(&self) -> Result {
        for ((operand, map), value) in self.operands.iter().zip(&self.maps).zip(self.op.operands()) {
            let axes = map.results.iter().zip(&operand.sizes).enumerate();
            for (axis, (index, &size)) in axes.filter(|(_, (index, _))| index.as_dim().is_none() && is_linear(index)) {
                if let Some(index) = self.reach(index)?.iter().find(|index| !(0..size as i128).contains(index)) {
                    let role = value.role();
                    return Err(reason!("it reaches index {index} of axis {axis} of {role}, which has size {size}"));
                }
            }
        }
        Ok(())
    }

    /// The least and the greatest value of a linear index.
    fn reach(&self, index: &AffineExpr) -> Result<[i128; 2]> {
        let mut point = vec![0; self.ranges.len()];
        let first = i128::from(index_at(index, &point)?);
        let mut reach = [first; 2];
        for (position, &range) in self.ranges.iter().enumerate().filter(|&(_, &range)| range > 1) {
            point[position] = 1;
            let step = i128::from(index_at(index, &point)?) - first;
            point[position] = 0;
            let end = &mut reach[usize::from(step > 0)];
            *end = end.saturating_add(step.saturating_mul(range as i128 - 1));
        }
        Ok(reach)
    }

    pub fn run(&self, machine: &mut Machine<'m>) -> Result {
        // Each point pays at least for its terminator.
        machine
            .budget
            .afford(self.ranges.iter().fold(STEPS_PER_OP, |steps, &range| steps.saturating_mul(range as u64)))?;
        for_each_point(&self.ranges, |point| self.run_point(machine, point))
    }

    pub fn run_point(&self, machine: &mut Machine<'m>, point: &[i64]) -> Result {
        let indices =
            |map: &AffineMap| map.results.iter().map(|index| index_at(index, point)).collect::<Result<Vec<_>>>();
        let operands = self.operands.iter().zip(&self.maps);
        let load = |(operand, map): (&Buffer, _)| operand.load(&indices(map)?).map(RuntimeValue::Scalar);
        let arguments = operands.clone().map(load).collect::<Result<_>>()?;
        let outer = machine.point.replace(point.to_vec());
        let yielded = machine.enter(self.op.regions()[0], arguments)?.values;
        machine.point = outer;
        let mut stores = operands.skip(self.inputs).zip(yielded);
        stores.try_for_each(|((init, map), content)| init.store(&indices(map)?, content.scalar()?, &mut machine.budget))
    }

    /// What the inits that are tensors have become.
    pub fn results(&self, budget: &mut Budget) -> Result<Vec<RuntimeValue>> {
        let inits = self.operands.iter().zip(self.op.operand_types()).skip(self.inputs);
        inits
            .filter(|(_, ty)| ty.is_tensor())
            .map(|(init, _)| init.contents(budget).map(RuntimeValue::Tensor))
            .collect()
    }
}
