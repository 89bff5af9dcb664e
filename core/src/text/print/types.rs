//! Writes types and affine expressions.

use super::writer::Writer;
use crate::ir::{AffineExpr, AffineMap, AffineOp, Container, DYNAMIC, IntegerSet, Shaped, Sign, Type};

impl Writer<'_> {
    pub fn ty(&mut self, ty: &Type) -> &mut Self {
        match ty {
            Type::Int(int) => self
                .text(match int.sign {
                    Sign::Signless => "i",
                    Sign::Signed => "si",
                    Sign::Unsigned => "ui",
                })
                .number(int.width),
            Type::Index => self.text("index"),
            Type::Float(kind) => self.text(kind.name()),
            Type::None => self.text("none"),
            Type::Shaped(shaped) => self.shaped(shaped),
            Type::Complex(part) => self.text("complex<").ty(part).text(">"),
            Type::Tuple(parts) => self.text("tuple<").types(parts.iter()).text(">"),
            Type::Function(signature) => {
                self.text("(").types(&signature.inputs).text(") -> ").result_types(signature.results.iter())
            }
            Type::Dialect(foreign) => self.text(&foreign.spelling),
        }
    }

    pub fn types<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) -> &mut Self {
        self.each(types, Self::ty)
    }

    /// What follows `->`: one type alone, and otherwise in parentheses.
    pub fn result_types<'t>(&mut self, types: impl ExactSizeIterator<Item = &'t Type> + Clone) -> &mut Self {
        let bare = types.len() == 1 && types.clone().all(|ty| ty.signature().is_none());
        if bare { self.types(types) } else { self.text("(").types(types).text(")") }
    }

    /// A size, stride or offset.
    pub fn size(&mut self, size: i64) -> &mut Self {
        if size == DYNAMIC { self.text("?") } else { self.number(size) }
    }

    fn shaped(&mut self, shaped: &Shaped) -> &mut Self {
        self.text(match shaped.container {
            Container::Tensor => "tensor<",
            Container::MemRef => "memref<",
            Container::Vector => "vector<",
        });
        if shaped.shape.is_none() {
            self.text("*x");
        }
        for (axis, &size) in shaped.shape.iter().flatten().enumerate() {
            match shaped.scalable_axes.contains(&axis) {
                true => self.text("[").size(size).text("]x"),
                false => self.size(size).text("x"),
            };
        }
        self.ty(&shaped.element);
        if let Some(layout) = &shaped.layout {
            self.text(", ").attr(layout);
        }
        if let Some(space) = &shaped.memory_space {
            self.text(", ").attr_in_list(space);
        }
        self.text(">")
    }

    fn affine_inputs(&mut self, map: &AffineMap) -> &mut Self {
        self.text("(").each(0..map.dims, |w, dim| w.text("d").display(dim)).text(")");
        if map.symbols > 0 {
            self.text("[").each(0..map.symbols, |w, symbol| w.text("s").display(symbol)).text("]");
        }
        self
    }

    pub(super) fn affine_map(&mut self, map: &AffineMap) -> &mut Self {
        self.affine_inputs(map).text(" -> (").each(&map.results, |w, result| w.affine_expr(result, false)).text(")")
    }

    pub(super) fn integer_set(&mut self, set: &IntegerSet) -> &mut Self {
        let constraints = set.sides.results.iter().zip(&set.is_equality);
        self.affine_inputs(&set.sides).text(" : (");
        self.each(constraints, |w, (side, &equal)| {
            w.affine_expr(side, false).text(if equal { " == 0" } else { " >= 0" })
        });
        self.text(")")
    }

    /// `tight` is for an operand of `*` and its like, where anything compound gets parentheses.
    pub(super) fn affine_expr(&mut self, expr: &AffineExpr, tight: bool) -> &mut Self {
        let (op, (lhs, rhs)) = match expr {
            AffineExpr::Dim(position) => return self.affine_input(0, *position),
            AffineExpr::Symbol(position) => return self.affine_input(1, *position),
            AffineExpr::Const(value) => return self.display(value),
            AffineExpr::Binary(..) if tight => return self.text("(").affine_expr(expr, false).text(")"),
            AffineExpr::Binary(op, sides) => (*op, &**sides),
        };
        let mark = match op {
            AffineOp::Add => return self.affine_expr(lhs, false).affine_addend(rhs),
            AffineOp::Mul if *rhs == AffineExpr::Const(-1) => return self.text("-").affine_expr(lhs, true),
            AffineOp::Mul => " * ",
            AffineOp::FloorDiv => " floordiv ",
            AffineOp::CeilDiv => " ceildiv ",
            AffineOp::Mod => " mod ",
        };
        self.affine_expr(lhs, true).text(mark).affine_expr(rhs, true)
    }

    /// A dimension, whose `kind` is 0, or a symbol.
    fn affine_input(&mut self, kind: usize, position: usize) -> &mut Self {
        match self.input_names[kind].get(position) {
            Some(name) => self.out.push_str(name),
            None => _ = self.text(["d", "s"][kind]).display(position),
        }
        self
    }

    /// Adding something negative is written as a subtraction.
    fn affine_addend(&mut self, addend: &AffineExpr) -> &mut Self {
        match (addend, addend.with_constant(AffineOp::Mul)) {
            (AffineExpr::Const(value @ ..0), _) => self.text(" - ").display(value.unsigned_abs()),
            (_, Some((term, -1))) => self.text(" - ").affine_expr(term, term.sides(AffineOp::Add).is_some()),
            (_, Some((term, factor @ ..0))) => {
                self.text(" - ").affine_expr(term, true).text(" * ").display(factor.unsigned_abs())
            }
            _ => self.text(" + ").affine_expr(addend, false),
        }
    }
}
