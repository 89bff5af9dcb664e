//! The state of a run: the values of the current call, the globals, and what has been spent.

use super::constants::ensure_computable;
use super::held::{Held, Operands};
use super::plan::{Step, plan};
use super::register::elementwise;
use super::tensor::{live_elements, too_large};
use super::word::Word;
use super::{Observer, Tensor, control, linalg, print, shaped, tosa};
use crate::diagnostic::{Reason, Result, ensure, reason, refuse};
use crate::dialects::func::signature;
use crate::dialects::linalg::Structured;
use crate::ir::{Attr, Block, Module, OpView, Region, Traits, Type, Value, ValueView};
use crate::limits;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const STEPS_BETWEEN_REPORTS: u64 = 1 << 20;
/// Finding an op's operands and its meaning takes far longer than one scalar operation of a compiled loop.
const STEPS_PER_OP: u64 = 100;

pub struct Machine<'m> {
    pub module: &'m Module,
    pub(super) observer: &'m mut dyn Observer,
    pub(super) printed: String,
    frame: FxHashMap<Value, Held>,
    pub(super) globals: FxHashMap<String, Held>,
    /// The position in the loops of the linalg op whose body is being interpreted.
    pub(super) point: Option<Vec<i64>>,
    plans: FxHashMap<Block, Rc<[Step<'m>]>>,
    steps: u64,
    step_limit: u64,
    depth: usize,
    /// What existed before the run does not count against it.
    elements_before: usize,
}

/// Places a reason at `op` and names the op, unless an op within it has been blamed already.
pub(super) fn blame(op: OpView, reason: Reason) -> Reason {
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
            frame: FxHashMap::default(),
            globals: FxHashMap::default(),
            point: None,
            plans: FxHashMap::default(),
            steps: 0,
            depth: 0,
            elements_before: live_elements(),
        }
    }

    /// Counts work against the limit. A step is about one scalar operation.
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

    /// Refuses at once work that could not be finished, without counting it.
    pub fn afford(&self, steps: u64) -> Result {
        ensure!(steps <= self.step_limit - self.steps, "the run would pass the limit of {} steps", self.step_limit);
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
        ensure!(self.printed.len() + text.len() <= most, "the run would pass the limit of {most} printed bytes");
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

    pub(super) fn held(&self, value: Value) -> Option<&Held> {
        self.frame.get(&value)
    }

    /// Runs a region on these arguments, and gives the operands of the terminator that leaves it.
    pub fn run_region(&mut self, region: Region, arguments: &[Tensor]) -> Result<Vec<Tensor>> {
        self.enter(region, arguments.iter().cloned().map(Held::Tensor).collect())?.into_defined(self)
    }

    pub(super) fn run_entry(&mut self, function: OpView<'m>, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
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
        self.call(function, arguments)?.into_defined(self)
    }

    pub(super) fn call(&mut self, function: OpView<'m>, arguments: Vec<Held>) -> Result<Operands<'m>> {
        let caller = std::mem::take(&mut self.frame);
        let results = self.enter(function.regions()[0], arguments);
        self.frame = caller;
        results
    }

    /// Runs a region, and gives the terminator that leaves it.
    pub(super) fn enter(&mut self, region: Region, mut arguments: Vec<Held>) -> Result<Operands<'m>> {
        let Some(mut block) = self.module.blocks(region).first().copied() else { refuse!("it has no body") };
        ensure!(self.depth < limits::RUN_DEPTH, "calls and regions pass the limit of {} levels", limits::RUN_DEPTH);
        self.depth += 1;
        loop {
            let end = self.run_block(block, arguments)?;
            let op = end.op;
            if op.successors().is_empty() {
                self.depth -= 1;
                return Ok(end);
            }
            (block, arguments) = control::jump(end).map_err(|reason| blame(op, reason))?;
        }
    }

    fn run_block(&mut self, block: Block, arguments: Vec<Held>) -> Result<Operands<'m>> {
        let module = self.module;
        for (&argument, held) in module.arguments(block).iter().zip(arguments) {
            self.define(module.value(argument), held)?;
        }
        let steps = self.plans.entry(block).or_insert_with(|| plan(module, block).into()).clone();
        for step in steps.iter() {
            let operands = self.operands(step).map_err(|reason| blame(step.op, reason))?;
            if step.op.has(Traits::TERMINATOR) {
                self.forget(step);
                return Ok(operands);
            }
            self.run_step(step, operands).map_err(|reason| blame(step.op, reason))?;
            self.forget(step);
        }
        refuse!("its body ends in an op that the interpreter does not know")
    }

    fn operands(&mut self, step: &Step<'m>) -> Result<Operands<'m>> {
        self.spend(STEPS_PER_OP)?;
        let fetch = |&(value, is_last): &(Value, bool)| {
            let held = if is_last { self.frame.remove(&value) } else { self.frame.get(&value).cloned() };
            held.ok_or_else(|| reason!("it uses a value that has not been computed"))
        };
        Ok(Operands { op: step.op, values: step.operands.iter().map(fetch).collect::<Result<_>>()? })
    }

    fn forget(&mut self, step: &Step) {
        step.dying.iter().for_each(|value| drop(self.frame.remove(value)));
    }

    fn run_step(&mut self, step: &Step<'m>, given: Operands<'m>) -> Result {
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

    fn define(&mut self, value: ValueView, held: Held) -> Result {
        held.ensure_fits(value)?;
        if let (Held::Tensor(tensor), true, None) = (&held, value.ty().is_tensor(), &self.point) {
            self.observer.value(value.id, tensor);
        }
        self.frame.insert(value.id, held);
        Ok(())
    }
}

fn apply_map(given: &Operands) -> Result<Word> {
    let words = given.values.iter().map(Held::word).collect::<Result<Vec<_>>>()?;
    if let Some(&poison) = words.iter().find(|word| word.poison.is_some()) {
        return Ok(poison.clone());
    }
    let (map, values) = (given.op.read("map", Attr::as_map)?, words.iter().map(|word| word.bits as i64));
    linalg::evaluate(&map.results[0], &values.collect::<Vec<_>>(), map.dims).map(Word::int)
}
