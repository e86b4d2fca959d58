//! Follows a [`Plan`]: sends the files that need it through the project's own Babel and
//! transformers, and leaves the rest to swc.

mod profile;
mod saved_plan;

use std::{
    collections::HashMap,
    mem,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use argus_core::{
    config::{CoverageProvider, ProjectConfig, SyntaxConfig},
    digest::Digest,
    names,
    pattern::{PathPatterns, PatternError},
    ports::{Prepared, Preprocessed, Preprocessor, SourceFile, ToolInputs},
    syntax::Rewrite,
};
use argus_node::{
    Moving, Pool,
    protocol::{ProfileFile, Request, RunBabel, Tool, Transform},
};

use self::profile::{Matcher, Place};
pub use self::saved_plan::NodeSetup;
use crate::{
    ConfigError, Project,
    babel::Aliases,
    paths::{self, Portable},
    plan::{Plan, Route, Transformer, Treatment},
    reader::Reader,
};

struct ProjectTools {
    plan: Plan,
    /// The files of each of the plan's routes.
    route_files: Vec<PathPatterns>,
    /// Jest's `transformIgnorePatterns`.
    ignored: PathPatterns,
    aliases: Aliases,
    syntax: SyntaxConfig,
    /// Istanbul reads only its own comments, so with V8's the counters go into Babel's output.
    counts_with_istanbul: bool,
    /// By the digest of their profiles, or by their places in the plan.
    matchers: Mutex<HashMap<Digest, Arc<Matcher>>>,
    root: PathBuf,
    root_dir: String,
    folder: PathBuf,
    /// Absent for a build action that has no Node.
    pool: Option<Pool>,
    /// See [`Reader::fingerprints`].
    fingerprints: Vec<(Transformer, Digest)>,
}

pub(crate) fn project(
    reader: &mut Reader,
    folder: &Path,
    plan: Plan,
    config: ProjectConfig,
) -> Result<Project, ConfigError> {
    if plan.routes.is_empty() {
        return Ok(Project { config, ..Project::default() });
    }
    let pool = reader.take_tools(folder);
    let seen_root = reader.root.to_string_lossy();
    let mut tools = ProjectTools::new(&plan, &config, &seen_root, &reader.root, Some(pool))?;
    tools.fingerprints = mem::take(&mut reader.fingerprints);
    Ok(Project {
        config,
        plan: Some(plan),
        preprocessor: Some(Arc::new(tools)),
        ..Project::default()
    })
}

impl ProjectTools {
    /// Patterns see a file under `seen_root`, and Node finds it under `root`.
    fn new(
        plan: &Plan,
        config: &ProjectConfig,
        seen_root: &str,
        root: &Path,
        pool: Option<Pool>,
    ) -> Result<Self, PatternError> {
        let compile =
            |patterns: &[String]| PathPatterns::under(seen_root, patterns, &config.root_dir);
        let route_files =
            plan.routes.iter().map(|route| compile(std::slice::from_ref(&route.pattern)));
        Ok(Self {
            plan: plan.clone(),
            route_files: route_files.collect::<Result<_, _>>()?,
            ignored: compile(&config.transform.ignore_patterns)?,
            aliases: Aliases::new(plan)?,
            counts_with_istanbul: config.coverage.coverage_provider != CoverageProvider::V8,
            syntax: config.transform.syntax.clone(),
            matchers: Mutex::default(),
            root: root.into(),
            root_dir: config.root_dir.clone(),
            folder: paths::absolute(root, &config.root_dir),
            pool,
            fingerprints: Vec::new(),
        })
    }

    fn route_of(&self, name: &str) -> Option<&Route> {
        let index = self.route_files.iter().position(|files| files.is_match(name))?;
        Some(&self.plan.routes[index])
    }

    /// For a file that Babel never sees, and so no alias reaches.
    fn untouched(&self, file: &SourceFile) -> Prepared {
        let mut syntax = self.syntax.clone();
        let differs =
            syntax.rewrites.remove(&Rewrite::Aliases) && !self.ignored.is_match(file.name);
        if differs { Prepared::ForSwc(syntax) } else { Prepared::Untouched }
    }

    fn tool(&self, route: &Route) -> Tool {
        self.plan.tool(&route.transformer, &self.folder)
    }

    fn ask<R: Request>(&self, request: &R, moving: Option<Moving>) -> Result<R::Reply, String> {
        let pool = self.pool.as_ref().ok_or("there is no Node")?;
        pool.ask_in_public(request, moving).map_err(|error| error.to_string())
    }

    fn moving(&self, route: &Route, file: &SourceFile) -> Option<Moving<'_>> {
        let (_, config) = self.fingerprints.iter().find(|(it, _)| *it == route.transformer)?;
        // A root such as `/app` is too likely to stand in a source for another reason.
        let root = self.root.to_str().filter(|root| !file.text.contains(root))?;
        let has_own_config = matches!(Place::of(file, &self.root_dir), Place::NestedConfig);
        (!has_own_config).then_some(Moving { root, config: *config })
    }

    fn run_transformer(&self, route: &Route, file: &SourceFile) -> Result<Preprocessed, String> {
        let options = self.plan.jest_options.clone().into();
        let module = &route.transformer.module;
        (file.goes_to_node)(names::package_of(module).unwrap_or(module))?;
        self.ask(
            &Transform {
                tool: self.tool(route),
                jest_options: Portable(&self.folder).value_for_node(&options),
                file: paths::absolute(&self.root, file.name),
                source: file.text.into(),
            },
            None,
        )
    }

    /// `None` when Babel's config says nothing of the file.
    fn run_babel(
        &self,
        route: &Route,
        file: &SourceFile,
        cause: &str,
    ) -> Result<Option<Preprocessed>, String> {
        (file.goes_to_node)(cause)?;
        self.ask(
            &RunBabel {
                tool: self.tool(route),
                file: paths::absolute(&self.root, file.name),
                source: file.text.into(),
                count_as: (file.is_covered && self.counts_with_istanbul).then(|| file.name.into()),
            },
            self.moving(route, file),
        )
    }

    fn needs_module_resolver(&self, file: &SourceFile) -> bool {
        let has_other_paths = self.plan.aliases_start_from_each_file
            && names::is_first_party(file.name)
            && !matches!(Place::of(file, &self.root_dir), Place::Project);
        has_other_paths
            || self.aliases.are_in_package(file)
            || self.plan.shadowed.iter().any(|text| file.text.contains(text))
    }

    /// `None` when the route is not Babel's.
    fn matcher(&self, route: &Route, file: &SourceFile) -> Result<Option<Arc<Matcher>>, String> {
        let Treatment::Babel(profiles) = &route.treatment else { return Ok(None) };
        let asked;
        let (key, profile) = match Place::of(file, &self.root_dir) {
            Place::Project if !profiles.depends_on_path => {
                (Digest::of_json(&(&route.pattern, "own")), &profiles.own)
            }
            Place::OtherPackage if !profiles.depends_on_path => {
                (Digest::of_json(&(&route.pattern, "packages")), &profiles.packages)
            }
            _ => {
                let file = paths::absolute(&self.root, file.name);
                asked = self.ask(&ProfileFile { tool: self.tool(route), file }, None)?;
                (Digest::of_json(&asked), &asked)
            }
        };
        let mut matchers = self.matchers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = matchers.get(&key) {
            return Ok(Some(known.clone()));
        }
        let matcher = Arc::new(Matcher::new(profile).map_err(|error| error.to_string())?);
        matchers.insert(key, matcher.clone());
        Ok(Some(matcher))
    }
}

impl Preprocessor for ProjectTools {
    fn identity(&self) -> Digest {
        Digest::of_json(&(&self.plan, self.pool.as_ref().map(Pool::identity)))
    }

    fn distrusts_swc(&self) -> bool {
        self.plan.distrusts_swc
    }

    fn inputs(&self) -> ToolInputs {
        self.pool.as_ref().map(Pool::inputs).unwrap_or_default()
    }

    fn why_renewed(&self) -> Option<String> {
        self.pool.as_ref()?.why_renewed().map(String::from)
    }

    fn prepare(&self, file: &SourceFile) -> Result<Prepared, String> {
        let Some(route) = self.route_of(file.name) else { return Ok(self.untouched(file)) };
        // A file that is not code has no meaning without its transformer, wherever it is.
        if names::is_code(file.name) && self.ignored.is_match(file.name) {
            return Ok(Prepared::Untouched);
        }
        let distrusts_swc = self.plan.distrusts_swc && names::is_first_party(file.name);
        if let Some(matcher) = self.matcher(route, file)? {
            let Some(syntax) = &matcher.syntax else { return Ok(self.untouched(file)) };
            let cause = matcher
                .plugin_for(file)
                .or_else(|| self.needs_module_resolver(file).then_some("module-resolver"))
                .or(distrusts_swc.then_some("--babel"));
            let compiled = cause.map_or(Ok(None), |cause| self.run_babel(route, file, cause))?;
            let for_swc = || Prepared::ForSwc(matcher.with_passes(syntax, file));
            return Ok(compiled.map_or_else(for_swc, Prepared::Compiled));
        }
        match &route.treatment {
            Treatment::Swc(syntax) if !distrusts_swc => Ok(Prepared::ForSwc(syntax.clone())),
            _ => self.run_transformer(route, file).map(Prepared::Compiled),
        }
    }

    fn compile_with_babel(&self, file: &SourceFile) -> Result<Option<Preprocessed>, String> {
        // Metro gives Babel every file of code, whatever Jest's patterns say.
        let is_babel = |route: &&Route| matches!(route.treatment, Treatment::Babel(_));
        let any_babel = || self.plan.routes.iter().find(is_babel);
        let route = self.route_of(file.name).or_else(any_babel);
        let Some(route) = route.filter(|_| names::is_code(file.name)) else { return Ok(None) };
        match self.matcher(route, file)? {
            Some(matcher) if matcher.syntax.is_some() => {
                let plugin = matcher.replaced_plugin_for(file);
                self.run_babel(route, file, plugin.unwrap_or(&route.transformer.module))
            }
            _ => Ok(None),
        }
    }
}
