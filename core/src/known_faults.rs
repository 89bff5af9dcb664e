//! The wrong results of MLIR 22 that we know of. By default Stepdown is right and says so; `--as-mlir-22` repeats them.

use crate::diagnostic::{Code, Reason};

/// One way in which MLIR 22 miscompiles.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    pub name: &'static str,
    pub mlir_22: &'static str,
    pub right: &'static str,
    pub why: &'static str,
}

pub static FINITE_EXTREME: Fault = Fault {
    name: "finite-extreme",
    mlir_22: "starts a search for the largest or smallest float from the furthest finite value",
    right: "starts it from infinity",
    why: "where every element is infinite, the finite starting value would win although it is no element",
};

pub static POOL_OF_NANS: Fault = Fault {
    name: "pool-of-nans",
    mlir_22: "starts max pooling that ignores NaNs from the lowest finite value",
    right: "starts it from NaN",
    why: "a window of only NaNs must give NaN, and one of only -infinity must give -infinity",
};

pub static NUMBER_AMONG_NANS: Fault = Fault {
    name: "number-among-nans",
    mlir_22: "starts an argmax that ignores NaNs from the lowest finite value",
    right: "starts it from NaN",
    why: "any number, even -infinity, must win over the NaNs before it",
};

pub static CHANNELS_OF_THE_INPUT: Fault = Fault {
    name: "channels-of-the-input",
    mlir_22: "takes a convolution's dynamic number of output channels from its input",
    right: "takes it from the weight",
    why: "there is one output channel for each filter, however many channels the input has",
};

pub static STORE_LOSES_TENSOR: Fault = Fault {
    name: "store-loses-tensor",
    mlir_22: "bufferizes a store to a global as if it wrote the stored tensor and did not read it",
    right: "treats it as a read",
    why: "the global could be filled from a new buffer that nothing has written, or from one that was overwritten",
};

pub static LOAD_SHARES_GLOBAL: Fault = Fault {
    name: "load-shares-global",
    mlir_22: "leaves a loaded tensor in its global's buffer, although a store follows",
    right: "copies it",
    why: "the store would change a tensor that was loaded before it",
};

pub static WRONG_AXIS_DROPPED: Fault = Fault {
    name: "wrong-axis-dropped",
    mlir_22: "goes by strides alone to tell which axes of size 1 a subview drops",
    right: "also goes by the sizes of its result",
    why: "where strides are equal or dynamic, an index would move along the wrong axis of the buffer under the view",
};

pub static STRIDE_OF_ONE_ELEMENT: Fault = Fault {
    name: "stride-of-one-element",
    mlir_22: "gives merged axes the stride of the last, although its dynamic size may be 1",
    right: "then takes the stride of the axis before",
    why: "an axis of one element may have any stride, which says nothing of how far apart the merged elements are",
};

pub static WRITE_AFTER_BRANCH: Fault = Fault {
    name: "write-after-branch",
    mlir_22: "lets a later block overwrite the buffer of an earlier block's argument that is still needed",
    right: "copies it first",
    why: "whatever reads the argument afterwards would see the new elements",
};

pub static LOOP_SHARES_BUFFER: Fault = Fault {
    name: "loop-shares-buffer",
    mlir_22: "hands a loop's next round a buffer that another tensor uses too",
    right: "hands on a copy",
    why: "the next round writes to that buffer, and so would change both tensors",
};

pub static FREED_WHILE_HELD: Fault = Fault {
    name: "freed-while-held",
    mlir_22: "frees a buffer after the last use of its views, although it was stored, cast or its address taken",
    right: "leaves its deallocation where it is",
    why: "the memory may still be read through what holds it",
};

pub static CLONE_OUTLIVES_SOURCE: Fault = Fault {
    name: "clone-outlives-source",
    mlir_22: "uses a buffer in place of its clone, although a region or a bufferization.dealloc may free one first",
    right: "keeps the clone",
    why: "the other would be read after its memory was freed",
};

pub static RETAINED_TWICE: Fault = Fault {
    name: "retained-twice",
    mlir_22: "refuses to free a buffer that a branch hands on while a later block also uses it by its own name",
    right: "frees it",
    why: "the branch gives two conditions for the buffer, but they are always equal",
};

pub static OUT_PARAM_LOSES_CLONE: Fault = Fault {
    name: "out-param-loses-clone",
    mlir_22: "replaces a returned clone by the caller's new buffer, and copies nothing",
    right: "keeps the clone, and copies it there",
    why: "the caller would read a buffer that nothing has written",
};

pub static OUT_PARAM_SHARED: Fault = Fault {
    name: "out-param-shared",
    mlir_22: "replaces a returned allocation by the caller's buffer, although another may need that buffer meanwhile",
    right: "keeps the allocation, and copies it at the return",
    why: "two buffers that are alive together would overwrite each other",
};

pub static HOISTED_BUFFER_IS_FREED: Fault = Fault {
    name: "hoisted-buffer-is-freed",
    mlir_22: "moves an allocation out of a loop that frees it",
    right: "leaves it in the loop",
    why: "the second round would use a freed buffer, and free it again",
};

pub static HOISTED_BUFFER_RACES: Fault = Fault {
    name: "hoisted-buffer-races",
    mlir_22: "moves an allocation out of an affine.parallel",
    right: "leaves it in the loop",
    why: "turns that run at once would share the buffer",
};

pub static HOISTED_BUFFER_IS_SHARED: Fault = Fault {
    name: "hoisted-buffer-is-shared",
    mlir_22: "moves an allocation out of a loop of branches that hands its buffer on",
    right: "leaves it in the loop",
    why: "a round would overwrite the buffer that it got from the round before",
};

pub static STACK_BUFFER_ESCAPES: Fault = Fault {
    name: "stack-buffer-escapes",
    mlir_22: "puts a buffer on the stack although a view of it is freed, or it may outlive its scope",
    right: "leaves it on the heap",
    why: "memory on the stack cannot be freed, and is gone when its scope ends",
};

pub static NEGATIVE_STRIDE_IS_POISON: Fault = Fault {
    name: "negative-stride-is-poison",
    mlir_22: "promises LLVM that an address computed with a negative stride does not wrap as unsigned",
    right: "leaves that promise out",
    why: "it does wrap, so the address is poison, and LLVM may drop the access",
};

pub static RESHAPE_MISREADS_SIZES: Fault = Fault {
    name: "reshape-misreads-sizes",
    mlir_22: "takes the sizes of a reshape for a plain array of indices, whatever their type and layout",
    right: "reads them as their buffer's type says",
    why: "the sizes would be wrong, or a cast would be left that no pass removes",
};

pub static RESHAPE_IS_LEFT: Fault = Fault {
    name: "reshape-is-left",
    mlir_22: "leaves a memref.reshape in convert-to-llvm, if it reads a size that is no i64",
    right: "converts it",
    why: "the module could not be translated to LLVM IR",
};

pub static BARE_POINTER_TO_NO_GLOBAL: Fault = Fault {
    name: "bare-pointer-to-no-global",
    mlir_22: "returns the address 0xdeadbeef as the bare pointer of a global",
    right: "returns the global's address",
    why: "the caller would read memory that does not exist",
};

pub static BARE_POINTER_BEFORE_ELEMENTS: Fault = Fault {
    name: "bare-pointer-before-elements",
    mlir_22: "returns the start of an allocation as a bare pointer, although the elements may start later",
    right: "refuses to",
    why: "the caller would read the padding as elements, and it could not free a pointer to the elements",
};

pub static BARE_POINTER_IS_FREED: Fault = Fault {
    name: "bare-pointer-is-freed",
    mlir_22: "passes a buffer with an alignment as a bare pointer, although that pointer may be freed",
    right: "refuses to",
    why: "it points to the elements, which may start after the allocation does",
};

pub static DIGITS_LOST_NEAR_ZERO: Fault = Fault {
    name: "digits-lost-near-zero",
    mlir_22: "converts math.expm1 and math.log1p to exp(x) - 1 and log(1 + x)",
    right: "corrects for the rounding near 1",
    why: "a small operand would lose its digits, which these ops are there to keep: in f32, 1e-10 would give 0",
};

pub static LISTED_TWICE_LEAKS: Fault = Fault {
    name: "listed-twice-leaks",
    mlir_22: "heeds only the first condition for memory that a bufferization.dealloc lists twice",
    right: "frees it if any of them holds",
    why: "memory that is listed first as borrowed and then as owned would never be freed",
};

pub static BUFFER_WRITTEN_EARLY: Fault = Fault {
    name: "buffer-written-early",
    mlir_22: "computes a tensor in the buffer that it is later put into",
    right: "keeps the empty tensor",
    why: "the buffer is used in between, or the op that writes to it may not run",
};

pub static RESIZE_ROUNDS_TO_ZERO: Fault = Fault {
    name: "resize-rounds-to-zero",
    mlir_22: "rounds a negative position of an integer resize towards zero",
    right: "rounds it down",
    why: "rounding towards zero leaves a negative weight, so the first row and column extrapolate past the edge pixel",
};

pub static RESIZE_WEIGHS_NEGATIVELY: Fault = Fault {
    name: "resize-weighs-negatively",
    mlir_22: "blends floats with a negative weight where a resize starts before the first pixel",
    right: "keeps the weights between 0 and 1",
    why: "the weights still add up to 1, but an infinite or very large edge pixel becomes NaN",
};

pub static RESCALE_LOSES_FACTOR: Fault = Fault {
    name: "rescale-loses-factor",
    mlir_22: "puts an empty tensor for a rescale's constant multiplier or shift when the other one is not a constant",
    right: "keeps the constant",
    why: "the lowered loop would read its factor from a tensor that has no elements",
};

pub static ARGMAX_LOSES_NAN_MODE: Fault = Fault {
    name: "argmax-loses-nan-mode",
    mlir_22: "drops nan_mode = IGNORE from an argmax whose result it narrows to i32",
    right: "keeps it",
    why: "without it, a NaN would count as the largest element",
};

pub static FUSED_PAST_ACCESS: Fault = Fault {
    name: "fused-past-access",
    mlir_22: "fuses two nests although an op between them reaches their memory, as a copy into a view does",
    right: "leaves them apart",
    why: "the op would run on the wrong side of one of them: a padded convolution would read nothing but padding",
};

pub static FUSED_OUT_OF_ORDER: Fault = Fault {
    name: "fused-out-of-order",
    mlir_22: "fuses two nests without regard to other names of a buffer, or to the second overwriting what the first reads",
    right: "leaves them apart",
    why: "an iteration could find an element already overwritten, or not yet written",
};

pub static SLICE_IS_NOT_SEPARATE: Fault = Fault {
    name: "slice-is-not-separate",
    mlir_22: "repeats or reorders the iterations of a nest that it fuses, even if they read what that nest writes",
    right: "leaves the nest where it is",
    why: "an update in place could be made twice, or before the one that it builds on",
};

pub static FUSION_DROPS_ELEMENTS: Fault = Fault {
    name: "fusion-drops-elements",
    mlir_22: "erases a nest or shrinks a buffer when it fuses, even if elements that are still read go missing",
    right: "leaves the nests apart",
    why: "a consumer that reads every other element, or only a diagonal, does not compute the rest",
};

pub static INTERCHANGE_BEFORE_FUSION: Fault = Fault {
    name: "interchange-before-fusion",
    mlir_22: "reorders the loops of a nest before fusing, without regard to other names of a buffer or to other ops",
    right: "keeps their order",
    why: "an iteration could run before the one whose result it reads",
};

/// Every row above, for the manual.
pub static FAULTS: &[&Fault] = &[
    &FINITE_EXTREME,
    &POOL_OF_NANS,
    &NUMBER_AMONG_NANS,
    &CHANNELS_OF_THE_INPUT,
    &STORE_LOSES_TENSOR,
    &LOAD_SHARES_GLOBAL,
    &WRITE_AFTER_BRANCH,
    &LOOP_SHARES_BUFFER,
    &WRONG_AXIS_DROPPED,
    &STRIDE_OF_ONE_ELEMENT,
    &FREED_WHILE_HELD,
    &RETAINED_TWICE,
    &OUT_PARAM_LOSES_CLONE,
    &OUT_PARAM_SHARED,
    &HOISTED_BUFFER_IS_FREED,
    &HOISTED_BUFFER_RACES,
    &HOISTED_BUFFER_IS_SHARED,
    &STACK_BUFFER_ESCAPES,
    &NEGATIVE_STRIDE_IS_POISON,
    &RESHAPE_MISREADS_SIZES,
    &RESHAPE_IS_LEFT,
    &BARE_POINTER_TO_NO_GLOBAL,
    &BARE_POINTER_BEFORE_ELEMENTS,
    &BARE_POINTER_IS_FREED,
    &LISTED_TWICE_LEAKS,
    &BUFFER_WRITTEN_EARLY,
    &CLONE_OUTLIVES_SOURCE,
    &RESIZE_ROUNDS_TO_ZERO,
    &RESIZE_WEIGHS_NEGATIVELY,
    &RESCALE_LOSES_FACTOR,
    &ARGMAX_LOSES_NAN_MODE,
    &FLOAT_TIMES_ZERO,
    &IDENTITY_THAT_BROADCASTS,
    &DOUBLE_NEGATION,
    &CLAMP_OF_NAN,
    &FINITE_PADDING,
    &SLICE_TO_THE_END,
    &WIDENING_PRODUCT,
    &UNSIGNED_AS_SIGNED,
    &CAST_FLOAT_TO_BOOL,
    &CAST_TRUE_TO_FLOAT,
    &ANGLE_OF_ORIGIN,
    &WRITE_TO_RETURNED_CONSTANT,
    &PARTLY_WRITTEN_INIT,
    &INIT_LEFT_BEHIND,
    &SIZE_FROM_INDEX,
    &NARROW_ROUND_TRIP,
    &ROUNDED_ONCE,
    &OVERFLOW_OF_JOINED_CONSTANTS,
    &SIGN_IS_LOST,
    &TRUE_AS_MINUS_ONE,
    &UNSIGNED_BIT_AS_BOOL,
    &SIGN_OF_ZERO,
    &EXTREME_OF_ZEROS,
    &EXPANDED_CAST,
    &DIGITS_LOST_NEAR_ZERO,
    &OWN_FUNCTION_AS_LIBRARY,
    &DIVISION_BEFORE_LOOP,
    &FUSED_PAST_ACCESS,
    &FUSED_OUT_OF_ORDER,
    &SLICE_IS_NOT_SEPARATE,
    &FUSION_DROPS_ELEMENTS,
    &INTERCHANGE_BEFORE_FUSION,
    &TILES_REVERSE_DEPENDENCE,
    &PARALLEL_THROUGH_VIEWS,
    &PARALLEL_DESPITE_ELSE,
    &CLEANUP_BEFORE_START,
    &CLEANUP_CONFUSES_INITS,
    &UNROLLED_YIELD_IS_STALE,
    &HOISTED_FROM_IDLE_LOOP,
    &HOISTED_PAST_ALIAS,
    &ACCESS_BETWEEN_IS_MISSED,
    &STORED_BUFFER_IS_DROPPED,
    &FLOAT_OUT_OF_RANGE,
    &SHIFT_OF_ZERO,
    &PRODUCT_IN_32_BITS,
    &RESIZE_AS_COPY,
    &RESIZE_ROUNDS_POSITION,
    &PADDING_AS_RANK,
];

impl Fault {
    /// What the user is told where we did not follow MLIR 22.
    pub fn remark(&self) -> Reason {
        Reason::new(format!("this differs from MLIR 22, which {}; Stepdown {}", self.mlir_22, self.right))
            .coded(Code::KnownFault)
            .note(self.why)
            .or_set("--as-mlir-22 gives MLIR 22's result", "the switch “As MLIR 22” gives MLIR 22's result")
    }
}

/// The switch between MLIR 22's results and the right ones, and the faults that were met since it was last asked.
#[derive(Debug, Default)]
pub struct Faults {
    as_mlir_22: bool,
    avoided: Vec<&'static Fault>,
}

impl Faults {
    pub fn new(as_mlir_22: bool) -> Self {
        Self { as_mlir_22, avoided: Vec::new() }
    }

    /// Whether to do what MLIR 22 does. Ask only where the two results differ, since "no" earns a remark.
    pub fn reproduce(&mut self, fault: &'static Fault) -> bool {
        if !self.as_mlir_22 && !self.avoided.contains(&fault) {
            self.avoided.push(fault);
        }
        self.as_mlir_22
    }

    pub fn take_avoided(&mut self) -> Vec<&'static Fault> {
        std::mem::take(&mut self.avoided)
    }
}

pub static FLOAT_TIMES_ZERO: Fault = Fault {
    name: "float-times-zero",
    mlir_22: "folds a float product with zero to that zero",
    right: "multiplies",
    why: "NaN or infinity times zero is NaN, and a negative factor changes the sign of the zero",
};

pub static IDENTITY_THAT_BROADCASTS: Fault = Fault {
    name: "identity-that-broadcasts",
    mlir_22: "drops an op that adds zeros, subtracts zeros or multiplies by ones, even where it may broadcast",
    right: "keeps the op",
    why: "a dynamic size that is 1 at run time is stretched to the constant's size",
};

pub static DOUBLE_NEGATION: Fault = Fault {
    name: "double-negation",
    mlir_22: "cancels two negations of a narrow integer",
    right: "keeps both",
    why: "negation saturates: in i8, -128 becomes 127 and then -127",
};

pub static CLAMP_OF_NAN: Fault = Fault {
    name: "clamp-of-nan",
    mlir_22: "drops a clamp from -infinity to infinity even if it ignores NaNs",
    right: "keeps the clamp",
    why: "with nan_mode = IGNORE, a clamp turns NaN into its lower bound",
};

pub static FINITE_PADDING: Fault = Fault {
    name: "finite-padding",
    mlir_22: "merges padding with the lowest finite float into a max pool's own padding",
    right: "keeps the tosa.pad",
    why: "that value wins over -infinity and over an ignored NaN, whereas a pool's own padding never wins",
};

pub static SLICE_TO_THE_END: Fault = Fault {
    name: "slice-to-the-end",
    mlir_22: "takes a slice's size of -1 as a number when it looks through a concat or a pad",
    right: "takes it as all that is left of the axis",
    why: "the later inputs of the concat, or the padding at the end, would be lost",
};

pub static WIDENING_PRODUCT: Fault = Fault {
    name: "widening-product",
    mlir_22: "cuts a product of constants to the width of its factors",
    right: "keeps the whole product",
    why: "tosa.mul widens its factors to the result's type before it multiplies",
};

pub static UNSIGNED_AS_SIGNED: Fault = Fault {
    name: "unsigned-as-signed",
    mlir_22: "reads an unsigned integer as a signed one when it folds, widens, divides, shifts, clamps or saturates",
    right: "reads it as unsigned",
    why: "the bits that mean 200 in ui8 mean -56 in i8",
};

pub static CAST_FLOAT_TO_BOOL: Fault = Fault {
    name: "cast-float-to-bool",
    mlir_22: "folds a cast of a float to i1 by rounding it, so that 0.25 and 1.0 become false",
    right: "gives true",
    why: "only zero is cast to false",
};

pub static CAST_TRUE_TO_FLOAT: Fault = Fault {
    name: "cast-true-to-float",
    mlir_22: "folds a cast of true to a float as -1",
    right: "gives 1",
    why: "true is cast to 1 in every type",
};

pub static ANGLE_OF_ORIGIN: Fault = Fault {
    name: "angle-of-origin",
    mlir_22: "folds math.atan2 of two zeros to NaN",
    right: "gives what the op gives at run time",
    why: "IEEE 754 defines it as zero or pi, by the signs of the zeros",
};

pub static WRITE_TO_RETURNED_CONSTANT: Fault = Fault {
    name: "write-to-returned-constant",
    mlir_22: "lets a caller write to the constant or the global that a function returns",
    right: "gives the caller a buffer of its own",
    why: "the write would crash on read-only memory, or change what the next call returns",
};

pub static PARTLY_WRITTEN_INIT: Fault = Fault {
    name: "partly-written-init",
    mlir_22: "replaces an unread init by an empty tensor, even if the linalg.generic may write only a part of it",
    right: "keeps the init",
    why: "the result has the init's elements wherever nothing is written",
};

pub static INIT_LEFT_BEHIND: Fault = Fault {
    name: "init-left-behind",
    mlir_22: "makes an input of an init and writes to an empty tensor, even if the loops reach only a part of it",
    right: "keeps the init",
    why: "the result has the init's elements wherever nothing is written",
};

pub static SIZE_FROM_INDEX: Fault = Fault {
    name: "size-from-index",
    mlir_22: "works out the size of a linalg op's result by putting the loops' ranges into its index, such as i + j",
    right: "takes the size of the init",
    why: "the result is as large as its init, whichever elements the loops reach",
};

pub static NARROW_ROUND_TRIP: Fault = Fault {
    name: "narrow-round-trip",
    mlir_22: "cancels two index casts even if the type between them is narrower",
    right: "keeps both",
    why: "the first cast cuts off the high bits: by way of i8, 300 becomes 44",
};

pub static ROUNDED_ONCE: Fault = Fault {
    name: "rounded-once",
    mlir_22: "converts an integer straight to a narrow float, where the program goes by way of a wider one",
    right: "keeps both conversions",
    why: "rounding twice can give another float than rounding once",
};

pub static OVERFLOW_OF_JOINED_CONSTANTS: Fault = Fault {
    name: "overflow-of-joined-constants",
    mlir_22: "keeps nsw and nuw when it joins two constants into one that wraps around",
    right: "drops the flag",
    why: "the joined op can overflow, and so give poison, where neither of the two did",
};

pub static SIGN_IS_LOST: Fault = Fault {
    name: "sign-is-lost",
    mlir_22: "makes unsigned tensors signless and leaves their ops to read them as signed",
    right: "rewrites those ops to give the same bits as before",
    why: "the bits that mean 200 in ui8 mean -56 in i8, which compares, widens and overflows differently",
};

pub static TRUE_AS_MINUS_ONE: Fault = Fault {
    name: "true-as-minus-one",
    mlir_22: "reads true as -1 when it orders, multiplies or sums elements of i1",
    right: "reads it as 1",
    why: "true is greater than false, and is 1 in every wider type",
};

pub static UNSIGNED_BIT_AS_BOOL: Fault = Fault {
    name: "unsigned-bit-as-bool",
    mlir_22: "folds a cast of an integer to ui1 as if that were a boolean",
    right: "keeps the lowest bit",
    why: "that is what the cast gives when it is not folded",
};

pub static EXTREME_OF_ZEROS: Fault = Fault {
    name: "extreme-of-zeros",
    mlir_22: "expands arith.maximumf and arith.minimumf to a comparison, which takes the second of two zeros",
    right: "orders -0 below +0",
    why: "the ops do so before they are expanded, and the reciprocals of the two zeros are opposite infinities",
};

pub static EXPANDED_CAST: Fault = Fault {
    name: "expanded-cast",
    mlir_22: "expands casts of f4E2M1FN and f8E8M0FNU to bit operations that round in ways of their own",
    right: "gives the nearest number, as the casts do",
    why: "-0.4 would become 0.5 in f4E2M1FN, and in f8E8M0FNU 1.9 would become 1, and the smallest number 0",
};

pub static OWN_FUNCTION_AS_LIBRARY: Fault = Fault {
    name: "own-function-as-library",
    mlir_22: "lowers a math op to a call of the module's own function, if that has the name of the C library's",
    right: "refuses the op",
    why: "that function may compute anything else, or hold the very op and so call itself without end",
};

pub static DIVISION_BEFORE_LOOP: Fault = Fault {
    name: "division-before-loop",
    mlir_22: "moves a remainder or an arith.floordivsi out of a loop that may have no round",
    right: "leaves it in the loop, unless its divisor is a harmless constant",
    why: "it would divide by zero in a run that never came to it before",
};

pub static CLEANUP_BEFORE_START: Fault = Fault {
    name: "cleanup-before-start",
    mlir_22: "starts the cleanup loop of an unrolled loop as if the end could not be below the start",
    right: "starts it no earlier than the loop",
    why: "a loop that had no turn would get some, with a counter below its lower bound",
};

pub static CLEANUP_CONFUSES_INITS: Fault = Fault {
    name: "cleanup-confuses-inits",
    mlir_22: "gives a cleanup loop one result of the unrolled loop for all operands that were the same initial value",
    right: "gives each carried value its own result, and keeps the bound",
    why: "two values that start equal, or one that starts as the bound, need not stay so",
};

pub static UNROLLED_YIELD_IS_STALE: Fault = Fault {
    name: "unrolled-yield-is-stale",
    mlir_22: "unrolls a loop that yields its counter or a carried value as if each copy yielded that of the first",
    right: "has each copy yield its own",
    why: "a loop that swaps two values would swap them once where it swapped them twice",
};

pub static HOISTED_FROM_IDLE_LOOP: Fault = Fault {
    name: "hoisted-from-idle-loop",
    mlir_22: "moves a load, a store or an op that may fail out of an affine.for that may have no turn",
    right: "leaves it in the loop",
    why: "it would write, read out of bounds or divide by zero in a run that never came to it before",
};

pub static HOISTED_PAST_ALIAS: Fault = Fault {
    name: "hoisted-past-alias",
    mlir_22: "moves an op out of an affine.for without regard to other names of its buffer, to calls or to assertions",
    right: "leaves it in the loop",
    why: "those may touch the same element, or stop the program before the op would run",
};

pub static ACCESS_BETWEEN_IS_MISSED: Fault = Fault {
    name: "access-between-is-missed",
    mlir_22: "drops a load or a store without regard to an 'else' region, or to a loop that is not affine",
    right: "keeps it",
    why: "an access there may touch the element between the two that were taken to follow each other",
};

pub static STORED_BUFFER_IS_DROPPED: Fault = Fault {
    name: "stored-buffer-is-dropped",
    mlir_22: "erases a buffer that only stores use, even if one of them puts the buffer itself into another",
    right: "keeps it",
    why: "it can still be read through the buffer that holds it",
};

pub static TILES_REVERSE_DEPENDENCE: Fault = Fault {
    name: "tiles-reverse-dependence",
    mlir_22: "tiles a nest although an iteration then runs before one that it depends on",
    right: "leaves the nest as it is",
    why: "an element would be read before it is written, or after it is overwritten",
};

pub static PARALLEL_THROUGH_VIEWS: Fault = Fault {
    name: "parallel-through-views",
    mlir_22: "makes a loop parallel whose turns reach one element by two names, such as views or arguments",
    right: "keeps its turns in order",
    why: "one turn writes the element that another reads or writes",
};

pub static PARALLEL_DESPITE_ELSE: Fault = Fault {
    name: "parallel-despite-else",
    mlir_22: "judges a loop as if the else of an affine.if ran where the condition holds",
    right: "looks at the turns where it does not",
    why: "the loop would become parallel although those turns depend on each other",
};

pub static SIGN_OF_ZERO: Fault = Fault {
    name: "sign-of-zero",
    mlir_22: "drops a float addition of +0, or a subtraction of -0",
    right: "keeps the op",
    why: "it turns -0 into +0, whose reciprocal is the other infinity",
};

pub static FLOAT_OUT_OF_RANGE: Fault = Fault {
    name: "float-out-of-range",
    mlir_22: "computes with a number that a small float type lacks, such as infinity in f8E4M3FN",
    right: "uses only numbers that the type has, or computes in f32",
    why: "the missing number becomes NaN or another number, and so spoils ordinary results",
};

pub static SHIFT_OF_ZERO: Fault = Fault {
    name: "shift-of-zero",
    mlir_22: "scales in 32 bits as if the shift could not be 0",
    right: "gives the plain product for a shift of 0",
    why: "the two halves would be shifted by 32 and by -1, which has no result",
};

pub static PRODUCT_IN_32_BITS: Fault = Fault {
    name: "product-in-32-bits",
    mlir_22: "shifts products only in 32 bits: a wider one is cut to that, or folded without its shift",
    right: "shifts the whole product",
    why: "tosa.mul widens its factors to the result's type before it multiplies",
};

pub static RESIZE_AS_COPY: Fault = Fault {
    name: "resize-as-copy",
    mlir_22: "copies pixels where a bilinear resize has a scale of 1 or an axis of one pixel",
    right: "weighs them as in any other bilinear resize",
    why: "an infinity with a weight of 0 gives NaN, and integers are multiplied by the scale's numerators",
};

pub static RESIZE_ROUNDS_POSITION: Fault = Fault {
    name: "resize-rounds-position",
    mlir_22: "works out a resize's position in the image's float type, even if that cannot hold the scale",
    right: "works it out in integers and f32",
    why: "the rounded position picks another pixel, or overflows to NaN",
};

pub static PADDING_AS_RANK: Fault = Fault {
    name: "padding-as-rank",
    mlir_22: "refuses a tosa.pad of rank 4 to 6, since it holds the length of the padding against the limit on ranks",
    right: "accepts it",
    why: "the padding has two entries for each axis, and level 8k limits only the rank of the tensor",
};

#[cfg(test)]
mod tests {
    #[test]
    fn every_fault_is_listed() {
        assert_eq!(super::FAULTS.len(), include_str!("known_faults.rs").matches(concat!(": Fault", " = ")).count());
    }
}
