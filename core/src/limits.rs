//! Every cap on what an input may cost. docs/limits.md lists them for users.

/// Bytes of source text.
pub const SOURCE_BYTES: usize = 256 << 20;

/// How many times its size a `.tosa` file may grow as it is read. Its parts can refer to each other any number of times.
pub const FLATBUFFER_GROWTH: usize = 64;

/// Bytes that a permalink may inflate to.
pub const LINK_BYTES: usize = 32 << 20;

/// Length of a link that is made: the longest address that Firefox opens.
pub const ADDRESS_BYTES: usize = (1 << 20) - 4;

/// Depth of regions, types, attributes, locations and affine expressions within each other.
pub const NESTING: usize = 256;

/// Axes of a type. Each can become a level of a constant's brackets, of an affine expression or of a nest of loops.
pub const RANK: usize = 1_024;

/// Terms that a pass may give an affine expression, by composing or flattening others.
pub const AFFINE_TERMS: usize = 128;

/// Constraints that the dependence analysis holds at once for two accesses. Past that, their nest is left alone.
pub const DEPENDENCE_CONSTRAINTS: usize = 512;

/// Pairs of accesses that it holds against each other for one loop.
pub const DEPENDENCE_PAIRS: usize = 20_000;

/// Values that it tries in the search for two iterations that touch one element.
pub const DEPENDENCE_TRIALS: usize = 4_096;

/// Loads and stores in a nest that `affine-loop-fusion` makes. It reads the whole nest again after each step.
pub const FUSED_ACCESSES: usize = 2_048;

/// Ops in a body that fusion goes over again after each step. Past that, constants may be ordered otherwise than by MLIR.
/// Without it, fusing a chain takes the square of its length: seven times as long for 2,000 ops.
pub const REVISITED_OPS: usize = 256;

/// How far back along a chain of `llvm.insertvalue` a fold looks. A memref's descriptor takes two for each axis.
pub const INSERTIONS_SEARCHED: usize = 1024;

/// How far apart a descriptor's two pointers may be inserted for it to become a bare pointer. It is enough for rank 30.
pub const POINTER_INSERTIONS: usize = 64;

/// Operands of a merged `tosa.concat`. Those that feed each other twice over double them at each step.
pub const MERGED_OPERANDS: usize = 4_096;

/// Ops that are looked through to tell whether an index is an affine symbol, so that a chain does not cost its square.
pub const INDEX_SOURCES: usize = 128;

/// Ops that are composed into one affine map at a time, for the same reason.
pub const COMPOSED_OPS: usize = 64;

/// Depth of the search for a buffer's layout in bufferizing. Past it the layout is left open, which is always right.
pub const LAYOUT_DEPTH: usize = 64;

/// Steps of that search.
pub const LAYOUT_STEPS: usize = 4_096;

/// Bytes of text that all uses of aliases in a module may stand for, taken together.
pub const ALIAS_EXPANSION_BYTES: usize = 512 << 20;

/// Bytes of the name of a dialect, an op or a resource in bytecode.
pub const BYTECODE_NAME_BYTES: usize = 4_096;

/// Passes in one pipeline.
pub const PASSES: usize = 1_000;

/// Stages of a run: the parts of a split input, times one more than the passes.
pub const STAGES: usize = 250_000;

/// Stages of another compiler's log.
pub const LOG_STAGES: usize = 10_000;

/// Dumps of functions that those stages are pieced together from, counted once for each stage.
pub const LOG_PIECES: usize = 4_000_000;

/// Bytes of a log's dumps that are read as it is opened. The others are read when they are needed.
pub const LOG_BYTES_READ_AT_ONCE: usize = 8 << 20;

/// Bytes of a log's dumps whose modules stay in memory from one request to the next.
pub const LOG_BYTES_HELD: usize = 48 << 20;

/// Ops and entries of the log in all stages of a run. They take about 1.5 GB of the 4 that wasm can address.
pub const KEPT_OPS: usize = 10_000_000;

/// Bytes of one message, or of a type in the page's inspector. The middle of a longer one is left out.
pub const MESSAGE_BYTES: usize = 4_000;

/// Errors that one stage tells of. Past that it stops looking.
pub const ERRORS: usize = 50;

/// Other places of one mistake that the page underlines.
pub const MARKED_REPEATS: usize = 200;

/// Trial runs in the search for fixes.
pub const FIX_TRIALS: usize = 64;

/// Bytes of source that those runs may read, taken together. The first two are always made.
pub const FIX_TRIAL_BYTES: usize = 16 << 20;

/// Ops that one pass may create.
pub const CREATED_OPS: usize = 5_000_000;

/// Rewrites in one round of the greedy driver, which ops that use each other in a circle could keep up for ever.
pub const REWRITES: usize = 5_000_000;

/// Elements that one fold may materialise. Past it, the op stays as it is.
pub const FOLDED_ELEMENTS: usize = 1 << 24;

/// Entries of a `!tosa.shape`, which a splat could otherwise name by the million.
pub const SHAPE_ENTRIES: usize = 4_096;

/// Seconds that the command of `--test` may take in one trial.
pub const TEST_SECONDS: u64 = 20;

/// Steps of one run of the interpreter. A step is about one scalar operation.
pub const RUN_STEPS: u64 = 20_000_000_000;

/// Turns of a loop without a known count, such as `scf.while`, that only [`RUN_STEPS`] bounds.
pub const OPEN_LOOP_TURNS: u64 = 1_000;

/// Steps that such a loop may take after those turns.
pub const OPEN_LOOP_STEPS: u64 = 1_000_000_000;

/// Elements of one tensor or buffer in a run.
pub const RUN_ELEMENTS: usize = 1 << 27;

/// Bytes of all tensors and buffers that exist at once: the inputs, those of the run, and those that Check keeps.
pub const RUN_BYTES: usize = 1 << 30;

/// Bytes that one run may print, its results included.
pub const RUN_PRINTED_BYTES: usize = 64 << 20;

/// Depth of calls and regions within each other in a run.
pub const RUN_DEPTH: usize = 128;

/// Bytes of tensors that Check keeps of one run, to compare them with their heirs or to show an op's tensor.
pub const TRACED_BYTES: usize = 256 << 20;

/// Runs that Check's search for a changed value may take, between two stages that no log relates.
pub const SEARCH_RUNS: usize = 64;

/// Ops that counting a stage's cost may visit, beyond four times those that it has. What is left then is unknown.
pub const COST_STEPS: usize = 1_000_000;

/// Nodes of a function that the page's graph draws whole.
pub const GRAPH_NODES: usize = 4_000;

/// Nodes that it draws of a larger function, around the selected op.
pub const GRAPH_NEIGHBOURS: usize = 200;

/// Boxes within each other in that graph. Each level multiplies the time of a layout, so deeper regions get none.
pub const GRAPH_LEVELS: usize = 8;

/// Lines of all the stages of a printed hand-out, which is about 700 pages.
pub const HANDOUT_LINES: usize = 50_000;

/// The dumps of a log through which an op is followed, in each direction.
pub const FOLLOWED_BYTES: usize = 8 << 20;

/// Modules within each other that are searched for the place of a function's dump.
pub const LOG_NESTING: usize = 8;
