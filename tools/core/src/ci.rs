//! Whether a run is in CI, by the rule of `ci-info`, the package that Jest asks.

/// Any of these means CI when it is not empty. They are those of Jest 29 and Jest 30 together.
pub const VARIABLES: &[&str] = &[
    "AC_APPCIRCLE",
    "AGOLA_GIT_REF",
    "ALPIC_HOST",
    "APPCENTER_BUILD_ID",
    "APPVEYOR",
    "BITBUCKET_COMMIT",
    "BITRISE_IO",
    "BUDDY_WORKSPACE_ID",
    "BUILDER_OUTPUT",
    "BUILDKITE",
    "BUILD_ID",
    "BUILD_NUMBER",
    "CAPAWESOME_CLOUD",
    "CF_BUILD_ID",
    "CF_PAGES",
    "CI",
    "CIRCLECI",
    "CIRRUS_CI",
    "CI_APP_ID",
    "CI_BUILD_ID",
    "CI_BUILD_NUMBER",
    "CI_NAME",
    "CI_XCODE_PROJECT",
    "CM_BUILD_ID",
    "CODEBUILD_BUILD_ARN",
    "CONTINUOUS_INTEGRATION",
    "DRONE",
    "DSARI",
    "EARTHLY_CI",
    "EAS_BUILD",
    "GERRIT_PROJECT",
    "GITEA_ACTIONS",
    "GITHUB_ACTIONS",
    "GITLAB_CI",
    "GO_PIPELINE_LABEL",
    "HARNESS_BUILD_ID",
    "HUDSON_URL",
    "LAYERCI",
    "MAGNUM",
    "NETLIFY",
    "NEVERCODE",
    "NOW_BUILDER",
    "PROW_JOB_ID",
    "RELEASE_BUILD_ID",
    "RENDER",
    "RUN_ID",
    "RWX",
    "SAILCI",
    "SCREWDRIVER",
    "SEMAPHORE",
    "SHIPPABLE",
    "STRIDER",
    "TDDIUM",
    "TEAMCITY_VERSION",
    "TF_BUILD",
    "TRAVIS",
    "VELA",
    "VERCEL",
    "WORKERS_CI",
    "XCS",
    "bamboo_planKey",
];

/// Heroku is known only by where it keeps Node.
const HEROKU_NODE: &str = "/app/.heroku/node/bin/node";

/// `variable` gives the value of an environment variable.
pub fn is_ci(variable: impl Fn(&str) -> Option<String>) -> bool {
    if variable("CI").as_deref() == Some("false") {
        return false;
    }
    let is_set = |name: &&str| variable(name).is_some_and(|value| !value.is_empty());
    VARIABLES.iter().any(is_set) || variable("NODE").is_some_and(|path| path.contains(HEROKU_NODE))
}
