//! TOSA's types, and the sets of types that its rows ask for.

use crate::diagnostic::{Result, ensure};
use crate::dialects::quant::Storage;
use crate::dialects::row::one;
use crate::dialects::rules::types;
use crate::ir::{Foreign, Slot, Type, TypeRule};
use crate::limits::SHAPE_ENTRIES;
use crate::numeric::FloatKind;
use crate::text::Parser;

struct ShapeOfRank(usize);

struct MxInt8;

/// `!tosa.shape<rank>`.
pub fn shape_type(rank: usize) -> Type {
    Type::Dialect(Foreign::new(format!("!tosa.shape<{rank}>"), ShapeOfRank(rank)))
}

/// The number of entries of a `!tosa.shape`.
pub fn shape_rank(ty: &Type) -> Option<usize> {
    ty.data().map(|&ShapeOfRank(rank)| rank)
}

pub fn read(p: &mut Parser, mnemonic: &str) -> Result<Option<Type>> {
    Ok(match mnemonic {
        "shape" => {
            let rank = p.within("<", ">", Parser::integer)?;
            ensure!(rank >= 0, "a !tosa.shape cannot have {rank} entries");
            ensure!(
                rank <= SHAPE_ENTRIES as i64,
                Limit,
                "a !tosa.shape of {rank} entries is past the limit of {SHAPE_ENTRIES}"
            );
            Some(shape_type(rank as usize))
        }
        "mxint8" => Some(Type::Dialect(Foreign::new("!tosa.mxint8".to_owned(), MxInt8))),
        _ => None,
    })
}

pub const I48: Type = Type::int(48);
pub const F16: Type = Type::Float(FloatKind::F16);

/// TOSA has no `si8` and its like.
fn is_integer(element: &Type) -> bool {
    element.is_signless_int() || element.is_unsigned_int()
}

fn is_plain_number(element: &Type) -> bool {
    is_integer(element) || element.is_float()
}

fn is_number(element: &Type) -> bool {
    is_plain_number(element)
        || element.data::<MxInt8>().is_some()
        || Storage::of(element).is_some_and(|storage| matches!(storage.width, 4 | 8 | 16 | 32))
}

fn is_i32_or_i64(element: &Type) -> bool {
    matches!(*element, Type::I32 | Type::I64)
}

fn is_block_data(element: &Type) -> bool {
    use FloatKind::{F4E2M1FN, F6E2M3FN, F6E3M2FN, F8E4M3FN, F8E5M2};
    matches!(element, Type::Float(F8E4M3FN | F8E5M2 | F4E2M1FN | F6E2M3FN | F6E3M2FN))
        || element.data::<MxInt8>().is_some()
}

fn is_block_scale(element: &Type) -> bool {
    *element == Type::Float(FloatKind::F8E8M0FNU)
}

/// An unranked tensor, or one without a size of 0.
fn is_tensor_of(ty: &Type, accepts: fn(&Type) -> bool) -> bool {
    ty.is_tensor() && accepts(ty.element()) && !ty.shape().is_some_and(|shape| shape.contains(&0))
}

fn may_have_rank(ty: &Type, rank: usize) -> bool {
    ty.rank().is_none_or(|known| known == rank)
}

fn has_rank<const RANK: usize>(ty: &Type) -> bool {
    is_tensor_of(ty, is_number) && may_have_rank(ty, RANK)
}

fn is_scalar_of(ty: &Type, accepts: fn(&Type) -> bool) -> bool {
    is_tensor_of(ty, accepts) && ty.shape().is_none_or(|shape| shape == [1])
}

fn is_scalar_or_container_of(ty: &Type, accepts: fn(&Type) -> bool) -> bool {
    accepts(ty) || is_tensor_of(ty, accepts) || (ty.is_vector() && ty.rank() != Some(0) && accepts(ty.element()))
}

pub const TENSOR: TypeRule = types("a tensor of numbers with no size of 0", |ty| is_tensor_of(ty, is_number));
pub const WITH_AXES: TypeRule = types("a tensor of numbers of rank 1 or more, with no size of 0", |ty| {
    is_tensor_of(ty, is_number) && ty.rank() != Some(0)
});
pub const RANK_1: TypeRule = types("a tensor of numbers of rank 1, with no size of 0", has_rank::<1>);
pub const RANK_3: TypeRule = types("a tensor of numbers of rank 3, with no size of 0", has_rank::<3>);
pub const RANK_4: TypeRule = types("a tensor of numbers of rank 4, with no size of 0", has_rank::<4>);
pub const RANK_5: TypeRule = types("a tensor of numbers of rank 5, with no size of 0", has_rank::<5>);
pub const BOOLEANS: TypeRule = types("a tensor of i1 with no size of 0", |ty| is_tensor_of(ty, |e| *e == Type::I1));
pub const FLOATS: TypeRule = types("a tensor of floats with no size of 0", |ty| is_tensor_of(ty, Type::is_float));
pub const WIDE_INTEGERS: TypeRule =
    types("a tensor of i32 or i64 with no size of 0", |ty| is_tensor_of(ty, is_i32_or_i64));
pub const INDICES: TypeRule = types("a tensor of i32 or i64 of rank 2, with no size of 0", |ty| {
    has_rank::<2>(ty) && (ty.rank().is_none() || is_i32_or_i64(ty.element()))
});

pub const ONE_NUMBER: TypeRule = types("a tensor<1x...> of one number", |ty| {
    is_scalar_of(ty, if ty.rank().is_some() { is_number } else { is_plain_number })
});
pub const ZERO_POINT: TypeRule =
    types("a tensor<1x...> of one integer or float", |ty| is_scalar_of(ty, is_plain_number));
pub const ONE_I8: TypeRule = types("a tensor<1xi8>", |ty| is_scalar_of(ty, |e| *e == Type::I8));
pub const ONE_I32: TypeRule = types("a tensor<1xi32>", |ty| is_scalar_of(ty, |e| *e == Type::I32));
pub const MULTIPLIERS: TypeRule = types("a tensor of i16 or i32 of rank 1", |ty| {
    ty.is_tensor() && ty.rank() == Some(1) && matches!(*ty.element(), Type::I16 | Type::I32)
});
pub const SHIFTS: TypeRule =
    types("a tensor of i8 of rank 1", |ty| ty.is_tensor() && ty.rank() == Some(1) && *ty.element() == Type::I8);
pub const INTEGER_LIKE: TypeRule =
    types("an integer, or a vector or tensor of them", |ty| is_scalar_or_container_of(ty, is_integer));
pub const I8_LIKE: TypeRule =
    types("an i8, or a vector or tensor of them", |ty| is_scalar_or_container_of(ty, |e| *e == Type::I8));

pub const BLOCK_DATA: TypeRule = types("a tensor of rank 1 or more of a microscaling type, such as f8E4M3FN", |ty| {
    is_tensor_of(ty, is_block_data) && ty.rank() != Some(0)
});
pub const BLOCK_SCALES: TypeRule =
    types("a tensor of f8E8M0FNU of rank 1 or more", |ty| is_tensor_of(ty, is_block_scale) && ty.rank() != Some(0));
pub const BLOCK_DATA_3: TypeRule = types("a tensor of rank 3 of a microscaling type, such as f8E4M3FN", |ty| {
    is_tensor_of(ty, is_block_data) && may_have_rank(ty, 3)
});
pub const BLOCK_SCALES_3: TypeRule =
    types("a tensor of f8E8M0FNU of rank 3", |ty| is_tensor_of(ty, is_block_scale) && may_have_rank(ty, 3));

pub const SHAPE: TypeRule = types("a !tosa.shape", |ty| shape_rank(ty).is_some());
pub const SHAPE_2: TypeRule = types("a !tosa.shape<2>", |ty| shape_rank(ty) == Some(2));
pub const SHAPE_4: TypeRule = types("a !tosa.shape<4>", |ty| shape_rank(ty) == Some(4));

pub const OUTPUT: &[Slot] = &[one("output", TENSOR)];
pub const OUTPUT_WITH_AXES: &[Slot] = &[one("output", WITH_AXES)];
pub const OUTPUT_3: &[Slot] = &[one("output", RANK_3)];
pub const OUTPUT_4: &[Slot] = &[one("output", RANK_4)];

/// Whether one tensor could have both types.
pub fn may_be(a: &Type, b: &Type) -> bool {
    a.element() == b.element() && a.shape_agrees(b)
}
