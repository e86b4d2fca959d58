//! What Argus does with each preset and plugin that it knows.

use argus_core::{names, pattern::Pattern};
use serde_json::Value;

pub(crate) enum Role {
    /// swc does its work, or it has none in a test.
    Native,
    ReactNative,
    Expo,
    Jsx,
    /// Class fields are assigned, and those without a value are dropped.
    AssignedFields,
    Aliases,
    Ignored(&'static str),
    /// Only Babel can run it.
    Babel(Trigger),
}

/// Which files need a plugin.
pub(crate) enum Trigger {
    /// Those of the project's own that hold one of these texts.
    Texts(&'static [&'static str]),
    Pattern(Pattern),
    Worklets,
    /// Nothing is known of the plugin, so every file of the project's own.
    OwnFiles,
}

pub(crate) const WORKLET_PACKAGES: [&str; 2] = ["react-native-worklets", "react-native-reanimated"];

/// A directive, or a call whose callbacks the plugin turns into worklets.
const WORKLET_TEXTS: [&str; 25] = [
    "'worklet'",
    "\"worklet\"",
    "__workletClass",
    "__workletContextObject",
    "useAnimatedStyle",
    "useAnimatedProps",
    "useAnimatedReaction",
    "useAnimatedScrollHandler",
    "useAnimatedGestureHandler",
    "createAnimatedPropAdapter",
    "useDerivedValue",
    "useFrameCallback",
    "useWorkletCallback",
    "withTiming",
    "withSpring",
    "withDecay",
    "withRepeat",
    "withCallback",
    "runOnUI",
    "runOnRuntime",
    "scheduleOnUI",
    "scheduleOnRuntime",
    "executeOnUIRuntimeSync",
    "Gesture.",
    "Gesture(",
];

impl Trigger {
    pub(crate) fn is_met(&self, name: &str, source: &str) -> bool {
        let holds_one = |texts: &[&str]| texts.iter().any(|text| source.contains(text));
        match self {
            Self::Texts(texts) => names::is_first_party(name) && holds_one(texts),
            Self::Pattern(pattern) => pattern.is_match(source),
            // React Native and the packages that bring the plugin run without it, as on the web.
            Self::Worklets => {
                let is_inside = |package: &&str| name.contains(&format!("node_modules/{package}/"));
                !WORKLET_PACKAGES.iter().chain(&["react-native"]).any(is_inside)
                    && holds_one(&WORKLET_TEXTS)
            }
            Self::OwnFiles => names::is_first_party(name),
        }
    }

    /// Changes when the trigger does.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Texts(texts) => texts.join("|"),
            Self::Pattern(pattern) => format!("{pattern:?}"),
            Self::Worklets => WORKLET_TEXTS.join("|"),
            Self::OwnFiles => String::new(),
        }
    }
}

/// The presets that are not opened to see which plugins they hold.
pub(crate) fn known_presets() -> &'static str {
    "^(?:@babel/preset-(?:env|typescript|flow|react)|@react-native/babel-preset\
     |metro-react-native-babel-preset|babel-preset-(?:expo|jest|current-node-syntax)\
     |expo/internal/babel-preset)(?:[/.]|$)"
}

/// Without the file inside the package, or the prefix that Babel lets a config leave out.
pub(crate) fn short_name(name: &str) -> &str {
    let segments = if name.starts_with('@') { 2 } else { 1 };
    let package = name.match_indices('/').nth(segments - 1).map_or(name, |(end, _)| &name[..end]);
    if name.starts_with(['<', '/', '.']) {
        name.trim_end_matches(".js")
    } else {
        package.trim_start_matches("babel-plugin-")
    }
}

pub(crate) fn role(name: &str, options: &Value) -> Role {
    let texts = |texts| Role::Babel(Trigger::Texts(texts));
    match short_name(name) {
        "@react-native/babel-preset" | "metro-react-native-babel-preset" => Role::ReactNative,
        "babel-preset-expo" | "expo" => Role::Expo,
        "@babel/preset-react" | "@babel/plugin-transform-react-jsx" => Role::Jsx,
        "@babel/preset-env"
        | "@babel/plugin-transform-class-properties"
        | "@babel/plugin-proposal-class-properties"
            if options["loose"] == true =>
        {
            Role::AssignedFields
        }
        "@babel/preset-typescript" if options["allowDeclareFields"] != true => Role::AssignedFields,
        "@babel/plugin-proposal-decorators"
            if options["legacy"] != true && options["version"] != "legacy" =>
        {
            texts(&["class "])
        }
        "@babel/plugin-proposal-pipeline-operator" => texts(&["|>"]),
        "@babel/plugin-proposal-function-bind" => texts(&["::"]),
        "@babel/plugin-proposal-do-expressions" => texts(&["do {"]),
        "@babel/plugin-proposal-throw-expressions" => texts(&["throw "]),
        "module-resolver" => Role::Aliases,
        "react-native-worklets" | "react-native-reanimated" | "react-native-worklets-core" => {
            Role::Babel(Trigger::Worklets)
        }
        "macros" => texts(&["/macro'", "/macro\"", ".macro", "/macro."]),
        "@lingui/babel-plugin-lingui-macro" => texts(&["@lingui/"]),
        "preval" => texts(&["preval"]),
        "codegen" => texts(&["codegen"]),
        "relay" | "graphql-tag" => texts(&["graphql", "gql"]),
        "formatjs" | "react-intl" => texts(&["defaultMessage"]),
        "styled-components" => texts(&["styled-components"]),
        "@emotion/babel-plugin" => texts(&["@emotion/"]),
        "react-native-unistyles" => texts(&["react-native"]),
        "transform-remove-console" => texts(&["console."]),
        "transform-inline-environment-variables" => texts(&["process.env"]),
        "react-native-dotenv"
            if options["moduleName"].as_str().is_none_or(|name| name == "@env") =>
        {
            texts(&["@env", "process.env"])
        }
        "transform-typescript-metadata" | "parameter-decorator" => texts(&["class "]),
        "react-compiler" => Role::Ignored("components run without its memoization"),
        "istanbul" => Role::Ignored("use --coverage"),
        // These change how much is bundled, and not what it does.
        "react-native-paper"
        | "react-native-builder-bob"
        | "lodash"
        | "date-fns"
        | "transform-imports"
        | "react-refresh"
        // swc has these built in.
        | "babel-preset-jest"
        | "babel-preset-current-node-syntax"
        | "jest-hoist"
        | "dynamic-import-node"
        | "syntax-hermes-parser"
        | "transform-flow-enums" => Role::Native,
        syntax if syntax.starts_with("@babel/") => Role::Native,
        _ => Role::Babel(Trigger::OwnFiles),
    }
}
