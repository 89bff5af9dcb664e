//! The verifiers of the linalg ops: each op's own rules, and those that hold for every structured op.

use super::body::is_multiply_add;
use super::named::memoized_maps;
use super::structured::{Maps, Sources, axes_of, ranges_of};
use super::{MEMOIZED_MAPS, Named, Structured};
use crate::diagnostic::{Result, counted, ensure, reason, refuse};
use crate::dialects::linalg;
use crate::dialects::loop_nest::Body;
use crate::ir::{AffineExpr, AffineMap, Attr, DYNAMIC, OpView, Type, Value, ValueView};
use crate::sorting::Sorting;
use std::cell::LazyCell;

type Point = Vec<AffineExpr>;

fn view(op: OpView) -> Result<Structured> {
    Structured::of(op).ok_or_else(|| reason!("it is not a structured op"))
}

/// One operand of the slot "inputs" or "outputs" is an input or an output.
fn role(value: ValueView) -> String {
    value.role().replace("puts", "put")
}

/// Runs after the ops of the body are verified.
pub fn structure(op: OpView) -> Result {
    let structured = view(op)?;
    results_match_inits(structured)?;
    let holds = |kind: fn(&Type) -> bool| op.operand_types().any(kind);
    ensure!(
        op.operands().len() == 0 || holds(Type::is_tensor) != holds(Type::is_memref),
        "it must work either on tensors or on memrefs"
    );
    let maps = structured.borrowed_maps();
    let sources = structured.sources_in(&maps);
    maps_fit_operands(structured, &maps, &sources)?;
    stay_in_bounds(|index| op.operand(index), &maps, &sources)?;
    arguments_match_operands(op)?;
    if Named::of(op.kind()).is_some_and(Named::takes_maps) {
        ensure!(multiplies_and_adds(op).is_some(), "its body must add the product of the inputs to the output");
    }
    Ok(())
}

fn results_match_inits(structured: Structured) -> Result {
    let (results, inits) = (structured.op.results(), structured.inits().filter(|init| init.ty().is_tensor()));
    let tensors = inits.clone().count();
    if results.len() != tensors {
        let (results, tensors) = (counted(results.len(), "result"), counted(tensors, "tensor"));
        return Err(reason!("it has {results}, but {tensors} among its outs")
            .note("each tensor among the outs gives one result of its type, and a memref gives none"));
    }
    for (result, init) in results.zip(inits) {
        ensure!(result.ty() == init.ty(), "{} is {}, but {} is {}", role(result), result.ty(), role(init), init.ty());
    }
    Ok(())
}

fn maps_fit_operands(structured: Structured, maps: &Maps, sources: &Sources) -> Result {
    let (operands, loops) = (structured.op.operands(), sources.len());
    ensure!(
        maps.len() == operands.len(),
        "it has {}, but {}",
        counted(operands.len(), "operand"),
        counted(maps.len(), "indexing map")
    );
    for (operand, map) in operands.zip(maps) {
        let rank = axes_of(operand.ty()).len();
        ensure!(map.symbols == 0, "the map of {} has symbols, but may only use the loops", role(operand));
        ensure!(
            map.dims == loops,
            "it has {}, but the map of {} takes {}",
            counted(loops, "loop"),
            role(operand),
            map.dims
        );
        ensure!(
            map.results.len() == rank,
            "{} has rank {rank}, but its map {} indexes rank {}",
            role(operand),
            Attr::from(map.clone().into_owned()),
            map.results.len()
        );
    }
    match sources.iter().position(Option::is_none) {
        Some(position) => Err(reason!("nothing says how far loop d{position} runs")
            .note("a loop takes its range from an axis that it alone indexes")),
        None => Ok(()),
    }
}

/// Looks at the first and the last point of the loop nest, where all ranges are known.
pub fn loops_stay_in_bounds(structured: Structured) -> Result {
    would_stay_in_bounds(structured, |index| structured.op.operand(index))
}

/// The same for other operands, of the same ranks.
pub(super) fn would_stay_in_bounds<'m>(structured: Structured, operand: impl Fn(usize) -> ValueView<'m>) -> Result {
    let maps = structured.borrowed_maps();
    stay_in_bounds(operand, &maps, &structured.sources_in(&maps))
}

fn stay_in_bounds<'m>(operand: impl Fn(usize) -> ValueView<'m>, maps: &Maps, sources: &Sources) -> Result {
    let Some(ranges) = ranges_of(sources, &operand).filter(|ranges| !ranges.contains(&DYNAMIC)) else { return Ok(()) };
    let corners: LazyCell<[Point; 2], _> = LazyCell::new(|| {
        [|_| 0, |range| range - 1]
            .map(|turn: fn(i64) -> i64| ranges.iter().map(|&it| AffineExpr::Const(turn(it))).collect())
    });
    for (operand, map) in (0..).map(operand).zip(maps) {
        for (axis, (index, &size)) in map.results.iter().zip(axes_of(operand.ty())).enumerate() {
            if size == DYNAMIC || size == 0 {
                continue;
            }
            let place = || format!("axis {axis} of {}", role(operand));
            if let Some(position) = index.as_dim() {
                let range = ranges.get(position).copied().unwrap_or(size);
                ensure!(range == size, "{} has size {size}, but its loop d{position} has range {range}", place());
                continue;
            }
            for point in &*corners {
                let AffineExpr::Const(reached) = index.substitute(point, &[]) else {
                    refuse!("the index into {} overflows or divides by zero", place())
                };
                ensure!(
                    (0..size).contains(&reached),
                    "{} has size {size}, but the loops reach index {reached}",
                    place()
                );
            }
        }
    }
    Ok(())
}

fn arguments_match_operands(op: OpView) -> Result {
    let arguments = op.module.argument_types(op.body(0)?);
    ensure!(
        arguments.len() == op.operands().len(),
        "its body takes {}, but needs {}: one for each of its ins and outs",
        counted(arguments.len(), "argument"),
        op.operands().len()
    );
    for (index, (argument, operand)) in arguments.zip(op.operands()).enumerate() {
        let scalar = Structured::scalar_of(operand.ty());
        ensure!(argument == scalar, "argument {index} of its body is {argument}, but {} holds {scalar}", role(operand));
    }
    Ok(())
}

/// Whether the body is `out + a * b`, in any order and through any conversions.
fn multiplies_and_adds(op: OpView) -> Option<()> {
    fn unconverted(value: ValueView) -> ValueView {
        let earlier = |value: &ValueView<'_>| {
            let conversion = value.defining_op().filter(|op| op.operands().len() == 1 && op.is_pure())?;
            Some(conversion.operand(0).id)
        };
        // Dominance is not verified yet, so the chain may be a circle.
        let chain = std::iter::successors(Some(value), |value| earlier(value).map(|id| value.module.value(id)));
        chain.take(value.module.ops_created()).last().unwrap_or(value)
    }
    fn split(value: ValueView<'_>, known: Value) -> Option<(&str, ValueView<'_>)> {
        let binary = value.defining_op().filter(|op| op.operands().len() == 2)?;
        let [a, b] = [0, 1].map(|index| unconverted(binary.operand(index)));
        let other = if a.id == known { b } else { (b.id == known).then_some(a)? };
        Some((binary.name(), other))
    }
    let body = op.entry(0)?;
    let &[lhs, rhs, output] = op.module.arguments(body) else { return None };
    let (add, product) = split(unconverted(op.module.last_op(body)?.operand(0)), output)?;
    let (multiply, factor) = split(product, lhs)?;
    (factor.id == rhs && is_multiply_add(multiply, add)).then_some(())
}

pub fn named(op: OpView) -> Result {
    let (Some(named), structured) = (Named::of(op.kind()), view(op)?) else { return Ok(()) };
    let (inputs, inits, wanted) = (structured.inputs().len(), structured.inits().len(), named.nest.operands.len() - 1);
    ensure!(
        (inputs, inits) == (wanted, 1),
        "it takes {} and 1 output, but has {inputs} and {inits}",
        counted(wanted, "input")
    );
    if named.nest.body == Body::Input {
        let (value, element) = (op.operand(0).ty(), op.operand(1).element());
        ensure!(value == element, "it fills with {value}, but must fill with a scalar of type {element}");
    }
    // Only the generic form can give it a body where its name implies none, and that would not read back once printed.
    let scalars =
        Vec::from_iter(op.operands().map(|operand| (operand.id, Structured::scalar_of(operand.ty()).clone())));
    named.compute(&scalars, op.attrs(), &mut |_, _, _, _| Value::MISSING)?;
    for name in ["strides", "dilations"].into_iter().filter(|name| named.declares(name)) {
        let steps = op.attr(name).and_then(|steps| steps.as_dense()?.to_i64s());
        ensure!(!steps.is_some_and(|steps| steps.contains(&0)), "its {name} must not be 0");
    }
    if let Some(written) = op.attr(MEMOIZED_MAPS)
        && memoized_maps(op).is_some_and(|own| *written != own)
    {
        return Err(reason!("its {MEMOIZED_MAPS} are not those that its name, strides and dilations give")
            .help("remove that attribute: it is only a cache"));
    }
    if named.takes_maps() && op.attr("indexing_maps").is_some() {
        product_maps(structured, &named.maps(op.attrs()))?;
    }
    Ok(())
}

/// A matrix product's maps may transpose an input, or broadcast it by leaving out loops.
fn product_maps(structured: Structured, own: &[AffineMap]) -> Result {
    let maps = structured.maps();
    ensure!(maps.len() == own.len(), "it needs {} indexing maps, but has {}", own.len(), maps.len());
    let is_batched = structured.loop_count() == 4;
    for (index, (map, own)) in maps.iter().zip(own).enumerate() {
        let loops = |map: &AffineMap| map.results.iter().map(AffineExpr::as_dim).collect::<Option<Vec<_>>>();
        let (used, usual) = (loops(map).unwrap_or_default(), loops(own).unwrap_or_default());
        let distinct = !used.is_empty() && used.iter().enumerate().all(|(at, position)| !used[..at].contains(position));
        let is_usual = used.iter().all(|position| usual.contains(position));
        let (fits, rule) = if index == 2 {
            (if is_batched { used == usual } else { distinct }, "an output is indexed by the parallel loops")
        } else if used.len() < usual.len() {
            let keeps_sum = used.contains(&(own.dims - 1));
            let in_order = usual.iter().filter(|position| used.contains(position)).eq(&used);
            (keeps_sum && in_order, "a broadcast input keeps the reduction loop, and the order of its other loops")
        } else {
            let batch_first = !is_batched || used.first() == Some(&0);
            (distinct && is_usual && batch_first, "a transposed input swaps only the two axes of its matrices")
        };
        if !fits {
            let (role, map, own) =
                (role(structured.op.operand(index)), Attr::from(map.clone()), Attr::from(own.clone()));
            return Err(reason!("{role} cannot have the map {map}: {rule}").note(format!("its usual map is {own}")));
        }
    }
    Ok(())
}

fn same_shapes<'m>(mut values: impl Iterator<Item = ValueView<'m>>) -> Result {
    let Some(first) = values.next() else { return Ok(()) };
    match values.find(|value| value.ty().shape() != first.ty().shape()) {
        Some(other) => {
            refuse!("{} is {} and {} is {}, but they need one shape", role(first), first.ty(), role(other), other.ty())
        }
        None => Ok(()),
    }
}

/// Checks that `value` has the shape that the op's list of axes, called `list`, gives it.
fn has_shape(value: ValueView, shape: &[i64], list: &str) -> Result {
    let wanted = value.ty().with_shape(shape);
    ensure!(value.ty().shape() == Some(shape), "{} is {}, but by its {list} must be {wanted}", role(value), value.ty());
    Ok(())
}

/// The sizes of `whole` without the axes that the op's `dimensions` list.
fn without_dimensions(op: OpView, whole: ValueView) -> Result<Vec<i64>> {
    let (whole, dimensions) = (whole.ranked()?, op.ints("dimensions")?);
    let mut kept: Vec<_> = whole.shape.iter().copied().map(Some).collect();
    for &axis in dimensions {
        ensure!(kept[whole.axis(axis)?].take().is_some(), "its dimensions list axis {axis} twice");
    }
    Ok(kept.into_iter().flatten().collect())
}

pub fn map(op: OpView) -> Result {
    arguments_match_operands(op)?;
    same_shapes(op.operands())
}

pub fn reduce(op: OpView) -> Result {
    let (structured, count) = (view(op)?, op.operands().len());
    ensure!(count > 0 && count % 2 == 0, "it needs one init for each input, but has {}", counted(count, "operand"));
    ensure!(op.ints("dimensions")?.is_sorted(), "its dimensions must be in increasing order");
    same_shapes(structured.inputs())?;
    same_shapes(structured.inits())?;
    has_shape(op.operand(count / 2), &without_dimensions(op, op.operand(0))?, "dimensions")?;
    arguments_match_operands(op)
}

pub fn transpose(op: OpView) -> Result {
    let (input, permutation) = (op.operand(0).ranked()?, op.ints("permutation")?);
    let mut sorted = permutation.to_vec();
    sorted.order();
    ensure!(
        sorted.into_iter().eq(0..input.rank() as i64),
        "its permutation {permutation:?} must list each axis of {} once",
        input.ty
    );
    let shape: Vec<_> = permutation.iter().map(|&axis| input.shape[axis as usize]).collect();
    has_shape(op.operand(1), &shape, "permutation")
}

pub fn broadcast(op: OpView) -> Result {
    has_shape(op.operand(0), &without_dimensions(op, op.operand(1))?, "init and dimensions")
}

/// The op whose body holds `op`; `None` if that is a linalg op without a row, which passes through unchecked.
fn owner(op: OpView) -> Result<Option<Structured>> {
    let parent = op.parent().filter(|&parent| linalg::DIALECT.has(parent));
    Ok(Structured::of(parent.ok_or_else(|| reason!("it must stand directly in the body of a linalg op"))?))
}

pub fn yielded(op: OpView) -> Result {
    let Some(owner) = owner(op)? else { return Ok(()) };
    let (values, inits) = (op.operands(), owner.inits());
    ensure!(
        values.len() == inits.len(),
        "it gives {}, but '{}' needs {}: one for each of its outs",
        counted(values.len(), "value"),
        owner.op.name(),
        inits.len()
    );
    for (value, init) in values.zip(inits) {
        ensure!(value.ty() == init.element(), "it gives {} for an element of {}", value.ty(), init.ty());
    }
    Ok(())
}

pub fn index(op: OpView) -> Result {
    let Some(owner) = owner(op)? else { return Ok(()) };
    let (dim, loops) = (op.int("dim")?, owner.loop_count());
    ensure!(dim < loops as i64, "it asks for loop {dim}, but '{}' has {}", owner.op.name(), counted(loops, "loop"));
    Ok(())
}
