//! The struct that a memref becomes in the LLVM dialect.
//!
//! A ranked memref's holds the pointer that was allocated, the aligned one from which elements are counted, the offset,
//! the sizes and the strides. An unranked memref's holds the rank, and a pointer to the struct for that rank.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::memref::layout::Strided;
use crate::ir::{DYNAMIC, Type, Value};
use crate::passes::build::llvm;
use crate::rewrite::Rewriter;
use crate::sorting::Sorting;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy)]
pub enum Field {
    Allocated,
    Aligned,
    Offset,
    Size(usize),
    Stride(usize),
    /// All the sizes, as an array.
    Sizes,
    /// Of an unranked memref.
    Rank,
    /// Of an unranked memref: the pointer to its ranked descriptor.
    Ranked,
}

impl Field {
    pub fn position(self) -> SmallVec<[i64; 2]> {
        match self {
            Self::Allocated | Self::Rank => smallvec![0],
            Self::Aligned | Self::Ranked => smallvec![1],
            Self::Offset => smallvec![2],
            Self::Sizes => smallvec![3],
            Self::Size(axis) => smallvec![3, axis as i64],
            Self::Stride(axis) => smallvec![4, axis as i64],
        }
    }

    /// The field's type within the struct `ty`; `none` if that has no such field.
    pub fn ty(self, ty: &Type) -> Type {
        llvm::member(ty, &self.position()).cloned().unwrap_or(Type::None)
    }

    /// The types of [`Self::all`].
    pub fn types(rank: Option<usize>, ty: &Type) -> Vec<Type> {
        Self::all(rank).into_iter().map(|field| field.ty(ty)).collect()
    }

    /// The fields of a memref of that rank, in the order in which a function takes them.
    pub fn all(rank: Option<usize>) -> Vec<Self> {
        let Some(rank) = rank else { return vec![Self::Rank, Self::Ranked] };
        let (sizes, strides) = ((0..rank).map(Self::Size), (0..rank).map(Self::Stride));
        [Self::Allocated, Self::Aligned, Self::Offset].into_iter().chain(sizes).chain(strides).collect()
    }
}

/// A value of a memref's converted type. Setting a field makes this the new value.
#[derive(Clone, Copy)]
pub struct Descriptor(pub Value);

impl Descriptor {
    /// One with no field set. `ty` is the struct.
    pub fn poison(rw: &mut Rewriter, ty: &Type) -> Self {
        Self(llvm::poison(rw, ty))
    }

    pub fn get(self, rw: &mut Rewriter, field: Field) -> Value {
        llvm::extract_value(rw, self.0, &field.position())
    }

    pub fn set(&mut self, rw: &mut Rewriter, field: Field, value: Value) {
        self.0 = llvm::insert_value(rw, self.0, value, &field.position());
    }

    /// Sets an offset, a size or a stride to a new constant.
    pub fn set_constant(&mut self, rw: &mut Rewriter, field: Field, number: i64, index: &Type) {
        let constant = llvm::index(rw, number, index);
        self.set(rw, field, constant);
    }

    /// For a memref whose sizes, strides and offset are all known. `ty` is the struct.
    pub fn of_static(
        rw: &mut Rewriter,
        memref: &Type,
        ty: &Type,
        [allocated, aligned]: [Value; 2],
        index: &Type,
    ) -> Result<Self> {
        let (shape, layout) = static_layout(memref)?;
        let mut descriptor = Self::poison(rw, ty);
        descriptor.set(rw, Field::Allocated, allocated);
        descriptor.set(rw, Field::Aligned, aligned);
        descriptor.set_constant(rw, Field::Offset, layout.offset, index);
        for (axis, (&size, &stride)) in shape.iter().zip(&layout.strides).enumerate() {
            descriptor.set_constant(rw, Field::Size(axis), size, index);
            descriptor.set_constant(rw, Field::Stride(axis), stride, index);
        }
        Ok(descriptor)
    }

    /// From the values of [`Field::all`]. `ty` is the struct.
    pub fn pack(rw: &mut Rewriter, rank: Option<usize>, ty: &Type, parts: &[Value]) -> Self {
        let mut fields: Vec<_> = Field::all(rank).into_iter().zip(parts).collect();
        fields
            .order_by_key(|(field, _)| if let Field::Size(axis) | Field::Stride(axis) = field { axis + 1 } else { 0 });
        let mut descriptor = Self::poison(rw, ty);
        fields.into_iter().for_each(|(field, &part)| descriptor.set(rw, field, part));
        descriptor
    }

    /// The values of [`Field::all`].
    pub fn unpack(self, rw: &mut Rewriter, rank: Option<usize>) -> Vec<Value> {
        Field::all(rank).into_iter().map(|field| self.get(rw, field)).collect()
    }

    /// For an unranked memref, how many bytes its ranked descriptor takes: two pointers, and `2 * rank + 1` indices.
    pub fn ranked_bytes(self, rw: &mut Rewriter, index: &Type) -> Value {
        const POINTER_BYTES: i64 = 8;
        let index_bytes = index.width().map_or(POINTER_BYTES, |bits| bits.div_ceil(8).into());
        let [one, two, index_bytes, pointer_bytes] =
            [1, 2, index_bytes, POINTER_BYTES].map(|number| llvm::index(rw, number, index));
        let of_pointers = llvm::apply(rw, llvm::MUL, &[two, pointer_bytes]);
        let rank = self.get(rw, Field::Rank);
        let sizes_and_strides = llvm::apply(rw, llvm::MUL, &[two, rank]);
        let indices = llvm::apply(rw, llvm::ADD, &[sizes_and_strides, one]);
        let of_indices = llvm::apply(rw, llvm::MUL, &[indices, index_bytes]);
        llvm::apply(rw, llvm::ADD, &[of_pointers, of_indices])
    }
}

/// The sizes and the layout of a memref whose type tells all of them.
pub fn static_layout(memref: &Type) -> Result<(&[i64], Strided)> {
    let shape = memref.static_shape().ok_or_else(|| reason!("the sizes of {memref} are not all known"))?;
    let layout = Strided::of_type(memref)?;
    let is_known = layout.offset != DYNAMIC && !layout.strides.contains(&DYNAMIC);
    ensure!(is_known, "the strides and the offset of {memref} are not all known");
    Ok((shape, layout))
}
