//! What `build.rs` generates from Arm's `schema/tosa.fbs`, under the schema's own names: for each enum a module with the
//! numbers of its cases, for each table one with the slots of its fields, and the fields of each operator's attributes.

#![allow(dead_code, non_snake_case, reason = "all of the schema is generated, and a part is read")]

/// The numbers and names of an enum's cases.
pub type Cases = &'static [(u32, &'static str)];

/// The type of a field among an operator's attributes.
#[derive(Clone, Copy)]
pub enum Field {
    Bool,
    Int,
    Ints,
    Bytes,
    Text,
    DType,
    NanPropagationMode,
    ResizeMode,
    RoundingMode,
    BlockSize,
}

pub fn case_name(cases: Cases, number: u32) -> Option<&'static str> {
    cases.iter().find(|(known, _)| *known == number).map(|(_, name)| *name)
}

include!(concat!(env!("OUT_DIR"), "/tosa_schema.rs"));
