//! What each type becomes in the LLVM dialect.
//!
//! ```text
//! index                    =>   i64
//! ui8, f8E5M2              =>   i8
//! complex<f32>             =>   !llvm.struct<(f32, f32)>
//! vector<2x4xf32>          =>   !llvm.array<2 x vector<4xf32>>
//! memref<?x4xf32>          =>   !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
//! memref<*xf32>            =>   !llvm.struct<(i64, ptr)>
//! ```
//!
//! A rule asks `types.try_converted(&ty)?`, which declines for a type that LLVM has nothing for, such as a tensor.

use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::llvm;
use crate::dialects::memref::layout::Strided;
use crate::ir::{Container, Shaped, Type};
use crate::numeric::FloatKind;
use crate::rewrite::{TypeConversion, TypeConverter};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// For an index of that many bits; of 64 for any number that is not listed here.
pub fn converter(index_bits: i64) -> &'static TypeConverter {
    match index_bits {
        8 => &const { with_index_of::<8>() },
        16 => &const { with_index_of::<16>() },
        32 => &const { with_index_of::<32>() },
        _ => &const { with_index_of::<64>() },
    }
}

const fn with_index_of<const BITS: u32>() -> TypeConverter {
    TypeConverter {
        admit: Some(|ty| converted(ty, &Type::int(BITS)).map(drop)),
        ..TypeConverter::new(|ty| converted(ty, &Type::int(BITS)).ok())
    }
}

impl TypeConversion {
    /// The integer type that an index becomes.
    pub fn index(&self) -> Type {
        self.converted(&Type::Index)
    }
}

fn converted(ty: &Type, index: &Type) -> Result<Type> {
    Ok(match ty {
        Type::Index => index.clone(),
        Type::Int(int) => Type::int(int.width),
        Type::Float(_) | Type::Dialect(_) if llvm::is_compatible(ty) => ty.clone(),
        Type::Float(kind) if *kind != FloatKind::TF32 => Type::int(kind.width()),
        Type::Complex(part) => llvm::structure(vec![converted(part, index)?; 2]),
        Type::Function(_) => llvm::pointer(),
        Type::Shaped(vector) if ty.is_vector() => converted_vector(vector, index)?,
        Type::Shaped(_) if ty.is_memref() => descriptor_type(ty, index)?,
        Type::Shaped(_) => return Err(reason!("LLVM has no tensors, such as {ty}").run_first("one-shot-bufferize")),
        _ => refuse!("LLVM has no type for {ty}"),
    })
}

/// LLVM's vectors have one axis, so the others become arrays.
fn converted_vector(vector: &Shaped, index: &Type) -> Result<Type> {
    let (&last, outer) = vector.shape.as_deref().and_then(<[i64]>::split_last).unwrap_or((&1, &[]));
    ensure!(vector.scalable_axes.iter().all(|&axis| axis == outer.len()), "in LLVM only a last axis can be scalable");
    let row = Shaped {
        scalable_axes: vec![0; vector.scalable_axes.len()],
        ..Shaped::new(Container::Vector, Some(vec![last]), converted(&vector.element, index)?)
    };
    Ok(outer.iter().rfold(row.into(), |inner, &size| llvm::array(size as u64, &inner)))
}

fn descriptor_type(memref: &Type, index: &Type) -> Result<Type> {
    converted(memref.element(), index)?;
    let Some(rank) = memref.rank() else { return Ok(llvm::structure(vec![index.clone(), llvm::pointer()])) };
    Strided::of_type(memref)?;
    // Every access asks for its buffer's type, and spelling that takes longer than converting the access.
    thread_local!(static KNOWN: RefCell<FxHashMap<(usize, u32, Type), Type>> = RefCell::default());
    let space = address_space(memref)?;
    Ok(KNOWN.with_borrow_mut(|known| {
        known.entry((rank, space, index.clone())).or_insert_with(|| ranked_descriptor(rank, space, index)).clone()
    }))
}

fn ranked_descriptor(rank: usize, address_space: u32, index: &Type) -> Type {
    let pointer = llvm::pointer_in(address_space);
    let mut fields = vec![pointer.clone(), pointer, index.clone()];
    if rank > 0 {
        fields.extend(vec![llvm::array(rank as u64, index); 2]);
    }
    llvm::structure(fields)
}

/// The number that LLVM has for a memref's memory space.
pub fn address_space(memref: &Type) -> Result<u32> {
    let Some(space) = memref.shaped().and_then(|shaped| shaped.memory_space.as_ref()) else { return Ok(0) };
    let number = space.as_int().and_then(|number| u32::try_from(number).ok());
    number.ok_or_else(|| reason!("the memory space of {memref} is not the number of an address space"))
}

/// The type of a pointer to a memref's elements.
pub fn pointer_type(memref: &Type) -> Result<Type> {
    address_space(memref).map(llvm::pointer_in)
}
