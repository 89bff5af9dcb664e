//! The tensors and shapes that a block declares: their types, and the elements of the constants among them.

use super::schema::{DType, TosaShape, TosaTensor, case_name};
use super::table::Table;
use crate::diagnostic::{Result, counted, ensure, reason, refuse};
use crate::dialects::{GRAMMAR, tosa};
use crate::ir::{Attr, Container, DYNAMIC, Dense, Shaped, Type, element_count};
use crate::limits::{RANK, SHAPE_ENTRIES};
use crate::text::parse_type;
use std::rc::Rc;

/// An element of a constant as text, at most, if it is not in hex.
const LISTED_ELEMENT_BYTES: usize = 24;
/// How many of them the printer lists.
const MOST_LISTED: usize = 100;

#[derive(Clone)]
pub struct Tensor<'f> {
    pub name: &'f str,
    pub ty: Type,
    /// The variable's symbol, if it is one.
    pub variable: Option<&'f str>,
    table: Table<'f>,
    /// Shapes have tables of their own, but early files of 1.0 list them among the tensors.
    is_shape_table: bool,
}

impl<'f> Tensor<'f> {
    pub fn of_shape(table: Table<'f>) -> Result<Self> {
        let (name, rank) = (table.text(TosaShape::NAME)?, table.scalar::<u32>(TosaShape::RANK)?);
        Ok(Self { name, ty: shape_type(name, rank.into())?, variable: None, table, is_shape_table: true })
    }

    pub fn of_tensor(table: Table<'f>) -> Result<Self> {
        let name = table.text(TosaTensor::NAME)?;
        let symbol = Some(table.text(TosaTensor::VARIABLE_NAME)?).filter(|symbol| !symbol.is_empty());
        let variable = table.scalar::<bool>(TosaTensor::VARIABLE)?.then_some(symbol.unwrap_or(name));
        Ok(Self { name, ty: tensor_type(name, table)?, variable, table, is_shape_table: false })
    }

    /// A variable's first value.
    pub fn elements_if_any(&self) -> Result<Option<Attr>> {
        let data = self.data()?;
        (!data.is_empty()).then(|| self.elements_from(data)).transpose()
    }

    pub fn elements(&self) -> Result<Attr> {
        self.elements_from(self.data()?)
    }

    fn data(&self) -> Result<&'f [u8]> {
        let Self { name, table, .. } = *self;
        if self.is_shape_table {
            return table.bytes(TosaShape::DATA);
        }
        // An offset above 1 places the data after the flatbuffer, as a very large model must.
        let (start, size): (u64, u64) = (table.scalar(TosaTensor::OFFSET)?, table.scalar(TosaTensor::SIZE)?);
        if start <= 1 {
            return table.bytes(TosaTensor::DATA);
        }
        let within = || table.file.bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(size).ok()?);
        let data = within().ok_or_else(|| reason!("it is cut short or damaged: the data of {name:?} is outside it"))?;
        table.file.spend(data.len()).map(|()| data)
    }

    fn elements_from(&self, data: &[u8]) -> Result<Attr> {
        let (name, file) = (self.name, self.table.file);
        let ty = tosa::shape_rank(&self.ty).map_or(self.ty.clone(), |rank| Type::tensor(&[rank as i64], &Type::Index));
        let Some(shape) = ty.static_shape() else { refuse!("the constant {name:?} has no fixed size: it is {ty}") };
        let count = element_count(shape).and_then(|count| usize::try_from(count).ok());
        let Some((count, bytes)) = count.and_then(|count| Some((count, unpacked(data, ty.element(), count)?))) else {
            refuse!("it is damaged: {name:?} has {}, too few for {ty}", counted(data.len(), "byte"))
        };
        let listed_bytes = |count: usize| count.saturating_mul(LISTED_ELEMENT_BYTES + 2 * shape.len());
        if matches!(ty.element(), Type::Dialect(_)) {
            file.spend(listed_bytes(count))?;
            return Ok(Attr::Verbatim(format!("dense<{}>", listed_strings(&bytes, shape)).into(), ty));
        }
        let text_bytes = if count <= MOST_LISTED { listed_bytes(count) } else { 0 };
        let dense = Dense::from_bytes(ty, bytes);
        file.spend(text_bytes + dense.bytes().len().saturating_mul(2))?;
        Ok(dense.into())
    }
}

fn shape_type(name: &str, rank: i64) -> Result<Type> {
    match usize::try_from(rank) {
        Ok(rank @ ..=SHAPE_ENTRIES) => Ok(tosa::shape_type(rank)),
        _ => refuse!(Limit, "the shape {name:?} has {rank} entries, and the limit is {SHAPE_ENTRIES}"),
    }
}

fn tensor_type(name: &str, table: Table) -> Result<Type> {
    let (sizes, element) = (table.ints(TosaTensor::SHAPE)?, table.scalar(TosaTensor::TYPE)?);
    if element == DType::SHAPE {
        return shape_type(name, sizes.first().copied().unwrap_or(0));
    }
    ensure!(sizes.len() <= RANK, Limit, "{name:?} has {} axes, and the limit is {RANK}", sizes.len());
    ensure!(sizes.iter().all(|&size| size >= -1), "it is damaged: {name:?} has a negative size");
    ensure!(
        table.scalar::<u32>(TosaTensor::SCALE_TYPE)? == DType::UNKNOWN,
        "{name:?} has a block-scaled type, which TOSA gained after MLIR 22"
    );
    let sizes = sizes.into_iter().map(|size| if size == -1 { DYNAMIC } else { size }).collect();
    let shape = (!table.scalar::<bool>(TosaTensor::IS_UNRANKED)?).then_some(sizes);
    Ok(Type::Shaped(Rc::new(Shaped::new(Container::Tensor, shape, element_type(element)?))))
}

pub fn element_type(number: u32) -> Result<Type> {
    let spelling = match number {
        DType::BOOL => return Ok(Type::I1),
        DType::INT4 => return Ok(Type::int(4)),
        DType::INT8 => return Ok(Type::I8),
        DType::INT16 => return Ok(Type::I16),
        DType::INT32 => return Ok(Type::I32),
        DType::INT48 => return Ok(Type::int(48)),
        DType::INT64 => return Ok(Type::I64),
        DType::FP32 => return Ok(Type::F32),
        DType::FP16 => "f16",
        DType::BF16 => "bf16",
        DType::FP8E4M3 => "f8E4M3FN",
        DType::FP8E5M2 => "f8E5M2",
        DType::FP8UE8M0 => "f8E8M0FNU",
        DType::FP6E2M3 => "f6E2M3FN",
        DType::FP6E3M2 => "f6E3M2FN",
        DType::FP4E2M1 => "f4E2M1FN",
        DType::MXINT8 => "!tosa.mxint8",
        _ => match case_name(DType::CASES, number) {
            Some(name) => refuse!("it is damaged: {name} stands where a type of elements must"),
            None => refuse!("it is damaged, or newer than Stepdown: no type of elements has the number {number}"),
        },
    };
    parse_type(spelling, &GRAMMAR)
}

/// One number, such as a clamp's bound.
pub fn scalar(data: &[u8], element: &Type) -> Option<Attr> {
    Some(Dense::from_bytes(Type::tensor(&[], element), unpacked(data, element, 1)?).get(0))
}

/// The first `count` elements, each in whole bytes, if the data has so many. Padding may follow them.
///
/// A boolean takes a byte, and other elements of under eight bits are packed, from the low bits up.
fn unpacked(data: &[u8], element: &Type, count: usize) -> Option<Vec<u8>> {
    let width = match element.width() {
        Some(width @ 2..8) => width as usize,
        Some(1) => return Some(data.get(..count)?.iter().map(|&byte| u8::from(byte != 0)).collect()),
        _ if matches!(element, Type::Dialect(_)) => return Some(data.get(..count)?.to_vec()),
        _ => return Some(data.get(..count.checked_mul(Dense::element_size(element))?)?.to_vec()),
    };
    let data = data.get(..count.checked_mul(width)?.div_ceil(8))?;
    let element_at = |bit: usize| {
        let pair = u16::from_le_bytes([data[bit / 8], data.get(bit / 8 + 1).copied().unwrap_or(0)]);
        (pair >> (bit % 8)) as u8 & ((1 << width) - 1)
    };
    Some((0..count).map(|index| element_at(index * width)).collect())
}

/// MLIR 22 writes the elements of a dialect's type as strings: `["0x01", "0x83"]`.
fn listed_strings(bytes: &[u8], shape: &[i64]) -> String {
    let mut items: Vec<_> = bytes.iter().map(|byte| format!("\"0x{byte:02X}\"")).collect();
    for &size in shape.iter().rev() {
        items = items.chunks(size.max(1) as usize).map(|list| format!("[{}]", list.join(", "))).collect();
    }
    items.concat()
}
