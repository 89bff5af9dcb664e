//! The names and sentences under which the log shows how each op came to work on buffers.

use crate::rewrite::Rule;

pub const STEPS: &[Rule] = &[
    ALLOCATE,
    COPY_TO_NEW_BUFFER,
    COPY_INTO_DESTINATION,
    WRITE_IN_PLACE,
    ACCESS_BUFFER,
    VIEW_BUFFER,
    COPY_INTO_SLICE,
    CONCAT_BUFFERS,
    PAD_BUFFER,
    FILL_NEW_BUFFER,
    CONSTANT_TO_GLOBAL,
    BUFFERIZE_GLOBAL,
    PASS_BUFFERS,
    BUFFERIZE_FUNCTION,
    COPY_FOR_LAYOUT,
    CANCEL_CONVERSIONS,
];

pub const ALLOCATE: Rule = Rule::step("allocate", "Gives an empty tensor a new buffer.");
pub const COPY_TO_NEW_BUFFER: Rule =
    Rule::step("copy_to_new_buffer", "Copies a tensor into a new buffer, as the program asks.");
pub const COPY_INTO_DESTINATION: Rule =
    Rule::step("copy_into_destination", "Copies a tensor into the buffer that the program names for it.");
pub const WRITE_IN_PLACE: Rule =
    Rule::step("write_in_place", "Makes a linalg op write into the buffers of its inits, so that it has no results.");
pub const ACCESS_BUFFER: Rule = Rule::step("access_buffer", "Reads, writes or measures the tensor's buffer.");
pub const VIEW_BUFFER: Rule = Rule::step("view_buffer", "Views the same memory in another shape, and copies nothing.");
pub const COPY_INTO_SLICE: Rule = Rule::step("copy_into_slice", "Copies the part into a view of the whole's buffer.");
pub const CONCAT_BUFFERS: Rule =
    Rule::step("concat_buffers", "Allocates the result, and copies each input into a view of its place there.");
pub const PAD_BUFFER: Rule = Rule::step(
    "pad_buffer",
    "Fills a larger buffer with the padding, and copies the source into a view of its middle.",
);
pub const FILL_NEW_BUFFER: Rule = Rule::step("fill_new_buffer", "Allocates a buffer, and writes each of its elements.");
pub const CONSTANT_TO_GLOBAL: Rule =
    Rule::step("constant_to_global", "Keeps a constant tensor in a global buffer that may only be read.");
pub const BUFFERIZE_GLOBAL: Rule = Rule::step(
    "bufferize_global",
    "Keeps a variable in a global buffer: a load names that buffer, and a store copies into it.",
);
pub const PASS_BUFFERS: Rule =
    Rule::step("pass_buffers", "Passes buffers where tensors were passed, with a cast where the layouts differ.");
pub const BUFFERIZE_FUNCTION: Rule =
    Rule::step("bufferize_function", "Makes a function take and give buffers in place of tensors.");
pub const COPY_FOR_LAYOUT: Rule = Rule::step(
    "copy_for_layout",
    "Copies into a buffer without gaps, since the old one's strides may not allow this use.",
);
pub const CANCEL_CONVERSIONS: Rule = Rule::step(
    "cancel_conversions",
    "Drops a step between a tensor and its buffer, now that both sides use the buffer.",
);
