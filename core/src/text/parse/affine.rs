//! Reads affine maps and integer sets.

use super::Parser;
use crate::diagnostic::{Result, reason};
use crate::ir::{AffineExpr, AffineMap, AffineOp, IntegerSet};
use rustc_hash::FxHashMap;

type Names<'s> = FxHashMap<&'s str, AffineExpr>;

const PRODUCTS: [(&str, AffineOp); 4] =
    [("*", AffineOp::Mul), ("floordiv", AffineOp::FloorDiv), ("ceildiv", AffineOp::CeilDiv), ("mod", AffineOp::Mod)];

fn signed(term: AffineExpr, sign: i64) -> AffineExpr {
    match term {
        AffineExpr::Const(value) => AffineExpr::Const(value.wrapping_mul(sign)),
        _ => term.times(sign),
    }
}

impl<'s> Parser<'s> {
    pub(super) fn affine_map(&mut self) -> Result<AffineMap> {
        let (mut map, names) = self.affine_inputs()?;
        self.expect("->")?;
        map.results = self.list("(", ")", |p| p.affine_sum(&names))?;
        Ok(map)
    }

    pub(super) fn integer_set(&mut self) -> Result<IntegerSet> {
        let (mut sides, names) = self.affine_inputs()?;
        self.expect(":")?;
        let mut constraints = self.list("(", ")", |p| {
            let lhs = p.affine_sum(&names)?;
            let relation = [">", "<", "="].into_iter().find(|mark| p.eat(mark));
            let relation = relation.filter(|_| p.eat("=")).ok_or_else(|| p.expected("'>=', '<=' or '=='"))?;
            let rhs = p.affine_sum(&names)?;
            let (greater, lesser) = if relation == "<" { (rhs, lhs) } else { (lhs, rhs) };
            Ok((greater.plus(&signed(lesser, -1)), relation == "="))
        })?;
        if constraints.is_empty() {
            constraints.push((AffineExpr::Const(0), true));
        }
        let is_equality;
        (sides.results, is_equality) = constraints.into_iter().unzip();
        Ok(IntegerSet { sides, is_equality })
    }

    /// `(dimensions)[symbols]`.
    fn affine_inputs(&mut self) -> Result<(AffineMap, Names<'s>)> {
        let mut names = Names::default();
        let mut declare = |p: &mut Self, open, close, input: fn(usize) -> AffineExpr| {
            let first = names.len();
            let name = |p: &mut Self| {
                let (span, name) = (p.here(), p.word("a name")?);
                match names.insert(name, input(names.len() - first)) {
                    None => Ok(()),
                    Some(_) => Err(reason!("'{name}' is declared twice").at(span)),
                }
            };
            p.list(open, close, name).map(|declared| declared.len())
        };
        let dims = declare(self, "(", ")", AffineExpr::Dim)?;
        let symbols = if self.at("[") { declare(self, "[", "]", AffineExpr::Symbol)? } else { 0 };
        Ok((AffineMap { dims, symbols, results: Vec::new() }, names))
    }

    fn affine_sum(&mut self, names: &Names) -> Result<AffineExpr> {
        let mut sum = self.affine_product(names)?;
        while let Some(sign) = [("+", 1), ("-", -1)].into_iter().find_map(|(mark, sign)| self.eat(mark).then_some(sign))
        {
            sum = sum.plus(&signed(self.affine_product(names)?, sign));
            self.reach_depth(sum.depth())?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, names: &Names) -> Result<AffineExpr> {
        let mut product = self.affine_factor(names)?;
        loop {
            let span = self.here();
            let Some((mark, op)) = PRODUCTS.into_iter().find(|(mark, _)| self.eat(mark)) else { return Ok(product) };
            let factor = self.affine_factor(names)?;
            if factor.has_dims() && (op != AffineOp::Mul || product.has_dims()) {
                let side = if op == AffineOp::Mul { "one side" } else { "the right side" };
                return Err(reason!("this is not affine: {side} of '{mark}' must be free of dimensions").at(span));
            }
            product = AffineExpr::binary(op, product, factor);
            self.reach_depth(product.depth())?;
        }
    }

    fn affine_factor(&mut self, names: &Names) -> Result<AffineExpr> {
        match self.peek() {
            b'(' => self.nested(|p| p.within("(", ")", |p| p.affine_sum(names))),
            // The smallest integer is printed as the subtraction of a number that is one too large.
            _ if self.eat("9223372036854775808") => Ok(AffineExpr::Const(i64::MIN)),
            b'0'..=b'9' => self.integer().map(AffineExpr::Const),
            _ if self.eat("-") => Ok(signed(self.nested(|p| p.affine_factor(names))?, -1)),
            _ => {
                let input = names.get(self.peek_word()).cloned();
                let input = input.ok_or_else(|| self.unexpected("a declared dimension or symbol, a number or '('"))?;
                self.word("a name").map(|_| input)
            }
        }
    }
}
