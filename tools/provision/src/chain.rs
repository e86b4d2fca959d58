//! Asks the six sources in order for the pinned VM, then settles for the nearest.

use std::{cell::OnceCell, fmt::Write, path::Path};

use argus_core::{
    engine::{EngineKind, Vm},
    ports::{HermesProvisioner, Offer},
    release::Release,
};

use crate::{
    args::ChainArgs,
    error::{ProvisionError, Result},
    machine::Machine,
    react_native::ReactNative,
    sources::{Cache, LocalPathAdapter, PrebuiltAdapter, SourceBuildAdapter, SourceTree},
    wanted::Wanted,
};

const SOURCES: usize = 6;
const EXPLICIT: usize = 0;
const VENDORED: usize = 1;
pub(crate) const CACHE: usize = 2;
pub(crate) const PREBUILT: usize = 3;
pub(crate) const SOURCE_BUILD: usize = 5;

#[derive(Debug)]
pub struct Provisioned {
    pub vm: Vm,
    /// The release that the source gave it as. Some binaries report another in `vm.info`.
    pub release: Release,
    pub warnings: Vec<String>,
}

/// The VM for the project in `project`. Once it has been had, this starts no process.
pub fn provision(args: &ChainArgs, project: &Path) -> Result<Provisioned> {
    provision_on(&Machine::current(), args, project)
}

pub fn provision_on(machine: &Machine, args: &ChainArgs, project: &Path) -> Result<Provisioned> {
    Chain::new(machine, args, project)?.resolve()
}

pub(crate) struct Chain<'a> {
    args: &'a ChainArgs,
    pub(crate) wanted: Wanted,
    explicit: LocalPathAdapter,
    vendored: LocalPathAdapter,
    cache: Cache<'a>,
    inside_react_native: LocalPathAdapter,
    pub(crate) prebuilt: PrebuiltAdapter<'a>,
    source_build: SourceBuildAdapter<'a>,
}

/// What the sources have answered so far.
#[derive(Default)]
struct Answers {
    declined: [String; SOURCES],
    failed: Vec<(usize, String)>,
    /// Offers that are not the wanted release.
    others: Vec<(usize, Offer)>,
}

impl<'a> Chain<'a> {
    pub(crate) fn new(
        machine: &'a Machine,
        args: &'a ChainArgs,
        project: &'a Path,
    ) -> Result<Self> {
        let react_native = ReactNative::find(project, &args.project_folders)?;
        let wanted = Wanted::new(args, react_native.as_ref());
        let named = SourceTree::named(args, wanted.pin.as_ref())?;
        let cache = Cache { machine, chosen: named.as_ref().map(|tree| tree.key.clone()) };
        let tree = match (named, &wanted.pin) {
            _ if !args.provision => Err("it runs only with --provision"),
            (Some(tree), _) => Ok(tree),
            (None, Some(pin)) => Ok(SourceTree::pinned(pin)?),
            (None, None) => Err("nothing is pinned; name a source with --hermes-source"),
        };
        Ok(Self {
            args,
            wanted,
            explicit: LocalPathAdapter::explicit(args.hermes.as_deref(), machine),
            vendored: LocalPathAdapter::vendored(project, machine),
            inside_react_native: LocalPathAdapter::inside(react_native.as_ref(), machine),
            prebuilt: PrebuiltAdapter {
                cache: cache.clone(),
                project,
                team_manifest: args.hermes_manifest.as_deref(),
                refresh: args.provision,
                loaded: OnceCell::new(),
            },
            source_build: SourceBuildAdapter { cache: cache.clone(), tree },
            cache,
        })
    }

    pub(crate) fn sources(&self) -> [&dyn HermesProvisioner; SOURCES] {
        [
            &self.explicit,
            &self.vendored,
            &self.cache,
            // A prebuilt may have Argus's host, and React Native's own VM never does.
            &self.prebuilt,
            &self.inside_react_native,
            &self.source_build,
        ]
    }

    pub(crate) fn resolve(&self) -> Result<Provisioned> {
        let mut answers = Answers::default();
        for index in 0..SOURCES {
            if let Some(provisioned) = self.ask(index, &mut answers)? {
                return Ok(provisioned);
            }
        }
        // A run never trades a VM that failed for another without a pin to warn about.
        let build_failed = answers.failed.iter().any(|(index, _)| *index == SOURCE_BUILD);
        let may_settle = match &self.wanted.pin {
            Some(_) => !self.args.strict_engine && !build_failed,
            None => answers.failed.is_empty(),
        };
        if may_settle && self.cache.chosen.is_none() {
            let mut others = std::mem::take(&mut answers.others);
            self.wanted.sort(&mut others);
            for (index, offer) in &others {
                if let Some(provisioned) = self.take(*index, offer, &mut answers)? {
                    return Ok(provisioned);
                }
            }
        }
        Err(self.no_vm(&answers))
    }

    /// Asks one source for exactly the VM that is wanted.
    fn ask(&self, index: usize, answers: &mut Answers) -> Result<Option<Provisioned>> {
        let is_binding = match index {
            EXPLICIT => self.explicit.is_binding(),
            VENDORED => self.vendored.is_binding(),
            _ => false,
        };
        let offers = match self.sources()[index].offers() {
            Ok(offers) => offers,
            Err(reason) if is_binding => return Err(ProvisionError::NoVm(reason)),
            // A manifest that the user named must not be passed over in silence.
            Err(reason) if index == PREBUILT && self.prebuilt.entries().is_err() => {
                answers.failed.push((index, reason));
                return Ok(None);
            }
            Err(reason) => {
                answers.declined[index] = reason;
                return Ok(None);
            }
        };
        answers.declined[index] = format!("it has only {}", describe(&offers));
        for offer in offers {
            if index != EXPLICIT && !self.wanted.allows(&offer) {
                continue;
            }
            if !self.is_wanted(&offer) {
                answers.others.push((index, offer));
            } else if let Some(provisioned) = self.take(index, &offer, answers)? {
                return Ok(Some(provisioned));
            }
        }
        Ok(None)
    }

    fn is_wanted(&self, offer: &Offer) -> bool {
        if offer.is_chosen || self.cache.chosen.is_some() {
            return offer.is_chosen;
        }
        let pinned = self.wanted.pin.as_ref().map(|pin| (pin.engine, pin.release.clone()));
        pinned
            .or_else(|| self.default_release())
            .is_some_and(|wanted| offer.identity == Some(wanted))
    }

    /// With no pin the manifests decide, so that a verdict does not depend on what is cached.
    pub(crate) fn default_release(&self) -> Option<(EngineKind, Release)> {
        let offers = self.prebuilt.offers().ok()?.into_iter();
        let mut offers: Vec<_> =
            offers.filter(|offer| self.wanted.allows(offer)).map(|offer| ((), offer)).collect();
        self.wanted.sort(&mut offers);
        offers.into_iter().next()?.1.identity
    }

    fn take(
        &self,
        index: usize,
        offer: &Offer,
        answers: &mut Answers,
    ) -> Result<Option<Provisioned>> {
        let source = self.sources()[index];
        let mut vm = match source.obtain(offer) {
            Ok(vm) => vm,
            Err(reason) => {
                answers.failed.push((index, reason));
                return Ok(None);
            }
        };
        let engine = vm.info.engine;
        if let Some(asked) = self.wanted.engine.filter(|asked| *asked != engine) {
            let path = vm.path.display();
            return Err(ProvisionError::NoVm(format!(
                "the {asked} engine was asked for, but {path} is {engine}"
            )));
        }
        let release = offer
            .identity
            .as_ref()
            .map_or_else(|| Release::new(&vm.info.release), |(_, name)| name.clone());
        let mut warnings = Vec::new();
        for shortfall in
            self.wanted.shortfall(engine, &release).into_iter().chain(self.wanted.conflict())
        {
            if self.args.strict_engine {
                return Err(ProvisionError::NoVm(format!("--strict-engine: {shortfall}")));
            }
            warnings.push(shortfall);
        }
        // A damaged VM that has just been replaced needs no warning.
        let is_repaired = |failed: usize| failed == CACHE && index != CACHE && warnings.is_empty();
        let failures = answers.failed.iter().filter(|(failed, _)| !is_repaired(*failed));
        let failures: Vec<_> = failures
            .map(|(failed, reason)| format!("{}: {reason}", self.sources()[*failed].name()))
            .collect();
        warnings.extend(failures);
        source.name().clone_into(&mut vm.info.source);
        vm.info.pinned_release = self.wanted.pin.as_ref().map(|pin| pin.release.to_string());
        Ok(Some(Provisioned { vm, release, warnings }))
    }

    fn no_vm(&self, answers: &Answers) -> ProvisionError {
        let mut text = format!("no source has {}", self.wanted);
        if self.args.strict_engine && self.wanted.pin.is_some() {
            text.push_str(", and --strict-engine allows no other");
        }
        text.push(':');
        for (index, source) in self.sources().iter().enumerate() {
            let failure = answers.failed.iter().find(|(failed, _)| *failed == index);
            let reason = failure.map_or(&answers.declined[index], |(_, reason)| reason);
            write!(
                text,
                "\n  {}. {}: {}",
                index + 1,
                source.name(),
                reason.replace('\n', "\n     ")
            )
            .ok();
        }
        ProvisionError::NoVm(text)
    }
}

pub(crate) fn describe(offers: &[Offer]) -> String {
    let name = |offer: &Offer| match &offer.identity {
        Some((engine, release)) => format!("{release} ({engine})"),
        None => "the source that you named".to_owned(),
    };
    offers.iter().map(name).collect::<Vec<_>>().join(", ")
}
