//! What the functions of all dialects share: how a signature and a body are written, and how they must agree.

use super::rules::is_in_symbol_table;
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::ir::{Attr, AttrRule, Attrs, NewOp, OpView, Signature, Type};
use crate::text::{Argument, Parser, Printer};

pub const DICTIONARIES: AttrRule = AttrRule::Where("a list of dictionaries", |attr| {
    attr.as_array().is_some_and(|items| items.iter().all(|item| matches!(item, Attr::Dict(_))))
});

/// `@name(arguments) -> results`.
pub struct Header<'s> {
    name: String,
    arguments: Vec<Argument<'s>>,
    results: Vec<Argument<'s>>,
    /// Whether the arguments end with `...`.
    pub is_variadic: bool,
}

impl<'s> Header<'s> {
    pub fn parse(p: &mut Parser<'s>, may_be_variadic: bool) -> Result<Self> {
        let (name, mut is_variadic) = (p.symbol()?, false);
        let arguments = p.list("(", ")", |p| {
            if is_variadic {
                return Err(reason!("no argument can follow '...'").at(p.here()));
            }
            is_variadic = may_be_variadic && p.eat("...");
            (!is_variadic).then(|| if p.at("%") { p.argument() } else { unnamed(p) }).transpose()
        })?;
        let arguments: Vec<_> = arguments.into_iter().flatten().collect();
        if let Some(odd) = arguments.iter().find(|argument| argument.name.is_empty() != arguments[0].name.is_empty()) {
            return Err(reason!("either every argument of @{name} has a name, or none has").at(odd.loc.span));
        }
        let results = if p.eat("->") { parse_results(p)? } else { Vec::new() };
        Ok(Self { name, arguments, results, is_variadic })
    }

    pub fn signature(&self) -> Signature {
        Signature { inputs: types_of(&self.arguments), results: types_of(&self.results) }
    }

    /// Gives the op its name and the attributes of its arguments and results, and reads the body if one follows.
    pub fn finish(self, p: &mut Parser<'s>, op: &mut NewOp, expects_body: bool) -> Result {
        op.attrs.set("sym_name", Attr::string(&self.name));
        set_dictionaries(op, &self.arguments, &self.results);
        let named = self.arguments.iter().filter(|argument| !argument.name.is_empty()).count();
        let (brace, has_body) = (p.here(), p.at("{") && !p.at("{-#"));
        if !has_body && named > 0 && expects_body {
            p.suspect_missing_region();
        }
        let body = if has_body { p.region(&self.arguments[..named])? } else { p.module.create_region() };
        if has_body && p.module.blocks(body).is_empty() {
            return Err(reason!("the body of @{} is empty", self.name).help("end it with 'return'").at(brace));
        }
        op.regions.push(body);
        Ok(())
    }
}

pub fn types_of(list: &[Argument]) -> Vec<Type> {
    list.iter().map(|entry| entry.ty.clone()).collect()
}

/// A type with its attributes: a result, or an argument without a name.
pub fn unnamed<'s>(p: &mut Parser<'s>) -> Result<Argument<'s>> {
    let (span, ty, mut attrs) = (p.here(), p.ty()?, Attrs::default());
    p.attr_dict(&mut attrs)?;
    Ok(Argument { name: "", ty, attrs, loc: p.trailing_loc(span)? })
}

/// What follows `->`.
pub fn parse_results<'s>(p: &mut Parser<'s>) -> Result<Vec<Argument<'s>>> {
    if p.at("(") {
        return p.list("(", ")", unnamed);
    }
    Ok(vec![Argument { name: "", loc: p.here().into(), ty: p.ty()?, attrs: Attrs::default() }])
}

pub fn set_dictionaries(op: &mut NewOp, arguments: &[Argument], results: &[Argument]) {
    for (name, list) in [("arg_attrs", arguments), ("res_attrs", results)] {
        if list.iter().any(|entry| !entry.attrs.is_empty()) {
            op.attrs.set(name, Attr::array(list.iter().map(|entry| Attr::Dict(entry.attrs.clone()))));
        }
    }
}

/// The attributes of one argument or result.
pub fn attrs_at<'m>(op: OpView<'m>, list: &str, index: usize) -> impl Iterator<Item = (&'m str, &'m Attr)> + use<'m> {
    let attrs = match op.attr(list).and_then(|list| list.as_array()?.get(index)) {
        Some(Attr::Dict(attrs)) => Some(attrs),
        _ => None,
    };
    attrs.into_iter().flat_map(Attrs::iter)
}

pub fn print_header(p: &mut Printer, op: OpView, signature: &Signature, is_variadic: bool) {
    p.text(" ").attr(&Attr::symbol(op.symbol_name().unwrap_or(""))).text("(");
    p.each(signature.inputs.iter().enumerate(), |p, (index, ty)| {
        let argument = op.entry(0).and_then(|entry| op.module.arguments(entry).get(index).copied());
        argument.into_iter().fold(&mut *p, |p, argument| p.value(argument).text(": "));
        let attrs = attrs_at(op, "arg_attrs", index);
        match argument {
            Some(_) => p.ty(ty).without_new_aliases(|p| p.dictionary_between(" ", attrs, "")),
            None => p.ty(ty).dictionary_between(" ", attrs, ""),
        };
        argument.into_iter().fold(p, Printer::argument_loc)
    });
    if is_variadic {
        p.text(if signature.inputs.is_empty() { "..." } else { ", ..." });
    }
    p.text(")");
    if !signature.results.is_empty() {
        print_results(p, op, &signature.results);
    }
}

/// ` -> ` and the types, each with its attributes.
pub fn print_results(p: &mut Printer, op: OpView, results: &[Type]) {
    match results {
        [only] if attrs_at(op, "res_attrs", 0).next().is_none() && only.signature().is_none() => {
            p.text(" -> ").ty(only)
        }
        _ => p
            .text(" -> (")
            .each(results.iter().enumerate(), |p, (index, ty)| {
                p.ty(ty).dictionary_between(" ", attrs_at(op, "res_attrs", index), "")
            })
            .text(")"),
    };
}

pub fn print_body(p: &mut Printer, op: OpView) {
    if op.entry(0).is_some() {
        p.text(" ").region(op.regions()[0], false, true);
    }
}

pub fn verify_signature(op: OpView, signature: &Signature) -> Result {
    ensure!(is_in_symbol_table(op), "it must stand directly within a module");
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
