//! What the project's release of the Worklets Babel plugin does, for the pass that stands in for it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The lists are read from the installed plugin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkletRules {
    pub version: String,
    /// The globals that a worklet uses as they are. `None` is all of them.
    pub free_globals: Option<Names>,
    /// The variables that it does not capture either.
    pub free_variables: Names,
    /// By the function's name.
    pub takers: BTreeMap<String, Taker>,
    /// `Gesture.Pan().onStart(worklet)`
    pub gestures: Names,
    pub gesture_callbacks: Names,
    /// `FadeIn.duration(1).withCallback(worklet)`
    pub animations: Names,
    pub animation_modifiers: Names,
    pub animation_callbacks: Names,
    /// Whether a handler in an object may be given by the name of a variable.
    pub follows_property_values: bool,
    /// Whether the directive `'no-worklet-closure'` counts.
    pub may_lack_closure: bool,
    /// Whether `__closure` is an array, and absent when it would be empty.
    pub has_array_closures: bool,
}

/// A function whose arguments become worklets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Taker {
    /// The places of the arguments that may be functions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<usize>,
    /// Of those that may be objects of functions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<usize>,
    /// The place of an object literal, and which of its keys hold functions. `None` is all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<(usize, Option<Names>)>,
}

/// With spaces between them, so that a saved config stays short.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Names(String);

impl Names {
    pub fn contains(&self, name: &str) -> bool {
        self.0.split(' ').any(|it| it == name)
    }
}
