//! Scalar arithmetic that folders and the interpreter share. It knows nothing of MLIR 22's faults.

mod float;
mod float_ops;
mod integer;
mod integer_ops;

pub use float::{Float, FloatKind};
pub use float_ops::{compare_floats, float_binary, float_test, float_unary};
pub use integer::{max_signed, max_unsigned, min_signed, wrap_signed, wrap_unsigned};
pub use integer_ops::{
    Int, IntegerBinary, apply_scale, compare_integers, integer_binary, integer_excess, integer_unary,
};

/// Whether a relation such as `le` holds between two numbers that are in this order.
fn holds(relation: &str, order: std::cmp::Ordering) -> bool {
    match relation {
        "eq" => order.is_eq(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        _ => order.is_ne(),
    }
}
