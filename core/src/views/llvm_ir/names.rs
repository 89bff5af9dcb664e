//! What a function's values and blocks are called. A constant is called by its value.

use super::writer::refusal;
use super::{constants, spelling};
use crate::diagnostic::{Result, reason};
use crate::ir::{Block, OpView, Value, ValueView};
use crate::stages::Constants;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Names {
    values: FxHashMap<Value, String>,
    blocks: FxHashMap<Block, usize>,
}

impl Names {
    /// `%12` becomes `%v12`, since LLVM allows bare numbers only in a sequence that also counts the blocks.
    pub fn of(function: OpView, blocks: &[Block], form: Constants) -> Result<Self> {
        let (module, mut names, mut numbers) = (function.module, Self::default(), 0..);
        for (index, &block) in blocks.iter().enumerate() {
            names.blocks.insert(block, index);
            let arguments = module.arguments(block).iter().copied();
            match index {
                0 => names.values.extend(arguments.zip((0..).map(|number| format!("%arg{number}")))),
                _ => names.values.extend(arguments.zip(numbers.by_ref().map(|number| format!("%v{number}")))),
            }
            for op in module.ops_in(block) {
                for (result, number) in op.results().zip(numbers.by_ref()) {
                    let constant = constants::of_op(op, form).transpose().map_err(|reason| refusal(op, reason))?;
                    names.values.insert(result.id, constant.unwrap_or_else(|| format!("%v{number}")));
                }
            }
        }
        Ok(names)
    }

    pub fn value(&self, value: ValueView) -> Result<&str> {
        self.values.get(&value.id).map(String::as_str).ok_or_else(|| reason!("{} is not of its function", value.role()))
    }

    /// `i64 %v3`.
    pub fn typed(&self, value: ValueView) -> Result<String> {
        Ok(format!("{} {}", spelling::ty(value.ty())?, self.value(value)?))
    }

    pub fn all_typed<'m>(&self, values: impl Iterator<Item = ValueView<'m>>) -> Result<String> {
        Ok(values.map(|value| self.typed(value)).collect::<Result<Vec<_>>>()?.join(", "))
    }

    pub fn block(&self, block: Block) -> Result<String> {
        let number = self.blocks.get(&block).ok_or_else(|| reason!("it branches out of its function"))?;
        Ok(format!("bb{number}"))
    }
}
