//! The ops with which a block takes a buffer for its own, and frees those that it owns.

use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::memref::{ANY_MEMREF, skip_cast};
use crate::dialects::row::{many, one, op, rows};
use crate::dialects::rules::I1;
use crate::ir::{Effects, NewOp, OpView, SEGMENT_SIZES, Type};
use crate::text::{Parser, Printer};

rows![
    CLONE = op("bufferization.clone")
        .doc("Gives a buffer with the same elements, which is freed by itself. Neither may be written afterwards.")
        .operands(&[one("input", ANY_MEMREF)])
        .results(&[one("output", ANY_MEMREF)])
        .effects(Effects::READS.union(Effects::ALLOCATES))
        .template(" $input$attrs : $type(input) to $type(output)")
        .fold(|op, _| skip_cast(op, 0)),
    DEALLOC = op("bufferization.dealloc")
        .doc(
            "Frees, once, the memory of each buffer whose condition holds, unless a retained buffer views it. Gives \
             for each retained buffer whether it kept such memory from being freed.",
        )
        .operands(&[many("memrefs", ANY_MEMREF), many("conditions", I1), many("retained", ANY_MEMREF)])
        .results(&[many("updatedConditions", I1)])
        .effects(Effects::all())
        .syntax(parse_dealloc, print_dealloc)
        .verify(verify_dealloc),
];

fn parse_dealloc(p: &mut Parser, op: &mut NewOp) -> Result {
    let mut sizes = [0; 3];
    if p.eat("(") {
        sizes[0] = parse_buffers(p, op)?;
        p.expect("if")?;
        let conditions = p.within("(", ")", Parser::operands)?;
        p.resolve_into(op, &conditions, &vec![Type::I1; conditions.len()])?;
        sizes[1] = conditions.len();
    }
    if p.eat("retain") {
        p.expect("(")?;
        sizes[2] = parse_buffers(p, op)?;
    }
    op.results = vec![Type::I1; sizes[2]];
    op.set_segments(&sizes);
    p.attr_dict(&mut op.attrs)
}

/// Reads `%a, %b : type, type)`, and says how many there are.
fn parse_buffers(p: &mut Parser, op: &mut NewOp) -> Result<usize> {
    let buffers = p.operands()?;
    let types = p.within(":", ")", Parser::types)?;
    p.resolve_into(op, &buffers, &types).map(|()| buffers.len())
}

fn print_dealloc(p: &mut Printer, op: OpView) {
    let print_buffers = |p: &mut Printer, slot| {
        p.text(" (").values(op.slot(slot)).text(" : ").types(op.slot(slot).map(|buffer| buffer.ty())).text(")");
    };
    if op.slot("memrefs").len() > 0 {
        print_buffers(p, "memrefs");
        p.text(" if (").values(op.slot("conditions")).text(")");
    }
    if op.slot("retained").len() > 0 {
        p.text(" retain");
        print_buffers(p, "retained");
    }
    p.attr_dict(op, &[SEGMENT_SIZES]);
}

fn verify_dealloc(op: OpView) -> Result {
    let [buffers, conditions, retained] = ["memrefs", "conditions", "retained"].map(|slot| op.slot(slot).len());
    ensure!(
        buffers == conditions,
        Arity,
        "it needs a condition for each buffer, but has {} for {}",
        counted(conditions, "condition"),
        counted(buffers, "buffer")
    );
    ensure!(
        retained == op.results().len(),
        Arity,
        "it needs a result for each buffer that it retains, but has {} for {}",
        counted(op.results().len(), "result"),
        counted(retained, "buffer")
    );
    Ok(())
}
