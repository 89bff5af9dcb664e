//! The interpreter: it runs a function of any stage. It computes what the ops mean, whatever MLIR 22 makes of them.
//!
//! There are two engines. [`plain`] says what each op means and what is undefined, one element at a time. [`fast`] runs
//! loop nests a strip at a time, and leaves to the plain one whatever it is not sure of. They agree on every integer,
//! NaN, infinity and refusal; only a large sum of float products may be rounded otherwise.
//!
//! `interpreter` walks the blocks and chooses between them. The other files hold the data and the state that both use.

mod affine;
#[cfg(test)]
mod agreement;
mod budget;
mod buffer;
#[cfg(test)]
mod completeness;
mod constants;
mod counted_loops;
mod elements;
mod entry;
mod errors;
mod evaluation;
mod fast;
mod frame;
mod interpreter;
mod machine;
mod memory;
mod observer;
mod plain;
mod plan;
mod poisoned;
mod scalar;
mod scalar_ops;
mod site;
mod tensor;
mod value;

pub use elements::storage_type;
pub use entry::{entries, entry, evaluate};
pub use evaluation::Evaluation;
pub use observer::Observer;
pub use site::{Site, changed_buffers};
pub use tensor::Tensor;
