//! Ops that have another name now, or another place, or are gone.

use super::former::{
    DIV, FULLY_CONNECTED, INT_DIV, MAXF, MINF, REDUCE_PROD, TO_MEMREF, VARIABLE_DOT_READ, VARIABLE_DOT_WRITE, read_as,
};
use super::ranks::with_unit_axes;
use super::site::Site;
use super::step::{Step, step};
use crate::diagnostic::{Result, ensure};
use crate::dialects::{func, tensor, tosa};
use crate::ir::{Attr, DYNAMIC, Dense, Opcode, Traits, Type, ValueView};

const fn renaming(name: &'static str, versions: &'static str, ops: &'static [Opcode], change: &'static str) -> Step {
    Step { name, versions, ops, change, apply: rename }
}

pub const STEPS: &[Step] = &[
    step!(div, "16 to 18", &[DIV], "tosa.div becomes tosa.intdiv"),
    renaming("int_div", "19 and 20", &[INT_DIV], "tosa.int_div becomes tosa.intdiv"),
    renaming("reduce_prod", "16 to 20", &[REDUCE_PROD], "tosa.reduce_prod becomes tosa.reduce_product"),
    renaming(
        "variable_access",
        "18 to 20",
        &[VARIABLE_DOT_READ, VARIABLE_DOT_WRITE],
        "tosa.variable.read and tosa.variable.write become tosa.variable_read and tosa.variable_write",
    ),
    renaming(
        "float_extremes",
        "16 and 17",
        &[MAXF, MINF],
        "arith.maxf and arith.minf become arith.maximumf and arith.minimumf",
    ),
    renaming("to_memref", "16 to 20", &[TO_MEMREF], "bufferization.to_memref becomes bufferization.to_buffer"),
    step!(
        fully_connected,
        "16 to 20",
        &[FULLY_CONNECTED],
        "tosa.fully_connected becomes a tosa.conv2d of one pixel, between reshapes",
    ),
    step!(
        variable_attributes,
        "18 to 21",
        &[tosa::VARIABLE],
        "a variable's name becomes its sym_name, and its sizes go in var_shape",
    ),
    step!(variable_place, "18 to 21", &[tosa::VARIABLE], "a variable is declared in the module, not in a function"),
];

fn rename(site: &mut Site) -> Result<bool> {
    Ok(read_as(site.op().name()).map(|name| site.rename(name)).is_some())
}

fn div(site: &mut Site) -> Result<bool> {
    let element = site.op().operand(0).element();
    ensure!(!element.is_float(), UnknownOp, "it only ever divided integers, and TOSA has no op that divides {element}");
    rename(site)
}

fn matrix_sizes(matrix: ValueView, name: &str) -> Result<[i64; 2]> {
    let sizes = matrix.ty().shape().map_or(Some([DYNAMIC; 2]), |shape| shape.try_into().ok());
    ensure!(matrix.ty().is_tensor() && sizes.is_some(), "its {name} is {}, but must be a matrix", matrix.ty());
    Ok(sizes.unwrap_or_default())
}

/// Leaves a convolution of the same version, which later steps finish.
fn fully_connected(site: &mut Site) -> Result<bool> {
    let op = site.op();
    ensure!(site.has_operands(3) && op.results().len() == 1, "it needs an input, a weight, a bias and one result");
    let (result, [rows, columns]) = (op.result(0).ty().clone(), matrix_sizes(op.result(0), "result")?);
    let matrices = [matrix_sizes(op.operand(0), "input")?, matrix_sizes(op.operand(1), "weight")?];
    let [[batches, depth], [filters, weight_depth]] = matrices;
    ensure!(
        depth == weight_depth || depth == DYNAMIC || weight_depth == DYNAMIC,
        "the rows of its input have {depth} elements, but those of its weight have {weight_depth}"
    );
    for (index, sizes) in matrices.iter().enumerate() {
        let operand = site.op().operand(index);
        let (mut matrix, ty) = (operand.id, operand.ty().with_shape(sizes));
        if operand.ty().rank().is_none() {
            matrix = site.build(tensor::CAST, &[matrix], &[], ty);
        }
        let pixels = with_unit_axes(site, matrix, 1, 2)?;
        site.replace_operand(index, Some(pixels));
    }
    site.rename(tosa::CONV2D);
    site.set("pad", Attr::i64s(&[0; 4]));
    site.set("stride", Attr::i64s(&[1; 2]));
    site.set("dilation", Attr::i64s(&[1; 2]));

    let known = |written, derived| if written == DYNAMIC { derived } else { written };
    let sizes = [known(rows, batches), known(columns, filters)];
    site.retype_result(result.with_shape(&[sizes[0], 1, 1, sizes[1]]), |site, pixels| {
        if sizes != [DYNAMIC; 2] {
            let shape = site.shape(&sizes)?;
            return Ok(site.build(tosa::RESHAPE, &[pixels, shape], &[], result));
        }
        let groups = [("reassociation", crate::dialects::shaped::reassociation::attribute(&[vec![0], vec![1, 2, 3]]))];
        let matrix = site.build(tensor::COLLAPSE_SHAPE, &[pixels], &groups, result.with_shape(&sizes));
        Ok(if result.rank().is_some() { matrix } else { site.build(tensor::CAST, &[matrix], &[], result) })
    })?;
    Ok(true)
}

fn variable_attributes(site: &mut Site) -> Result<bool> {
    if !site.rename_attr("name", "sym_name") {
        return Ok(false);
    }
    if let Some(ty) = site.attr("type").and_then(Attr::as_type).filter(|ty| ty.is_tensor()).cloned() {
        ensure!(ty.rank().is_some(), "it holds {ty}, but a variable must now have a rank");
        let sizes: Vec<_> = ty.shape().into_iter().flatten().map(|&size| size.max(-1)).collect();
        site.set("var_shape", Dense::from_i64s(Type::tensor(&[sizes.len() as i64], &Type::Index), &sizes).into());
        site.set("type", Attr::Type(ty.element().clone()));
    }
    Ok(true)
}

fn variable_place(site: &mut Site) -> Result<bool> {
    let holder = site.op().ancestors().take_while(|op| !op.has(Traits::SYMBOL_TABLE)).last();
    let holder = holder.filter(|holder| holder.is(func::FUNC));
    let Some((function, block)) = holder.and_then(|function| Some((function.id, function.block()?))) else {
        return Ok(false);
    };
    site.module.detach(site.id);
    site.module.insert(site.id, block, Some(function));
    Ok(true)
}
