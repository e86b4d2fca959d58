//! The report that people read.

pub(crate) mod causes;
pub(crate) mod failure;
pub(crate) mod file;
mod heartbeat;
mod palette;
mod progress;
mod screen;
pub(crate) mod summary;

pub use heartbeat::Heartbeat;
pub(crate) use palette::{Palette, Tone};
pub(crate) use screen::Screen;
