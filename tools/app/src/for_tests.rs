//! What the tests of a project are told of the apps that hold its code.

use argus_core::{
    app::{App, Cause, Install, Refusal},
    names,
};

use crate::survey::{Fault, Survey};

/// A module is the app's if any app holds it. A global is there only if every app installs it.
pub fn app_of(surveys: &[Survey]) -> App {
    let mut app = App::default();
    for survey in surveys {
        app.entries.extend(survey.entries.iter().cloned());
        app.modules.extend(survey.importers.keys().cloned());
        let mut refuse = |module: &str, message: &String, specifier: Option<&String>| {
            let refusal = Refusal { message: message.clone(), specifier: specifier.cloned() };
            app.device.refusals.entry(module.into()).or_default().push(refusal);
        };
        for fault in &survey.refusals {
            let message = message_of(fault, "cannot be built");
            refuse(fault.module(), &message, fault.missing.as_ref());
            // A test may load another build of a package, so the files that use it fail too.
            for (user, specifier) in survey.uses.get(fault.module()).into_iter().flatten() {
                refuse(user, &message, Some(specifier));
            }
        }
        for (_, fault) in survey.crashes.iter().filter(|it| matches!(it.0, Cause::Missing(_))) {
            let message = message_of(fault, "crashes as it starts");
            let user = fault.chain.iter().rfind(|name| names::is_first_party(name));
            for module in fault.chain.last().into_iter().chain(user) {
                refuse(module, &message, None);
            }
        }
    }
    let is_in_all = |install: &&Install| {
        surveys.iter().all(|survey| survey.installs.iter().any(|it| it.path == install.path))
    };
    let of_first = surveys.first().into_iter().flat_map(|survey| &survey.installs);
    app.device.installs = of_first.filter(is_in_all).cloned().collect();
    app
}

/// The same for a build system to keep, with names from the project's `folder`. It leaves out the
/// modules whose names say enough, so that few edits change it.
pub fn saved_app_of(surveys: &[Survey], folder: &str) -> App {
    let mut app = app_of(surveys);
    let is_plain = |name: &String| surveys.iter().any(|survey| survey.plain.contains(name));
    app.modules.retain(|name| {
        !names::is_internal(name) && (app.entries.contains(name) || !is_plain(name))
    });
    let mut app = app.renamed(|name| names::relative(folder, name));
    app.modules = app.modules.iter().map(|name| names::at_top(name).into()).collect();
    app
}

fn message_of(fault: &Fault, verdict: &str) -> String {
    let Fault { chain, failure, .. } = fault;
    let place = failure.stack.first().and_then(|frame| frame.location());
    let place = place.map_or(fault.module().into(), |it| format!("{}:{}", it.path, it.line));
    let hint = failure.hint.as_ref().map(|hint| format!("\n{hint}")).unwrap_or_default();
    format!(
        "The app {verdict}, because of {place}: {}\nImported by: {}{hint}",
        failure.message,
        chain.join(" > ")
    )
}
