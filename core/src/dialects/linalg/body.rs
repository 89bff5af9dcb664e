//! The scalar bodies of the named ops. The parser and the rewriter both build them, each with its own [`Emit`].

use super::Named;
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::loop_nest::Body;
use crate::dialects::loop_nest::Operation::{self, *};
use crate::dialects::{arith, math};
use crate::ir::{Attr, Attrs, Opcode, Type, Value};
use std::cmp::Ordering::{Greater, Less};

/// Creates one such op with those operands, attributes and result type, and gives its result.
pub type Emit<'a> = &'a mut dyn FnMut(Opcode, &[Value], &Attrs, &Type) -> Value;

/// An operation's verb, and its op for floats, complex numbers, `i1` and other integers, where it has one.
fn spelling(operation: Operation) -> (&'static str, [Option<Opcode>; 4]) {
    let complex = |name| Some(Opcode::named(name));
    match operation {
        Add => ("add", [Some(arith::ADDF), complex("complex.add"), Some(arith::ORI), Some(arith::ADDI)]),
        Subtract => ("subtract", [Some(arith::SUBF), complex("complex.sub"), None, Some(arith::SUBI)]),
        Multiply => ("multiply", [Some(arith::MULF), complex("complex.mul"), Some(arith::ANDI), Some(arith::MULI)]),
        Divide => ("divide", [Some(arith::DIVF), complex("complex.div"), None, Some(arith::DIVSI)]),
        Max => ("compare", [Some(arith::MAXIMUMF), None, Some(arith::MAXSI), Some(arith::MAXSI)]),
        UnsignedMax => ("take the unsigned maximum of", [None, None, Some(arith::MAXUI), Some(arith::MAXUI)]),
        Min => ("compare", [Some(arith::MINIMUMF), None, Some(arith::MINSI), Some(arith::MINSI)]),
        Power => ("take powers of", [Some(math::POWF), None, None, None]),
    }
}

/// Whether these are the names of a multiplication and of the addition for the same kind of number.
pub(super) fn is_multiply_add(multiply: &str, add: &str) -> bool {
    let mut pairs = spelling(Multiply).1.into_iter().zip(spelling(Add).1);
    pairs.any(|pair| matches!(pair, (Some(ours), Some(sum)) if (ours.name(), sum.name()) == (multiply, add)))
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
        let (input, input_type) = &scalars[0];
        let converts = !matches!(self.nest.body, Body::Unary(_) | Body::Reciprocal | Body::Square | Body::Binary(_));
        let mut math = Math { ty: if converts { ty } else { input_type }, unsigned, emit };
        let combine = match self.nest.body {
            Body::Input => return Ok(*input),
            Body::Selected => {
                let operands = [0, 1, 2].map(|index| scalars[index].0);
                return Ok((math.emit)(arith::SELECT, &operands, &Attrs::default(), &scalars[1].1));
            }
            Body::Unary(opcode) => return math.ensure_float().map(|()| math.apply(opcode, &[*input])),
            Body::Reciprocal => return math.reciprocal(*input),
            Body::Square => return math.ensure_float().and_then(|()| math.binary(Multiply, [*input; 2])),
            Body::Binary(operation) => {
                let (other, other_type) = &scalars[1];
                ensure!(
                    input_type == other_type,
                    "its inputs hold {input_type} and {other_type}, and it converts neither"
                );
                return math.binary(operation, [*input, *other]);
            }
            Body::Converted => return math.converted(&scalars[0]),
            Body::Product | Body::Sum => Add,
            Body::Max => Max,
            Body::UnsignedMax => UnsignedMax,
        };
        let term = if self.nest.body == Body::Product {
            let zero_point = |index: usize| scalars[..wanted - 1].get(index + 2);
            let factors = [math.centred(&scalars[0], zero_point(0))?, math.centred(&scalars[1], zero_point(1))?];
            math.binary(Multiply, factors)?
        } else {
            math.converted(&scalars[0])?
        };
        math.binary(combine, [*output, term])
    }
}

/// Arithmetic in one type.
struct Math<'a, 'e> {
    ty: &'a Type,
    unsigned: bool,
    emit: Emit<'e>,
}

impl Math<'_, '_> {
    fn apply(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        (self.emit)(opcode, operands, &Attrs::default(), self.ty)
    }

    fn ensure_float(&self) -> Result {
        ensure!(matches!(self.ty, Type::Float(_)), "it takes floats, but its input holds {}", self.ty);
        Ok(())
    }

    fn reciprocal(&mut self, value: Value) -> Result<Value> {
        self.ensure_float()?;
        let mut attrs = Attrs::default();
        attrs.set("value", Attr::number(1.0, self.ty));
        let one = (self.emit)(arith::CONSTANT, &[], &attrs, self.ty);
        self.binary(Divide, [one, value])
    }

    fn binary(&mut self, operation: Operation, operands: [Value; 2]) -> Result<Value> {
        let (verb, [float, complex, bit, int]) = spelling(operation);
        let opcode = match self.ty {
            Type::Float(_) => float,
            Type::Complex(_) => complex,
            &Type::I1 => bit,
            Type::Int(_) => int,
            _ => None,
        };
        let Some(opcode) = opcode else { refuse!("it cannot {verb} elements of type {}", self.ty) };
        Ok(self.apply(opcode, &operands))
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
        Ok(self.apply(if self.unsigned { unsigned } else { signed }, &[*value]))
    }

    fn centred(&mut self, scalar: &(Value, Type), zero_point: Option<&(Value, Type)>) -> Result<Value> {
        let value = self.converted(scalar)?;
        let Some(zero_point) = zero_point else { return Ok(value) };
        let zero_point = self.converted(zero_point)?;
        self.binary(Subtract, [value, zero_point])
    }
}
