//! The crashes of `mlir-opt` that Stepdown starts from, and two of its miscompiles, each on an input of our own with the same fault.

use stepdown_core::engine::check::Given;
use stepdown_core::engine::link::State;

use crate::catalog::Example;

pub struct Crash {
    pub example: Example,
    /// What went wrong in MLIR, and why.
    pub cause: &'static str,
    /// What a compiler should do instead.
    pub right: &'static str,
    /// In LLVM's tracker.
    pub issue: Option<u32>,
    /// For a miscompile, values of the argument on which Check catches it.
    pub wrong_on: Option<&'static str>,
}

impl Crash {
    /// A miscompile opens as MLIR 22, with the values that show it.
    pub fn set_up(&self, state: &mut State) {
        if let Some(values) = self.wrong_on {
            state.options.as_mlir_22 = true;
            state.inputs.given.insert(0, Given::Typed(values.into()));
        }
    }
}

pub const CRASHES: &[Crash] = &[
    Crash {
        example: Example {
            title: "Unranked reduction",
            summary: "tosa-to-linalg assumed a ranked result",
            file: "crashes/unranked_reduction.mlir",
            pipeline: "builtin.module(func.func(tosa-to-linalg))",
        },
        cause: "tosa-to-linalg took a reduction’s result for a ranked tensor without checking, and this one is unranked.",
        right: "Say so, name the type that the result must have, and offer tosa-infer-shapes first.",
        issue: Some(131085),
        wrong_on: None,
    },
    Crash {
        example: Example {
            title: "Function pass on a module",
            summary: "linalg-detensorize assumed a function",
            file: "crashes/function_pass_on_module.mlir",
            pipeline: "--linalg-detensorize=aggressive-mode",
        },
        cause: "linalg-detensorize took the op that it ran on for a function. Given as a flag, it ran on the module.",
        right: "Run it on each function, and say so. There is nothing to detensorize here, so the module stays as it is.",
        issue: Some(61845),
        wrong_on: None,
    },
    Crash {
        example: Example {
            title: "Division by zero",
            summary: "A folder divided by a constant 0",
            file: "crashes/division_by_zero.mlir",
            pipeline: "--tosa-to-arith",
        },
        cause: "A conversion folds the ops that it meets, so the compiler itself divided these constants, and by zero.",
        right: "Leave the division unfolded, warn that its divisor is zero, and convert the constants.",
        issue: Some(118268),
        wrong_on: None,
    },
    Crash {
        example: Example {
            title: "Quantized convolution",
            summary: "A decomposition met quantized elements",
            file: "crashes/quantized_convolution.mlir",
            pipeline: "--tosa-optional-decompositions",
        },
        cause: "Decomposing a padded 1×1 convolution took its quantized elements for plain numbers. Nothing had noticed \
                that the result’s type is wrong too.",
        right: "Refuse the result’s type, and give the sizes that the padding makes. With those, the pass succeeds.",
        issue: Some(116353),
        wrong_on: None,
    },
    Crash {
        example: Example {
            title: "Slice without sizes",
            summary: "tosa-to-tensor trusted start and size",
            file: "crashes/empty_slice.mlir",
            pipeline: "--tosa-to-tensor",
        },
        cause: "tosa-to-tensor counted on a start and a size for each axis of the input, and this slice has none.",
        right: "Refuse the op before any pass runs: start and size must have as many entries as the input’s rank.",
        issue: None,
        wrong_on: None,
    },
    Crash {
        example: Example {
            title: "Maximum of a masked row",
            summary: "No crash, but a wrong result from tosa-to-linalg",
            file: "crashes/masked_maximum.mlir",
            pipeline: "builtin.module(func.func(tosa-to-linalg))",
        },
        cause: "MLIR 22 starts its search for a maximum at the lowest finite float, which beats a row that is all -inf.",
        right: "Start at -inf. Turn As MLIR 22 off, and check again.",
        issue: None,
        wrong_on: Some("[[0.5, 2, -inf], [-inf, -inf, -inf]]"),
    },
    Crash {
        example: Example {
            title: "Double negation",
            summary: "No crash, but a wrong result from a folder",
            file: "crashes/double_negation.mlir",
            pipeline: "builtin.module(canonicalize)",
        },
        cause: "MLIR 22 folds two negations away. But the first saturates -128 to 127, so the second gives -127.",
        right: "Keep both negations. Turn As MLIR 22 off, and check again.",
        issue: None,
        wrong_on: Some("5, -128, 127, 0"),
    },
];
