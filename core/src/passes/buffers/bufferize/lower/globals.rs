//! Constant tensors and variables, which become buffers that live as long as the program.

use super::constants::{Table, alignment};
use super::{Lowering, copy_into, replace, types};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{Bufferize, memref};
use crate::ir::{Attr, Attrs, Op, Type, Value};
use crate::passes::buffers::bufferize::calls::symbol_table;
use crate::passes::buffers::bufferize::interface::how;
use crate::rewrite::Rewriter;

fn get_global(rw: &mut Rewriter, name: Attr, ty: &Type) -> Value {
    rw.op(memref::GET_GLOBAL).attr("name", name).result(ty).value()
}

impl Lowering<'_> {
    pub(super) fn constant(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let constant = rw.view(op);
        let (value, ty) = (constant.read("value", Some)?.clone(), types::packed(constant.result(0).ty())?);
        ensure!(
            ty.static_shape().is_some(),
            "a global buffer needs static sizes, but it is {}",
            constant.result(0).ty()
        );
        let module = rw.view(symbol_table(constant).ok_or_else(|| reason!("it stands in no module"))?);
        let start = rw.point_at_start(module.body(0)?);
        let alignment = alignment(rw);
        let table = self.constants.0.entry(module.id).or_insert_with(|| Table::of(module, &alignment));
        let name = table.holding.get(&value).cloned().unwrap_or_else(|| {
            let name = table.new_name(&ty);
            table.holding.insert(value.clone(), name.clone());
            rw.at(start, |rw| {
                let global = rw.op(memref::GLOBAL).attr("sym_name", Attr::string(&name));
                let global =
                    global.attr("sym_visibility", Attr::string("private")).attr("type", Attr::Type(ty.clone()));
                global.attr("initial_value", value).attr("constant", Attr::Unit).attrs(&alignment).build()
            });
            name
        });
        let buffer = get_global(rw, Attr::symbol(&name), &ty);
        replace(rw, op, &[buffer])
    }

    pub(super) fn global(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let old = rw.view(op);
        let ty = old.read("type", Attr::as_type)?;
        ensure!(ty.static_shape().is_some(), "a global buffer needs static sizes, but it holds {ty}");
        let value = old.attr("value").cloned().unwrap_or(Attr::Unit);
        ensure!(value == Attr::Unit || value.ty().as_ref() == Some(ty), "its initial value is no {ty}");
        let mut attrs = Attrs::default();
        attrs.set("type", Attr::Type(types::packed(ty)?));
        attrs.set("initial_value", value);
        for name in ["sym_name", "sym_visibility"] {
            old.attr(name).into_iter().for_each(|attr| attrs.set(name, attr.clone()));
        }
        if !old.flag("is_mutable") {
            attrs.set("constant", Attr::Unit);
        }
        rw.op(memref::GLOBAL).attrs(&attrs).build();
        rw.replace(op, &[])
    }

    pub(super) fn global_access(&mut self, rw: &mut Rewriter, op: Op) -> Result {
        let access = rw.view(op);
        let (opcode, is_load) = (access.read("global", Some)?.clone(), how(access) == Bufferize::GlobalLoad);
        let tensor = if is_load { access.result(0).id } else { access.operand(0).id };
        let global = get_global(rw, opcode, &types::packed(&rw.type_of(tensor))?);
        if is_load {
            return replace(rw, op, &[global]);
        }
        let stored = self.buffer(rw, tensor)?;
        copy_into(rw, stored, global);
        rw.replace(op, &[])
    }
}
