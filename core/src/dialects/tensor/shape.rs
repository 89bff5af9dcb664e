//! Ops that read or change a tensor's shape, and leave its elements as they are.

use crate::dialects::row::{Row, one, op};
use crate::dialects::rules::{ANY_TENSOR, RANKED_TENSOR, index, indices, types};
use crate::dialects::shaped::{self, INDEX_RESULT, reassociation};
use crate::ir::{Traits, Type, TypeRule};

const WITH_AXES: TypeRule = types("a tensor with at least one axis", |ty| ty.is_tensor() && ty.rank() != Some(0));
const SIZES: TypeRule = types("a tensor of rank 1 that holds signless integers or indices", |ty| {
    ty.is_tensor() && ty.rank() == Some(1) && (ty.element().is_signless_int() || *ty.element() == Type::Index)
});

pub const ROWS: &[Row] = &[
    shaped::dim("tensor.dim")
        .doc("Gives the size of one axis of a tensor.")
        .operands(&[one("source", WITH_AXES), index("index")]),
    op("tensor.rank")
        .doc("Gives the number of axes of a tensor.")
        .operands(&[one("tensor", ANY_TENSOR)])
        .results(INDEX_RESULT)
        .is(Traits::PURE)
        .template(" $tensor$attrs : $type(tensor)")
        .result_name(|_, _| Some("rank".into())),
    shaped::conversion("tensor.cast")
        .doc("Gives the same tensor under a type that states more or fewer of its sizes.")
        .operands(&[one("source", ANY_TENSOR)])
        .results(&[one("dest", ANY_TENSOR)])
        .result_name(|_, _| Some("cast".into())),
    shaped::reshape("tensor.reshape")
        .doc("Gives the same elements under the sizes that another tensor holds.")
        .operands(&[one("source", ANY_TENSOR), one("shape", SIZES)])
        .results(&[one("result", ANY_TENSOR)]),
    reassociation::collapse("tensor.collapse_shape")
        .doc("Merges each group of neighbouring axes of a tensor into one axis.")
        .operands(&[one("src", RANKED_TENSOR)])
        .results(&[one("result", RANKED_TENSOR)])
        .result_name(|_, _| Some("collapsed".into())),
    reassociation::expand("tensor.expand_shape")
        .doc("Splits each axis of a tensor into a group of neighbouring axes.")
        .operands(&[one("src", RANKED_TENSOR), indices("output_shape")])
        .results(&[one("result", RANKED_TENSOR)])
        .result_name(|_, _| Some("expanded".into())),
];
