//! The interpreter: it runs a function of any stage. It computes what the ops mean, whatever MLIR 22 makes of them.
//!
//! There are two engines. [`plain`] says what each op means and what is undefined, one element at a time. [`fast`] runs
//! loop nests a strip at a time, and leaves to the plain one whatever it is not sure of. They agree on every integer,
//! NaN, infinity and refusal; only a large sum of float products may be rounded otherwise, where its order is open.
//!
//! `interpreter` walks the blocks and chooses between them. `worked` spells out the steps to one element.
//! The other files hold the data and the state that both use.

mod address_space;
mod affine;
#[cfg(test)]
mod agreement;
mod allocation;
mod budget;
mod buffer;
mod c_call;
#[cfg(test)]
mod completeness;
mod constants;
mod counted_loops;
mod descriptor;
mod elements;
mod entry;
mod errors;
mod evaluation;
mod fast;
mod frame;
mod interface;
mod interpreter;
mod layout;
mod leaning;
mod machine;
mod meaning;
mod memory;
mod observer;
mod placement;
mod plain;
mod plan;
mod poisoned;
mod promises;
mod races;
mod scalar;
mod scalar_ops;
mod schedule;
mod site;
mod tensor;
mod value;
mod word;
mod worked;

pub use elements::storage_type;
pub use entry::{entries, entry, evaluate};
pub use evaluation::Evaluation;
pub use interface::Interface;
pub use layout::{is_aggregate, is_descriptor, measure};
pub use leaning::{APPROXIMATED, Leaning, may_lean};
pub use meaning::{computed_by, meaning};
pub use observer::Observer;
pub use site::{Site, changed_buffers, is_malloc, is_nest};
pub use tensor::Tensor;
pub use worked::{Step, Worked, work_out, workable};
