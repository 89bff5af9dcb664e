//! An affine map together with its operands, and the steps that bring the two into their simplest form.
//!
//! Building an expression reorders and merges its terms, so the order of these steps decides what is printed.

use super::standing::Standing;
use crate::dialects::affine;
use crate::dialects::shaped::Extent;
use crate::ir::{AffineExpr, AffineMap, Module, OpView, Value, Values};
use crate::limits;

/// Expressions, with the values of their dimensions and of their symbols.
#[derive(Clone, Default, PartialEq)]
pub struct Applied {
    pub results: Vec<AffineExpr>,
    pub dims: Vec<Value>,
    pub symbols: Vec<Value>,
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
    /// `None` unless there is an operand for each dimension, and then for each symbol.
    pub fn new<'m>(map: &AffineMap, operands: impl Values<'m>) -> Option<Self> {
        (operands.len() == map.dims + map.symbols).then(|| {
            let mut operands = operands.map(|operand| operand.id);
            let dims = operands.by_ref().take(map.dims).collect();
            Self { results: map.results.clone(), dims, symbols: operands.collect() }
        })
    }

    /// The `map` of an op whose operands are its dimensions and then its symbols.
    pub fn of(op: OpView) -> Option<Self> {
        Self::new(op.attr("map")?.as_map()?, op.operands())
    }

    pub fn number(number: i64) -> Self {
        Self { results: vec![AffineExpr::Const(number)], ..Self::default() }
    }

    pub fn symbol(value: Value) -> Self {
        Self { results: vec![AffineExpr::Symbol(0)], dims: Vec::new(), symbols: vec![value] }
    }

    /// Each value as a dimension, and as a result.
    pub fn identity(dims: &[Value]) -> Self {
        Self { results: (0..dims.len()).map(AffineExpr::Dim).collect(), dims: dims.to_vec(), symbols: Vec::new() }
    }

    /// The number that is its only result.
    pub fn as_number(&self) -> Option<i64> {
        if let [AffineExpr::Const(number)] = self.results[..] { Some(number) } else { None }
    }

    /// Other expressions over the same operands.
    pub fn with_results(&self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self { results: results.into_iter().collect(), dims: self.dims.clone(), symbols: self.symbols.clone() }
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

    /// As [`Self::adopt`], but an operand that both have in the same role is not added again.
    pub fn share(&mut self, other: &Self) -> Vec<AffineExpr> {
        let dims: Vec<_> = other.dims.iter().map(|&dim| AffineExpr::Dim(position(&mut self.dims, dim))).collect();
        let symbols: Vec<_> =
            other.symbols.iter().map(|&symbol| AffineExpr::Symbol(position(&mut self.symbols, symbol))).collect();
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
    pub fn composed(mut self, module: &Module) -> Self {
        for _ in 0..limits::COMPOSED_OPS {
            let Some((leaf, inner)) = self.next_to_take_in(module) else { break };
            let taken = self.adopt(&inner);
            for (result, inner) in self.results.iter_mut().zip(taken.iter().cycle()) {
                *result = result.replaced(&leaf, inner);
            }
        }
        let tidy = self.tidied(module);
        Self { results: tidy.results.iter().map(AffineExpr::simplified).collect(), ..tidy }
    }

    /// The first operand that an `affine.apply` gives, unless that would make the expressions too long.
    fn next_to_take_in(&self, module: &Module) -> Option<(AffineExpr, Self)> {
        let terms = |applied: &Self| applied.results.iter().map(AffineExpr::terms).max().unwrap_or(0);
        let dims = (0..).map(AffineExpr::Dim).zip(&self.dims);
        dims.chain((0..).map(AffineExpr::Symbol).zip(&self.symbols)).find_map(|(leaf, &value)| {
            let inner = Self::of(module.value(value).defined_by(affine::APPLY)?)?;
            let mentions = self.mentions(&leaf);
            (mentions > 0 && terms(self) + mentions * terms(&inner) <= limits::AFFINE_TERMS)
                .then(|| (leaf, inner.tidied(module)))
        })
    }

    /// Keeps each operand that is used, once, as a symbol where it can be one and as a dimension where it must.
    /// Constants go into the expressions.
    pub fn tidied(mut self, module: &Module) -> Self {
        let [mut for_dims, mut for_symbols] = [Vec::new(), Vec::new()];
        let (dims, symbols) = (self.dims.clone(), self.symbols.clone());
        for (position, value) in dims.into_iter().enumerate() {
            for_dims.extend(match Standing::of(module.value(value)) {
                Standing::Symbol => appended(&mut self.symbols, &[value], AffineExpr::Symbol),
                _ => vec![AffineExpr::Dim(position)],
            });
        }
        for (position, value) in symbols.into_iter().enumerate() {
            for_symbols.extend(match Standing::of(module.value(value)) {
                Standing::Dimension => appended(&mut self.dims, &[value], AffineExpr::Dim),
                _ => vec![AffineExpr::Symbol(position)],
            });
        }
        self.substitute(&for_dims, &for_symbols);

        let renamed = |old: &[Value], leaf: fn(usize) -> AffineExpr| {
            let mut kept = Vec::new();
            let exprs = (0..).map(leaf).zip(old).map(|(old, &value)| match Extent::of_view(module.value(value)) {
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
