//! The two versions of Bazel that the rules are tested on.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use super::registry;
use crate::{Run, is_complete_run, tool_cache};

const NEWEST: &str = "9.0.0";
const OLDEST: &str = "7.7.1";
/// The JDK from conda-forge does not read the system's certificates by itself.
const SYSTEM_TRUST_STORE: &str = "/etc/ssl/certs/java/cacerts";

pub enum Bazel {
    OnPath,
    /// The folder that holds it, its module registry and its rc file.
    Installed(PathBuf),
}

impl Bazel {
    /// The one on `PATH`, if there is one. A complete run takes only the version that the docs name.
    pub fn newest() -> Self {
        if is_on_path("bazel") && !is_complete_run() { Self::OnPath } else { Self::install(NEWEST) }
    }

    pub fn oldest() -> Self {
        Self::install(OLDEST)
    }

    fn install(version: &str) -> Self {
        let home = tool_cache().join(format!("bazel-{version}"));
        fs::create_dir_all(&home).unwrap();
        let lock = File::create(home.join("lock")).unwrap();
        lock.lock().unwrap();
        if !home.join("bazelrc").exists() {
            assert!(
                is_on_path("micromamba"),
                "installing Bazel {version} needs micromamba on PATH"
            );
            let mut command = Command::new("micromamba");
            command.args(["create", "-qy", "-c", "conda-forge", "-p"]).arg(home.join("env"));
            Run::of(command.arg(format!("bazel={version}"))).exits(0);
            write_rc(&home, version);
        }
        Self::Installed(home)
    }

    pub fn command(&self) -> Command {
        let Self::Installed(home) = self else { return Command::new("bazel") };
        // The package's `bazel` is a wrapper that forces batch mode, which has no workers.
        let mut command = Command::new(home.join("env/bin/bazel-real"));
        command.env("JAVA_HOME", home.join("env/lib/jvm"));
        command.arg(format!("--bazelrc={}", home.join("bazelrc").display()));
        command
    }
}

fn is_on_path(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

fn write_rc(home: &Path, version: &str) {
    // Only the helpers in the package's own install base find its libraries.
    let user_root = home.join("env/share/bazel");
    let mut bases = fs::read_dir(user_root.join("install")).unwrap().map(|it| it.unwrap().path());
    let install_base = bases.find(|base| base.is_dir()).unwrap();
    registry::write(&home.join("registry"), &install_base);

    let mut lines = vec![
        format!("startup --output_user_root={}", user_root.display()),
        format!("common --registry=file://{}", home.join("registry").display()),
        "common --repo_env=BAZEL_DO_NOT_DETECT_CPP_TOOLCHAIN=1".to_owned(),
    ];
    if version == OLDEST {
        lines.push("common --noenable_workspace".to_owned());
    }
    if Path::new(SYSTEM_TRUST_STORE).exists() {
        lines.push(format!(
            "startup --host_jvm_args=-Djavax.net.ssl.trustStore={SYSTEM_TRUST_STORE}"
        ));
    }
    fs::write(home.join("bazelrc"), lines.join("\n")).unwrap();
}
