//! The `argus_project` of one project of Jest's config.

mod suites;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use argus_config::{NodeSetup, NodeTests, Plan, Project};
use argus_core::{app::App, names, ports::SourceFile};

use super::{
    context::{Context, PREFIX, Rules, label},
    libraries::{LIBRARY, Libraries, TOOLS, visible_everywhere},
};
use crate::{
    bazel::{
        layout::is_under,
        needs::{Imports, Needs, is_own},
        packages::owner_of,
        rule::{Rule, Value},
        settings,
    },
    error::Error,
};

/// The prelude holds an import that one test file in this many reaches, if at least two do. So a
/// new import in one test leaves it as it is.
const SHARED_BY_ONE_IN: usize = 10;

/// Files are named from the Bazel module's root.
pub(super) struct ProjectTargets<'a> {
    context: &'a Context<'a>,
    pub(super) project: &'a Project,
    pub(super) config_file: String,
    /// Tells the targets of this project from those of the others.
    pub(super) suffix: String,
    on_hermes: Vec<String>,
    on_node: Vec<String>,
    /// The Bazel packages of the files that `collectCoverageFrom` selects.
    pub(super) covered: BTreeSet<String>,
    pub(super) imports: Imports,
    /// The files of packages that many tests import.
    shared: BTreeSet<String>,
    /// What the setup files, the app's start-up and `shared` need.
    common: Needs,
    /// What Babel and the transformers load, if any module needs them.
    tools: Vec<String>,
}

impl<'a> ProjectTargets<'a> {
    /// `taken` holds each package with each suffix that another project has there.
    pub(super) fn new(
        context: &'a Context<'a>,
        index: usize,
        project: &'a Project,
        taken: &mut BTreeSet<(String, usize)>,
    ) -> Result<Self, Error> {
        let Context { run, layout, .. } = context;
        let (setup, config) = (&run.setup, &project.config);
        let tests = argus_config::discover(setup.root(), config)?.tests;
        let in_folder = |file: &str| run.name_of(&names::join(&config.root_dir, file));
        let files: Vec<_> =
            tests.iter().map(|it| run.name_of(it)).chain([in_folder("package.json")]).collect();
        if let Some(name) = files.iter().find(|name| name.starts_with("../")) {
            return Err(Error::Usage(format!(
                "{name} is outside the Bazel module in {}",
                layout.root.display()
            )));
        }
        let places =
            |number| files.iter().map(move |it| (layout.package_of(it).to_owned(), number));
        let mut number = index + 1;
        while places(number).any(|place| taken.contains(&place)) {
            number += 1;
        }
        taken.extend(places(number));
        let suffix = if number == 1 { String::new() } else { format!("_{number}") };
        let config_file = in_folder(&format!("argus{suffix}.bazel.json"));
        let covered = argus_config::discover_covered(setup.root(), config)?;
        let covers_with_node = any_needs_node(setup.root(), project, &covered)?;
        let covered = covered.iter().map(|it| run.name_of(it)).filter(|it| !layout.is_ignored(it));
        let for_every_file = project.environment.needs_jest_when_sealed();
        let rules = NodeTests::new(config, for_every_file.as_deref())?;
        let needs_node = |name: &&String| {
            rules.reason(name, &fs::read(setup.root().join(name)).unwrap_or_default()).is_some()
        };
        let (on_node, on_hermes): (Vec<_>, Vec<_>) = tests.iter().partition(needs_node);
        settings::check_project(run, project, !on_hermes.is_empty())?;
        let in_module = |names: Vec<&String>| names.into_iter().map(|it| run.name_of(it)).collect();
        let mut targets = Self {
            context,
            project,
            config_file,
            suffix,
            on_hermes: in_module(on_hermes),
            on_node: in_module(on_node),
            covered: covered.map(|name| layout.package_of(&name).to_owned()).collect(),
            imports: Imports::load(run, layout, project, &tests)?,
            shared: BTreeSet::new(),
            common: Needs::default(),
            tools: Vec::new(),
        };
        targets.find_common_needs()?;
        targets.tools = targets.find_tools(covers_with_node)?;
        Ok(targets)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.on_hermes.is_empty() && self.on_node.is_empty()
    }

    pub(super) fn runs_node(&self) -> bool {
        (self.has_app() && self.app_needs_node())
            || !self.tools.is_empty()
            || !self.on_node.is_empty()
    }

    /// Whether something was saved that only a copy of the whole project can show to be current.
    fn has_app(&self) -> bool {
        let Imports { saved_app, detours, .. } = &self.imports;
        !self.is_empty() && (*saved_app != App::default() || detours.is_some())
    }

    fn app_needs_node(&self) -> bool {
        self.project.metros.iter().any(Option::is_some) || self.imports.detours.is_some()
    }

    pub(super) fn package(&self) -> &str {
        self.context.layout.package_of(&self.config_file)
    }

    fn name(&self) -> String {
        format!("{PREFIX}project{}", self.suffix)
    }

    pub(super) fn label(&self, from: &str) -> String {
        label(from, self.package(), &self.name())
    }

    /// What these modules import. Argus's own setup files resolve from the project's folder.
    fn needs_of<'n>(&self, modules: impl IntoIterator<Item = &'n String>) -> Result<Needs, Error> {
        let Context { layout, packages, .. } = self.context;
        let mut needs = Needs::default();
        for name in modules.into_iter().filter(|name| names::is_first_party(name)) {
            let importer = if is_own(name) { name } else { &self.config_file };
            needs.add(layout, packages, importer, self.imports.of(name))?;
        }
        Ok(needs)
    }

    /// Adds what it takes to have these very files.
    fn add_files<'n>(&self, needs: &mut Needs, files: impl Iterator<Item = &'n String> + Clone) {
        let Context { layout, packages, .. } = self.context;
        needs.libraries.extend(
            files.clone().filter(|it| is_own(it)).map(|it| layout.package_of(it).to_owned()),
        );
        packages.cover(&mut needs.packages, &self.config_file, files);
    }

    /// Adds the packages that other packages import without declaring them.
    fn add_undeclared(&self, needs: &mut Needs, known: &Needs, modules: &BTreeSet<&String>) {
        let imports =
            modules.iter().flat_map(|name| self.imports.of(name)).map(|import| &import.target);
        let folders: BTreeSet<_> =
            imports.filter_map(|it| owner_of(it)).map(|(folder, _)| folder.to_owned()).collect();
        let packages = &self.context.packages;
        let is_missing = |folder: &&String| {
            !known.packages.iter().any(|package| packages.brings(package, folder))
        };
        packages.cover(&mut needs.packages, &self.config_file, folders.iter().filter(is_missing));
    }

    /// The libraries and the packages that resolution has looked into, and that no import brings.
    fn only_looked_at(&self) -> Needs {
        let Context { layout, packages, .. } = self.context;
        let home_of = |name: &str| match owner_of(name) {
            Some((folder, _)) => folder.to_owned(),
            None => layout.package_of(&names::join(name, "package.json")).to_owned(),
        };
        let targets = self.imports.modules.values().flat_map(|it| &it.imports).map(|it| &it.target);
        let brought: BTreeSet<_> =
            self.imports.modules.keys().chain(targets).map(|it| home_of(it)).collect();
        let mut needs = Needs::default();
        for name in &self.imports.found {
            match owner_of(name) {
                None if is_own(name) && !brought.contains(&home_of(name)) => {
                    needs.libraries.insert(home_of(name));
                }
                Some((folder, package)) if folder == name => {
                    // The place may be a link, to pnpm's store or to a workspace.
                    let Some(real) = packages.installed(name, package) else { continue };
                    if !brought.contains(&home_of(&real))
                        && layout.path_of(&real).join("package.json").exists()
                    {
                        needs.packages.extend(packages.for_import(name, package, &real));
                    }
                }
                _ => {}
            }
        }
        needs
    }

    fn find_common_needs(&mut self) -> Result<(), Error> {
        let Context { layout, packages, .. } = self.context;
        let harness = self.imports.closure(&self.imports.harness);
        let mut common = self.needs_of(harness.iter().copied())?;
        self.add_files(
            &mut common,
            self.imports.harness.iter().chain(&self.imports.polyfill_entries),
        );
        if !self.on_hermes.is_empty() {
            // React Native says which Hermes the app ships.
            let react_native = packages.installed(&self.config_file, "react-native");
            let manifest = react_native.map(|folder| names::join(&folder, "package.json"));
            self.add_files(&mut common, self.imports.mocks.iter().chain(&manifest));
            common.extend(&self.only_looked_at());
        }
        // The manifests of the folders above a file steer how its imports resolve.
        let above = layout.workspaces.iter().filter(|it| is_under(it, &self.config_file));
        common.libraries.extend(above.cloned().chain([self.package().into()]));

        let mut users = BTreeMap::<&String, (usize, &String, &String)>::new();
        for test in &self.on_hermes {
            let mut seen = BTreeSet::new();
            for importer in self.imports.closure([test]).into_iter().filter(|name| is_own(name)) {
                for import in self
                    .imports
                    .of(importer)
                    .iter()
                    .filter(|it| it.needs_code && !is_own(&it.target))
                {
                    if seen.insert(&import.target) {
                        users
                            .entry(&import.target)
                            .or_insert((0, importer, &import.specifier))
                            .0 += 1;
                    }
                }
            }
        }
        let least_users = self.on_hermes.len().div_ceil(SHARED_BY_ONE_IN).max(2);
        let mut shared = BTreeSet::new();
        for (target, (count, importer, specifier)) in users {
            if count >= least_users && !harness.contains(target) {
                common.packages.extend(packages.for_import(importer, specifier, target));
                shared.insert(target.clone());
            }
        }
        let known = common.clone();
        self.add_undeclared(
            &mut common,
            &known,
            &self.imports.closure(self.imports.harness.iter().chain(&shared)),
        );
        (self.common, self.shared) = (common, shared);
        Ok(())
    }

    /// The modules that the link of the prelude compiles.
    fn prelude(&self) -> BTreeSet<&String> {
        self.imports.closure(self.imports.harness.iter().chain(&self.shared))
    }

    fn needs_node(&self, modules: &BTreeSet<&String>) -> bool {
        self.project.plan.as_ref().is_some_and(Plan::asks_about_every_file)
            || self.imports.any(modules, |_, module| module.is_from_node)
    }

    fn find_tools(&self, covers_with_node: bool) -> Result<Vec<String>, Error> {
        let setup = &self.context.run.setup;
        let mut modules = self.imports.closure(self.imports.harness.iter().chain(&self.on_hermes));
        modules.extend(&self.imports.polyfill_entries);
        let is_needed = covers_with_node || !self.on_node.is_empty() || self.needs_node(&modules);
        let Some(plan) = self.project.plan.as_ref().filter(|_| is_needed) else {
            return Ok(Vec::new());
        };
        let node = NodeSetup {
            program: Path::new("node"),
            root: setup.root(),
            env: &setup.workspace.settings.env,
        };
        Ok(self.names_in_module(&plan.tool_files(&self.project.config, &node)?))
    }

    fn names_in_module(&self, paths: &[PathBuf]) -> Vec<String> {
        let real = paths.iter().filter_map(|path| path.canonicalize().ok());
        let names = real.map(|path| self.context.layout.name_of(&path));
        names.filter(|name| !name.starts_with("../")).collect()
    }

    /// Gives each library what its files import, tests aside.
    pub(super) fn add_to(&self, libraries: &mut Libraries) -> Result<(), Error> {
        let tests: BTreeSet<_> = self.on_hermes.iter().chain(&self.on_node).collect();
        let modules =
            self.imports.closure(self.imports.harness.iter().chain(tests.iter().copied()));
        let imported: BTreeSet<_> =
            modules.iter().flat_map(|name| self.imports.of(name)).map(|it| &it.target).collect();
        for name in modules.into_iter().filter(|name| is_own(name)) {
            let needs = self.needs_of([name])?;
            let is_only_a_test = tests.contains(name) && !imported.contains(name);
            libraries.declare(&needs);
            libraries.add(
                self.context.layout.package_of(name),
                &if is_only_a_test { Needs::default() } else { needs },
            );
        }
        let mut others = self.common.clone();
        self.add_files(
            &mut others,
            self.tools.iter().chain(&self.config_files()).filter(|it| is_own(it)),
        );
        self.add_files(&mut others, self.imports.shipped.iter().filter(|it| is_own(it)));
        others.libraries.extend(self.covered.iter().cloned());
        others
            .libraries
            .extend(tests.iter().map(|it| self.context.layout.package_of(it).to_owned()));
        // A test may read the fixtures beside it, even if they have a BUILD file.
        let folders: BTreeSet<_> =
            tests.iter().map(|test| names::parent(test)).filter(|it| !it.is_empty()).collect();
        let is_beside = |package: &&str| folders.iter().any(|folder| is_under(folder, package));
        others
            .libraries
            .extend(self.context.layout.packages().into_iter().filter(is_beside).map(String::from));
        libraries.declare(&others);
        Ok(())
    }

    /// That of another package comes through its library, if people have named it there.
    fn is_ignored_tool(&self, name: &str) -> bool {
        self.context.layout.is_ignored(name)
            && self.context.layout.package_of(name) == self.package()
    }

    /// The ignored files that the tests need, each with the place where people can name it.
    pub(super) fn ignored_needs(&self) -> Vec<(&String, String)> {
        let starts = self.imports.harness.iter().chain(&self.on_hermes).chain(&self.on_node);
        let files = self.imports.closure(starts).into_iter().chain(&self.imports.shipped);
        let place = |name: &String| {
            if self.tools.contains(name) && self.is_ignored_tool(name) {
                format!("the `tools` of //{}:{}, with `# keep`", self.package(), self.name())
            } else {
                format!("the `data` of //{}:{LIBRARY}", self.context.layout.package_of(name))
            }
        };
        let ignored =
            files.chain(&self.tools).filter(|it| is_own(it) && self.context.layout.is_ignored(it));
        ignored.map(|name| (name, place(name))).collect()
    }

    /// What Jest reads to load the config.
    fn config_files(&self) -> Vec<String> {
        self.names_in_module(&self.context.run.setup.workspace.config_inputs.paths().read_files)
    }

    pub(super) fn declare(&self, libraries: &Libraries, rules: &mut Rules) {
        let (package, Context { packages, settings, .. }) = (self.package(), self.context);
        let own = Needs { libraries: self.common.libraries.clone(), ..Needs::default() };
        let attributes = vec![
            ("srcs", Value::List(libraries.labels(package, &own))),
            ("config", Value::Text(names::relative(package, &self.config_file))),
            ("engine", Value::Text(settings.engine.map(|it| it.to_string()).unwrap_or_default())),
            ("env", Value::Dict(self.context.run.setup.workspace.settings.env.clone())),
            ("imports", Value::List(self.shared.clone())),
            ("npm", Value::Text(packages.hub.clone().unwrap_or_default())),
            ("test_args", Value::List(settings.test_args.iter().cloned().collect())),
            ("tools", Value::List(self.tool_labels(libraries))),
            visible_everywhere(),
            ("deps", Value::List(self.common.packages.iter().map(|it| it.label.clone()).collect())),
        ];
        let rules = rules.entry(package.into()).or_default();
        rules.push(Rule { kind: "argus_project", name: self.name(), attributes });
        if self.has_app() {
            rules.push(self.app_check(libraries));
        }
    }

    /// It has every library and package, since Metro and its config may read any.
    fn app_check(&self, libraries: &Libraries) -> Rule {
        let package = self.package();
        let mut deps = libraries.all_labels(package);
        deps.extend(self.context.packages.everything());
        let attributes = vec![
            ("node", Value::Flag(self.app_needs_node())),
            ("project", Value::Text(self.label(package))),
            ("deps", Value::List(deps)),
        ];
        Rule { kind: "argus_app_test", name: format!("{PREFIX}app{}", self.suffix), attributes }
    }

    /// The project's own tools that are in another package, which must give them a target.
    pub(super) fn tools_elsewhere(&self) -> impl Iterator<Item = &String> {
        let layout = self.context.layout;
        let own = self.tools.iter().filter(|name| is_own(name) && !layout.is_ignored(name));
        own.filter(|name| layout.package_of(name) != self.package())
    }

    /// Files are named one by one, so that an edit to a source leaves Node's answers cached.
    fn tool_labels(&self, libraries: &Libraries) -> BTreeSet<String> {
        let (package, layout) = (self.package(), self.context.layout);
        let (named, others): (Vec<_>, Vec<_>) = self
            .tools
            .iter()
            .filter(|name| !self.is_ignored_tool(name))
            .partition(|name| is_own(name) && !layout.is_ignored(name));
        let mut needs = Needs::default();
        self.add_files(&mut needs, others.into_iter());
        let files = named.into_iter().map(|name| match layout.package_of(name) {
            own if own == package => names::relative(package, name),
            other => label(package, other, TOOLS),
        });
        files.chain(libraries.labels(package, &needs)).collect()
    }
}

/// Coverage compiles these files of the run, whether or not a test loads them.
fn any_needs_node(root: &Path, project: &Project, files: &[String]) -> Result<bool, Error> {
    let Some(plan) = &project.plan else { return Ok(false) };
    let without_node = plan.preprocessor(&project.config, None)?;
    Ok(files.iter().any(|name| {
        let text = fs::read_to_string(root.join(name)).unwrap_or_default();
        let (folder_holds, goes_to_node) = (&|_: &str, _: &str| false, &|_: &str| Ok(()));
        let file = SourceFile { name, text: &text, is_covered: true, folder_holds, goes_to_node };
        without_node.prepare(&file).is_err()
    }))
}
