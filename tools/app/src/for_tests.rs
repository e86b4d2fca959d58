//! What the tests of a project are told of the apps that hold its code.

use argus_core::{
    app::{App, Cause, Install},
    names,
};

use crate::survey::{Fault, Survey};

/// A module is the app's if any app holds it. A global is there only if every app installs it.
pub fn app_of(surveys: &[Survey]) -> App {
    let mut app = App::default();
    for survey in surveys {
        app.modules.extend(survey.importers.keys().cloned());
        let mut refuse = |modules: Vec<&String>, fault: &Fault, verdict: &str| {
            let place = fault.failure.stack.first().and_then(|frame| frame.location());
            let place =
                place.map_or(fault.module().into(), |it| format!("{}:{}", it.path, it.line));
            let message = format!(
                "The app {verdict}, because of {place}: {}\nImported by: {}",
                fault.failure.message,
                fault.chain.join(" > ")
            );
            for module in modules {
                app.device.refusals.entry(module.clone()).or_insert_with(|| message.clone());
            }
        };
        // A test may load another build of a package, so the files that use it fail too.
        for fault in &survey.refusals {
            let users = survey.users.get(fault.module()).into_iter().flatten();
            refuse(fault.chain.last().into_iter().chain(users).collect(), fault, "cannot be built");
        }
        for (_, fault) in survey.crashes.iter().filter(|it| matches!(it.0, Cause::Missing(_))) {
            let user = fault.chain.iter().rfind(|name| names::is_first_party(name));
            refuse(
                fault.chain.last().into_iter().chain(user).collect(),
                fault,
                "crashes as it starts",
            );
        }
    }
    let is_in_all = |install: &&Install| {
        surveys.iter().all(|survey| survey.installs.iter().any(|it| it.path == install.path))
    };
    let of_first = surveys.first().into_iter().flat_map(|survey| &survey.installs);
    app.device.installs = of_first.filter(is_in_all).cloned().collect();
    app
}
