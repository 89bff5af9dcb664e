//! An element of a linalg op on tensors: its body, run at each point of the loops that writes that element.

use super::sheet::{Sheet, Step, element, number, offset};
use crate::diagnostic::counted;
use crate::dialects::linalg::{self, Structured};
use crate::eval::affine::value_of;
use crate::eval::constants::scalar_constant;
use crate::eval::scalar::Scalar;
use crate::eval::scalar_ops::{Operation, three};
use crate::ir::{AffineExpr, OpView, Traits, Type, Value, ValueView};

/// An element that takes more turns of the loops is only told, since the page waits.
const WORKED_TURNS: usize = 200_000;

/// Whether the body computes only from its arguments, its place and constants, and the result's index names its loops.
pub(super) fn is_workable(nest: Structured) -> bool {
    let is_scalar = |op: OpView| {
        op.has(Traits::TERMINATOR)
            || op.has(Traits::CONSTANT)
            || op.is(linalg::INDEX)
            || Operation::of(op).is_ok_and(|operations| !operations.is_empty())
    };
    let is_at_hand = |value: ValueView| value.block() == nest.op.entry(0) || scalar_constant(value).is_some();
    let is_plain = |index: &AffineExpr| matches!(index, AffineExpr::Dim(_) | AffineExpr::Const(0));
    nest.op.children().all(|op| is_scalar(op) && op.operands().all(is_at_hand))
        && nest.op.operands().all(|operand| operand.ty().is_tensor() || is_at_hand(operand))
        && nest.maps().get(nest.inputs().len()).is_some_and(|map| map.results.iter().all(is_plain))
}

pub(super) fn work_out(sheet: &mut Sheet, nest: Structured) -> Option<()> {
    let (maps, inputs, operands) = (nest.maps(), nest.inputs().len(), sheet.operands);
    let range = |source: Option<(usize, usize)>| operands.get(source?.0)?.shape.get(source?.1).copied();
    let mut ranges = nest.loop_sources().into_iter().map(range).collect::<Option<Vec<_>>>()?;
    let mut first = vec![0; ranges.len()];
    for (index, &at) in maps.get(inputs)?.results.iter().zip(&sheet.worked.index) {
        if let Some(position) = index.as_dim() {
            (first[position], ranges[position]) = (at, 1);
        }
    }
    let turns = ranges.iter().try_fold(1_usize, |turns, &range| turns.checked_mul(range))?;
    if turns > WORKED_TURNS {
        sheet.last_step(&format!("After {turns} turns, which are too many to go through"), String::new());
        return Some(());
    }
    let (body, arguments) = (Body::of(nest.op)?, nest.op.region_arguments());
    let is_read = |operand: &usize| arguments.get(*operand).is_some_and(|&it| nest.op.module.value(it).is_used());
    let ty = &sheet.result.element;

    if turns != 1 && (turns == 0 || is_read(&inputs)) {
        let start = format!("Starts from {}", sheet.name(inputs, sheet.offset()));
        sheet.step(&start, String::new(), element(&operands[inputs], sheet.offset()));
    }
    let mut carried: Vec<Scalar> = Vec::new();
    for turn in 0..turns {
        let (mut point, mut rest) = (first.clone(), turn);
        for (at, range) in point.iter_mut().zip(&ranges).rev() {
            (*at, rest) = (*at + rest % range, rest / range);
        }
        let at = |index| usize::try_from(value_of(index, point.len(), &|it| Some(*point.get(it)? as i64))?).ok();
        let mut places = Vec::new();
        for (operand, map) in operands.iter().zip(&maps) {
            places.push(offset(&operand.shape, &map.results.iter().map(at).collect::<Option<Vec<_>>>()?));
        }
        let given = operands.iter().zip(&places).map(|(operand, &place)| operand.get(place));
        let given = given.take(if turn == 0 { operands.len() } else { inputs }).chain(carried.iter().cloned());
        let known = arguments.iter().copied().zip(given).collect();

        let is_last = turn + 1 == turns;
        if is_last && turn > 0 {
            sheet.step(&format!("After {}", counted(turn, "turn")), String::new(), scalar(carried.first()?, ty));
        }
        let read = (0..if turns == 1 { operands.len() } else { inputs }).filter(is_read);
        read.clone().filter(|_| is_last).for_each(|operand| _ = sheet.read(operand, places[operand]));
        carried = body.run(known, &point, is_last.then_some(&mut sheet.worked.steps))?;
        let so_far = carried.first()?;
        if turns > 1 {
            sheet.term(&|sheet| {
                let said =
                    |it: usize| format!("{} = {}", sheet.name(it, places[it]), element(&operands[it], places[it]));
                let what = read.clone().map(said).collect::<Vec<_>>().join(", ") + ", and so far";
                Step { what, formula: String::new(), value: scalar(so_far, ty) }
            });
        }
        if is_last && sheet.worked.steps.last().is_none_or(|last| last.value != scalar(so_far, ty)) {
            sheet.step("It yields", String::new(), scalar(so_far, ty));
        }
    }
    Some(())
}

/// The ops of a linalg op's body, each with how to compute its results.
struct Body<'m>(Vec<(OpView<'m>, Vec<Operation<'m>>)>);

impl<'m> Body<'m> {
    fn of(nest: OpView<'m>) -> Option<Self> {
        nest.children().map(|op| Some((op, Operation::of(op).ok()?))).collect::<Option<_>>().map(Self)
    }

    /// Gives what it yields, and adds a step for each op if there are `steps`.
    fn run(
        &self,
        mut known: Vec<(Value, Scalar)>,
        point: &[usize],
        mut steps: Option<&mut Vec<Step>>,
    ) -> Option<Vec<Scalar>> {
        for (op, operations) in &self.0 {
            let content = |value: ValueView| match known.iter().rfind(|(id, _)| *id == value.id) {
                Some((_, content)) => Some(content.clone()),
                None => scalar_constant(value).map(Scalar::of),
            };
            let operands = op.operands().map(content).collect::<Option<Vec<_>>>()?;
            if op.has(Traits::TERMINATOR) {
                return Some(operands);
            }
            let mut results = Vec::new();
            if op.is(linalg::INDEX) {
                results.push(Scalar::of(*point.get(usize::try_from(op.int("dim").ok()?).ok()?)? as u64));
            }
            for operation in operations {
                results.push(operation.apply(three(&operands)?).ok()?);
            }
            if let Some(steps) = steps.as_mut().filter(|_| !results.is_empty()) {
                let what = [op.name()].into_iter().chain(op.case("predicate")).collect::<Vec<_>>().join(" ");
                let formula = if operands.is_empty() {
                    String::new()
                } else {
                    format!("({})", listed(&operands, op.operand_ids(), *op))
                };
                steps.push(Step { what, formula, value: listed(&results, op.result_ids(), *op) });
            }
            known.extend(op.result_ids().into_iter().zip(results));
        }
        None
    }
}

fn listed(contents: &[Scalar], values: Vec<Value>, op: OpView) -> String {
    let spelled = contents.iter().zip(values).map(|(content, value)| scalar(content, op.module.type_of(value)));
    spelled.collect::<Vec<_>>().join(", ")
}

fn scalar(content: &Scalar, ty: &Type) -> String {
    if content.poison.is_some() { "undefined".to_owned() } else { number(content.bits, ty) }
}
