//! Calls to functions that the program is linked with, such as `malloc`.

use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{Attr, Dense, Op, Traits, Type, Value};
use crate::passes::build::llvm::{self, GepIndex};
use crate::rewrite::{Point, Rewriter};

/// MLIR declares this with no location, and the other functions with that of their module.
pub const ABORT: &str = "abort";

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
    let module = module_around(rw, op)?;
    let Some(known) = rw.module().symbol(module, name) else {
        let ty = llvm::function_type(inputs.to_vec(), result.cloned(), false);
        let build = |rw: &mut Rewriter| llvm::declare_function(rw, name, ty);
        rw.at(top_of_module(rw, op)?, |rw| match name {
            ABORT => rw.unlocated(build),
            _ => rw.located(rw.view(module).loc().clone(), build),
        });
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
pub fn string(rw: &mut Rewriter, op: Op, stem: &'static str, text: &[u8]) -> Result<Value> {
    let bytes = [text, &[0]].concat();
    let (name, ty) = (rw.unused_symbol(module_around(rw, op)?, stem), llvm::array(bytes.len() as u64, &Type::I8));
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
