//! What `vector.print`, `printMemref*` and the other printing functions write under `mlir-runner`.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::llvm;
use crate::eval::buffer::Buffer;
use crate::eval::descriptor;
use crate::eval::elements::{decode_float, storage_type};
use crate::eval::machine::Machine;
use crate::eval::scalar::Scalar;
use crate::eval::tensor::Tensor;
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::{Attr, Type};
use crate::numeric::FloatKind;

/// What follows `printMemref` in each function's name, and the elements that it takes.
const PRINTERS: [(&str, Type); 9] = [
    ("F16", Type::Float(FloatKind::F16)),
    ("BF16", Type::Float(FloatKind::BF16)),
    ("F32", Type::F32),
    ("F64", Type::F64),
    ("I8", Type::I8),
    ("I16", Type::I16),
    ("I32", Type::I32),
    ("I64", Type::I64),
    ("Ind", Type::Index),
];

/// A call of a function without a body.
pub fn call(machine: &mut Machine, function: &str, given: Operands) -> Result {
    // A float of 16 bits may be passed as an integer.
    let float = |kind| {
        let (bits, is_float) = (given.number(0)? as u64, given.op.operand(0).ty().is_float());
        Result::Ok(six_digits(f64::from_bits(if is_float {
            bits
        } else {
            decode_float(kind, bits & (u64::MAX >> (64 - FloatKind::width(kind))))
        })))
    };
    let text = match function {
        "printF16" => float(FloatKind::F16)?,
        "printBF16" => float(FloatKind::BF16)?,
        "printF32" => float(FloatKind::F32)?,
        "printF64" => float(FloatKind::F64)?,
        "printI64" => given.number(0)?.to_string(),
        "printU64" => given.number(0)?.cast_unsigned().to_string(),
        "printNewline" => "\n".to_owned(),
        "printComma" => ", ".to_owned(),
        "printOpen" => "( ".to_owned(),
        "printClose" => " )".to_owned(),
        _ => return memref(machine, function, &given),
    };
    machine.print(&text)
}

/// The argument of `printMemref*`: a tensor, a memref, an unranked descriptor's two numbers, or a pointer to those.
fn printed_buffer(machine: &mut Machine, function: &str, given: &Operands, element: &Type) -> Result<Buffer> {
    let (op, stored) = (given.op, storage_type(given.op.operand(0).element()));
    let (ty, ends_in_pointer) = (Type::tensor(&[], element), op.operand_types().last().is_some_and(llvm::is_pointer));
    match given.values.len() {
        1 if ends_in_pointer => return descriptor::unranked_at(machine, given.number(0)? as u64, &ty),
        2 if ends_in_pointer => {
            let numbers = [given.number(0)?, given.number(1)?].map(Scalar::int);
            return descriptor::buffer(machine, &numbers, &[stored, Type::I64], &ty);
        }
        _ => {}
    }
    let fits = stored == *element || (stored.is_int() && element.is_int() && stored.width() == element.width());
    let is_unary = op.operands().len() == 1 && op.results().len() == 0;
    ensure!(fits && is_unary, "@{function} takes one tensor or memref of {element}, and gives nothing");
    Ok(given.get(0)?.clone().into_buffer(op.operand(0).ty()))
}

fn memref(machine: &mut Machine, function: &str, given: &Operands) -> Result {
    let printer = PRINTERS.into_iter().find(|(suffix, _)| function.strip_prefix("printMemref") == Some(suffix));
    let (_, element) = &printer.ok_or_else(|| {
        reason!("@{function} has no body")
            .note("the only outside functions are those that lowerings call, such as malloc, expf and printMemrefF32")
    })?;
    let view = printed_buffer(machine, function, given, element)?;
    let (rank, offset, sizes, strides) = (view.sizes.len(), view.offset, &view.sizes, &view.strides);
    let tensor =
        RuntimeValue::Buffer(Box::new(view.clone())).into_defined(element, machine.module, &mut machine.budget)?;
    machine.print(&format!(
        "Unranked Memref base@ = 0x0 rank = {rank} offset = {offset} sizes = {sizes:?} strides = {strides:?} data = \n"
    ))?;
    let separator = |lists: usize| match lists {
        0 => format!(", {}", " ".repeat(rank)),
        _ => format!(", \n{}", " ".repeat(rank - lists)),
    };
    let text = |index| match *element {
        // The runner takes an i8 for a character.
        Type::I8 => char::from(tensor.int_at(index) as u8).to_string(),
        _ => number(&tensor, index, element),
    };
    lists(machine, &tensor, ["[", "]"], &separator, &text)?;
    machine.print("\n")
}

pub fn vector(machine: &mut Machine, given: Operands) -> Result {
    let op = given.op;
    if let Some(Attr::String(text, _)) = op.attr("stringLiteral") {
        return machine.print(&String::from_utf8_lossy(text));
    }
    for tensor in given.into_defined(&mut machine.budget)? {
        let brackets = if op.operand(0).ty().is_vector() { ["( ", " )"] } else { ["", ""] };
        lists(machine, &tensor, brackets, &|_| ", ".to_owned(), &|index| number(&tensor, index, &tensor.element))?;
    }
    machine.print(match op.case("punctuation")? {
        "newline" => "\n",
        "comma" => ", ",
        "open" => "( ",
        "close" => " )",
        _ => "",
    })
}

/// Prints nested lists, and at least one. `separator` is told how many lists end before it.
fn lists(
    machine: &mut Machine,
    tensor: &Tensor,
    [open, close]: [&str; 2],
    separator: &dyn Fn(usize) -> String,
    text: &dyn Fn(usize) -> String,
) -> Result {
    let depth = tensor.shape.len().max(1);
    machine.print(&open.repeat(depth))?;
    for index in 0..tensor.len() {
        if index > 0 {
            let lists = tensor.lists_starting_at(index);
            machine.print(&[close.repeat(lists), separator(lists), open.repeat(lists)].concat())?;
        }
        machine.print(&text(index))?;
    }
    machine.print(&close.repeat(depth))
}

fn number(tensor: &Tensor, index: usize, element: &Type) -> String {
    let bits = tensor.bits_at(index);
    match element {
        Type::Float(_) => six_digits(f64::from_bits(bits)),
        Type::Index => bits.to_string(),
        _ => element.wrap(bits.into()).to_string(),
    }
}

/// C's `%g`.
fn six_digits(value: f64) -> String {
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let scientific = format!("{value:.5e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((_, exponent @ -4..6)) => trimmed(&format!("{value:.*}", (5 - exponent) as usize)),
        Some((digits, exponent)) => format!("{}e{exponent:+03}", trimmed(digits)),
        None if value.is_nan() && value.is_sign_negative() => "-nan".to_owned(),
        None => scientific.to_lowercase(),
    }
}
