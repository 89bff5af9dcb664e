//! Works out what is known of an op's result from its operands: integers, sizes, and which memory an address is in.

use super::bytes;
use super::known::{Known, Memory};
use super::number::Number;
use crate::dialects::affine::{self, Applied};
use crate::dialects::builtin::UNREALIZED_CONVERSION_CAST as CAST;
use crate::dialects::llvm::{self, GepIndex};
use crate::dialects::shaped::reassociation;
use crate::dialects::{arith, bufferization, index, memref, tensor, tosa};
use crate::eval::{is_aggregate, meaning};
use crate::ir::{AffineExpr, Attr, DYNAMIC, Module, OpView, Opcode, Traits, Type, Value, ValueView, View};
use crate::numeric::{self, Int};
use cranelift_entity::EntityRef;

/// More than a descriptor of any usual rank has. It keeps the filling of a long array from costing its square.
const MOST_MEMBERS: usize = 64;

/// What each value of a module holds at present.
pub struct Values(Vec<Known>);

impl Values {
    pub fn new(module: &Module) -> Self {
        Self(vec![Known::Nothing; module.values_created()])
    }

    pub fn get(&self, value: Value) -> &Known {
        &self.0[value.index()]
    }

    pub fn set(&mut self, value: Value, known: Known) {
        self.0[value.index()] = known;
    }

    /// Of values beyond the end of `known`, nothing is known.
    pub fn set_all(&mut self, values: &[Value], known: Vec<Known>) {
        let mut known = known.into_iter();
        values.iter().for_each(|&value| self.set(value, known.next().unwrap_or(Known::Nothing)));
    }

    pub fn all(&self, values: &[Value]) -> Vec<Known> {
        values.iter().map(|&value| self.get(value).clone()).collect()
    }

    pub fn number(&self, value: Value) -> Option<Number> {
        self.get(value).number().cloned()
    }

    pub fn size(&self, value: ValueView, axis: usize) -> Option<Number> {
        match (value.ty().shape().and_then(|shape| shape.get(axis)), self.get(value.id)) {
            (Some(&size), _) if size != DYNAMIC => Some(size.into()),
            (_, Known::Held(_, sizes)) => sizes.get(axis)?.clone(),
            _ => None,
        }
    }

    /// The product of the sizes of some axes.
    pub fn volume(&self, value: ValueView, mut axes: std::ops::Range<usize>) -> Option<Number> {
        axes.try_fold(Number::from(1), |count, axis| count.times(&self.size(value, axis)?))
    }

    /// One for a scalar.
    pub fn elements(&self, value: ValueView) -> Option<Number> {
        self.volume(value, 0..if value.ty().shaped().is_some() { value.ty().rank()? } else { 0 })
    }

    pub fn expression(&self, expr: &AffineExpr, applied: &Applied) -> Option<Number> {
        match expr {
            AffineExpr::Dim(position) => self.number(*applied.dims.get(*position)?),
            AffineExpr::Symbol(position) => self.number(*applied.symbols.get(*position)?),
            AffineExpr::Const(number) => Some((*number).into()),
            AffineExpr::Binary(op, sides) => {
                self.expression(&sides.0, applied)?.affine(*op, &self.expression(&sides.1, applied)?)
            }
        }
    }

    /// The least result of a map for a `side` of -1, and the greatest for 1.
    pub fn extreme(&self, applied: &Applied, side: i64) -> Option<Number> {
        let (first, rest) = applied.results.split_first()?;
        let first = self.expression(first, applied)?;
        rest.iter().try_fold(first, |extreme, expr| extreme.extreme(self.expression(expr, applied)?, side))
    }

    /// The first result of an op that neither runs regions nor allocates on the heap.
    pub fn result(&self, op: OpView) -> Known {
        let (first, ty) = (self.get(op.operand(0).id), op.result(0).ty());
        match meaning(op) {
            arith::SELECT => self.selected(op).unwrap_or(Known::Nothing),
            memref::GET_GLOBAL | memref::ALLOCA => self.shaped(op, Memory::Other),
            llvm::ADDRESSOF | llvm::ALLOCA => Memory::Other.into(),
            llvm::GETELEMENTPTR if first.memory() == Memory::Other => first.clone(),
            llvm::INSERTVALUE => self.inserted(op),
            llvm::EXTRACTVALUE => member(first, op).unwrap_or(Known::Nothing),
            CAST if op.operands().len() == 1 && ty.is_memref() => match first {
                Known::Members(_) => member_at(first, op.module, &[0]).unwrap_or(Known::Nothing),
                _ => first.clone(),
            },
            CAST if op.operands().len() == 1 && is_aggregate(ty) => first.clone(),
            _ if let Some(number) = self.only_element(op) => Known::Number(number),
            _ if op.view_kind().is_some() => self.shaped(op, first.memory()),
            _ if ty.is_tensor() || ty.is_memref() => self.shaped(op, Memory::Unknown),
            memref::EXTRACT_ALIGNED_POINTER_AS_INDEX => first.memory().into(),
            // The arithmetic that aligns a pointer.
            arith::ADDI | arith::SUBI if let Memory::Heap(buffer, _) = first.memory() => {
                Memory::Heap(buffer, Some(op.id)).into()
            }
            arith::INDEX_CAST | arith::INDEX_CASTUI | CAST if first.memory() != Memory::Unknown => first.clone(),
            opcode if ty.is_int_or_index() || llvm::is_pointer(ty) => {
                let fits = |number: &Number| ty.wrap(number.value.into()) == number.value.into();
                // A narrow integer could wrap around in a later turn.
                let is_narrow = ty.width().is_some_and(|width| width < 32);
                self.integer(op, opcode).filter(fits).map(|it| if is_narrow { it.held() } else { it }).into()
            }
            _ => Known::Nothing,
        }
    }

    /// The op's first result as a tensor or a memref in that memory.
    pub fn shaped(&self, op: OpView, memory: Memory) -> Known {
        let (source, shape) = (op.operand(0), op.result(0).ty().shape());
        if shape.is_some_and(|shape| !shape.contains(&DYNAMIC)) {
            return memory.into();
        }
        let sizes_of = |value: ValueView| match (self.get(value.id), value.ty().rank()) {
            (Known::Held(_, sizes), None) => sizes.to_vec(),
            (_, rank) => (0..rank.unwrap_or(0)).map(|axis| self.size(value, axis)).collect(),
        };
        let given = |slot| {
            let (shape, mut given) = (shape.unwrap_or(&[]), op.slot(slot));
            let is_complete = shape.iter().filter(|&&size| size == DYNAMIC).count() == given.len();
            let size = |&size: &i64| if size == DYNAMIC { self.number(given.next()?.id) } else { Some(size.into()) };
            if is_complete { shape.iter().map(size).collect() } else { Vec::new() }
        };
        let sizes: Vec<_> = match (op.view_kind(), op.opcode()) {
            (Some(View::Cast), _) | (_, bufferization::CLONE | bufferization::TO_TENSOR | bufferization::TO_BUFFER) => {
                sizes_of(source)
            }
            (Some(View::Collapse), _) => {
                reassociation::groups(op).into_iter().map(|axes| self.volume(source, axes)).collect()
            }
            (Some(View::Expand), _) => given("output_shape"),
            (Some(View::Window | View::Reinterpret), _) => given("sizes"),
            (_, memref::REALLOC) => given("dynamicResultSize"),
            (_, memref::ALLOC | memref::ALLOCA | tensor::EMPTY) => given("dynamicSizes"),
            (_, bufferization::ALLOC_TENSOR) => given("dynamic_sizes"),
            _ => op.destination_of(0).map_or_else(Vec::new, |position| sizes_of(op.operand(position))),
        };
        Known::Held(memory, sizes.into())
    }

    /// The integer in a result that is a tensor of just one, which is how TOSA counts the turns of a loop.
    fn only_element(&self, op: OpView) -> Option<Number> {
        let (operand, ty) = (|index| self.number(op.operand(index).id), op.result(0).ty());
        let is_counter = matches!(*ty.element(), Type::I1 | Type::I32 | Type::I64);
        if !(ty.is_tensor() && is_counter && bytes::elements_in(ty) == Some(1)) {
            return None;
        }
        let holds = |orders: &[i64]| {
            let order = operand(0)?.order(&operand(1)?)?;
            Some(Number { value: orders.contains(&order.value).into(), ..order })
        };
        let number = match op.opcode() {
            tosa::ADD => operand(0)?.plus(&operand(1)?, 1),
            tosa::SUB => operand(0)?.plus(&operand(1)?, -1),
            tosa::EQUAL => holds(&[0]),
            tosa::GREATER => holds(&[1]),
            tosa::GREATER_EQUAL => holds(&[0, 1]),
            tosa::LOGICAL_NOT => Number::from(1).plus(&operand(0)?, -1),
            tosa::LOGICAL_AND => operand(0)?.times(&operand(1)?),
            tosa::RESHAPE | tosa::IDENTITY => operand(0),
            _ => i64::try_from(op.result(0).constant_int()?).ok().map(Number::from),
        };
        number.filter(|number| ty.element().wrap(number.value.into()) == number.value.into())
    }

    fn selected(&self, op: OpView) -> Option<Known> {
        let condition = self.number(op.operand(0).id)?;
        match self.get(op.operand(if condition.value != 0 { 1 } else { 2 }).id) {
            Known::Number(chosen) => chosen.clone().plus(&condition, 0).map(Known::Number),
            // Only a number can say for how long it holds.
            chosen => condition.trends.is_empty().then(|| chosen.clone()),
        }
    }

    fn inserted(&self, op: OpView) -> Known {
        let overlaps = |other: OpView| position(op).iter().zip(position(other)).all(|(ours, theirs)| ours == theirs);
        let mut members = match self.get(op.operand(0).id) {
            Known::Members(members) if members.len() < MOST_MEMBERS => members.to_vec(),
            _ => Vec::new(),
        };
        members.retain(|&(other, _)| !overlaps(op.module.op(other)));
        members.push((op.id, self.get(op.operand(1).id).clone()));
        Known::Members(members.into())
    }

    fn integer(&self, op: OpView, opcode: Opcode) -> Option<Number> {
        let (operand, ty) = (|index| self.number(op.operand(index).id), op.result(0).ty());
        let bits = |number: &Number| Int::new(number.value.into(), op.operand(0).ty().width().unwrap_or(64));
        match opcode {
            llvm::ZERO => Some(0.into()),
            _ if op.has(Traits::CONSTANT) => i64::try_from(op.result(0).constant_int()?).ok().map(Number::from),
            affine::APPLY | affine::MIN => self.extreme(&Applied::of(op)?, -1),
            affine::MAX => self.extreme(&Applied::of(op)?, 1),
            memref::DIM | tensor::DIM => {
                let axis = operand(1)?.held();
                self.size(op.operand(0), usize::try_from(axis.value).ok()?)?.plus(&axis, 0)
            }
            // The address of an element after null is how a size in bytes is spelled.
            llvm::GETELEMENTPTR if let [index] = llvm::gep_indices(op).collect::<Vec<_>>()[..] => {
                let size = bytes::of_element(op.attr("elem_type").and_then(Attr::as_type)?)?;
                let index = match index {
                    GepIndex::Constant(number) => i64::from(number).into(),
                    GepIndex::Dynamic(value) => self.number(value)?,
                };
                operand(0)?.plus(&index, i64::try_from(size).ok()?)
            }
            tensor::EXTRACT => operand(0),
            arith::CMPI => self.compared(op),
            arith::INDEX_CAST | arith::EXTSI | arith::TRUNCI | index::CASTS | CAST => {
                operand(0).filter(|_| *op.operand(0).ty() != Type::I1)
            }
            arith::INDEX_CASTUI | arith::EXTUI | index::CASTU => {
                operand(0).map(|it| if it.is_natural() { it } else { it.held() }).filter(Number::is_natural)
            }
            arith::ADDI | index::ADD => operand(0)?.plus(&operand(1)?, 1),
            arith::SUBI | index::SUB => operand(0)?.plus(&operand(1)?, -1),
            arith::MULI | index::MUL => operand(0)?.times(&operand(1)?),
            arith::MINSI if *ty != Type::I1 => operand(0)?.extreme(operand(1)?, -1),
            arith::MAXSI if *ty != Type::I1 => operand(0)?.extreme(operand(1)?, 1),
            _ => {
                let (a, b) = (operand(0)?, operand(1)?);
                let value = numeric::integer_binary(opcode.name())?(bits(&a), bits(&b))?;
                let value = if *ty == Type::Index { value as i64 } else { i64::try_from(ty.wrap(value)).ok()? };
                Number::derived(value, &a, &b)
            }
        }
    }

    fn compared(&self, op: OpView) -> Option<Number> {
        let predicate = op.case("predicate").ok()?;
        let width = op.operand(0).ty().width().unwrap_or(64);
        let holds = |a: i64, b: i64, width| {
            i64::from(numeric::compare_integers(predicate, Int::new(a.into(), width), Int::new(b.into(), width)))
        };
        match (self.get(op.operand(0).id), self.get(op.operand(1).id)) {
            (Known::Number(a), Known::Number(b))
                if width > 1 && (!predicate.starts_with('u') || a.is_natural() && b.is_natural()) =>
            {
                let order = a.order(b)?;
                Some(Number { value: holds(order.value + 1, 1, 64), ..order })
            }
            (Known::Number(a), Known::Number(b)) => Number::derived(holds(a.value, b.value, width), a, b),
            (a, b) if matches!(predicate, "eq" | "ne") => Some(holds(a.memory().is(b.memory())?.into(), 1, 64).into()),
            _ => None,
        }
    }
}

fn position<'m>(op: OpView<'m>) -> &'m [i64] {
    op.ints("position").unwrap_or(&[])
}

/// What an `llvm.extractvalue` takes from a struct, which may be a memref that was cast to its descriptor.
fn member(whole: &Known, op: OpView) -> Option<Known> {
    match (whole, position(op)) {
        (Known::Held(memory, _), [0 | 1]) => Some((*memory).into()),
        (Known::Held(_, sizes), &[3, axis]) => Some(sizes.get(usize::try_from(axis).ok()?)?.clone().into()),
        (_, wanted) => member_at(whole, op.module, wanted),
    }
}

fn member_at(whole: &Known, module: &Module, wanted: &[i64]) -> Option<Known> {
    let Known::Members(members) = whole else { return None };
    members.iter().find(|(insert, _)| position(module.op(*insert)) == wanted).map(|(_, known)| known.clone())
}
