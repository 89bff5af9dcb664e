//! Gives a fused nest a buffer of its own in place of a shared one, only as large as one slice needs.
//!
//! ```text
//! for %i { store %t[%i]; load %t[%i] }   =>   for %i { store %p[0]; load %p[0] }      %p : memref<1xf32>
//! ```

use super::cost::element_bytes;
use super::nest::{Nest, Site, stretches};
use super::options::Options;
use super::slice::Slice;
use super::sum::{Span, Sum, as_index};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref;
use crate::dialects::shaped::shape_of;
use crate::ir::{AffineExpr, Attr, Module, Op, OpView, Shaped, Type, Value};
use crate::passes::build::affine::{self, Access, Applied};
use crate::rewrite::{Rewriter, Rule};

pub const MAKE_BUFFER_PRIVATE: Rule = Rule::step(
    "make_buffer_private",
    "Gives a fused nest a buffer of its own for what passes from producer to consumer, as large as one turn needs.",
);

pub struct Private {
    /// The one that it stands in for.
    pub buffer: Value,
    /// Where in that it starts.
    offsets: Applied,
    ty: Type,
}

impl Private {
    /// `None` unless all stores to the buffer will have the same subscripts.
    pub fn of(
        module: &Module,
        [source, destination]: [&Nest; 2],
        slice: &Slice,
        buffer: Value,
        options: &Options,
    ) -> Result<Option<Self>> {
        for site in source.on(buffer).chain(destination.on(buffer)) {
            let name = module.op(site.op).name();
            ensure!(site.is_affine, Limit, "a '{name}' uses the buffer that would become private");
        }
        let points = slice.cuts.iter().filter(|cut| cut.span.width() == Some(1));
        let points: Vec<_> = points.map(|cut| (cut.level.counter, &cut.span)).collect();
        let fused = |store: &Site| -> Result<Vec<_>> {
            Ok(store.subscripts()?.iter().map(|sum| Span::point(sum.clone()).swept(&points)).collect())
        };
        let all: Vec<_> = source.stores(buffer).chain(destination.stores(buffer)).map(fused).collect::<Result<_>>()?;
        let Some((store, spans)) = source.stores(buffer).zip(&all).next() else { return Ok(None) };
        if all.iter().any(|other| other != spans) {
            return Ok(None);
        }
        // MLIR counts the depth from the nest, and applies it from the outermost loop.
        let mut inner = stretches(&slice.around[slice.depth() - source.outer..])?;
        inner.extend(slice.stretches_of(store)?);

        let (mut offsets, mut shape, counters) = (Applied::default(), Vec::new(), slice.counters());
        offsets.dims.clone_from(&counters);
        for (span, &size) in spans.iter().zip(shape_of(module.value(buffer))) {
            let span = span.swept(&inner);
            let (start, size) = match span.width() {
                Some(width @ 1..) => (span.low, as_index(width)?),
                _ => (Sum::default(), size),
            };
            ensure!(size >= 0, Limit, "the size of a private buffer would not be a number");
            let start = offsets.share(&start.applied(module, &counters)?);
            offsets.results.extend(start);
            shape.push(size);
        }
        Ok(Some(Self { buffer, offsets, ty: private_type(module.type_of(buffer), shape, options)? }))
    }

    /// Allocates it, and has the body of `host` use it from the op on that first stores to it.
    pub fn install(&self, rw: &mut Rewriter, nest: Op, host: Op) -> Result<Value> {
        let region = rw.view(nest).block().and_then(|block| rw.module().region_of(block));
        let top = region.and_then(|region| rw.module().blocks(region).first()).map(|&entry| rw.point_at_start(entry));
        let uses = |op: OpView| -> Vec<Access> {
            let all = op.module.preorder(op.id).into_iter().filter_map(|inner| Access::of(op.module.op(inner)));
            all.filter(|access| access.buffer == self.buffer).collect()
        };
        let from_store = rw.view(host).children().map(uses).skip_while(|uses| !uses.iter().any(Access::is_store));
        let accesses: Vec<_> = from_store.flatten().collect();
        rw.working_on(nest, &MAKE_BUFFER_PRIVATE, |rw| {
            let private = rw.at(top, |rw| rw.op(memref::ALLOC).segments(&[&[], &[]]).result(&self.ty).value());
            for access in accesses {
                rw.concerning(access.op, |rw| {
                    self.redirect(rw, access, private);
                    Ok(())
                })?;
            }
            Ok(private)
        })
    }

    fn redirect(&self, rw: &mut Rewriter, access: Access, private: Value) {
        let (old, is_shifted) = (&access.indices, self.offsets.results.iter().any(|it| *it != AffineExpr::Const(0)));
        if is_shifted && !(old.symbols.is_empty() && old.map().is_identity()) {
            // MLIR leaves the old subscripts behind.
            for subscript in &old.results {
                affine::mapping(rw, affine::APPLY, &old.with_results([subscript.clone()])).build();
            }
        }
        let mut indices = self.offsets.clone();
        let subscripts = indices.share(old);
        indices.results = subscripts.iter().zip(&self.offsets.results).map(|(at, by)| at.plus(&by.times(-1))).collect();
        let indices = indices.composed(rw.module()).tidied(rw.module());
        let moved = Access { buffer: private, indices, ..access };
        rw.set_operands(moved.op, &moved.operands());
        rw.set_attr(moved.op, "map", moved.indices.map().into());
    }
}

fn private_type(shared: &Type, shape: Vec<i64>, options: &Options) -> Result<Type> {
    let shared = shared.shaped().ok_or_else(|| reason!("{shared} is no memref"))?;
    let times = |bytes: i128, &size: &i64| bytes.saturating_mul(size.into());
    let bytes = element_bytes(&shared.element).map(|bytes| shape.iter().fold(bytes, times));
    let memory_space = match options.fast_space != 0 && bytes.is_some_and(|bytes| bytes <= options.small_bytes) {
        true => Some(Attr::int(options.fast_space, &Type::I64)),
        false => shared.memory_space.clone(),
    };
    Ok(Shaped { shape: Some(shape), layout: None, memory_space, ..shared.clone() }.into())
}
