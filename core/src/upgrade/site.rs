//! The op that is being upgraded, and the edits that steps make on it and beside it.

use super::former::had_op;
use crate::diagnostic::{Result, ensure};
use crate::dialects::{arith, kind, memref, tensor, tosa};
use crate::ir::{Attr, Attrs, DYNAMIC, Dense, Module, NewOp, Op, OpView, Opcode, PROPERTIES, Type, Value};
use crate::limits;
use crate::numeric;

pub struct Site<'m> {
    pub module: &'m mut Module,
    pub id: Op,
    /// Whether the op's text was in another version's custom syntax.
    pub is_respelled: bool,
    /// Whether an earlier round found an older form in the module. What looks the same in every version waits for that.
    pub seems_old: bool,
    /// Set by a step whose old form MLIR 22 may take without an error, since it drops what it does not know.
    pub may_pass_mlir_22: bool,
    /// What the op had in `<{...}>` beyond what its row declares.
    properties: Attrs,
    /// New ops go before this one, or else at the end of the op's block.
    before: Option<Op>,
}

impl<'m> Site<'m> {
    pub fn open(module: &'m mut Module, id: Op, is_respelled: bool, seems_old: bool) -> Self {
        let (properties, before) = (Attrs::default(), Some(id));
        let mut site = Self { module, id, is_respelled, seems_old, may_pass_mlir_22: false, properties, before };
        if let Some(Attr::Dict(properties)) = site.op().attr(PROPERTIES).cloned()
            && (site.op().kind().spec().is_some() || had_op(site.op().name()))
        {
            site.take(PROPERTIES);
            site.properties = properties;
        }
        site
    }

    /// Drops the properties that no step took and the op does not declare, as MLIR 22 does.
    pub fn close(mut self) {
        for (name, attr) in std::mem::take(&mut self.properties).entries() {
            if self.op().kind().spec().is_some_and(|spec| spec.is_inherent(name)) {
                self.edit_attrs(|attrs| attrs.set(name.clone(), attr.clone()));
            }
        }
    }

    pub fn op(&self) -> OpView<'_> {
        self.module.op(self.id)
    }

    pub fn has_operands(&self, count: usize) -> bool {
        self.op().operands().len() == count
    }

    pub fn attr(&self, name: &str) -> Option<&Attr> {
        self.properties.get(name).or_else(|| self.op().attr(name))
    }

    pub fn is_property(&self, name: &str) -> bool {
        self.properties.get(name).is_some()
    }

    /// How many operands and how many attributes the op has.
    pub fn counts(&self) -> (usize, usize) {
        (self.op().operands().len(), self.op().attrs().iter().count() + self.properties.iter().count())
    }

    pub fn ints(&self, name: &str) -> Option<Vec<i64>> {
        self.attr(name)?.as_ints().map(<[i64]>::to_vec)
    }

    fn edit_attrs<T>(&mut self, edit: impl FnOnce(&mut Attrs) -> T) -> T {
        let mut attrs = self.op().attrs().clone();
        let outcome = edit(&mut attrs);
        self.module.set_attrs(self.id, attrs);
        outcome
    }

    pub fn take(&mut self, name: &str) -> Option<Attr> {
        self.attr(name)?;
        let plain = self.edit_attrs(|attrs| attrs.remove(name));
        self.properties.remove(name).or(plain)
    }

    pub fn set(&mut self, name: &'static str, attr: Attr) {
        self.properties.remove(name);
        self.edit_attrs(|attrs| attrs.set(name, attr));
    }

    /// Gives an attribute its present name, unless the op has one of that name, and says whether it did.
    pub fn rename_attr(&mut self, old: &str, new: &'static str) -> bool {
        self.attr(new).is_none() && self.take(old).map(|attr| self.set(new, attr)).is_some()
    }

    pub fn rename(&mut self, opcode: Opcode) {
        self.module.set_kind(self.id, kind(opcode));
        // Setting the attributes again drops those at the new row's defaults.
        self.edit_attrs(|_| ());
    }

    pub fn push_operand(&mut self, value: Value) {
        let operands = [self.op().operand_ids(), vec![value]].concat();
        self.module.set_operands(self.id, &operands);
    }

    /// Replaces or removes an operand that the op has. A constant that only this op used goes with it.
    pub fn replace_operand(&mut self, index: usize, value: Option<Value>) {
        let (old, mut operands) = (self.op().operand(index).id, self.op().operand_ids());
        operands.splice(index..=index, value);
        self.module.set_operands(self.id, &operands);
        let old = self.module.value(old);
        if let Some(constant) = old.defining_op().filter(|op| old.constant().is_some() && op.is_dead()) {
            self.module.erase(constant.id);
        }
    }

    /// Gives the op's result another type. Its users get what `restore` makes of it, right after the op.
    pub fn retype_result(&mut self, ty: Type, restore: impl FnOnce(&mut Self, Value) -> Result<Value>) -> Result {
        let result = self.op().result(0).id;
        let uses: Vec<_> = self.module.uses(result).collect();
        self.module.set_type(result, ty);
        self.before = self.op().next().map(|next| next.id);
        let restored = restore(self, result)?;
        self.before = Some(self.id);
        uses.into_iter().for_each(|used| self.module.redirect(used, restored));
        Ok(())
    }

    /// Makes an op of one result, with this op's place in the source.
    pub fn build(&mut self, opcode: Opcode, operands: &[Value], attrs: &[(&'static str, Attr)], ty: Type) -> Value {
        let mut new = NewOp::new(kind(opcode), self.op().loc().clone());
        (new.operands, new.results) = (operands.to_vec(), vec![ty]);
        attrs.iter().for_each(|(name, attr)| new.attrs.set(*name, attr.clone()));
        let op = self.module.create_op(new);
        if let Some(block) = self.op().block() {
            self.module.insert(op, block, self.before);
        }
        self.module.op(op).result(0).id
    }

    pub fn constant(&mut self, values: Dense, element: &Type) -> Value {
        let ty = values.ty().with_element(element);
        self.build(tosa::CONST, &[], &[("values", values.into())], ty)
    }

    /// A constant of rank 1. `what` names the numbers, in case one does not fit.
    pub fn list(&mut self, what: &str, values: &[i64], element: &Type) -> Result<Value> {
        values.iter().try_for_each(|&value| ensure_fits(what, value, element))?;
        Ok(self.constant(Dense::from_i64s(Type::tensor(&[values.len() as i64], element), values), element))
    }

    /// A `tosa.const_shape`, in which a dynamic size is written -1.
    pub fn shape(&mut self, entries: &[i64]) -> Result<Value> {
        let (count, limit) = (entries.len(), limits::SHAPE_ENTRIES);
        ensure!(count <= limit, Limit, "a !tosa.shape of {count} entries is past the limit of {limit}");
        let written: Vec<_> = entries.iter().map(|&entry| if entry == DYNAMIC { -1 } else { entry }).collect();
        let values = Dense::from_i64s(Type::tensor(&[count as i64], &Type::Index), &written);
        Ok(self.build(tosa::CONST_SHAPE, &[], &[("values", values.into())], tosa::shape_type(count)))
    }

    /// The size of one axis of a tensor or memref, as an `index`.
    pub fn size(&mut self, shaped: Value, axis: usize) -> Value {
        let name = if self.module.type_of(shaped).is_memref() { memref::DIM } else { tensor::DIM };
        let axis = self.index(axis as i64);
        self.build(name, &[shaped, axis], &[], Type::Index)
    }

    pub fn index(&mut self, value: i64) -> Value {
        self.build(arith::CONSTANT, &[], &[("value", Attr::int(value, &Type::Index))], Type::Index)
    }
}

/// The least and the greatest value of an integer type. TOSA reads a signless one as signed.
pub fn range_of(ty: &Type) -> (i128, i128) {
    let width = ty.width().unwrap_or(64).clamp(1, 127);
    match ty.is_unsigned_int() {
        true => (0, numeric::max_unsigned(width) as i128),
        false => (numeric::min_signed(width), numeric::max_signed(width)),
    }
}

pub fn ensure_fits(what: &str, value: i64, ty: &Type) -> Result {
    let (least, greatest) = range_of(ty);
    ensure!(
        (least..=greatest).contains(&value.into()),
        "its {what} is {value}, but must now be of type {ty}, which holds {least} to {greatest}"
    );
    Ok(())
}
