//! Calls to functions that the program is linked with, such as `malloc`.

use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{Attr, Dense, Op, OpView, Traits, Type, Value};
use crate::passes::build::llvm::{self, GepIndex};
use crate::rewrite::{Point, Rewriter};
use rustc_hash::FxHashSet;

/// The module that `op` stands in.
pub fn module_around(rw: &Rewriter, op: Op) -> Result<Op> {
    let table = rw.view(op).ancestors().find(|outer| outer.has(Traits::SYMBOL_TABLE));
    table.map(|table| table.id).ok_or_else(|| reason!("it stands in no module"))
}

/// Where a new declaration goes: first in the module around `op`.
pub fn top_of_module(rw: &Rewriter, op: Op) -> Result<Point> {
    Ok(rw.point_at_start(rw.view(module_around(rw, op)?).body(0)?))
}

/// Declares the function in the module around `op`, unless that has it already.
pub fn declare(rw: &mut Rewriter, op: Op, name: &str, inputs: &[Type], result: Option<&Type>) -> Result {
    let Some(known) = rw.module().symbol(module_around(rw, op)?, name) else {
        let ty = llvm::function_type(inputs.to_vec(), result.cloned(), false);
        rw.at(top_of_module(rw, op)?, |rw| llvm::declare_function(rw, name, ty));
        return Ok(());
    };
    let fits = known.is(llvm::FUNC)
        && llvm::signature(known).is_ok_and(|it| it.inputs == inputs && it.results.first() == result);
    ensure!(
        fits,
        "it needs @{name} to be an llvm.func of the type {}, and the module has another @{name}",
        llvm::function_type(inputs.to_vec(), result.cloned(), false)
    );
    Ok(())
}

/// Calls the function, and declares it as [`declare`] does.
pub fn call(rw: &mut Rewriter, op: Op, name: &str, arguments: &[Value], result: Option<&Type>) -> Result<Op> {
    let inputs: Vec<_> = arguments.iter().map(|&argument| rw.type_of(argument)).collect();
    declare(rw, op, name, &inputs, result)?;
    Ok(llvm::call(rw, name, arguments, result))
}

/// A pointer to `text` as a C string, which a new global in the module around `op` holds.
pub fn string(rw: &mut Rewriter, op: Op, stem: &str, text: &[u8]) -> Result<Value> {
    let bytes = [text, &[0]].concat();
    let (name, ty) = (unused_name(rw.view(module_around(rw, op)?), stem), llvm::array(bytes.len() as u64, &Type::I8));
    let value = Dense::from_bytes(Type::tensor(&[bytes.len() as i64], &Type::I8), bytes);
    let initializer = rw.empty_region();
    rw.at(top_of_module(rw, op)?, |rw| {
        let global =
            rw.op(llvm::GLOBAL).attr("sym_name", Attr::string(&name)).attr("global_type", Attr::Type(ty.clone()));
        let global = global.attr("constant", Attr::Unit).attr("linkage", llvm::LINKAGE.case("private"));
        global.attr("value", value.into()).region(initializer).build()
    });
    let address = llvm::address_of(rw, &name, 0);
    Ok(llvm::gep(rw, address, &ty, &[GepIndex::Constant(0)], 0))
}

/// The first of `stem`, `stem_0`, `stem_1` and so on that the module does not have.
fn unused_name(module: OpView, stem: &str) -> String {
    let taken: FxHashSet<_> = module.children().filter_map(|op| op.symbol_name()?.strip_prefix(stem)).collect();
    let (mut suffix, mut number) = (String::new(), 0);
    while taken.contains(&*suffix) {
        (suffix, number) = (format!("_{number}"), number + 1);
    }
    format!("{stem}{suffix}")
}
