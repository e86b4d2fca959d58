//! The choices that a Babel config or a `tsconfig.json` makes about the meaning of source.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::worklets::WorkletRules;

/// The default is standard JavaScript, with nothing refused that swc can compile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[expect(clippy::struct_excessive_bools, reason = "independent switches")]
pub struct SyntaxConfig {
    /// `React.createElement` in place of the automatic runtime.
    pub classic_jsx: bool,
    /// `react` when absent.
    pub jsx_import_source: Option<String>,
    /// Class fields are assigned, not defined.
    pub assign_class_fields: bool,
    /// The same for TypeScript files alone, as `useDefineForClassFields: false` has it.
    pub assign_typescript_fields: bool,
    /// ES modules are not made strict and keep their top-level `this`, as React Native's preset
    /// has it.
    pub sloppy_modules: bool,
    /// When absent, fields without a value are dropped wherever fields are assigned.
    pub bare_fields: Option<BareFields>,
    pub rewrites: BTreeSet<Rewrite>,
    /// What the project's Babel refuses, or leaves for Hermes to refuse.
    pub refused: BTreeSet<Construct>,
    /// Compile as Metro's release build would.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub shipped: Option<Shipped>,
    /// Make worklets, as their Babel plugin would.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub worklets: Option<Arc<WorkletRules>>,
    /// Make a native component's view config, as this minor release of React Native would.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub codegen: Option<u32>,
    /// Set by [`Self::for_ignored_file`].
    #[serde(skip)]
    pub is_ignored_file: bool,
}

/// The choices that a Metro config makes about each module of a release build.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[expect(clippy::struct_excessive_bools, reason = "independent switches")]
pub struct Shipped {
    /// Empty leaves `Platform` alone, for tests that switch it. A request that Metro refuses then
    /// throws only when it is reached.
    pub platform: String,
    pub inline_requires: bool,
    #[serde(default = "Shipped::never_inlined")]
    pub non_inlined_requires: Vec<String>,
    /// `experimentalImportSupport`: Metro compiles imports and exports, not Babel.
    pub import_support: bool,
    pub allows_optional_dependencies: bool,
    /// Whether `import('x').catch(…)` is optional too, as in newer releases of Metro.
    pub sees_rejection_handlers: bool,
    /// Whether `Platform` is inlined however it is imported, as newer presets of React Native do.
    pub follows_platform: bool,
    pub allows_require_context: bool,
    /// `dynamicDepsInPackages` is `throwAtRuntime`.
    pub throws_for_dynamic_requires_in_packages: bool,
    /// Expo's transformer and preset.
    pub is_expo: bool,
    /// The string that `process.env.NAME` becomes, by name.
    pub defines: BTreeMap<String, String>,
}

impl Shipped {
    /// What Metro leaves in place unless the config has a list of its own.
    pub fn never_inlined() -> Vec<String> {
        let names = "React react react/jsx-dev-runtime react/jsx-runtime react-compiler-runtime react-native";
        names.split(' ').map(String::from).collect()
    }

    pub fn inlines(&self, specifier: &str) -> bool {
        self.inline_requires
            && !specifier.starts_with("@babel/runtime/")
            && !self.non_inlined_requires.iter().any(|kept| kept == specifier)
    }

    /// Whether an import is a copy of the export's value, as Metro's own plugin has it.
    pub fn copies_imports(&self) -> bool {
        self.import_support && !self.is_expo
    }

    /// Whether an export reads its variable each time, as Expo's plugin has it.
    pub fn has_live_exports(&self) -> bool {
        self.import_support && self.is_expo
    }
}

/// What becomes of a class field that has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BareFields {
    Kept,
    DroppedInTypeScript,
    Dropped,
}

/// Something that the project's Babel does to code, and that a test can observe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Rewrite {
    /// An arrow has a `prototype`, and `new` can call it.
    ArrowsToFunctions,
    /// The same for the methods of an object literal.
    MethodsToFunctions,
    /// An async function uses the global `Promise`, which older presets replace.
    AsyncToFunctions,
    /// A class is an ordinary function.
    ClassesToFunctions,
    /// The function that a class becomes is only as strict as the code around it.
    SloppyClasses,
    /// A file without imports and exports is strict too.
    StrictScripts,
    /// The top-level `this` of such a file is `undefined`.
    UndefinedThisInScripts,
    /// An object literal with a spread is built by `Object.assign`, which calls its getters.
    SpreadToAssign,
    /// A TypeScript constructor sets its parameter properties only after the class's fields.
    FieldsBeforeParameterProperties,
    /// A TypeScript import stays although nothing uses it as a value.
    KeepUnusedImports,
    /// `jest.mock` moves up without the constants that its factory uses, as under `ts-jest`.
    HoistMocksAlone,
    /// `import()` stays in a module that becomes CommonJS, and the installed Jest rejects it.
    KeepDynamicImports,
    /// Specifiers that are spelled out go through the project's [`crate::config::BabelAliases`].
    Aliases,
}

/// Syntax that only some Babel configs accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Construct {
    /// TypeScript's `declare` on a class field.
    DeclareField,
    Decorator,
    /// `export name from`.
    ExportDefaultFrom,
    /// `export * as name from`.
    ExportNamespace,
    ImportMeta,
    /// JSX in a `.ts` file, and a cast in angle brackets in a `.tsx` file.
    MismatchedExtension,
    /// Two groups of one name in a regular expression.
    RegexDuplicateNames,
    /// `(?i:…)` and its like.
    RegexModifiers,
    /// The `v` flag.
    RegexSets,
    /// What an ES module may not hold, such as `with`, even in a file that is not one.
    SloppyCode,
    StaticBlock,
    TopLevelAwait,
    TopLevelReturn,
    Using,
}

impl Construct {
    pub fn is_regex(self) -> bool {
        matches!(self, Self::RegexDuplicateNames | Self::RegexModifiers | Self::RegexSets)
    }

    /// Whether no Hermes compiles it, so that it is still refused when Babel lets it through.
    pub fn is_unknown_to_hermes(self) -> bool {
        self.is_regex() || matches!(self, Self::ImportMeta | Self::TopLevelAwait | Self::Using)
    }
}

impl SyntaxConfig {
    pub fn applies(&self, rewrite: Rewrite) -> bool {
        self.rewrites.contains(&rewrite)
    }

    pub fn refuses(&self, construct: Construct) -> bool {
        let applies = match self.shipped {
            // Metro gives every file to Babel, and takes a file without imports for a script.
            Some(_) => construct != Construct::SloppyCode,
            None => !self.is_ignored_file || construct.is_regex(),
        };
        applies && self.refused.contains(&construct)
    }

    /// For code that the whole Babel config has compiled, which means what the standard says.
    #[must_use]
    pub fn for_babel_output(&self) -> Self {
        let kept = self.rewrites.get(&Rewrite::KeepDynamicImports).into_iter();
        let refused = self.refused.iter().copied();
        Self {
            refused: refused.filter(|construct| construct.is_unknown_to_hermes()).collect(),
            // The tool has moved all the constants, and dropped all the imports, that it means to.
            rewrites: kept
                .copied()
                .chain([Rewrite::HoistMocksAlone, Rewrite::KeepUnusedImports])
                .collect(),
            shipped: self.shipped.clone(),
            ..Self::default()
        }
    }

    /// For a file that Jest does not give to Babel. Plain CommonJS then means what the standard
    /// says, as under Jest. Jest cannot load anything else, which means what it does in the app.
    #[must_use]
    pub fn for_ignored_file(&self) -> Self {
        let rewrites = &self.rewrites - &[Rewrite::KeepDynamicImports, Rewrite::Aliases].into();
        Self { rewrites, is_ignored_file: true, ..self.clone() }
    }
}
