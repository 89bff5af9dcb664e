//! The ops that read and write rows at computed indices.

use super::elements::ensure_element_kept;
use super::sizes::{common_size, first_known, only, size_at};
use super::syntax::operator;
use super::types::{INDICES, OUTPUT_3, RANK_3};
use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{Inferred, one, rows};
use crate::ir::{DYNAMIC, OpView, Slot};

const SCATTERED: &[Slot] = &[one("values_in", RANK_3), one("indices", INDICES), one("input", RANK_3)];

rows![
    GATHER = operator("tosa.gather", &[one("values", RANK_3), one("indices", INDICES)], OUTPUT_3)
        .doc("Picks the rows of values [N, K, C] that indices [N, W] name, which gives [N, W, C].")
        .verify(verify_gather)
        .infer(infer_gather),
    SCATTER = operator("tosa.scatter", SCATTERED, &[one("values_out", RANK_3)])
        .doc("Copies values_in [N, K, C], with the rows that indices [N, W] name taken from input [N, W, C].")
        .verify(verify_scatter)
        .infer(infer_scatter),
];

fn infer_gather(op: OpView) -> Result<Inferred> {
    let (values, indices) = (op.operand(0), op.operand(1));
    only(vec![first_known([size_at(values, 0), size_at(indices, 0)]), size_at(indices, 1), size_at(values, 2)])
}

fn verify_gather(op: OpView) -> Result {
    let (values, indices, result) = (op.operand(0), op.operand(1), op.result(0));
    ensure_element_kept(values, result)?;
    common_size("batch size", &[(values, 0), (indices, 0), (result, 0)])?;
    common_size("number of indices", &[(indices, 1), (result, 1)])?;
    common_size("length of a row", &[(values, 2), (result, 2)]).map(drop)
}

fn infer_scatter(op: OpView) -> Result<Inferred> {
    let batches = first_known(op.operands().map(|operand| size_at(operand, 0)));
    let (values, input) = (op.operand(0), op.operand(2));
    only(vec![batches, size_at(values, 1), first_known([size_at(values, 2), size_at(input, 2)])])
}

fn verify_scatter(op: OpView) -> Result {
    let (values, indices, input, result) = (op.operand(0), op.operand(1), op.operand(2), op.result(0));
    ensure_element_kept(values, result)?;
    ensure_element_kept(input, result)?;
    common_size("batch size", &[(values, 0), (indices, 0), (input, 0), (result, 0)])?;
    common_size("length of a row", &[(values, 2), (input, 2), (result, 2)])?;
    let written = common_size("number of indices", &[(indices, 1), (input, 1)])?;
    let rows = common_size("number of rows", &[(values, 1), (result, 1)])?;
    ensure!(
        rows == DYNAMIC || written <= rows,
        "it writes {written} rows into {rows}, but may write each row only once"
    );
    Ok(())
}
