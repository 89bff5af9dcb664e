//! The scalar bodies of the named ops. The parser and the rewriter both build them, each with its own [`Emit`].

use super::Named;
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::arith;
use crate::dialects::loop_nest::Body;
use crate::ir::{Attr, Attrs, Opcode, Type, Value};
use std::cmp::Ordering::{Greater, Less};

/// Creates one such op with those operands and that result type, and gives its result.
pub type Emit<'a> = &'a mut dyn FnMut(Opcode, &[Value], &Type) -> Value;

/// One binary operation: its verb, and its op for floats, complex numbers, `i1` and other integers, where it has one.
struct Binary(&'static str, [Option<Opcode>; 4]);

const ADD: Binary =
    Binary("add", [Some(arith::ADDF), Some(Opcode::named("complex.add")), Some(arith::ORI), Some(arith::ADDI)]);
const SUBTRACT: Binary =
    Binary("subtract", [Some(arith::SUBF), Some(Opcode::named("complex.sub")), None, Some(arith::SUBI)]);
const MULTIPLY: Binary =
    Binary("multiply", [Some(arith::MULF), Some(Opcode::named("complex.mul")), Some(arith::ANDI), Some(arith::MULI)]);
const MAX: Binary = Binary("compare", [Some(arith::MAXIMUMF), None, Some(arith::MAXSI), Some(arith::MAXSI)]);
const UNSIGNED_MAX: Binary =
    Binary("take the unsigned maximum of", [None, None, Some(arith::MAXUI), Some(arith::MAXUI)]);

/// Whether these are the names of a multiplication and of the addition for the same kind of number.
pub(super) fn is_multiply_add(multiply: &str, add: &str) -> bool {
    MULTIPLY
        .1
        .into_iter()
        .zip(ADD.1)
        .any(|pair| matches!(pair, (Some(ours), Some(sum)) if (ours.name(), sum.name()) == (multiply, add)))
}

impl Named {
    /// Emits the body on one scalar for each operand, and gives the value to yield.
    pub fn compute(&self, scalars: &[(Value, Type)], attrs: &Attrs, emit: Emit) -> Result<Value> {
        let wanted = self.nest.operands.len();
        ensure!(
            scalars.len() == wanted,
            "it takes {wanted} operands, ins and outs together, but has {}",
            scalars.len()
        );
        let (output, ty) = &scalars[wanted - 1];
        let cast = attrs.get("cast").filter(|_| self.declares("cast")).and_then(Attr::as_case);
        let unsigned = self.nest.body == Body::UnsignedMax || cast == Some("cast_unsigned");
        let mut math = Math { ty, unsigned, emit };
        let combine = match self.nest.body {
            Body::Input => return Ok(scalars[0].0),
            Body::Selected => {
                return Ok((math.emit)(arith::SELECT, &[0, 1, 2].map(|index| scalars[index].0), &scalars[1].1));
            }
            Body::Converted => return math.converted(&scalars[0]),
            Body::Product | Body::Sum => ADD,
            Body::Max => MAX,
            Body::UnsignedMax => UNSIGNED_MAX,
        };
        let term = if self.nest.body == Body::Product {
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
        let opcode = match self.ty {
            Type::Float(_) => float,
            Type::Complex(_) => complex,
            &Type::I1 => bit,
            Type::Int(_) => int,
            _ => None,
        };
        let Some(opcode) = opcode else { refuse!("it cannot {verb} elements of type {}", self.ty) };
        Ok((self.emit)(opcode, &operands, self.ty))
    }

    fn converted(&mut self, (value, from): &(Value, Type)) -> Result<Value> {
        let to = self.ty;
        let [signed, unsigned] = match (from, to, to.width().cmp(&from.width())) {
            _ if from == to => return Ok(*value),
            (Type::Int(_), Type::Int(_), Greater) => [arith::EXTSI, arith::EXTUI],
            (Type::Int(_), Type::Int(_), Less) => [arith::TRUNCI; 2],
            (Type::Float(_), Type::Float(_), Greater) => [arith::EXTF; 2],
            (Type::Float(_), Type::Float(_), Less) => [arith::TRUNCF; 2],
            (Type::Int(_), Type::Float(_), _) => [arith::SITOFP, arith::UITOFP],
            (Type::Float(_), Type::Int(_), _) => [arith::FPTOSI, arith::FPTOUI],
            (Type::Index, Type::Int(_), _) => [arith::INDEX_CAST; 2],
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
