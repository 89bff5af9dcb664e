//! Verifying only what was edited finds each way in which an edit can break an op that it did not touch.

use super::{verify, verify_edits};
use crate::dialects::GRAMMAR;
use crate::ir::{Attr, Dense, Module, Op, OpView, Type};
use crate::text::{ParseOptions, parse};

const SOURCE: &str = r#"
    func.func private @callee(i32) attributes {callee}
    func.func @loops(%n: index, %x: i32, %wide: i64, %buffer: memref<8xi32>) {
      %one = arith.constant {one} 1 : index
      %sum = arith.addi %x, %x {sum} : i32
      %carried = scf.for %i = %one to %n step %one iter_args(%a = %x) -> i32 {
        %inner = arith.muli %sum, %a {inner} : i32
        func.call @callee(%inner) : (i32) -> ()
        scf.yield {yield} %inner : i32
      } {loop}
      affine.for %i = 0 to 4 {
        %counted = arith.addi %i, %i {counted} : index
        %first = affine.apply affine_map<(d0) -> (d0 + 1)>(%i) {first}
        %second = affine.apply affine_map<(d0) -> (d0 + 1)>(%first)
        %loaded = affine.load %buffer[%second] : memref<8xi32>
      }
      return
    }
    func.func @shapes(%t: tensor<6xf32>) -> tensor<2x3xf32> {
      %shape = tosa.const_shape {shape, values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
      %r = tosa.reshape %t, %shape : (tensor<6xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
      return %r : tensor<2x3xf32>
    }
    func.func @branches(%c: i1) -> i1 {
      cf.br ^first {jump}
    ^first:
      %both = arith.andi %c, %c : i1
      cf.br ^second {onward}
    ^second:
      cf.br ^third(%c : i1)
    ^third(%given: i1):
      %last = arith.ori %both, %c {last} : i1
      return %last : i1
    }"#;

/// The op with that unit attribute.
fn marked<'m>(module: &'m Module, mark: &str) -> OpView<'m> {
    module.preorder(module.root).into_iter().map(|op| module.op(op)).find(|op| op.attr(mark).is_some()).unwrap()
}

#[track_caller]
fn assert_found(mark: &str, edit: fn(&mut Module, Op)) {
    let mut module = parse(SOURCE, 0..SOURCE.len(), &GRAMMAR, ParseOptions::default()).module.unwrap();
    verify(&module).unwrap();
    module.forget_edits();
    let op = marked(&module, mark).id;
    edit(&mut module, op);
    assert_eq!(verify_edits(&module).unwrap_err().message(), verify(&module).unwrap_err().message());
}

fn move_before(module: &mut Module, op: Op, mark: &str) {
    let (before, block) = (marked(module, mark).id, marked(module, mark).block().unwrap());
    module.detach(op);
    module.insert(op, block, Some(before));
}

fn set_attr(module: &mut Module, op: Op, name: &'static str, attr: Attr) {
    let mut attrs = module.op(op).attrs().clone();
    attrs.set(name, attr);
    module.set_attrs(op, attrs);
}

#[test]
fn the_users_of_an_edited_op_are_checked() {
    assert_found("sum", Module::erase);
    assert_found("sum", |module, sum| move_before(module, sum, "yield"));
    assert_found("shape", |module, shape| {
        let sizes = Dense::from_i64s(Type::tensor(&[2], &Type::Index), &[3, 2]);
        set_attr(module, shape, "values", sizes.into());
    });
}

#[test]
fn an_op_with_another_operand_is_checked() {
    assert_found("sum", |module, sum| {
        let (used, later) = (module.op(sum).operand_uses().next().unwrap(), marked(module, "loop").result(0).id);
        module.redirect(used, later);
    });
    assert_found("yield", |module, end| module.set_operands(end, &[]));
}

#[test]
fn the_block_around_an_edit_is_checked() {
    assert_found("yield", Module::erase);
    assert_found("loop", |module, last| {
        let block = module.op(last).block().unwrap();
        module.detach(last);
        module.insert(last, block, None);
    });
}

#[test]
fn the_branches_to_an_edited_block_are_checked() {
    assert_found("last", |module, last| {
        module.set_type(module.arguments(module.op(last).block().unwrap())[0], Type::I32);
    });
    assert_found("last", |module, last| module.remove_arguments(module.op(last).block().unwrap(), |_| true));
}

#[test]
fn the_uses_beyond_an_edited_branch_are_checked() {
    assert_found("jump", |module, jump| {
        let second = marked(module, "onward").successors()[0];
        module.set_successors(jump, &[second]);
    });
}

#[test]
fn ops_that_look_far_are_always_checked() {
    assert_found("callee", Module::erase);
    assert_found("first", |module, first| {
        let (used, counted) = (module.op(first).operand_uses().next().unwrap(), marked(module, "counted").result(0).id);
        module.redirect(used, counted);
    });
}
