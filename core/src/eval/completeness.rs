//! Lists each op that neither runs nor says in its row why not. It runs the ops that the file tests hold, one at a
//! time.

use super::allocation::Place;
use super::elements::element_of;
use super::interpreter::{branch, run_region, run_step};
use super::layout::is_aggregate;
use super::machine::{Engines, Machine};
use super::observer::Observer;
use super::plain::throughout;
use super::plan::{Plan, Step, plan};
use super::scalar::Scalar;
use super::site::Site;
use super::tensor::Tensor;
use super::value::RuntimeValue;
use crate::diagnostic::{Result, refuse};
use crate::dialects::{GRAMMAR, Row, llvm, rows, tosa, verify};
use crate::ir::{Control, DYNAMIC, Module, OpView, Opcode, Traits, Type, ValueView};
use crate::text::{ParseOptions, parse};
use rustc_hash::FxHashSet;
use std::path::Path;

/// Watches nothing, and allows so many steps.
pub struct Brief(pub u64);

impl Observer for Brief {
    fn is_watching(&self) -> bool {
        false
    }

    fn show(&mut self, _: Site, _: &Tensor) -> Option<Tensor> {
        None
    }

    fn step_limit(&self) -> u64 {
        self.0
    }

    fn elided(&mut self, _: OpView, _: &Type) -> Result<Tensor> {
        refuse!("it is elided")
    }
}

/// Gives a value that number in every place, and 1 for each dynamic size. A pointer gets memory of its own.
fn fill(machine: &mut Machine, value: ValueView, mut number: i64) -> Result {
    let ty = value.ty();
    if is_aggregate(ty) {
        return throughout(machine, ty, &Scalar::int(number)).map(|content| machine.frame.set(value.id, content));
    } else if llvm::is_pointer(ty) {
        number = machine.space.allocate(4096, Place::Heap, machine.module.root, &mut machine.budget)? as i64;
    }
    let sizes = tosa::shape_rank(ty).map_or_else(|| ty.shape().unwrap_or(&[]).to_vec(), |entries| vec![entries as i64]);
    let sizes = sizes.into_iter().map(|size| if size == DYNAMIC { 1 } else { size as usize }).collect();
    let tensor = machine.budget.filled(element_of(ty), sizes, &Scalar::int(number))?;
    machine.frame.set(value.id, RuntimeValue::of(tensor, ty));
    Ok(())
}

/// Runs an op after the constants of its block, with `number` throughout every other value that it may need.
fn run(module: &Module, block: &Plan, step: &Step, number: i64) -> Result {
    let mut observer = Brief(100_000);
    let mut machine = Machine::new(module, &mut observer, Engines::Both, run_region);
    let operands = || module.preorder(step.op.id).into_iter().flat_map(|op| module.op(op).operands());
    operands().try_for_each(|operand| fill(&mut machine, operand, number))?;
    let is_needed = |op: OpView| op.has(Traits::CONSTANT) && operands().any(|operand| operand.id == op.result(0).id);
    block
        .steps
        .iter()
        .filter(|earlier| is_needed(earlier.op))
        .try_for_each(|constant| run_step(&mut machine, constant))?;
    machine.point = step.op.parent().filter(|parent| parent.has(Traits::SCALAR_BODY)).map(|_| vec![0; 8]);
    match step.op.control() {
        Some(Control::Branch) => branch(&mut machine, step, block, &mut Vec::new()).map(drop),
        _ => run_step(&mut machine, step),
    }
}

fn run_ops_under(path: &Path, untried: &mut FxHashSet<Opcode>) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|entry| run_ops_under(&entry.unwrap().path(), untried));
    }
    let text = std::fs::read_to_string(path).unwrap_or_default();
    for source in text.split("// -----").filter(|_| path.extension().is_some_and(|it| it == "mlir")) {
        let parsed = parse(source, 0..source.len(), &GRAMMAR, ParseOptions::default());
        let Some(module) = parsed.module.as_ref().filter(|_| parsed.errors.is_empty()) else { continue };
        let ops = module.preorder(module.root);
        if !ops.iter().any(|&op| untried.contains(&module.op(op).opcode())) || verify(module).is_err() {
            continue;
        }
        for block in
            ops.iter().flat_map(|&op| module.op(op).regions()).flat_map(|&region| plan(module, region, &Brief(0)))
        {
            for step in &block.steps {
                if untried.contains(&step.op.opcode())
                    && [1, 0].into_iter().any(|number| run(module, &block, step, number).is_ok())
                {
                    untried.remove(&step.op.opcode());
                }
            }
        }
    }
}

#[test]
fn every_op_runs_or_says_why_not() {
    // A symbol is only looked up, and the op around a return or a yield takes its operands. Reaching
    // `llvm.unreachable` is an error.
    let must_run = |row: &&&Row| {
        row.never_runs.is_none()
            && row.spec.opcode != llvm::UNREACHABLE
            && row.spec.attribute("sym_name").is_none()
            && !matches!(row.spec.interfaces.control, Some(Control::Return | Control::Yield))
    };
    let mut untried = rows().iter().filter(must_run).map(|row| row.spec.opcode).collect();
    for folder in ["../tests/files", "../tests/programs", "fixtures"] {
        run_ops_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut untried);
    }
    assert!(untried.is_empty(), "these ops do not run, or no test has an example of them: {untried:?}");
}
