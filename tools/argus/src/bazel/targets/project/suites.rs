//! The suites of one project: those on Hermes and the one under Jest, in each Bazel package.

use std::collections::{BTreeMap, BTreeSet};

use argus_config::{GlobalHooks, asks_for_native_mock};
use argus_core::names;
use argus_files::read_text;

use super::ProjectTargets;
use crate::{
    bazel::{
        build_file::calls,
        needs::{ModuleOutline, Needs, is_own},
        rule::{Rule, Value},
        targets::{
            Suites,
            context::{PREFIX, Rules},
            libraries::Libraries,
        },
    },
    error::Error,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Plain,
    /// The test may read any file of the workspace while it runs. Such files are kept apart, since
    /// every edit reruns them.
    Asking,
    Jest,
}

impl ProjectTargets<'_> {
    pub(in crate::bazel::targets) fn declare_suites(
        &self,
        libraries: &Libraries,
        rules: &mut Rules,
        suites: &mut Suites,
    ) -> Result<(), Error> {
        let layout = self.context.layout;
        let askers = self.askers();
        let on_hermes = self.on_hermes.iter().map(|test| {
            let modules = self.imports.closure(self.imports.harness.iter().chain([test]));
            (test, if modules.is_disjoint(&askers) { Kind::Plain } else { Kind::Asking })
        });
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (test, kind) in on_hermes.chain(self.on_node.iter().map(|test| (test, Kind::Jest))) {
            groups.entry((layout.package_of(test), kind)).or_default().push(test);
        }
        for ((package, kind), mut tests) in groups {
            for (name, files) in self.written_by_hand(package)? {
                tests.retain(|test| !files.contains(test));
                suites.insert((package.into(), name));
            }
            if let Some(test) = tests.iter().find(|test| layout.is_ignored(test)) {
                return Err(Error::Usage(format!(
                    "{test} is a test, and git ignores it, so no target may hold it. Commit it, add it to \
                     `testPathIgnorePatterns`, or list it in a suite of your own. Nothing changed"
                )));
            }
            if !tests.is_empty() {
                let rule = self.suite(libraries, package, kind, &tests)?;
                suites.insert((package.into(), rule.name.clone()));
                rules.entry(package.into()).or_default().push(rule);
            }
        }
        Ok(())
    }

    /// The project's own modules that compute a specifier or read files, themselves or through a
    /// package that they import. A preset loads its packages for every test, so those do not count.
    fn askers(&self) -> BTreeSet<&String> {
        let of_presets = self.imports.closure(self.imports.harness.iter().filter(|it| !is_own(it)));
        let own = || self.imports.modules.iter().filter(|(name, _)| is_own(name));
        let imported = own().flat_map(|(_, module)| &module.imports).filter(|it| it.needs_code);
        let mut readers: BTreeSet<_> =
            imported.map(|it| &it.target).filter(|it| !is_own(it)).collect();
        readers.retain(|target| {
            let modules = &self.imports.closure([*target]) - &of_presets;
            self.imports.any(&modules, |_, module| module.reads_files)
        });
        let asks = |module: &ModuleOutline| {
            module.may_ask
                || module.imports.iter().any(|it| it.needs_code && readers.contains(&it.target))
        };
        let makes_preset_ask = |name: &str| {
            read_text(&self.context.layout.path_of(name)).is_ok_and(|it| asks_for_native_mock(&it))
        };
        own()
            .filter(|(name, module)| asks(module) || makes_preset_ask(name))
            .map(|(name, _)| name)
            .collect()
    }

    /// The name and the files of each suite that people have given this project.
    fn written_by_hand(&self, package: &str) -> Result<Vec<(String, Vec<String>)>, Error> {
        let (file, source) = self.context.layout.build_source(package)?;
        let labels = [self.label(package), format!("//{}:{}", self.package(), self.name())];
        let mut found = Vec::new();
        for call in calls(&file, &source)? {
            let is_of_project = call.string("project").is_some_and(|label| labels.contains(&label));
            if let Some(name) =
                call.string("name").filter(|name| is_of_project && !name.starts_with(PREFIX))
            {
                let files = call
                    .strings("srcs")
                    .into_iter()
                    .map(|file| names::join(package, file.trim_start_matches(':')));
                found.push((name, files.collect()));
            }
        }
        Ok(found)
    }

    fn suite(
        &self,
        libraries: &Libraries,
        package: &str,
        kind: Kind,
        tests: &[&String],
    ) -> Result<Rule, Error> {
        let modules = self.imports.closure(tests.iter().copied());
        let mut needs = self.needs_of(tests.iter().copied())?;
        needs.libraries.insert(package.into());
        let mut brought = self.needs_of(modules.iter().copied())?;
        brought.extend(&self.common);
        self.add_undeclared(&mut needs, &brought, &modules);

        // Bazel would take a name that starts with `@` for a repository.
        let source = |test: &&String| {
            let path = names::relative(package, test);
            if path.starts_with('@') { format!(":{path}") } else { path }
        };
        let mut attributes = vec![("srcs", Value::List(tests.iter().map(source).collect()))];
        let project = ("project", Value::Text(self.label(package)));
        if kind == Kind::Jest {
            self.add_jest(&mut needs)?;
            // Nothing tells what Jest will read.
            let mut deps = &libraries.labels(package, &needs) | &libraries.all_labels(package);
            let run = self.context.run;
            let hooks = [&self.project.global_hooks, &run.setup.workspace.settings.global_hooks];
            if hooks.iter().any(|it| **it != GlobalHooks::default()) {
                deps.extend(self.context.packages.everything());
            }
            let args = run.config_flag.as_ref().map(|config| format!("--config={config}"));
            attributes.extend([
                ("args", Value::List(args.into_iter().collect())),
                ("folder", Value::Text(names::relative(self.package(), &run.start))),
                project,
                ("deps", Value::List(deps)),
            ]);
            return Ok(Rule {
                kind: "argus_jest_test",
                name: format!("{PREFIX}jest_tests{}", self.suffix),
                attributes,
            });
        }

        let own_modules = &modules - &self.prelude();
        let (name, data) = if kind == Kind::Asking {
            let mut data = &libraries.labels(package, &needs) | &libraries.all_labels(package);
            let all =
                self.imports.closure(self.imports.harness.iter().chain(tests.iter().copied()));
            if self.imports.any(&all, |name, module| module.computes_package && is_own(name)) {
                data.extend(self.context.packages.everything());
            }
            ("asking_tests", data)
        } else {
            ("tests", libraries.labels(package, &self.run_time_packages(&own_modules)))
        };
        attributes.insert(0, ("size", Value::Initial("\"small\"")));
        attributes.extend([
            ("config", Value::Absent),
            ("data", Value::List(data)),
            ("node", Value::Flag(self.needs_node(&own_modules))),
            ("pinned_release", Value::Absent),
            project,
            ("deps", Value::List(libraries.labels(package, &needs))),
        ]);
        Ok(Rule { kind: "argus_test", name: format!("{PREFIX}{name}{}", self.suffix), attributes })
    }

    /// The packages whose files may be asked for while a test runs, beyond the project's: those
    /// that ask, or all of them if a preset reads files, as one does to find a package's mocks.
    fn run_time_packages(&self, modules: &BTreeSet<&String>) -> Needs {
        let packages = &self.context.packages;
        let is_missing =
            |name: &str| !self.common.packages.iter().any(|package| packages.brings(package, name));
        let harness = self.imports.closure(&self.imports.harness);
        let are_all_read = self.imports.any(&harness, |_, module| module.reads_files);
        let is_read = |name: &str| are_all_read || self.imports.modules[name].may_ask;
        let asking = modules.iter().filter(|name| is_read(name) && is_missing(name));
        let mut needs = Needs::default();
        packages.cover(&mut needs.packages, &self.config_file, asking.copied());
        needs
    }

    fn add_jest(&self, needs: &mut Needs) -> Result<(), Error> {
        let packages = &self.context.packages;
        let jest = packages.declared(&self.config_file, "jest").ok_or_else(|| {
            Error::Usage(format!(
                "{} must run under Jest; add `jest` to devDependencies and install it",
                self.on_node[0]
            ))
        })?;
        needs.packages.insert(jest);
        self.add_files(needs, self.config_files().iter());
        // Jest finds these by name, and may not have loaded them to read its config.
        let environments = ["jest-environment-jsdom", &self.project.environment.name];
        needs.packages.extend(
            environments.iter().filter_map(|name| packages.declared(&self.config_file, name)),
        );
        Ok(())
    }
}
