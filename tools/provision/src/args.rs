//! The flags that steer the chain.

use std::path::PathBuf;

use argus_core::engine::EngineKind;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct ChainArgs {
    /// Use this Hermes binary, and no other
    #[arg(long, env = "ARGUS_HERMES", value_name = "PATH", help_heading = "Engine")]
    pub hermes: Option<PathBuf>,

    /// Use this engine in place of the one that your React Native ships
    #[arg(long, value_name = "legacy|v1", help_heading = "Engine")]
    pub engine: Option<EngineKind>,

    /// Exit 2 when the VM is not the release that your React Native pins
    #[arg(long, help_heading = "Engine")]
    pub strict_engine: bool,

    /// A manifest of prebuilt VMs, read before Argus's own
    #[arg(long, env = "ARGUS_HERMES_MANIFEST", value_name = "PATH|URL", help_heading = "Engine")]
    pub hermes_manifest: Option<String>,

    /// Build Hermes from source when no other source has the pinned release
    #[arg(long, help_heading = "Engine")]
    pub provision: bool,

    /// Build this in place of the pinned tag: a folder, a .tar.gz file, or a git URL[#REF]
    #[arg(long, value_name = "SOURCE", requires = "provision", help_heading = "Engine")]
    pub hermes_source: Option<String>,

    /// The release that --hermes-source holds, such as 250829098.0.17
    #[arg(long, value_name = "RELEASE", requires = "hermes_source", help_heading = "Engine")]
    pub hermes_release: Option<String>,

    /// The folders of the config's projects, from the root. Each may have its own React Native.
    #[arg(skip)]
    pub project_folders: Vec<PathBuf>,
}
