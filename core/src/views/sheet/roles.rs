//! Tells the lines of a stage that only define an alias or a constant from those that a reader has come for.

use crate::dialects::{GRAMMAR, builtin};
use crate::import::lexer;
use crate::ir::{Attr, OpView, Traits, Type};
use crate::views::diff::wording::alias_definition;
use crate::views::listing::{Listing, PartOp, Viewer};

/// A module with so many constants above its code is a network, whose heading alone can fill a screen.
const WALL_OF_CONSTANTS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Alias,
    /// The first line of a constant or a global.
    Constant,
    /// A further line of one, or a step in packing constants into a memref's struct.
    PartOfConstant,
    Other,
}

impl Role {
    pub fn is_of_constant(self) -> bool {
        matches!(self, Self::Constant | Self::PartOfConstant)
    }
}

/// One for each line.
pub fn roles(viewer: Viewer, stage: usize, listing: &Listing) -> Vec<Role> {
    let mut roles: Vec<Role> = Vec::new();
    for (line, text) in listing.text.lines().enumerate() {
        let owner = listing.op_at(line);
        let role = match owner.zip(owner.and_then(|owner| op_of(viewer, stage, owner))) {
            Some((PartOp { part, .. }, op)) => {
                let first_line = |op: OpView| listing.line_of(PartOp { part, op: op.id });
                // Most ops are printed after their operands, and the others are not worth a second look.
                let is_known =
                    |op: OpView| first_line(op).and_then(|line| roles.get(line)).is_some_and(|it| it.is_of_constant());
                let takes_constants = || {
                    // LLVM IR has no line for a plain constant.
                    op.operands().all(|it| it.defining_op().is_some_and(|op| op.has(Traits::CONSTANT) || is_known(op)))
                };
                if is_constant(op) && first_line(op) == Some(line) {
                    Role::Constant
                } else if is_known(op) || op.parent().is_some_and(is_known) || (is_packing(op) && takes_constants()) {
                    Role::PartOfConstant
                } else {
                    Role::Other
                }
            }
            None if alias_definition(text).is_some() => Role::Alias,
            None if spells_constant(text) => Role::Constant,
            None => Role::Other,
        };
        roles.push(role);
    }
    roles
}

/// The line of the first op that computes, if that comes after a wall of constants.
pub fn opening(viewer: Viewer, stage: usize, listing: &Listing, roles: &[Role]) -> Option<usize> {
    let computes = |op: OpView| op.parent().is_some_and(OpView::is_function) && !is_packing(op);
    let mut ops = listing.ops().filter(|&(line, _)| roles.get(line) == Some(&Role::Other));
    let (line, _) = ops.find(|&(_, op)| op_of(viewer, stage, op).is_some_and(computes))?;
    let constants = roles.iter().take(line).filter(|&&role| role == Role::Constant).count();
    (constants >= WALL_OF_CONSTANTS).then_some(line)
}

/// The lines of LLVM IR have the ops of the last stage.
fn op_of(viewer: Viewer<'_>, stage: usize, op: PartOp) -> Option<OpView<'_>> {
    viewer.op(if stage == viewer.stages.count() { stage.checked_sub(1)? } else { stage }, op)
}

/// A constant, a global, or the op that gives a global's buffer.
fn is_constant(op: OpView) -> bool {
    let is_global =
        op.symbol_name().is_some() && op.kind().spec().is_some() && !op.is_function() && !op.has(Traits::SYMBOL_TABLE);
    let gives_global = op.has(Traits::PURE)
        && op.operands().next().is_none()
        && op.attrs().iter().any(|(_, attr)| matches!(attr, Attr::Symbol(_)));
    op.has(Traits::CONSTANT) || is_global || gives_global
}

/// Whether the op only moves its operands into or out of a pointer or a struct.
fn is_packing(op: OpView) -> bool {
    let types = || op.operand_types().chain(op.result_types());
    let handles_opaque = || types().any(|ty| matches!(ty, Type::Dialect(_))) && types().all(|ty| ty.shaped().is_none());
    op.is(builtin::UNREALIZED_CONVERSION_CAST)
        || (op.has(Traits::PURE) && !op.has(Traits::TERMINATOR) && op.regions().is_empty() && handles_opaque())
}

/// For a dump that is only text.
fn spells_constant(line: &str) -> bool {
    let defined = line.trim_start().strip_prefix('%').and_then(|line| line.split_once(" = "));
    let name = defined.and_then(|(_, op)| lexer::code(op).next());
    let spec = name.and_then(|name| GRAMMAR.kind(name.text.trim_matches('"')).spec());
    spec.is_some_and(|spec| spec.traits.contains(Traits::CONSTANT))
}
