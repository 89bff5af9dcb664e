//! The scalar bodies of the named ops. The parser and the rewriter both build them, each with its own [`Emit`].

use super::Named;
use crate::diagnostic::{Result, ensure, refuse};
use crate::ir::{Attr, Attrs, Type, Value};
use std::cmp::Ordering::{Greater, Less};

/// Creates one op with that name, those operands and that result type, and gives its result.
pub type Emit<'a> = &'a mut dyn FnMut(&'static str, &[Value], &Type) -> Value;

/// What becomes of an element of the output. All but the first two convert the inputs to its type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    Input,
    /// The second or the third input, as the first says.
    Selected,
    Converted,
    /// Gains the product of the first two inputs, each less its zero point if there are two more.
    Product,
    Sum,
    Max,
    UnsignedMax,
}

/// One binary operation: its verb, and its op for floats, complex numbers, `i1` and other integers, where it has one.
struct Binary(&'static str, [&'static str; 4]);

const ADD: Binary = Binary("add", ["arith.addf", "complex.add", "arith.ori", "arith.addi"]);
const SUBTRACT: Binary = Binary("subtract", ["arith.subf", "complex.sub", "", "arith.subi"]);
const MULTIPLY: Binary = Binary("multiply", ["arith.mulf", "complex.mul", "arith.andi", "arith.muli"]);
const MAX: Binary = Binary("compare", ["arith.maximumf", "", "arith.maxsi", "arith.maxsi"]);
const UNSIGNED_MAX: Binary = Binary("take the unsigned maximum of", ["", "", "arith.maxui", "arith.maxui"]);

/// Whether these are the names of a multiplication and of the addition for the same kind of number.
pub(super) fn is_multiply_add(multiply: &str, add: &str) -> bool {
    MULTIPLY.1.into_iter().zip(ADD.1).any(|pair| pair == (multiply, add))
}

impl Named {
    /// Emits the body on one scalar for each operand, and gives the value to yield.
    pub fn compute(&self, scalars: &[(Value, Type)], attrs: &Attrs, emit: Emit) -> Result<Value> {
        let wanted = self.operands.len();
        ensure!(
            scalars.len() == wanted,
            "it takes {wanted} operands, ins and outs together, but has {}",
            scalars.len()
        );
        let (output, ty) = &scalars[wanted - 1];
        let cast = attrs.get("cast").filter(|_| self.declares("cast")).and_then(Attr::as_case);
        let unsigned = self.body == Body::UnsignedMax || cast == Some("cast_unsigned");
        let mut math = Math { ty, unsigned, emit };
        let combine = match self.body {
            Body::Input => return Ok(scalars[0].0),
            Body::Selected => {
                return Ok((math.emit)("arith.select", &[0, 1, 2].map(|index| scalars[index].0), &scalars[1].1));
            }
            Body::Converted => return math.converted(&scalars[0]),
            Body::Product | Body::Sum => ADD,
            Body::Max => MAX,
            Body::UnsignedMax => UNSIGNED_MAX,
        };
        let term = if self.body == Body::Product {
            let zero_point = |index: usize| scalars[..wanted - 1].get(index + 2);
            let factors = [math.centred(&scalars[0], zero_point(0))?, math.centred(&scalars[1], zero_point(1))?];
            math.binary(MULTIPLY, factors)?
        } else {
            math.converted(&scalars[0])?
        };
        math.binary(combine, [*output, term])
    }
}

/// Arithmetic in the output's element type.
struct Math<'a, 'e> {
    ty: &'a Type,
    unsigned: bool,
    emit: Emit<'e>,
}

impl Math<'_, '_> {
    fn binary(&mut self, Binary(verb, [float, complex, bit, int]): Binary, operands: [Value; 2]) -> Result<Value> {
        let name = match self.ty {
            Type::Float(_) => float,
            Type::Complex(_) => complex,
            &Type::I1 => bit,
            Type::Int(_) => int,
            _ => "",
        };
        ensure!(!name.is_empty(), "it cannot {verb} elements of type {}", self.ty);
        Ok((self.emit)(name, &operands, self.ty))
    }

    fn converted(&mut self, (value, from): &(Value, Type)) -> Result<Value> {
        let to = self.ty;
        let [signed, unsigned] = match (from, to, to.width().cmp(&from.width())) {
            _ if from == to => return Ok(*value),
            (Type::Int(_), Type::Int(_), Greater) => ["arith.extsi", "arith.extui"],
            (Type::Int(_), Type::Int(_), Less) => ["arith.trunci"; 2],
            (Type::Float(_), Type::Float(_), Greater) => ["arith.extf"; 2],
            (Type::Float(_), Type::Float(_), Less) => ["arith.truncf"; 2],
            (Type::Int(_), Type::Float(_), _) => ["arith.sitofp", "arith.uitofp"],
            (Type::Float(_), Type::Int(_), _) => ["arith.fptosi", "arith.fptoui"],
            (Type::Index, Type::Int(_), _) => ["arith.index_cast"; 2],
            _ => refuse!("it cannot convert an input's {from} to the output's {to}"),
        };
        Ok((self.emit)(if self.unsigned { unsigned } else { signed }, &[*value], to))
    }

    fn centred(&mut self, scalar: &(Value, Type), zero_point: Option<&(Value, Type)>) -> Result<Value> {
        let value = self.converted(scalar)?;
        let Some(zero_point) = zero_point else { return Ok(value) };
        let zero_point = self.converted(zero_point)?;
        self.binary(SUBTRACT, [value, zero_point])
    }
}
