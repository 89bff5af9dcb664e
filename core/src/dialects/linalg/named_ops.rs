//! The rows of the named ops: loop nests whose maps and body follow from the name.

use super::named::{default_maps, memoize_maps};
use super::{INPUTS_AND_OUTPUTS, MAPS, TYPE_FN, fold, parse, print, structured, verify};
use crate::dialects::loop_nest::{ANY_RANK, Body, LoopNest, NamedNest, Operation};
use crate::dialects::row::{Row, defaulted, optional, rows};
use crate::dialects::{arith, math};
use crate::ir::{Attr, AttrRule, AttrSpec, Dense, Opcode, Type};

const CAST: AttrSpec = optional("cast", AttrRule::Enum(&TYPE_FN));
const STEPS_2D: AttrRule = AttrRule::Where("two i64s, as in dense<1> : tensor<2xi64>", |attr| is_steps(attr, 2));
const STEPS_3D: AttrRule = AttrRule::Where("three i64s, as in dense<1> : tensor<3xi64>", |attr| is_steps(attr, 3));
const WINDOW_2D: &[AttrSpec] = &[optional("strides", STEPS_2D), optional("dilations", STEPS_2D)];
const WINDOW_3D: &[AttrSpec] = &[optional("strides", STEPS_3D), optional("dilations", STEPS_3D)];

fn is_steps(attr: &Attr, count: i64) -> bool {
    let is_list = |dense: &&Dense| dense.ty().shape() == Some(&[count]) && *dense.ty().element() == Type::I64;
    // An affine map has no way to write the lowest i64.
    attr.as_dense().filter(is_list).and_then(Dense::to_i64s).is_some_and(|steps| !steps.contains(&i64::MIN))
}

/// [`NamedNest`] explains the letters.
const fn named(opcode: Opcode, loops: [&'static str; 2], operands: &'static [&'static str], body: Body) -> Row {
    structured(opcode, LoopNest::Named(NamedNest { loops, operands, body }), INPUTS_AND_OUTPUTS)
        .syntax(parse::named, print::named)
        .derived_attrs(memoize_maps)
        .verify(verify::named)
        .fold(fold::memref_casts)
}

const fn unary(opcode: Opcode, body: Body) -> Row {
    named(opcode, ANY_RANK, &["", ""], body)
}

const fn binary(opcode: Opcode, operation: Operation) -> Row {
    named(opcode, ANY_RANK, &["", "", ""], Body::Binary(operation))
}

const fn pooling_channels_first(opcode: Opcode, body: Body) -> Row {
    named(opcode, ["ncyx", "hw"], &["ncYX", "hw", "ncyx"], body).attributes(WINDOW_2D)
}

const fn pooling(opcode: Opcode, body: Body) -> Row {
    named(opcode, ["nyxc", "hw"], &["nYXc", "hw", "nyxc"], body).attributes(WINDOW_2D)
}

rows![
    FILL = named("linalg.fill", ANY_RANK, &["", ""], Body::Input).doc("Sets every element to one scalar."),
    COPY = named("linalg.copy", ANY_RANK, &["", ""], Body::Converted)
        .doc("Copies every element, converted to the output's element type.")
        .attributes(&[CAST]),
    SELECT = named("linalg.select", ANY_RANK, &["", "", "", ""], Body::Selected)
        .doc("Takes each element from the second input where the first is true, and otherwise from the third."),
    ABS = unary("linalg.abs", Body::Unary(math::ABSF)).doc("Gives the absolute value of each float."),
    CEIL = unary("linalg.ceil", Body::Unary(math::CEIL)).doc("Rounds each float up to a whole number."),
    FLOOR = unary("linalg.floor", Body::Unary(math::FLOOR)).doc("Rounds each float down to a whole number."),
    ROUND = unary("linalg.round", Body::Unary(math::ROUND))
        .doc("Rounds each float to the nearest whole number, and halves away from zero."),
    NEGF = unary("linalg.negf", Body::Unary(arith::NEGF)).doc("Flips the sign of each float."),
    EXP = unary("linalg.exp", Body::Unary(math::EXP)).doc("Raises e to the power of each element."),
    LOG = unary("linalg.log", Body::Unary(math::LOG)).doc("Gives the natural logarithm of each element."),
    SQRT = unary("linalg.sqrt", Body::Unary(math::SQRT)).doc("Gives the square root of each element."),
    RSQRT = unary("linalg.rsqrt", Body::Unary(math::RSQRT)).doc("Gives one over the square root of each element."),
    TANH = unary("linalg.tanh", Body::Unary(math::TANH)).doc("Gives the hyperbolic tangent of each element."),
    ERF = unary("linalg.erf", Body::Unary(math::ERF)).doc("Gives Gauss's error function of each element."),
    RECIPROCAL = unary("linalg.reciprocal", Body::Reciprocal).doc("Gives one over each float."),
    SQUARE = unary("linalg.square", Body::Square).doc("Multiplies each float by itself."),
    ADD = binary("linalg.add", Operation::Add).doc("Adds two inputs, element by element."),
    SUB = binary("linalg.sub", Operation::Subtract).doc("Takes the second input from the first, element by element."),
    MUL = binary("linalg.mul", Operation::Multiply).doc("Multiplies two inputs, element by element."),
    DIV = binary("linalg.div", Operation::Divide)
        .doc("Divides the first input by the second, element by element; integers as signed."),
    MAX = binary("linalg.max", Operation::Max).doc("Takes the larger of each two elements; integers as signed."),
    MIN = binary("linalg.min", Operation::Min).doc("Takes the smaller of each two elements; integers as signed."),
    POWF = binary("linalg.powf", Operation::Power)
        .doc("Raises each float of the first input to the power that the second holds."),
    DOT = named("linalg.dot", ["", "k"], &["k", "k", ""], Body::Product)
        .doc("Adds the inner product of two vectors to the output."),
    MATVEC = named("linalg.matvec", ["m", "k"], &["mk", "k", "m"], Body::Product)
        .doc("Adds the product of a matrix and a column vector to the output."),
    VECMAT = named("linalg.vecmat", ["n", "k"], &["k", "kn", "n"], Body::Product)
        .doc("Adds the product of a row vector and a matrix to the output."),
    MATMUL = named("linalg.matmul", ["mn", "k"], &["mk", "kn", "mn"], Body::Product)
        .doc("Adds the product of two matrices to the output.")
        .attributes(&[defaulted("indexing_maps", MAPS, || default_maps(ops::MATMUL)), CAST]),
    BATCH_MATMUL = named("linalg.batch_matmul", ["bmn", "k"], &["bmk", "bkn", "bmn"], Body::Product)
        .doc("Adds the product of each pair in two batches of matrices to the output.")
        .attributes(&[defaulted("indexing_maps", MAPS, || default_maps(ops::BATCH_MATMUL)), CAST]),
    QUANTIZED_MATMUL = named("linalg.quantized_matmul", ["mn", "k"], &["mk", "kn", "", "", "mn"], Body::Product)
        .doc("Multiplies two matrices, after taking a zero point from the elements of each."),
    QUANTIZED_BATCH_MATMUL =
        named("linalg.quantized_batch_matmul", ["bmn", "k"], &["bmk", "bkn", "", "", "bmn"], Body::Product)
            .doc("Multiplies batches of matrices, after taking a zero point from the elements of each."),
    CONV_2D = named("linalg.conv_2d", ["yx", "hw"], &["YX", "hw", "yx"], Body::Product)
        .doc("Adds the 2-D convolution of one plane with one filter to the output."),
    CONV_2D_NCHW_FCHW = named("linalg.conv_2d_nchw_fchw", ["nfyx", "chw"], &["ncYX", "fchw", "nfyx"], Body::Product)
        .doc("Adds a 2-D convolution to the output, with the channels before the rows and columns.")
        .attributes(WINDOW_2D),
    CONV_2D_NHWC_FHWC = named("linalg.conv_2d_nhwc_fhwc", ["nyxf", "hwc"], &["nYXc", "fhwc", "nyxf"], Body::Product)
        .doc("Adds a 2-D convolution to the output, with the filters on the kernel's first axis.")
        .attributes(WINDOW_2D),
    CONV_2D_NHWC_FHWC_Q =
        named("linalg.conv_2d_nhwc_fhwc_q", ["nyxf", "hwc"], &["nYXc", "fhwc", "", "", "nyxf"], Body::Product)
            .doc("Convolves in 2-D after taking away zero points, with the filters on the kernel's first axis.")
            .attributes(WINDOW_2D),
    CONV_2D_NHWC_HWCF = named("linalg.conv_2d_nhwc_hwcf", ["nyxf", "hwc"], &["nYXc", "hwcf", "nyxf"], Body::Product)
        .doc("Adds a 2-D convolution to the output, with the filters on the kernel's last axis.")
        .attributes(WINDOW_2D),
    CONV_2D_NHWC_HWCF_Q =
        named("linalg.conv_2d_nhwc_hwcf_q", ["nyxf", "hwc"], &["nYXc", "hwcf", "", "", "nyxf"], Body::Product)
            .doc("Convolves in 2-D after taking away zero points, with the filters on the kernel's last axis.")
            .attributes(WINDOW_2D),
    CONV_3D_NDHWC_DHWCF =
        named("linalg.conv_3d_ndhwc_dhwcf", ["nzyxf", "dhwc"], &["nZYXc", "dhwcf", "nzyxf"], Body::Product)
            .doc("Adds a 3-D convolution to the output.")
            .attributes(WINDOW_3D),
    CONV_3D_NDHWC_DHWCF_Q =
        named("linalg.conv_3d_ndhwc_dhwcf_q", ["nzyxf", "dhwc"], &["nZYXc", "dhwcf", "", "", "nzyxf"], Body::Product)
            .doc("Convolves in 3-D after taking a zero point from the input and one from the kernel.")
            .attributes(WINDOW_3D),
    DEPTHWISE_CONV_2D_NHWC_HWC =
        named("linalg.depthwise_conv_2d_nhwc_hwc", ["nyxc", "hw"], &["nYXc", "hwc", "nyxc"], Body::Product)
            .doc("Convolves each channel with one filter of its own, and adds that to the output.")
            .attributes(WINDOW_2D),
    DEPTHWISE_CONV_2D_NCHW_CHW =
        named("linalg.depthwise_conv_2d_nchw_chw", ["nyxc", "hw"], &["ncYX", "chw", "ncyx"], Body::Product)
            .doc("Convolves each channel with one filter of its own, with the channels before the rows and columns.")
            .attributes(WINDOW_2D),
    DEPTHWISE_CONV_2D_NHWC_HWCM =
        named("linalg.depthwise_conv_2d_nhwc_hwcm", ["nyxcm", "hw"], &["nYXc", "hwcm", "nyxcm"], Body::Product)
            .doc("Convolves each channel with filters of its own, and adds that to the output.")
            .attributes(WINDOW_2D),
    DEPTHWISE_CONV_2D_NHWC_HWCM_Q = named(
        "linalg.depthwise_conv_2d_nhwc_hwcm_q",
        ["nyxcm", "hw"],
        &["nYXc", "hwcm", "", "", "nyxcm"],
        Body::Product
    )
    .doc("Convolves each channel with filters of its own, after taking away zero points.")
    .attributes(WINDOW_2D),
    POOLING_NCHW_MAX = pooling_channels_first("linalg.pooling_nchw_max", Body::Max)
        .doc("Takes the largest element of each window, with the channels before the rows and columns."),
    POOLING_NCHW_SUM = pooling_channels_first("linalg.pooling_nchw_sum", Body::Sum)
        .doc("Adds up each window, with the channels before the rows and columns."),
    POOLING_NHWC_MAX = pooling("linalg.pooling_nhwc_max", Body::Max)
        .doc("Takes the largest element of each window; the second input only gives the window's sizes."),
    POOLING_NHWC_MAX_UNSIGNED = pooling("linalg.pooling_nhwc_max_unsigned", Body::UnsignedMax)
        .doc("Takes the largest element of each window, reading integers as unsigned."),
    POOLING_NHWC_SUM = pooling("linalg.pooling_nhwc_sum", Body::Sum)
        .doc("Adds up each window; the second input only gives the window's sizes."),
];
