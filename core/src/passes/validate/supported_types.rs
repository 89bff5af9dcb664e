//! The combinations of element types that TOSA defines for each op.
//!
//! A combination gives the types of an op's type variables with `>` between them, and `|` between alternatives. What it
//! needs of a target follows from those types (see `profiles.rs`), unless it starts with a mark.

/// Either profile will do, and the types ask for no extension.
pub const EITHER_PROFILE: char = '*';
/// Needs the extension int16, although most ops have `i16` without it.
pub const INT16: char = '+';
/// New in the draft of TOSA 1.1.
pub const NEW: char = '^';
/// Known to MLIR 22, but refused by its strict check whatever the target.
pub const NOT_STRICT: char = '?';

pub struct Family {
    /// Without `tosa.`, with spaces between.
    pub ops: &'static str,
    /// The type variable of each operand that is no shape, then of `acc_type`, then of each result: `a` is the first of
    /// a combination, and `_` is free. Values past the end are `a`.
    pub variables: &'static str,
    /// With spaces between. An op without any takes every type.
    pub combinations: &'static str,
    /// What the op needs whatever its types.
    pub extension: Option<&'static str>,
}

const fn family(ops: &'static str, variables: &'static str, combinations: &'static str) -> Family {
    Family { ops, variables, combinations, extension: None }
}

impl Family {
    const fn within(self, extension: &'static str) -> Self {
        Self { extension: Some(extension), ..self }
    }

    pub fn of(op: &str) -> Option<&'static Self> {
        let name = op.strip_prefix("tosa.")?;
        FAMILIES.iter().find(|family| family.ops.split(' ').any(|member| member == name))
    }
}

#[rustfmt::skip]
static FAMILIES: &[Family] = &[
    family("ceil cos erf exp floor log pow reciprocal reduce_product rsqrt sigmoid sin tanh", "", "f16|f32|bf16"),
    family("abs maximum minimum reduce_sum", "", "i32|i64|f16|f32|bf16"),
    family("equal greater greater_equal", "aa_", "i32|i64|f16|f32|bf16"),
    family("add sub", "", "*i32 i64|f16|f32|bf16"),
    family("mul", "aa_b", "i8|i16>i32 *i32>i32 i64>i64 f16>f16 f32>f32 bf16>bf16"),
    family("intdiv", "", "*i32 i64"),
    family("negate reduce_max reduce_min", "", "i8|i16|i32|i64|f16|f32|bf16"),
    family("clamp", "", "i8|f16|f32|bf16 +i16"),
    family("clz", "", "i32|i64"),
    family("arithmetic_right_shift bitwise_and bitwise_not bitwise_or bitwise_xor", "", "i8|i16|i32|i64"),
    family("logical_left_shift logical_right_shift", "", "*i8|i16|i32 i64"),
    family("logical_and logical_not logical_or logical_xor reduce_all reduce_any", "", "*i1"),
    family("select", "_", "*i1 i8|i16|i32|i64|f16|f32|bf16"),
    family("table", "abc", "i8>i8>i8 +i16>i16>i32"),
    family("argmax", "ab", "i8|f16|f32|bf16|f8E4M3FN|f8E5M2>i32|i64 +i16>i32 i16|i32|i64>i64"),
    family("conv2d conv3d depthwise_conv2d transpose_conv2d", "abdabcd",
        "i8>i4|i8>i32>i32 i16>i8>i48>i48 f16>f16>f16|f32>f16 f32>f32>f32>f32 bf16>bf16>f32>bf16 \
         f8E4M3FN>f8E4M3FN>f16>f16 f8E5M2>f8E5M2>f16>f16"),
    family("avg_pool2d", "aaab", "i8>i32 +i16>i32 f16|f8E4M3FN|f8E5M2>f16 f16|f32|bf16>f32"),
    family("max_pool2d", "", "i8|f16|f32|bf16|f8E4M3FN|f8E5M2 +i16"),
    family("matmul", "ababc",
        "i8>i8>i32 i16>i16>i48 f16>f16>f16|f32 f32>f32>f32 bf16>bf16>f32 f8E4M3FN>f8E4M3FN>f16 f8E5M2>f8E5M2>f16 \
         ^f8E4M3FN|f8E5M2>f8E4M3FN|f8E5M2>f16|f32"),
    family("fft2d rfft2d", "", "f32").within("fft"),
    family("concat", "", "*i1 i8|i32|i64|f16|f32|bf16|f8E4M3FN|f8E5M2 +i16"),
    family("pad reshape reverse slice tile transpose", "", "*i1 i8|i16|i32|i64|f16|f32|bf16|f8E4M3FN|f8E5M2"),
    family("gather scatter", "ab", "i8|i16|i32|f16|f32|bf16|f8E4M3FN|f8E5M2>i32|i64 i64>i64"),
    family("resize", "ab", "i8>i8|i32 +i16>i16|i48 f16>f16 f32>f32 bf16>bf16"),
    family("cast", "ab",
        "i1>i8|i16|i32 i8>i1|i16|i32 i16>i1|i8|i32 i32>i1|i8|i16|i64 i64>i32 i8|i16|i32>f16|f32|bf16 \
         f16|f32|bf16>i8|i16|i32|f8E4M3FN|f8E5M2 f8E4M3FN|f8E5M2>f16|f32|bf16 f16|bf16>f32 f32>f16|bf16"),
    family("rescale", "a____b", "i8|i16|i32|i48>i8|i16|i32"),
    family("identity", "", "*i1|i8|i16|i32 i4|i48|i64|f16|f32|bf16|f8E4M3FN|f8E5M2"),
    family("const", "",
        "*i1|i8|i16|i32 i4|i48|i64|f16|f32|bf16|f8E4M3FN|f8E5M2|f4E2M1FN|f6E2M3FN|f6E3M2FN|f8E8M0FNU|!tosa.mxint8"),
    family("custom const_shape", "", ""),
    family("cond_if while_loop", "", "").within("controlflow"),
    family("variable variable_read variable_write", "", "i8|f16|f32").within("variable"),
    family("matmul_t_block_scaled", "a_a_b", "f8E4M3FN|f8E5M2|f4E2M1FN|f6E2M3FN|f6E3M2FN|!tosa.mxint8>f32")
        .within("mxfp"),
    family("cast_from_block_scaled", "a_b", "f8E4M3FN|f8E5M2|f4E2M1FN|f6E2M3FN|f6E3M2FN|!tosa.mxint8>f32|bf16")
        .within("mxfp"),
    family("cast_to_block_scaled", "ab_",
        "*bf16>f4E2M1FN f32|bf16>f8E4M3FN|f8E5M2|f4E2M1FN|f6E2M3FN|f6E3M2FN|!tosa.mxint8").within("mxfp"),
    family("dim", "",
        "*i1|i8|i16|i32|f16|f32 ?i64|bf16|f8E4M3FN|f8E5M2|f4E2M1FN|f6E2M3FN|f6E3M2FN|f8E8M0FNU|!tosa.mxint8")
        .within("shape"),
    family("add_shape concat_shape div_ceil_shape div_floor_shape exp2_shape log2_ceil_shape log2_floor_shape \
            max_shape min_shape mod_shape mul_shape slice_shape sub_shape", "", "").within("shape"),
];
