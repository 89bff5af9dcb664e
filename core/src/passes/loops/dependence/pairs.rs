//! Which accesses of a nest are worth holding against each other, and which may swap places although they meet.

use super::touch::Touch;
use crate::diagnostic::{Result, ensure};
use crate::dialects::affine::Reduction;
use crate::ir::{Module, OpView, ValueView};
use crate::limits::DEPENDENCE_PAIRS;
use crate::sorting::Sorting;
use indexmap::IndexMap;

/// The pairs, in both orders, that may be in the same memory and of which one writes. An access that writes is also
/// paired with itself. Those in which the second reads come first, since they are the easiest to understand.
pub fn conflicts(touches: &[Touch]) -> Result<Vec<[&Touch; 2]>> {
    let mut by_memory = IndexMap::<_, Vec<_>>::new();
    for touch in touches {
        touch.memory.roots().iter().for_each(|root| by_memory.entry(root).or_default().push(touch));
    }
    let mut pairs = Vec::new();
    for (&&root, sharing) in &by_memory {
        for &write in sharing.iter().filter(|touch| touch.writes) {
            // Two that have several roots in common are paired only once.
            let others = sharing.iter().filter(|other| write.memory.common_root(&other.memory) == Some(root));
            pairs.extend(others.clone().map(|&other| [write, other]));
            pairs.extend(others.filter(|other| !other.writes).map(|&read| [read, write]));
            ensure!(
                pairs.len() <= DEPENDENCE_PAIRS,
                "it has more than {DEPENDENCE_PAIRS} pairs of accesses to compare"
            );
        }
    }
    pairs.order_by_key(|[first, second]| (second.writes, first.writes));
    Ok(pairs)
}

/// The reduction, if the access is the load or the store of an update such as `a[i] = a[i] + x + y`. Updates by the same
/// reduction give the same element in any order, but for the rounding of floats.
pub fn accumulator(module: &Module, touch: &Touch) -> Option<Reduction> {
    if !touch.writes {
        return update_from(module.op(touch.op)).map(|(reduction, _)| reduction);
    }
    let before = std::iter::successors(module.op(touch.op).previous(), |op| op.previous());
    let mut loads = before.take_while(|op| !op.may_write());
    loads.find_map(|op| update_from(op).filter(|(_, store)| store.id == touch.op)).map(|(reduction, _)| reduction)
}

fn only_user(value: ValueView) -> Option<OpView> {
    value.users().next().filter(|_| value.has_one_use())
}

/// The reduction and the store of the update that starts with this load.
fn update_from(load: OpView) -> Option<(Reduction, OpView)> {
    let read = Touch::of(load).filter(|touch| !touch.writes)?;
    let mut user = only_user(load.result(0))?;
    let combiner = user.opcode();
    let reduction = Reduction::by(combiner)?;
    for op in std::iter::successors(load.next(), |op| op.next()) {
        if op.id == user.id && op.is(combiner) {
            user = only_user(op.result(0))?;
        } else if op.id == user.id || op.may_write() {
            let written = Touch::of(op).filter(|touch| touch.writes && op.id == user.id)?;
            return (written.buffer == read.buffer && written.indices() == read.indices()).then_some((reduction, op));
        }
    }
    None
}
