//! `expand_shape` and `collapse_shape`. A reassociation lists, for each collapsed axis, its group of expanded axes.

use crate::dialects::row::{Row, op, required};
use crate::dialects::rules::I64_ARRAY;
use crate::ir::{Attr, AttrRule, AttrSpec, Traits, Type};

const GROUPS: AttrRule = AttrRule::Where("a list of lists of axes, such as [[0, 1], [2]]", |attr| {
    let is_group = |group: &Attr| {
        group.as_array().is_some_and(|axes| axes.iter().all(|axis| matches!(axis, Attr::Int(_, Type::I64))))
    };
    attr.as_array().is_some_and(|groups| groups.iter().all(is_group))
});
const COLLAPSE_ATTRS: &[AttrSpec] = &[required("reassociation", GROUPS)];
const EXPAND_ATTRS: &[AttrSpec] = &[required("reassociation", GROUPS), required("static_output_shape", I64_ARRAY)];

pub const fn collapse(name: &'static str) -> Row {
    op(name)
        .attributes(COLLAPSE_ATTRS)
        .is(Traits::PURE)
        .template(" $src $reassociation$attrs : $type(src) into $type(result)")
}

pub const fn expand(name: &'static str) -> Row {
    op(name).attributes(EXPAND_ATTRS).is(Traits::PURE).template(
        " $src $reassociation output_shape [$mixed(output_shape, static_output_shape)]$attrs \
         : $type(src) into $type(result)",
    )
}
