//! The aliases and roots of `babel-plugin-module-resolver`, as rules that Argus applies.

use std::path::Path;

use argus_core::{
    config::{BabelAliases, NameMapping, ResolveConfig},
    names,
    pattern::{self, Pattern, PatternError},
    ports::SourceFile,
};
use argus_node::protocol::AliasRules;

use crate::{paths::Portable, plan::Plan};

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
    plan.shadowed.extend_from_slice(&rules.shadowed);
    resolve.babel_aliases = aliases;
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
