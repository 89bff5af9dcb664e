//! The function that decides, when the program runs, which of several buffers to free; and calls of it.
//!
//! Comparing each pair in place would take code that grows with the square of their number.

use crate::diagnostic::Result;
use crate::dialects::{func, memref};
use crate::ir::{Attr, Container, DYNAMIC, Op, Shaped, Type, Value};
use crate::known_faults::LISTED_TWICE_LEAKS;
use crate::passes::buffers::aliases::Origins;
use crate::passes::build::arith;
use crate::passes::build::ownership::{Dealloc, Owned, counted_loop, truth, when};
use crate::rewrite::{Point, Rewriter};
use std::cell::OnceCell;

const NAME: &str = "dealloc_helper";

pub fn list_type(length: i64, element: &Type) -> Type {
    Shaped::new(Container::MemRef, Some(vec![length]), element.clone()).into()
}

pub fn address(rw: &mut Rewriter, buffer: Value) -> Value {
    arith::cast(rw, memref::EXTRACT_ALIGNED_POINTER_AS_INDEX, buffer, &Type::Index)
}

pub fn free(rw: &mut Rewriter, buffer: Value) {
    rw.op(memref::DEALLOC).operands(&[buffer]).build();
}

pub fn store(rw: &mut Rewriter, value: Value, list: Value, position: Value) {
    rw.op(memref::STORE).operands(&[value, list, position]).build();
}

fn load(rw: &mut Rewriter, list: Value, position: Value) -> Value {
    let element = rw.value(list).element().clone();
    rw.op(memref::LOAD).operands(&[list, position]).result(&element).value()
}

/// Adds the function to the end of a symbol table, and gives its name.
pub fn define(rw: &mut Rewriter, table: Op) -> Result<String> {
    let name = rw.unused_symbol(table, NAME);
    let lists = [Type::Index, Type::Index, Type::I1, Type::I1, Type::I1].map(|element| list_type(DYNAMIC, &element));
    let body = rw.region(&lists, |rw, lists| decide(rw, [0, 1, 2, 3, 4].map(|position| lists[position])))?;
    rw.at(Point { block: rw.view(table).body(0)?, before: None }, |rw| {
        let function = rw.op(func::FUNC).attr("sym_name", Attr::string(&name));
        let function = function.attr("function_type", Attr::Type(Type::function(lists.to_vec(), Vec::new())));
        function.attr("sym_visibility", Attr::string("private")).region(body).build()
    });
    Ok(name)
}

/// A buffer is to be freed if its condition holds, and neither a retained nor an earlier one has its address.
fn decide(rw: &mut Rewriter, [freed, retained, conditions, to_free, now_owned]: [Value; 5]) -> Result {
    let [zero, one] = [0, 1].map(|number| arith::index(rw, number));
    let [yes, no] = [true, false].map(|value| truth(rw, value));
    let [freed_count, retained_count] =
        [freed, retained].map(|list| rw.op(memref::DIM).operands(&[list, zero]).result(&Type::Index).value());
    let and_differs = |rw: &mut Rewriter, so_far, a, b| {
        let differs = arith::compare(rw, "ne", a, b);
        Ok(vec![arith::apply(rw, arith::ANDI, &[so_far, differs])])
    };
    counted_loop(rw, [zero, retained_count, one], &[], |rw, position, _| {
        store(rw, no, now_owned, position);
        Ok(Vec::new())
    })?;
    counted_loop(rw, [zero, freed_count, one], &[], |rw, position, _| {
        let [own, condition] = [freed, conditions].map(|list| load(rw, list, position));
        let is_let_go = counted_loop(rw, [zero, retained_count, one], &[yes], |rw, other, so_far| {
            let kept = load(rw, retained, other);
            let is_same = arith::compare(rw, "eq", kept, own);
            when(rw, is_same, |rw| {
                let before = load(rw, now_owned, other);
                let after = arith::apply(rw, arith::ORI, &[before, condition]);
                store(rw, after, now_owned, other);
            })?;
            and_differs(rw, so_far[0], kept, own)
        })?;
        let is_let_go = rw.view(is_let_go).result_ids();
        let is_first = counted_loop(rw, [zero, position, one], &is_let_go, |rw, other, so_far| {
            let earlier = load(rw, freed, other);
            and_differs(rw, so_far[0], earlier, own)
        })?;
        let is_due = arith::apply(rw, arith::ANDI, &[rw.view(is_first).result(0).id, condition]);
        store(rw, is_due, to_free, position);
        Ok(Vec::new())
    })?;
    rw.op(func::RETURN).build();
    Ok(())
}

/// For each buffer, whether its condition may fail while that of a later one with the same memory holds. The function
/// frees only the first with an address, so it must not be told the address of such a one.
fn may_hide_later(rw: &Rewriter, owned: &[Owned]) -> Vec<bool> {
    let known = |one: &Owned| rw.value(one.condition).constant_int().map(|truth| truth != 0);
    let origins: Vec<_> = owned.iter().map(|_| OnceCell::new()).collect();
    let origins = |at: usize| origins[at].get_or_init(|| Origins::of(rw.value(owned[at].buffer)));
    let hides = |first: usize, later: usize| {
        let may_differ = owned[first].condition != owned[later].condition && known(&owned[later]) != Some(false);
        may_differ && origins(first).may_meet(origins(later))
    };
    let may_hide = |at: usize| known(&owned[at]) != Some(true) && (at + 1..owned.len()).any(|later| hides(at, later));
    (0..owned.len()).map(may_hide).collect()
}

/// Hands the function the addresses and conditions in lists, and frees what it says. Gives the deallocation's results.
pub fn call(rw: &mut Rewriter, name: &str, Dealloc { owned, retained }: &Dealloc) -> Result<Vec<Value>> {
    let list = |rw: &mut Rewriter, length: usize, element: Type| {
        rw.op(memref::ALLOC).segments(&[&[], &[]]).result(&list_type(length as i64, &element)).value()
    };
    let of_any_length = |rw: &mut Rewriter, list: Value| {
        let ty = list_type(DYNAMIC, rw.value(list).element());
        arith::cast(rw, memref::CAST, list, &ty)
    };
    let put = |rw: &mut Rewriter, value, list, position: usize| {
        let position = arith::index(rw, position as i64);
        store(rw, value, list, position);
    };
    let put_address = |rw: &mut Rewriter, buffer, list, position| {
        let address = address(rw, buffer);
        put(rw, address, list, position);
    };
    let get = |rw: &mut Rewriter, list, position: usize| {
        let position = arith::index(rw, position as i64);
        load(rw, list, position)
    };

    let [freed, conditions] = [Type::Index, Type::I1].map(|element| list(rw, owned.len(), element));
    let kept = list(rw, retained.len(), Type::Index);
    for (position, (one, may_hide)) in owned.iter().zip(may_hide_later(rw, owned)).enumerate() {
        let mut address = address(rw, one.buffer);
        if may_hide && !rw.reproduce(&LISTED_TWICE_LEAKS) {
            let nowhere = arith::index(rw, 0);
            address = rw.op(arith::SELECT).operands(&[one.condition, address, nowhere]).result(&Type::Index).value();
        }
        put(rw, address, freed, position);
    }
    owned.iter().enumerate().for_each(|(position, one)| put(rw, one.condition, conditions, position));
    retained.iter().enumerate().for_each(|(position, &buffer)| put_address(rw, buffer, kept, position));
    let [any_freed, any_conditions, any_kept] = [freed, conditions, kept].map(|list| of_any_length(rw, list));
    let [to_free, now_owned] = [owned.len(), retained.len()].map(|length| list(rw, length, Type::I1));
    let answers = [to_free, now_owned].map(|list| of_any_length(rw, list));
    let call = rw.op(func::CALL).attr("callee", Attr::symbol(name));
    call.operands(&[any_freed, any_kept, any_conditions]).operands(&answers).build();

    for (position, one) in owned.iter().enumerate() {
        let is_due = get(rw, to_free, position);
        when(rw, is_due, |rw| free(rw, one.buffer))?;
    }
    let results = (0..retained.len()).map(|position| get(rw, now_owned, position)).collect();
    [freed, kept, conditions, to_free, now_owned].into_iter().for_each(|list| free(rw, list));
    Ok(results)
}
