//! The state of a run: the values of the current call, the globals, and what has been spent.

use super::held::{Held, ensure_fits};
use super::plan::{Step, plan};
use super::tensor::{live_elements, too_large};
use super::{Observer, Tensor, control, tosa};
use crate::diagnostic::{Reason, Result, ensure, reason, refuse};
use crate::ir::{Block, Module, OpView, Region, Traits, Value, ValueView};
use crate::limits;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const STEPS_BETWEEN_REPORTS: u64 = 1 << 20;

pub struct Machine<'m> {
    pub module: &'m Module,
    pub(super) observer: &'m mut dyn Observer,
    pub(super) printed: String,
    frame: FxHashMap<Value, Held>,
    globals: FxHashMap<String, Tensor>,
    plans: FxHashMap<Block, Rc<[Step<'m>]>>,
    steps: u64,
    depth: usize,
    /// What existed before the run does not count against it.
    elements_before: usize,
}

/// Places a reason at `op` and names the op, unless an op within it has been blamed already.
pub(super) fn blame(op: OpView, reason: Reason) -> Reason {
    if reason.is_placed() { reason } else { reason.after(&format!("'{}' cannot run: ", op.name())).at(op.span()) }
}

impl<'m> Machine<'m> {
    pub(super) fn new(module: &'m Module, observer: &'m mut dyn Observer) -> Self {
        Self {
            module,
            observer,
            printed: String::new(),
            frame: FxHashMap::default(),
            globals: FxHashMap::default(),
            plans: FxHashMap::default(),
            steps: 0,
            depth: 0,
            elements_before: live_elements(),
        }
    }

    /// Counts work against the limit. A step is about one scalar operation.
    pub fn spend(&mut self, steps: u64) -> Result {
        let before = self.steps;
        self.steps = before.saturating_add(steps);
        ensure!(self.steps <= limits::RUN_STEPS, "the run would pass the limit of {} steps", limits::RUN_STEPS);
        if before / STEPS_BETWEEN_REPORTS != self.steps / STEPS_BETWEEN_REPORTS {
            self.observer.progress(self.steps);
        }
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

    /// What was last stored under that name.
    pub fn global(&self, name: &str) -> Option<Tensor> {
        self.globals.get(name).cloned()
    }

    pub fn set_global(&mut self, name: &str, tensor: Tensor) {
        self.globals.insert(name.to_owned(), tensor);
    }

    /// Runs a region on these arguments, and gives the operands of the terminator that leaves it.
    pub fn run_region(&mut self, region: Region, arguments: &[Tensor]) -> Result<Vec<Tensor>> {
        self.enter(region, arguments.to_vec())
    }

    pub(super) fn run_entry(&mut self, function: OpView<'m>, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        self.call(function, inputs.to_vec())
    }

    pub(super) fn call(&mut self, function: OpView<'m>, arguments: Vec<Held>) -> Result<Vec<Held>> {
        let caller = std::mem::take(&mut self.frame);
        let results = self.enter(function.regions()[0], arguments);
        self.frame = caller;
        results
    }

    fn enter(&mut self, region: Region, arguments: Vec<Held>) -> Result<Vec<Held>> {
        let Some(&block) = self.module.blocks(region).first() else { refuse!("it has no body") };
        ensure!(self.depth < limits::RUN_DEPTH, "calls and regions pass the limit of {} levels", limits::RUN_DEPTH);
        self.depth += 1;
        let results = self.run_block(block, arguments);
        self.depth -= 1;
        results
    }

    fn run_block(&mut self, block: Block, arguments: Vec<Held>) -> Result<Vec<Held>> {
        let module = self.module;
        for (&argument, held) in module.arguments(block).iter().zip(arguments) {
            self.define(module.value(argument), held)?;
        }
        let steps = self.plans.entry(block).or_insert_with(|| plan(module, block).into()).clone();
        for step in steps.iter() {
            let operands = self.operands(step).map_err(|reason| blame(step.op, reason))?;
            if step.op.has(Traits::TERMINATOR) {
                return Ok(operands);
            }
            self.run_op(step.op, operands).map_err(|reason| blame(step.op, reason))?;
            step.dying.iter().for_each(|value| drop(self.frame.remove(value)));
        }
        Ok(Vec::new())
    }

    fn operands(&mut self, step: &Step) -> Result<Vec<Held>> {
        self.spend(1)?;
        let fetch = |&(value, is_last): &(Value, bool)| {
            let held = if is_last { self.frame.remove(&value) } else { self.frame.get(&value).cloned() };
            held.ok_or_else(|| reason!("it uses a value that has not been computed"))
        };
        step.operands.iter().map(fetch).collect()
    }

    fn run_op(&mut self, op: OpView<'m>, operands: Vec<Held>) -> Result {
        let results = match op.result(0).constant() {
            Some(attr) => vec![self.constant(op, attr, op.result(0).ty())?],
            None if op.is("func.call") => control::call(self, op, operands)?,
            None => tosa::execute(self, op, &operands)?,
        };
        op.results().zip(results).try_for_each(|(result, held)| self.define(result, held))
    }

    fn define(&mut self, value: ValueView, held: Held) -> Result {
        ensure_fits(&held.shape, value.ty(), || value.role())?;
        if value.ty().is_tensor() {
            self.observer.value(value.id, &held);
        }
        self.frame.insert(value.id, held);
        Ok(())
    }
}
