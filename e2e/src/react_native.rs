//! Releases of React Native from the registry.

use std::{fs, path::PathBuf, process::Command};

use crate::{Run, tool_cache};

/// The JavaScript and the `sdks` folder of a real release, without its dependencies and without the
/// Windows and Linux compilers.
pub fn react_native_package(version: &str) -> PathBuf {
    let folder = tool_cache().join("react-native").join(version);
    if !folder.exists() {
        fs::create_dir_all(folder.parent().unwrap()).unwrap();
        let scratch = tempfile::tempdir_in(folder.parent().unwrap()).unwrap();
        let run = |program, arguments: &[&str]| {
            Run::of(Command::new(program).args(arguments).current_dir(&scratch)).exits(0);
        };
        run("npm", &["pack", "--prefer-offline", "--silent", &format!("react-native@{version}")]);
        let (tarball, unused) = (format!("react-native-{version}.tgz"), "--exclude=*64-bin");
        let parts = ["package/package.json", "package/sdks", "package/Libraries", "package/src"];
        run("tar", &[&["-xzf", &tarball, unused], &parts[..]].concat());
        fs::rename(scratch.path().join("package"), &folder).unwrap();
    }
    folder
}
