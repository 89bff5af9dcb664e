//! The functions without a body that lowered code calls: those of the C library on memory, and those of `mlir-runner`.
//! The mathematical ones run as the ops that they stand for.

use super::print;
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::{arith, llvm, math};
use crate::eval::address_space::advanced;
use crate::eval::allocation::Place;
use crate::eval::descriptor;
use crate::eval::machine::Machine;
use crate::eval::meaning::{computed_by, meaning};
use crate::eval::scalar::Scalar;
use crate::eval::value::{Operands, RuntimeValue};
use crate::eval::word::Word;
use crate::ir::{OpView, Type};

/// All that the C library promises. A program that needs more gets a pointer that it does have to round up.
const MALLOC_ALIGNMENT: i64 = 16;

pub fn call(machine: &mut Machine, name: &str, given: Operands) -> Result<Option<RuntimeValue>> {
    let (op, number) = (given.op, |index| given.number(index).map(i64::cast_unsigned));
    let result = match llvm::c_name(name) {
        "malloc" => {
            let room = room_for_aligning(op);
            let padding = if room > MALLOC_ALIGNMENT as u64 { MALLOC_ALIGNMENT } else { 0 };
            Some(allocate(machine, op, number(0)?.saturating_sub(room), padding)?)
        }
        "aligned_alloc" => {
            let (alignment, bytes) = (number(0)?, number(1)?);
            ensure!(alignment.is_power_of_two(), "the alignment {alignment} is no power of two");
            Some(allocate(machine, op, bytes, 0)?)
        }
        "free" => free(machine, op, number(0)?).map(|()| None)?,
        "memrefCopy" => copy(machine, number(0)?, number(1)?, number(2)?).map(|()| None)?,
        "abort" => {
            let said = machine.printed.lines().last().map(|line| format!("the last line that it printed is: {line}"));
            return Err(said.into_iter().fold(reason!("it aborts the program"), |reason, note| reason.note(note)));
        }
        "puts" | "printString" => {
            let text = string_at(machine, number(0)?)? + if name == "puts" { "\n" } else { "" };
            machine.print(&text)?;
            (op.results().len() > 0).then(|| RuntimeValue::int(0))
        }
        _ => match name.strip_prefix(llvm::WRAPPER_PREFIX) {
            Some(wrapped) if math::computed_by_c_function(wrapped, op.result(0).ty()).is_some() => {
                return Err(reason!("@{name} has no body, and the C library has only @{wrapped}")
                    .help("run llvm-request-c-wrappers before convert-math-to-libm"));
            }
            wrapped => print::call(machine, wrapped.filter(|it| it.starts_with("printMemref")).unwrap_or(name), given)
                .map(|()| None)?,
        },
    };
    let fits =
        op.results().len() == result.iter().len() && op.result_types().all(|ty| ty.is_int() || llvm::is_pointer(ty));
    ensure!(fits, "@{name} is declared with other results than the library's function has");
    Ok(result)
}

/// The bytes that a lowered `memref.alloc` asks for only so that it can round its pointer up. Leaving them out keeps an
/// access just before or past the buffer out of bounds.
///
/// ```text
/// %p = malloc(%size + %alignment)      ...      (ptrtoint(%p) + %alignment - 1) urem %alignment
/// ```
fn room_for_aligning(call: OpView) -> u64 {
    let alignment = computed_by(call.operand(0), arith::ADDI).and_then(|sum| sum.operand(1).constant_int());
    let bumped = call.result(0).users().filter(|user| user.is(llvm::PTRTOINT)).flat_map(|it| it.result(0).users());
    let mut rests = bumped.filter(|user| user.is(llvm::ADD)).flat_map(|sum| sum.result(0).users());
    let is_rounded = rests.any(|rest| meaning(rest) == arith::REMUI && rest.operand(1).constant_int() == alignment);
    alignment.and_then(|it| u64::try_from(it).ok()).filter(|it| is_rounded && it.is_power_of_two()).unwrap_or(0)
}

fn allocate(machine: &mut Machine, op: OpView, bytes: u64, padding: i64) -> Result<RuntimeValue> {
    ensure!(bytes.cast_signed() >= 0, "the size {} is negative", bytes.cast_signed());
    let address = machine.space.allocate(bytes, Place::Heap, op.id, &mut machine.budget)?;
    let (allocation, _) = machine.space.find(address, "allocates")?;
    allocation.buffer.allocated_by().set(Some(op.id));
    allocation.padding.set(padding);
    *machine.allocations.entry(op.id).or_default() += 1;
    Ok(RuntimeValue::Scalar(Scalar::of(advanced(address, -padding))))
}

fn free(machine: &mut Machine, op: OpView, address: u64) -> Result {
    if address == 0 {
        return Ok(());
    }
    let buffer = machine.space.release(address, op.id)?;
    machine.show_allocation(address);
    machine.settle(&buffer);
    buffer.free()
}

/// Copies between two memrefs, each given by the address of its unranked descriptor.
fn copy(machine: &mut Machine, element_size: u64, source: u64, target: u64) -> Result {
    let mut stored = None;
    for address in [target, source] {
        let pointer = descriptor::elements_of_unranked_at(machine, address)?;
        stored = machine.space.find(pointer, "copies")?.0.element().or(stored);
    }
    // Memory that nothing has written on either side stays so.
    let Some(element) = stored else { return Ok(()) };
    let size = Word::of(&element)?.size;
    ensure!(size == element_size, "it copies elements of {element_size} bytes, but the memory holds {element}");
    let ty = Type::tensor(&[], &element);
    let elements = descriptor::unranked_at(machine, source, &ty)?.contents(&mut machine.budget)?;
    descriptor::unranked_at(machine, target, &ty)?.assign(&elements, &mut machine.budget)
}

/// The text up to the first zero byte.
fn string_at(machine: &mut Machine, address: u64) -> Result<String> {
    let (mut bytes, word) = (Vec::new(), Word::of(&Type::I8)?);
    for at in address..u64::MAX {
        machine.budget.spend(1)?;
        match machine.space.load(at, &Type::I8, word)?.defined(machine.module)? {
            0 => return Ok(String::from_utf8_lossy(&bytes).into_owned()),
            byte => bytes.push(byte as u8),
        }
    }
    refuse!("its string has no end")
}
