use std::os::unix::fs::symlink;

use flate2::{Compression, write::GzEncoder};
use tempfile::TempDir;

use super::*;

struct Execroot(TempDir);

impl Execroot {
    fn with(files: &[(&str, &str)]) -> Self {
        let root = Self(TempDir::new().unwrap());
        for (name, text) in files {
            argus_files::write_atomic(&root.path(name), text).unwrap();
        }
        root
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn pack(&self, name: &str, files: &[(&str, &str)]) {
        let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        for (path, text) in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(text.len() as u64);
            builder.append_data(&mut header, path, text.as_bytes()).unwrap();
        }
        fs::write(self.path(name), builder.into_inner().unwrap().finish().unwrap()).unwrap();
    }

    fn tree_with(&self, lines: &str, inputs: ActionInputs) -> Result<DeclaredTree, String> {
        let manifest = self.path("inputs.txt");
        fs::write(&manifest, format!("argus-inputs 1\n{}", lines.replace(' ', "\t"))).unwrap();
        let inputs = ActionInputs { base: self.0.path().into(), ..inputs };
        DeclaredTree::from_manifest(&manifest, "/w", &inputs).map_err(|error| error.to_string())
    }

    fn tree(&self, lines: &str) -> Result<DeclaredTree, String> {
        self.tree_with(lines, ActionInputs::default())
    }
}

fn names_in(tree: &DeclaredTree, folder: &str) -> Vec<String> {
    tree.list(folder).iter().map(|(name, _)| name.clone()).collect()
}

#[test]
fn a_file_beside_a_declared_one_does_not_exist() {
    let root = Execroot::with(&[("src/a.ts", "a"), ("src/b.ts", "b"), ("out/src/c.ts", "c")]);
    let tree = root.tree("source src/a.ts src/a.ts\ngenerated src/c.ts out/src/c.ts").unwrap();

    assert_eq!(names_in(&tree, "/"), ["w"]);
    assert_eq!(names_in(&tree, "/w/src"), ["a.ts", "c.ts"]);
    assert_eq!(tree.read("/w/src/c.ts").unwrap(), b"c");
    assert!(tree.read("/w/src/b.ts").is_err());
    assert!(tree.read(root.path("src/b.ts").to_str().unwrap()).is_err());
}

#[test]
fn a_folder_does_not_show_its_parent() {
    let root = Execroot::with(&[("lib/a.js", "a"), ("secret.js", "s")]);
    let tree = root.tree("source lib lib").unwrap();

    assert_eq!(tree.read("/w/lib/a.js").unwrap(), b"a");
    assert!(tree.read("/w/lib/../secret.js").is_err());
    assert!(tree.list("/w/lib/..").is_empty());
}

#[test]
fn a_package_link_is_a_link_and_a_sandbox_link_is_a_file() {
    let root = Execroot::with(&[("real.js", "real")]);
    symlink("store/a", root.path("package")).unwrap();
    symlink(root.path("real.js"), root.path("staged.js")).unwrap();
    let tree = root.tree("generated a package\ngenerated b.js staged.js\nlink x/c lib").unwrap();

    assert_eq!(
        tree.list("/w")[..2],
        [("a".into(), Entry::Link("store/a".into())), ("b.js".into(), Entry::File)]
    );
    assert_eq!(tree.list("/w/x")[0].1, Entry::Link("./../lib".into()));
}

#[test]
fn tarballs_nest_as_npm_installs_them() {
    let root = Execroot::with(&[]);
    root.pack("a.tgz", &[("package/index.js", "a"), ("package/lib/x.js", "x")]);
    root.pack("b.tgz", &[("other-top/index.js", "b")]);
    let lines = "archive node_modules/a/node_modules/b b.tgz\narchive node_modules/a a.tgz";
    let tree = root.tree(lines).unwrap();

    assert_eq!(names_in(&tree, "/w/node_modules/a"), ["index.js", "lib", "node_modules"]);
    assert_eq!(tree.read("/w/node_modules/a/lib/x.js").unwrap(), b"x");
    assert_eq!(tree.read("/w/node_modules/a/node_modules/b/index.js").unwrap(), b"b");
}

#[test]
fn a_cached_tarball_goes_by_its_digest_and_not_its_path() {
    let (root, archives) = (Execroot::with(&[]), ArchiveCache::default());
    let read = |content: &str, digest: &str| {
        root.pack("a.tgz", &[("package/index.js", content)]);
        let digests = Arc::new([("a.tgz".to_owned(), Digest::of(digest))].into());
        let inputs = ActionInputs { digests, archives: archives.clone(), ..Default::default() };
        let tree = root.tree_with("archive a a.tgz", inputs).unwrap();
        (tree.read("/w/a/index.js").unwrap(), tree.known_digest("/w/a/index.js").unwrap())
    };
    let (first, second) = (read("one", "1"), read("two", "2"));

    assert_eq!(second.0, b"two");
    assert_ne!(first.1, second.1);
    assert_eq!(read("never unpacked", "1"), first);
}

#[test]
fn a_broken_tarball_is_reported() {
    let root = Execroot::with(&[("a.tgz", "not gzip at all")]);
    let tree = root.tree("archive a a.tgz").unwrap();

    assert!(tree.list("/w/a").is_empty());
    assert!(
        tree.check_archives()
            .unwrap_err()
            .to_string()
            .starts_with("a.tgz is not a readable npm tarball")
    );
}

#[test]
fn one_name_has_one_content() {
    let root = Execroot::with(&[("a.js", "a"), ("copy.js", "a"), ("other.js", "b")]);

    assert!(root.tree("source a.js a.js\ngenerated a.js copy.js").is_ok());
    let error = root.tree("source a.js a.js\ngenerated a.js other.js").err().unwrap();
    assert!(error.starts_with("a.js is declared twice"), "{error}");
}

#[test]
fn a_bad_manifest_names_its_line() {
    let root = Execroot::with(&[]);

    assert!(root.tree("link a b\nfile a").err().unwrap().contains("line 3 is not"));
    assert!(root.tree("link ../a b").err().unwrap().contains("name on line 2"));
    assert!(root.tree("source a.js gone.js").err().unwrap().contains("gone.js"));
}

#[test]
fn a_running_test_can_read_a_large_file_of_a_package() {
    let (root, large) = (Execroot::with(&[]), "x".repeat(2 << 20));
    root.pack("a.tgz", &[("package/large.bin", &large), ("package/after.js", "after")]);
    let inputs = ActionInputs { are_of_running_test: true, ..ActionInputs::default() };
    let tree = root.tree_with("archive node_modules/a a.tgz", inputs).unwrap();

    assert_eq!(names_in(&tree, "/w/node_modules/a"), ["after.js", "large.bin"]);
    assert_eq!(tree.read("/w/node_modules/a/after.js").unwrap(), b"after");
    assert!(tree.read("/w/node_modules/a/large.bin").unwrap() == large.as_bytes());
}
