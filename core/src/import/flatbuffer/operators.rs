//! A block's operators: the op and the attributes that each stands for, and an order in which they can run.
//!
//! The schema names operators and their attributes as MLIR does, so few of them need a word here.

use super::schema::{
    ATTRIBUTE_FIELDS, BlockSize, Cases, DType, Field, NanPropagationMode, Op, OpLocation, ResizeMode, RoundingMode,
    TosaOperator, case_name,
};
use super::table::Table;
use super::tensors::{element_type, scalar};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::GRAMMAR;
use crate::dialects::tosa::attributes::{BLOCK_SIZES, NAN_MODES, RESIZE_MODES, ROUNDING_MODES};
use crate::ir::{Attr, Attrs, EnumDef, Location, OpKind, PROPERTIES, Type};
use crate::text::parse_location;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub struct Operator<'f> {
    /// A case of [`Op`].
    pub number: u32,
    pub name: &'static str,
    pub inputs: Vec<&'f str>,
    pub outputs: Vec<&'f str>,
    table: Table<'f>,
}

impl<'f> Operator<'f> {
    pub fn of(table: Table<'f>) -> Result<Self> {
        let number = table.scalar(TosaOperator::OP)?;
        let Some(name) = case_name(Op::CASES, number).filter(|_| number != Op::UNKNOWN) else {
            refuse!("it is damaged, or newer than Stepdown: no operator has the number {number}")
        };
        let (inputs, outputs) = (table.texts(TosaOperator::INPUTS)?, table.texts(TosaOperator::OUTPUTS)?);
        Ok(Self { number, name, inputs, outputs, table })
    }

    /// One that MLIR 22 lacks is kept, so that the module's reader refuses it at its line.
    pub fn kind(&self) -> OpKind {
        GRAMMAR.kind(&format!("tosa.{}", self.name.to_ascii_lowercase()))
    }

    /// The text is free. Arm's serializer writes MLIR's `loc(...)` there, and any other becomes a name.
    pub fn location(&self) -> Result<Rc<Location>> {
        let table = self.table.table(TosaOperator::LOCATION)?;
        let text = table.map_or(Ok(""), |table| table.text(OpLocation::TEXT))?;
        if text.is_empty() {
            return Ok(Rc::new(Location::Unknown));
        }
        let as_name = |_| Rc::new(Location::Named(text.as_bytes().into(), Rc::new(Location::Unknown)));
        Ok(parse_location(text, &GRAMMAR).unwrap_or_else(as_name))
    }

    fn fields(&self) -> &'static [(&'static str, Field)] {
        ATTRIBUTE_FIELDS.get(self.number as usize).copied().unwrap_or(&[])
    }

    /// `None` if the operator takes no attributes.
    fn attribute_table(&self) -> Result<Option<Table<'f>>> {
        if self.fields().is_empty() {
            return Ok(None);
        }
        let tag = u32::from(self.table.scalar::<u8>(TosaOperator::ATTRIBUTE_TAG)?);
        match self.table.table(TosaOperator::ATTRIBUTE)? {
            Some(table) if tag == self.number => Ok(Some(table)),
            // A cast had no attribute in TOSA 1.0.
            None if self.number == Op::CAST => Ok(None),
            _ => refuse!("it is damaged: an operator {} lacks its attributes", self.name),
        }
    }

    /// The names of a branch's or a loop's graphs, in the order of the op's regions.
    pub fn graphs(&self) -> Result<Vec<&'f str>> {
        match self.attribute_table()?.filter(|_| self.has_graphs()) {
            Some(table) => (0..self.fields().len()).map(|slot| table.text(slot)).collect(),
            None => Ok(Vec::new()),
        }
    }

    fn has_graphs(&self) -> bool {
        matches!(self.number, Op::COND_IF | Op::WHILE_LOOP)
    }

    /// `element` is that of its result.
    pub fn attributes(&self, element: &Type) -> Result<Attrs> {
        let mut attrs = Attrs::default();
        let Some(table) = self.attribute_table()?.filter(|_| !self.has_graphs()) else { return Ok(attrs) };
        for (slot, &(name, field)) in self.fields().iter().enumerate() {
            if let Some(attr) = self.attribute(table, slot, field, element)? {
                attrs.set(name, attr);
            }
        }
        if self.number == Op::CAST {
            // MLIR 22's cast has no `input_unsigned`. The upgrade looks for it among the properties.
            let properties = std::mem::take(&mut attrs);
            if properties.iter().any(|(_, flag)| *flag == Attr::bool(true)) {
                attrs.set(PROPERTIES, Attr::Dict(properties));
            }
        }
        Ok(attrs)
    }

    /// `None` for an enum's `UNKNOWN`, which leaves the op its default, if it has one.
    fn attribute(&self, table: Table, slot: usize, field: Field, element: &Type) -> Result<Option<Attr>> {
        let case = |cases, def| enum_case(table.scalar(slot)?, cases, def);
        Ok(Some(match field {
            Field::Bool => Attr::bool(table.scalar(slot)?),
            Field::Int => Attr::int(table.scalar::<i32>(slot)?, &Type::I32),
            Field::Ints if self.number == Op::TRANSPOSE => Attr::i32s(&table.ints(slot)?),
            Field::Ints => Attr::i64s(&table.ints(slot)?),
            Field::Bytes if self.number == Op::CLAMP => scalar(table.bytes(slot)?, element)
                .ok_or_else(|| reason!("it is damaged: a bound of a CLAMP has too few bytes for {element}"))?,
            Field::Bytes | Field::Text => Attr::String(table.bytes(slot)?.into(), Type::None),
            Field::DType => match table.scalar(slot)? {
                DType::UNKNOWN => return Ok(None),
                number => Attr::Type(element_type(number)?),
            },
            Field::ResizeMode if table.scalar::<u32>(slot)? == ResizeMode::NEAREST => {
                RESIZE_MODES.case("NEAREST_NEIGHBOR")
            }
            Field::ResizeMode => return case(ResizeMode::CASES, &RESIZE_MODES),
            Field::NanPropagationMode => return case(NanPropagationMode::CASES, &NAN_MODES),
            Field::RoundingMode => return case(RoundingMode::CASES, &ROUNDING_MODES),
            Field::BlockSize => return case(BlockSize::CASES, &BLOCK_SIZES),
        }))
    }
}

fn enum_case(number: u32, cases: Cases, def: &'static EnumDef) -> Result<Option<Attr>> {
    match case_name(cases, number) {
        Some("UNKNOWN") => Ok(None),
        Some(name) => match def.value_of(name) {
            Some(value) => Ok(Some(Attr::Enum(def, value))),
            None => refuse!("it has {name}, a {} that TOSA gained after MLIR 22", def.name),
        },
        None => refuse!("it is damaged, or newer than Stepdown: no {} has the number {number}", def.name),
    }
}

/// The file's order, except that an operator goes before the first one that uses what it gives. A variable's reads and
/// writes do not wait for each other.
pub fn in_running_order<'o, 'f>(
    operators: &'o [Operator<'f>],
    is_variable: impl Fn(&str) -> bool,
) -> Result<Vec<&'o Operator<'f>>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        Unseen,
        Waiting,
        Placed,
    }
    let mut givers = FxHashMap::default();
    for (index, operator) in operators.iter().enumerate() {
        givers.extend(operator.outputs.iter().filter(|name| !is_variable(name)).map(|&name| (name, index)));
    }
    let (mut marks, mut order) = (vec![Mark::Unseen; operators.len()], Vec::new());
    // Each operator with the number of its inputs that have been seen to.
    let mut stack: Vec<_> = (0..operators.len()).rev().map(|index| (index, 0)).collect();
    while let Some((index, seen)) = stack.pop() {
        if marks[index] == Mark::Placed {
            continue;
        }
        let Some(input) = operators[index].inputs.get(seen) else {
            marks[index] = Mark::Placed;
            order.push(&operators[index]);
            continue;
        };
        marks[index] = Mark::Waiting;
        stack.push((index, seen + 1));
        if let Some(&giver) = givers.get(input) {
            ensure!(marks[giver] != Mark::Waiting, "it is damaged: {input:?} is computed from itself");
            stack.push((giver, 0));
        }
    }
    Ok(order)
}
