//! The interpreter: it runs a function of any stage. It computes what the ops mean, whatever MLIR 22 makes of them.

mod buffer;
#[cfg(test)]
mod completeness;
mod constants;
mod control;
mod frame;
mod held;
mod linalg;
mod machine;
mod plan;
mod print;
mod register;
mod scalar;
mod shaped;
mod shortcut;
mod site;
mod tensor;
mod tosa;
mod turns;
mod word;

pub use machine::Machine;
pub use site::{Site, changed_buffers};
pub use tensor::{Tensor, storage_type};

use crate::diagnostic::{Result, counted, reason};
use crate::dialects::func;
use crate::dialects::func::signature;
use crate::ir::{Attr, Module, Op, OpView, Type};
use std::fmt;

/// Watches a run, and supplies what the program leaves out.
pub trait Observer {
    /// Whether to call [`Self::show`], which costs copies of buffers.
    fn is_watching(&self) -> bool;

    /// The elements at a site outside the bodies of linalg ops, whenever the run passes it. A tensor of the same
    /// shape and element type that is returned takes the place of a tensor value, or is written into a [`Site::Buffer`].
    fn show(&mut self, site: Site, tensor: &Tensor) -> Option<Tensor>;

    /// Called about every million steps, with the steps so far.
    fn progress(&mut self, _steps: u64) {}

    /// How many steps the run may take.
    fn step_limit(&self) -> u64 {
        crate::limits::RUN_STEPS
    }

    /// The elements of a constant whose resource has no data.
    fn elided(&mut self, op: OpView, ty: &Type) -> Result<Tensor>;
}

/// What a run gave.
pub struct Evaluation {
    pub results: Vec<Tensor>,
    /// What `printMemref*` and `vector.print` wrote.
    pub printed: String,
    /// What each variable and global holds at the end, if it has a value. Constant memrefs are left out.
    pub globals: Vec<(String, Tensor)>,
    /// The memref arguments that the run wrote, by position.
    pub written_arguments: Vec<(usize, Tensor)>,
    /// The ops with an allocation that was neither freed nor returned.
    pub leaks: Vec<Op>,
}

/// What was printed, and then a line for each result.
impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_open = !(self.printed.is_empty() || self.printed.ends_with('\n') || self.results.is_empty());
        write!(f, "{}{}", self.printed, if is_open { "\n" } else { "" })?;
        self.results.iter().try_for_each(|result| writeln!(f, "{result}"))
    }
}

/// The functions to check: `@main` alone, else every public function with a body, else the first with a body.
pub fn entries(module: &Module) -> Vec<Op> {
    let ops = module.preorder(module.root).into_iter().map(|op| module.op(op));
    let functions: Vec<_> = ops.filter(|op| op.is(func::FUNC) && op.entry(0).is_some()).collect();
    if let Some(main) = functions.iter().find(|function| function.symbol_name() == Some("main")) {
        return vec![main.id];
    }
    let is_hidden = |op: &OpView| op.read("sym_visibility", Attr::as_str).is_ok_and(|word| word != "public");
    let public: Vec<_> = functions.iter().filter(|function| !is_hidden(function)).map(|it| it.id).collect();
    if public.is_empty() { functions.iter().take(1).map(|it| it.id).collect() } else { public }
}

/// The function to run: the first of the [`entries`].
pub fn entry(module: &Module) -> Result<Op> {
    entries(module).first().copied().ok_or_else(|| reason!("there is no function with a body to run"))
}

/// Runs a function. An error is placed at its op: undefined behaviour, a limit, or an op that cannot run.
pub fn evaluate(module: &Module, entry: Op, inputs: &[Tensor], observer: &mut dyn Observer) -> Result<Evaluation> {
    let function = module.op(entry);
    let (name, wanted) = (function.symbol_name().unwrap_or(""), signature(function)?.inputs.len());
    if wanted != inputs.len() {
        let given = inputs.len();
        return Err(reason!("@{name} takes {}, but is given {given}", counted(wanted, "argument")).at(function.span()));
    }
    Machine::new(module, observer).run_entry(function, inputs).map_err(|reason| machine::blame(function, reason))
}
