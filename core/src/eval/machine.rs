//! The state of a run: the values of the current call, the globals, and what has been spent.

use super::buffer::Buffer;
use super::constants::ensure_computable;
use super::frame::Frame;
use super::held::{Held, Operands};
use super::plan::{Plan, Step, plan};
use super::register::elementwise;
use super::shortcut::Shortcut;
use super::tensor::{live_elements, too_large};
use super::turns::Cycles;
use super::word::Word;
use super::{Evaluation, Observer, Site, Tensor, control, linalg, print, shaped, tosa};
use crate::diagnostic::{Code, Reason, Result, ensure, reason, refuse};
use crate::dialects::func::signature;
use crate::dialects::linalg::Structured;
use crate::dialects::{
    memref, ml_program, row,
    tosa::{VARIABLE, variable_type},
};
use crate::ir::{Attr, Module, Op, OpView, Region, Traits, Type, Value, ValueView};
use crate::limits;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const STEPS_BETWEEN_REPORTS: u64 = 1 << 20;
/// An op with a [`Shortcut`] takes longer than one scalar operation of a linalg body.
pub(super) const STEPS_PER_SHORTCUT: u64 = 4;
/// Finding an op's operands and its meaning takes far longer still.
const STEPS_PER_OP: u64 = 100;

pub struct Machine<'m> {
    pub module: &'m Module,
    pub(super) observer: &'m mut dyn Observer,
    pub(super) printed: String,
    pub(super) frame: Frame,
    /// The values of each function that has been called.
    locals: FxHashMap<Op, Rc<[Value]>>,
    pub(super) globals: FxHashMap<String, Held>,
    /// How many of each op's allocations are still to be freed.
    pub(super) allocations: indexmap::IndexMap<Op, u64>,
    /// The position in the loops of the linalg op whose body is being interpreted.
    pub(super) point: Option<Vec<i64>>,
    plans: FxHashMap<Region, Rc<[Plan<'m>]>>,
    steps: u64,
    step_limit: u64,
    depth: usize,
    /// What existed before the run does not count against it.
    elements_before: usize,
}

/// Places a reason at `op` and names the op, unless an op within it has been blamed already.
pub(super) fn blame(op: OpView, reason: Reason) -> Reason {
    let reason = reason.coded(Code::CannotRun);
    if reason.is_placed() { reason } else { reason.after(&format!("'{}' cannot run: ", op.name())).at(op.span()) }
}

pub(super) fn unknown_op() -> Reason {
    reason!("the interpreter does not know this op")
}

impl<'m> Machine<'m> {
    pub(super) fn new(module: &'m Module, observer: &'m mut dyn Observer) -> Self {
        Self {
            module,
            step_limit: observer.step_limit(),
            observer,
            printed: String::new(),
            frame: Frame::new(module),
            locals: FxHashMap::default(),
            globals: FxHashMap::default(),
            allocations: <_>::default(),
            point: None,
            plans: FxHashMap::default(),
            steps: 0,
            depth: 0,
            elements_before: live_elements(),
        }
    }

    /// Counts work against the limit. A step is about one scalar operation.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result {
        self.afford(steps)?;
        let before = self.steps;
        self.steps += steps;
        if before / STEPS_BETWEEN_REPORTS != self.steps / STEPS_BETWEEN_REPORTS {
            self.observer.progress(self.steps);
            // Poison takes memory that nothing has asked for.
            self.reserve(&[])?;
        }
        Ok(())
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    /// Refuses at once work that could not be finished, without counting it.
    pub fn afford(&self, steps: u64) -> Result {
        ensure!(
            steps <= self.step_limit - self.steps,
            Limit,
            "the run would pass the limit of {} steps",
            self.step_limit
        );
        Ok(())
    }

    /// The number of elements of a tensor of this shape, if there is room for one. Ask before allocating.
    pub fn reserve(&self, shape: &[usize]) -> Result<usize> {
        let room = limits::RUN_ELEMENTS.saturating_sub(live_elements().saturating_sub(self.elements_before));
        // The other sizes of an empty tensor are bounded too, so that no stride can overflow.
        let count = shape.iter().try_fold(1usize, |count, &size| count.checked_mul(size.max(1)));
        let count = count.filter(|&count| count <= room).ok_or_else(|| too_large(shape))?;
        Ok(if shape.contains(&0) { 0 } else { count })
    }

    /// A new tensor with `word` everywhere.
    pub(super) fn filled(&mut self, element: &Type, shape: Vec<usize>, word: &Word) -> Result<Tensor> {
        ensure_computable(element)?;
        let count = self.reserve(&shape)?;
        self.spend(count as u64)?;
        Ok(Tensor::filled(element.clone(), shape, count, word))
    }

    pub(super) fn print(&mut self, text: &str) -> Result {
        let most = limits::RUN_PRINTED_BYTES;
        ensure!(self.printed.len() + text.len() <= most, Limit, "the run would pass the limit of {most} printed bytes");
        self.printed.push_str(text);
        Ok(())
    }

    /// The tensor that was last stored under that name.
    pub fn global(&self, name: &str) -> Option<Tensor> {
        match self.globals.get(name)? {
            Held::Tensor(tensor) => Some(tensor.clone()),
            _ => None,
        }
    }

    pub fn set_global(&mut self, name: &str, tensor: Tensor) {
        self.globals.insert(name.to_owned(), Held::Tensor(tensor));
    }

    /// Runs a region on these arguments, and gives the operands of the terminator that leaves it.
    pub fn run_region(&mut self, region: Region, arguments: &[Tensor]) -> Result<Vec<Tensor>> {
        self.enter(region, arguments.iter().cloned().map(Held::Tensor).collect())?.into_defined(self)
    }

    pub(super) fn run_entry(mut self, function: OpView<'m>, inputs: &[Tensor]) -> Result<Evaluation> {
        let mut arguments = Vec::new();
        for (index, (input, ty)) in inputs.iter().zip(&signature(function)?.inputs).enumerate() {
            let element = super::scalar::element_of(ty);
            ensure_computable(element)?;
            let fits = input.element.is_float() == element.is_float();
            ensure!(fits, "its argument {index} is {ty}, but is given {}", input.ty());
            let mut input = input.clone();
            input.element = element.clone();
            arguments.push(Held::of(input, ty));
        }
        let returned = self.call(function, arguments.clone())?;
        for held in &returned.values {
            if let Held::Buffer(buffer) = held {
                self.settle(buffer);
            }
        }
        let results = returned.into_defined(&mut self)?;
        let written_arguments = arguments
            .iter()
            .enumerate()
            .filter_map(|(index, held)| match held {
                Held::Buffer(buffer) if buffer.is_written() => Some((index, buffer.contents(&mut self).ok()?)),
                _ => None,
            })
            .collect();
        let ops = self.module.preorder(self.module.root);
        let globals = ops.into_iter().filter_map(|op| self.last_value(self.module.op(op))).collect();
        let leaks = self.allocations.iter().filter(|&(_, &count)| count > 0).map(|(&op, _)| op).collect();
        Ok(Evaluation { results, printed: self.printed, globals, written_arguments, leaks })
    }

    /// Notes that an allocation has been freed or returned.
    pub(super) fn settle(&mut self, buffer: &Buffer) {
        if let Some(count) = buffer.allocated_by().take().and_then(|op| self.allocations.get_mut(&op)) {
            *count -= 1;
        }
    }

    fn last_value(&mut self, global: OpView) -> Option<(String, Tensor)> {
        let (ty, first) = match global.opcode() {
            VARIABLE => (variable_type(global).ok()?, "initial_value"),
            ml_program::GLOBAL => (global.attr("type")?.as_type()?.clone(), "value"),
            memref::GLOBAL if !global.flag("constant") => (global.attr("type")?.as_type()?.clone(), "initial_value"),
            _ => return None,
        };
        let name = global.symbol_name()?;
        let tensor = match self.globals.get(name).cloned() {
            Some(held) => held.into_buffer(&ty).contents(self),
            None => self.constant(global, global.attr(first)?, &ty),
        };
        Some((name.to_owned(), tensor.ok()?))
    }

    pub(super) fn call(&mut self, function: OpView<'m>, arguments: Vec<Held>) -> Result<Operands<'m>> {
        let locals = self.locals.entry(function.id).or_insert_with(|| values_within(function).into()).clone();
        self.spend(locals.len() as u64 * STEPS_PER_SHORTCUT)?;
        // The function may be running already.
        let outer: Vec<_> = locals.iter().map(|&value| self.frame.take(value)).collect();
        let results = self.enter(function.regions()[0], arguments)?;
        for (&value, held) in locals.iter().zip(outer) {
            self.forget(value);
            self.frame.set(value, held);
        }
        Ok(results)
    }

    /// The plans of a region's blocks, of which there is at least one. [`Self::ascend`] leaves the region.
    pub(super) fn descend(&mut self, region: Region) -> Result<Rc<[Plan<'m>]>> {
        ensure!(
            self.depth < limits::RUN_DEPTH,
            Limit,
            "calls and regions pass the limit of {} levels",
            limits::RUN_DEPTH
        );
        self.depth += 1;
        let planned = || plan(self.module, region, self.observer.is_watching()).into();
        let plans = self.plans.entry(region).or_insert_with(planned);
        ensure!(!plans.is_empty(), "it has no body");
        Ok(plans.clone())
    }

    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Runs a region, and gives the terminator that leaves it.
    pub(super) fn enter(&mut self, region: Region, arguments: Vec<Held>) -> Result<Operands<'m>> {
        let (plans, mut position, mut cycles) = (self.descend(region)?, 0, Cycles::default());
        self.pass(&plans[0], arguments)?;
        loop {
            let plan = &plans[position];
            let end = self.run_block(plan)?;
            if plan.successors.is_empty() {
                self.ascend();
                return self.terminate(end);
            }
            let next = match end.shortcut.as_ref().and_then(|shortcut| shortcut.jump(self)) {
                Some(successor) => plan.successors[successor],
                None => self.jump(end, plan, &plans).map_err(|reason| blame(end.op, reason))?,
            };
            if next <= position {
                cycles.turn(next, &plans[next], self).map_err(|reason| blame(end.op, reason))?;
            }
            position = next;
        }
    }

    /// Takes a branch, and says where in the region it leads.
    fn jump(&mut self, branch: &Step<'m>, from: &Plan, plans: &[Plan]) -> Result<usize> {
        let (successor, arguments) = control::jump(self.terminate(branch)?)?;
        let next = from.successors[successor];
        self.pass(&plans[next], arguments).map(|()| next)
    }

    fn pass(&mut self, to: &Plan, arguments: Vec<Held>) -> Result {
        let module = self.module;
        to.arguments.iter().zip(arguments).try_for_each(|(&argument, held)| self.define(module.value(argument), held))
    }

    /// Runs a block up to its terminator, and gives that.
    pub(super) fn run_block<'p>(&mut self, plan: &'p Plan<'m>) -> Result<&'p Step<'m>> {
        let [steps @ .., end] = &*plan.steps else { refuse!("its body is empty") };
        if let Err(reason) = self.spend(plan.steps.len() as u64 * STEPS_PER_SHORTCUT) {
            return Err(blame(end.op, reason));
        }
        let mut rest = steps;
        while let [step, later @ ..] = rest {
            if !matches!(&step.shortcut, Some(shortcut) if shortcut.run(&mut self.frame)) {
                self.run_step(step).map_err(|reason| blame(step.op, reason))?;
            }
            if step.needs_finishing {
                self.finish(step);
            }
            rest = later;
        }
        Ok(end)
    }

    fn terminate(&mut self, end: &Step<'m>) -> Result<Operands<'m>> {
        if !end.op.has(Traits::TERMINATOR) {
            return Err(blame(end.op, unknown_op()));
        }
        let operands = self.operands(end).map_err(|reason| blame(end.op, reason))?;
        self.finish(end);
        Ok(operands)
    }

    pub(super) fn operands(&mut self, step: &Step<'m>) -> Result<Operands<'m>> {
        self.spend(STEPS_PER_OP - STEPS_PER_SHORTCUT)?;
        let fetch = |&(value, is_last): &_| if is_last { self.frame.take(value) } else { self.frame.get(value) };
        Ok(Operands { op: step.op, values: step.operands.iter().map(fetch).collect() })
    }

    fn finish(&mut self, step: &Step) {
        for &buffer in &step.shown {
            let held = self.frame.get(buffer);
            if let (Some(other), Held::Buffer(buffer)) = (self.show(Site::Buffer(step.op.id, buffer), &held), &held) {
                // A constant stays as it is.
                _ = buffer.assign(&other, self);
            }
        }
        step.dying.iter().for_each(|&value| self.forget(value));
    }

    fn forget(&mut self, value: Value) {
        let held = self.frame.take(value);
        if matches!(held, Held::Buffer(_)) && self.module.value(value).defining_op().is_some() {
            self.show(Site::Value(value), &held);
        }
    }

    /// A buffer that has been freed, or that there is no room to copy, is not shown.
    fn show(&mut self, site: Site, held: &Held) -> Option<Tensor> {
        let tensor = match held {
            _ if self.point.is_some() || !self.observer.is_watching() => return None,
            Held::Tensor(tensor) => tensor.clone(),
            Held::Buffer(buffer) => buffer.contents(self).ok()?,
            Held::Scalar(_) => return None,
        };
        self.observer.show(site, &tensor).filter(|other| other.shape == tensor.shape && other.element == tensor.element)
    }

    pub(super) fn run_step(&mut self, step: &Step<'m>) -> Result {
        if let Some(Shortcut::For(counted)) = &step.shortcut
            && counted.run(self)?
        {
            return Ok(());
        }
        let given = self.operands(step)?;
        let results = match step.operations.as_deref().map_err(Reason::clone)? {
            [] => self.execute(given)?,
            operations => {
                let compute = |(result, operation)| elementwise(self, operation, &given, result);
                operations.iter().enumerate().map(compute).collect::<Result<_>>()?
            }
        };
        step.op.results().zip(results).try_for_each(|(result, held)| self.define(result, held))
    }

    fn execute(&mut self, given: Operands<'m>) -> Result<Vec<Held>> {
        let (op, result) = (given.op, given.op.result(0));
        if let Some(attr) = result.constant() {
            return Ok(vec![Held::of(self.constant(op, attr, result.ty())?, result.ty())]);
        }
        match (op.kind().dialect(), op.name()) {
            _ if op.kind().spec().is_none() => Err(unknown_op()),
            _ if let Some(why) = row(op.kind()).and_then(|row| row.never_runs) => Err(reason!("{why}")),
            (_, "func.call") => control::call(self, given),
            (_, "scf.if") => control::choose(self, &given),
            (_, "scf.for") => control::repeat_for(self, given),
            (_, "scf.while") => control::repeat_while(self, given),
            (_, "cf.assert") => control::assert(&given).map(|()| Vec::new()),
            (_, "vector.print") => print::vector(self, given).map(|()| Vec::new()),
            (_, "ml_program.global_store") => control::store_global(self, given).map(|()| Vec::new()),
            (_, "ml_program.global_load" | "memref.get_global") => Ok(vec![control::load_global(self, op)?]),
            (_, "affine.apply") => Ok(vec![Held::Scalar(apply_map(&given)?)]),
            (_, "linalg.index") => {
                let position = self.point.iter().flatten().nth(op.int("dim")? as usize);
                Ok(vec![Held::int(*position.ok_or_else(|| reason!("it stands in no such loop"))?)])
            }
            ("linalg", _) => linalg::execute(self, Structured::of(op).ok_or_else(unknown_op)?, given),
            ("tensor" | "memref" | "bufferization", _) => Ok(shaped::execute(self, given)?.into_iter().collect()),
            ("tosa", _) => {
                let operands = given.into_defined(self)?;
                Ok(tosa::execute(self, op, &operands)?.into_iter().map(Held::Tensor).collect())
            }
            _ => Err(unknown_op()),
        }
    }

    fn define(&mut self, value: ValueView, mut held: Held) -> Result {
        held.ensure_fits(value)?;
        if value.ty().is_tensor() || (value.ty().is_memref() && value.defining_op().is_none()) {
            let other = self.show(Site::Value(value.id), &held);
            held = other.filter(|_| value.ty().is_tensor()).map_or(held, Held::Tensor);
        }
        self.frame.set(value.id, held);
        Ok(())
    }
}

fn values_within(function: OpView) -> Vec<Value> {
    let module = function.module;
    let ops = module.preorder(function.id).into_iter().map(|op| module.op(op));
    let blocks = ops.clone().flat_map(OpView::regions).flat_map(|&region| module.blocks(region));
    blocks.flat_map(|&block| module.arguments(block)).copied().chain(ops.flat_map(OpView::result_ids)).collect()
}

fn apply_map(given: &Operands) -> Result<Word> {
    let words = given.values.iter().map(Held::word).collect::<Result<Vec<_>>>()?;
    if let Some(&poison) = words.iter().find(|word| word.poison.is_some()) {
        return Ok(poison.clone());
    }
    let (map, values) = (given.op.read("map", Attr::as_map)?, words.iter().map(|word| word.bits as i64));
    linalg::evaluate(&map.results[0], &values.collect::<Vec<_>>(), map.dims).map(Word::int)
}
