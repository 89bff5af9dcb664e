//! Leaves a module with one function and what that names.

use super::function::set_attr;
use crate::diagnostic::{Result, reason};
use crate::dialects::{find_symbol, tosa};
use crate::ir::{Attr, Marks, Module, Op, OpView, Traits};

/// Names the function `@main`, which is the one that Check runs, or else the like. Its ops were taken out of `home`.
pub fn keep_only(module: &mut Module, function: Op, home: Op) -> Result {
    let (mut kept, mut pending, mut names) = (Marks::default(), vec![function], Vec::new());
    while let Some(symbol) = pending.pop() {
        for op in if kept.insert(symbol) { module.preorder(symbol) } else { Vec::new() } {
            let (op, first_new) = (module.op(op), names.len());
            add_names(op, &mut names);
            pending.extend(names[first_new..].iter().filter_map(|name| Some(find_symbol(op, name)?.id)));
        }
    }
    if kept.contains(home) {
        return Err(reason!("these ops call the function that they are in, which would be left without them"));
    }
    let mut name = "main".to_owned();
    while names.contains(&name.as_str()) {
        name.push('_');
    }
    let tables: Vec<_> = module.op(function).ancestors().filter(|op| op.has(Traits::SYMBOL_TABLE)).collect();
    tables.iter().for_each(|table| _ = kept.insert(table.id));
    let unused = tables.iter().flat_map(|table| table.children()).filter(|op| !kept.contains(op.id));
    unused.map(|op| op.id).collect::<Vec<_>>().into_iter().for_each(|op| module.erase(op));
    set_attr(module, function, "sym_name", Attr::string(&name));
    Ok(())
}

fn add_names<'m>(op: OpView<'m>, names: &mut Vec<&'m str>) {
    if matches!(op.opcode(), tosa::VARIABLE_READ | tosa::VARIABLE_WRITE) {
        names.extend(op.attr("name").and_then(Attr::as_str));
    }
    let mut attrs: Vec<_> = op.attrs().iter().map(|(_, attr)| attr).collect();
    while let Some(attr) = attrs.pop() {
        match attr {
            Attr::Symbol(path) => names.extend(path.first().map(String::as_str)),
            Attr::Array(items) => attrs.extend(items.iter()),
            Attr::Dict(entries) => attrs.extend(entries.iter().map(|(_, attr)| attr)),
            _ => {}
        }
    }
}
