//! The rows of the named ops: loop nests whose maps and body follow from the name.

use super::named::{default_maps, memoize_maps};
use super::{INPUTS_AND_OUTPUTS, MAPS, TYPE_FN, fold, parse, print, structured, verify};
use crate::dialects::loop_nest::{ANY_RANK, Body, LoopNest, NamedNest};
use crate::dialects::row::{Row, defaulted, optional, rows};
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
    POOLING_NHWC_MAX = pooling("linalg.pooling_nhwc_max", Body::Max)
        .doc("Takes the largest element of each window; the second input only gives the window's sizes."),
    POOLING_NHWC_MAX_UNSIGNED = pooling("linalg.pooling_nhwc_max_unsigned", Body::UnsignedMax)
        .doc("Takes the largest element of each window, reading integers as unsigned."),
    POOLING_NHWC_SUM = pooling("linalg.pooling_nhwc_sum", Body::Sum)
        .doc("Adds up each window; the second input only gives the window's sizes."),
];
