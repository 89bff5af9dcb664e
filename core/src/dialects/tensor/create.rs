//! Ops that make a tensor out of scalars, or out of nothing.

use crate::dialects::row::{Row, many, one, op};
use crate::dialects::rules::{ANY, RANKED_TENSOR, indices, types};
use crate::ir::{Traits, TypeRule};

const STATIC_TENSOR: TypeRule =
    types("a tensor whose sizes are all static", |ty| ty.is_tensor() && ty.static_shape().is_some());

pub const ROWS: &[Row] = &[
    op("tensor.empty")
        .doc("Gives a tensor that has sizes but no defined elements, for another op to write into.")
        .operands(&[indices("dynamicSizes")])
        .results(&[one("result", RANKED_TENSOR)])
        .is(Traits::PURE)
        .template("($dynamicSizes)$attrs : $type(result)"),
    op("tensor.splat")
        .doc("Gives a tensor in which every element is the same scalar.")
        .operands(&[one("input", ANY).element_of("aggregate"), indices("dynamicSizes")])
        .results(&[one("aggregate", RANKED_TENSOR)])
        .is(Traits::PURE)
        .template(" $input{{[$dynamicSizes]}}$attrs : $type(aggregate)")
        .result_name(|_, _| Some("splat".into())),
    op("tensor.from_elements")
        .doc("Gives the tensor whose elements are the operands, in row-major order.")
        .operands(&[many("elements", ANY).element_of("result")])
        .results(&[one("result", STATIC_TENSOR)])
        .is(Traits::PURE)
        .template(" $elements$attrs : $type(result)")
        .result_name(|_, _| Some("from_elements".into())),
    op("tensor.generate")
        .doc("Gives a tensor whose region computes each element from its indices.")
        .operands(&[indices("dynamicExtents")])
        .results(&[one("result", RANKED_TENSOR)])
        .regions(&["body"])
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .template(" $dynamicExtents $body$attrs : $type(result)")
        .result_name(|_, _| Some("generated".into())),
    op("tensor.yield")
        .doc("Ends the region of a tensor.generate or a tensor.pad, and gives the element.")
        .operands(&[one("value", ANY)])
        .is(Traits::PURE.union(Traits::TERMINATOR))
        .template(" $value$attrs : $type(value)"),
];
