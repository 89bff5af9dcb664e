//! Once its reductions are gone, a `linalg.generic` may still read its inits. They then become inputs.

use crate::diagnostic::ensure;
use crate::dialects::shaped::shape_of;
use crate::ir::{AffineExpr, Op};
use crate::known_faults::INIT_LEFT_BEHIND;
use crate::passes::build::{linalg, tensor};
use crate::passes::tensors::fuse::nest::{Nest, Operand};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[rule!(
    read_init_as_input,
    [linalg::GENERIC],
    "Makes an input of each init that the body reads, where no loop reduces, and writes to an empty tensor."
)
.answers_to("MoveInitOperandsToInput")];

fn read_init_as_input(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (mut nest, attrs) = (Nest::on_tensors(rw.view(op))?, rw.view(op).attrs().clone());
    ensure!(!nest.reductions.contains(&true), "one of its loops reduces");
    let read: Vec<_> = (0..nest.inits.len()).filter(|&at| rw.value(nest.inits[at].argument).is_used()).collect();
    ensure!(!read.is_empty(), "its body reads no init");
    if read.iter().any(|&at| may_skip_elements(rw, &nest.inits[at])) {
        rw.only_as_mlir_22(&INIT_LEFT_BEHIND)?;
    }

    for &at in &read {
        let init = nest.inits[at].clone();
        let like = rw.value(init.value).ranked()?;
        nest.inits[at].value = rw.at(rw.point_after(init.value), |rw| {
            let sizes: Vec<_> = like.dynamic_axes().map(|axis| tensor::dim_folded(rw, init.value, axis)).collect();
            tensor::empty(rw, &like.ty, &sizes)
        });
        nest.inputs.push(init);
    }
    nest.ensure_sizes_agree(rw)?;
    for at in read {
        nest.inits[at].argument = rw.add_argument(nest.body, rw.type_of(nest.inits[at].argument));
    }
    let generic = nest.build(rw, &attrs)?;
    rw.replace(op, &rw.view(generic).result_ids())
}

/// Whether the loops may leave an element of the init as it was.
fn may_skip_elements(rw: &Rewriter, init: &Operand) -> bool {
    let indices = &init.map.results;
    indices.iter().zip(shape_of(rw.value(init.value))).enumerate().any(|(axis, (index, &size))| match index {
        AffineExpr::Dim(_) => indices[..axis].contains(index),
        _ => size != 1,
    })
}
