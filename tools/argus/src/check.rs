//! `argus check`: whether the app builds and starts.

use std::{collections::BTreeSet, time::SystemTime};

use argus_aggregate::{Ending, Heartbeat, Plan, Report, ReportArgs};
use argus_app::Depth;
use argus_config::Platform;
use argus_core::{exit::Exit, ports::Reporter};
use argus_provision::Provisioned;

use crate::{apps, args::CheckArgs, error::Error, setup::Setup};

pub(crate) fn check(args: &CheckArgs) -> Result<Exit, Error> {
    let started = Some(SystemTime::now());
    let heartbeat = Heartbeat::start("checking the app");
    let mut setup = Setup::load(&args.project, &[])?;
    let own = &mut setup.workspace.settings.argus;
    own.timeout = args.timeout.or(own.timeout);
    let Provisioned { vm, warnings, .. } =
        argus_provision::provision(&setup.chain(&args.chain), setup.root())?;
    let platforms =
        args.project.platform.map_or(vec![Platform::Ios, Platform::Android], |it| vec![it]);
    let (mut results, mut seen) = (Vec::new(), BTreeSet::new());
    for project in &setup.workspace.projects {
        if let Some(fault) = project.metros.iter().flatten().find_map(|metro| metro.fault.clone()) {
            return Err(Error::Usage(fault));
        }
        // Several projects of one Jest config may test the same app.
        let apps = project.config.apps.iter().map(|app| (&app.folder, &app.entries));
        if apps.filter(|app| seen.insert(*app)).count() == 0 {
            continue;
        }
        for platform in &platforms {
            let surveys = apps::survey(&setup, project, &vm, platform.name(), Depth::Check, &[])?;
            let with_entry = surveys.iter().filter(|survey| !survey.entries.is_empty());
            results.extend(with_entry.map(|survey| survey.result(&vm.info)));
        }
    }
    drop(heartbeat);
    if results.is_empty() {
        return Err(Error::Usage(format!(
            "{} has no entry file: no `index.js`, and no `main` in its package.json that Metro \
             finds. Name it under `entry` in Argus's config",
            setup.root().display()
        )));
    }

    let flags = ReportArgs {
        json: args.json,
        output_file: args.output_file.clone(),
        junit: args.junit.clone(),
        verbose: args.verbose,
        ..ReportArgs::default()
    };
    let plan = Plan {
        root: setup.root().into(),
        files: results.len(),
        started,
        is_brief: true,
        ..Plan::default()
    };
    let mut report = Report::new(&flags, plan)?;
    for warning in &warnings {
        report.warn(warning);
    }
    for (index, result) in results.into_iter().enumerate() {
        report.file_finished(index, result);
    }
    let exit = report.finish(Ending::default());
    setup.trim_cache();
    Ok(exit)
}
