//! Jest's options that can change a verdict, and that have no counterpart on Hermes. None is
//! ignored: each is rewritten, left to Jest or refused.

use serde_json::{Value, json};

use crate::{ConfigError, options::Options, reader::Reader};

/// These replace a part of Jest, or look into Node's heap.
const ONLY_UNDER_JEST: [&str; 4] = ["detectLeaks", "runner", "runtime", "testRunner"];

pub(super) fn settle(reader: &mut Reader, options: &mut Options) -> Result<(), ConfigError> {
    let is_set = |option: &str| options.remaining().any(|(name, _)| name == option);
    if is_set("filter") {
        let reason = "Argus cannot select tests with it; set it to null among Argus's own \
                      settings, and select with patterns or --findRelatedTests";
        return Err(options.invalid("filter", &reason));
    }
    if is_set("forceCoverageMatch") && is_set("coverageThreshold") {
        let reason = "test files are never covered, so `coverageThreshold` would judge other \
                      files; set it to null among Argus's own settings";
        return Err(options.invalid("forceCoverageMatch", &reason));
    }
    // Beside `projects`, Jest passes over the options of a project.
    let is_project = !is_set("projects");
    for option in ONLY_UNDER_JEST {
        let value = options.take::<Value>(option)?;
        if is_project && value.is_some_and(|value| !is_default(&value)) {
            options.values.insert("nodeTests".into(), json!(["**"]));
            reader.warn(format!(
                "`{option}` sends every test to Jest: for Hermes, put \"{option}\": null in Argus's config"
            ));
        }
    }
    // This was `fakeTimers` before Jest 28. `"fake"` means the default kind of the project's Jest.
    if let Some(timers) = options.take::<String>("timers")?.filter(|timers| timers != "real") {
        let mut fake = json!({ "enableGlobally": true });
        if timers != "fake" {
            fake["legacyFakeTimers"] = (timers == "legacy").into();
        }
        options.values.entry("fakeTimers").or_insert(fake);
    }
    Ok(())
}

fn is_default(value: &Value) -> bool {
    *value == false
        || *value == "jest-runner"
        || value.as_str().is_some_and(|module| module.contains("jest-circus"))
}
