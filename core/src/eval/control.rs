//! Calls, branches and loops.

use super::Machine;
use super::held::Held;
use crate::diagnostic::{Result, reason};
use crate::ir::OpView;

pub fn call<'m>(machine: &mut Machine<'m>, op: OpView<'m>, arguments: Vec<Held>) -> Result<Vec<Held>> {
    let name = op.read("callee", crate::ir::Attr::as_symbol)?;
    let callee = crate::dialects::find_symbol(op, name).ok_or_else(|| reason!("there is no @{name}"))?;
    machine.call(callee, arguments)
}
