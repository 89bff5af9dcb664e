//! Makes the ops of a recipe, each with the type that follows from its operands.
//!
//! The op that they stand for has not been verified, so a method gives `None` for an operand that it cannot work with.

use crate::dialects::tosa;
use crate::ir::{Attr, DYNAMIC, Dense, Opcode, PROPERTIES, Type, Value, element_count};
use crate::sorting::Sorting;
use crate::upgrade::site::{Site, range_of};

pub struct Formula<'m> {
    site: Site<'m>,
    /// The type that the op states for its result.
    result: Type,
    /// The shift of 0 that all products share.
    no_shift: Option<Value>,
}

impl<'m> Formula<'m> {
    pub fn new(site: Site<'m>) -> Option<Self> {
        let result = Some(site.op().result(0).ty().clone()).filter(|_| site.op().results().len() == 1)?;
        Some(Self { site, result, no_shift: None })
    }

    /// Erases the op. A mean may be written without the axes that it reduces, which a reshape then drops.
    pub fn finish(mut self, mut value: Value) -> Option<()> {
        if !self.ty(value).shape_agrees(&self.result) {
            value = self.reshaped_to_result(value)?;
        }
        (self.ty(value).element() == self.result.element()).then_some(())?;
        let (op, result) = (self.site.id, self.site.op().result(0).id);
        self.site.module.set_type(value, self.result);
        self.site.module.replace_all_uses(result, value);
        self.site.module.erase(op);
        Some(())
    }

    fn ty(&self, x: Value) -> &Type {
        self.site.module.type_of(x)
    }

    pub fn is_float(&self, x: Value) -> bool {
        self.ty(x).element().is_float()
    }

    pub fn shape(&self, x: Value) -> Option<Vec<i64>> {
        self.ty(x).shape().map(<[i64]>::to_vec)
    }

    pub fn result_shape(&self) -> Option<Vec<i64>> {
        self.result.shape().map(<[i64]>::to_vec)
    }

    /// The attribute that has one of these names, between braces or among the properties.
    fn attr(&self, names: &[&str]) -> Option<&Attr> {
        names.iter().find_map(|name| match self.site.attr(PROPERTIES) {
            Some(Attr::Dict(properties)) => properties.get(name).or_else(|| self.site.attr(name)),
            _ => self.site.attr(name),
        })
    }

    pub fn float_attr(&self, names: &[&str]) -> Option<f64> {
        Some(self.attr(names)?.as_float()?.value())
    }

    /// Empty if the op states none. A negative one counts from the end.
    pub fn stated_axes(&self, x: Value) -> Option<Vec<usize>> {
        let written = match self.attr(&["axis", "axes", "dim", "dims", "dimension", "dimensions"]) {
            None => Vec::new(),
            Some(Attr::Array(items)) => items.iter().map(Attr::as_i64).collect::<Option<_>>()?,
            Some(attr) => attr.as_ints().map(<[i64]>::to_vec).or_else(|| Some(vec![attr.as_i64()?]))?,
        };
        let rank = self.ty(x).rank()? as i64;
        let axes =
            written.into_iter().map(|axis| (-rank..rank).contains(&axis).then(|| axis.rem_euclid(rank) as usize));
        let mut axes = axes.collect::<Option<Vec<_>>>()?;
        axes.order();
        axes.dedup();
        Some(axes)
    }

    /// In the type of the elements of `x`. An integer must be exact, except that infinity is the largest one.
    fn scalar(&self, x: Value, number: f64) -> Option<Attr> {
        let element = self.ty(x).element();
        let (least, greatest) = range_of(element);
        match element {
            Type::Float(_) => Some(Attr::number(number, element)),
            Type::Int(_) if number == f64::INFINITY => Some(Attr::int(greatest, element)),
            Type::Int(_) if number.fract() == 0.0 && (least..=greatest).contains(&(number as i128)) => {
                Some(Attr::number(number, element))
            }
            _ => None,
        }
    }

    /// A constant that broadcasts against `x`.
    pub fn number(&mut self, x: Value, number: f64) -> Option<Value> {
        let (scalar, element) = (self.scalar(x, number)?, self.ty(x).element().clone());
        let ty = Type::tensor(&vec![1; self.ty(x).rank()?], &element);
        Some(self.site.constant(Dense::splat(ty, scalar), &element))
    }

    fn build(&mut self, opcode: Opcode, operands: &[Value], attrs: &[(&'static str, Attr)], ty: Type) -> Option<Value> {
        operands.iter().take(1).all(|&x| self.ty(x).is_tensor()).then(|| self.site.build(opcode, operands, attrs, ty))
    }

    /// TOSA's verifier would take the exponential of an integer, and nothing could lower it.
    pub fn unary(&mut self, opcode: Opcode, x: Value) -> Option<Value> {
        let is_defined = self.is_float(x) || matches!(opcode, tosa::IDENTITY | tosa::LOGICAL_NOT);
        is_defined.then(|| self.build(opcode, &[x], &[], self.ty(x).clone()))?
    }

    pub fn binary(&mut self, opcode: Opcode, a: Value, b: Value) -> Option<Value> {
        let sizes = self.shape(a)?.into_iter().zip(self.shape(b)?);
        let shape: Vec<_> = sizes.map(|(a, b)| if a == 1 || (a == DYNAMIC && b != 1) { b } else { a }).collect();
        let (mut operands, mut ty) = (vec![a, b], self.ty(a).with_shape(&shape));
        match opcode {
            tosa::MUL => {
                self.no_shift = self.no_shift.or_else(|| self.site.list("shift", &[0], &Type::I8).ok());
                operands.push(self.no_shift?);
            }
            tosa::POW if !self.is_float(a) => return None,
            tosa::EQUAL | tosa::GREATER | tosa::GREATER_EQUAL => ty = ty.with_element(&Type::I1),
            _ => {}
        }
        self.build(opcode, &operands, &[], ty)
    }

    pub fn with_number(&mut self, opcode: Opcode, x: Value, number: f64) -> Option<Value> {
        let number = self.number(x, number)?;
        self.binary(opcode, x, number)
    }

    pub fn quotient(&mut self, dividend: Value, divisor: Value) -> Option<Value> {
        if !self.is_float(dividend) {
            return self.binary(tosa::INTDIV, dividend, divisor);
        }
        let reciprocal = self.unary(tosa::RECIPROCAL, divisor)?;
        self.binary(tosa::MUL, dividend, reciprocal)
    }

    pub fn clamp(&mut self, x: Value, least: f64, greatest: f64) -> Option<Value> {
        let bounds = [("min_val", self.scalar(x, least)?), ("max_val", self.scalar(x, greatest)?)];
        self.build(tosa::CLAMP, &[x], &bounds, self.ty(x).clone())
    }

    pub fn select(&mut self, condition: Value, chosen: Value, otherwise: Value) -> Option<Value> {
        self.build(tosa::SELECT, &[condition, chosen, otherwise], &[], self.ty(otherwise).clone())
    }

    pub fn reduce(&mut self, opcode: Opcode, x: Value, axis: usize) -> Option<Value> {
        let mut shape = self.shape(x)?;
        *shape.get_mut(axis)? = 1;
        self.build(opcode, &[x], &[("axis", Attr::int(axis as i64, &Type::I32))], self.ty(x).with_shape(&shape))
    }

    pub fn argmax(&mut self, x: Value) -> Option<Value> {
        let [axis] = self.stated_axes(x)?[..] else { return None };
        self.build(tosa::ARGMAX, &[x], &[("axis", Attr::int(axis as i64, &Type::I32))], self.result.clone())
    }

    pub fn reshaped_to_result(&mut self, x: Value) -> Option<Value> {
        let (old, new) = (self.shape(x)?, self.result_shape()?);
        (element_count(&old) == element_count(&new)).then_some(())?;
        let shape = self.site.shape(&new).ok()?;
        self.build(tosa::RESHAPE, &[x, shape], &[], self.ty(x).with_shape(&new))
    }
}
