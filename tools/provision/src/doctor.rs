//! Describes the pin, the chain and what was provisioned, without fetching or building a VM.

use std::{fs, path::Path};

use argus_core::engine::EngineKind;
use indicatif::HumanBytes;

use crate::{
    args::ChainArgs,
    chain::{CACHE, Chain, PREBUILT, SOURCE_BUILD, describe},
    machine::Machine,
    runtime,
    shelf::files_under,
};

/// Where an app opts in to Hermes V1 or out of it: Gradle, the Podfile and `expo-build-properties`.
const V1_SWITCHES: [(&str, &str); 5] = [
    ("android/gradle.properties", "hermesV1Enabled"),
    ("ios/Podfile", "RCT_HERMES_V1_ENABLED"),
    ("app.json", "useHermesV1"),
    ("app.config.js", "useHermesV1"),
    ("app.config.ts", "useHermesV1"),
];

/// Lines of text, each ended by a newline.
pub fn doctor(args: &ChainArgs, project: &Path) -> String {
    let machine = Machine::current();
    let mut lines = vec![format!("Platform: {}", machine.platform)];
    match Chain::new(&machine, args, project) {
        Ok(chain) => describe_chain(&chain, project, &mut lines),
        Err(error) => lines.push(format!("Pin: {error}")),
    }
    lines.push(match (&machine.home, runtime::shelf(&machine)) {
        (Some(home), Ok(runtime)) => {
            let files = files_under(home).unwrap_or_default();
            let size = files
                .iter()
                .filter_map(|name| home.join(name).metadata().ok())
                .map(|file| file.len());
            let state = match (runtime.is_sound(), runtime.folder.exists()) {
                (true, _) => "sound",
                (false, true) => "damaged; the next run replaces them",
                (false, false) => "not fetched yet",
            };
            format!(
                "ARGUS_HOME: {} ({})\nRuntime packages: {state}",
                home.display(),
                HumanBytes(size.sum())
            )
        }
        _ => "ARGUS_HOME: none; set it".to_owned(),
    });
    lines.join("\n") + "\n"
}

/// The engine that a plain value of the switch chooses. A computed one says nothing.
fn chosen_engine(text: &str, switch: &str) -> Option<EngineKind> {
    text.lines().find_map(|line| {
        let code = line.split('#').next()?.split("//").next()?;
        let value = code.split_once(switch)?.1.split(',').next()?;
        match value.trim_matches(|it: char| !it.is_alphanumeric() && it != '!') {
            "true" | "1" => Some(EngineKind::V1),
            "false" | "0" => Some(EngineKind::Legacy),
            _ => None,
        }
    })
}

/// How to get the VM that the app ships.
fn describe_pin(chain: &Chain<'_>, project: &Path, lines: &mut Vec<String>) {
    let Some(pin) = &chain.wanted.pin else { return };
    let pinned = Some((pin.engine, pin.release.clone()));
    let source = chain.sources().iter().position(|source| {
        source.offers().is_ok_and(|offers| offers.iter().any(|it| it.identity == pinned))
    });
    let flag = chain.wanted.engine_flag();
    lines.push(match source {
        Some(PREBUILT) => format!("  `argus provision{flag}` fetches it, and so does a run."),
        None | Some(SOURCE_BUILD) => format!("  `argus provision --provision{flag}` builds it."),
        Some(_) => "  This machine has it.".to_owned(),
    });
    for (file, switch) in V1_SWITCHES {
        let text = fs::read_to_string(project.join(file)).unwrap_or_default();
        if let Some(engine) = chosen_engine(&text, switch).filter(|it| *it != pin.engine) {
            lines.push(format!(
                r#"  But `{switch}` in {file} chooses {engine}: put "engine": "{engine}" in Argus's config."#
            ));
        }
    }
    lines.extend(chain.wanted.conflict().map(|conflict| format!("Problem: {conflict}")));
}

fn describe_chain(chain: &Chain<'_>, project: &Path, lines: &mut Vec<String>) {
    let wanted = &chain.wanted;
    lines.push(format!(
        "React Native: {}",
        wanted.react_native.as_deref().unwrap_or("not installed")
    ));
    lines.push(match &wanted.pin {
        Some(pin) => format!("Pin: {wanted}, tag {}", pin.tag),
        None => match chain.default_release() {
            Some((engine, release)) => {
                format!("Pin: none, so the newest prebuilt: Hermes {release} ({engine})")
            }
            None => "Pin: none".to_owned(),
        },
    });
    describe_pin(chain, project, lines);
    lines.push("Sources, in order:".to_owned());
    for (index, source) in chain.sources().iter().enumerate() {
        let answer = source
            .offers()
            .map_or_else(|reason| reason, |offers| format!("has {}", describe(&offers)));
        lines.push(format!("  {}. {}: {answer}", index + 1, source.name()));
    }
    let cache = chain.sources()[CACHE];
    let offers = cache.offers().unwrap_or_default();
    lines.extend(
        offers
            .iter()
            .filter_map(|offer| cache.obtain(offer).err())
            .map(|reason| format!("Problem: {reason}")),
    );
}
