//! The aliases and roots of `babel-plugin-module-resolver`, as rules of resolution.

use std::path::Path;

use argus_core::{
    config::{NameMapping, ResolveConfig},
    names,
    pattern::{self, Pattern, PatternError, ROOT_DIR},
    ports::SourceFile,
};
use argus_node::protocol::BabelPlan;

use crate::{paths::Portable, plan::Plan};

pub(super) fn apply(
    folder: &Path,
    rules: &BabelPlan,
    plan: &mut Plan,
    resolve: &mut ResolveConfig,
) {
    let portable = Portable(folder);
    for root in rules.roots.iter().map(|root| portable.path(root)) {
        plan.roots.push(root.clone());
        if !resolve.module_paths.contains(&root) {
            resolve.module_paths.push(root);
        }
    }
    for mapping in rules.aliases.iter().map(|(key, to)| mapping(portable, key, to)) {
        if !plan.aliases.contains(&mapping) {
            plan.aliases.push(mapping.clone());
            resolve.module_name_mapper.push(mapping);
        }
    }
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

/// Under Jest, an alias rewrites a specifier and `moduleNameMapper` sees the result. Resolution
/// tries `moduleNameMapper` first, and the aliases if that has no match and the file is the project's
/// own. This finds the files for which that gives another result, and which therefore need the plugin.
pub(crate) struct Aliases {
    aliases: Mappings,
    jests: Mappings,
}

struct Mappings(Vec<(Pattern, String)>);

impl Aliases {
    pub(crate) fn new(plan: &Plan, resolve: &ResolveConfig) -> Result<Self, PatternError> {
        let jests = resolve.module_name_mapper.iter().filter(|it| !plan.aliases.contains(it));
        Ok(Self { aliases: Mappings::new(plan.aliases.iter())?, jests: Mappings::new(jests)? })
    }

    pub(crate) fn clash_in(&self, file: &SourceFile) -> bool {
        let is_own = names::is_first_party(file.name);
        if self.aliases.0.is_empty() || is_own && self.jests.0.is_empty() {
            return false;
        }
        // Every specifier is among the pieces of text between two quotes.
        let is_word = |piece: &&str| !piece.contains(char::is_whitespace);
        file.text.split(['\'', '"']).filter(is_word).any(|piece| self.clash_at(piece, is_own))
    }

    fn clash_at(&self, specifier: &str, is_own: bool) -> bool {
        let Some(aliased) = self.aliases.apply(specifier) else { return false };
        let rewritten = aliased.replacen(ROOT_DIR, "..", 1);
        let under_jest = self.jests.apply(&rewritten).unwrap_or_else(|| aliased.clone());
        let resolved =
            self.jests.apply(specifier).unwrap_or(if is_own { aliased } else { specifier.into() });
        names::join("", &under_jest) != names::join("", &resolved)
    }
}

impl Mappings {
    fn new<'a>(mappings: impl Iterator<Item = &'a NameMapping>) -> Result<Self, PatternError> {
        let compile = |mapping: &NameMapping| {
            Ok((Pattern::new(&mapping.pattern)?, mapping.targets.join("\n")))
        };
        mappings.map(compile).collect::<Result<_, _>>().map(Self)
    }

    fn apply(&self, specifier: &str) -> Option<String> {
        self.0.iter().find_map(|(pattern, targets)| {
            let mut filled = targets.clone();
            for (index, group) in pattern.captures(specifier)?.into_iter().enumerate() {
                filled = filled.replace(&format!("${index}"), group.unwrap_or_default());
            }
            Some(filled)
        })
    }
}
