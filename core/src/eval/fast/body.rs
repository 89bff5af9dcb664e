//! Compiles the ops of a loop body into a nest. Every method gives `None` for what only the plain evaluator can run.
//!
//! An integer that is linear in the loops stays a formula for as long as it can, since that makes an index an access.
//! A pointer is such an integer too.

use super::kernels::Kernel;
use super::linear::Linear;
use super::nest::{Instruction, Nest, Register};
use crate::dialects::affine::{self, Access, Applied};
use crate::dialects::{arith, llvm, memref, tensor};
use crate::eval::address_space::AddressSpace;
use crate::eval::buffer::Buffer;
use crate::eval::constants::scalar_constant;
use crate::eval::frame::Frame;
use crate::eval::layout::{Displacement, chosen_leaves, is_aggregate};
use crate::eval::leaning::Leaning;
use crate::eval::machine::Machine;
use crate::eval::meaning::{is_relabelling, meaning};
use crate::eval::promises::has_no_unsigned_wrap;
use crate::eval::scalar_ops::{Operation, three};
use crate::eval::value::RuntimeValue;
use crate::eval::word::Word;
use crate::ir::{AffineExpr, AffineOp, Attr, Block, Module, OpView, Type, Value, ValueView};
use rustc_hash::FxHashMap;

/// What is known of a scalar at every point.
#[derive(Clone)]
pub enum Term {
    /// It fits in 64 bits at every point. A constant is one, whatever its type.
    Linear(Linear),
    Register(Register),
}

impl Term {
    pub fn constant(bits: u64) -> Self {
        Self::Linear(Linear::constant(bits as i64))
    }

    pub fn as_linear(&self) -> Option<&Linear> {
        if let Self::Linear(linear) = self { Some(linear) } else { None }
    }
}

pub struct Body<'a> {
    pub nest: Nest,
    pub terms: FxHashMap<Value, Term>,
    /// What the values from outside the loops hold.
    frame: &'a Frame,
    space: &'a AddressSpace<'a>,
    inner_blocks: &'a [Block],
    leaning: Option<Leaning>,
    /// The pointers that are a fixed address plus a computed number of elements of some size.
    tables: FxHashMap<Value, (u64, Term, i64)>,
}

impl<'a> Body<'a> {
    pub fn new(nest: Nest, machine: &'a Machine, inner_blocks: &'a [Block]) -> Self {
        let (Machine { frame, space, .. }, leaning) = (machine, machine.budget.observer.leaning());
        Self { nest, terms: FxHashMap::default(), frame, space, inner_blocks, leaning, tables: FxHashMap::default() }
    }

    fn is_outer(&self, value: ValueView) -> bool {
        value.block().is_some_and(|block| !self.inner_blocks.contains(&block))
    }

    pub fn term(&self, value: ValueView) -> Option<Term> {
        if let Some(term) = self.terms.get(&value.id) {
            return Some(term.clone());
        }
        let scalar = self.frame.scalar(value.id);
        let is_known = self.is_outer(value) && self.frame.shaped(value.id).is_none() && scalar.poison.is_none();
        scalar_constant(value).or(is_known.then_some(scalar.bits)).map(Term::constant)
    }

    fn terms_of<'m>(&self, values: impl Iterator<Item = ValueView<'m>>) -> Option<Vec<Term>> {
        values.map(|value| self.term(value)).collect()
    }

    fn buffer(&self, value: ValueView) -> Option<Buffer> {
        Some(self.frame.shaped(value.id).filter(|_| self.is_outer(value))?.clone().into_buffer(value.ty()))
    }

    fn register(&mut self, term: &Term) -> Register {
        match term {
            Term::Register(register) => *register,
            Term::Linear(linear) if let Some(constant) = linear.as_constant() => self.nest.constant(constant as u64),
            Term::Linear(linear) => self.nest.push(Instruction::Linear(linear.clone())),
        }
    }

    /// A sum or a product, if it is linear and never overflows.
    fn combined(&self, op: AffineOp, a: &Term, b: &Term) -> Option<Term> {
        let (a, b) = (a.as_linear()?, b.as_linear()?);
        let linear = match op {
            AffineOp::Add => a.plus(b),
            AffineOp::Mul => b.as_constant().map_or_else(|| b.times(a.as_constant()?), |scale| a.times(scale)),
            _ => None,
        };
        linear.filter(|linear| linear.reach(&self.nest.ranges).is_some()).map(Term::Linear)
    }

    fn is_never_negative(&self, term: &Term) -> bool {
        term.as_linear().and_then(|linear| linear.reach(&self.nest.ranges)).is_some_and(|[least, _]| least >= 0)
    }

    /// `operands` are the dimensions, of which there are `dims`, and then the symbols.
    pub fn affine(&mut self, expr: &AffineExpr, dims: usize, operands: &[Term]) -> Option<Term> {
        match *expr {
            AffineExpr::Dim(position) => operands.get(position).cloned(),
            AffineExpr::Symbol(position) => operands.get(dims + position).cloned(),
            AffineExpr::Const(value) => Some(Term::constant(value as u64)),
            AffineExpr::Binary(op, ref sides) => {
                let (a, b) = (self.affine(&sides.0, dims, operands)?, self.affine(&sides.1, dims, operands)?);
                self.combined(op, &a, &b).or_else(|| {
                    let kernel = Kernel::new(move |a, b, _| op.evaluate(a as i64, b as i64).map(i64::cast_unsigned));
                    let (a, b) = (self.register(&a), self.register(&b));
                    Some(Term::Register(self.nest.compute(kernel.or_error(), a, b)))
                })
            }
        }
    }

    fn results(&mut self, module: &Module, applied: &Applied) -> Option<Vec<Term>> {
        let operands = self.terms_of(applied.operands().into_iter().map(|operand| module.value(operand)))?;
        applied.results.iter().map(|expr| self.affine(expr, applied.dims.len(), &operands)).collect()
    }

    /// The result of a bound that is at every point the greatest, for a `sign` of 1, or the least, for one of -1.
    pub fn bound(&mut self, module: &Module, applied: &Applied, sign: i64) -> Option<Linear> {
        let results = linear(&self.results(module, applied)?)?;
        let lead =
            |first: &Linear, other: &Linear| first.plus(&other.times(-1)?)?.times(sign)?.reach(&self.nest.ranges);
        let wins =
            |first: &&Linear| results.iter().all(|other| lead(first, other).is_some_and(|[least, _]| least >= 0));
        results.iter().find(wins).cloned()
    }

    /// Makes `result` the element at these indices. One that nothing uses is only checked for its bounds.
    pub fn load(&mut self, buffer: &Buffer, indices: &[Term], result: ValueView) -> Option<()> {
        // A strip stores last, so it would not see what its own points have stored.
        if self.nest.stores.iter().any(|(target, _)| target.buffer.aliases(buffer)) {
            return None;
        }
        let instruction = match linear(indices).and_then(|indices| self.nest.access(buffer, &indices)) {
            Some(_) if !result.is_used() => return Some(()),
            Some(access) => Instruction::Load(access),
            None => Instruction::Gather(buffer.clone(), indices.iter().map(|index| self.register(index)).collect()),
        };
        self.terms.insert(result.id, Term::Register(self.nest.push(instruction)));
        Some(())
    }

    pub fn store(&mut self, buffer: &Buffer, indices: &[Term], value: ValueView) -> Option<()> {
        let store = (self.nest.access(buffer, &linear(indices)?)?, self.register(&self.term(value)?));
        self.nest.stores.push(store);
        Some(())
    }

    pub fn add(&mut self, op: OpView) -> Option<()> {
        let result = op.result(0);
        if op.result_types().any(|ty| ty.shaped().is_some() || is_aggregate(ty)) {
            return None;
        }
        match op.opcode() {
            memref::LOAD | tensor::EXTRACT => {
                self.load(&self.buffer(op.operand(0))?, &self.terms_of(op.slot("indices"))?, result)
            }
            memref::STORE => {
                self.store(&self.buffer(op.operand(1))?, &self.terms_of(op.slot("indices"))?, op.operand(0))
            }
            affine::LOAD | affine::STORE => {
                let access = Access::of(op)?;
                let (buffer, indices) =
                    (self.buffer(op.module.value(access.buffer))?, self.results(op.module, &access.indices)?);
                if access.is_store() {
                    self.store(&buffer, &indices, op.operand(0))
                } else {
                    self.load(&buffer, &indices, result)
                }
            }
            llvm::LOAD => {
                let (buffer, index) = self.pointee(op.operand(0), result.ty())?;
                self.load(&buffer, &[index], result)
            }
            llvm::STORE => {
                let (buffer, index) = self.pointee(op.operand(1), op.operand(0).ty())?;
                self.store(&buffer, &[index], op.operand(0))
            }
            llvm::GETELEMENTPTR => self.advance(op),
            llvm::EXTRACTVALUE => {
                let whole = self.frame.shaped(op.operand(0).id).filter(|_| self.is_outer(op.operand(0)));
                let leaf =
                    RuntimeValue::leaves(whole?).nth(chosen_leaves(op).ok()?.start).filter(|it| it.poison.is_none())?;
                self.terms.insert(result.id, Term::constant(leaf.bits));
                Some(())
            }
            affine::APPLY => {
                let map = op.read("map", Attr::as_map).ok()?;
                let term = self.affine(map.results.first()?, map.dims, &self.terms_of(op.operands())?)?;
                self.terms.insert(result.id, term);
                Some(())
            }
            _ if scalar_constant(result).is_some() => Some(()),
            _ => self.compute(op, &self.terms_of(op.operands())?),
        }
    }

    fn advance(&mut self, op: OpView) -> Option<()> {
        let Displacement { constant, indices, only_forwards } = Displacement::of(op).ok()?;
        (only_forwards.is_none() || constant >= 0).then_some(())?;
        let mut address = self.combined(AffineOp::Add, &self.term(op.operand(0))?, &Term::constant(constant as u64))?;
        for &(index, size) in &indices {
            let index = self.term(op.module.value(index))?;
            if let (Term::Register(_), 1) = (&index, indices.len()) {
                let start = address.as_linear()?.as_constant().filter(|&it| self.is_near(op.operand(0), [it; 2]))?;
                self.tables.insert(op.result(0).id, (start as u64, index, size));
                return Some(());
            }
            let bytes = self.combined(AffineOp::Mul, &index, &Term::constant(size as u64))?;
            (only_forwards.is_none() || self.is_never_negative(&bytes)).then_some(())?;
            address = self.combined(AffineOp::Add, &address, &bytes)?;
        }
        self.is_near(op.operand(0), address.as_linear()?.reach(&self.nest.ranges)?).then_some(())?;
        self.terms.insert(op.result(0).id, address);
        Some(())
    }

    /// Whether addresses from the first to the last are meant for the allocation that `pointer` is meant for.
    fn is_near(&self, pointer: ValueView, addresses: [i64; 2]) -> bool {
        let reach = self.term(pointer).and_then(|term| term.as_linear()?.reach(&self.nest.ranges));
        let start = |address: i64| AddressSpace::start_of(address as u64);
        reach.is_some_and(|reach| {
            reach.into_iter().chain(addresses).all(|address| start(address) == start(addresses[0]))
        })
    }

    /// A buffer with one axis, and the index in it of the element that a pointer points to.
    fn pointee(&self, pointer: ValueView, element: &Type) -> Option<(Buffer, Term)> {
        let size = Word::of(element).ok()?.size as i64;
        if let Some((start, index, step)) = self.tables.get(&pointer.id) {
            return Some((self.space.elements_from(*start, element).filter(|_| *step == size)?, index.clone()));
        }
        let term = self.term(pointer)?;
        let (address, [least, _]) = (term.as_linear()?, term.as_linear()?.reach(&self.nest.ranges)?);
        let index = address.plus(&Linear::constant(least.checked_neg()?))?.divided(size)?;
        Some((self.space.elements_from(least as u64, element)?, Term::Linear(index)))
    }

    fn compute(&mut self, op: OpView, operands: &[Term]) -> Option<()> {
        let linear = match (meaning(op), operands) {
            _ if op.result(0).ty().width() != Some(64) => None,
            (_, [a]) if is_relabelling(op) => Some(a.clone()),
            (arith::ADDI, [a, b]) => self.combined(AffineOp::Add, a, b),
            (arith::MULI, [a, b]) => self.combined(AffineOp::Mul, a, b),
            (arith::SUBI, [a, b]) => {
                let negated = self.combined(AffineOp::Mul, b, &Term::Linear(Linear::constant(-1)));
                negated.and_then(|negated| self.combined(AffineOp::Add, a, &negated))
            }
            _ => None,
        };
        // A formula never overflows as a signed number. Nor as an unsigned one, if nothing in it is negative.
        let keeps_promises = |term: &Term| {
            !has_no_unsigned_wrap(op) || operands.iter().chain([term]).all(|term| self.is_never_negative(term))
        };
        if let Some(term) = linear.filter(keeps_promises) {
            self.terms.insert(op.result(0).id, term);
            return Some(());
        }
        let operations = Operation::leaning(op, self.leaning).ok().filter(|operations| !operations.is_empty())?;
        let registers: Vec<_> = operands.iter().map(|operand| self.register(operand)).collect();
        let registers = three(&registers)?.map(|&register| register);
        for (operation, result) in operations.into_iter().zip(op.results()) {
            let register = self.nest.push(Instruction::Compute(Kernel::of(operation), registers));
            self.terms.insert(result.id, Term::Register(register));
        }
        Some(())
    }
}

fn linear(terms: &[Term]) -> Option<Vec<Linear>> {
    terms.iter().map(|term| term.as_linear().cloned()).collect()
}
