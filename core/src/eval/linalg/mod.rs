//! Every linalg op, through its loops, its maps and its body.

mod body;

use super::Machine;
use super::buffer::{Buffer, for_each_point};
use super::held::{Held, Operands};
use super::register::LANES;
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::linalg::Structured;
use crate::ir::{AffineExpr, AffineMap, AffineOp, OpView};
use body::Body;

struct Nest<'m> {
    op: OpView<'m>,
    /// How often each loop runs.
    ranges: Vec<usize>,
    operands: Vec<Buffer>,
    maps: Vec<AffineMap>,
    /// The operands from here on are written.
    inputs: usize,
}

/// Where an operand's element is at the nest's first point, and how far each loop moves it.
struct Walk {
    position: i64,
    strides: Vec<i64>,
}

pub fn execute<'m>(machine: &mut Machine<'m>, structured: Structured<'m>, mut given: Operands) -> Result<Vec<Held>> {
    let op = structured.op;
    let operands: Vec<_> = (0..op.operands().len()).map(|index| given.buffer(index)).collect();
    let range = |source: Option<(usize, usize)>| operands.get(source?.0)?.sizes.get(source?.1).copied();
    let ranges = structured.loop_sources().into_iter().map(range).collect::<Option<_>>();
    let ranges = ranges.ok_or_else(|| reason!("no operand says how often one of its loops runs"))?;
    let nest = Nest { op, ranges, operands, maps: structured.maps(), inputs: structured.inputs().len() };
    nest.ensure_sizes_agree()?;
    if !nest.ranges.contains(&0) {
        let along = nest.independent_loop();
        let lanes = along.map_or(1, |along| nest.ranges[along].min(LANES));
        match (nest.walks()?, Body::compile(machine, op.body(0)?, lanes)) {
            (Some(walks), Some(body)) => nest.run_compiled(machine, walks, body, along)?,
            _ => nest.run_interpreted(machine)?,
        }
    }
    let tensors = nest.operands.iter().zip(op.operand_types()).skip(nest.inputs).filter(|(_, ty)| ty.is_tensor());
    tensors.map(|(init, _)| init.contents(machine).map(Held::Tensor)).collect()
}

/// The value of `expr`, where the dimensions are followed by the symbols.
pub fn evaluate(expr: &AffineExpr, values: &[i64], dims: usize) -> Result<i64> {
    let value = match expr {
        AffineExpr::Dim(position) => values.get(*position).copied(),
        AffineExpr::Symbol(position) => values.get(dims + position).copied(),
        AffineExpr::Const(value) => Some(*value),
        AffineExpr::Binary(op, sides) => {
            op.evaluate(evaluate(&sides.0, values, dims)?, evaluate(&sides.1, values, dims)?)
        }
    };
    value.ok_or_else(|| reason!("{expr} has no defined value for {values:?}"))
}

/// Whether `expr` is a sum of constants and of multiples of dimensions.
fn is_linear(expr: &AffineExpr) -> bool {
    match (expr.sides(AffineOp::Add), expr.with_constant(AffineOp::Mul)) {
        (Some((a, b)), _) => is_linear(a) && is_linear(b),
        (_, Some((scaled, _))) => is_linear(scaled),
        _ => matches!(expr, AffineExpr::Dim(_) | AffineExpr::Const(_)),
    }
}

impl<'m> Nest<'m> {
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

    /// The longest loop whose turns write to different elements. Running those side by side changes no result, since
    /// each element still sees its own turns in order.
    fn independent_loop(&self) -> Option<usize> {
        let mut written = self.operands.iter().enumerate().skip(self.inputs);
        if written.any(|(index, init)| self.operands[..index].iter().any(|other| other.aliases(init))) {
            return None;
        }
        let indexes = |map: &AffineMap, position| map.results.contains(&AffineExpr::Dim(position));
        (0..self.ranges.len())
            .filter(|&position| self.maps.iter().skip(self.inputs).all(|map| indexes(map, position)))
            .max_by_key(|&position| self.ranges[position].min(LANES))
    }

    /// Checks that every point stays within every operand; `None` if a map is not linear.
    fn walks(&self) -> Result<Option<Vec<Walk>>> {
        if !self.maps.iter().flat_map(|map| &map.results).all(is_linear) {
            return Ok(None);
        }
        let loops = self.ranges.len();
        let walk = |((operand, map), value): ((&Buffer, &AffineMap), crate::ir::ValueView)| {
            let mut walk = Walk { position: operand.offset, strides: vec![0; loops] };
            for (axis, (index, (&size, &stride))) in
                map.results.iter().zip(operand.sizes.iter().zip(&operand.strides)).enumerate()
            {
                let mut point = vec![0; loops];
                let first = evaluate(index, &point, loops)?;
                let mut reach = [i128::from(first); 2];
                walk.position = walk.position.wrapping_add(first.wrapping_mul(stride));
                for position in (0..loops).filter(|&position| self.ranges[position] > 1) {
                    point[position] = 1;
                    let step = evaluate(index, &point, loops)?.wrapping_sub(first);
                    point[position] = 0;
                    let end = &mut reach[usize::from(step > 0)];
                    *end = end.saturating_add(i128::from(step) * (self.ranges[position] as i128 - 1));
                    walk.strides[position] = walk.strides[position].wrapping_add(step.wrapping_mul(stride));
                }
                if let Some(index) = reach.iter().find(|index| !(0..size as i128).contains(index)) {
                    let role = value.role();
                    return Err(reason!("it reaches index {index} of axis {axis} of {role}, which has size {size}"));
                }
            }
            Ok(walk)
        };
        self.operands.iter().zip(&self.maps).zip(self.op.operands()).map(walk).collect::<Result<_>>().map(Some)
    }

    fn points(&self) -> u64 {
        self.ranges.iter().fold(1, |points, &range| points.saturating_mul(range as u64))
    }

    fn run_compiled(
        &self,
        machine: &mut Machine,
        mut walks: Vec<Walk>,
        mut body: Body,
        along: Option<usize>,
    ) -> Result {
        machine.afford(self.points().saturating_mul(body.cost()))?;
        let arguments = self.op.module.arguments(self.op.body(0)?);
        let read: Vec<_> = (0..arguments.len()).filter(|&at| self.op.module.value(arguments[at]).is_used()).collect();
        let along = along.unwrap_or(usize::MAX);
        let stride = |walk: &Walk| walk.strides.get(along).map_or(0, |&stride| stride as isize);
        let mut point = vec![0; self.ranges.len()];
        loop {
            let lanes = self.ranges.get(along).map_or(1, |&range| LANES.min(range - point[along] as usize));
            for &index in &read {
                let (memory, walk) = (self.operands[index].read()?, &walks[index]);
                body.registers[index].load(&memory, walk.position as usize, stride(walk), lanes)?;
            }
            body.run(&point, along, lanes)?;
            for (index, &register) in (self.inputs..).zip(&body.yielded) {
                let (mut memory, walk) = (self.operands[index].write(machine)?, &walks[index]);
                body.registers[register].store(&mut memory, walk.position as usize, stride(walk), lanes);
            }
            machine.spend(lanes as u64 * body.cost())?;
            if !self.advance(&mut point, &mut walks, along) {
                return Ok(());
            }
        }
    }

    /// Moves on to the next row of points, and says whether there is one.
    fn advance(&self, point: &mut [i64], walks: &mut [Walk], along: usize) -> bool {
        for position in (0..point.len()).rev() {
            let step = if position == along { LANES as i64 } else { 1 };
            let goes_on = point[position] + step < self.ranges[position] as i64;
            let moved = if goes_on { step } else { -point[position] };
            point[position] += moved;
            walks.iter_mut().for_each(|walk| walk.position += moved * walk.strides[position]);
            if goes_on {
                return true;
            }
        }
        false
    }

    fn run_interpreted(&self, machine: &mut Machine<'m>) -> Result {
        machine.afford(self.points())?;
        let indices = |map: &AffineMap, point: &[i64]| -> Result<Vec<_>> {
            map.results.iter().map(|index| evaluate(index, point, point.len())).collect()
        };
        let outer = machine.point.take();
        for_each_point(&self.ranges, |point| {
            let operands = self.operands.iter().zip(&self.maps);
            let load = |(operand, map): (&Buffer, _)| operand.load(&indices(map, point)?).map(Held::Scalar);
            let arguments = operands.clone().map(load).collect::<Result<_>>()?;
            machine.point = Some(point.to_vec());
            let yielded = machine.enter(self.op.regions()[0], arguments)?.values;
            let mut stores = operands.skip(self.inputs).zip(yielded);
            stores.try_for_each(|((init, map), held)| init.store(&indices(map, point)?, held.word()?, machine))
        })?;
        machine.point = outer;
        Ok(())
    }
}
