//! The kinds of message. docs/reference/diagnostics.md is made from this list.
//!
//! Most refusals name no code. They get that of the work during which they arose, from whoever started that work, and a
//! check that knows better names its own.

use serde::{Deserialize, Serialize};

macro_rules! codes {
    ($($variant:ident = $name:literal: $meaning:literal,)+) => {
        /// What kind of mistake or event a message is about. Its wording may change between releases, and its code stays.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] #[serde(rename = $name)] $variant,)+
        }

        impl Code {
            /// Each code, with a sentence on what it means.
            pub(crate) const ALL: &[(Self, &str)] = &[$((Self::$variant, $meaning),)+];

            /// As the reference and JSON spell it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

codes! {
    Encoding = "encoding": "The input has bytes that are not text.",
    Syntax = "syntax": "The text does not follow MLIR's grammar, or the custom syntax of an op.",
    UnknownOp = "unknown-op": "There is no op of that name.",
    UnknownType = "unknown-type": "There is no type of that name.",
    UnknownDialect = "unknown-dialect": "Stepdown does not know an op, type or attribute that MLIR may have.",
    UndefinedValue = "undefined-value": "A value is used, and not defined where the use can see it.",
    UndefinedBlock = "undefined-block": "A branch goes to a block that its region lacks.",
    UndefinedAlias = "undefined-alias": "An alias is not defined above its use.",
    UndefinedSymbol = "undefined-symbol": "The module has no function, global or variable of that name.",
    Redefinition = "redefinition": "A value, block, alias or symbol is defined twice.",
    TypeMismatch = "type-mismatch": "Two places that must state the same type state different ones.",
    Upgraded = "upgraded": "Ops in the form of another version of LLVM were brought to that of MLIR 22.",
    CannotUpgrade = "cannot-upgrade": "An op of another version of LLVM has no counterpart in MLIR 22.",
    Arity = "arity": "An op has the wrong number of operands, results, regions or successors.",
    Attribute = "attribute": "An op lacks an attribute, or has one with a value that it does not allow.",
    TypeConstraint = "type-constraint": "An operand or a result has a kind of type that the op does not take.",
    Shape = "shape": "The ranks or sizes of an op's operands and results do not fit together.",
    ElementType = "element-type": "The element types of an op's operands and results do not fit together.",
    Structure = "structure": "A block does not end as it must, or an op stands where it may not.",
    Dominance = "dominance": "A value is used where its definition has not run.",
    InvalidOp = "invalid-op": "An op breaks another of its own rules.",
    UndefinedBehavior = "undefined-behavior": "An op is valid, and has no defined result on its constant operands.",
    Pipeline = "pipeline": "A flag, a pass or an option is wrong or missing, or was taken otherwise than it was written.",
    Unranked = "unranked": "A pass needs the rank of a tensor that has none.",
    DynamicSize = "dynamic-size": "A pass needs a size that is not known.",
    PassOrder = "pass-order": "A pass meets an op that another pass has to remove first.",
    CannotLower = "cannot-lower": "A lowering cannot rewrite an op for another reason.",
    Validation = "validation": "An op breaks the TOSA specification, or needs more than the target has.",
    Pass = "pass": "Any other message of a pass.",
    KnownFault = "known-fault": "Stepdown gave the right result where MLIR 22 gives a wrong one.",
    CannotRun = "cannot-run": "An op cannot run on these inputs.",
    Race = "race": "Two turns of a parallel loop reach one element, and one of them writes it.",
    WrongResult = "wrong-result": "Check found a stage that computes something else than the input does.",
    ElidedWeights = "elided-weights": "Seeded values stand in for constants whose elements the input leaves out.",
    Leak = "leak": "A run ends with a buffer that was neither freed nor returned.",
    Expectation = "expectation": "Under --verify-diagnostics, whether the messages are those that the comments expect.",
    Limit = "limit": "The input is past one of Stepdown's limits.",
    Internal = "internal": "A pass left invalid IR, which is a bug in Stepdown.",
    Other = "other": "The message is about a file or a request, and not about the module or the pipeline.",
}
