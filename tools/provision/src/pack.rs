//! Makes a prebuilt of a VM: its archive, and its entry in a manifest.

use std::{
    io,
    path::{Path, PathBuf},
};

use argus_core::{format, release::Release};
use argus_files::{read_bytes, read_text, write_atomic};
use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};

use crate::{
    chain::Provisioned,
    error::{ProvisionError, Result, cannot_write},
    manifest::{Manifest, Prebuilt},
};

const BINARY: &str = "hermes";
const MANIFEST: &str = "prebuilts.json";

/// Returns the manifest's path. Its entries for other releases and platforms are kept.
pub(crate) fn pack(provisioned: &Provisioned, platform: &str, folder: &Path) -> Result<PathBuf> {
    let Provisioned { vm, release, .. } = provisioned;
    if Release::from_tag(&format!("hermes-{release}")).is_none() {
        let reason =
            format!("it reports `{release}`, which is not a release that a manifest can list");
        return Err(ProvisionError::NotAVm { path: vm.path.clone(), reason });
    }
    let path = folder.join(MANIFEST);
    let mut manifest = match read_text(&path) {
        Err(error) if error.is_not_found() => Manifest::default(),
        text => Manifest::parse(&text?, &path.display().to_string())?,
    };

    let name = format!("hermes-{release}-{platform}.tar.gz");
    let archive = compress(&read_bytes(&vm.path)?).map_err(cannot_write(&folder.join(&name)))?;
    write_atomic(&folder.join(&name), &archive)?;

    for entry in manifest.prebuilts.iter_mut().filter(|entry| entry.release == *release) {
        entry.platforms.retain(|other| other != platform);
    }
    manifest.prebuilts.retain(|entry| !entry.platforms.is_empty());
    manifest.prebuilts.push(Prebuilt {
        release: release.clone(),
        engine: vm.info.engine,
        platforms: vec![platform.to_owned()],
        url: Some(name),
        npm: None,
        sha256: hex::encode(Sha256::digest(&archive)),
        binary: BINARY.to_owned(),
    });
    let text = serde_json::to_string_pretty(&format::tagged(&manifest)).expect("keys are strings");
    write_atomic(&path, text + "\n")?;
    Ok(path)
}

/// Holds no time or owner, so the same VM gives the same hash.
fn compress(binary: &[u8]) -> io::Result<Vec<u8>> {
    let mut header = tar::Header::new_gnu();
    header.set_size(binary.len() as u64);
    header.set_mode(0o755);
    header.set_mtime(0);
    header.set_uid(0);
    header.set_gid(0);
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    archive.append_data(&mut header, BINARY, binary)?;
    archive.into_inner()?.finish()
}
