//! What an op's row tells passes about the op, so that they keep no lists of names.
//!
//! This is plain data, which `queries.rs` reads for one op. Every default is the cautious one: an op that declares
//! nothing may do anything to memory, and no pass takes it for a call, a loop or a view. What needs no data is in
//! [`super::Traits`]. A test in `dialects/completeness.rs` lists each row that lacks what its kind needs.

#[derive(Clone, Copy, Debug)]
pub struct Interfaces {
    /// Empty for an op that is pure, which is a trait.
    pub effects: Effects,
    /// The attribute with which the op may have any effect after all.
    pub volatile_if: Option<&'static str>,
    pub control: Option<Control>,
    pub view: Option<View>,
    pub destinations: Option<Destinations>,
    /// How many of an elementwise op's last operands are not read element by element, such as a shift or a table.
    pub parameters: usize,
    pub hazard: Option<Hazard>,
}

impl Interfaces {
    pub const NONE: Self = Self {
        effects: Effects::empty(),
        volatile_if: None,
        control: None,
        view: None,
        destinations: None,
        parameters: 0,
        hazard: None,
    };
}

bitflags::bitflags! {
    /// What an op itself does to memory. The ops in its regions speak for themselves.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        const READS = 1;
        /// Printing and stopping the program count as writing.
        const WRITES = 1 << 1;
        const ALLOCATES = 1 << 2;
        const FREES = 1 << 3;
    }
}

/// Why an op without effects may still not run where it would not have: it could be undefined, or never end.
#[derive(Clone, Copy, Debug)]
pub enum Hazard {
    /// Its second operand may be 0.
    UnsignedDivisor,
    /// Its second operand may be 0, or -1, by which the lowest integer has no quotient.
    SignedDivisor,
    /// Its second operand may be no axis of its first.
    Axis,
    /// Its third operand is a step that may jump over the end, unless it is 1.
    Step,
    /// As `Step`, where the step is its attribute `step`.
    StatedStep,
    /// MLIR makes no promise about it.
    Unknown,
}

/// An op's part in the flow of control.
#[derive(Clone, Copy, Debug)]
pub enum Control {
    /// Has a `sym_name`, a `function_type`, and a body unless it is only declared.
    Function,
    /// Hands its operands to the function that its `callee` names.
    Call,
    /// Ends a function, and gives its operands as the results.
    Return,
    /// Goes on to one of its successors. Its last slots hold their arguments, one slot for each.
    Branch,
    /// Runs its regions.
    Regions(&'static RegionBranch),
    /// Has a team of threads run its region. No value flows in or out, and nothing may be moved across it.
    Threads,
    /// Ends a region, and hands the operands of its last slot to the op around it.
    Yield,
}

#[derive(Debug)]
pub struct RegionBranch {
    /// Whether a region may run again. If not, at most one of them runs.
    pub is_loop: bool,
    /// How many of the first region's arguments count the rounds. They come before those that a flow fills.
    pub counters: usize,
    pub flows: &'static [Flow],
}

impl RegionBranch {
    /// The `counters` of a parallel loop, which has any number of them, and no other arguments.
    pub const EVERY_ARGUMENT: usize = usize::MAX;

    /// One region, which runs once and yields the results.
    pub const ONCE: Self = Self {
        is_loop: false,
        counters: 0,
        flows: &[Flow { senders: &[Sender::End(0)], receivers: &[Receiver::Results] }],
    };
}

/// The n-th value of any of the senders may become the n-th value of any of the receivers.
#[derive(Debug)]
pub struct Flow {
    pub senders: &'static [Sender],
    pub receivers: &'static [Receiver],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sender {
    /// The operands of the op's last slot.
    Operands,
    /// What the terminator of that region hands on.
    End(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Receiver {
    /// Those of that region, but for the counters.
    Arguments(usize),
    Results,
}

/// How an op's result shows the elements of its first operand. On buffers the two share their memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// As they are, under another type.
    Cast,
    /// With axes split.
    Expand,
    /// With axes merged.
    Collapse,
    /// In the shape that its second operand holds.
    Reshape,
    /// Only those that offsets, sizes and strides pick.
    Window,
    /// The memory that holds them, from its start and without axes. This is the op's first result.
    Base,
    /// Those of that memory which an offset, sizes and strides pick.
    Reinterpret,
}

/// The operands that an op's results start from, one for each. On buffers the op writes to them instead.
#[derive(Clone, Copy, Debug)]
pub enum Destinations {
    Slot(&'static str),
    SecondHalf,
}
