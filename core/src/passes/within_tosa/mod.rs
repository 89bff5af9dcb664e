//! The passes that take TOSA to TOSA, or only check it.

mod arith_const_to_tosa;
mod constant_fold;
mod decompositions;
mod infer_shapes;
mod make_broadcastable;
pub(super) mod narrow;
mod reduce_transposes;
mod signless;
mod validate;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "Within TOSA",
    word: Some("TOSA"),
    passes: &[
        &decompositions::PASS,
        &validate::ATTACH_TARGET,
        &constant_fold::PASS,
        &make_broadcastable::PASS,
        &reduce_transposes::PASS,
        &arith_const_to_tosa::PASS,
        &narrow::FLOATS,
        &narrow::INTEGERS,
        &signless::PASS,
        &infer_shapes::PASS,
        &validate::PASS,
    ],
};
