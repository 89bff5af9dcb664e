//! The func dialect: functions, calls and returns.

pub use ops::*;

use super::Bufferize;
use super::row::{Dialect, dialect, many, op, optional, required, rows};
use super::rules::{ANY, STRING_ATTR, SYMBOL_ATTR, UNIT_ATTR, ensure_types_match, is_in_symbol_table, parent_among};
use crate::diagnostic::{Advice, Result, counted, ensure, reason, refuse};
use crate::ir::{Attr, AttrRule, Attrs, Control, Effects, NewOp, OpView, Signature, Traits, Type};
use crate::text::{Argument, Parser, Printer};

pub static DIALECT: Dialect = dialect("func", &[ROWS]);

const SIGNATURE: AttrRule =
    AttrRule::Where("a function type", |attr| attr.as_type().and_then(Type::signature).is_some());
const DICTIONARIES: AttrRule = AttrRule::Where("a list of dictionaries", |attr| {
    attr.as_array().is_some_and(|items| items.iter().all(|item| matches!(item, Attr::Dict(_))))
});
pub const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];
/// The attributes that a function's own syntax spells.
const IN_SIGNATURE: [&str; 5] = ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

rows![
    FUNC = op("func.func")
        .doc("Defines a function, or with no body declares one that is defined elsewhere.")
        .attributes(&[
            required("sym_name", STRING_ATTR),
            required("function_type", SIGNATURE),
            optional("sym_visibility", STRING_ATTR),
            optional("arg_attrs", DICTIONARIES),
            optional("res_attrs", DICTIONARIES),
            optional("no_inline", UNIT_ATTR),
        ])
        .regions(&["body"])
        .is(Traits::ISOLATED)
        .syntax(parse_function, print_function)
        .default_dialect("func")
        .verify(verify_function)
        .control(Control::Function)
        .bufferize(Bufferize::Function),
    RETURN = op("func.return")
        .doc("Ends a function, and gives its results.")
        .operands(&[many("operands", ANY)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("$attrs{{ $operands : $type(operands)}}")
        .verify(verify_return)
        .control(Control::Return)
        .bufferize(Bufferize::Return),
    CALL = op("func.call")
        .doc("Calls a function of the same module by name.")
        .operands(&[many("operands", ANY)])
        .results(&[many("results", ANY)])
        .attributes(&[
            required("callee", SYMBOL_ATTR),
            optional("arg_attrs", DICTIONARIES),
            optional("res_attrs", DICTIONARIES),
            optional("no_inline", UNIT_ATTR),
        ])
        .template(" $callee($operands)$attrs : $signature")
        .verify_symbol(verify_call)
        .effects(Effects::all())
        .control(Control::Call)
        .bufferize(Bufferize::Call),
];

pub fn signature<'m>(function: OpView<'m>) -> Result<&'m Signature> {
    function.read("function_type", |attr| attr.as_type()?.signature())
}

fn parse_function(p: &mut Parser, op: &mut NewOp) -> Result {
    let visibility = VISIBILITIES.into_iter().find(|word| p.eat(word));
    let name = p.symbol()?;
    let arguments = p.list("(", ")", |p| if p.at("%") { p.argument() } else { unnamed(p) })?;
    let named = arguments.iter().filter(|argument| !argument.name.is_empty()).count();
    if let Some(odd) = arguments.iter().find(|argument| argument.name.is_empty() != arguments[0].name.is_empty()) {
        return Err(reason!("either every argument of @{name} has a name, or none has").at(odd.loc.span));
    }
    let results = match p.eat("->") {
        true if p.at("(") => p.list("(", ")", unnamed)?,
        true => vec![Argument { name: "", loc: p.here().into(), ty: p.ty()?, attrs: Attrs::default() }],
        false => Vec::new(),
    };

    p.attr_dict_with_keyword(&mut op.attrs)?;
    if let Some(name) = IN_SIGNATURE[..3].iter().find(|name| op.attrs.get(name).is_some()) {
        refuse!("'{name}' is given by the function's own syntax, and cannot be among its attributes");
    }
    let types = |list: &[Argument]| list.iter().map(|entry| entry.ty.clone()).collect();
    op.attrs.set("sym_name", Attr::string(&name));
    op.attrs.set("function_type", Attr::Type(Type::function(types(&arguments), types(&results))));
    visibility.into_iter().for_each(|word| op.attrs.set("sym_visibility", Attr::string(word)));
    for (name, list) in [("arg_attrs", &arguments), ("res_attrs", &results)] {
        if list.iter().any(|entry| !entry.attrs.is_empty()) {
            op.attrs.set(name, Attr::array(list.iter().map(|entry| Attr::Dict(entry.attrs.clone()))));
        }
    }

    let (brace, has_body) = (p.here(), p.at("{") && !p.at("{-#"));
    if !has_body && named > 0 && visibility.is_none() {
        p.suspect_missing_region();
    }
    let body = if has_body { p.region(&arguments[..named])? } else { p.module.create_region() };
    if has_body && p.module.blocks(body).is_empty() {
        return Err(reason!("the body of @{name} is empty").help("end it with 'return'").at(brace));
    }
    op.regions.push(body);
    Ok(())
}

/// A type with its attributes: a result, or an argument without a name.
fn unnamed<'s>(p: &mut Parser<'s>) -> Result<Argument<'s>> {
    let (span, ty, mut attrs) = (p.here(), p.ty()?, Attrs::default());
    p.attr_dict(&mut attrs)?;
    Ok(Argument { name: "", ty, attrs, loc: p.trailing_loc(span)? })
}

/// The attributes of one argument or result.
fn attrs_at<'m>(op: OpView<'m>, list: &str, index: usize) -> impl Iterator<Item = (&'m str, &'m Attr)> + use<'m> {
    let attrs = match op.attr(list).and_then(|list| list.as_array()?.get(index)) {
        Some(Attr::Dict(attrs)) => Some(attrs),
        _ => None,
    };
    attrs.into_iter().flat_map(Attrs::iter)
}

fn print_function(p: &mut Printer, op: OpView) {
    let Ok(signature) = signature(op) else { return };
    if let Ok(visibility) = op.read("sym_visibility", Attr::as_str) {
        p.text(" ").text(visibility);
    }
    p.text(" ").attr(&Attr::symbol(op.symbol_name().unwrap_or(""))).text("(");
    p.each(signature.inputs.iter().enumerate(), |p, (index, ty)| {
        let argument = op.entry(0).and_then(|entry| op.module.arguments(entry).get(index).copied());
        argument.into_iter().fold(&mut *p, |p, argument| p.value(argument).text(": "));
        p.ty(ty).dictionary_between(" ", attrs_at(op, "arg_attrs", index), "");
        argument.into_iter().fold(p, Printer::argument_loc)
    });
    p.text(")");
    match &signature.results[..] {
        [] => p.text(""),
        [only] if attrs_at(op, "res_attrs", 0).next().is_none() && only.signature().is_none() => {
            p.text(" -> ").ty(only)
        }
        results => p
            .text(" -> (")
            .each(results.iter().enumerate(), |p, (index, ty)| {
                p.ty(ty).dictionary_between(" ", attrs_at(op, "res_attrs", index), "")
            })
            .text(")"),
    };
    p.attr_dict_with_keyword(op, &IN_SIGNATURE);
    if op.entry(0).is_some() {
        p.text(" ").region(op.regions()[0], false, true);
    }
}

pub fn verify_visibility(symbol: OpView) -> Result {
    let visibility = symbol.read("sym_visibility", Attr::as_str).unwrap_or("public");
    ensure!(VISIBILITIES.contains(&visibility), "its visibility must be public, private or nested, not '{visibility}'");
    Ok(())
}

fn verify_function(op: OpView) -> Result {
    verify_visibility(op)?;
    if op.entry(0).is_none() && op.read("sym_visibility", Attr::as_str).unwrap_or("public") == "public" {
        return Err(reason!("it has no body, so it cannot be public").help("write 'func.func private'"));
    }
    ensure!(is_in_symbol_table(op), "it must stand directly within a module");
    let signature = signature(op)?;
    for (list, noun, count) in
        [("arg_attrs", "argument", signature.inputs.len()), ("res_attrs", "result", signature.results.len())]
    {
        let given = op.read(list, Attr::as_array).map_or(count, <[Attr]>::len);
        ensure!(given == count, "its {list} has {given} entries, but it has {}", counted(count, noun));
        for (name, _) in (0..count).flat_map(|index| attrs_at(op, list, index)) {
            ensure!(
                name.contains('.'),
                "the attribute '{name}' of its {noun} needs a dialect's prefix, as in 'my.{name}'"
            );
        }
    }
    let Some(entry) = op.entry(0) else { return Ok(()) };
    let arguments = op.module.argument_types(entry);
    ensure!(
        arguments.clone().eq(&signature.inputs),
        "its first block takes ({}), but its type is {}",
        arguments.map(Type::to_string).collect::<Vec<_>>().join(", "),
        op.read("function_type", Attr::as_type)?
    );
    Ok(())
}

fn verify_return(op: OpView) -> Result {
    let function = parent_among(op, &[FUNC])?;
    let wanted = &signature(function)?.results;
    ensure_types_match(op.operands(), wanted.iter(), "the function's result list").map_err(|mismatch| {
        let returned = op.operand_types().map(Type::to_string).collect::<Vec<_>>().join(", ");
        let advice = match op.operands().len() {
            0 => Advice::Words("return a value for each result of the function".into()),
            1 => Advice::FunctionResult(returned),
            _ => Advice::FunctionResult(format!("({returned})")),
        };
        mismatch.label(function.span(), "the function's signature").advise(advice)
    })
}

fn verify_call(op: OpView, callee: OpView) -> Result {
    ensure!(callee.is(FUNC), "it names a '{}', which is no function", callee.name());
    ensure_types_match(op.operands(), signature(callee)?.inputs.iter(), "the callee's argument list")?;
    ensure_types_match(op.results(), signature(callee)?.results.iter(), "the callee's result list")
}
