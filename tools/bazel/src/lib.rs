//! Argus under a build system: `argus-bundle`'s actions and worker, and `argus-test`.

pub mod actions;
mod declared_tree;
mod error;
pub mod test_action;
pub mod worker;

pub use declared_tree::ActionInputs;
pub use error::ActionError;
