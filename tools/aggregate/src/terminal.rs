//! The report that people read.

pub(crate) mod failure;
pub(crate) mod file;
mod palette;
mod progress;
mod screen;
pub(crate) mod summary;

pub(crate) use palette::{Palette, Tone};
pub(crate) use screen::Screen;
