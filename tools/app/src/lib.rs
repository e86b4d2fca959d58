//! What Metro bundles into an app, what it refuses, and what the app's start-up does on Hermes.

mod babel;
mod bundle;
mod error;
mod for_tests;
mod report;
mod start_up;
mod survey;

pub use bundle::imports_for_effect;
pub use error::AppError;
pub use for_tests::{app_of, saved_app_of};
pub use survey::{Depth, Fault, Survey, Surveyor};
