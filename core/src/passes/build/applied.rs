//! An affine map together with its operands, and the steps that bring the two into their simplest form.
//!
//! Building an expression reorders and merges its terms, so the order of these steps decides what is printed.

use super::Extent;
use crate::dialects::{affine, memref, tensor};
use crate::ir::{AffineExpr, AffineMap, OpView, Traits, Type, Value, ValueView};
use crate::limits::AFFINE_TERMS;
use crate::rewrite::Rewriter;

/// How many ops are looked through for one map or one symbol, so that a long chain does not cost its square.
const MOST_SOURCES: usize = 64;

/// Expressions, with the values of their dimensions and of their symbols.
#[derive(Clone, PartialEq)]
pub struct Applied {
    pub results: Vec<AffineExpr>,
    pub dims: Vec<Value>,
    pub symbols: Vec<Value>,
}

fn is_top_level(value: ValueView) -> bool {
    let owner = value.block().and_then(|block| value.module.block_owner(block));
    owner.is_some_and(|owner| value.module.op(owner).has(Traits::ISOLATED))
}

/// Whether an index may be a symbol: it is defined at the top of its function, measures what is, or comes from a pure
/// op on symbols alone.
fn is_symbol(value: ValueView) -> bool {
    let mut waiting = vec![value];
    for _ in 0..MOST_SOURCES {
        let Some(value) = waiting.pop() else { return true };
        match value.defining_op() {
            _ if *value.ty() != Type::Index => return false,
            _ if is_top_level(value) => {}
            Some(op) if (op.is(memref::DIM) || op.is(tensor::DIM)) && is_top_level(op.operand(0)) => {}
            Some(op) if op.is_pure() => waiting.extend(op.operands()),
            _ => return false,
        }
    }
    false
}

/// The position of `value` in the list, which gains it if need be.
fn position(list: &mut Vec<Value>, value: Value) -> usize {
    list.iter().position(|&known| known == value).unwrap_or_else(|| {
        list.push(value);
        list.len() - 1
    })
}

/// Adds the values to the list, and gives the leaf that stands for each.
fn appended(list: &mut Vec<Value>, values: &[Value], leaf: fn(usize) -> AffineExpr) -> Vec<AffineExpr> {
    list.extend(values);
    (list.len() - values.len()..list.len()).map(leaf).collect()
}

impl Applied {
    /// The `map` of an op whose operands are its dimensions and then its symbols.
    pub fn of(op: OpView) -> Option<Self> {
        let (map, operands) = (op.attr("map")?.as_map()?, op.operand_ids());
        let (dims, symbols) = operands.split_at_checked(map.dims)?;
        Some(Self { results: map.results.clone(), dims: dims.to_vec(), symbols: symbols.to_vec() })
    }

    /// An expression over extents, of which the numbers go into the expression.
    pub fn over(expr: &AffineExpr, dims: &[Extent], symbols: &[Extent]) -> Self {
        let leaves = |extents: &[Extent], leaf: fn(usize) -> AffineExpr| {
            let mut values = Vec::new();
            let exprs = extents.iter().map(|&extent| match extent {
                Extent::Static(number) => AffineExpr::Const(number),
                Extent::Dynamic(value) => {
                    values.push(value);
                    leaf(values.len() - 1)
                }
            });
            (exprs.collect::<Vec<_>>(), values)
        };
        let ((for_dims, dims), (for_symbols, symbols)) =
            (leaves(dims, AffineExpr::Dim), leaves(symbols, AffineExpr::Symbol));
        Self { results: vec![expr.substitute(&for_dims, &for_symbols)], dims, symbols }
    }

    pub fn map(&self) -> AffineMap {
        AffineMap { dims: self.dims.len(), symbols: self.symbols.len(), results: self.results.clone() }
    }

    pub fn operands(&self) -> Vec<Value> {
        [&self.dims[..], &self.symbols].concat()
    }

    /// Takes over the operands of `other`, and gives its expressions in terms of this one's.
    pub fn adopt(&mut self, other: &Self) -> Vec<AffineExpr> {
        let dims = appended(&mut self.dims, &other.dims, AffineExpr::Dim);
        let symbols = appended(&mut self.symbols, &other.symbols, AffineExpr::Symbol);
        other.results.iter().map(|expr| expr.substitute(&dims, &symbols)).collect()
    }

    fn substitute(&mut self, dims: &[AffineExpr], symbols: &[AffineExpr]) {
        self.results.iter_mut().for_each(|expr| *expr = expr.substitute(dims, symbols));
    }

    /// How often the expressions spell that dimension or symbol.
    fn mentions(&self, leaf: &AffineExpr) -> usize {
        self.results.iter().map(|expr| expr.mentions(leaf)).sum()
    }

    /// The simplest form: one map over distinct operands, none of them constant or given by an `affine.apply`.
    pub fn composed(mut self, rw: &Rewriter) -> Self {
        for _ in 0..MOST_SOURCES {
            let Some((leaf, inner)) = self.next_to_take_in(rw) else { break };
            let taken = self.adopt(&inner);
            for (result, inner) in self.results.iter_mut().zip(taken.iter().cycle()) {
                *result = result.replaced(&leaf, inner);
            }
        }
        let tidy = self.tidied(rw);
        Self { results: tidy.results.iter().map(AffineExpr::simplified).collect(), ..tidy }
    }

    /// The first operand that an `affine.apply` gives, unless that would make the expressions too long.
    fn next_to_take_in(&self, rw: &Rewriter) -> Option<(AffineExpr, Self)> {
        let terms = |applied: &Self| applied.results.iter().map(AffineExpr::terms).max().unwrap_or(0);
        let dims = (0..).map(AffineExpr::Dim).zip(&self.dims);
        dims.chain((0..).map(AffineExpr::Symbol).zip(&self.symbols)).find_map(|(leaf, &value)| {
            let inner = Self::of(rw.value(value).defined_by(affine::APPLY)?)?;
            let mentions = self.mentions(&leaf);
            (mentions > 0 && terms(self) + mentions * terms(&inner) <= AFFINE_TERMS).then(|| (leaf, inner.tidied(rw)))
        })
    }

    /// Keeps each operand that is used, once, and as a symbol where it can be one. Constants go into the expressions.
    pub fn tidied(mut self, rw: &Rewriter) -> Self {
        let promote = |(position, &value): (usize, &Value)| match is_symbol(rw.value(value)) {
            true => {
                self.symbols.push(value);
                AffineExpr::Symbol(self.symbols.len() - 1)
            }
            false => AffineExpr::Dim(position),
        };
        let promoted: Vec<_> = self.dims.iter().enumerate().map(promote).collect();
        self.substitute(&promoted, &[]);

        let renamed = |old: &[Value], leaf: fn(usize) -> AffineExpr| {
            let mut kept = Vec::new();
            let exprs = (0..).map(leaf).zip(old).map(|(old, &value)| match Extent::of(rw, value) {
                Extent::Static(number) => AffineExpr::Const(number),
                _ if self.mentions(&old) == 0 => old,
                _ => leaf(position(&mut kept, value)),
            });
            (exprs.collect::<Vec<_>>(), kept)
        };
        let ((for_dims, dims), (for_symbols, symbols)) =
            (renamed(&self.dims, AffineExpr::Dim), renamed(&self.symbols, AffineExpr::Symbol));
        self.substitute(&for_dims, &for_symbols);
        Self { results: self.results, dims, symbols }
    }
}
