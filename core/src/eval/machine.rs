//! The state of a run: the values of the current call, the globals, and what has been spent.
//!
//! The ops that hold regions run them through [`Machine::enter`], and so need not know the interpreter that calls them.

use super::address_space::AddressSpace;
use super::allocation::Place;
use super::budget::{Budget, STEPS_PER_SCALAR_OP};
use super::buffer::Buffer;
use super::frame::Frame;
use super::observer::Observer;
use super::plan::{Plan, plan};
use super::races::unwatched;
use super::site::{Site, is_malloc};
use super::tensor::Tensor;
use super::value::{Operands, RuntimeValue};
use crate::diagnostic::{Result, ensure};
use crate::ir::{Module, Op, OpView, Region, Value, ValueView};
use crate::limits;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Engines {
    Both,
    /// For holding the fast engine against the plain one.
    #[cfg(test)]
    PlainOnly,
}

type RunRegion<'m> = fn(&mut Machine<'m>, Region, Vec<RuntimeValue>) -> Result<Operands<'m>>;

pub struct Machine<'m> {
    pub module: &'m Module,
    pub engines: Engines,
    pub budget: Budget<'m>,
    pub printed: String,
    pub frame: Frame,
    pub globals: FxHashMap<String, RuntimeValue>,
    /// How many of each op's allocations are still to be freed.
    pub allocations: IndexMap<Op, u64, FxBuildHasher>,
    pub space: AddressSpace<'m>,
    /// The position in the loops of the linalg op whose body is running.
    pub point: Option<Vec<i64>>,
    /// The values of each function that has been called.
    locals: FxHashMap<Op, Rc<[Value]>>,
    plans: FxHashMap<Region, Rc<[Plan<'m>]>>,
    depth: usize,
    run_region: RunRegion<'m>,
}

impl<'m> Machine<'m> {
    pub fn new(
        module: &'m Module,
        observer: &'m mut dyn Observer,
        engines: Engines,
        run_region: RunRegion<'m>,
    ) -> Self {
        Self {
            module,
            engines,
            budget: Budget::new(observer),
            printed: String::new(),
            frame: Frame::new(module),
            globals: FxHashMap::default(),
            allocations: IndexMap::default(),
            space: AddressSpace::new(module),
            point: None,
            locals: FxHashMap::default(),
            plans: FxHashMap::default(),
            depth: 0,
            run_region,
        }
    }

    pub fn print(&mut self, text: &str) -> Result {
        let most = limits::RUN_PRINTED_BYTES;
        ensure!(self.printed.len() + text.len() <= most, Limit, "the run would pass the limit of {most} printed bytes");
        self.printed.push_str(text);
        Ok(())
    }

    /// Runs a region, and gives the terminator that leaves it.
    pub fn enter(&mut self, region: Region, arguments: Vec<RuntimeValue>) -> Result<Operands<'m>> {
        (self.run_region)(self, region, arguments)
    }

    pub fn call(&mut self, function: OpView<'m>, arguments: Vec<RuntimeValue>) -> Result<Operands<'m>> {
        let locals = self.locals.entry(function.id).or_insert_with(|| values_within(function).into()).clone();
        self.budget.spend(locals.len() as u64 * STEPS_PER_SCALAR_OP)?;
        // The function may be running already.
        let outer: Vec<_> = locals.iter().map(|&value| self.frame.take(value)).collect();
        let height = self.space.stack_height();
        let results = self.enter(function.regions()[0], arguments)?;
        self.space.unwind_to(height);
        for (&value, content) in locals.iter().zip(outer) {
            self.forget(value);
            self.frame.set(value, content);
        }
        Ok(results)
    }

    pub fn plans(&mut self, region: Region) -> Rc<[Plan<'m>]> {
        let planned = || plan(self.module, region, self.budget.observer).into();
        self.plans.entry(region).or_insert_with(planned).clone()
    }

    /// The plans of a region's blocks, of which there is at least one. [`Self::ascend`] leaves the region.
    pub fn descend(&mut self, region: Region) -> Result<Rc<[Plan<'m>]>> {
        let most = limits::RUN_DEPTH;
        ensure!(self.depth < most, Limit, "calls and regions pass the limit of {most} levels");
        self.depth += 1;
        let plans = self.plans(region);
        ensure!(!plans.is_empty(), "it has no body");
        Ok(plans)
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Gives a value what it holds, or what the observer puts in its place.
    #[inline]
    pub fn define(&mut self, value: ValueView, content: RuntimeValue) -> Result {
        match content {
            RuntimeValue::Scalar(scalar) => self.frame.set_scalar(value.id, scalar),
            shaped => self.define_shaped(value, shaped)?,
        }
        Ok(())
    }

    fn define_shaped(&mut self, value: ValueView, mut content: RuntimeValue) -> Result {
        content.ensure_fits(value)?;
        if value.ty().is_tensor() {
            content = self.show(Site::Value(value.id), &content).map_or(content, RuntimeValue::Tensor);
        } else if value.ty().is_memref() && value.defining_op().is_none() {
            self.show(Site::Value(value.id), &content);
        }
        self.frame.set(value.id, content);
        Ok(())
    }

    /// Lets go of a tensor or a buffer.
    pub fn forget(&mut self, value: Value) {
        let content = self.frame.take(value);
        if matches!(content, RuntimeValue::Buffer(_)) && self.module.value(value).defining_op().is_some() {
            self.show(Site::Value(value), &content);
        }
    }

    /// Shows a buffer that `op` has written, and writes into it what the observer puts in its place.
    pub fn show_written(&mut self, op: Op, buffer: Value) -> Result {
        let content = self.frame.get(buffer);
        match (self.show(Site::Buffer(op, buffer), &content), content) {
            (Some(other), RuntimeValue::Buffer(buffer)) if !buffer.is_constant() => {
                unwatched(|| buffer.assign(&other, &mut self.budget))
            }
            _ => Ok(()),
        }
    }

    /// Gives what the observer puts in its place. A buffer that has been freed, or that there is no room to copy, is
    /// not shown.
    pub fn show(&mut self, site: Site, content: &RuntimeValue) -> Option<Tensor> {
        let tensor = match content {
            _ if self.point.is_some() || !self.budget.observer.is_watching() => return None,
            RuntimeValue::Tensor(tensor) => tensor.clone(),
            RuntimeValue::Buffer(buffer) => unwatched(|| buffer.contents(&mut self.budget)).ok()?,
            RuntimeValue::Scalar(_) => return None,
        };
        if self.space.has_address_in(&tensor) && !self.module.type_of(site.value()).is_tensor() {
            return None;
        }
        let other = self.budget.observer.show(site, &tensor)?;
        (other.shape == tensor.shape && other.element == tensor.element).then_some(other)
    }

    /// Shows what a call has allocated at that address, as a list, if anything has been written to it.
    pub fn show_allocation(&mut self, address: u64) {
        let Ok((allocation, _)) = self.space.find(address, "shows") else { return };
        let call = allocation.made_by.map(|op| self.module.op(op)).filter(|&op| is_malloc(op));
        let elements = allocation.element().and_then(|_| Some(allocation.buffer.read().ok()?.clone()));
        if let Some((call, elements)) = call.zip(elements) {
            self.show(Site::Value(call.result(0).id), &RuntimeValue::Tensor(elements));
        }
    }

    /// Where a memref's memory starts. From now on pointers reach it.
    pub fn address_of(&mut self, buffer: &Buffer) -> Result<u64> {
        self.space.address_of(buffer, Place::Memref, buffer.allocated_by().get())
    }

    /// Notes that an allocation has been freed or returned.
    pub fn settle(&mut self, buffer: &Buffer) {
        if let Some(count) = buffer.allocated_by().take().and_then(|op| self.allocations.get_mut(&op)) {
            *count -= 1;
        }
    }
}

fn values_within(function: OpView) -> Vec<Value> {
    let module = function.module;
    let ops = module.preorder(function.id).into_iter().map(|op| module.op(op));
    let blocks = ops.clone().flat_map(OpView::regions).flat_map(|&region| module.blocks(region));
    blocks.flat_map(|&block| module.arguments(block)).copied().chain(ops.flat_map(OpView::result_ids)).collect()
}
