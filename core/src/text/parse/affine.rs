//! Reads affine maps and integer sets.

use super::{Operand, Parser};
use crate::diagnostic::{Result, reason};
use crate::ir::{AffineExpr, AffineMap, AffineOp, IntegerSet};
use rustc_hash::FxHashMap;

type Names<'s> = FxHashMap<&'s str, AffineExpr>;

/// What an expression may mention.
enum Inputs<'s> {
    Declared(Names<'s>),
    /// Any value. These are the dimensions and the symbols so far.
    Values(Vec<Operand<'s>>, Vec<Operand<'s>>),
}

const PRODUCTS: [(&str, AffineOp); 4] =
    [("*", AffineOp::Mul), ("floordiv", AffineOp::FloorDiv), ("ceildiv", AffineOp::CeilDiv), ("mod", AffineOp::Mod)];

fn signed(term: AffineExpr, sign: i64) -> AffineExpr {
    match term {
        AffineExpr::Const(value) => AffineExpr::Const(value.wrapping_mul(sign)),
        _ => term.times(sign),
    }
}

impl<'s> Inputs<'s> {
    fn into_map(self, results: Vec<AffineExpr>) -> (AffineMap, Vec<Operand<'s>>) {
        let Self::Values(dims, symbols) = self else { return (AffineMap::new(0, results), Vec::new()) };
        (AffineMap { dims: dims.len(), symbols: symbols.len(), results }, [dims, symbols].concat())
    }
}

impl<'s> Parser<'s> {
    pub(super) fn affine_map(&mut self) -> Result<AffineMap> {
        let (mut map, mut inputs) = self.affine_inputs()?;
        self.expect("->")?;
        map.results = self.list("(", ")", |p| p.affine_sum(&mut inputs))?;
        Ok(map)
    }

    pub(super) fn integer_set(&mut self) -> Result<IntegerSet> {
        let (mut sides, mut inputs) = self.affine_inputs()?;
        self.expect(":")?;
        let mut constraints = self.list("(", ")", |p| {
            let lhs = p.affine_sum(&mut inputs)?;
            let relation = [">", "<", "="].into_iter().find(|mark| p.eat(mark));
            let relation = relation.filter(|_| p.eat("=")).ok_or_else(|| p.expected("'>=', '<=' or '=='"))?;
            let rhs = p.affine_sum(&mut inputs)?;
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

    /// `[%i + 1, symbol(%n)]`, in any brackets: a map, and its operands.
    pub fn map_of_values(&mut self, open: &str, close: &str) -> Result<(AffineMap, Vec<Operand<'s>>)> {
        let mut inputs = Inputs::Values(Vec::new(), Vec::new());
        let results = self.list(open, close, |p| p.affine_sum(&mut inputs))?;
        Ok(inputs.into_map(results))
    }

    /// As [`Self::map_of_values`], for one expression without brackets.
    pub fn expr_of_values(&mut self) -> Result<(AffineMap, Vec<Operand<'s>>)> {
        let mut inputs = Inputs::Values(Vec::new(), Vec::new());
        let result = self.affine_sum(&mut inputs)?;
        Ok(inputs.into_map(vec![result]))
    }

    /// `(dimensions)[symbols]`.
    fn affine_inputs(&mut self) -> Result<(AffineMap, Inputs<'s>)> {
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
        Ok((AffineMap { dims, symbols, results: Vec::new() }, Inputs::Declared(names)))
    }

    fn affine_sum(&mut self, inputs: &mut Inputs<'s>) -> Result<AffineExpr> {
        let mut sum = self.affine_product(inputs)?;
        while let Some(sign) = [("+", 1), ("-", -1)].into_iter().find_map(|(mark, sign)| self.eat(mark).then_some(sign))
        {
            sum = sum.plus(&signed(self.affine_product(inputs)?, sign));
            self.reach_depth(sum.depth())?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, inputs: &mut Inputs<'s>) -> Result<AffineExpr> {
        let mut product = self.affine_factor(inputs)?;
        loop {
            let span = self.here();
            let Some((mark, op)) = PRODUCTS.into_iter().find(|(mark, _)| self.eat(mark)) else { return Ok(product) };
            let factor = self.affine_factor(inputs)?;
            if factor.has_dims() && (op != AffineOp::Mul || product.has_dims()) {
                let side = if op == AffineOp::Mul { "one side" } else { "the right side" };
                return Err(reason!("this is not affine: {side} of '{mark}' must be free of dimensions").at(span));
            }
            product = AffineExpr::binary(op, product, factor);
            self.reach_depth(product.depth())?;
        }
    }

    fn affine_factor(&mut self, inputs: &mut Inputs<'s>) -> Result<AffineExpr> {
        match self.peek() {
            b'(' => self.nested(|p| p.within("(", ")", |p| p.affine_sum(inputs))),
            // The smallest integer is printed as the subtraction of a number that is one too large.
            _ if self.eat("9223372036854775808") => Ok(AffineExpr::Const(i64::MIN)),
            b'0'..=b'9' => self.integer().map(AffineExpr::Const),
            _ if self.eat("-") => Ok(signed(self.nested(|p| p.affine_factor(inputs))?, -1)),
            _ => match inputs {
                Inputs::Declared(names) => {
                    let input = names.get(self.peek_word()).cloned();
                    let input =
                        input.ok_or_else(|| self.unexpected("a declared dimension or symbol, a number or '('"))?;
                    self.word("a name").map(|_| input)
                }
                Inputs::Values(dims, symbols) => self.value_as_input(dims, symbols),
            },
        }
    }

    /// `%dimension` or `symbol(%symbol)`. A value stays what it was first written as.
    fn value_as_input(&mut self, dims: &mut Vec<Operand<'s>>, symbols: &mut Vec<Operand<'s>>) -> Result<AffineExpr> {
        let is_symbol = self.eat("symbol");
        let value = if is_symbol { self.within("(", ")", Self::operand) } else { self.operand() }?;
        let find = |list: &[Operand]| list.iter().position(|known| known.is_same(&value));
        if let Some(known) = find(dims).map(AffineExpr::Dim).or_else(|| find(symbols).map(AffineExpr::Symbol)) {
            return Ok(known);
        }
        let new = if is_symbol { AffineExpr::Symbol(symbols.len()) } else { AffineExpr::Dim(dims.len()) };
        if is_symbol { symbols } else { dims }.push(value);
        Ok(new)
    }
}
