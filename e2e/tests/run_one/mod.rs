//! One sealed program on a real VM: its protocol, its limits, its options and its stacks.

mod console;
mod options;
mod program;
mod protocol;
mod runaway;
mod serializer;
mod signals;
mod stacks;
