//! The aliases and roots of `babel-plugin-module-resolver`, as rules that Argus applies.

use std::{collections::BTreeSet, path::Path};

use argus_core::{
    config::{BabelAliases, NameMapping, ResolveConfig},
    names,
    pattern::{self, Pattern, PatternError},
    ports::SourceFile,
};
use argus_node::protocol::AliasRules;
use nodejs_built_in_modules::is_nodejs_builtin_module;

use crate::{paths::Portable, plan::Plan, reader::Reader};

pub(crate) fn aliases_of(folder: &Path, rules: &AliasRules) -> BabelAliases {
    let portable = Portable(folder);
    BabelAliases {
        mappings: rules.aliases.iter().map(|(key, to)| mapping(portable, key, to)).collect(),
        roots: rules.roots.iter().map(|root| portable.path(root)).collect(),
        extensions: rules.extensions.clone(),
    }
}

pub(super) fn apply(
    folder: &Path,
    rules: &AliasRules,
    plan: &mut Plan,
    resolve: &mut ResolveConfig,
) {
    let aliases = aliases_of(folder, rules);
    // One set of rules serves the project, so two transformers that disagree must both run.
    plan.distrusts_swc |= ![&aliases, &BabelAliases::default()].contains(&&resolve.babel_aliases);
    plan.aliases.clone_from(&aliases.mappings);
    plan.aliases_start_from_each_file = rules.starts_from_each_file;
    resolve.babel_aliases = aliases;
}

/// The plugin prefers a root's file to a package of the same name, even in another package, where
/// Argus applies no rule. So a file that asks for such a name needs the plugin. This gives the starts
/// of those specifiers, each with its quote.
pub(super) fn shadowed(reader: &mut Reader, folder: &Path, rules: &AliasRules) -> Vec<String> {
    let entries: Vec<_> =
        rules.roots.iter().flat_map(|root| reader.list(Path::new(root))).collect();
    let stems = entries
        .iter()
        .flat_map(|entry| rules.extensions.iter().filter_map(|it| entry.strip_suffix(it)));
    let names: BTreeSet<_> = entries.iter().map(String::as_str).chain(stems).collect();
    let is_installed = |name: &str| {
        let places = ["node_modules", "node_modules/.pnpm/node_modules"];
        folder.ancestors().any(|above| places.iter().any(|it| above.join(it).join(name).exists()))
    };
    let is_taken = |name: &&str| {
        !name.is_empty()
            && !name.starts_with('.')
            && (is_nodejs_builtin_module(name) || is_installed(name))
    };
    let starts = |name| {
        ['\'', '"'].map(|quote| [format!("{quote}{name}{quote}"), format!("{quote}{name}/")])
    };
    names.into_iter().filter(is_taken).flat_map(starts).flatten().collect()
}

fn mapping(portable: Portable, key: &str, targets: &[String]) -> NameMapping {
    let is_pattern = key.starts_with('^') || key.ends_with('$');
    let rewrite = |target: &String| {
        let target = portable.specifier(&target.replace('\\', "$"));
        if is_pattern { target } else { target + "$1" }
    };
    NameMapping {
        pattern: if is_pattern { key.into() } else { format!("^{}(/.*|)$", pattern::escape(key)) },
        targets: targets.iter().map(rewrite).collect(),
        is_own_only: true,
    }
}

/// Finds the files of packages that need the plugin.
pub(crate) struct Aliases(Vec<Pattern>);

impl Aliases {
    pub(crate) fn new(plan: &Plan) -> Result<Self, PatternError> {
        plan.aliases.iter().map(|it| Pattern::new(&it.pattern)).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn are_in_package(&self, file: &SourceFile) -> bool {
        if self.0.is_empty() || names::is_first_party(file.name) {
            return false;
        }
        // Every specifier is among the pieces of text between two quotes.
        let mut words = file.text.split(['\'', '"']).filter(|it| !it.contains(char::is_whitespace));
        words.any(|word| self.0.iter().any(|alias| alias.is_match(word)))
    }
}
