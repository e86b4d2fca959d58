//! Every fixture with an `expected.json` gives those verdicts on every VM.

use argus_e2e::{Project, check_verdicts, repository, vms};

#[test]
fn every_fixture_gives_its_verdicts_on_every_vm() {
    // Narrows the run while working on one fixture.
    let only = std::env::var("FIXTURE").unwrap_or_default();
    // Repeats each run, to look for verdicts that depend on timing.
    let rounds: u32 = std::env::var("FIXTURE_ROUNDS").map_or(1, |text| text.parse().unwrap());
    let mut names: Vec<_> = std::fs::read_dir(repository().join("fixtures"))
        .unwrap()
        .map(|entry| entry.unwrap())
        .filter(|entry| entry.path().join("expected.json").exists())
        .map(|entry| entry.file_name().into_string().unwrap())
        .filter(|name| name.contains(&only))
        .collect();
    names.sort();
    assert!(!names.is_empty());
    for name in names {
        let project = Project::fixture(&name);
        for vm in vms() {
            for round in 1..=rounds {
                let run = project.argus_on(vm, &["--ci", "--json", "--rerun"]);
                let label = format!("{name} on {}, round {round}", vm.engine);
                run.exits(check_verdicts(&project, &run.json(), &label));
            }
        }
    }
}
