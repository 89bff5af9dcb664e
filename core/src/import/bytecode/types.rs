//! Writes the builtin dialect's encoded types as text. Each starts with the number of its kind.

use super::affine::identity_map;
use super::attributes::size;
use super::container::BUILTIN;
use super::cursor::Cursor;
use super::entries::{Entries, unknown_encoding};
use crate::diagnostic::{Result, ensure};
use crate::numeric::FloatKind::{self, *};
use std::rc::Rc;

const INTEGER: u64 = 0;
const INDEX: u64 = 1;
const FUNCTION: u64 = 2;
const COMPLEX: u64 = 9;
const MEMREF: u64 = 10;
const MEMREF_IN_SPACE: u64 = 11;
const NONE: u64 = 12;
const TENSOR: u64 = 13;
const ENCODED_TENSOR: u64 = 14;
const TUPLE: u64 = 15;
const UNRANKED_MEMREF: u64 = 16;
const UNRANKED_MEMREF_IN_SPACE: u64 = 17;
const UNRANKED_TENSOR: u64 = 18;
const VECTOR: u64 = 19;
const SCALABLE_VECTOR: u64 = 20;

/// LLVM 22 stores those from 21 on as text.
#[rustfmt::skip]
const FLOATS: &[(u64, FloatKind)] = &[
    (3, BF16), (4, F16), (5, F32), (6, F64), (7, F80), (8, F128),
    (21, TF32), (22, F8E5M2), (23, F8E4M3), (24, F8E4M3FN), (25, F8E5M2FNUZ), (26, F8E4M3FNUZ), (27, F8E4M3B11FNUZ),
    (28, F8E3M4), (29, F4E2M1FN), (30, F6E2M3FN), (31, F6E3M2FN), (32, F8E8M0FNU),
];

impl Entries<'_> {
    pub fn builtin_type(&mut self, from: &mut Cursor) -> Result<String> {
        let kind = from.number()?;
        let leads_with_attr = matches!(kind, MEMREF_IN_SPACE | ENCODED_TENSOR | UNRANKED_MEMREF_IN_SPACE);
        let last = if leads_with_attr { format!(", {}", self.attr(from)?) } else { String::new() };
        Ok(match kind {
            INTEGER => {
                let width_and_sign = from.number()?;
                format!("{}{}", from.look_up(&["i", "si", "ui"], width_and_sign & 3)?, width_and_sign >> 2)
            }
            INDEX => "index".to_owned(),
            NONE => "none".to_owned(),
            FUNCTION => format!("({}) -> ({})", self.joined(from, Self::ty)?, self.joined(from, Self::ty)?),
            COMPLEX => format!("complex<{}>", self.ty(from)?),
            TUPLE => format!("tuple<{}>", self.joined(from, Self::ty)?),
            TENSOR | ENCODED_TENSOR => format!("tensor<{}{last}>", shaped(from.list(size)?, self.ty(from)?)),
            UNRANKED_TENSOR => format!("tensor<*x{}>", self.ty(from)?),
            MEMREF | MEMREF_IN_SPACE => {
                let (sizes, element, layout) = (from.list(size)?, self.ty(from)?, self.attr(from)?);
                let layout = if *layout == identity_map(sizes.len()) { String::new() } else { format!(", {layout}") };
                format!("memref<{}{layout}{last}>", shaped(sizes, element))
            }
            UNRANKED_MEMREF | UNRANKED_MEMREF_IN_SPACE => format!("memref<*x{}{last}>", self.ty(from)?),
            VECTOR => format!("vector<{}>", shaped(from.list(size)?, self.ty(from)?)),
            SCALABLE_VECTOR => {
                ensure!(!self.container.producer.is_before(18), "its scalable vectors may be in an earlier encoding");
                let (scalable, sizes) = (from.list(Cursor::byte)?, from.list(size)?);
                from.require(scalable.len() == sizes.len(), "a vector has two ranks")?;
                let sizes =
                    sizes.into_iter().zip(scalable).map(|(size, is)| if is == 0 { size } else { format!("[{size}]") });
                format!("vector<{}>", shaped(sizes.collect(), self.ty(from)?))
            }
            _ => match FLOATS.iter().find(|(number, _)| *number == kind) {
                Some((_, float)) => float.name().to_owned(),
                None => return Err(unknown_encoding("a type", BUILTIN)),
            },
        })
    }
}

/// `2x?xf32`.
fn shaped(sizes: Vec<String>, element: Rc<str>) -> String {
    sizes.iter().fold(String::new(), |text, size| text + size + "x") + &element
}
