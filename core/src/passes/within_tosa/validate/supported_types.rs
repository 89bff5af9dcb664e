//! The combinations of element types that TOSA defines for each op, as the specification's tables list them.
//!
//! What a combination needs of a target follows from its types (see `profiles.rs`), unless it says otherwise.

use crate::dialects::tosa;
use crate::ir::Opcode;

/// Ops that share one table.
pub struct Family {
    pub ops: &'static [Opcode],
    pub columns: Columns,

    pub combinations: &'static [Combination],
    /// What the op needs whatever its types.
    pub extension: Option<&'static str>,
}

/// Which operands, type attributes and results must have one element type. Shapes have none.
pub enum Columns {
    OneForAll,
    /// By their names in the op's row. One that no column names may have any type.
    Of(&'static [&'static [&'static str]]),
}

pub struct Combination {
    /// For each column, the types that it may have.
    pub types: &'static [&'static [&'static str]],
    pub exception: Option<Exception>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Exception {
    /// Either profile will do, and the types ask for no extension.
    EitherProfile,
    /// Needs the extension int16, although most ops have `i16` without it.
    Int16,
    /// New in the draft of TOSA 1.1.
    Draft,
    /// Known to MLIR 22, but refused by its strict check whatever the target.
    NotStrict,
}

const fn allow(types: &'static [&'static [&'static str]]) -> Combination {
    Combination { types, exception: None }
}

impl Combination {
    const fn in_either_profile(self) -> Self {
        Self { exception: Some(Exception::EitherProfile), ..self }
    }

    const fn with_int16(self) -> Self {
        Self { exception: Some(Exception::Int16), ..self }
    }

    const fn new_in_draft(self) -> Self {
        Self { exception: Some(Exception::Draft), ..self }
    }

    const fn unless_strict(self) -> Self {
        Self { exception: Some(Exception::NotStrict), ..self }
    }

    pub fn allows(&self, column: usize, element: &str) -> bool {
        self.types.get(column).is_some_and(|types| types.contains(&element))
    }
}

impl Family {
    pub fn of(opcode: Opcode) -> Option<&'static Self> {
        FAMILIES.iter().find(|family| family.ops.contains(&opcode))
    }

    /// The column of the operand, attribute or result of that name.
    pub fn column_of(&self, name: &str) -> Option<usize> {
        match self.columns {
            Columns::OneForAll => Some(0),
            Columns::Of(columns) => columns.iter().position(|names| names.contains(&name)),
        }
    }
}

const I1: &str = "i1";
const I4: &str = "i4";
const I8: &str = "i8";
const I16: &str = "i16";
const I32: &str = "i32";

const I48: &str = "i48";
const I64: &str = "i64";
const F16: &str = "f16";
const F32: &str = "f32";
const BF16: &str = "bf16";
const F8E5M2: &str = "f8E5M2";
const F4E2M1FN: &str = "f4E2M1FN";
const F6E2M3FN: &str = "f6E2M3FN";
const F6E3M2FN: &str = "f6E3M2FN";
const F8E4M3FN: &str = "f8E4M3FN";
const F8E8M0FNU: &str = "f8E8M0FNU";
const MXINT8: &str = "!tosa.mxint8";

/// One combination, without columns.
const ANY_TYPES: &[Combination] = &[allow(&[])];

static FAMILIES: &[Family] = &[
    Family {
        ops: &[
            tosa::CEIL,
            tosa::COS,
            tosa::ERF,
            tosa::EXP,
            tosa::FLOOR,
            tosa::LOG,
            tosa::POW,
            tosa::RECIPROCAL,
            tosa::REDUCE_PRODUCT,
            tosa::RSQRT,
            tosa::SIGMOID,
            tosa::SIN,
            tosa::TANH,
        ],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[F16, F32, BF16]])],
        extension: None,
    },
    Family {
        ops: &[tosa::ABS, tosa::MAXIMUM, tosa::MINIMUM, tosa::REDUCE_SUM],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I32, I64, F16, F32, BF16]])],
        extension: None,
    },
    Family {
        ops: &[tosa::EQUAL, tosa::GREATER, tosa::GREATER_EQUAL],
        columns: Columns::Of(&[&["input1", "input2"]]),
        combinations: &[allow(&[&[I32, I64, F16, F32, BF16]])],
        extension: None,
    },
    Family {
        ops: &[tosa::ADD, tosa::SUB],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I32]]).in_either_profile(), allow(&[&[I64, F16, F32, BF16]])],
        extension: None,
    },
    Family {
        ops: &[tosa::MUL],
        columns: Columns::Of(&[&["input1", "input2"], &["output"]]),
        combinations: &[
            allow(&[&[I8, I16], &[I32]]),
            allow(&[&[I32], &[I32]]).in_either_profile(),
            allow(&[&[I64], &[I64]]),
            allow(&[&[F16], &[F16]]),
            allow(&[&[F32], &[F32]]),
            allow(&[&[BF16], &[BF16]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::INTDIV],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I32]]).in_either_profile(), allow(&[&[I64]])],
        extension: None,
    },
    Family {
        ops: &[tosa::NEGATE, tosa::REDUCE_MAX, tosa::REDUCE_MIN],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I8, I16, I32, I64, F16, F32, BF16]])],
        extension: None,
    },
    Family {
        ops: &[tosa::CLAMP],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I8, F16, F32, BF16]]), allow(&[&[I16]]).with_int16()],
        extension: None,
    },
    Family { ops: &[tosa::CLZ], columns: Columns::OneForAll, combinations: &[allow(&[&[I32, I64]])], extension: None },
    Family {
        ops: &[tosa::ARITHMETIC_RIGHT_SHIFT, tosa::BITWISE_AND, tosa::BITWISE_NOT, tosa::BITWISE_OR, tosa::BITWISE_XOR],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I8, I16, I32, I64]])],
        extension: None,
    },
    Family {
        ops: &[tosa::LOGICAL_LEFT_SHIFT, tosa::LOGICAL_RIGHT_SHIFT],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I8, I16, I32]]).in_either_profile(), allow(&[&[I64]])],
        extension: None,
    },
    Family {
        ops: &[
            tosa::LOGICAL_AND,
            tosa::LOGICAL_NOT,
            tosa::LOGICAL_OR,
            tosa::LOGICAL_XOR,
            tosa::REDUCE_ALL,
            tosa::REDUCE_ANY,
        ],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I1]]).in_either_profile()],
        extension: None,
    },
    Family {
        ops: &[tosa::SELECT],
        columns: Columns::Of(&[&["input2", "input3", "output"]]),
        combinations: &[allow(&[&[I1]]).in_either_profile(), allow(&[&[I8, I16, I32, I64, F16, F32, BF16]])],
        extension: None,
    },
    Family {
        ops: &[tosa::TABLE],
        columns: Columns::Of(&[&["input1"], &["table"], &["output"]]),
        combinations: &[allow(&[&[I8], &[I8], &[I8]]), allow(&[&[I16], &[I16], &[I32]]).with_int16()],
        extension: None,
    },
    Family {
        ops: &[tosa::ARGMAX],
        columns: Columns::Of(&[&["input"], &["output"]]),
        combinations: &[
            allow(&[&[I8, F16, F32, BF16, F8E4M3FN, F8E5M2], &[I32, I64]]),
            allow(&[&[I16], &[I32]]).with_int16(),
            allow(&[&[I16, I32, I64], &[I64]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::CONV2D, tosa::CONV3D, tosa::DEPTHWISE_CONV2D, tosa::TRANSPOSE_CONV2D],
        columns: Columns::Of(&[&["input", "input_zp"], &["weight", "weight_zp"], &["acc_type"], &["bias", "output"]]),
        combinations: &[
            allow(&[&[I8], &[I4, I8], &[I32], &[I32]]),
            allow(&[&[I16], &[I8], &[I48], &[I48]]),
            allow(&[&[F16], &[F16], &[F16, F32], &[F16]]),
            allow(&[&[F32], &[F32], &[F32], &[F32]]),
            allow(&[&[BF16], &[BF16], &[F32], &[BF16]]),
            allow(&[&[F8E4M3FN], &[F8E4M3FN], &[F16], &[F16]]),
            allow(&[&[F8E5M2], &[F8E5M2], &[F16], &[F16]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::AVG_POOL2D],
        columns: Columns::Of(&[&["input", "input_zp", "output_zp", "output"], &["acc_type"]]),
        combinations: &[
            allow(&[&[I8], &[I32]]),
            allow(&[&[I16], &[I32]]).with_int16(),
            allow(&[&[F16, F8E4M3FN, F8E5M2], &[F16]]),
            allow(&[&[F16, F32, BF16], &[F32]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::MAX_POOL2D],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I8, F16, F32, BF16, F8E4M3FN, F8E5M2]]), allow(&[&[I16]]).with_int16()],
        extension: None,
    },
    Family {
        ops: &[tosa::MATMUL],
        columns: Columns::Of(&[&["a", "a_zp"], &["b", "b_zp"], &["output"]]),
        combinations: &[
            allow(&[&[I8], &[I8], &[I32]]),
            allow(&[&[I16], &[I16], &[I48]]),
            allow(&[&[F16], &[F16], &[F16, F32]]),
            allow(&[&[F32], &[F32], &[F32]]),
            allow(&[&[BF16], &[BF16], &[F32]]),
            allow(&[&[F8E4M3FN], &[F8E4M3FN], &[F16]]),
            allow(&[&[F8E5M2], &[F8E5M2], &[F16]]),
            allow(&[&[F8E4M3FN, F8E5M2], &[F8E4M3FN, F8E5M2], &[F16, F32]]).new_in_draft(),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::FFT2D, tosa::RFFT2D],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[F32]])],
        extension: Some("fft"),
    },
    Family {
        ops: &[tosa::CONCAT],
        columns: Columns::OneForAll,
        combinations: &[
            allow(&[&[I1]]).in_either_profile(),
            allow(&[&[I8, I32, I64, F16, F32, BF16, F8E4M3FN, F8E5M2]]),
            allow(&[&[I16]]).with_int16(),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::PAD, tosa::RESHAPE, tosa::REVERSE, tosa::SLICE, tosa::TILE, tosa::TRANSPOSE],
        columns: Columns::OneForAll,
        combinations: &[
            allow(&[&[I1]]).in_either_profile(),
            allow(&[&[I8, I16, I32, I64, F16, F32, BF16, F8E4M3FN, F8E5M2]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::GATHER, tosa::SCATTER],
        columns: Columns::Of(&[&["values", "values_in", "input", "output", "values_out"], &["indices"]]),
        combinations: &[
            allow(&[&[I8, I16, I32, F16, F32, BF16, F8E4M3FN, F8E5M2], &[I32, I64]]),
            allow(&[&[I64], &[I64]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::RESIZE],
        columns: Columns::Of(&[&["input"], &["output"]]),
        combinations: &[
            allow(&[&[I8], &[I8, I32]]),
            allow(&[&[I16], &[I16, I48]]).with_int16(),
            allow(&[&[F16], &[F16]]),
            allow(&[&[F32], &[F32]]),
            allow(&[&[BF16], &[BF16]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::CAST],
        columns: Columns::Of(&[&["input"], &["output"]]),
        combinations: &[
            allow(&[&[I1], &[I8, I16, I32]]),
            allow(&[&[I8], &[I1, I16, I32]]),
            allow(&[&[I16], &[I1, I8, I32]]),
            allow(&[&[I32], &[I1, I8, I16, I64]]),
            allow(&[&[I64], &[I32]]),
            allow(&[&[I8, I16, I32], &[F16, F32, BF16]]),
            allow(&[&[F16, F32, BF16], &[I8, I16, I32, F8E4M3FN, F8E5M2]]),
            allow(&[&[F8E4M3FN, F8E5M2], &[F16, F32, BF16]]),
            allow(&[&[F16, BF16], &[F32]]),
            allow(&[&[F32], &[F16, BF16]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::RESCALE],
        columns: Columns::Of(&[&["input"], &["output"]]),
        combinations: &[allow(&[&[I8, I16, I32, I48], &[I8, I16, I32]])],
        extension: None,
    },
    Family {
        ops: &[tosa::IDENTITY],
        columns: Columns::OneForAll,
        combinations: &[
            allow(&[&[I1, I8, I16, I32]]).in_either_profile(),
            allow(&[&[I4, I48, I64, F16, F32, BF16, F8E4M3FN, F8E5M2]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::CONST],
        columns: Columns::OneForAll,
        combinations: &[
            allow(&[&[I1, I8, I16, I32]]).in_either_profile(),
            allow(&[&[
                I4, I48, I64, F16, F32, BF16, F8E4M3FN, F8E5M2, F4E2M1FN, F6E2M3FN, F6E3M2FN, F8E8M0FNU, MXINT8,
            ]]),
        ],
        extension: None,
    },
    Family {
        ops: &[tosa::CUSTOM, tosa::CONST_SHAPE],
        columns: Columns::OneForAll,
        combinations: ANY_TYPES,
        extension: None,
    },
    Family {
        ops: &[tosa::COND_IF, tosa::WHILE_LOOP],
        columns: Columns::OneForAll,
        combinations: ANY_TYPES,
        extension: Some("controlflow"),
    },
    Family {
        ops: &[tosa::VARIABLE, tosa::VARIABLE_READ, tosa::VARIABLE_WRITE],
        columns: Columns::OneForAll,
        combinations: &[allow(&[&[I8, F16, F32]])],
        extension: Some("variable"),
    },
    Family {
        ops: &[tosa::MATMUL_T_BLOCK_SCALED],
        columns: Columns::Of(&[&["a_data", "b_data"], &["output_data"]]),
        combinations: &[allow(&[&[F8E4M3FN, F8E5M2, F4E2M1FN, F6E2M3FN, F6E3M2FN, MXINT8], &[F32]])],
        extension: Some("mxfp"),
    },
    Family {
        ops: &[tosa::CAST_FROM_BLOCK_SCALED],
        columns: Columns::Of(&[&["input_data"], &["output_data"]]),
        combinations: &[allow(&[&[F8E4M3FN, F8E5M2, F4E2M1FN, F6E2M3FN, F6E3M2FN, MXINT8], &[F32, BF16]])],
        extension: Some("mxfp"),
    },
    Family {
        ops: &[tosa::CAST_TO_BLOCK_SCALED],
        columns: Columns::Of(&[&["input_data"], &["output_data"]]),
        combinations: &[
            allow(&[&[BF16], &[F4E2M1FN]]).in_either_profile(),
            allow(&[&[F32, BF16], &[F8E4M3FN, F8E5M2, F4E2M1FN, F6E2M3FN, F6E3M2FN, MXINT8]]),
        ],
        extension: Some("mxfp"),
    },
    Family {
        ops: &[tosa::DIM],
        columns: Columns::OneForAll,
        combinations: &[
            allow(&[&[I1, I8, I16, I32, F16, F32]]).in_either_profile(),
            allow(&[&[I64, BF16, F8E4M3FN, F8E5M2, F4E2M1FN, F6E2M3FN, F6E3M2FN, F8E8M0FNU, MXINT8]]).unless_strict(),
        ],
        extension: Some("shape"),
    },
    Family {
        ops: &[
            tosa::ADD_SHAPE,
            tosa::CONCAT_SHAPE,
            tosa::DIV_CEIL_SHAPE,
            tosa::DIV_FLOOR_SHAPE,
            tosa::EXP2_SHAPE,
            tosa::LOG2_CEIL_SHAPE,
            tosa::LOG2_FLOOR_SHAPE,
            tosa::MAX_SHAPE,
            tosa::MIN_SHAPE,
            tosa::MOD_SHAPE,
            tosa::MUL_SHAPE,
            tosa::SLICE_SHAPE,
            tosa::SUB_SHAPE,
        ],
        columns: Columns::OneForAll,
        combinations: ANY_TYPES,
        extension: Some("shape"),
    },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialects::kind;

    #[test]
    fn every_column_names_parts_of_its_ops_and_has_types() {
        for family in FAMILIES {
            let Columns::Of(columns) = family.columns else { continue };
            let mut names = Vec::new();
            for spec in family.ops.iter().map(|&opcode| kind(opcode).spec().unwrap()) {
                names.extend(spec.operands.iter().chain(spec.results).map(|slot| slot.name));
                names.extend(spec.attributes.iter().map(|attribute| attribute.name));
            }
            for name in columns.concat() {
                assert!(names.contains(&name), "{:?} have no {name}", family.ops);
            }
            assert!(family.combinations.iter().all(|combination| combination.types.len() == columns.len()));
        }
    }
}
