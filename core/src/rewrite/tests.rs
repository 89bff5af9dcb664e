//! What the rewriter and the drivers promise to rules.

use super::{
    Greedy, Legality, LogDetail, Rewriter, Rewritten, Rule, Rules, Settings, TypeConversion, TypeConverter, convert,
    rewrite_greedily, rule,
};
use crate::diagnostic::{Result, refuse};
use crate::dialects::{GRAMMAR, arith, scf, verify};
use crate::ir::{Module, Op, OpView, Type};
use crate::text::{ParseOptions, parse};

const SOURCE: &str = "
    func.func @f(%c: i1, %x: i32, %y: i32) -> i32 {
      %0 = arith.subi %x, %y : i32
      %1 = arith.subi %0, %x : i32
      %2 = scf.if %c -> i32 { scf.yield %1 : i32 } else { scf.yield %y : i32 }
      return %2 : i32
    }";

type Driver = fn(&mut Rewriter, Op, &Rules) -> Result;

const GREEDY: Driver = |rw, root, rules| rewrite_greedily(rw, root, rules, Greedy::default()).map(drop);

const WIDENING: Driver = |rw, root, rules| {
    const TO_I64: TypeConverter = TypeConverter::new(|ty| (*ty == Type::I32).then_some(Type::I64));
    let legality = |op: OpView| if TO_I64.changes_op(op) { Legality::Tolerated } else { Legality::Legal };
    convert(rw, root, rules, &TO_I64, &legality).map_err(|mut left| left.remove(0).reason.unwrap())
};

fn run(driver: Driver, rule: &'static Rule) -> Result<Module> {
    let module = parse(SOURCE, 0..SOURCE.len(), &GRAMMAR, ParseOptions::default()).module.unwrap();
    let root = module.root;
    let mut rw = Rewriter::new(module, Settings::default(), false, LogDetail::Least);
    let outcome = driver(&mut rw, root, &Rules::new([rule]));
    let (finished, outcome) = rw.finish(outcome);
    outcome.and_then(|()| verify(&finished.module)).map(|()| finished.module)
}

/// The ops of the function, each with the type of its result.
fn body(module: &Module) -> Vec<String> {
    let ops = module.op(module.root).children().flat_map(OpView::children);
    ops.map(|op| format!("{} {}", op.name(), op.result(0).ty())).collect()
}

#[test]
fn what_a_rule_made_before_it_declined_is_taken_back() {
    fn builds(rw: &mut Rewriter, op: Op) -> Rewritten {
        let operands = rw.view(op).operand_ids();
        let sum = rw.op(arith::ADDI).operands(&operands).result(&Type::I32).build();
        rw.set_operand(sum, 0, operands[1]);
        refuse!("it has second thoughts")
    }
    for driver in [GREEDY, WIDENING] {
        let module = run(driver, &const { rule!(builds, [arith::SUBI], "") }).unwrap();
        assert_eq!(body(&module), ["arith.subi i32", "arith.subi i32", "scf.if i32", "func.return none"]);
    }
}

#[test]
fn a_rule_that_changes_older_ops_and_then_declines_is_an_internal_error() {
    fn swaps(rw: &mut Rewriter, op: Op) -> Rewritten {
        rw.set_operand(op, 0, rw.view(op).operand(1).id);
        refuse!("it has second thoughts")
    }
    fn empties(rw: &mut Rewriter, op: Op) -> Rewritten {
        rw.move_region(rw.view(op).regions()[0]);
        refuse!("it has second thoughts")
    }
    const FAULTY: &[Rule] = &[rule!(swaps, [arith::SUBI], ""), rule!(empties, [scf::IF], "")];
    for (driver, rule) in
        [GREEDY, WIDENING].into_iter().flat_map(|driver| FAULTY.iter().map(move |rule| (driver, rule)))
    {
        let error = run(driver, rule).err().unwrap();
        assert!(error.message().starts_with(&format!("internal error: the rule {} changed", rule.name)), "{error:?}");
    }
}

#[test]
fn casts_stand_only_where_converted_ops_meet_others() {
    fn widens(rw: &mut Rewriter, op: Op, conversion: &mut TypeConversion) -> Rewritten {
        let operands: Vec<_> =
            rw.view(op).operand_ids().into_iter().map(|value| conversion.target(rw, value)).collect();
        let difference = rw.op(arith::SUBI).operands(&operands).result(&Type::I64).value();
        rw.replace(op, &[difference])
    }
    let module = run(WIDENING, &const { rule!(Converting(widens), [arith::SUBI], "") }).unwrap();
    let (to_target, to_source) = ("builtin.unrealized_conversion_cast i64", "builtin.unrealized_conversion_cast i32");
    assert_eq!(
        body(&module),
        [to_target, to_target, "arith.subi i64", "arith.subi i64", to_source, "scf.if i32", "func.return none"]
    );
}
