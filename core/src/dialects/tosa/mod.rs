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

pub use constants::ops::*;
pub use control_flow::ops::*;
pub use conversion::ops::*;
pub use convolution::ops::*;
pub use elements::{read_as_signed, stored, stored_type};
pub use elementwise::ops::*;
pub use elementwise::zero_divisor;
pub use indexing::ops::*;
pub use layout::ops::*;
pub use linear::ops::*;
pub use pooling::ops::*;
pub use reduction::ops::*;
pub use reduction::{Combiner, REDUCTIONS};
pub use resize::ops::*;
pub use shape_ops::ops::*;
pub use types::{TENSOR, shape_rank, shape_type};
pub use variables::ops::*;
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

#[cfg(test)]
mod tests {
    use crate::dialects::{GRAMMAR, row};
    use crate::text::{ParseOptions, parse};

    /// Each op in that file is written with the most exact type that its operands allow.
    #[test]
    fn inference_gives_the_shapes_of_the_examples() {
        let mut inferred = 0;
        for source in include_str!("../../../fixtures/operators.mlir").split("// -----") {
            let options = ParseOptions::default();
            let module = parse(source, 0..source.len(), &GRAMMAR, options).module.unwrap();
            for op in module.op(module.root).children().flat_map(|function| function.children()) {
                let Some(infer) = row(op.kind()).and_then(|row| row.infer) else { continue };
                let written: Vec<_> = op.results().map(super::sizes::shape_of).collect();
                assert_eq!(infer(op).unwrap(), written, "{}", op.name());
                inferred += 1;
            }
        }
        assert!(inferred > 70);
    }
}
