//! The TOSA dialect: whole-tensor operators for neural networks.

pub mod attributes;
mod broadcast;
mod constants;
mod control_flow;
mod conversion;
mod convolution;
mod elements;
mod elementwise;
mod fold;
mod indexing;
mod layout;
mod layout_shapes;
mod linear;
mod pooling;
mod reduction;
mod resize;
mod shape_ops;
mod sizes;
mod syntax;
mod types;
mod variables;
mod window;

pub use types::{shape_rank, shape_type};
pub use variables::variable_type;

use super::row::{Dialect, dialect};

pub static DIALECT: Dialect = dialect(
    "tosa",
    &[
        constants::ROWS,
        elementwise::ROWS,
        reduction::ROWS,
        convolution::ROWS,
        pooling::ROWS,
        linear::ROWS,
        layout::ROWS,
        indexing::ROWS,
        resize::ROWS,
        conversion::ROWS,
        control_flow::ROWS,
        variables::ROWS,
        shape_ops::ROWS,
    ],
)
.complete()
.enums(attributes::ENUMS)
.attributes(attributes::read)
.types(types::read)
.constants(constants::op_for);
