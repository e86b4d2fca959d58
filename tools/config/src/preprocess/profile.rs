//! Which profile of Babel's holds for a file, and whether the file meets one of its triggers.

use std::sync::Arc;

use argus_core::{
    config::SyntaxConfig,
    names,
    pattern::{Pattern, PatternError},
    ports::SourceFile,
    worklets::WorkletRules,
};
use argus_node::protocol::{Pass, Profile, Trigger};

/// A [`Profile`] with its patterns compiled.
pub(super) struct Matcher {
    pub(super) syntax: Option<SyntaxConfig>,
    triggers: Vec<(Trigger, Option<Pattern>)>,
    worklets: Option<Arc<WorkletRules>>,
    codegen: Option<u32>,
}

impl Matcher {
    pub(super) fn new(profile: &Profile) -> Result<Self, PatternError> {
        let compile = |trigger: &Trigger| {
            Ok((trigger.clone(), trigger.pattern.as_deref().map(Pattern::new).transpose()?))
        };
        let triggers = profile.triggers.iter().map(compile).collect::<Result<_, _>>()?;
        let Profile { syntax, worklets, codegen, .. } = profile;
        Ok(Self { syntax: syntax.clone(), triggers, worklets: worklets.clone(), codegen: *codegen })
    }

    /// The first plugin that may change the file, and that swc cannot stand in for.
    pub(super) fn plugin_for(&self, file: &SourceFile) -> Option<&str> {
        self.first_met(file, None)
    }

    /// The first plugin that may change the file, and that a pass stands in for.
    pub(super) fn replaced_plugin_for(&self, file: &SourceFile) -> Option<&str> {
        [Pass::Worklets, Pass::Codegen].into_iter().find_map(|it| self.first_met(file, Some(it)))
    }

    /// Adds the passes that the file may need.
    pub(super) fn with_passes(&self, syntax: &SyntaxConfig, file: &SourceFile) -> SyntaxConfig {
        SyntaxConfig {
            worklets: self.first_met(file, Some(Pass::Worklets)).and(self.worklets.clone()),
            codegen: self.first_met(file, Some(Pass::Codegen)).and(self.codegen),
            ..syntax.clone()
        }
    }

    fn first_met(&self, file: &SourceFile, pass: Option<Pass>) -> Option<&str> {
        let mut triggers = self.triggers.iter().filter(|(it, _)| it.pass == pass);
        let met = triggers.find(|(Trigger { texts, is_own_only, .. }, pattern)| {
            (!is_own_only || names::is_first_party(file.name))
                && (texts.is_empty() || texts.iter().any(|text| file.text.contains(text)))
                && pattern.as_ref().is_none_or(|pattern| pattern.is_match(file.text))
        });
        met.map(|(trigger, _)| trigger.plugin.as_str())
    }
}

/// Where a file is, as far as Babel's search for a `.babelrc` goes.
pub(super) enum Place {
    Project,
    OtherPackage,
    /// Below a folder that has Babel settings of its own.
    NestedConfig,
}

impl Place {
    /// `root_dir` is the name of the project's folder.
    pub(super) fn of(file: &SourceFile, root_dir: &str) -> Self {
        if !names::is_first_party(file.name) {
            return Self::OtherPackage;
        }
        let mut folder = file.name;
        while let Some((parent, _)) = folder.rsplit_once('/') {
            folder = parent;
            if folder == root_dir {
                return Self::Project;
            }
            if folder.ends_with("..") {
                break;
            }
            if [".babel", "babel.config."].iter().any(|start| (file.folder_holds)(folder, start)) {
                return Self::NestedConfig;
            }
            if (file.folder_holds)(folder, "package.json") {
                return Self::OtherPackage;
            }
        }
        if root_dir.is_empty() && !folder.ends_with("..") {
            Self::Project
        } else {
            Self::OtherPackage
        }
    }
}
