//! Reads the structured ops, and builds the bodies that their syntax leaves out.

use super::{ITERATOR_TYPE, Named, Structured};
use crate::diagnostic::{Reason, Result, reason, refuse};
use crate::dialects::linalg;
use crate::ir::{Attr, Attrs, Block, NewOp, Type, Value};
use crate::text::Parser;

/// `<{...}> {...} ins(...) outs(...)`, each part optional. Gives the number of inputs.
fn operands(p: &mut Parser, op: &mut NewOp) -> Result<usize> {
    if p.at("<") {
        p.within("<", ">", |p| p.attr_dict(&mut op.attrs))?;
    }
    p.attr_dict(&mut op.attrs)?;
    let mut group = |keyword| {
        if p.eat(keyword) {
            p.within("(", ")", |p| {
                let (start, operands) = (p.here(), p.operands()?);
                p.expect(":")?;
                let types = p.types()?;
                p.resolve_into(op, &operands, &types).map_err(|reason| reason.at(p.since(start)))
            })?;
        }
        Ok(op.operands.len())
    };
    let inputs = group("ins")?;
    let all = group("outs")?;
    if op.kind.spec().is_some_and(|spec| spec.has_segments()) {
        op.set_segments(&[inputs, all - inputs]);
    }
    Ok(inputs)
}

fn results(p: &mut Parser, op: &mut NewOp) -> Result {
    if p.eat("->") {
        op.results = p.result_types()?;
    }
    Ok(())
}

/// The operands of an op whose results follow from its inits, and then its list of axes if it has one.
fn operands_and_axes(p: &mut Parser, op: &mut NewOp) -> Result {
    let inputs = operands(p, op)?;
    let inits = op.operands[inputs..].iter().map(|&init| p.module.type_of(init));
    op.results = inits.filter(|ty| ty.is_tensor()).cloned().collect();
    if let Some(axes) = op.kind.spec().and_then(|spec| spec.attributes.first()) {
        p.expect(axes.name)?;
        p.expect("=")?;
        op.attrs.set(axes.name, Attr::i64s(&p.integer_list()?));
    }
    p.attr_dict(&mut op.attrs)
}

/// A body that the syntax leaves out.
struct ImpliedBody {
    block: Block,
    /// Its arguments, one for each operand.
    scalars: Vec<(Value, Type)>,
}

impl ImpliedBody {
    fn start(p: &mut Parser, op: &mut NewOp) -> Self {
        let region = p.module.create_region();
        let block = p.entry_block(region);
        op.regions.push(region);
        let scalar = |&operand: &Value| {
            let ty = Structured::scalar_of(p.module.type_of(operand)).clone();
            (p.module.add_argument(block, ty.clone(), op.loc.clone()), ty)
        };
        Self { block, scalars: op.operands.iter().map(scalar).collect() }
    }

    fn append(&self, p: &mut Parser, mut new: NewOp, operands: &[Value], result: Option<&Type>) -> Value {
        new.operands = operands.to_vec();
        new.results.extend(result.cloned());
        let op = p.module.create_op(new);
        p.module.insert(op, self.block, None);
        p.module.op(op).result(0).id
    }

    fn finish(&self, p: &mut Parser, op: &NewOp, value: Value) {
        self.append(p, p.implied_op(linalg::YIELD, op), &[value], None);
    }
}

pub fn generic(p: &mut Parser, op: &mut NewOp) -> Result {
    let start = p.here();
    let Attr::Dict(traits) = p.attr()? else {
        return Err(reason!("'linalg.generic' must go on with {{indexing_maps = ..., iterator_types = ...}}").at(start));
    };
    let Some(kinds) = traits.get("iterator_types").and_then(Attr::as_array) else {
        return Err(reason!("'linalg.generic' needs a list of iterator_types, one for each loop").at(start));
    };
    let kind = |kind: &Attr| match kind.as_str().or(kind.as_case()).and_then(|word| ITERATOR_TYPE.value_of(word)) {
        Some(case) => Ok(Attr::Enum(&ITERATOR_TYPE, case)),
        None => Err(reason!("an iterator type is \"parallel\" or \"reduction\", not {kind}").at(p.here())),
    };
    let kinds = kinds.iter().map(kind).collect::<Result<Vec<_>>>()?;
    op.attrs = traits;
    op.attrs.set("iterator_types", Attr::array(kinds));
    operands(p, op)?;
    if p.eat("attrs") {
        p.expect("=")?;
        p.attr_dict(&mut op.attrs)?;
    }
    op.regions.push(p.region(&[])?);
    results(p, op)
}

pub fn named(p: &mut Parser, op: &mut NewOp) -> Result {
    let Some(named) = Named::of(&op.kind) else { refuse!("'{}' is no named op", op.kind.name()) };
    if named.takes_maps() && p.eat("indexing_maps") {
        p.expect("=")?;
        op.attrs.set("indexing_maps", p.attr()?);
    }
    let start = p.here();
    operands(p, op)?;
    p.attr_dict(&mut op.attrs)?;
    results(p, op)?;

    // MLIR reports a wrong number of operands at whatever follows the op.
    let place = if op.operands.len() == named.nest.operands.len() { start } else { p.here() };
    let body = ImpliedBody::start(p, op);
    let value = named
        .compute(&body.scalars, &op.attrs, &mut |name, operands, attrs, ty| {
            body.append(p, NewOp { attrs: attrs.clone(), ..p.implied_op(name, op) }, operands, Some(ty))
        })
        .map_err(|reason: Reason| reason.after(&format!("'{}' is invalid: ", op.kind.name())).at(place))?;
    body.finish(p, op, value);
    Ok(())
}

/// `linalg.transpose` and `linalg.broadcast`.
pub fn rearrangement(p: &mut Parser, op: &mut NewOp) -> Result {
    operands_and_axes(p, op)?;
    let body = ImpliedBody::start(p, op);
    if let Some(&(input, _)) = body.scalars.first() {
        body.finish(p, op, input);
    }
    Ok(())
}

pub fn map(p: &mut Parser, op: &mut NewOp) -> Result {
    with_short_or_long_body(p, op, |scalars| _ = scalars.pop())
}

pub fn reduce(p: &mut Parser, op: &mut NewOp) -> Result {
    with_short_or_long_body(p, op, |scalars| scalars.rotate_right(1))
}

/// The body is `{ arith.addf }` before the operands, or `(%a: f32, ...) {...}` after them. `arrange` turns the body's
/// arguments, of which there is at least one, into the short form's operands.
fn with_short_or_long_body(p: &mut Parser, op: &mut NewOp, arrange: fn(&mut Vec<Value>)) -> Result {
    let short = p.at("{").then(|| p.within("{", "}", |p| payload(p, op))).transpose()?;
    operands_and_axes(p, op)?;
    let Some(payload) = short else {
        let arguments = if p.at("(") { p.list("(", ")", Parser::argument)? } else { Vec::new() };
        op.regions.push(p.region(&arguments)?);
        return Ok(());
    };
    let body = ImpliedBody::start(p, op);
    if let Some((_, ty)) = body.scalars.last() {
        let mut operands = body.scalars.iter().map(|(scalar, _)| *scalar).collect();
        arrange(&mut operands);
        let value = body.append(p, payload, &operands, Some(ty));
        body.finish(p, op, value);
    }
    Ok(())
}

fn payload(p: &mut Parser, parent: &NewOp) -> Result<NewOp> {
    let kind = p.custom_name()?;
    let mut attrs = Attrs::default();
    p.attr_dict(&mut attrs)?;
    Ok(NewOp { attrs, ..NewOp::new(kind, parent.loc.clone()) })
}
