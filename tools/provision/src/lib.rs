//! Finds, downloads, verifies or builds a Hermes, and fetches the runtime packages.

mod archive;
mod args;
mod chain;
mod command;
mod doctor;
mod download;
mod error;
mod identify;
mod machine;
mod manifest;
mod npm;
mod pack;
mod progress;
mod react_native;
mod runtime;
mod shelf;
mod sources;
mod tool;
mod wanted;

pub use args::ChainArgs;
pub use chain::{Provisioned, provision, provision_on};
pub use command::ProvisionArgs;
pub use doctor::doctor;
pub use error::ProvisionError;
pub use machine::{Machine, home};
pub use manifest::released_vms;
pub use react_native::shipped_pin;
pub use runtime::{installed_runtime_packages, runtime_packages};
