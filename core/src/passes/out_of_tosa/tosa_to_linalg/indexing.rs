//! Ops that fetch each element from a position that they compute: reverse, tile, gather and table.

use super::{dims, empty_like, replace_with_cast};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::ir::{AffineMap, DYNAMIC, Op, Type, Value, element_count};
use crate::passes::build::arith::{self, apply, cast};
use crate::passes::build::{linalg, tensor, tosa};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(lower_reverse, [tosa::REVERSE], "Fetches each element from the mirrored position on the axis.")
        .answers_to("ReverseConverter"),
    rule!(
        lower_tile,
        [tosa::TILE],
        "Broadcasts along a new axis before each old one, then reshapes to merge each pair."
    )
    .answers_to("TileConverter"),
    rule!(lower_gather, [tosa::GATHER], "Fetches each row from the position that the indices give.")
        .answers_to("GatherConverter"),
    rule!(
        lower_table,
        [tosa::TABLE],
        "Looks each element up in the table, and for 16 bits interpolates between two entries."
    )
    .answers_to("TableConverter"),
];

fn lower_reverse(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let input = view.operand(0).ranked()?;
    let axis = input.axis(view.int("axis")?)?;

    let dynamic = dims(rw, input.id, input.dynamic_axes());
    let size = tensor::dim(rw, input.id, axis);
    let init = tensor::empty(rw, &input.ty, &dynamic);
    let reversed = linalg::elementwise(rw, &[], Vec::new(), init, |rw, _| {
        let position = |other| {
            let index = linalg::index(rw, other);
            if other != axis {
                return index;
            }
            let one = arith::index(rw, 1);
            let last = apply(rw, arith::SUBI, &[size, one]);
            apply(rw, arith::SUBI, &[last, index])
        };
        let positions: Vec<_> = (0..input.rank()).map(position).collect();
        Ok(tensor::extract(rw, input.id, &positions))
    })?;
    replace_with_cast(rw, op, reversed)
}

fn lower_tile(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (input, result) = (view.operand(0).ranked()?, view.result(0).ranked()?);
    let multiples = view.operand(1).constant_ints()?;
    ensure!(
        multiples.len() == input.rank(),
        "it has {} multiples for an input of rank {}",
        multiples.len(),
        input.rank()
    );
    let unknown = result.dynamic_axes().count();
    if unknown > 1 {
        return Err(reason!(
            DynamicSize,
            "it ends in a reshape, which can work out only one size, but its result has {unknown} dynamic ones"
        )
        .run_first("tosa-infer-shapes")
        .or_help("write the sizes"));
    }
    let is_dynamic = |axis: &usize| input.shape[*axis] == DYNAMIC || multiples[*axis] == -1;
    let pairs = multiples
        .iter()
        .zip(&input.shape)
        .flat_map(|(&times, &size)| [if times == -1 { DYNAMIC } else { times }, size]);
    let shape: Vec<_> = pairs.collect();
    let sizes_needed = shape.iter().filter(|&&size| size == DYNAMIC).count();
    ensure!(
        sizes_needed == (0..input.rank()).filter(is_dynamic).count(),
        "an axis has both a dynamic size and an unknown multiple"
    );
    if let Some(made) = element_count(&shape) {
        let stated: Vec<_> = result.shape.iter().copied().filter(|&size| size != DYNAMIC).collect();
        let fits = element_count(&stated).is_some_and(|count| count == made || (unknown == 1 && count < made));
        ensure!(fits, "tiling gives {made} elements, which cannot make up its result {}", result.ty);
    }

    let dynamic = dims(rw, input.id, (0..input.rank()).filter(is_dynamic));
    let init = tensor::empty(rw, &Type::tensor(&shape, &input.element), &dynamic);
    let old_axes = AffineMap::picking(shape.len(), (1..shape.len()).step_by(2));
    let repeated = linalg::elementwise(rw, &[input.id], vec![old_axes], init, |_, x| Ok(x[0]))?;
    let tiled = tosa::reshape(rw, repeated, &result.ty);
    rw.replace(op, &[tiled])
}

fn lower_gather(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (values, indices, result) =
        (view.operand(0).ranked()?, super::signless_numeric(view.operand(1))?, view.result(0).ranked()?);

    let sources = [values.id, indices.id, values.id];
    let sizes: Vec<_> = sources.into_iter().enumerate().map(|(axis, source)| tensor::size(rw, source, axis)).collect();
    let size_of = |axis: usize| sizes.get(axis).map(|size| size.value(rw));
    let dynamic: Vec<_> = result.dynamic_axes().filter_map(size_of).collect();
    let init = tensor::empty(rw, &result.ty, &dynamic);
    let gathered = linalg::elementwise(rw, &[indices.id], vec![AffineMap::picking(3, 0..2)], init, |rw, x| {
        let position = [linalg::index(rw, 0), cast(rw, arith::INDEX_CAST, x[0], &Type::Index), linalg::index(rw, 2)];
        Ok(tensor::extract(rw, values.id, &position))
    })?;
    rw.replace(op, &[gathered])
}

fn lower_table(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (input, table, result) = (view.operand(0).ranked()?, view.operand(1).ranked()?, view.result(0).ranked()?);
    let look_up = match (&input.element, &table.element, &result.element) {
        (&Type::I8, &Type::I8, &Type::I8) => look_up_i8,
        (&Type::I16, &Type::I16, &Type::I32) => interpolate_i16,
        (input, table, result) => {
            refuse!(
                "its input, table and result must be i8, i8 and i8, or i16, i16 and i32, but are {input}, {table} and {result}"
            )
        }
    };

    let init = empty_like(rw, input.id, &result);
    let maps = vec![AffineMap::identity(result.rank())];
    let found = linalg::elementwise(rw, &[input.id], maps, init, |rw, x| look_up(rw, x[0], table.id))?;
    rw.replace(op, &[found])
}

fn look_up_i8(rw: &mut Rewriter, x: Value, table: Value) -> Result<Value> {
    let signed = [cast(rw, arith::INDEX_CAST, x, &Type::Index), arith::index(rw, 128)];
    let position = apply(rw, arith::ADDI, &signed);
    Ok(tensor::extract(rw, table, &[position]))
}

/// The upper nine bits pick an entry, and the lower seven say how far to go towards the next.
fn interpolate_i16(rw: &mut Rewriter, x: Value, table: Value) -> Result<Value> {
    let x = cast(rw, arith::EXTSI, x, &Type::I32);
    let [offset, seven, one, low_bits] = [32768, 7, 1, 127].map(|number| arith::int(rw, number, &Type::I32));
    let unsigned = apply(rw, arith::ADDI, &[x, offset]);
    let entry = apply(rw, arith::SHRUI, &[unsigned, seven]);
    let fraction = apply(rw, arith::ANDI, &[unsigned, low_bits]);
    let entries =
        [entry, apply(rw, arith::ADDI, &[entry, one])].map(|entry| cast(rw, arith::INDEX_CAST, entry, &Type::Index));
    let values = entries.map(|entry| tensor::extract(rw, table, &[entry]));
    let [base, next] = values.map(|value| cast(rw, arith::EXTSI, value, &Type::I32));
    let scaled = apply(rw, arith::SHLI, &[base, seven]);
    let slope = apply(rw, arith::SUBI, &[next, base]);
    let step = apply(rw, arith::MULI, &[slope, fraction]);
    Ok(apply(rw, arith::ADDI, &[scaled, step]))
}
