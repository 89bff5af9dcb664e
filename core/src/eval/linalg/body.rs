//! The body of a linalg op, compiled to a flat list of instructions over registers.

use crate::diagnostic::Result;
use crate::eval::Machine;
use crate::eval::buffer::Buffer;
use crate::eval::held::Held;
use crate::eval::machine::blame;
use crate::eval::register::{Register, three};
use crate::eval::scalar::Operation;
use crate::eval::word::Word;
use crate::ir::{Block, OpView, Value, ValueView};
use rustc_hash::FxHashMap;

enum Instruction<'m> {
    Compute(Operation<'m>, [usize; 3]),
    /// The position in this loop.
    Index(usize),
    /// An element of a tensor from outside, at the indices in these registers.
    Extract(OpView<'m>, Buffer, Vec<usize>),
}

pub struct Body<'m> {
    /// The block's arguments come first.
    pub registers: Vec<Register>,
    /// The register of each value that the body gives.
    pub yielded: Vec<usize>,
    /// Each with the register that it fills, which comes after all that it reads.
    instructions: Vec<(Instruction<'m>, usize)>,
    places: FxHashMap<Value, usize>,
    lanes: usize,
}

impl<'m> Body<'m> {
    /// `None` if the body does more than compute with scalars, and so has to be interpreted op by op.
    pub fn compile(machine: &mut Machine<'m>, block: Block, lanes: usize) -> Option<Self> {
        let (module, places) = (machine.module, FxHashMap::default());
        let mut body = Self { registers: Vec::new(), yielded: Vec::new(), instructions: Vec::new(), places, lanes };
        for &argument in module.arguments(block) {
            body.place(argument, &Word::default());
        }
        module.ops_in(block).try_for_each(|op| body.add(machine, op))?;
        Some(body)
    }

    fn place(&mut self, value: Value, first: &Word) -> usize {
        self.places.insert(value, self.registers.len());
        self.registers.push(Register::splat(first, self.lanes));
        self.registers.len() - 1
    }

    fn registers_of(&mut self, machine: &Machine, values: impl Iterator<Item = ValueView<'m>>) -> Option<Vec<usize>> {
        let register = |value: ValueView| match self.places.get(&value.id) {
            Some(&register) => Some(register),
            None => Some(self.place(value.id, machine.frame.get(value.id).word().ok()?)),
        };
        values.map(register).collect()
    }

    fn emit(&mut self, instruction: Instruction<'m>, result: ValueView) {
        let register = self.place(result.id, &Word::default());
        self.instructions.push((instruction, register));
    }

    fn add(&mut self, machine: &mut Machine<'m>, op: OpView<'m>) -> Option<()> {
        let result = op.result(0);
        match (op.name(), result.constant()) {
            _ if op.result_types().any(|ty| ty.shaped().is_some()) => return None,
            (_, Some(attr)) => {
                let constant = Held::of(machine.constant(op, attr, result.ty()).ok()?, result.ty());
                self.place(result.id, constant.word().ok()?);
            }
            ("linalg.yield", _) => self.yielded = self.registers_of(machine, op.operands())?,
            ("linalg.index", _) => self.emit(Instruction::Index(op.int("dim").ok()? as usize), result),
            ("tensor.extract", _) => {
                let source = machine.frame.get(op.operand(0).id).into_buffer(op.operand(0).ty());
                let indices = self.registers_of(machine, op.slot("indices"))?;
                self.emit(Instruction::Extract(op, source, indices), result);
            }
            _ => {
                let operations = Operation::of(op).ok().filter(|operations| !operations.is_empty())?;
                let operands = three(&self.registers_of(machine, op.operands())?)?.map(|&register| register);
                for (operation, result) in operations.into_iter().zip(op.results()) {
                    self.emit(Instruction::Compute(operation, operands), result);
                }
            }
        }
        Some(())
    }

    /// The steps that one point takes.
    pub fn cost(&self) -> u64 {
        self.instructions.len() as u64 + 1
    }

    /// Runs the body at `point` and at those that follow it in the loop `along`.
    pub fn run(&mut self, point: &[i64], along: usize, lanes: usize) -> Result {
        for (instruction, target) in &self.instructions {
            let (known, later) = self.registers.split_at_mut(*target);
            let target = &mut later[0];
            match instruction {
                &Instruction::Compute(ref operation, [a, b, c]) => {
                    target.compute(operation, [&known[a], &known[b], &known[c]], lanes)?;
                }
                &Instruction::Index(position) => {
                    let (first, step) = (point.get(position).copied().unwrap_or(0), i64::from(position == along));
                    target.fill(lanes, |lane| Ok(Word::int(first + step * lane as i64)))?;
                }
                Instruction::Extract(op, source, registers) => {
                    let mut indices = vec![0; registers.len()];
                    target.fill(lanes, |lane| {
                        for (index, &register) in indices.iter_mut().zip(registers) {
                            *index = known[register].word(lane).defined(op.module)?;
                        }
                        source.load(&indices).map_err(|reason| blame(*op, reason))
                    })?;
                }
            }
        }
        Ok(())
    }
}
