//! A function: its head, and its blocks with the `phi`s and the branches that join them.

use super::instructions::instruction;
use super::names::Names;
use super::spelling::{self, parameters, passing, words};
use super::writer::{Writer, refusal};
use crate::diagnostic::Result;
use crate::dialects::llvm;
use crate::ir::{Attr, Block, OpView, ValueView};
use rustc_hash::FxHashMap;

/// One way into a block.
struct Edge<'m> {
    /// The label of the block that it leaves.
    from: String,
    passed: Vec<ValueView<'m>>,
}

pub fn write(writer: &mut Writer, function: OpView) -> Result {
    let module = function.module;
    let blocks = function.regions().first().map_or(&[][..], |&body| module.blocks(body));
    let (head, owner) = (head(function, !blocks.is_empty())?, Some(function.id));
    writer.gap();
    if blocks.is_empty() {
        writer.line(owner, format_args!("declare {head}"));
        return Ok(());
    }
    let names = Names::of(function, blocks, writer.constants)?;
    let edges = edges(function, blocks, &names)?;
    writer.line(owner, format_args!("define {head} {{"));
    for (index, &block) in blocks.iter().enumerate() {
        writer.line(owner, format_args!("{}:", names.block(block)?));
        for (position, &argument) in module.arguments(block).iter().enumerate().filter(|_| index > 0) {
            let (argument, edges) = (module.value(argument), edges.get(&block).map_or(&[][..], Vec::as_slice));
            writer.line(
                owner,
                format_args!("  {} = {}", names.value(argument)?, phi(argument, position, edges, &names)?),
            );
        }
        for op in module.ops_in(block) {
            write_op(writer, op, block, &names).map_err(|reason| refusal(op, reason))?;
        }
    }
    writer.line(owner, format_args!("}}"));
    Ok(())
}

fn head(function: OpView, has_body: bool) -> Result<String> {
    let ty = llvm::type_of(function)?;
    let parameter = |(position, ty)| {
        let name = if has_body { format!(" %arg{position}") } else { String::new() };
        Ok(format!("{}{}{name}", spelling::ty(ty)?, passing(function, "arg_attrs", position)?))
    };
    let inputs = ty.signature.inputs.iter().enumerate().map(parameter).collect::<Result<_>>()?;
    let result = format!("{} {}", passing(function, "res_attrs", 0)?, spelling::result(&ty.signature.results)?);
    let section = function.attr("section").and_then(Attr::as_str).map(|name| spelling::string(name.as_bytes()));
    Ok(format!(
        "{}{} {}({}){}{}",
        words(function, &["linkage", "visibility_", "CConv"])?,
        result.trim_start(),
        spelling::symbol(function.read("sym_name", Attr::as_str)?),
        parameters(inputs, ty.is_variadic),
        section.map_or(String::new(), |name| format!(" section {name}")),
        spelling::alignment(function)?.trim_start_matches(',')
    ))
}

/// A `phi` tells its ways in apart by the block that each leaves. So where both arms of a branch go to one block, the
/// second needs a block of its own on the way.
fn detour(branch: OpView, from: &str) -> Option<String> {
    matches!(branch.successors(), [one, other] if one == other).then(|| format!("{from}.else"))
}

fn edges<'m>(function: OpView<'m>, blocks: &[Block], names: &Names) -> Result<FxHashMap<Block, Vec<Edge<'m>>>> {
    let mut edges = FxHashMap::<_, Vec<_>>::default();
    for (&block, branch) in blocks.iter().filter_map(|block| Some((block, function.module.last_op(*block)?))) {
        let label = names.block(block)?;
        for (arm, &target) in branch.successors().iter().enumerate() {
            let from = detour(branch, &label).filter(|_| arm == 1).unwrap_or_else(|| label.clone());
            let passed = branch.passed_to(arm).into_iter().map(|value| function.module.value(value)).collect();
            edges.entry(target).or_default().push(Edge { from, passed });
        }
    }
    Ok(edges)
}

fn phi(argument: ValueView, position: usize, edges: &[Edge], names: &Names) -> Result<String> {
    let ty = spelling::ty(argument.ty())?;
    if edges.is_empty() {
        return Ok(format!("freeze {ty} poison"));
    }
    let ways = edges.iter().filter_map(|edge| Some((edge.passed.get(position)?, &edge.from)));
    let ways = ways.map(|(&value, from)| Ok(format!("[ {}, %{from} ]", names.value(value)?)));
    Ok(format!("phi {ty} {}", ways.collect::<Result<Vec<_>>>()?.join(", ")))
}

fn write_op(writer: &mut Writer, op: OpView, block: Block, names: &Names) -> Result {
    let owner = Some(op.id);
    match (op.opcode(), op.successors()) {
        (llvm::BR, &[target]) => writer.line(owner, format_args!("  br label %{}", names.block(target)?)),
        (llvm::COND_BR, &[then, otherwise]) => {
            let (condition, then, otherwise) =
                (names.typed(op.operand(0))?, names.block(then)?, names.block(otherwise)?);
            let detour = detour(op, &names.block(block)?);
            let second = detour.as_ref().unwrap_or(&otherwise);
            writer.line(owner, format_args!("  br {condition}, label %{then}, label %{second}"));
            if let Some(detour) = detour {
                writer.line(owner, format_args!("{detour}:"));
                writer.line(owner, format_args!("  br label %{otherwise}"));
            }
        }
        _ => match (instruction(writer, op, names)?, op.results().next()) {
            (Some(text), Some(result)) => writer.line(owner, format_args!("  {} = {text}", names.value(result)?)),
            (Some(text), None) => writer.line(owner, format_args!("  {text}")),
            (None, _) => {}
        },
    }
    Ok(())
}
