//! What `printMemref*` and `vector.print` write under `mlir-runner`.

use crate::diagnostic::{Result, ensure, reason};
use crate::eval::elements::storage_type;
use crate::eval::machine::Machine;
use crate::eval::tensor::Tensor;
use crate::eval::value::Operands;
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
pub fn memref(machine: &mut Machine, function: &str, mut given: Operands) -> Result {
    let printer = PRINTERS.into_iter().find(|(suffix, _)| function.strip_prefix("printMemref") == Some(suffix));
    let (_, element) = &printer.ok_or_else(|| {
        reason!("@{function} has no body")
            .note("the only outside functions are those of C's math.h, and printMemrefF32 and its like")
    })?;
    let (op, stored) = (given.op, storage_type(given.op.operand(0).element()));
    let fits = stored == *element || (stored.is_int() && element.is_int() && stored.width() == element.width());
    let is_unary = op.operands().len() == 1 && op.results().len() == 0;
    ensure!(fits && is_unary, "@{function} takes one tensor or memref of {element}, and gives nothing");

    let view = given.get(0)?.clone().into_buffer(op.operand(0).ty());
    let (rank, offset, sizes, strides) = (view.sizes.len(), view.offset, &view.sizes, &view.strides);
    let tensor = given.take(0).into_defined(op.operand(0).ty(), op.module, &mut machine.budget)?;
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
