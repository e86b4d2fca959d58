//! The pure domain of Argus and its ports. Nothing here touches a file, a process or a clock.

pub mod ci;
pub mod config;
pub mod coverage;
pub mod digest;
pub mod engine;
pub mod exit;
pub mod format;
pub mod frame;
pub mod gaps;
pub mod glob;
pub mod names;
pub mod nonce;
pub mod options;
pub mod packed;
pub mod pattern;
pub mod pins;
pub mod ports;
pub mod program;
pub mod release;
pub mod request;
pub mod result;
pub mod roles;
pub mod snapshot;
pub mod stack;
pub mod syntax;
pub mod transcript;
