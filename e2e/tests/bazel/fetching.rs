//! What the module extensions download, and from where.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use argus_e2e::{Project, Run, bazel::Server, binary, vms};
use serde_json::{Value, json};

const HERMES: &str = "hermes = use_extension('@rules_argus//rules:extensions.bzl', 'hermes')\n";
const TOTAL: &str = "//cart:tests/total.test.ts";

pub(crate) fn a_vm_comes_from_a_manifest_or_an_archive(server: &Server, project: &Project) {
    let v1 = "--@rules_argus//rules:engine=v1";
    server.test(&[v1, TOTAL]).exits(1).says("no Hermes V1 is registered").says("hermes.archive");

    let mut pack = project.command(binary("argus"));
    Run::of(pack.args(["provision", "--pack", "vms", "--hermes"]).arg(&vms()[0].path)).exits(0);
    let manifest: Value = serde_json::from_str(&project.read("vms/prebuilts.json")).unwrap();
    let entry = &manifest["prebuilts"][0];
    let url =
        format!("file://{}", project.path("vms").join(entry["url"].as_str().unwrap()).display());
    // The archive claims to be V1. The one for another platform must never be fetched.
    let tags = format!(
        "hermes.release(manifest = '//:vms/prebuilts.json', version = '0.12.0')\n\
         hermes.archive(engine = 'v1', urls = ['file:///absent.tar'], sha256 = {sha256}, platforms = ['macos-x86_64'])\n\
         hermes.archive(engine = 'v1', urls = [{url:?}], sha256 = {sha256}, binary = {binary})\n",
        sha256 = entry["sha256"],
        binary = entry["binary"],
    );
    project.write("MODULE.bazel", project.read("MODULE.bazel") + HERMES + &tags);

    server.test(&[v1, TOTAL]).exits(3).says("correct the toolchain's `engine`");
    server.test(&[TOTAL]).exits(0);
}

/// Serves one body to requests for `path` that carry the token, and nothing to others.
fn private_registry(path: &'static str, body: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
            let is_allowed = request.contains(path) && request.contains("Bearer sesame");
            let (status, body) = if is_allowed { (200, &*body) } else { (404, &[][..]) };
            let head = format!("HTTP/1.0 {status} -\r\nContent-Length: {}\r\n\r\n", body.len());
            stream.write_all(&[head.as_bytes(), body].concat()).ok();
        }
    });
    address
}

pub(crate) fn packages_come_from_the_users_registry_and_are_checked(
    server: &Server,
    project: &Project,
) {
    let marker = project.root().to_str().unwrap();
    // The marker makes the tarball new to Bazel's download cache.
    project.write("package/index.js", format!("module.exports = 'private'; // {marker}"));
    Run::of(project.command("tar").args(["-czf", "private.tgz", "package"])).exits(0);
    let digest = "openssl dgst -sha512 -binary private.tgz | openssl base64 -A";
    let digest = Run::of(project.command("sh").args(["-c", digest])).exits(0).stdout.clone();
    let tarball = fs::read(project.path("private.tgz")).unwrap();
    let address = private_registry("GET /npm/@corp/private/-/private-1.0.0.tgz", tarball);
    project.write(
        "mono/.npmrc",
        format!(
            "; Ours.\r\n@corp:registry = http://{address}/npm/ # Private.\r\n\
             //${{HOST}}/npm/:_authToken=\"${{TOKEN}}\"\r\n"
        ),
    );

    let write_lock = |digest: &str| {
        let lock = json!({ "lockfileVersion": 3, "packages": {
            "": { "workspaces": ["ui"] },
            "ui": { "dependencies": { "alias": "npm:@corp/private@1" } },
            "node_modules/ui": { "link": true, "resolved": "ui" },
            "node_modules/alias": { "name": "@corp/private", "version": "1.0.0", "integrity": format!("sha512-{digest}") },
            "node_modules/unused": { "version": "1.0.0", "resolved": "git+ssh://git@example.com/unused.git" },
        }});
        project.write("mono/package-lock.json", format!("\u{feff}{lock}"));
    };
    project.write("mono/ui/index.js", "module.exports = require('alias');");
    project.write("mono/a.test.js", "test('t', () => expect(require('ui')).toBe('private'));");
    project.write(
        "mono/BUILD.bazel",
        "load('@rules_argus//rules:defs.bzl', 'argus_test')\n\
         argus_test(name = 'tests', srcs = ['a.test.js'], data = ['ui/index.js'], deps = ['@mono//:ui'])",
    );
    let tag =
        "npm.lock(name = 'mono', lockfile = '//mono:package-lock.json')\nuse_repo(npm, 'mono')\n";
    project.write("MODULE.bazel", project.read("MODULE.bazel") + tag);

    let host = format!("--repo_env=HOST={address}");
    let arguments = ["--repo_env=TOKEN=sesame", &host, "//mono:tests"];
    write_lock(&format!("{}==", "A".repeat(86)));
    server.test(&arguments).exits(1).says("Checksum was");
    write_lock(&digest);
    server.test(&arguments).exits(0);
}
