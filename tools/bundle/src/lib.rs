//! Answers a VM's questions. A module is compiled when a test first needs it.

mod assets;
mod compile;
mod definitions;
mod error;
mod facts;
mod hermesc;
mod identity;
mod javascript;
mod load;
mod machine;
mod piece;
mod pieces;
mod prelude;
mod program;
mod server;
mod session;
mod standalone;

pub use compile::{Compiler, Optimisation};
pub use definitions::{Definition, Definitions, Follow};
pub use error::BundleError;
pub use hermesc::Hermesc;
pub use identity::tool_identity;
pub use load::Compiling;
pub use prelude::{PreludeIndex, write_prelude};
pub use program::{Delivery, Program};
pub use server::{Remembered, Server};
pub use session::FileSession;
pub use standalone::{Build, DiskProject, Inputs, Linked, Places, Recheck};
