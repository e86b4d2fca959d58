//! Lays a graph out as a prelude that a suite shares, and a bundle for each test file.

mod answers;
mod app_slots;
mod bundle;
pub(crate) mod emit;
mod linker;
mod piece;
mod pieces;
mod prelude;

pub(crate) use answers::{add_answers, answer_bytes, answer_misses};
pub(crate) use bundle::{bundle_of, missing_code_bytes, missing_size};
pub(crate) use linker::Linker;
pub(crate) use pieces::Pieces;
pub(crate) use prelude::{Contents, PreludeIndex, write_prelude, write_table};
