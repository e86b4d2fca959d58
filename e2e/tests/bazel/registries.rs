//! Which registry is asked for a package, if any.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::mpsc::{self, Receiver},
    thread,
};

use argus_e2e::{Project, Run, bazel::Server};
use serde_json::json;

/// Serves the body of a path to requests that carry the token, and nothing to others.
pub(crate) struct Registry {
    pub(crate) address: String,
    requests: Receiver<String>,
}

impl Registry {
    pub(crate) fn start(path: &str, body: Vec<u8>) -> Self {
        Self::with_routes(|_| vec![(path.into(), body)])
    }

    /// The requests since the last call.
    pub(crate) fn asked(&self) -> String {
        self.requests.try_iter().collect()
    }

    /// `routes` is given the address.
    pub(crate) fn with_routes(routes: impl FnOnce(&str) -> Vec<(String, Vec<u8>)>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let routes = routes(&address);
        let (seen, requests) = mpsc::channel();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request = lines.take_while(|it| !it.is_empty()).collect::<Vec<_>>().join("\n");
                let route = routes
                    .iter()
                    .find(|it| request.contains(&it.0) && request.contains("Bearer sesame"));
                seen.send(request).ok();
                let (status, body) = route.map_or((404, &[][..]), |it| (200, &it.1));
                let head = format!("HTTP/1.0 {status} -\r\nContent-Length: {}\r\n\r\n", body.len());
                stream.write_all(&[head.as_bytes(), body].concat()).ok();
            }
        });
        Self { address, requests }
    }
}

/// A tarball that is new to Bazel's download cache, and its SHA-512 in base 64.
pub(crate) fn private_package(project: &Project) -> (Vec<u8>, String) {
    let marker = project.root().to_str().unwrap();
    pack(project, &[("index.js", &format!("module.exports = 'private'; // {marker}"))])
}

/// Leaves the tarball as `private.tgz`.
pub(crate) fn pack(project: &Project, files: &[(&str, &str)]) -> (Vec<u8>, String) {
    for (name, text) in files {
        project.write(&format!("package/{name}"), text);
    }
    Run::of(project.command("tar").args(["-czf", "private.tgz", "package"])).exits(0);
    let digest = "openssl dgst -sha512 -binary private.tgz | openssl base64 -A";
    let digest = Run::of(project.command("sh").args(["-c", digest])).exits(0).stdout.clone();
    (fs::read(project.path("private.tgz")).unwrap(), digest)
}

/// Declares the repository `@<folder>`, for a project with one dependency.
pub(crate) fn add_lock(
    project: &Project,
    folder: &str,
    (name, wanted): (&str, &str),
    lock: (&str, &str),
) {
    let manifest = json!({ "dependencies": { name: wanted } });
    project.write(&format!("{folder}/package.json"), manifest.to_string());
    project.write(&format!("{folder}/BUILD.bazel"), "exports_files(glob(['*']))");
    project.write(&format!("{folder}/{}", lock.0), lock.1);
    let tag = format!(
        "npm.lock(name = '{folder}', lockfile = '//{folder}:{}')\nuse_repo(npm, '{folder}')\n",
        lock.0
    );
    project.write("MODULE.bazel", project.read("MODULE.bazel") + &tag);
}

const PNPM_LOCK: &str = "lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      '@pnpm/a':
        version: 1.0.0
packages:
  '@pnpm/a@1.0.0':
    resolution: {integrity: HASH}
snapshots:
  '@pnpm/a@1.0.0': {}
";

/// Each lock file has a scope of its own, named after its folder.
fn add_scoped_locks(project: &Project, private: &str, public: &str, hash: &str) {
    for (folder, name, file) in [("root", "@root/a", "a"), ("absent", "@root/b", "b")] {
        let url = format!("http://{public}/{name}/-/{file}-1.0.0.tgz");
        let entry = json!({ "version": "1.0.0", "integrity": hash, "resolved": url });
        let lock = json!({ "packages": { format!("node_modules/{name}"): entry } });
        add_lock(project, folder, (name, "1.0.0"), ("package-lock.json", &lock.to_string()));
    }
    let lock = PNPM_LOCK.replace("HASH", hash);
    add_lock(project, "pnpm", ("@pnpm/a", "1.0.0"), ("pnpm-lock.yaml", &lock));
    // A later Yarn's lock file would need its hashes recorded.
    for folder in ["classic", "scope", "server"] {
        let lock = format!("\"@{folder}/a@1.0.0\":\n  version \"1.0.0\"\n  integrity {hash}\n");
        add_lock(project, folder, (&format!("@{folder}/a"), "1.0.0"), ("yarn.lock", &lock));
    }
    for (name, text) in [
        (".npmrc", "@root:registry=http://HOST/npm\n//HOST/npm/:_authToken=sesame"),
        ("pnpm/pnpm-workspace.yaml", "registries:\n  '@pnpm': http://HOST/npm"),
        ("classic/.yarnrc", "\"@classic:registry\" \"http://HOST/npm\""),
        (
            "scope/.yarnrc.yml",
            "\u{feff}npmScopes:\r\n  scope:\r\n    npmRegistryServer: \"http://HOST/yarn\"\r\n    \
             npmAuthToken: \"${NOT_SET:-sesame}\"\r\n",
        ),
        (
            "server/.yarnrc.yml",
            "npmRegistryServer: http://HOST/yarn/\nnpmRegistries:\n  //HOST/yarn:\n    npmAuthToken: sesame",
        ),
    ] {
        project.write(name, text.replace("HOST", private));
    }
}

/// `monorepo.rs` has the commoner kinds of path, from real installs.
fn add_path_locks(project: &Project) {
    let copied = r#"{"packages": {"node_modules/a": {"version": "1.0.0", "resolved": "file:a"}}}"#;
    add_lock(project, "copied", ("a", "file:a"), ("package-lock.json", copied));
    project.write("copied/a/package.json", "{}");
    let packed = "a@./a.tgz:\n  version \"1.0.0\"\n  resolved \"./a.tgz\"\n";
    add_lock(project, "packed", ("a", "./a.tgz"), ("yarn.lock", packed));
    fs::copy(project.path("private.tgz"), project.path("packed/a.tgz")).unwrap();
    add_lock(project, "bare", ("a", "vendor"), ("yarn.lock", "a@vendor:\n  version \"1.0.0\"\n"));
}

pub(crate) fn no_scope_and_no_path_is_asked_of_a_stranger(server: &Server, project: &Project) {
    let (tarball, digest) = private_package(project);
    let private = Registry::start("/a/-/a-1.0.0.tgz", tarball);
    let public = Registry::start("", Vec::new());
    add_scoped_locks(project, &private.address, &public.address, &format!("sha512-{digest}"));
    add_path_locks(project);
    project.write("user.npmrc", format!("registry=http://{}", public.address));
    let user = format!("--repo_env=npm_config_userconfig={}", project.path("user.npmrc").display());
    let build = |folders: &[&str]| {
        let targets: Vec<_> = folders.iter().map(|it| format!("@{it}//:node_modules")).collect();
        let mut arguments = vec![user.as_str(), "--repository_cache=", "--keep_going"];
        arguments.extend(targets.iter().map(String::as_str));
        server.run("build", &arguments)
    };

    let scopes = ["root", "pnpm", "classic", "scope", "server"];
    build(&[&scopes[..], &["copied", "packed"]].concat()).exits(0);
    let asked = private.asked();
    assert!(scopes.iter().all(|scope| asked.contains(&format!("/@{scope}/a/"))), "{asked}");
    build(&["absent", "bare"]).exits(1).says("404").says("`file:` and a path");
    assert_eq!(public.asked(), "");
}
