//! The app is what Metro bundles, and it has what its start-up installs.

mod check;
mod metro;
mod real_metro;
mod release;
mod start_up;

use argus_e2e::Project;

const NATIVE: (&str, &str) = (
    "package.json",
    r#"{"jest": {"haste": {"defaultPlatform": "ios", "platforms": ["ios", "native"]}}}"#,
);

/// A React Native project with no packages but those among `files`.
fn app(files: &[(&str, &str)]) -> Project {
    Project::with_files(&[&[NATIVE], files].concat())
}

fn test_of(body: &str) -> String {
    format!("test('t', () => {{ {body} }});")
}
