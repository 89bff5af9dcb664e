//! The named ops: loop nests whose maps and body follow from the name. Each is described once, in [`NAMED`].

use super::body::Body;
use super::{INPUTS_AND_OUTPUTS, MAPS, MEMOIZED_MAPS, TYPE_FN, fold, parse, print, structured, verify};
use crate::dialects::row::{Row, defaulted, op, optional};
use crate::ir::{AffineExpr, AffineMap, Attr, AttrRule, AttrSpec, Attrs, OpView, Type};

pub struct Named {
    name: &'static str,
    doc: &'static str,
    /// One letter for each loop, outermost first: the parallel ones, and the reductions.
    pub(super) loops: [&'static str; 2],
    /// For each operand, the loop that indexes each axis. A capital is an axis that a window slides along: the n-th
    /// is its own loop times the n-th stride, plus the n-th reduction loop times the n-th dilation.
    pub(super) operands: &'static [&'static str],
    pub(super) body: Body,
    attributes: &'static [AttrSpec],
}

/// The loops of an op that takes any rank, and runs over every axis of its output.
pub(super) const ANY_RANK: [&str; 2] = ["", ""];

const CAST: AttrSpec = optional("cast", AttrRule::Enum(&TYPE_FN));
const STEPS_2D: AttrRule = AttrRule::Where("two i64s, as in dense<1> : tensor<2xi64>", |attr| is_steps(attr, 2));
const STEPS_3D: AttrRule = AttrRule::Where("three i64s, as in dense<1> : tensor<3xi64>", |attr| is_steps(attr, 3));
const WINDOW_2D: &[AttrSpec] = &[optional("strides", STEPS_2D), optional("dilations", STEPS_2D)];
const WINDOW_3D: &[AttrSpec] = &[optional("strides", STEPS_3D), optional("dilations", STEPS_3D)];

fn is_steps(attr: &Attr, count: i64) -> bool {
    attr.as_dense().is_some_and(|dense| dense.ty().shape() == Some(&[count]) && *dense.ty().element() == Type::I64)
}

const fn named(name: &'static str, loops: [&'static str; 2], operands: &'static [&'static str], body: Body) -> Named {
    Named { name, doc: "", loops, operands, body, attributes: &[] }
}

const NAMED: &[Named] = &[
    named("linalg.fill", ANY_RANK, &["", ""], Body::Input).doc("Sets every element to one scalar."),
    named("linalg.copy", ANY_RANK, &["", ""], Body::Converted)
        .doc("Copies every element, converted to the output's element type.")
        .attributes(&[CAST]),
    named("linalg.select", ANY_RANK, &["", "", "", ""], Body::Selected)
        .doc("Takes each element from the second input where the first is true, and otherwise from the third."),
    named("linalg.matmul", ["mn", "k"], &["mk", "kn", "mn"], Body::Product)
        .doc("Adds the product of two matrices to the output.")
        .attributes(&[defaulted("indexing_maps", MAPS, || default_maps("linalg.matmul")), CAST]),
    named("linalg.batch_matmul", ["bmn", "k"], &["bmk", "bkn", "bmn"], Body::Product)
        .doc("Adds the product of each pair in two batches of matrices to the output.")
        .attributes(&[defaulted("indexing_maps", MAPS, || default_maps("linalg.batch_matmul")), CAST]),
    named("linalg.quantized_matmul", ["mn", "k"], &["mk", "kn", "", "", "mn"], Body::Product)
        .doc("Multiplies two matrices, after taking a zero point from the elements of each."),
    named("linalg.quantized_batch_matmul", ["bmn", "k"], &["bmk", "bkn", "", "", "bmn"], Body::Product)
        .doc("Multiplies batches of matrices, after taking a zero point from the elements of each."),
    named("linalg.conv_2d_nhwc_fhwc", ["nyxf", "hwc"], &["nYXc", "fhwc", "nyxf"], Body::Product)
        .doc("Adds a 2-D convolution to the output, with the filters on the kernel's first axis.")
        .attributes(WINDOW_2D),
    named("linalg.conv_2d_nhwc_fhwc_q", ["nyxf", "hwc"], &["nYXc", "fhwc", "", "", "nyxf"], Body::Product)
        .doc("Convolves in 2-D after taking away zero points, with the filters on the kernel's first axis.")
        .attributes(WINDOW_2D),
    named("linalg.conv_2d_nhwc_hwcf", ["nyxf", "hwc"], &["nYXc", "hwcf", "nyxf"], Body::Product)
        .doc("Adds a 2-D convolution to the output, with the filters on the kernel's last axis.")
        .attributes(WINDOW_2D),
    named("linalg.conv_2d_nhwc_hwcf_q", ["nyxf", "hwc"], &["nYXc", "hwcf", "", "", "nyxf"], Body::Product)
        .doc("Convolves in 2-D after taking away zero points, with the filters on the kernel's last axis.")
        .attributes(WINDOW_2D),
    named("linalg.conv_3d_ndhwc_dhwcf", ["nzyxf", "dhwc"], &["nZYXc", "dhwcf", "nzyxf"], Body::Product)
        .doc("Adds a 3-D convolution to the output.")
        .attributes(WINDOW_3D),
    named("linalg.conv_3d_ndhwc_dhwcf_q", ["nzyxf", "dhwc"], &["nZYXc", "dhwcf", "", "", "nzyxf"], Body::Product)
        .doc("Convolves in 3-D after taking a zero point from the input and one from the kernel.")
        .attributes(WINDOW_3D),
    named("linalg.depthwise_conv_2d_nhwc_hwcm", ["nyxcm", "hw"], &["nYXc", "hwcm", "nyxcm"], Body::Product)
        .doc("Convolves each channel with filters of its own, and adds that to the output.")
        .attributes(WINDOW_2D),
    named("linalg.depthwise_conv_2d_nhwc_hwcm_q", ["nyxcm", "hw"], &["nYXc", "hwcm", "", "", "nyxcm"], Body::Product)
        .doc("Convolves each channel with filters of its own, after taking away zero points.")
        .attributes(WINDOW_2D),
    pooling("linalg.pooling_nhwc_max", Body::Max)
        .doc("Takes the largest element of each window; the second input only gives the window's sizes."),
    pooling("linalg.pooling_nhwc_max_unsigned", Body::UnsignedMax)
        .doc("Takes the largest element of each window, reading integers as unsigned."),
    pooling("linalg.pooling_nhwc_sum", Body::Sum)
        .doc("Adds up each window; the second input only gives the window's sizes."),
];

const fn pooling(name: &'static str, body: Body) -> Named {
    named(name, ["nyxc", "hw"], &["nYXc", "hw", "nyxc"], body).attributes(WINDOW_2D)
}

pub(super) const ROWS: [Row; NAMED.len()] = {
    let mut rows = [const { op("") }; NAMED.len()];
    let mut index = 0;
    while index < NAMED.len() {
        rows[index] = structured(NAMED[index].name, INPUTS_AND_OUTPUTS)
            .doc(NAMED[index].doc)
            .attributes(NAMED[index].attributes)
            .syntax(parse::named, print::named)
            .derived_attrs(memoize_maps)
            .verify(verify::named)
            .fold(fold::memref_casts);
        index += 1;
    }
    rows
};

/// The names of all the ops that [`super::Structured`] can view.
pub const STRUCTURED_OPS: [&str; UNNAMED.len() + NAMED.len()] = {
    let mut names = [""; UNNAMED.len() + NAMED.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = if index < NAMED.len() { NAMED[index].name } else { UNNAMED[index - NAMED.len()] };
        index += 1;
    }
    names
};

const UNNAMED: [&str; 5] = ["linalg.generic", "linalg.map", "linalg.reduce", "linalg.transpose", "linalg.broadcast"];

impl Named {
    pub const NAMES: [&str; NAMED.len()] = {
        let mut names = [""; NAMED.len()];
        let mut index = 0;
        while index < NAMED.len() {
            names[index] = NAMED[index].name;
            index += 1;
        }
        names
    };

    const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    const fn attributes(self, attributes: &'static [AttrSpec]) -> Self {
        Self { attributes, ..self }
    }

    pub fn called(name: &str) -> Option<&'static Self> {
        NAMED.iter().find(|named| named.name == name)
    }

    /// Whether the op may be given other maps than its own, to transpose or broadcast an input.
    pub(super) fn takes_maps(&self) -> bool {
        self.declares("indexing_maps")
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.name == name)
    }

    /// The maps that the name gives, for an op of fixed rank.
    pub fn maps(&self, attrs: &Attrs) -> Vec<AffineMap> {
        let [parallel, reductions] = self.loops;
        let position = |letter: char| parallel.chars().chain(reductions.chars()).take_while(|&c| c != letter).count();
        let map = |axes: &str| {
            let mut windows = 0..;
            let index = |letter: char| {
                let own = AffineExpr::Dim(position(letter.to_ascii_lowercase()));
                letter.is_ascii_uppercase().then(|| windows.next()).flatten().map_or(own.clone(), |nth| {
                    let within = AffineExpr::Dim(parallel.len() + nth).times(step(attrs, "dilations", nth));
                    own.times(step(attrs, "strides", nth)).plus(&within)
                })
            };
            AffineMap::new(parallel.len() + reductions.len(), axes.chars().map(index))
        };
        self.operands.iter().copied().map(map).collect()
    }
}

/// One of the strides or dilations, which are 1 unless written.
fn step(attrs: &Attrs, name: &str, nth: usize) -> i64 {
    attrs.get(name).and_then(|steps| steps.as_dense()?.get(nth).as_i64()).unwrap_or(1)
}

pub(super) fn maps_attr(maps: Vec<AffineMap>) -> Attr {
    Attr::array(maps.into_iter().map(Attr::from))
}

fn default_maps(name: &str) -> Attr {
    maps_attr(Named::called(name).map_or_else(Vec::new, |named| named.maps(&Attrs::default())))
}

/// The maps that MLIR caches on the op: it does so where they are fixed but for strides and dilations.
pub(super) fn memoized_maps(op: OpView) -> Option<Attr> {
    let named = Named::called(op.name()).filter(|named| named.loops != ANY_RANK && !named.takes_maps())?;
    Some(maps_attr(named.maps(op.attrs())))
}

fn memoize_maps(op: OpView, attrs: &mut Attrs) {
    if let Some(maps) = memoized_maps(op) {
        attrs.set(MEMOIZED_MAPS, maps);
    }
}
